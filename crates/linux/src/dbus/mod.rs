//! D-Bus calls, many to a write. zbus encodes and decodes; the socket is ours, because a tree walk
//! is thousands of tiny calls and one system call for each would cost more than the app's own work.

mod link;
mod pipeline;

pub(crate) use link::Link;
pub(crate) use pipeline::{Address, Lane, Pipeline, join_all};
