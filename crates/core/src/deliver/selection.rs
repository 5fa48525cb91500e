//! Text that was selected only on the way to an action. Left so, it would be wiped by whatever is typed next.

use std::ops::Range;

use super::Courier;
use crate::{Delivered, Element, Error, Result, Semantic};

impl Courier<'_> {
    /// Puts the caret back if something other than `own` is selected. False if that could not be done.
    pub(super) fn unselect(&self, field: &Element, own: &Range<usize>) -> Result<bool> {
        let is_clear = || {
            Ok(self.text_state(field)?.is_none_or(|now| now.selection.is_empty() || now.selection == *own))
        };
        Ok(is_clear()?
            || self.prepare(field, &Semantic::PlaceCaret(own.end))? && self.wait_until(is_clear)?)
    }

    /// For an edit that failed before any of its text was sent.
    pub(super) fn leaving_unselected(
        &self,
        field: &Element,
        own: Option<Range<usize>>,
        mut error: Error,
    ) -> Error {
        let Some(own) = own.filter(|_| error.delivered == Delivered::No) else { return error };
        if self.unselect(field, &own).unwrap_or(false) || !self.has_begun.get() {
            return error;
        }
        error.message += " The field's text may have been left selected, so that typing would replace it.";
        error.delivered(Delivered::Unknown)
    }
}
