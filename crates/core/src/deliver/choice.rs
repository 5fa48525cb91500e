//! Actions that bring about a state, and do nothing if it holds already.

use super::read_back::{Expectation, is_settled_as};
use super::{Courier, Delivery};
use crate::{Button, Code, Element, Error, Performed, Point, Result, Role, Route, Semantic, States};
use crate::{Chord, Input, NamedKey};

fn unneeded() -> Delivery {
    Delivery { sent: false, ..Delivery::new(Route::AxSemantic, "nothing to do", None) }
}

impl Courier<'_> {
    fn require_element(&self, suits: impl Fn(&Element) -> bool, otherwise: &str) -> Result<Element> {
        let element = self.subject.element();
        element.filter(|element| suits(element)).cloned().ok_or_else(|| {
            let what = element.map_or("What is there".to_owned(), ToString::to_string);
            Error::new(Code::InvalidActionInput, format!("{what} {otherwise}"))
        })
    }

    fn states_now(&self, element: &Element) -> Result<States> {
        let node = self.desktop.read_one(&self.subject.snapshot.family, element.handle(), self.deadline())?;
        Ok(node.map_or(element.states, |node| node.states))
    }

    pub(super) fn check(&mut self, at: Option<Point>, checked: bool) -> Result<Delivery> {
        let element =
            self.require_element(Element::is_checkable, "cannot be checked. Use `click` to press it.")?;
        let states = self.states_now(&element)?;
        if is_settled_as(states, checked) {
            return Ok(unneeded());
        }
        if !checked && matches!(element.role, Role::Radio | Role::MenuItemRadio) {
            let message = format!("{element} is unchecked only by checking another of its group.");
            return Err(Error::new(Code::InvalidActionInput, message));
        }
        let mut delivery = self.click(at, Button::Left, 1, None)?;
        // A box with three states goes round them, so the wanted one may be two presses away.
        let mut now = states;
        let expectation = Some(Expectation::Checked { handle: element.handle().clone(), checked });
        let mut has_moved = false;
        if delivery.answered && (states.contains(States::MIXED) || !element.role.is_menu_item()) {
            let Ok(moved) = self.wait_until(|| {
                now = self.states_now(&element)?;
                Ok((now ^ states).intersects(States::CHECKED | States::MIXED))
            }) else {
                // The click has been sent, so what came of it is for the read-back to say.
                return Ok(Delivery { expectation, ..delivery });
            };
            has_moved = moved;
        }
        // Qt does not say where in an item its box is. The click has made the item current, and Space ticks that.
        if !has_moved && delivery.answered && element.role.is_item() && now.contains(States::FOCUSED) {
            let space = Input::Chord(Chord::named(NamedKey::Space));
            delivery = self.send(&space).map_err(|e| e.delivered(crate::Delivered::Yes))?;
        }
        if has_moved && !is_settled_as(now, checked) && !element.role.is_menu_item() {
            delivery =
                self.click(at, Button::Left, 1, None).map_err(|e| e.delivered(crate::Delivered::Yes))?;
        }
        Ok(Delivery { expectation, ..delivery })
    }

    pub(super) fn select(&mut self, at: Option<Point>) -> Result<Delivery> {
        let is_choice = |e: &Element| e.role.is_item() || matches!(e.role, Role::Tab | Role::Radio);
        let snapshot = self.subject.snapshot.clone();
        let choices: Vec<_> = self
            .subject
            .lineage()
            .map(|at| &snapshot.elements[at])
            .take_while(|e| !e.role.is_collection())
            .filter(|e| is_choice(e))
            .take(2)
            .collect();
        let is_part =
            |element: &Element| is_choice(element) || !element.role.is_control() && !choices.is_empty();
        self.require_element(is_part, "cannot be selected. For a combo box or a list, add --option.")?;
        // In a tree, the item above is another item. In a table it is the cell's row.
        let own = choices.iter().enumerate().filter(|(place, e)| *place == 0 || e.role == Role::Row);
        for (_, choice) in own {
            let chosen = if choice.role == Role::Radio { States::CHECKED } else { States::SELECTED };
            if (choice.states & self.states_now(choice)?).contains(chosen) {
                return Ok(unneeded());
            }
        }
        self.click(at, Button::Left, 1, None)
    }

    pub(super) fn pick(&self) -> Result<Delivery> {
        let option = self.require_element(|_| true, "is not an option.")?;
        let (family, inner) = (&self.subject.snapshot.family, &option.inner);
        let node = self.desktop.recheck(family, option.id, &inner.own, &inner.context, self.deadline())?;
        option.require_enabled(node.states)?;
        let performed = match self.forced {
            None | Some(Route::AxSemantic) => {
                self.desktop.backend.perform(option.handle(), &Semantic::Select, false, self.deadline())?
            }
            Some(_) => Performed::NotOffered,
        };
        let point = self.subject.combobox().aim().ok();
        Delivery::of(performed, point)
            .ok_or_else(|| Error::new(Code::Unsupported, "Its list must be opened."))
    }
}
