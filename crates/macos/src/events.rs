//! AXObserver notifications, which tell the core when to look again.

use computer_use_core::Result;

use crate::MacBackend;
use crate::apps::Known;
use crate::ax::Ax;

/// Asked of the application element, which reports them for everything inside it.
const NOTIFICATIONS: &[&str] = &[
    "AXValueChanged",
    "AXTitleChanged",
    "AXCreated",
    "AXUIElementDestroyed",
    "AXLayoutChanged",
    "AXFocusedUIElementChanged",
    "AXFocusedWindowChanged",
    "AXApplicationActivated",
    "AXWindowCreated",
    "AXSheetCreated",
    "AXMenuOpened",
    "AXMenuClosed",
    "AXRowCountChanged",
    "AXSelectedRowsChanged",
    "AXSelectedChildrenChanged",
    "AXSelectedTextChanged",
    "AXLoadComplete",
];

impl MacBackend {
    /// An app that takes no observer is still read: the core also looks unprompted.
    pub(crate) fn subscribe(&self, ax: Ax, app: &Known) -> Result<()> {
        if app.subscription.lock().is_some() {
            return Ok(());
        }
        let (activity, pid) = (self.activity.clone(), ax.pid);
        let outcome =
            ax.system.observe(pid, NOTIFICATIONS, ax.timeout(), Box::new(move || activity.note(pid)));
        *app.subscription.lock() = Some(ax.answer(outcome)?.unwrap_or_else(|| Box::new(())));
        Ok(())
    }
}
