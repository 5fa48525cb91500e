//! The two grants that macOS asks of the user, and whom they have to be given to.

use computer_use_core::{Check, CheckStatus, Code, Error, Result};

use crate::{System, apps};

#[derive(Clone, Copy)]
pub(crate) enum Permission {
    Accessibility,
    ScreenRecording,
}

impl Permission {
    /// Its name in System Settings, and that pane's anchor in a URL.
    fn pane(self) -> (&'static str, &'static str) {
        match self {
            Self::Accessibility => ("Accessibility", "Privacy_Accessibility"),
            Self::ScreenRecording => ("Screen Recording", "Privacy_ScreenCapture"),
        }
    }

    pub fn require(self, system: &dyn System) -> Result<()> {
        let granted = match self {
            Self::Accessibility => system.is_trusted(),
            Self::ScreenRecording => system.may_capture(),
        };
        if granted {
            return Ok(());
        }
        let (app, (pane, anchor)) = (responsible_app(system), self.pane());
        let message = format!(
            "The {pane} permission is missing for {app}. Switch it on in System Settings > Privacy & Security > \
             {pane}, then restart {app}."
        );
        Err(Error::new(Code::PermissionRequired, message)
            .detail("permission", pane)
            .detail("app", app)
            .detail(
                "settingsUrl",
                format!("x-apple.systempreferences:com.apple.preference.security?{anchor}"),
            ))
    }

    pub fn check(self, system: &dyn System) -> Check {
        let outcome = self.require(system).map(|()| format!("Granted to {}.", responsible_app(system)));
        match self {
            Self::Accessibility => Check::of("accessibility", outcome),
            // Only screenshots need it.
            Self::ScreenRecording => {
                let status = if outcome.is_ok() { CheckStatus::Passed } else { CheckStatus::Warning };
                Check { status, ..Check::of("capture", outcome) }
            }
        }
    }
}

/// Grants belong to the app that started this process, such as a terminal, and not to Python.
fn responsible_app(system: &dyn System) -> String {
    let app = system.responsible_pid().and_then(|pid| apps::describe(system, pid).ok());
    app.map_or_else(|| "the app that started this program".to_owned(), |app| app.name)
}
