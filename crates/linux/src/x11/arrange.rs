//! Requests to the window manager, which need no answer from the app.

use computer_use_core::{Arrangement, Code, Error, Result, Window};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{self, Atom, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask};

use super::focus::FROM_PAGER;
use super::{Display, XResult, attempt};

const ICONIC_STATE: u32 = 3;
const REMOVE_STATE: u32 = 0;
/// The place given is that of the content, not of the frame.
const STATIC_GRAVITY: u32 = 10;
const GIVES_PLACE: u32 = 0b0011 << 8;
const GIVES_SIZE: u32 = 0b1100 << 8;

impl Display {
    pub fn arrange(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        let (id, atoms) = (window.id as u32, self.atoms);
        attempt(|| {
            let method = match wanted {
                Arrangement::Focus => self.activate(window).map(|()| "_NET_ACTIVE_WINDOW")?,
                Arrangement::Move { x, y } => self.place(id, ConfigureWindowAux::new().x(x).y(y))?,
                Arrangement::Resize { width, height } => {
                    self.place(id, ConfigureWindowAux::new().width(width as u32).height(height as u32))?
                }
                Arrangement::Minimize => {
                    self.tell_manager(id, atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0, 0, 0])?;
                    "WM_CHANGE_STATE"
                }
                Arrangement::Close => self.ask_to_close(id)?,
            };
            self.sync().map(|()| method)
        })
    }

    pub(super) fn tell_manager(&self, id: xproto::Window, kind: Atom, data: [u32; 5]) -> XResult<()> {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, mask, ClientMessageEvent::new(32, id, kind, data))?;
        Ok(())
    }

    fn place(&self, id: xproto::Window, to: ConfigureWindowAux) -> XResult<&'static str> {
        if !self.has_window_manager()? {
            self.connection.configure_window(id, &to)?;
            return Ok("ConfigureWindow");
        }
        let atoms = self.atoms;
        for [first, second] in [
            [atoms._NET_WM_STATE_FULLSCREEN, x11rb::NONE],
            [atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT],
        ] {
            self.tell_manager(id, atoms._NET_WM_STATE, [REMOVE_STATE, first, second, FROM_PAGER, 0])?;
        }
        let flags = STATIC_GRAVITY | FROM_PAGER << 12 | if to.x.is_some() { GIVES_PLACE } else { GIVES_SIZE };
        let ([x, y], [width, height]) = (
            [to.x, to.y].map(|at| at.unwrap_or(0) as u32),
            [to.width, to.height].map(Option::unwrap_or_default),
        );
        self.tell_manager(id, atoms._NET_MOVERESIZE_WINDOW, [flags, x, y, width, height])?;
        Ok("_NET_MOVERESIZE_WINDOW")
    }

    /// It goes straight to the app, because a window manager kills one that cannot be asked.
    fn ask_to_close(&self, id: xproto::Window) -> XResult<&'static str> {
        let (protocols, delete) = (self.atoms.WM_PROTOCOLS, self.atoms.WM_DELETE_WINDOW);
        if !self.property(id, protocols)?.words().contains(&delete) {
            let message = "This window cannot be asked to close. Use the app's own way to quit.";
            return Err(Error::new(Code::Unsupported, message).into());
        }
        let request = ClientMessageEvent::new(32, id, protocols, [delete, CURRENT_TIME, 0, 0, 0]);
        self.connection.send_event(false, id, EventMask::NO_EVENT, request)?;
        Ok("WM_DELETE_WINDOW")
    }
}
