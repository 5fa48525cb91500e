use crate::limits::MAX_TEXT;
use crate::{Handle, Rect, Role, States};

/// Ordered from most to least visible. A node is never more visible than its parent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    #[default]
    Shown,
    /// Scrolling would show it.
    Offscreen,
    /// In a closed menu or on a tab that is not in front.
    Hidden,
}

/// One native element, as a backend reads it.
///
/// Under [`crate::Scope::Visible`], a node that is not shown needs only its `presence`.
#[derive(Debug, Clone, Default)]
pub struct Node {
    pub role: Role,
    pub name: String,
    /// Left empty for a password field, and not even requested where the role is known first.
    pub value: String,
    /// The value's whole length in characters, when `value` holds only its start.
    pub full_length: Option<usize>,
    /// A document's address, or where a link leads. Empty if the app does not say.
    pub url: String,
    pub states: States,
    /// In screen units, not clipped.
    pub bounds: Option<Rect>,
    /// What the app says. The core also tests `bounds` against the ancestors that clip.
    pub presence: Presence,
    pub children: Vec<Handle>,
    /// How many more rows there are than `children` lists.
    pub unlisted: u64,
    /// Other children are left out of `children` because they are scrolled away.
    pub has_more: bool,
    /// Descendants cannot be seen outside its bounds.
    pub clips: bool,
    /// The wheel moves its content.
    pub scrolls: bool,
    /// Drawn in a surface of its own, as a menu is, so ancestors do not clip it.
    pub floats: bool,
    /// The app has yet to supply its content, as a browser does for a page that it has not shown.
    pub pending: bool,
    /// It draws content that the app does not expose.
    pub opaque: bool,
    /// It can be checked, although its role does not say so.
    pub toggles: bool,
    /// The backend left out some of what is in it, to keep within [`crate::limits`].
    pub is_cut: bool,
}

impl Node {
    /// Unlike a value, a name is cut at one length in every scope, because a ref depends on it.
    pub(crate) fn with_name_cut(mut self) -> Self {
        if self.name.len() > MAX_TEXT
            && let Some((end, _)) = self.name.char_indices().nth(MAX_TEXT)
        {
            self.full_length = self.full_length.max(Some(self.name.chars().count()));
            self.name = self.name[..end].to_owned();
        }
        self
    }
}
