//! Scrolls an element into view before it is acted on.

use super::Courier;
use crate::{Code, Element, Error, Input, Rect, Result, Scope, Semantic, Subject};

/// The first turn of the wheel measures a notch, so a few more reach any distance.
const MAX_WHEEL_TURNS: usize = 12;
const MAX_NOTCHES: i32 = 2_000;

impl Courier<'_> {
    /// Says whether it had to scroll.
    pub(super) fn reveal(&mut self) -> Result<bool> {
        let Some(element) = self.subject.element().filter(|element| !element.is_shown()).cloned() else {
            return Ok(false);
        };
        let mut found = None;
        if self.prepare(&element, &Semantic::Reveal)? {
            self.wait_until(|| {
                found = self.look_for(&element)?;
                Ok(found.is_some())
            })?;
        }
        if found.is_none() {
            found = self.wheel_to(&element)?;
        }
        self.subject = found.ok_or_else(|| {
            Error::new(Code::ElementObscured, format!("{element} could not be scrolled into view."))
        })?;
        self.wait_for_rest(&element)?;
        // Scrolling is when rows are recycled, so it is checked against what was first judged.
        let (family, inner) = (&self.subject.snapshot.family, &element.inner);
        self.desktop.recheck(family, element.id, &inner.own, &inner.context, self.deadline())?;
        self.subject.require_operable().map(|()| true)
    }

    fn look_for(&self, element: &Element) -> Result<Option<Subject>> {
        let snapshot = self.desktop.observe(self.look, Scope::Visible)?;
        Ok(snapshot.position_of(element.handle()).map(|index| Subject { snapshot, index: Some(index) }))
    }

    fn bounds_now(&self, element: &Element) -> Result<Option<Rect>> {
        let node = self.desktop.read_one(&self.subject.snapshot.family, element.handle(), self.deadline())?;
        Ok(node.and_then(|node| node.bounds))
    }

    /// Scrolling is often animated, and a click aimed during it lands on a neighbour.
    fn wait_for_rest(&mut self, element: &Element) -> Result<()> {
        const STILL_FOR: std::time::Duration = std::time::Duration::from_millis(40);
        let (mut place, mut since) = (self.bounds_now(element)?, std::time::Instant::now());
        self.wait_until(|| {
            let now = self.bounds_now(element)?;
            if now != place {
                (place, since) = (now, std::time::Instant::now());
            }
            Ok(since.elapsed() >= STILL_FOR)
        })?;
        if let Some(subject) = self.look_for(element)? {
            self.subject = subject;
        }
        Ok(())
    }

    /// For toolkits that cannot be asked to scroll to an element.
    fn wheel_to(&mut self, element: &Element) -> Result<Option<Subject>> {
        let snapshot = self.subject.snapshot.clone();
        let is_scroller =
            |&at: &usize| snapshot.elements[at].inner.scrolls && snapshot.elements[at].is_shown();
        let Some(scroller) = self.subject.index.and_then(|index| snapshot.lineage(index).find(is_scroller))
        else {
            return Ok(None);
        };
        let (at, view) =
            (self.wheel_point(scroller)?, snapshot.elements[scroller].inner.exposed.unwrap_or_default());
        let mut notch = None;
        for _ in 0..MAX_WHEEL_TURNS {
            let Some(place) = self.bounds_now(element)? else { break };
            let vertical = !(view.y..view.bottom()).contains(&place.center().y);
            let along = |rect: Rect| if vertical { rect.center().y } else { rect.center().x };
            let distance = along(place) - along(view);
            let notches = notch.map_or(1, |size: i32| (distance.abs() / size).clamp(1, MAX_NOTCHES))
                * distance.signum();
            self.send(&Input::Scroll {
                at,
                dx: if vertical { 0 } else { notches },
                dy: if vertical { notches } else { 0 },
            })?;
            if !self.wait_until(|| Ok(self.bounds_now(element)? != Some(place)))? {
                break;
            }
            self.wait_for_rest(element)?;
            if self.subject.element().is_some_and(Element::is_shown) {
                return Ok(Some(self.subject.clone()));
            }
            let moved = self.bounds_now(element)?.map_or(0, |now| along(place) - along(now));
            notch = moved.checked_div(notches).filter(|&size| size > 0);
        }
        Ok(None)
    }
}
