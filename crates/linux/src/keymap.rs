//! Finds the key for a symbol in the live layout, borrowing an unused key when there is none.

use computer_use_core::{Code, Error, Key, Modifiers, NamedKey};
use rustc_hash::FxHashMap;
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{self, ConnectionExt as _, MapPart};
use x11rb::protocol::xproto::{ConnectionExt, Keycode, ModMask};
use xkeysym::Keysym;

use crate::x11::{Display, XResult};

const KEYBOARD: xkb::DeviceSpec = 0x100;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Stroke {
    pub code: Keycode,
    pub shifted: bool,
}

/// The keyboard for the length of one gesture. Dropping it puts back the locks and borrowed keys.
pub(crate) struct Keymap<'a> {
    display: &'a Display,
    strokes: FxHashMap<Keysym, Stroke>,
    unused: Vec<Keycode>,
    borrowed: Vec<(Keysym, Keycode)>,
    caps_lock: bool,
}

pub(crate) fn symbol(key: Key) -> Keysym {
    match key {
        Key::Char('\n') | Key::Named(NamedKey::Enter) => Keysym::Return,
        Key::Char('\t') | Key::Named(NamedKey::Tab) => Keysym::Tab,
        Key::Char(character) => Keysym::from_char(character),
        Key::Function(number) => Keysym::new(Keysym::F1.raw() + u32::from(number) - 1),
        Key::Named(NamedKey::Space) => Keysym::space,
        Key::Named(NamedKey::Backspace) => Keysym::BackSpace,
        Key::Named(NamedKey::Delete) => Keysym::Delete,
        Key::Named(NamedKey::Escape) => Keysym::Escape,
        Key::Named(NamedKey::Insert) => Keysym::Insert,
        Key::Named(NamedKey::Home) => Keysym::Home,
        Key::Named(NamedKey::End) => Keysym::End,
        Key::Named(NamedKey::PageUp) => Keysym::Page_Up,
        Key::Named(NamedKey::PageDown) => Keysym::Page_Down,
        Key::Named(NamedKey::Left) => Keysym::Left,
        Key::Named(NamedKey::Right) => Keysym::Right,
        Key::Named(NamedKey::Up) => Keysym::Up,
        Key::Named(NamedKey::Down) => Keysym::Down,
        Key::Named(NamedKey::Menu) => Keysym::Menu,
    }
}

impl<'a> Keymap<'a> {
    pub fn take(display: &'a Display) -> XResult<Self> {
        let (connection, nothing) = (&display.connection, 0_u16);
        let state = connection.xkb_get_state(KEYBOARD)?;
        let map = connection.xkb_get_map(
            KEYBOARD,
            MapPart::KEY_SYMS,
            nothing.into(),
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            nothing.into(),
            0,
            0,
            0,
            0,
            0,
            0,
        )?;
        let (state, map) = (state.reply()?, map.reply()?);
        let caps_lock = state.locked_mods.contains(ModMask::LOCK);
        let mut keymap = Self {
            display,
            strokes: FxHashMap::default(),
            unused: Vec::new(),
            borrowed: Vec::new(),
            caps_lock,
        };
        for (code, key) in (map.first_key_sym..=u8::MAX).zip(map.map.syms_rtrn.unwrap_or_default()) {
            if key.syms.iter().all(|&symbol| symbol == 0) {
                // Toolkits ignore the lowest code.
                keymap.unused.extend((code > connection.setup().min_keycode).then_some(code));
                continue;
            }
            let (group, width) =
                (u8::from(state.group) % (key.group_info & 0x0f).max(1), usize::from(key.width));
            // Higher levels need a modifier that differs between layouts. Borrowing a key does not.
            for (level, &symbol) in
                key.syms.iter().skip(usize::from(group) * width).take(width.min(2)).enumerate()
            {
                keymap.strokes.entry(Keysym::new(symbol)).or_insert(Stroke { code, shifted: level == 1 });
            }
        }
        keymap.set_caps_lock(false)?;
        Ok(keymap)
    }

    /// `None` once every unused key has been borrowed.
    pub fn stroke(&mut self, symbol: Keysym) -> XResult<Option<Stroke>> {
        if let Some(&stroke) = self.strokes.get(&symbol) {
            return Ok(Some(stroke));
        }
        if self.unused.is_empty() && self.borrowed.is_empty() {
            return Err(Error::new(
                Code::Unsupported,
                "The layout has no key for that character, and none is free to borrow.",
            )
            .into());
        }
        let Some(code) = self.unused.pop() else { return Ok(None) };
        // With one level only, the server would add the other case by itself.
        self.display.connection.change_keyboard_mapping(1, code, 2, &[symbol.raw(); 2])?;
        self.borrowed.push((symbol, code));
        let stroke = Stroke { code, shifted: false };
        self.strokes.insert(symbol, stroke);
        Ok(Some(stroke))
    }

    pub fn modifier_keys(&self, modifiers: Modifiers) -> XResult<Vec<Keycode>> {
        let symbols = [
            (Modifiers::CTRL, Keysym::Control_L),
            (Modifiers::ALT, Keysym::Alt_L),
            (Modifiers::SHIFT, Keysym::Shift_L),
            (Modifiers::META, Keysym::Super_L),
        ];
        let code = |(_, symbol): &(Modifiers, Keysym)| {
            let missing =
                || Error::new(Code::Unsupported, format!("The layout has no {symbol:?} key.")).into();
            self.strokes.get(symbol).map(|stroke| stroke.code).ok_or_else(missing)
        };
        symbols.iter().filter(|(modifier, _)| modifiers.contains(*modifier)).map(code).collect()
    }

    pub fn has_borrowed(&self) -> bool {
        !self.borrowed.is_empty()
    }

    pub fn give_back(&mut self) -> XResult<()> {
        for (symbol, code) in std::mem::take(&mut self.borrowed) {
            self.display.connection.change_keyboard_mapping(1, code, 2, &[0; 2])?;
            self.strokes.remove(&symbol);
            self.unused.push(code);
        }
        Ok(())
    }

    fn set_caps_lock(&self, on: bool) -> XResult<()> {
        if self.caps_lock {
            let (none, locks) = (ModMask::default(), if on { ModMask::LOCK } else { ModMask::default() });
            self.display.connection.xkb_latch_lock_state(
                KEYBOARD,
                ModMask::LOCK,
                locks,
                false,
                xkb::Group::M1,
                none,
                false,
                0,
            )?;
        }
        Ok(())
    }
}

impl Drop for Keymap<'_> {
    fn drop(&mut self) {
        // This fails only when the server has gone, and its keymap with it.
        _ = self.give_back().and_then(|()| self.set_caps_lock(true)).and_then(|()| self.display.sync());
    }
}
