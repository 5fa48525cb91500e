//! Keys, and the focus that decides where they go.

use super::{Courier, Delivery};
use crate::{Button, Chord, Code, Element, Error, Input, Modifiers, NamedKey, Result, Semantic, States};

impl Courier<'_> {
    pub(super) fn press_key(&mut self, chord: Chord) -> Result<Delivery> {
        self.require_judged_focus(&Input::Chord(chord))?;
        self.subject = self.subject.keyboard_part();
        self.focus_element(&Input::Chord(chord))?;
        if chord == Chord::named(NamedKey::Enter) {
            self.wait_for_default_button()?;
        }
        self.send(&Input::Chord(chord))
    }

    /// A dialog enables its button a moment after its field is filled in, and ignores Enter until then.
    fn wait_for_default_button(&self) -> Result<()> {
        let (snapshot, window) = (&self.subject.snapshot, self.subject.window()?.id);
        let is_default = |e: &&Element| e.states.contains(States::DEFAULT) && e.inner.window == Some(window);
        let Some(button) = snapshot.elements.iter().find(is_default) else { return Ok(()) };
        let is_ready = || {
            let node = self.desktop.read_one(&snapshot.family, button.handle(), self.deadline())?;
            Ok(node.is_none_or(|node| !node.states.contains(States::DISABLED)))
        };
        self.wait_until(is_ready).map(drop)
    }

    /// A window shows no focused element while another client has the keyboard. If one appears once
    /// it is ours, policy has not seen it, so the caller must start again, aimed at `details.focus`.
    pub(super) fn require_judged_focus(&mut self, keys: &Input) -> Result<()> {
        let waited = self.input_lock.as_ref().is_some_and(|turn| turn.waited);
        let was_away = waited || !self.subject.window()?.active;
        let has_tree = self.subject.snapshot.elements.len() > 1;
        if self.subject.index.is_some() || !has_tree || !was_away || self.has_begun.get() {
            return Ok(());
        }
        self.take_keyboard(self.route_for(keys)?)?;
        let (window, mut found) = (self.subject.window()?.id, None);
        self.wait_until(|| {
            let snapshot = self.desktop.observe_cached(self.look)?;
            let focused = snapshot.focused().map(|at| &snapshot.elements[at]);
            found = focused.filter(|element| element.inner.window == Some(window)).map(|element| element.id);
            Ok(found.is_some())
        })?;
        let Some(id) = found else { return Ok(()) };
        let error = Error::new(Code::StaleRef, "The focus moved just before the action. Observe it again.");
        Err(self.outdated(error.detail("focus", id.to_string())))
    }

    /// Makes sure that keys will reach the subject's element.
    pub(super) fn focus_element(&mut self, keys: &Input) -> Result<()> {
        let route = self.route_for(keys)?;
        self.take_keyboard(route)?;
        let Some(element) = self.subject.element().cloned() else { return Ok(()) };
        if element.states.contains(States::FOCUSED) && !element.takes_text() {
            return Ok(());
        }
        let has_focus = |courier: &Self| {
            let node = courier.desktop.read_one(
                &courier.subject.snapshot.family,
                element.handle(),
                courier.deadline(),
            )?;
            if node.is_some_and(|node| node.states.contains(States::FOCUSED)) {
                return Ok(true);
            }
            // A document or a cell passes the focus on to a paragraph inside it.
            let now = courier.desktop.observe_cached(courier.look)?;
            let inside = now.position_of(element.handle()).map(|index| now.subtree(index));
            Ok(inside.zip(now.focused()).is_some_and(|(inside, focused)| inside.contains(&focused)))
        };
        if has_focus(self)? {
            return Ok(());
        }
        let is_key_for_field = element.takes_text() && matches!(keys, Input::Chord(_));
        let text = if is_key_for_field { self.text_state(&element)? } else { None };
        if self.prepare(&element, &Semantic::Focus)? && self.wait_until(|| has_focus(self))? {
            // Some toolkits have now selected all of the text, which the key would replace.
            let caret = text.map(|text| text.selection.end..text.selection.end);
            return caret.map_or(Ok(()), |caret| self.unselect(&element, &caret).map(drop));
        }
        if element.takes_text() {
            self.send(&Input::Click {
                at: self.aim()?,
                button: Button::Left,
                count: 1,
                modifiers: Modifiers::empty(),
            })?;
            if self.wait_until(|| has_focus(self))? {
                // The click has moved the caret, and the key is meant for where it was.
                let back = text.map(|text| Semantic::PlaceCaret(text.selection.end));
                return back.map_or(Ok(()), |back| self.prepare(&element, &back).map(drop));
            }
        }
        Err(Error::new(Code::FocusLost, format!("{element} would not take the focus, so no keys were sent.")))
    }
}
