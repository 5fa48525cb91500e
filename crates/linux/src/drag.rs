//! Drag and drop. The source and the target talk to each other as the pointer moves, and a drop counts
//! only once the target has answered, so each stage waits until both have come to rest.

use std::time::{Duration, Instant};

use computer_use_core::{Button, Pid, Point, Window};
use x11rb::protocol::xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT};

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

impl Gesture<'_> {
    pub fn drag(&self, from: Point, to: Point) -> XResult<()> {
        let display = self.display;
        let button = display.physical(Button::Left)?;
        let mut windows = vec![self.window.clone()];
        windows.extend(display.window_at(to)?.filter(|target| target.id != self.window.id));
        self.alone(|_| display.move_to(from).and_then(|()| display.emit(BUTTON_PRESS_EVENT, button, from)))?;
        let carried = carry(display, &windows, from, to);
        display.emit(BUTTON_RELEASE_EVENT, button, to).and(carried)?;
        // The target now fetches what was dropped, and the next gesture must not cut in.
        rest(display, &windows, AT_REST)
    }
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
