use std::sync::Arc;

use computer_use_core::{Pid, Result};
use computer_use_windows::WindowsBackend;
use computer_use_windows::system::{UiaResult, failure};
use parking_lot::{Condvar, Mutex, MutexGuard};
use serde_json::Value;

use crate::State;
use crate::tree::Ui;

pub struct Simulator {
    state: Mutex<State>,
    scripted: Condvar,
}

impl Default for Simulator {
    fn default() -> Self {
        Self { state: Mutex::new(State::standard()), scripted: Condvar::new() }
    }
}

impl Simulator {
    pub fn backend(self: &Arc<Self>) -> WindowsBackend {
        WindowsBackend::new(self.clone())
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        state.world.advance();
        state
    }

    /// The commands of [`computer_use_fake::World::script`], and `lock`, `elevate`, `host` and `class`.
    pub fn script(&self, pid: Pid, command: &str) -> Result<Value> {
        let (mut state, mut answer) = (self.state(), Ok(Value::Null));
        let fields: Value = serde_json::from_str(command).unwrap_or_default();
        match fields["op"].as_str() {
            Some("class") => state.quirks.class = fields["name"].as_str().map(str::to_owned),
            Some("lock") => state.locked = true,
            Some("elevate") => state.quirks.elevated = true,
            Some("host") => state.quirks.hosted = true,
            _ => answer = state.world.script(pid, command),
        }
        state.notify(pid);
        self.scripted.notify_all();
        answer
    }

    /// A call to an app. One that is hung keeps its caller for as long as it stays so.
    pub(crate) fn ask<T>(
        &self,
        call: &'static str,
        ui: Ui,
        answer: impl FnOnce(&mut State) -> UiaResult<T>,
    ) -> UiaResult<T> {
        assert_eq!(std::thread::current().name(), Some("uia"), "{call} could hang its caller");
        let mut state = self.state();
        state.calls.push(call);
        let pid = state.window_of(ui).ok_or(failure::NOT_AVAILABLE)?.pid;
        self.scripted.wait_while(&mut state, |state| state.is_hung(pid));
        if state.exists(ui) { answer(&mut state) } else { Err(failure::NOT_AVAILABLE) }
    }
}
