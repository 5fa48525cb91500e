//! Text that is only drawn, as elements. They get refs like any other, and stand for a point.

use std::sync::Arc;

use serde::Deserialize;

use crate::element::{Inner, Witness};
use crate::names::fold;
use crate::{
    Desktop, Element, Handle, Point, Rect, Ref, Result, Role, Snapshot, States, Subject, Window, WindowId,
};

/// Recognition places the same text a little differently each time.
const TOLERANCE: i32 = 16;

#[derive(Debug, Clone, Deserialize)]
pub struct DrawnText {
    window: WindowId,
    text: String,
    bounds: Rect,
}

/// With its text, this is all that a drawn element is known by.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Spot(WindowId, Option<(i32, i32)>);

pub(crate) fn is_drawn(handle: &Handle) -> bool {
    handle.is::<Spot>()
}

impl Desktop {
    /// The snapshot, and those of `texts` that its elements do not account for.
    pub fn with_drawn(&self, snapshot: &Snapshot, texts: &[DrawnText]) -> Result<Arc<Snapshot>> {
        let mut merged = snapshot.clone();
        for window in &snapshot.family {
            let new = texts.iter().filter(|drawn| drawn.window == window.id && !is_listed(snapshot, drawn));
            let root = root_of(&mut merged.elements, window);
            let new: Vec<_> = new.map(|drawn| element(window, Some(drawn), Some(root))).collect();
            insert(&mut merged.elements, root, new);
        }
        self.secrets.mask_elements(&mut merged.elements);
        self.refs
            .lock()
            .assign(merged.target, &mut merged.elements, |new| self.digests(merged.target, new))?;
        Ok(Arc::new(merged))
    }
}

impl Subject {
    /// For drawn text: its centre, and whatever the app has there.
    pub fn beneath(&self) -> Option<(Self, Point)> {
        let point = self.element().filter(|element| is_drawn(element.handle()))?.bounds?.center();
        let window = self.window().ok()?.clone();
        let mut snapshot = Snapshot::clone(&self.snapshot);
        let drawn = snapshot.elements.iter_mut().filter(|element| is_drawn(element.handle()));
        drawn.for_each(|element| element.inner.exposed = None);
        let index = snapshot.at(point).filter(|&at| snapshot.window_of(at) == Some(&window));
        if index.is_none() {
            // With no element to say which window is meant, it must be the only one.
            snapshot.family.retain(|other| other.id == window.id);
        }
        Some((Self { snapshot: Arc::new(snapshot), index }, point))
    }
}

fn is_listed(snapshot: &Snapshot, drawn: &DrawnText) -> bool {
    let (centre, text) = (drawn.bounds.center(), fold(&drawn.text));
    let there =
        snapshot.elements.iter().filter(|e| e.inner.exposed.is_some_and(|area| area.contains(centre)));
    there.filter(|element| element.inner.parent.is_some() || element.inner.shield.is_some()).any(|element| {
        // Recognition makes mistakes, so a leaf that has text of its own is taken at its word.
        let is_leaf = element.role.is_control() || element.role.is_item() || element.role == Role::Text;
        element.inner.shield.is_some()
            || element.states.contains(States::PROTECTED)
            || [&element.name, &element.value]
                .iter()
                .any(|own| !own.is_empty() && is_leaf || fold(own).contains(&text))
    })
}

/// A window that has no tree gets an element all the same, to hold its text.
fn root_of(elements: &mut Vec<Element>, window: &Window) -> usize {
    let is_root =
        |element: &Element| element.inner.parent.is_none() && element.inner.window == Some(window.id);
    elements.iter().position(is_root).unwrap_or_else(|| {
        elements.push(element(window, None, None));
        let root = elements.len() - 1;
        elements[root].inner.end = root + 1;
        root
    })
}

fn insert(elements: &mut Vec<Element>, root: usize, mut new: Vec<Element>) {
    let (at, count) = (elements[root].inner.end, new.len());
    elements[root].inner.end += count;
    for later in &mut elements[at..] {
        later.inner.end += count;
        later.inner.parent = later.inner.parent.map(|parent| parent + count);
    }
    new.iter_mut().zip(at + 1..).for_each(|(element, end)| element.inner.end = end);
    elements.splice(at..at, new);
}

fn element(window: &Window, drawn: Option<&DrawnText>, parent: Option<usize>) -> Element {
    let (role, name, bounds) = match drawn {
        Some(drawn) => (Role::Text, drawn.text.clone(), drawn.bounds),
        None => (Role::Window, window.title.clone(), window.bounds),
    };
    let cell = drawn.map(|_| bounds.center()).map(|Point { x, y }| {
        ((x - window.bounds.x).div_euclid(TOLERANCE), (y - window.bounds.y).div_euclid(TOLERANCE))
    });
    let own = Witness { handle: Handle::new(Spot(window.id, cell)), role, name: name.clone() };
    let mut states = States::empty();
    states.set(States::DRAWN, drawn.is_some());
    states.set(States::MODAL, drawn.is_none() && window.modal);
    Element {
        id: Ref::default(),
        role,
        name,
        value: String::new(),
        states,
        bounds: Some(bounds),
        parent: None,
        inner: Inner {
            parent,
            depth: usize::from(parent.is_some()),
            window: Some(window.id),
            exposed: drawn.map(|_| bounds),
            ..Inner::bare(own)
        },
    }
}
