//! The box that opens over a spreadsheet's cell while it is edited.

use super::Courier;
use super::cell_cursor::Cell;
use crate::{Code, Error, Handle, Node, Result, Role, Scope, States};

impl Courier<'_> {
    pub(super) fn open_editor(&mut self, cell: &Cell) -> Result<(Handle, String)> {
        self.press("f2")?;
        let mut editor = None;
        self.within_patience(|| {
            editor = self.editor()?;
            Ok(editor.is_some())
        })?;
        editor.ok_or_else(|| {
            Error::new(
                Code::ElementDisabled,
                format!("{cell} cannot be edited. It may be protected or read-only."),
            )
        })
    }

    pub(super) fn close_editor(&mut self) -> Result<()> {
        // The first Escape may only close a list of suggestions.
        for _ in 0..2 {
            self.press("escape")?;
            if self.within_patience(|| Ok(self.editor()?.is_none()))? {
                break;
            }
        }
        self.require_no_editor()
    }

    pub(super) fn require_no_editor(&self) -> Result<()> {
        let message = "A cell is being edited. Press Enter to keep that entry, or Escape to drop it.";
        self.editor()?.map_or(Ok(()), |_| Err(Error::new(Code::ElementObscured, message)))
    }

    /// The open editor's first line, and all of its text.
    pub(super) fn editor(&self) -> Result<Option<(Handle, String)>> {
        let lines = self.editor_lines()?;
        let text = lines.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n");
        Ok(lines.into_iter().next().map(|(handle, _)| (handle, text)))
    }

    /// The editor lies beside the sheet, so the cells need not be read to find it.
    pub(super) fn editor_lines(&self) -> Result<Vec<(Handle, String)>> {
        let snapshot = &self.subject.snapshot;
        let Some(sheet) = self.sheet().map(|at| &snapshot.elements[at]) else { return Ok(Vec::new()) };
        let mut level = Vec::from_iter(sheet.inner.parent.map(|at| snapshot.elements[at].handle().clone()));
        let mut reader = self.desktop.backend.reader(&snapshot.family, Scope::Everything, self.deadline())?;
        for _ in 0..3 {
            let nodes = reader.read(&level)?;
            let nodes: Vec<_> =
                level.into_iter().zip(nodes).filter_map(|(at, node)| Some((at, node?))).collect();
            let is_line = |node: &Node| matches!(node.role, Role::Paragraph | Role::Textbox);
            if nodes.iter().any(|(_, node)| is_line(node) && node.states.contains(States::FOCUSED)) {
                return Ok(nodes
                    .into_iter()
                    .filter(|(_, n)| is_line(n))
                    .map(|(at, n)| (at, n.value))
                    .collect());
            }
            level = nodes.into_iter().flat_map(|(_, node)| node.children).collect();
            level.retain(|handle| handle != sheet.handle());
        }
        Ok(Vec::new())
    }
}
