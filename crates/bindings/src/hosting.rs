//! Calls from the core back into Python.

use computer_use_core::{Code, Delivered, Error};
use computer_use_hosted::Host;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::{Map, Value};

/// `answer` gives `(code, message, bytes)`: no code and the answer, or a code and the error's details.
pub(crate) fn host(answer: Py<PyAny>) -> Host {
    Box::new(move |method, arguments| {
        let call = |py: Python| -> PyResult<(String, String, PyBackedBytes)> {
            answer.call1(py, (method, arguments))?.extract(py)
        };
        let interrupted = || Error::new(Code::Stopped, "The command was interrupted.");
        let (code, message, bytes) = Python::try_attach(call).ok_or_else(interrupted)?.map_err(|raised| {
            crate::interrupt::keep(raised);
            interrupted().delivered(Delivered::Unknown)
        })?;
        if code.is_empty() {
            return Ok(bytes.to_vec());
        }
        let details: Map<String, Value> = serde_json::from_slice(&bytes).unwrap_or_default();
        let delivered = details.get("delivered").and_then(|word| word.as_str()?.parse().ok());
        let (code, delivered) =
            (code.parse().unwrap_or(Code::ActionFailed), delivered.unwrap_or(Delivered::No));
        Err(Error { code, message, delivered, details })
    })
}

/// `judge` takes a fence and an address, and gives the rule that withholds it. A failure withholds it too.
pub(crate) fn withholding_rule(judge: &Py<PyAny>, fence: &str, url: &str) -> Option<String> {
    let rule = Python::try_attach(|py| judge.call1(py, (fence, url)).ok()?.extract(py).ok());
    rule.flatten().unwrap_or_else(|| Some("default".to_owned()))
}
