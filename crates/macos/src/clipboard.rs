//! The general pasteboard.

use computer_use_core::{ClipboardLoan, Code, Error, Result};

use crate::System;
use crate::system::PasteboardItem;

/// `NSPasteboardTypeString`
const TEXT: &str = "public.utf8-plain-text";
/// By the convention of nspasteboard.org, clipboard managers do not record an item that has this type.
const TRANSIENT: &str = "org.nspasteboard.TransientType";

pub(crate) fn text(system: &dyn System) -> Option<String> {
    let (_, bytes) = system.pasteboard().into_iter().flatten().find(|(kind, _)| kind == TEXT)?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

pub(crate) fn set_text(system: &dyn System, text: &str) -> Result<()> {
    write(system, &[vec![(TEXT.to_owned(), text.into())]])
}

fn write(system: &dyn System, items: &[PasteboardItem]) -> Result<()> {
    let refused = || Error::new(Code::ActionFailed, "macOS would not write to the pasteboard. Try again.");
    system.set_pasteboard(items).then_some(()).ok_or_else(refused)
}

pub(crate) struct Loan<'a> {
    system: &'a dyn System,
    earlier: Vec<PasteboardItem>,
    changes: isize,
}

impl<'a> Loan<'a> {
    pub fn of(system: &'a dyn System, text: &str) -> Result<Self> {
        let earlier = system.pasteboard();
        if earlier.iter().any(Vec::is_empty) {
            let message = "The text must be pasted, and the pasteboard cannot be read to be put back after.";
            return Err(Error::new(Code::Unsupported, message));
        }
        write(system, &[vec![(TEXT.to_owned(), text.into()), (TRANSIENT.to_owned(), Vec::new())]])?;
        Ok(Self { system, earlier, changes: system.pasteboard_changes() })
    }
}

impl ClipboardLoan for Loan<'_> {
    fn was_fetched(&mut self) -> Option<bool> {
        None
    }

    fn give_back(self: Box<Self>) -> Result<()> {
        if self.system.pasteboard_changes() == self.changes {
            write(self.system, &self.earlier)
        } else {
            Ok(())
        }
    }
}
