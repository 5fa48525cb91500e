//! One element's properties as a node.

use computer_use_core::{Node, Presence, Result, Role, Scope, States};

use crate::place::Place;
use crate::roles::role_of;
use crate::system::property::*;
use crate::system::{Cached, control, legacy, style};
use crate::text;
use crate::uia::Uia;

/// Asked of every element. The value is not among them: it is asked for once that is known not to be a password.
pub(crate) const PROPERTIES: &[i32] = &[
    RUNTIME_ID,
    BOUNDS,
    CONTROL_TYPE,
    NAME,
    HELP_TEXT,
    CLASS_NAME,
    FRAMEWORK,
    WINDOW_HANDLE,
    ARIA_ROLE,
    ARIA_PROPERTIES,
    HAS_FOCUS,
    IS_ENABLED,
    IS_PASSWORD,
    IS_OFFSCREEN,
    IS_REQUIRED,
    IS_READ_ONLY,
    IS_SELECTED,
    TOGGLE_STATE,
    EXPAND_STATE,
    LEGACY_STATE,
    RANGE_VALUE,
    SCROLLS_ACROSS,
    SCROLLS_DOWN,
    VERTICAL_VIEW_SIZE,
    ROW_COUNT,
    SIZE_OF_SET,
    HAS_EXPAND_COLLAPSE,
    HAS_GRID_ITEM,
    HAS_INVOKE,
    HAS_ITEM_CONTAINER,
    HAS_RANGE_VALUE,
    HAS_SCROLL_ITEM,
    HAS_SELECTION_ITEM,
    HAS_TEXT,
    HAS_TOGGLE,
    HAS_VALUE,
    ACCELERATOR_KEY,
    ACCESS_KEY,
];

/// All but the children.
pub(crate) fn describe(uia: Uia, read: &Cached, place: Place, scope: Scope) -> Result<Node> {
    let role = role_of(read, place);
    let (mut name, mut value) = (name_of(read, role), value_of(uia, read, role)?);
    let mut states = states_of(read, role);
    // A cell's name is often only its column's, or its position.
    if role == Role::Cell && place.parent != Some(Role::Grid) && !value.is_empty() {
        name = std::mem::take(&mut value);
    }
    if role == Role::Textbox || role == Role::Combobox && read.is(HAS_TEXT) && read.is(HAS_VALUE) {
        let is_fixed = read.flag(IS_READ_ONLY).unwrap_or_else(|| read.has_legacy(legacy::READ_ONLY));
        let read_only = is_fixed && !states.intersects(States::DISABLED | States::PROTECTED);
        states |= if read_only { States::READONLY } else { States::EDITABLE };
        states.set(States::MULTILINE, value.contains('\n') || has_lines(uia, read));
    }
    let cut = value.char_indices().nth(scope.value_limit()).map(|(at, _)| at);
    let full_length = cut.map(|_| value.chars().count());
    value.truncate(cut.unwrap_or(usize::MAX));
    let scrolls = read.is(SCROLLS_DOWN) || read.is(SCROLLS_ACROSS);
    Ok(Node {
        role,
        name,
        value,
        full_length,
        url: url_of(uia, read, role)?,
        states,
        bounds: read.bounds(),
        presence: presence_of(read, role, place),
        clips: scrolls || role == Role::Document && read.is_web(),
        scrolls,
        floats: !read.is_web() && (role == Role::Menu || role == Role::Listbox && place.in_choices),
        toggles: read.is(HAS_TOGGLE),
        ..Node::default()
    })
}

/// Windows has one flag for what is scrolled away and what is hidden.
fn presence_of(read: &Cached, role: Role, place: Place) -> Presence {
    let is_closed = role.is_menu_item() || role == Role::Menu || place.in_choices && role != Role::Option;
    let can_come = role.is_item() || read.is_web() || read.is(HAS_SCROLL_ITEM) || read.bounds().is_some();
    match () {
        () if !read.is(IS_OFFSCREEN) => Presence::Shown,
        // All of a minimized window is off the screen.
        () if place.parent.is_none() && role.is_window() => Presence::Shown,
        () if can_come && !is_closed || place.in_row => Presence::Offscreen,
        () => Presence::Hidden,
    }
}

fn name_of(read: &Cached, role: Role) -> String {
    let name = read.text(NAME);
    match name.trim() {
        "" if role.is_control() => read.text(HELP_TEXT).to_owned(),
        // A menu item may have its shortcut after a tab.
        _ if role.is_menu_item() => name.split('\t').next().unwrap_or(name).to_owned(),
        _ => name.to_owned(),
    }
}

fn value_of(uia: Uia, read: &Cached, role: Role) -> Result<String> {
    use Role::*;
    if let Some(number) =
        read.number(RANGE_VALUE).filter(|_| matches!(role, Slider | SpinButton | ProgressBar | Meter))
    {
        return Ok(number.to_string());
    }
    let is_wanted = match role {
        ScrollBar => false,
        Cell => read.is(HAS_VALUE),
        _ => role.has_value(),
    };
    Ok(if is_wanted { text::whole(uia, read)?.unwrap_or_default() } else { String::new() })
}

/// Browsers give it as the value.
fn url_of(uia: Uia, read: &Cached, role: Role) -> Result<String> {
    let has_one = matches!(role, Role::Document | Role::Link) && read.is_web();
    Ok(if has_one { text::value(uia, read)?.unwrap_or_default() } else { String::new() })
}

/// No property says so. A guess must err towards one line, where Enter may press the default button.
fn has_lines(uia: Uia, read: &Cached) -> bool {
    let class = read.text(CLASS_NAME).to_ascii_lowercase();
    match read.window().filter(|_| class.contains("edit") && read.framework() != "Qt") {
        Some(window) => uia.backend.system.style(window) & style::MULTILINE != 0,
        None => {
            read.control() == control::DOCUMENT
                || read.has_aria("multiline=true")
                || ["textedit", "richeditbox"].iter().any(|word| class.contains(word))
        }
    }
}

fn states_of(read: &Cached, role: Role) -> States {
    let is_radio = matches!(role, Role::Radio | Role::MenuItemRadio);
    let (toggled, expanded) = (read.number(TOGGLE_STATE), read.number(EXPAND_STATE));
    let is_marked = role.is_menu_item() && read.has_legacy(legacy::CHECKED);
    let states = [
        (States::FOCUSED, read.is(HAS_FOCUS)),
        (States::DISABLED, (role.is_control() || role.is_item()) && read.flag(IS_ENABLED) == Some(false)),
        (States::CHECKED, toggled == Some(1.0) || is_marked || is_radio && read.is(IS_SELECTED)),
        (States::MIXED, toggled == Some(2.0)),
        (States::SELECTED, !is_radio && read.is(IS_SELECTED)),
        (States::COLLAPSED, expanded == Some(0.0)),
        (States::EXPANDED, matches!(expanded, Some(1.0 | 2.0))),
        (States::PROTECTED, read.is_password()),
        (States::REQUIRED, read.is(IS_REQUIRED)),
        (States::INVALID, read.has_aria("invalid=true")),
        (States::MODAL, role.is_window() && read.has_aria("modal=true")),
        (States::BUSY, read.has_legacy(legacy::BUSY)),
        (States::DEFAULT, role == Role::Button && read.has_legacy(legacy::DEFAULT)),
    ];
    states.into_iter().filter(|&(_, holds)| holds).map(|(state, _)| state).collect()
}
