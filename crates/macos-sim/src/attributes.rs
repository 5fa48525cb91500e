//! What each element answers when it is asked for an attribute.

use computer_use_core::{Key, Modifiers, Pid};
use computer_use_fake::{Kind, Part, Uid};
use computer_use_macos::system::{AxError, AxResult, Value};

use crate::State;
use crate::tree::Ui;

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

fn list(elements: impl IntoIterator<Item = Ui>) -> Value {
    Value::List(elements.into_iter().map(Ui::value).collect())
}

impl State {
    pub(crate) fn role(&self, ui: Ui) -> &'static str {
        match ui {
            Ui::SystemWide => "AXSystemWide",
            Ui::App(_) => "AXApplication",
            Ui::MenuBar(_) => "AXMenuBar",
            Ui::AppleMenu(_) => "AXMenuBarItem",
            Ui::Window(_) if self.window_of(ui).is_some_and(|window| window.owner.is_some()) => "AXSheet",
            Ui::Window(_) => "AXWindow",
            Ui::CloseButton(_) => "AXButton",
            Ui::Page(_) => "AXWebArea",
            Ui::Caption(_) => "AXStaticText",
            Ui::Menu(_) => "AXMenu",
            Ui::ScrollArea(_) => "AXScrollArea",
            Ui::Column(_) => "AXColumn",
            Ui::Row(..) => "AXRow",
            Ui::Cell(..) => "AXCell",
            // As in Finder.
            Ui::CellText(..) if self.quirks.page_switch.is_none() => "AXTextField",
            Ui::CellText(..) => "AXStaticText",
            Ui::Widget(uid) => match self.world.widgets[&uid].spec.kind {
                Kind::Label => "AXStaticText",
                Kind::Button => "AXButton",
                Kind::Checkbox => "AXCheckBox",
                Kind::Textbox | Kind::Password => "AXTextField",
                Kind::Textarea | Kind::Terminal => "AXTextArea",
                Kind::List => "AXTable",
                Kind::Group => "AXGroup",
                Kind::Menu => "AXMenuBarItem",
                Kind::MenuItem => "AXMenuItem",
                Kind::Combo => "AXPopUpButton",
            },
        }
    }

    pub(crate) fn attribute(&self, ui: Ui, name: &str) -> AxResult<Value> {
        if self.quirks.throwing_attribute == Some(name) {
            return Err(AxError::FAILURE);
        }
        // What is in a closed menu has no size.
        let frame = || self.frame(ui).unwrap_or_default();
        let value = match (name, ui) {
            ("AXRole", _) => Some(text(self.role(ui))),
            ("AXChildren", _) => Some(list(self.children(ui))),
            ("AXFocusedApplication", Ui::SystemWide) => self.focused_app().map(|pid| Ui::App(pid).value()),
            (_, Ui::SystemWide) => None,
            (_, Ui::App(pid)) => self.of_app(pid, name),
            ("AXPosition", _) => Some(Value::Point(frame().x.into(), frame().y.into())),
            ("AXSize", _) => Some(Value::Size(frame().width.into(), frame().height.into())),
            ("AXSubrole", Ui::CloseButton(_)) => Some(text("AXCloseButton")),
            ("AXTitle", Ui::AppleMenu(_)) => Some(text("Apple")),
            ("AXTitle", Ui::Window(_)) => self.window_of(ui).map(|window| text(&window.title)),
            ("AXCloseButton", Ui::Window(id)) => Some(Ui::CloseButton(id).value()),
            ("AXMinimized", Ui::Window(id)) => Some(Value::Bool(self.minimized.contains(&id))),
            ("AXValue", Ui::Caption(uid)) => Some(text(&self.world.widgets[&uid].spec.label)),
            (_, Ui::Widget(uid)) => self.of_widget(uid, name),
            _ => match (name, ui, self.part(ui)) {
                ("AXSelected", Ui::Row(..), Some(Part::Row(uid, row))) => {
                    Some(Value::Bool(self.world.widgets[&uid].selected_row == Some(row)))
                }
                ("AXValue", Ui::CellText(..), Some(Part::Row(uid, row))) => {
                    Some(text(&self.world.widgets[&uid].row_text(row)))
                }
                _ => None,
            },
        };
        value.ok_or(if name == "AXSubrole" { AxError::NO_VALUE } else { AxError::ATTRIBUTE_UNSUPPORTED })
    }

    fn of_app(&self, pid: Pid, name: &str) -> Option<Value> {
        let mut windows =
            self.windows_of(pid).filter(|w| w.owner.is_none()).map(|window| Ui::Window(window.id));
        match name {
            "AXWindows" => Some(list(windows)),
            "AXFocusedWindow" | "AXMainWindow" => windows.next().map(Ui::value),
            "AXMenuBar" => Some(Ui::MenuBar(pid).value()),
            "AXFrontmost" => {
                Some(Value::Bool(self.shown_windows().next().is_some_and(|window| window.pid == pid)))
            }
            _ => None,
        }
    }

    fn of_widget(&self, uid: Uid, name: &str) -> Option<Value> {
        let widget = &self.world.widgets[&uid];
        let (spec, window) = (&widget.spec, self.world.window(widget.window)?);
        let units = |characters| spec.text.chars().take(characters).map(char::len_utf16).sum::<usize>();
        let is_focused = window.focus == Some(uid);
        Some(match (name, spec.kind) {
            ("AXEnabled", _) => Value::Bool(widget.enabled()),
            ("AXFocused", _) => Value::Bool(is_focused),
            ("AXParent", Kind::MenuItem) => Ui::Menu(widget.parent?).value(),
            ("AXTitle", Kind::Button | Kind::Checkbox | Kind::Menu | Kind::MenuItem) => text(&spec.label),
            ("AXTitleUIElement", Kind::Password) => Ui::Caption(uid).value(),
            ("AXDescription", Kind::Textbox | Kind::Textarea | Kind::Terminal | Kind::List | Kind::Group) => {
                text(&spec.label)
            }
            ("AXSubrole", Kind::Password) => text("AXSecureTextField"),
            ("AXSelected", Kind::Menu) => Value::Bool(window.open_menu == Some(uid)),
            ("AXRows", Kind::List) => list(self.rows(uid, false)),
            ("AXVisibleRows", Kind::List) if !self.quirks.no_visible_rows => list(self.rows(uid, true)),
            ("AXDescription", Kind::Combo) => text(&spec.label),
            ("AXValue", Kind::Combo) => text(&spec.text),
            ("AXMenuItemCmdChar", Kind::MenuItem) => match spec.chord()?.key? {
                Key::Char(character) => text(&character.to_uppercase().to_string()),
                _ => return None,
            },
            ("AXMenuItemCmdModifiers", Kind::MenuItem) => {
                let held = spec.chord()?.modifiers ^ Modifiers::META;
                let bits = [Modifiers::SHIFT, Modifiers::ALT, Modifiers::CTRL, Modifiers::META]
                    .into_iter()
                    .zip([1, 2, 4, 8]);
                Value::Number(
                    bits.filter(|&(modifier, _)| held.contains(modifier))
                        .map(|(_, bit)| bit)
                        .sum::<u8>()
                        .into(),
                )
            }
            ("AXValue", Kind::Label) => text(&spec.label),
            ("AXValue", Kind::Checkbox) => Value::Number(u8::from(spec.checked).into()),
            (_, kind) if !kind.holds_text() => return None,
            ("AXValue", Kind::Password) if !self.quirks.unmasked_passwords => {
                text(&"•".repeat(units(usize::MAX)))
            }
            ("AXValue", _) => text(&spec.text),
            ("AXNumberOfCharacters", _) => Value::Number(units(usize::MAX) as f64),
            // A one-line field borrows the window's editor, and has no selection without it.
            ("AXSelectedTextRange", Kind::Textbox | Kind::Password) if !is_focused => Value::Range(0..0),
            ("AXSelectedTextRange", _) => {
                Value::Range(units(widget.selection.start)..units(widget.selection.end))
            }
            _ => return None,
        })
    }
}
