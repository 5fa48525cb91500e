//! Drag and drop. The source and the target talk to each other as the pointer moves, and a drop counts
//! only once the target has answered, so each stage waits until both have come to rest.

use std::time::{Duration, Instant};

use computer_use_core::{Button, Code, Delivered, Error, Pid, Point, Rect, Window};
use x11rb::protocol::xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT};

use crate::capture::holding_still;
use crate::input::Gesture;
use crate::x11::{Display, XResult, attempt};

/// GTK 4 starts no drag in the first 100 ms of a press.
const SHORTEST_PRESS: Duration = Duration::from_millis(120);
/// Longer than a frame, because toolkits handle moves once a frame.
const AT_REST: Duration = Duration::from_millis(35);
/// An app that animates never rests.
const LONGEST_STAGE: Duration = Duration::from_millis(700);
/// In pixels from the press: the first is still on the thing, and the last is past any toolkit's threshold.
const FIRST_MOVES: [f64; 4] = [2.0, 6.0, 12.0, 24.0];
const STEPS: u8 = 4;
/// How far a window manager pulls a window towards an edge.
const SNAP: i32 = 16;

impl Gesture<'_> {
    pub fn drag(&self, from: Point, to: Point) -> XResult<()> {
        let display = self.display;
        let button = display.physical(Button::Left)?;
        let mut windows = vec![self.window.clone()];
        windows.extend(display.window_at(to)?.filter(|target| target.id != self.window.id));
        let emit = |kind| display.emit(kind, button, Point::default());
        self.pointing(from, || display.move_to(from).and_then(|()| emit(BUTTON_PRESS_EVENT)))?;
        let dropped = carry(display, &windows, from, to).and_then(|()| {
            holding_still(display, || match ends_as_aimed(display, &windows, from, to)? {
                true => emit(BUTTON_RELEASE_EVENT).map(|()| true),
                false => Ok(false),
            })
        });
        if !matches!(dropped, Ok(true)) {
            let returned = dropped.and_then(|_| self.go_back(from));
            emit(BUTTON_RELEASE_EVENT).and(returned).and_then(|()| display.sync())?;
            let message = "A window was moved or covered during the drag, which was let go where it began. \
                           Observe the app before you repeat it.";
            return Err(Error::new(Code::ElementObscured, message).delivered(Delivered::Yes).into());
        }
        // The target now fetches what was dropped, and the next gesture must not cut in.
        rest(display, &windows, AT_REST)
    }

    /// To the place in the window where the drag began, wherever that is now.
    fn go_back(&self, from: Point) -> XResult<()> {
        let (display, then) = (self.display, self.window.bounds);
        let Some(now) = display.bounds_now(self.window)? else { return Ok(()) };
        let start = Point { x: from.x + now.x - then.x, y: from.y + now.y - then.y };
        display.activate(self.window)?;
        let is_in_front = || Ok(display.window_at(start)?.is_some_and(|front| front.id == self.window.id));
        display.activity.until(0, LONGEST_STAGE, is_in_front)?;
        hover(display, std::slice::from_ref(self.window), start)
    }
}

/// `windows` are the source, and then the target if that is another.
fn ends_as_aimed(display: &Display, windows: &[Window], from: Point, to: Point) -> XResult<bool> {
    let (target, is_source) = (&windows[windows.len() - 1], windows.len() == 1);
    let Some(now) = display.bounds_now(target)? else { return Ok(is_source) };
    if now != target.bounds {
        return Ok(is_source && follows_pointer(target.bounds, now, from, to));
    }
    // An app may put a window of its own under the pointer, as for a tab that is torn off.
    Ok(display.window_at(to)?.is_some_and(|front| windows.iter().any(|window| window.pid == front.pid)))
}

/// A window that is dragged by its header or its edge changes on purpose.
fn follows_pointer(then: Rect, now: Rect, from: Point, to: Point) -> bool {
    let is_along = |moved: i32, way: i32| (way.min(0) - SNAP..=way.max(0) + SNAP).contains(&moved);
    (now.width, now.height) != (then.width, then.height)
        || is_along(now.x - then.x, to.x - from.x) && is_along(now.y - then.y, to.y - from.y)
}

fn carry(display: &Display, windows: &[Window], from: Point, to: Point) -> XResult<()> {
    let (across, down) = (f64::from(to.x - from.x), f64::from(to.y - from.y));
    let length = across.hypot(down);
    let after = |pixels: f64| Point {
        x: from.x + (across * pixels / length).round() as i32,
        y: from.y + (down * pixels / length).round() as i32,
    };
    rest(display, &windows[..1], SHORTEST_PRESS)?;
    for pixels in FIRST_MOVES.into_iter().filter(|&pixels| pixels < length) {
        display.move_to(after(pixels))?;
        rest(display, &windows[..1], AT_REST)?;
    }
    let rest_of_way = (1..STEPS).map(|step| length * f64::from(step) / f64::from(STEPS));
    for pixels in rest_of_way.filter(|&pixels| pixels > FIRST_MOVES[3]) {
        display.move_to(after(pixels))?;
        rest(display, &windows[..1], Duration::ZERO)?;
    }
    hover(display, windows, to)
}

/// A target learns of a drag at one move, says whether it takes it at the next, and is heard at a third.
pub(crate) fn hover(display: &Display, windows: &[Window], at: Point) -> XResult<()> {
    [0, 1, 0].into_iter().try_for_each(|aside| {
        display.move_to(Point { x: at.x + aside, ..at })?;
        rest(display, windows, AT_REST)
    })
}

/// Waits until these windows' apps have read their events and then been idle for `quiet`.
pub(crate) fn rest(display: &Display, windows: &[Window], quiet: Duration) -> XResult<()> {
    display.sync()?;
    for window in windows {
        if display.answers_pings(window)? {
            display.wait_until_read(window, LONGEST_STAGE)?;
        }
    }
    let mut busy_at = Instant::now();
    display.activity.until(0, LONGEST_STAGE, || {
        if windows.iter().any(|window| is_running(window.pid)) {
            busy_at = Instant::now();
        }
        attempt(|| display.sync()).map(|()| busy_at.elapsed() >= quiet)
    })?;
    Ok(())
}

/// Whether the main thread of a process, or of a child such as a page's renderer, has work to do.
fn is_running(pid: Pid) -> bool {
    let read = |name: &str| std::fs::read_to_string(format!("/proc/{pid}/{name}")).unwrap_or_default();
    let children = || read(&format!("task/{pid}/children"));
    pid != std::process::id()
        && (read("stat").rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('R'))
            || children().split_whitespace().filter_map(|child| child.parse().ok()).any(is_running))
}
