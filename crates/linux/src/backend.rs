use std::sync::Arc;

use computer_use_core::{
    Activity, App, Backend, Check, Deadline, Handle, Image, Input, Performed, Pid, Point,
};
use computer_use_core::{Arrangement, ClipboardLoan, Held};
use computer_use_core::{Layer, Rect, Region, Shortcuts, Stack};
use computer_use_core::{Reader, Result, Route, Scope, Semantic, Stamp, Surface, TextState, Window};
use parking_lot::Mutex;

use crate::atspi::Bus;
use crate::clipboard::{self, Holder};
use crate::tree::{Object, TreeReader};
use crate::x11::{Display, attempt};
use crate::{actions, apps, capture, checks, cover, freshness, input, text, wayland};
use crate::{held, keyboard};

const INPUT: &str = "pointer and key input";
const CLIPBOARD: &str = "the clipboard";

/// Connects on first use, and again if the desktop has been restarted since.
#[derive(Default)]
pub struct LinuxBackend {
    display: Mutex<Option<Arc<Display>>>,
    bus: Mutex<Option<Arc<Bus>>>,
    wayland_windows: wayland::WindowList,
    activity: Arc<Activity>,
    clipboard_holder: Vec<String>,
}

fn connected<T>(
    slot: &Mutex<Option<Arc<T>>>,
    is_up: fn(&T) -> bool,
    connect: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let mut slot = slot.lock();
    match slot.as_ref().filter(|connection| is_up(connection)) {
        Some(connection) => Ok(connection.clone()),
        None => Ok(slot.insert(Arc::new(connect()?)).clone()),
    }
}

impl LinuxBackend {
    /// `clipboard_holder` is a command that calls [`crate::hold_clipboard`].
    pub fn new(clipboard_holder: Vec<String>) -> Self {
        Self { clipboard_holder, ..Self::default() }
    }

    pub(crate) fn display_unless_wayland(&self) -> Result<Option<Arc<Display>>> {
        if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty()) {
            return Ok(None);
        }
        let display = connected(
            &self.display,
            |display| display.events.is_connected(),
            || Display::connect(&self.activity),
        )?;
        Ok((!display.is_xwayland).then_some(display))
    }

    /// The display, for something that only X11 allows.
    pub(crate) fn x11(&self, what: &str) -> Result<Arc<Display>> {
        self.display_unless_wayland()?.ok_or_else(|| wayland::unsupported(what))
    }

    pub(crate) fn bus(&self) -> Result<Arc<Bus>> {
        connected(
            &self.bus,
            |bus| bus.events.is_connected(),
            || {
                let display = self.display_unless_wayland().ok().flatten();
                Bus::connect(display.and_then(|display| display.accessibility_bus()), &self.activity)
            },
        )
    }
}

impl Backend for LinuxBackend {
    fn checks(&self) -> Vec<Check> {
        checks::checks(self)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        match self.display_unless_wayland()? {
            Some(display) => display.windows(),
            None => self.wayland_windows.windows(&*self.bus()?),
        }
    }

    fn windows_of(&self, pid: Pid, _: Deadline) -> Result<Vec<Window>> {
        // A plug-in or a portal shows its dialog from a process of its own.
        let mut windows = self.windows()?;
        let own: Vec<_> = windows.iter().filter(|window| window.pid == pid).map(|window| window.id).collect();
        windows.retain(|window| window.pid == pid || window.owner.is_some_and(|owner| own.contains(&owner)));
        Ok(windows)
    }

    fn app(&self, pid: Pid) -> Result<App> {
        apps::app(pid)
    }

    fn activity(&self) -> &Activity {
        &self.activity
    }

