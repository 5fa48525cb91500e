//! Reads one node, with as few calls as its role allows.

use computer_use_core::{Node, Presence, Rect, Role, Scope, States};
use futures_lite::future::zip;

use super::Pass;
use super::object::{Context, Object, Part};
use crate::atspi::{NativeStates, Toolkit};
use crate::dbus::Address;
use crate::roles::{self, native};
use crate::text::{self, EMBEDDED_OBJECT};

/// A node whose role and states are known.
pub(super) struct Reading<'a> {
    pub object: &'a Object,
    pub address: Address,
    pub native_role: u32,
    pub native: NativeStates,
    pub role: Role,
}

impl Pass {
    pub(super) async fn node(&self, object: &Object) -> Option<Node> {
        if let Part::Row(row) = object.part {
            return Some(self.row(object, row));
        }
        let address = object.locate(&self.pipeline).await?;
        let (native, native_role) = self.kind(object, &address).await?;
        if native.contains(NativeStates::DEFUNCT) {
            return None;
        }
        let role = roles::role(native_role, &object.context);
        let reading = Reading { object, address, native_role, native, role };
        let presence = self.presence(&reading);
        if presence != Presence::Shown && self.scope == Scope::Visible {
            return Some(Node { presence, ..Node::default() });
        }
        let mut node = Node { role, presence, states: self.states(&reading), ..Node::default() };
        let extents = self.pipeline.extents(&reading.address, object.context.space.coordinates);
        let ((name, value), listing) =
            zip(zip(self.name(&reading), self.value(&reading)), self.list(&reading)).await;
        (node.name, (node.value, node.full_length)) = (name, value.unwrap_or_default());
        self.tidy_text(&reading, &mut node);
        let extents = extents.await;
        let context = self.place(&reading, extents, &mut node);
        if let (Toolkit::Gtk4, Some(extents)) = (self.peer.toolkit, extents) {
            self.drop_stale_place(&reading, extents, &mut node).await;
        }
        if node.presence == Presence::Shown || self.scope == Scope::Everything {
            self.adopt(&reading, listing, extents, context, &mut node).await;
        }
        Some(node)
    }

    async fn kind(&self, object: &Object, address: &Address) -> Option<(NativeStates, u32)> {
        if let Some(kind) = self.prefetched.borrow().get(address).and_then(|item| item.kind) {
            return Some(kind);
        }
        let states = self.pipeline.states(address);
        let role = if object.context.in_sheet {
            native::TABLE_CELL
        } else {
            self.pipeline.ask(address, "Accessible.GetRole", &()).await?
        };
        Some((states.await?, role))
    }

    fn presence(&self, Reading { native, object, role, .. }: &Reading) -> Presence {
        let visible = native.contains(NativeStates::VISIBLE);
        // GTK 4 says `showing` of windows only, and a minimised window is still worth reading.
        let trusts_visible = self.peer.toolkit == Toolkit::Gtk4 || object.context.parent_role == 0;
        if native.contains(NativeStates::SHOWING) || visible && trusts_visible {
            Presence::Shown
        } else if object.part != Part::Whole
            || visible
                && object.context.in_scroller
                && !(role.is_menu_item() || matches!(role, Role::Menu | Role::ScrollBar))
        {
            Presence::Offscreen
        } else {
            Presence::Hidden
        }
    }

    fn states(&self, reading: &Reading) -> States {
        let Reading { native, role, native_role, .. } = *reading;
        let mut states = native.common();
        let editable = native.contains(NativeStates::EDITABLE) && !native.contains(NativeStates::READ_ONLY);
        if matches!(role, Role::Textbox | Role::SpinButton | Role::Paragraph | Role::Cell | Role::Combobox) {
            states.set(States::EDITABLE, editable);
            states.set(States::READONLY, role == Role::Textbox && !editable);
            states.set(
                States::MULTILINE,
                role != Role::Cell && native.contains(NativeStates::MULTI_LINE) && editable,
            );
        }
        states.set(States::PROTECTED, native_role == native::PASSWORD_TEXT);
        states.set(States::MODAL, native.contains(NativeStates::MODAL) && role.is_window());
        if native_role == native::TOGGLE_BUTTON && native.contains(NativeStates::PRESSED) {
            states |= States::CHECKED;
        }
        if role.is_menu_item() && states.contains(States::SELECTED) {
            states -= States::SELECTED;
            states |= if native_role == native::MENU { States::EXPANDED } else { States::FOCUSED };
        }
        if reading.object.context.disabled {
            states |= States::DISABLED;
        }
        states
    }

    async fn name(&self, reading: &Reading<'_>) -> String {
        let (pipeline, address) = (&self.pipeline, &reading.address);
        let prefetched = self.prefetched.borrow().get(address).and_then(|item| item.name.clone());
        let name = match (prefetched, reading.object.part) {
            (Some(name), _) => name,
            (None, Part::Cell(row, column)) if reading.object.context.in_sheet => {
                super::table::cell_name(row, column)
            }
            (None, _) => pipeline.get(address, "Accessible.Name").await.unwrap_or_default(),
        };
        let tidy = |name: String| match self.peer.toolkit {
            Toolkit::Gtk4 => super::gtk4::without_noise(name, reading),
            Toolkit::Qt if name.starts_with("<p") || name.starts_with("<html") => without_markup(&name),
            _ if name.contains(EMBEDDED_OBJECT) => name.replace(EMBEDDED_OBJECT, ""),
            _ => name,
        };
        let name = tidy(name);
        if !name.is_empty() || !reading.role.is_control() || reading.role == Role::ScrollBar {
            return name;
        }
        // What a person would call it: the label beside it, else its tooltip.
        let (label, description) =
            zip(pipeline.label_of(address), pipeline.get::<String>(address, "Accessible.Description")).await;
        label.into_iter().chain(description).map(tidy).find(|name| !name.is_empty()).unwrap_or_default()
    }

