//! The controls that an action would press besides the one that it names, so that policy can judge them.

mod default_button;
mod shortcuts;

use serde::Serialize;

use crate::{Action, Chord, Desktop, Element, Key, Look, Modifiers, NamedKey, Query, Result, Role};
use crate::{States, Subject};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Likelihood {
    /// The toolkit tells nothing that would rule it out.
    Possible,
    /// Nothing rules it out, and nothing else explains the key.
    Suspected,
    /// It is one of a few.
    Likely,
    Certain,
}

struct Reach<'a> {
    desktop: &'a Desktop,
    look: &'a Look,
    subject: &'a Subject,
    found: Vec<(Subject, Likelihood)>,
}

impl Desktop {
    pub fn reach(
        &self,
        look: &Look,
        subject: &Subject,
        action: &Action,
    ) -> Result<Vec<(Subject, Likelihood)>> {
        let is_keyed = matches!(action, Action::Key { .. } | Action::Type { .. });
        let subject = &if is_keyed { subject.keyboard_part() } else { subject.clone() };
        let mut reach = Reach { desktop: self, look, subject, found: Vec::new() };
        match action {
            Action::Key { chord } => reach.keys(&[self.parse_chord(chord)?])?,
            Action::Type { text, submit, .. } => reach.text(text, *submit)?,
            Action::Scroll { .. } => reach.options()?,
            Action::Hover { .. } | Action::Reveal => {}
            _ => reach.pointer(action),
        }
        Ok(reach.found)
    }
}

pub(crate) fn is_command(chord: &Chord) -> bool {
    chord.modifiers.intersects(Modifiers::CTRL | Modifiers::ALT | Modifiers::META)
        || matches!(chord.key, Some(Key::Function(_)))
}

fn is_in_open_menu(element: &Element) -> bool {
    element.role.is_menu_item() && element.inner.floating && element.is_shown()
}

fn is_navigation(chord: &Chord) -> bool {
    use NamedKey::*;
    matches!(
        chord.key,
        None | Some(Key::Named(Left | Right | Up | Down | Home | End | PageUp | PageDown | Tab | Enter))
    )
}

