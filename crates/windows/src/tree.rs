//! One pass over an app's tree. Each element's properties come with its parent's list of children.

use computer_use_core::{Error, Handle, Node, Reader, Result, Root, Scope, Sieve, Window, WindowId};
use rustc_hash::FxHashMap;

use crate::place::{Place, Placed, Source, runtime_id};
use crate::system::Cached;
use crate::uia::Uia;
use crate::{apps, menus, node, permissions};

pub(crate) struct TreeReader<'a> {
    pub uia: Uia<'a>,
    pub family: Vec<Window>,
    pub scope: Scope,
    pub sieve: Option<Sieve>,
    /// Every top-level window and pop-up that is on the screen.
    pub surfaces: Vec<WindowId>,
    pub fetched: FxHashMap<Handle, Cached>,
}

impl Reader for TreeReader<'_> {
    fn narrow(&mut self, sieve: &Sieve) {
        self.sieve = Some(sieve.clone());
    }

    fn roots(&mut self) -> Result<Vec<Root>> {
        let (backend, pid) = (self.uia.backend, self.uia.pid);
        // Nothing could be said of whose elements they were.
        if pid == 0 {
            return Ok(Vec::new());
        }
        let started = apps::running(&*backend.system, pid)?.started;
        permissions::require_access(&*backend.system, pid)?;
        backend.subscribe();
        let screen = backend.screen();
        self.surfaces = screen.drawn.iter().map(|drawn| drawn.window.id).collect();
        let windows = self.family.iter().map(|window| (window.id, Some(window.id)));
        let popups = screen.popups_of(&self.family).into_iter().map(|id| (id, None));
        let mut roots = Vec::new();
        for (surface, window) in windows.chain(popups).collect::<Vec<_>>() {
            let Ok(read) = self.uia.attempt(move |system| system.element_of(surface, node::PROPERTIES))?
            else {
                continue;
            };
            let in_choices = screen.find(surface).is_some_and(|drawn| drawn.native.class == "ComboLBox");
            let place = Place { pid, started, surface, in_choices, ..Place::default() };
            roots.push(Root { handle: self.keep(place.of(&read, &[surface as i32], 0), read), window });
        }
        Ok(roots)
    }

    fn read(&mut self, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        handles.iter().map(|handle| self.read_one(handle)).collect()
    }
}

impl TreeReader<'_> {
    pub fn keep(&mut self, placed: Placed, read: Cached) -> Handle {
        let handle = Handle::new(placed);
        self.fetched.insert(handle.clone(), read);
        handle
    }

    fn read_one(&mut self, handle: &Handle) -> Result<Option<Node>> {
        if self.uia.deadline.expired() {
            return Err(Error::unresponsive());
        }
        let placed: &Placed = handle.native();
        if let Source::Closed(entry) = &placed.source {
            return Ok(Some(menus::describe(entry, placed)));
        }
        let read =
            self.fetched.remove(handle).map_or_else(|| current(self.uia, placed), |read| Ok(Some(read)));
        let Some(read) = read? else { return Ok(None) };
        let mut node = node::describe(self.uia, &read, placed.place, self.scope)?;
        if placed.place.parent.is_none() {
            let window = self.family.iter().find(|window| window.id == placed.place.surface);
            node.floats = window.is_none();
            if window.is_some_and(|window| window.owner.is_some()) {
                node.role = computer_use_core::Role::Dialog;
            }
        }
        self.fill(&mut node, placed, &read)?;
        Ok(Some(node))
    }
}

/// An element as it is now. `None` if it has gone, or its provider now stands for another.
pub(crate) fn current(uia: Uia, placed: &Placed) -> Result<Option<Cached>> {
    let Some(element) = placed.element() else { return Ok(None) };
    Ok(uia.read(element)?.filter(|read| runtime_id(read).is_empty() || runtime_id(read) == placed.id))
}
