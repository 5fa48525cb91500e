//! The members of a table, tree or list, at a cost that does not grow with those out of view.

use std::ops::Range;

use computer_use_core::{Rect, Result, Scope};

use crate::ax::{Attributes, Ax};
use crate::system::Element;

/// More than any screen shows.
const MANY: usize = 200;
/// Each row takes several round trips, and more than this could not be read before any deadline.
const MOST: usize = 2_000;

pub(crate) struct Rows {
    pub listed: Vec<Element>,
    pub unlisted: usize,
}

impl Rows {
    pub fn are_many<T>(rows: &[T]) -> bool {
        rows.len() > MANY
    }
}

pub(crate) fn rows_of(
    ax: Ax,
    collection: &Element,
    read: &Attributes,
    scope: Scope,
    view: Rect,
) -> Result<Rows> {
    let row_count = if read.role() == "AXList" { None } else { ax.count(collection, "AXRows")? };
    let (all, visible, total) = match row_count {
        Some(total) => ("AXRows", "AXVisibleRows", total),
        None => ("AXChildren", "AXVisibleChildren", ax.count(collection, "AXChildren")?.unwrap_or(0)),
    };
    let in_view = || {
        let visible = read[visible].elements();
        // Browsers call every row visible, and Qt has no answer.
        if !visible.is_empty() && !Rows::are_many(&visible) {
            return Ok(visible);
        }
        let view = read.bounds().and_then(|bounds| bounds.intersection(view)).unwrap_or(view);
        let range = if total > MANY { span(ax, collection, all, total, view)? } else { 0..total };
        ax.slice(collection, all, range)
    };
    let rows = match scope {
        Scope::Everything if total <= MOST => ax.slice(collection, all, 0..total)?,
        Scope::Everything => {
            let (mut first, shown) = (ax.slice(collection, all, 0..MOST)?, in_view()?);
            let beyond: Vec<_> = shown.into_iter().filter(|row| !first.contains(row)).collect();
            first.extend(beyond);
            first
        }
        _ => in_view()?,
    };
    let unlisted = total.saturating_sub(rows.len());
    Ok(Rows { listed: read["AXHeader"].element().cloned().into_iter().chain(rows).collect(), unlisted })
}

/// The rows that reach into `view`, found by bisection, since rows run downwards.
fn span(ax: Ax, collection: &Element, name: &str, total: usize, view: Rect) -> Result<Range<usize>> {
    let first_where = |mut range: Range<usize>, is_past: &dyn Fn(Rect) -> bool| {
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            let row = ax.slice(collection, name, middle..middle + 1)?.pop();
            let read = row.map(|row| ax.read(&row, &["AXPosition", "AXSize"])).transpose()?.flatten();
            if read.and_then(|read| read.bounds()).is_none_or(is_past) {
                range.end = middle;
            } else {
                range.start = middle + 1;
            }
        }
        Result::Ok(range.start)
    };
    // Chromium flattens the rows that are out of view against its edges.
    let start =
        first_where(0..total, &|row| row.bottom() > view.y && (row.height > 1 || row.y > view.center().y))?;
    let end = first_where(start..total, &|row| row.y >= view.bottom() || row.height <= 1)?;
    Ok(start..end.min(start + MOST))
}
