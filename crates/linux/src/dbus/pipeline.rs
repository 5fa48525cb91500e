//! Straight-line `async` code for one node, run for hundreds of nodes at once.
//!
//! A call is queued when it is made and not when it is awaited. [`Pipeline::run`] polls until all
//! are waiting, exchanges everything queued in one go, and repeats.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io::ErrorKind;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use computer_use_core::{Code, Deadline, Error, Pid, Result};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use zbus::DynamicType;
use zbus::message::{Message, Type};

use super::Link;

/// Calls go out in runs of this many, so that the app works on some while we encode the next.
const RUN: usize = 32;
/// The bytes of the replies in one exchange, all of which are held at once.
const MAX_REPLIES: usize = 128 << 20;

/// An object on the bus.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub bus: Arc<str>,
    pub path: Arc<str>,
}

impl Address {
    pub fn new(bus: &str, path: &str) -> Self {
        Self { bus: bus.into(), path: path.into() }
    }
}

/// Idle connections to one place. Each job takes its own, so a hung app holds up no other job.
pub(crate) struct Lane {
    address: String,
    /// The one app at the other end, or `None` for a bus.
    peer: Option<Arc<str>>,
    idle: Mutex<Vec<Link>>,
}

impl Lane {
    pub fn new(address: String, peer: Option<Arc<str>>) -> Arc<Self> {
        Arc::new(Self { address, peer, idle: Mutex::default() })
    }

    /// Links last as long as the app, because GTK 3 never frees a closed one, and slows down with each.
    fn take(&self) -> std::io::Result<Link> {
        let mut idle = self.idle.lock();
        idle.iter().rposition(Link::is_free).map_or_else(|| self.connect(), |free| Ok(idle.remove(free)))
    }

    /// For when its app has gone. A lane to a bus serves other apps too, and is left as it is.
    pub fn hang_up(&self) {
        if self.peer.is_some() {
            self.idle.lock().clear();
        }
    }

    pub fn is_reachable(&self) -> bool {
        self.connect().map(|link| self.idle.lock().push(link)).is_ok()
    }

    pub fn connect(&self) -> std::io::Result<Link> {
        if self.peer.is_some() { Link::to_peer(&self.address) } else { Link::to_bus(&self.address) }
    }
}

struct Channel {
    lane: Arc<Lane>,
    link: Option<Link>,
    /// From serial number to slot.
    waiting: FxHashMap<u32, usize>,
}

#[derive(Default)]
struct Traffic {
    channels: Vec<Channel>,
    /// `Some(None)` is an error reply.
    slots: Vec<Option<Option<Message>>>,
    failure: Option<Error>,
}

pub(crate) struct Pipeline {
    traffic: RefCell<Traffic>,
    /// The app whose going away ends the job.
    owner: Option<Pid>,
    pub deadline: Deadline,
}

impl Pipeline {
    /// A call takes the first of `lanes` that reaches its destination.
    pub fn new(lanes: impl IntoIterator<Item = Arc<Lane>>, owner: Option<Pid>, deadline: Deadline) -> Self {
        let channels =
            lanes.into_iter().map(|lane| Channel { lane, link: None, waiting: FxHashMap::default() });
        Self {
            traffic: RefCell::new(Traffic { channels: channels.collect(), ..Traffic::default() }),
            owner,
            deadline,
        }
    }

