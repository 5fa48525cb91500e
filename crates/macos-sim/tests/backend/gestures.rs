use computer_use_core::{Button, Chord, Code, Input, Modifiers, Point, Result, Route};
use computer_use_macos::system::{Event, Motion};
use computer_use_macos_sim::Layout;

use crate::mac::Mac;

const AT: Point = Point { x: 300, y: 700 };

/// The events of one gesture, one to a string.
fn events(mac: &Mac, input: Input) -> Result<Vec<String>> {
    mac.backend().send(&mac.window(), Route::GlobalHid, &input, Default::default())?;
    let flags = |modifiers: Modifiers| match modifiers.is_empty() {
        true => String::new(),
        false => format!(" [{}]", Chord { modifiers, key: None }),
    };
    let describe = |(event, _)| match event {
        Event::Key { code, down, held, text } => {
            let text = text.map_or(String::new(), |text| format!(" {text:?}"));
            format!("{} {code}{text}{}", if down { "down" } else { "up" }, flags(held))
        }
        Event::Mouse { motion: Motion::Move, at, .. } => format!("Move {},{}", at.x, at.y),
        Event::Mouse { motion, button, at, held, clicks, number } => {
            format!("{button:?}{motion:?} {},{} x{clicks} #{number}{}", at.x, at.y, flags(held))
        }
        Event::Wheel { up, left, .. } => format!("Wheel {up} {left}"),
    };
    Ok(std::mem::take(&mut mac.sim.state().posted).into_iter().map(describe).collect())
}

fn chord(layout: Option<Layout>, text: &str) -> Result<String> {
    let mac = Mac::new();
    mac.sim.state().layout = layout;
    let outcome = events(&mac, Input::Chord(mac.desktop.parse_chord(text)?));
    assert!(mac.sim.state().posted.is_empty(), "a chord that fails must leave no key down");
    outcome.map(|events| events.join(", "))
}

#[test]
fn text_is_one_character_to_a_key_with_no_flags_and_real_return_and_tab() {
    assert_eq!(
        events(&Mac::new(), Input::Text("sÉ\n😀\t")).unwrap().join(", "),
        "down 1 's', up 1 's', down 0 'É', up 0 'É', down 36, up 36, down 0 '😀', up 0 '😀', down 48, up 48"
    );
}

#[test]
fn a_chord_presses_its_modifiers_and_sets_their_flags() {
    assert_eq!(
        chord(Some(Layout::Us), "mod+shift+s").unwrap(),
        "down 56 [shift], down 55 [shift+meta], down 1 [shift+meta], up 1 [shift+meta], up 55 [shift], up 56"
    );
    assert_eq!(chord(Some(Layout::Us), "alt").unwrap(), "down 58 [alt], up 58");
    assert_eq!(chord(None, "F5").unwrap(), "down 96, up 96");
}

#[test]
fn a_chord_finds_its_letter_in_the_layout() {
    for (layout, text, main_key) in [
        // Where QWERTY has A, French has Q, which would quit the app.
        (Layout::French, "mod+a", "down 12 [meta]"),
        (Layout::French, "mod+1", "down 18 [shift+meta]"),
        (Layout::Us, "mod++", "down 24 [shift+meta]"),
        (Layout::Russian, "mod+c", "down 8 [meta]"),
        (Layout::Russian, "ctrl+c", "down 8 [ctrl]"),
    ] {
        let events = chord(Some(layout), text).unwrap();
        assert!(events.contains(main_key), "{layout:?} {text}: {events}");
    }
}

#[test]
fn a_key_that_cannot_be_found_is_refused() {
    for (layout, text) in [(Some(Layout::Us), "mod+é"), (Some(Layout::Us), "f24"), (None, "mod+a")] {
        assert_eq!(chord(layout, text).unwrap_err().code, Code::Unsupported, "{text}");
    }
}

#[test]
fn a_double_click_counts_on_both_down_and_up() {
    let click = Input::Click { at: AT, button: Button::Left, count: 2, modifiers: Modifiers::empty() };
    assert_eq!(
        events(&Mac::new(), click).unwrap(),
        [
            "Move 300,700",
            "LeftDown 300,700 x1 #1",
            "LeftUp 300,700 x1 #1",
            "LeftDown 300,700 x2 #2",
            "LeftUp 300,700 x2 #2"
        ]
    );
}

#[test]
fn a_click_with_a_modifier_holds_the_key_around_it() {
    let click = Input::Click { at: AT, button: Button::Right, count: 1, modifiers: Modifiers::META };
    assert_eq!(
        events(&Mac::new(), click).unwrap().join(", "),
        "Move 300,700, down 55 [meta], RightDown 300,700 x1 #1 [meta], RightUp 300,700 x1 #1 [meta], up 55"
    );
}

#[test]
fn a_drag_moves_in_steps_with_the_button_down_onto_another_display() {
    let mac = Mac::new();
    assert_eq!(
        events(&mac, Input::Drag { from: AT, to: Point { x: -500, y: -100 } }).unwrap(),
        [
            "Move 300,700",
            "LeftDown 300,700 x1 #1",
            "LeftDrag 200,600 x1 #1",
            "LeftDrag 100,500 x1 #1",
            "LeftDrag 0,400 x1 #1",
            "LeftDrag -100,300 x1 #1",
            "LeftDrag -200,200 x1 #1",
            "LeftDrag -300,100 x1 #1",
            "LeftDrag -400,0 x1 #1",
            "LeftDrag -500,-100 x1 #1",
            "LeftUp -500,-100 x1 #1",
        ]
    );
    assert_eq!(mac.happened("drag", "to").len(), 1);
}

#[test]
fn scrolling_down_and_left_comes_in_small_steps_with_the_systems_signs() {
    let scroll = Input::Scroll { at: AT, dx: -1, dy: 4 };
    assert_eq!(events(&Mac::new(), scroll).unwrap(), ["Move 300,700", "Wheel -9 3", "Wheel -3 0"]);
}

#[test]
fn keys_can_go_to_the_pid_and_clicks_cannot() {
    let mac = Mac::new();
    let send = |input| mac.backend().send(&mac.window(), Route::AppTargetedEvent, &input, Default::default());
    let click = Input::Click { at: AT, button: Button::Left, count: 1, modifiers: Modifiers::empty() };
    assert_eq!(send(click).unwrap_err().code, Code::Unsupported);
    assert_eq!(send(Input::Text("a")).unwrap(), "CGEventPostToPid");
    let recipients: Vec<_> = mac.sim.state().posted.iter().map(|(_, pid)| *pid).collect();
    assert_eq!(recipients, [Some(mac.pid); 2]);
}

#[test]
fn a_click_is_not_reported_when_events_are_being_dropped() {
    let mac = Mac::new();
    mac.sim.state().quirks.drops_events = true;
    assert_eq!(mac.click("Row 1").unwrap_err().code, Code::ActionFailed);
    assert_eq!(mac.sim.state().posted.len(), 1);
}
