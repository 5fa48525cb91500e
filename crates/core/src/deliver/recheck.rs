//! The last look before acting. If what policy judged has changed, the caller must judge it again.

use super::Courier;
use crate::resolve::stale;
use crate::{Code, Element, Error, Node, Point, Presence, Rect, Result, Snapshot, States, Window};

impl Courier<'_> {
    /// The element must be the one that was judged, where it was judged, and still usable.
    pub(super) fn recheck(&self) -> Result<()> {
        let checked = self.require_same_element().and_then(|()| self.require_same_windows());
        checked.map_err(|error| self.outdated_if_stale(error))
    }

    /// The pointer goes to a place, so what was aimed at must still be there.
    pub(super) fn require_in_place(&self, point: Point) -> Result<()> {
        let (then, now) = (self.subject.window()?, self.desktop.windows_of(self.look)?.0);
        if now.iter().any(|window| window.id == then.id && window.bounds != then.bounds) {
            return Err(self.outdated(Error::displaced()));
        }
        // The wheel is turned elsewhere to bring an element into view.
        let is_aimed_at = |element: &&Element| element.inner.exposed.is_some_and(|part| part.contains(point));
        let Some(element) = self.subject.element().filter(is_aimed_at) else { return Ok(()) };
        let node = self.desktop.read_one(&self.subject.snapshot.family, element.handle(), self.deadline())?;
        if node.is_some_and(|node| has_left(element, &node, point)) {
            return Err(self.outdated(stale(element.id, "has moved")));
        }
        Ok(())
    }

    pub(super) fn outdated_if_stale(&self, error: Error) -> Error {
        if error.code == Code::StaleRef { self.outdated(error) } else { error }
    }

    /// Marks an error after which the action can be started afresh.
    pub(super) fn outdated(&self, error: Error) -> Error {
        if self.has_begun.get() { error } else { error.detail("outdated", true) }
    }

    /// For a newer look: the same controls must be under the point, and answer to Enter.
    pub(super) fn require_same_controls(&self, now: &Snapshot) -> Result<()> {
        let controls = |seen: &Snapshot| {
            let under = self.judged_point.and_then(|point| seen.at(point)).map(|at| seen.elements[at].id);
            let defaults = seen.elements.iter().filter(|element| element.states.contains(States::DEFAULT));
            (under, defaults.map(|element| element.id).collect::<Vec<_>>())
        };
        if self.has_begun.get() || controls(now) == controls(&self.subject.snapshot) {
            Ok(())
        } else {
            Err(self.outdated(changed()))
        }
    }

    fn require_same_element(&self) -> Result<()> {
        let Some(element) = self.subject.element() else { return Ok(()) };
        let (family, inner) = (&self.subject.snapshot.family, &element.inner);
        let node = self.desktop.recheck(family, element.id, &inner.own, &inner.context, self.deadline())?;
        if node.presence == Presence::Hidden {
            return Err(stale(element.id, "is no longer showing"));
        }
        if self.judged_point.is_some_and(|point| has_left(element, &node, point)) {
            return Err(stale(element.id, "has moved"));
        }
        element.require_enabled(node.states)
    }

    fn require_same_windows(&self) -> Result<()> {
        if self.has_begun.get() {
            return Ok(());
        }
        let now = self.desktop.secrets.masked_windows(self.desktop.windows_of(self.look)?.0);
        let is_known = |window: &Window| {
            let same = |then: &Window| (then.id, &then.title) == (window.id, &window.title);
            let is_in_place = |then: &Window| self.judged_point.is_none() || then.bounds == window.bounds;
            self.subject.snapshot.family.iter().any(|then| same(then) && is_in_place(then))
        };
        if now.iter().all(is_known) { Ok(()) } else { Err(changed()) }
    }
}

fn has_left(element: &Element, now: &Node, point: Point) -> bool {
    let is_elsewhere = |bounds: Rect| Some(bounds) != element.bounds && !bounds.contains(point);
    !element.inner.floating && now.bounds.is_some_and(is_elsewhere)
}

fn changed() -> Error {
    Error::new(Code::StaleRef, "The window changed just before the action. Observe it again.")
}
