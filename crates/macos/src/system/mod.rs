//! The calls that the backend makes to macOS, and the plain data that they take and give.

mod records;
mod values;

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use computer_use_core::{Handle, Modifiers, Pid, Point, Rect, WindowId};

pub use self::records::{Bundle, Event, KeyCode, Motion, Process, ServerWindow};
pub use self::values::{AxError, AxResult, Value};

/// A retained `AXUIElementRef`. Two are equal when `CFEqual` says so.
pub type Element = Handle;

/// One thing that was copied, as each of its types and the data for it.
pub type PasteboardItem = Vec<(String, Vec<u8>)>;

/// Notifications arrive until this is dropped.
pub type Subscription = Box<dyn Send + Sync>;

/// One method for each system call, with no decisions of its own.
///
/// A method that takes a `timeout` is a round trip to an app, which answers on its main thread.
pub trait System: Send + Sync {
    /// `AXIsProcessTrusted`
    fn is_trusted(&self) -> bool;

    /// `AXUIElementCreateApplication`
    fn application(&self, pid: Pid) -> Element;

    /// `AXUIElementCreateSystemWide`
    fn system_wide(&self) -> Element;

    /// `AXUIElementGetPid`
    fn pid_of(&self, element: &Element) -> AxResult<Pid>;

    /// `AXUIElementCopyAttributeValue`
    fn attribute(&self, element: &Element, name: &str, timeout: Duration) -> AxResult<Value>;

    /// `AXUIElementCopyMultipleAttributeValues`: one slot for each name, which may hold an error.
    fn attributes(&self, element: &Element, names: &[&str], timeout: Duration) -> AxResult<Vec<Value>>;

    /// `AXUIElementGetAttributeValueCount`
    fn count(&self, element: &Element, name: &str, timeout: Duration) -> AxResult<usize>;

    /// `AXUIElementCopyAttributeValues`
    fn slice(&self, element: &Element, name: &str, range: Range<usize>, timeout: Duration)
    -> AxResult<Value>;

    /// `AXUIElementIsAttributeSettable`
    fn is_settable(&self, element: &Element, name: &str, timeout: Duration) -> AxResult<bool>;

    /// `AXUIElementSetAttributeValue`
    fn set(&self, element: &Element, name: &str, value: &Value, timeout: Duration) -> AxResult<()>;

    /// `AXUIElementCopyActionNames`
    fn action_names(&self, element: &Element, timeout: Duration) -> AxResult<Value>;

    /// `AXUIElementPerformAction`
    fn perform(&self, element: &Element, action: &str, timeout: Duration) -> AxResult<()>;

    /// `AXUIElementCopyElementAtPosition`
    fn element_at(&self, within: &Element, point: Point, timeout: Duration) -> AxResult<Element>;

    /// `_AXUIElementGetWindow`, which is private and may be missing.
    fn window_id(&self, window: &Element, timeout: Duration) -> AxResult<WindowId>;

    /// `AXObserverCreate`, then `AXObserverAddNotification` for each of `names` that the app supports.
    fn observe(
        &self,
        pid: Pid,
        names: &'static [&'static str],
        timeout: Duration,
        notify: Box<dyn Fn() + Send>,
    ) -> AxResult<Subscription>;

    /// `CGWindowListCopyWindowInfo`. Only the list of those on screen is ordered, front first.
    ///
    /// `None` outside a graphical login session.
    fn server_windows(&self, on_screen_only: bool) -> Option<Vec<ServerWindow>>;

    /// `CGGetActiveDisplayList` and `CGDisplayBounds`
    fn displays(&self) -> Vec<Rect>;

    /// `CGPreflightScreenCaptureAccess`
    fn may_capture(&self) -> bool;

    /// The `screencapture` command that writes one window to `file` as a PNG, without its shadow.
    fn capture_command(&self, window: WindowId, file: &Path) -> Command;

    /// The same for an area of the screen.
    fn capture_area_command(&self, area: Rect, file: &Path) -> Command;

    /// `CGEventPostToPid`, or `CGEventPost` with no pid. False, with none posted, if one cannot be made.
    fn post(&self, events: &[Event], pid: Option<Pid>) -> bool;

    /// `CGEventGetLocation`
    fn pointer(&self) -> Option<Point>;

    /// `CGEventSourceCounterForEventType`, summed over the mouse buttons.
    fn button_presses(&self) -> u32;

    /// `UCKeyTranslate`: what each key code types in the current layout while `held` is down.
    fn key_characters(&self, held: Modifiers) -> Option<Vec<(KeyCode, char)>>;

    /// `-[NSPasteboard pasteboardItems]`, then `dataForType:` for each type of each.
    fn pasteboard(&self) -> Vec<PasteboardItem>;

    /// `-[NSPasteboard clearContents]`, then `writeObjects:`.
    fn set_pasteboard(&self, items: &[PasteboardItem]) -> bool;

    /// `-[NSPasteboard changeCount]`
    fn pasteboard_changes(&self) -> isize;

    /// `proc_pidinfo` and `proc_pidpath`
    fn process(&self, pid: Pid) -> Option<Process>;

    /// `proc_listchildpids`
    fn children(&self, pid: Pid) -> Vec<Pid>;

    /// The process whose permissions this one has.
    fn responsible_pid(&self) -> Option<Pid>;

    /// `NSRunningApplication`
    fn bundle(&self, pid: Pid) -> Option<Bundle>;

    /// `-[NSRunningApplication activateWithOptions:]`, which is only a request.
    fn request_activation(&self, pid: Pid);
}
