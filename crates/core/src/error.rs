use serde::Serialize;
use serde_json::{Map, Value};
use strum::{EnumString, IntoStaticStr};

pub type Result<T> = std::result::Result<T, Error>;

/// The part of the public error codes that the core can raise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    InvalidActionInput,
    TargetNotFound,
    ElementNotFound,
    AmbiguousElement,
    StaleRef,
    Stopped,
    ElementDisabled,
    ElementObscured,
    FocusLost,
    ActionFailed,
    VerificationFailed,
    Timeout,
    PermissionRequired,
    DesktopUnavailable,
    AppUnresponsive,
    AppExited,
    Unsupported,
    UnexpectedError,
}

/// Whether input reached the app before the failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Delivered {
    No,
    Yes,
    Unknown,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub delivered: Delivered,
    pub details: Map<String, Value>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), delivered: Delivered::No, details: Map::new() }
    }

    pub fn exited(pid: crate::Pid) -> Self {
        Self::new(Code::AppExited, format!("The app (pid {pid}) has exited. Start it again with `open`."))
    }

    pub fn unresponsive() -> Self {
        Self::new(
            Code::AppUnresponsive,
            "The app is not answering. Try again once it is, or raise --timeout-ms.",
        )
    }

    pub fn focus_lost() -> Self {
        Self::new(Code::FocusLost, "The window lost the keyboard.")
    }

    pub fn displaced() -> Self {
        Self::new(Code::StaleRef, "The window was moved or covered just before the action. Observe it again.")
    }

    pub fn delivered(mut self, delivered: Delivered) -> Self {
        self.delivered = delivered;
        self
    }

    pub fn detail(mut self, key: &str, value: impl Serialize) -> Self {
        self.details.insert(key.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }
}
