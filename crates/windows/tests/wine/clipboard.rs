use computer_use_core::{Backend, Deadline};

use crate::fixture::Fixture;

#[test]
fn text_crosses_the_clipboard_both_ways() {
    let app = Fixture::start("Clipboard", 100);
    app.backend.set_clipboard_text("héllo 🦆").unwrap();
    app.key("ctrl+v");
    app.until("text héllo 🦆");
    app.key("f5");
    app.until("copied");
    assert_eq!(app.backend.clipboard_text(Deadline::default()).unwrap().as_deref(), Some("earlier"));
}

#[test]
fn a_loan_is_pasted_and_every_format_is_put_back() {
    let app = Fixture::start("Loan", 100);
    app.key("f5");
    app.until("copied");
    let loan = app.backend.lend_clipboard("a\tb\nc", app.pid()).unwrap();
    app.key("ctrl+v");
    app.until("text a\tb<>c");
    loan.give_back().unwrap();
    app.key("f6");
    assert_eq!(app.until("clipboard ").last().unwrap(), "clipboard private earlier 2");
}

#[test]
fn what_is_copied_during_a_loan_is_kept() {
    let app = Fixture::start("Overtaken", 100);
    app.backend.set_clipboard_text("oldest").unwrap();
    let loan = app.backend.lend_clipboard("lent", app.pid()).unwrap();
    app.key("f5");
    app.until("copied");
    loan.give_back().unwrap();
    app.key("f6");
    assert_eq!(app.until("clipboard ").last().unwrap(), "clipboard private earlier 2");
}
