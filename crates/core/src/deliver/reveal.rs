//! Scrolls an element into view before it is acted on.

use std::time::{Duration, Instant};

use super::{Courier, Delivery};
use crate::{
    Code, Element, Error, Input, Point, Presence, Rect, Result, Role, Scope, Semantic, Snapshot, Subject,
};
use crate::{Performed, Route};

/// The first turn of the wheel measures a notch, so a few more reach any distance.
const MAX_WHEEL_TURNS: usize = 16;
const MAX_REQUESTS: usize = 2;
const MAX_NOTCHES: i32 = 2_000;
/// Scrolling is often animated, and a click aimed during it lands on a neighbour.
const STILL_FOR: Duration = Duration::from_millis(50);

impl Courier<'_> {
    /// Says whether it had to scroll.
    pub(super) fn reveal(&mut self) -> Result<bool> {
        let Some(element) = self.subject.element().filter(|element| !element.is_shown()).cloned() else {
            return Ok(false);
        };
        let mut found = None;
        if self.scroll_to_cell()? {
            found = Some(self.at_rest(&element)?).filter(|subject| subject.index.is_some());
        } else {
            // A list that is still measuring its rows scrolls to where it guesses that one is.
            for _ in 0..MAX_REQUESTS {
                if found.is_some() || !self.prepare(&element, &Semantic::Reveal)? {
                    break;
                }
                found = self.once_shown(&element)?;
            }
        }
        if found.is_none() && self.sheet().is_none() {
            found = self.wheel_to(&element)?;
        }
        self.subject = found.ok_or_else(|| {
            Error::new(Code::ElementObscured, format!("{element} could not be scrolled into view."))
        })?;
        // Scrolling is when rows are recycled, so it is checked against what was first judged.
        let (family, inner) = (&self.subject.snapshot.family, &element.inner);
        self.desktop.recheck(family, element.id, &inner.own, &inner.context, self.deadline())?;
        self.subject.require_operable().map(|()| true)
    }

    fn once_shown(&self, element: &Element) -> Result<Option<Subject>> {
        let mut found = None;
        let (snapshot, index) = (&self.subject.snapshot, self.subject.index.unwrap_or_default());
        let in_page = snapshot.lineage(index).any(|at| snapshot.elements[at].role == Role::Document);
        self.wait_until(|| {
            // One node costs far less to ask for than the window.
            let node = self.desktop.read_one(&snapshot.family, element.handle(), self.deadline())?;
            if node.is_some_and(|node| node.presence == Presence::Shown) {
                found = Some(self.look_for(element)?).filter(|subject| subject.index.is_some());
            }
            Ok(found.is_some())
        })?;
        // A page jumps, and is pressed without the pointer.
        if !in_page || self.forced.is_some() {
            found = Some(self.at_rest(element)?).filter(|subject| subject.index.is_some());
        }
        Ok(found)
    }

    fn look_for(&self, element: &Element) -> Result<Subject> {
        let snapshot = self.desktop.observe(self.look, Scope::Visible)?;
        Ok(Subject { index: snapshot.position_of(element.handle()), snapshot })
    }

    fn at_rest(&self, element: &Element) -> Result<Subject> {
        let (mut last, mut since) = (self.look_for(element)?, Instant::now());
        self.wait_until(|| {
            let (started, now) = (Instant::now(), self.look_for(element)?);
            if has_moved(&last.snapshot, &now.snapshot) {
                since = Instant::now();
            }
            last = now;
            Ok(started.saturating_duration_since(since) >= STILL_FOR)
        })?;
        Ok(last)
    }

    /// Over a list, the app is first asked to do the scrolling itself.
    pub(super) fn turn_wheel(&mut self, at: Point, dx: i32, dy: i32) -> Result<Delivery> {
        let snapshot = self.subject.snapshot.clone();
        let may_ask = dx == 0 && self.forced.is_none_or(|route| route == Route::AxSemantic);
        let under = snapshot.at(at).into_iter().flat_map(|index| snapshot.lineage(index));
        let from_list = under.map(|index| &snapshot.elements[index]).skip_while(|e| !e.role.is_collection());
        for scroller in from_list.filter(|element| may_ask && element.inner.scrolls) {
            let (backend, request) = (&self.desktop.backend, Semantic::ScrollDown(dy));
            if let Performed::Done(method) | Performed::Unanswered(method) =
                backend.perform(scroller.handle(), &request, false, self.deadline())?
            {
                return Ok(Delivery::new(Route::AxSemantic, method, Some(at)));
            }
        }
        self.send(&Input::Scroll { at, dx, dy })
    }

    /// For toolkits that cannot be asked to scroll to an element.
    fn wheel_to(&mut self, element: &Element) -> Result<Option<Subject>> {
        let (whole, index) = (self.subject.snapshot.clone(), self.subject.index.unwrap_or_default());
        let is_scroller = |&at: &usize| whole.elements[at].inner.scrolls && whole.elements[at].is_shown();
        let Some(scroller) = whole.lineage(index).find(is_scroller) else { return Ok(None) };
        let (at, view) =
            (self.wheel_point(scroller)?, whole.elements[scroller].inner.exposed.unwrap_or_default());
        // In pixels; or, for an element that has no place until it shows, in elements.
        let offset = |courier: &Self, visible: &Snapshot| {
            if element.bounds.is_some() {
                let node = courier.desktop.read_one(&whole.family, element.handle(), courier.deadline())?;
                return Ok(node.and_then(|node| node.bounds).map(|bounds| pixels_from(view, bounds)));
            }
            let is_leaf =
                |at: usize| whole.subtree(at).len() == 1 && whole.elements[at].role != Role::ScrollBar;
            let showing =
                |&at: &usize| is_leaf(at) && visible.position_of(whole.elements[at].handle()).is_some();
            let peers: Vec<_> = whole.subtree(scroller).filter(showing).collect();
            Ok::<_, Error>(
                peers.get(peers.len() / 2).map(|&middle| Point { x: 0, y: index as i32 - middle as i32 }),
            )
        };
        let (mut now, mut last_turn) = (self.look_for(element)?, None);
        for _ in 0..MAX_WHEEL_TURNS {
            let Some(Point { x, y }) = offset(self, &now.snapshot)? else { break };
            let per_notch =
                last_turn.map(|(before, notches): (i32, i32)| f64::from(before - x - y) / f64::from(notches));
            let wanted = per_notch
                .filter(|&size| size > 0.0)
                .map_or(1, |size| (f64::from((x + y).abs()) / size) as i32);
            let notches = wanted.clamp(1, MAX_NOTCHES) * if x + y < 0 { -1 } else { 1 };
            let (dx, dy) = if x == 0 { (0, notches) } else { (notches, 0) };
            self.turn_wheel(at, dx, dy)?;
            if !self.within_patience(|| Ok(has_moved(&now.snapshot, &self.look_for(element)?.snapshot)))? {
                break;
            }
            (now, last_turn) = (self.at_rest(element)?, Some((x + y, notches)));
            if now.index.is_some() {
                return Ok(Some(now));
            }
        }
        Ok(None)
    }
}

/// Along one axis only: down first, then across.
fn pixels_from(view: Rect, bounds: Rect) -> Point {
    let (from, to) = (view.center(), bounds.center());
    if (view.y..view.bottom()).contains(&to.y) {
        Point { x: to.x - from.x, y: 0 }
    } else {
        Point { x: 0, y: to.y - from.y }
    }
}

fn has_moved(before: &Snapshot, after: &Snapshot) -> bool {
    let places = |snapshot: &Snapshot| {
        snapshot.elements.iter().map(|e| (e.handle().clone(), e.bounds)).collect::<Vec<_>>()
    };
    places(before) != places(after)
}
