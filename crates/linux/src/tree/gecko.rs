//! What Firefox and Thunderbird say differently. Their own controls are a page too, in frames of their own.

use computer_use_core::{Node, Presence, Role, Scope, States};

use super::Pass;
use super::node::Reading;
use super::object::Object;
use crate::atspi::{NativeStates, Toolkit};
use crate::dbus::{Address, join_all};
use crate::roles::native;

impl Pass {
    pub(super) fn is_gecko(&self) -> bool {
        self.peer.toolkit == Toolkit::Gecko
    }

    /// What a frame really holds, if its role says otherwise.
    pub(super) async fn framed_role(&self, object: &Object, address: &Address, role: u32) -> Option<u32> {
        let is_framed = self.is_gecko() && object.context.parent_role == native::INTERNAL_FRAME;
        (is_framed && role != native::DOCUMENT_WEB).then_some(())?;
        let url = self.pipeline.ask::<String, _>(address, "Document.GetAttributeValue", &"DocURL");
        let (attributes, url) = (self.pipeline.attributes(address).await, url.await?);
        let is_apps_own = url.is_empty()
            || ["chrome:", "about:"].iter().any(|scheme| url.starts_with(scheme))
                && !url.contains("devtools");
        // A page can give itself any role, as the developer tools do, and must still be judged by its address.
        if object.context.in_web || !is_apps_own {
            return Some(native::DOCUMENT_WEB);
        }
        // A dialog that is read as it loads keeps the role that it had then.
        attributes.get("xml-roles")?.ends_with("dialog").then_some(native::DIALOG)
    }

    /// The items of a menu that has closed go on saying that they show. Those of a long one scroll.
    pub(super) fn presence_in_gecko_menu(&self, reading: &Reading) -> Option<Presence> {
        let Reading { native, role, object, .. } = reading;
        // Items may be in a group, and those of a menu bar are a menu themselves.
        let is_in_menu = object.context.parent_role == native::MENU && *role == Role::Group
            || role.is_menu_item()
                && (object.context.parent_role == native::MENU || reading.native_role != native::MENU);
        (self.is_gecko() && is_in_menu).then_some(())?;
        Some(match (native.contains(NativeStates::VISIBLE), native.contains(NativeStates::SHOWING)) {
            (false, _) => Presence::Hidden,
            (true, false) => Presence::Offscreen,
            (true, true) => Presence::Shown,
        })
    }

    pub(super) fn correct_gecko(&self, reading: &Reading, node: &mut Node) {
        let Reading { native, native_role, role, object, .. } = *reading;
        let (context, parent) = (&object.context, object.context.parent_role);
        // Everything inside an editor claims to be editable, and only the editor takes the focus.
        if !role.is_control() {
            let is_editor = native.contains(NativeStates::EDITABLE | NativeStates::FOCUSABLE);
            node.states.set(States::EDITABLE | States::MULTILINE, is_editor);
        }
        match role {
            // An alert or a question that lies over the page, which would still answer to a semantic press.
            Role::Dialog if parent == native::INTERNAL_FRAME => node.states |= States::MODAL,
            // The list of a `<select>` is drawn by a stand-in outside the page, which has no place of its own.
            Role::Menu if parent == native::COMBO_BOX && context.in_web => node.presence = Presence::Hidden,
            Role::Combobox if parent == native::FRAME && native.contains(NativeStates::EXPANDED) => {
                (node.role, node.value) = (Role::Generic, String::new());
            }
            _ => {}
        }
        // A page that is still loading would pass for a short one.
        node.pending =
            parent == native::INTERNAL_FRAME && !context.in_web && native.contains(NativeStates::BUSY);
        // A frame is named after its page, or the page's address.
        if native_role == native::INTERNAL_FRAME && !context.in_web {
            node.name.clear();
        }
    }

    /// A frame is empty between one page and the next, and nothing shows in a window that has been covered a while.
    pub(super) async fn awaits_content(
        &self,
        reading: &Reading<'_>,
        node: &Node,
        children: &[Address],
    ) -> bool {
        let context = &reading.object.context;
        if !self.is_gecko()
            || self.scope == Scope::Known
            || context.in_web
            || node.presence != Presence::Shown
        {
            return false;
        }
        if context.parent_role != 0 {
            let is_placeholder = context.parent_role == native::INTERNAL_FRAME && node.role == Role::Group;
            return children.is_empty() && (reading.native_role == native::INTERNAL_FRAME || is_placeholder);
        }
        let states = join_all(children.iter().map(|child| self.pipeline.states(child))).await;
        !states.iter().flatten().any(|states| states.contains(NativeStates::SHOWING))
    }

    /// A list that makes its rows on demand says on each how many there are in all.
    pub(super) async fn unmade_rows(&self, reading: &Reading<'_>, rows: &[Address], left_out: u64) -> u64 {
        let is_list = self.is_gecko() && matches!(reading.role, Role::Listbox | Role::List | Role::Tree);
        let Some(row) = rows.first().filter(|_| is_list) else { return 0 };
        let all = self.pipeline.attributes(row).await.get("setsize").and_then(|size| size.parse().ok());
        all.unwrap_or(0_u64).saturating_sub(rows.len() as u64 + left_out)
    }
}
