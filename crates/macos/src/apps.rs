//! Processes, and what the backend remembers of each.

use std::path::Path;
use std::sync::Arc;

use computer_use_core::{App, Error, Pid, Result};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::System;
use crate::ax_windows::AppWindows;
use crate::system::{Process, Subscription};
use crate::toolkit::Toolkit;
use crate::wake::Wake;

/// Draws the open and save panels of other apps, over a blank window of theirs.
const PANEL_SERVICE: &str = "com.apple.appkit.xpc.openAndSavePanelService";

pub(crate) fn running(system: &dyn System, pid: Pid) -> Result<Process> {
    system.process(pid).filter(|process| !process.zombie).ok_or_else(|| Error::exited(pid))
}

pub(crate) fn describe(system: &dyn System, pid: Pid) -> Result<App> {
    let (process, bundle) = (running(system, pid)?, system.bundle(pid).unwrap_or_default());
    let program = program_name(&process);
    // The folder's name is the same in every language, and is what `open -a` takes.
    let folder = bundle.path.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into());
    let name = bundle.name.filter(|name| !name.is_empty()).unwrap_or_else(|| program.clone());
    let mut ids: Vec<String> =
        [bundle.id, Some(program), folder, Some(name.clone())].into_iter().flatten().collect();
    ids.dedup();
    // A terminal controls one session only, so a child in another session has a terminal of its own.
    let mut children = system.children(pid).into_iter().filter_map(|child| system.process(child));
    Ok(App {
        pid,
        started: process.started,
        name,
        ids,
        hosts_terminal: children.any(|child| child.has_terminal && child.session != process.session),
        executable: process.executable.map(|path| path.to_string_lossy().into()),
    })
}

fn program_name(process: &Process) -> String {
    let file = process.executable.as_deref().and_then(Path::file_name);
    file.map_or_else(|| process.command.clone(), |name| name.to_string_lossy().into())
}

/// What is kept for as long as a process runs.
pub(crate) struct Known {
    started: u64,
    pub is_panel_service: bool,
    pub toolkit: Toolkit,
    pub subscription: Mutex<Option<Subscription>>,
    pub wake: Mutex<Wake>,
    /// Its last answer, which stands in while it gives none.
    pub windows: Mutex<AppWindows>,
}

#[derive(Default)]
pub(crate) struct Apps(Mutex<FxHashMap<Pid, Arc<Known>>>);

impl Apps {
    pub fn get(&self, system: &dyn System, pid: Pid) -> Result<Arc<Known>> {
        let process = running(system, pid)?;
        if let Some(known) = self.0.lock().get(&pid).filter(|known| known.started == process.started) {
            return Ok(known.clone());
        }
        let known = Arc::new(Known {
            started: process.started,
            is_panel_service: program_name(&process) == PANEL_SERVICE,
            toolkit: process.executable.as_deref().map_or(Toolkit::Other, Toolkit::of),
            subscription: Mutex::default(),
            wake: Mutex::default(),
            windows: Mutex::default(),
        });
        let mut apps = self.0.lock();
        apps.retain(|&pid, known| system.process(pid).is_some_and(|now| now.started == known.started));
        Ok(apps.entry(pid).or_insert(known).clone())
    }
}
