use std::ops::Range;

use crate::outline::Quoted;
use crate::{Element, Gap, GapCode, Handle, Point, Ref, Role, Scope, States, Target, Window};

const BY_PIXELS: &str = "`screenshot`, points and keys still work, and `observe --ocr` reads its text \
                         (it needs the ocr extra).";

/// What one target looked like at one moment.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub target: Target,
    pub scope: Scope,
    /// The target's window, then its dialogs. Empty if the window has closed.
    pub family: Vec<Window>,
    /// The app's windows outside the family.
    pub other_windows: Vec<Window>,
    /// In reading order, each window's elements after those of the windows behind it.
    pub elements: Vec<Element>,
    pub gaps: Vec<Gap>,
}

impl Snapshot {
    /// Adds the gaps that name elements, which must have their refs by now.
    pub(crate) fn with_element_gaps(mut self) -> Self {
        for window in &self.family {
            if !self.elements.iter().any(|element| {
                // A tab whose page is blank has told all that there is.
                let tells =
                    element.inner.depth > 0 || element.role == Role::Document || element.inner.pending;
                element.inner.window == Some(window.id) && tells && !element.inner.opaque
            }) {
                let advice = format!("{BY_PIXELS} `doctor` says how to switch accessibility on.");
                let message = format!("The window {} exposes no elements. {advice}", Quoted(&window.title));
                self.gaps.push(GapCode::NoAccessibilityTree.gap(message));
            }
        }
        let gaps: Vec<_> = self.elements.iter().filter_map(|element| self.gap_in(element)).collect();
        self.gaps.extend(gaps);
        // A half-visible row has cells out of view. One gap on the list says it for all of them.
        let mut cut_off: Vec<_> = (0..self.elements.len())
            .filter(|&index| self.elements[index].inner.has_more)
            .map(|index| self.scroller_of(index).unwrap_or(index))
            .filter(|&index| self.elements[index].inner.unlisted == 0)
            .collect();
        cut_off.sort_unstable();
        cut_off.dedup();
        for index in cut_off {
            let holder = &self.elements[index];
            self.gaps.push(if self.scope == Scope::Everything {
                GapCode::TooManyRows
                    .gap(format!("{holder} may have more than the app lists at once. Scroll it."))
            } else {
                GapCode::Offscreen
                    .gap(format!("{holder} has more off screen. Scroll it, or use `find` or --offscreen."))
            });
        }
        self
    }

    fn gap_in(&self, element: &Element) -> Option<Gap> {
        let inner = &element.inner;
        let rows = inner.unlisted;
        Some(if let Some(rule) = &inner.shield {
            GapCode::PolicyBlocked.gap(format!("The content of {element} is withheld by the rule {rule}."))
        } else if inner.pending {
            GapCode::ContentPending.gap(format!(
                "The app has not yet filled in {element}. Bring it into view and observe again."
            ))
        } else if inner.opaque && inner.depth > 0 || self.is_bare_canvas(element) {
            GapCode::OpaqueElement.gap(format!("The app does not expose what {element} shows. {BY_PIXELS}"))
        } else if let Some(length) = inner.full_length {
            let advice = if length > Scope::Everything.value_limit() || self.scope == Scope::Everything {
                ""
            } else {
                " --offscreen reads it whole."
            };
            GapCode::ValueCut
                .gap(format!("Only the start of the {length} characters in {element} is given.{advice}"))
        } else if rows == 0 {
            return None;
        } else if self.scope == Scope::Everything {
            GapCode::TooManyRows
                .gap(format!("{element} has {rows} more rows, too many to read. Scroll to those you need."))
        } else {
            GapCode::Offscreen.gap(format!(
                "{element} has {rows} more rows off screen. Scroll it, or use `find` or --offscreen."
            ))
        })
    }

    /// A small one is more likely a swatch or an icon than a view of content.
    fn is_bare_canvas(&self, element: &Element) -> bool {
        element.role == Role::Canvas
            && element.inner.exposed.is_some_and(|area| area.width.min(area.height) >= 100)
            && self.elements[element.inner.end - 1].id == element.id
    }

