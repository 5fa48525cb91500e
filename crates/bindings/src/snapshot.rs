use std::sync::Arc;

use computer_use_core as core;
use pyo3::prelude::*;

use crate::convert::{detached, from_json, raise, to_json};

#[pyclass(frozen, module = "computer_use._core")]
pub(crate) struct Snapshot(pub Arc<core::Snapshot>);

#[pyclass(frozen, module = "computer_use._core")]
pub(crate) struct Subject(pub core::Subject);

#[pyclass(frozen, get_all, module = "computer_use._core")]
pub(crate) struct Changes {
    significant: bool,
    only_closed_menu: bool,
    json: String,
    outline: String,
}

impl Changes {
    fn of(changes: &core::Changes) -> Self {
        let (json, outline) = (to_json(changes), changes.outline());
        Self { significant: changes.significant, only_closed_menu: changes.only_closed_menu, json, outline }
    }
}

impl Snapshot {
    fn subject(&self, index: Option<usize>) -> Subject {
        Subject(core::Subject { snapshot: self.0.clone(), index })
    }
}

#[pymethods]
impl Snapshot {
    fn __len__(&self) -> usize {
        self.0.elements.len()
    }

    fn elements(&self) -> String {
        to_json(&self.0.elements)
    }

    fn windows(&self) -> String {
        to_json(&self.0.family)
    }

    fn gaps(&self) -> String {
        to_json(&self.0.gaps)
    }

    fn outline(&self) -> String {
        self.0.outline()
    }

    fn delta(&self, base: &Self) -> String {
        to_json(&self.0.delta(&base.0))
    }

    fn limited_to(&self, limit: usize) -> Self {
        Self(if limit >= self.0.elements.len() { self.0.clone() } else { Arc::new(self.0.limited_to(limit)) })
    }

    fn changes_since(&self, before: &Self) -> Changes {
        Changes::of(&core::Changes::between(&before.0, &self.0))
    }

    fn exact_changes_since(&self, before: &Self) -> Changes {
        Changes::of(&core::Changes::exact(&before.0, &self.0))
    }

    fn find(&self, py: Python, query: &str) -> PyResult<(String, String)> {
        let query = from_json(query)?;
        let found = detached(py, || self.0.find(&query))?;
        let elements: Vec<_> = found.iter().map(|&index| &self.0.elements[index]).collect();
        Ok((to_json(&elements), self.0.list(&found)))
    }

    fn text(&self, py: Python, whole: Option<&Self>) -> String {
        py.detach(|| self.0.text(None, whole.map(|whole| &*whole.0)))
    }

    fn tables(&self, py: Python) -> String {
        py.detach(|| to_json(&self.0.tables()))
    }

    fn page_url(&self) -> Option<&str> {
        self.0.page_url()
    }

    fn shielded_by(&self) -> Option<&str> {
        self.0.elements.iter().find_map(core::Element::shielded_by)
    }

    fn withheld_panes(&self) -> String {
        to_json(&self.0.withheld_panes())
    }

    fn whole(&self) -> Subject {
        self.subject(None)
    }

    fn focused(&self) -> Subject {
        self.subject(self.0.focused())
    }

    fn modal(&self) -> Subject {
        self.subject(self.0.modal())
    }

    fn main_scroller(&self) -> Subject {
        self.subject(self.0.main_scroller())
    }

    fn at(&self, x: i32, y: i32) -> Subject {
        self.subject(self.0.at(core::Point { x, y }))
    }
}

#[pymethods]
impl Subject {
    fn element(&self) -> Option<String> {
        self.0.element().map(to_json)
    }

    fn text(&self, whole: Option<&Snapshot>) -> String {
        self.0.snapshot.text(self.0.index, whole.map(|whole| &*whole.0))
    }

    fn window(&self) -> PyResult<String> {
        self.0.window().map(to_json).map_err(raise)
    }

    fn aim(&self) -> PyResult<(i32, i32)> {
        self.0.aim().map(|point| (point.x, point.y)).map_err(raise)
    }

    fn beneath(&self) -> Option<(Self, i32, i32)> {
        self.0.beneath().map(|(subject, point)| (Self(subject), point.x, point.y))
    }

    fn combobox(&self) -> Self {
        Self(self.0.combobox())
    }

    fn shows_choice(&self, now: &Snapshot, option: &str) -> Option<bool> {
        self.0.shows_choice(&now.0, option)
    }

    fn require_operable(&self) -> PyResult<()> {
        self.0.require_operable().map_err(raise)
    }
}
