//! WinEvents, which tell the core when to look again.
//!
//! Unlike UI Automation's handlers, they are registered without a call to any app, so a hung one does no harm.

use crate::WindowsBackend;

impl WindowsBackend {
    /// Says whether events are arriving. Without them the core still looks unprompted.
    pub(crate) fn subscribe(&self) -> bool {
        let watch = || {
            let activity = self.activity.clone();
            self.system.watch(Box::new(move |pid, is_top_level| match is_top_level {
                true => activity.note_desktop(),
                false => activity.note(pid),
            }))
        };
        self.subscription.get_or_init(watch).is_some()
    }
}
