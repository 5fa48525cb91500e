use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Code, Error, Handle, Rect, Role, States, WindowId};

/// Stands for one native element with one role, name and row. Written `e12`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ref(pub u64);

impl fmt::Display for Ref {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "e{}", self.0)
    }
}

impl FromStr for Ref {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.strip_prefix('e').and_then(|number| number.parse().ok()).map(Self).ok_or_else(|| {
            Error::new(Code::InvalidActionInput, format!("{text:?} is not a ref. Refs look like e12."))
        })
    }
}

impl Serialize for Ref {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Ref {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A node as it read at one moment, kept to tell later whether it still reads the same.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Witness {
    pub handle: Handle,
    pub role: Role,
    pub name: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Element {
    pub id: Ref,
    pub role: Role,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub value: String,
    #[serde(skip_serializing_if = "States::is_empty")]
    pub states: States,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Ref>,
    #[serde(skip)]
    pub(crate) inner: Inner,
}

/// What the core knows of an element and callers do not see.
#[derive(Debug, Clone)]
pub(crate) struct Inner {
    pub own: Witness,
    /// The texts that tell its row from others, and that it takes its name from.
    pub context: Arc<[Witness]>,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub depth: usize,
    /// The window that it is in; `None` in a menu that hangs from the app.
    pub window: Option<WindowId>,
    /// It or an ancestor is drawn in a pop-up.
    pub floating: bool,
    pub exposed: Option<Rect>,
    pub scrolls: bool,
    pub has_more: bool,
    pub unlisted: u64,
    pub pending: bool,
    pub opaque: bool,
    pub toggles: bool,
    /// Its name or value had to be masked.
    pub shows_secret: bool,
    pub full_length: Option<usize>,
    pub url: String,
    /// The policy rule that withholds its content.
    pub shield: Option<String>,
}

impl Inner {
    pub fn bare(own: Witness) -> Self {
        Self {
            own,
            context: Arc::new([]),
            parent: None,
            end: 0,
            depth: 0,
            window: None,
            floating: false,
            exposed: None,
            scrolls: false,
            has_more: false,
            unlisted: 0,
            pending: false,
            opaque: false,
            toggles: false,
            shows_secret: false,
            full_length: None,
            url: String::new(),
            shield: None,
        }
    }
}

impl Element {
    pub fn is_shown(&self) -> bool {
        !self.states.intersects(States::OFFSCREEN | States::HIDDEN)
    }

    pub fn shielded_by(&self) -> Option<&str> {
        self.inner.shield.as_deref()
    }

    pub(crate) fn handle(&self) -> &Handle {
        &self.inner.own.handle
    }

    pub(crate) fn takes_text(&self) -> bool {
        self.states.contains(States::EDITABLE) || matches!(self.role, Role::Textbox | Role::SpinButton)
    }

    pub(crate) fn is_checkable(&self) -> bool {
        use Role::*;
        matches!(self.role, Checkbox | Switch | Radio | MenuItemCheckbox | MenuItemRadio)
            || self.inner.toggles
            || self.states.intersects(States::CHECKED | States::MIXED)
    }

    /// Whether the two would be written out the same.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        (self.id, &self.value, self.states, self.bounds, self.parent)
            == (other.id, &other.value, other.states, other.bounds, other.parent)
    }
}

/// `e14 button "Save"`, for messages.
impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.id, self.role.name())?;
        if !self.name.is_empty() {
            write!(out, " {}", crate::outline::Quoted(&self.name))?;
        }
        Ok(())
    }
}
