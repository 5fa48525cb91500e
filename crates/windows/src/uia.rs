//! Calls to one app through UI Automation, each on a worker and under the deadline.

use std::time::Duration;

use computer_use_core::{Code, Deadline, Error, Performed, Pid, Result};

use crate::system::{Cached, Element, Request, UiaResult, failure};
use crate::{System, WindowsBackend, apps, node};

const ACCESS_DENIED: u32 = 0x8007_0005;
const NOT_IMPLEMENTED: u32 = 0x8000_4001;
/// `RPC_E_CALL_REJECTED`, `RPC_E_SERVERCALL_RETRYLATER` and `RPC_E_TIMEOUT`
const BUSY: [u32; 3] = [0x8001_0001, 0x8001_010A, 0x8001_011F];
/// A press that opens a menu or a modal dialog may not be answered until that closes.
const ACKNOWLEDGEMENT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(crate) struct Uia<'a> {
    pub backend: &'a WindowsBackend,
    pub pid: Pid,
    pub deadline: Deadline,
}

impl Uia<'_> {
    /// The inner error is the app's own refusal. Silence, and an app that has gone, are the outer one.
    pub fn attempt<T: Send + 'static>(
        self,
        call: impl FnOnce(&dyn System) -> UiaResult<T> + Send + 'static,
    ) -> Result<UiaResult<T>> {
        let system = self.backend.system.clone();
        let outcome = self.backend.workers.run(self.pid, self.deadline.patience(), move || call(&*system))?;
        if !matches!(outcome, Some(Ok(_))) {
            apps::running(&*self.backend.system, self.pid)?;
        }
        let is_silent = |code: u32| code == failure::TIMEOUT || BUSY.contains(&code);
        outcome
            .filter(|outcome| !outcome.as_ref().is_err_and(|&code| is_silent(code)))
            .ok_or_else(Error::unresponsive)
    }

    /// `None` if the element has gone, or does not offer this.
    pub fn ask<T: Send + 'static>(
        self,
        element: &Element,
        call: impl FnOnce(&dyn System, &Element) -> UiaResult<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let element = element.clone();
        Ok(self.attempt(move |system| call(system, &element))?.ok())
    }

    pub fn read(self, element: &Element) -> Result<Option<Cached>> {
        self.ask(element, |system, element| system.refresh(element, node::PROPERTIES))
    }

    /// For a request that can safely be made again. Says whether the app accepted it.
    pub fn prepare(self, element: &Element, request: Request) -> Result<bool> {
        Ok(self.ask(element, move |system, element| system.request(element, &request))?.is_some())
    }

    /// For a request that must not be made twice. Most errors can follow one that worked.
    pub fn act(self, element: &Element, request: Request, method: &'static str) -> Result<Performed> {
        let (system, element) = (self.backend.system.clone(), element.clone());
        let timeout = match request {
            Request::SetValue(_) => self.deadline.patience(),
            _ => self.deadline.patience().min(ACKNOWLEDGEMENT),
        };
        match self.backend.workers.run(self.pid, timeout, move || system.request(&element, &request))? {
            Some(Ok(())) => Ok(Performed::Done(method)),
            Some(Err(failure::NOT_SUPPORTED | NOT_IMPLEMENTED | ACCESS_DENIED)) => Ok(Performed::NotOffered),
            Some(Err(failure::NOT_ENABLED)) => {
                Err(Error::new(Code::ElementDisabled, "The app says that the element is disabled."))
            }
            _ => Ok(Performed::Unanswered(method)),
        }
    }
}
