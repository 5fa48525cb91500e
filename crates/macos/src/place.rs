//! An element, with what the walk learned on the way to it.

use std::hash::{Hash, Hasher};

use computer_use_core::{Handle, Pid, WindowId};

use crate::system::Element;

/// What would take a round trip for each ancestor to find out later.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Place {
    /// The app that it is shown in, which for a file panel is not the process that answers for it.
    pub pid: Pid,
    /// Set in the menu bar: the window that its commands are meant for.
    pub commands: Option<WindowId>,
    pub in_page: bool,
    pub in_row: bool,
    /// Its parent is a scroll area, so it may have a great many children.
    pub scrolled: bool,
    /// The members of a list have no role of their own.
    pub parent: Parent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Parent {
    #[default]
    Other,
    List,
    Listbox,
}

/// What a [`Handle`] of this backend holds. Its identity is the element's alone.
#[derive(Debug, Clone)]
pub(crate) struct Placed {
    pub element: Element,
    pub place: Place,
}

impl Place {
    pub fn handle(self, element: Element) -> Handle {
        Handle::new(Placed { element, place: self })
    }
}

impl PartialEq for Placed {
    fn eq(&self, other: &Self) -> bool {
        self.element == other.element
    }
}

impl Eq for Placed {}

impl Hash for Placed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.element.hash(state);
    }
}
