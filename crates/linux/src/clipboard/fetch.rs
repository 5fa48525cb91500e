//! Asks the clipboard's owner for its contents.

use computer_use_core::{Code, Deadline, Error, Result};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, GetPropertyReply, Property};
use x11rb::{CURRENT_TIME, NONE};

use crate::x11::{Mailbox, XResult, attempt};

/// In the order in which they are preferred.
pub(super) const UTF8_TARGETS: [&str; 2] = ["UTF8_STRING", "text/plain;charset=utf-8"];
/// These are about the transfer, have an effect on the owner, or name something that goes when it does.
const NOT_CONTENTS: [&str; 10] = [
    "TARGETS",
    "MULTIPLE",
    "TIMESTAMP",
    "SAVE_TARGETS",
    "DELETE",
    "INSERT_SELECTION",
    "INSERT_PROPERTY",
    "PIXMAP",
    "BITMAP",
    "DRAWABLE",
];
const MAX_BYTES: usize = 256 << 20;

/// The contents in one form.
#[derive(Clone)]
pub(super) struct Form {
    pub target: Atom,
    pub kind: Atom,
    /// Bits to an item.
    pub format: u8,
    pub bytes: std::rc::Rc<[u8]>,
}

pub(crate) fn text(deadline: Deadline) -> Result<Option<String>> {
    attempt(|| {
        let mailbox = Mailbox::open()?;
        let offered = targets(&mailbox, deadline)?;
        for name in UTF8_TARGETS.into_iter().chain(["STRING", "text/plain"]) {
            let target = mailbox.atom(name)?;
            if offered.as_ref().is_none_or(|offered| offered.contains(&target))
                && let Some(form) = fetch(&mailbox, target, deadline)?
            {
                return Ok(Some(match name {
                    "STRING" => form.bytes.iter().copied().map(char::from).collect(),
                    _ => String::from_utf8_lossy(&form.bytes).into_owned(),
                }));
            }
        }
        Ok(None)
    })
}

/// Every form that the owner gives.
pub(super) fn everything(mailbox: &Mailbox, deadline: Deadline) -> XResult<Vec<Form>> {
    let mut done = NOT_CONTENTS.iter().map(|name| mailbox.atom(name)).collect::<XResult<Vec<_>>>()?;
    let plain = vec![mailbox.atom(UTF8_TARGETS[0])?, AtomEnum::STRING.into()];
    // An owner may take a while to encode a big image in each of its formats.
    let (deadline, mut forms) = (Deadline::after(deadline.remaining()), Vec::<Form>::new());
    for target in targets(mailbox, deadline)?.unwrap_or(plain) {
        if target != NONE && !done.contains(&target) {
            done.push(target);
            forms.extend(fetch(mailbox, target, deadline)?);
            require_small(forms.iter().map(|form| form.bytes.len()).sum())?;
        }
    }
    Ok(forms)
}

fn require_small(bytes: usize) -> Result<()> {
    let too_big =
        || Error::new(Code::Unsupported, "The clipboard holds over 256 MB. Copy something smaller.");
    (bytes <= MAX_BYTES).then_some(()).ok_or_else(too_big)
}

fn targets(mailbox: &Mailbox, deadline: Deadline) -> XResult<Option<Vec<Atom>>> {
    let list = fetch(mailbox, mailbox.atom("TARGETS")?, deadline)?.filter(|list| list.format == 32);
    Ok(list.map(|list| list.bytes.as_chunks().0.iter().copied().map(Atom::from_ne_bytes).collect()))
}

/// `None` if there is no owner, or it declines.
fn fetch(mailbox: &Mailbox, target: Atom, deadline: Deadline) -> XResult<Option<Form>> {
    let (Mailbox { connection, window }, slot) = (mailbox, mailbox.atom("_COMPUTER_USE_CLIPBOARD")?);
    let silent = || Error::new(Code::AppUnresponsive, "The app that owns the clipboard is not answering.");
    let take = || -> XResult<GetPropertyReply> {
        Ok(connection.get_property(true, *window, slot, AtomEnum::ANY, 0, u32::MAX / 4)?.reply()?)
    };
    connection.convert_selection(*window, mailbox.atom("CLIPBOARD")?, target, slot, CURRENT_TIME)?;
    let answer = mailbox.receive(deadline.patience(), |event| match event {
        Event::SelectionNotify(answer) => Some(answer.property),
        _ => None,
    })?;
    if answer.ok_or_else(silent)? == NONE {
        return Ok(None);
    }
    let mut part = take()?;
    let mut bytes = std::mem::take(&mut part.value);
    if part.type_ == mailbox.atom("INCR")? {
        bytes.clear();
        loop {
            let is_next = |event| matches!(event, Event::PropertyNotify(news) if (news.atom, news.state) == (slot, Property::NEW_VALUE));
            mailbox.receive(deadline.patience(), |event| is_next(event).then_some(()))?.ok_or_else(silent)?;
            part = take()?;
            if part.value.is_empty() && part.type_ != NONE {
                break;
            }
            bytes.append(&mut part.value);
            require_small(bytes.len())?;
        }
    }
    Ok((part.type_ != NONE).then(|| Form {
        target,
        kind: part.type_,
        format: part.format,
        bytes: bytes.into(),
    }))
}
