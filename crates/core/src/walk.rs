//! Reads a tree level by level, so that a backend can answer each level in one exchange.

use rustc_hash::FxHashSet;

use crate::limits::{MAX_DEPTH, MAX_NODES, MAX_TREE_TEXT};
use crate::{Code, Deadline, Gap, GapCode, Handle, Node, Presence, Reader, Rect, Result, Root, Scope};
use crate::{States, Window};

#[cfg(test)]
mod tests;

/// Small enough that the deadline is checked often.
const BATCH: usize = 512;

pub(crate) struct Visited {
    pub handle: Handle,
    /// Its `presence` takes ancestors and clipping into account.
    pub node: Node,
    pub children: Vec<usize>,
    /// The part of its bounds that can be seen.
    pub exposed: Option<Rect>,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Visited>,
    pub roots: Vec<(usize, Root)>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
struct Visit {
    handle: Handle,
    parent: Parent,
    clip: Option<Rect>,
}

#[derive(Clone, Copy)]
enum Parent {
    Root(usize),
    Node(usize),
}

struct Walk<'a> {
    scope: Scope,
    family: &'a [Window],
    roots: Vec<Root>,
    tree: Tree,
    /// Trees can loop, and a menu can hang both from its button and from the app.
    queued: FxHashSet<Handle>,
    next: Vec<Visit>,
    /// Of each of the tree's nodes.
    parents: Vec<Option<usize>>,
    text_size: usize,
    is_cyclic: bool,
    is_cut: bool,
}

pub(crate) fn walk(
    reader: &mut dyn Reader,
    family: &[Window],
    scope: Scope,
    deadline: Deadline,
) -> Result<Tree> {
    let roots = reader.roots()?;
    let mut walk = Walk {
        scope,
        family,
        roots: roots.clone(),
        tree: Tree::default(),
        queued: FxHashSet::default(),
        next: Vec::new(),
        parents: Vec::new(),
        text_size: 0,
        is_cyclic: false,
        is_cut: false,
    };
    for (index, root) in roots.into_iter().enumerate() {
        walk.enqueue(root.handle, Parent::Root(index), None);
    }
    let shortfall = walk.run(reader, deadline)?;
    let cut = || GapCode::TreeLimit.gap("The tree is bigger or deeper than any that is read.");
    walk.tree.gaps.extend(shortfall.or_else(|| walk.is_cut.then(cut)));
    if walk.is_cyclic {
        let message = "The app lists an element inside itself. Each element is given once.";
        walk.tree.gaps.push(GapCode::TreeCycle.gap(message));
    }
    Ok(walk.tree)
}

impl Walk<'_> {
    fn run(&mut self, reader: &mut dyn Reader, deadline: Deadline) -> Result<Option<Gap>> {
        let out_of_time =
            || GapCode::Timeout.gap("Time ran out before the whole tree was read. Raise --timeout-ms.");
        let too_much_text =
            || GapCode::TreeLimit.gap(format!("Reading stops at {MAX_TREE_TEXT} bytes of text."));
        for _ in 0..MAX_DEPTH {
            let level = std::mem::take(&mut self.next);
            for batch in level.chunks(BATCH) {
                let started = !self.tree.nodes.is_empty();
                if started && deadline.expired() {
                    return Ok(Some(out_of_time()));
                }
                let handles: Vec<_> = batch.iter().map(|visit| visit.handle.clone()).collect();
                let nodes = match reader.read(&handles) {
                    Err(error) if started && error.details.contains_key("flooded") => {
                        return Ok(Some(too_much_text()));
                    }
                    Err(error) if started && error.code == Code::AppUnresponsive => {
                        let silent = GapCode::AppUnresponsive
                            .gap("The app stopped answering part of the way. Observe again.");
                        return Ok(Some(if deadline.expired() { out_of_time() } else { silent }));
                    }
                    nodes => nodes?,
                };
                for (visit, node) in batch.iter().zip(nodes) {
                    if let Some(node) = node {
                        let node = node.with_name_cut();
                        self.text_size += node.name.len() + node.value.len() + node.url.len();
                        if self.text_size > MAX_TREE_TEXT {
                            return Ok(Some(too_much_text()));
                        }
                        self.accept(visit, node);
                    }
                }
            }
            if self.next.is_empty() {
                let is_full = self.queued.len() > MAX_NODES;
                return Ok(
                    is_full.then(|| GapCode::TreeLimit.gap(format!("Reading stops at {MAX_NODES} nodes.")))
                );
            }
        }
        Ok(Some(GapCode::TreeLimit.gap(format!("Reading stops {MAX_DEPTH} levels deep."))))
    }

    fn enqueue(&mut self, handle: Handle, parent: Parent, clip: Option<Rect>) {
        if self.queued.len() > MAX_NODES {
            return;
        }
        if self.queued.insert(handle.clone()) {
            // One more than the limit is noted, and not read.
            self.next.extend((self.queued.len() <= MAX_NODES).then_some(Visit { handle, parent, clip }));
        } else if let Parent::Node(parent) = parent {
            let mut lineage = std::iter::successors(Some(parent), |&at| self.parents[at]);
            self.is_cyclic = self.is_cyclic || lineage.any(|at| self.tree.nodes[at].handle == handle);
        }
    }

    fn accept(&mut self, visit: &Visit, mut node: Node) {
        let clip = visit.clip.filter(|_| !node.floats);
        let exposed =
            node.bounds.and_then(|bounds| clip.map_or(Some(bounds), |clip| bounds.intersection(clip)));
        if node.bounds.is_some_and(|bounds| !bounds.is_empty()) && exposed.is_none() {
            node.presence = node.presence.max(Presence::Offscreen);
        }
        // If all of it is in view and some of its content is not, it is the one that scrolls.
        node.scrolls |= (node.has_more || node.unlisted > 0) && exposed.is_some() && exposed == node.bounds;
        if node.states.contains(States::PROTECTED) {
            node.value.clear();
            node.full_length = None;
        }
        let index = self.tree.nodes.len();
        match visit.parent {
            Parent::Root(_) if node.presence != Presence::Shown && self.scope == Scope::Visible => return,
            Parent::Root(position) => {
                let root = self.roots[position].clone();
                if self.family.iter().any(|window| Some(window.id) == root.window && window.modal) {
                    node.states |= States::MODAL;
                }
                node.clips = true;
                self.tree.roots.push((index, root));
            }
            Parent::Node(parent) => {
                let parent = &mut self.tree.nodes[parent];
                // A fixed banner is on screen although the element that holds it has scrolled away.
                if parent.node.presence == Presence::Hidden || !node.floats {
                    node.presence = node.presence.max(parent.node.presence);
                }
                if node.presence != Presence::Shown && self.scope == Scope::Visible {
                    parent.node.has_more |= node.presence == Presence::Offscreen;
                    return;
                }
                parent.children.push(index);
            }
        }
        let inner_clip = if node.clips { exposed.or(clip) } else { clip };
        let children = std::mem::take(&mut node.children);
        self.is_cut |= node.is_cut;
        let exposed = exposed.filter(|_| node.presence == Presence::Shown);
        let handle = visit.handle.clone();
        self.tree.nodes.push(Visited { handle, node, children: Vec::new(), exposed });
        self.parents.push(if let Parent::Node(parent) = visit.parent { Some(parent) } else { None });
        for child in children {
            self.enqueue(child, Parent::Node(index), inner_clip);
        }
    }
}
