//! An element, with what the walk learned on the way to it.

use std::hash::{Hash, Hasher};

use computer_use_core::{Handle, Pid, Role, WindowId};

use crate::system::{Cached, Element, MenuEntry, property};

/// On Windows 11. It falls behind after each word, and then takes a later character for those it missed.
const NOTEPAD_EDITOR: &str = "RichEditD2DPT";

/// What would take a call for each ancestor to find out later.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Place {
    /// The app that it is shown in, which need not be the process that answers for it.
    pub pid: Pid,
    /// When that app started. Runtime ids are unique only among the elements that exist at one time.
    pub started: u64,
    /// The top-level window or pop-up that it is in.
    pub surface: WindowId,
    pub parent: Option<Role>,
    pub in_row: bool,
    /// Among the choices of a combo box.
    pub in_choices: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Source {
    Live(Element),
    /// An item of a closed menu, which UI Automation does not show.
    Closed(MenuEntry),
}

/// What a [`Handle`] of this backend holds. Any process would find the same identity for the same element.
#[derive(Debug, Clone)]
pub(crate) struct Placed {
    pub source: Source,
    /// Its runtime id. Where it has none, its parent's followed by its position.
    pub id: Vec<i32>,
    pub has_runtime_id: bool,
    pub garbles_keys: bool,
    pub place: Place,
}

impl Place {
    pub fn of(self, read: &Cached, parent: &[i32], position: usize) -> Placed {
        let id = Some(runtime_id(read)).filter(|id| !id.is_empty());
        let has_runtime_id = id.is_some();
        let id = id.unwrap_or_else(|| [parent, &[-1, position as i32]].concat());
        let garbles_keys = read.text(property::CLASS_NAME) == NOTEPAD_EDITOR;
        Placed { source: Source::Live(read.element.clone()), id, has_runtime_id, garbles_keys, place: self }
    }

    pub fn closed(self, entry: MenuEntry, parent: &[i32], position: usize) -> Handle {
        let id = [parent, &[-2, position as i32]].concat();
        Handle::new(Placed {
            source: Source::Closed(entry),
            id,
            has_runtime_id: false,
            garbles_keys: false,
            place: self,
        })
    }
}

pub(crate) fn runtime_id(read: &Cached) -> Vec<i32> {
    read.numbers(property::RUNTIME_ID).iter().map(|&part| part as i32).collect()
}

impl Placed {
    pub fn element(&self) -> Option<&Element> {
        if let Source::Live(element) = &self.source { Some(element) } else { None }
    }

    fn identity(&self) -> (Pid, u64, &[i32]) {
        (self.place.pid, self.place.started, &self.id)
    }
}

impl PartialEq for Placed {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Placed {}

impl Hash for Placed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
