//! All that is on the screen, sorted into windows and pop-ups.

use computer_use_core::{Layer, Point, Rect, Region, Result, Stack, Surface, Window, WindowId};

use crate::system::{NativeWindow, extended, style};
use crate::windows::CORE_WINDOW;
use crate::{WindowsBackend, permissions};

/// The parent of all top-level windows. It can have the foreground while none of them does.
const ROOT: &str = "#32769";
const MENUS: [&str; 2] = ["#32768", "ComboLBox"];
const DECORATIONS: [&str; 3] = ["tooltips_class32", "SysShadow", "MSO_BORDEREFFECT_WINDOW_CLASS"];
/// They look like tool windows, and policy has to be able to name them.
const SHELL: [&str; 4] = ["Shell_TrayWnd", "Shell_SecondaryTrayWnd", "Progman", CORE_WINDOW];

pub(crate) struct Drawn {
    pub native: NativeWindow,
    pub window: Window,
    pub popup: bool,
}

/// Front first, with minimized windows.
pub(crate) struct Screen {
    pub drawn: Vec<Drawn>,
}

fn is_popup(native: &NativeWindow, foreground: Option<WindowId>) -> bool {
    let (class, has_caption) = (native.class.as_str(), native.style & style::CAPTION == style::CAPTION);
    let is_slight = native.extended_style & (extended::TOOL | extended::NO_ACTIVATE) != 0
        || native.style & style::POPUP != 0 && native.title.is_empty();
    MENUS.contains(&class)
        || DECORATIONS.contains(&class)
        || is_slight && !has_caption && foreground != Some(native.id) && !SHELL.contains(&class)
}

impl WindowsBackend {
    pub(crate) fn screen(&self) -> Screen {
        let system = &*self.system;
        let (listed, foreground) = (system.top_windows(), system.foreground());
        // Start, search and notifications are above every app, and are not in the list.
        let mut ids = system.find_windows(None, CORE_WINDOW);
        ids.extend(foreground.filter(|id| !ids.contains(id)));
        ids.retain(|id| !listed.contains(id));
        let shown = ids.into_iter().chain(listed).filter(|&id| system.style(id) & style::VISIBLE != 0);
        let natives = shown
            .filter_map(|id| system.window(id))
            .filter(|n| !n.cloaked && n.class != ROOT && !n.bounds.is_empty());
        let natives: Vec<_> = natives.collect();
        let describe = |native: &NativeWindow| Drawn {
            window: self.describe_window(native, &natives, foreground),
            popup: is_popup(native, foreground),
            native: native.clone(),
        };
        Screen { drawn: natives.iter().map(describe).collect() }
    }

    pub(crate) fn whole_screen(&self) -> Result<Rect> {
        self.system.displays().into_iter().reduce(Rect::union).ok_or_else(permissions::no_desktop)
    }

    pub(crate) fn layers(&self) -> Result<Stack> {
        let layer = |Drawn { native, window, popup }: Drawn| {
            // Most pop-ups have room around them for a shadow.
            let is_solid = !native.see_through && (!popup || MENUS.contains(&native.class.as_str()));
            let solid = if is_solid { native.bounds.into() } else { Region::default() };
            Layer { surface: native.id, window, popup, bounds: native.bounds, solid }
        };
        let layers = self.screen().drawn.into_iter().filter(|drawn| !drawn.window.minimized).map(layer);
        Ok(Stack { screen: self.whole_screen()?, layers: layers.collect() })
    }

    pub(crate) fn find_surface(&self, point: Point) -> Option<Surface> {
        self.system.displays().iter().find(|display| display.contains(point))?;
        let (id, screen) = (self.system.window_at(point)?, self.screen());
        // The hit test looks through a disabled window, and a click does not.
        let blocks = |native: &NativeWindow| {
            native.style & style::DISABLED != 0 && !native.see_through && native.bounds.contains(point)
        };
        let drawn = screen.drawn.iter().find(|drawn| drawn.window.id == id || blocks(&drawn.native))?;
        Some(Surface { pid: drawn.window.pid, window: (!drawn.popup).then_some(drawn.window.id) })
    }
}

impl Screen {
    pub fn find(&self, id: WindowId) -> Option<&Drawn> {
        self.drawn.iter().find(|drawn| drawn.window.id == id)
    }

    /// The menus and lists that a family has open, back to front.
    pub fn popups_of(&self, family: &[Window]) -> Vec<WindowId> {
        let is_own = |drawn: &&Drawn| {
            let owners = std::iter::successors(drawn.window.owner, |&id| self.find(id)?.window.owner);
            let opener =
                owners.take(self.drawn.len()).find(|&id| self.find(id).is_none_or(|owner| !owner.popup));
            // A menu need not name its window, but is open only while that has the keyboard.
            let is_on_top = drawn.native.extended_style & extended::TOPMOST != 0;
            let opened = |window: &Window| opener.map_or(window.active && is_on_top, |id| id == window.id);
            family.iter().any(|window| window.pid == drawn.window.pid && opened(window))
        };
        let takes_input = |drawn: &&Drawn| {
            !DECORATIONS.contains(&drawn.native.class.as_str())
                && drawn.native.extended_style & extended::CLICK_THROUGH == 0
        };
        let popups = self.drawn.iter().rev().filter(|drawn| drawn.popup).filter(takes_input).filter(is_own);
        popups.map(|drawn| drawn.window.id).collect()
    }
}
