//! Keyboard layouts, as `UCKeyTranslate` would give them.

use computer_use_core::Modifiers;
use computer_use_macos::system::KeyCode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Us,
    French,
    /// It becomes QWERTY while Command is down.
    Russian,
}

/// The keypad's `+` and `1`.
const KEYPAD: [(KeyCode, char); 2] = [(0x45, '+'), (0x53, '1')];

impl Layout {
    /// One character for each key code from 0, with `∅` for a key that types none.
    fn row(self, held: Modifiers) -> &'static str {
        match (self, held.contains(Modifiers::SHIFT)) {
            (Self::Russian, _) if held.contains(Modifiers::META) => Self::Us.row(held),
            (Self::Us, false) => "asdfhgzxcv∅bqweryt123465=97-80]ou[ip∅lj'k;\\,/nm.∅ `",
            (Self::Us, true) => "ASDFHGZXCV∅BQWERYT!@#$^%+(&_*)}OU{IP∅LJ\"K:|<?NM>∅ ~",
            (Self::French, false) => "qsdfhgwxcv@bazeryt&é\"'§(-çè)!à$ou∅ip∅ljùkm∅;=n,:∅ <",
            (Self::French, true) => "QSDFHGWXCV#BAZERYT123465_97°80*OU∅IP∅LJ%KM£.+N?/∅ >",
            (Self::Russian, false) => "фывархячсм∅ийцукне123465=97-80ъщг∅шз∅доэлжёб/тью∅ ]",
            (Self::Russian, true) => "ФЫВАРХЯЧСМ∅ИЙЦУКНЕ!\"№%,:+(._;)ЪЩГ∅ШЗ∅ДОЭЛЖЁБ?ТЬЮ∅ [",
        }
    }

    pub(crate) fn characters(self, held: Modifiers) -> Vec<(KeyCode, char)> {
        (0..).zip(self.row(held).chars()).filter(|&(_, typed)| typed != '∅').chain(KEYPAD).collect()
    }
}
