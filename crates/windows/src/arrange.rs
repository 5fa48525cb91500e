//! Moving, resizing, minimizing and closing a window. Each is left for its app to do, so a hung one holds nobody up.

use computer_use_core::{Arrangement, Code, Deadline, Error, Point, Result, Window};

use crate::WindowsBackend;
use crate::system::{NativeWindow, WindowCommand, style};

fn closed() -> Error {
    Error::new(Code::TargetNotFound, "The window has closed. `windows` lists those that are open.")
}

impl WindowsBackend {
    pub(crate) fn arrange_window(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        self.require_reachable(window.pid)?;
        let (command, method) = match wanted {
            Arrangement::Focus => return self.bring_forward(window).map(|()| "SetForegroundWindow"),
            Arrangement::Minimize => (WindowCommand::Minimize, "ShowWindowAsync"),
            Arrangement::Close => {
                self.require_operable(window.id, window.pid)?;
                (WindowCommand::Close, "SC_CLOSE")
            }
            // Windows counts the invisible borders, and the caller does not.
            Arrangement::Move { x, y } => {
                let NativeWindow { bounds, outer, .. } = self.restored(window)?;
                let to = Point {
                    x: x.saturating_add(outer.x - bounds.x),
                    y: y.saturating_add(outer.y - bounds.y),
                };
                (WindowCommand::Move(to), "SetWindowPos")
            }
            Arrangement::Resize { width, height } => {
                let NativeWindow { bounds, outer, .. } = self.restored(window)?;
                let width = width.saturating_add(outer.width - bounds.width);
                let height = height.saturating_add(outer.height - bounds.height);
                (WindowCommand::Resize { width, height }, "SetWindowPos")
            }
        };
        self.system.command(window.id, command).then_some(method).ok_or_else(closed)
    }

    /// A minimized window that was maximized takes two steps.
    fn restored(&self, window: &Window) -> Result<NativeWindow> {
        let state = || self.system.style(window.id) & (style::MINIMIZED | style::MAXIMIZED);
        for _ in 0..2 {
            let before = state();
            if before != 0 {
                self.system.command(window.id, WindowCommand::Restore);
                if !self
                    .activity
                    .until(window.pid, Deadline::default().patience(), || Ok(state() != before))?
                {
                    return Err(Error::unresponsive());
                }
            }
        }
        self.system.window(window.id).ok_or_else(closed)
    }
}
