use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;

use crate::cache::Cache;
use crate::refs::Refs;
use crate::secrets::Secrets;
use crate::shield::UrlJudge;
use crate::walk::{Tree, walk};
use crate::{Backend, Code, Deadline, Error, Handle, Node, Presence, Query, Reader, Result};
use crate::{Scope, Shield, Sieve, Snapshot, Target, Window, filter};

const READS_OF_A_MOVING_WINDOW: usize = 3;

/// One desktop: a backend, and the refs that have been handed out for it.
pub struct Desktop {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) refs: Mutex<Refs>,
    pub(crate) secrets: Secrets,
    pub(crate) cache: Cache,
    pub(crate) input_lock: PathBuf,
    stop_flag: PathBuf,
    judge_url: UrlJudge,
    is_abandoned: Box<dyn Fn() -> bool + Send + Sync>,
}

/// What to look at, and under which limits.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    pub target: Target,
    pub shields: Vec<Shield>,
    pub timeout_ms: Option<u64>,
}

impl Look {
    pub(crate) fn deadline(&self) -> Deadline {
        Deadline::new(self.timeout_ms.map(Duration::from_millis))
    }
}

impl Desktop {
    /// `counter` is the ref counter that the user's processes share; the other two are this desktop's.
    pub fn new(backend: Arc<dyn Backend>, counter: &Path, input_lock: &Path, stop_flag: &Path) -> Self {
        Self {
            backend,
            cache: Cache::default(),
            secrets: Secrets::default(),
            refs: Mutex::new(Refs::new(counter.to_owned())),
            input_lock: input_lock.to_owned(),
            stop_flag: stop_flag.to_owned(),
            judge_url: Box::new(|_, _| None),
            is_abandoned: Box::new(|| false),
        }
    }

