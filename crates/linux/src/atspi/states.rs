use computer_use_core::States;

bitflags::bitflags! {
    /// The bits of `AtspiStateType` that we use.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct NativeStates: u64 {
        const ACTIVE = 1 << 1;
        const BUSY = 1 << 3;
        const CHECKED = 1 << 4;
        const DEFUNCT = 1 << 6;
        const EDITABLE = 1 << 7;
        const ENABLED = 1 << 8;
        const EXPANDABLE = 1 << 9;
        const EXPANDED = 1 << 10;
        const FOCUSABLE = 1 << 11;
        const FOCUSED = 1 << 12;
        const ICONIFIED = 1 << 15;
        const MODAL = 1 << 16;
        const MULTI_LINE = 1 << 17;
        const PRESSED = 1 << 20;
        const SELECTED = 1 << 23;
        const SENSITIVE = 1 << 24;
        const SHOWING = 1 << 25;
        const VERTICAL = 1 << 29;
        const VISIBLE = 1 << 30;
        const MANAGES_DESCENDANTS = 1 << 31;
        const INDETERMINATE = 1 << 32;
        const REQUIRED = 1 << 33;
        const INVALID_ENTRY = 1 << 36;
        const IS_DEFAULT = 1 << 39;
        const CHECKABLE = 1 << 41;
        const READ_ONLY = 1 << 43;
    }
}

impl NativeStates {
    pub fn from_words(words: &[u32]) -> Self {
        let word = |index| u64::from(words.get(index).copied().unwrap_or(0));
        Self::from_bits_truncate(word(0) | word(1) << 32)
    }

    /// The states that mean the same whatever the role.
    pub fn common(self) -> States {
        let direct = [
            (Self::FOCUSED, States::FOCUSED),
            (Self::CHECKED, States::CHECKED),
            (Self::INDETERMINATE, States::MIXED),
            (Self::SELECTED, States::SELECTED),
            (Self::EXPANDED, States::EXPANDED),
            (Self::IS_DEFAULT, States::DEFAULT),
            (Self::BUSY, States::BUSY),
            (Self::REQUIRED, States::REQUIRED),
            (Self::INVALID_ENTRY, States::INVALID),
        ];
        let mut states: States =
            direct.iter().filter(|(native, _)| self.contains(*native)).map(|&(_, ours)| ours).collect();
        states.set(States::COLLAPSED, self.contains(Self::EXPANDABLE) && !self.contains(Self::EXPANDED));
        // GTK 4 sets only `sensitive`, and Calc's cells only `enabled`.
        states.set(States::DISABLED, !self.intersects(Self::ENABLED | Self::SENSITIVE));
        states
    }
}
