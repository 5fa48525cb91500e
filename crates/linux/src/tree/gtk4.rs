//! What GTK 4 gets wrong, and how to tell.

use computer_use_core::{Node, Presence, Rect, Role};

use super::Pass;
use super::node::Reading;
use crate::atspi::Coordinates;
use crate::roles::native;

/// A list view makes widgets for about this many rows, however many it has.
const LIST_VIEW_ROWS: usize = 200;
const GRID_VIEW_ROWS: usize = 30;

impl Pass {
    /// A row that has scrolled away, like a page that is not in front, keeps the place that it last had.
    /// Only a widget that is really drawn says that it contains its own centre.
    pub(super) async fn drop_stale_place(&self, reading: &Reading<'_>, extents: Rect, node: &mut Node) {
        let is_listed = !node.name.is_empty() || !matches!(node.role, Role::Generic | Role::Group);
        let parent_was_asked =
            matches!(reading.object.context.parent_role, native::PUSH_BUTTON | native::LIST_ITEM);
        if node.presence == Presence::Shown && is_listed && !parent_was_asked && !node.role.is_window() {
            let at = (extents.center().x, extents.center().y, Coordinates::Window as u32);
            if self.pipeline.ask(&reading.address, "Component.Contains", &at).await == Some(false) {
                node.presence = if node.role.is_item() { Presence::Offscreen } else { Presence::Hidden };
            }
        }
        if node.presence != Presence::Shown {
            node.bounds = None;
        }
    }
}

pub(super) fn may_have_more_rows(role: Role, listed: usize) -> bool {
    role == Role::List && listed >= LIST_VIEW_ROWS || role == Role::Table && listed >= GRID_VIEW_ROWS
}

/// GTK 4.8 names an unlabelled widget after its class, and says a button's label twice.
pub(super) fn without_noise(name: String, reading: &Reading) -> String {
    let is_class = name.strip_prefix("Gtk").or(name.strip_prefix("Adw")).is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_uppercase()) && rest.chars().all(|c| c.is_ascii_alphanumeric())
    });
    if reading.native_role == native::FILLER || is_class && reading.role != Role::Text {
        return String::new();
    }
    match name.split_at_checked(name.len() / 2) {
        Some((first, rest)) if reading.role.is_pressable() && rest.strip_prefix(' ') == Some(first) => {
            first.to_owned()
        }
        _ => name,
    }
}
