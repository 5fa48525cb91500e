//! What the window server is drawing, which it says whether or not an app answers.

use computer_use_core::{Code, Error, Layer, Pid, Point, Rect, Region, Result, Stack, Surface, Window};

use crate::MacBackend;
use crate::system::ServerWindow;
use crate::windows::GLANCE;

/// The levels of CGWindowLevel.h.
pub(crate) mod layer {
    pub const NORMAL: i32 = 0;
    pub const MODAL_PANEL: i32 = 8;
    pub const DOCK: i32 = 20;
    pub const MENU_BAR: i32 = 24;
    pub const STATUS: i32 = 25;
    pub const POP_UP_MENU: i32 = 101;
    pub const CURSOR: i32 = i32::MAX - 17;
}

impl MacBackend {
    pub(crate) fn server_windows(&self, on_screen_only: bool) -> Result<Vec<ServerWindow>> {
        let mut windows = self.system.server_windows(on_screen_only).ok_or_else(|| {
            let message = "There is no window server. Run this from a graphical login session, not over SSH.";
            Error::new(Code::DesktopUnavailable, message)
        })?;
        windows.retain(|window| {
            window.alpha > 0.0
                && !window.bounds.is_empty()
                && (layer::NORMAL..layer::CURSOR).contains(&window.layer)
        });
        Ok(windows)
    }

    /// Front first. A file panel is given as the window of the app that it was opened for.
    pub(crate) fn on_screen(&self) -> Result<Screen> {
        let mut windows = self.server_windows(true)?;
        let mut pids: Vec<_> = windows.iter().map(|window| window.pid).collect();
        pids.sort_unstable();
        pids.dedup();
        pids.retain(|&pid| self.apps.get(&*self.system, pid).is_ok_and(|app| app.is_panel_service));
        let hosts: Vec<_> = windows.iter().filter(|window| !pids.contains(&window.pid)).cloned().collect();
        let mut panels = Vec::new();
        // A panel whose app cannot be told stays in the list, since it covers what is under it.
        windows.retain(|panel| {
            let host = hosts.iter().find(|host| pids.contains(&panel.pid) && host.bounds == panel.bounds);
            panels.extend(host.map(|host| Panel { service: panel.pid, host: host.pid }));
            host.is_none()
        });
        Ok(Screen { windows, panels })
    }

    pub(crate) fn layers(&self) -> Result<Stack> {
        let (listed, displays) = (self.all_windows()?, self.system.displays());
        // The Dock's window spans its display and is clear. The menu bar's belongs to no app.
        let is_furniture = |drawn: &ServerWindow| {
            drawn.layer == layer::MENU_BAR || (drawn.layer == layer::DOCK && displays.contains(&drawn.bounds))
        };
        let layers =
            self.on_screen()?.windows.into_iter().filter(|drawn| !is_furniture(drawn)).map(|drawn| {
                let is_solid = drawn.alpha >= 1.0
                    && (drawn.layer <= layer::MODAL_PANEL || drawn.layer == layer::POP_UP_MENU);
                let ServerWindow { id, pid, title, bounds, .. } = drawn;
                let known = listed.iter().find(|window| window.id == id);
                let window = Window {
                    bounds,
                    ..known.cloned().unwrap_or(Window { id, pid, title, ..Window::default() })
                };
                let solid = if is_solid { bounds.into() } else { Region::default() };
                Layer { surface: id, window, popup: known.is_none(), bounds, solid }
            });
        let layers = layers.collect();
        Ok(Stack { screen: displays.into_iter().reduce(Rect::union).unwrap_or_default(), layers })
    }

    pub(crate) fn find_surface(&self, point: Point) -> Result<Option<Surface>> {
        if !self.system.displays().iter().any(|display| display.contains(point)) {
            return Ok(None);
        }
        let screen = self.on_screen()?;
        let mut under = screen.windows.iter().filter(|window| window.bounds.contains(point)).peekable();
        // The Dock and other overlays span the screen and let clicks through. Only a hit test knows.
        let is_raised = under.peek().is_some_and(|top| top.layer > layer::NORMAL);
        let hit = is_raised.then(|| self.pid_at(point)).flatten().map(|pid| screen.owner(pid));
        let top = under.find(|window| match (window.layer, hit) {
            (layer::NORMAL | layer::MENU_BAR, _) => true,
            (_, Some(pid)) => pid == window.pid,
            (layer, None) => layer != layer::DOCK,
        });
        Ok(top.map(|top| {
            // The window server draws the menu bar for the app in front.
            let pid = hit.filter(|_| top.layer == layer::MENU_BAR).unwrap_or(top.pid);
            let is_listed = self.glance_at(pid, &screen, None).iter().any(|window| window.id == top.id);
            Surface { pid, window: is_listed.then_some(top.id) }
        }))
    }

    fn pid_at(&self, point: Point) -> Option<Pid> {
        let element = self.system.element_at(&self.system.system_wide(), point, GLANCE).ok()?;
        self.system.pid_of(&element).ok()
    }
}

pub(crate) struct Screen {
    pub windows: Vec<ServerWindow>,
    panels: Vec<Panel>,
}

struct Panel {
    service: Pid,
    host: Pid,
}

impl Screen {
    /// The app that a process is drawing for: itself, unless it is a file panel's.
    pub fn owner(&self, pid: Pid) -> Pid {
        self.panels.iter().find(|panel| panel.service == pid).map_or(pid, |panel| panel.host)
    }

    pub fn shows_panel_of(&self, pid: Pid) -> bool {
        self.panels.iter().any(|panel| panel.host == pid)
    }

    pub fn of(&self, pid: Pid) -> impl Iterator<Item = &ServerWindow> + Clone {
        self.windows.iter().filter(move |window| window.pid == pid)
    }

    /// Those at the levels of documents, palettes and dialogs.
    pub fn windows_of(&self, pid: Pid) -> impl Iterator<Item = &ServerWindow> {
        self.of(pid).filter(|window| window.layer <= layer::MODAL_PANEL)
    }

    pub fn menus_of(&self, pid: Pid) -> impl Iterator<Item = &ServerWindow> {
        self.of(pid).filter(|window| window.layer == layer::POP_UP_MENU)
    }
}
