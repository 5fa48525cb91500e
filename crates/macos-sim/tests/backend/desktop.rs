use std::time::{Duration, Instant};

use computer_use_core::{CheckStatus, Code, Input, Point, Rect, Route, Surface};
use computer_use_macos::system::{Process, ServerWindow};
use computer_use_macos_sim::PANEL_SERVICE;
use serde_json::json;

use crate::mac::Mac;

fn titles(mac: &Mac) -> Vec<String> {
    mac.backend().windows().unwrap().into_iter().map(|window| window.title).collect()
}

fn picture(mac: &Mac) -> computer_use_core::Result<computer_use_core::Image> {
    let framing = computer_use_core::Framing {
        target: Some(mac.look.target),
        dialogs: true,
        popups: true,
        region: None,
    };
    mac.desktop.picture(&framing).map(|picture| picture.image)
}

#[test]
fn an_app_is_known_by_its_bundle_id_and_its_executable() {
    let mac = Mac::new();
    mac.sim.state().executables.insert(mac.pid, "/Simulated/Order Desk.app/Contents/MacOS/desk".into());
    let app = mac.backend().app(mac.pid).unwrap();
    assert_eq!(app.name, "Order Desk");
    assert_eq!(app.ids, ["org.example.OrderDesk", "desk", "Order Desk"]);
}

#[test]
fn an_app_hosts_a_terminal_when_a_child_has_one_of_its_own() {
    for (has_terminal, session, expected) in [(true, 77, true), (true, 1, false), (false, 77, false)] {
        let mac = Mac::new();
        let child = Process { has_terminal, session: Some(session), ..Process::default() };
        mac.sim.state().helpers.insert(77, (mac.pid, child));
        assert_eq!(mac.backend().app(mac.pid).unwrap().hosts_terminal, expected);
    }
}

#[test]
fn windows_have_titles_without_screen_recording_and_come_front_first() {
    let mac = Mac::new();
    mac.sim.state().may_capture = false;
    assert_eq!(titles(&mac), ["Desk", "Fake Target App", "Terminal"]);
    let active: Vec<_> = mac.backend().windows().unwrap().iter().map(|window| window.active).collect();
    assert_eq!(active, [true, false, false]);
}

#[test]
fn hung_apps_are_listed_and_captured_without_a_long_wait() {
    let mac = Mac::new();
    mac.sim.state().world.apps.values_mut().for_each(|app| app.frozen = true);
    let started = Instant::now();
    assert_eq!(titles(&mac), ["Desk", "Fake Target App", "Terminal"]);
    assert!(started.elapsed() < Duration::from_secs(3));
    let window = mac.window();
    assert!(mac.backend().has_keyboard(&window, Route::GlobalHid).unwrap());
    assert_eq!(picture(&mac).unwrap().area, window.bounds);
}

#[test]
fn keys_are_not_meant_for_a_window_that_a_hung_app_has_put_a_dialog_over() {
    let mac = Mac::new();
    let window = mac.window();
    mac.script(json!({"op": "open", "scene": {"title": "Delete?", "widgets": []}}));
    mac.script(json!({"op": "freeze"}));
    assert!(!mac.backend().has_keyboard(&window, Route::GlobalHid).unwrap());
}

#[test]
fn a_minimized_window_is_listed_and_can_be_brought_back() {
    let mac = Mac::new();
    mac.sim.state().minimized.push(mac.look.target.window);
    let window = mac.window();
    assert!(window.minimized && !window.active);
    assert_eq!(picture(&mac).err().unwrap().code, Code::TargetNotFound);
    mac.backend().activate(&window, Route::GlobalHid).unwrap();
    assert!(mac.window().active && !mac.window().minimized);
}

#[test]
fn the_dock_does_not_cover_a_point_and_another_apps_panel_does() {
    let mac = Mac::new();
    let own = Surface { pid: mac.pid, window: Some(mac.look.target.window) };
    assert_eq!(mac.backend().surface_at(Point { x: 300, y: 700 }).unwrap(), Some(own));
    assert_eq!(mac.backend().surface_at(Point { x: 9_000, y: 700 }).unwrap(), None);
    let bounds = Rect::new(0, 30, 1000, 1000);
    for (pid, layer) in [(mac.pid - 1, 3), (PANEL_SERVICE, 0)] {
        let panel = ServerWindow { id: 999, pid, layer, bounds, alpha: 1.0, title: String::new() };
        mac.sim.state().overlays = vec![panel];
        assert_eq!(mac.click("Row 1").unwrap_err().code, Code::ElementObscured);
    }
    assert!(mac.sim.state().posted.is_empty());
}

#[test]
fn a_picture_has_the_scale_of_the_display_that_its_window_is_on() {
    let mac = Mac::new();
    for (bounds, scale) in [(Rect::new(50, 50, 300, 200), 2), (Rect::new(-900, -100, 300, 200), 1)] {
        mac.sim.state().world.windows[0].bounds = bounds;
        let image = picture(&mac).unwrap();
        assert_eq!((image.width, image.height, image.area), (300 * scale, 200 * scale, bounds));
        assert_eq!(image.rgb.len() as u32, 3 * image.width * image.height);
        assert_eq!(image.rgb[..6], [255, 255, 255, 0, 0, 200]);
    }
}

#[test]
fn a_picture_says_when_a_sheet_has_widened_it() {
    let mac = Mac::new();
    mac.script(json!({"op": "open", "scene": {"title": "Wide", "widgets": []}}));
    let sheet = mac.sim.state().world.windows[0].bounds;
    assert_eq!(picture(&mac).unwrap().area, mac.window().bounds.union(sheet));
}

#[test]
fn without_accessibility_the_error_names_the_app_and_the_pane() {
    let mac = Mac::new();
    mac.sim.state().trusted = false;
    let window = mac.window();
    for error in
        [mac.observe().unwrap_err(), mac.backend().input_routes(&window, &Input::Text("a")).unwrap_err()]
    {
        assert_eq!(error.code, Code::PermissionRequired);
        assert!(error.message.contains("Host Terminal"), "{error}");
        assert!(error.message.contains("System Settings > Privacy & Security > Accessibility"), "{error}");
    }
    let failed = mac.backend().checks().into_iter().filter(|check| check.status != CheckStatus::Passed);
    assert_eq!(
        failed.map(|check| (check.name, check.status)).collect::<Vec<_>>(),
        [("accessibility", CheckStatus::Failed)]
    );
}

#[test]
fn without_screen_recording_only_pictures_fail() {
    let mac = Mac::new();
    mac.sim.state().may_capture = false;
    let error = picture(&mac).err().unwrap();
    assert_eq!(
        (error.code, &error.details["permission"]),
        (Code::PermissionRequired, &json!("Screen Recording"))
    );
    let check = mac.backend().checks().into_iter().find(|check| check.name == "capture").unwrap();
    assert_eq!((check.status, check.detail), (CheckStatus::Warning, error.message));
    mac.click("Send").unwrap();
}

#[test]
fn outside_a_graphical_session_there_is_no_desktop() {
    let mac = Mac::new();
    mac.sim.state().displays.clear();
    assert_eq!(mac.backend().windows().unwrap_err().code, Code::DesktopUnavailable);
}