    async fn value(&self, reading: &Reading<'_>) -> Option<(String, Option<usize>)> {
        use Role::*;
        let (pipeline, address, context) = (&self.pipeline, &reading.address, &reading.object.context);
        // Chromium gives running text as child nodes. Others keep it in the element that holds it.
        let holds_prose = self.peer.toolkit == Toolkit::Atk && (context.in_web || reading.role == Paragraph);
        match reading.role {
            _ if reading.native_role == native::PASSWORD_TEXT => None,
            Slider | ScrollBar | ProgressBar | Meter => {
                let number: f64 = pipeline.get(address, "Value.CurrentValue").await?;
                Some((((number * 1000.0).round() / 1000.0).to_string(), None))
            }
            Cell if context.in_sheet => Some((pipeline.ask(address, "Text.GetText", &(0, -1)).await?, None)),
            Textbox | SpinButton | Terminal => {
                text::value(&self.peer, pipeline, address, reading.native, self.scope.value_limit()).await
            }
            Combobox if context.in_web => {
                text::value(&self.peer, pipeline, address, reading.native, self.scope.value_limit()).await
            }
            Paragraph | Generic | Heading | Cell | ListItem | Text | Group | Article | Region
                if holds_prose =>
            {
                text::value(&self.peer, pipeline, address, reading.native, self.scope.value_limit()).await
            }
            _ => None,
        }
    }

    fn tidy_text(&self, reading: &Reading, node: &mut Node) {
        if node.value.contains(EMBEDDED_OBJECT) {
            node.value = node.value.replace(EMBEDDED_OBJECT, "").trim().to_owned();
        }
        if self.peer.toolkit == Toolkit::Gtk4 && reading.role == Role::Textbox && text::is_masked(&node.value)
        {
            node.states |= States::PROTECTED;
        }
        // Prose is a name, so that it can be a keyword and can tell one row from another.
        let is_prose = !reading.role.is_control()
            && !node.states.contains(States::EDITABLE)
            && !reading.object.context.in_sheet;
        if is_prose
            && !matches!(reading.role, Role::ProgressBar | Role::Meter | Role::Terminal)
            && (node.name.is_empty() || node.name == node.value)
            && !node.value.is_empty()
        {
            node.name = std::mem::take(&mut node.value);
        }
    }

    /// Sets the node's geometry, and returns what its children inherit.
    fn place(&self, reading: &Reading, extents: Option<Rect>, node: &mut Node) -> Context {
        let Reading { native_role, role, object, .. } = *reading;
        let mut context = object.context;
        node.bounds = extents.and_then(|extents| context.space.to_screen(extents));
        // LibreOffice places its own widgets as if the GTK menu bar above them were not there, and the GTK
        // widgets inside those correctly. At each border, a child is exactly the size of its parent.
        if let (Some(own), Some(parent)) = (node.bounds, context.parent_bounds)
            && (own.x, own.width, own.height) == (parent.x, parent.width, parent.height)
            && (native_role == native::ROOT_PANE || context.space.offset.y == own.y - parent.y)
            && self.peer.toolkit == Toolkit::Atk
        {
            context.space.offset.y += parent.y - own.y;
            node.bounds = Some(parent);
        }
        match node.bounds {
            // In a page, an element with no size of its own can hold others that show.
            Some(bounds) if bounds.is_empty() && context.in_web => node.bounds = None,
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
            None if extents.is_some() && !context.in_web => {
                let is_row = object.part != Part::Whole || context.parent_role == native::TABLE_CELL;
                node.presence = if is_row { Presence::Offscreen } else { Presence::Hidden };
            }
            _ => {}
        }
        let is_virtual = role.is_collection() && reading.native.contains(NativeStates::MANAGES_DESCENDANTS);
        let is_qt_text_area =
            self.peer.toolkit == Toolkit::Qt && reading.native.contains(NativeStates::MULTI_LINE);
        node.scrolls =
            native_role == native::SCROLL_PANE || role == Role::Document || is_virtual || is_qt_text_area;
        node.clips = node.scrolls
            || native_role == native::VIEWPORT
            || self.peer.toolkit == Toolkit::Qt && role == Role::Generic;
        node.floats = !context.in_web
            && (role == Role::Menu
                || context.parent_role == native::MENU
                || role.is_collection() && context.parent_role == native::COMBO_BOX);
        context.in_scroller |= node.scrolls;
        context.in_web |= native_role == native::DOCUMENT_WEB;
        context.in_sheet = role == Role::Grid;
        // GTK 4 does not pass insensitivity on to children, although they stop working.
        context.disabled = self.peer.toolkit == Toolkit::Gtk4 && node.states.contains(States::DISABLED);
        (context.parent_role, context.parent_bounds) = (native_role, node.bounds);
        context
    }
}

/// Qt hands over a rich-text tooltip as it was written.
fn without_markup(html: &str) -> String {
    html.split('<').filter_map(|tag_and_text| Some(tag_and_text.split_once('>')?.1)).collect()
}
