//! Owns the clipboard and answers those who paste, as the ICCCM lays down.

use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    self, Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, PropMode,
};
use x11rb::protocol::xproto::{
    Property, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent,
};
use x11rb::wrapper::ConnectionExt as _;

use super::fetch::Form;
use crate::events::server_time;
use crate::x11::{Mailbox, XResult};

/// More than this goes in parts. It fits in a request on any server.
const PART: usize = 200_000;

struct Transfer {
    to: (xproto::Window, Atom),
    form: Form,
    sent: usize,
}

pub(super) struct Owner {
    pub mailbox: Mailbox,
    /// Empty once the clipboard is no longer ours.
    forms: Vec<Form>,
    since: u32,
    transfers: Vec<Transfer>,
}

impl Owner {
    pub fn new(mailbox: Mailbox) -> Self {
        Self { mailbox, forms: Vec::new(), since: 0, transfers: Vec::new() }
    }

    /// With no forms, the clipboard is emptied.
    pub fn offer(&mut self, forms: Vec<Form>) -> XResult<()> {
        let (Mailbox { connection, window }, clipboard) = (&self.mailbox, self.mailbox.atom("CLIPBOARD")?);
        self.since = {
            // On a connection of its own, so that no request to us is passed over.
            let clock = Mailbox::open()?;
            server_time(&clock.connection, clock.window)?
        };
        connection
            .set_selection_owner(if forms.is_empty() { NONE } else { *window }, clipboard, self.since)?
            .check()?;
        self.forms = forms;
        Ok(())
    }

    pub fn has_clipboard(&self) -> bool {
        !self.forms.is_empty()
    }

    pub fn is_sending(&self) -> bool {
        !self.transfers.is_empty()
    }

    /// Returns the window that has now been given the contents, if one has.
    pub fn hear(&mut self, event: Event) -> XResult<Option<xproto::Window>> {
        match event {
            Event::SelectionRequest(request) => return self.answer(request),
            Event::SelectionClear(_) => self.forms.clear(),
            Event::DestroyNotify(gone) => self.transfers.retain(|transfer| transfer.to.0 != gone.window),
            Event::PropertyNotify(news) if news.state == Property::DELETE => {
                if let Some(index) =
                    self.transfers.iter().position(|sent| sent.to == (news.window, news.atom))
                {
                    let Transfer { to, form, sent } = self.transfers.swap_remove(index);
                    let end = form.bytes.len().min(sent + PART);
                    self.put(to, &form, &form.bytes[sent..end])?;
                    if sent == end {
                        return Ok(Some(to.0));
                    }
                    self.transfers.push(Transfer { to, form, sent: end });
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn put(&self, (window, slot): (xproto::Window, Atom), form: &Form, bytes: &[u8]) -> XResult<()> {
        let items = (bytes.len() * 8 / usize::from(form.format)) as u32;
        self.mailbox.connection.change_property(
            PropMode::REPLACE,
            window,
            slot,
            form.kind,
            form.format,
            items,
            bytes,
        )?;
        Ok(())
    }

    fn answer(&mut self, request: SelectionRequestEvent) -> XResult<Option<xproto::Window>> {
        let SelectionRequestEvent { requestor, selection, target, time, .. } = request;
        let (connection, mut given) = (&self.mailbox.connection, None);
        let mut property = if request.property == NONE { target } else { request.property };
        let put_words = |kind: Atom, words: &[u32]| {
            connection.change_property32(PropMode::REPLACE, requestor, property, kind, words).map(drop)
        };
        let (targets, timestamp) = (self.mailbox.atom("TARGETS")?, self.mailbox.atom("TIMESTAMP")?);
        match self.forms.iter().find(|form| form.target == target) {
            Some(form) if form.bytes.len() <= PART => {
                self.put((requestor, property), form, &form.bytes)?;
                given = Some(requestor);
            }
            Some(form) => {
                let listen = EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY;
                connection.change_window_attributes(
                    requestor,
                    &ChangeWindowAttributesAux::new().event_mask(listen),
                )?;
                put_words(self.mailbox.atom("INCR")?, &[form.bytes.len() as u32])?;
                self.transfers.retain(|transfer| transfer.to != (requestor, property));
                self.transfers.push(Transfer { to: (requestor, property), form: form.clone(), sent: 0 });
            }
            None if target == targets => {
                let all = [targets, timestamp].into_iter().chain(self.forms.iter().map(|form| form.target));
                put_words(AtomEnum::ATOM.into(), &all.collect::<Vec<_>>())?;
            }
            None if target == timestamp => put_words(AtomEnum::INTEGER.into(), &[self.since])?,
            None => property = NONE,
        }
        let response_type = SELECTION_NOTIFY_EVENT;
        let answer =
            SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        connection.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
        connection.flush()?;
        Ok(given)
    }
}
