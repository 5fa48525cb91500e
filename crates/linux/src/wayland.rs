//! Wayland tells no client about another's windows, so they are listed from the accessibility tree.

use std::hash::BuildHasher;
use std::time::Duration;

use computer_use_core::{Code, Deadline, Error, Pid, Result, Window, WindowId};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::apps::require_running;
use crate::atspi::{Bus, NativeStates};
use crate::dbus::Address;
use crate::roles::native;
use crate::tree::{TopLevel, top_levels};

/// An app that takes longer is listed as it last was.
const LISTING_PATIENCE: Duration = Duration::from_millis(300);

pub(crate) fn unsupported(what: &str) -> Error {
    let advice = "Reading, pressing and editing through accessibility work. For the rest, use an X11 session or `computer-use sandbox`.";
    Error::new(Code::Unsupported, format!("Wayland does not allow {what}. {advice}"))
}

/// Small enough to survive a JSON parser that has only floats.
pub(crate) fn window_id(top_level: &Address) -> WindowId {
    FxBuildHasher.hash_one(top_level) >> 24
}

pub(crate) fn is_popup(top: &TopLevel) -> bool {
    top.role == native::WINDOW || top.role == native::FRAME && top.name.is_empty()
}

#[derive(Default)]
pub(crate) struct WindowList(Mutex<FxHashMap<Address, Vec<Window>>>);

impl WindowList {
    pub fn windows(&self, bus: &Bus) -> Result<Vec<Window>> {
        let mut listed = FxHashMap::default();
        for (pid, root) in bus.registered(Deadline::default())? {
            let windows = match windows_of(bus, pid, &root) {
                Err(error) if error.code == Code::AppUnresponsive => {
                    self.0.lock().get(&root).cloned().unwrap_or_default()
                }
                Err(error) if error.code == Code::AppExited => continue,
                windows => windows?,
            };
            listed.insert(root, windows);
        }
        let mut windows: Vec<_> = listed.values().flatten().cloned().collect();
        windows.sort_by_key(|window| (!window.active, !window.modal, window.id));
        *self.0.lock() = listed;
        Ok(windows)
    }
}

fn windows_of(bus: &Bus, pid: Pid, root: &Address) -> Result<Vec<Window>> {
    require_running(pid)?;
    let deadline = Deadline::after(LISTING_PATIENCE);
    let peer = bus.peer(pid, root.clone(), deadline)?;
    let pipeline = peer.pipeline(deadline);
    let name = pipeline.get::<String>(root, "Accessible.Name");
    let (tops, name) = pipeline.run(async { (top_levels(&peer, &pipeline).await, name.await) })?;
    let describe = |top: TopLevel| Window {
        id: window_id(&top.address),
        pid,
        title: top.name,
        classes: name.iter().cloned().collect(),
        bounds: top.extents,
        active: top.states.contains(NativeStates::ACTIVE),
        minimized: top.states.contains(NativeStates::ICONIFIED),
        modal: top.states.contains(NativeStates::MODAL),
        owner: None,
    };
    Ok(tops.into_iter().filter(|top| !is_popup(top)).map(describe).collect())
}
