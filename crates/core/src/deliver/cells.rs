//! The cells of a spreadsheet, which hold no caret: each is edited in a box that opens over it.

use std::time::Duration;

use super::read_back::{Evidence, Expectation};
use super::{Courier, Delivery};
use crate::outline::Quoted;
use crate::{Code, Delivered, Error, Handle, Input, Node, Result, Role, Scope, Semantic};
use crate::{Sieve, States, cell_name, cell_position};

/// How long a sheet gets to open or close its editor. It recalculates in between.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone)]
struct Cell {
    handle: Handle,
    position: (i32, i32),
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

    /// Tabs and line breaks move on as their keys do. Without one at its end, the cursor stays on the last cell.
    pub(super) fn type_in_sheet(&mut self, text: &str, submit: bool) -> Result<Delivery> {
        self.route_for(&Input::Text(text))?;
        self.require_no_editor()?;
        let first = self.subject_cell().map_or_else(|| self.cursor_out_of_view(), Ok)?;
        self.go_to(&first)?;
        let text = if submit && !text.ends_with('\n') { format!("{text}\n") } else { text.to_owned() };
        let mut entered = Vec::new();
        let outcome = self.enter_all(first, &text, &mut entered);
        let delivery = outcome.map_err(|error| match entered.len() {
            0 => error,
            count => error.detail("cellsEntered", count).delivered(Delivered::Yes),
        })?;
        Ok(Delivery { expectation: Some(Expectation::Earlier(Evidence::PlainText)), ..delivery })
    }

    fn enter_all<'t>(
        &mut self,
        mut cell: Cell,
        text: &'t str,
        entered: &mut Vec<(Cell, &'t str)>,
    ) -> Result<Delivery> {
        let (mut delivery, left) = (None, cell.position.1);
        for piece in text.split_inclusive(['\t', '\n']).chain(text.is_empty().then_some("")) {
            let entry = piece.trim_end_matches(['\t', '\n']);
            let is_entry = !entry.is_empty() || text.is_empty();
            if is_entry {
                self.fill_editor(&cell, entry)?;
                entered.push((cell.clone(), entry));
            }
            let across = piece.ends_with('\t');
            delivery = Some(self.press(if across { "tab" } else { "enter" })?);
            if is_entry {
                self.require_accepted(&cell)?;
            }
            let (row, column) = cell.position;
            let next = self.cursor_after(&cell, if across { (row, column + 1) } else { (row + 1, left) })?;
            if entry != piece {
                cell = next;
            }
        }
        for (cell, entry) in entered.iter() {
            self.require_held(cell, entry)?;
        }
        self.go_to(&cell)?;
        Ok(delivery.expect("even an empty text has a piece"))
    }

    /// Keys would be completed and corrected as they arrive, so the text is put in whole where that is offered.
    fn fill_editor(&mut self, cell: &Cell, entry: &str) -> Result<()> {
        let (editor, old) = self.open_editor(cell)?;
        let (range, padded) = (0..old.chars().count(), format!("{entry}_"));
        let by_request = self.forced.is_none()
            && self.editor_lines()?.len() == 1
            && self.ask(&editor, &Semantic::Edit { old: &old, range, text: &padded })?;
        if by_request {
            // Calc stores an edit only if some key has taken part in it.
            self.within_patience(|| Ok(self.editor()?.is_some_and(|(_, text)| text == padded)))?;
            self.press("mod+end")?;
            self.press("backspace")?;
        } else {
            self.press("mod+end")?;
            self.press("mod+shift+home")?;
            self.press("backspace")?;
            self.send(&Input::Text(entry))?;
            // It drops what the sheet has offered as a completion.
            self.press("delete")?;
        }
        let mut held = String::new();
        let arrived = self.within_patience(|| {
            held = self.editor()?.map(|(_, text)| text).unwrap_or_default();
            Ok(held == entry)
        })?;
        if !arrived {
            self.close_editor()?;
            let message = format!(
                "The sheet changed the text as it went in, so {cell} was left as it was. It reads {}.",
                Quoted(&held)
            );
            return Err(Error::new(Code::VerificationFailed, message));
        }
        // The word before the caret is corrected as the cell is left.
        if !entry.starts_with('=') {
            self.press("mod+home")?;
        }
        Ok(())
    }