    /// A copy with at most `limit` elements. Dialogs and menus are served first, being in front.
    pub fn limited_to(&self, limit: usize) -> Self {
        let mut left = limit;
        let mut kept: Vec<Range<usize>> = Vec::new();
        for (start, root) in self.elements.iter().enumerate().rev().filter(|(_, e)| e.inner.parent.is_none())
        {
            let count = left.min(root.inner.end - start);
            left -= count;
            kept.push(start..start + count);
        }
        let mut elements: Vec<Element> = Vec::new();
        for range in kept.into_iter().rev() {
            let shift = range.start - elements.len();
            elements.extend(self.elements[range.clone()].iter().cloned().map(|mut element| {
                element.inner.parent = element.inner.parent.map(|parent| parent - shift);
                element.inner.end = element.inner.end.min(range.end) - shift;
                element
            }));
        }
        let mut gaps = self.gaps.clone();
        if elements.len() < self.elements.len() {
            let message = format!(
                "Only {limit} of {} elements are given. Raise --max-elements, or use `find`.",
                self.elements.len()
            );
            gaps.push(GapCode::MaxElements.gap(message));
        }
        Self {
            elements,
            gaps,
            family: self.family.clone(),
            other_windows: self.other_windows.clone(),
            ..*self
        }
    }

    pub fn position(&self, id: Ref) -> Option<usize> {
        self.elements.iter().position(|element| element.id == id)
    }

    pub(crate) fn position_of(&self, handle: &Handle) -> Option<usize> {
        self.elements.iter().position(|element| element.handle() == handle)
    }

    /// The element itself, then its ancestors.
    pub(crate) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&at| self.elements[at].inner.parent)
    }

    pub(crate) fn subtree(&self, index: usize) -> Range<usize> {
        index..self.elements[index].inner.end
    }

    pub(crate) fn scroller_of(&self, index: usize) -> Option<usize> {
        self.lineage(index).find(|&at| self.elements[at].inner.scrolls)
    }

    /// The element that keys would go to.
    pub fn focused(&self) -> Option<usize> {
        // Containers and tabs may claim focus beside the field that has it.
        let reachable = self.reachable();
        let focused = (0..self.elements.len()).filter(|&index| {
            let element = &self.elements[index];
            element.states.contains(States::FOCUSED) && element.is_shown() && reachable(index)
        });
        focused.max_by_key(|&index| {
            let element = &self.elements[index];
            let active =
                self.family.iter().any(|window| window.active && Some(window.id) == element.inner.window);
            (element.inner.shield.is_some(), element.inner.floating, active, element.takes_text(), index)
        })
    }

    /// The modal dialog in front.
    pub fn modal(&self) -> Option<usize> {
        self.elements
            .iter()
            .rposition(|e| e.role.is_window() && e.states.contains(States::MODAL) && e.is_shown())
    }

    /// A test for whether no modal dialog stands between the user and an element.
    pub(crate) fn reachable(&self) -> impl Fn(usize) -> bool + use<> {
        let (behind, dialog) = self.modal().map_or((0..0, 0..0), |modal| {
            let is_page = |&at: &usize| {
                self.elements[at].role == Role::Document || self.elements[at].inner.parent.is_none()
            };
            let behind =
                self.lineage(modal).skip(1).find(is_page).map_or(0..modal, |page| self.subtree(page));
            (behind, self.subtree(modal))
        });
        move |index| !behind.contains(&index) || dialog.contains(&index)
    }

    /// The innermost element of the front-most surface at a point.
    pub fn at(&self, point: Point) -> Option<usize> {
        let under = (0..self.elements.len()).filter(|&index| {
            self.elements[index].inner.exposed.is_some_and(|exposed| exposed.contains(point))
        });
        under.max_by_key(|&index| {
            let inner = &self.elements[index].inner;
            (inner.floating, self.lineage(index).last(), inner.shield.is_some(), index)
        })
    }

    /// The biggest thing that scrolls, which is what "scroll down" means when nothing is named.
    pub fn main_scroller(&self) -> Option<usize> {
        let reachable = self.reachable();
        let scrollers =
            (0..self.elements.len()).filter(|&index| self.elements[index].inner.scrolls && reachable(index));
        scrollers.max_by_key(|&index| {
            let element = &self.elements[index];
            let overflows = self.subtree(index).any(|at| {
                let inside = &self.elements[at];
                let has_more =
                    inside.inner.has_more || inside.inner.unlisted > 0 || inside.role == Role::ScrollBar;
                has_more && self.scroller_of(at) == Some(index)
            });
            (overflows, element.inner.exposed.map(|exposed| exposed.area()))
        })
    }

    /// The window that takes input: the modal dialog in front, else the active one, else the target's.
    pub fn front_window(&self) -> Option<&Window> {
        let modal = self.family.iter().rev().find(|window| window.modal);
        modal.or_else(|| self.family.iter().find(|window| window.active)).or(self.family.first())
    }

    pub fn window_of(&self, index: usize) -> Option<&Window> {
        let id = self.elements[index].inner.window;
        self.family.iter().find(|window| Some(window.id) == id).or_else(|| self.front_window())
    }
}
