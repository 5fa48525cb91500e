//! Threads that turn AT-SPI signals and X events into [`Activity`].

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;

use computer_use_core::{Activity, Pid};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};
use zbus::message::{Message, Type};

use crate::dbus::Link;
use crate::x11::{Atoms, XResult};

/// Apps send only the kinds of event that someone has asked for.
const WANTED: [&str; 7] = [
    "object:state-changed",
    "object:children-changed",
    "object:property-change",
    "object:text-changed",
    "object:selection-changed",
    "object:visible-data-changed",
    "window:",
];

/// A thread that reads one socket until the socket closes, which dropping this brings about.
struct Listener {
    socket: OwnedFd,
    thread: JoinHandle<()>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        // It fails only if the other end has closed already.
        _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
    }
}

pub(crate) struct AppEvents {
    followed: Arc<Mutex<FxHashMap<Arc<str>, Pid>>>,
    listener: Listener,
}

impl AppEvents {
    pub fn listen(mut link: Link, activity: Arc<Activity>) -> io::Result<Self> {
        for interface in ["Object", "Window"] {
            let add_match = Message::method_call("/org/freedesktop/DBus", "AddMatch")
                .destination("org.freedesktop.DBus")
                .interface("org.freedesktop.DBus");
            let rule = format!("type='signal',interface='org.a11y.atspi.Event.{interface}'");
            link.queue(&add_match.build(&rule).map_err(io::Error::other)?);
        }
        for event in WANTED {
            let register = Message::method_call("/org/a11y/atspi/registry", "RegisterEvent")
                .destination("org.a11y.atspi.Registry")
                .interface("org.a11y.atspi.Registry");
            link.queue(&register.build(&(event, Vec::<&str>::new(), "")).map_err(io::Error::other)?);
        }
        link.flush()?;
        let (socket, followed) = (link.descriptor()?, Arc::<Mutex<FxHashMap<Arc<str>, Pid>>>::default());
        let pids = followed.clone();
        // Only the sender is looked at. A signal's body can hold what the user is typing.
        let note = move |message: Message| {
            let pid = message.header().sender().and_then(|sender| pids.lock().get(sender.as_str()).copied());
            if let Some(pid) = pid.filter(|_| message.message_type() == Type::Signal) {
                activity.note(pid);
            }
        };
        let thread = std::thread::Builder::new().spawn(move || while link.pump(None, &note).is_ok() {})?;
        Ok(Self { followed, listener: Listener { socket, thread } })
    }

    pub fn follow(&self, bus_name: &Arc<str>, pid: Pid) {
        self.followed.lock().insert(bus_name.clone(), pid);
    }

    pub fn is_connected(&self) -> bool {
        !self.listener.thread.is_finished()
    }
}

pub(crate) struct WindowEvents {
    /// The token of the last `_NET_WM_PING` that an app answered.
    last_pong: Arc<AtomicU32>,
    listener: Listener,
}

impl WindowEvents {
    pub fn listen(atoms: Atoms, activity: Arc<Activity>) -> XResult<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        // Qt sends its answer to a ping to those who listen for the first of these, and GTK the second.
        let mask = ChangeWindowAttributesAux::new().event_mask(
            EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE,
        );
        connection.change_window_attributes(connection.setup().roots[screen].root, &mask)?.check()?;
        let (socket, last_pong) =
            (connection.stream().as_fd().try_clone_to_owned()?, Arc::new(AtomicU32::new(0)));
        let pong = last_pong.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            while let Ok(event) = connection.wait_for_event() {
                if let Event::ClientMessage(message) = event
                    && let [protocol, token, ..] = message.data.as_data32()
                    && protocol == atoms._NET_WM_PING
                {
                    pong.store(token, Ordering::Relaxed);
                }
                activity.note_desktop();
            }
        })?;
        Ok(Self { last_pong, listener: Listener { socket, thread } })
    }

    pub fn forget_pong(&self) {
        self.last_pong.store(0, Ordering::Relaxed);
    }

    pub fn last_pong(&self) -> u32 {
        self.last_pong.load(Ordering::Relaxed)
    }

    pub fn is_connected(&self) -> bool {
        !self.listener.thread.is_finished()
    }
}
