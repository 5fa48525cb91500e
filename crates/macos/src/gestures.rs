//! The events that make up each gesture.

use computer_use_core::{Button, Chord, Held, Modifiers, NamedKey, Point, Result};

use crate::system::{Event, Motion};
use crate::{System, keys};

/// Enough for an app to see the drag start, cross the window and arrive.
const DRAG_STEPS: i32 = 8;
/// What one notch scrolls on other systems.
const LINES_PER_NOTCH: i32 = 3;
/// CGEvent.h warns that much larger values have unexpected results.
const LINES_PER_EVENT: i32 = 9;

/// One character to an event: many toolkits take only the first of several.
pub(crate) fn text(system: &dyn System, text: &str) -> Vec<Event> {
    // The string decides what is typed. The right code is for apps that look at that too.
    let layout = keys::layer(system, Modifiers::empty()).unwrap_or_default();
    let tap = |character| {
        let (code, text) = match character {
            '\n' => (keys::named(NamedKey::Enter), None),
            '\t' => (keys::named(NamedKey::Tab), None),
            _ => (layout.iter().find(|key| key.1 == character).map_or(0, |key| key.0), Some(character)),
        };
        [true, false].map(|down| Event::Key { code, down, held: Modifiers::empty(), text })
    };
    text.chars().flat_map(tap).collect()
}

pub(crate) fn chord(system: &dyn System, chord: Chord) -> Result<Vec<Event>> {
    let Some(key) = chord.key else { return Ok(holding(chord.modifiers, [])) };
    let (code, shift) = keys::locate(system, key, chord.modifiers)?;
    let held = chord.modifiers | shift;
    Ok(holding(held, [true, false].map(|down| Event::Key { code, down, held, text: None })))
}

/// Some apps watch the modifier keys and others read the flags, so both are sent.
fn holding(modifiers: Modifiers, inner: impl IntoIterator<Item = Event>) -> Vec<Event> {
    let keys = keys::MODIFIER_KEYS.into_iter().filter(|&(modifier, _)| modifiers.contains(modifier));
    let mut held = Modifiers::empty();
    let mut change = |(modifier, code), down| {
        held.set(modifier, down);
        Event::Key { code, down, held, text: None }
    };
    let mut events: Vec<_> = keys.clone().map(|key| change(key, true)).chain(inner).collect();
    events.extend(keys.rev().map(|key| change(key, false)));
    events
}

/// The button goes up where it went down, so that a drag that was cut short drops nothing on the way.
pub(crate) fn release(left: Held, number: u32) -> Vec<Event> {
    let held = Modifiers::empty();
    let button = left.button.into_iter().flat_map(|(button, at)| {
        [Motion::Drag, Motion::Up].map(|motion| Event::Mouse { motion, button, at, held, clicks: 0, number })
    });
    let keys = holding(Modifiers::from_bits_truncate(left.modifiers), []).into_iter();
    button.chain(keys.filter(|key| matches!(key, Event::Key { down: false, .. }))).collect()
}

pub(crate) fn move_to(at: Point) -> Event {
    Event::Mouse {
        motion: Motion::Move,
        button: Button::Left,
        at,
        held: Modifiers::empty(),
        clicks: 0,
        number: 0,
    }
}

/// `presses` is how many there have been: macOS ignores a release whose number is not its press's.
pub(crate) fn click(at: Point, button: Button, count: u8, held: Modifiers, presses: u32) -> Vec<Event> {
    let click = |clicks: u8| {
        let number = presses.wrapping_add(clicks.into());
        [Motion::Down, Motion::Up].map(|motion| Event::Mouse { motion, button, at, held, clicks, number })
    };
    holding(held, (1..=count).flat_map(click))
}

pub(crate) fn drag(from: Point, to: Point, presses: u32) -> Vec<Event> {
    let (button, held, number) = (Button::Left, Modifiers::empty(), presses.wrapping_add(1));
    let event = |motion, at| Event::Mouse { motion, button, at, held, clicks: 1, number };
    let along = |a: i32, b: i32, step| a + b.saturating_sub(a).saturating_mul(step) / DRAG_STEPS;
    let path =
        (1..=DRAG_STEPS).map(|step| Point { x: along(from.x, to.x, step), y: along(from.y, to.y, step) });
    let drags = path.map(|at| event(Motion::Drag, at));
    [event(Motion::Down, from)].into_iter().chain(drags).chain([event(Motion::Up, to)]).collect()
}

pub(crate) fn scroll(at: Point, dx: i32, dy: i32) -> Vec<Event> {
    let mut left = [dy, dx].map(|notches| notches.saturating_mul(-LINES_PER_NOTCH));
    let mut events = Vec::new();
    while left != [0, 0] {
        let step = left.map(|lines| lines.clamp(-LINES_PER_EVENT, LINES_PER_EVENT));
        left = [left[0] - step[0], left[1] - step[1]];
        events.push(Event::Wheel { at, up: step[0], left: step[1] });
    }
    events
}
