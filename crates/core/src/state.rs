use serde::{Serialize, Serializer};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct States: u32 {
        const FOCUSED = 1;
        const DISABLED = 1 << 1;
        const CHECKED = 1 << 2;
        const MIXED = 1 << 3;
        const SELECTED = 1 << 4;
        const EXPANDED = 1 << 5;
        const COLLAPSED = 1 << 6;
        const EDITABLE = 1 << 7;
        const READONLY = 1 << 8;
        const MULTILINE = 1 << 9;
        /// A password field.
        const PROTECTED = 1 << 10;
        const MODAL = 1 << 11;
        const BUSY = 1 << 12;
        const REQUIRED = 1 << 13;
        const INVALID = 1 << 14;
        /// Set by the core: scrolling would show it.
        const OFFSCREEN = 1 << 15;
        /// Set by the core: inside a closed menu or a tab that is not in front.
        const HIDDEN = 1 << 16;
        /// Set by the core: policy withholds its content.
        const BLOCKED = 1 << 17;
        /// The button that Enter presses.
        const DEFAULT = 1 << 18;
        /// Set by the core: text that was read from the pixels.
        const DRAWN = 1 << 19;
    }
}

impl States {
    pub fn words(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase())
    }
}

impl Serialize for States {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.words())
    }
}
