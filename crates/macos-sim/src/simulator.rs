use std::sync::Arc;
use std::time::Duration;

use computer_use_core::{Pid, Result};
use computer_use_macos::MacBackend;
use computer_use_macos::system::{AxError, AxResult, Element};
use parking_lot::{Condvar, Mutex, MutexGuard};
use serde_json::Value;

use crate::State;
use crate::tree::Ui;

#[derive(Default)]
pub struct Simulator {
    state: Mutex<State>,
    scripted: Condvar,
}

impl Simulator {
    pub fn backend(self: &Arc<Self>) -> MacBackend {
        MacBackend::new(self.clone())
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        state.world.advance();
        state
    }

    /// The commands of [`computer_use_fake::World::script`], and `revoke`, which takes both permissions away.
    pub fn script(&self, pid: Pid, command: &str) -> Result<Value> {
        let mut state = self.state();
        if serde_json::from_str::<Value>(command).is_ok_and(|command| command["op"] == "revoke") {
            (state.trusted, state.may_capture) = (false, false);
            return Ok(Value::Null);
        }
        let answer = state.world.script(pid, command);
        state.notify(pid);
        self.scripted.notify_all();
        answer
    }

    /// One round trip, with each of the ways in which any can fail.
    pub(crate) fn ask<T>(
        &self,
        call: &'static str,
        element: &Element,
        timeout: Duration,
        answer: impl FnOnce(&mut State, Ui) -> AxResult<T>,
    ) -> AxResult<T> {
        assert!(!timeout.is_zero(), "a timeout of zero means the default, which is six seconds");
        let (mut state, ui) = (self.state(), *element.native());
        state.calls.push(call);
        if !state.trusted {
            return Err(AxError::API_DISABLED);
        }
        let pid = state.server_of(ui).ok_or(AxError::INVALID_ELEMENT)?;
        self.scripted.wait_while_for(&mut state, |state| state.is_hung(pid), timeout);
        if state.is_hung(pid) || state.process(pid).is_none() {
            return Err(AxError::CANNOT_COMPLETE);
        }
        state.server_of(ui).ok_or(AxError::INVALID_ELEMENT)?;
        answer(&mut state, ui)
    }

    pub(crate) fn request(
        &self,
        name: &str,
        element: &Element,
        timeout: Duration,
        change: impl FnOnce(&mut State, Ui) -> AxResult<()>,
    ) -> AxResult<()> {
        self.ask("request", element, timeout, |state, ui| {
            let pid = state.window_of(ui).map(|window| window.pid).or(state.server_of(ui));
            state.requests.push(name.to_owned());
            let outcome = change(state, ui);
            pid.into_iter().for_each(|pid| state.notify(pid));
            outcome
        })
    }
}
