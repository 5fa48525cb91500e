//! The world as an accessibility tree.

use computer_use_core::{Handle, Node, Presence, Reader, Result, Role, Root, Scope, States, Window};
use parking_lot::Mutex;

use crate::{Kind, Part, Uid, VISIBLE_ROWS, World};

pub(crate) struct FakeReader<'a> {
    pub world: &'a Mutex<World>,
    pub family: Vec<Window>,
    pub scope: Scope,
}

impl Reader for FakeReader<'_> {
    fn roots(&mut self) -> Result<Vec<Root>> {
        Ok(self
            .family
            .iter()
            .map(|w| Root { handle: Handle::new(Part::Window(w.id)), window: Some(w.id) })
            .collect())
    }

    fn read(&mut self, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        let world = self.world.lock();
        self.family.iter().try_for_each(|window| world.require_awake(window.pid))?;
        Ok(handles.iter().map(|handle| node(&world, *handle.native(), self.scope)).collect())
    }
}

fn handles(widgets: &[Uid]) -> Vec<Handle> {
    widgets.iter().map(|&uid| Handle::new(Part::Widget(uid))).collect()
}

fn node(world: &World, part: Part, scope: Scope) -> Option<Node> {
    let (window, bounds) = (world.window_of(part)?, world.bounds(part));
    let presence = if bounds.is_some() { Presence::Shown } else { Presence::Hidden };
    let mut node = Node { bounds, presence, ..Node::default() };
    match part {
        Part::Window(_) => {
            node.role = if window.owner.is_some() { Role::Dialog } else { Role::Window };
            (node.name, node.children) = (window.title.clone(), handles(&window.widgets));
        }
        Part::Row(uid, row) => {
            let list = &world.widgets[&uid];
            (node.role, node.name) = (Role::ListItem, list.row_text(row));
            node.states.set(States::SELECTED, list.selected_row == Some(row));
        }
        Part::Widget(uid) => {
            let widget = &world.widgets[&uid];
            let spec = &widget.spec;
            (node.role, node.states) = role_and_states(spec.kind);
            (node.name, node.children) = (spec.label.clone(), handles(&widget.children));
            node.states.set(States::DISABLED, !widget.enabled());
            node.states.set(States::CHECKED, spec.checked);
            node.states.set(States::DEFAULT, spec.default);
            node.states.set(States::EXPANDED, window.open_menu == Some(uid));
            node.states.set(States::FOCUSED, window.focus == Some(uid) && world.windows[0].id == window.id);
            node.floats = spec.kind == Kind::MenuItem;
            if spec.kind != Kind::Password {
                node.value = spec.text.chars().take(scope.value_limit()).collect();
                node.full_length =
                    Some(spec.text.chars().count()).filter(|&length| length > scope.value_limit());
            }
            if spec.kind == Kind::List {
                let in_view = widget.top..spec.rows.min(widget.top + VISIBLE_ROWS);
                let rows = if scope == Scope::Everything { 0..spec.rows } else { in_view };
                (node.clips, node.scrolls, node.unlisted) = (true, true, (spec.rows - rows.len()) as u64);
                node.children = rows.map(|row| Handle::new(Part::Row(uid, row))).collect();
            }
        }
    }
    Some(node)
}

fn role_and_states(kind: Kind) -> (Role, States) {
    let plain = States::empty();
    match kind {
        Kind::Label => (Role::Text, plain),
        Kind::Button => (Role::Button, plain),
        Kind::Checkbox => (Role::Checkbox, plain),
        Kind::Textbox => (Role::Textbox, States::EDITABLE),
        Kind::Textarea => (Role::Textbox, States::EDITABLE | States::MULTILINE),
        Kind::Password => (Role::Textbox, States::EDITABLE | States::PROTECTED),
        Kind::List => (Role::List, plain),
        Kind::Group => (Role::Group, plain),
        Kind::Menu | Kind::MenuItem => (Role::MenuItem, plain),
        Kind::Combo => (Role::Combobox, plain),
        Kind::Terminal => (Role::Terminal, plain),
    }
}
