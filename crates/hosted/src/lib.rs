//! A backend whose answers come from outside the core, in plain data: the browser's, or a third party's.
//!
//! Its windows are on no screen. Each has coordinates of its own, and takes input directly.

mod backend;
mod capture;
mod requests;
mod tree;

use computer_use_core::{Activity, Code, Error, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Takes a method's name and its arguments as JSON. Gives JSON, or a PNG for `screenshot`.
pub type Host = Box<dyn Fn(&str, &str) -> Result<Vec<u8>> + Send + Sync>;

pub struct HostedBackend {
    host: Host,
    activity: Activity,
}

impl HostedBackend {
    pub fn new(host: Host) -> Self {
        Self { host, activity: Activity::default() }
    }

    fn ask<T: DeserializeOwned>(&self, method: &str, arguments: Value) -> Result<T> {
        serde_json::from_slice(&(self.host)(method, &arguments.to_string())?).map_err(|e| garbled(method, e))
    }
}

fn garbled(method: &str, why: impl std::fmt::Display) -> Error {
    Error::new(Code::ActionFailed, format!("The adapter's answer to `{method}` cannot be used: {why}."))
}
