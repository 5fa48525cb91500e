//! Requests through UI Automation's patterns.

use std::time::Duration;

use computer_use_core::{Performed, Result, Role, Semantic};

use crate::place::Placed;
use crate::roles::role_of;
use crate::system::{Cached, Request, property};
use crate::uia::Uia;
use crate::{text, tree};

const LINES_PER_NOTCH: u32 = 3;
/// Each line is a call, so the wheel is quicker for more.
const MOST_NOTCHES: u32 = 10;
/// Qt shows a button pressed before it acts.
const QT_PRESS: Duration = Duration::from_millis(100);

pub(crate) fn perform(uia: Uia, placed: &Placed, request: &Semantic, insist: bool) -> Result<Performed> {
    // A pattern would work on a locked screen, or behind a dialog, where a person's input would not.
    uia.backend.require_operable(placed.place.surface, placed.place.pid)?;
    let Some(read) = tree::current(uia, placed)? else { return Ok(Performed::NotOffered) };
    let prepare = |request, method| {
        Ok(if uia.prepare(&read.element, request)? { Performed::Done(method) } else { Performed::NotOffered })
    };
    match *request {
        Semantic::Press => press(uia, &read, role_of(&read, placed.place), insist),
        // Elsewhere the choice changes and the app is not told.
        Semantic::Select
            if matches!(read.framework(), "XAML" | "WPF") && read.is(property::HAS_SELECTION_ITEM) =>
        {
            uia.act(&read.element, Request::Select, "SelectionItemPattern.Select")
        }
        Semantic::Focus => prepare(Request::SetFocus, "SetFocus"),
        Semantic::Reveal if read.is(property::HAS_SCROLL_ITEM) => {
            prepare(Request::ScrollIntoView, "ScrollItemPattern.ScrollIntoView")
        }
        Semantic::ScrollDown(notches) => scroll(uia, &read, notches),
        Semantic::PlaceCaret(at) if read.is(property::HAS_TEXT) => text::place_caret(uia, &read, at),
        Semantic::Edit { old, ref range, text } => {
            let head: String = old.chars().take(range.start).chain(text.chars()).collect();
            let caret = head.chars().count();
            text::edit(uia, &read, head.chars().chain(old.chars().skip(range.end)).collect(), caret, insist)
        }
        Semantic::Select | Semantic::Reveal | Semantic::PlaceCaret(_) => Ok(Performed::NotOffered),
    }
}

fn press(uia: Uia, read: &Cached, role: Role, insist: bool) -> Result<Performed> {
    let has = |pattern| read.is(pattern);
    let (request, method) = match role {
        Role::Textbox if insist => (Request::SetFocus, "SetFocus"),
        _ if has(property::HAS_SELECTION_ITEM)
            && (role.is_item() || matches!(role, Role::Tab | Role::Radio)) =>
        {
            (Request::Select, "SelectionItemPattern.Select")
        }
        // For an item it is a double click.
        _ if has(property::HAS_INVOKE) && !role.is_item() => (Request::Invoke, "InvokePattern.Invoke"),
        _ if has(property::HAS_TOGGLE) => (Request::Toggle, "TogglePattern.Toggle"),
        _ if has(property::HAS_EXPAND_COLLAPSE) => match read.number(property::EXPAND_STATE) {
            Some(0.0) => (Request::Expand, "ExpandCollapsePattern.Expand"),
            Some(1.0 | 2.0) => (Request::Collapse, "ExpandCollapsePattern.Collapse"),
            // A leaf has the pattern, and can do neither.
            _ => return Ok(Performed::NotOffered),
        },
        _ => return Ok(Performed::NotOffered),
    };
    if !insist && !is_a_click(read.framework(), role, &request) {
        return Ok(Performed::NotOffered);
    }
    Ok(match uia.act(&read.element, request, method)? {
        Performed::Done(method) if read.framework() == "Qt" && role == Role::Button => {
            Performed::Scheduled(method, QT_PRESS)
        }
        performed => performed,
    })
}

/// Whether the request does all that a click does, and leaves the app able to answer.
fn is_a_click(framework: &str, role: Role, request: &Request) -> bool {
    let is_button = matches!(role, Role::Button | Role::Link | Role::Checkbox | Role::Switch);
    match framework {
        "Chrome" | "Gecko" => role.is_pressable() && role != Role::Combobox,
        // Toggle and Select change the state without raising Click or running the command.
        "XAML" => role.is_pressable() && !matches!(request, Request::Toggle | Request::Select),
        "WPF" => is_button && *request == Request::Invoke,
        // While a dialog that Invoke opened is up, the app answers nothing.
        "WinForm" => false,
        // A menu closes at once unless its window is in front.
        _ => is_button,
    }
}

fn scroll(uia: Uia, read: &Cached, notches: i32) -> Result<Performed> {
    if !read.is(property::SCROLLS_DOWN) || read.is_web() || notches.unsigned_abs() > MOST_NOTCHES {
        return Ok(Performed::NotOffered);
    }
    let line = || uia.act(&read.element, Request::ScrollLine { down: notches > 0 }, "ScrollPattern.Scroll");
    let first = if notches == 0 { Performed::NotOffered } else { line()? };
    if matches!(first, Performed::Done(_)) {
        // Some providers refuse at the end of the list.
        _ = (1..notches.unsigned_abs() * LINES_PER_NOTCH).all(|_| matches!(line(), Ok(Performed::Done(_))));
    }
    Ok(first)
}