impl Reach<'_> {
    /// A press goes to the control that holds the element, and runs through the menus that hold that.
    fn press(&mut self, subject: &Subject, likelihood: Likelihood) {
        let role = |at: usize| subject.snapshot.elements[at].role;
        let holders = subject.lineage().filter(|&at| role(at).is_pressable() || role(at).is_item());
        self.found.extend(holders.map(|at| (subject.at(Some(at)), likelihood)));
    }

    fn pointer(&mut self, action: &Action) {
        let subject = self.subject;
        self.press(subject, Likelihood::Certain);
        // The pointer would land on whatever is on top.
        let on_top = action.point().is_none().then(|| subject.aim().ok()).flatten();
        let on_top =
            on_top.and_then(|point| subject.snapshot.at(point)).filter(|&at| Some(at) != subject.index);
        self.press(&subject.at(on_top), Likelihood::Likely);
    }

    fn text(&mut self, text: &str, submit: bool) -> Result<()> {
        let enter = Chord::named(NamedKey::Enter);
        let takes_text = |e: &Element| e.takes_text() || matches!(e.role, Role::Grid);
        if self.subject.element().is_some_and(takes_text) && !self.is_menu_open() {
            return if submit || text.contains('\n') { self.keys(&[enter]) } else { Ok(()) };
        }
        // With no field to take it, each character is a key, and after a Tab the focus could be anywhere.
        if text.split_once('\t').is_some_and(|(_, rest)| submit || !rest.trim_matches('\t').is_empty()) {
            self.any_control(self.subject, Likelihood::Likely, |element| element.role.is_pressable());
        }
        let mut characters: Vec<char> = text.to_lowercase().chars().chain(submit.then_some('\n')).collect();
        characters.sort_unstable();
        characters.dedup();
        let key = |character| match character {
            '\n' => enter,
            ' ' => Chord::named(NamedKey::Space),
            _ => Chord { modifiers: Modifiers::empty(), key: Some(Key::Char(character)) },
        };
        self.keys(&characters.into_iter().map(key).collect::<Vec<_>>())
    }

    fn keys(&mut self, chords: &[Chord]) -> Result<()> {
        let (subject, has) = (self.subject, |key| chords.iter().find(|c| c.key == Some(Key::Named(key))));
        // An open menu takes the keys, whatever has the focus.
        let in_field = subject.element().is_some_and(Element::takes_text) && !self.is_menu_open();
        if !in_field && has(NamedKey::Enter).or(has(NamedKey::Space)).is_some() {
            self.press(subject, Likelihood::Certain);
            if !subject.element().is_some_and(is_in_open_menu) {
                self.any_control(subject, Likelihood::Likely, is_in_open_menu);
            }
            // A slow app has yet to say which control has the focus.
            if subject.index.is_none() && !self.is_menu_open() {
                self.any_control(subject, Likelihood::Suspected, |element| element.role.is_pressable());
            }
        }
        if let Some(enter) = has(NamedKey::Enter) {
            let keeps_it = subject.element().is_some_and(|element| {
                matches!(element.role, Role::Button | Role::Link)
                    || element.role.is_menu_item()
                    || element.states.contains(States::MULTILINE) && !is_command(enter)
            });
            if !keeps_it {
                self.default_button()?;
            }
        }
        if [NamedKey::Left, NamedKey::Right, NamedKey::Up, NamedKey::Down]
            .into_iter()
            .any(|key| has(key).is_some())
        {
            self.neighbours();
        }
        let turns = |chord: &Chord| match chord.key {
            Some(Key::Char(_)) => !in_field && !is_command(chord),
            Some(Key::Named(NamedKey::Up | NamedKey::Down | NamedKey::PageUp | NamedKey::PageDown)) => {
                !is_command(chord)
            }
            Some(Key::Named(NamedKey::Left | NamedKey::Right | NamedKey::Home | NamedKey::End)) => !in_field,
            _ => false,
        };
        if chords.iter().any(turns) {
            self.options()?;
        }
        let shortcuts = chords.iter().filter(|chord| is_command(chord) || !in_field && !is_navigation(chord));
        self.shortcuts(&shortcuts.copied().collect::<Vec<_>>(), in_field)
    }

    /// An arrow key checks the next radio button on either side, and wraps round.
    fn neighbours(&mut self) {
        let (subject, elements) = (self.subject, &self.subject.snapshot.elements);
        let Some(own) = subject.element().filter(|element| element.role == Role::Radio) else { return };
        let is_peer = |e: &&Element| {
            e.role == Role::Radio
                && e.inner.window == own.inner.window
                && !e.states.contains(States::DISABLED)
        };
        let peers: Vec<_> = elements.iter().filter(is_peer).map(|element| element.id).collect();
        let Some(at) = peers.iter().position(|&id| id == own.id) else { return };
        let beside = [1, peers.len() - 1].map(|step| peers[(at + step) % peers.len()]);
        self.any_control(subject, Likelihood::Suspected, |e| e.id != own.id && beside.contains(&e.id));
    }

    /// Keys and the wheel change the choice of a closed combo box.
    fn options(&mut self) -> Result<()> {
        let combobox = self.subject.combobox();
        let Some(combobox) = combobox.element().filter(|_| !self.is_menu_open()) else { return Ok(()) };
        let snapshot = self.desktop.observe(self.look, crate::Scope::Everything)?;
        let inside = snapshot.position_of(combobox.handle()).map_or(0..0, |at| snapshot.subtree(at));
        let all = Subject { snapshot, index: None };
        let is_option = |&at: &usize| {
            let role = all.snapshot.elements[at].role;
            role.is_item() || role.is_menu_item()
        };
        self.found.extend(inside.filter(is_option).map(|at| (all.at(Some(at)), Likelihood::Possible)));
        Ok(())
    }

    fn is_menu_open(&self) -> bool {
        self.subject.snapshot.elements.iter().any(is_in_open_menu)
    }

    fn is_in_page(&self) -> bool {
        self.subject.nearest(|element| element.role == Role::Document).is_some()
    }

    /// The target with its closed menus and, if `in_page`, the buttons that are scrolled away in its page.
    fn with_unseen_controls(&self, in_page: bool) -> Result<Subject> {
        let role = Some(if in_page { Role::Button } else { Role::MenuItem });
        let snapshot = self.desktop.search(self.look, &Query { role, ..Query::default() })?;
        let index = self.subject.element().and_then(|element| snapshot.position_of(element.handle()));
        Ok(Subject { snapshot, index })
    }

    /// Adds the controls that `wanted` accepts and no modal dialog is in front of. Says if there were any.
    fn any_control(
        &mut self,
        within: &Subject,
        likelihood: Likelihood,
        wanted: impl Fn(&Element) -> bool,
    ) -> bool {
        let (snapshot, before) = (&within.snapshot, self.found.len());
        let reachable = snapshot.reachable();
        for index in (0..snapshot.elements.len()).filter(|&index| reachable(index)) {
            let element = &snapshot.elements[index];
            if !element.states.contains(States::HIDDEN) && wanted(element) {
                self.press(&within.at(Some(index)), likelihood);
            }
        }
        self.found.len() > before
    }
}
