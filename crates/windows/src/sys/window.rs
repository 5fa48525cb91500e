//! What Windows knows of a window without asking its app. Any of these calls accepts a handle that has gone.

use computer_use_core::{Rect, WindowId};
use windows::Win32::Foundation::{HWND, LPARAM, RECT};
use windows::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE, DwmGetWindowAttribute,
};
use windows::Win32::Graphics::Gdi::*;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{BOOL, HSTRING, PWSTR};

use super::{hwnd, id_of, rect, string};
use crate::system::{MenuEntry, NativeWindow};

/// A list that changes while it is walked could go round for ever.
const MOST: usize = 1_000;
const DEEPEST_MENU: usize = 8;

pub fn top_windows() -> Vec<WindowId> {
    unsafe extern "system" fn add(window: HWND, all: LPARAM) -> BOOL {
        // SAFETY: it is the list below, which outlives the enumeration.
        unsafe { &mut *(all.0 as *mut Vec<WindowId>) }.extend(id_of(window));
        true.into()
    }
    let mut all: Vec<WindowId> = Vec::new();
    // SAFETY: see `add`.
    _ = unsafe { EnumWindows(Some(add), LPARAM(&raw mut all as isize)) };
    all
}

pub fn find_windows(parent: Option<WindowId>, class: &str) -> Vec<WindowId> {
    let class = HSTRING::from(class);
    // SAFETY: the class is a string that outlives the call.
    let after = |last| unsafe { FindWindowExW(parent.map(hwnd), last, &class, None) }.ok();
    std::iter::successors(after(None), |&last| after(Some(last))).take(MOST).filter_map(id_of).collect()
}

pub fn style(id: WindowId) -> u32 {
    // SAFETY: it takes no pointer.
    unsafe { GetWindowLongW(hwnd(id), GWL_STYLE) as u32 }
}

fn composed<T: Default>(window: HWND, attribute: DWMWINDOWATTRIBUTE) -> Option<T> {
    let mut value = T::default();
    // SAFETY: it is given the size of `value`, which is a number or a rectangle.
    unsafe { DwmGetWindowAttribute(window, attribute, (&raw mut value).cast(), size_of::<T>() as u32) }
        .ok()?;
    Some(value)
}

/// A placement is counted from the corner of the work area, which a taskbar at the top or left moves.
fn on_screen(window: HWND, placed: Rect, extended_style: u32) -> Rect {
    let mut display = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
    if extended_style & WS_EX_TOOLWINDOW.0 == 0 {
        // SAFETY: `display` says how long it is.
        _ = unsafe { GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut display) };
    }
    let (work, whole) = (display.rcWork, display.rcMonitor);
    let (across, down) = (work.left - whole.left, work.top - whole.top);
    Rect { x: placed.x.saturating_add(across), y: placed.y.saturating_add(down), ..placed }
}

pub fn window(id: WindowId) -> Option<NativeWindow> {
    let (window, mut pid, mut outer, mut shape) = (hwnd(id), 0, RECT::default(), RECT::default());
    let (mut class, mut title) = ([0; 257], [0; 1024]);
    let mut placement = WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
    let (mut alpha, mut layering) = (0, LAYERED_WINDOW_ATTRIBUTES_FLAGS(0));
    // SAFETY: each pointer is to a local of the type and size that the call expects.
    unsafe {
        let thread = GetWindowThreadProcessId(window, Some(&mut pid));
        GetWindowRect(window, &mut outer).ok()?;
        _ = GetWindowPlacement(window, &mut placement);
        GetClassNameW(window, &mut class);
        // GetWindowText would wait for a window of this process.
        InternalGetWindowText(window, &mut title);
        let extended_style = GetWindowLongW(window, GWL_EXSTYLE) as u32;
        _ = GetLayeredWindowAttributes(window, None, Some(&mut alpha), Some(&mut layering));
        let is_blended = extended_style & WS_EX_LAYERED.0 != 0 && (layering, alpha) != (LWA_ALPHA, u8::MAX);
        let (outer, region) = (rect(outer), GetWindowRgnBox(window, &mut shape));
        let bounds =
            composed(window, DWMWA_EXTENDED_FRAME_BOUNDS).map(rect).filter(|frame| !frame.is_empty());
        let bounds = bounds.unwrap_or(outer);
        let shape = Rect { x: outer.x + shape.left, y: outer.y + shape.top, ..rect(shape) };
        let is_shaped = matches!(region, NULLREGION | COMPLEXREGION)
            || region == SIMPLEREGION && shape.intersection(bounds) != Some(bounds);
        Some(NativeWindow {
            id,
            pid,
            thread,
            class: string(&class),
            title: string(&title),
            style: style(id),
            extended_style,
            owner: GetWindow(window, GW_OWNER).ok().and_then(id_of),
            bounds,
            outer,
            normal: on_screen(window, rect(placement.rcNormalPosition), extended_style),
            cloaked: composed::<u32>(window, DWMWA_CLOAKED).is_some_and(|reasons| reasons != 0),
            see_through: is_blended || is_shaped,
        })
    }
}

pub fn dialog_item(dialog: WindowId, id: i32) -> Option<WindowId> {
    // SAFETY: it takes no pointer.
    unsafe { GetDlgItem(Some(hwnd(dialog)), id) }.ok().and_then(id_of)
}

pub fn menu_bar(id: WindowId) -> Vec<MenuEntry> {
    // SAFETY: it takes no pointer.
    entries(unsafe { GetMenu(hwnd(id)) }, DEEPEST_MENU)
}

fn entries(menu: HMENU, depth: usize) -> Vec<MenuEntry> {
    let entry = |position| {
        let mut text = [0; 512];
        let mut item = MENUITEMINFOW {
            cbSize: size_of::<MENUITEMINFOW>() as u32,
            fMask: MIIM_STRING | MIIM_STATE | MIIM_SUBMENU,
            dwTypeData: PWSTR(text.as_mut_ptr()),
            cch: text.len() as u32,
            ..Default::default()
        };
        // SAFETY: `item` says how long `text` is.
        unsafe { GetMenuItemInfoW(menu, position, true, &mut item) }.ok()?;
        let enabled = item.fState.0 & MFS_DISABLED.0 == 0;
        Some(MenuEntry { text: string(&text), enabled, items: entries(item.hSubMenu, depth - 1) })
    };
    if menu.is_invalid() || depth == 0 { Vec::new() } else { (0..MOST as u32).map_while(entry).collect() }
}
