//! What we have changed about the keyboard, kept on the server so that it outlives a process that dies.

use std::collections::BTreeSet;

use computer_use_core::{Held, Point};
use serde::{Deserialize, Serialize};
use x11rb::protocol::xkb::{self, ConnectionExt as _, KeySymMap};
use x11rb::protocol::xproto::{AtomEnum, BUTTON_RELEASE_EVENT, ConnectionExt, KEY_RELEASE_EVENT, Keycode};
use x11rb::protocol::xproto::{ModMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::x11_utils::TryParse;

use crate::keymap::{KEYBOARD, assign};
use crate::x11::{Display, XResult};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Changes {
    /// Locks, such as Caps Lock, that have been switched off.
    pub locks: u8,
    /// Unused keys that have been given symbols.
    pub borrowed: BTreeSet<Keycode>,
    /// A key of the layout that has been given other symbols, and its own as the server sends them.
    pub replaced: Option<(Keycode, Vec<u8>)>,
    /// Keys that may be down.
    pub pressed: BTreeSet<Keycode>,
}

impl Changes {
    pub fn read(display: &Display) -> XResult<Self> {
        let text = display.property(display.root, display.atoms._COMPUTER_USE_KEYBOARD)?.text();
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    pub fn write(&self, display: &Display) -> XResult<()> {
        let (connection, name) = (&display.connection, display.atoms._COMPUTER_USE_KEYBOARD);
        if *self == Self::default() {
            connection.delete_property(display.root, name)?;
        } else {
            let bytes = serde_json::to_vec(self)?;
            connection.change_property8(PropMode::REPLACE, display.root, name, AtomEnum::STRING, &bytes)?;
        }
        Ok(())
    }

    pub fn undo(self, display: &Display) -> XResult<()> {
        let down = display.connection.query_keymap()?.reply()?.keys;
        for code in self.pressed.into_iter().filter(|code| down[usize::from(code / 8)] >> (code % 8) & 1 == 1)
        {
            display.emit(KEY_RELEASE_EVENT, code, Point::default())?;
        }
        let mut keys: Vec<_> = self.borrowed.into_iter().map(|code| (code, KeySymMap::default())).collect();
        if let Some((code, own)) = self.replaced {
            keys.push((code, KeySymMap::try_parse(&own)?.0));
        }
        assign(display, &keys)?;
        set_locks(display, self.locks, true)?;
        Self::default().write(display)?;
        display.sync()
    }
}

pub(crate) fn set_locks(display: &Display, locks: u8, on: bool) -> XResult<()> {
    if locks != 0 {
        let (locks, none) = (ModMask::from(locks), ModMask::default());
        let value = if on { locks } else { none };
        display.connection.xkb_latch_lock_state(
            KEYBOARD,
            locks,
            value,
            false,
            xkb::Group::M1,
            none,
            false,
            0,
        )?;
    }
    Ok(())
}

/// Undoes what a process that has died left behind.
pub(crate) fn release(display: &Display, held: Held) -> XResult<()> {
    if let Some((button, from)) = held.button {
        let buttons = u16::from(display.connection.query_pointer(display.root)?.reply()?.mask) >> 8;
        if buttons >> button as u8 & 1 == 1 {
            // Back where it began, a drag that was cut short drops nothing.
            let under: Vec<_> = display.window_at(from)?.into_iter().collect();
            crate::drag::hover(display, &under, from)?;
            display.emit(BUTTON_RELEASE_EVENT, display.physical(button)?, from)?;
        }
    }
    Changes::read(display)?.undo(display)
}
