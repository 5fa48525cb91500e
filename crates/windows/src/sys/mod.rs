//! The real system. Each function makes its call and copies the answer into plain data.

mod automation;
mod clipboard;
mod desktop;
mod graphics;
mod hook;
mod input;
mod process;
mod variant;
mod window;

use std::time::Duration;

use computer_use_core::{Pid, Point, Rect, WindowId};
use windows::Win32::Foundation::{HWND, RECT};
use windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT, DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetThreadDpiAwarenessContext,
};

use crate::System;
use crate::system::{Clipboard, Event, Listener, MenuEntry, NativeWindow, Process, ProcessEntry};
use crate::system::{Subscription, WindowCommand};

pub(crate) struct Native;

/// Only the low 32 bits of a window's handle count, and they are sign-extended.
fn hwnd(id: WindowId) -> HWND {
    HWND(id as i32 as isize as _)
}

fn id_of(window: HWND) -> Option<WindowId> {
    Some((window.0 as usize as u32).into()).filter(|&id| id != 0)
}

fn rect(RECT { left, top, right, bottom }: RECT) -> Rect {
    Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
}

/// Up to the first NUL.
fn string(units: &[u16]) -> String {
    String::from_utf16_lossy(units.split(|&unit| unit == 0).next().unwrap_or_default())
}

/// Runs `call` with places in physical pixels. The process's own awareness is its host's to choose.
fn unscaled<T>(call: impl FnOnce() -> T) -> T {
    with_awareness(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, call)
}

fn with_awareness<T>(awareness: DPI_AWARENESS_CONTEXT, call: impl FnOnce() -> T) -> T {
    // SAFETY: it takes no pointer, and fails harmlessly when given the null of an earlier failure.
    let set = |context| unsafe { SetThreadDpiAwarenessContext(context) };
    let earlier = set(awareness);
    let outcome = call();
    set(earlier);
    outcome
}

/// Each method of the trait, as the function that makes its call.
macro_rules! forward {
    ($($module:ident::$name:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {
        $(fn $name(&self, $($argument: $type),*) -> $output {
            unscaled(|| $module::$name($($argument),*))
        })*
    };
}

impl System for Native {
    forward! {
        window::top_windows() -> Vec<WindowId>;
        window::find_windows(parent: Option<WindowId>, class: &str) -> Vec<WindowId>;
        window::style(id: WindowId) -> u32;
        window::window(id: WindowId) -> Option<NativeWindow>;
        window::dialog_item(dialog: WindowId, id: i32) -> Option<WindowId>;
        window::menu_bar(id: WindowId) -> Vec<MenuEntry>;
        desktop::foreground() -> Option<WindowId>;
        desktop::set_foreground(id: WindowId) -> bool;
        desktop::window_at(point: Point) -> Option<WindowId>;
        desktop::command(id: WindowId, command: WindowCommand) -> bool;
        desktop::answers(id: WindowId, timeout: Duration) -> bool;
        desktop::is_input_desktop() -> bool;
        desktop::is_locked() -> bool;
        hook::watch(listener: Listener) -> Option<Subscription>;
        input::send(events: &[Event]) -> usize;
        input::pointer() -> Option<Point>;
        input::is_down(key: u16) -> bool;
        input::buttons_are_swapped() -> bool;
        input::double_click_time() -> Duration;
        input::key_for(thread: u32, unit: u16) -> Option<(u16, u8)>;
        input::scan_code(thread: u32, key: u16) -> u16;
        graphics::displays() -> Vec<Rect>;
        graphics::copy_screen(area: Rect) -> Option<Vec<u8>>;
        graphics::print_window(id: WindowId, outer: Rect) -> Option<Vec<u8>>;
        graphics::is_stretched(id: WindowId) -> bool;
        clipboard::with_clipboard(job: &mut dyn FnMut(&mut dyn Clipboard)) -> bool;
        clipboard::clipboard_format(name: &str) -> u32;
        clipboard::clipboard_changes() -> u32;
        process::process(pid: Pid) -> Option<Process>;
        process::processes() -> Vec<ProcessEntry>;
    }

    fn own_pid(&self) -> Pid {
        std::process::id()
    }
}
