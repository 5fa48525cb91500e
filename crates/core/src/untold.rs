//! Which controls a chord may press when no control says that the chord is its own.

use crate::names::fold;
use crate::reach::{Likelihood, is_command};
use crate::{Chord, Element, Key, Modifiers, NamedKey, Shortcuts, States};

/// With Ctrl or Cmd, these edit text in every app.
const EDITING: &str = "acvxyzbiu";
/// These save, open, close, find, print and zoom, so they are taken only for a control of that initial.
const CUSTOMARY: &str = "sonwqfp+-=0";

pub(crate) fn is_editing(chord: Chord, in_field: bool) -> bool {
    use NamedKey::*;
    match chord.key {
        Some(Key::Char(letter)) => EDITING.contains(letter) && !chord.modifiers.contains(Modifiers::ALT),
        Some(Key::Named(Backspace | Delete | Insert)) => in_field,
        Some(Key::Named(Left | Right | Up | Down | Home | End | PageUp | PageDown | Tab)) | None => true,
        Some(_) => false,
    }
}

/// GTK keeps a button's accelerator to itself, and Qt that of a toolbar's button.
pub(crate) fn may_answer(control: &Element, known: Option<&Shortcuts>, chord: Chord) -> Option<Likelihood> {
    let is_mnemonic = |chord: &Chord| chord.modifiers - Modifiers::SHIFT == Modifiers::ALT;
    let tells =
        |known: &Shortcuts| control.role.is_menu_item() || !known.accelerators.iter().all(is_mnemonic);
    // Swing keeps the accelerators of its menus to itself too, and those work while the menu is closed.
    let is_untold_item = control.role.is_menu_item() && known.is_none() && !is_mnemonic(&chord);
    if !control.is_shown() && !is_untold_item
        || control.states.contains(States::DISABLED)
        || known.is_some_and(tells)
        || !is_command(&chord) && chord.key != Some(Key::Named(NamedKey::Delete))
    {
        return None;
    }
    let name = fold(&control.name);
    match chord.key {
        // The mnemonic of the label beside it.
        Some(Key::Char(letter)) if is_mnemonic(&chord) => {
            let has_its_own = known.is_some_and(|known| known.mnemonic.is_some());
            (!has_its_own && name.contains(letter)).then_some(Likelihood::Suspected)
        }
        Some(Key::Char(letter)) if CUSTOMARY.contains(letter) && !name.starts_with(letter) => {
            (!name.is_ascii()).then_some(Likelihood::Possible)
        }
        // Help, rename, find next, the menu bar and full screen.
        Some(Key::Function(1..=3 | 10 | 11)) => None,
        _ => Some(Likelihood::Suspected),
    }
}
