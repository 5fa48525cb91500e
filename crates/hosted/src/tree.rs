//! An adapter gives a whole window at once, as a list in which each node names its parent.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use computer_use_core::{Deadline, Handle, Node, Presence, Reader, Rect, Result, Role, Root, Scope};
use computer_use_core::{States, Window, WindowId};
use serde::Deserialize;
use serde_json::json;

use crate::{HostedBackend, garbled};

#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub window: WindowId,
    pub node: String,
    /// As they were when it was read. They are no part of its identity.
    pub shortcuts: Vec<String>,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        (self.window, &self.node) == (other.window, &other.node)
    }
}

impl Eq for Place {}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.window, &self.node).hash(state);
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Given {
    id: String,
    parent: Option<String>,
    role: String,
    name: String,
    value: String,
    url: String,
    shortcuts: Vec<String>,
    states: Vec<String>,
    bounds: Option<[f64; 4]>,
}

impl Given {
    fn node(self, scope: Scope) -> Result<Node> {
        let place = |[x, y, width, height]: [f64; 4]| {
            let [left, top, right, bottom] = [x, y, x + width, y + height].map(|edge| edge.round() as i32);
            Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
        };
        let length = self.value.chars().count();
        let mut node = Node {
            role: Role::try_from(self.role).unwrap_or_default(),
            name: self.name,
            value: self.value.chars().take(scope.value_limit()).collect(),
            full_length: Some(length).filter(|&length| length > scope.value_limit()),
            url: self.url,
            bounds: self.bounds.map(place),
            ..Node::default()
        };
        for word in &self.states {
            match word.as_str() {
                "offscreen" => node.presence = node.presence.max(Presence::Offscreen),
                "hidden" => node.presence = Presence::Hidden,
                "more" => node.has_more = true,
                "clips" => node.clips = true,
                "scrolls" => node.scrolls = true,
                "floats" => node.floats = true,
                "pending" => node.pending = true,
                "opaque" => node.opaque = true,
                "toggles" => node.toggles = true,
                "cut" => node.is_cut = true,
                _ => {
                    let state = States::from_name(&word.to_ascii_uppercase());
                    node.states |= state.ok_or_else(|| garbled("nodes", format!("no state {word:?}")))?;
                }
            }
        }
        Ok(node)
    }
}

pub(crate) struct Pass<'a> {
    pub backend: &'a HostedBackend,
    pub family: Vec<Window>,
    pub scope: Scope,
    pub deadline: Deadline,
    pub nodes: HashMap<Handle, Node>,
}

impl Pass<'_> {
    fn take_in(&mut self, window: WindowId, nodes: Vec<Given>) -> Result<Option<Handle>> {
        let handle_of =
            |node: &str, shortcuts| Handle::new(Place { window, node: node.to_owned(), shortcuts });
        let mut root = None;
        for given in nodes {
            let handle = handle_of(&given.id, given.shortcuts.clone());
            // The first node stands for the window, and holds any that names no parent.
            let parent =
                given.parent.as_deref().map(|parent| handle_of(parent, Vec::new())).or_else(|| root.clone());
            if let Some(parent) = parent.filter(|_| self.scope != Scope::Known) {
                let early = || garbled("nodes", format!("{:?} comes before its parent", given.id));
                self.nodes.get_mut(&parent).ok_or_else(early)?.children.push(handle.clone());
            }
            root.get_or_insert_with(|| handle.clone());
            // One that is listed again keeps its children, and the walk tells whether that makes a loop.
            self.nodes.entry(handle).or_insert(given.node(self.scope)?);
        }
        Ok(root)
    }
}

impl Reader for Pass<'_> {
    fn roots(&mut self) -> Result<Vec<Root>> {
        let mut roots = Vec::new();
        for window in self.family.iter().map(|window| window.id).collect::<Vec<_>>() {
            let (everything, timeout) = (self.scope == Scope::Everything, self.deadline.remaining());
            let asked = json!({"window": window, "everything": everything, "timeout": timeout.as_secs_f64()});
            let root = self.take_in(window, self.backend.ask("nodes", asked)?)?;
            roots.extend(root.map(|handle| Root { handle, window: Some(window) }));
        }
        Ok(roots)
    }

    fn read(&mut self, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        if self.scope == Scope::Known {
            self.nodes.clear();
            let places: Vec<&Place> = handles.iter().map(Handle::native).collect();
            for run in places.chunk_by(|a, b| a.window == b.window) {
                let (window, nodes) = (run[0].window, Vec::from_iter(run.iter().map(|place| &place.node)));
                self.take_in(window, self.backend.ask("reread", json!({"window": window, "nodes": nodes}))?)?;
            }
        }
        Ok(handles.iter().map(|handle| self.nodes.get(handle).cloned()).collect())
    }
}
