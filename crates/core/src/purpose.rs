//! How well an element suits the action that it is wanted for.

use serde::Deserialize;

use crate::{Element, Role, Snapshot, States};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    #[serde(alias = "secondary-click", alias = "hover", alias = "key")]
    Click,
    Type,
    Scroll,
    /// Either end of a drag.
    Drag,
    #[serde(alias = "uncheck")]
    Check,
    /// Something to choose from.
    Holder,
    /// Something to choose.
    Option,
    /// Something to choose in a list that has just been opened.
    Entry,
    /// One step of a path through menus.
    Menu,
}

impl Purpose {
    pub(crate) const BEST_FIT: u8 = 2;

    pub(crate) fn fit(self, element: &Element) -> u8 {
        let role = element.role;
        let (best, possible) = match self {
            Self::Click => (role.is_control(), role.is_item()),
            Self::Drag => (role.is_control() || role.is_item(), role.is_collection()),
            Self::Type => {
                (element.takes_text() && !element.states.contains(States::READONLY), element.takes_text())
            }
            Self::Scroll => (element.inner.scrolls, role.is_collection()),
            Self::Check => (element.is_checkable(), role.is_pressable()),
            Self::Holder => (
                role.is_collection() || matches!(role, Role::Combobox | Role::TabList),
                role == Role::Group || role.is_pressable(),
            ),
            Self::Option => (
                role.is_item() && !matches!(role, Role::ColumnHeader)
                    || matches!(role, Role::Tab | Role::Radio),
                role.is_menu_item() || role == Role::Text,
            ),
            Self::Entry => (role.is_item() || role.is_menu_item(), role == Role::Text),
            Self::Menu => (role.is_menu_item(), role.is_pressable() && element.is_shown()),
        };
        if best { Self::BEST_FIT } else { u8::from(possible) }
    }

    /// Whether the element may be chosen at all. Picking an option must never run a command.
    pub(crate) fn admits(self, snapshot: &Snapshot, index: usize) -> bool {
        let element = &snapshot.elements[index];
        let is_there = |element: &Element| !element.states.contains(States::HIDDEN);
        let mut above = snapshot.lineage(index).skip(1).map(|at| &snapshot.elements[at]);
        match (self, self.fit(element)) {
            (Self::Option | Self::Entry | Self::Menu, 0) => false,
            (Self::Option, fit) => {
                let is_listed = fit == Self::BEST_FIT && is_there(element);
                above.any(|holder| {
                    holder.role == Role::Combobox && is_there(holder) && element.role != Role::Text
                        || holder.role.is_item() && is_there(element) && element.role == Role::Text
                }) || is_listed
            }
            _ => is_there(element),
        }
    }
}
