//! Key presses. A character that the layout lacks is put on an unused key until the app has read it.

use std::time::Duration;

use computer_use_core::{Chord, Code, Deadline, Error, Key, Modifiers, Point, Window};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use x11rb::protocol::xkb::KeySymMap;
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode};
use x11rb::x11_utils::Serialize;
use xkeysym::Keysym;

use crate::capture::holding_still;
use crate::drag::rest;
use crate::held::Changes;
use crate::input::Gesture;
use crate::keymap::{Keymap, Stroke, assign, key_at, key_with, symbol, us_position};
use crate::x11::{Display, XResult};

/// A key that sets off a long job must not hold up its own result.
const LAST_KEYS_READ_WITHIN: Duration = Duration::from_millis(100);
const ALT_SETTLES_IN: Duration = Duration::from_millis(5);

/// The window that may not yet have read the last keys that it was sent.
#[derive(Default)]
pub(crate) struct Unread(Mutex<Option<Window>>);

impl Unread {
    fn wait(&self, display: &Display, deadline: Deadline) -> XResult<()> {
        let Some(window) = self.0.lock().take() else { return Ok(()) };
        let limit = if display.answers_pings(&window)? { deadline.remaining() } else { deadline.patience() };
        if display.wait_until_read(&window, limit)? { Ok(()) } else { Err(Error::unresponsive().into()) }
    }
}

/// Gives back the borrowed keys. An app looks a key up when it reads the event, so that must come first.
pub(crate) fn finish(display: &Display, deadline: Deadline) -> XResult<()> {
    let changes = Changes::read(display)?;
    if changes != Changes::default() {
        let read = display.unread.wait(display, deadline);
        return changes.undo(display).and(read);
    }
    // The next client may read the field.
    let unread = display.unread.0.lock().take();
    match unread {
        Some(window) if display.answers_pings(&window)? => {
            display.wait_until_read(&window, LAST_KEYS_READ_WITHIN).map(drop)
        }
        _ => Ok(()),
    }
}

