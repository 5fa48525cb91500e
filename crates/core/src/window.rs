use serde::{Deserialize, Serialize};

use crate::Rect;

pub type Pid = u32;
pub type WindowId = u64;

/// A running process, as the system knows it. Policy is judged on this.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct App {
    pub pid: Pid,
    /// Differs between two processes that had the same pid.
    pub started: u64,
    pub name: String,
    /// Every name that the system has for the program: bundle id, executable, script.
    pub ids: Vec<String>,
    pub executable: Option<String>,
    /// One of its children runs on a pseudo-terminal of its own, so some window is a terminal.
    pub hosts_terminal: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Window {
    pub id: WindowId,
    /// 0 when the system cannot say whose window it is.
    pub pid: Pid,
    pub title: String,
    /// Names that the window gives its app, such as the X11 class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    pub bounds: Rect,
    /// It has the keyboard.
    pub active: bool,
    pub minimized: bool,
    pub modal: bool,
    /// The window that this one is a dialog of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<WindowId>,
}

/// What is on top at a point of the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Surface {
    pub pid: Pid,
    /// `None` for a menu or another pop-up that is not in the window list.
    pub window: Option<WindowId>,
}

/// One window of one app, with whatever dialogs and menus it has open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub pid: Pid,
    pub window: WindowId,
}

impl Target {
    /// The target's window, then its dialogs from back to front. Empty once the window has closed.
    ///
    /// `windows` are the app's, front first.
    pub(crate) fn family<'a>(self, windows: &'a [Window]) -> Vec<Window> {
        let find = |id| windows.iter().find(|window| window.id == id);
        let Some(main) = find(self.window) else { return Vec::new() };
        // `take` ends a chain of owners that loops.
        let lineage = |window| {
            std::iter::successors(Some(window), |w: &&Window| w.owner.and_then(find)).take(windows.len())
        };
        let is_dialog = |window: &'a Window| {
            !lineage(main).any(|w| w.id == window.id)
                && lineage(window).any(|w| w.id == main.id || (w.modal && w.owner.and_then(find).is_none()))
        };
        let dialogs = windows.iter().rev().filter(|window| !window.minimized && is_dialog(window));
        std::iter::once(main).chain(dialogs).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn family_of(id: WindowId, windows: &[(WindowId, Option<WindowId>, bool)]) -> Vec<WindowId> {
        let windows: Vec<_> = windows
            .iter()
            .map(|&(id, owner, modal)| Window { id, owner, modal, ..Window::default() })
            .collect();
        Target { pid: 1, window: id }.family(&windows).iter().map(|window| window.id).collect()
    }

    #[test]
    fn a_family_holds_nested_dialogs_but_not_other_documents() {
        let windows = [(4, Some(3), true), (3, Some(1), true), (2, None, false), (1, None, false)];
        assert_eq!(family_of(1, &windows), [1, 3, 4]);
        assert_eq!(family_of(2, &windows), [2]);
        assert_eq!(family_of(3, &windows), [3, 4]);
    }

    #[test]
    fn a_modal_dialog_with_no_owner_belongs_to_every_window() {
        assert_eq!(family_of(1, &[(2, None, true), (1, None, false)]), [1, 2]);
    }

    #[test]
    fn owners_that_loop_do_not_hang() {
        assert_eq!(family_of(1, &[(3, Some(2), false), (2, Some(3), false), (1, None, false)]), [1]);
    }
}
