//! The button that Enter presses from a field.

use super::{Likelihood, Reach};
use crate::{Element, Result, Role, States, Subject};

impl Reach<'_> {
    /// It may be disabled now and not by the time that Enter is pressed.
    pub(super) fn default_button(&mut self) -> Result<()> {
        let (subject, window) = (self.subject, self.subject.window()?.id);
        let is_button = |e: &Element| e.role == Role::Button && e.inner.window == Some(window);
        let is_default = |e: &Element| is_button(e) && e.states.contains(States::DEFAULT);
        let among = |within: &Subject, holder: Option<usize>, wanted: &dyn Fn(&Element) -> bool| -> Vec<_> {
            let snapshot = &within.snapshot;
            let elements =
                &snapshot.elements[holder.map_or(0..snapshot.elements.len(), |at| snapshot.subtree(at))];
            elements.iter().filter(|element| wanted(element)).map(|element| element.id).collect()
        };
        // In a page each form has one, perhaps scrolled away, and a form need not be in the tree.
        let all = if self.is_in_page() { self.with_unseen_controls(true)? } else { subject.clone() };
        let form = subject.nearest(|element| element.role == Role::Form);
        let defaults = among(
            &all,
            form.and_then(|at| all.snapshot.position(subject.snapshot.elements[at].id)),
            &is_default,
        );
        let likelihood = if defaults.len() == 1 { Likelihood::Certain } else { Likelihood::Likely };
        if self.any_control(&all, likelihood, |element| defaults.contains(&element.id)) {
            return Ok(());
        }
        let buttons = among(subject, subject.dialog(), &is_button);
        let first: Vec<_> =
            subject.snapshot.elements.iter().filter(|element| is_button(element)).take(1).collect();
        if subject.dialog().is_some() {
            self.any_control(subject, Likelihood::Likely, |element| buttons.contains(&element.id));
        } else if self.shortcuts_of(&first)?.contains(&None) {
            let in_field = subject.element().is_some_and(Element::takes_text);
            self.any_control(
                subject,
                if in_field { Likelihood::Suspected } else { Likelihood::Possible },
                is_button,
            );
        }
        Ok(())
    }
}
