//! The apps, windows and widgets, and their life cycle.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::time::Instant;

use computer_use_core::{Error, Pid, Rect, Result, Window, WindowId};
use serde_json::{Value, json};

use crate::{Scene, Spec};

/// Above any real pid, so that a fake app is never mistaken for one of the caller's ancestors.
const FIRST_PID: Pid = 10_000_001;

/// Identifies a widget or a window, and is never reused.
pub type Uid = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Window(WindowId),
    Widget(Uid),
    /// A list and the index of one of its rows.
    Row(Uid, usize),
}

#[derive(Debug, Clone)]
pub struct Widget {
    /// `label`, `text`, `checked` and `enabled` in it are the current ones.
    pub spec: Spec,
    pub window: WindowId,
    pub parent: Option<Uid>,
    pub children: Vec<Uid>,
    pub visible: bool,
    /// In characters.
    pub selection: Range<usize>,
    /// The index of the first visible row.
    pub top: usize,
    pub selected_row: Option<usize>,
    pub(crate) renamed_rows: HashMap<usize, String>,
    pub(crate) presses: u64,
}

impl Widget {
    pub fn enabled(&self) -> bool {
        self.spec.enabled != Some(false)
    }

    pub fn row_text(&self, row: usize) -> String {
        self.renamed_rows.get(&row).cloned().unwrap_or_else(|| format!("Row {}", row + 1))
    }
}

#[derive(Debug, Clone)]
pub struct FakeWindow {
    pub id: WindowId,
    pub pid: Pid,
    pub title: String,
    pub bounds: Rect,
    /// Set for a dialog. Every dialog is modal.
    pub owner: Option<WindowId>,
    pub widgets: Vec<Uid>,
    pub focus: Option<Uid>,
    pub open_menu: Option<Uid>,
    pub minimized: bool,
}

#[derive(Debug, Clone)]
pub struct FakeApp {
    pub name: String,
    pub running: bool,
    /// It answers nothing, like a stopped process.
    pub frozen: bool,
    /// What really happened to it.
    pub journal: Vec<Value>,
}

#[derive(Debug, Default)]
pub struct World {
    pub apps: BTreeMap<Pid, FakeApp>,
    /// Front first. The first one has the keyboard.
    pub windows: Vec<FakeWindow>,
    pub widgets: HashMap<Uid, Widget>,
    pub clipboard: Option<String>,
    pub(crate) due_dialogs: Vec<(Instant, WindowId, Scene)>,
    last_uid: Uid,
}

impl World {
    pub fn launch(&mut self, name: &str, scene: &Scene) -> Pid {
        let pid = FIRST_PID + self.apps.len() as Pid;
        self.apps.insert(
            pid,
            FakeApp { name: name.to_owned(), running: true, frozen: false, journal: Vec::new() },
        );
        self.open_window(pid, scene, None);
        pid
    }

    /// Does what has fallen due. Call it before looking at the world.
    pub fn advance(&mut self) {
        let due: Vec<_> = self.due_dialogs.extract_if(.., |(when, ..)| *when <= Instant::now()).collect();
        for (_, owner, scene) in due {
            self.open_dialog(owner, &scene);
        }
    }

    /// Fails unless the app is running and answering.
    pub fn require_awake(&self, pid: Pid) -> Result<()> {
        match self.apps.get(&pid).filter(|app| app.running) {
            None => Err(Error::exited(pid)),
            Some(app) if app.frozen => Err(Error::unresponsive()),
            Some(_) => Ok(()),
        }
    }

    pub fn window(&self, id: WindowId) -> Option<&FakeWindow> {
        self.windows.iter().find(|window| window.id == id)
    }

    pub fn window_of(&self, part: Part) -> Option<&FakeWindow> {
        match part {
            Part::Window(id) => self.window(id),
            Part::Widget(uid) | Part::Row(uid, _) => self.window(self.widgets.get(&uid)?.window),
        }
    }

