use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::{Activity, App, Deadline, Handle, Input, Modifiers, Node, Pid, Point, Rect, Result, Route};
use crate::{Arrangement, ClipboardLoan, Held};
use crate::{Chord, Image, Layer, Region, Stack};
use crate::{Sieve, Surface, Window, WindowId};

/// What one operating system has to provide.
///
/// Methods are called from many threads at once, and a hung app must not hold up calls to another.
/// Listing windows, input and capture never depend on the accessibility tree where the system allows it.
pub trait Backend: Send + Sync {
    /// Tries each facility for real, for `doctor`.
    fn checks(&self) -> Vec<Check>;

    /// What `mod` means in a chord.
    fn command_modifier(&self) -> Modifiers {
        Modifiers::CTRL
    }

    /// Every app's windows, front first. Menus and tooltips are not windows.
    fn windows(&self) -> Result<Vec<Window>>;

    /// One app's windows, for an observation. Where only the app can say which are its dialogs,
    /// this waits for it and may fail with `APP_UNRESPONSIVE`.
    fn windows_of(&self, pid: Pid, _deadline: Deadline) -> Result<Vec<Window>> {
        Ok(self.windows()?.into_iter().filter(|window| window.pid == pid).collect())
    }

    /// Fails with `APP_EXITED` when there is no such process.
    fn app(&self, pid: Pid) -> Result<App>;

    /// Where the backend notes events. An app's own are noted from its first [`Backend::reader`] on.
    fn activity(&self) -> &Activity;

    /// Waits until every event that an app has sent is noted. False if that cannot be made sure of.
    fn catch_up(&self, _pid: Pid) -> bool {
        false
    }

    /// Starts one pass over an app's tree. `family` is a window followed by its dialogs.
    fn reader(&self, family: &[Window], scope: Scope, deadline: Deadline) -> Result<Box<dyn Reader + '_>>;

    /// Marks this moment for [`Backend::is_unchanged`]. `None` if a later change could go unnoticed.
    fn stamp(&self, family: &[Window]) -> Option<Stamp>;

    /// Whether it is certain that reading the family now would give what it gave at `stamp`.
    fn is_unchanged(&self, family: &[Window], stamp: Stamp) -> bool;

    /// What another process would also call the element. It may be reused once the element has gone.
    fn lasting_id(&self, _element: &Handle) -> Option<String> {
        None
    }

    /// The whole text of a field and its selection, or `None` if it has none that can be read.
    fn text_state(&self, field: &Handle, deadline: Deadline) -> Result<Option<TextState>>;

    /// Whether another part of the same window lies over the element, as far as the app can tell.
    fn is_covered(&self, _element: &Handle, _deadline: Deadline) -> Result<bool> {
        Ok(false)
    }

    /// The keys that press each of these controls. `None` where the toolkit does not tell.
    fn shortcuts(&self, controls: &[Handle], deadline: Deadline) -> Result<Vec<Option<Shortcuts>>>;

    /// Asks the app to do something to an element.
    ///
    /// Where the request would not do all that a person's input does, the answer is
    /// [`Performed::NotOffered`] unless `insist` is set.
    fn perform(
        &self,
        element: &Handle,
        request: &Semantic,
        insist: bool,
        deadline: Deadline,
    ) -> Result<Performed>;

    /// The routes by which this app takes `input`, best first. Fails with `UNSUPPORTED` if there are none.
    fn input_routes(&self, window: &Window, input: &Input) -> Result<Vec<Route>>;

    /// Asks that input by `route` go to `window`. The core waits on [`Backend::has_keyboard`].
    fn activate(&self, window: &Window, route: Route) -> Result<()>;

    /// Whether keys sent by `route` would reach `window`, or a menu of its own, right now.
    fn has_keyboard(&self, window: &Window, route: Route) -> Result<bool>;

    fn surface_at(&self, point: Point) -> Result<Option<Surface>>;

    /// Sends one gesture and returns the name of the method used.
    fn send(&self, window: &Window, route: Route, input: &Input, deadline: Deadline) -> Result<&'static str>;

    /// Whether the field mixes up characters that arrive in quick succession, so that text has to be pasted.
    fn garbles_keys(&self, _field: &Handle) -> bool {
        false
    }

    /// Whether the window would take the keys for some of these characters for others, so that they have to be pasted.
    fn misreads_keys(&self, _window: &Window, _text: &str) -> bool {
        false
    }

    /// Follows the last [`Backend::send`] of a gesture, failed or not. Long text is sent in pieces.
    fn finish_input(&self, _deadline: Deadline) -> Result<()> {
        Ok(())
    }

    /// Lets go of what a process that died in the middle of a gesture had hold of.
    fn release(&self, _held: Held) -> Result<()> {
        Ok(())
    }

