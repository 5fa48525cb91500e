//! Sends events, and leaves nothing held down when Windows takes only some of them.

use std::time::{Duration, Instant};

use computer_use_core::{Button, Code, Delivered, Error, Held, Input, Modifiers, Point, Result, Window};

use crate::keys::{Keyboard, MODIFIER_KEYS};
use crate::system::{Event, key};
use crate::{WindowsBackend, gestures};

/// How long the pointer gets to arrive, a person to let go of a key, and an app to take in a move.
const MOMENT: Duration = Duration::from_millis(500);
/// Two clicks this close together may count as a double click, even on a dense display.
const SAME_PLACE: u32 = 8;

impl WindowsBackend {
    pub(crate) fn send_input(&self, window: &Window, input: &Input) -> Result<()> {
        self.require_operable(window.id, window.pid)?;
        let system = &*self.system;
        // A hosted app's keys are read by its own thread, and not by its frame's.
        let content = system.find_windows(Some(window.id), crate::windows::CORE_WINDOW).pop();
        let thread = system.window(content.unwrap_or(window.id)).map_or(0, |native| native.thread);
        let keyboard = Keyboard { system, thread };
        self.require_hands_off(window)?;
        match *input {
            Input::Text(text) => self.type_text(keyboard, text),
            Input::Chord(chord) => self.post(&gestures::chord(keyboard, chord)?),
            Input::Move { at } => self.point_at(window, at).map(drop),
            Input::Scroll { at, dx, dy } => {
                let aim = self.point_at(window, at)?;
                self.post(&std::iter::once(aim).chain(gestures::scroll(dx, dy)).collect::<Vec<_>>())
            }
            Input::Drag { from, to } => self.drag(window, from, to),
            Input::Click { at, button, count, modifiers } => {
                self.outwait_double_click(window, at)?;
                // The move goes again with the click, so that a person's own cannot come between.
                let (aim, click) =
                    (self.point_at(window, at)?, [true, false].map(|down| self.button(button, down)));
                let clicks = std::iter::once(aim).chain(click.repeat(count.into()));
                let outcome = self.post(&gestures::holding(keyboard, modifiers, clicks));
                *self.last_click.lock() = Some((at, Instant::now()));
                outcome
            }
        }
    }

    /// The button goes up where it went down, so that a drag that was cut short drops nothing on the way.
    pub(crate) fn release_held(&self, held: Held) -> Result<()> {
        let keyboard = Keyboard { system: &*self.system, thread: 0 };
        let modifiers = Modifiers::from_bits_truncate(held.modifiers);
        // Shift may have been added for a symbol.
        let modifiers = if modifiers.is_empty() { modifiers } else { modifiers | Modifiers::SHIFT };
        let keys = MODIFIER_KEYS
            .into_iter()
            .filter(|&(own, code)| modifiers.contains(own) && self.system.is_down(code));
        let (mut down, mut events): (Vec<_>, _) =
            (keys.map(|(_, code)| keyboard.event(code, true)).collect(), Vec::new());
        if let Some((button, at)) = held.button {
            let code = match gestures::on_the_mouse(button, self.system.buttons_are_swapped()) {
                Button::Left => key::LEFT_BUTTON,
                Button::Middle => key::MIDDLE_BUTTON,
                Button::Right => key::RIGHT_BUTTON,
            };
            if self.system.is_down(code) {
                events.push(gestures::move_to(at, self.whole_screen()?));
                down.push(self.button(button, true));
            }
        }
        events.extend(gestures::undoing(&down));
        self.post(&events)
    }

    fn button(&self, button: Button, down: bool) -> Event {
        Event::Button { button: gestures::on_the_mouse(button, self.system.buttons_are_swapped()), down }
    }

