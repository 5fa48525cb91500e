//! The Windows backend.
//!
//! [`System`] mirrors the calls that it makes to Windows. Only `sys`, which makes them, needs Windows:
//! everything above it is tested on every platform against a simulated system.

mod actions;
mod apps;
mod arrange;
mod backend;
mod capture;
mod children;
mod clipboard;
mod events;
mod focus;
mod gestures;
mod input;
mod keys;
mod menus;
mod node;
mod permissions;
mod place;
mod roles;
mod rows;
mod shortcuts;
mod surfaces;
#[cfg(windows)]
#[allow(unsafe_code)]
mod sys;
pub mod system;
mod text;
mod tree;
mod uia;
mod windows;
mod workers;

pub use backend::WindowsBackend;
pub use system::System;
