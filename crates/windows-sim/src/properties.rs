//! What each element answers when it is asked for a property.

use computer_use_fake::{Kind, Uid, VISIBLE_ROWS};
use computer_use_windows::system::property::*;
use computer_use_windows::system::{Value, control, legacy};

use crate::State;
use crate::screen::{CONTROL, POPUP};
use crate::tree::Ui;

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

fn number(number: impl TryInto<u32>) -> Value {
    Value::Number(number.try_into().unwrap_or_default().into())
}

/// What UI Automation gives in place of a property that is not supported.
pub(crate) fn default(id: i32) -> Option<Value> {
    Some(match id {
        TOGGLE_STATE => number(2),
        EXPAND_STATE => number(3),
        VERTICAL_VIEW_SIZE => number(100),
        RANGE_VALUE | ROW_COUNT | SIZE_OF_SET | WINDOW_HANDLE | LEGACY_STATE => number(0),
        IS_READ_ONLY => Value::Bool(true),
        IS_ENABLED | IS_SELECTED => Value::Bool(false),
        _ => return None,
    })
}

impl State {
    fn control(&self, ui: Ui) -> i32 {
        match ui {
            Ui::Window(_) => control::WINDOW,
            Ui::TitleBar(_) => control::TITLE_BAR,
            Ui::MenuBar(_) => control::MENU_BAR,
            Ui::Popup(uid) if self.kind(uid) == Kind::Combo => control::LIST,
            Ui::Popup(_) => control::MENU,
            Ui::Row(..) => control::LIST_ITEM,
            Ui::Widget(uid) => match self.kind(uid) {
                Kind::Label | Kind::Terminal => control::TEXT,
                Kind::Button => control::BUTTON,
                Kind::Checkbox => control::CHECK_BOX,
                Kind::Textbox | Kind::Password => control::EDIT,
                Kind::Textarea if self.framework() == "Chrome" => control::EDIT,
                Kind::Textarea => control::DOCUMENT,
                Kind::List => control::LIST,
                Kind::Group => control::GROUP,
                Kind::MenuItem if self.is_option(uid) => control::LIST_ITEM,
                Kind::Menu | Kind::MenuItem => control::MENU_ITEM,
                Kind::Combo => control::COMBO_BOX,
            },
        }
    }

    fn is_page(&self, uid: Uid) -> bool {
        self.quirks.page_url.is_some() && self.kind(uid) == Kind::Group
    }

    fn is_option(&self, uid: Uid) -> bool {
        self.world.widgets[&uid].parent.is_some_and(|parent| self.kind(parent) == Kind::Combo)
    }

    /// With the line ends of an edit control.
    pub(crate) fn native_text(&self, uid: Uid, characters: usize) -> String {
        self.world.widgets[&uid].spec.text.chars().take(characters).collect::<String>().replace('\n', "\r\n")
    }

