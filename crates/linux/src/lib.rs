//! The Linux backend: AT-SPI for the tree and semantic actions, X11 for windows, input and capture.
#![cfg(target_os = "linux")]

mod actions;
mod apps;
mod atspi;
mod backend;
mod capture;
mod checks;
mod cover;
mod dbus;
mod events;
mod freshness;
mod input;
mod keymap;
mod roles;
mod shortcuts;
mod text;
mod tree;
mod wayland;
mod x11;

pub use backend::LinuxBackend;
