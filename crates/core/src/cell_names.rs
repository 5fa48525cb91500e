//! How a spreadsheet names its cells. Positions are a row and a column, from 0.

pub(crate) fn column_name(column: i32) -> String {
    let places = std::iter::successors(Some(column), |rest| (*rest >= 26).then(|| rest / 26 - 1));
    let letters: Vec<_> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    letters.iter().rev().collect()
}

/// `(3, 0)` is `A4`.
pub fn cell_name(row: i32, column: i32) -> String {
    format!("{}{}", column_name(column), row + 1)
}

pub fn cell_position(name: &str) -> Option<(i32, i32)> {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let column = letters.bytes().try_fold(0_i32, |column, letter| {
        letter
            .is_ascii_alphabetic()
            .then(|| column * 26 + i32::from(letter.to_ascii_uppercase() - b'A') + 1)
            .filter(|_| letters.len() <= 3)
    })?;
    (column > 0 && !digits.starts_with('0')).then_some((digits.parse::<i32>().ok()? - 1, column - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cell_names_and_positions_agree() {
        for (name, position) in
            [("A4", (3, 0)), ("Z1", (0, 25)), ("AA10", (9, 26)), ("XFD1048576", (1_048_575, 16_383))]
        {
            assert_eq!(cell_name(position.0, position.1), name);
            assert_eq!(cell_position(name), Some(position));
        }
        for name in ["Sheet 1", "Sheet1", "12", "A0", "A04"] {
            assert_eq!(cell_position(name), None);
        }
    }
}
