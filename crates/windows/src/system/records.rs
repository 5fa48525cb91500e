use computer_use_core::{Button, Pid, Point, Rect, WindowId};

/// A window of any kind. None of this is asked of its app, so it is known of a hung one too.
#[derive(Debug, Clone, Default)]
pub struct NativeWindow {
    pub id: WindowId,
    pub pid: Pid,
    pub thread: u32,
    pub class: String,
    pub title: String,
    pub style: u32,
    pub extended_style: u32,
    pub owner: Option<WindowId>,
    /// As it is drawn.
    pub bounds: Rect,
    /// With the invisible borders by which it is resized.
    pub outer: Rect,
    /// Where it goes when it is neither minimized nor maximized.
    pub normal: Rect,
    /// It counts as visible and is not drawn: on another virtual desktop, or a suspended app's.
    pub cloaked: bool,
    /// It is layered or shaped, so that what is behind it may show.
    pub see_through: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Process {
    /// In 100 ns since 1601. It is 0, and the rest is empty, where access is denied.
    pub started: u64,
    pub executable: Option<String>,
    /// A packaged app's `Name_publisher!App`.
    pub model_id: Option<String>,
    pub integrity: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct ProcessEntry {
    pub pid: Pid,
    pub parent: Pid,
    pub file: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MenuEntry {
    /// As in `&Save\tCtrl+S`.
    pub text: String,
    pub enabled: bool,
    pub items: Vec<MenuEntry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WindowCommand {
    Restore,
    Minimize,
    Close,
    /// Of its outer rectangle.
    Move(Point),
    Resize {
        width: i32,
        height: i32,
    },
}

/// One `INPUT`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Key {
        code: u16,
        scan: u16,
        extended: bool,
        down: bool,
    },
    /// One UTF-16 unit, whatever the layout.
    Unicode {
        unit: u16,
        down: bool,
    },
    /// From 0 to 65535 across all the displays.
    Move(Point),
    /// The button on the mouse, before Windows swaps left and right.
    Button {
        button: Button,
        down: bool,
    },
    /// 120 to a notch. Positive is up, or right.
    Wheel {
        across: bool,
        delta: i32,
    },
    /// A mouse event that does nothing.
    Idle,
}

/// One call that changes an element, through the pattern of that name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    Invoke,
    Toggle,
    Select,
    Expand,
    Collapse,
    SetFocus,
    SetValue(String),
    ScrollIntoView,
    Realize,
    ScrollLine {
        down: bool,
    },
    /// `TextRange.Select`, after this many of the provider's own characters.
    PlaceCaret(usize),
}
