use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;

use crate::cache::Cache;
use crate::element::Witness;
use crate::refs::Refs;
use crate::walk::walk;
use crate::{Backend, Code, Deadline, Element, Error, Handle, Node, Presence, Purpose, Query, Ref, Result};
use crate::{Scope, Shield, Sieve, Snapshot, States, Target, Window, filter};

/// One desktop: a backend, and the refs that have been handed out for it.
pub struct Desktop {
    pub(crate) backend: Arc<dyn Backend>,
    refs: Mutex<Refs>,
    pub(crate) cache: Cache,
    pub(crate) input_lock: PathBuf,
    stop_flag: PathBuf,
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

/// What an action is aimed at: a target and, if one is known, an element of it.
#[derive(Debug, Clone)]
pub struct Subject {
    pub snapshot: Arc<Snapshot>,
    pub index: Option<usize>,
}

impl Subject {
    pub fn element(&self) -> Option<&Element> {
        self.index.map(|index| &self.snapshot.elements[index])
    }

    pub fn window(&self) -> Result<&Window> {
        let window = self.index.map_or(self.snapshot.front_window(), |index| self.snapshot.window_of(index));
        window.ok_or_else(|| {
            Error::new(Code::TargetNotFound, "The window has closed. `windows` lists those that are open.")
        })
    }

    /// Fails if a person could not operate the element just now, scrolling aside.
    pub fn require_operable(&self) -> Result<()> {
        let (Some(index), Some(element)) = (self.index, self.element()) else { return Ok(()) };
        if let Some(modal) = self.snapshot.modal().filter(|_| !self.snapshot.reachable()(index)) {
            let dialog = &self.snapshot.elements[modal];
            return Err(Error::new(
                Code::ElementObscured,
                format!("{element} is behind {dialog}. Answer that first."),
            ));
        }
        if element.states.contains(States::DISABLED) {
            return Err(Error::new(Code::ElementDisabled, format!("{element} is disabled.")));
        }
        Ok(())
    }
}

pub(crate) fn stale(id: Ref, why: &str) -> Error {
    Error::new(Code::StaleRef, format!("{id} {why}. Observe again for current refs."))
}

impl Desktop {
    /// `counter` is the ref counter that the user's processes share; the other two are this desktop's.
    pub fn new(backend: Arc<dyn Backend>, counter: &Path, input_lock: &Path, stop_flag: &Path) -> Self {
        Self {
            backend,
            cache: Cache::default(),
            refs: Mutex::new(Refs::new(counter.to_owned())),
            input_lock: input_lock.to_owned(),
            stop_flag: stop_flag.to_owned(),
        }
    }

