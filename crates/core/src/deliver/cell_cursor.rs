//! Finds and moves the cursor of a spreadsheet.

use super::Courier;
use crate::{Code, Error, Handle, Input, Node, Result, Role, Scope, Semantic, Sieve, States};
use crate::{cell_name, cell_position};

#[derive(Clone)]
pub(super) struct Cell {
    pub handle: Handle,
    pub position: (i32, i32),
}

impl std::fmt::Display for Cell {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&cell_name(self.position.0, self.position.1))
    }
}

impl Courier<'_> {
    /// The sheet that the subject is, or is a cell of.
    pub(super) fn sheet(&self) -> Option<usize> {
        let (snapshot, index) = (&self.subject.snapshot, self.subject.index?);
        match snapshot.sheet_position(index) {
            Some(_) => snapshot.elements[index].inner.parent,
            None => snapshot.children(index).any(|at| snapshot.sheet_position(at).is_some()).then_some(index),
        }
    }

    /// Moving a sheet's cursor on request does not scroll it. Moving it with keys does.
    pub(super) fn scroll_to_cell(&mut self) -> Result<bool> {
        let Some(cell) = self.subject_cell() else { return Ok(false) };
        self.require_no_editor()?;
        self.go_to(&cell)?;
        let (there, back) = if cell.position.0 == 0 { ("down", "up") } else { ("up", "down") };
        // A request can overtake a key, so each key's effect is awaited.
        self.press(there)?;
        self.within_patience(|| Ok(!self.is_cursor(&cell)?))?;
        self.press(back)?;
        self.within_patience(|| self.is_cursor(&cell))?;
        self.go_to(&cell).map(|()| true)
    }

    pub(super) fn subject_cell(&self) -> Option<Cell> {
        let position = self.subject.snapshot.sheet_position(self.subject.index?)?;
        Some(Cell { handle: self.subject.element()?.handle().clone(), position })
    }

    pub(super) fn cell_at(&self, position: (i32, i32)) -> Result<Option<Cell>> {
        let snapshot = &self.subject.snapshot;
        let sheet = Vec::from_iter(self.sheet().map(|at| snapshot.elements[at].handle().clone()));
        let mut reader = self.desktop.backend.reader(&snapshot.family, Scope::Everything, self.deadline())?;
        reader.narrow(&Sieve::for_cell(position));
        let cells: Vec<_> =
            reader.read(&sheet)?.into_iter().flatten().flat_map(|node| node.children).collect();
        let nodes = reader.read(&cells)?;
        let is_it =
            |node: &Option<Node>| node.as_ref().and_then(|n| cell_position(&n.name)) == Some(position);
        Ok(nodes.iter().position(is_it).map(|at| Cell { handle: cells[at].clone(), position }))
    }

    /// Where a key has taken the cursor. Hidden and merged cells make that differ from `likely`.
    pub(super) fn cursor_after(&self, from: &Cell, likely: (i32, i32)) -> Result<Cell> {
        self.within_patience(|| Ok(!self.is_cursor(from)?))?;
        if let Some(cell) = self.cell_at(likely)?
            && self.is_cursor(&cell)?
        {
            return Ok(cell);
        }
        let now = self.desktop.observe(self.look, Scope::Visible)?;
        let cell = now.focused().and_then(|at| {
            Some(Cell { handle: now.elements[at].handle().clone(), position: now.sheet_position(at)? })
        });
        cell.ok_or_else(|| {
            Error::new(Code::FocusLost, format!("The cursor was lost after {from}. Observe the sheet."))
        })
    }

    /// The box beside the formula names the cell that has the cursor.
    pub(super) fn cursor_out_of_view(&self) -> Result<Cell> {
        let boxes = self.subject.snapshot.elements.iter().filter(|element| element.role == Role::Textbox);
        for position in boxes.filter_map(|element| cell_position(&element.value)) {
            if let Some(cell) = self.cell_at(position)?
                && self.is_cursor(&cell)?
            {
                return Ok(cell);
            }
        }
        Err(Error::new(Code::ElementNotFound, "No cell has the cursor. Name one, as in --keyword A4."))
    }

    pub(super) fn go_to(&mut self, cell: &Cell) -> Result<()> {
        self.take_keyboard(self.route_for(&Input::Text(""))?)?;
        if self.ask(&cell.handle, &Semantic::Focus)? && self.within_patience(|| self.is_cursor(cell))?
            || self.is_cursor(cell)?
        {
            return Ok(());
        }
        Err(Error::new(Code::FocusLost, format!("The cursor would not go to {cell}.")))
    }

    pub(super) fn is_cursor(&self, cell: &Cell) -> Result<bool> {
        Ok(self.node(cell)?.is_some_and(|node| node.states.contains(States::FOCUSED)))
    }

    pub(super) fn node(&self, cell: &Cell) -> Result<Option<Node>> {
        self.desktop.read_one(&self.subject.snapshot.family, &cell.handle, self.deadline())
    }
}
