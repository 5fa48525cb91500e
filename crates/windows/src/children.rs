//! Which of an element's children the walk goes on to.

use computer_use_core::{Node, Presence, Result, Role, Scope, States};

use crate::place::{Place, Placed};
use crate::system::{Cached, failure};
use crate::tree::TreeReader;
use crate::{menus, node, roles};

impl TreeReader<'_> {
    pub fn fill(&mut self, node: &mut Node, placed: &Placed, read: &Cached) -> Result<()> {
        let is_unseen = self.scope == Scope::Visible && node.presence != Presence::Shown;
        if self.scope == Scope::Known || is_unseen || roles::is_leaf(read) || node.role == Role::Terminal {
            return Ok(());
        }
        let place = placed.place;
        let inside = Place {
            parent: Some(node.role),
            in_row: node.role.is_row() || place.in_row && !node.role.is_collection(),
            in_choices: place.in_choices || node.role == Role::Combobox,
            ..place
        };
        let children =
            if node.role.is_collection() { self.rows(node, read)? } else { self.fetch(node, read, false)? };
        // A window lists the windows that it owns, whoever's they are. Those of the family are roots.
        let is_apart = |child: &Cached| {
            roles::is_left_out(child)
                || child.window().is_some_and(|id| id != place.surface && self.surfaces.contains(&id))
        };
        let children: Vec<_> =
            children.into_iter().enumerate().filter(|(_, child)| !is_apart(child)).collect();
        for (position, child) in children {
            node.children.push(self.keep(inside.of(&child, &placed.id, position), child));
        }
        // A browser builds its page only once a client has asked for it.
        node.pending |=
            node.role == Role::Document && node.children.is_empty() && node.states.contains(States::BUSY);
        let is_shut = place.parent == Some(Role::MenuBar) && !node.states.contains(States::EXPANDED);
        let wants_hidden =
            self.scope == Scope::Everything && self.sieve.as_ref().is_none_or(|s| s.wants_hidden);
        if is_shut && wants_hidden && node.children.is_empty() {
            node.children = menus::closed_items(&*self.uia.backend.system, &node.name, placed);
        }
        Ok(())
    }

    /// One call, which also brings each child's properties.
    pub fn fetch(&self, node: &mut Node, read: &Cached, on_screen_only: bool) -> Result<Vec<Cached>> {
        let parent = read.element.clone();
        let children =
            self.uia.attempt(move |system| system.children(&parent, on_screen_only, node::PROPERTIES))?;
        // Unless it has just gone, it has content that was not read.
        node.pending |= children.as_ref().is_err_and(|&code| code != failure::NOT_AVAILABLE);
        Ok(children.unwrap_or_default())
    }
}
