use computer_use_core::{Button, Code, Delivered, Held, Input, Modifiers, Point, Route};
use computer_use_windows::system::{Event, key};
use computer_use_windows_sim::Layout;

use crate::pc::Pc;

fn pressed(pc: &Pc) -> Vec<u16> {
    let down = |event| match event {
        Event::Key { code, down: true, .. } | Event::Unicode { unit: code, down: true } => Some(code),
        _ => None,
    };
    std::mem::take(&mut pc.sim.state().sent).into_iter().filter_map(down).collect()
}

#[test]
fn a_chord_is_found_in_the_apps_layout() {
    let pc = Pc::new();
    for (layout, chord, keys) in [
        (Layout::Us, "ctrl++", &[key::CONTROL, key::SHIFT, 0xBB][..]),
        (Layout::French, "ctrl+-", &[key::CONTROL, 0x36]),
        (Layout::French, "ctrl+1", &[key::CONTROL, 0x31]),
        (Layout::French, "1", &[key::SHIFT, 0x31]),
        (Layout::French, "@", &['@' as u16]),
        (Layout::Russian, "ctrl+s", &[key::CONTROL, 0x53]),
        (Layout::Russian, "s", &['s' as u16]),
    ] {
        pc.sim.state().layout = layout;
        pc.key(chord).unwrap();
        assert_eq!(pressed(&pc), keys, "{chord} in {layout:?}");
    }
    assert_eq!(pc.key("ctrl+@").unwrap_err().code, Code::Unsupported);
    assert_eq!(pressed(&pc), [0; 0]);
}

#[test]
fn the_pointer_reaches_every_column_of_every_display() {
    let pc = Pc::new();
    for at in (-1920..2560).step_by(7).chain([-1, 0, 2559]).map(|x| Point { x, y: x.rem_euclid(1640) - 200 })
    {
        pc.send(Input::Move { at }).unwrap();
        assert_eq!(pc.sim.state().pointer, at);
    }
}

#[test]
fn a_click_is_the_main_button_when_they_are_swapped() {
    let pc = Pc::new();
    pc.sim.state().swapped_buttons = true;
    pc.click("Send", Some(Route::GlobalHid)).unwrap();
    assert_eq!(pc.happened("press", "id"), ["send"]);
}

#[test]
fn nothing_stays_down_wherever_a_gesture_is_cut_short() {
    let modifiers = Modifiers::CTRL | Modifiers::ALT;
    for limit in 1..7 {
        let pc = Pc::new();
        pc.sim.state().input_limit = Some(limit);
        let error =
            pc.send(Input::Click { at: Point::default(), button: Button::Right, count: 1, modifiers });
        assert_eq!(error.unwrap_err().delivered, Delivered::Unknown);
        assert!(pc.sim.state().down.is_empty(), "after {limit}");
    }
}

#[test]
fn text_that_is_cut_short_says_how_much_was_sent() {
    let pc = Pc::new();
    let field = pc.find("Name");
    pc.sim.state().input_limit = Some(6);
    let action = serde_json::json!({"kind": "type", "text": "x🦆yz", "replace": false, "submit": false});
    assert_eq!(pc.act(field, action, None).unwrap_err().details["sent"], 2);
    assert_eq!(pc.happened("text", "text").pop().unwrap(), "a😀bx🦆");
}

#[test]
fn nothing_is_sent_while_a_person_holds_a_modifier() {
    let pc = Pc::new();
    pc.sim.state().down.insert(key::CONTROL);
    assert_eq!(pc.key("e").unwrap_err().code, Code::ActionFailed);
    assert_eq!(pc.happened("press", "id").len(), 0);
}

#[test]
fn what_a_killed_client_held_is_released_where_it_was_pressed() {
    let (pc, at) = (Pc::new(), Point { x: -300, y: 40 });
    pc.sim.state().down.extend([key::ALT, key::LEFT_BUTTON]);
    pc.backend()
        .release(Held { modifiers: Modifiers::ALT.bits(), button: Some((Button::Left, at)) })
        .unwrap();
    let state = pc.sim.state();
    assert_eq!((state.down.len(), state.pointer), (0, at));
}
