//! Text, by an edit or by keys.

mod completion;

use std::ops::Range;

use super::read_back::{Expectation, ReadBack};
use super::{Courier, Delivery};
use crate::{Chord, Code, Delivered, Element, Error, Input, Key, NamedKey, Result, Role};
use crate::{Semantic, States, TextState};

fn invalid(message: String) -> Error {
    Error::new(Code::InvalidActionInput, message)
}

impl Courier<'_> {
    pub(super) fn type_text(&mut self, text: &str, replace: bool, mut submit: bool) -> Result<Delivery> {
        let text = text.replace("\r\n", "\n");
        if let Some(control) = text.chars().find(|c| c.is_control() && !matches!(c, '\n' | '\t')) {
            return Err(invalid(format!(
                "The text holds the control character {control:?}. Use `key` for keys."
            )));
        }
        // An edit by any route waits its turn, or it could land in the middle of another client's keys.
        self.take_turn()?;
        self.require_judged_focus(&Input::Text(&text))?;
        if self.sheet().is_some() {
            return self.type_in_sheet(&text, submit);
        }
        let mut text = text.as_str();
        self.subject = self.subject.keyboard_part();
        self.enter_paragraph(text, replace)?;
        let field = self.text_field(replace)?;
        if let Some(field) = field.as_ref().filter(|field| !field.states.contains(States::MULTILINE)) {
            if let Some(line) = text.strip_suffix('\n') {
                (text, submit) = (line, true);
            }
            if text.contains('\n') {
                return Err(invalid(format!("{field} holds one line, and the text has several.")));
            }
        }
        let enter = Chord::named(NamedKey::Enter);
        if submit {
            // Refused now, or the text would be left typed and not submitted.
            self.route_for(&Input::Chord(enter))?;
        }
        let delivery = match &field {
            Some(field) => self.edit(field, text, replace)?,
            None if self.desktop.backend.misreads_keys(self.subject.window()?, text) => {
                self.require_pasteable(None, text)?;
                self.focus_element(&Input::Text(text))?;
                self.paste(None, text)?
            }
            None => {
                self.focus_element(&Input::Text(text))?;
                self.send(&Input::Text(text))?
            }
        };
        // It is read back before the next client types, and before Enter, which often clears the field.
        let outcome =
            self.await_typed(field.as_ref(), &delivery).and_then(|outcome| match self.leave_spinner()? {
                true => self.await_typed(field.as_ref(), &delivery),
                false => Ok(outcome),
            });
        if !submit {
            return Ok(match outcome {
                Ok(ReadBack::Confirmed(by)) => {
                    Delivery { expectation: Some(Expectation::Met(by)), ..delivery }
                }
                _ => delivery,
            });
        }
        let revealed = self.desktop.observe_cached(self.look).ok();
        let submitted = outcome.and_then(|outcome| match outcome {
            ReadBack::Contradicted(why) => {
                Err(Error::new(Code::VerificationFailed, format!("{why} It was not submitted.")))
            }
            ReadBack::Confirmed(by) => {
                self.drop_completion(&delivery)?;
                self.press_key(enter).map(|_| Some(Expectation::Earlier(by)))
            }
            _ => self.press_key(enter).map(|_| None),
        });
        let expectation = submitted.map_err(|error| error.delivered(Delivered::Yes))?;
        Ok(Delivery { expectation, revealed, ..delivery })
    }

    /// Swing's spinner takes the text of its field for its value only as the focus leaves that.
    fn leave_spinner(&self) -> Result<bool> {
        let snapshot = &self.subject.snapshot;
        let Some(field) = self.subject.element().filter(|element| element.role == Role::Textbox) else {
            return Ok(false);
        };
        let is_spinner =
            |holder: &&Element| holder.role == Role::SpinButton && !holder.states.contains(States::EDITABLE);
        let Some(spinner) = field.inner.parent.map(|at| &snapshot.elements[at]).filter(is_spinner) else {
            return Ok(false);
        };
        let has_left = || {
            let node = self.desktop.read_one(&snapshot.family, field.handle(), self.deadline())?;
            Ok(node.is_none_or(|node| !node.states.contains(States::FOCUSED)))
        };
        Ok(self.prepare(spinner, &Semantic::Focus)? && self.wait_until(has_left)?)
    }

    /// The field to edit, or `None` for something that only takes keys, such as a sheet or a canvas.
    fn text_field(&self, replace: bool) -> Result<Option<Element>> {
        match self.subject.element() {
            // A calculator's display is read-only and has the focus, and the app takes the keys.
            Some(element) if element.states.contains(States::READONLY | States::FOCUSED) && !replace => {
                Ok(None)
            }
            Some(element) if element.takes_text() && element.states.contains(States::READONLY) => {
                let snapshot = &self.subject.snapshot;
                let mut inside = snapshot.subtree(self.subject.index.unwrap_or_default()).skip(1);
                Err(match inside.find(|&at| snapshot.elements[at].role == Role::SpinButton) {
                    Some(at) => invalid(format!(
                        "{element} is made of parts. Type into each, from {}.",
                        snapshot.elements[at]
                    )),
                    None => Error::new(Code::ElementDisabled, format!("{element} is read-only.")),
                })
            }
            // Typing in a sheet replaces the cell, with no caret to insert at.
            Some(element) if matches!(element.role, Role::Cell | Role::Grid) => Ok(None),
            Some(element) if element.takes_text() => Ok(Some(element.clone())),
            // A space in the text would press it.
            Some(element) if element.role.is_pressable() || element.role == Role::Text => {
                Err(invalid(format!("{element} does not take text. Name a text field.")))
            }
            _ if replace => Err(invalid("--replace needs a text field. Name one.".to_owned())),
            _ => Ok(None),
        }
    }

    pub(super) fn text_state(&self, field: &Element) -> Result<Option<TextState>> {
        self.desktop.backend.text_state(field.handle(), self.deadline())
    }

    fn edit(&mut self, field: &Element, text: &str, replace: bool) -> Result<Delivery> {
        // A selection in a field without focus is left over, and typing must not wipe it.
        let focused = field.states.contains(States::FOCUSED);
        let mut caret = None;
        let plan = self.text_state(field)?.map(|TextState { text: old, selection }| {
            let own = caret.insert(if focused { selection } else { selection.end..selection.end });
            let range = if replace { 0..old.chars().count() } else { own.clone() };
            (old, range)
        });
        // A selection in a document may run over many paragraphs, and a line break starts a new one.
        let leaves_paragraph =
            text.contains('\n') || !replace && plan.as_ref().is_some_and(|(_, range)| !range.is_empty());
        if field.role.is_paragraph() && leaves_paragraph {
            if replace {
                return Err(invalid(format!("{field} is one paragraph, and --replace was given several.")));
            }
            return self.type_across_paragraphs(field, text);
        }
        let semantic = match &plan {
            Some((old, range)) => {
                self.try_semantic(&Semantic::Edit { old, range: range.clone(), text }, &Input::Text(text))?
            }
            None => None,
        };
        let delivery = match semantic {
            Some(delivery) => delivery,
            None => self
                .edit_by_keys(field, text, replace, plan.as_ref().map(|(_, range)| range))
                .map_err(|error| self.leaving_unselected(field, caret, error))?,
        };
        let handle = field.handle().clone();
        let expectation = plan.map(|(old, range)| {
            let head: String = old.chars().take(range.start).chain(text.chars()).collect();
            let tail: String = old.chars().skip(range.end).collect();
            match (field.role == Role::SpinButton).then(|| format!("{head}{tail}").parse()) {
                Some(Ok(number)) => Expectation::Number { handle, number },
                _ => Expectation::Text {
                    handle,
                    head,
                    tail,
                    protected: field.states.contains(States::PROTECTED),
                },
            }
        });
        Ok(Delivery { expectation, ..delivery })
    }

    fn edit_by_keys(
        &mut self,
        field: &Element,
        text: &str,
        replace: bool,
        range: Option<&Range<usize>>,
    ) -> Result<Delivery> {
        let backend = &self.desktop.backend;
        let is_garbled = text.chars().nth(1).is_some() && backend.garbles_keys(field.handle())
            || backend.misreads_keys(self.subject.window()?, text);
        // Tab would leave the field, or indent a whole selection.
        let by_keys = !text.contains('\t') && !is_garbled;
        if !by_keys {
            self.require_pasteable(Some(field), text)?;
        }
        self.focus_element(&Input::Text(text))?;
        if replace && field.role.is_paragraph() {
            return Err(Error::new(
                Code::Unsupported,
                "Keys can replace only the whole document, not one paragraph.",
            ));
        }
        if replace {
            let modifiers = self.desktop.backend.command_modifier();
            self.send(&Input::Chord(Chord { modifiers, key: Some(Key::Char('a')) }))?;
            if text.is_empty() {
                return self.send(&Input::Chord(Chord::named(NamedKey::Backspace)));
            }
            if !by_keys {
                // Or the selecting would be taken for the paste.
                let is_selected = |state: TextState| state.text.is_empty() || !state.selection.is_empty();
                self.wait_until(|| Ok(self.text_state(field)?.is_none_or(is_selected)))?;
            }
        } else if let Some(range) = range {
            // Taking focus selects all the text in some toolkits.
            let in_place = || Ok(self.text_state(field)?.is_none_or(|state| state.selection == *range));
            let placed = in_place()?
                || self.prepare(field, &Semantic::PlaceCaret(range.end))? && self.wait_until(in_place)?;
            if !placed {
                return Err(Error::new(
                    Code::ActionFailed,
                    format!("The caret could not be placed in {field}."),
                ));
            }
        }
        if by_keys { self.send(&Input::Text(text)) } else { self.paste(Some(field), text) }
    }

    /// Waits for the field to hold the text, for as long as the app is still working through the keys.
    fn await_typed(&self, field: Option<&Element>, delivery: &Delivery) -> Result<ReadBack> {
        let (mut outcome, mut last) = (ReadBack::Nothing, None);
        let Some(field) = field else { return Ok(outcome) };
        let deadline = self.deadline();
        while !self.wait_until(|| {
            outcome = self.desktop.read_back(self.look, &self.subject.snapshot, delivery)?;
            Ok(!matches!(outcome, ReadBack::Contradicted(_)))
        })? {
            let now = Some(self.text_state(field)?);
            if now == last || deadline.expired() {
                break;
            }
            last = now;
        }
        Ok(outcome)
    }
}
