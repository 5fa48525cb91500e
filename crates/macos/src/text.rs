//! The text of a field. AX counts UTF-16 units where the core counts characters.

use std::ops::Range;

use computer_use_core::{Result, TextState};

use crate::ax::Ax;
use crate::roles::is_secure;
use crate::system::{Element, Value};

pub(crate) fn state(ax: Ax, field: &Element) -> Result<Option<TextState>> {
    let names = ["AXRole", "AXSubrole", "AXFocused", "AXNumberOfCharacters", "AXSelectedTextRange"];
    let Some(read) = ax.read(field, &names)? else { return Ok(None) };
    let text = match &read["AXNumberOfCharacters"] {
        &Value::Number(length @ 0.0..1e6) if is_secure(&read) => "•".repeat(length as usize),
        _ if is_secure(&read) => return Ok(None),
        length => match ax.get(field, "AXValue")? {
            Value::Text(text) => text,
            // An empty field may have no value at all.
            _ if *length == Value::Number(0.0) => String::new(),
            _ => return Ok(None),
        },
    };
    // A one-line field has a caret only while it is being edited, and until then reports the start.
    let has_caret = read["AXFocused"].is_true() || read.role() == "AXTextArea";
    let selection = match &read["AXSelectedTextRange"] {
        Value::Range(units) if has_caret || units.end > 0 => {
            characters_in(&text, units.start)..characters_in(&text, units.end)
        }
        _ => text.chars().count()..text.chars().count(),
    };
    Ok(Some(TextState { text, selection }))
}

/// Selects a range of the characters of `text`, and says whether the field then shows it selected.
pub(crate) fn select(ax: Ax, field: &Element, text: &str, range: &Range<usize>) -> Result<bool> {
    let units = Value::Range(units_in(text, range.start)..units_in(text, range.end));
    Ok(ax.set(field, "AXSelectedTextRange", &units)? && ax.get(field, "AXSelectedTextRange")? == units)
}

pub(crate) fn units_in(text: &str, characters: usize) -> usize {
    text.chars().take(characters).map(char::len_utf16).sum()
}

fn characters_in(text: &str, mut units: usize) -> usize {
    let fits = |character: &char| units.checked_sub(character.len_utf16()).map(|left| units = left).is_some();
    text.chars().take_while(fits).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_cross_between_units_and_characters() {
        let text = "a😀é😀";
        assert_eq!([0, 1, 2, 3, 4, 9].map(|at| units_in(text, at)), [0, 1, 3, 4, 6, 6]);
        assert_eq!([0, 1, 2, 3, 4, 6, usize::MAX].map(|at| characters_in(text, at)), [0, 1, 1, 2, 3, 4, 4]);
    }
}