    /// `None` where it is not supported.
    pub(crate) fn property(&self, ui: Ui, id: i32) -> Option<Value> {
        let window = self.window_of(ui)?;
        Some(match (id, ui) {
            (RUNTIME_ID, _) => {
                let (uid, member) = match ui {
                    Ui::Window(uid) | Ui::Widget(uid) => (uid, 0),
                    Ui::TitleBar(uid) | Ui::Popup(uid) => (uid, 1),
                    Ui::MenuBar(uid) => (uid, 2),
                    Ui::Row(uid, row) => (uid, 1 + row),
                };
                Value::Numbers(vec![42.0, uid as f64, member as f64])
            }
            (CONTROL_TYPE, Ui::Widget(uid)) if self.is_page(uid) => number(control::DOCUMENT),
            (HAS_VALUE, Ui::Widget(uid)) if self.is_page(uid) => Value::Bool(true),
            (VALUE, Ui::Widget(uid)) if self.is_page(uid) => text(self.quirks.page_url?),
            (CONTROL_TYPE, _) => number(self.control(ui)),
            (FRAMEWORK, _) => text(self.framework()),
            (IS_OFFSCREEN, _) => Value::Bool(self.is_scrolled_away(ui)),
            (BOUNDS, _) => {
                let bounds = self.bounds(ui).unwrap_or_default();
                Value::Numbers([bounds.x, bounds.y, bounds.width, bounds.height].map(f64::from).into())
            }
            (NAME, Ui::Window(_) | Ui::TitleBar(_)) => text(&window.title),
            (WINDOW_HANDLE, Ui::Window(id)) => number(id),
            (WINDOW_HANDLE, Ui::Popup(uid)) => number(POPUP + uid),
            (NAME, Ui::Row(uid, row)) => text(&self.world.widgets[&uid].row_text(row)),
            (IS_SELECTED, Ui::Row(uid, row)) => {
                Value::Bool(self.world.widgets[&uid].selected_row == Some(row))
            }
            (HAS_SELECTION_ITEM | HAS_SCROLL_ITEM, Ui::Row(..)) => Value::Bool(true),
            (_, Ui::Widget(uid)) => self.of_widget(uid, id)?,
            (IS_ENABLED, _) => Value::Bool(true),
            _ => return None,
        })
    }

    fn of_widget(&self, uid: Uid, id: i32) -> Option<Value> {
        let widget = &self.world.widgets[&uid];
        let (spec, window) = (&widget.spec, self.world.window(widget.window)?);
        let is_edit = matches!(spec.kind, Kind::Textbox | Kind::Textarea | Kind::Password);
        let has = Value::Bool;
        Some(match (id, spec.kind) {
            (NAME, _) => text(&spec.label),
            (IS_ENABLED, _) => has(widget.enabled()),
            (HAS_FOCUS, _) => has(window.focus == Some(uid) && self.foreground() == Some(window.id)),
            (IS_PASSWORD, kind) => has(kind == Kind::Password),
            (CLASS_NAME, Kind::Terminal) => text("TermControl"),
            (CLASS_NAME, _) if is_edit => text(self.quirks.field_class.unwrap_or("Edit")),
            (WINDOW_HANDLE, _) if is_edit => number(CONTROL + uid),
            (ACCELERATOR_KEY, _) => text(spec.shortcut.as_ref()?),
            (LEGACY_STATE, _) => number(if spec.default { legacy::DEFAULT } else { 0 }),
            (HAS_INVOKE, kind) => has(matches!(kind, Kind::Button | Kind::MenuItem) && !self.is_option(uid)),
            (HAS_SELECTION_ITEM, _) => has(self.is_option(uid)),
            (HAS_TOGGLE, kind) => has(kind == Kind::Checkbox),
            (TOGGLE_STATE, Kind::Checkbox) => number(spec.checked),
            (HAS_EXPAND_COLLAPSE, kind) => has(matches!(kind, Kind::Menu | Kind::Combo)),
            (EXPAND_STATE, Kind::Menu | Kind::Combo) => number(window.open_menu == Some(uid)),
            (HAS_TEXT, kind) => has(kind.holds_text() && !self.quirks.no_text_pattern),
            (HAS_VALUE, kind) => has(is_edit || kind == Kind::Combo),
            (IS_READ_ONLY, _) if is_edit => has(false),
            (VALUE, _) if !self.quirks.value_fails => text(&self.native_text(uid, usize::MAX)),
            (HAS_ITEM_CONTAINER, Kind::List) => has(self.quirks.virtual_rows),
            (SCROLLS_DOWN, Kind::List) => has(spec.rows > VISIBLE_ROWS),
            (VERTICAL_VIEW_SIZE, Kind::List) => Value::Number(100.0 * VISIBLE_ROWS as f64 / spec.rows as f64),
            (ROW_COUNT, Kind::List) if !self.quirks.no_row_count => number(spec.rows),
            _ => return None,
        })
    }
}
