//! What changed between two snapshots.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Element, Role, Snapshot, States, Window};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes<'a> {
    pub added: Vec<&'a Element>,
    /// As they are now. One that was renamed has a new ref.
    pub changed: Vec<&'a Element>,
    pub removed: Vec<&'a Element>,
    /// Windows of the app that are new and are not dialogs of the target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opened_windows: Vec<&'a Window>,
    /// The app did something, beyond moving focus.
    #[serde(skip)]
    pub significant: bool,
    /// All that it did was to close a menu, which comes before whatever the menu item does.
    #[serde(skip)]
    pub only_closed_menu: bool,
}

impl<'a> Changes<'a> {
    pub fn between(before: &'a Snapshot, after: &'a Snapshot) -> Self {
        let mut gone: FxHashMap<_, _> =
            before.elements.iter().map(|element| (element.handle(), element)).collect();
        let mut changes = Self::default();
        let (mut beyond_menus, mut in_menus) = (false, false);
        for element in &after.elements {
            let Some(old) = gone.remove(element.handle()) else {
                changes.added.push(element);
                beyond_menus |= counts(element);
                continue;
            };
            let differs = old.id != element.id
                || old.value != element.value
                || old.inner.full_length != element.inner.full_length
                || !((old.states ^ element.states) - States::FOCUSED).is_empty();
            if differs || old.states != element.states {
                changes.changed.push(element);
            }
            // Content that scrolls by less than a row only moves.
            let scrolled = old.inner.exposed != element.inner.exposed && element.role != Role::ScrollBar;
            let menu_title = element.role.is_menu_item() && old.id == element.id;
            in_menus |= differs && menu_title;
            beyond_menus |= differs && !menu_title || scrolled && !element.role.is_control();
        }
        changes.removed =
            before.elements.iter().filter(|element| gone.contains_key(element.handle())).collect();
        in_menus |= changes.removed.iter().any(|element| element.inner.floating && counts(element));
        beyond_menus |= changes.removed.iter().any(|element| !element.inner.floating && counts(element));

        let known = |window: &&Window| {
            before.family.iter().chain(&before.other_windows).any(|old| old.id == window.id)
        };
        changes.opened_windows = after.other_windows.iter().filter(|window| !known(window)).collect();
        let outline = |snapshot: &'a Snapshot| snapshot.family.iter().map(|w| (w.id, &w.title, w.minimized));
        beyond_menus |= !changes.opened_windows.is_empty() || !outline(before).eq(outline(after));

        changes.significant = beyond_menus || in_menus;
        changes.only_closed_menu = in_menus && !beyond_menus;
        changes
    }

    /// Enough to turn one list of elements into the other: moves count, and a renamed element is a new one.
    pub fn exact(before: &'a Snapshot, after: &'a Snapshot) -> Self {
        let mut gone: FxHashMap<_, _> = before.elements.iter().map(|element| (element.id, element)).collect();
        let mut changes = Self::default();
        for element in &after.elements {
            match gone.remove(&element.id) {
                None => changes.added.push(element),
                Some(old) if !old.same_as(element) => changes.changed.push(element),
                Some(_) => {}
            }
        }
        changes.removed = before.elements.iter().filter(|element| gone.contains_key(&element.id)).collect();
        changes
    }
}

/// Some elements come and go with the pointer or the focus alone.
fn counts(element: &Element) -> bool {
    let blank = element.name.is_empty() && element.value.is_empty() && !element.role.is_control();
    !blank && !matches!(element.role, Role::Tooltip | Role::ScrollBar)
}

/// One piece of a list of elements that is stored as a difference from an earlier list.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Piece<'a> {
    /// `[start, count]` in the earlier list.
    Kept(usize, usize),
    New(&'a Element),
}

impl Snapshot {
    /// This snapshot's elements, exactly, in terms of those of `base`.
    pub fn delta<'a>(&'a self, base: &Snapshot) -> Vec<Piece<'a>> {
        let positions: FxHashMap<_, _> = base.elements.iter().enumerate().map(|(at, e)| (e.id, at)).collect();
        let mut pieces = Vec::new();
        for element in &self.elements {
            let kept = positions.get(&element.id).copied().filter(|&at| base.elements[at].same_as(element));
            match (kept, pieces.last_mut()) {
                (Some(at), Some(Piece::Kept(start, count))) if *start + *count == at => *count += 1,
                (Some(at), _) => pieces.push(Piece::Kept(at, 1)),
                (None, _) => pieces.push(Piece::New(element)),
            }
        }
        pieces
    }
}