    /// Keys that a person is holding count with ours, and would make another gesture of it.
    fn require_hands_off(&self, window: &Window) -> Result<()> {
        let codes = MODIFIER_KEYS.map(|(_, code)| code).into_iter().chain([key::RIGHT_WINDOWS]);
        if self
            .activity
            .until(window.pid, MOMENT, || Ok(!codes.clone().any(|code| self.system.is_down(code))))?
        {
            return Ok(());
        }
        let message =
            "Ctrl, Alt, Shift or the Windows key is being held, so nothing was sent. Tap it, and try again.";
        Err(Error::new(Code::ActionFailed, message))
    }

    /// Windows would join this click to the last one, and open what was only to be selected.
    fn outwait_double_click(&self, window: &Window, at: Point) -> Result<()> {
        let is_near =
            |last: &(Point, Instant)| last.0.x.abs_diff(at.x).max(last.0.y.abs_diff(at.y)) <= SAME_PLACE;
        let Some((_, when)) = self.last_click.lock().filter(is_near) else { return Ok(()) };
        // Windows' clock for input moves in steps of about 16 ms.
        let limit = self.system.double_click_time().mul_f32(1.1);
        let under = self.system.window_at(at);
        self.activity.until(window.pid, limit, || Ok(when.elapsed() >= limit))?;
        if self.system.window_at(at) == under {
            return Ok(());
        }
        Err(Error::new(Code::ElementObscured, "Another window came over the point. Observe again."))
    }

    fn type_text(&self, keyboard: Keyboard, text: &str) -> Result<()> {
        let characters: Vec<_> = text.chars().map(|typed| gestures::character(keyboard, typed)).collect();
        self.post_counting(&characters.concat()).map_err(|(error, mut taken)| {
            let fits =
                |events: &&Vec<Event>| taken.checked_sub(events.len()).map(|left| taken = left).is_some();
            error.detail("sent", characters.iter().take_while(fits).count())
        })
    }

    fn post(&self, events: &[Event]) -> Result<()> {
        self.post_counting(events).map_err(|(error, _)| error)
    }

    fn post_counting(&self, events: &[Event]) -> std::result::Result<(), (Error, usize)> {
        let taken = if events.is_empty() { 0 } else { self.system.send(events) };
        if taken >= events.len() {
            return Ok(());
        }
        let releases = gestures::undoing(&events[..taken]);
        if !releases.is_empty() {
            self.system.send(&releases);
        }
        let error = Error::new(
            Code::ActionFailed,
            "Windows stopped taking input. Another program may be blocking it.",
        );
        Err((error.delivered(if taken == 0 { Delivered::No } else { Delivered::Unknown }), taken))
    }

    /// Returns the event that took the pointer there.
    fn point_at(&self, window: &Window, goal: Point) -> Result<Event> {
        let aim = gestures::move_to(goal, self.whole_screen()?);
        self.post(&[aim])?;
        let is_near = |at: Point| at.x.abs_diff(goal.x) <= 1 && at.y.abs_diff(goal.y) <= 1;
        if self.activity.until(window.pid, MOMENT, || Ok(self.system.pointer().is_some_and(is_near)))? {
            return Ok(aim);
        }
        let message = "The pointer did not go where it was sent. Let go of the mouse, or run `doctor`.";
        Err(Error::new(Code::ActionFailed, message))
    }

    /// Moves that an app has yet to take are merged into one, and it would see no drag.
    fn drag(&self, window: &Window, from: Point, to: Point) -> Result<()> {
        let start = self.point_at(window, from)?;
        self.post(&[start, self.button(Button::Left, true)])?;
        // A sent message overtakes input, so only the second answer follows the move.
        let catch_up = || (0..2).all(|_| self.system.answers(window.id, MOMENT));
        catch_up();
        let moved =
            gestures::path(from, to).try_for_each(|at| self.point_at(window, at).map(|_| _ = catch_up()));
        let back = moved.is_err().then_some(start);
        let released =
            self.post(&back.into_iter().chain([self.button(Button::Left, false)]).collect::<Vec<_>>());
        moved.and(released).map_err(|error| error.delivered(Delivered::Unknown))
    }
}
