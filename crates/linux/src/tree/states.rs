//! Whether a node shows, and what state it is in.

use computer_use_core::{Presence, Role, States};

use super::Pass;
use super::node::Reading;
use super::object::Part;
use crate::atspi::{NativeStates, Toolkit};
use crate::roles::native;

impl Pass {
    pub(super) fn presence(&self, reading: &Reading) -> Presence {
        let Reading { native, object, role, .. } = reading;
        let visible = native.contains(NativeStates::VISIBLE);
        // GTK 4 says `showing` of windows only, and a minimised window is still worth reading.
        let trusts_visible = self.peer.toolkit == Toolkit::Gtk4 || object.context.parent_role == 0;
        // A GTK list that hides its headers still lists them.
        let is_gtk_header =
            *role == Role::ColumnHeader && self.peer.toolkit == Toolkit::Atk && !object.context.in_web;
        if native.contains(NativeStates::SHOWING) || visible && trusts_visible || reading.is_lost_viewport() {
            Presence::Shown
        } else if object.part != Part::Whole
            || visible
                && object.context.in_scroller
                && !is_gtk_header
                && !(role.is_menu_item() || matches!(role, Role::Menu | Role::ScrollBar))
        {
            Presence::Offscreen
        } else {
            Presence::Hidden
        }
    }

    pub(super) fn states(&self, reading: &Reading) -> States {
        let Reading { native, role, native_role, .. } = *reading;
        let mut states = native.common();
        let editable = native.contains(NativeStates::EDITABLE) && !native.contains(NativeStates::READ_ONLY);
        if matches!(role, Role::Textbox | Role::SpinButton | Role::Cell | Role::Combobox)
            || role.is_paragraph()
        {
            states.set(States::EDITABLE, editable);
            states.set(States::READONLY, role == Role::Textbox && !editable);
            states.set(
                States::MULTILINE,
                role != Role::Cell && native.contains(NativeStates::MULTI_LINE) && editable,
            );
        }
        states.set(States::PROTECTED, native_role == native::PASSWORD_TEXT);
        states.set(States::MODAL, native.contains(NativeStates::MODAL) && role.is_window());
        // GTK 4 calls a toggle button a push button.
        let toggles = native_role == native::TOGGLE_BUTTON
            || native_role == native::PUSH_BUTTON && self.peer.toolkit == Toolkit::Gtk4;
        if toggles && native.contains(NativeStates::PRESSED) {
            states |= States::CHECKED;
        }
        // In a native menu, `selected` is the highlight. In a page, it is the chosen option.
        if role.is_menu_item() && !reading.object.context.in_web && states.contains(States::SELECTED) {
            states -= States::SELECTED;
            states |= if native_role == native::MENU { States::EXPANDED } else { States::FOCUSED };
        }
        if reading.object.context.disabled {
            states |= States::DISABLED;
        }
        states
    }
}
