//! A control's accelerator and access key, which Windows gives as text meant for a person.

use computer_use_core::{Chord, Key, Modifiers, Result, Shortcuts};

use crate::place::{Placed, Source};
use crate::system::{control, property};
use crate::uia::Uia;
use crate::{menus, tree};

/// How some languages and toolkits write keys.
const SPELLINGS: [(&str, &str); 12] = [
    ("strg", "ctrl"),
    ("umschalt", "shift"),
    ("maj", "shift"),
    ("mayús", "shift"),
    ("maiusc", "shift"),
    ("entf", "delete"),
    ("suppr", "delete"),
    ("supr", "delete"),
    ("eingabe", "enter"),
    ("entrée", "enter"),
    ("windows", "meta"),
    ("bksp", "backspace"),
];

pub(crate) fn of(uia: Uia, placed: &Placed) -> Result<Option<Shortcuts>> {
    if let Source::Closed(entry) = &placed.source {
        return Ok(parse(after_tab(&entry.text), menus::label(entry).1));
    }
    let Some(read) = tree::current(uia, placed)? else { return Ok(None) };
    let stated = Some(read.text(property::ACCELERATOR_KEY)).filter(|text| !text.is_empty());
    // Other toolkits do not say which button is the default, or which keys are bound to its command.
    let is_told = matches!(read.framework(), "Win32" | "WinForm" | "Qt") || read.is_web();
    if !is_told && stated.is_none() && read.control() == control::BUTTON {
        return Ok(None);
    }
    // It is `Alt+F`, `F`, or `Alt, F`. Qt and browsers put a control's whole shortcut there.
    let access = chord(read.text(property::ACCESS_KEY).rsplit(", ").next().unwrap_or_default());
    let mnemonic =
        access.filter(|chord| Modifiers::ALT.contains(chord.modifiers)).and_then(|chord| match chord.key {
            Some(Key::Char(letter)) => Some(letter),
            _ => None,
        });
    let shortcuts = parse(stated.unwrap_or(after_tab(read.text(property::NAME))), mnemonic);
    Ok(shortcuts.map(|mut shortcuts| {
        shortcuts.accelerators.extend(access.filter(|_| mnemonic.is_none()));
        shortcuts
    }))
}

fn after_tab(text: &str) -> &str {
    text.split_once('\t').map_or("", |(_, keys)| keys)
}

/// A shortcut that cannot be understood could be any.
fn parse(accelerator: &str, mnemonic: Option<char>) -> Option<Shortcuts> {
    let accelerators = if accelerator.trim().is_empty() { Vec::new() } else { vec![chord(accelerator)?] };
    Some(Shortcuts { accelerators, mnemonic })
}

fn chord(text: &str) -> Option<Chord> {
    let lower = text.trim().to_lowercase();
    let respell = |word| SPELLINGS.iter().find(|(other, _)| *other == word).map_or(word, |(_, own)| *own);
    Chord::parse(&lower.split('+').map(respell).collect::<Vec<_>>().join("+"), Modifiers::CTRL).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_is_read_in_other_languages_or_else_is_unknown() {
        let read = |text| parse(text, None).map(|known| known.accelerators[0].to_string());
        assert_eq!(read("Strg+Umschalt+Entf").as_deref(), Some("ctrl+shift+delete"));
        assert_eq!(read("Ctrl++").as_deref(), Some("ctrl++"));
        assert_eq!(read("Ctrl+K, Ctrl+D"), None);
    }
}
