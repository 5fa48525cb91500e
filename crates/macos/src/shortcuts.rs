//! The key equivalents of menu items. Other controls do not tell theirs.

use computer_use_core::{Chord, Key, Modifiers, NamedKey, Result, Shortcuts};

use crate::ax::Ax;
use crate::system::{Element, Value};

/// The bits of `AXMenuItemModifiers`. Command is meant unless the last is set.
const SHIFT: u32 = 1;
const OPTION: u32 = 2;
const CONTROL: u32 = 4;
const NO_COMMAND: u32 = 8;
/// `NSF1FunctionKey`. The others follow it.
const F1: u32 = 0xF704;

pub(crate) fn of(ax: Ax, control: &Element) -> Result<Option<Shortcuts>> {
    let read = ax.read(control, &["AXRole", "AXMenuItemCmdChar", "AXMenuItemCmdModifiers"])?;
    let Some(read) = read.filter(|read| read.role().starts_with("AXMenu") && read.role() != "AXMenuButton")
    else {
        return Ok(None);
    };
    let mask = if let Value::Number(mask) = read["AXMenuItemCmdModifiers"] { mask as u32 } else { 0 };
    let mut modifiers = Modifiers::empty();
    for (bit, modifier) in [(SHIFT, Modifiers::SHIFT), (OPTION, Modifiers::ALT), (CONTROL, Modifiers::CTRL)] {
        modifiers.set(modifier, mask & bit != 0);
    }
    modifiers.set(Modifiers::META, mask & NO_COMMAND == 0);
    let keys = read["AXMenuItemCmdChar"].text().to_lowercase().chars().next().map_or(Vec::new(), keys);
    let accelerators = keys.into_iter().map(|key| Chord { modifiers, key: Some(key) }).collect();
    Ok(Some(Shortcuts { accelerators, mnemonic: None }))
}

fn keys(character: char) -> Vec<Key> {
    use NamedKey::*;
    let named: &[NamedKey] = match character {
        // Apps disagree on which character is which of the two keys.
        '\u{8}' | '\u{7f}' | '\u{f728}' | '⌫' | '⌦' => &[Backspace, Delete],
        '\r' | '\n' | '\u{3}' => &[Enter],
        '\t' => &[Tab],
        '\u{1b}' => &[Escape],
        ' ' => &[Space],
        '\u{f700}' => &[Up],
        '\u{f701}' => &[Down],
        '\u{f702}' => &[Left],
        '\u{f703}' => &[Right],
        '\u{f704}'..='\u{f71b}' => return vec![Key::Function((character as u32 - F1 + 1) as u8)],
        _ => return vec![Key::Char(character)],
    };
    named.iter().copied().map(Key::Named).collect()
}
