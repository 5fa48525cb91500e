//! The real system calls: one thin file for each framework, and the only `unsafe` code.

mod accessibility;
mod app_kit;
mod foundation;
mod graphics;
mod keyboard;
mod observer;
mod pasteboard;
mod process;

use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::ptr::NonNull;
use std::time::Duration;

use computer_use_core::{Modifiers, Pid, Point, Rect, WindowId};

use crate::System;
use crate::system::PasteboardItem;
use crate::system::{AxResult, Bundle, Element, Event, KeyCode, Process, ServerWindow, Subscription, Value};

pub struct Native(());

impl Default for Native {
    fn default() -> Self {
        keyboard::load_layouts();
        Self(())
    }
}

/// A private function, looked up while running so that the library still loads if Apple removes it.
fn private_symbol(name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: `name` is a C string.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
}

/// Implements each method by the function of the same name, inside an autorelease pool.
macro_rules! forward {
    ($($module:ident::$name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> $answer {
            objc2::rc::autoreleasepool(|_| $module::$name($($argument),*))
        }
    )*};
}

impl System for Native {
    forward! {
        accessibility::is_trusted() -> bool;
        accessibility::application(pid: Pid) -> Element;
        accessibility::system_wide() -> Element;
        accessibility::pid_of(element: &Element) -> AxResult<Pid>;
        accessibility::attribute(element: &Element, name: &str, timeout: Duration) -> AxResult<Value>;
        accessibility::attributes(element: &Element, names: &[&str], timeout: Duration) -> AxResult<Vec<Value>>;
        accessibility::count(element: &Element, name: &str, timeout: Duration) -> AxResult<usize>;
        accessibility::slice(element: &Element, name: &str, range: Range<usize>, timeout: Duration)
            -> AxResult<Value>;
        accessibility::is_settable(element: &Element, name: &str, timeout: Duration) -> AxResult<bool>;
        accessibility::set(element: &Element, name: &str, value: &Value, timeout: Duration) -> AxResult<()>;
        accessibility::action_names(element: &Element, timeout: Duration) -> AxResult<Value>;
        accessibility::perform(element: &Element, action: &str, timeout: Duration) -> AxResult<()>;
        accessibility::element_at(within: &Element, point: Point, timeout: Duration) -> AxResult<Element>;
        accessibility::window_id(window: &Element, timeout: Duration) -> AxResult<WindowId>;
        observer::observe(pid: Pid, names: &'static [&'static str], timeout: Duration, notify: Box<dyn Fn() + Send>)
            -> AxResult<Subscription>;
        graphics::server_windows(on_screen_only: bool) -> Option<Vec<ServerWindow>>;
        graphics::displays() -> Vec<Rect>;
        graphics::may_capture() -> bool;
        graphics::capture_command(window: WindowId, file: &Path) -> Command;
        graphics::capture_area_command(area: Rect, file: &Path) -> Command;
        graphics::post(events: &[Event], pid: Option<Pid>) -> bool;
        graphics::pointer() -> Option<Point>;
        graphics::button_presses() -> u32;
        keyboard::key_characters(held: Modifiers) -> Option<Vec<(KeyCode, char)>>;
        pasteboard::pasteboard() -> Vec<PasteboardItem>;
        pasteboard::set_pasteboard(items: &[PasteboardItem]) -> bool;
        pasteboard::pasteboard_changes() -> isize;
        process::process(pid: Pid) -> Option<Process>;
        process::children(pid: Pid) -> Vec<Pid>;
        process::responsible_pid() -> Option<Pid>;
        app_kit::bundle(pid: Pid) -> Option<Bundle>;
        app_kit::request_activation(pid: Pid) -> ();
    }
}
