//! Which key to press. Codes are positions, so a character is looked up in the user's layout.

use computer_use_core::{Chord, Code, Error, Key, Modifiers, NamedKey, Result};

use crate::System;
use crate::system::KeyCode;

/// In the order in which they are pressed.
pub(crate) const MODIFIER_KEYS: [(Modifiers, KeyCode); 4] =
    [(Modifiers::CTRL, 0x3B), (Modifiers::ALT, 0x3A), (Modifiers::SHIFT, 0x38), (Modifiers::META, 0x37)];

const FUNCTION_KEYS: [KeyCode; 20] = [
    0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40,
    0x4F, 0x50, 0x5A,
];

/// A shortcut on `+` or a digit is not one on the keypad's.
const KEYPAD: std::ops::RangeInclusive<KeyCode> = 0x41..=0x5C;

pub(crate) fn named(key: NamedKey) -> KeyCode {
    use NamedKey::*;
    match key {
        Enter => 0x24,
        Tab => 0x30,
        Space => 0x31,
        Backspace => 0x33,
        Escape => 0x35,
        Menu => 0x6E,
        // The key in its place, which macOS calls Help.
        Insert => 0x72,
        Home => 0x73,
        PageUp => 0x74,
        Delete => 0x75,
        End => 0x77,
        PageDown => 0x79,
        Left => 0x7B,
        Right => 0x7C,
        Down => 0x7D,
        Up => 0x7E,
    }
}

/// What the main keys type while `held` is down.
pub(crate) fn layer(system: &dyn System, held: Modifiers) -> Result<Vec<(KeyCode, char)>> {
    let mut keys = system.key_characters(held).ok_or_else(|| {
        let message = "The keyboard layout could not be read, so shortcuts with letters cannot be sent. macOS gives \
                       it only to the main thread: create the first Computer() there.";
        Error::new(Code::Unsupported, message)
    })?;
    keys.retain(|(code, _)| !KEYPAD.contains(code));
    Ok(keys)
}

/// The key for a chord, and Shift if the layout needs that to reach it.
pub(crate) fn locate(system: &dyn System, key: Key, held: Modifiers) -> Result<(KeyCode, Modifiers)> {
    let found = match key {
        Key::Named(key) => Some((named(key), Modifiers::empty())),
        Key::Function(number) => {
            FUNCTION_KEYS.get(usize::from(number).wrapping_sub(1)).map(|&code| (code, Modifiers::empty()))
        }
        Key::Char(character) => find_character(system, character, held)?,
    };
    // There is no harmless default: code 0 is the letter A.
    found.ok_or_else(|| {
        let chord = Chord { modifiers: Modifiers::empty(), key: Some(key) };
        Error::new(
            Code::Unsupported,
            format!("The keyboard layout has no key {chord}. For text, use `type`."),
        )
    })
}

fn find_character(
    system: &dyn System,
    wanted: char,
    held: Modifiers,
) -> Result<Option<(KeyCode, Modifiers)>> {
    // Under Command, Russian and "Dvorak - QWERTY ⌘" become QWERTY, and other shortcuts use those letters too.
    let command = held & Modifiers::META;
    let fallback = if held.intersects(Modifiers::CTRL | Modifiers::ALT) { Modifiers::META } else { command };
    for state in [command, command | Modifiers::SHIFT, fallback, Modifiers::SHIFT] {
        if let Some(&(code, _)) = layer(system, state)?.iter().find(|&&(_, typed)| typed == wanted) {
            return Ok(Some((code, state & Modifiers::SHIFT)));
        }
    }
    Ok(None)
}
