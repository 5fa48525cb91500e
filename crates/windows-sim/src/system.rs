//! The calls that Windows answers itself.

use std::sync::Arc;
use std::time::Duration;

use computer_use_core::{Pid, Point, Rect, WindowId};
use computer_use_fake::Kind;
use computer_use_windows::System;
use computer_use_windows::system::{
    Clipboard, Event, Listener, MenuEntry, NativeWindow, Process, ProcessEntry,
};
use computer_use_windows::system::{Subscription, WindowCommand, style};

use crate::Simulator;
use crate::screen::CONTENT;
use crate::state::HOST;
use crate::tree::Ui;

const CORE_WINDOW: &str = "Windows.UI.Core.CoreWindow";

impl System for Simulator {
    fn top_windows(&self) -> Vec<WindowId> {
        self.state()
            .top_windows()
            .iter()
            .filter(|window| window.class != CORE_WINDOW)
            .map(|window| window.id)
            .collect()
    }

    fn find_windows(&self, parent: Option<WindowId>, class: &str) -> Vec<WindowId> {
        let state = self.state();
        match parent {
            Some(frame) => state
                .window(CONTENT + frame)
                .filter(|_| class == CORE_WINDOW)
                .map(|w| w.id)
                .into_iter()
                .collect(),
            None => state
                .top_windows()
                .iter()
                .filter(|window| window.class == class)
                .map(|window| window.id)
                .collect(),
        }
    }

    fn style(&self, window: WindowId) -> u32 {
        self.window(window).map_or(0, |window| window.style)
    }

    fn window(&self, window: WindowId) -> Option<NativeWindow> {
        self.state().window(window)
    }

    fn dialog_item(&self, dialog: WindowId, id: i32) -> Option<WindowId> {
        self.state().dialog_items.iter().find(|item| (item.0, item.1) == (dialog, id)).map(|item| item.2.id)
    }

    fn menu_bar(&self, window: WindowId) -> Vec<MenuEntry> {
        let state = self.state();
        let window = state.world.window(window).filter(|_| state.framework() == "Win32");
        window.map_or(Vec::new(), |window| state.menu(&window.widgets, Kind::Menu))
    }

    fn foreground(&self) -> Option<WindowId> {
        self.state().foreground()
    }

    fn set_foreground(&self, window: WindowId) -> bool {
        self.state().set_foreground(window)
    }

    fn window_at(&self, point: Point) -> Option<WindowId> {
        let windows = self.state().top_windows();
        let mut takers =
            windows.iter().filter(|window| !window.cloaked && window.style & style::DISABLED == 0);
        takers.find(|window| window.bounds.contains(point)).map(|window| window.id)
    }

    fn command(&self, window: WindowId, command: WindowCommand) -> bool {
        self.state().command(window, command)
    }

    fn answers(&self, window: WindowId, _: Duration) -> bool {
        let state = self.state();
        state.world.window(window).is_some_and(|window| !state.is_hung(window.pid))
    }

    fn watch(&self, listener: Listener) -> Option<Subscription> {
        let listener = Arc::new(listener);
        self.state().listener = Some(Arc::downgrade(&listener));
        Some(Box::new(listener))
    }

    fn displays(&self) -> Vec<Rect> {
        self.state().displays.clone()
    }

    fn is_input_desktop(&self) -> bool {
        !self.state().secure_desktop
    }

    fn is_locked(&self) -> bool {
        self.state().locked
    }

    fn send(&self, events: &[Event]) -> usize {
        let mut state = self.state();
        let limit = state.input_limit.take_if(|limit| *limit < events.len()).unwrap_or(events.len());
        events[..limit].iter().for_each(|&event| state.receive(event));
        limit
    }

    fn pointer(&self) -> Option<Point> {
        Some(self.state().pointer)
    }

    fn is_down(&self, key: u16) -> bool {
        self.state().down.contains(&key)
    }

    fn buttons_are_swapped(&self) -> bool {
        self.state().swapped_buttons
    }

    fn double_click_time(&self) -> Duration {
        self.state().double_click_time
    }

    fn key_for(&self, _: u32, unit: u16) -> Option<(u16, u8)> {
        self.state()
            .layout
            .keys()
            .into_iter()
            .find(|key| key.0 as u32 == u32::from(unit))
            .map(|key| (key.1, key.2))
    }

    fn scan_code(&self, _: u32, key: u16) -> u16 {
        key
    }

    fn copy_screen(&self, area: Rect) -> Option<Vec<u8>> {
        Some(self.state().paint(area, None))
    }

    fn print_window(&self, window: WindowId, outer: Rect) -> Option<Vec<u8>> {
        let printed = self.ask("print_window", Ui::Window(window), |state| {
            Ok(state.paint(outer, Some(if state.quirks.prints_black { 0 } else { window })))
        });
        printed.ok()
    }

    fn is_stretched(&self, _: WindowId) -> bool {
        self.state().quirks.stretched
    }

    fn with_clipboard(&self, job: &mut dyn FnMut(&mut dyn Clipboard)) -> bool {
        let is_free = {
            let mut state = self.state();
            let refusals = state.clipboard_refusals;
            state.clipboard_refusals = refusals.saturating_sub(1);
            refusals == 0
        };
        if is_free {
            job(&mut crate::clipboard::Open(self));
        }
        is_free
    }

    fn clipboard_format(&self, name: &str) -> u32 {
        0xC000 | name.bytes().fold(0, |sum, byte| (31 * sum + u32::from(byte)) & 0x3FFF)
    }

    fn clipboard_changes(&self) -> u32 {
        self.state().clipboard_changes
    }

    fn own_pid(&self) -> Pid {
        HOST
    }

    fn process(&self, pid: Pid) -> Option<Process> {
        self.state().process(pid)
    }

    fn processes(&self) -> Vec<ProcessEntry> {
        self.state().processes()
    }
}
