use std::collections::{HashMap, HashSet};
use std::sync::Weak;
use std::time::Duration;

use computer_use_core::{Pid, Point, Rect, WindowId};
use computer_use_fake::{Uid, World};
use computer_use_windows::system::{Event, Listener, NativeWindow, Process, ProcessEntry, Request};

use crate::Layout;

/// Processes that are not the world's apps. These too are above any real pid.
pub(crate) const HOST: Pid = 9_000_001;
pub const SHELL: Pid = 9_000_002;
pub const FRAME_HOST: Pid = 9_000_003;
const MEDIUM_INTEGRITY: u32 = 0x2000;
const HIGH_INTEGRITY: u32 = 0x3000;

/// Ways in which apps, or Windows, depart from the plain case. They apply to every app.
#[derive(Debug, Clone, Default)]
pub struct Quirks {
    /// In place of `Win32`.
    pub framework: Option<&'static str>,
    /// Each group is a web page with this address.
    pub page_url: Option<&'static str>,
    /// A list has elements only for the rows in view, and for those that a client has realised.
    pub virtual_rows: bool,
    pub no_row_count: bool,
    pub no_text_pattern: bool,
    /// Each window is drawn in a frame of ApplicationFrameHost's.
    pub hosted: bool,
    pub elevated: bool,
    /// Invoke does what it should and then reports that the element has gone, as in Qt.
    pub invoke_fails: bool,
    /// Only the process that sent the last input may change the foreground.
    pub foreground_lock: bool,
    /// No process may.
    pub menu_is_open_elsewhere: bool,
    pub prints_black: bool,
    pub stretched: bool,
    /// Of main windows, in place of `MainWindow`.
    pub class: Option<String>,
    /// Of fields, in place of `Edit`.
    pub field_class: Option<&'static str>,
    /// A field fails to give its value.
    pub value_fails: bool,
}

#[derive(Default)]
pub struct State {
    pub world: World,
    pub quirks: Quirks,
    pub locked: bool,
    pub secure_desktop: bool,
    pub layout: Layout,
    pub swapped_buttons: bool,
    pub double_click_time: Duration,
    pub displays: Vec<Rect>,
    /// Windows that are not the world's, in front of those.
    pub overlays: Vec<NativeWindow>,
    /// Controls of those: a dialog, an id and the control.
    pub dialog_items: Vec<(WindowId, i32, NativeWindow)>,
    /// Processes with no windows.
    pub helpers: Vec<ProcessEntry>,
    /// Calls that crossed to an app, by name.
    pub calls: Vec<&'static str>,
    /// How many elements apps have had to put in their answers.
    pub elements_sent: usize,
    /// How often a password field was asked for its text.
    pub password_reads: usize,
    pub requests: Vec<Request>,
    /// All that `SendInput` took.
    pub sent: Vec<Event>,
    /// The next `SendInput` takes only this many events.
    pub input_limit: Option<usize>,
    /// Virtual keys and mouse buttons.
    pub down: HashSet<u16>,
    pub pointer: Point,
    /// `None` is data that its owner will not supply.
    pub clipboard: Vec<(u32, Option<Vec<u8>>)>,
    /// How many more times another app is found to have it open.
    pub clipboard_refusals: usize,
    pub(crate) clipboard_changes: u32,
    pub(crate) pressed_at: Point,
    pub(crate) high_surrogate: Option<u16>,
    pub(crate) realized: HashMap<Uid, usize>,
    pub(crate) listener: Option<Weak<Listener>>,
}

impl State {
    pub(crate) fn standard() -> Self {
        let displays = vec![Rect::new(0, 0, 2560, 1440), Rect::new(-1920, -200, 1920, 1080)];
        Self { world: World::standard(), displays, ..Self::default() }
    }

    pub(crate) fn framework(&self) -> &'static str {
        self.quirks.framework.unwrap_or("Win32")
    }

    pub(crate) fn processes(&self) -> Vec<ProcessEntry> {
        let own = [(HOST, "python"), (SHELL, "explorer"), (FRAME_HOST, "ApplicationFrameHost")];
        let apps = self.world.apps.iter().filter(|(_, app)| app.running).map(|(&pid, app)| {
            match app.name.as_str() {
                "Terminal" => (pid, "WindowsTerminal"),
                name => (pid, name),
            }
        });
        let entry = |(pid, name)| ProcessEntry { pid, parent: SHELL, file: format!("{name}.exe") };
        own.into_iter().chain(apps).map(entry).chain(self.helpers.clone()).collect()
    }

    pub(crate) fn process(&self, pid: Pid) -> Option<Process> {
        let (entry, app) =
            (self.processes().into_iter().find(|entry| entry.pid == pid)?, self.world.apps.get(&pid));
        let packaged = app.filter(|_| self.quirks.hosted);
        Some(Process {
            started: pid.into(),
            executable: Some(format!("C:\\Simulated\\{}", entry.file)),
            model_id: packaged.map(|app| format!("Example.{}_abcdefgh12345!App", app.name.replace(' ', ""))),
            integrity: Some(if app.is_some() && self.quirks.elevated {
                HIGH_INTEGRITY
            } else {
                MEDIUM_INTEGRITY
            }),
        })
    }

    pub(crate) fn is_hung(&self, pid: Pid) -> bool {
        self.world.apps.get(&pid).is_some_and(|app| app.running && app.frozen)
    }

    pub(crate) fn notify(&self, pid: Pid) {
        if let Some(listener) = self.listener.as_ref().and_then(Weak::upgrade) {
            listener(pid, false);
        }
    }
}
