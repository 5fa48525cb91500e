//! The window manager.

use computer_use_core::{Arrangement, Rect, WindowId};
use computer_use_fake::{FakeWindow, Kind, Uid};
use computer_use_windows::system::{Event, MenuEntry, NativeWindow, WindowCommand, extended, style};

use crate::tree::Ui;
use crate::{FRAME_HOST, State};

/// Each is added to an id of the world's to number a window that the world does not have.
pub(crate) const POPUP: WindowId = 1_000_000;
pub(crate) const CONTROL: WindowId = 2_000_000;
pub(crate) const CONTENT: WindowId = 3_000_000;
/// It is invisible, and is on three sides.
const BORDER: i32 = 7;

impl State {
    pub(crate) fn foreground(&self) -> Option<WindowId> {
        self.world.windows.first().filter(|window| !window.minimized && !self.locked).map(|window| window.id)
    }

    pub(crate) fn set_foreground(&mut self, id: WindowId) -> bool {
        let is_allowed = !self.quirks.menu_is_open_elsewhere
            && (!self.quirks.foreground_lock || self.sent.last() == Some(&Event::Idle));
        if is_allowed && self.world.window(id).is_some_and(|window| !window.minimized) {
            self.world.raise(id);
        }
        is_allowed
    }

    /// Front first.
    pub(crate) fn top_windows(&self) -> Vec<NativeWindow> {
        let popups = self.world.windows.iter().filter_map(|window| self.popup(window));
        self.overlays
            .iter()
            .cloned()
            .chain(popups)
            .chain(self.world.windows.iter().map(|w| self.frame(w)))
            .collect()
    }

    fn frame(&self, window: &FakeWindow) -> NativeWindow {
        let bit = |holds: bool, bit| if holds { bit } else { 0 };
        let bounds = if window.minimized { Rect::new(-32000, -32000, 160, 28) } else { window.bounds };
        let main = self.quirks.class.as_deref().unwrap_or("MainWindow");
        let class = if window.owner.is_some() { "#32770" } else { main };
        let (pid, class) =
            if self.quirks.hosted { (FRAME_HOST, "ApplicationFrameWindow") } else { (window.pid, class) };
        NativeWindow {
            id: window.id,
            pid,
            class: class.to_owned(),
            title: window.title.clone(),
            style: style::VISIBLE
                | style::CAPTION
                | bit(window.minimized, style::MINIMIZED)
                | bit(self.world.dialog_of(window.id).is_some(), style::DISABLED),
            owner: window.owner,
            bounds,
            outer: Rect::new(bounds.x - BORDER, bounds.y, bounds.width + 2 * BORDER, bounds.height + BORDER),
            normal: window.bounds,
            ..NativeWindow::default()
        }
    }

    fn popup(&self, window: &FakeWindow) -> Option<NativeWindow> {
        let uid = window.open_menu?;
        let bounds = self.bounds(Ui::Popup(uid))?;
        Some(NativeWindow {
            id: POPUP + uid,
            pid: window.pid,
            class: if self.kind(uid) == Kind::Combo { "ComboLBox" } else { "#32768" }.to_owned(),
            style: style::VISIBLE | style::POPUP,
            extended_style: extended::TOPMOST | extended::TOOL,
            bounds,
            outer: bounds,
            ..NativeWindow::default()
        })
    }

    pub(crate) fn window(&self, id: WindowId) -> Option<NativeWindow> {
        let controls = self.dialog_items.iter().map(|(.., control)| control.clone());
        let child =
            |pid, style| NativeWindow { id, pid, style: style::VISIBLE | style, ..NativeWindow::default() };
        let content = || {
            let window = self.world.window(id.checked_sub(CONTENT)?)?;
            (self.quirks.hosted && !window.minimized).then(|| child(window.pid, 0))
        };
        let edit = || {
            let widget = self.world.widgets.get(&id.checked_sub(CONTROL)?)?;
            let lines = if widget.spec.kind == Kind::Textarea { style::MULTILINE } else { 0 };
            Some(child(self.world.window(widget.window)?.pid, lines))
        };
        self.top_windows()
            .into_iter()
            .chain(controls)
            .find(|window| window.id == id)
            .or_else(content)
            .or_else(edit)
    }

    pub(crate) fn menu(&self, among: &[Uid], kind: Kind) -> Vec<MenuEntry> {
        let entry = |uid: &Uid| {
            let widget = &self.world.widgets[uid];
            let keys = widget.spec.shortcut.as_ref().map_or(String::new(), |keys| format!("\t{keys}"));
            let text = format!("&{}{keys}", widget.spec.label.replace('&', "&&"));
            MenuEntry { text, enabled: widget.enabled(), items: self.menu(&widget.children, Kind::MenuItem) }
        };
        among.iter().filter(|&&uid| self.kind(uid) == kind).map(entry).collect()
    }

    pub(crate) fn command(&mut self, id: WindowId, command: WindowCommand) -> bool {
        let wanted = match command {
            WindowCommand::Restore => Arrangement::Focus,
            WindowCommand::Minimize => Arrangement::Minimize,
            WindowCommand::Close => Arrangement::Close,
            WindowCommand::Move(to) => Arrangement::Move { x: to.x + BORDER, y: to.y },
            WindowCommand::Resize { width, height } => {
                Arrangement::Resize { width: width - 2 * BORDER, height: height - BORDER }
            }
        };
        let Some(pid) = self.world.window(id).map(|window| window.pid) else { return false };
        if !self.is_hung(pid) {
            self.world.arrange(id, wanted);
        }
        true
    }

    /// Each window is one colour, whose blue is its id.
    pub(crate) fn paint(&self, area: Rect, only: Option<WindowId>) -> Vec<u8> {
        let mut pixels = vec![0; 4 * area.area() as usize];
        for window in
            self.top_windows().into_iter().rev().filter(|window| only.is_none_or(|id| id == window.id))
        {
            let Some(part) = window.bounds.intersection(area) else { continue };
            let row = [window.id as u8, 150, 250, 0].repeat(part.width as usize);
            for y in part.y..part.bottom() {
                let start = 4 * ((y - area.y) * area.width + part.x - area.x) as usize;
                pixels[start..start + row.len()].copy_from_slice(&row);
            }
        }
        pixels
    }
}
