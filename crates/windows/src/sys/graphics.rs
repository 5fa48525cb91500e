//! Displays and pixels.

use computer_use_core::{Rect, WindowId};
use windows::Win32::Foundation::{LPARAM, RECT};
use windows::Win32::Graphics::Gdi::*;
use windows::Win32::Storage::Xps::{PRINT_WINDOW_FLAGS, PrintWindow};
use windows::Win32::UI::HiDpi::GetWindowDpiAwarenessContext;
use windows::Win32::UI::WindowsAndMessaging::{GetWindowRect, PW_RENDERFULLCONTENT};
use windows::core::BOOL;

use super::{hwnd, rect, with_awareness};

pub fn displays() -> Vec<Rect> {
    unsafe extern "system" fn add(_: HMONITOR, _: HDC, area: *mut RECT, all: LPARAM) -> BOOL {
        // SAFETY: it is the list below, which outlives the enumeration, and Windows gives a rectangle.
        unsafe { (*(all.0 as *mut Vec<Rect>)).push(rect(*area)) };
        true.into()
    }
    let mut all: Vec<Rect> = Vec::new();
    // SAFETY: see `add`.
    _ = unsafe { EnumDisplayMonitors(None, None, Some(add), LPARAM(&raw mut all as isize)) };
    all
}

/// `paint` is given a blank bitmap of that size, and the screen.
fn painted(Rect { width, height, .. }: Rect, paint: impl FnOnce(HDC, HDC) -> bool) -> Option<Vec<u8>> {
    let length = usize::try_from(width).ok()?.checked_mul(usize::try_from(height).ok()?)?.checked_mul(4)?;
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>() as u32,
        biWidth: width,
        // The first row is the top one.
        biHeight: -height,
        biPlanes: 1,
        biBitCount: 32,
        ..Default::default()
    };
    let (info, mut bits) = (BITMAPINFO { bmiHeader: header, ..Default::default() }, std::ptr::null_mut());
    // SAFETY: the bitmap has `length` bytes, which are copied before it is deleted. All that is made is freed.
    unsafe {
        let bitmap = CreateDIBSection(None, &info, DIB_RGB_COLORS, &mut bits, None, 0).ok()?;
        let screen = GetDC(None);
        let canvas = CreateCompatibleDC(Some(screen));
        let earlier = SelectObject(canvas, bitmap.into());
        let is_painted = paint(canvas, screen) && GdiFlush().as_bool();
        let pixels = is_painted.then(|| std::slice::from_raw_parts(bits.cast::<u8>(), length).to_vec());
        SelectObject(canvas, earlier);
        _ = DeleteObject(bitmap.into());
        _ = DeleteDC(canvas);
        ReleaseDC(None, screen);
        pixels
    }
}

pub fn copy_screen(area: Rect) -> Option<Vec<u8>> {
    let Rect { x, y, width, height } = area;
    // SAFETY: both contexts last for the call.
    painted(area, |canvas, screen| unsafe {
        BitBlt(canvas, 0, 0, width, height, Some(screen), x, y, SRCCOPY | CAPTUREBLT).is_ok()
    })
}

pub fn print_window(id: WindowId, outer: Rect) -> Option<Vec<u8>> {
    // SAFETY: the context lasts for the call.
    painted(outer, |canvas, _| unsafe {
        PrintWindow(hwnd(id), canvas, PRINT_WINDOW_FLAGS(PW_RENDERFULLCONTENT)).as_bool()
    })
}

pub fn is_stretched(id: WindowId) -> bool {
    let size = || {
        let mut outer = RECT::default();
        // SAFETY: `outer` is a local.
        unsafe { GetWindowRect(hwnd(id), &mut outer) }.ok()?;
        Some((rect(outer).width, rect(outer).height))
    };
    // SAFETY: it takes no pointer.
    let own = unsafe { GetWindowDpiAwarenessContext(hwnd(id)) };
    size().is_none_or(|physical| with_awareness(own, size) != Some(physical))
}