impl Gesture<'_> {
    pub fn chord(&self, chord: Chord) -> XResult<()> {
        let (mut keymap, mut changes) = (Keymap::read(self.display)?, Changes::read(self.display)?);
        let mut keys = keymap.modifier_keys(chord.modifiers)?;
        if let Some(key) = chord.key {
            let stroke = match keymap.strokes.get(&symbol(key)) {
                Some(&stroke) => stroke,
                None => {
                    Stroke { code: self.borrow_for_chord(&mut keymap, &mut changes, key)?, shifted: false }
                }
            };
            keys = keys_of(&keymap, chord.modifiers, stroke)?;
        }
        // A menu holds the keyboard for whichever of the app's windows opened it.
        let has_keyboard = || self.display.app_has_keyboard(self.window.pid);
        let is_mnemonic = chord.modifiers == Modifiers::ALT && matches!(chord.key, Some(Key::Char(_)));
        if is_mnemonic && self.display.answers_pings(self.window)? {
            return self.mnemonic(&mut changes, &keys, has_keyboard);
        }
        self.press(&mut changes, &[keys], has_keyboard)
    }

    /// Qt runs a shortcut ahead of the keys that came with it, and then takes Alt for a wish to close the menu.
    fn mnemonic(
        &self,
        changes: &mut Changes,
        keys: &[Keycode],
        has_keyboard: impl Fn() -> XResult<bool>,
    ) -> XResult<()> {
        let (display, (held, letter)) = (self.display, keys.split_at(keys.len() - 1));
        let emit = |kind| held.iter().try_for_each(|&code| display.emit(kind, code, Point::default()));
        let require_keyboard = || if has_keyboard()? { Ok(()) } else { Err(Error::focus_lost().into()) };
        let mut locks = 0;
        self.alone(|found| {
            require_keyboard()?;
            locks = found;
            changes.pressed.extend(held);
            changes.write(display).and_then(|()| emit(KEY_PRESS_EVENT))
        })?;
        // Qt answers a ping before it hands on the keys that came earlier, which it does on its way to rest.
        _ = rest(display, std::slice::from_ref(self.window), ALT_SETTLES_IN);
        holding_still(display, || {
            self.noting(changes, locks, keys, || {
                let tapped = require_keyboard().and_then(|()| self.holding(letter, || Ok(())));
                emit(KEY_RELEASE_EVENT).and(tapped)
            })
        })?;
        *display.unread.0.lock() = Some(self.window.clone());
        Ok(())
    }

    /// Chromium knows a shortcut by where its key is, and other toolkits by the symbol, so both must be right.
    fn borrow_for_chord(&self, keymap: &mut Keymap, changes: &mut Changes, key: Key) -> XResult<Keycode> {
        let (place, capital) = match key {
            Key::Char(character) => (us_position(character), Key::Char(character.to_ascii_uppercase())),
            _ => (None, key),
        };
        let code = place.or_else(|| keymap.unused.pop()).ok_or_else(no_free_key)?;
        changes.replaced = Some((code, key_at(self.display, code)?.serialize()));
        self.lend(changes, &[(code, key_with([key, capital].map(symbol)))]).map(|()| code)
    }

    pub fn text(&self, text: &str) -> XResult<()> {
        let symbols: Vec<_> = text.chars().map(|character| symbol(Key::Char(character))).collect();
        let mut sent = 0;
        while sent < symbols.len() {
            sent += self.some_of(&symbols[sent..]).map_err(|error| match error.downcast::<Error>() {
                Ok(ours) => ours.detail("sent", sent).into(),
                Err(other) => other,
            })?;
        }
        Ok(())
    }

    /// Sends as many as there are keys for, and says how many that was.
    fn some_of(&self, symbols: &[Keysym]) -> XResult<usize> {
        let display = self.display;
        // Keys that pile up in the app could not be called back by `stop`, or kept from a dialog.
        if display.answers_pings(self.window)? {
            display.unread.wait(display, self.deadline)?;
        }
        let (mut keymap, mut changes) = (Keymap::read(display)?, Changes::read(display)?);
        if missing(&keymap, symbols).len() > 2 * keymap.unused.len() {
            display.unread.wait(display, self.deadline)?;
            keymap.strokes.retain(|_, stroke| !changes.borrowed.contains(&stroke.code));
            keymap.unused.extend(&changes.borrowed);
        }
        let mut lent = Vec::new();
        for (pair, &code) in missing(&keymap, symbols).chunks(2).zip(keymap.unused.iter().rev()) {
            lent.push((code, key_with([pair[0], pair[pair.len() - 1]])));
            let strokes = [false, true].map(|shifted| Stroke { code, shifted });
            keymap.strokes.extend(pair.iter().copied().zip(strokes));
        }
        let strokes = symbols.iter().map_while(|symbol| keymap.strokes.get(symbol));
        let taps = strokes.map(|&stroke| keys_of(&keymap, Modifiers::empty(), stroke));
        let taps = taps.collect::<XResult<Vec<_>>>()?;
        if taps.is_empty() {
            return Err(no_free_key().into());
        }
        if !lent.is_empty() {
            changes.borrowed.extend(lent.iter().map(|key| key.0));
            self.lend(&changes, &lent)?;
        }
        self.press(&mut changes, &taps, || Ok(display.has_keyboard(self.window)?))?;
        Ok(taps.len())
    }

    fn lend(&self, changes: &Changes, lent: &[(Keycode, KeySymMap)]) -> XResult<()> {
        let display = self.display;
        changes.write(display)?;
        assign(display, lent)?;
        // Chromium hears of the change on a second connection, which it may read after the first key.
        // Between two answers, its event loop has been all the way round.
        for _ in 0..if display.answers_pings(self.window)? { 2 } else { 0 } {
            if !display.wait_until_read(self.window, self.deadline.remaining())? {
                return Err(Error::unresponsive().into());
            }
        }
        Ok(())
    }

    /// Each tap is some keys that go down in order and come up in reverse.
    fn press(
        &self,
        changes: &mut Changes,
        taps: &[Vec<Keycode>],
        has_keyboard: impl Fn() -> XResult<bool>,
    ) -> XResult<()> {
        self.alone(|locks| {
            if !has_keyboard()? {
                return Err(Error::focus_lost().into());
            }
            let tap_all = || taps.iter().try_for_each(|keys| self.holding(keys, || Ok(())));
            self.noting(changes, locks, &taps.concat(), tap_all)
        })?;
        *self.display.unread.0.lock() = Some(self.window.clone());
        Ok(())
    }
}

/// In the order in which they are first needed.
fn missing(keymap: &Keymap, symbols: &[Keysym]) -> Vec<Keysym> {
    let mut seen = FxHashSet::default();
    symbols
        .iter()
        .copied()
        .filter(|symbol| !keymap.strokes.contains_key(symbol) && seen.insert(*symbol))
        .collect()
}

fn keys_of(keymap: &Keymap, modifiers: Modifiers, stroke: Stroke) -> XResult<Vec<Keycode>> {
    let mut keys =
        keymap.modifier_keys(if stroke.shifted { modifiers | Modifiers::SHIFT } else { modifiers })?;
    keys.push(stroke.code);
    Ok(keys)
}

fn no_free_key() -> Error {
    Error::new(Code::Unsupported, "The layout has no key for that character, and none is free to borrow.")
}
