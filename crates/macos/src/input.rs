//! Posts events, to one app or to the whole session.

use std::time::Duration;

use computer_use_core::{Code, Delivered, Error, Input, Pid, Point, Result, Route, Window};

use crate::permissions::Permission;
use crate::system::{Event, Motion};
use crate::toolkit::Toolkit;
use crate::windows::GLANCE;
use crate::{MacBackend, gestures};

/// How long the window server gets to move the pointer.
const ARRIVAL: Duration = Duration::from_millis(500);

impl MacBackend {
    pub(crate) fn routes(&self, window: &Window, input: &Input) -> Result<Vec<Route>> {
        // Without the permission events are dropped, and nothing says so.
        Permission::Accessibility.require(&*self.system)?;
        // A click posted to a pid has no window, and apps drop it or take it at a window's corner.
        if input.point().is_some() || self.apps.get(&*self.system, window.pid)?.toolkit != Toolkit::AppKit {
            return Ok(vec![Route::GlobalHid]);
        }
        let screen = self.on_screen()?;
        let is_elsewhere = screen.shows_panel_of(window.pid) || screen.menus_of(window.pid).next().is_some();
        Ok(if is_elsewhere {
            vec![Route::GlobalHid]
        } else {
            vec![Route::AppTargetedEvent, Route::GlobalHid]
        })
    }

    pub(crate) fn send_input(&self, window: &Window, route: Route, input: &Input) -> Result<&'static str> {
        if !self.routes(window, input)?.contains(&route) {
            return Err(Error::new(
                Code::Unsupported,
                "This app does not take that route now. Leave out --input.",
            ));
        }
        let (system, pid) = (&*self.system, window.pid);
        let events = match *input {
            Input::Text(text) => gestures::text(system, text),
            Input::Chord(chord) => gestures::chord(system, chord)?,
            Input::Move { .. } => Vec::new(),
            Input::Scroll { at, dx, dy } => gestures::scroll(at, dx, dy),
            Input::Drag { from, to } => gestures::drag(from, to, system.button_presses()),
            Input::Click { at, button, count, modifiers } => {
                gestures::click(at, button, count, modifiers, system.button_presses())
            }
        };
        if let Some(point) = input.point() {
            self.post(&[gestures::move_to(point)], None)?;
            if !self.pointer_reaches(pid, point)? {
                let message =
                    "The pointer did not go where it was sent. Let go of the mouse, or run `doctor`.";
                return Err(Error::new(Code::ActionFailed, message));
            }
        }
        let recipient = (route == Route::AppTargetedEvent).then_some(pid);
        match input {
            Input::Drag { .. } => self.post_in_step(pid, &events)?,
            _ => self.post(&events, recipient)?,
        }
        Ok(if recipient.is_some() { "CGEventPostToPid" } else { "CGEventPost" })
    }

    pub(crate) fn post(&self, events: &[Event], pid: Option<Pid>) -> Result<()> {
        if self.system.post(events, pid) {
            return Ok(());
        }
        Err(Error::new(Code::DesktopUnavailable, "macOS would not create input events. Run `doctor`."))
    }

    /// Posting only queues an event. The pointer's arrival shows that events are getting through.
    fn pointer_reaches(&self, pid: Pid, goal: Point) -> Result<bool> {
        let is_near = |at: Point| at.x.abs_diff(goal.x) <= 1 && at.y.abs_diff(goal.y) <= 1;
        self.activity.until(pid, ARRIVAL, || Ok(self.system.pointer().is_some_and(is_near)))
    }

    /// Moves that are queued together are merged into one, and the app would see no drag.
    fn post_in_step(&self, pid: Pid, events: &[Event]) -> Result<()> {
        let (app, mut outcome) = (self.system.application(pid), Ok(()));
        for (index, event) in events.iter().enumerate() {
            let posted = self.post(std::slice::from_ref(event), None);
            if index == 0 {
                posted.clone()?;
            }
            // The rest is sent whatever happens, so that the button is released.
            outcome = outcome.and(posted.map_err(|error| error.delivered(Delivered::Unknown)));
            if let &Event::Mouse { motion: Motion::Down | Motion::Drag, at, .. } = event {
                _ = self.pointer_reaches(pid, at);
                // The thread that answers this is the one that handles events.
                _ = self.system.attribute(&app, "AXRole", GLANCE);
            }
        }
        outcome
    }
}
