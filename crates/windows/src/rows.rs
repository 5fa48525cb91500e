//! The members of a table, tree or list, in a number of calls that does not grow with those out of view.

use computer_use_core::{Node, Result, Role, Scope};

use crate::system::{Cached, Request, control, property};
use crate::tree::TreeReader;

/// Each row takes a call or more, and more than this could not be read before any deadline.
const MOST: usize = 2_000;

fn is_row(read: &&Cached) -> bool {
    matches!(read.control(), control::LIST_ITEM | control::DATA_ITEM | control::TREE_ITEM)
}

impl TreeReader<'_> {
    pub fn rows(&self, node: &mut Node, read: &Cached) -> Result<Vec<Cached>> {
        // Policy searches the menus before each chord, and none is in a row that is scrolled away.
        let seeks_menus = self.sieve.as_ref().is_some_and(|sieve| sieve.role == Some(Role::MenuItem));
        let in_view_only = node.scrolls && (self.scope == Scope::Visible || seeks_menus);
        let mut rows = self.fetch(node, read, in_view_only)?;
        if self.realize_sought(read, &rows)? {
            rows = self.fetch(node, read, false)?;
        }
        let made = rows.iter().filter(is_row).count();
        let mut position = 0;
        rows.retain(|row| {
            position += 1;
            let is_sought =
                self.sieve.as_ref().is_some_and(|sieve| sieve.is_met_by(row.text(property::NAME)));
            position <= MOST || is_sought || !row.is(property::IS_OFFSCREEN)
        });
        let listed = rows.iter().filter(is_row).count();
        let stated = rows.iter().find(is_row).and_then(|row| row.number(property::SIZE_OF_SET));
        // A list with no Grid pattern gives that count's default, which is 0.
        let counted = read.number(property::ROW_COUNT).filter(|&count| count > 0.0);
        let total = counted.or(stated).filter(|&total| total > 0.0 && node.scrolls);
        node.unlisted = total.map_or(made, |total| made.max(total as usize)).saturating_sub(listed) as u64;
        node.has_more =
            node.unlisted == 0 && (in_view_only || total.is_none() && has_unmade_rows(read, &rows));
        Ok(rows)
    }

    /// A virtualised list has no element for a row that is far out of view, but can make the one with a name.
    fn realize_sought(&self, list: &Cached, rows: &[Cached]) -> Result<bool> {
        let can_look = list.is(property::HAS_ITEM_CONTAINER) && list.is(property::SCROLLS_DOWN);
        let Some(sieve) = self.sieve.as_ref().filter(|_| can_look) else { return Ok(false) };
        let is_missing = !rows.iter().any(|row| sieve.is_met_by(row.text(property::NAME)));
        let Some(name) = sieve.name.clone().filter(|_| is_missing) else { return Ok(false) };
        match self.uia.ask(&list.element, move |system, list| system.find_item(list, &name))?.flatten() {
            Some(item) => self.uia.prepare(&item, Request::Realize),
            None => Ok(false),
        }
    }
}

/// Whether a smaller share of the content is in view than of the rows that exist.
fn has_unmade_rows(list: &Cached, rows: &[Cached]) -> bool {
    let rows = rows.iter().filter(is_row);
    // The rows at the two edges may be mostly out of view.
    let whole = rows.clone().filter(|row| !row.is(property::IS_OFFSCREEN)).count().saturating_sub(2).max(1);
    let percent = list.number(property::VERTICAL_VIEW_SIZE).filter(|_| list.is(property::SCROLLS_DOWN));
    list.is(property::HAS_ITEM_CONTAINER)
        && percent.is_some_and(|percent| {
            rows.clone().all(|row| !row.is(property::IS_OFFSCREEN))
                || percent * (rows.count() as f64) < 100.0 * whole as f64
        })
}
