//! The events that make up each gesture.

use computer_use_core::{Button, Chord, Key, Modifiers, Point, Rect, Result};

use crate::keys::{Keyboard, MODIFIER_KEYS};
use crate::system::{Event, key};

/// Enough for an app to see the drag start, cross the window and arrive.
const DRAG_STEPS: i64 = 8;
const NOTCH: i32 = 120;
/// No key has this code. Tapped, it keeps a lone Alt or Windows key from opening a menu as it goes up.
const UNASSIGNED: u16 = 0xE8;

pub(crate) fn character(keyboard: Keyboard, character: char) -> Vec<Event> {
    let tap = |unit: &mut u16| [true, false].map(|down| Event::Unicode { unit: *unit, down });
    match character {
        '\n' => [true, false].map(|down| keyboard.event(key::ENTER, down)).into(),
        '\t' => [true, false].map(|down| keyboard.event(key::TAB, down)).into(),
        _ => character.encode_utf16(&mut [0; 2]).iter_mut().flat_map(tap).collect(),
    }
}

pub(crate) fn chord(keyboard: Keyboard, Chord { modifiers, key }: Chord) -> Result<Vec<Event>> {
    Ok(match (key, key.map(|key| keyboard.locate(key, modifiers)).transpose()?.flatten()) {
        (_, Some((code, shift))) => {
            holding(keyboard, modifiers | shift, [true, false].map(|down| keyboard.event(code, down)))
        }
        (Some(Key::Char(typed)), None) => character(keyboard, typed),
        _ => holding(keyboard, modifiers, []),
    })
}

pub(crate) fn holding(
    keyboard: Keyboard,
    held: Modifiers,
    inner: impl IntoIterator<Item = Event>,
) -> Vec<Event> {
    let keys = MODIFIER_KEYS.into_iter().filter(|&(modifier, _)| held.contains(modifier));
    let down = keys.clone().map(|(_, code)| keyboard.event(code, true));
    down.chain(inner).chain(keys.rev().map(|(_, code)| keyboard.event(code, false))).collect()
}

/// What lets go of all that `sent` left down, last first.
pub(crate) fn undoing(sent: &[Event]) -> Vec<Event> {
    let mut releases = Vec::new();
    for &event in sent {
        let mut release = event;
        let (Event::Key { down, .. } | Event::Unicode { down, .. } | Event::Button { down, .. }) =
            &mut release
        else {
            continue;
        };
        let was_down = std::mem::replace(down, false);
        releases.retain(|&other| other != release);
        releases.extend(was_down.then_some(release));
    }
    if releases.iter().any(|event| matches!(event, Event::Key { code: key::ALT | key::LEFT_WINDOWS, .. })) {
        releases.extend([false, true].map(|down| Event::Key {
            code: UNASSIGNED,
            scan: 0,
            extended: false,
            down,
        }));
    }
    releases.reverse();
    releases
}

/// Aims at the middle of the pixel, so that no rounding lands on its neighbour.
pub(crate) fn move_to(at: Point, screen: Rect) -> Event {
    let scale = |at: i32, start: i32, length: i32| {
        ((2 * (i64::from(at) - i64::from(start)) + 1) * 32768 / i64::from(length)).clamp(0, 65535) as i32
    };
    Event::Move(Point { x: scale(at.x, screen.x, screen.width), y: scale(at.y, screen.y, screen.height) })
}

pub(crate) fn on_the_mouse(button: Button, swapped: bool) -> Button {
    match button {
        Button::Left if swapped => Button::Right,
        Button::Right if swapped => Button::Left,
        button => button,
    }
}

pub(crate) fn path(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let along =
        |a: i32, b: i32, step| (i64::from(a) + (i64::from(b) - i64::from(a)) * step / DRAG_STEPS) as i32;
    (1..=DRAG_STEPS).map(move |step| Point { x: along(from.x, to.x, step), y: along(from.y, to.y, step) })
}

/// One notch to an event, since many apps look only at its sign.
pub(crate) fn scroll(dx: i32, dy: i32) -> impl Iterator<Item = Event> {
    let turn = |across, notches: i32| {
        std::iter::repeat_n(
            Event::Wheel { across, delta: NOTCH * notches.signum() },
            notches.unsigned_abs() as usize,
        )
    };
    turn(false, dy.saturating_neg()).chain(turn(true, dx))
}
