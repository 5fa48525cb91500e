//! What `doctor` tries.

use computer_use_core::{Backend, Check, CheckStatus, Code, Deadline, Error, Rect, Result};
use x11rb::protocol::xtest::ConnectionExt;
use zbus::OwnedVariant;

use crate::LinuxBackend;
use crate::atspi::session_bus;
use crate::keymap::Keymap;
use crate::x11::attempt;

pub(crate) fn checks(backend: &LinuxBackend) -> Vec<Check> {
    let on_bus = || {
        Ok(format!(
            "{} apps are on the accessibility bus.",
            backend.bus()?.registered(Deadline::default())?.len()
        ))
    };
    vec![
        Check::of("display", backend.windows().map(|windows| format!("{} windows are open.", windows.len()))),
        Check::of("accessibility", on_bus()),
        accessibility_switch(),
        Check::of("input", input(backend)),
        Check::of("capture", capture(backend)),
    ]
}

fn accessibility_switch() -> Check {
    let enabled = session_bus(async |pipeline, launcher| {
        let reply = pipeline.call(
            launcher,
            "org.freedesktop.DBus.Properties",
            "Get",
            &("org.a11y.Status", "IsEnabled"),
        );
        bool::try_from(reply.await?.body().deserialize::<OwnedVariant>().ok()?).ok()
    });
    let fix = "Qt, Chromium and Firefox apps will show no elements unless `open` started them. \
        Run `gsettings set org.gnome.desktop.interface toolkit-accessibility true`, then restart those apps.";
    let (status, detail) = match enabled {
        Some(true) => (CheckStatus::Passed, "Accessibility is switched on.".to_owned()),
        _ => (CheckStatus::Warning, format!("Accessibility is not switched on. {fix}")),
    };
    Check { name: "accessibility-switch", status, detail }
}

fn input(backend: &LinuxBackend) -> Result<String> {
    let display = backend.x11("pointer and key input")?;
    attempt(|| {
        let missing = |_| {
            Error::new(
                Code::DesktopUnavailable,
                "The X server has no XTEST extension. Start it with `+extension XTEST`.",
            )
        };
        let version = display.connection.xtest_get_version(2, 2).map_err(missing)?.reply()?;
        Keymap::read(&display)?.modifier_keys(computer_use_core::Modifiers::CTRL)?;
        Ok(format!(
            "XTEST {}.{} answers, and the keyboard layout can be read.",
            version.major_version, version.minor_version
        ))
    })
}

fn capture(backend: &LinuxBackend) -> Result<String> {
    crate::capture::screen(&*backend.x11("capture")?, Rect::new(0, 0, 16, 16))?;
    Ok("The screen can be read.".to_owned())
}
