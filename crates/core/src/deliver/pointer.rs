//! Clicks and scrolling.

use super::read_back::Expectation;
use super::{Courier, Delivery};
use crate::{Button, Code, Element, Error, Input, Modifiers, Point, Rect, Result, Role, Semantic, States};

/// A browser reports where things are after a scroll up to this much later.
const PAGE_POSITIONS_LAG_MS: u128 = 1000;

impl Courier<'_> {
    pub(super) fn click(
        &mut self,
        at: Option<Point>,
        count: u8,
        modifiers: Option<&str>,
    ) -> Result<Delivery> {
        let modifiers = match modifiers.map(|text| self.desktop.parse_chord(text)).transpose()? {
            Some(chord) if chord.key.is_some() => {
                return Err(Error::new(
                    Code::InvalidActionInput,
                    "--modifiers takes only ctrl, alt, shift, meta or mod.",
                ));
            }
            chord => chord.map_or(Modifiers::empty(), |chord| chord.modifiers),
        };
        let click = |at| Input::Click { at, button: Button::Left, count, modifiers };
        let plain = count == 1 && modifiers.is_empty();
        let semantic = if plain && at.is_none() {
            self.try_semantic(&Semantic::Press, &click(Point::default()))?
        } else {
            None
        };
        let delivery = match semantic {
            Some(delivery) => delivery,
            None => {
                self.route_for(&click(Point::default()))?;
                self.send(&click(at.map_or_else(|| self.aim(), Ok)?))?
            }
        };
        let expectation =
            self.subject.index.filter(|_| plain).and_then(|index| self.expected_of_click(index));
        Ok(Delivery { expectation, ..delivery })
    }

    pub(super) fn scroll(&mut self, at: Option<Point>, dx: i32, dy: i32) -> Result<Delivery> {
        let at = match (at, self.subject.index) {
            (Some(at), _) => at,
            (None, Some(index)) => {
                self.wheel_point(self.subject.snapshot.scroller_of(index).unwrap_or(index))?
            }
            (None, None) => self.subject.window()?.bounds.center(),
        };
        let in_page = self.subject.snapshot.elements.iter().any(|element| element.role == Role::Document);
        Ok(Delivery {
            lag_ms: if in_page { PAGE_POSITIONS_LAG_MS } else { 0 },
            ..self.send(&Input::Scroll { at, dx, dy })?
        })
    }

    /// A point on the element that is not on a control inside it, such as the button in a row.
    pub(super) fn aim(&self) -> Result<Point> {
        let index = self
            .subject
            .index
            .ok_or_else(|| Error::new(Code::InvalidActionInput, "Name an element or a point."))?;
        let snapshot = &self.subject.snapshot;
        let is_wrapper = snapshot.elements[index].role.is_pressable();
        self.point_avoiding(index, |inside| inside.role.is_control() && !is_wrapper)
    }

    /// A point where the wheel scrolls this element, and does not turn a dial or scroll something inside it.
    pub(super) fn wheel_point(&self, index: usize) -> Result<Point> {
        let outer = self.subject.snapshot.elements[index].inner.exposed.map_or(0, Rect::area);
        self.point_avoiding(index, |inside| {
            let smaller = inside.inner.exposed.is_some_and(|exposed| exposed.area() * 4 < outer * 3);
            matches!(inside.role, Role::SpinButton | Role::Slider | Role::Combobox | Role::Tab)
                || inside.inner.scrolls && smaller
        })
    }

    fn point_avoiding(&self, index: usize, avoid: impl Fn(&Element) -> bool) -> Result<Point> {
        let snapshot = &self.subject.snapshot;
        let element = &snapshot.elements[index];
        let nowhere = |why| Error::new(Code::ElementObscured, format!("{element} {why}."));
        let area = element
            .inner
            .exposed
            .filter(|area| !area.is_empty())
            .ok_or_else(|| nowhere("has no place on the screen"))?;
        let inside = &snapshot.elements[snapshot.subtree(index)][1..];
        let taken: Vec<_> = inside
            .iter()
            .filter(|e| avoid(e) || e.inner.shield.is_some())
            .filter_map(|e| e.inner.exposed)
            .collect();
        let sixteenths = [8, 4, 12, 2, 14, 1, 15];
        let mut points = sixteenths.iter().flat_map(|down| {
            sixteenths.map(|across| Point {
                x: area.x + area.width * across / 16,
                y: area.y + area.height * down / 16,
            })
        });
        let free = points.find(|&point| !taken.iter().any(|rect| rect.contains(point)));
        free.ok_or_else(|| nowhere("is filled by the controls inside it; name one of those"))
    }

    fn expected_of_click(&self, index: usize) -> Option<Expectation> {
        let snapshot = &self.subject.snapshot;
        let handle = snapshot.elements[index].handle().clone();
        match snapshot.elements[index].role {
            Role::Checkbox | Role::Switch => Some(Expectation::Toggled { handle, from: self.judged }),
            Role::Radio => Some(Expectation::Checked { handle }),
            role if role.is_item() && !self.judged.contains(States::SELECTED) => {
                // Some systems mark the cell as selected, and some its row.
                let row = snapshot
                    .lineage(index)
                    .skip(1)
                    .map(|at| &snapshot.elements[at])
                    .find(|e| e.role == Role::Row);
                let row =
                    row.filter(|row| !row.states.contains(States::SELECTED)).map(|row| row.handle().clone());
                Some(Expectation::MaybeSelected { handles: std::iter::once(handle).chain(row).collect() })
            }
            _ => None,
        }
    }
}
