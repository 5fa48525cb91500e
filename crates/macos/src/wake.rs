//! Chromium builds the tree of a page only once a client has asked for it, and takes seconds to.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use computer_use_core::Result;

use crate::MacBackend;
use crate::apps::Known;
use crate::ax::Ax;
use crate::system::{Element, Value};
use crate::toolkit::Toolkit;

/// Chromium waits two seconds before it acts on the request.
const WAKING: Duration = Duration::from_secs(4);
const LOOK_AGAIN_UNPROMPTED: Duration = Duration::from_millis(100);
/// A page is near the top of its window's tree.
const SEARCHED_NODES: usize = 300;

#[derive(Clone, Copy, Default)]
pub(crate) enum Wake {
    #[default]
    NotAsked,
    DueBy(Instant),
    Awake,
}

impl MacBackend {
    /// Waits for the page in `window`, and says whether the deadline came while it may still appear.
    pub(crate) fn wake(&self, ax: Ax, app: &Known, window: &Element) -> Result<bool> {
        let switch = match app.toolkit {
            Toolkit::Electron => "AXManualAccessibility",
            Toolkit::Chromium => "AXEnhancedUserInterface",
            Toolkit::AppKit | Toolkit::Other => return Ok(false),
        };
        let due = {
            let mut wake = app.wake.lock();
            match *wake {
                Wake::Awake => return Ok(false),
                Wake::DueBy(due) => due,
                Wake::NotAsked => {
                    // Asking again would restart the wait, and the status is an error even when it works.
                    _ = ax.system.set(&ax.application(), switch, &Value::Bool(true), ax.timeout());
                    let due = Instant::now() + WAKING;
                    *wake = Wake::DueBy(due);
                    due
                }
            }
        };
        // The other half is for the walk.
        let give_up = Instant::now() + ax.deadline.remaining() / 2;
        loop {
            let seen = self.activity.count(ax.pid);
            if Instant::now() >= due || holds_page(ax, window)? {
                *app.wake.lock() = Wake::Awake;
                return Ok(false);
            }
            let Some(left) = give_up.checked_duration_since(Instant::now()) else { return Ok(true) };
            self.activity.wait(ax.pid, seen, left.min(LOOK_AGAIN_UNPROMPTED));
        }
    }
}

fn holds_page(ax: Ax, window: &Element) -> Result<bool> {
    let mut queue = VecDeque::from([window.clone()]);
    for _ in 0..SEARCHED_NODES {
        let Some(element) = queue.pop_front() else { break };
        let Some(read) = ax.read(&element, &["AXRole", "AXChildren"])? else { continue };
        let children = read["AXChildren"].elements();
        if read.role() == "AXWebArea" && !children.is_empty() {
            return Ok(true);
        }
        queue.extend(children);
    }
    Ok(false)
}
