//! Turns the raw tree into the elements that callers see: containers fold away, text is said once.

use std::sync::Arc;

use crate::element::{Inner, Witness};
use crate::walk::Tree;
use crate::{Element, Node, Presence, Ref, Role, Shield, States, WindowId};

/// Enough text to tell one row from another, and a bound on the cost of checking a ref.
const MAX_WITNESSES: usize = 24;

enum Verdict {
    Include,
    /// Kept only if something inside it is.
    IncludeIfFilled,
    SkipNode,
    SkipSubtree,
}

fn judge(node: &Node, parent: Option<&Element>) -> Verdict {
    use Role::*;
    let Some(parent) = parent else { return Verdict::Include };
    let blank = node.name.trim().is_empty() && node.value.is_empty();
    let repeats_parent = node.value.is_empty()
        && (node.name.trim() == parent.name
            || takes_name_from_text(parent.role) && parent.name.contains(node.name.trim()));
    match node.role {
        // The parts of a field repeat its value, and those of a password field could reveal it.
        Text | Generic | Textbox | Paragraph if parent.states.contains(States::PROTECTED) => {
            Verdict::SkipSubtree
        }
        Text | Generic | Paragraph if parent.role == Textbox && !parent.value.is_empty() => Verdict::SkipNode,
        Separator if !node.states.contains(States::FOCUSED) => Verdict::SkipSubtree,
        role if role.is_control() || node.pending || node.opaque || node.unlisted > 0 => Verdict::Include,
        Cell if matches!(parent.role, Row | Grid) => Verdict::Include,
        _ if node.scrolls && blank && !node.role.is_collection() => Verdict::IncludeIfFilled,
        _ if node.scrolls => Verdict::Include,
        Document if !node.url.is_empty() => Verdict::Include,
        Terminal | Canvas | ProgressBar | Meter => Verdict::Include,
        _ if node.states.contains(States::FOCUSED) => Verdict::Include,
        Text | Img | Generic | Group | Paragraph | TabPanel | Region | Article | Form
            if blank || repeats_parent =>
        {
            Verdict::SkipNode
        }
        _ if blank && !node.states.intersects(States::CHECKED | States::SELECTED) => Verdict::IncludeIfFilled,
        _ => Verdict::Include,
    }
}

fn takes_name_from_text(role: Role) -> bool {
    role.is_pressable() && !matches!(role, Role::Combobox | Role::Tab)
        || role.is_item() && role != Role::Row
        || role == Role::Heading
}

#[derive(Clone)]
struct Place {
    parent: Option<usize>,
    window: Option<WindowId>,
    floating: bool,
    row: Arc<[Witness]>,
}

struct Flattener<'a> {
    tree: &'a Tree,
    shields: &'a [Shield],
    elements: Vec<Element>,
}

/// The tree's elements in reading order, with no refs yet.
pub(crate) fn flatten(tree: &Tree, shields: &[Shield]) -> Vec<Element> {
    let mut flattener = Flattener { tree, shields, elements: Vec::with_capacity(tree.nodes.len()) };
    for (index, root) in &tree.roots {
        let place =
            Place { parent: None, window: root.window, floating: root.window.is_none(), row: Arc::new([]) };
        flattener.add(*index, &place);
    }
    flattener.elements
}

