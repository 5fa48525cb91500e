//! The keys that press a control, which each toolkit spells in its own way.

use computer_use_core::{Chord, Deadline, Handle, Key, Modifiers, Result, Shortcuts};

use crate::atspi::Toolkit;
use crate::dbus::{Pipeline, join_all};
use crate::tree::{Object, Part};

pub(crate) fn shortcuts(controls: &[Handle], deadline: Deadline) -> Result<Vec<Option<Shortcuts>>> {
    let Some(first) = controls.first() else { return Ok(Vec::new()) };
    let pipeline = first.native::<Object>().peer.pipeline(deadline);
    pipeline.run(join_all(controls.iter().map(|control| of(&pipeline, control.native()))))
}

async fn of(pipeline: &Pipeline, control: &Object) -> Option<Shortcuts> {
    let (toolkit, address) = (control.peer.toolkit, &control.address);
    if control.part != Part::Whole {
        return Some(Shortcuts::default());
    }
    // Swing does not tell a menu item's accelerator.
    if toolkit == Toolkit::Java {
        return None;
    }
    if toolkit == Toolkit::Gtk4 || toolkit == Toolkit::Chromium {
        let listed = pipeline.attributes(address).await.remove("keyshortcuts");
        let accelerators = listed.as_ref().map(|listed| listed.split(' ').filter_map(chord).collect());
        if toolkit == Toolkit::Gtk4 || listed.is_some() {
            return accelerators.map(|accelerators| Shortcuts { accelerators, mnemonic: None });
        }
    }
    let binding: Option<String> = pipeline.ask(address, "Action.GetKeyBinding", &0).await;
    Some(parse(&binding.unwrap_or_default(), toolkit))
}

/// ATK gives "mnemonic;path through the menus;accelerator". The others give the chords alone.
fn parse(binding: &str, toolkit: Toolkit) -> Shortcuts {
    let letter = |chord: Chord| match chord.key {
        Some(Key::Char(letter)) if (chord.modifiers - Modifiers::ALT).is_empty() => Some(letter),
        _ => None,
    };
    let fields: Vec<_> = binding.split(';').map(chord).collect();
    let accelerators = match (toolkit, &fields[..]) {
        (Toolkit::Atk | Toolkit::Gecko, [_, _, rest @ ..]) => rest,
        (Toolkit::Atk | Toolkit::Gecko, [only]) if only.and_then(letter).is_none() => &fields,
        (Toolkit::Atk | Toolkit::Gecko, _) => &[],
        _ => &fields,
    };
    Shortcuts {
        accelerators: accelerators.iter().flatten().copied().collect(),
        mnemonic: fields[0].and_then(letter),
    }
}

/// From `<Primary><Shift>s`, `Ctrl+Shift+S` or `Control+Shift+S`.
fn chord(text: &str) -> Option<Chord> {
    // Qt joins the steps of a sequence with commas, and the last is the one that acts.
    let last = text.rsplit(", ").next()?;
    let spelled = last.replace("<Primary>", "ctrl+").replace("<Mod1>", "alt+").replace("KP_", "");
    let spelled = if spelled.starts_with('<') || last.starts_with('<') {
        spelled.replace('<', "").replace('>', "+")
    } else {
        spelled
    };
    let named =
        [("equal", "="), ("backslash", "\\"), ("bracketleft", "["), ("bracketright", "]"), ("question", "?")];
    let symbol =
        named.iter().find_map(|(name, symbol)| Some(format!("{}{symbol}", spelled.strip_suffix(name)?)));
    Chord::parse(&symbol.unwrap_or(spelled).replace("PgDown", "PgDn"), Modifiers::CTRL).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(binding: &str, toolkit: Toolkit) -> (String, Option<char>) {
        let Shortcuts { accelerators, mnemonic } = parse(binding, toolkit);
        (accelerators.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "), mnemonic)
    }

    #[test]
    fn each_toolkit_s_spelling_is_understood() {
        for (binding, toolkit, accelerators, mnemonic) in [
            ("a;<Alt>f:a;<Primary><Shift>s", Toolkit::Atk, "ctrl+shift+s", Some('a')),
            (";;<Shift>Delete", Toolkit::Atk, "shift+delete", None),
            (";;<Control>equal", Toolkit::Atk, "ctrl+=", None),
            ("<Alt>d", Toolkit::Atk, "", Some('d')),
            ("Shift+Del", Toolkit::Qt, "shift+delete", None),
            ("Alt+D", Toolkit::Qt, "alt+d", Some('d')),
            ("Ctrl+K, Ctrl+D", Toolkit::Qt, "ctrl+d", None),
            ("", Toolkit::Qt, "", None),
        ] {
            assert_eq!(spelled(binding, toolkit), (accelerators.to_owned(), mnemonic), "{binding}");
        }
    }
}
