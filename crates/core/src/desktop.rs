use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;

use crate::element::Witness;
use crate::refs::Refs;
use crate::walk::walk;
use crate::{Backend, Code, Deadline, Element, Error, Handle, Node, Presence, Purpose, Query, Ref, Result};
use crate::{Scope, Shield, Snapshot, States, Target, Window, filter};

/// One desktop: a backend, and the refs that have been handed out for it.
pub struct Desktop {
    pub(crate) backend: Arc<dyn Backend>,
    refs: Mutex<Refs>,
    pub(crate) input_lock: PathBuf,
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
    /// `counter` is the ref counter that the user's processes share; `input_lock` is this desktop's.
    pub fn new(backend: Arc<dyn Backend>, counter: &Path, input_lock: &Path) -> Self {
        Self { backend, refs: Mutex::new(Refs::new(counter.to_owned())), input_lock: input_lock.to_owned() }
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    /// Reads the target. A window that has closed, or whose app has, gives an empty snapshot.
    pub fn observe(&self, look: &Look, scope: Scope) -> Result<Arc<Snapshot>> {
        let (target, deadline) = (look.target, look.deadline());
        let mut other_windows = self.backend.windows_of(target.pid, deadline)?;
        let mut family = target.family(&other_windows);
        other_windows.retain(|window| !family.contains(window));
        let (mut elements, mut gaps) = (Vec::new(), Vec::new());
        if !family.is_empty() {
            let reader = self.backend.reader(&family, scope, deadline);
            match reader.and_then(|mut reader| walk(&mut *reader, &family, scope, deadline)) {
                Ok(tree) => (elements, gaps) = (filter::flatten(&tree, &look.shields), tree.gaps),
                Err(error) if error.code == Code::AppExited => family.clear(),
                Err(error) => return Err(error),
            }
        }
        self.refs.lock().assign(target, &mut elements)?;
        Ok(Arc::new(Snapshot { target, scope, family, other_windows, elements, gaps }.with_element_gaps()))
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
        let snapshot =
            if visible.settles(query, purpose) { visible } else { self.observe(look, Scope::Everything)? };
        Ok(Subject { index: Some(snapshot.choose(query, purpose)?), snapshot })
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
        let snapshot = if elsewhere { self.observe(look, Scope::Everything)? } else { visible };
        match snapshot
            .position_of(handle)
            .filter(|&index| !snapshot.elements[index].states.contains(States::HIDDEN))
        {
            Some(index) => Ok(Subject { snapshot, index: Some(index) }),
            None => Err(stale(id, "is no longer in the window")),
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