    fn require_accepted(&self, cell: &Cell) -> Result<()> {
        let known = |id| self.subject.snapshot.family.iter().any(|window| window.id == id);
        let asks = || {
            let windows = self.desktop.backend.windows_of(self.look.target.pid, self.deadline())?;
            Ok::<_, Error>(windows.iter().any(|window| window.modal && !known(window.id)))
        };
        if self.within_patience(|| Ok(asks()? || self.editor()?.is_none()))? && !asks()? {
            return Ok(());
        }
        let message =
            format!("The sheet has not accepted the entry in {cell}. Observe it: it may be asking why.");
        Err(Error::new(Code::VerificationFailed, message))
    }

    /// A cell shows a formula's result, and a number in its format. Its editor shows what it holds.
    fn require_held(&mut self, cell: &Cell, entry: &str) -> Result<()> {
        let shown = self.node(cell)?.map(|node| node.value).unwrap_or_default();
        if shown == entry || entry.strip_prefix('\'') == Some(&shown) {
            return Ok(());
        }
        self.go_to(cell)?;
        let (_, held) = self.open_editor(cell)?;
        self.close_editor()?;
        if super::entries::means_the_same(entry, &held) {
            return Ok(());
        }
        let message = format!(
            "The sheet changed the entry in {cell}. A ' before a number keeps it as text. It reads {}.",
            Quoted(&held)
        );
        Err(Error::new(Code::VerificationFailed, message))
    }

    fn open_editor(&mut self, cell: &Cell) -> Result<(Handle, String)> {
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

    fn close_editor(&mut self) -> Result<()> {
        // The first Escape may only close a list of suggestions.
        for _ in 0..2 {
            self.press("escape")?;
            if self.within_patience(|| Ok(self.editor()?.is_none()))? {
                break;
            }
        }
        self.require_no_editor()
    }

    fn require_no_editor(&self) -> Result<()> {
        let message = "A cell is being edited. Press Enter to keep that entry, or Escape to drop it.";
        self.editor()?.map_or(Ok(()), |_| Err(Error::new(Code::ElementObscured, message)))
    }

    /// The open editor's first line, and all of its text.
    fn editor(&self) -> Result<Option<(Handle, String)>> {
        let lines = self.editor_lines()?;
        let text = lines.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n");
        Ok(lines.into_iter().next().map(|(handle, _)| (handle, text)))
    }

    /// The editor lies beside the sheet, so the cells need not be read to find it.
    fn editor_lines(&self) -> Result<Vec<(Handle, String)>> {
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

    fn subject_cell(&self) -> Option<Cell> {
        let position = self.subject.snapshot.sheet_position(self.subject.index?)?;
        Some(Cell { handle: self.subject.element()?.handle().clone(), position })
    }

    fn cell_at(&self, position: (i32, i32)) -> Result<Option<Cell>> {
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
    fn cursor_after(&self, from: &Cell, likely: (i32, i32)) -> Result<Cell> {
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
    fn cursor_out_of_view(&self) -> Result<Cell> {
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

    fn go_to(&mut self, cell: &Cell) -> Result<()> {
        self.take_keyboard(self.route_for(&Input::Text(""))?)?;
        if self.ask(&cell.handle, &Semantic::Focus)? && self.within_patience(|| self.is_cursor(cell))?
            || self.is_cursor(cell)?
        {
            return Ok(());
        }
        Err(Error::new(Code::FocusLost, format!("The cursor would not go to {cell}.")))
    }

    fn is_cursor(&self, cell: &Cell) -> Result<bool> {
        Ok(self.node(cell)?.is_some_and(|node| node.states.contains(States::FOCUSED)))
    }

    fn node(&self, cell: &Cell) -> Result<Option<Node>> {
        self.desktop.read_one(&self.subject.snapshot.family, &cell.handle, self.deadline())
    }

    fn ask(&self, handle: &Handle, request: &Semantic) -> Result<bool> {
        self.desktop.require_not_stopped()?;
        Ok(self.desktop.backend.perform(handle, request, true, self.deadline())?
            != crate::Performed::NotOffered)
    }

    fn press(&mut self, chord: &str) -> Result<Delivery> {
        self.send(&Input::Chord(self.desktop.parse_chord(chord)?))
    }

    /// An app that is busy does not answer, which is no reason to give up half way.
    pub(super) fn within_patience(&self, mut condition: impl FnMut() -> Result<bool>) -> Result<bool> {
        self.desktop.backend.activity().until(self.look.target.pid, PATIENCE, || match condition() {
            Err(error) if error.code == Code::AppUnresponsive => Ok(false),
            outcome => outcome,
        })
    }
}
