//! The macOS backend.
//!
//! [`System`] mirrors the calls that it makes to macOS. Only `sys`, which makes them, needs a Mac:
//! everything above it is tested on every platform against a simulated system.

mod actions;
mod apps;
mod arrange;
mod ax;
mod ax_windows;
mod backend;
mod capture;
mod children;
mod clipboard;
mod events;
mod focus;
mod gestures;
mod input;
mod keys;
mod node;
mod permissions;
mod place;
mod roles;
mod rows;
mod shortcuts;
mod surfaces;
#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
mod sys;
pub mod system;
mod text;
mod toolkit;
mod tree;
mod wake;
mod windows;

pub use backend::MacBackend;
pub use system::System;
