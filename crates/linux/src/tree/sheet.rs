//! Spreadsheets. Hundreds of cells are in view, so only a cell's text is asked of the cell itself.

use computer_use_core::Rect;
use futures_lite::future::zip;

use super::Pass;
use super::node::Reading;
use super::object::{Object, Part};
use crate::atspi::NativeStates;
use crate::dbus::{Address, join_all};

const LINE_START: u32 = 5;
const ORDINARY: NativeStates = NativeStates::ENABLED
    .union(NativeStates::EDITABLE)
    .union(NativeStates::VISIBLE)
    .union(NativeStates::SHOWING);

/// What follows for a cell from its row, its column and its sheet.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Its own row and column, even if it is merged with others.
    pub extents: Rect,
    /// `None` if it has to be asked.
    pub states: Option<NativeStates>,
}

/// The start and size of each line, from one cell of each. A merged cell is longer than its line.
fn lines(samples: Vec<Option<Rect>>, along: fn(Rect) -> (i32, i32)) -> Option<Vec<(i32, i32)>> {
    let spans: Vec<_> = samples.into_iter().map(|sample| sample.map(along)).collect::<Option<_>>()?;
    let until_next = |at: usize| spans.get(at + 1).map_or(u32::MAX, |next| next.0.abs_diff(spans[at].0));
    Some(
        spans
            .iter()
            .enumerate()
            .map(|(at, &(start, size))| (start, size.unsigned_abs().min(until_next(at)) as i32))
            .collect(),
    )
}

impl Pass {
    pub(super) async fn survey(&self, sheet: &Reading<'_>, rows: &[i32], columns: &[i32]) -> Option<()> {
        let (pipeline, coordinates) = (&self.pipeline, sheet.object.context.space.coordinates);
        let extents = async |row: i32, column: i32| {
            pipeline
                .extents(
                    &pipeline.object(&sheet.address, "Table.GetAccessibleAt", (row, column)).await?,
                    coordinates,
                )
                .await
        };
        let (&top, &left) = (rows.first()?, columns.first()?);
        let edges = zip(
            join_all(rows.iter().map(|&row| extents(row, left))),
            join_all(columns.iter().map(|&column| extents(top, column))),
        );
        let ((down, across), special) = zip(edges, self.only_special_cell(sheet)).await;
        let (down, across) =
            (lines(down, |cell| (cell.y, cell.height))?, lines(across, |cell| (cell.x, cell.width))?);
        let mut slots = self.slots.borrow_mut();
        for (&row, &(y, height)) in rows.iter().zip(&down) {
            for (&column, &(x, width)) in columns.iter().zip(&across) {
                let cell = Part::Cell(row, column);
                let states = special.filter(|&special| special != Some(cell)).map(|_| ORDINARY);
                slots.insert(
                    (sheet.address.clone(), cell),
                    Slot { extents: Rect::new(x, y, width, height), states },
                );
            }
        }
        Some(())
    }

    /// `Some` if no cell but the one given, if any, can be focused, selected or locked.
    async fn only_special_cell(&self, sheet: &Reading<'_>) -> Option<Option<Part>> {
        let pipeline = &self.pipeline;
        let selected = pipeline.get::<i32>(&sheet.address, "Selection.NSelectedChildren").await?;
        if !sheet.native.contains(NativeStates::EDITABLE) {
            return None;
        }
        if selected == 0 && !sheet.native.contains(NativeStates::FOCUSED) {
            return Some(None);
        }
        // One cell has the focus. If it is still the one that last had it, no other need be asked.
        let cursor = (*self.peer.sheet_cursor.lock())?;
        let states =
            pipeline.states(&pipeline.object(&sheet.address, "Table.GetAccessibleAt", cursor).await?).await?;
        let accounts_for_all = states.contains(NativeStates::FOCUSED)
            && (0..=i32::from(states.contains(NativeStates::SELECTED))).contains(&selected);
        accounts_for_all.then_some(Some(Part::Cell(cursor.0, cursor.1)))
    }

    /// LibreOffice takes five times as long to give a cell's text as its length, and half as long for a line.
    pub(super) async fn cell_text(&self, cell: &Address) -> Option<String> {
        let length: i32 = self.pipeline.get(cell, "Text.CharacterCount").await?;
        if length == 0 {
            return Some(String::new());
        }
        match self.pipeline.ask::<(String, i32, i32), _>(cell, "Text.GetTextAtOffset", &(0, LINE_START)).await
        {
            Some((line, ..)) if line.encode_utf16().count() == length as usize => Some(line),
            _ => self.pipeline.ask(cell, "Text.GetText", &(0, -1)).await,
        }
    }

    pub(super) fn slot(&self, cell: &Object) -> Option<Slot> {
        cell.context.in_sheet.then(|| self.slots.borrow().get(&(cell.address.clone(), cell.part)).copied())?
    }

    pub(super) async fn cell_states(&self, cell: &Object, address: &Address) -> Option<NativeStates> {
        if let Some(states) = self.slot(cell).and_then(|slot| slot.states) {
            return Some(states);
        }
        let states = self.pipeline.states(address).await?;
        if let (Part::Cell(row, column), true) = (cell.part, states.contains(NativeStates::FOCUSED)) {
            *self.peer.sheet_cursor.lock() = Some((row, column));
        }
        Some(states)
    }
}
