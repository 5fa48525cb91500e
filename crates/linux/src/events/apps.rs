use std::io;
use std::sync::Arc;
use std::time::Duration;

use computer_use_core::{Activity, Pid};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use rustix::net::SendFlags;
use zbus::message::{Message, Type};

use super::{Answers, Listener};
use crate::dbus::{Address, Link};

/// Apps send only the kinds of event that someone has asked for.
const WANTED: [&str; 8] = [
    "object:state-changed",
    "object:children-changed",
    "object:property-change",
    "object:text-changed",
    "object:selection-changed",
    "object:visible-data-changed",
    "object:active-descendant-changed",
    "window:",
];

#[derive(Default)]
struct Heard {
    /// The apps whose events are noted, by bus name.
    followed: Mutex<FxHashMap<Arc<str>, Pid>>,
    answers: Answers,
}

pub(crate) struct AppEvents {
    heard: Arc<Heard>,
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
        let (socket, heard) = (link.descriptor()?, Arc::new(Heard::default()));
        let shared = heard.clone();
        // Only the header is looked at. A signal's body can hold what the user is typing.
        let note = move |message: Message| {
            let header = message.header();
            if let Some(serial) =
                header.reply_serial().filter(|_| message.message_type() == Type::MethodReturn)
            {
                shared.answers.note(serial.get());
            } else if let Some(pid) =
                header.sender().and_then(|name| shared.followed.lock().get(name.as_str()).copied())
                // An animation sends hundreds of these, and only while some other client has asked for them.
                && header.member().is_none_or(|member| member.as_str() != "BoundsChanged")
            {
                activity.note(pid);
            }
        };
        let thread = std::thread::Builder::new().spawn(move || while link.pump(None, &note).is_ok() {})?;
        Ok(Self { heard, listener: Listener { socket, thread } })
    }

    pub fn follow(&self, bus_name: &Arc<str>, pid: Pid) {
        self.heard.followed.lock().insert(bus_name.clone(), pid);
    }

    pub fn keep_following(&self, is_alive: impl Fn(&str) -> bool) {
        self.heard.followed.lock().retain(|name, _| is_alive(name));
    }

    /// Waits until every event that an app has sent so far has been noted, and says whether that was in time.
    pub fn catch_up(&self, root: &Address, patience: Duration) -> bool {
        // Unlike `Peer.Ping`, this is answered by the thread that sends the events.
        let call = Message::method_call(&*root.path, "GetRole")
            .destination(&*root.bus)
            .interface("org.a11y.atspi.Accessible");
        call.build(&()).is_ok_and(|call| {
            // A message this small goes whole or not at all, so threads cannot mix theirs.
            rustix::net::send(&self.listener.socket, call.data().bytes(), SendFlags::NOSIGNAL).is_ok()
                && self.heard.answers.wait_for(call.primary_header().serial_num().get(), patience)
        })
    }

    pub fn is_connected(&self) -> bool {
        !self.listener.thread.is_finished()
    }
}
