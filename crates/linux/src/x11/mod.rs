//! The X server: one connection for requests, and a listener for events.

mod arrange;
mod focus;
mod mailbox;
mod stack;
mod windows;

use std::sync::Arc;

use computer_use_core::{Activity, Code, Error, Result};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::cookie::Cookie;
use x11rb::protocol::xkb::ConnectionExt as _;
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt, GetPropertyReply};
use x11rb::rust_connection::RustConnection;

pub(crate) use stack::region_of;

pub(crate) use self::mailbox::{Mailbox, readable};
pub(crate) use self::windows::client_pid;
use crate::capture::{Backings, Transfer};
use crate::events::WindowEvents;
use crate::keyboard::Unread;

pub(crate) type XResult<T> = std::result::Result<T, Box<dyn std::error::Error>>;

x11rb::atom_manager! {
    pub(crate) Atoms: AtomsCookie {
        AT_SPI_BUS,
        WM_CHANGE_STATE,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        _COMPUTER_USE_KEYBOARD,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_MOVERESIZE_WINDOW,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_CM_S0,
        _NET_WM_NAME,
        _NET_WM_OPAQUE_REGION,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_OPACITY,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

pub(crate) struct Display {
    pub connection: RustConnection,
    pub root: xproto::Window,
    pub atoms: Atoms,
    pub events: WindowEvents,
    pub backings: Backings,
    pub transfer: Transfer,
    pub activity: Arc<Activity>,
    /// Its input and pictures reach only the apps that run through it, and fail silently for others.
    pub is_xwayland: bool,
    pub unread: Unread,
}

/// Runs X requests, turning a broken connection into our error.
pub(crate) fn attempt<T>(job: impl FnOnce() -> XResult<T>) -> Result<T> {
    job().map_err(|error| match error.downcast::<Error>() {
        Ok(ours) => *ours,
        Err(error) => {
            let fix = "Run inside a desktop session with DISPLAY set, or under `computer-use sandbox`.";
            Error::new(Code::DesktopUnavailable, format!("The X server cannot be used ({error}). {fix}"))
        }
    })
}

impl Display {
    pub fn connect(activity: &Arc<Activity>) -> Result<Self> {
        attempt(|| {
            let (connection, screen) = x11rb::connect(None)?;
            let (root, atoms) = (connection.setup().roots[screen].root, Atoms::new(&connection)?.reply()?);
            connection.xkb_use_extension(1, 0)?.reply()?;
            let is_xwayland = connection.extension_information("XWAYLAND")?.is_some();
            let events = WindowEvents::listen(atoms, activity.clone())?;
            Ok(Self {
                connection,
                root,
                atoms,
                events,
                backings: Backings::default(),
                transfer: Transfer::default(),
                activity: activity.clone(),
                is_xwayland,
                unread: Unread::default(),
            })
        })
    }

    pub fn property(&self, window: xproto::Window, name: impl Into<Atom>) -> XResult<Property<'_>> {
        const MAX_WORDS: u32 = 16_384;
        Ok(Property(self.connection.get_property(false, window, name, AtomEnum::ANY, 0, MAX_WORDS)?))
    }

    pub fn accessibility_bus(&self) -> Option<String> {
        Some(self.property(self.root, self.atoms.AT_SPI_BUS).ok()?.text())
            .filter(|address| !address.is_empty())
    }

    /// Waits until the server has handled every request so far.
    pub fn sync(&self) -> XResult<()> {
        self.connection.get_input_focus()?.reply()?;
        // Nothing else reads this connection's queue, where keymap notices and errors collect.
        while self.connection.poll_for_event()?.is_some() {}
        Ok(())
    }
}

/// A property that has been asked for. That of a window which has just closed reads as empty.
pub(crate) struct Property<'a>(Cookie<'a, RustConnection, GetPropertyReply>);

impl Property<'_> {
    pub fn words(self) -> Vec<u32> {
        self.0.reply().ok().and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default()
    }

    pub fn text(self) -> String {
        match self.0.reply() {
            Ok(reply) if reply.type_ == Atom::from(AtomEnum::STRING) => {
                reply.value.into_iter().map(char::from).collect()
            }
            Ok(reply) => String::from_utf8_lossy(&reply.value).into_owned(),
            Err(_) => String::new(),
        }
    }
}
