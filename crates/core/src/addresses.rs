//! Which page a window shows, and where an element leads.

use crate::{Element, Rect, Role, Snapshot, Subject};

fn is_document(element: &Element) -> bool {
    element.role == Role::Document
}

impl Snapshot {
    /// The address of the biggest document that is in no other. A side panel is a document too.
    pub fn page_url(&self) -> Option<&str> {
        let is_page = |&at: &usize| {
            is_document(&self.elements[at])
                && self.elements[at].is_shown()
                && !self.lineage(at).skip(1).any(|above| is_document(&self.elements[above]))
        };
        let pages = (0..self.elements.len()).filter(is_page).map(|at| &self.elements[at]);
        let page = pages.max_by_key(|page| page.bounds.map_or(0, Rect::area))?;
        Some(page.inner.url.as_str()).filter(|url| !url.is_empty())
    }
}

impl Subject {
    /// The addresses of the documents that the element is in, innermost first.
    pub(crate) fn documents(&self) -> Vec<String> {
        let around = self.lineage().map(|at| &self.snapshot.elements[at]);
        around.filter(|element| is_document(element)).map(|element| element.inner.url.clone()).collect()
    }

    /// Where the link that it is, or is in, leads.
    pub(crate) fn link(&self) -> Option<String> {
        let link = &self.snapshot.elements[self.nearest(|e| !e.inner.url.is_empty() || is_document(e))?];
        (!is_document(link)).then(|| link.inner.url.clone())
    }
}
