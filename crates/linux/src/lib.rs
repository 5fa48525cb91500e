//! The Linux backend: AT-SPI for the tree and semantic actions, X11 for windows, input and capture.
#![cfg(target_os = "linux")]

mod actions;
mod apps;
mod atspi;
mod backend;
mod capture;
mod checks;
mod clipboard;
mod cover;
mod dbus;
mod drag;
mod events;
mod freshness;
mod held;
mod input;
mod keyboard;
mod keymap;
mod roles;
mod shortcuts;
mod text;
mod tree;
mod wayland;
mod x11;

pub use backend::LinuxBackend;
pub use clipboard::hold_clipboard;
