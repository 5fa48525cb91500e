//! Each system call, answered from the state.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use computer_use_core::{Handle, Modifiers, Pid, Point, Rect, WindowId};
use computer_use_macos::System;
use computer_use_macos::system::{AxError, AxResult, Bundle, Element, Event, KeyCode, Process, ServerWindow};
use computer_use_macos::system::{PasteboardItem, Subscription, Value};
use parking_lot::Mutex;

use crate::state::HOST;
use crate::tree::Ui;
use crate::{Simulator, State};

fn sent(state: &mut State, value: Value) -> Value {
    if let Value::List(elements) = &value {
        state.elements_sent += elements.len();
    }
    value
}

fn members(state: &State, ui: Ui, name: &str) -> AxResult<Vec<Value>> {
    if let Value::List(all) = state.attribute(ui, name)? { Ok(all) } else { Err(AxError::ILLEGAL_ARGUMENT) }
}

impl System for Simulator {
    fn is_trusted(&self) -> bool {
        self.state().trusted
    }

    fn application(&self, pid: Pid) -> Element {
        Handle::new(Ui::App(pid))
    }

    fn system_wide(&self) -> Element {
        Handle::new(Ui::SystemWide)
    }

    fn pid_of(&self, element: &Element) -> AxResult<Pid> {
        self.state().server_of(*element.native()).ok_or(AxError::INVALID_ELEMENT)
    }

    fn attribute(&self, element: &Element, name: &str, timeout: Duration) -> AxResult<Value> {
        self.ask("attribute", element, timeout, |state, ui| {
            state.attribute(ui, name).map(|value| sent(state, value))
        })
    }

    fn attributes(&self, element: &Element, names: &[&str], timeout: Duration) -> AxResult<Vec<Value>> {
        self.ask("attributes", element, timeout, |state, ui| {
            let slot = |name: &&str| match state.attribute(ui, name) {
                Ok(value) => Ok(sent(state, value)),
                Err(AxError::FAILURE) => Err(AxError::FAILURE),
                // The header allows either for a slot with no answer.
                Err(AxError::NO_VALUE) => Ok(Value::Null),
                Err(error) => Ok(Value::Error(error)),
            };
            names.iter().map(slot).collect()
        })
    }

    fn count(&self, element: &Element, name: &str, timeout: Duration) -> AxResult<usize> {
        self.ask("count", element, timeout, |state, ui| members(state, ui, name).map(|all| all.len()))
    }

    fn slice(
        &self,
        element: &Element,
        name: &str,
        range: Range<usize>,
        timeout: Duration,
    ) -> AxResult<Value> {
        self.ask("slice", element, timeout, |state, ui| {
            let part: Vec<_> =
                members(state, ui, name)?.into_iter().take(range.end).skip(range.start).collect();
            if part.is_empty() { Err(AxError::ILLEGAL_ARGUMENT) } else { Ok(sent(state, Value::List(part))) }
        })
    }

    fn is_settable(&self, element: &Element, name: &str, timeout: Duration) -> AxResult<bool> {
        self.ask("is_settable", element, timeout, |state, ui| Ok(state.is_settable(ui, name)))
    }

    fn set(&self, element: &Element, name: &str, value: &Value, timeout: Duration) -> AxResult<()> {
        self.request(name, element, timeout, |state, ui| state.set(ui, name, value))
    }

    fn action_names(&self, element: &Element, timeout: Duration) -> AxResult<Value> {
        self.ask("action_names", element, timeout, |state, ui| {
            Ok(Value::List(state.actions(ui).into_iter().map(|name| Value::Text(name.to_owned())).collect()))
        })
    }

    fn perform(&self, element: &Element, action: &str, timeout: Duration) -> AxResult<()> {
        self.request(action, element, timeout, |state, ui| state.perform(ui, action))
    }

    fn element_at(&self, _: &Element, point: Point, timeout: Duration) -> AxResult<Element> {
        let hit = Handle::new(self.state().hit(point).ok_or(AxError::NO_VALUE)?);
        self.ask("element_at", &hit, timeout, |_, _| Ok(hit.clone()))
    }

    fn window_id(&self, window: &Element, timeout: Duration) -> AxResult<WindowId> {
        self.ask("window_id", window, timeout, |state, ui| {
            let window = state.window_of(ui).filter(|_| !state.quirks.no_window_ids);
            window.map(|window| window.id).ok_or(AxError::NOT_IMPLEMENTED)
        })
    }

    fn observe(
        &self,
        pid: Pid,
        _: &'static [&'static str],
        timeout: Duration,
        notify: Box<dyn Fn() + Send>,
    ) -> AxResult<Subscription> {
        self.ask("observe", &self.application(pid), timeout, |state, _| {
            let listener = Arc::new(Mutex::new(notify));
            state.listeners.push((pid, Arc::downgrade(&listener)));
            Ok(Box::new(listener) as Subscription)
        })
    }

    fn server_windows(&self, on_screen_only: bool) -> Option<Vec<ServerWindow>> {
        let state = self.state();
        (!state.displays.is_empty()).then(|| state.server_windows(on_screen_only))
    }

    fn displays(&self) -> Vec<Rect> {
        self.state().displays.iter().map(|&(display, _)| display).collect()
    }

    fn may_capture(&self) -> bool {
        self.state().may_capture
    }

    fn capture_command(&self, window: WindowId, file: &Path) -> Command {
        Command::new(if self.state().photograph(window, file).is_some() { "true" } else { "false" })
    }

    fn capture_area_command(&self, area: Rect, file: &Path) -> Command {
        Command::new(if self.state().photograph_area(area, file).is_some() { "true" } else { "false" })
    }

    fn post(&self, events: &[Event], pid: Option<Pid>) -> bool {
        let mut state = self.state();
        events.iter().for_each(|event| state.receive(event, pid));
        true
    }

    fn pointer(&self) -> Option<Point> {
        Some(self.state().pointer)
    }

    fn button_presses(&self) -> u32 {
        self.state().presses
    }

    fn key_characters(&self, held: Modifiers) -> Option<Vec<(KeyCode, char)>> {
        self.state().layout.map(|layout| layout.characters(held))
    }

    fn pasteboard(&self) -> Vec<PasteboardItem> {
        self.state().pasteboard.clone()
    }

    fn set_pasteboard(&self, items: &[PasteboardItem]) -> bool {
        let mut state = self.state();
        let text = items.iter().flatten().find(|(kind, _)| kind == "public.utf8-plain-text");
        state.world.clipboard = text.map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned());
        state.pasteboard = items.to_vec();
        state.pasteboard_changes += 1;
        true
    }

    fn pasteboard_changes(&self) -> isize {
        self.state().pasteboard_changes
    }

    fn process(&self, pid: Pid) -> Option<Process> {
        self.state().process(pid)
    }

    fn children(&self, pid: Pid) -> Vec<Pid> {
        self.state()
            .helpers
            .iter()
            .filter(|(_, (parent, _))| *parent == pid)
            .map(|(&child, _)| child)
            .collect()
    }

    fn responsible_pid(&self) -> Option<Pid> {
        Some(HOST)
    }

    fn bundle(&self, pid: Pid) -> Option<Bundle> {
        self.state().bundle(pid)
    }

    fn request_activation(&self, pid: Pid) {
        self.state().activate(pid);
    }
}
