//! Gives each element a ref, and remembers what the ref stood for.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::element::Witness;
use crate::stored_refs::{Digest, Record, StoredRefs};
use crate::{Element, Handle, Ref, Result, Target, ref_numbers};

/// Refs that no observation has held for this many newer ones are forgotten, which makes them stale.
const GENERATION: usize = 10_000;
/// A clock or a counter gets a new ref each time that it changes. Only its latest few are kept.
const NAMES_PER_ELEMENT: usize = 8;

#[derive(Debug, Clone)]
pub(crate) struct Binding {
    pub target: Target,
    pub own: Witness,
    pub context: Arc<[Witness]>,
}

/// Bindings are the same when the element and the texts around it are. Which nodes hold those
/// texts does not matter, because a web page replaces text nodes freely.
#[derive(Clone)]
struct Identity(Arc<Binding>);

impl Identity {
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.context.iter().map(|witness| witness.name.as_str())
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.0.own == other.0.own && self.texts().eq(other.texts())
    }
}

impl Eq for Identity {}

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.0.own.handle, &self.0.own.name).hash(state);
        self.texts().for_each(|text| text.hash(state));
    }
}

#[derive(Default)]
struct Generation {
    refs: FxHashMap<Identity, Ref>,
    bindings: FxHashMap<Ref, Arc<Binding>>,
    /// What each native element has been, oldest first.
    history: FxHashMap<Handle, Vec<Identity>>,
}

impl Generation {
    fn remember(&mut self, identity: Identity, id: Ref) {
        self.bindings.insert(id, identity.0.clone());
        if self.refs.insert(identity.clone(), id).is_some() {
            return;
        }
        let history = self.history.entry(identity.0.own.handle.clone()).or_default();
        history.push(identity);
        if history.len() > NAMES_PER_ELEMENT
            && let Some(forgotten) = self.refs.remove(&history.remove(0))
        {
            self.bindings.remove(&forgotten);
        }
    }
}

pub(crate) struct Refs {
    pub counter: PathBuf,
    pub stored: Option<StoredRefs>,
    young: Generation,
    old: Generation,
}

impl Refs {
    pub fn new(counter: PathBuf) -> Self {
        Self { counter, stored: None, young: Generation::default(), old: Generation::default() }
    }

    pub fn binding(&self, id: Ref) -> Option<Arc<Binding>> {
        self.young.bindings.get(&id).or_else(|| self.old.bindings.get(&id)).cloned()
    }

    /// `digests` is asked only about elements that are new to this process, and only if refs are stored.
    pub fn assign(
        &mut self,
        target: Target,
        elements: &mut [Element],
        digests: impl FnOnce(&[&Element]) -> Vec<Option<Digest>>,
    ) -> Result<()> {
        let identify = |element: &Element| {
            let (own, context) = (element.inner.own.clone(), element.inner.context.clone());
            let identity = Identity(Arc::new(Binding { target, own, context }));
            let known = self.young.refs.get(&identity).or_else(|| self.old.refs.get(&identity)).copied();
            (identity, known)
        };
        let mut identities: Vec<_> = elements.iter().map(identify).collect();
        let unknown: Vec<_> = (0..elements.len()).filter(|&index| identities[index].1.is_none()).collect();
        let mut to_store = Vec::new();
        if let Some(stored) = &mut self.stored {
            let digests = digests(&unknown.iter().map(|&index| &elements[index]).collect::<Vec<_>>());
            for (index, digest) in unknown.iter().zip(digests).filter_map(|(&at, digest)| Some((at, digest?)))
            {
                match stored.claim(digest) {
                    None => to_store.push((index, digest)),
                    claimed => identities[index].1 = claimed,
                }
            }
        }
        let new = identities.iter().filter(|(_, known)| known.is_none()).count() as u64;
        let mut next = if new > 0 { ref_numbers::reserve(&self.counter, new)? } else { 0 };
        if new > 0 && self.young.refs.len() > GENERATION.max(2 * elements.len()) {
            self.old = std::mem::take(&mut self.young);
        }
        for (index, (identity, known)) in identities.into_iter().enumerate() {
            let id = known.unwrap_or_else(|| {
                next += 1;
                Ref(next - 1)
            });
            self.young.remember(identity, id);
            elements[index].id = id;
            elements[index].parent = elements[index].inner.parent.map(|parent| elements[parent].id);
        }
        if let Some(stored) = &self.stored {
            let record = |(index, digest): (usize, _)| Record { id: elements[index].id, target, digest };
            stored.add(&to_store.into_iter().map(record).collect::<Vec<_>>());
        }
        Ok(())
    }
}
