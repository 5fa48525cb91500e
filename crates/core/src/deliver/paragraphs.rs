//! Text in a word processor, where each paragraph is a field and keys set off autocorrection.

use super::read_back::{Evidence, Expectation};
use super::{Courier, Delivery};
use crate::{
    Chord, Code, Delivered, Element, Error, Input, NamedKey, Result, Role, Semantic, Snapshot, States,
    Subject,
};

fn is_editable_paragraph(element: &Element) -> bool {
    element.role.is_paragraph() && element.takes_text()
}

impl Courier<'_> {
    /// A document, or a cell of a table in one, hands text to the paragraph that has the caret.
    pub(super) fn enter_paragraph(&mut self, text: &str, replace: bool) -> Result<()> {
        let is_holder =
            |element: &&Element| element.role == Role::Cell || element.role == Role::Document && !replace;
        let Some(holder) =
            self.subject.element().filter(is_holder).cloned().filter(|_| self.is_in_own_document())
        else {
            return Ok(());
        };
        let had_focus = self
            .subject
            .snapshot
            .focused()
            .is_some_and(|at| self.subject.snapshot.lineage(at).any(|at| Some(at) == self.subject.index));
        self.focus_element(&Input::Text(text))?;
        let snapshot = self.desktop.observe_cached(self.look)?;
        let inside = snapshot.position_of(holder.handle()).map_or(0..0, |at| snapshot.subtree(at));
        let index = snapshot
            .focused()
            .filter(|at| inside.contains(at) && is_editable_paragraph(&snapshot.elements[*at]));
        let Some(paragraph) = index.map(|at| snapshot.elements[at].clone()) else { return Ok(()) };
        if replace && snapshot.elements[inside].iter().filter(|e| is_editable_paragraph(e)).count() > 1 {
            let message = format!("{holder} holds several paragraphs. Name the one to replace.");
            return Err(Error::new(Code::InvalidActionInput, message));
        }
        if holder.role == Role::Cell && !had_focus {
            self.move_to_end(&paragraph)?;
        }
        self.subject = Subject { snapshot, index };
        Ok(())
    }

    /// For text that starts new paragraphs, or takes the place of a selection that may run over several.
    pub(super) fn type_across_paragraphs(&mut self, paragraph: &Element, text: &str) -> Result<Delivery> {
        let had_caret =
            self.subject.snapshot.focused().is_none() || paragraph.states.contains(States::FOCUSED);
        self.focus_element(&Input::Text(text))?;
        if !self.is_in_own_document() {
            return self.send(&Input::Text(text));
        }
        if !had_caret {
            self.move_to_end(paragraph)?;
        }
        if text.trim_matches('\n').is_empty() || self.require_pasteable(Some(paragraph), text).is_err() {
            return self.send(&Input::Text(text));
        }
        let times = |snapshot: &Snapshot| {
            let paragraphs = snapshot.elements.iter().filter(|e| is_editable_paragraph(e));
            joined(paragraphs.map(|e| e.value.as_str())).matches(&joined(text.lines())).count()
        };
        let before = times(&self.subject.snapshot);
        // A paste drops a last line break, so a space keeps that open until it has arrived.
        let keeper = if text.ends_with('\n') { " " } else { "" };
        let delivery = self.paste(None, &format!("{text}{keeper}"))?;
        let has_arrived = self.wait_until(|| Ok(times(&*self.desktop.observe_cached(self.look)?) > before));
        let has_arrived = has_arrived.map_err(|error| error.delivered(Delivered::Yes))?;
        if !keeper.is_empty() {
            self.send(&Input::Chord(Chord::named(NamedKey::Backspace)))
                .map_err(|error| error.delivered(Delivered::Yes))?;
        }
        Ok(Delivery { expectation: has_arrived.then_some(Expectation::Met(Evidence::PlainText)), ..delivery })
    }

    /// Taking the focus puts the caret at the start.
    fn move_to_end(&self, paragraph: &Element) -> Result<()> {
        self.prepare(paragraph, &Semantic::PlaceCaret(usize::MAX)).map(drop)
    }

    /// A web page has an address, and its editor wants keys.
    fn is_in_own_document(&self) -> bool {
        let document = self.subject.nearest(|element| element.role == Role::Document);
        document.is_some_and(|at| self.subject.snapshot.elements[at].inner.url.is_empty())
    }
}

/// Without the empty ones, which a snapshot leaves out.
fn joined<'t>(paragraphs: impl Iterator<Item = &'t str>) -> String {
    paragraphs.filter(|paragraph| !paragraph.trim().is_empty()).collect::<Vec<_>>().join("\n")
}