    /// Asked before each piece of input, so that `stop` halts an action that is under way.
    pub fn require_not_stopped(&self) -> Result<()> {
        if self.stop_flag.exists() {
            let message = "A person has stopped all agents on this desktop. Only they can `resume`.";
            return Err(Error::new(Code::Stopped, message));
        }
        Ok(())
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    /// Reads the target. A window that has closed, or whose app has, gives an empty snapshot.
    pub fn observe(&self, look: &Look, scope: Scope) -> Result<Arc<Snapshot>> {
        self.read(look, self.windows_of(look)?, scope, None)
    }

    /// What [`Desktop::observe`] would give for [`Scope::Visible`], without reading if nothing has changed.
    pub fn observe_cached(&self, look: &Look) -> Result<Arc<Snapshot>> {
        let windows = self.windows_of(look)?;
        let is_current = |kept: &Snapshot, stamp| {
            (&kept.family, &kept.other_windows) == (&windows.0, &windows.1)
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

    fn sift(&self, look: &Look, query: &Query, wants_hidden: bool) -> Result<Arc<Snapshot>> {
        self.read(look, self.windows_of(look)?, Scope::Everything, Sieve::for_query(query, wants_hidden))
    }

    /// The target's family, and the app's other windows.
    fn windows_of(&self, look: &Look) -> Result<(Vec<Window>, Vec<Window>)> {
        let mut others = self.backend.windows_of(look.target.pid, look.deadline())?;
        let family = look.target.family(&others);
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
        let (target, deadline, (mut family, other_windows)) = (look.target, look.deadline(), windows);
        let (mut elements, mut gaps, mut stamp) = (Vec::new(), Vec::new(), None);
        if !family.is_empty() {
            stamp = self.backend.stamp(&family);
            let tree = self.backend.reader(&family, scope, deadline).and_then(|mut reader| {
                sieve.iter().for_each(|sieve| reader.narrow(sieve));
                walk(&mut *reader, &family, scope, deadline)
            });
            match tree {
                Ok(tree) => (elements, gaps) = (filter::flatten(&tree, &look.shields), tree.gaps),
                Err(error) if error.code == Code::AppExited => family.clear(),
                Err(error) => return Err(error),
            }
        }
        self.refs.lock().assign(target, &mut elements)?;
        let snapshot =
            Arc::new(Snapshot { target, scope, family, other_windows, elements, gaps }.with_element_gaps());
        if scope == Scope::Visible {
            self.cache.put(look, stamp, &snapshot);
        }
        Ok(snapshot)
    }

    /// The target in which a ref was last seen.
    pub fn target_of(&self, id: Ref) -> Result<Target> {
        let binding = self.refs.lock().binding(id);
        binding.map(|binding| binding.target).ok_or_else(|| stale(id, "is not a ref that this process knows"))
    }

    /// The element that a query means. `visible` is searched first, and the rest only if it could matter.
    pub fn choose(
        &self,
        look: &Look,
        visible: Arc<Snapshot>,
        query: &Query,
        purpose: Purpose,
    ) -> Result<Subject> {
        let searched =
            if visible.settles(query, purpose) { visible.clone() } else { self.sift(look, query, false)? };
        let index = searched.choose(query, purpose).map_err(|error| match error.code {
            // Nothing hidden is ever chosen, but the error can say which menu to open.
            Code::ElementNotFound => {
                self.search(look, query).and_then(|all| all.choose(query, purpose)).err().unwrap_or(error)
            }
            _ => error,
        })?;
        // A search leaves out the element's surroundings, which aiming at it needs.
        Ok(match visible.position(searched.elements[index].id) {
            Some(index) => Subject { snapshot: visible, index: Some(index) },
            None => Subject { snapshot: searched, index: Some(index) },
        })
    }

    /// The element that a ref stands for, if it can be proved the same.
    pub fn resolve(&self, look: &Look, visible: Arc<Snapshot>, id: Ref) -> Result<Subject> {
        if let Some(index) = visible.position(id) {
            return Ok(Subject { snapshot: visible, index: Some(index) });
        }
        let binding = self.refs.lock().binding(id).ok_or_else(|| stale(id, "has been forgotten"))?;
        let node = self.recheck(&visible.family, id, &binding.own, &binding.context, look.deadline())?;
        let handle = &binding.own.handle;
        let elsewhere = visible.position_of(handle).is_none() && node.presence != Presence::Hidden;
        let by_name = Some(binding.own.name.clone()).filter(|name| !name.trim().is_empty());
        let query = Query { role: Some(binding.own.role), keyword: by_name, ..Query::default() };
        let snapshot = if elsewhere { self.sift(look, &query, false)? } else { visible };
        match snapshot
            .position_of(handle)
            .filter(|&index| !snapshot.elements[index].states.contains(States::HIDDEN))
        {
            Some(index) => Ok(Subject { snapshot, index: Some(index) }),
            None => Err(stale(id, "is not showing: it has been removed, or its menu or tab is closed")),
        }
    }

    /// Reads an element again, with the texts that identify it, and fails unless all read as before.
    pub(crate) fn recheck(
        &self,
        family: &[Window],
        id: Ref,
        own: &Witness,
        context: &[Witness],
        deadline: Deadline,
    ) -> Result<Node> {
        if family.is_empty() {
            return Err(stale(id, "was in a window that has closed"));
        }
        let handles: Vec<_> =
            std::iter::once(own).chain(context).map(|witness| witness.handle.clone()).collect();
        let mut nodes = self.backend.reader(family, Scope::Known, deadline)?.read(&handles)?.into_iter();
        let same = |node: &Node, witness: &Witness| node.role == witness.role && node.name == witness.name;
        let node = nodes.next().flatten().ok_or_else(|| stale(id, "is gone"))?;
        if !same(&node, own) {
            return Err(stale(id, "has been renamed"));
        }
        if !nodes.zip(context).all(|(node, witness)| node.is_some_and(|node| same(&node, witness))) {
            return Err(stale(id, "now shows, or is in a row that shows, other text"));
        }
        Ok(node)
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
