//! What can be asked for.

use serde::Deserialize;

use crate::{Button, Point};

#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Action {
    Click {
        at: Option<Point>,
        button: Button,
        count: u8,
        modifiers: Option<String>,
    },
    Hover {
        at: Option<Point>,
    },
    /// `to` is a point of the destination that is given beside the action.
    Drag {
        at: Option<Point>,
        to: Point,
    },
    /// Only scrolls the element into view.
    Reveal,
    Check {
        at: Option<Point>,
        checked: bool,
    },
    /// Clicks an item unless it is selected already.
    Select {
        at: Option<Point>,
    },
    /// Makes an option the choice of its combo box without opening it. `UNSUPPORTED` if it must be opened.
    Pick,
    Type {
        text: String,
        replace: bool,
        submit: bool,
    },
    Key {
        chord: String,
    },
    Scroll {
        at: Option<Point>,
        dx: i32,
        dy: i32,
    },
}

impl Action {
    /// The point that the caller gave, if any.
    pub(crate) fn point(&self) -> Option<Point> {
        match *self {
            Self::Click { at, .. }
            | Self::Hover { at }
            | Self::Drag { at, .. }
            | Self::Check { at, .. }
            | Self::Select { at }
            | Self::Scroll { at, .. } => at,
            _ => None,
        }
    }
}
