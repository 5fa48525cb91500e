//! Key names and chords such as `ctrl+shift+s`.

use std::fmt;

use strum::{EnumString, IntoStaticStr};

use crate::{Code, Error, Result};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        const CTRL = 1;
        const ALT = 1 << 1;
        const SHIFT = 1 << 2;
        /// Command, Super or the Windows key.
        const META = 1 << 3;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum NamedKey {
    #[strum(to_string = "enter", serialize = "return")]
    Enter,
    Tab,
    Space,
    Backspace,
    #[strum(to_string = "delete", serialize = "del")]
    Delete,
    #[strum(to_string = "escape", serialize = "esc")]
    Escape,
    #[strum(to_string = "insert", serialize = "ins")]
    Insert,
    Home,
    End,
    #[strum(to_string = "pageup", serialize = "pgup")]
    PageUp,
    #[strum(to_string = "pagedown", serialize = "pgdn")]
    PageDown,
    #[strum(to_string = "left", serialize = "arrowleft")]
    Left,
    #[strum(to_string = "right", serialize = "arrowright")]
    Right,
    #[strum(to_string = "up", serialize = "arrowup")]
    Up,
    #[strum(to_string = "down", serialize = "arrowdown")]
    Down,
    #[strum(to_string = "menu", serialize = "contextmenu")]
    Menu,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// The key that makes this character. Letters are lower case.
    Char(char),
    Named(NamedKey),
    /// F1 to F24.
    Function(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: Modifiers,
    /// `None` taps the modifiers alone.
    pub key: Option<Key>,
}

impl Key {
    fn parse(word: &str) -> Option<Self> {
        let mut chars = word.chars();
        if let (Some(only), None) = (chars.next(), chars.next()) {
            return (!only.is_control()).then_some(Self::Char(only));
        }
        match word.replace(['_', '-', ' '], "").as_str() {
            "plus" => Some(Self::Char('+')),
            "minus" => Some(Self::Char('-')),
            "comma" => Some(Self::Char(',')),
            "period" => Some(Self::Char('.')),
            "slash" => Some(Self::Char('/')),
            name => name.parse().map(Self::Named).ok().or_else(|| {
                let number = name.strip_prefix('f')?.parse().ok()?;
                (1..=24).contains(&number).then_some(Self::Function(number))
            }),
        }
    }
}

impl Chord {
    pub fn named(key: NamedKey) -> Self {
        Self { modifiers: Modifiers::empty(), key: Some(Key::Named(key)) }
    }

    /// `command` is what `mod` stands for.
    pub fn parse(text: &str, command: Modifiers) -> Result<Self> {
        if text == " " {
            return Ok(Self::named(NamedKey::Space));
        }
        let lower = text.trim().to_lowercase();
        let spelled = match lower.strip_suffix('+') {
            Some(head) if head.is_empty() || head.trim_end().ends_with('+') => format!("{head}plus"),
            _ => lower,
        };
        let mut chord = Self { modifiers: Modifiers::empty(), key: None };
        for word in spelled.split('+').map(str::trim) {
            match word {
                _ if chord.key.is_some() => return Err(invalid(text)),
                "ctrl" | "control" => chord.modifiers |= Modifiers::CTRL,
                "alt" | "option" | "opt" => chord.modifiers |= Modifiers::ALT,
                "shift" => chord.modifiers |= Modifiers::SHIFT,
                "meta" | "cmd" | "command" | "super" | "win" => chord.modifiers |= Modifiers::META,
                "mod" => chord.modifiers |= command,
                _ => chord.key = Some(Key::parse(word).ok_or_else(|| invalid(text))?),
            }
        }
        Ok(chord)
    }
}

fn invalid(text: &str) -> Error {
    let help = "Give modifiers and then one key, such as ctrl+shift+s, Enter or F5. For text, use `type`.";
    Error::new(Code::InvalidActionInput, format!("{text:?} is not a key or chord. {help}"))
}

/// The one spelling of a chord, which is what policy matches.
impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let modifiers = self.modifiers.iter_names().map(|(name, _)| name.to_ascii_lowercase());
        let key = self.key.map(|key| match key {
            Key::Char(character) => character.to_string(),
            Key::Named(named) => <&str>::from(named).to_owned(),
            Key::Function(number) => format!("f{number}"),
        });
        out.write_str(&modifiers.chain(key).collect::<Vec<_>>().join("+"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn spelled(text: &str) -> Option<String> {
        Chord::parse(text, Modifiers::CTRL).ok().map(|chord| chord.to_string())
    }

    #[test]
    fn every_spelling_of_a_chord_becomes_one() {
        for (text, expected) in [
            ("Shift + MOD + S", "ctrl+shift+s"),
            ("Return", "enter"),
            ("Page_Down", "pagedown"),
            ("ctrl++", "ctrl++"),
            ("+", "+"),
            ("ctrl+-", "ctrl+-"),
            ("Super", "meta"),
            ("ALT+F2", "alt+f2"),
        ] {
            assert_eq!(spelled(text).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_is_not_one_chord_is_refused() {
        for text in ["", "ctrl+", "hello", "a+b", "s+ctrl", "f25", "f0", "\u{7}"] {
            assert_eq!(spelled(text), None, "{text:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_spelled_chord_reads_back_as_itself(text in "((ctrl|Alt|mod|shift)\\+){0,3}(\\PC|f[0-9]{1,2}|tab)") {
            if let Some(once) = spelled(&text) {
                prop_assert_eq!(spelled(&once), Some(once));
            }
        }
    }
}
