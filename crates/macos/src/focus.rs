//! Which window has the keyboard, and asking that another should.

use computer_use_core::{Deadline, Pid, Result, WindowId};

use crate::MacBackend;
use crate::permissions::Permission;
use crate::surfaces::{Screen, layer};
use crate::system::Value;
use crate::windows::GLANCE;

impl MacBackend {
    /// `NSWorkspace` would say, but its answer freezes in a process whose main thread has no run loop.
    pub(crate) fn focused_app(&self, screen: &Screen) -> Option<Pid> {
        let system = &*self.system;
        let focused = system.attribute(&system.system_wide(), "AXFocusedApplication", GLANCE);
        if let Some(pid) = focused.ok().and_then(|app| system.pid_of(app.element()?).ok()) {
            return Some(screen.owner(pid));
        }
        // The app with the keyboard is hung or has no tree. It is the front window's, unless that one denies it.
        let front = screen
            .windows
            .iter()
            .find(|window| matches!(window.layer, layer::NORMAL | layer::MODAL_PANEL))?;
        let frontmost = system.attribute(&system.application(front.pid), "AXFrontmost", GLANCE);
        (frontmost.ok().and_then(|answer| answer.flag()) != Some(false)).then_some(front.pid)
    }

    /// The same for keys posted to the pid: an app in the background drops most shortcuts.
    pub(crate) fn is_key_window(&self, pid: Pid, id: WindowId) -> Result<bool> {
        let screen = self.on_screen()?;
        let focused = self.focused_app(&screen);
        Ok(focused == Some(pid)
            && self.glance_at(pid, &screen, focused).iter().any(|window| window.id == id && window.active))
    }

    /// Each step is only a request, and apps differ in which they honour, so none of them is checked.
    pub(crate) fn bring_forward(&self, pid: Pid, id: WindowId) -> Result<()> {
        let system = &*self.system;
        Permission::Accessibility.require(system)?;
        let own = self.survey(self.ax(pid, Deadline::after(GLANCE)), &self.on_screen()?);
        if let Ok(own) = own {
            let find = |id| own.list.iter().find(|(_, window)| window.id == id);
            // A sheet comes forward with the window that it is on.
            let lineage = std::iter::successors(find(id), |(_, window)| window.owner.and_then(find));
            if let Some((element, window)) = lineage.last() {
                if window.minimized {
                    _ = system.set(element, "AXMinimized", &Value::Bool(false), GLANCE);
                }
                _ = system.set(element, "AXMain", &Value::Bool(true), GLANCE);
                _ = system.perform(element, "AXRaise", GLANCE);
            }
            _ = system.set(&system.application(pid), "AXFrontmost", &Value::Bool(true), GLANCE);
        }
        system.request_activation(pid);
        Ok(())
    }
}
