//! Finds the part of a spreadsheet that holds anything, without scrolling it.

use super::Pass;
use super::node::Reading;
use crate::atspi::NativeStates;
use crate::dbus::{Address, join_all};
use crate::roles::native;

/// A sheet is not gone through unless it can be in the time that is left, at this many cells a second.
const CELLS_PER_SECOND: i64 = 4_000;
const CELLS_AT_ONCE: usize = 1024;

impl Pass {
    /// How many rows and columns there are up to the last that is filled.
    pub(super) async fn used_range(&self, sheet: &Reading<'_>, size: (i32, i32)) -> Option<(i32, i32)> {
        let pipeline = &self.pipeline;
        let (rows, columns) = self.scroll_range(&sheet.address).await?;
        let (rows, columns) = (rows.min(size.0), columns.min(size.1));
        if i64::from(rows) * i64::from(columns)
            > pipeline.deadline.remaining().as_secs() as i64 * CELLS_PER_SECOND
        {
            return None;
        }
        let is_filled = async |position: (i32, i32)| {
            let cell = pipeline.object(&sheet.address, "Table.GetAccessibleAt", position).await?;
            Some(pipeline.get::<i32>(&cell, "Text.CharacterCount").await? > 0)
        };
        // From the bottom up, so that the cells inside what has been found need not be asked.
        let mut used = (0, 0);
        let mut cells = (0..rows).rev().flat_map(|row| (0..columns).map(move |column| (row, column)));
        loop {
            let outside = cells.by_ref().filter(|cell| cell.0 >= used.0 || cell.1 >= used.1);
            let batch: Vec<_> = outside.take(CELLS_AT_ONCE).collect();
            if batch.is_empty() {
                return Some(used);
            }
            for (cell, filled) in batch.iter().zip(join_all(batch.iter().copied().map(&is_filled)).await) {
                if filled? {
                    used = (used.0.max(cell.0 + 1), used.1.max(cell.1 + 1));
                }
            }
        }
    }

    /// Calc's scroll bars count rows and columns, and reach one screenful past the last that is used.
    async fn scroll_range(&self, sheet: &Address) -> Option<(i32, i32)> {
        let pipeline = &self.pipeline;
        let view = pipeline.parent(&pipeline.parent(sheet).await?).await?;
        let (mut rows, mut columns) = (None, None);
        for part in pipeline.children(&view).await {
            if pipeline.ask(&part, "Accessible.GetRole", &()).await == Some(native::SCROLL_BAR) {
                let end = pipeline.get::<f64>(&part, "Value.MaximumValue").await? as i32;
                let is_vertical = pipeline.states(&part).await?.contains(NativeStates::VERTICAL);
                let range = if is_vertical { &mut rows } else { &mut columns };
                *range = Some(end).max(*range);
            }
        }
        rows.zip(columns)
    }
}
