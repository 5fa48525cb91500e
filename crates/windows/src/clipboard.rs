//! The clipboard.

use std::time::Duration;

use computer_use_core::{ClipboardLoan, Code, Deadline, Error, Result};

use crate::system::{Clipboard, format};
use crate::{System, WindowsBackend, permissions};

/// Clipboard managers open it for a moment after each change.
const BUSY_FOR: Duration = Duration::from_secs(2);
/// It keeps what is copied out of the clipboard's history, and out of the cloud.
const UNRECORDED: &str = "ExcludeClipboardContentFromMonitorProcessing";
/// While this is there, nothing else has been copied since the loan began.
const LENT: &str = "computer-use loan";
/// OLE's pointers to the app that copied. It is told to let go once the clipboard is emptied.
const OLE: [&str; 2] = ["DataObject", "Ole Private Data"];

type Contents = Vec<(u32, Vec<u8>)>;

fn encode(text: &str) -> Result<(u32, Vec<u8>)> {
    if text.contains('\0') {
        return Err(Error::new(
            Code::InvalidActionInput,
            "The Windows clipboard cannot hold a NUL character.",
        ));
    }
    Ok((format::TEXT, text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect()))
}

/// The block of memory may be longer than the text.
fn decode(bytes: &[u8]) -> String {
    let units = bytes.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
    String::from_utf16_lossy(&units.take_while(|&unit| unit != 0).collect::<Vec<_>>())
}

fn replace(clipboard: &mut dyn Clipboard, contents: &Contents) -> Result<()> {
    // Each is tried, so that one failure loses no other.
    let is_done =
        clipboard.clear() && contents.iter().filter(|(id, data)| !clipboard.set(*id, data)).count() == 0;
    is_done
        .then_some(())
        .ok_or_else(|| Error::new(Code::ActionFailed, "Windows would not write to the clipboard."))
}

/// `None` if any of it cannot be copied.
fn copy_all(system: &dyn System, clipboard: &dyn Clipboard) -> Option<Contents> {
    let (formats, ole) = (clipboard.formats(), OLE.map(|name| system.clipboard_format(name)));
    // Windows makes these again from the other form of the picture.
    let is_derived = |id: u32| match id {
        format::BITMAP | format::PALETTE => formats.contains(&format::DIB),
        format::OLD_METAFILE => formats.contains(&format::METAFILE),
        _ => false,
    };
    let copy = |&id: &u32| match id {
        format::BITMAP | format::PALETTE | format::OLD_METAFILE => None,
        // Handles, of kinds that only their owner knows.
        format::OWNER_DISPLAY..=format::LAST_GDI_OBJECT => None,
        _ => Some((id, clipboard.get(id)?)),
    };
    formats.iter().filter(|&&id| !is_derived(id) && !ole.contains(&id)).map(copy).collect()
}

fn busy() -> Error {
    Error::new(Code::Timeout, "Another app is keeping the clipboard open. Try again.")
}

impl WindowsBackend {
    fn change_clipboard(&self, mut job: impl FnMut(&mut dyn Clipboard) -> Result<()>) -> Result<()> {
        let mut outcome = Err(busy());
        self.activity
            .until(0, BUSY_FOR, || Ok(self.system.with_clipboard(&mut |open| outcome = job(open))))?;
        outcome
    }

    /// On a worker, because the app that copied may be asked for the data only now, and may be hung.
    fn read_clipboard<T: Send + 'static>(
        &self,
        deadline: Deadline,
        job: fn(&dyn System, &dyn Clipboard) -> T,
    ) -> Result<T> {
        permissions::require_desktop(&*self.system)?;
        let (system, activity) = (self.system.clone(), self.activity.clone());
        let read = move || {
            let mut found = None;
            let mut keep = |open: &mut dyn Clipboard| found = Some(job(&*system, open));
            activity.until(0, BUSY_FOR, || Ok(system.with_clipboard(&mut keep)))?;
            found.ok_or_else(busy)
        };
        let silent =
            || Error::new(Code::Timeout, "The app that owns the clipboard is not answering. Try again.");
        self.workers.run(0, deadline.remaining(), read).ok().flatten().ok_or_else(silent)?
    }

    pub(crate) fn copied_text(&self, deadline: Deadline) -> Result<Option<String>> {
        self.read_clipboard(deadline, |_, clipboard| clipboard.get(format::TEXT).map(|bytes| decode(&bytes)))
    }

    pub(crate) fn copy_text(&self, text: &str) -> Result<()> {
        permissions::require_desktop(&*self.system)?;
        let contents = vec![encode(text)?];
        self.change_clipboard(|clipboard| replace(clipboard, &contents))
    }

    pub(crate) fn lend_text(&self, text: &str) -> Result<Loan<'_>> {
        let marks = [UNRECORDED, LENT].map(|name| (self.system.clipboard_format(name), vec![0; 4]));
        let lent: Contents = marks.into_iter().chain([encode(&text.replace('\n', "\r\n"))?]).collect();
        let (earlier, changes) = self.read_clipboard(Deadline::default(), |system, clipboard| {
            (copy_all(system, clipboard), system.clipboard_changes())
        })?;
        let message = "The text must be pasted, and what the clipboard holds could not be put back after. \
                       Copy some plain text, and try again.";
        let earlier = earlier.ok_or_else(|| Error::new(Code::Unsupported, message))?;
        self.change_clipboard(|clipboard| {
            if self.system.clipboard_changes() != changes {
                return Err(Error::new(Code::ActionFailed, "Something was copied just now. Try again."));
            }
            replace(clipboard, &lent).inspect_err(|_| _ = replace(clipboard, &earlier))
        })?;
        Ok(Loan { backend: self, earlier })
    }
}

pub(crate) struct Loan<'a> {
    backend: &'a WindowsBackend,
    earlier: Contents,
}

impl ClipboardLoan for Loan<'_> {
    fn was_fetched(&mut self) -> Option<bool> {
        None
    }

    fn give_back(self: Box<Self>) -> Result<()> {
        let mark = self.backend.system.clipboard_format(LENT);
        self.backend.change_clipboard(|clipboard| match clipboard.formats().contains(&mark) {
            true => replace(clipboard, &self.earlier),
            false => Ok(()),
        })
    }
}
