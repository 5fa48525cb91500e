use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashMap;

use crate::{Pid, Result};

/// Counts the events that each app sends, so that callers can wait for the next one.
///
/// Events are only a reason to look again. No toolkit sends one for every change.
#[derive(Default)]
pub struct Activity {
    counts: Mutex<Counts>,
    changed: Condvar,
}

#[derive(Default)]
struct Counts {
    desktop: u64,
    apps: FxHashMap<Pid, u64>,
}

impl Counts {
    fn of(&self, pid: Pid) -> u64 {
        self.desktop + self.apps.get(&pid).unwrap_or(&0)
    }
}

impl Activity {
    pub fn note(&self, pid: Pid) {
        *self.counts.lock().apps.entry(pid).or_default() += 1;
        self.changed.notify_all();
    }

    /// Notes an event that may concern any app, such as a window opening.
    pub fn note_desktop(&self) {
        self.counts.lock().desktop += 1;
        self.changed.notify_all();
    }

    pub fn count(&self, pid: Pid) -> u64 {
        self.counts.lock().of(pid)
    }

    /// Returns the count as soon as it differs from `seen`, or after `timeout`.
    pub fn wait(&self, pid: Pid, seen: u64, timeout: Duration) -> u64 {
        let mut counts = self.counts.lock();
        self.changed.wait_while_for(&mut counts, |counts| counts.of(pid) == seen, timeout);
        counts.of(pid)
    }

    /// Tests `condition` after each event until it holds, and says whether it did within `timeout`.
    pub fn until(
        &self,
        pid: Pid,
        timeout: Duration,
        mut condition: impl FnMut() -> Result<bool>,
    ) -> Result<bool> {
        const LOOK_AGAIN_UNPROMPTED: Duration = Duration::from_millis(10);
        let end = Instant::now() + timeout;
        loop {
            let seen = self.count(pid);
            if condition()? {
                return Ok(true);
            }
            let Some(left) = end.checked_duration_since(Instant::now()) else { return Ok(false) };
            self.wait(pid, seen, left.min(LOOK_AGAIN_UNPROMPTED));
        }
    }
}
