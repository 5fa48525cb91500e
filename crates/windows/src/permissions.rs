//! What Windows forbids without saying so: input to an elevated app, or to a locked or secure desktop.

use computer_use_core::{Code, Error, Pid, Result, WindowId};

use crate::system::style;
use crate::{System, WindowsBackend, apps};

pub(crate) fn no_desktop() -> Error {
    let message = "There is no display. Run this in a signed-in session, not in a service or over SSH.";
    Error::new(Code::DesktopUnavailable, message)
}

pub(crate) fn require_desktop(system: &dyn System) -> Result<()> {
    let message = if system.is_locked() {
        "The screen is locked, or the remote session is disconnected. A person has to unlock or reconnect it."
    } else if !system.is_input_desktop() {
        "A secure screen is in front, such as a User Account Control prompt, or this session has no desktop. \
         A person has to answer it or sign in."
    } else {
        return Ok(());
    };
    Err(Error::new(Code::DesktopUnavailable, message))
}

/// A process whose level cannot be read is another user's or a protected one, and is out of reach too.
pub(crate) fn require_access(system: &dyn System, pid: Pid) -> Result<()> {
    let own = system.process(system.own_pid()).and_then(|process| process.integrity);
    if apps::running(system, pid)?.integrity.is_some_and(|level| Some(level) <= own) {
        return Ok(());
    }
    let message = "The app runs as administrator or as another user, so Windows does not let this process read \
                   or operate it. Start the app without \"Run as administrator\".";
    Err(Error::new(Code::PermissionRequired, message).detail("permission", "elevation"))
}

impl WindowsBackend {
    pub(crate) fn require_reachable(&self, pid: Pid) -> Result<()> {
        require_desktop(&*self.system)?;
        if pid == 0 {
            let message = "Windows does not say whose window this is. Restore it by hand, or start the app with `open`.";
            return Err(Error::new(Code::Unsupported, message));
        }
        require_access(&*self.system, pid)
    }

    /// The dialog may be another process's, as a UWP app's file picker is, and then is not in the family.
    pub(crate) fn require_operable(&self, window: WindowId, pid: Pid) -> Result<()> {
        self.require_reachable(pid)?;
        if self.system.style(window) & style::DISABLED == 0 {
            return Ok(());
        }
        let message = "The window is waiting for a dialog. `windows` lists it: answer that first.";
        Err(Error::new(Code::ElementObscured, message))
    }
}
