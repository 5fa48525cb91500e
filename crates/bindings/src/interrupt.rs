//! Lets Ctrl-C, or a client that hangs up, end a long call.

use std::cell::RefCell;

use pyo3::prelude::*;

thread_local! {
    /// What a signal handler raised, kept while the core puts things back.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// `has_left` is a Python function that says whether the caller has gone.
pub(crate) fn is_abandoned(has_left: &Py<PyAny>) -> bool {
    let ask = |py: Python| py.check_signals().and_then(|()| has_left.call0(py)?.is_truthy(py));
    Python::try_attach(ask).unwrap_or(Ok(true)).unwrap_or_else(|raised| {
        keep(raised);
        true
    })
}

pub(crate) fn keep(raised: PyErr) {
    RAISED.set(Some(raised));
}

pub(crate) fn reraise() -> PyResult<()> {
    RAISED.take().map_or(Ok(()), Err)
}