    /// Asks for the change and returns the name of the method used. The core checks the outcome.
    fn arrange(&self, window: &Window, wanted: Arrangement) -> Result<&'static str>;

    /// `None` if the clipboard holds no text.
    fn clipboard_text(&self, deadline: Deadline) -> Result<Option<String>>;

    /// The text stays there after this process has ended.
    fn set_clipboard_text(&self, text: &str) -> Result<()>;

    /// Puts text on the clipboard for `reader` to paste. Fails, changing nothing, unless all can be put back.
    fn lend_clipboard(&self, text: &str, reader: Pid) -> Result<Box<dyn ClipboardLoan + '_>>;

    /// All that is being drawn, pop-ups too.
    fn stack(&self) -> Result<Stack>;

    /// Whether [`Backend::prepare_capture`] has nothing left to do.
    fn is_ready_for_capture(&self, _layer: &Layer) -> bool {
        true
    }

    /// Sees to it, if it can, that the `hidden` parts of a layer can be captured: at once, if `wait` is set.
    fn prepare_capture(&self, _layer: &Layer, _hidden: &Region, _wait: bool) {}

    /// Runs `job`, with every window kept where it is if the system allows that, and tells it which.
    fn holding_still(&self, job: &mut dyn FnMut(bool) -> Result<()>) -> Result<()> {
        job(false)
    }

    fn capture_screen(&self, area: Rect) -> Result<Image>;

    /// At least `part` of one layer, and the places in which the image is not the layer's own.
    fn capture_layer(&self, layer: &Layer, part: Rect, hidden: &Region) -> Result<(Image, Region)>;
}

/// One pass over a tree. It may keep what it reads in bulk, because it does not outlive the pass.
pub trait Reader {
    /// The family's windows in order, then its open menus. Windows with no tree are left out.
    fn roots(&mut self) -> Result<Vec<Root>>;

    /// Allows the pass to leave out what cannot pass the sieve. It is called before [`Reader::roots`].
    fn narrow(&mut self, _sieve: &Sieve) {}

    /// Reads a batch in as few round trips as the system allows. `None` is an element that has gone.
    ///
    /// An app that does not answer is an error, never an empty node.
    fn read(&mut self, handles: &[Handle]) -> Result<Vec<Option<Node>>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// What a person can see. Big tables list only their visible rows.
    Visible,
    Everything,
    /// Elements from an earlier pass, visible or not, without their children. `roots` is not called.
    Known,
}

impl Scope {
    /// How many characters of a value are read.
    pub fn value_limit(self) -> usize {
        if self == Self::Everything { crate::limits::MAX_TEXT } else { 2_000 }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    /// The app's count in [`Activity`].
    pub events: u64,
    pub taken: Instant,
}

#[derive(Debug, Clone)]
pub struct Root {
    pub handle: Handle,
    /// `None` for a menu or a menu bar that is not in the window list.
    pub window: Option<WindowId>,
}

/// Offsets count Unicode scalar values, whatever the toolkit counts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Semantic<'a> {
    /// What one left click does.
    Press,
    /// Makes an option the chosen one, even while its list is closed.
    Select,
    Focus,
    /// Scrolls the element into view.
    Reveal,
    /// Moves a list as this many notches of the wheel should, where the wheel itself cannot be trusted.
    ScrollDown(i32),
    PlaceCaret(usize),
    /// Replaces `range` and leaves the caret after the new text. `old` is the text before the edit.
    Edit {
        old: &'a str,
        range: Range<usize>,
        text: &'a str,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Performed {
    /// The app accepted it, through the method named.
    Done(&'static str),
    /// The app accepted it, and acts only after showing the button pressed for this long.
    Scheduled(&'static str, Duration),
    /// It was sent and not acknowledged, as when it opens a modal dialog. It must not be sent again.
    Unanswered(&'static str),
    /// Nothing was done, so another route may be tried.
    NotOffered,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shortcuts {
    /// They work even while the control's menu is closed.
    pub accelerators: Vec<Chord>,
    /// The underlined letter, in lower case.
    pub mnemonic: Option<char>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextState {
    /// For a password field, one bullet for each character.
    pub text: String,
    /// In Unicode scalar values. An empty range is the caret.
    pub selection: Range<usize>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: CheckStatus,
    /// What was found and, unless it passed, how to fix it.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckStatus {
    Passed,
    /// The product works, with a limit.
    Warning,
    Failed,
}

impl Check {
    pub fn of(name: &'static str, outcome: Result<String>) -> Self {
        match outcome {
            Ok(detail) => Self { name, status: CheckStatus::Passed, detail },
            Err(error) if error.code == crate::Code::Unsupported => {
                Self { name, status: CheckStatus::Warning, detail: error.message }
            }
            Err(error) => Self { name, status: CheckStatus::Failed, detail: error.message },
        }
    }
}
