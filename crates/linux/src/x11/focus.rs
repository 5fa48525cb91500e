//! Which window has the keyboard.

use std::time::Duration;

use computer_use_core::{Deadline, Result, Window};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{self, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask};
use x11rb::protocol::xproto::{GrabMode, GrabStatus, InputFocus, StackMode};

use super::{Display, XResult, attempt};

/// Tells the window manager that the user asked, so that it does not guard against stolen focus.
const FROM_PAGER: u32 = 2;
const CHECK_FOR_CLOSE_EVERY: Duration = Duration::from_millis(20);

impl Display {
    pub fn activate(&self, window: &Window) -> Result<()> {
        let id = window.id as u32;
        attempt(|| {
            if self.has_window_manager()? {
                let request = ClientMessageEvent::new(
                    32,
                    id,
                    self.atoms._NET_ACTIVE_WINDOW,
                    [FROM_PAGER, CURRENT_TIME, 0, 0, 0],
                );
                let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
                self.connection.send_event(false, self.root, mask, request)?;
            } else {
                self.connection
                    .configure_window(id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
                self.connection.set_input_focus(InputFocus::PARENT, id, CURRENT_TIME)?;
            }
            self.sync()
        })
    }

    /// The one of `windows` that is, or holds, the window with the input focus.
    pub(super) fn focused_among(&self, windows: &[xproto::Window]) -> XResult<Option<xproto::Window>> {
        self.ancestor_among(self.connection.get_input_focus()?.reply()?.focus, windows)
    }

    /// The one of `windows` that is, or holds, `start`.
    pub(super) fn ancestor_among(
        &self,
        start: xproto::Window,
        windows: &[xproto::Window],
    ) -> XResult<Option<xproto::Window>> {
        let mut id = Some(start);
        while let Some(child) = id.filter(|id| !windows.contains(id)) {
            id = self
                .connection
                .query_tree(child)?
                .reply()
                .ok()
                .map(|tree| tree.parent)
                .filter(|&up| up != x11rb::NONE);
        }
        Ok(id)
    }

    pub fn has_keyboard(&self, window: &Window) -> Result<bool> {
        attempt(|| {
            if self.focused_among(&[window.id as u32])?.is_none() {
                return Ok(false);
            }
            // Another app's menu, or a lock screen, takes the keys with a grab and leaves the focus alone.
            if self.popups()?.iter().all(|popup| popup.pid == window.pid) {
                return Ok(true);
            }
            let grab = self.connection.grab_keyboard(
                false,
                self.root,
                CURRENT_TIME,
                GrabMode::ASYNC,
                GrabMode::ASYNC,
            )?;
            self.connection.ungrab_keyboard(CURRENT_TIME)?;
            let free = grab.reply()?.status == GrabStatus::SUCCESS;
            self.sync()?;
            Ok(free)
        })
    }

    /// Waits until the app has read every event sent to it so far, and says whether it did in time.
    ///
    /// An app that cannot be asked, such as a Tk one, is given all of `patience`.
    pub fn wait_until_read(&self, window: &Window, patience: Duration) -> XResult<bool> {
        let id = window.id as u32;
        self.sync()?;
        if !self.answers_pings(window)? {
            self.activity.until(window.pid, patience, || Ok(false))?;
            return Ok(true);
        }
        let (is_answered, deadline) = (self.events.ping(id)?, Deadline::after(patience));
        while !is_answered(CHECK_FOR_CLOSE_EVERY) && self.connection.get_geometry(id)?.reply().is_ok() {
            if deadline.expired() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn answers_pings(&self, window: &Window) -> XResult<bool> {
        Ok(self
            .property(window.id as u32, self.atoms.WM_PROTOCOLS)?
            .words()
            .contains(&self.atoms._NET_WM_PING))
    }
}
