//! One pass over an app's AT-SPI tree.

mod bulk;
mod children;
mod combobox;
mod gecko;
mod geometry;
mod gtk2;
mod gtk4;
mod icons;
mod java;
mod names;
mod node;
mod object;
mod roots;
mod runs;
mod search;
mod sheet;
mod states;
mod table;
mod used_range;
mod values;

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use computer_use_core::{Deadline, Handle, Node, Point, Reader, Rect, Result, Root, Scope, Sieve, Window};
use rustc_hash::FxHashMap;

use self::bulk::Prefetched;
pub(crate) use self::object::{Context, Object, Part};
pub(crate) use self::roots::{TopLevel, top_levels};
use crate::LinuxBackend;
use crate::atspi::Peer;
use crate::dbus::{Address, Pipeline, join_all};

/// Reading a node alone costs about as much as this many items of a bulk read.
const ITEMS_PER_NODE: usize = 3;

pub(crate) struct TreeReader<'a> {
    backend: &'a LinuxBackend,
    family: Vec<Window>,
    scope: Scope,
    deadline: Deadline,
    sieve: Option<Sieve>,
    pass: Option<Pass>,
}

/// The state of a pass over one peer.
struct Pass {
    peer: Arc<Peer>,
    pipeline: Pipeline,
    scope: Scope,
    sieve: Option<Sieve>,
    /// What bulk reads have told us.
    prefetched: RefCell<FxHashMap<Address, Prefetched>>,
    /// The columns to list for the rows of each table.
    columns: RefCell<FxHashMap<Address, Vec<i32>>>,
    /// The cells in view of each sheet.
    slots: RefCell<FxHashMap<(Address, Part), sheet::Slot>>,
    /// How far each icon view has been scrolled.
    scrolled: RefCell<FxHashMap<Address, Point>>,
    /// The windows of GTK 2's open menus, or of GTK 4's popovers that have yet to be met, oldest first.
    popups: RefCell<Vec<Rect>>,
    bulk_items: Cell<usize>,
    nodes_read: usize,
}

impl Pass {
    fn new(peer: Arc<Peer>, scope: Scope, deadline: Deadline) -> Self {
        let (prefetched, columns, slots, scrolled) = Default::default();
        Self {
            pipeline: peer.pipeline(deadline),
            peer,
            scope,
            sieve: None,
            prefetched,
            columns,
            slots,
            scrolled,
            popups: RefCell::default(),
            bulk_items: Cell::new(0),
            nodes_read: 0,
        }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        if self.scope == Scope::Visible
            && self.nodes_read > 0
            && self.bulk_items.get() > ITEMS_PER_NODE * self.nodes_read
        {
            self.peer.bulk_pays.store(false, Ordering::Relaxed);
        }
    }
}

impl<'a> TreeReader<'a> {
    pub fn new(backend: &'a LinuxBackend, family: &[Window], scope: Scope, deadline: Deadline) -> Self {
        Self { backend, family: family.to_vec(), scope, deadline, sieve: None, pass: None }
    }

    fn roots_from(&mut self, peers: Vec<Arc<Peer>>) -> Result<Vec<Root>> {
        for peer in peers {
            let mut pass = Pass::new(peer, self.scope, self.deadline);
            pass.sieve = self.sieve.clone();
            let roots = pass.roots(self.backend, &self.family)?;
            if !roots.is_empty() {
                self.pass = Some(pass);
                return Ok(roots);
            }
        }
        Ok(Vec::new())
    }
}

impl Reader for TreeReader<'_> {
    fn roots(&mut self) -> Result<Vec<Root>> {
        let (bus, pid) = (self.backend.bus()?, self.family[0].pid);
        // A known peer may have been an earlier process with the same pid, or a first, empty registration.
        match self.roots_from(bus.known_peers(pid)) {
            Ok(roots) if !roots.is_empty() => Ok(roots),
            Err(error) if error.code != computer_use_core::Code::AppExited => Err(error),
            _ => self.roots_from(bus.find_peers(pid, self.deadline)?),
        }
    }

    fn narrow(&mut self, sieve: &Sieve) {
        self.sieve = Some(sieve.clone());
    }

    fn read(&mut self, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        let Some(first) = handles.first() else { return Ok(Vec::new()) };
        let pass = match &mut self.pass {
            Some(pass) => pass,
            none => {
                let mut pass = Pass::new(first.native::<Object>().peer.clone(), self.scope, self.deadline);
                pass.sieve = self.sieve.clone();
                if pass.peer.is_gtk2 {
                    pass.note_popups(self.backend)?;
                }
                none.insert(pass)
            }
        };
        // A bulk read leaves out a table's cells, so they say nothing about whether it pays.
        pass.nodes_read +=
            handles.iter().filter(|handle| handle.native::<Object>().part == Part::Whole).count();
        pass.pipeline.run(join_all(handles.iter().map(|handle| pass.node(handle.native()))))
    }
}
