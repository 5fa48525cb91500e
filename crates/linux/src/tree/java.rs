//! Swing, as java-atk-wrapper shows it.

use computer_use_core::{Node, Rect, Role};

use super::Pass;
use super::children::{Listing, MAX_LISTED, SMALLEST_VIEW};
use super::node::Reading;
use super::object::{Context, Object, Part};
use crate::atspi::{Coordinates, NativeStates, Peer, Toolkit};
use crate::dbus::{Address, Pipeline, join_all};
use crate::roles::native;

/// No scroll bar or ruler is thicker.
const BAR: i32 = 32;
const MOST_BARS: usize = 4;

/// Java gives a window no place, or adds its owner's to it. The root pane that fills it has the right one.
pub(super) async fn window_extents(peer: &Peer, pipeline: &Pipeline, window: &Address) -> Option<Rect> {
    (peer.toolkit == Toolkit::Java).then_some(())?;
    let panes = pipeline.children(window).await;
    pipeline.extents(panes.first()?, Coordinates::Screen).await
}

/// An item has the role of the label that draws it.
pub(super) fn item_role(object: &Object, drawn_by: u32) -> u32 {
    match (object.part, object.context.parent_role) {
        (Part::Header(_), _) => native::COLUMN_HEADER,
        _ if drawn_by != native::LABEL && drawn_by != native::PANEL => drawn_by,
        (Part::Cell(..), _) => native::TABLE_CELL,
        (Part::Item(_), native::LIST) => native::LIST_ITEM,
        (Part::Item(_), _) => native::TREE_ITEM,
        _ => drawn_by,
    }
}

/// A menu is ticked while it is open, and may stay selected after it has closed.
pub(super) fn states(role: u32, said: NativeStates) -> NativeStates {
    let mut states = said;
    if matches!(role, native::MENU | native::POPUP_MENU) {
        states.remove(NativeStates::CHECKED);
        states.set(NativeStates::SELECTED, said.contains(NativeStates::CHECKED));
    }
    states
}

impl Pass {
    pub(super) fn is_java(&self) -> bool {
        self.peer.toolkit == Toolkit::Java
    }

    /// The wrapper adds a component's place to that of its accessible parent, which may not be its real one.
    pub(super) async fn java_extents(&self, reading: &Reading<'_>, said: Rect) -> Option<Rect> {
        let Context { parent_role, parent_bounds, space, .. } = reading.object.context;
        if parent_role == 0 {
            return window_extents(&self.peer, &self.pipeline, &reading.address).await;
        }
        let parent = parent_bounds?;
        let at = |inside: Rect| Rect {
            x: parent.x / space.scale + inside.x,
            y: parent.y / space.scale + inside.y,
            ..said
        };
        match (reading.native_role, parent_role) {
            // An item out of view has no place, which GTK says in this way.
            _ if said.width < 0 && reading.object.part != Part::Whole => {
                Some(Rect::new(i32::MIN, i32::MIN, 1, 1))
            }
            _ if said.is_empty() => None,
            (native::POPUP_MENU, _) => Some(at(Rect::default())),
            (_, native::POPUP_MENU | native::PAGE_TAB) => {
                self.pipeline.extents(&reading.address, Coordinates::Parent).await.map(at)
            }
            // Only the part in view is searched for rows.
            (native::TABLE, native::VIEWPORT) => {
                let view = Rect {
                    width: parent.width / space.scale,
                    height: parent.height / space.scale,
                    ..at(Rect::default())
                };
                said.intersection(view)
            }
            _ => None,
        }
    }

    /// `None` where Swing lists children as other toolkits do.
    pub(super) async fn java_listing(&self, reading: &Reading<'_>) -> Option<Listing> {
        let (pipeline, address, object) = (&self.pipeline, &reading.address, reading.object);
        let listed = |children| Some(Listing::Listed { children, left_out: 0 });
        match (reading.native_role, object.part) {
            // An open menu's items are met in its pop-up, as are a combo box's, which is its first child.
            (native::MENU, _) if reading.native.contains(NativeStates::SELECTED) => listed(Vec::new()),
            (native::COMBO_BOX, _) => listed(pipeline.children(address).await.into_iter().skip(1).collect()),
            (native::TREE_ITEM, _) if !reading.native.contains(NativeStates::EXPANDED) => listed(Vec::new()),
            (native::TABLE_CELL | native::LIST_ITEM | native::COLUMN_HEADER, _) => listed(Vec::new()),
            (native::LIST | native::TREE, Part::Whole) | (native::TREE_ITEM, Part::Item(_)) => {
                let count = pipeline
                    .get::<i32>(address, "Accessible.ChildCount")
                    .await
                    .filter(|&count| count <= MAX_LISTED)?;
                let items = (0..count).map(|index| Some((object.address.clone(), object.part.item(index)?)));
                items.collect::<Option<_>>().map(Listing::Mixed)
            }
            _ => None,
        }
    }

    /// A large panel with only bars along its edges holds a component that has no accessibility, such as an editor.
    pub(super) async fn frames_a_hole(&self, node: &Node, children: &[Address], scale: i32) -> bool {
        let Some(own) = node.bounds.filter(|own| own.width.min(own.height) >= SMALLEST_VIEW * scale) else {
            return false;
        };
        if !self.is_java()
            || node.role != Role::Group
            || node.scrolls
            || !(1..=MOST_BARS).contains(&children.len())
        {
            return false;
        }
        let is_bar = |part: &Rect| {
            part.width <= BAR && part.height * scale * 2 > own.height
                || part.height <= BAR && part.width * scale * 2 > own.width
        };
        let parts =
            join_all(children.iter().map(|child| self.pipeline.extents(child, Coordinates::Screen))).await;
        let shown: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        !shown.is_empty() && shown.iter().all(is_bar)
    }
}
