//! Pointer and key events, sent only once it is certain where they will land.

use std::fs::{File, TryLockError};

use super::{Courier, Delivery};
use crate::{Code, Delivered, Error, Input, Point, Result, Route};

/// Focus is confirmed again after this many characters.
const CHARACTERS_PER_CHECK: usize = 32;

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
        let method = match input {
            Input::Text(text) => self.send_text(text, route)?,
            _ => self.desktop.backend.send(self.subject.window()?, route, input, self.deadline())?,
        };
        Ok(Delivery::new(route, method, input.point()))
    }

    fn send_text(&self, text: &str, route: Route) -> Result<&'static str> {
        let (backend, window) = (&self.desktop.backend, self.subject.window()?);
        let characters: Vec<char> = text.chars().collect();
        // Enter and Tab may open a dialog or move the focus, so a piece ends after each.
        let pieces =
            characters.split_inclusive(|c| c.is_control()).flat_map(|run| run.chunks(CHARACTERS_PER_CHECK));
        let (mut sent, mut method) = (0, "nothing to send");
        for piece in pieces {
            let outcome = if backend.has_keyboard(window, route)? {
                backend.send(window, route, &Input::Text(&String::from_iter(piece)), self.deadline())
            } else {
                let message =
                    format!("The window lost the keyboard after {sent} of {} characters.", characters.len());
                Err(Error::new(Code::FocusLost, message))
            };
            method = outcome.map_err(|error| {
                let delivered = if sent > 0 { Delivered::Yes } else { error.delivered };
                error.detail("sent", sent).delivered(delivered)
            })?;
            sent += piece.len();
        }
        Ok(method)
    }

    pub(super) fn take_keyboard(&mut self, route: Route) -> Result<()> {
        if self.input_lock.is_none() {
            self.input_lock = Some(self.lock_input()?);
        }
        let (backend, window) = (&self.desktop.backend, self.subject.window()?);
        // A pop-up menu holds the keyboard for whichever of the app's windows opened it.
        let in_popup = self.subject.element().is_some_and(|element| element.inner.window.is_none());
        let family = &self.subject.snapshot.family;
        if backend.has_keyboard(window, route)? || in_popup && family.iter().any(|window| window.active) {
            return Ok(());
        }
        backend.activate(window, route)?;
        if self.wait_until(|| backend.has_keyboard(window, route))? {
            return Ok(());
        }
        let message =
            "The window could not be given the keyboard. Another app may have a menu or prompt open.";
        Err(Error::new(Code::FocusLost, message))
    }

    fn require_uncovered(&self, point: Point, route: Route) -> Result<()> {
        let (backend, window) = (&self.desktop.backend, self.subject.window()?);
        if route != Route::GlobalHid {
            return Ok(());
        }
        let may_be_popup = self.subject.element().is_none_or(|element| element.inner.floating);
        let is_ours = || {
            Ok(backend.surface_at(point)?.is_some_and(|surface| {
                surface.pid == window.pid && surface.window.map_or(may_be_popup, |id| id == window.id)
            }))
        };
        if !is_ours()? {
            backend.activate(window, route)?;
        }
        if self.wait_until(is_ours)? {
            return Ok(());
        }
        let Point { x, y } = point;
        let message =
            format!("The point {x},{y} is covered by another window or a menu, or is off the screen.");
        Err(Error::new(Code::ElementObscured, message))
    }

    fn lock_input(&self) -> Result<File> {
        let failed =
            |error| Error::new(Code::UnexpectedError, format!("Cannot take the input lock: {error}."));
        let file = File::create(&self.desktop.input_lock).map_err(failed)?;
        let mut waited = false;
        let locked = self.desktop.backend.activity().until(
            self.look.target.pid,
            self.deadline().remaining(),
            || {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) => waited = true,
                    Err(TryLockError::Error(error)) => return Err(failed(error)),
                    Ok(()) => return Ok(true),
                }
                Ok(false)
            },
        )?;
        if !locked {
            return Err(Error::new(Code::Timeout, "Another client is still using the keyboard and pointer."));
        }
        if waited {
            self.recheck()?;
        }
        Ok(file)
    }
}
