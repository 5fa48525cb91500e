//! Which window has the keyboard, and asking that another should.

use std::time::Duration;

use computer_use_core::{Code, Error, Result, Window};

use crate::WindowsBackend;
use crate::system::{Event, WindowCommand, style};

/// How long a window gets to come forward after Windows has said no.
const GRACE: Duration = Duration::from_millis(300);

impl WindowsBackend {
    /// Menus do not take the foreground from their window.
    pub(crate) fn is_foreground(&self, window: &Window) -> bool {
        self.system.foreground() == Some(window.id) && self.system.style(window.id) & style::MINIMIZED == 0
    }

    pub(crate) fn bring_forward(&self, window: &Window) -> Result<()> {
        let system = &*self.system;
        self.require_reachable(window.pid)?;
        if system.style(window.id) & style::MINIMIZED != 0 {
            system.command(window.id, WindowCommand::Restore);
        }
        // A window that waits for a dialog passes the keyboard on to it.
        let screen = self.screen();
        let dialog_of = |&id: &u64| {
            let dialog =
                screen.drawn.iter().find(|d| !d.popup && d.window.modal && d.window.owner == Some(id));
            dialog.map(|dialog| dialog.window.id)
        };
        let front = std::iter::successors(Some(window.id), dialog_of).take(screen.drawn.len()).last();
        let front = front.unwrap_or(window.id);
        // Windows lets a process change the foreground if the last input was that process's.
        let ask = || system.set_foreground(front) || system.foreground() == Some(front);
        if ask()
            || system.send(&[Event::Idle]) == 1 && self.activity.until(window.pid, GRACE, || Ok(ask()))?
        {
            return Ok(());
        }
        let message = "Windows refused to bring the window forward, so nothing was sent. Close any menu or \
                       prompt that is open, or click the window, and try again.";
        Err(Error::new(Code::FocusLost, message))
    }
}
