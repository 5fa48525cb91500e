//! Lists a node's children without ever asking a huge container for all of them.

use computer_use_core::{Node, Presence, Rect, Role, Scope};

use super::Pass;
use super::node::Reading;
use super::object::{Context, Part};
use crate::atspi::{NativeStates, Toolkit};
use crate::dbus::Address;
use crate::roles::native;

/// More children than this are not listed in one call, because the app would freeze while it answered.
pub(super) const MAX_LISTED: i32 = 50_000;
/// An area with a shorter side is more likely a custom control than a view of content.
pub(super) const SMALLEST_VIEW: i32 = 100;
const WRAPPERS: usize = 3;
/// Up, down, left, right, forward and backward.
const SCROLL_ACTIONS: i32 = 6;

pub(super) enum Listing {
    Listed {
        children: Vec<Address>,
        left_out: u64,
    },
    /// Children, and the runs of text between them.
    Mixed(Vec<(Address, Part)>),
    /// A table that makes its cells on demand.
    Table {
        rows: i32,
        columns: i32,
    },
}

impl Listing {
    const EMPTY: Self = Self::Listed { children: Vec::new(), left_out: 0 };
}

impl Pass {
    pub(super) async fn list(&self, reading: &Reading<'_>) -> Listing {
        let (pipeline, address, context) = (&self.pipeline, &reading.address, &reading.object.context);
        if self.scope == Scope::Known || self.is_leaf(reading) {
            return Listing::EMPTY;
        }
        if reading.native_role == native::DOCUMENT_WEB && !context.in_web {
            match &self.sieve {
                // Other browsers keep prose out of names, where a sieve would not see it.
                Some(sieve) if self.peer.toolkit == Toolkit::Chromium => {
                    self.narrow_page(address, *context, sieve).await
                }
                _ if self.scope == Scope::Visible => self.prefetch_page(address).await,
                _ => None,
            };
        }
        if self.is_java()
            && let Some(listing) = self.java_listing(reading).await
        {
            return listing;
        }
        let on_demand = reading.native.contains(NativeStates::MANAGES_DESCENDANTS)
            || self.is_java() && reading.native_role == native::TABLE;
        let known = self
            .prefetched
            .borrow_mut()
            .get_mut(address)
            .map(|item| (item.child_count, item.children.take()));
        if let Some((count, Some(children))) = known.filter(|_| !on_demand) {
            let left_out = u64::try_from(i64::from(count) - children.len() as i64).unwrap_or(0);
            return Listing::Listed { children, left_out };
        }
        if on_demand && reading.role.is_collection() {
            let (rows, columns) =
                (pipeline.get(address, "Table.NRows"), pipeline.get(address, "Table.NColumns"));
            if let (Some(rows), Some(columns)) = (rows.await, columns.await) {
                return Listing::Table { rows, columns };
            }
        }
        if on_demand || reading.role.is_collection() {
            match pipeline.get::<i32>(address, "Accessible.ChildCount").await {
                Some(count) if count > MAX_LISTED => {
                    return Listing::Listed { children: Vec::new(), left_out: count as u64 };
                }
                Some(1..) => {}
                _ => return Listing::EMPTY,
            }
        }
        Listing::Listed { children: pipeline.children(address).await, left_out: 0 }
    }

    fn is_leaf(&self, reading: &Reading) -> bool {
        let context = &reading.object.context;
        let closed_menu = reading.native_role == native::MENU
            && reading.role == Role::MenuItem
            && !reading.native.intersects(NativeStates::SELECTED | NativeStates::EXPANDED);
        match reading.role {
            Role::ScrollBar | Role::Separator => true,
            Role::Cell => context.in_sheet || self.peer.toolkit == Toolkit::Qt,
            Role::Text => self.peer.toolkit == Toolkit::Gtk4,
            _ => closed_menu && self.scope == Scope::Visible,
        }
    }

    /// Whether it is a large area that takes keys, and says nothing of what it draws.
    fn is_opaque(&self, reading: &Reading, node: &Node, childless: bool) -> bool {
        let Reading { native_role, native, role, object, .. } = *reading;
        // GTK 4's tree view lists its column headers, and no rows.
        let is_cell_view = self.peer.toolkit == Toolkit::Gtk4
            && (native_role, object.context.parent_role) == (native::FILLER, native::SCROLL_PANE);
        (childless || is_cell_view)
            && self.scope != Scope::Known
            && matches!(role, Role::Generic | Role::Group)
            // An icon view that lists its items may have none.
            && !matches!(native_role, native::LAYERED_PANE | native::SCROLL_PANE)
            && native.contains(NativeStates::FOCUSABLE)
            && !object.context.in_web
            && node.presence == Presence::Shown
            && node.bounds.is_some_and(|bounds| bounds.width.min(bounds.height) >= SMALLEST_VIEW)
    }

    /// Whether a list in a page, or a box just around it, scrolls. Only Chromium's actions give that away.
    async fn has_own_scroller(&self, list: &Address) -> bool {
        let mut at = Some(list.clone());
        for _ in 0..WRAPPERS {
            let Some(address) = at else { break };
            if self.pipeline.get::<i32>(&address, "Action.NActions").await >= Some(SCROLL_ACTIONS) {
                return self.pipeline.ask(&address, "Accessible.GetRole", &()).await
                    != Some(native::DOCUMENT_WEB);
            }
            at = self.pipeline.parent(&address).await;
        }
        false
    }

    pub(super) async fn adopt(
        &self,
        reading: &Reading<'_>,
        listing: Listing,
        extents: Option<Rect>,
        context: Context,
        node: &mut Node,
    ) {
        match listing {
            Listing::Table { rows, columns } => {
                self.table(reading, (rows, columns), extents, context, node).await
            }
            Listing::Mixed(parts) => {
                node.children =
                    parts.into_iter().map(|(at, part)| reading.object.child(at, part, context)).collect()
            }
            Listing::Listed { children, left_out } => {
                // A blank page has a name. One whose tree has not been built has none.
                node.pending |= reading.native_role == native::DOCUMENT_WEB
                    && self.scope != Scope::Known
                    && (self.sieve.is_none()
                        || self.pipeline.get(&reading.address, "Accessible.ChildCount").await == Some(0))
                    && (children.is_empty() && left_out == 0)
                    && (node.name.is_empty() && !reading.object.context.in_web
                        || reading.native.contains(NativeStates::BUSY));
                node.pending |= self.awaits_content(reading, node, &children).await;
                if reading.role.is_collection() || self.scope == Scope::Everything {
                    node.unlisted = left_out + self.unmade_rows(reading, &children, left_out).await;
                } else {
                    node.has_more = left_out > 0 && !reading.role.is_control();
                }
                node.has_more |= self.peer.toolkit == Toolkit::Gtk4
                    && super::gtk4::may_have_more_rows(reading.role, children.len());
                node.scrolls |= reading.object.context.in_web
                    && reading.role.is_collection()
                    && (self.scope, self.peer.toolkit) == (Scope::Everything, Toolkit::Chromium)
                    && self.sieve.is_none()
                    && self.has_own_scroller(&reading.address).await;
                node.opaque =
                    !node.pending && self.is_opaque(reading, node, children.is_empty() && left_out == 0);
                node.opaque |= self.frames_a_hole(node, &children, context.space.scale).await;
                node.children = children
                    .into_iter()
                    .map(|child| reading.object.child(child, Part::Whole, context))
                    .collect();
            }
        }
    }
}
