//! `computer_use._core`. It holds no logic: plain data crosses as JSON, and the GIL is released
//! around every call that can wait.

mod convert;
mod desktop;
mod hosting;
mod interrupt;
mod picture;
mod snapshot;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::convert::CoreError;
    #[pymodule_export]
    use crate::desktop::{Delivery, Desktop};
    #[pymodule_export]
    use crate::picture::Picture;
    #[pymodule_export]
    use crate::snapshot::{Changes, Snapshot, Subject};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_NODES: usize = computer_use_core::limits::MAX_NODES;
    #[pymodule_export]
    const MAX_DEPTH: usize = computer_use_core::limits::MAX_DEPTH;
    #[pymodule_export]
    const MAX_TEXT: usize = computer_use_core::limits::MAX_TEXT;
    #[pymodule_export]
    const MAX_TREE_TEXT: usize = computer_use_core::limits::MAX_TREE_TEXT;

    /// The whole life of the process that keeps an X11 clipboard's contents.
    #[pyo3::pyfunction]
    fn hold_clipboard() {
        #[cfg(target_os = "linux")]
        computer_use_linux::hold_clipboard();
    }

    #[pyo3::pyfunction]
    fn role_name(name: String) -> pyo3::PyResult<&'static str> {
        Ok(computer_use_core::Role::try_from(name).map_err(crate::convert::raise)?.name())
    }
}