    /// The reply, or `None` if it is an error such as "no such object" or "no such method".
    pub fn call<B: Serialize + DynamicType>(
        &self,
        to: &Address,
        interface: &str,
        member: &str,
        body: &B,
    ) -> Reply<'_> {
        let traffic = &mut *self.traffic.borrow_mut();
        let slot = traffic.slots.len();
        let channel =
            traffic.channels.iter_mut().find(|c| c.lane.peer.as_ref().is_none_or(|peer| *peer == to.bus));
        let mut builder = Message::method_call(&*to.path, member).interface(interface);
        if channel.as_ref().is_some_and(|channel| channel.lane.peer.is_none()) {
            builder = builder.destination(&*to.bus);
        }
        match (channel, builder.build(body)) {
            (Some(channel), Ok(message)) => {
                traffic.slots.push(None);
                if let Err(error) = channel.send(&message, slot) {
                    traffic.failure = Some(self.failure(&error, &channel.lane));
                }
            }
            // An app gave us an address that cannot be called, which is the same as one that has gone.
            _ => traffic.slots.push(Some(None)),
        }
        Reply { pipeline: self, slot }
    }

    pub fn is_direct(&self, to: &Address) -> bool {
        self.traffic.borrow().channels.iter().any(|channel| channel.lane.peer.as_ref() == Some(&to.bus))
    }

    /// See [`Link::anchors`]. There are none for calls that go over the bus.
    pub fn anchors(&self, to: &Address) -> Option<[std::os::fd::OwnedFd; 2]> {
        let mut traffic = self.traffic.borrow_mut();
        let direct =
            traffic.channels.iter_mut().find(|channel| channel.lane.peer.as_ref() == Some(&to.bus))?;
        direct.link.as_mut()?.anchors().ok()
    }

    pub fn run<T>(&self, job: impl Future<Output = T>) -> Result<T> {
        let mut job = pin!(job);
        loop {
            if let Poll::Ready(output) = job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return Ok(output);
            }
            self.exchange()?;
        }
    }

    fn exchange(&self) -> Result<()> {
        let Traffic { channels, slots, failure } = &mut *self.traffic.borrow_mut();
        let mut size = 0;
        for Channel { lane, link, waiting } in channels {
            while let Some(link) = link.as_mut().filter(|_| !waiting.is_empty() && failure.is_none()) {
                let pumped = link.pump(Some(self.deadline.patience()), |message| {
                    let Some(slot) = message.header().reply_serial().and_then(|s| waiting.remove(&s.get()))
                    else {
                        return;
                    };
                    let refused = message.message_type() == Type::Error;
                    if refused && let Some(error) = self.refusal(&message) {
                        *failure = Some(error);
                    }
                    size += message.data().bytes().len();
                    if size > MAX_REPLIES {
                        let message = "The app answers with more than can be read.";
                        *failure = Some(Error::new(Code::AppUnresponsive, message).detail("flooded", true));
                    }
                    slots[slot] = Some((!refused).then_some(message));
                });
                if let Err(error) = pumped {
                    *failure = Some(self.failure(&error, lane));
                }
            }
        }
        failure.clone().map_or(Ok(()), Err)
    }

    /// The errors that are about the app or the bus, and so must not be read as an absent object.
    fn refusal(&self, reply: &Message) -> Option<Error> {
        let pid = self.owner?;
        match reply.header().error_name()?.strip_prefix("org.freedesktop.DBus.Error.")? {
            "ServiceUnknown" | "NoReply" => Some(Error::exited(pid)),
            "LimitsExceeded" => Some(Error::unresponsive()),
            _ => None,
        }
    }

    fn failure(&self, error: &std::io::Error, lane: &Lane) -> Error {
        match (error.kind(), self.owner) {
            (ErrorKind::TimedOut | ErrorKind::WouldBlock, _) => Error::unresponsive(),
            (_, Some(pid)) if lane.peer.is_some() => Error::exited(pid),
            _ => Error::new(
                Code::DesktopUnavailable,
                format!("The D-Bus connection failed ({error}). Run `doctor`."),
            ),
        }
    }
}

impl Channel {
    fn send(&mut self, message: &Message, slot: usize) -> std::io::Result<()> {
        let link = match &mut self.link {
            Some(link) => link,
            empty => empty.insert(self.lane.take()?),
        };
        if message.data().fds().is_empty() {
            link.queue(message);
        } else {
            link.send_with_descriptors(message)?;
        }
        self.waiting.insert(message.primary_header().serial_num().get(), slot);
        if self.waiting.len().is_multiple_of(RUN) { link.flush() } else { Ok(()) }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        let traffic = self.traffic.get_mut();
        for channel in traffic.channels.drain(..).filter(|_| traffic.failure.is_none()) {
            channel.lane.idle.lock().extend(channel.link);
        }
    }
}

pub(crate) struct Reply<'a> {
    pipeline: &'a Pipeline,
    slot: usize,
}

impl Future for Reply<'_> {
    type Output = Option<Message>;

    fn poll(self: Pin<&mut Self>, _: &mut Context) -> Poll<Self::Output> {
        self.pipeline.traffic.borrow_mut().slots[self.slot].take().map_or(Poll::Pending, Poll::Ready)
    }
}

/// Like the usual `join_all`, but for an executor that has no wakers.
pub(crate) async fn join_all<F: Future>(jobs: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let mut jobs: Vec<_> = jobs.into_iter().map(|job| (Box::pin(job), None)).collect();
    poll_fn(|context| {
        for (job, output) in jobs.iter_mut().filter(|(_, output)| output.is_none()) {
            if let Poll::Ready(done) = job.as_mut().poll(context) {
                *output = Some(done);
            }
        }
        if jobs.iter().all(|(_, output)| output.is_some()) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
    jobs.into_iter().filter_map(|(_, output)| output).collect()
}
