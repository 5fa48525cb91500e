//! The macOS backend against the simulated system. Tests believe the apps' journals and the posted events.

mod acting;
mod desktop;
mod gestures;
mod mac;
mod reading;

#[path = "../../../fake/harness/machine.rs"]
mod machine;

use computer_use_macos_sim::{Quirks, Simulator};
