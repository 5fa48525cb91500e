//! The description that an app's window is built from.

use computer_use_core::{Chord, Modifiers};
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
pub struct Scene {
    pub title: String,
    pub widgets: Vec<Spec>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Label,
    Button,
    Checkbox,
    Textbox,
    Textarea,
    Password,
    List,
    Group,
    Menu,
    /// Its items are its options, and its text is its choice.
    Combo,
    #[default]
    MenuItem,
    Terminal,
}

impl Kind {
    pub fn holds_text(self) -> bool {
        matches!(self, Self::Textbox | Self::Textarea | Self::Password | Self::Terminal)
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Spec {
    pub id: String,
    pub kind: Kind,
    pub label: String,
    pub enabled: Option<bool>,
    pub checked: bool,
    pub text: String,
    pub max_length: Option<usize>,
    pub rows: usize,
    /// The label that shows how often this button has been pressed.
    pub counts: Option<String>,
    /// The modal dialog that this button opens, after `delay_ms`.
    pub opens: Option<Scene>,
    pub delay_ms: u64,
    pub closes: bool,
    /// The chord that presses it.
    pub shortcut: Option<String>,
    /// Enter in a field presses it.
    pub default: bool,
    #[serde(alias = "items")]
    pub widgets: Vec<Spec>,
}

impl Spec {
    pub fn chord(&self) -> Option<Chord> {
        Chord::parse(self.shortcut.as_ref()?, Modifiers::CTRL).ok()
    }
}
