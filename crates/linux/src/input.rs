//! Pointer and key events through XTEST. Toolkits ignore events that are merely sent to a window.

use std::collections::BTreeSet;

use computer_use_core::{Button, Code, Deadline, Delivered, Error, Input, Modifiers, Point, Result, Window};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xkb::{ConnectionExt as _, GetStateReply};
use x11rb::protocol::xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode, MOTION_NOTIFY_EVENT, ModMask};
use x11rb::protocol::xtest::ConnectionExt as _;

use crate::capture::holding_still;
use crate::held::{Changes, set_locks};
use crate::keymap::{KEYBOARD, Keymap};
use crate::x11::{Display, XResult, attempt};

const NUM_LOCK: ModMask = ModMask::M2;

pub(crate) struct Gesture<'a> {
    pub display: &'a Display,
    pub window: &'a Window,
    pub deadline: Deadline,
}

pub(crate) fn send(display: &Display, window: &Window, input: &Input, deadline: Deadline) -> Result<()> {
    let gesture = Gesture { display, window, deadline };
    attempt(|| {
        match *input {
            Input::Click { at, button, count, modifiers } => gesture.click(at, button, count, modifiers)?,
            Input::Move { at } => gesture.pointing(at, || display.move_to(at))?,
            Input::Drag { from, to } => gesture.drag(from, to)?,
            Input::Scroll { at, dx, dy } => gesture.pointing(at, || {
                display.move_to(at)?;
                gesture.tap_button(if dy < 0 { 4 } else { 5 }, dy.unsigned_abs())?;
                gesture.tap_button(if dx < 0 { 6 } else { 7 }, dx.unsigned_abs())
            })?,
            Input::Chord(chord) => gesture.chord(chord)?,
            Input::Text(text) => gesture.text(text)?,
        }
        display.sync()
    })
    .map_err(|error| match error.code {
        Code::DesktopUnavailable => error.delivered(Delivered::Unknown),
        _ => error,
    })
}

impl Display {
    pub fn emit(&self, kind: u8, detail: u8, at: Point) -> XResult<()> {
        self.connection.xtest_fake_input(
            kind,
            detail,
            CURRENT_TIME,
            self.root,
            at.x as i16,
            at.y as i16,
            0,
        )?;
        Ok(())
    }

    pub fn move_to(&self, point: Point) -> XResult<()> {
        self.emit(MOTION_NOTIFY_EVENT, 0, point)
    }

    /// The physical button that the server turns into this one, which differs for a left-handed user.
    pub fn physical(&self, button: Button) -> XResult<u8> {
        let logical = button as u8 + 1;
        let mapping = self.connection.get_pointer_mapping()?.reply()?.map;
        Ok(mapping.iter().position(|&mapped| mapped == logical).map_or(logical, |index| index as u8 + 1))
    }
}

impl Gesture<'_> {
    /// Runs `job` at a moment when nobody holds a modifier or a button, and nothing can move the focus.
    /// It is given the locks that would change what keys mean, and must not wait for any app.
    pub fn alone(&self, job: impl FnOnce(u8) -> XResult<()>) -> XResult<()> {
        let display = self.display;
        let is_free = |state: &GetStateReply| {
            u16::from(state.base_mods | state.latched_mods) | u16::from(state.ptr_btn_state) == 0
        };
        let mut job = Some(job);
        let mut try_now = || {
            let state = display.connection.xkb_get_state(KEYBOARD)?.reply()?;
            let locks = u16::from(state.locked_mods.remove(NUM_LOCK)) as u8;
            job.take_if(|_| is_free(&state)).map_or(Ok(false), |job| job(locks).map(|()| true))
        };
        let patience = Deadline::default().patience();
        if display
            .activity
            .until(self.window.pid, patience, || attempt(|| holding_still(display, &mut try_now)))?
        {
            return Ok(());
        }
        // Lifting another's key and pressing it again could leave it down for good.
        let message = "Someone is holding a modifier key or a mouse button, which would change this input. \
                       Try again once it is let go.";
        Err(Error::new(Code::ActionFailed, message).into())
    }

    /// As [`Self::alone`], if at that moment the window is still in its place and in front at the point.
    pub fn pointing(&self, at: Point, job: impl FnOnce() -> XResult<()>) -> XResult<()> {
        let (display, window) = (self.display, self.window);
        self.alone(|_| {
            let is_in_front = display.surface_at(at)?.is_some_and(|surface| {
                surface.pid == window.pid && surface.window.is_none_or(|id| id == window.id)
            });
            let is_in_place = display.bounds_now(window)? == Some(window.bounds);
            if is_in_front && is_in_place { job() } else { Err(Error::displaced().into()) }
        })
    }

    /// Runs `job`, which presses `keys`, with `locks` off and a note of both on the server.
    pub fn noting(
        &self,
        changes: &mut Changes,
        locks: u8,
        keys: &[Keycode],
        job: impl FnOnce() -> XResult<()>,
    ) -> XResult<()> {
        (changes.locks, changes.pressed) = (locks, keys.iter().copied().collect());
        changes.write(self.display)?;
        set_locks(self.display, locks, false)?;
        let outcome = job();
        set_locks(self.display, locks, true)?;
        (changes.locks, changes.pressed) = (0, BTreeSet::new());
        changes.write(self.display).and(outcome)
    }

    fn tap_button(&self, button: u8, times: u32) -> XResult<()> {
        let events = (0..times).flat_map(|_| [BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT]);
        events.into_iter().try_for_each(|kind| self.display.emit(kind, button, Point::default()))
    }

    /// Nothing between the presses and the releases waits for a reply, so they leave together.
    pub fn holding(&self, keys: &[Keycode], job: impl FnOnce() -> XResult<()>) -> XResult<()> {
        let emit = |kind, code| self.display.emit(kind, code, Point::default());
        keys.iter().try_for_each(|&code| emit(KEY_PRESS_EVENT, code))?;
        let outcome = job();
        keys.iter().rev().try_for_each(|&code| emit(KEY_RELEASE_EVENT, code))?;
        outcome
    }

    fn click(&self, at: Point, button: Button, count: u8, modifiers: Modifiers) -> XResult<()> {
        let button = self.display.physical(button)?;
        let click = || self.display.move_to(at).and_then(|()| self.tap_button(button, count.into()));
        if modifiers.is_empty() {
            return self.pointing(at, click);
        }
        let held = Keymap::read(self.display)?.modifier_keys(modifiers)?;
        self.pointing(at, || self.noting(&mut Changes::default(), 0, &held, || self.holding(&held, click)))
    }
}
