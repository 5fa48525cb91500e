//! One element's attributes as a node.

use computer_use_core::{Node, Presence, Result, Role, Scope, States};

use crate::ax::{Attributes, Ax};
use crate::place::{Place, Placed};
use crate::roles::{is_secure, role_of};
use crate::system::Value;

/// Asked of every element, since the role that says which of them matter comes in the same answer.
pub(crate) const ATTRIBUTES: &[&str] = &[
    "AXRole",
    "AXSubrole",
    "AXTitle",
    "AXDescription",
    "AXTitleUIElement",
    "AXPlaceholderValue",
    "AXHelp",
    "AXValue",
    "AXPosition",
    "AXSize",
    "AXEnabled",
    "AXFocused",
    "AXSelected",
    "AXExpanded",
    "AXDisclosing",
    "AXModal",
    "AXElementBusy",
    "AXRequired",
    "AXInvalid",
    "AXMenuItemMarkChar",
    "AXURL",
];

/// All but the children.
pub(crate) fn describe(ax: Ax, placed: &Placed, read: &Attributes, scope: Scope) -> Result<Node> {
    let (ax_role, place) = (read.role(), placed.place);
    let mut role = role_of(read, place);
    let (mut name, mut states) = (name_of(ax, read, role)?, states_of(read, role));
    let mut value = value_of(read, role);
    // A native table shows its text in fields, which are labels until one is being edited.
    let is_cell_text = ax_role == "AXTextField" && place.in_row && !place.in_page && !is_secure(read);
    if is_cell_text && name.is_empty() && !value.is_empty() && !states.contains(States::FOCUSED) {
        role = Role::Text;
    }
    match role {
        // The text on the screen is a label's value. Its description only says what it is for.
        Role::Text | Role::Option if !value.is_empty() => name = std::mem::take(&mut value),
        _ if role == Role::Textbox || ax_role == "AXComboBox" => {
            // A password field may keep its value from being set, and takes keys all the same.
            let read_only = !is_secure(read)
                && !states.contains(States::DISABLED)
                && ax.is_settable(&placed.element, "AXValue")? == Some(false);
            states |= if read_only { States::READONLY } else { States::EDITABLE };
        }
        _ => {}
    }
    let cut = value.char_indices().nth(scope.value_limit()).map(|(at, _)| at);
    let full_length = cut.map(|_| value.chars().count());
    value.truncate(cut.unwrap_or(usize::MAX));
    Ok(Node {
        role,
        name,
        value,
        full_length,
        url: if matches!(role, Role::Document | Role::Link) { read["AXURL"].text() } else { "" }.to_owned(),
        states,
        bounds: read.bounds(),
        presence: presence_of(read, role, place),
        clips: ax_role == "AXScrollArea",
        scrolls: ax_role == "AXScrollArea",
        floats: !place.in_page && matches!(ax_role, "AXMenu" | "AXPopover" | "AXSheet" | "AXDrawer"),
        // Every element has a role, so this one failed to answer.
        pending: ax_role.is_empty(),
        ..Node::default()
    })
}

fn presence_of(read: &Attributes, role: Role, place: Place) -> Presence {
    use Role::*;
    let bounds = read.bounds().unwrap_or_default();
    // Chromium flattens what is scrolled away against an edge. A flat container may still hold things
    // that show, and an editor takes its keys through a field that is only a sliver.
    let is_flattened = place.in_page
        && (bounds.height <= 1) != (bounds.width <= 1)
        && !matches!(role, Generic | Group | Region | Form | Document | Dialog | AlertDialog)
        && !read["AXFocused"].is_true();
    match role {
        _ if is_flattened => Presence::Offscreen,
        Menu | MenuItem if bounds.is_empty() => Presence::Hidden,
        _ => Presence::Shown,
    }
}

fn first_text<'a>(read: &'a Attributes, names: &[&str]) -> Option<&'a str> {
    names.iter().map(|&name| read[name].text()).find(|text| !text.trim().is_empty())
}

fn name_of(ax: Ax, read: &Attributes, role: Role) -> Result<String> {
    if let Some(name) = first_text(read, &["AXTitle", "AXDescription"]) {
        return Ok(name.to_owned());
    }
    if let Some(label) = read["AXTitleUIElement"].element().filter(|_| role != Role::Text)
        && let Some(label) = ax.read(label, &["AXRole", "AXSubrole", "AXValue", "AXTitle"])?
        && let Some(name) = first_text(&label, &["AXValue", "AXTitle"]).filter(|_| !is_secure(&label))
    {
        return Ok(name.to_owned());
    }
    let hint = if role.is_pressable() { "AXHelp" } else { "AXPlaceholderValue" };
    Ok(read[hint].text().to_owned())
}

fn value_of(read: &Attributes, role: Role) -> String {
    use Role::*;
    match &read["AXValue"] {
        // macOS masks it. This is for a toolkit that does not.
        _ if is_secure(read) => String::new(),
        Value::Text(text) if !matches!(role, Checkbox | Radio | Switch | Tab) => text.clone(),
        Value::Number(number)
            if matches!(role, Slider | SpinButton | ProgressBar | Meter | Textbox | Text) =>
        {
            number.to_string()
        }
        _ => String::new(),
    }
}

fn states_of(read: &Attributes, role: Role) -> States {
    let mut states = States::empty();
    for (name, state) in [
        ("AXFocused", States::FOCUSED),
        ("AXModal", States::MODAL),
        ("AXElementBusy", States::BUSY),
        ("AXRequired", States::REQUIRED),
        ("AXExpanded", States::EXPANDED),
        ("AXDisclosing", States::EXPANDED),
        ("AXSelected", if read.role() == "AXMenuBarItem" { States::EXPANDED } else { States::SELECTED }),
    ] {
        if read[name].is_true() {
            states |= state;
        }
    }
    let mark = read["AXMenuItemMarkChar"].text();
    let is_toggle = matches!(role, Role::Checkbox | Role::Radio | Role::Switch);
    states |= match &read["AXValue"] {
        Value::Number(2.0) if is_toggle => States::MIXED,
        value if is_toggle && value.is_true() => States::CHECKED,
        value if role == Role::Tab && value.is_true() => States::SELECTED,
        value if read.role() == "AXDisclosureTriangle" => {
            if value.is_true() {
                States::EXPANDED
            } else {
                States::COLLAPSED
            }
        }
        _ if mark == "-" => States::MIXED,
        _ if !mark.is_empty() => States::CHECKED,
        _ => States::empty(),
    };
    // Containers and labels often say that they are disabled, and mean only that they are not controls.
    states.set(States::DISABLED, role.is_control() && read["AXEnabled"].flag() == Some(false));
    states.set(States::INVALID, !matches!(read["AXInvalid"].text(), "" | "false"));
    states.set(States::MULTILINE, read.role() == "AXTextArea");
    states.set(States::PROTECTED, is_secure(read));
    if read.role() == "AXSheet" {
        states |= States::MODAL;
    }
    states
}
