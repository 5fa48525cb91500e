//! Fields that complete what is typed. Enter would accept that, and go to another address or file than was given.

use crate::deliver::read_back::Expectation;
use crate::deliver::{Courier, Delivery};
use crate::{Chord, Code, Error, Input, NamedKey, Result, Role, TextState};

impl Courier<'_> {
    pub(super) fn drop_completion(&mut self, delivery: &Delivery) -> Result<()> {
        let Some(Expectation::Text { handle, head, tail, protected: false }) = &delivery.expectation else {
            return Ok(());
        };
        if !tail.is_empty() || head.is_empty() {
            return Ok(());
        }
        let holds = |courier: &Self, test: &dyn Fn(TextState) -> bool| {
            Ok(courier.desktop.backend.text_state(handle, courier.deadline())?.is_some_and(test))
        };
        let mut key = holds(self, &|state| state.completes(head))?.then_some(NamedKey::Delete);
        if self.completes_late() {
            // Nothing is completed after a deletion, so a space is typed to be deleted.
            self.send(&Input::Text(" "))?;
            let spaced = format!("{head} ");
            if self.wait_until(|| holds(self, &|state| state.text.starts_with(&spaced)))? {
                key = Some(NamedKey::Backspace);
            }
        } else if key.is_none() {
            return Ok(());
        }
        if let Some(key) = key {
            self.press_key(Chord::named(key))?;
        }
        if self.wait_until(|| holds(self, &|state| state.text == *head))? {
            return Ok(());
        }
        Err(Error::new(
            Code::VerificationFailed,
            "The field went on completing the text. It was not submitted.",
        ))
    }

    /// An address bar looks its completion up, and may add it at any moment, even after Enter.
    fn completes_late(&self) -> bool {
        let snapshot = &self.subject.snapshot;
        self.subject
            .index
            .is_some_and(|at| snapshot.elements[at].role == Role::Combobox && !snapshot.is_in_page(at))
    }
}
