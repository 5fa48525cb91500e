//! The real system calls against a Win32 program, whose own journal is believed. `scripts/check-windows` runs them.
#![cfg(windows)]

mod clipboard;
mod fixture;
mod input;
mod screen;
