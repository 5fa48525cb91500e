use computer_use_core::{Code, Error};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::create_exception!(_core, CoreError, PyException, "Its args are a code, a message and details as JSON.");

pub(crate) fn raise(mut error: Error) -> PyErr {
    error.details.insert("delivered".to_owned(), <&str>::from(error.delivered).into());
    CoreError::new_err((<&str>::from(error.code), error.message, to_json(&error.details)))
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the core's types have string keys only")
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| raise(Error::new(Code::InvalidActionInput, error.to_string())))
}

/// Runs `job` without the GIL.
pub(crate) fn detached<T: Send>(
    py: Python,
    job: impl Send + FnOnce() -> computer_use_core::Result<T>,
) -> PyResult<T> {
    let outcome = py.detach(job);
    crate::interrupt::reraise()?;
    outcome.map_err(raise)
}
