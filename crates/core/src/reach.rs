//! The controls that an action would press besides the one that it names, so that policy can judge them.

use serde::Serialize;

use crate::names::fold;
use crate::{
    Action, Chord, Desktop, Element, Key, Look, Modifiers, NamedKey, Query, Result, Role, Shortcuts,
};
use crate::{States, Subject, untold};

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

    /// It may be disabled now and not by the time that Enter is pressed.
    fn default_button(&mut self) -> Result<()> {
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

    fn shortcuts_of(&self, controls: &[&Element]) -> Result<Vec<Option<Shortcuts>>> {
        let handles: Vec<_> = controls.iter().map(|control| control.handle().clone()).collect();
        self.desktop.backend.shortcuts(&handles, self.look.deadline())
    }

    fn shortcuts(&mut self, chords: &[Chord], in_field: bool) -> Result<()> {
        if chords.is_empty() {
            return Ok(());
        }
        let has_alt = chords.iter().any(|chord| chord.modifiers.contains(Modifiers::ALT));
        let (visible, all) = (self.subject.clone(), self.with_unseen_controls(has_alt && self.is_in_page())?);
        let (mut doubts, mut is_claimed) = (Vec::new(), false);
        for within in [&visible, &all] {
            let (elements, reachable) = (&within.snapshot.elements, within.snapshot.reachable());
            let is_new = |element: &Element| std::ptr::eq(within, &visible) == element.is_shown();
            let indexes: Vec<_> = (0..elements.len())
                .filter(|&at| elements[at].role.is_pressable() && is_new(&elements[at]) && reachable(at))
                .collect();
            let shortcuts =
                self.shortcuts_of(&indexes.iter().map(|&at| &elements[at]).collect::<Vec<_>>())?;
            for (&index, shortcuts) in indexes.iter().zip(shortcuts) {
                let answers =
                    chords.iter().filter_map(|&chord| answers(&elements[index], shortcuts.as_ref(), chord));
                let control = within.at(Some(index));
                if let Some(likelihood) = answers.max() {
                    is_claimed |= likelihood == Likelihood::Certain;
                    self.press(&control, likelihood);
                }
                // A page handles its own keys, and most chords there are the browser's.
                let is_native = control.nearest(|element| element.role == Role::Document).is_none();
                let unusual = chords.iter().filter(|&&chord| !untold::is_editing(chord, in_field));
                let doubt = unusual.filter_map(|&chord| {
                    let known = shortcuts.as_ref();
                    let doubt = untold::may_answer(&elements[index], known, chord).filter(|_| is_native);
                    doubt.or((known.is_none() && is_command(&chord)).then_some(Likelihood::Possible))
                });
                doubts.extend(doubt.max().map(|likelihood| (control, likelihood)));
            }
        }
        for (control, likelihood) in doubts.into_iter().filter(|_| !is_claimed) {
            self.press(&control, likelihood);
        }
        Ok(())
    }
}

/// How likely it is that a chord presses this control.
fn answers(control: &Element, known: Option<&Shortcuts>, chord: Chord) -> Option<Likelihood> {
    // Shift is part of a symbol on one layout and not on another.
    let loosely = |chord: Chord| match chord.key {
        Some(Key::Char(symbol)) if !symbol.is_alphabetic() => {
            Chord { modifiers: chord.modifiers - Modifiers::SHIFT, ..chord }
        }
        _ => chord,
    };
    if known.is_some_and(|known| known.accelerators.iter().any(|&own| loosely(own) == loosely(chord))) {
        return Some(Likelihood::Certain);
    }
    let is_in_open_menu = is_in_open_menu(control);
    let letter = match (chord.key, chord.modifiers - Modifiers::SHIFT) {
        (Some(Key::Char(letter)), Modifiers::ALT) => Some(letter),
        // Outside a field, a button may answer to its letter alone.
        (Some(Key::Char(letter)), held)
            if held.is_empty() && (is_in_open_menu || !control.role.is_menu_item()) =>
        {
            Some(letter)
        }
        _ => None,
    };
    if let Some(letter) = letter.filter(|_| control.is_shown()) {
        let could_be_any = is_in_open_menu || known.is_none() && is_command(&chord);
        match known.and_then(|known| known.mnemonic) {
            Some(own) if own == letter => return Some(Likelihood::Certain),
            None if could_be_any && fold(&control.name).contains(letter) => return Some(Likelihood::Likely),
            _ => {}
        }
    }
    None
}
