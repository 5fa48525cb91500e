//! Checks the state that an action should have brought about.

use super::Delivery;
use crate::outline::Quoted;
use crate::{Desktop, Handle, Look, Result, Scope, Snapshot, States, TextState};

/// How much of a field's text an error quotes.
const QUOTED: usize = 200;

#[derive(Debug, Clone)]
pub(super) enum Expectation {
    Toggled {
        handle: Handle,
        from: States,
    },
    Checked {
        handle: Handle,
        checked: bool,
    },
    /// Not every row can be selected, so one that is not contradicts nothing.
    MaybeSelected {
        handles: Vec<Handle>,
    },
    Number {
        handle: Handle,
        number: f64,
    },
    /// `head` ends with the typed text, and `tail` is what followed the caret.
    Text {
        handle: Handle,
        head: String,
        tail: String,
        protected: bool,
    },
    /// What was read back before the action's last step.
    Earlier(Evidence),
    /// What was read back while no other client could type.
    Met(Evidence),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ReadBack {
    /// The action has no state of its own to read, or its element has gone.
    Nothing,
    Confirmed(Evidence),
    /// Confirmed before the action's last step, whose own effect is still to come.
    ConfirmedEarlier(Evidence),
    Contradicted(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// The typed text was read from the screen, so it is no secret.
    PlainText,
    /// A state, or the length of a password.
    State,
}

impl Desktop {
    pub fn read_back(&self, look: &Look, before: &Snapshot, delivery: &Delivery) -> Result<ReadBack> {
        let deadline = look.deadline();
        let check_state = |handle, holds: &dyn Fn(States) -> bool| {
            Ok(match self.read_one(&before.family, handle, deadline)? {
                None => ReadBack::Nothing,
                Some(node) if holds(node.states) => ReadBack::Confirmed(Evidence::State),
                Some(_) => {
                    ReadBack::Contradicted("The control was clicked and its state did not change.".to_owned())
                }
            })
        };
        match &delivery.expectation {
            None => Ok(ReadBack::Nothing),
            Some(Expectation::Met(evidence)) => Ok(ReadBack::Confirmed(*evidence)),
            Some(Expectation::Earlier(evidence)) => Ok(ReadBack::ConfirmedEarlier(*evidence)),
            Some(Expectation::Checked { handle, checked }) => {
                check_state(handle, &|now| is_settled_as(now, *checked))
            }
            Some(Expectation::Toggled { handle, from }) => {
                check_state(handle, &|now| (now ^ *from).intersects(States::CHECKED | States::MIXED))
            }
            Some(Expectation::MaybeSelected { handles }) => {
                let nodes = self.backend.reader(&before.family, Scope::Known, deadline)?.read(handles)?;
                let selected = nodes.iter().flatten().any(|node| node.states.contains(States::SELECTED));
                Ok(if selected { ReadBack::Confirmed(Evidence::State) } else { ReadBack::Nothing })
            }
            Some(Expectation::Number { handle, number }) => {
                Ok(match self.backend.text_state(handle, deadline)? {
                    None => ReadBack::Nothing,
                    Some(state) if number_in(&state.text) == Some(*number) => {
                        ReadBack::Confirmed(Evidence::PlainText)
                    }
                    Some(state) => compare(&state, &number.to_string(), "", false),
                })
            }
            Some(Expectation::Text { handle, head, tail, protected }) => {
                let state = self.backend.text_state(handle, deadline)?;
                Ok(state.map_or(ReadBack::Nothing, |state| compare(&state, head, tail, *protected)))
            }
        }
    }
}

pub(super) fn is_settled_as(states: States, checked: bool) -> bool {
    states.contains(States::CHECKED) == checked && !states.contains(States::MIXED)
}

impl TextState {
    /// A field that completes what was typed selects the part that it added.
    pub(super) fn completes(&self, typed: &str) -> bool {
        let added = typed.chars().count()..self.text.chars().count();
        self.text.starts_with(typed) && !added.is_empty() && self.selection == added
    }
}

fn compare(state: &TextState, head: &str, tail: &str, protected: bool) -> ReadBack {
    let (found, expected) = (state.text.chars().count(), format!("{head}{tail}"));
    // Some password fields cannot be told from others until they hold something.
    if protected || found > 0 && state.text.chars().all(|c| c == '•') {
        // Some toolkits show one bullet for each UTF-16 unit.
        return if found == expected.chars().count() || found == expected.encode_utf16().count() {
            ReadBack::Confirmed(Evidence::State)
        } else {
            ReadBack::Contradicted(
                "The password field does not hold as many characters as were typed.".to_owned(),
            )
        };
    }
    if state.text == expected || tail.is_empty() && state.completes(head) {
        return ReadBack::Confirmed(Evidence::PlainText);
    }
    let agreed = state.text.chars().zip(expected.chars()).take_while(|(a, b)| a == b).count();
    let excerpt: String = state.text.chars().skip(agreed.saturating_sub(QUOTED / 2)).take(QUOTED).collect();
    ReadBack::Contradicted(format!("The field does not hold what was typed. It reads {}.", Quoted(&excerpt)))
}

/// A spin button dresses its number up: "8 MiB", "$8.00", "08".
fn number_in(text: &str) -> Option<f64> {
    let digits = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '-');
    digits.parse().or_else(|_| digits.replace(',', ".").parse()).ok()
}
