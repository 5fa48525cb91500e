//! What elements do when a client calls one of their patterns.

use computer_use_fake::{Kind, Uid};
use computer_use_windows::system::{Request, UiaResult, Value, failure, property};

use crate::State;
use crate::tree::Ui;

impl State {
    pub(crate) fn require(&self, ui: Ui, pattern: i32) -> UiaResult<()> {
        (self.property(ui, pattern) == Some(Value::Bool(true))).then_some(()).ok_or(failure::NOT_SUPPORTED)
    }

    /// An edit control counts UTF-16 units, and two for a line's end.
    pub(crate) fn units(&self, uid: Uid, characters: usize) -> usize {
        self.native_text(uid, characters).encode_utf16().count()
    }

    pub(crate) fn perform(&mut self, ui: Ui, request: &Request) -> UiaResult<()> {
        let pattern = match request {
            Request::Invoke => property::HAS_INVOKE,
            Request::Toggle => property::HAS_TOGGLE,
            Request::Select => property::HAS_SELECTION_ITEM,
            Request::Expand | Request::Collapse => property::HAS_EXPAND_COLLAPSE,
            Request::SetValue(_) => property::HAS_VALUE,
            Request::ScrollIntoView | Request::Realize => property::HAS_SCROLL_ITEM,
            Request::ScrollLine { .. } => property::SCROLLS_DOWN,
            Request::PlaceCaret(_) => property::HAS_TEXT,
            Request::SetFocus => property::IS_ENABLED,
        };
        self.require(ui, pattern)?;
        let part = self.part(ui);
        let (Ui::Widget(uid) | Ui::Row(uid, _)) = ui else { return Err(failure::NOT_SUPPORTED) };
        let widget = self.world.widgets[&uid].clone();
        let (length, is_open) = (widget.spec.text.chars().count(), self.exists(Ui::Popup(uid)));
        let mut selection = None;
        match (request, ui) {
            _ if !widget.enabled() => return Err(failure::NOT_ENABLED),
            (Request::Expand | Request::Collapse, _) if is_open == (*request == Request::Expand) => {}
            (
                Request::Invoke | Request::Toggle | Request::Select | Request::Expand | Request::Collapse,
                _,
            ) => {
                self.world.press(part);
            }
            (Request::SetValue(text), _) => self.world.edit(uid, 0..length, &text.replace("\r\n", "\n")),
            (Request::ScrollIntoView, Ui::Row(_, row)) => self.world.scroll_to(uid, row),
            (&Request::ScrollLine { down }, _) => {
                self.world.scroll_to(uid, widget.top.saturating_add_signed(if down { 1 } else { -1 }));
            }
            (&Request::PlaceCaret(units), _) => {
                let at = (0..=length).rfind(|&at| self.units(uid, at) <= units).unwrap_or_default();
                selection = Some(at..at);
            }
            (Request::SetFocus, _) => {
                // A one-line field selects all its text as it takes the focus.
                let is_new = self.window_of(ui).is_some_and(|window| window.focus != Some(uid));
                selection = (is_new && matches!(widget.spec.kind, Kind::Textbox | Kind::Password))
                    .then_some(0..length);
                self.world.focus(uid);
            }
            _ => {}
        }
        if let Some((widget, selection)) = self.world.widgets.get_mut(&uid).zip(selection) {
            widget.selection = selection;
        }
        if *request == Request::Invoke && self.quirks.invoke_fails {
            Err(failure::NOT_AVAILABLE)
        } else {
            Ok(())
        }
    }
}
