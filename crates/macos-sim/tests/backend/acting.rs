use computer_use_core::{Code, ReadBack, Role, Route};
use computer_use_macos_sim::Quirks;
use serde_json::json;

use crate::mac::{Mac, click, form};

#[test]
fn a_button_is_pressed_with_no_events_and_its_app_left_behind() {
    let mac = Mac::new();
    mac.cover();
    let delivery = mac.click("Send").unwrap();
    assert_eq!((delivery.route, delivery.method), (Route::AxSemantic, "AXPress"));
    assert_eq!(mac.happened("press", "id"), ["send"]);
    assert!(!mac.window().active && mac.sim.state().posted.is_empty());
}

#[test]
fn cannot_complete_after_a_press_that_worked_is_not_a_reason_to_press_again() {
    let mac = Mac::new();
    assert!(!mac.click("Ask").unwrap().answered);
    assert_eq!(mac.happened("press", "id"), ["ask"]);
    assert!(mac.sim.state().posted.is_empty());
}

#[test]
fn a_sheet_is_a_modal_window_that_shields_its_parent() {
    let mac = Mac::new();
    mac.click("Ask").unwrap();
    let seen = mac.observe().unwrap();
    let sheet = &seen.family[1];
    assert!(sheet.modal && sheet.active && sheet.owner == Some(mac.look.target.window));
    assert_eq!(seen.elements.iter().filter(|element| element.role == Role::Dialog).count(), 1);
    assert_eq!(mac.click("Send").unwrap_err().code, Code::ElementObscured);
    mac.click("OK").unwrap();
    assert_eq!(mac.observe().unwrap().family.len(), 1);
}

#[test]
fn a_file_panel_in_another_process_takes_keys_and_clicks_as_the_apps_own() {
    let mac = Mac::with(Quirks { remote_dialogs: true, ..Quirks::default() }, form());
    mac.click("Ask").unwrap();
    assert_eq!(mac.backend().windows().unwrap().iter().filter(|window| window.title == "Confirm").count(), 1);
    let delivery = mac.act(mac.find("File name"), json!({"kind": "key", "chord": "x"}), None).unwrap();
    assert_eq!(delivery.route, Route::GlobalHid);
    assert_eq!(mac.happened("text", "text"), ["x"]);
    mac.act(mac.find("OK"), click(), Some(Route::GlobalHid)).unwrap();
    assert_eq!(mac.happened("close", "title"), ["Confirm"]);
}

#[test]
fn text_goes_after_what_a_field_holds_by_every_route() {
    for route in [Route::AxSemantic, Route::AppTargetedEvent, Route::GlobalHid] {
        let mac = Mac::new();
        let before = mac.observe().unwrap();
        let delivery = mac.type_into("Name", " 世界🎉", Some(route)).unwrap();
        assert_eq!(delivery.route, route);
        assert_eq!(mac.happened("text", "text").last().unwrap(), "a😀b 世界🎉");
        assert!(matches!(mac.desktop.read_back(&mac.look, &before, &delivery), Ok(ReadBack::Confirmed(_))));
    }
}

#[test]
fn each_field_gets_the_least_intrusive_route_that_reaches_it() {
    let (native, browser) =
        (Mac::new(), Mac::browser("Electron Framework.framework", "AXManualAccessibility"));
    assert_eq!(native.type_into("Name", "!", None).unwrap().route, Route::AxSemantic);
    assert_eq!(native.type_into("Password", "!", None).unwrap().route, Route::AppTargetedEvent);
    assert_eq!(native.happened("text", "text"), ["a😀b!", "hunter2!"]);
    assert_eq!(browser.type_into("Name", "!", None).unwrap().route, Route::GlobalHid);
    assert_eq!(browser.happened("text", "text"), ["a😀b!"]);
}

#[test]
fn a_row_out_of_view_is_scrolled_to_and_clicked() {
    for mac in [Mac::new(), Mac::browser("Electron Framework.framework", "AXManualAccessibility")] {
        assert_eq!(mac.click("Row 70").unwrap().route, Route::GlobalHid);
        assert_eq!(mac.happened("select", "row"), [70]);
    }
}

#[test]
fn a_recycled_row_and_a_destroyed_button_are_stale() {
    let mac = Mac::with(Quirks { recycled_rows: true, ..Quirks::default() }, form());
    let (row, button) = (mac.find("Row 3"), mac.find("Send"));
    mac.script(json!({"op": "scroll_to", "id": "rows", "row": 50}));
    mac.script(json!({"op": "remove", "id": "send"}));
    for subject in [row, button] {
        assert_eq!(mac.act(subject, click(), None).unwrap_err().code, Code::StaleRef);
    }
    assert!(mac.sim.state().posted.is_empty() && mac.sim.state().requests.is_empty());
}

#[test]
fn a_menu_command_runs_with_its_window_in_front() {
    let mac = Mac::new();
    mac.cover();
    mac.click("File").unwrap();
    assert!(mac.window().active);
    mac.click("Export").unwrap();
    assert_eq!(mac.happened("press", "id"), ["export"]);
}

#[test]
fn a_menu_that_the_tree_does_not_lead_to_is_found_on_the_screen() {
    let mac = Mac::with(Quirks { detached_menus: true, ..Quirks::default() }, form());
    mac.click("File").unwrap();
    mac.act(mac.find("Export"), click(), Some(Route::GlobalHid)).unwrap();
    assert_eq!(mac.happened("press", "id"), ["export"]);
}

#[test]
fn nothing_is_sent_to_a_window_that_will_not_come_forward() {
    let mac = Mac::with(Quirks { ignores_activation: true, ..Quirks::default() }, form());
    mac.cover();
    assert_eq!(mac.click("File").unwrap_err().code, Code::FocusLost);
    assert_eq!(mac.type_into("Password", "x", None).unwrap_err().code, Code::FocusLost);
    assert!(mac.sim.state().posted.is_empty() && !mac.sim.state().requests.contains(&"AXPress".to_owned()));
}
