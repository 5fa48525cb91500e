//! The keyboard and the mouse.

use std::time::Duration;

use computer_use_core::{Button, Point};
use windows::Win32::Foundation::POINT;
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::{GetCursorPos, GetSystemMetrics, SM_SWAPBUTTON};

use crate::system::Event;

fn keyboard(code: u16, scan: u16, flags: KEYBD_EVENT_FLAGS, down: bool) -> INPUT {
    let flags = if down { flags } else { flags | KEYEVENTF_KEYUP };
    let ki = KEYBDINPUT { wVk: VIRTUAL_KEY(code), wScan: scan, dwFlags: flags, ..Default::default() };
    INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } }
}

fn mouse(flags: MOUSE_EVENT_FLAGS, Point { x, y }: Point, data: i32) -> INPUT {
    let mi = MOUSEINPUT { dx: x, dy: y, mouseData: data as u32, dwFlags: flags, ..Default::default() };
    INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi } }
}

fn input_of(event: &Event) -> INPUT {
    let here = Point::default();
    match *event {
        Event::Key { code, scan, extended: true, down } => keyboard(code, scan, KEYEVENTF_EXTENDEDKEY, down),
        Event::Key { code, scan, down, .. } => keyboard(code, scan, KEYBD_EVENT_FLAGS(0), down),
        Event::Unicode { unit, down } => keyboard(0, unit, KEYEVENTF_UNICODE, down),
        Event::Move(to) => mouse(MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK, to, 0),
        Event::Button { button, down } => {
            let [press, release] = match button {
                Button::Left => [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP],
                Button::Middle => [MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP],
                Button::Right => [MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP],
            };
            mouse(if down { press } else { release }, here, 0)
        }
        Event::Wheel { across, delta } => {
            mouse(if across { MOUSEEVENTF_HWHEEL } else { MOUSEEVENTF_WHEEL }, here, delta)
        }
        Event::Idle => mouse(MOUSE_EVENT_FLAGS(0), here, 0),
    }
}

pub fn send(events: &[Event]) -> usize {
    let inputs: Vec<_> = events.iter().map(input_of).collect();
    // SAFETY: each input's type says which member of its union is set.
    unsafe { SendInput(&inputs, size_of::<INPUT>() as i32) as usize }
}

pub fn pointer() -> Option<Point> {
    let mut at = POINT::default();
    // SAFETY: `at` is a local.
    unsafe { GetCursorPos(&mut at) }.ok()?;
    Some(Point { x: at.x, y: at.y })
}

pub fn is_down(key: u16) -> bool {
    // SAFETY: it takes no pointer.
    unsafe { GetAsyncKeyState(key.into()) < 0 }
}

pub fn buttons_are_swapped() -> bool {
    // SAFETY: it takes no pointer.
    unsafe { GetSystemMetrics(SM_SWAPBUTTON) != 0 }
}

pub fn double_click_time() -> Duration {
    // SAFETY: it takes no pointer.
    Duration::from_millis(unsafe { GetDoubleClickTime() }.into())
}

/// This thread's, where Windows does not tell the other's.
fn layout_of(thread: u32) -> HKL {
    // SAFETY: it takes no pointer.
    let of = |thread| unsafe { GetKeyboardLayout(thread) };
    Some(of(thread)).filter(|layout| !layout.is_invalid()).unwrap_or_else(|| of(0))
}

pub fn key_for(thread: u32, unit: u16) -> Option<(u16, u8)> {
    // SAFETY: it takes no pointer.
    let [code, shifts] = unsafe { VkKeyScanExW(unit, layout_of(thread)) }.to_le_bytes();
    (code != u8::MAX).then_some((code.into(), shifts))
}

pub fn scan_code(thread: u32, key: u16) -> u16 {
    // SAFETY: it takes no pointer.
    unsafe { MapVirtualKeyExW(key.into(), MAPVK_VK_TO_VSC, Some(layout_of(thread))) as u16 }
}
