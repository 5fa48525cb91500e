use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use computer_use_core::Activity;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::xproto::{self, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt};
use x11rb::protocol::xproto::{CreateWindowAux, EventMask, PropMode, WindowClass};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{Answers, Listener};
use crate::x11::{Atoms, XResult};

const MAX_WATCHED: usize = 64;

struct Shared {
    connection: RustConnection,
    atoms: Atoms,
    /// When each watched window was last drawn in, with the server's object that reports it.
    painted: Mutex<FxHashMap<xproto::Window, (u32, Instant)>>,
    pongs: Answers,
    server_time: AtomicU32,
}

pub(crate) struct WindowEvents {
    shared: Arc<Shared>,
    /// Whether the server has the DAMAGE extension.
    reports_painting: bool,
    next_ping: AtomicU32,
    listener: Listener,
}

impl WindowEvents {
    pub fn listen(atoms: Atoms, activity: Arc<Activity>) -> XResult<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let root = connection.setup().roots[screen].root;
        let server_time = server_time(&connection, root)?.into();
        // Qt sends its answer to a ping to those who listen for the first of these, and GTK the second.
        let mask = EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
        connection
            .change_window_attributes(root, &ChangeWindowAttributesAux::new().event_mask(mask))?
            .check()?;
        let reports_painting =
            connection.damage_query_version(1, 1).is_ok_and(|cookie| cookie.reply().is_ok());
        // Every client hears every pong, so each counts from its own number.
        let next_ping = connection.setup().resource_id_base.into();
        let socket = connection.stream().as_fd().try_clone_to_owned()?;
        let shared = Arc::new(Shared {
            connection,
            atoms,
            painted: Mutex::default(),
            pongs: Answers::default(),
            server_time,
        });
        let listening = shared.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            while let Ok(event) = listening.connection.wait_for_event() {
                listening.hear(&event, &activity);
            }
        })?;
        Ok(Self { shared, reports_painting, next_ping, listener: Listener { socket, thread } })
    }

    /// When a window was last drawn in, or was first asked about.
    pub fn last_painted(&self, window: xproto::Window) -> Option<Instant> {
        let (connection, painted) = (&self.shared.connection, &mut *self.shared.painted.lock());
        if let Some(&(_, when)) = painted.get(&window) {
            return Some(when);
        }
        if painted.len() >= MAX_WATCHED {
            painted.drain().for_each(|(_, (report, _))| _ = connection.damage_destroy(report));
        }
        let report = connection.generate_id().ok().filter(|_| self.reports_painting)?;
        connection.damage_create(report, window, ReportLevel::NON_EMPTY).ok()?.check().ok()?;
        Some(painted.entry(window).or_insert((report, Instant::now())).1)
    }

    /// Sends a `_NET_WM_PING`, and returns a wait for its answer. By then the app has read all input
    /// sent before it, and we have heard of all that the app drew before answering.
    pub fn ping(&self, window: xproto::Window) -> XResult<impl Fn(Duration) -> bool> {
        let Shared { connection, atoms, server_time, pongs, .. } = &*self.shared;
        let token = self.next_ping.fetch_add(1, Ordering::Relaxed);
        // Qt takes the time as the current one, so it must be a real one. Apps send back the whole message.
        let data = [atoms._NET_WM_PING, server_time.load(Ordering::Relaxed), window, token, 0];
        connection.send_event(
            false,
            window,
            EventMask::NO_EVENT,
            ClientMessageEvent::new(32, window, atoms.WM_PROTOCOLS, data),
        )?;
        connection.flush()?;
        Ok(move |patience| pongs.wait_for(token, patience))
    }

    pub fn is_connected(&self) -> bool {
        !self.listener.thread.is_finished()
    }
}

impl Shared {
    fn hear(&self, event: &Event, activity: &Activity) {
        match event {
            Event::ClientMessage(message) => {
                if let [protocol, _, _, token, _] = message.data.as_data32()
                    && protocol == self.atoms._NET_WM_PING
                {
                    self.pongs.note(token);
                }
            }
            Event::DamageNotify(damage) => {
                self.server_time.store(damage.timestamp, Ordering::Relaxed);
                // Drawing is reported again only after this, so the time is taken once it has been done.
                _ = self
                    .connection
                    .damage_subtract(damage.damage, x11rb::NONE, x11rb::NONE)
                    .map(|cookie| cookie.check());
                self.painted.lock().entry(damage.drawable).and_modify(|(_, when)| *when = Instant::now());
            }
            // The server reuses ids, so a new window must not inherit the report of one that has gone.
            Event::DestroyNotify(_) => {
                let is_alive =
                    |&id: &u32| self.connection.get_geometry(id).is_ok_and(|cookie| cookie.reply().is_ok());
                self.painted.lock().retain(|id, _| is_alive(id));
                activity.note_desktop();
            }
            Event::Error(_) => {}
            _ => activity.note_desktop(),
        }
    }
}

/// The only way to learn it is to cause an event.
pub(crate) fn server_time(connection: &RustConnection, root: xproto::Window) -> XResult<u32> {
    let (window, listen) =
        (connection.generate_id()?, CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE));
    connection.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &listen)?;
    connection
        .change_property8(PropMode::APPEND, window, AtomEnum::WM_NAME, AtomEnum::STRING, &[])?
        .check()?;
    connection.destroy_window(window)?.check()?;
    loop {
        if let Event::PropertyNotify(event) = connection.wait_for_event()? {
            return Ok(event.time);
        }
    }
}
