//! A connection and a hidden window of its own, for an exchange of events with another client.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use computer_use_core::Deadline;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, Atom, ConnectionExt, CreateWindowAux, EventMask, WindowClass};
use x11rb::rust_connection::RustConnection;

use super::XResult;

pub(crate) struct Mailbox {
    pub connection: RustConnection,
    pub window: xproto::Window,
}

/// Waits until one of `sources` can be read, and says which.
pub(crate) fn readable(sources: &[BorrowedFd], limit: Option<Duration>) -> XResult<Option<usize>> {
    let mut asked: Vec<_> = sources.iter().map(|source| PollFd::new(source, PollFlags::IN)).collect();
    let limit = limit.map(Timespec::try_from).transpose()?;
    rustix::io::retry_on_intr(|| poll(&mut asked, limit.as_ref()))?;
    Ok(asked.iter().position(|source| !source.revents().is_empty()))
}

impl Mailbox {
    pub fn open() -> XResult<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let (window, root) = (connection.generate_id()?, connection.setup().roots[screen].root);
        let listen = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &listen)?;
        Ok(Self { connection, window })
    }

    pub fn atom(&self, name: &str) -> XResult<Atom> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    /// What `wanted` makes of the first event that it takes, or `None` if none comes in time.
    pub fn receive<T>(&self, limit: Duration, wanted: impl Fn(Event) -> Option<T>) -> XResult<Option<T>> {
        let deadline = Deadline::after(limit);
        self.connection.flush()?;
        loop {
            while let Some(event) = self.connection.poll_for_event()? {
                if let Some(found) = wanted(event) {
                    return Ok(Some(found));
                }
            }
            if readable(&[self.connection.stream().as_fd()], Some(deadline.remaining()))?.is_none() {
                return Ok(None);
            }
        }
    }
}
