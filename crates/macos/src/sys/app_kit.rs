//! NSRunningApplication, which may be used from any thread. Only properties that do not vary are read.

use computer_use_core::Pid;
use objc2_app_kit::{NSApplicationActivationOptions, NSApplicationActivationPolicy, NSRunningApplication};

use crate::system::Bundle;

pub fn bundle(pid: Pid) -> Option<Bundle> {
    let app = NSRunningApplication::runningApplicationWithProcessIdentifier(pid.try_into().ok()?)?;
    Some(Bundle {
        id: app.bundleIdentifier().map(|id| id.to_string()),
        name: app.localizedName().map(|name| name.to_string()),
        path: app.bundleURL().and_then(|url| url.path()).map(|path| path.to_string().into()),
        regular: app.activationPolicy() == NSApplicationActivationPolicy::Regular,
    })
}

pub fn request_activation(pid: Pid) {
    if let Some(app) = NSRunningApplication::runningApplicationWithProcessIdentifier(pid as i32) {
        app.activateWithOptions(NSApplicationActivationOptions::empty());
    }
}
