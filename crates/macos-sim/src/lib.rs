//! The fake desktop as macOS would show it: an AX server, a window server and an event queue.
//!
//! It follows Apple's headers and what others report of real apps. It was not recorded from a Mac.

mod attributes;
mod events;
mod layouts;
mod requests;
mod screen;
mod simulator;
mod state;
mod system;
mod tree;

pub use layouts::Layout;
pub use simulator::Simulator;
pub use state::{PANEL_SERVICE, Quirks, State};
