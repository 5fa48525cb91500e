//! What GTK's icon views get wrong about where their items are.

use computer_use_core::{Point, Rect, Role};

use super::Pass;
use super::node::Reading;
use crate::atspi::{NativeStates, Toolkit};
use crate::dbus::{Address, join_all};
use crate::roles::native;

impl Pass {
    /// An item that was asked about before it was laid out does not say `showing` until the view scrolls.
    /// It has a place only while it is in view, though.
    pub(super) async fn is_icon_in_view(&self, reading: &Reading<'_>) -> bool {
        let space = reading.object.context.space;
        (reading.native_role, reading.role) == (native::ICON, Role::ListItem)
            && self.peer.toolkit == Toolkit::Atk
            && self
                .pipeline
                .extents(&reading.address, space.coordinates)
                .await
                .and_then(|extents| space.to_screen(extents))
                .is_some()
    }

    /// Where the node is really drawn. Items are placed as if their view had never been scrolled.
    pub(super) async fn allow_for_scrolling(&self, reading: &Reading<'_>, extents: Rect) -> Rect {
        if self.peer.toolkit != Toolkit::Atk || reading.object.context.space.to_screen(extents).is_none() {
            return extents;
        }
        match (reading.native_role, reading.object.context.parent_role) {
            // Asked here once, and not by all of its items at the same moment.
            (native::LAYERED_PANE, native::SCROLL_PANE) => {
                self.scrolled_by(&reading.address).await;
            }
            (native::ICON, _) if reading.role == Role::ListItem && reading.object.context.in_scroller => {
                if let Some(view) = self.pipeline.parent(&reading.address).await
                    && let Some(Point { x, y }) = self.scrolled_by(&view).await
                {
                    let (x, y) = (extents.x.saturating_sub(x), extents.y.saturating_sub(y));
                    return Rect { x, y, ..extents };
                }
            }
            _ => {}
        }
        extents
    }

    async fn scrolled_by(&self, view: &Address) -> Option<Point> {
        if let Some(known) = self.scrolled.borrow().get(view) {
            return Some(*known);
        }
        let pipeline = &self.pipeline;
        let siblings = pipeline.children(&pipeline.parent(view).await?).await;
        let bar = async |address: &Address| {
            let role: u32 = pipeline.ask(address, "Accessible.GetRole", &()).await?;
            if role != native::SCROLL_BAR {
                return None;
            }
            let states = pipeline.states(address);
            let value: f64 = pipeline.get(address, "Value.CurrentValue").await?;
            Some((states.await?.contains(NativeStates::VERTICAL), value as i32))
        };
        let mut by = Point { x: 0, y: 0 };
        for (vertical, value) in join_all(siblings.iter().map(bar)).await.into_iter().flatten() {
            *(if vertical { &mut by.y } else { &mut by.x }) = value;
        }
        self.scrolled.borrow_mut().insert(view.clone(), by);
        Some(by)
    }
}
