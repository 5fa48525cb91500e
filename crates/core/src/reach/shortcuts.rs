//! The controls whose shortcut or mnemonic a key is.

use super::{Likelihood, Reach, is_command, is_in_open_menu};
use crate::names::fold;
use crate::{Chord, Element, Key, Modifiers, Result, Role, Shortcuts, untold};

impl Reach<'_> {
    pub(super) fn shortcuts_of(&self, controls: &[&Element]) -> Result<Vec<Option<Shortcuts>>> {
        let handles: Vec<_> = controls.iter().map(|control| control.handle().clone()).collect();
        self.desktop.backend.shortcuts(&handles, self.look.deadline())
    }

    pub(super) fn shortcuts(&mut self, chords: &[Chord], in_field: bool) -> Result<()> {
        if chords.is_empty() {
            return Ok(());
        }
        let has_alt = chords.iter().any(|chord| chord.modifiers.contains(Modifiers::ALT));
        let (visible, all) = (self.subject.clone(), self.with_unseen_controls(has_alt && self.is_in_page())?);
        let (mut doubts, mut is_claimed) = (Vec::new(), false);
        for within in [&visible, &all] {
            let (elements, reachable) = (&within.snapshot.elements, within.snapshot.reachable());
            let is_new = |element: &Element| std::ptr::eq(within, &visible) == element.is_shown();
            let indexes: Vec<_> = (0..elements.len())
                .filter(|&at| elements[at].role.is_pressable() && is_new(&elements[at]) && reachable(at))
                .collect();
            let shortcuts =
                self.shortcuts_of(&indexes.iter().map(|&at| &elements[at]).collect::<Vec<_>>())?;
            for (&index, shortcuts) in indexes.iter().zip(shortcuts) {
                let answers =
                    chords.iter().filter_map(|&chord| answers(&elements[index], shortcuts.as_ref(), chord));
                let control = within.at(Some(index));
                if let Some(likelihood) = answers.max() {
                    is_claimed |= likelihood == Likelihood::Certain;
                    self.press(&control, likelihood);
                }
                // A page handles its own keys, and most chords there are the browser's.
                let is_native = control.nearest(|element| element.role == Role::Document).is_none();
                let unusual = chords.iter().filter(|&&chord| !untold::is_editing(chord, in_field));
                let doubt = unusual.filter_map(|&chord| {
                    let known = shortcuts.as_ref();
                    let doubt = untold::may_answer(&elements[index], known, chord).filter(|_| is_native);
                    doubt.or((known.is_none() && is_command(&chord)).then_some(Likelihood::Possible))
                });
                doubts.extend(doubt.max().map(|likelihood| (control, likelihood)));
            }
        }
        for (control, likelihood) in doubts.into_iter().filter(|_| !is_claimed) {
            self.press(&control, likelihood);
        }
        Ok(())
    }
}

/// How likely it is that a chord presses this control.
fn answers(control: &Element, known: Option<&Shortcuts>, chord: Chord) -> Option<Likelihood> {
    // Shift is part of a symbol on one layout and not on another.
    let loosely = |chord: Chord| match chord.key {
        Some(Key::Char(symbol)) if !symbol.is_alphabetic() => {
            Chord { modifiers: chord.modifiers - Modifiers::SHIFT, ..chord }
        }
        _ => chord,
    };
    if known.is_some_and(|known| known.accelerators.iter().any(|&own| loosely(own) == loosely(chord))) {
        return Some(Likelihood::Certain);
    }
    let is_in_open_menu = is_in_open_menu(control);
    let letter = match (chord.key, chord.modifiers - Modifiers::SHIFT) {
        (Some(Key::Char(letter)), Modifiers::ALT) => Some(letter),
        // Outside a field, a button may answer to its letter alone.
        (Some(Key::Char(letter)), held)
            if held.is_empty() && (is_in_open_menu || !control.role.is_menu_item()) =>
        {
            Some(letter)
        }
        _ => None,
    };
    if let Some(letter) = letter.filter(|_| control.is_shown()) {
        let could_be_any = is_in_open_menu || known.is_none() && is_command(&chord);
        match known.and_then(|known| known.mnemonic) {
            Some(own) if own == letter => return Some(Likelihood::Certain),
            None if could_be_any && fold(&control.name).contains(letter) => return Some(Likelihood::Likely),
            _ => {}
        }
    }
    None
}
