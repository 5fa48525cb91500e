//! CoreGraphics: the window list, displays and events.

use std::path::Path;
use std::process::Command;

use computer_use_core::{Button, Modifiers, Pid, Point, Rect, WindowId};
use core_foundation::base::CFType;
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFStringRef;
use core_graphics::access::ScreenCaptureAccess;
use core_graphics::display::CGDisplay;
use core_graphics::event::{CGEvent, CGEventFlags, CGEventTapLocation, CGEventType, CGMouseButton};
use core_graphics::event::{EventField, ScrollEventUnit};
use core_graphics::event_source::{CGEventSource, CGEventSourceStateID};
use core_graphics::geometry::{CGPoint, CGRect};
use core_graphics::window;

use super::foundation::{borrowed, members, string};
use crate::system::{Event, Motion, ServerWindow};

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGEventSourceCounterForEventType(state: CGEventSourceStateID, kind: CGEventType) -> u32;
}

fn rect(area: CGRect) -> Rect {
    let [x, y, width, height] =
        [area.origin.x, area.origin.y, area.size.width, area.size.height].map(|points| points.round() as i32);
    Rect::new(x, y, width, height)
}

pub fn server_windows(on_screen_only: bool) -> Option<Vec<ServerWindow>> {
    let which =
        if on_screen_only { window::kCGWindowListOptionOnScreenOnly } else { window::kCGWindowListOptionAll };
    let list = window::copy_window_info(
        which | window::kCGWindowListExcludeDesktopElements,
        window::kCGNullWindowID,
    )?;
    Some(members(&list).filter_map(|entry| server_window(&entry?.downcast()?)).collect())
}

fn server_window(entry: &CFDictionary) -> Option<ServerWindow> {
    // SAFETY: the dictionary keeps its values alive.
    let get = |key: CFStringRef| -> Option<CFType> { unsafe { borrowed(*entry.find(key.cast())?) } };
    let number = |key| get(key)?.downcast::<CFNumber>()?.to_f64();
    // SAFETY: the keys are constants.
    unsafe {
        Some(ServerWindow {
            id: number(window::kCGWindowNumber)? as WindowId,
            pid: number(window::kCGWindowOwnerPID)? as Pid,
            title: get(window::kCGWindowName)
                .and_then(|name| Some(string(&name.downcast()?)))
                .unwrap_or_default(),
            bounds: rect(CGRect::from_dict_representation(&get(window::kCGWindowBounds)?.downcast()?)?),
            layer: number(window::kCGWindowLayer)? as i32,
            alpha: number(window::kCGWindowAlpha).unwrap_or(1.0),
        })
    }
}

pub fn displays() -> Vec<Rect> {
    let ids = CGDisplay::active_displays().unwrap_or_default();
    ids.into_iter().map(|id| rect(CGDisplay::new(id).bounds())).collect()
}

pub fn may_capture() -> bool {
    ScreenCaptureAccess.preflight()
}

pub fn capture_command(window: WindowId, file: &Path) -> Command {
    screencapture(&format!("-l{window}"), file)
}

pub fn capture_area_command(area: Rect, file: &Path) -> Command {
    screencapture(&format!("-R{},{},{},{}", area.x, area.y, area.width, area.height), file)
}

fn screencapture(what: &str, file: &Path) -> Command {
    let mut command = Command::new("/usr/sbin/screencapture");
    command.args(["-x", "-o", "-t", "png", what]).arg(file);
    command
}

fn source() -> Result<CGEventSource, ()> {
    CGEventSource::new(CGEventSourceStateID::HIDSystemState)
}

pub fn pointer() -> Option<Point> {
    let at = source().and_then(CGEvent::new).ok()?.location();
    Some(Point { x: at.x.round() as i32, y: at.y.round() as i32 })
}

pub fn button_presses() -> u32 {
    [CGEventType::LeftMouseDown, CGEventType::RightMouseDown, CGEventType::OtherMouseDown]
        .map(|kind| CGEventSourceCounterForEventType(CGEventSourceStateID::HIDSystemState, kind))
        .into_iter()
        .fold(0, u32::wrapping_add)
}

pub fn post(events: &[Event], pid: Option<Pid>) -> bool {
    let made = source().and_then(|source| events.iter().map(|event| make(source.clone(), event)).collect());
    let Ok::<Vec<_>, _>(made) = made else { return false };
    for event in made {
        match pid {
            Some(pid) => event.post_to_pid(pid as i32),
            None => event.post(CGEventTapLocation::HID),
        }
    }
    true
}

fn make(source: CGEventSource, event: &Event) -> Result<CGEvent, ()> {
    let location = |at: Point| CGPoint::new(at.x.into(), at.y.into());
    let (made, held) = match *event {
        Event::Key { code, down, held, text } => {
            let made = CGEvent::new_keyboard_event(source, code, down)?;
            if let Some(text) = text {
                made.set_string(text.encode_utf8(&mut [0; 4]));
            }
            (made, held)
        }
        Event::Mouse { motion, button, at, held, clicks, number } => {
            let (kind, button) = mouse_kind(motion, button);
            let made = CGEvent::new_mouse_event(source, kind, location(at), button)?;
            made.set_integer_value_field(EventField::MOUSE_EVENT_CLICK_STATE, clicks.into());
            made.set_integer_value_field(EventField::MOUSE_EVENT_NUMBER, number.into());
            (made, held)
        }
        Event::Wheel { at, up, left } => {
            let made = CGEvent::new_scroll_event(source, ScrollEventUnit::LINE, 2, up, left, 0)?;
            made.set_location(location(at));
            (made, Modifiers::empty())
        }
    };
    let mut flags = CGEventFlags::empty();
    flags.set(CGEventFlags::CGEventFlagControl, held.contains(Modifiers::CTRL));
    flags.set(CGEventFlags::CGEventFlagAlternate, held.contains(Modifiers::ALT));
    flags.set(CGEventFlags::CGEventFlagShift, held.contains(Modifiers::SHIFT));
    flags.set(CGEventFlags::CGEventFlagCommand, held.contains(Modifiers::META));
    made.set_flags(flags);
    Ok(made)
}

fn mouse_kind(motion: Motion, button: Button) -> (CGEventType, CGMouseButton) {
    use CGEventType::*;
    let ([down, drag, up], button) = match button {
        Button::Left => ([LeftMouseDown, LeftMouseDragged, LeftMouseUp], CGMouseButton::Left),
        Button::Right => ([RightMouseDown, RightMouseDragged, RightMouseUp], CGMouseButton::Right),
        Button::Middle => ([OtherMouseDown, OtherMouseDragged, OtherMouseUp], CGMouseButton::Center),
    };
    let kind = match motion {
        Motion::Move => MouseMoved,
        Motion::Down => down,
        Motion::Drag => drag,
        Motion::Up => up,
    };
    (kind, button)
}
