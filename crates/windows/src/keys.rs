//! Virtual keys, and where a character is in the target's own layout.

use computer_use_core::{Code, Error, Key, Modifiers, NamedKey, Result};

use crate::System;
use crate::system::{Event, key};

pub(crate) const MODIFIER_KEYS: [(Modifiers, u16); 4] = [
    (Modifiers::CTRL, key::CONTROL),
    (Modifiers::ALT, key::ALT),
    (Modifiers::SHIFT, key::SHIFT),
    (Modifiers::META, key::LEFT_WINDOWS),
];

/// Each thread has a layout of its own.
#[derive(Clone, Copy)]
pub(crate) struct Keyboard<'a> {
    pub system: &'a dyn System,
    pub thread: u32,
}

impl Keyboard<'_> {
    pub fn event(self, code: u16, down: bool) -> Event {
        // Without the flag these are the keys of the number pad, which Shift and Num Lock change.
        let extended = matches!(code, key::PAGE_UP..=key::DOWN | key::INSERT | key::DELETE | key::LEFT_WINDOWS..=key::MENU);
        Event::Key { code, scan: self.system.scan_code(self.thread, code), extended, down }
    }

    /// The key, and what else must be held. `None` for a character that is simply to be typed.
    pub fn locate(self, key: Key, held: Modifiers) -> Result<Option<(u16, Modifiers)>> {
        let character = match key {
            Key::Named(name) => return Ok(Some((named(name), Modifiers::empty()))),
            Key::Function(number) => return Ok(Some((key::F1 + u16::from(number) - 1, Modifiers::empty()))),
            Key::Char(character) => character,
        };
        let is_command = !Modifiers::SHIFT.contains(held);
        // Shortcuts go by the virtual key, which is Latin in a Russian layout and unshifted in a French one.
        if is_command && character.is_ascii_alphanumeric() {
            return Ok(Some((character.to_ascii_uppercase() as u16, Modifiers::empty())));
        }
        let found =
            u16::try_from(character as u32).ok().and_then(|unit| self.system.key_for(self.thread, unit));
        match found {
            Some((code, 0)) => Ok(Some((code, Modifiers::empty()))),
            Some((code, 1)) => Ok(Some((code, Modifiers::SHIFT))),
            // AltGr is Ctrl and Alt, which apps would take for a shortcut.
            _ if held.is_empty() => Ok(None),
            _ => Err(Error::new(
                Code::Unsupported,
                format!(
                    "The app's keyboard layout has no plain key for {character:?}. Use the menu, or `type` for text."
                ),
            )),
        }
    }
}

pub(crate) fn named(name: NamedKey) -> u16 {
    match name {
        NamedKey::Enter => key::ENTER,
        NamedKey::Tab => key::TAB,
        NamedKey::Space => key::SPACE,
        NamedKey::Backspace => key::BACKSPACE,
        NamedKey::Delete => key::DELETE,
        NamedKey::Escape => key::ESCAPE,
        NamedKey::Insert => key::INSERT,
        NamedKey::Home => key::HOME,
        NamedKey::End => key::END,
        NamedKey::PageUp => key::PAGE_UP,
        NamedKey::PageDown => key::PAGE_DOWN,
        NamedKey::Left => key::LEFT,
        NamedKey::Right => key::RIGHT,
        NamedKey::Up => key::UP,
        NamedKey::Down => key::DOWN,
        NamedKey::Menu => key::MENU,
    }
}
