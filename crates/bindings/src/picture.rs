use computer_use_core::{self as core, Rect};
use pyo3::prelude::*;

use crate::convert::{from_json, to_json};
use crate::snapshot::Snapshot;

#[pyclass(module = "computer_use._core")]
pub(crate) struct Picture(pub core::Picture);

#[pymethods]
impl Picture {
    fn layers(&self) -> String {
        to_json(&self.0.layers)
    }

    fn missing(&self) -> String {
        to_json(&self.0.missing.0)
    }

    fn area(&self) -> String {
        to_json(&self.0.image.area)
    }

    fn size(&self) -> (u32, u32) {
        (self.0.image.width, self.0.image.height)
    }

    fn blank(&mut self, py: Python, layer: usize, parts: &str) -> PyResult<String> {
        let parts: Option<Vec<Rect>> = from_json(parts)?;
        Ok(py.detach(|| to_json(&self.0.blank(layer, parts.as_deref()))))
    }

    fn fit(&mut self, py: Python, longest: u32) {
        py.detach(|| self.0.image.fit(longest));
    }

    fn mark(&mut self, py: Python, snapshot: &Snapshot) -> (String, String) {
        let marked = py.detach(|| self.0.mark(&snapshot.0));
        let elements: Vec<_> = marked.iter().map(|&index| &snapshot.0.elements[index]).collect();
        (to_json(&elements), snapshot.0.list(&marked))
    }

    fn png(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.image.png())
    }

    fn rgb(&self) -> &[u8] {
        &self.0.image.rgb
    }
}
