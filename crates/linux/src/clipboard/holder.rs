//! The holder process. It ends when something else is copied, or with the display.

use std::io::{Write, stdin, stdout};
use std::os::fd::AsFd;
use std::time::Duration;

use computer_use_core::{Deadline, Pid};
use x11rb::connection::Connection;

use super::fetch::{self, Form, UTF8_TARGETS};
use super::owner::Owner;
use super::{FETCHED, Order, READY};
use crate::x11::{Mailbox, XResult, client_pid, readable};

/// How long a paste that is under way may stall once the clipboard is no longer ours.
const LAST_TRANSFER_STALLS: Duration = Duration::from_secs(5);

pub fn hold_clipboard() {
    // Ctrl-C, or the closing of a terminal, is meant for the process that started this one.
    _ = rustix::process::setsid();
    if let Err(error) = hold() {
        say(&error.to_string());
    }
}

/// Nobody may be listening any more.
fn say(line: &str) {
    _ = writeln!(stdout(), "{line}");
}

fn hold() -> XResult<()> {
    let mut line = String::new();
    stdin().read_line(&mut line)?;
    let ((text, reader), mailbox): (Order, _) = (serde_json::from_str(&line)?, Mailbox::open()?);
    let mut forms = forms_of(&mailbox, &text)?;
    let earlier = reader.map(|_| fetch::everything(&mailbox, Deadline::default())).transpose()?;
    if earlier.is_some() {
        // Clipboard managers do not record what carries this.
        forms.push(form(&mailbox, "x-kde-passwordManagerHint", b"secret")?);
    }
    let mut owner = Owner::new(mailbox);
    owner.offer(forms)?;
    say(READY);
    if let Some((reader, earlier)) = reader.zip(earlier) {
        lend(&mut owner, reader)?;
        if owner.has_clipboard() {
            owner.offer(earlier)?;
        }
        say(READY);
    }
    while owner.has_clipboard() || owner.is_sending() {
        let limit = if owner.has_clipboard() { Duration::from_secs(3600) } else { LAST_TRANSFER_STALLS };
        match owner.mailbox.receive(limit, Some)? {
            Some(event) => drop(owner.hear(event)?),
            None if owner.has_clipboard() => {}
            None => break,
        }
    }
    // An app that is left without an answer may wait for ever.
    while let Some(event) = owner.mailbox.receive(Duration::ZERO, Some)? {
        owner.hear(event)?;
    }
    Ok(())
}

/// Serves the text until our input ends.
fn lend(owner: &mut Owner, reader: Pid) -> XResult<()> {
    let mut is_over = false;
    loop {
        while let Some(event) = owner.mailbox.connection.poll_for_event()? {
            if let Some(window) = owner.hear(event)?
                // The window may have gone already, and then it has no pid.
                && [reader, 0].contains(&client_pid(&owner.mailbox.connection, window)?)
            {
                say(FETCHED);
            }
        }
        if is_over {
            return Ok(());
        }
        owner.mailbox.connection.flush()?;
        is_over = readable(&[stdin().as_fd(), owner.mailbox.connection.stream().as_fd()], None)? == Some(0);
    }
}

fn form(mailbox: &Mailbox, name: &str, bytes: &[u8]) -> XResult<Form> {
    let target = mailbox.atom(name)?;
    Ok(Form { target, kind: target, format: 8, bytes: bytes.into() })
}

fn forms_of(mailbox: &Mailbox, text: &str) -> XResult<Vec<Form>> {
    let latin1: Option<Vec<u8>> = text.chars().map(|character| character.try_into().ok()).collect();
    let utf8 = UTF8_TARGETS.into_iter().chain(text.is_ascii().then_some("text/plain"));
    let utf8 = utf8.map(|name| form(mailbox, name, text.as_bytes()));
    utf8.chain(latin1.map(|bytes| form(mailbox, "STRING", &bytes))).collect()
}
