//! The clipboard. Both calls wait their turn, because another client may be in the middle of a paste.

use std::time::Duration;

use crate::{Code, Deadline, Delivered, Desktop, Error, Result};

/// Text that is on the clipboard for the length of one paste.
pub trait ClipboardLoan {
    /// Whether the app has taken the text, or `None` where the system does not say.
    fn was_fetched(&mut self) -> Option<bool>;

    /// Puts back all that the clipboard held, unless something else has been copied since.
    fn give_back(self: Box<Self>) -> Result<()>;
}

impl Desktop {
    /// `None` if it is empty or holds something other than text.
    pub fn read_clipboard(&self, timeout_ms: Option<u64>) -> Result<Option<String>> {
        let _turn = self.take_turn(timeout_ms)?;
        self.backend.clipboard_text(Deadline::new(timeout_ms.map(Duration::from_millis)))
    }

    pub fn write_clipboard(&self, text: &str, timeout_ms: Option<u64>) -> Result<()> {
        let _turn = self.take_turn(timeout_ms)?;
        self.backend.set_clipboard_text(text)?;
        if self.backend.clipboard_text(Deadline::default())?.as_deref() == Some(text) {
            return Ok(());
        }
        let message = "Another app replaced the clipboard's text as soon as it was written.";
        Err(Error::new(Code::VerificationFailed, message).delivered(Delivered::Yes))
    }
}
