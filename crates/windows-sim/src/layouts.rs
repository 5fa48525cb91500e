//! Keyboard layouts, as `VkKeyScanEx` describes them.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Us,
    /// Digits need Shift, and `@` needs AltGr.
    French,
    /// It has no Latin letters.
    Russian,
}

impl Layout {
    /// Each character, its virtual key, and the bits 1 for Shift and 6 for AltGr.
    pub(crate) fn keys(self) -> Vec<(char, u16, u8)> {
        let own = |character: char, shifts| (character, character.to_ascii_uppercase() as u16, shifts);
        let letters = ('a'..='z').map(|letter| own(letter, 0));
        let digits = |shifts| ('0'..='9').map(move |digit| own(digit, shifts));
        match self {
            Self::Us => letters
                .chain(digits(0))
                .chain([('=', 0xBB, 0), ('+', 0xBB, 1), ('-', 0xBD, 0), ('@', 0x32, 1)])
                .collect(),
            Self::French => {
                letters.chain(digits(1)).chain([('&', 0x31, 0), ('-', 0x36, 0), ('@', 0x30, 6)]).collect()
            }
            Self::Russian => digits(0).chain([('ф', 0x41, 0), ('ы', 0x53, 0)]).collect(),
        }
    }
}
