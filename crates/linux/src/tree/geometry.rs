//! Where a node is, and what it does to the places of its children.

use computer_use_core::{Node, Presence, Rect, Role, States};

use super::Pass;
use super::node::Reading;
use super::object::{Context, Part};
use crate::atspi::{NativeStates, Toolkit};
use crate::roles::native;

impl Pass {
    /// Sets the node's geometry, and returns what its children inherit.
    pub(super) fn place(&self, reading: &Reading, extents: Option<Rect>, node: &mut Node) -> Context {
        let Reading { native_role, role, object, .. } = *reading;
        let mut context = object.context;
        node.bounds = extents.and_then(|extents| context.space.to_screen(extents));
        // LibreOffice places its own widgets as if the GTK menu bar above them were not there, and the GTK
        // widgets inside those correctly. At each border, a child is just about the size of its parent.
        if let (Some(own), Some(parent)) = (node.bounds, context.parent_bounds)
            && (own.x, own.width) == (parent.x, parent.width)
            && own.height.abs_diff(parent.height) <= 2
            && (native_role == native::ROOT_PANE || context.space.offset.y == own.y - parent.y)
            && self.peer.toolkit == Toolkit::Atk
        {
            context.space.offset.y += parent.y - own.y;
            node.bounds = Some(Rect { y: parent.y, ..own });
        }
        let is_popover = self.move_to_popup(role, &mut context, node);
        match node.bounds {
            Some(bounds) if self.is_squeezed_cell(reading, bounds) => {
                // An expander is about as wide as its row is high.
                let real = Rect::new(bounds.x - bounds.height, bounds.y, bounds.height, bounds.height);
                if context.parent_bounds.is_some_and(|table| real.x >= table.x) {
                    node.bounds = Some(real);
                } else {
                    node.presence = Presence::Hidden;
                }
            }
            // In a page, an element with no size of its own can hold others that show.
            Some(bounds)
                if bounds.is_empty() && (context.in_web || self.is_gecko() && node.role == Role::Generic) =>
            {
                node.bounds = None
            }
            // So can the tab of a GTK notebook that hides its tabs.
            Some(bounds) if bounds.is_empty() && role == Role::Tab => {
                (node.role, node.bounds) = (Role::TabPanel, None)
            }
            Some(bounds)
                if bounds.is_empty()
                    && object.part == Part::Whole
                    && !role.is_item()
                    && context.parent_role != native::LIST_ITEM =>
            {
                node.presence = Presence::Hidden
            }
            Some(bounds) if bounds.is_empty() => node.presence = Presence::Offscreen,
            None if reading.is_lost_viewport() => node.bounds = context.parent_bounds,
            None if extents.is_some() && !context.in_web => {
                let is_row = object.part != Part::Whole || context.parent_role == native::TABLE_CELL;
                // GTK 3 keeps the size of what has scrolled away. What it never laid out is 1 × 1.
                let scrolled_away = node.presence == Presence::Offscreen
                    && extents.is_some_and(|extents| extents.width > 1 && extents.height > 1);
                node.presence = if is_row || scrolled_away { Presence::Offscreen } else { Presence::Hidden };
            }
            _ => {}
        }
        let is_virtual = role.is_collection() && reading.native.contains(NativeStates::MANAGES_DESCENDANTS);
        let is_qt_text_area =
            self.peer.toolkit == Toolkit::Qt && reading.native.contains(NativeStates::MULTI_LINE);
        node.scrolls = native_role == native::SCROLL_PANE
            || role == Role::Document
            || is_virtual
            || is_qt_text_area
            || self.is_qt_scrolled_content(reading, node.bounds);
        node.clips = node.scrolls
            || native_role == native::VIEWPORT
            || self.peer.toolkit == Toolkit::Qt && role == Role::Generic;
        node.floats = !context.in_web
            && (role == Role::Menu
                || context.parent_role == native::MENU
                || is_popover
                || role.is_collection() && context.parent_role == native::COMBO_BOX);
        context.in_scroller |= node.scrolls;
        // No scrolling shows the page of a GTK tab that is not in front.
        if role == Role::Tab && !context.in_web && !reading.native.contains(NativeStates::SELECTED) {
            context.in_scroller = false;
        }
        context.in_web |= native_role == native::DOCUMENT_WEB;
        context.in_sheet = role == Role::Grid;
        // GTK 4 does not pass insensitivity on to children, although they stop working.
        context.disabled = self.peer.toolkit == Toolkit::Gtk4 && node.states.contains(States::DISABLED);
        // Swing places a tab's page in the set of tabs.
        if !(self.is_java() && role == Role::Tab) {
            context.parent_bounds = node.bounds;
        }
        context.parent_role = native_role;
        context
    }

    /// GTK 3 takes a tree's expander off the cell beside it twice, which leaves nothing of a narrow one.
    fn is_squeezed_cell(&self, reading: &Reading, bounds: Rect) -> bool {
        self.peer.toolkit == Toolkit::Atk
            && matches!(reading.object.part, Part::Cell(..))
            && !reading.object.context.in_sheet
            && reading.native.contains(NativeStates::SHOWING)
            && bounds.width <= 0
            && bounds.height > 0
    }

    /// A Qt scroll area has no role of its own. What gives it away is content bigger than its viewport.
    fn is_qt_scrolled_content(&self, reading: &Reading, bounds: Option<Rect>) -> bool {
        let context = &reading.object.context;
        let overflows = |(own, view): (Rect, Rect)| own.height > view.height || own.width > view.width;
        self.peer.toolkit == Toolkit::Qt
            && context.parent_role == native::FILLER
            && matches!(reading.role, Role::Generic | Role::Group)
            && bounds.zip(context.parent_bounds).is_some_and(overflows)
    }
}
