//! The elements that AppKit would make of the world's widgets, and how they nest.

use std::ops::Range;
use std::time::Instant;

use computer_use_core::{Handle, Pid, Rect, WindowId};
use computer_use_fake::{FakeWindow, Kind, Part, Uid, VISIBLE_ROWS};
use computer_use_macos::system::Value;

use crate::State;
use crate::state::PANEL_SERVICE;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ui {
    SystemWide,
    App(Pid),
    MenuBar(Pid),
    AppleMenu(Pid),
    Window(WindowId),
    CloseButton(WindowId),
    Page(WindowId),
    Widget(Uid),
    /// The label that names a password field.
    Caption(Uid),
    /// What drops from a menu bar item.
    Menu(Uid),
    ScrollArea(Uid),
    Column(Uid),
    /// The number is the row's index or, where rows are recycled, its place in the view.
    Row(Uid, usize),
    Cell(Uid, usize),
    CellText(Uid, usize),
}

impl Ui {
    pub fn value(self) -> Value {
        Value::Element(Handle::new(self))
    }
}

impl State {
    /// What in the world an element shows.
    pub(crate) fn part(&self, ui: Ui) -> Option<Part> {
        use Ui::*;
        Some(match ui {
            SystemWide | App(_) | MenuBar(_) | AppleMenu(_) => return None,
            Window(id) | CloseButton(id) | Page(id) => Part::Window(id),
            Widget(uid) | Caption(uid) | Menu(uid) | ScrollArea(uid) | Column(uid) => Part::Widget(uid),
            Row(uid, at) | Cell(uid, at) | CellText(uid, at) => {
                let first = if self.quirks.recycled_rows { self.world.widgets.get(&uid)?.top } else { 0 };
                Part::Row(uid, first + at)
            }
        })
    }

    /// `None` once the element has been destroyed, as a hidden view's is.
    pub(crate) fn window_of(&self, ui: Ui) -> Option<&FakeWindow> {
        let part = self.part(ui)?;
        let is_hidden =
            matches!(part, Part::Widget(uid) if self.world.widgets.get(&uid).is_none_or(|w| !w.visible));
        self.world.window_of(part).filter(|_| !is_hidden)
    }

    /// The process that answers for an element.
    pub(crate) fn server_of(&self, ui: Ui) -> Option<Pid> {
        match ui {
            Ui::App(pid) | Ui::MenuBar(pid) | Ui::AppleMenu(pid) => Some(pid),
            Ui::SystemWide => self.focused_app(),
            Ui::Window(_) => self.window_of(ui).map(|window| window.pid),
            _ => self.window_of(ui).map(|window| self.drawn_by(window)),
        }
    }

    pub(crate) fn drawn_by(&self, window: &FakeWindow) -> Pid {
        if self.quirks.remote_dialogs && window.owner.is_some() { PANEL_SERVICE } else { window.pid }
    }

    pub(crate) fn focused_app(&self) -> Option<Pid> {
        self.shown_windows().next().map(|window| self.drawn_by(window))
    }

    pub(crate) fn frame(&self, ui: Ui) -> Option<Rect> {
        match ui {
            // The world lays menus out inside their window, so that is where the bar is.
            Ui::MenuBar(_) | Ui::Menu(_) => {
                self.children(ui).into_iter().filter_map(|item| self.frame(item)).reduce(Rect::union)
            }
            // As Chromium does, a page flattens the rows that are out of view against the nearer edge.
            Ui::Row(uid, _) | Ui::Cell(uid, _) | Ui::CellText(uid, _)
                if self.quirks.page_switch.is_some() =>
            {
                let (row, view) = (self.world.bounds(self.part(ui)?)?, self.frame(Ui::Widget(uid))?);
                Some(row.intersection(view).unwrap_or(Rect {
                    y: row.y.clamp(view.y, view.bottom() - 1),
                    height: 1,
                    ..row
                }))
            }
            _ => self.world.bounds(self.part(ui)?),
        }
    }

    pub(crate) fn windows_of(&self, pid: Pid) -> impl Iterator<Item = &FakeWindow> {
        self.world.windows.iter().filter(move |window| window.pid == pid)
    }

    pub(crate) fn rows(&self, uid: Uid, only_visible: bool) -> Vec<Ui> {
        let list = &self.world.widgets[&uid];
        let in_view: Range<usize> = list.top..list.spec.rows.min(list.top + VISIBLE_ROWS);
        let rows = match () {
            () if self.quirks.recycled_rows => 0..in_view.len(),
            () if only_visible && self.quirks.page_switch.is_none() => in_view,
            () => 0..list.spec.rows,
        };
        rows.map(|row| Ui::Row(uid, row)).collect()
    }

    pub(crate) fn children(&self, ui: Ui) -> Vec<Ui> {
        let kind = |uid: &Uid| self.world.widgets[uid].spec.kind;
        let views = |widgets: &[Uid], menus: bool| -> Vec<Ui> {
            let shown = widgets
                .iter()
                .filter(|uid| self.world.widgets[uid].visible && menus == (kind(uid) == Kind::Menu));
            shown
                .map(|uid| if kind(uid) == Kind::List { Ui::ScrollArea(*uid) } else { Ui::Widget(*uid) })
                .collect()
        };
        let content =
            |id| self.world.window(id).map_or_else(Vec::new, |window| views(&window.widgets, false));
        match ui {
            Ui::App(pid) => {
                let windows = self.windows_of(pid).filter(|window| window.owner.is_none());
                windows.map(|window| Ui::Window(window.id)).chain([Ui::MenuBar(pid)]).collect()
            }
            Ui::MenuBar(pid) => {
                let menus = self.windows_of(pid).flat_map(|window| views(&window.widgets, true));
                [Ui::AppleMenu(pid)].into_iter().chain(menus).collect()
            }
            Ui::Window(id) => {
                let own = match self.quirks.page_switch {
                    None => content(id),
                    Some(_) if self.page_due.is_some_and(|due| due <= Instant::now()) => vec![Ui::Page(id)],
                    Some(_) => Vec::new(),
                };
                own.into_iter()
                    .chain([Ui::CloseButton(id)])
                    .chain(self.world.dialog_of(id).map(Ui::Window))
                    .collect()
            }
            Ui::Page(id) => content(id),
            Ui::ScrollArea(uid) => vec![Ui::Widget(uid)],
            Ui::Menu(uid) => views(&self.world.widgets[&uid].children, false),
            Ui::Widget(uid) => match kind(&uid) {
                Kind::Menu if !self.quirks.detached_menus => vec![Ui::Menu(uid)],
                Kind::Combo if self.window_of(ui).is_some_and(|w| w.open_menu == Some(uid)) => {
                    vec![Ui::Menu(uid)]
                }
                Kind::List => [self.rows(uid, false), vec![Ui::Column(uid)]].concat(),
                Kind::Group => {
                    let group = &self.world.widgets[&uid];
                    let back = self.quirks.looping_tree.then_some(Ui::Window(group.window));
                    views(&group.children, false).into_iter().chain(back).collect()
                }
                _ => Vec::new(),
            },
            Ui::Row(uid, at) => vec![Ui::Cell(uid, at)],
            Ui::Cell(uid, at) => vec![Ui::CellText(uid, at)],
            _ => Vec::new(),
        }
    }
}
