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
        out.write_str(&bracketed(element.states - implied))
    }
}

fn gap_lines(gaps: &[Gap]) -> impl Iterator<Item = String> {
    gaps.iter().map(|gap| format!("gap {}: {}", <&str>::from(gap.code), gap.message))
}

impl Snapshot {
    /// One line for each element, indented by depth, then one for each gap.
    pub fn outline(&self) -> String {
        let mut lines = Vec::new();
        let mut elements = self
            .elements
            .iter()
            .enumerate()
            .filter(|&(index, _)| !self.only_wraps_its_child(index))
            .peekable();
        while let Some((index, element)) = elements.next() {
            let indent = " ".repeat(element.inner.depth);
            lines.push(format!("{indent}{}", Line(element)));
            if element.role == Role::Grid {
                let is_own_cell = |(_, cell): &(usize, &Element)| {
                    cell.role == Role::Cell && cell.inner.parent == Some(index)
                };
                let cells: Vec<_> =
                    std::iter::from_fn(|| elements.next_if(is_own_cell)).map(|(_, cell)| cell).collect();
                lines.extend(sheet_lines(&cells).into_iter().map(|line| format!("{indent} {line}")));
            }
        }
        lines.extend(gap_lines(&self.gaps));
        lines.join("\n")
    }

    /// Some of the elements, one to a line, then the gaps that a search should know of.
    pub fn list(&self, indexes: &[usize]) -> String {
        let found = indexes.iter().map(|&index| Line(&self.elements[index]).to_string());
        found.chain(gap_lines(&self.gaps)).collect::<Vec<_>>().join("\n")
    }

    /// A cell that holds one button, and is named after it, says nothing that the button does not.
    fn only_wraps_its_child(&self, index: usize) -> bool {
        matches!(&self.elements[self.subtree(index)], [cell, child]
            if cell.role == Role::Cell && cell.name == child.name && cell.value.is_empty() && cell.states.is_empty())
    }
}

/// A sheet's cells are addressed by name, so each row is one line, with no refs and no empty cells.
fn sheet_lines(cells: &[&Element]) -> Vec<String> {
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return Vec::new() };
    let mut lines =
        vec![format!("cells {} to {}; those not listed are empty", Quoted(&first.name), Quoted(&last.name))];
    for row in cells.chunk_by(|a, b| a.bounds.map(|bounds| bounds.y) == b.bounds.map(|bounds| bounds.y)) {
        let words = row.iter().filter_map(|cell| {
            let name = if cell.name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                cell.name.clone()
            } else {
                Quoted(&cell.name).to_string()
            };
            let states = bracketed(cell.states - States::EDITABLE);
            (!cell.value.is_empty() || !states.is_empty())
                .then(|| format!("{name}={}{states}", Quoted(&cell.value)))
        });
        lines.extend(Some(words.collect::<Vec<_>>().join(" ")).filter(|line| !line.is_empty()));
    }
    lines
}

fn bracketed(states: States) -> String {
    if states.is_empty() {
        String::new()
    } else {
        format!(" [{}]", states.words().collect::<Vec<_>>().join(" "))
    }
}

impl Changes<'_> {
    /// `+` added, `~` changed, `-` removed. Windows are left out, as policy may withhold their titles.
    pub fn outline(&self) -> String {
        // That a dialog has closed says all about what was in it.
        let (mut removed, mut closed_until) = (self.removed.clone(), 0);
        removed.retain(|element| {
            let is_news = element.inner.end > closed_until;
            if is_news
                && (element.role.is_window() || element.inner.parent.is_none() && element.role == Role::Alert)
            {
                closed_until = element.inner.end;
            }
            is_news
        });
        let marked = [('+', &self.added), ('~', &self.changed), ('-', &removed)];
        let elements = marked
            .into_iter()
            .flat_map(|(mark, list)| list.iter().map(move |e| format!("{mark} {}", Line(e))));
        elements.collect::<Vec<_>>().join("\n")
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
