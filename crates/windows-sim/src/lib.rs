//! The fake desktop as Windows would show it: UI Automation providers, a window manager and an input queue.
//!
//! It follows Microsoft's documentation and what others report of real apps. It was not recorded from Windows.

mod automation;
mod clipboard;
mod events;
mod layouts;
mod properties;
mod requests;
mod screen;
mod simulator;
mod state;
mod system;
mod tree;

pub use layouts::Layout;
pub use simulator::Simulator;
pub use state::{FRAME_HOST, Quirks, SHELL, State};
