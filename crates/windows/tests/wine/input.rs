use computer_use_core::{Backend, Button, Held, Input, Modifiers, Point};

use crate::fixture::Fixture;

const BLANK: Point = Point { x: 433, y: 377 };

#[test]
fn text_arrives_exactly_in_the_window_that_was_given_the_keyboard() {
    let (app, _other) = (Fixture::start("Behind", 100), Fixture::start("Front", 200));
    app.focus();
    app.send(Input::Text("héllo 鸭子 🦆\n@{É}."));
    app.until("text héllo 鸭子 🦆<>@{É}.");
}

#[test]
fn a_chord_holds_its_modifiers_and_lets_go_of_them() {
    let app = Fixture::start("Keys", 100);
    for (chord, seen) in [
        ("ctrl+shift+y", "key 59 ctrl=1 shift=1 extended=0"),
        ("ctrl++", "key bb ctrl=1 shift=1 extended=0"),
        ("shift+home", "key 24 ctrl=0 shift=1 extended=1"),
        ("f2", "key 71 ctrl=0 shift=0 extended=0"),
    ] {
        app.key(chord);
        assert_eq!(app.until("key ").last().unwrap(), seen);
    }
}

#[test]
fn each_gesture_of_the_pointer_lands_on_its_pixel() {
    let app = Fixture::start("Pointer", 100);
    app.click(app.button, Button::Left, 1);
    app.until("press button");
    // Wine resets the keys after each move, so the move is seen through before Ctrl goes down.
    app.send(Input::Move { at: BLANK });
    app.key("f2");
    app.until("key 71");
    app.send(Input::Click { at: BLANK, button: Button::Left, count: 1, modifiers: Modifiers::CTRL });
    app.until("down 433,377 ctrl=1");
    app.click(BLANK, Button::Left, 2);
    assert!(app.until("double 433,377").contains(&"down 433,377 ctrl=0".to_owned()));
    app.click(BLANK, Button::Right, 1);
    app.until("right 433,377");
    app.send(Input::Scroll { at: BLANK, dx: 0, dy: 2 });
    app.until("wheel -120");
    app.send(Input::Drag { from: Point { x: 200, y: 400 }, to: Point { x: 500, y: 450 } });
    app.until("down 200,400");
    assert!(app.until("up 500,450").contains(&"dragging".to_owned()));
}

#[test]
fn two_clicks_are_not_a_double_click() {
    let app = Fixture::start("Twice", 100);
    (0..2).for_each(|_| app.click(BLANK, Button::Left, 1));
    app.key("f2");
    let lines = app.until("key 71");
    assert_eq!(lines.iter().filter(|line| line.starts_with("down ")).count(), 2, "{lines:?}");
}

#[test]
fn a_button_that_is_not_down_is_not_released() {
    let app = Fixture::start("Release", 100);
    app.backend.release(Held { modifiers: 0, button: Some((Button::Right, BLANK)) }).unwrap();
    app.key("f2");
    assert!(!app.until("key 71").iter().any(|line| line.starts_with("right")));
}
