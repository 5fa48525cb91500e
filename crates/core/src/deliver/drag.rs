//! A drag, which needs both of its ends to be where they were judged.

use super::{Courier, Delivery};
use crate::resolve::stale;
use crate::{Code, Error, Input, Point, Result, Subject};

impl Courier<'_> {
    pub(super) fn drag(
        &mut self,
        at: Option<Point>,
        destination: Option<&Subject>,
        to: Point,
    ) -> Result<Delivery> {
        let route = self.route_for(&Input::Drag { from: to, to })?;
        let from = at.map_or_else(|| self.aim(), Ok)?;
        let destination = destination.unwrap_or(&self.subject).clone();
        let (backend, window) = (&self.desktop.backend, destination.window()?);
        let is_uncovered =
            || Ok(backend.surface_at(to)?.is_some_and(|surface| surface.window == Some(window.id)));
        self.take_keyboard(route)?;
        if !is_uncovered()? && window.id != self.subject.window()?.id {
            backend.activate(window, route)?;
            self.wait_until(|| backend.has_keyboard(window, route))?;
            self.take_keyboard(route)?;
        }
        if !self.wait_until(is_uncovered)? {
            let Point { x, y } = to;
            let message = format!(
                "The drag would end at {x},{y}, which another window covers. Move the windows apart."
            );
            return Err(Error::new(Code::ElementObscured, message));
        }
        if let Some(element) = destination.element() {
            let (family, inner) = (&destination.snapshot.family, &element.inner);
            let node =
                self.desktop.recheck(family, element.id, &inner.own, &inner.context, self.deadline())?;
            if node.bounds.is_some_and(|bounds| !bounds.contains(to)) {
                return Err(self.outdated(stale(element.id, "has moved")));
            }
        }
        self.send(&Input::Drag { from, to })
    }
}
