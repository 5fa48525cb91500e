//! Which window has the keyboard.

use std::time::Duration;

use computer_use_core::{Deadline, Pid, Result, Window};
use x11rb::CURRENT_TIME;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask};
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, SELECTION_REQUEST_EVENT, SelectionRequestEvent};
use x11rb::protocol::xproto::{GrabMode, GrabStatus, InputFocus, StackMode};

use super::{Display, Mailbox, XResult, attempt, client_pid};

/// Tells the window manager that the user asked, so that it does not guard against stolen focus.
pub(super) const FROM_PAGER: u32 = 2;
const CHECK_FOR_CLOSE_EVERY: Duration = Duration::from_millis(20);

impl Display {
    pub fn activate(&self, window: &Window) -> Result<()> {
        let id = window.id as u32;
        attempt(|| {
            if self.has_window_manager()? {
                self.tell_manager(id, self.atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, CURRENT_TIME, 0, 0, 0])?;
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
        attempt(|| Ok(self.focused_among(&[window.id as u32])?.is_some() && self.is_ungrabbed(window.pid)?))
    }

    pub fn app_has_keyboard(&self, pid: Pid) -> XResult<bool> {
        let focused = self.focused_among(&self.managed()?)?;
        let focus =
            focused.map_or_else(|| XResult::Ok(self.connection.get_input_focus()?.reply()?.focus), Ok)?;
        Ok(client_pid(&self.connection, focus)? == pid && self.is_ungrabbed(pid)?)
    }

    /// Another app's menu, or a lock screen, takes the keys with a grab and leaves the focus alone.
    fn is_ungrabbed(&self, pid: Pid) -> XResult<bool> {
        if self.popups()?.iter().all(|popup| popup.pid == pid) {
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
        self.sync().map(|()| free)
    }

    /// Waits until the app has read every event sent to it so far, and says whether it did in time.
    ///
    /// An app that cannot be asked is given all of `patience`.
    pub fn wait_until_read(&self, window: &Window, patience: Duration) -> XResult<bool> {
        let id = window.id as u32;
        self.sync()?;
        if !self.answers_pings(window)? {
            return self.wait_for_echo(id, patience).map(|()| true);
        }
        let (is_answered, deadline) = (self.events.ping(id)?, Deadline::after(patience));
        while !is_answered(CHECK_FOR_CLOSE_EVERY) && self.connection.get_geometry(id)?.reply().is_ok() {
            if deadline.expired() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Older toolkits know no ping, but each has a request that it declines in its turn among the keys.
    fn wait_for_echo(&self, id: xproto::Window, patience: Duration) -> XResult<()> {
        let mailbox = Mailbox::open()?;
        let (connection, echo) = (&mailbox.connection, mailbox.atom("_COMPUTER_USE_ECHO")?);
        // Tk says that it does not have this selection.
        let request = SelectionRequestEvent {
            response_type: SELECTION_REQUEST_EVENT,
            owner: id,
            requestor: mailbox.window,
            selection: echo,
            target: echo,
            property: echo,
            ..SelectionRequestEvent::default()
        };
        connection.send_event(false, id, EventMask::NO_EVENT, request)?;
        // Xt takes the selection from us, to say that it does not speak version 0 of the Editres protocol.
        connection.set_selection_owner(mailbox.window, echo, CURRENT_TIME)?;
        let request =
            ClientMessageEvent::new(32, id, mailbox.atom("Editres")?, [CURRENT_TIME, echo, 0, 0, 0]);
        connection.send_event(false, id, EventMask::NO_EVENT, request)?;
        let ends_the_wait = |event| match event {
            Event::SelectionNotify(_)
            | Event::SelectionClear(_)
            | Event::DestroyNotify(_)
            | Event::Error(_) => Some(()),
            _ => None,
        };
        let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
        connection.change_window_attributes(id, &listen)?;
        mailbox.receive(patience, ends_the_wait).map(drop)
    }

    pub fn answers_pings(&self, window: &Window) -> XResult<bool> {
        Ok(self
            .property(window.id as u32, self.atoms.WM_PROTOCOLS)?
            .words()
            .contains(&self.atoms._NET_WM_PING))
    }
}
