//! Control types as roles.

use computer_use_core::Role;

use crate::place::Place;
use crate::system::{Cached, control, legacy, property};

/// Windows Terminal's control, which other apps embed too.
const TERMINALS: [&str; 2] = ["TermControl", "WPFTermControl"];

pub(crate) fn role_of(read: &Cached, place: Place) -> Role {
    use control::*;
    let class = read.text(property::CLASS_NAME);
    if TERMINALS.contains(&class) {
        return Role::Terminal;
    }
    if let Some(role) = aria_role(read) {
        return role;
    }
    let is_cell = place.in_row && read.is(property::HAS_GRID_ITEM);
    match read.control() {
        _ if read.is_password() => Role::Textbox,
        BUTTON if class == "ToggleSwitch" => Role::Switch,
        BUTTON | SPLIT_BUTTON => Role::Button,
        CHECK_BOX => Role::Checkbox,
        RADIO_BUTTON => Role::Radio,
        COMBO_BOX => Role::Combobox,
        // Explorer shows each column in a field, which is a label until it is being edited.
        EDIT | TEXT if is_cell && !read.is(property::HAS_FOCUS) => Role::Cell,
        EDIT => Role::Textbox,
        DOCUMENT if is_editor(read) => Role::Textbox,
        DOCUMENT => Role::Document,
        HYPERLINK => Role::Link,
        IMAGE => Role::Img,
        LIST if place.in_choices => Role::Listbox,
        LIST => Role::List,
        LIST_ITEM if place.in_choices => Role::Option,
        LIST_ITEM => Role::ListItem,
        MENU => Role::Menu,
        MENU_BAR => Role::MenuBar,
        MENU_ITEM if read.is(property::HAS_TOGGLE) => Role::MenuItemCheckbox,
        MENU_ITEM => Role::MenuItem,
        PROGRESS_BAR => Role::ProgressBar,
        SCROLL_BAR => Role::ScrollBar,
        SLIDER => Role::Slider,
        SPINNER => Role::SpinButton,
        STATUS_BAR => Role::Status,
        TAB => Role::TabList,
        TAB_ITEM => Role::Tab,
        TEXT => Role::Text,
        TOOL_BAR | APP_BAR => Role::Toolbar,
        TOOL_TIP => Role::Tooltip,
        TREE => Role::Tree,
        TREE_ITEM => Role::TreeItem,
        GROUP | CALENDAR => Role::Group,
        DATA_GRID if class == "XLSpreadsheetGrid" => Role::Grid,
        DATA_GRID | TABLE => Role::Table,
        DATA_ITEM if place.in_row || place.parent == Some(Role::Grid) => Role::Cell,
        // Qt's tables have cells and no rows.
        DATA_ITEM if read.framework() == "Qt" => Role::Cell,
        DATA_ITEM | HEADER => Role::Row,
        HEADER_ITEM => Role::ColumnHeader,
        SEPARATOR => Role::Separator,
        WINDOW if class == "#32770" => Role::Dialog,
        WINDOW if place.parent.is_none() => Role::Window,
        _ if is_cell => Role::Cell,
        _ => Role::Generic,
    }
}

/// Only those for which there is no control type.
fn aria_role(read: &Cached) -> Option<Role> {
    use Role::*;
    match read.text(property::ARIA_ROLE) {
        "" => None,
        "gridcell" => Some(Cell),
        name => {
            let finer =
                [Alert, AlertDialog, Article, Cell, ColumnHeader, Dialog, Form, Heading, Listbox, Log];
            let more = [MenuItemRadio, Meter, Option, Region, Row, RowHeader, Switch, TabPanel];
            finer.into_iter().chain(more).find(|role| role.name() == name)
        }
    }
}

/// Notepad's text area and a web page are both documents.
fn is_editor(read: &Cached) -> bool {
    let class = read.text(property::CLASS_NAME).to_ascii_lowercase();
    let is_writable = read.flag(property::IS_READ_ONLY) == Some(false) && !read.has_legacy(legacy::READ_ONLY);
    !read.is_web()
        && (is_writable || ["edit", "textbox", "scintilla"].iter().any(|word| class.contains(word)))
}

/// The title bar's buttons are `window close` and its kin, and a thumb is dragged by its owner's bounds.
pub(crate) fn is_left_out(read: &Cached) -> bool {
    matches!(read.control(), control::TITLE_BAR | control::THUMB)
        // A UWP app's calls itself a window.
        || read.text(property::CLASS_NAME) == "ApplicationFrameTitleBarWindow"
}

/// What is inside these only draws them, so it is not worth a call.
pub(crate) fn is_leaf(read: &Cached) -> bool {
    use control::*;
    match read.control() {
        _ if read.is_password() => true,
        BUTTON | CHECK_BOX | RADIO_BUTTON => !read.text(property::NAME).trim().is_empty(),
        // In a page it may hold links, and in XAML a button that clears it.
        EDIT => read.is(property::HAS_VALUE) && !read.is_web() && read.framework() != "XAML",
        SCROLL_BAR | SLIDER | PROGRESS_BAR | SEPARATOR => true,
        _ => false,
    }
}
