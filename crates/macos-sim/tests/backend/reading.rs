use std::time::Duration;

use computer_use_core::{Code, GapCode, Role, Scope, Snapshot, States};
use computer_use_macos_sim::Quirks;
use serde_json::json;

use crate::mac::{Mac, form};

fn names(snapshot: &Snapshot, role: Role) -> Vec<&str> {
    snapshot
        .elements
        .iter()
        .filter(|element| element.role == role)
        .map(|element| element.name.as_str())
        .collect()
}

/// The round trips of a whole observation, and how many elements the app had to send.
fn cost(mac: &Mac) -> (usize, usize) {
    mac.observe().unwrap();
    let before = {
        let state = mac.sim.state();
        (state.calls.len(), state.elements_sent)
    };
    mac.observe().unwrap();
    let state = mac.sim.state();
    (state.calls.len() - before.0, state.elements_sent - before.1)
}

fn table(rows: usize, quirks: Quirks) -> Mac {
    Mac::with(quirks, json!([{"id": "rows", "kind": "list", "label": "Orders", "rows": rows}]))
}

#[test]
fn names_and_states_come_from_wherever_ax_keeps_them() {
    let mac = Mac::new();
    let read = |name| {
        let element = mac.element(name);
        (element.role, element.value, element.states)
    };
    assert_eq!(read("Your details"), (Role::Text, String::new(), States::empty()));
    assert_eq!(read("Name"), (Role::Textbox, "a😀b".to_owned(), States::EDITABLE));
    assert_eq!(read("Password"), (Role::Textbox, String::new(), States::EDITABLE | States::PROTECTED));
    assert_eq!(read("Agree"), (Role::Checkbox, String::new(), States::CHECKED));
    assert_eq!(read("Undo"), (Role::Button, String::new(), States::DISABLED));
    assert_eq!(read("Row 2").0, Role::Cell);
}

#[test]
fn a_password_that_the_app_does_not_mask_is_still_withheld() {
    let mac = Mac::with(Quirks { unmasked_passwords: true, ..Quirks::default() }, form());
    let seen = mac.desktop.observe(&mac.look, Scope::Everything).unwrap();
    assert!(names(&seen, Role::Textbox).contains(&"Password"));
    assert!(!format!("{seen:?}").contains("hunter2"));
}

#[test]
fn an_observation_takes_at_most_one_and_a_half_calls_for_each_visible_node() {
    // The window and its close button; a label, two fields and a group of four; a scroll area, its
    // table and eight rows of three nodes; the menu bar and its two items.
    const VISIBLE_NODES: usize = 2 + 8 + 26 + 3;
    let (calls, _) = cost(&Mac::new());
    assert!((VISIBLE_NODES..=VISIBLE_NODES * 3 / 2).contains(&calls), "{calls} calls");
}

#[test]
fn ten_thousand_rows_cost_what_a_hundred_do() {
    let (small, big) = (table(100, Quirks::default()), table(10_000, Quirks::default()));
    assert_eq!(cost(&small), cost(&big));
    let seen = big.observe().unwrap();
    assert_eq!(names(&seen, Role::Cell).len(), 8);
    assert!(seen.gaps.iter().any(|gap| gap.message.contains("9992 more rows")), "{:?}", seen.gaps);
}

#[test]
fn a_table_that_does_not_say_which_rows_show_is_bisected() {
    let mac = table(10_000, Quirks { no_visible_rows: true, ..Quirks::default() });
    mac.script(json!({"op": "scroll_to", "id": "rows", "row": 7_001}));
    let expected: Vec<_> = (7_001..=7_008).map(|row| format!("Row {row}")).collect();
    assert_eq!(names(&mac.observe().unwrap(), Role::Cell), expected);
    let (calls, elements) = cost(&mac);
    assert!(calls < 100 && elements < 100, "{calls} calls, {elements} elements");
}

#[test]
fn rows_that_a_browser_flattens_against_the_edges_are_out_of_view() {
    for rows in [100, 10_000] {
        let mac = Mac::browser("Electron Framework.framework", "AXManualAccessibility");
        mac.script(json!({"op": "remove", "id": "rows"}));
        mac.script(json!({"op": "add", "widget": {"id": "rows", "kind": "list", "rows": rows}}));
        mac.script(json!({"op": "scroll_to", "id": "rows", "row": 41}));
        let expected: Vec<_> = (41..=48).map(|row| format!("Row {row}")).collect();
        assert_eq!(names(&mac.observe().unwrap(), Role::Cell), expected);
        assert!(cost(&mac).0 < 200);
    }
}

