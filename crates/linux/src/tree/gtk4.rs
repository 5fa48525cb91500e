//! What GTK 4 gets wrong, and how to tell.

use computer_use_core::{Node, Point, Presence, Rect, Role};

use super::Pass;
use super::node::Reading;
use super::object::Context;
use crate::atspi::{Coordinates, NativeStates};
use crate::dbus::Address;
use crate::roles::native;
use crate::text;

/// A list view makes widgets for about this many rows, however many it has.
const LIST_VIEW_ROWS: usize = 200;
const GRID_VIEW_ROWS: usize = 30;
/// A popover's shadow and arrow take up to this much of its window.
const POPOVER_MARGINS: i32 = 80;
/// How many widgets of a control are looked through for its text.
const MAX_PARTS: usize = 16;
const MAX_PART_TEXT: usize = 200;

impl Pass {
    /// A row that has scrolled away, like a page that is not in front, keeps the place that it last had.
    /// Only a widget that is really drawn says that it contains its own centre.
    pub(super) async fn drop_stale_place(&self, reading: &Reading<'_>, extents: Rect, node: &mut Node) {
        let is_listed = !node.name.is_empty() || !matches!(node.role, Role::Generic | Role::Group);
        let parent_was_asked =
            matches!(reading.object.context.parent_role, native::PUSH_BUTTON | native::LIST_ITEM);
        if node.presence == Presence::Shown
            && is_listed
            && !parent_was_asked
            && !node.role.is_window()
            && self.contains_centre(&reading.address, extents).await == Some(false)
        {
            node.presence = if node.role.is_item() { Presence::Offscreen } else { Presence::Hidden };
        }
        if node.presence != Presence::Shown {
            node.bounds = None;
        }
    }

    /// A popover is reported as if it were drawn at the corner of what opened it. Its own X window says
    /// where it is. Says whether the node is one.
    pub(super) fn move_to_popup(&self, role: Role, context: &mut Context, node: &mut Node) -> bool {
        let (Some(own), Some(parent)) = (node.bounds, context.parent_bounds) else { return false };
        let may_be = role == Role::Menu
            || matches!(role, Role::Generic | Role::Group | Role::Dialog)
                && own.intersection(parent) != Some(own);
        let margins = 0..=POPOVER_MARGINS * context.space.scale;
        let fits = |popup: &Rect| {
            margins.contains(&(popup.width - own.width)) && margins.contains(&(popup.height - own.height))
        };
        let popups = &mut *self.popups.borrow_mut();
        let best =
            (0..popups.len()).filter(|&at| may_be && fits(&popups[at])).min_by_key(|&at| popups[at].area());
        let Some(popup) = best.map(|at| popups.remove(at)) else { return false };
        let (dx, dy) = (popup.center().x - own.center().x, popup.center().y - own.center().y);
        context.space.offset = Point { x: context.space.offset.x + dx, y: context.space.offset.y + dy };
        node.bounds = Some(Rect { x: own.x + dx, y: own.y + dy, ..own });
        true
    }

    async fn contains_centre(&self, widget: &Address, extents: Rect) -> Option<bool> {
        let at = (extents.center().x, extents.center().y, Coordinates::Window as u32);
        self.pipeline.ask(widget, "Component.Contains", &at).await
    }

    async fn is_drawn(&self, widget: &Address) -> bool {
        let extents = self.pipeline.extents(widget, Coordinates::Window).await;
        let Some(extents) = extents.filter(|extents| !extents.is_empty()) else { return false };
        self.contains_centre(widget, extents).await != Some(false)
    }

    /// Every notebook tab is named "Tab", and a name keeps the underscore that marks its mnemonic.
    /// Only the label inside tells that from an underscore that is drawn.
    pub(super) async fn as_drawn(&self, reading: &Reading<'_>, name: String) -> String {
        let is_stock = reading.role == Role::Tab && name == "Tab";
        if !(is_stock || reading.role.is_pressable() && name.contains('_')) {
            return name;
        }
        let Some(label) = self.text_inside(reading).await else { return name };
        let (said, drawn) = (name.replace('_', ""), label.replace('_', ""));
        if is_stock || said == drawn || said == format!("{drawn} {drawn}") { label } else { name }
    }

    /// The text of the first label or entry in a control.
    pub(super) async fn text_inside(&self, control: &Reading<'_>) -> Option<String> {
        let pipeline = &self.pipeline;
        let mut parts = vec![control.address.clone()];
        for _ in 0..MAX_PARTS {
            let part = parts.pop()?;
            let role = pipeline.ask::<u32, _>(&part, "Accessible.GetRole", &());
            let children = pipeline.children(&part).await;
            match role.await? {
                // A drop-down keeps a label that says "(None)" behind its choice.
                native::LABEL if control.role == Role::Combobox && !self.is_drawn(&part).await => {}
                native::LABEL => return pipeline.get(&part, "Accessible.Name").await,
                native::TEXT => {
                    let value =
                        text::value(&self.peer, pipeline, &part, NativeStates::empty(), MAX_PART_TEXT);
                    return Some(value.await?.0);
                }
                _ => parts.extend(children.into_iter().rev()),
            }
        }
        None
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
    let is_stock = reading.role == Role::TabList && name == "Tab list";
    if is_stock
        || reading.native_role == native::FILLER
        || is_class && (reading.role != Role::Text || name == "GtkLabel")
    {
        return String::new();
    }
    match name.split_at_checked(name.len() / 2) {
        Some((first, rest)) if reading.role.is_pressable() && rest.strip_prefix(' ') == Some(first) => {
            first.to_owned()
        }
        _ => name,
    }
}
