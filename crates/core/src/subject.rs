//! What an action is aimed at.

use std::sync::Arc;

use crate::names::fold;
use crate::{Code, Element, Error, Point, Rect, Result, Role, Snapshot, States, Window};

/// A target and, if one is known, an element of it.
#[derive(Debug, Clone)]
pub struct Subject {
    pub snapshot: Arc<Snapshot>,
    pub index: Option<usize>,
}

impl Subject {
    pub fn element(&self) -> Option<&Element> {
        self.index.map(|index| &self.snapshot.elements[index])
    }

    pub(crate) fn at(&self, index: Option<usize>) -> Self {
        Self { snapshot: self.snapshot.clone(), index }
    }

    /// The element itself, then its ancestors.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = usize> {
        self.index.into_iter().flat_map(|index| self.snapshot.lineage(index))
    }

    pub(crate) fn nearest(&self, wanted: impl Fn(&Element) -> bool) -> Option<usize> {
        self.lineage().find(|&at| wanted(&self.snapshot.elements[at]))
    }

    pub fn window(&self) -> Result<&Window> {
        let window = self.index.map_or(self.snapshot.front_window(), |index| self.snapshot.window_of(index));
        window.ok_or_else(|| {
            Error::new(Code::TargetNotFound, "The window has closed. `windows` lists those that are open.")
        })
    }

    /// Fails if a person could not operate the element just now, scrolling aside.
    pub fn require_operable(&self) -> Result<()> {
        let (Some(index), Some(element)) = (self.index, self.element()) else { return Ok(()) };
        if let Some(modal) = self.snapshot.modal().filter(|_| !self.snapshot.reachable()(index)) {
            let dialog = &self.snapshot.elements[modal];
            return Err(Error::new(
                Code::ElementObscured,
                format!("{element} is behind {dialog}. Answer that first."),
            ));
        }
        element.require_enabled(element.states)
    }

    /// The combo box that the element is, or is an option of.
    pub fn combobox(&self) -> Self {
        self.at(self.nearest(|element| element.role == Role::Combobox))
    }

    /// Where keys go. A combo box that can be edited, or Swing's spinner, keeps its text in a field of its own.
    pub(crate) fn keyboard_part(&self) -> Self {
        let elements = &self.snapshot.elements;
        let holder = self.index.filter(|&at| {
            let Element { role, states, .. } = elements[at];
            role == Role::Combobox || role == Role::SpinButton && !states.contains(States::EDITABLE)
        });
        let is_field = |&at: &usize| elements[at].role == Role::Textbox && elements[at].is_shown();
        self.at(holder.and_then(|at| self.snapshot.children(at).find(is_field)).or(self.index))
    }

    /// Whether this combo box, as `now` has it, shows `option` as its choice. `None` if it has gone.
    pub fn shows_choice(&self, now: &Snapshot, option: &str) -> Option<bool> {
        let (index, option) = (now.position_of(self.element()?.handle())?, fold(option));
        let face = now.elements[now.subtree(index)]
            .iter()
            .filter(|e| matches!(e.role, Role::Combobox | Role::Textbox | Role::Button) && e.is_shown());
        Some(face.flat_map(|element| [&element.value, &element.name]).any(|text| fold(text) == option))
    }

    /// A point on the element that is not on a control inside it, such as the button in a row.
    pub fn aim(&self) -> Result<Point> {
        let element = self
            .element()
            .ok_or_else(|| Error::new(Code::InvalidActionInput, "Name an element or a point."))?;
        let is_wrapper = element.role.is_pressable();
        let is_control = |inside: &Element| inside.role.is_control() && !is_wrapper;
        let is_blank = |inside: &Element| inside.role == Role::Cell && inside.name.is_empty();
        self.point_avoiding(|inside| {
            is_control(inside) || is_blank(inside) || inside.inner.toggles && !is_wrapper
        })
        .or_else(|_| self.point_avoiding(is_control))
    }

    /// A point where the wheel scrolls this element, and does not turn a dial or scroll something inside it.
    pub(crate) fn wheel_point(&self) -> Result<Point> {
        let outer = self.element().and_then(|element| element.inner.exposed).map_or(0, Rect::area);
        self.point_avoiding(|inside| {
            let smaller = inside.inner.exposed.is_some_and(|exposed| exposed.area() * 4 < outer * 3);
            matches!(inside.role, Role::SpinButton | Role::Slider | Role::Combobox | Role::Tab)
                || inside.inner.scrolls && smaller
        })
    }

    fn point_avoiding(&self, avoid: impl Fn(&Element) -> bool) -> Result<Point> {
        let snapshot = &self.snapshot;
        let (element, inside) = snapshot.elements[snapshot.subtree(self.index.unwrap_or_default())]
            .split_first()
            .expect("a subtree holds its root");
        let nowhere = |why| Error::new(Code::ElementObscured, format!("{element} {why}."));
        let area = element
            .inner
            .exposed
            .filter(|area| !area.is_empty())
            .ok_or_else(|| nowhere("has no place on the screen"))?;
        // The box around text that wraps also holds the links in its lines.
        let beside = match element.inner.parent.filter(|_| element.role == Role::Text) {
            Some(parent) => &snapshot.elements[snapshot.subtree(parent)],
            None => &[],
        };
        let taken: Vec<_> = inside
            .iter()
            .chain(beside.iter().filter(|e| e.role == Role::Link && e.inner.parent == element.inner.parent))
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
}

impl Element {
    /// `states` are the element's own, or newer ones.
    pub(crate) fn require_enabled(&self, states: States) -> Result<()> {
        if states.contains(States::DISABLED) {
            return Err(Error::new(Code::ElementDisabled, format!("{self} is disabled.")));
        }
        Ok(())
    }
}
