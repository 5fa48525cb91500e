use serde::Serialize;
use strum::IntoStaticStr;

/// Something that an observation lacks, and how to get it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Gap {
    pub code: GapCode,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum GapCode {
    /// Scrolling would show more.
    Offscreen,
    /// A table is too big to read whole.
    TooManyRows,
    /// `--max-elements` cut the list.
    MaxElements,
    /// The tree is bigger or deeper than any that is read.
    TreeLimit,
    /// An element is said to be inside itself. Each is given once.
    TreeCycle,
    Timeout,
    AppUnresponsive,
    NoAccessibilityTree,
    /// One element draws content that the app does not expose.
    OpaqueElement,
    ContentPending,
    ValueCut,
    PolicyBlocked,
}

impl GapCode {
    /// Whether an element that should have been read may be missing.
    pub fn leaves_search_unfinished(self) -> bool {
        use GapCode::*;
        matches!(self, TooManyRows | TreeLimit | Timeout | AppUnresponsive | ContentPending)
    }

    pub(crate) fn gap(self, message: impl Into<String>) -> Gap {
        Gap { code: self, message: message.into() }
    }
}
