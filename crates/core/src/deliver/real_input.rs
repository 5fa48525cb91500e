//! Pointer and key events, sent only once it is certain where they will land.

use super::{Courier, Delivery};
use crate::{Code, Delivered, Error, Input, Point, Result, Route, Snapshot, Subject};

/// The most that is sent without asking whether to go on.
const CHARACTERS_PER_PIECE: usize = 128;
/// An app that was given the keyboard earlier, and is slow to accept it, can take it back once.
const ACTIVATIONS: usize = 2;

impl Courier<'_> {
    pub(super) fn route_for(&self, input: &Input) -> Result<Route> {
        let routes = self.desktop.backend.input_routes(self.subject.window()?, input)?;
        routes.into_iter().find(|&route| self.forced.is_none_or(|forced| forced == route)).ok_or_else(|| {
            Error::new(Code::Unsupported, "This action cannot be done by that route here. Leave out --input.")
        })
    }

    pub(super) fn send(&mut self, input: &Input) -> Result<Delivery> {
        let route = self.route_for(input)?;
        self.take_keyboard(route)?;
        if let Some(point) = input.point() {
            self.require_uncovered(point, route)?;
            self.moved_pointer |= route == Route::GlobalHid;
        }
        let sent = match input {
            Input::Text(text) => self.send_text(text, route),
            _ => self.send_piece(input, route),
        };
        let sent = sent.map_err(|error| self.outdated_if_stale(error));
        self.has_begun.set(true);
        let finished = self.desktop.backend.finish_input(self.deadline());
        let cleared = self.input_lock.iter().try_for_each(|turn| turn.clear());
        let method = sent?;
        finished.and(cleared).map_err(|error| error.delivered(Delivered::Yes))?;
        Ok(Delivery::new(route, method, input.point()))
    }

    fn send_piece(&self, input: &Input, route: Route) -> Result<&'static str> {
        self.desktop.require_not_stopped()?;
        self.input_lock.iter().try_for_each(|turn| turn.note(input.held()))?;
        self.desktop.backend.send(self.subject.window()?, route, input, self.deadline())
    }

    fn send_text(&self, text: &str, route: Route) -> Result<&'static str> {
        let (backend, window) = (&self.desktop.backend, self.subject.window()?);
        let characters: Vec<char> = text.chars().collect();
        // Enter and Tab may open a dialog or move the focus, so a piece ends after each.
        let pieces =
            characters.split_inclusive(|c| c.is_control()).flat_map(|run| run.chunks(CHARACTERS_PER_PIECE));
        let (mut sent, mut method) = (0, "nothing to send");
        for piece in pieces {
            let outcome = backend.has_keyboard(window, route).and_then(|has_keyboard| match has_keyboard {
                true => self.send_piece(&Input::Text(&String::from_iter(piece)), route),
                false => Err(Error::focus_lost()),
            });
            method = outcome.map_err(|mut error| {
                // A backend that gets part of the way through a piece says how far.
                let sent = sent + error.details.get("sent").and_then(|part| part.as_u64()).unwrap_or(0);
                error.message += &format!(" {sent} of {} characters had been sent.", characters.len());
                let delivered = if sent > 0 { Delivered::Yes } else { error.delivered };
                error.detail("sent", sent).delivered(delivered)
            })?;
            sent += piece.len() as u64;
        }
        Ok(method)
    }

    /// Takes the input lock. If another client had it, the target is read again.
    pub(super) fn take_turn(&mut self) -> Result<()> {
        if self.input_lock.is_some() {
            return Ok(());
        }
        if !self.input_lock.insert(self.desktop.take_turn(self.look.timeout_ms)?).waited {
            return Ok(());
        }
        self.recheck()?;
        let snapshot = self.desktop.observe(self.look, crate::Scope::Visible)?;
        let dialog = |seen: &Snapshot| seen.modal().map(|index| seen.elements[index].id);
        if dialog(&snapshot).is_some_and(|now| Some(now) != dialog(&self.subject.snapshot)) {
            let message = "A dialog opened while another client had the input. Observe it, then act.";
            return Err(Error::new(Code::ElementObscured, message));
        }
        if self.subject.element().is_some_and(|element| !element.is_shown()) {
            return Ok(()); // It is looked for as it is scrolled into view.
        }
        self.require_same_controls(&snapshot)?;
        let index = self.subject.element().map(|element| snapshot.position(element.id));
        if index == Some(None) {
            let message = "The element went out of view while another client had the input. Try again.";
            return Err(self.outdated(Error::new(Code::ElementObscured, message)));
        }
        self.subject = Subject { snapshot, index: index.flatten() };
        Ok(())
    }

    pub(super) fn take_keyboard(&mut self, route: Route) -> Result<()> {
        let (backend, window) = (&self.desktop.backend, self.subject.window()?);
        // A pop-up menu holds the keyboard for whichever of the app's windows opened it.
        let in_popup = self.subject.element().is_some_and(|element| element.inner.window.is_none());
        let family = &self.subject.snapshot.family;
        if backend.has_keyboard(window, route)? || in_popup && family.iter().any(|window| window.active) {
            return Ok(());
        }
        for _ in 0..ACTIVATIONS {
            backend.activate(window, route)?;
            if self.wait_until(|| backend.has_keyboard(window, route))? {
                return if self.has_begun.get() { Ok(()) } else { self.recheck() };
            }
        }
        let message =
            "The window could not be given the keyboard. Another app may have a menu or prompt open.";
        Err(Error::new(Code::FocusLost, message))
    }

    fn require_uncovered(&self, point: Point, route: Route) -> Result<()> {
        let (backend, window) = (&self.desktop.backend, self.subject.window()?);
        self.require_in_place(point)?;
        if route != Route::GlobalHid {
            return Ok(());
        }
        let may_be_popup = self.subject.element().is_none_or(|element| element.inner.floating);
        let is_ours = || {
            Ok(backend.surface_at(point)?.is_some_and(|surface| {
                surface.pid == window.pid && surface.window.map_or(may_be_popup, |id| id == window.id)
            }))
        };
        if is_ours()? {
            return Ok(());
        }
        backend.activate(window, route)?;
        let is_uncovered = self.wait_until(is_ours)?;
        self.require_in_place(point)?;
        if is_uncovered {
            return Ok(());
        }
        let Point { x, y } = point;
        let message =
            format!("The point {x},{y} is covered by another window or a menu, or is off the screen.");
        Err(Error::new(Code::ElementObscured, message))
    }
}
