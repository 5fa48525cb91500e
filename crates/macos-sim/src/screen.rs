//! The window server.

use std::fs::File;
use std::path::Path;

use computer_use_core::{Pid, Point, Rect, WindowId};
use computer_use_fake::{FakeWindow, Part};
use computer_use_macos::system::ServerWindow;

use crate::State;
use crate::state::{DOCK, WINDOW_SERVER};
use crate::tree::Ui;

/// Added to an id of the world's to number a surface that is not one of its windows.
const EXTRA: WindowId = 1_000_000;

impl State {
    pub(crate) fn shown_windows(&self) -> impl Iterator<Item = &FakeWindow> {
        self.world.windows.iter().filter(|window| !self.minimized.contains(&window.id))
    }

    pub(crate) fn activate(&mut self, pid: Pid) {
        let front = self.windows_of(pid).next().map(|window| window.id);
        if let Some(id) = front.filter(|_| !self.quirks.ignores_activation) {
            self.world.raise(id);
        }
    }

    pub(crate) fn server_windows(&self, on_screen_only: bool) -> Vec<ServerWindow> {
        let surface = |id, pid, layer, bounds| ServerWindow {
            id,
            pid,
            layer,
            bounds,
            alpha: 1.0,
            title: String::new(),
        };
        let main = self.displays[0].0;
        let mut all = self.overlays.clone();
        all.push(surface(
            2 * EXTRA,
            WINDOW_SERVER,
            i32::MAX - 17,
            Rect::new(self.pointer.x, self.pointer.y, 20, 20),
        ));
        all.push(surface(2 * EXTRA + 1, WINDOW_SERVER, 24, Rect { height: 20, ..main }));
        // The Dock's window spans the display, and clicks go through most of it.
        all.push(surface(2 * EXTRA + 2, DOCK, 20, main));
        for window in self.world.windows.iter().filter(|w| !on_screen_only || !self.minimized.contains(&w.id))
        {
            let menu = window.open_menu.and_then(|menu| Some((menu, self.frame(Ui::Menu(menu))?)));
            all.extend(menu.map(|(menu, bounds)| surface(EXTRA + menu, window.pid, 101, bounds)));
            if self.drawn_by(window) != window.pid {
                all.push(surface(EXTRA + window.id, self.drawn_by(window), 0, window.bounds));
            }
            let title = if self.may_capture { window.title.clone() } else { String::new() };
            all.push(ServerWindow { title, ..surface(window.id, window.pid, 0, window.bounds) });
        }
        all.sort_by_key(|window| -window.layer);
        if !on_screen_only {
            all.sort_by_key(|window| window.id);
        }
        all
    }

    pub(crate) fn hit(&self, point: Point) -> Option<Ui> {
        if let Some(overlay) = self.overlays.iter().find(|overlay| overlay.bounds.contains(point)) {
            return Some(Ui::App(overlay.pid));
        }
        let window = self.shown_windows().find(|window| window.bounds.contains(point))?;
        Some(match self.world.part_at(window, point) {
            Part::Window(id) => Ui::Window(id),
            Part::Widget(uid) | Part::Row(uid, _) => Ui::Widget(uid),
        })
    }

    /// Writes a menu, or a window with its sheet.
    pub(crate) fn photograph(&self, id: WindowId, file: &Path) -> Option<()> {
        let sheet = self.world.dialog_of(id);
        let parts =
            self.server_windows(true).into_iter().filter(|drawn| drawn.id == id || Some(drawn.id) == sheet);
        self.photograph_area(parts.map(|drawn| drawn.bounds).reduce(Rect::union)?, file)
    }

    /// Writes it in blue, with the first pixel transparent as a round corner's is.
    pub(crate) fn photograph_area(&self, area: Rect, file: &Path) -> Option<()> {
        let touched = self.displays.iter().filter(|(display, _)| display.intersection(area).is_some());
        let scale = touched.map(|&(_, scale)| scale).max()?;
        let (width, height) = (area.width as u32 * scale, area.height as u32 * scale);
        let mut pixels = [0, 0, 200, 255].repeat((width * height) as usize);
        pixels[3] = 0;
        let mut encoder = png::Encoder::new(File::create(file).ok()?, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header().ok()?.write_image_data(&pixels).ok()
    }
}
