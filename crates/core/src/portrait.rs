//! An element in its surroundings: what policy judges, an approval binds to and a replay looks for.

use serde::Serialize;

use crate::names::{fold, without_mnemonic};
use crate::{Desktop, Element, Role, States, Subject, Window};

/// Enough for any question, and a bound on what a page that calls itself a dialog can cost.
const MAX_TEXTS: usize = 30;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Portrait<'a> {
    element: Option<&'a Element>,
    window: &'a Window,
    /// Its name as keywords are compared with it.
    plain_name: String,
    /// The app does not say what is there.
    opaque: bool,
    shielded_by: Option<&'a str>,
    place: Place<'a>,
    /// What the dialog that it is in says.
    dialog_text: Vec<&'a str>,
    /// The items that are selected in the target, which is what a command usually acts on.
    selection: Vec<&'a str>,
    /// The addresses of the documents that it is in, innermost first.
    documents: Vec<String>,
    link: Option<String>,
}

#[derive(Serialize)]
struct Place<'a> {
    /// Outermost first.
    ancestry: Vec<Ancestor<'a>>,
    row: Vec<String>,
}

#[derive(Serialize)]
struct Ancestor<'a> {
    role: Role,
    name: &'a str,
}

impl Subject {
    /// For a control that has twins, the text before it, which is how a person tells them apart.
    fn caption(&self) -> Option<&String> {
        let (element, elements) =
            (self.element().filter(|e| e.role.is_pressable())?, &self.snapshot.elements);
        elements.iter().filter(|other| (other.role, &other.name) == (element.role, &element.name)).nth(1)?;
        let before =
            elements[..self.index?].iter().rev().find(|e| matches!(e.role, Role::Text | Role::Heading));
        before.map(|text| &text.name)
    }

    /// The dialog that the element is in or, with no element, the one in front.
    pub(crate) fn dialog(&self) -> Option<usize> {
        let is_dialog = |element: &Element| {
            matches!(element.role, Role::Dialog | Role::AlertDialog | Role::Alert)
                || element.states.contains(States::MODAL)
        };
        self.nearest(is_dialog).or_else(|| self.snapshot.modal().filter(|_| self.index.is_none()))
    }
}

impl Desktop {
    pub fn portray<'a>(&self, subject: &'a Subject) -> crate::Result<Portrait<'a>> {
        let (element, snapshot) = (subject.element(), &*subject.snapshot);
        let mut ancestry: Vec<_> = subject
            .lineage()
            .skip(1)
            .map(|at| Ancestor { role: snapshot.elements[at].role, name: &snapshot.elements[at].name })
            .collect();
        ancestry.reverse();
        let in_row = subject.nearest(|element| element.role.is_row()).and(element);
        let row = in_row.iter().flat_map(|element| element.inner.context.iter().map(|witness| &witness.name));
        let row = row.chain(subject.caption().filter(|_| in_row.is_none()));
        let names = |elements: &'a [Element], wanted: &dyn Fn(usize, &Element) -> bool| -> Vec<&'a str> {
            let found = elements.iter().enumerate().filter(|&(at, e)| !e.name.is_empty() && wanted(at, e));
            found.map(|(_, element)| element.name.as_str()).take(MAX_TEXTS).collect()
        };
        let dialog = subject.dialog().map_or(0..0, |dialog| snapshot.subtree(dialog));
        Ok(Portrait {
            element,
            window: subject.window()?,
            plain_name: element.map_or(String::new(), |element| without_mnemonic(&fold(&element.name))),
            opaque: subject.index.is_none_or(|index| {
                let element = &snapshot.elements[index];
                let is_empty_window = element.role.is_window() && snapshot.subtree(index).len() == 1;
                // Qt says nothing of a widget that is put in a cell, nor GTK of an icon.
                let is_blank_cell = element.role == Role::Cell
                    && element.name.is_empty()
                    && element.value.is_empty()
                    && !element.is_checkable()
                    && snapshot.subtree(index).len() == 1
                    && !snapshot.is_in_page(index);
                element.inner.opaque
                    || is_blank_cell
                    || element.inner.pending
                    || element.role == Role::Canvas
                    || is_empty_window
            }),
            documents: subject.documents(),
            link: subject.link(),
            shielded_by: element.and_then(Element::shielded_by),
            place: Place { ancestry, row: row.map(|text| self.masked(text.trim().to_owned())).collect() },
            dialog_text: names(&snapshot.elements[dialog], &|_, element| {
                element.role.is_window()
                    || matches!(element.role, Role::Text | Role::Heading | Role::Paragraph | Role::Alert)
            }),
            selection: names(&snapshot.elements, &|at, element| {
                let is_selected = |at: usize| {
                    let element = &snapshot.elements[at];
                    element.role.is_item() && element.states.contains(States::SELECTED)
                };
                is_selected(at) || element.inner.parent.is_some_and(is_selected)
            }),
        })
    }
}
