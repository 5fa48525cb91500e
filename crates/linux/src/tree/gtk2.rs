//! GTK 2 says neither that a menu is open nor that its items show. The menu's window tells both.

use computer_use_core::Rect;

use super::Pass;
use super::object::Object;
use crate::atspi::NativeStates;
use crate::dbus::Address;
use crate::roles::native;

/// The widest frame that a theme draws around a menu's items.
const BORDER: i32 = 12;
/// A menu may begin with items that are not laid out, such as a tear-off line.
const FIRST_ITEMS: usize = 8;

impl Pass {
    /// The states that it would have in GTK 3, and lacks.
    pub(super) async fn unsaid_menu_states(
        &self,
        object: &Object,
        address: &Address,
        (states, role): (NativeStates, u32),
    ) -> NativeStates {
        let mut unsaid = NativeStates::empty();
        if !self.peer.is_gtk2 || self.popups.borrow().is_empty() || !states.contains(NativeStates::VISIBLE) {
            return unsaid;
        }
        if object.context.parent_role == native::MENU && self.popup_of(object, address).await.is_some() {
            unsaid |= NativeStates::SHOWING;
        }
        if role == native::MENU {
            for item in self.pipeline.children(address).await.iter().take(FIRST_ITEMS) {
                if self.popup_of(object, item).await.is_some_and(|(popup, at)| at.y - popup.y <= BORDER) {
                    return unsaid | NativeStates::SELECTED;
                }
            }
        }
        unsaid
    }

    /// The window that an item spans, and its own place. A closed menu's items keep the place that they had.
    async fn popup_of(&self, near: &Object, item: &Address) -> Option<(Rect, Rect)> {
        let space = near.context.space;
        let at = space.to_screen(self.pipeline.extents(item, space.coordinates).await?)?;
        let spans = |popup: &Rect| {
            [at.x - popup.x, popup.right() - at.right()].iter().all(|gap| (0..=BORDER).contains(gap))
                && popup.contains(at.center())
        };
        self.popups.borrow().iter().copied().find(spans).map(|popup| (popup, at))
    }
}
