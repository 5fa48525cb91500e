//! The Windows backend against the simulated system. Tests believe the apps' journals and the sent events.

mod acting;
mod desktop;
mod gestures;
mod pc;
mod reading;

#[path = "../../../fake/harness/machine.rs"]
mod machine;

use computer_use_windows_sim::{Quirks, Simulator};
