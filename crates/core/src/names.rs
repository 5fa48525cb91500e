//! How a keyword is compared with a name.

use unicode_normalization::UnicodeNormalization;

/// Drops what a person would not think of as part of a name: case, spacing, a final ellipsis or colon.
pub(crate) fn fold(name: &str) -> String {
    let is_direction_mark =
        |c: &char| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let plain: String = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfc()
            .filter(|c| !is_direction_mark(c))
            .flat_map(char::to_lowercase)
            .collect::<String>()
            .replace('’', "'")
    };
    let spaced = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    let ending = ["...", "…", ":", "："].iter().find_map(|ending| spaced.strip_suffix(ending));
    match ending.map(str::trim_end) {
        Some(rest) if !rest.is_empty() => rest.to_owned(),
        _ => spaced,
    }
}

/// A folded name without its mnemonic: `_save`, `&save` and `保存(s)` lose the marker.
///
/// This is for controls only. In a file list, `my_file` and `myfile` are different names.
pub(crate) fn without_mnemonic(folded: &str) -> String {
    if let Some((label, key)) = folded.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
        && let [letter] = key.trim_start_matches(['_', '&']).as_bytes()
        && (letter.is_ascii_alphabetic() && !label.is_ascii() || key.len() > 1)
    {
        return fold(label);
    }
    match folded.split(['_', '&']).collect::<Vec<_>>()[..] {
        [before, after] if after.starts_with(char::is_alphabetic) => format!("{before}{after}"),
        _ => folded.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoration_is_not_part_of_a_name() {
        for name in ["Save As…", "  save\u{a0} as... ", "SAVE AS:", "Save _As", "Save &As…"] {
            assert_eq!(without_mnemonic(&fold(name)), "save as");
        }
        assert_eq!(without_mnemonic(&fold("保存(S)...")), "保存");
        assert_eq!(fold("Cafe\u{301}"), fold("Café"));
    }

    #[test]
    fn meaningful_punctuation_stays() {
        for name in ["...", ":", "find & replace", "inbox (3)", "a_b_c", "f(x)"] {
            assert_eq!(without_mnemonic(&fold(name)), name);
        }
    }
}
