use std::sync::Arc;

use computer_use_core::{Action, Code, Desktop, GapCode, Likelihood, Look, Role, Scope};
use computer_use_windows_sim::Quirks;
use serde_json::json;

use crate::pc::{Pc, click, framework};

#[test]
fn a_look_costs_few_calls_however_long_the_list() {
    let pc = Pc::new().lengthened();
    let seen = pc.observe().unwrap();
    assert_eq!(seen.elements.iter().filter(|element| element.role == Role::ListItem).count(), 8);
    let state = pc.sim.state();
    assert!(state.calls.len() <= 18, "{:?}", state.calls);
    assert!(state.elements_sent <= 22, "{}", state.elements_sent);
}

#[test]
fn listing_windows_calls_no_app() {
    let pc = Pc::new();
    pc.script(json!({"op": "freeze"}));
    assert_eq!(pc.window().title, "Desk");
    assert_eq!(pc.sim.state().calls, [""; 0]);
}

#[test]
fn a_password_is_typed_and_never_asked_for() {
    let pc = Pc::new();
    pc.desktop.observe(&pc.look, Scope::Everything).unwrap();
    pc.type_into("Password", "!", None).unwrap();
    assert_eq!(pc.happened("text", "text"), ["hunter2!"]);
    assert_eq!(pc.sim.state().password_reads, 0);
}

#[test]
fn a_virtualised_row_is_found_by_name_and_clicked() {
    for no_row_count in [false, true] {
        let pc = Pc::with(Quirks { virtual_rows: true, no_row_count, ..Quirks::default() }).lengthened();
        let all = pc.desktop.observe(&pc.look, Scope::Everything).unwrap();
        assert!(all.gaps.iter().any(|gap| gap.code != GapCode::NoAccessibilityTree), "{no_row_count}");
        pc.click("Row 2500", None).unwrap();
        assert_eq!(pc.happened("select", "row"), [2500]);
    }
}

#[test]
fn a_row_past_the_limit_is_found_by_name() {
    let pc = Pc::new().lengthened();
    pc.click("Row 2500", None).unwrap();
    assert_eq!(pc.happened("select", "row"), [2500]);
}

#[test]
fn a_shortcut_is_known_to_press_an_item_of_a_closed_menu() {
    let pc = Pc::new().lengthened();
    let reached = |chord: &str| -> Vec<_> {
        let reached =
            pc.desktop.reach(&pc.look, &pc.find("Name"), &Action::Key { chord: chord.to_owned() }).unwrap();
        reached
            .into_iter()
            .map(|(subject, likelihood)| (subject.element().unwrap().name.clone(), likelihood))
            .collect()
    };
    assert!(reached("ctrl+e").contains(&("Export".to_owned(), Likelihood::Certain)));
    // Controls that tell no shortcut could have this one. The item, which tells another, cannot.
    assert_eq!(reached("ctrl+j"), ["Agree", "Send"].map(|name| (name.to_owned(), Likelihood::Suspected)));
    assert!(pc.sim.state().calls.len() < 200);
}

#[test]
fn a_hung_app_holds_few_threads_and_holds_up_no_other() {
    let pc = Pc::new();
    let other = Look { target: pc.cover(), ..pc.look.clone() };
    pc.script(json!({"op": "freeze"}));
    let hasty = Look { timeout_ms: Some(50), ..pc.look.clone() };
    for _ in 0..10 {
        assert_eq!(pc.desktop.observe(&hasty, Scope::Visible).err().unwrap().code, Code::AppUnresponsive);
    }
    assert!(pc.sim.state().calls.len() <= 4);
    assert_eq!(pc.desktop.observe(&other, Scope::Visible).unwrap().elements[0].name, "Other");
    pc.script(json!({"op": "thaw"}));
    assert_eq!(pc.observe().unwrap().elements[0].name, "Desk");
}

#[test]
fn a_ref_works_in_a_later_process_unless_its_element_has_been_replaced() {
    let (pc, folder) = (Pc::new(), tempfile::tempdir().unwrap());
    let start = || {
        let [refs, lock, stop, store] =
            ["refs", "lock", "stop", "store"].map(|name| folder.path().join(name));
        let desktop = Desktop::new(Arc::new(pc.sim.backend()), &refs, &lock, &stop);
        desktop.store_refs_in(&store).unwrap();
        desktop
    };
    let seen = start().observe(&pc.look, Scope::Visible).unwrap();
    let id = seen.elements.iter().find(|element| element.name == "Send").unwrap().id;
    let press = |later: Desktop| {
        let subject = later.resolve(&pc.look, later.observe(&pc.look, Scope::Visible)?, id)?;
        later.deliver(&pc.look, subject, None, &serde_json::from_value(click()).unwrap(), None)
    };
    press(start()).unwrap();
    pc.script(json!({"op": "remove", "id": "send"}));
    pc.script(json!({"op": "add", "widget": {"id": "twin", "kind": "button", "label": "Send"}}));
    assert_eq!(press(start()).unwrap_err().code, Code::StaleRef);
    assert_eq!(pc.happened("press", "id"), ["send"]);
}

#[test]
fn a_change_in_an_app_is_an_event() {
    let pc = Pc::new();
    pc.observe().unwrap();
    let before = pc.backend().activity().count(pc.look.target.pid);
    pc.script(json!({"op": "set", "id": "send", "label": "Sent"}));
    assert_ne!(pc.backend().activity().count(pc.look.target.pid), before);
}

#[test]
fn a_page_tells_its_address() {
    let pc = Pc::with(Quirks { page_url: Some("https://example.org/orders"), ..framework("Chrome") });
    assert_eq!(pc.observe().unwrap().page_url(), Some("https://example.org/orders"));
}

#[test]
fn enter_may_press_any_button_where_the_toolkit_names_no_default() {
    for (name, expected) in [("Win32", None), ("WPF", Some(Likelihood::Suspected))] {
        let pc = Pc::with(framework(name));
        let reached =
            pc.desktop.reach(&pc.look, &pc.find("Name"), &Action::Key { chord: "enter".to_owned() }).unwrap();
        assert_eq!(reached.first().map(|&(_, likelihood)| likelihood), expected);
    }
}
