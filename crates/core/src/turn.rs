//! One client at a time has the keyboard, the pointer and the clipboard.
//!
//! The lock file is empty except while a gesture is under way. A note in a file that nobody has locked
//! was left by a client that died, and says what to let go of.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::{Code, Deadline, Desktop, Error, Held, Result};

/// The lock is held until this is dropped.
pub(crate) struct Turn {
    file: File,
    /// Another client had it, so what was read before may no longer be true.
    pub waited: bool,
}

fn failed(error: io::Error) -> Error {
    Error::new(Code::UnexpectedError, format!("Cannot use the input lock: {error}."))
}

fn open(path: &Path) -> Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)
}

fn try_lock(file: &File) -> Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(failed(error)),
    }
}

impl Turn {
    /// Says what is about to be held down. It also shows those who wait that work is going on.
    pub fn note(&self, held: Held) -> Result<()> {
        let (mut file, note) = (&self.file, serde_json::to_vec(&held).unwrap_or_default());
        file.rewind().and_then(|()| file.write_all(&note)).map_err(failed)
    }

    pub fn clear(&self) -> Result<()> {
        self.file.set_len(0).map_err(failed)
    }
}

impl Desktop {
    /// Waits for the lock. With no `timeout_ms`, that is for as long as its holder keeps sending input.
    pub(crate) fn take_turn(&self, timeout_ms: Option<u64>) -> Result<Turn> {
        let fresh = || Deadline::new(timeout_ms.map(std::time::Duration::from_millis));
        // Whoever is next holds this one, so that a busy client cannot take turn after turn.
        let (next, file) = (open(&self.input_lock.with_extension("next"))?, open(&self.input_lock)?);
        let (mut deadline, mut progress, mut waited) = (fresh(), None, false);
        for lock in [&next, &file] {
            self.backend.activity().until(0, std::time::Duration::from_secs(u32::MAX.into()), || {
                self.require_not_stopped()?;
                if try_lock(lock)? {
                    return Ok(true);
                }
                waited = true;
                let touched = file.metadata().and_then(|found| found.modified()).ok();
                if timeout_ms.is_none() && std::mem::replace(&mut progress, touched) != touched {
                    deadline = fresh();
                }
                if deadline.expired() {
                    let message = "Another client is still using the keyboard and pointer. Try again.";
                    return Err(Error::new(Code::Timeout, message));
                }
                Ok(false)
            })?;
        }
        let turn = Turn { file, waited };
        self.release_noted(&turn)?;
        Ok(turn)
    }

    /// Lets go of whatever a client that died had hold of. It costs one `stat` when there is nothing.
    pub fn recover_input(&self) -> Result<()> {
        if self.input_lock.metadata().is_ok_and(|found| found.len() > 0) {
            let file = open(&self.input_lock)?;
            if try_lock(&file)? {
                self.release_noted(&Turn { file, waited: false })?;
            }
        }
        Ok(())
    }

    fn release_noted(&self, turn: &Turn) -> Result<()> {
        let mut note = Vec::new();
        (&turn.file).read_to_end(&mut note).map_err(failed)?;
        if note.is_empty() {
            return Ok(());
        }
        // The end of a longer, earlier note may follow it.
        let held = serde_json::Deserializer::from_slice(&note).into_iter().next();
        self.backend.release(held.and_then(|held| held.ok()).unwrap_or_default())?;
        turn.clear()
    }
}
