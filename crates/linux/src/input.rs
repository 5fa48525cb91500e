//! Pointer and key events through XTEST. Toolkits ignore events that are merely sent to a window.

use computer_use_core::{Button, Deadline, Delivered, Error, Input, Key, Modifiers, Point, Result, Window};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt;

use crate::keymap::{Keymap, symbol};
use crate::x11::{Display, XResult, attempt};

/// Toolkits start a drag only after several moves.
const DRAG_STEPS: i32 = 10;
const DRAG_STEP_READ_WITHIN: std::time::Duration = std::time::Duration::from_millis(30);

struct Gesture<'a> {
    display: &'a Display,
    window: &'a Window,
    deadline: Deadline,
}

pub(crate) fn send(display: &Display, window: &Window, input: &Input, deadline: Deadline) -> Result<()> {
    let gesture = Gesture { display, window, deadline };
    attempt(|| {
        match *input {
            Input::Click { at, button, count, modifiers } => gesture.click(at, button, count, modifiers)?,
            Input::Move { at } => gesture.move_to(at)?,
            Input::Drag { from, to } => gesture.drag(from, to)?,
            Input::Scroll { at, dx, dy } => {
                gesture.move_to(at)?;
                gesture.tap_button(if dy < 0 { 4 } else { 5 }, dy.unsigned_abs())?;
                gesture.tap_button(if dx < 0 { 6 } else { 7 }, dx.unsigned_abs())?;
            }
            Input::Chord(chord) => gesture.keys(chord.modifiers, chord.key)?,
            Input::Text(text) => gesture.keys(Modifiers::empty(), text.chars().map(Key::Char))?,
        }
        display.sync()
    })
    .map_err(|error| {
        if error.code == computer_use_core::Code::Unsupported {
            error
        } else {
            error.delivered(Delivered::Unknown)
        }
    })
}

impl Gesture<'_> {
    fn emit(&self, kind: u8, detail: u8, at: Point) -> XResult<()> {
        let display = self.display;
        display.connection.xtest_fake_input(
            kind,
            detail,
            CURRENT_TIME,
            display.root,
            at.x as i16,
            at.y as i16,
            0,
        )?;
        Ok(())
    }

    fn move_to(&self, point: Point) -> XResult<()> {
        self.emit(MOTION_NOTIFY_EVENT, 0, point)
    }

    fn tap_button(&self, button: u8, times: u32) -> XResult<()> {
        let events = (0..times).flat_map(|_| [BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT]);
        events.into_iter().try_for_each(|kind| self.emit(kind, button, Point::default()))
    }

    /// Nothing between the presses and the releases waits for a reply, so they leave in one write.
    fn holding(&self, keys: &[u8], job: impl FnOnce() -> XResult<()>) -> XResult<()> {
        keys.iter().try_for_each(|&code| self.emit(KEY_PRESS_EVENT, code, Point::default()))?;
        let outcome = job();
        keys.iter().rev().try_for_each(|&code| self.emit(KEY_RELEASE_EVENT, code, Point::default()))?;
        outcome
    }

    /// The physical button that the server turns into this one, which differs for a left-handed user.
    fn physical(&self, button: Button) -> XResult<u8> {
        use x11rb::protocol::xproto::ConnectionExt;
        let logical = button as u8 + 1;
        let mapping = self.display.connection.get_pointer_mapping()?.reply()?.map;
        Ok(mapping.iter().position(|&mapped| mapped == logical).map_or(logical, |index| index as u8 + 1))
    }

    fn click(&self, at: Point, button: Button, count: u8, modifiers: Modifiers) -> XResult<()> {
        let held = if modifiers.is_empty() {
            Vec::new()
        } else {
            Keymap::take(self.display)?.modifier_keys(modifiers)?
        };
        let button = self.physical(button)?;
        self.move_to(at)?;
        self.holding(&held, || self.tap_button(button, count.into()))
    }

    fn drag(&self, from: Point, to: Point) -> XResult<()> {
        let button = self.physical(Button::Left)?;
        self.move_to(from)?;
        self.emit(BUTTON_PRESS_EVENT, button, from)?;
        let along = |start: i32, end: i32, step: i32| start + (end - start) * step / DRAG_STEPS;
        let moved = (1..=DRAG_STEPS).try_for_each(|step| {
            self.move_to(Point { x: along(from.x, to.x, step), y: along(from.y, to.y, step) })?;
            self.display.wait_until_read(self.window, DRAG_STEP_READ_WITHIN).map(drop)
        });
        self.emit(BUTTON_RELEASE_EVENT, button, to).and(moved)
    }

    fn keys(&self, modifiers: Modifiers, keys: impl IntoIterator<Item = Key>) -> XResult<()> {
        let mut keymap = Keymap::take(self.display)?;
        let mut symbols = keys.into_iter().map(symbol).peekable();
        if symbols.peek().is_none() {
            return self.holding(&keymap.modifier_keys(modifiers)?, || Ok(()));
        }
        while symbols.peek().is_some() {
            let mut strokes = Vec::new();
            while let Some(stroke) = symbols.peek().map(|&next| keymap.stroke(next)).transpose()?.flatten() {
                strokes.push(stroke);
                symbols.next();
            }
            for stroke in strokes {
                let mut held = keymap.modifier_keys(if stroke.shifted {
                    modifiers | Modifiers::SHIFT
                } else {
                    modifiers
                })?;
                held.push(stroke.code);
                self.holding(&held, || Ok(()))?;
            }
            // An app looks a key up when it reads the event, so the key must still be borrowed then.
            if keymap.has_borrowed()
                && !self.display.wait_until_read(self.window, self.deadline.patience())?
            {
                return Err(Error::unresponsive().into());
            }
            keymap.give_back()?;
        }
        Ok(())
    }
}