    /// `is_abandoned` is asked, on the calling thread, whether the caller has given up, as with Ctrl-C.
    pub fn interruptible(self, is_abandoned: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_abandoned: Box::new(is_abandoned), ..self }
    }

    /// `judge` is asked about each document that is read under a [`Shield`] with a fence.
    pub fn judging_urls(self, judge: impl Fn(&str, &str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { judge_url: Box::new(judge), ..self }
    }

    /// Asked before each piece of input, so that `stop` halts an action that is under way.
    pub fn require_not_stopped(&self) -> Result<()> {
        if self.stop_flag.exists() {
            let message = "A person has stopped all agents on this desktop. Only they can `resume`.";
            return Err(Error::new(Code::Stopped, message));
        }
        if (self.is_abandoned)() {
            return Err(Error::new(Code::Stopped, "The command was interrupted."));
        }
        Ok(())
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    /// Every app's windows, front first.
    pub fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.secrets.masked_windows(self.backend.windows()?))
    }

    /// Reads the target. A window that has closed, or whose app has, gives an empty snapshot.
    pub fn observe(&self, look: &Look, scope: Scope) -> Result<Arc<Snapshot>> {
        self.read(look, self.windows_of(look)?, scope, None)
    }

    /// What [`Desktop::observe`] would give for [`Scope::Visible`], without reading if nothing has changed.
    pub fn observe_cached(&self, look: &Look) -> Result<Arc<Snapshot>> {
        let windows = self.windows_of(look)?;
        let is_current = |kept: &Snapshot, stamp| {
            kept.family == self.secrets.masked_windows(windows.0.clone())
                && kept.other_windows == self.secrets.masked_windows(windows.1.clone())
                && self.backend.is_unchanged(&kept.family, stamp)
        };
        match self.cache.get(look, is_current) {
            Some(snapshot) => Ok(snapshot),
            None => self.read(look, windows, Scope::Visible, None),
        }
    }

    /// How many looks have been answered without reading.
    pub fn cache_hits(&self) -> u64 {
        self.cache.hits()
    }

    /// Every element that could match the query, off screen too, with as little else as the backend can manage.
    pub fn search(&self, look: &Look, query: &Query) -> Result<Arc<Snapshot>> {
        self.sift(look, query, true)
    }

    pub(crate) fn sift(&self, look: &Look, query: &Query, wants_hidden: bool) -> Result<Arc<Snapshot>> {
        self.read(look, self.windows_of(look)?, Scope::Everything, Sieve::for_query(query, wants_hidden))
    }

    /// The target's family, and the app's other windows, with any dialog that another process shows for it.
    pub(crate) fn windows_of(&self, look: &Look) -> Result<(Vec<Window>, Vec<Window>)> {
        let mut others = self.backend.windows_of(look.target.pid, look.deadline())?;
        let own: Vec<_> = others.iter().filter(|window| window.pid == look.target.pid).cloned().collect();
        let family = look.target.family(&own);
        others.retain(|window| !family.contains(window));
        Ok((family, others))
    }

    fn read(
        &self,
        look: &Look,
        windows: (Vec<Window>, Vec<Window>),
        scope: Scope,
        sieve: Option<Sieve>,
    ) -> Result<Arc<Snapshot>> {
        let (target, deadline, (mut family, mut other_windows)) = (look.target, look.deadline(), windows);
        let (mut elements, mut gaps, mut stamp) = (Vec::new(), Vec::new(), None);
        for reads_left in (0..READS_OF_A_MOVING_WINDOW).rev() {
            if family.is_empty() {
                break;
            }
            stamp = (scope == Scope::Visible).then(|| self.backend.stamp(&family)).flatten();
            let tree = self.backend.reader(&family, scope, deadline).and_then(|mut reader| {
                sieve.iter().for_each(|sieve| reader.narrow(sieve));
                let tree = walk(&mut *reader, &family, scope, deadline)?;
                Ok((reads_left == 0 || !is_torn(&tree, &mut *reader)).then_some(tree))
            });
            match tree {
                Ok(None) => {
                    (family, other_windows) = self.windows_of(look)?;
                    continue;
                }
                Ok(Some(tree)) => {
                    let shields = Shield::for_tree(&look.shields, &tree, &self.judge_url);
                    (elements, gaps) = (filter::flatten(&tree, &shields), tree.gaps);
                }
                Err(error) if error.code == Code::AppExited => family.clear(),
                Err(error) => return Err(error),
            }
            break;
        }
        self.secrets.mask_elements(&mut elements);
        let [family, other_windows] = [family, other_windows].map(|list| self.secrets.masked_windows(list));
        self.refs.lock().assign(target, &mut elements, |new| self.digests(target, new))?;
        let snapshot =
            Arc::new(Snapshot { target, scope, family, other_windows, elements, gaps }.with_element_gaps());
        if scope == Scope::Visible {
            self.cache.put(look, stamp, &snapshot);
        }
        Ok(snapshot)
    }

    pub(crate) fn read_one(
        &self,
        family: &[Window],
        handle: &Handle,
        deadline: Deadline,
    ) -> Result<Option<Node>> {
        let mut reader = self.backend.reader(family, Scope::Known, deadline)?;
        Ok(reader.read(std::slice::from_ref(handle))?.pop().flatten())
    }
}

/// A window that moves while it is read seems to leave its content behind, off screen.
fn is_torn(tree: &Tree, reader: &mut dyn Reader) -> bool {
    let lacks_some = tree.nodes.iter().any(|it| it.node.has_more || it.node.presence == Presence::Offscreen);
    let has_moved = |&(index, _): &(usize, _)| {
        let root = &tree.nodes[index];
        let now = reader.read(std::slice::from_ref(&root.handle)).ok().and_then(|mut nodes| nodes.pop()?);
        now.is_some_and(|now| now.bounds != root.node.bounds)
    };
    lacks_some && tree.gaps.is_empty() && tree.roots.first().is_some_and(has_moved)
}
