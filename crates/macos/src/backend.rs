use std::sync::Arc;

use computer_use_core::{
    Activity, App, Backend, Check, Deadline, Handle, Image, Input, Modifiers, Performed, Pid,
};
use computer_use_core::{Arrangement, ClipboardLoan, Held};
use computer_use_core::{Layer, Rect, Region, Shortcuts, Stack};
use computer_use_core::{Point, Reader, Result, Route, Scope, Semantic, Stamp, Surface, TextState, Window};

use crate::apps::{self, Apps};
use crate::ax::Ax;
use crate::permissions::Permission;
use crate::place::Placed;
use crate::tree::TreeReader;
use crate::{System, clipboard, gestures, keys, text};

pub struct MacBackend {
    pub(crate) system: Arc<dyn System>,
    pub(crate) apps: Apps,
    pub(crate) activity: Arc<Activity>,
}

#[cfg(target_os = "macos")]
impl Default for MacBackend {
    fn default() -> Self {
        Self::new(Arc::new(crate::sys::Native::default()))
    }
}

impl MacBackend {
    pub fn new(system: Arc<dyn System>) -> Self {
        Self { system, apps: Apps::default(), activity: Arc::default() }
    }

    pub(crate) fn ax(&self, pid: Pid, deadline: Deadline) -> Ax<'_> {
        Ax { system: &*self.system, pid, deadline }
    }
}

impl Backend for MacBackend {
    fn checks(&self) -> Vec<Check> {
        let system = &*self.system;
        let desktop = self
            .all_windows()
            .map(|windows| format!("Displays: {}. Windows: {}.", system.displays().len(), windows.len()));
        let layout = keys::layer(system, Modifiers::empty())
            .map(|keys| format!("The layout has {} keys.", keys.len()));
        vec![
            Check::of("desktop", desktop),
            Permission::Accessibility.check(system),
            Permission::ScreenRecording.check(system),
            Check::of("keyboard", layout),
        ]
    }

    fn command_modifier(&self) -> Modifiers {
        Modifiers::META
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.all_windows()
    }

    fn windows_of(&self, pid: Pid, deadline: Deadline) -> Result<Vec<Window>> {
        self.current_windows(pid, deadline)
    }

    fn app(&self, pid: Pid) -> Result<App> {
        apps::describe(&*self.system, pid)
    }

    fn activity(&self) -> &Activity {
        &self.activity
    }

    fn reader(&self, family: &[Window], scope: Scope, deadline: Deadline) -> Result<Box<dyn Reader + '_>> {
        let ax = self.ax(family.first().map_or(0, |window| window.pid), deadline);
        Ok(Box::new(TreeReader { backend: self, ax, family: family.to_vec(), scope, waking: None }))
    }

    /// Apps send no notification for many changes, and macOS reports drawing only to a screen recorder.
    /// With no way to prove a window unchanged, every look reads it.
    fn stamp(&self, _: &[Window]) -> Option<Stamp> {
        None
    }

    fn is_unchanged(&self, _: &[Window], _: Stamp) -> bool {
        false
    }

    fn text_state(&self, field: &Handle, deadline: Deadline) -> Result<Option<TextState>> {
        let field: &Placed = field.native();
        text::state(self.ax(field.place.pid, deadline), &field.element)
    }

    fn shortcuts(&self, controls: &[Handle], deadline: Deadline) -> Result<Vec<Option<Shortcuts>>> {
        let of =
            |Placed { element, place }: &Placed| crate::shortcuts::of(self.ax(place.pid, deadline), element);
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
        self.request(self.ax(placed.place.pid, deadline), placed, request, insist)
    }

    fn input_routes(&self, window: &Window, input: &Input) -> Result<Vec<Route>> {
        self.routes(window, input)
    }

    fn activate(&self, window: &Window, _: Route) -> Result<()> {
        self.bring_forward(window.pid, window.id)
    }

    fn has_keyboard(&self, window: &Window, _: Route) -> Result<bool> {
        self.is_key_window(window.pid, window.id)
    }

    fn surface_at(&self, point: Point) -> Result<Option<Surface>> {
        self.find_surface(point)
    }

    fn send(&self, window: &Window, route: Route, input: &Input, _: Deadline) -> Result<&'static str> {
        self.send_input(window, route, input)
    }

    fn release(&self, held: Held) -> Result<()> {
        self.post(&gestures::release(held, self.system.button_presses()), None)
    }

    fn arrange(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        self.arrange_window(window, wanted)
    }

    fn clipboard_text(&self, _: Deadline) -> Result<Option<String>> {
        Ok(clipboard::text(&*self.system))
    }

    fn set_clipboard_text(&self, text: &str) -> Result<()> {
        clipboard::set_text(&*self.system, text)
    }

    fn lend_clipboard(&self, text: &str, _: Pid) -> Result<Box<dyn ClipboardLoan + '_>> {
        Ok(Box::new(clipboard::Loan::of(&*self.system, text)?))
    }

    fn stack(&self) -> Result<Stack> {
        self.layers()
    }

    fn capture_screen(&self, area: Rect) -> Result<Image> {
        self.picture_of_screen(area)
    }

    fn capture_layer(&self, layer: &Layer, _: Rect, _: &Region) -> Result<(Image, Region)> {
        Ok((self.picture(&layer.window)?, Region::default()))
    }
}
