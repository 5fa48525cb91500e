use crate::{Point, Rect};

/// A part of the screen of any shape.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Region(pub Vec<Rect>);

impl From<Rect> for Region {
    fn from(rect: Rect) -> Self {
        Self(vec![rect])
    }
}

impl Region {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, point: Point) -> bool {
        self.0.iter().any(|part| part.contains(point))
    }

    pub fn moved(&self, dx: i32, dy: i32) -> Self {
        Self(self.0.iter().map(|&part| Rect { x: part.x + dx, y: part.y + dy, ..part }).collect())
    }

    pub fn within(&self, area: Rect) -> Self {
        Self(self.0.iter().filter_map(|part| part.intersection(area)).collect())
    }

    pub fn without<'a>(self, holes: impl IntoIterator<Item = &'a Rect>) -> Self {
        let cut = |parts: Vec<Rect>, &hole| parts.into_iter().flat_map(|part| around(part, hole)).collect();
        Self(holes.into_iter().fold(self.0, cut))
    }
}

fn around(part: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let sides = match part.intersection(hole) {
        None => [part, Rect::default(), Rect::default(), Rect::default()],
        Some(hole) => [
            Rect { height: hole.y - part.y, ..part },
            Rect { x: part.x, width: hole.x - part.x, ..hole },
            Rect { x: hole.right(), width: part.right() - hole.right(), ..hole },
            Rect { y: hole.bottom(), height: part.bottom() - hole.bottom(), ..part },
        ],
    };
    sides.into_iter().filter(|side| !side.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_is_each_point_that_is_in_no_hole_once() {
        let whole = Rect::new(-3, -3, 9, 8);
        for shift in -12..12 {
            let holes =
                [Rect::new(shift, -1, 3, 2), Rect::new(0, shift, 2, 20), Rect::new(shift, shift, 4, 4)];
            let left = Region::from(whole).without(&holes);
            for point in (-5..8).flat_map(|x| (-5..8).map(move |y| Point { x, y })) {
                let expected = whole.contains(point) && !holes.iter().any(|hole| hole.contains(point));
                assert_eq!(left.0.iter().filter(|part| part.contains(point)).count(), usize::from(expected));
            }
        }
    }
}
