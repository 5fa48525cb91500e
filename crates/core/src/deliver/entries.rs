//! Whether a spreadsheet holds what was entered, although it writes it in its own way.

/// A sheet keeps no more digits of a number than this.
const DIGITS: usize = 15;

pub(super) fn means_the_same(entry: &str, held: &str) -> bool {
    if entry.starts_with('=') {
        return formula(entry) == formula(held);
    }
    let is_truth = ["true", "false"].contains(&entry.to_ascii_lowercase().as_str());
    entry == held
        || is_truth && entry.eq_ignore_ascii_case(held)
        || number(entry).is_some_and(|entry| number(held) == Some(entry))
        || moment(entry).is_some_and(|entry| moment(held) == Some(entry))
}

/// Outside its quoted texts, case, spacing and the choice of separator mean nothing.
fn formula(text: &str) -> Vec<String> {
    let plain = |code: &str| code.to_uppercase().replace(' ', "").replace(';', ",");
    text.split('"')
        .enumerate()
        .map(|(at, part)| if at % 2 == 0 { plain(part) } else { part.to_owned() })
        .collect()
}

/// `None` for digits that a number would lose, as in a postcode with a leading zero or a card's number.
fn number(text: &str) -> Option<(f64, bool)> {
    let bare = text.trim().replace(['$', '€', '£', '¥', '%'], "");
    let groups: Vec<_> = bare.split('.').next()?.split(',').collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    let bare = if is_grouped { bare.replace(',', "") } else { bare.replace(',', ".") };
    let is_padded = matches!(bare.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let digits = bare.trim_matches(['0', '.', '-']).bytes().filter(u8::is_ascii_digit).count();
    (!is_padded && digits <= DIGITS).then_some((bare.parse().ok()?, text.contains('%')))
}

/// The parts of a whole date or of a time, in no order, because the sheet has its own.
fn moment(text: &str) -> Option<Vec<u32>> {
    let (clock, afternoon) = match text.to_ascii_uppercase() {
        upper if upper.ends_with("AM") => (&text[..text.len() - 2], Some(0)),
        upper if upper.ends_with("PM") => (&text[..text.len() - 2], Some(12)),
        _ => (text, None),
    };
    let parts = clock.trim().split(['-', '/', '.', ':']).map(|part| part.parse().ok());
    let mut parts: Vec<u32> = parts.collect::<Option<_>>()?;
    if text.contains(':') {
        parts[0] = afternoon.map_or(parts[0], |hours| parts[0] % 12 + hours);
        parts.resize(parts.len().max(3), 0);
    } else {
        parts.sort_unstable();
    }
    (parts.len() == 3).then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::means_the_same;

    #[test]
    fn a_sheets_own_spelling_is_no_change() {
        let pairs = [
            ("1.50", "1.5"),
            ("1,200", "1200"),
            ("5%", "5.00%"),
            ("=sum(a1; 2)", "=SUM(A1,2)"),
            ("2024-01-05", "01/05/2024"),
            ("14:30", "02:30:00 PM"),
        ];
        assert_eq!(pairs.iter().find(|(entry, held)| !means_the_same(entry, held)), None);
    }

    #[test]
    fn lost_or_corrected_text_is_a_change() {
        let pairs = [
            ("007", "7"),
            ("5", "5%"),
            ("hello", "Hello"),
            ("1/2", "01/02/2024"),
            ("=\"a\"", "=\"A\""),
            ("12345678901234567890", "1.23456789012346E+19"),
        ];
        assert_eq!(pairs.iter().find(|(entry, held)| means_the_same(entry, held)), None);
    }
}
