//! Reads one node, with as few calls as its role allows.

use computer_use_core::{Node, Presence, Role, Scope};
use futures_lite::future::zip;

use super::Pass;
use super::object::{Object, Part};
use crate::atspi::{NativeStates, Toolkit};
use crate::dbus::Address;
use crate::roles::{self, native};

/// A node whose role and states are known.
pub(super) struct Reading<'a> {
    pub object: &'a Object,
    pub address: Address,
    pub native_role: u32,
    pub native: NativeStates,
    pub role: Role,
}

impl Reading<'_> {
    /// GTK 3 takes a viewport for part of its own content, so it "leaves the screen" after a page of scrolling.
    pub fn is_lost_viewport(&self) -> bool {
        (self.native_role, self.object.context.parent_role) == (native::VIEWPORT, native::SCROLL_PANE)
            && self.native.contains(NativeStates::VISIBLE)
            && !self.native.contains(NativeStates::SHOWING)
    }
}

impl Pass {
    pub(super) async fn node(&self, object: &Object) -> Option<Node> {
        match object.part {
            Part::Row(row) => return Some(self.row(object, row)),
            Part::Run(start, end) => return self.run(object, start, end).await,
            _ => {}
        }
        let address = object.locate(&self.pipeline).await?;
        let (native, native_role) = self.kind(object, &address).await?;
        if native.contains(NativeStates::DEFUNCT) {
            return None;
        }
        let native_role = self.framed_role(object, &address, native_role).await.unwrap_or(native_role);
        let (native, native_role) = match self.is_java() {
            true => (super::java::states(native_role, native), super::java::item_role(object, native_role)),
            false => (native, native_role),
        };
        let native = native | self.unsaid_menu_states(object, &address, (native, native_role)).await;
        let role = roles::role(native_role, &object.context);
        let reading = Reading { object, address, native_role, native, role };
        let mut presence = self.presence_in_gecko_menu(&reading).unwrap_or_else(|| self.presence(&reading));
        if presence != Presence::Shown && self.is_icon_in_view(&reading).await {
            presence = Presence::Shown;
        }
        let is_unwanted =
            presence == Presence::Hidden && self.sieve.as_ref().is_some_and(|sieve| !sieve.wants_hidden);
        if is_unwanted || presence != Presence::Shown && self.scope == Scope::Visible {
            return Some(Node { presence, ..Node::default() });
        }
        let mut node = Node { role, presence, states: self.states(&reading), ..Node::default() };
        let slot = self.slot(object);
        let asked =
            slot.is_none().then(|| self.pipeline.extents(&reading.address, object.context.space.coordinates));
        let texts = zip(zip(self.name(&reading), self.value(&reading)), self.url(&reading));
        let (((name, value), url), mut listing) = zip(texts, self.list(&reading)).await;
        node.url = url.unwrap_or_default();
        (node.name, (node.value, node.full_length)) = (name, value.unwrap_or_default());
        node.toggles = native_role == native::TOGGLE_BUTTON
            || native.contains(NativeStates::CHECKABLE)
            || self.is_check_cell(&reading, &node).await;
        if self.is_gecko() {
            self.correct_gecko(&reading, &mut node);
            self.spread_text(&reading, &mut node, &mut listing).await;
        }
        self.tidy_text(&reading, &mut node);
        self.name_combobox(&reading, &mut node).await;
        let extents = match asked {
            Some(asked) => asked.await,
            None => slot.map(|slot| slot.extents),
        };
        let extents = match extents {
            Some(extents) if self.is_java() => self.java_extents(&reading, extents).await.or(Some(extents)),
            Some(extents) => Some(self.allow_for_scrolling(&reading, extents).await),
            None => None,
        };
        let context = self.place(&reading, extents, &mut node);
        match (self.peer.toolkit, extents) {
            (Toolkit::Gtk4, Some(extents)) => self.drop_stale_place(&reading, extents, &mut node).await,
            // A page of a stack is no widget, and claims to show even when it is behind. Its tab names it.
            (Toolkit::Gtk4, None) if role == Role::Group => node.name.clear(),
            _ => {}
        }
        if node.presence == Presence::Shown || self.scope == Scope::Everything {
            self.adopt(&reading, listing, extents, context, &mut node).await;
        }
        Some(node)
    }

    /// GTK 3 tells a cell with a box in it from an empty one only by its action.
    async fn is_check_cell(&self, reading: &Reading<'_>, node: &Node) -> bool {
        let context = &reading.object.context;
        (self.peer.toolkit, reading.native_role) == (Toolkit::Atk, native::TABLE_CELL)
            && node.name.is_empty()
            && !context.in_sheet
            && !context.in_web
            && self.pipeline.ask::<String, _>(&reading.address, "Action.GetName", &0).await.as_deref()
                == Some("toggle")
    }

    async fn kind(&self, object: &Object, address: &Address) -> Option<(NativeStates, u32)> {
        if let Some(kind) = self.prefetched.borrow().get(address).and_then(|item| item.kind) {
            return Some(kind);
        }
        if object.context.in_sheet {
            return Some((self.cell_states(object, address).await?, native::TABLE_CELL));
        }
        let states = self.pipeline.states(address);
        let role = self.pipeline.ask(address, "Accessible.GetRole", &()).await?;
        Some((states.await?, role))
    }
}
