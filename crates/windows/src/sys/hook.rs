//! A thread that only receives WinEvents.

use std::cell::OnceCell;
use std::sync::mpsc;
use std::thread;

use windows::Win32::Foundation::{HWND, LPARAM, WPARAM};
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook, UnhookWinEvent};
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::system::{Listener, Subscription};

/// Changes of place are left out: each move of the pointer is one.
const RANGES: [(u32, u32); 4] = [
    (EVENT_SYSTEM_FOREGROUND, EVENT_SYSTEM_MENUPOPUPEND),
    (EVENT_SYSTEM_DIALOGSTART, EVENT_SYSTEM_MINIMIZEEND),
    (EVENT_OBJECT_CREATE, EVENT_OBJECT_STATECHANGE),
    (EVENT_OBJECT_NAMECHANGE, EVENT_OBJECT_UNCLOAKED),
];

thread_local! {
    static LISTENER: OnceCell<Listener> = const { OnceCell::new() };
}

struct Pump(u32);

impl Drop for Pump {
    fn drop(&mut self) {
        // SAFETY: the message carries no pointer.
        _ = unsafe { PostThreadMessageW(self.0, WM_QUIT, WPARAM(0), LPARAM(0)) };
    }
}

unsafe extern "system" fn receive(
    _: HWINEVENTHOOK,
    event: u32,
    window: HWND,
    object: i32,
    _: i32,
    _: u32,
    _: u32,
) {
    if object == OBJID_CARET.0 || object == OBJID_CURSOR.0 {
        return;
    }
    let mut pid = 0;
    // SAFETY: `pid` is a local, and a handle that has gone is accepted.
    let root = unsafe {
        GetWindowThreadProcessId(window, Some(&mut pid));
        GetAncestor(window, GA_ROOT)
    };
    let is_top_level = root == window && object == OBJID_WINDOW.0 && event != EVENT_OBJECT_NAMECHANGE;
    LISTENER.with(|listener| listener.get().map(|listener| listener(pid, is_top_level)));
}

pub fn watch(listener: Listener) -> Option<Subscription> {
    let (sender, started) = mpsc::channel();
    // SAFETY: the hooks are set, served and removed by this one thread, and `message` is its local.
    let pump = move || unsafe {
        LISTENER.with(|own| own.set(listener).ok());
        let mut message = MSG::default();
        // This gives the thread its queue, so that it can be told to quit.
        _ = PeekMessageW(&mut message, None, 0, 0, PM_NOREMOVE);
        let hooks = RANGES.map(|(first, last)| {
            SetWinEventHook(first, last, None, Some(receive), 0, 0, WINEVENT_OUTOFCONTEXT)
        });
        if hooks.iter().all(|hook| !hook.is_invalid()) && sender.send(GetCurrentThreadId()).is_ok() {
            while GetMessageW(&mut message, None, 0, 0).0 > 0 {}
        }
        hooks.into_iter().for_each(|hook| _ = UnhookWinEvent(hook));
    };
    thread::Builder::new().name("winevents".into()).spawn(pump).ok()?;
    Some(Box::new(Pump(started.recv().ok()?)))
}
