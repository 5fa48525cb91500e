use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::{Code, Error, Result};

/// Reserves `count` ref numbers and returns the first.
///
/// The counter is a file that all of the user's processes share, so a ref from a daemon that has
/// since restarted can never name another element.
pub(crate) fn reserve(counter: &Path, count: u64) -> Result<u64> {
    advance(counter, count).map_err(|error| {
        Error::new(
            Code::UnexpectedError,
            format!("Cannot update the ref counter {}: {error}.", counter.display()),
        )
    })
}

fn advance(counter: &Path, count: u64) -> io::Result<u64> {
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(counter)?;
    file.lock()?;
    let mut stored = Vec::new();
    file.read_to_end(&mut stored)?;
    let first = stored.first_chunk().map_or(1, |bytes| u64::from_le_bytes(*bytes));
    file.rewind()?;
    file.write_all(&(first + count).to_le_bytes())?;
    Ok(first)
}
