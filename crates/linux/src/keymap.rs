//! The live layout: which key gives a symbol, and which keys are unused.

use computer_use_core::{Code, Error, Key, Modifiers, NamedKey};
use rustc_hash::FxHashMap;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xkb::{
    self, ConnectionExt as _, GetMapRequest, KeySymMap, MapPart, SetMapAux, SetMapRequest,
};
use x11rb::protocol::xproto::Keycode;
use xkeysym::Keysym;

use crate::x11::{Display, XResult};

pub(crate) const KEYBOARD: xkb::DeviceSpec = 0x100;
const UNICODE_SYMBOLS: u32 = 0x0100_0000;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Stroke {
    pub code: Keycode,
    pub shifted: bool,
}

pub(crate) struct Keymap {
    pub strokes: FxHashMap<Keysym, Stroke>,
    pub unused: Vec<Keycode>,
}

/// Many characters have an older symbol too, and toolkits disagree on what some of those mean.
fn unicode(character: char) -> Keysym {
    let point = u32::from(character);
    Keysym::new(if point < 0x100 { point } else { UNICODE_SYMBOLS + point })
}

pub(crate) fn symbol(key: Key) -> Keysym {
    match key {
        Key::Char('\n') | Key::Named(NamedKey::Enter) => Keysym::Return,
        Key::Char('\t') | Key::Named(NamedKey::Tab) => Keysym::Tab,
        Key::Char(character) => unicode(character),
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

/// The lowest key code, and each key's symbols from there up.
fn all_keys(display: &Display) -> XResult<(Keycode, Vec<KeySymMap>)> {
    let request =
        GetMapRequest { device_spec: KEYBOARD, full: MapPart::KEY_SYMS, ..GetMapRequest::default() };
    let map = display.connection.send_trait_request_with_reply(request)?.reply()?;
    Ok((map.first_key_sym, map.map.syms_rtrn.unwrap_or_default()))
}

pub(crate) fn key_at(display: &Display, code: Keycode) -> XResult<KeySymMap> {
    let (first, mut keys) = all_keys(display)?;
    Ok(keys.swap_remove(usize::from(code - first)))
}

/// A key with a plain and a shifted symbol.
pub(crate) fn key_with(symbols: [Keysym; 2]) -> KeySymMap {
    const TWO_LEVEL_TYPE: u8 = 1;
    let syms = symbols.map(Keysym::raw).to_vec();
    KeySymMap { kt_index: [TWO_LEVEL_TYPE, 0, 0, 0], group_info: 1, width: 2, syms }
}

/// Where a US keyboard has this character.
pub(crate) fn us_position(character: char) -> Option<Keycode> {
    const ROWS: [(Keycode, [&str; 2]); 4] = [
        (10, ["1234567890-=", "!@#$%^&*()_+"]),
        (24, ["qwertyuiop[]", "QWERTYUIOP{}"]),
        (38, ["asdfghjkl;'`", "ASDFGHJKL:\"~"]),
        (51, ["\\zxcvbnm,./", "|ZXCVBNM<>?"]),
    ];
    ROWS.iter()
        .find_map(|(first, levels)| Some(first + levels.iter().find_map(|row| row.find(character))? as u8))
}

/// Every app on the desktop reloads its keymap at each change, so all keys go in one request.
pub(crate) fn assign(display: &Display, changed: &[(Keycode, KeySymMap)]) -> XResult<()> {
    let codes = || changed.iter().map(|key| key.0);
    let Some((low, high)) = codes().min().zip(codes().max()) else { return Ok(()) };
    let (first, mut keys) = all_keys(display)?;
    for (code, key) in changed {
        keys[usize::from(code - first)] = key.clone();
    }
    let keys = keys[usize::from(low - first)..=usize::from(high - first)].to_vec();
    let setup = display.connection.setup();
    let request = SetMapRequest {
        device_spec: KEYBOARD,
        min_key_code: setup.min_keycode,
        max_key_code: setup.max_keycode,
        first_key_sym: low,
        n_key_syms: keys.len() as u8,
        total_syms: keys.iter().map(|key| key.syms.len() as u16).sum(),
        values: std::borrow::Cow::Owned(SetMapAux { syms: Some(keys), ..SetMapAux::default() }),
        flags: 0_u16.into(),
        virtual_mods: 0_u16.into(),
        first_type: 0,
        n_types: 0,
        first_key_action: 0,
        n_key_actions: 0,
        total_actions: 0,
        first_key_behavior: 0,
        n_key_behaviors: 0,
        total_key_behaviors: 0,
        first_key_explicit: 0,
        n_key_explicit: 0,
        total_key_explicit: 0,
        first_mod_map_key: 0,
        n_mod_map_keys: 0,
        total_mod_map_keys: 0,
        first_v_mod_map_key: 0,
        n_v_mod_map_keys: 0,
        total_v_mod_map_keys: 0,
    };
    Ok(display.connection.send_trait_request_without_reply(request)?.check()?)
}

impl Keymap {
    pub fn read(display: &Display) -> XResult<Self> {
        let connection = &display.connection;
        let (state, (first, keys)) = (connection.xkb_get_state(KEYBOARD)?, all_keys(display)?);
        let state = state.reply()?;
        let mut keymap = Self { strokes: FxHashMap::default(), unused: Vec::new() };
        for (code, key) in (first..=u8::MAX).zip(keys) {
            if key.syms.iter().all(|&symbol| symbol == 0) {
                // Toolkits ignore the lowest code.
                keymap.unused.extend((code > connection.setup().min_keycode).then_some(code));
                continue;
            }
            let (group, width) =
                (u8::from(state.group) % (key.group_info & 0x0f).max(1), usize::from(key.width));
            let symbols: Vec<_> = key.syms.into_iter().map(Keysym::new).collect();
            // What these give depends on Num Lock.
            if symbols.iter().any(|symbol| symbol.is_keypad_key()) {
                continue;
            }
            // Higher levels need a modifier that differs between layouts. Borrowing a key does not.
            for (level, &symbol) in
                symbols.iter().skip(usize::from(group) * width).take(width.min(2)).enumerate()
            {
                let symbol = symbol.key_char().filter(|c| c.is_alphabetic()).map_or(symbol, unicode);
                keymap.strokes.entry(symbol).or_insert(Stroke { code, shifted: level == 1 });
            }
        }
        Ok(keymap)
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
}
