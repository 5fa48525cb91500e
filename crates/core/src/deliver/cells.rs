//! The cells of a spreadsheet, which hold no caret: each is edited in a box that opens over it.

use std::time::Duration;

use super::cell_cursor::Cell;
use super::read_back::{Evidence, Expectation};
use super::{Courier, Delivery};
use crate::outline::Quoted;
use crate::{Code, Delivered, Error, Handle, Input, Result, Semantic};

/// How long a sheet gets to open or close its editor. It recalculates in between.
const PATIENCE: Duration = Duration::from_secs(5);

impl Courier<'_> {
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

    pub(super) fn ask(&self, handle: &Handle, request: &Semantic) -> Result<bool> {
        self.desktop.require_not_stopped()?;
        Ok(self.desktop.backend.perform(handle, request, true, self.deadline())?
            != crate::Performed::NotOffered)
    }

    pub(super) fn press(&mut self, chord: &str) -> Result<Delivery> {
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
