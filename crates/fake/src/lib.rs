//! A desktop that lives in memory, for `--fake` and for tests.
//!
//! [`World`] holds the apps and what happens to them. [`FakeBackend`] shows it to the core.

mod actions;
mod backend;
mod desktop;
mod input;
mod layout;
mod paint;
mod scene;
mod script;
mod tree;
mod world;

pub use backend::FakeBackend;
pub use layout::{ROW_HEIGHT, VISIBLE_ROWS};
pub use scene::{Kind, Scene, Spec};
pub use world::{FakeApp, FakeWindow, Part, Uid, Widget, World};
