use computer_use_core::{Code, Delivered, Route};
use computer_use_windows::system::Request;
use computer_use_windows_sim::{Quirks, State};
use serde_json::json;

use crate::pc::{Pc, click, framework};

#[test]
fn a_pattern_is_used_only_where_it_does_what_a_click_does() {
    for (name, control, method) in [
        ("Win32", "Send", "InvokePattern.Invoke"),
        ("Win32", "Agree", "TogglePattern.Toggle"),
        ("Win32", "File", "SendInput"),
        ("Win32", "Row 2", "SendInput"),
        ("WinForm", "Send", "SendInput"),
        ("WPF", "Agree", "SendInput"),
        ("XAML", "File", "ExpandCollapsePattern.Expand"),
    ] {
        let pc = Pc::with(framework(name));
        assert_eq!(pc.click(control, None).unwrap().method, method, "{name} {control}");
        let is_open = pc.sim.state().world.windows[0].open_menu.is_some();
        let effects = ["press", "toggle", "select"].map(|event| pc.happened(event, "id").len());
        assert_eq!(effects.iter().sum::<usize>() + usize::from(is_open), 1, "{name} {control}");
    }
}

#[test]
fn a_row_is_selected_and_a_list_scrolled_without_the_pointer() {
    let pc = Pc::new();
    pc.click("Row 2", Some(Route::AxSemantic)).unwrap();
    pc.act(pc.find("Row 2"), json!({"kind": "scroll", "dx": 0, "dy": 2}), None).unwrap();
    assert_eq!(
        (pc.happened("select", "row"), pc.happened("scroll", "top").pop()),
        (vec![json!(2)], Some(json!(7)))
    );
    assert_eq!(pc.sim.state().sent, []);
}

#[test]
fn a_press_that_reports_an_error_is_not_made_again() {
    let pc = Pc::with(Quirks { invoke_fails: true, ..Quirks::default() });
    assert!(!pc.click("Send", None).unwrap().answered);
    assert_eq!(pc.happened("press", "id"), ["send"]);
}

#[test]
fn a_value_is_set_where_keys_could_replace_an_unseen_selection() {
    for quirks in [framework("XAML"), Quirks { no_text_pattern: true, ..Quirks::default() }] {
        let pc = Pc::with(quirks);
        assert_eq!(pc.type_into("Name", "c", None).unwrap().method, "ValuePattern.SetValue");
        assert_eq!(pc.happened("text", "text"), ["a😀bc"]);
    }
}

#[test]
fn a_document_is_never_set_whole() {
    let pc = Pc::with(framework("XAML"));
    pc.type_into("Notes", "!", None).unwrap();
    assert_eq!(pc.happened("text", "text"), ["😀\n😀\nend!"]);
    assert!(!pc.sim.state().requests.iter().any(|request| matches!(request, Request::SetValue(_))));
}

#[test]
fn a_value_that_cannot_be_read_is_not_set_as_if_it_were_empty() {
    let pc = Pc::with(Quirks { value_fails: true, ..framework("XAML") });
    pc.type_into("Name", "c", None).unwrap();
    assert!(!pc.sim.state().requests.iter().any(|request| matches!(request, Request::SetValue(_))));
}

#[test]
fn notepad_is_given_more_than_one_character_by_pasting() {
    let pc = Pc::with(Quirks { field_class: Some("RichEditD2DPT"), ..Quirks::default() });
    let methods = [" of it", "!"].map(|text| pc.type_into("Notes", text, None).unwrap().method);
    assert_eq!(methods, ["paste", "SendInput"]);
    assert_eq!(pc.happened("text", "text"), ["😀\n😀\nend of it", "😀\n😀\nend of it!"]);
}

#[test]
fn the_caret_is_put_back_past_characters_that_count_double() {
    let pc = Pc::new();
    pc.type_into("Name", "c", None).unwrap();
    assert_eq!(pc.happened("text", "text"), ["a😀bc"]);
}

#[test]
fn nothing_is_sent_by_any_route_where_windows_would_drop_it() {
    type Change = fn(&mut State);
    let cases: [(Change, Code, &str); 3] = [
        (|state| state.quirks.elevated = true, Code::PermissionRequired, "administrator"),
        (|state| state.locked = true, Code::DesktopUnavailable, "locked"),
        (|state| state.secure_desktop = true, Code::DesktopUnavailable, "User Account Control"),
    ];
    for (change, code, word) in cases {
        let pc = Pc::new();
        let button = pc.find("Send");
        change(&mut pc.sim.state());
        for route in [None, Some(Route::AxSemantic), Some(Route::GlobalHid)] {
            let error = pc.act(button.clone(), click(), route).unwrap_err();
            assert_eq!(
                (error.code, error.delivered, error.message.contains(word)),
                (code, Delivered::No, true)
            );
        }
        let state = pc.sim.state();
        assert_eq!((state.sent.len(), state.requests.len()), (0, 0));
    }
}

#[test]
fn a_window_comes_forward_under_the_foreground_lock_or_nothing_is_typed() {
    let pc = Pc::with(Quirks { foreground_lock: true, ..Quirks::default() });
    pc.cover();
    pc.type_into("Name", "c", None).unwrap();
    pc.cover();
    pc.sim.state().quirks.menu_is_open_elsewhere = true;
    let error = pc.type_into("Name", "d", None).unwrap_err();
    assert_eq!((error.code, error.message.contains("refused")), (Code::FocusLost, true));
    assert_eq!(pc.happened("text", "text"), ["a😀bc"]);
}
