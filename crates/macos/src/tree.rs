//! One pass over an app's tree.

use computer_use_core::{Error, Handle, Node, Point, Reader, Rect, Result, Root, Scope, Window};

use crate::ax::Ax;
use crate::place::{Place, Placed};
use crate::system::Element;
use crate::{MacBackend, children, node, roles};

/// From the text of a menu item up to its menu.
const MENU_DEPTH: usize = 6;

pub(crate) struct TreeReader<'a> {
    pub backend: &'a MacBackend,
    pub ax: Ax<'a>,
    pub family: Vec<Window>,
    pub scope: Scope,
    /// A window whose page is still being built.
    pub waking: Option<Element>,
}

impl Reader for TreeReader<'_> {
    fn roots(&mut self) -> Result<Vec<Root>> {
        let (backend, ax) = (self.backend, self.ax);
        let (app, screen) = (backend.apps.get(ax.system, ax.pid)?, backend.on_screen()?);
        backend.subscribe(ax, &app)?;
        let mut own = app.windows.lock().clone();
        if self.family.iter().any(|window| own.element(window.id).is_none()) {
            own = backend.survey(ax, &screen)?;
        }
        let place = Place { pid: ax.pid, ..Place::default() };
        let mut roots = Vec::new();
        for window in &self.family {
            let Some(element) = own.element(window.id) else { continue };
            if roots.is_empty() && backend.wake(ax, &app, element)? {
                self.waking = Some(element.clone());
            }
            roots.push(Root { handle: place.handle(element.clone()), window: Some(window.id) });
        }
        let front = self.family.iter().rev().find(|window| window.modal).or(self.family.first());
        if let Some(bar) = ax.get(&ax.application(), "AXMenuBar")?.element() {
            let place = Place { commands: front.map(|window| window.id), ..place };
            roots.push(Root { handle: place.handle(bar.clone()), window: None });
        }
        for menu in screen.menus_of(ax.pid).collect::<Vec<_>>().into_iter().rev() {
            let menu = self.menu_at(menu.bounds.center())?;
            roots.extend(menu.map(|menu| Root { handle: place.handle(menu), window: None }));
        }
        Ok(roots)
    }

    fn read(&mut self, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        handles.iter().map(|handle| self.read_one(handle.native())).collect()
    }
}

impl TreeReader<'_> {
    fn read_one(&self, placed: &Placed) -> Result<Option<Node>> {
        if self.ax.deadline.expired() {
            return Err(Error::unresponsive());
        }
        let names = [node::ATTRIBUTES, children::attributes(placed.place, self.scope)].concat();
        let Some(read) = self.ax.read(&placed.element, &names)? else { return Ok(None) };
        if roles::is_left_out(&read) {
            return Ok(None);
        }
        let mut node = node::describe(self.ax, placed, &read, self.scope)?;
        node.pending |= self.waking.as_ref() == Some(&placed.element);
        let view = self.family.iter().map(|window| window.bounds).reduce(Rect::union).unwrap_or_default();
        children::fill(self.ax, &mut node, placed, &read, self.scope, view)?;
        Ok(Some(node))
    }

    /// A context menu may hang from any element, even a table whose children are never listed.
    fn menu_at(&self, point: Point) -> Result<Option<Element>> {
        let ax = self.ax;
        let mut next = ax.answer(ax.system.element_at(&ax.application(), point, ax.timeout()))?;
        for _ in 0..MENU_DEPTH {
            let Some(element) = next else { break };
            let Some(read) = ax.read(&element, &["AXRole", "AXParent"])? else { break };
            if read.role() == "AXMenu" {
                return Ok(Some(element));
            }
            next = read["AXParent"].element().cloned();
        }
        Ok(None)
    }
}
