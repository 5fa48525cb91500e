//! The calls that the backend makes to Windows, and the plain data that they take and give.

mod constants;
mod records;
mod values;

use std::time::Duration;

use computer_use_core::{Pid, Point, Rect, WindowId};

pub use self::constants::{control, extended, failure, format, key, legacy, property, style};
pub use self::records::{Event, MenuEntry, NativeWindow, Process, ProcessEntry, Request, WindowCommand};
pub use self::values::{Cached, Element, UiaResult, Value};

/// Events arrive until this is dropped.
pub type Subscription = Box<dyn Send + Sync>;

/// It is given the process of the window that an event is about, and whether that is a top-level window itself.
pub type Listener = Box<dyn Fn(Pid, bool) + Send + Sync>;

/// UI Automation. Each method crosses to an app and may never return, so only workers call them.
pub trait Automation: Send + Sync {
    /// `CoCreateInstance(CUIAutomation8)`, which the other methods also do on their first use in a thread.
    fn connect(&self) -> UiaResult<()>;

    /// `ElementFromHandleBuildCache`
    fn element_of(&self, window: WindowId, properties: &[i32]) -> UiaResult<Cached>;

    /// `BuildUpdatedCache`
    fn refresh(&self, element: &Element, properties: &[i32]) -> UiaResult<Cached>;

    /// `FindAllBuildCache` with `TreeScope_Children`, in the raw view
    fn children(&self, parent: &Element, on_screen_only: bool, properties: &[i32]) -> UiaResult<Vec<Cached>>;

    /// `ItemContainerPattern.FindItemByProperty`. What it finds may be only a placeholder.
    fn find_item(&self, container: &Element, name: &str) -> UiaResult<Option<Element>>;

    /// `TextPattern.DocumentRange.GetText`
    fn text(&self, element: &Element) -> UiaResult<String>;

    /// `TextPattern.GetSelection`: the text from the start to each of its two ends.
    fn text_to_selection(&self, element: &Element) -> UiaResult<Option<[String; 2]>>;

    /// `MoveEndpointByUnit`: how far the selection's ends, and the text's end, are from the start. No text is read.
    fn text_offsets(&self, element: &Element) -> UiaResult<[usize; 3]>;

    fn request(&self, element: &Element, request: &Request) -> UiaResult<()>;
}

/// The clipboard while it is open, when nobody else can change it.
pub trait Clipboard {
    /// `EnumClipboardFormats`
    fn formats(&self) -> Vec<u32>;

    /// `GetClipboardData`, which waits for the owner if that has yet to supply it.
    fn get(&self, format: u32) -> Option<Vec<u8>>;

    /// `EmptyClipboard`
    fn clear(&mut self) -> bool;

    /// `SetClipboardData`
    fn set(&mut self, format: u32, data: &[u8]) -> bool;
}

/// One method for each system call, with no decisions of its own. Places are in physical pixels.
pub trait System: Automation {
    /// `EnumWindows`, front first. It leaves out the shell's own surfaces, such as Start.
    fn top_windows(&self) -> Vec<WindowId>;

    /// `FindWindowEx`: the children of a window that have a class, or the top-level windows that do.
    fn find_windows(&self, parent: Option<WindowId>, class: &str) -> Vec<WindowId>;

    /// `GetWindowLong(GWL_STYLE)`
    fn style(&self, window: WindowId) -> u32;

    /// `None` once it has been destroyed.
    fn window(&self, window: WindowId) -> Option<NativeWindow>;

    /// `GetDlgItem`
    fn dialog_item(&self, dialog: WindowId, id: i32) -> Option<WindowId>;

    /// `GetMenu` and `GetMenuItemInfo`
    fn menu_bar(&self, window: WindowId) -> Vec<MenuEntry>;

    /// `GetForegroundWindow`
    fn foreground(&self) -> Option<WindowId>;

    /// `SetForegroundWindow`, and whether Windows allowed it.
    fn set_foreground(&self, window: WindowId) -> bool;

    /// `WindowFromPoint`, then `GetAncestor(GA_ROOT)`
    fn window_at(&self, point: Point) -> Option<WindowId>;

    /// `ShowWindowAsync`, `SetWindowPos` or `PostMessage`. None of them waits for the app.
    fn command(&self, window: WindowId, command: WindowCommand) -> bool;

    /// `SendMessageTimeout(WM_NULL)`
    fn answers(&self, window: WindowId, timeout: Duration) -> bool;

    /// `SetWinEventHook`, for every app.
    fn watch(&self, listener: Listener) -> Option<Subscription>;

    /// `EnumDisplayMonitors`
    fn displays(&self) -> Vec<Rect>;

    /// `OpenInputDesktop`: whether input goes to this process's desktop, and not to a secure one.
    fn is_input_desktop(&self) -> bool;

    /// `WTSQuerySessionInformation`: whether the session is locked or disconnected.
    fn is_locked(&self) -> bool;

    /// `SendInput`, and how many of the events it took.
    fn send(&self, events: &[Event]) -> usize;

    /// `GetCursorPos`
    fn pointer(&self) -> Option<Point>;

    /// `GetAsyncKeyState`. For the mouse it tells of the buttons before they are swapped.
    fn is_down(&self, key: u16) -> bool;

    /// `GetSystemMetrics(SM_SWAPBUTTON)`
    fn buttons_are_swapped(&self) -> bool;

    /// `GetDoubleClickTime`
    fn double_click_time(&self) -> Duration;

    /// `VkKeyScanEx` in a thread's layout: a key, and the bits 1 for Shift, 2 for Ctrl and 4 for Alt.
    fn key_for(&self, thread: u32, unit: u16) -> Option<(u16, u8)>;

    /// `MapVirtualKeyEx` in a thread's layout
    fn scan_code(&self, thread: u32, key: u16) -> u16;

    /// `BitBlt`: blue, green, red and a spare byte for each pixel.
    fn copy_screen(&self, area: Rect) -> Option<Vec<u8>>;

    /// `PrintWindow`, in the same form. It waits for the app.
    fn print_window(&self, window: WindowId, outer: Rect) -> Option<Vec<u8>>;

    /// `GetWindowRect`: whether a window's size as its app sees it differs from its size on the screen.
    fn is_stretched(&self, window: WindowId) -> bool;

    /// `OpenClipboard`, `job`, `CloseClipboard`. False if another app has it open.
    fn with_clipboard(&self, job: &mut dyn FnMut(&mut dyn Clipboard)) -> bool;

    /// `RegisterClipboardFormat`
    fn clipboard_format(&self, name: &str) -> u32;

    /// `GetClipboardSequenceNumber`
    fn clipboard_changes(&self) -> u32;

    /// `GetCurrentProcessId`
    fn own_pid(&self) -> Pid;

    /// `None` once it has exited.
    fn process(&self, pid: Pid) -> Option<Process>;

    /// `CreateToolhelp32Snapshot`
    fn processes(&self) -> Vec<ProcessEntry>;
}