    fn reader(&self, family: &[Window], scope: Scope, deadline: Deadline) -> Result<Box<dyn Reader + '_>> {
        family.iter().take(1).try_for_each(|window| apps::require_running(window.pid))?;
        Ok(Box::new(TreeReader::new(self, family, scope, deadline)))
    }

    fn catch_up(&self, pid: Pid) -> bool {
        freshness::catch_up(self, pid)
    }

    fn stamp(&self, family: &[Window]) -> Option<Stamp> {
        freshness::stamp(self, family)
    }

    fn is_unchanged(&self, family: &[Window], stamp: Stamp) -> bool {
        freshness::is_unchanged(self, family, stamp).is_some()
    }

    fn lasting_id(&self, element: &Handle) -> Option<String> {
        let Object { address, part, .. } = element.native();
        Some(format!("{}{} {part:?}", address.bus, address.path))
    }

    fn text_state(&self, field: &Handle, deadline: Deadline) -> Result<Option<TextState>> {
        let object: &Object = field.native();
        let pipeline = object.peer.pipeline(deadline);
        pipeline.run(async { text::state(&object.peer, &pipeline, &object.locate(&pipeline).await?).await })
    }

    fn is_covered(&self, element: &Handle, deadline: Deadline) -> Result<bool> {
        let object: &Object = element.native();
        let pipeline = object.peer.pipeline(deadline);
        Ok(object.context.in_web
            && pipeline.run(cover::is_covered(&pipeline, &object.address))? == Some(true))
    }

    fn shortcuts(&self, controls: &[Handle], deadline: Deadline) -> Result<Vec<Option<Shortcuts>>> {
        crate::shortcuts::shortcuts(controls, deadline)
    }

    fn perform(
        &self,
        element: &Handle,
        request: &Semantic,
        insist: bool,
        deadline: Deadline,
    ) -> Result<Performed> {
        actions::perform(element.native(), request, insist, deadline)
    }

    fn input_routes(&self, _: &Window, _: &Input) -> Result<Vec<Route>> {
        self.x11(INPUT).map(|_| vec![Route::GlobalHid])
    }

    fn activate(&self, window: &Window, _: Route) -> Result<()> {
        self.x11(INPUT)?.activate(window)
    }

    fn has_keyboard(&self, window: &Window, _: Route) -> Result<bool> {
        self.x11(INPUT)?.has_keyboard(window)
    }

    fn surface_at(&self, point: Point) -> Result<Option<Surface>> {
        self.x11(INPUT)?.surface_at(point)
    }

    fn send(&self, window: &Window, _: Route, input: &Input, deadline: Deadline) -> Result<&'static str> {
        apps::require_running(window.pid)?;
        input::send(&*self.x11(INPUT)?, window, input, deadline).map(|()| "XTEST")
    }

    fn misreads_keys(&self, window: &Window, text: &str) -> bool {
        // AWT keeps only 16 bits of a key's character.
        text.chars().any(|character| character.len_utf16() > 1) && apps::uses_awt(window.pid)
    }

    fn finish_input(&self, deadline: Deadline) -> Result<()> {
        attempt(|| keyboard::finish(&*self.x11(INPUT)?, deadline))
    }

    fn release(&self, held: Held) -> Result<()> {
        attempt(|| held::release(&*self.x11(INPUT)?, held))
    }

    fn arrange(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        self.x11("arranging windows")?.arrange(window, wanted)
    }

    fn clipboard_text(&self, deadline: Deadline) -> Result<Option<String>> {
        self.x11(CLIPBOARD).and_then(|_| clipboard::text(deadline))
    }

    fn set_clipboard_text(&self, text: &str) -> Result<()> {
        self.x11(CLIPBOARD).and_then(|_| Holder::start(&self.clipboard_holder, text, None)).map(drop)
    }

    fn lend_clipboard(&self, text: &str, reader: Pid) -> Result<Box<dyn ClipboardLoan + '_>> {
        self.x11(CLIPBOARD)?;
        Ok(Box::new(Holder::start(&self.clipboard_holder, text, Some(reader))?))
    }

    fn stack(&self) -> Result<Stack> {
        let display = self.x11("capture")?;
        attempt(|| display.stack())
    }

    fn is_ready_for_capture(&self, layer: &Layer) -> bool {
        self.x11("capture").is_ok_and(|display| display.backings.is_ready(&display, layer))
    }

    fn prepare_capture(&self, layer: &Layer, hidden: &Region, wait: bool) {
        // If this fails, the hidden parts are left out of the picture.
        _ = self.x11("capture").map(|display| display.backings.keep(&display, layer, hidden, wait));
    }

    fn holding_still(&self, job: &mut dyn FnMut(bool) -> Result<()>) -> Result<()> {
        let display = self.x11("capture")?;
        attempt(|| capture::holding_still(&display, || Ok(job(true)?)))
    }

    fn capture_screen(&self, area: Rect) -> Result<Image> {
        capture::screen(&*self.x11("capture")?, area)
    }

    fn capture_layer(&self, layer: &Layer, part: Rect, hidden: &Region) -> Result<(Image, Region)> {
        capture::layer(&*self.x11("capture")?, layer, part, hidden)
    }
}
