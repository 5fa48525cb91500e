//! What elements do when a client sets an attribute or performs an action.

use std::time::{Duration, Instant};

use computer_use_core::Arrangement;
use computer_use_fake::{Kind, Part, Uid};
use computer_use_macos::system::{AxError, AxResult, Value};

use crate::State;
use crate::tree::Ui;

const PAGE_BUILD_TIME: Duration = Duration::from_millis(300);

impl State {
    pub(crate) fn actions(&self, ui: Ui) -> Vec<&'static str> {
        let own = match self.role(ui) {
            "AXButton" | "AXCheckBox" | "AXMenuBarItem" | "AXMenuItem" | "AXPopUpButton" => Some("AXPress"),
            "AXWindow" => Some("AXRaise"),
            _ => None,
        };
        own.into_iter().chain(self.quirks.page_switch.map(|_| "AXScrollToVisible")).collect()
    }

    pub(crate) fn perform(&mut self, ui: Ui, action: &str) -> AxResult<()> {
        let part = self
            .part(ui)
            .filter(|_| self.actions(ui).contains(&action))
            .ok_or(AxError::ACTION_UNSUPPORTED)?;
        match (action, part) {
            ("AXRaise", Part::Window(id)) if !self.quirks.ignores_activation => self.world.raise(id),
            ("AXScrollToVisible", Part::Row(list, row)) => self.world.scroll_to(list, row),
            ("AXPress", Part::Window(id)) => self.world.arrange(id, Arrangement::Close),
            ("AXPress", _) => {
                let windows = self.world.windows.len();
                self.world.press(part);
                // The app is now in the dialog's own event loop, and never gets to answer.
                if self.world.windows.len() > windows {
                    return Err(AxError::CANNOT_COMPLETE);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn is_settable(&self, ui: Ui, name: &str) -> bool {
        let Ui::Widget(uid) = ui else { return false };
        let widget = &self.world.widgets[&uid];
        let is_editing = matches!(widget.spec.kind, Kind::Textarea | Kind::Terminal)
            || self.window_of(ui).is_some_and(|window| window.focus == Some(uid));
        match name {
            "AXFocused" => widget.enabled(),
            "AXValue" => widget.enabled() && widget.spec.kind.holds_text(),
            "AXSelectedText" | "AXSelectedTextRange" => is_editing && self.is_settable(ui, "AXValue"),
            _ => false,
        }
    }

    pub(crate) fn set(&mut self, ui: Ui, name: &str, value: &Value) -> AxResult<()> {
        match (ui, name) {
            (Ui::App(_), _) if self.quirks.page_switch == Some(name) => {
                self.page_due = Some(Instant::now() + PAGE_BUILD_TIME);
                return Err(AxError::NOT_IMPLEMENTED);
            }
            (Ui::App(pid), "AXFrontmost") => self.activate(pid),
            (Ui::Window(id), "AXMinimized") => {
                self.minimized.retain(|&other| other != id);
                self.minimized.extend((*value == Value::Bool(true)).then_some(id));
            }
            (Ui::Window(id), "AXPosition" | "AXSize") => {
                let wanted = match (name, value) {
                    ("AXPosition", &Value::Point(x, y)) => Arrangement::Move { x: x as i32, y: y as i32 },
                    ("AXSize", &Value::Size(width, height)) => {
                        Arrangement::Resize { width: width as i32, height: height as i32 }
                    }
                    _ => return Err(AxError::ILLEGAL_ARGUMENT),
                };
                self.world.arrange(id, wanted);
            }
            (Ui::Window(_), "AXMain") => {}
            (Ui::Widget(uid), _) if self.is_settable(ui, name) => self.change(uid, name, value)?,
            _ => return Err(AxError::ATTRIBUTE_UNSUPPORTED),
        }
        Ok(())
    }

    fn change(&mut self, uid: Uid, name: &str, value: &Value) -> AxResult<()> {
        let widget = &self.world.widgets[&uid];
        let units: Vec<_> = widget.spec.text.encode_utf16().collect();
        let characters = |count| Some(String::from_utf16(units.get(..count)?).ok()?.chars().count());
        let selection = match (name, value) {
            ("AXFocused", Value::Bool(true)) => {
                // A one-line field selects all its text as it takes the focus.
                let selects_all =
                    widget.spec.kind.holds_text() && !self.is_settable(Ui::Widget(uid), "AXSelectedText");
                let selection =
                    if selects_all { 0..widget.spec.text.chars().count() } else { widget.selection.clone() };
                self.world.focus(uid);
                selection
            }
            ("AXSelectedTextRange", Value::Range(range)) => {
                let (start, end) =
                    characters(range.start).zip(characters(range.end)).ok_or(AxError::ILLEGAL_ARGUMENT)?;
                start..end
            }
            // A page takes the request and does nothing with it.
            ("AXSelectedText", _) if self.quirks.page_switch.is_some() => return Ok(()),
            ("AXSelectedText", Value::Text(text)) => {
                self.world.edit(uid, widget.selection.clone(), text);
                return Ok(());
            }
            _ => return Err(AxError::ILLEGAL_ARGUMENT),
        };
        self.world.widgets.entry(uid).and_modify(|widget| widget.selection = selection);
        Ok(())
    }
}