    pub fn window_list(&self) -> Vec<Window> {
        let describe = |(depth, window): (usize, &FakeWindow)| Window {
            id: window.id,
            pid: window.pid,
            title: window.title.clone(),
            bounds: window.bounds,
            active: depth == 0 && !window.minimized,
            minimized: window.minimized,
            modal: window.owner.is_some(),
            owner: window.owner,
            ..Window::default()
        };
        self.windows.iter().enumerate().map(describe).collect()
    }

    /// Brings a window to the front, with its dialogs above it.
    pub fn raise(&mut self, id: WindowId) {
        self.windows.sort_by_key(|window| window.id != id);
        self.window_mut(id).into_iter().for_each(|window| window.minimized = false);
        if let Some(dialog) = self.dialog_of(id) {
            self.raise(dialog);
        }
    }

    pub fn dialog_of(&self, id: WindowId) -> Option<WindowId> {
        self.windows.iter().find(|window| window.owner == Some(id)).map(|window| window.id)
    }

    pub(crate) fn window_mut(&mut self, id: WindowId) -> Option<&mut FakeWindow> {
        self.windows.iter_mut().find(|window| window.id == id)
    }

    pub(crate) fn record(&mut self, window: WindowId, event: Value) {
        let pid = self.window(window).map(|window| window.pid);
        if let Some(app) = pid.and_then(|pid| self.apps.get_mut(&pid)) {
            app.journal.push(event);
        }
    }

    pub(crate) fn open_dialog(&mut self, owner: WindowId, scene: &Scene) {
        if let Some(pid) = self.window(owner).map(|window| window.pid) {
            self.open_window(pid, scene, Some(owner));
            self.record(owner, json!({"event": "open", "title": scene.title}));
        }
    }

    fn open_window(&mut self, pid: Pid, scene: &Scene, owner: Option<WindowId>) {
        let id = self.new_uid();
        let offset = 40 * (self.windows.len() as i32 % 8);
        let bounds = Rect::new(20 + offset, 20 + offset, 640, if owner.is_some() { 240 } else { 800 });
        let widgets = scene.widgets.iter().map(|spec| self.build(spec, id, None)).collect();
        let title = scene.title.clone();
        self.windows.insert(
            0,
            FakeWindow {
                id,
                pid,
                title,
                bounds,
                owner,
                widgets,
                focus: None,
                open_menu: None,
                minimized: false,
            },
        );
    }

    pub(crate) fn build(&mut self, spec: &Spec, window: WindowId, parent: Option<Uid>) -> Uid {
        let uid = self.new_uid();
        let end = spec.text.chars().count();
        let widget = Widget {
            children: spec.widgets.iter().map(|child| self.build(child, window, Some(uid))).collect(),
            spec: Spec { widgets: Vec::new(), ..spec.clone() },
            window,
            parent,
            visible: true,
            selection: end..end,
            top: 0,
            selected_row: None,
            renamed_rows: HashMap::new(),
            presses: 0,
        };
        self.widgets.insert(uid, widget);
        uid
    }

    pub(crate) fn close(&mut self, id: WindowId) {
        let Some(window) = self.window(id).cloned() else { return };
        if window.owner.is_none() {
            return self.quit(window.pid);
        }
        self.record(id, json!({"event": "close", "title": window.title}));
        self.drop_windows(|other| other.id == id);
    }

    pub(crate) fn quit(&mut self, pid: Pid) {
        self.apps.entry(pid).and_modify(|app| app.running = false);
        self.drop_windows(|window| window.pid == pid);
    }

    fn drop_windows(&mut self, doomed: impl Fn(&FakeWindow) -> bool) {
        self.windows.retain(|window| !doomed(window));
        self.widgets.retain(|_, widget| self.windows.iter().any(|window| window.id == widget.window));
    }

    /// The widget of an app that has this id in its scene.
    pub(crate) fn named(&self, pid: Pid, id: &str) -> Option<Uid> {
        let is_apps = |widget: &Widget| self.window(widget.window).is_some_and(|window| window.pid == pid);
        self.widgets.iter().find(|(_, widget)| widget.spec.id == id && is_apps(widget)).map(|(&uid, _)| uid)
    }

    fn new_uid(&mut self) -> Uid {
        self.last_uid += 1;
        self.last_uid
    }
}
