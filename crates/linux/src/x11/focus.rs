//! Which window has the keyboard.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use computer_use_core::{Result, Window};
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask};
use x11rb::protocol::xproto::{GrabMode, GrabStatus, InputFocus, StackMode};

use super::{Display, XResult, attempt};

/// Tells the window manager that the user asked, so that it does not guard against stolen focus.
const FROM_PAGER: u32 = 2;
/// For an app that cannot say when it has read its events.
const ASSUMED_READ_AFTER: Duration = Duration::from_millis(100);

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
        let focus = self.connection.get_input_focus()?.reply()?.focus;
        let mut id = Some(focus);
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
    pub fn wait_until_read(&self, window: &Window, patience: Duration) -> XResult<bool> {
        static SENT: AtomicU32 = AtomicU32::new(0);
        let (id, atoms) = (window.id as u32, self.atoms);
        if !self.property(id, atoms.WM_PROTOCOLS)?.words().contains(&atoms._NET_WM_PING) {
            self.activity.until(window.pid, ASSUMED_READ_AFTER, || Ok(false))?;
            return Ok(true);
        }
        // The token stands where a time belongs. Toolkits keep the latest time seen, so it stays small.
        let token = SENT.fetch_add(1, Ordering::Relaxed) % 1000 + 1;
        let ping = ClientMessageEvent::new(32, id, atoms.WM_PROTOCOLS, [atoms._NET_WM_PING, token, id, 0, 0]);
        self.events.forget_pong();
        self.connection.send_event(false, id, EventMask::NO_EVENT, ping)?;
        self.connection.flush()?;
        let has_closed = || self.connection.get_geometry(id).is_ok_and(|cookie| cookie.reply().is_err());
        Ok(self
            .activity
            .until(window.pid, patience, || Ok(self.events.last_pong() == token || has_closed()))?)
    }
}
