//! Pasting, for text that keys cannot give.

use super::{Courier, Delivery};
use crate::{Changes, Chord, Code, Delivered, Element, Error, Input, Key, Result, States, TextState};

fn beyond_keys(field: Option<&Element>) -> String {
    format!("Keys cannot give {} this text", field.map_or("the window".to_owned(), ToString::to_string))
}

impl Courier<'_> {
    /// Clipboard managers keep what they see, so a password never goes there.
    pub(super) fn require_pasteable(&self, field: Option<&Element>, text: &str) -> Result<()> {
        let is_masked = |state: TextState| !state.text.is_empty() && state.text.chars().all(|c| c == '•');
        let is_secret = self.desktop.masked(text.to_owned()) != text;
        if is_secret
            || field.is_some_and(|field| field.states.contains(States::PROTECTED))
            || self.text_of(field)?.is_some_and(is_masked)
        {
            let message = format!("{}, and a password is never pasted.", beyond_keys(field));
            return Err(Error::new(Code::Unsupported, message));
        }
        Ok(())
    }

    fn text_of(&self, field: Option<&Element>) -> Result<Option<TextState>> {
        field.map_or(Ok(None), |field| self.text_state(field))
    }

    /// With no field, any change in the window is taken for the text's arrival.
    pub(super) fn paste(&mut self, field: Option<&Element>, text: &str) -> Result<Delivery> {
        let backend = &self.desktop.backend;
        let chord = Chord { modifiers: backend.command_modifier(), key: Some(Key::Char('v')) };
        let (before, seen) = (self.text_of(field)?, self.desktop.observe_cached(self.look)?);
        let mut loan = backend.lend_clipboard(text, self.look.target.pid)?;
        let outcome = self.send(&Input::Chord(chord)).and_then(|delivery| {
            // An app that came for the text after it had gone would paste what the user had copied.
            let taken =
                backend.activity().until(self.look.target.pid, self.deadline().remaining(), || {
                    // A browser fetches the text more than once for one paste, so only its arrival tells.
                    let has_arrived = || match before {
                        Some(_) => self.text_of(field).is_ok_and(|now| now != before),
                        None => (self.desktop.observe_cached(self.look))
                            .is_ok_and(|now| Changes::between(&seen, &now).significant),
                    };
                    Ok(loan.was_fetched() != Some(false) && has_arrived())
                })?;
            if !taken && loan.was_fetched() != Some(true) {
                let message = format!("{}, and it did not take a paste.", beyond_keys(field));
                return Err(Error::new(Code::ActionFailed, message).delivered(Delivered::Unknown));
            }
            Ok(Delivery { method: "paste", ..delivery })
        });
        let restored = loan.give_back().map_err(|error| error.delivered(Delivered::Yes));
        outcome.and_then(|delivery| restored.map(|()| delivery))
    }
}
