use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Weak;
use std::time::Instant;

use computer_use_core::{Pid, Point, Rect, WindowId};
use computer_use_fake::World;
use computer_use_macos::system::{Bundle, Event, PasteboardItem, Process, ServerWindow};
use parking_lot::Mutex;

use crate::Layout;

/// Processes that are not the world's apps. These too are above any real pid.
pub(crate) const HOST: Pid = 9_000_001;
pub(crate) const DOCK: Pid = 9_000_002;
pub(crate) const WINDOW_SERVER: Pid = 9_000_003;
pub const PANEL_SERVICE: Pid = 9_000_004;

pub(crate) type Listener = Mutex<Box<dyn Fn() + Send>>;

/// Ways in which apps depart from plain AppKit. They apply to every app.
#[derive(Debug, Clone, Default)]
pub struct Quirks {
    /// A table keeps one element for each place in view, and gives it whichever row is there.
    pub recycled_rows: bool,
    pub no_visible_rows: bool,
    pub unmasked_passwords: bool,
    /// Reading this attribute throws in the app, which fails a whole batch.
    pub throwing_attribute: Option<&'static str>,
    /// Each group lists its window as a child.
    pub looping_tree: bool,
    /// A menu is nobody's child, so it is found only on the screen, as a table's context menu is.
    pub detached_menus: bool,
    pub no_window_ids: bool,
    /// Dialogs are drawn and answered for by another process, as file panels are.
    pub remote_dialogs: bool,
    /// A window's content is a page, which is built a while after a client sets this attribute.
    pub page_switch: Option<&'static str>,
    pub ignores_activation: bool,
    /// Posted events vanish, as they do without permission.
    pub drops_events: bool,
}

pub struct State {
    pub world: World,
    pub quirks: Quirks,
    pub trusted: bool,
    pub may_capture: bool,
    pub layout: Option<Layout>,
    /// Each display, and its pixels to a point.
    pub displays: Vec<(Rect, u32)>,
    /// Drawn above every app.
    pub overlays: Vec<ServerWindow>,
    pub minimized: Vec<WindowId>,
    /// In place of an app's usual one.
    pub executables: HashMap<Pid, PathBuf>,
    /// Processes with no windows, and their parents.
    pub helpers: HashMap<Pid, (Pid, Process)>,
    /// Round trips to apps, by the name of the call.
    pub calls: Vec<&'static str>,
    /// How many elements apps have had to put in their answers.
    pub elements_sent: usize,
    /// Each attribute that was set and each action that was performed.
    pub requests: Vec<String>,
    /// Each event, and the pid if it was posted to one.
    pub posted: Vec<(Event, Option<Pid>)>,
    pub pasteboard: Vec<PasteboardItem>,
    pub(crate) pasteboard_changes: isize,
    pub(crate) pointer: Point,
    pub(crate) pressed_at: Option<(Point, u32)>,
    pub(crate) presses: u32,
    pub(crate) page_due: Option<Instant>,
    pub(crate) listeners: Vec<(Pid, Weak<Listener>)>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            world: World::standard(),
            quirks: Quirks::default(),
            trusted: true,
            may_capture: true,
            layout: Some(Layout::Us),
            displays: vec![(Rect::new(0, 0, 1728, 1117), 2), (Rect::new(-1920, -200, 1920, 1080), 1)],
            overlays: Vec::new(),
            minimized: Vec::new(),
            executables: HashMap::new(),
            helpers: HashMap::new(),
            calls: Vec::new(),
            elements_sent: 0,
            requests: Vec::new(),
            posted: Vec::new(),
            pasteboard: Vec::new(),
            pasteboard_changes: 0,
            pointer: Point::default(),
            pressed_at: None,
            presses: 0,
            page_due: None,
            listeners: Vec::new(),
        }
    }
}

impl State {
    fn name_of(&self, pid: Pid) -> Option<&str> {
        match pid {
            HOST => Some("Host Terminal"),
            DOCK => Some("Dock"),
            WINDOW_SERVER => Some("WindowServer"),
            PANEL_SERVICE => Some("com.apple.appkit.xpc.openAndSavePanelService"),
            _ => self.world.apps.get(&pid).filter(|app| app.running).map(|app| app.name.as_str()),
        }
    }

    pub(crate) fn process(&self, pid: Pid) -> Option<Process> {
        let Some(name) = self.name_of(pid) else {
            return self.helpers.get(&pid).map(|(_, process)| process.clone());
        };
        let usual = || format!("/Simulated/{name}.app/Contents/MacOS/{name}").into();
        Some(Process {
            started: pid.into(),
            command: name.chars().take(15).collect(),
            executable: Some(self.executables.get(&pid).cloned().unwrap_or_else(usual)),
            session: Some(1),
            ..Process::default()
        })
    }

    pub(crate) fn bundle(&self, pid: Pid) -> Option<Bundle> {
        let name = self.name_of(pid).filter(|_| pid != WINDOW_SERVER)?;
        let vendor = if matches!(name, "Terminal" | "Dock") { "com.apple" } else { "org.example" };
        Some(Bundle {
            id: Some(format!("{vendor}.{}", name.replace(' ', ""))),
            name: Some(name.to_owned()),
            path: Some(format!("/Simulated/{name}.app").into()),
            regular: self.world.apps.contains_key(&pid),
        })
    }

    pub(crate) fn is_hung(&self, pid: Pid) -> bool {
        self.world.apps.get(&pid).is_some_and(|app| app.running && app.frozen)
    }

    pub(crate) fn notify(&self, pid: Pid) {
        let listeners = self.listeners.iter().filter(|(observed, _)| *observed == pid);
        listeners.filter_map(|(_, listener)| listener.upgrade()).for_each(|listener| listener.lock()());
    }
}