#[test]
fn a_window_with_only_a_title_bar_is_said_to_expose_nothing() {
    let seen = Mac::with(Quirks::default(), json!([])).observe().unwrap();
    assert!(seen.gaps.iter().any(|gap| gap.code == GapCode::NoAccessibilityTree));
}

#[test]
fn a_table_too_long_to_read_whole_says_so_and_keeps_its_visible_rows() {
    let mac = table(10_000, Quirks::default());
    mac.script(json!({"op": "scroll_to", "id": "rows", "row": 9_000}));
    let seen = mac.desktop.observe(&mac.look, Scope::Everything).unwrap();
    assert!(names(&seen, Role::Cell).contains(&"Row 9003"));
    assert!(seen.gaps.iter().any(|gap| gap.code == GapCode::TooManyRows));
}

#[test]
fn a_loop_or_an_attribute_that_throws_changes_nothing_that_is_seen() {
    let outline = |quirks| {
        let seen = Mac::with(quirks, form()).observe().unwrap();
        seen.elements.iter().map(|element| (element.role, element.name.clone())).collect::<Vec<_>>()
    };
    let plain = outline(Quirks::default());
    assert!(plain.len() > 20);
    assert_eq!(outline(Quirks { looping_tree: true, ..Quirks::default() }), plain);
    assert_eq!(outline(Quirks { throwing_attribute: Some("AXHelp"), ..Quirks::default() }), plain);
    assert_eq!(outline(Quirks { no_window_ids: true, ..Quirks::default() }), plain);
}

#[test]
fn children_that_cannot_be_read_are_a_gap_and_not_an_empty_window() {
    let mac = Mac::with(Quirks { throwing_attribute: Some("AXChildren"), ..Quirks::default() }, form());
    assert!(mac.observe().unwrap().gaps.iter().any(|gap| gap.code.leaves_search_unfinished()));
}

#[test]
fn the_menu_bar_is_read_without_the_apple_menu_or_closed_menus() {
    let mac = Mac::new();
    assert_eq!(names(&mac.observe().unwrap(), Role::MenuItem), ["File"]);
    let everything = mac.desktop.observe(&mac.look, Scope::Everything).unwrap();
    let item = everything.elements.iter().find(|element| element.name == "Export").unwrap();
    assert!(item.states.contains(States::HIDDEN));
}

#[test]
fn electron_and_chrome_are_woken_once_and_waited_for() {
    for (framework, switch) in [
        ("Electron Framework.framework", "AXManualAccessibility"),
        ("Google Chrome Framework.framework", "AXEnhancedUserInterface"),
    ] {
        let mac = Mac::browser(framework, switch);
        assert!(names(&mac.observe().unwrap(), Role::Button).contains(&"Send"));
        mac.observe().unwrap();
        assert_eq!(mac.sim.state().requests, [switch]);
    }
}

#[test]
fn a_page_that_is_not_built_by_the_deadline_is_a_gap() {
    let mut mac = Mac::browser("Electron Framework.framework", "a switch that the backend never sets");
    mac.look.timeout_ms = Some(2_000);
    assert!(mac.observe().unwrap().gaps.iter().any(|gap| gap.code == GapCode::ContentPending));
}

#[test]
fn a_hung_app_is_an_error_and_one_that_has_quit_is_empty() {
    let mut mac = Mac::new();
    mac.look.timeout_ms = Some(100);
    mac.script(json!({"op": "freeze"}));
    assert_eq!(mac.observe().unwrap_err().code, Code::AppUnresponsive);
    mac.script(json!({"op": "quit"}));
    assert!(mac.observe().unwrap().family.is_empty());
    assert_eq!(mac.backend().app(mac.pid).unwrap_err().code, Code::AppExited);
}

#[test]
fn an_apps_notifications_count_as_its_activity_only() {
    let mac = Mac::new();
    mac.observe().unwrap();
    let activity = mac.backend().activity();
    let (own, other) = (activity.count(mac.pid), activity.count(mac.pid - 1));
    mac.script(json!({"op": "set", "id": "name", "text": "new"}));
    assert!(activity.wait(mac.pid, own, Duration::ZERO) > own);
    assert_eq!(activity.count(mac.pid - 1), other);
}
