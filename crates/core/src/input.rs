use serde::{Deserialize, Serialize};

use crate::{Chord, Modifiers, Point};

/// How an action reaches the app, from least to most intrusive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    /// A request through the accessibility API.
    AxSemantic,
    /// Events posted to one process. The user's pointer stays where it is.
    AppTargetedEvent,
    /// Events that go wherever the user's own would.
    GlobalHid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// One whole gesture. Nothing is left held down once it has been sent, or has failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input<'a> {
    Click {
        at: Point,
        button: Button,
        count: u8,
        modifiers: Modifiers,
    },
    Move {
        at: Point,
    },
    Drag {
        from: Point,
        to: Point,
    },
    /// In wheel notches; positive is right and down.
    Scroll {
        at: Point,
        dx: i32,
        dy: i32,
    },
    Chord(Chord),
    /// `\n` and `\t` stand for the Enter and Tab keys. There are no other control characters.
    Text(&'a str),
}

/// What a gesture holds down for a while, and would leave down if its process died.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    /// The bits of [`Modifiers`].
    pub modifiers: u8,
    /// The button, and where it was pressed.
    pub button: Option<(Button, Point)>,
}

impl Input<'_> {
    pub(crate) fn held(&self) -> Held {
        match *self {
            Self::Click { at, button, modifiers, .. } => {
                Held { modifiers: modifiers.bits(), button: Some((button, at)) }
            }
            Self::Drag { from, .. } => Held { modifiers: 0, button: Some((Button::Left, from)) },
            Self::Chord(chord) => Held { modifiers: chord.modifiers.bits(), button: None },
            Self::Move { .. } | Self::Scroll { .. } | Self::Text(_) => Held::default(),
        }
    }

    /// Where the gesture starts, if it uses the pointer.
    pub fn point(&self) -> Option<Point> {
        match *self {
            Self::Click { at, .. }
            | Self::Move { at }
            | Self::Scroll { at, .. }
            | Self::Drag { from: at, .. } => Some(at),
            Self::Chord(_) | Self::Text(_) => None,
        }
    }
}
