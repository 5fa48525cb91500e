//! Refs drawn on a picture.

use font8x8::legacy::BASIC_LEGACY;

use crate::{Image, Rect};

/// Dark enough for white text. Neighbours differ, so that a label can be matched with its outline.
const COLORS: [[u8; 3]; 5] = [[200, 0, 30], [0, 70, 200], [0, 110, 40], [140, 0, 170], [160, 70, 0]];
const GLYPH: i32 = 8;
const PADDING: i32 = 2;
/// A model shrinks a picture with a longer side than this, so its labels are drawn bigger.
const PIXELS_PER_ZOOM: u32 = 1600;

/// Each mark is a text and the pixels that it is about.
pub(super) fn draw(image: &mut Image, marks: &[(String, Rect)]) {
    let zoom = image.width.max(image.height).div_ceil(PIXELS_PER_ZOOM) as i32;
    for (&(_, part), &color) in marks.iter().zip(COLORS.iter().cycle()) {
        let (across, down) = (Rect { height: zoom, ..part }, Rect { width: zoom, ..part });
        let (bottom, right) =
            (Rect { y: part.bottom() - zoom, ..across }, Rect { x: part.right() - zoom, ..down });
        [across, down, bottom, right].into_iter().for_each(|edge| image.fill(edge, color));
    }
    let mut taken = Vec::new();
    for ((text, part), &color) in marks.iter().zip(COLORS.iter().cycle()) {
        let (width, height) = ((text.len() as i32 * GLYPH + PADDING) * zoom, (GLYPH + PADDING) * zoom);
        let label = place(Rect { width, height, ..*part }, *part, image.frame(), &taken);
        image.fill(label, color);
        write(image, text, label, zoom);
        taken.push(label);
    }
}

/// The corner of `part` at which the label hides least of the others. Text tends to be at the left.
fn place(label: Rect, part: Rect, frame: Rect, taken: &[Rect]) -> Rect {
    let (right, bottom) = (part.right() - label.width, part.bottom() - label.height);
    let corners =
        [(right, part.y), (right, bottom), (part.x, part.y), (part.x, bottom), (part.x, part.bottom())];
    let inside = |(x, y): (i32, i32)| Rect {
        x: x.min(frame.width - label.width).max(0),
        y: y.min(frame.height - label.height).max(0),
        ..label
    };
    let hidden = |label: &Rect| {
        taken.iter().filter_map(|other| other.intersection(*label)).map(Rect::area).sum::<i64>()
    };
    corners.into_iter().map(inside).min_by_key(hidden).unwrap_or(label)
}

fn write(image: &mut Image, text: &str, label: Rect, zoom: i32) {
    for (letter, start) in text.bytes().zip((PADDING..).step_by(GLYPH as usize)) {
        for (bits, row) in BASIC_LEGACY[usize::from(letter)].into_iter().zip(1..) {
            for column in (0..GLYPH).filter(|column| bits >> column & 1 == 1) {
                let dot = Rect::new(label.x + (start + column) * zoom, label.y + row * zoom, zoom, zoom);
                image.fill(dot, [255; 3]);
            }
        }
    }
}
