//! Keeps the last look at each target, for as long as the backend can prove that nothing has changed.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use crate::{GapCode, Look, Shield, Snapshot, Stamp, Target};

const TARGETS: usize = 16;

struct Kept {
    stamp: Stamp,
    shields: Vec<Shield>,
    snapshot: Arc<Snapshot>,
}

#[derive(Default)]
pub(crate) struct Cache {
    kept: Mutex<VecDeque<Kept>>,
    hits: AtomicU64,
}

impl Cache {
    /// `is_current` is asked without the lock, because it waits for the app.
    pub fn get(
        &self,
        look: &Look,
        is_current: impl FnOnce(&Snapshot, Stamp) -> bool,
    ) -> Option<Arc<Snapshot>> {
        let is_for_look = |kept: &&Kept| kept.snapshot.target == look.target && kept.shields == look.shields;
        let (snapshot, stamp) =
            self.kept.lock().iter().find(is_for_look).map(|kept| (kept.snapshot.clone(), kept.stamp))?;
        is_current(&snapshot, stamp).then(|| {
            self.hits.fetch_add(1, Ordering::Relaxed);
            snapshot
        })
    }

    /// `stamp` is from before the snapshot was read, so that a change during the read counts against it.
    pub fn put(&self, look: &Look, stamp: Option<Stamp>, snapshot: &Arc<Snapshot>) {
        self.forget(look.target);
        // What is missing because an app was slow, or had no tree yet, can arrive with no sign at all.
        let may_fill_in =
            |code: GapCode| code.leaves_search_unfinished() || code == GapCode::NoAccessibilityTree;
        if let Some(stamp) = stamp.filter(|_| !snapshot.gaps.iter().any(|gap| may_fill_in(gap.code))) {
            let mut kept = self.kept.lock();
            kept.push_front(Kept { stamp, shields: look.shields.clone(), snapshot: snapshot.clone() });
            kept.truncate(TARGETS);
        }
    }

    pub fn forget(&self, target: Target) {
        self.kept.lock().retain(|kept| kept.snapshot.target != target);
    }

    pub fn clear(&self) {
        self.kept.lock().clear();
    }

    pub fn hits(&self) -> u64 {
        self.hits.load(Ordering::Relaxed)
    }
}