impl Flattener<'_> {
    fn add(&mut self, index: usize, place: &Place) {
        let visited = &self.tree.nodes[index];
        let node = &visited.node;
        let mut place = Place { floating: place.floating || node.floats, ..place.clone() };
        if let Some(shield) = self.shield(node) {
            let mut element = self.element(index, &place);
            element.value.clear();
            if shield.is_about_address() {
                element.name.clear();
            }
            element.states |= States::BLOCKED;
            element.states.set(States::FOCUSED, self.holds_focus(index));
            element.inner = Inner { shield: Some(shield.rule.clone()), full_length: None, ..element.inner };
            return self.elements.push(element);
        }
        let verdict = judge(node, place.parent.map(|parent| &self.elements[parent]));
        match verdict {
            Verdict::SkipSubtree => return,
            Verdict::SkipNode => {
                if let Some(parent) = place.parent {
                    self.elements[parent].inner.has_more |= node.has_more;
                }
                return visited.children.iter().for_each(|&child| self.add(child, &place));
            }
            Verdict::Include | Verdict::IncludeIfFilled => {}
        }
        if node.role.is_row() {
            place.row = self.texts(index, |role| !role.is_control() || role == Role::Link).into();
        }
        let position = self.elements.len();
        self.elements.push(self.element(index, &place));
        place.parent = Some(position);
        visited.children.iter().for_each(|&child| self.add(child, &place));
        self.close(position, matches!(verdict, Verdict::IncludeIfFilled));
    }

    fn close(&mut self, position: usize, drop_if_empty: bool) {
        let end = self.elements.len();
        let (element, inside) = self.elements[position..].split_first_mut().expect("it was just added");
        element.inner.end = end;
        // Qt does not say that a menu is open.
        if element.role.is_menu_item()
            && inside.iter().any(|item| item.role.is_menu_item() && item.is_shown())
        {
            element.states = (element.states - States::COLLAPSED) | States::EXPANDED;
        }
        // LibreOffice builds its combo boxes from a field and an arrow.
        if let [field, arrow] = inside
            && (element.role, field.role, arrow.role) == (Role::Group, Role::Textbox, Role::Button)
            && arrow.inner.toggles
            && arrow.name.is_empty()
        {
            element.role = Role::Combobox;
        }
        if element.bounds.is_none() {
            element.bounds = inside.iter().filter_map(|child| child.bounds).reduce(|a, b| a.union(b));
            element.inner.exposed =
                inside.iter().filter_map(|child| child.inner.exposed).reduce(|a, b| a.union(b));
            if !inside.is_empty() && inside.iter().all(|child| child.states.contains(States::OFFSCREEN)) {
                element.states |= States::OFFSCREEN;
            }
        }
        if drop_if_empty && inside.is_empty() && element.name.is_empty() {
            let (parent, has_more) = (element.inner.parent, element.inner.has_more);
            self.elements.pop();
            if let Some(parent) = parent {
                self.elements[parent].inner.has_more |= has_more;
            }
        }
    }

    fn element(&self, index: usize, place: &Place) -> Element {
        let visited = &self.tree.nodes[index];
        let node = &visited.node;
        let (mut name, mut context) = (node.name.trim().to_owned(), place.row.clone());
        if name.is_empty() && takes_name_from_text(node.role) && self.shield(node).is_none() {
            let labels = self.texts(index, |role| matches!(role, Role::Text | Role::Generic | Role::Group));
            name = labels.iter().map(|label| label.name.trim()).collect::<Vec<_>>().join(" ");
            if !labels.is_empty() {
                context = context.iter().cloned().chain(labels).collect();
            }
        }
        let presence = match node.presence {
            Presence::Shown => States::empty(),
            Presence::Offscreen => States::OFFSCREEN,
            Presence::Hidden => States::HIDDEN,
        };
        let mut states = node.states | presence;
        // The list of a combo box may call itself modal, and is no dialog to be answered.
        if place.window.is_none() && node.role == Role::Window {
            states -= States::MODAL;
        }
        Element {
            id: Ref::default(),
            role: node.role,
            name,
            value: node.value.clone(),
            states,
            bounds: node.bounds,
            parent: None,
            inner: Inner {
                own: self.witness(index),
                context,
                parent: place.parent,
                end: self.elements.len() + 1,
                depth: place.parent.map_or(0, |parent| self.elements[parent].inner.depth + 1),
                window: place.window,
                floating: place.floating,
                exposed: visited.exposed,
                scrolls: node.scrolls,
                has_more: node.has_more,
                unlisted: node.unlisted,
                pending: node.pending,
                opaque: node.opaque,
                toggles: node.toggles,
                shows_secret: false,
                full_length: node.full_length,
                url: node.url.clone(),
                shield: None,
            },
        }
    }

    fn shield(&self, node: &Node) -> Option<&Shield> {
        self.shields.iter().find(|shield| shield.covers(node))
    }

    fn witness(&self, index: usize) -> Witness {
        let visited = &self.tree.nodes[index];
        Witness { handle: visited.handle.clone(), role: visited.node.role, name: visited.node.name.clone() }
    }

    /// The named nodes in a subtree, in reading order, going only through roles that `enter` accepts.
    fn texts(&self, index: usize, enter: fn(Role) -> bool) -> Vec<Witness> {
        let (mut found, mut stack) = (Vec::new(), vec![index]);
        while let Some(at) = stack.pop().filter(|_| found.len() < MAX_WITNESSES) {
            let visited = &self.tree.nodes[at];
            let node = &visited.node;
            if at != index && (!enter(node.role) || node.role.is_collection() || self.shield(node).is_some())
            {
                continue;
            }
            if !node.name.trim().is_empty() {
                found.push(self.witness(at));
            }
            stack.extend(visited.children.iter().rev());
        }
        found
    }

    fn holds_focus(&self, index: usize) -> bool {
        let visited = &self.tree.nodes[index];
        visited.node.states.contains(States::FOCUSED)
            || visited.children.iter().any(|&child| self.holds_focus(child))
    }
}
