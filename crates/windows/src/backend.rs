use std::sync::{Arc, OnceLock};
use std::time::Instant;

use computer_use_core::{Activity, App, Arrangement, Backend, Check, ClipboardLoan, Code, Deadline, Error};
use computer_use_core::{Handle, Held, Image, Input, Layer, Performed, Pid, Point, Reader, Rect, Region};
use computer_use_core::{Result, Route, Scope, Semantic, Shortcuts, Stack, Stamp, Surface, TextState};
use computer_use_core::{Window, WindowId};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::place::Placed;
use crate::system::Subscription;
use crate::tree::{self, TreeReader};
use crate::uia::Uia;
use crate::workers::Workers;
use crate::{System, actions, apps, permissions, shortcuts, text};

pub struct WindowsBackend {
    pub(crate) system: Arc<dyn System>,
    pub(crate) workers: Workers,
    pub(crate) activity: Arc<Activity>,
    pub(crate) subscription: OnceLock<Option<Subscription>>,
    /// The UWP app that each frame last held, and when it started.
    pub(crate) hosted: Mutex<FxHashMap<WindowId, (Pid, u64)>>,
    pub(crate) last_click: Mutex<Option<(Point, Instant)>>,
}

#[cfg(windows)]
impl Default for WindowsBackend {
    fn default() -> Self {
        Self::new(Arc::new(crate::sys::Native))
    }
}

impl WindowsBackend {
    pub fn new(system: Arc<dyn System>) -> Self {
        Self {
            system,
            workers: Workers::default(),
            activity: Arc::default(),
            subscription: OnceLock::new(),
            hosted: Mutex::default(),
            last_click: Mutex::default(),
        }
    }

    fn uia(&self, pid: Pid, deadline: Deadline) -> Uia<'_> {
        Uia { backend: self, pid, deadline }
    }
}

impl Backend for WindowsBackend {
    fn checks(&self) -> Vec<Check> {
        let (system, displays) = (&*self.system, self.system.displays());
        let desktop = permissions::require_desktop(system).and_then(|()| self.all_windows());
        let automation = self.uia(system.own_pid(), Deadline::default()).attempt(|system| system.connect());
        let unstarted =
            |code| Error::new(Code::DesktopUnavailable, format!("UI Automation did not start: {code:#x}."));
        let automation = automation.and_then(|outcome| outcome.map_err(unstarted));
        let unheard =
            || Error::new(Code::Unsupported, "Windows sends no events, so changes are found by polling.");
        let events = self.subscribe().then(|| "Events arrive.".to_owned()).ok_or_else(unheard);
        let corner = displays.first().map(|&first| Rect { width: 1, height: 1, ..first });
        let capture =
            corner.ok_or_else(permissions::no_desktop).and_then(|area| self.picture_of_screen(area));
        vec![
            Check::of(
                "desktop",
                desktop.map(|all| format!("Displays: {}. Windows: {}.", displays.len(), all.len())),
            ),
            Check::of("accessibility", automation.map(|()| "UI Automation has started.".to_owned())),
            Check::of("events", events),
            Check::of("capture", capture.map(|_| "The screen can be copied.".to_owned())),
        ]
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.all_windows()
    }

    fn app(&self, pid: Pid) -> Result<App> {
        apps::describe(&*self.system, pid)
    }

    fn activity(&self) -> &Activity {
        &self.activity
    }

    fn reader(&self, family: &[Window], scope: Scope, deadline: Deadline) -> Result<Box<dyn Reader + '_>> {
        Ok(Box::new(TreeReader {
            uia: self.uia(family.first().map_or(0, |window| window.pid), deadline),
            family: family.to_vec(),
            scope,
            sieve: None,
            surfaces: Vec::new(),
            fetched: FxHashMap::default(),
        }))
    }

    /// Apps send no event for many changes. With no way to prove a window unchanged, every look reads it.
    fn stamp(&self, _: &[Window]) -> Option<Stamp> {
        None
    }

    fn is_unchanged(&self, _: &[Window], _: Stamp) -> bool {
        false
    }

    /// A position proves nothing, so an element that is known only by that has none.
    fn lasting_id(&self, element: &Handle) -> Option<String> {
        let placed: &Placed = element.native();
        placed.has_runtime_id.then(|| format!("{:?}", placed.id))
    }

    fn text_state(&self, field: &Handle, deadline: Deadline) -> Result<Option<TextState>> {
        let field: &Placed = field.native();
        let uia = self.uia(field.place.pid, deadline);
        tree::current(uia, field)?.map_or(Ok(None), |read| text::state(uia, &read))
    }

    fn shortcuts(&self, controls: &[Handle], deadline: Deadline) -> Result<Vec<Option<Shortcuts>>> {
        let of = |control: &Placed| shortcuts::of(self.uia(control.place.pid, deadline), control);
        controls.iter().map(|control| of(control.native())).collect()
    }

    fn perform(
        &self,
        element: &Handle,
        request: &Semantic,
        insist: bool,
        deadline: Deadline,
    ) -> Result<Performed> {
        let placed: &Placed = element.native();
        actions::perform(self.uia(placed.place.pid, deadline), placed, request, insist)
    }

    /// Messages posted to a window leave the state of the keys as it was, and most toolkits ignore them.
    fn input_routes(&self, window: &Window, _: &Input) -> Result<Vec<Route>> {
        self.require_reachable(window.pid).map(|()| vec![Route::GlobalHid])
    }

    fn activate(&self, window: &Window, _: Route) -> Result<()> {
        self.bring_forward(window)
    }

    fn has_keyboard(&self, window: &Window, _: Route) -> Result<bool> {
        Ok(self.is_foreground(window))
    }

    fn surface_at(&self, point: Point) -> Result<Option<Surface>> {
        Ok(self.find_surface(point))
    }

    fn send(&self, window: &Window, _: Route, input: &Input, _: Deadline) -> Result<&'static str> {
        self.send_input(window, input).map(|()| "SendInput")
    }

    fn garbles_keys(&self, field: &Handle) -> bool {
        field.native::<Placed>().garbles_keys
    }

    fn release(&self, held: Held) -> Result<()> {
        self.release_held(held)
    }

    fn arrange(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        self.arrange_window(window, wanted)
    }

    fn clipboard_text(&self, deadline: Deadline) -> Result<Option<String>> {
        self.copied_text(deadline)
    }

    fn set_clipboard_text(&self, text: &str) -> Result<()> {
        self.copy_text(text)
    }

    fn lend_clipboard(&self, text: &str, _: Pid) -> Result<Box<dyn ClipboardLoan + '_>> {
        Ok(Box::new(self.lend_text(text)?))
    }

    fn stack(&self) -> Result<Stack> {
        self.layers()
    }

    fn capture_screen(&self, area: Rect) -> Result<Image> {
        self.picture_of_screen(area)
    }

    fn capture_layer(&self, layer: &Layer, part: Rect, hidden: &Region) -> Result<(Image, Region)> {
        self.picture(layer, part, hidden)
    }
}
