//! The foreground, commands to windows, and whether anybody can see them.

use std::time::Duration;

use computer_use_core::{Point, WindowId};
use windows::Win32::Foundation::{HANDLE, LPARAM, POINT, WPARAM};
use windows::Win32::System::RemoteDesktop::*;
use windows::Win32::System::StationsAndDesktops::*;
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::PWSTR;

use super::{hwnd, id_of, string};
use crate::system::WindowCommand;

pub fn foreground() -> Option<WindowId> {
    // SAFETY: it takes no pointer.
    id_of(unsafe { GetForegroundWindow() })
}

pub fn set_foreground(id: WindowId) -> bool {
    // SAFETY: it takes no pointer.
    unsafe { SetForegroundWindow(hwnd(id)) }.as_bool()
}

pub fn window_at(Point { x, y }: Point) -> Option<WindowId> {
    // SAFETY: they take no pointer.
    id_of(unsafe { GetAncestor(WindowFromPoint(POINT { x, y }), GA_ROOT) })
}

pub fn command(id: WindowId, command: WindowCommand) -> bool {
    let (window, only) = (hwnd(id), SWP_ASYNCWINDOWPOS | SWP_NOZORDER | SWP_NOOWNERZORDER | SWP_NOACTIVATE);
    // SAFETY: they take no pointer.
    unsafe {
        match command {
            WindowCommand::Restore => {
                ShowWindowAsync(window, SW_RESTORE).as_bool() || IsWindow(Some(window)).as_bool()
            }
            WindowCommand::Minimize => {
                ShowWindowAsync(window, SW_MINIMIZE).as_bool() || IsWindow(Some(window)).as_bool()
            }
            WindowCommand::Close => {
                PostMessageW(Some(window), WM_SYSCOMMAND, WPARAM(SC_CLOSE as usize), LPARAM(0)).is_ok()
            }
            WindowCommand::Move(Point { x, y }) => {
                SetWindowPos(window, None, x, y, 0, 0, only | SWP_NOSIZE).is_ok()
            }
            WindowCommand::Resize { width, height } => {
                SetWindowPos(window, None, 0, 0, width, height, only | SWP_NOMOVE).is_ok()
            }
        }
    }
}

pub fn answers(id: WindowId, timeout: Duration) -> bool {
    let limit = timeout.as_millis() as u32;
    // SAFETY: the message carries no pointer.
    unsafe { SendMessageTimeoutW(hwnd(id), WM_NULL, WPARAM(0), LPARAM(0), SMTO_ABORTIFHUNG, limit, None) }.0
        != 0
}

fn name_of(desktop: HDESK) -> Option<String> {
    let mut name = [0u16; 256];
    let (into, size) = (name.as_mut_ptr().cast(), size_of_val(&name) as u32);
    // SAFETY: it is given the size of `name`.
    unsafe { GetUserObjectInformationW(HANDLE(desktop.0), UOI_NAME, Some(into), size, None) }.ok()?;
    Some(string(&name))
}

pub fn is_input_desktop() -> bool {
    // SAFETY: only the handle that is opened here is closed. The thread's own needs no closing.
    unsafe {
        let Ok(input) = OpenInputDesktop(DESKTOP_CONTROL_FLAGS(0), false, DESKTOP_READOBJECTS) else {
            return false;
        };
        let name = name_of(input);
        _ = CloseDesktop(input);
        name.is_some() && name == GetThreadDesktop(GetCurrentThreadId()).ok().and_then(name_of)
    }
}

pub fn is_locked() -> bool {
    let (mut answer, mut size) = (PWSTR::null(), 0);
    // SAFETY: the answer is read only if it is as long as its type, and is freed once.
    unsafe {
        if WTSQuerySessionInformationW(None, WTS_CURRENT_SESSION, WTSSessionInfoEx, &mut answer, &mut size)
            .is_err()
        {
            return false;
        }
        let info = (size as usize >= size_of::<WTSINFOEXW>())
            .then(|| answer.0.cast::<WTSINFOEXW>().read_unaligned());
        WTSFreeMemory(answer.0.cast());
        info.filter(|info| info.Level == 1).is_some_and(|info| {
            let session = info.Data.WTSInfoExLevel1;
            // A disconnected session still names an input desktop: the one that it will return to.
            session.SessionFlags == WTS_SESSIONSTATE_LOCK as i32 || session.SessionState == WTSDisconnected
        })
    }
}
