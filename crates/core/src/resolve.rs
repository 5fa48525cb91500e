//! From a ref or a query to one element, and the proof that it is still the same.

use std::sync::Arc;

use crate::drawn::is_drawn;
use crate::element::Witness;
use crate::{Code, Deadline, Desktop, Error, Look, Node, Presence, Purpose, Query, Ref, Result, Scope};
use crate::{Snapshot, States, Subject, Target, Window};

pub(crate) fn stale(id: Ref, why: &str) -> Error {
    Error::new(Code::StaleRef, format!("{id} {why}. Observe again for current refs."))
}

impl Desktop {
    /// The target in which a ref was last seen, and whether it stands for text that is only drawn.
    pub fn target_of(&self, id: Ref) -> Result<(Target, bool)> {
        let refs = self.refs.lock();
        refs.binding(id)
            .map(|binding| (binding.target, is_drawn(&binding.own.handle)))
            .or_else(|| Some((refs.stored.as_ref()?.target_of(id)?, false)))
            .ok_or_else(|| stale(id, "is not a ref that this process knows"))
    }

    /// The element that a query means. `visible` is searched first, and the rest only if it could matter.
    pub fn choose(
        &self,
        look: &Look,
        visible: Arc<Snapshot>,
        query: &Query,
        purpose: Purpose,
    ) -> Result<Subject> {
        let settled = visible.settles(query, purpose);
        let searched =
            if settled { visible.clone() } else { self.sift(look, query, purpose == Purpose::Option)? };
        let index = searched.choose(query, purpose)?;
        // A search leaves out the element's surroundings, which aiming at it needs.
        Ok(match visible.position(searched.elements[index].id) {
            Some(index) => Subject { snapshot: visible, index: Some(index) },
            None => Subject { snapshot: searched, index: Some(index) },
        })
    }

    /// Why [`Desktop::choose`] found nothing. Nothing hidden is ever chosen, but this can say which menu to open.
    pub fn explain_absence(&self, look: &Look, query: &Query, purpose: Purpose) -> Result<()> {
        self.search(look, query)?.choose(query, purpose).map(drop)
    }

    /// The element that a ref stands for, if it can be proved the same.
    pub fn resolve(&self, look: &Look, visible: Arc<Snapshot>, id: Ref) -> Result<Subject> {
        if let Some(index) = visible.position(id) {
            return Ok(Subject { snapshot: visible, index: Some(index) });
        }
        if self.refs.lock().stored.as_ref().is_some_and(|stored| stored.target_of(id).is_some()) {
            // An earlier process gave it out. If its element is off screen, reading that takes it over.
            self.observe(look, Scope::Everything)?;
        }
        let binding = self.refs.lock().binding(id);
        let binding = binding.ok_or_else(|| stale(id, "can no longer be proved to be the same element"))?;
        if is_drawn(&binding.own.handle) {
            return Err(stale(id, "is no longer drawn where it was"));
        }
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
        let nodes = self.backend.reader(family, Scope::Known, deadline)?.read(&handles)?;
        let mut nodes = nodes.into_iter().map(|node| node.map(Node::with_name_cut));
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
}
