use std::path::PathBuf;

use computer_use_core::{Button, Modifiers, Pid, Point, Rect, WindowId};

/// A position on the keyboard, whatever the layout prints on it.
pub type KeyCode = u16;

/// Anything that the window server draws: a window, a menu, the Dock, the pointer.
#[derive(Debug, Clone, Default)]
pub struct ServerWindow {
    pub id: WindowId,
    pub pid: Pid,
    /// Empty without the Screen Recording permission.
    pub title: String,
    pub bounds: Rect,
    pub layer: i32,
    pub alpha: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Process {
    /// In microseconds. 0 for another user's process.
    pub started: u64,
    /// The start of the executable's name, which is known even once the file has been deleted.
    pub command: String,
    pub executable: Option<PathBuf>,
    pub session: Option<Pid>,
    pub has_terminal: bool,
    pub zombie: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Bundle {
    pub id: Option<String>,
    /// In the user's language.
    pub name: Option<String>,
    pub path: Option<PathBuf>,
    /// It is an ordinary app, with an icon in the Dock.
    pub regular: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Move,
    Down,
    Drag,
    Up,
}

/// One `CGEvent`. `held` replaces its flags, so keys that the user is holding do not count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    Key {
        code: KeyCode,
        down: bool,
        held: Modifiers,
        /// What it types, in place of what the layout would.
        text: Option<char>,
    },
    Mouse {
        motion: Motion,
        button: Button,
        at: Point,
        held: Modifiers,
        /// `kCGMouseEventClickState`: 2 in the second click of a double click.
        clicks: u8,
        /// `kCGMouseEventNumber`, which a press shares with its drags and its release.
        number: u32,
    },
    /// In lines, with the system's signs.
    Wheel { at: Point, up: i32, left: i32 },
}
