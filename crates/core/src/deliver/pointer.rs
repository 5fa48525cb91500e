//! Clicks and scrolling.

use super::read_back::Expectation;
use super::{Courier, Delivery};
use crate::{Button, Code, Error, Input, Modifiers, Point, Result, Role, Semantic, States};

/// A browser reports where things are after a scroll up to this much later.
const PAGE_POSITIONS_LAG_MS: u128 = 1000;

impl Courier<'_> {
    pub(super) fn click(
        &mut self,
        at: Option<Point>,
        button: Button,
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
        let click = |at| Input::Click { at, button, count, modifiers };
        let plain = button == Button::Left && count == 1 && modifiers.is_empty();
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
            ..self.turn_wheel(at, dx, dy)?
        })
    }

    pub(super) fn hover(&mut self, at: Option<Point>) -> Result<Delivery> {
        self.route_for(&Input::Move { at: Point::default() })?;
        self.send(&Input::Move { at: at.map_or_else(|| self.aim(), Ok)? })
    }

    pub(super) fn aim(&self) -> Result<Point> {
        self.subject.aim()
    }

    pub(super) fn wheel_point(&self, index: usize) -> Result<Point> {
        self.subject.at(Some(index)).wheel_point()
    }

    fn expected_of_click(&self, index: usize) -> Option<Expectation> {
        let snapshot = &self.subject.snapshot;
        let handle = snapshot.elements[index].handle().clone();
        match snapshot.elements[index].role {
            Role::Checkbox | Role::Switch => Some(Expectation::Toggled { handle, from: self.judged }),
            Role::Radio => Some(Expectation::Checked { handle, checked: true }),
            role if (role.is_item() || role == Role::Tab) && !self.judged.contains(States::SELECTED) => {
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
