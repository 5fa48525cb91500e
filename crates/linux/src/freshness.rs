//! Proof that a window has not changed.
//!
//! Accessibility events are not enough: scrolling moves cells and sends none. But what a person can see
//! cannot change without being drawn, and the X server reports all drawing. So a window is unchanged if it
//! is wholly in view, no window has moved, and its app has neither drawn nor sent an event.

use std::time::{Duration, Instant};

use computer_use_core::{Backend, Pid, Stamp, Window};

use crate::LinuxBackend;
use crate::atspi::Toolkit;
use crate::x11::Display;

/// An app that takes longer to answer is busy, and is simply read again.
const ANSWERS_WITHIN: Duration = Duration::from_millis(100);
/// A browser draws first, and updates its tree silently up to half a second later.
const BROWSER_CATCHES_UP_WITHIN: Duration = Duration::from_secs(1);

pub(crate) fn stamp(backend: &LinuxBackend, family: &[Window]) -> Option<Stamp> {
    let (display, pid) = (backend.display_unless_wayland().ok()??, family.first()?.pid);
    // Events are heard only from apps that have been read before.
    let peer = backend.bus().ok()?.known_peers(pid).pop()?;
    let stamp = Stamp { events: backend.activity().count(pid), taken: Instant::now() };
    let is_browser = matches!(peer.toolkit, Toolkit::Chromium | Toolkit::Gecko);
    let lag = if is_browser { BROWSER_CATCHES_UP_WITHIN } else { Duration::ZERO };
    (last_painted(&display, family)? + lag < stamp.taken).then_some(stamp)
}

pub(crate) fn is_unchanged(backend: &LinuxBackend, family: &[Window], stamp: Stamp) -> Option<()> {
    let (display, bus, main) =
        (backend.display_unless_wayland().ok()??, backend.bus().ok()?, family.first()?);
    let is_quiet = || {
        backend.activity().count(main.pid) == stamp.events
            && last_painted(&display, family).is_some_and(|when| when < stamp.taken)
    };
    let proved = is_quiet()
        && display.is_wholly_in_view(family).ok()?
        && display.answers_pings(main).ok()?
        && bus.known_peers(main.pid).iter().all(|peer| bus.events.catch_up(&peer.root, ANSWERS_WITHIN))
        && display.events.ping(main.id as u32).ok()?(ANSWERS_WITHIN)
        && is_quiet();
    proved.then_some(())
}

pub(crate) fn catch_up(backend: &LinuxBackend, pid: Pid) -> bool {
    backend.bus().is_ok_and(|bus| {
        let peers = bus.known_peers(pid);
        !peers.is_empty() && peers.iter().all(|peer| bus.events.catch_up(&peer.root, ANSWERS_WITHIN))
    })
}

fn last_painted(display: &Display, family: &[Window]) -> Option<Instant> {
    let times: Option<Vec<_>> =
        family.iter().map(|window| display.events.last_painted(window.id as u32)).collect();
    times?.into_iter().max()
}
