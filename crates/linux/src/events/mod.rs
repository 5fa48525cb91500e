//! Threads that listen to AT-SPI signals and X events.

mod apps;
mod windows;

use std::collections::VecDeque;
use std::os::fd::OwnedFd;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

pub(crate) use self::apps::AppEvents;
pub(crate) use self::windows::{WindowEvents, server_time};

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

/// The answers that a listener has seen lately. Once one is here, so is every event sent before it.
#[derive(Default)]
struct Answers {
    tokens: Mutex<VecDeque<u32>>,
    arrived: Condvar,
}

impl Answers {
    const KEPT: usize = 64;

    fn note(&self, token: u32) {
        let mut tokens = self.tokens.lock();
        tokens.push_front(token);
        tokens.truncate(Self::KEPT);
        self.arrived.notify_all();
    }

    fn wait_for(&self, token: u32, patience: Duration) -> bool {
        !self
            .arrived
            .wait_while_for(&mut self.tokens.lock(), |tokens| !tokens.contains(&token), patience)
            .timed_out()
    }
}
