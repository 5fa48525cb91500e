use computer_use_core::{Arrangement, Backend, Button, Code, Deadline, Image, Point, Rect, Route, Surface};

use crate::fixture::{Fixture, chord_of};

fn color_at(image: &Image, x: i32, y: i32) -> &[u8] {
    &image.rgb[3 * ((y - image.area.y) * image.area.width + x - image.area.x) as usize..][..3]
}

#[test]
fn shown_windows_are_listed_front_first_with_their_programs() {
    let (behind, front) = (Fixture::start("Behind 鸭", 100), Fixture::start("Front", 200));
    let listed = front.backend.windows().unwrap();
    let seen: Vec<_> = listed.iter().map(|w| (w.title.as_str(), w.pid, w.bounds, w.active)).collect();
    let at = |place| Rect::new(place, place, 500, 400);
    assert_eq!(seen, [("Front", front.pid(), at(200), true), ("Behind 鸭", behind.pid(), at(100), false)]);
    let on_top = front.backend.surface_at(Point { x: 400, y: 400 }).unwrap();
    assert_eq!(on_top, Some(Surface { pid: front.pid(), window: Some(listed[0].id) }));

    let (pid, app) = (behind.pid(), front.backend.app(behind.pid()).unwrap());
    assert_eq!(
        (app.name.as_str(), app.ids.join(" ").as_str(), app.started > 0),
        ("fixture", "fixture.exe", true)
    );
    drop(behind);
    assert_eq!(front.backend.app(pid).unwrap_err().code, Code::AppExited);
}

#[test]
fn a_message_box_is_a_modal_dialog_and_takes_the_input() {
    let app = Fixture::start("Asking", 100);
    let main = app.window();
    app.key("f7");
    app.eventually(|| app.windows()[0].title == "Question" && app.windows()[0].active);
    let dialog = app.windows().remove(0);
    assert_eq!((dialog.modal, dialog.owner), (true, Some(main.id)));
    let enter = |window| app.backend.send(window, Route::GlobalHid, &chord_of("enter"), Deadline::default());
    assert_eq!(enter(&main).unwrap_err().code, Code::ElementObscured);
    enter(&dialog).unwrap();
    app.until("answered");
}

#[test]
fn an_open_menu_is_a_layer_and_not_a_window() {
    let app = Fixture::start("Menu", 100);
    let menu = || {
        app.backend
            .stack()
            .unwrap()
            .layers
            .into_iter()
            .find(|layer| layer.popup && layer.window.pid == app.pid())
    };
    app.key("alt+f");
    app.eventually(|| menu().is_some());
    let middle = menu().unwrap().bounds.center();
    assert_eq!(app.windows().len(), 1);
    assert_eq!(app.backend.surface_at(middle).unwrap(), Some(Surface { pid: app.pid(), window: None }));
    app.click(middle, Button::Left, 1);
    app.until("press save");
}

#[test]
fn an_apps_event_is_noted_for_that_app() {
    let app = Fixture::start("Events", 100);
    let checks = app.backend.checks();
    assert!(checks.iter().any(|check| check.detail == "Events arrive."), "{checks:?}");
    // Each count includes the desktop's events.
    let own = || app.backend.activity().count(app.pid()).saturating_sub(app.backend.activity().count(0));
    let seen = own();
    app.click(app.button, Button::Left, 1);
    app.until("press button");
    app.eventually(|| own() > seen);
}

#[test]
fn a_window_is_moved_resized_minimized_restored_and_closed() {
    let app = Fixture::start("Arranged", 100);
    let arrange = |wanted| app.backend.arrange(&app.window(), wanted).unwrap();
    arrange(Arrangement::Move { x: 70, y: 90 });
    arrange(Arrangement::Resize { width: 620, height: 480 });
    app.until("place 70,90 620x480");
    arrange(Arrangement::Minimize);
    app.until("minimized");
    assert!(app.window().minimized && !app.window().active);
    app.focus();
    app.until("place 70,90 620x480");
    arrange(Arrangement::Close);
    app.until("closed");
}

#[test]
fn a_picture_has_each_window_where_it_is_and_none_in_anothers() {
    let (behind, front) = (Fixture::start("Behind", 100), Fixture::start("Front", 200));
    let backend = &front.backend;
    front.eventually(|| {
        let image = backend.capture_screen(Rect::new(50, 60, 900, 700)).unwrap();
        (color_at(&image, 199, 450), color_at(&image, 400, 450)) == (&[100, 120, 30], &[200, 120, 30])
    });
    let stack = backend.stack().unwrap();
    let at = stack.layers.iter().position(|layer| layer.window.pid == behind.pid()).unwrap();
    let (image, unknown) =
        backend.capture_layer(&stack.layers[at], stack.layers[at].bounds, &stack.hidden(at)).unwrap();
    assert_eq!(color_at(&image, 150, 450), [100, 120, 30]);
    assert!(unknown.contains(Point { x: 400, y: 450 }) || color_at(&image, 400, 450) == [100, 120, 30]);
}

#[test]
fn a_hung_app_is_listed_and_pictured() {
    let app = Fixture::start("Hung", 100);
    let is_pictured = || {
        let stack = app.backend.stack().unwrap();
        let at = stack.layers.iter().position(|layer| layer.window.title == "Hung").unwrap();
        let picture = app.backend.capture_layer(&stack.layers[at], app.window().bounds, &stack.hidden(at));
        color_at(&picture.unwrap().0, 400, 450) == [100, 120, 30]
    };
    app.eventually(is_pictured);
    app.key("f8");
    app.until("hung");
    assert!(is_pictured());
}
