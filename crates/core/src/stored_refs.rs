//! Lets a ref outlive the process that gave it out, for hosts that kill the daemon between commands.
//!
//! The file is a ring of records. Each has a digest of all that makes an element the same one, and no text.
//! An element that a later process reads takes over the ref whose digest it has.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::drawn::is_drawn;
use crate::{Desktop, Element, Pid, Ref, Result, Target, ref_numbers};

const SLOTS: u64 = 1 << 16;
const RECORD: usize = 32;

pub(crate) type Digest = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Record {
    pub id: Ref,
    pub target: Target,
    pub digest: Digest,
}

impl Record {
    fn bytes(self) -> impl Iterator<Item = u8> {
        [self.id.0, self.target.pid.into(), self.target.window, self.digest]
            .into_iter()
            .flat_map(u64::to_le_bytes)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let word = |at: usize| bytes.get(at * 8..)?.first_chunk().copied().map(u64::from_le_bytes);
        let target = Target { pid: word(1)?.try_into().ok()?, window: word(2)? };
        Some(Self { id: Ref(word(0)?), target, digest: word(3)? })
    }
}

pub(crate) struct StoredRefs {
    path: PathBuf,
    /// From earlier processes, and not yet taken over.
    unclaimed: FxHashMap<Digest, Record>,
}

impl StoredRefs {
    /// `next` is the first number that has not been given out.
    fn open(path: &Path, next: u64, mut is_running: impl FnMut(Pid) -> bool) -> Self {
        let (content, mut running) = (fs::read(path).unwrap_or_default(), FxHashMap::default());
        let mut records: Vec<_> = (0..SLOTS)
            .zip(content.chunks(RECORD))
            .filter_map(|(slot, bytes)| Record::parse(bytes).filter(|record| record.id.0 % SLOTS == slot))
            .filter(|record| (1..next).contains(&record.id.0))
            .filter(|record| {
                *running.entry(record.target.pid).or_insert_with(|| is_running(record.target.pid))
            })
            .collect();
        // Where one element has had two refs, the newer is the one in use.
        records.sort_unstable_by_key(|record| record.id.0);
        let unclaimed = records.into_iter().map(|record| (record.digest, record)).collect();
        Self { path: path.to_owned(), unclaimed }
    }

    pub fn target_of(&self, id: Ref) -> Option<Target> {
        self.unclaimed.values().find(|record| record.id == id).map(|record| record.target)
    }

    pub fn claim(&mut self, digest: Digest) -> Option<Ref> {
        self.unclaimed.remove(&digest).map(|record| record.id)
    }

    /// If it fails, the refs only go stale with this process.
    pub fn add(&self, records: &[Record]) {
        if !records.is_empty() {
            _ = self.write(&records[..records.len().min(SLOTS as usize)]);
        }
    }

    fn write(&self, records: &[Record]) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(false).open(&self.path)?;
        for run in records.chunk_by(|a, b| a.id.0 % SLOTS + 1 == b.id.0 % SLOTS) {
            file.seek(SeekFrom::Start(run[0].id.0 % SLOTS * RECORD as u64))?;
            file.write_all(&run.iter().flat_map(|record| record.bytes()).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

impl Desktop {
    /// Takes over the refs that earlier processes left in `file`, and leaves its own there.
    pub fn store_refs_in(&self, file: &Path) -> Result<()> {
        let mut refs = self.refs.lock();
        let next = ref_numbers::reserve(&refs.counter, 0)?;
        refs.stored = Some(StoredRefs::open(file, next, |pid| self.backend.app(pid).is_ok()));
        Ok(())
    }

    /// `None` for an element that no other process could tell from every other.
    pub(crate) fn digests(&self, target: Target, elements: &[&Element]) -> Vec<Option<Digest>> {
        let started = std::cell::LazyCell::new(|| self.backend.app(target.pid).ok().map(|app| app.started));
        let digest = |element: &Element| {
            let inner = &element.inner;
            let texts = || std::iter::once(&inner.own).chain(&*inner.context).map(|witness| &witness.name);
            // A short secret could be guessed from a digest.
            if is_drawn(element.handle()) || texts().any(|text| self.secrets.are_in(text)) {
                return None;
            }
            let (native, mut hasher) = (self.backend.lasting_id(element.handle())?, DefaultHasher::new());
            let window = inner.window.unwrap_or(target.window);
            (target.pid, (*started)?, window, native, inner.own.role.name()).hash(&mut hasher);
            texts().for_each(|text| text.hash(&mut hasher));
            Some(hasher.finish())
        };
        let digests: Vec<_> = elements.iter().map(|element| digest(element)).collect();
        let mut counts = FxHashMap::<Digest, usize>::default();
        digests.iter().flatten().for_each(|&digest| *counts.entry(digest).or_default() += 1);
        digests.into_iter().map(|digest| digest.filter(|digest| counts[digest] == 1)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(id: u64) -> Record {
        Record { id: Ref(id), target: Target { pid: 1 + (id % 2) as Pid, window: 7 }, digest: !id }
    }

    #[test]
    fn the_file_keeps_the_newest_refs_of_running_apps_and_stays_bounded() {
        let path = std::env::temp_dir().join(format!("stored-refs-{}", std::process::id()));
        let records: Vec<_> = (1..SLOTS + 9).map(record).collect();
        records
            .chunks(1000)
            .for_each(|some| StoredRefs { path: path.clone(), unclaimed: <_>::default() }.add(some));
        assert_eq!(fs::metadata(&path).unwrap().len(), SLOTS * RECORD as u64);

        let mut stored = StoredRefs::open(&path, SLOTS + 8, |pid| pid == 1);
        fs::remove_file(&path).unwrap();
        let mut is_kept = |id: u64| stored.claim(!id) == Some(Ref(id));
        assert!(is_kept(10) && is_kept(SLOTS) && is_kept(SLOTS + 6));
        // Overwritten, of an app that has exited, never given out, and taken already.
        assert!(!is_kept(8) && !is_kept(11) && !is_kept(SLOTS + 8) && !is_kept(10));
    }
}
