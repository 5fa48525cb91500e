//! The compact text form, for models and people.

use std::fmt::{self, Display, Write};

use crate::{Changes, Element, Gap, Role, Snapshot, States};

/// Screen text in quotes, escaped so that it cannot end the quotes, start a line or hide itself.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default())?,
                '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}' => {
                    write!(out, "{}", character.escape_unicode())?;
                }
                _ if character.is_control() => write!(out, "{}", character.escape_unicode())?,
                _ => out.write_char(character)?,
            }
        }
        out.write_char('"')
    }
}

/// `e5 textbox "Name" = "Ada" [focused]`
struct Line<'a>(&'a Element);

impl Display for Line<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let element = self.0;
        write!(out, "{element}")?;
        if !element.value.is_empty() {
            write!(out, " = {}", Quoted(&element.value))?;
        }
        let implied = if matches!(element.role, Role::Textbox | Role::SpinButton | Role::Cell) {
            States::EDITABLE
        } else {
            States::empty()
        };
        let words: Vec<_> = (element.states - implied).words().collect();
        if words.is_empty() { Ok(()) } else { write!(out, " [{}]", words.join(" ")) }
    }
}

fn gap_lines(gaps: &[Gap]) -> impl Iterator<Item = String> {
    gaps.iter().map(|gap| format!("gap {}: {}", <&str>::from(gap.code), gap.message))
}

impl Snapshot {
    /// One line for each element, indented by depth, then one for each gap.
    pub fn outline(&self) -> String {
        let mut lines = Vec::new();
        for (index, element) in self.elements.iter().enumerate() {
            if self.is_blank_sheet_cell(element) {
                continue;
            }
            let mut line = format!("{:depth$}{}", "", Line(element), depth = element.inner.depth);
            if element.role == Role::Grid {
                let cells = &self.elements[self.subtree(index)];
                let mut blank = cells.iter().filter(|cell| self.is_blank_sheet_cell(cell));
                if let (Some(first), Some(last)) = (blank.next(), blank.next_back()) {
                    let (first, last) = (Quoted(&first.name), Quoted(&last.name));
                    line += &format!(" (empty cells from {first} to {last} are not listed; use their names)");
                }
            }
            lines.push(line);
        }
        lines.extend(gap_lines(&self.gaps));
        lines.join("\n")
    }

    /// Some of the elements, one to a line, then the gaps that a search should know of.
    pub fn list(&self, indexes: &[usize]) -> String {
        let found = indexes.iter().map(|&index| Line(&self.elements[index]).to_string());
        found.chain(gap_lines(&self.gaps)).collect::<Vec<_>>().join("\n")
    }

    fn is_blank_sheet_cell(&self, element: &Element) -> bool {
        element.role == Role::Cell
            && element.value.is_empty()
            && !element.states.intersects(States::FOCUSED | States::SELECTED)
            && element.inner.parent.is_some_and(|parent| self.elements[parent].role == Role::Grid)
    }
}

impl Changes<'_> {
    /// `+` added, `~` changed, `-` removed.
    pub fn outline(&self) -> String {
        let marked = [('+', &self.added), ('~', &self.changed), ('-', &self.removed)];
        let elements = marked
            .into_iter()
            .flat_map(|(mark, list)| list.iter().map(move |e| format!("{mark} {}", Line(e))));
        let windows = self.opened_windows.iter().map(|w| format!("+ window {} {}", w.id, Quoted(&w.title)));
        elements.chain(windows).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn screen_text_stays_inside_its_quotes_and_on_its_line(text in "[\"\\\\\n\r\u{85}\u{2028}\u{1b}a é]*|\\PC*") {
            let quoted = Quoted(&text).to_string();
            let inside = quoted[1..quoted.len() - 1].replace("\\\\", "").replace("\\\"", "");
            let escapes = inside.contains(['"', '\u{2028}', '\u{2029}']) || inside.contains(char::is_control);
            prop_assert!(!escapes && !inside.ends_with('\\'));
        }
    }
}
