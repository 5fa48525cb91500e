//! The world as the elements of a classic Win32 app.

use computer_use_core::{Rect, WindowId};
use computer_use_fake::{FakeWindow, Kind, Part, Uid, VISIBLE_ROWS};

use crate::State;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ui {
    Window(WindowId),
    TitleBar(WindowId),
    MenuBar(WindowId),
    Widget(Uid),
    /// The open menu of a menu's title, or the open list of a combo box. It is a window of its own.
    Popup(Uid),
    Row(Uid, usize),
}

impl State {
    pub(crate) fn part(&self, ui: Ui) -> Part {
        match ui {
            Ui::Window(id) | Ui::TitleBar(id) | Ui::MenuBar(id) => Part::Window(id),
            Ui::Widget(uid) | Ui::Popup(uid) => Part::Widget(uid),
            Ui::Row(uid, row) => Part::Row(uid, row),
        }
    }

    pub(crate) fn window_of(&self, ui: Ui) -> Option<&FakeWindow> {
        self.world.window_of(self.part(ui))
    }

    pub(crate) fn kind(&self, uid: Uid) -> Kind {
        self.world.widgets[&uid].spec.kind
    }

    /// What is hidden, or in a closed menu, has no element.
    pub(crate) fn exists(&self, ui: Ui) -> bool {
        self.world.bounds(self.part(ui)).is_some()
            && match ui {
                Ui::Popup(uid) => self.window_of(ui).is_some_and(|window| window.open_menu == Some(uid)),
                Ui::Row(uid, row) if self.quirks.virtual_rows => {
                    !self.is_scrolled_away(ui) || self.realized.get(&uid) == Some(&row)
                }
                _ => true,
            }
    }

    pub(crate) fn is_scrolled_away(&self, ui: Ui) -> bool {
        let Ui::Row(uid, row) = ui else { return false };
        let top = self.world.widgets[&uid].top;
        !(top..top + VISIBLE_ROWS).contains(&row)
    }

    pub(crate) fn bounds(&self, ui: Ui) -> Option<Rect> {
        match ui {
            Ui::Popup(_) | Ui::MenuBar(_) => {
                self.children(ui).into_iter().filter_map(|item| self.bounds(item)).reduce(Rect::union)
            }
            _ => self.world.bounds(self.part(ui)).filter(|_| !self.is_scrolled_away(ui)),
        }
    }

    pub(crate) fn children(&self, ui: Ui) -> Vec<Ui> {
        let Some(window) = self.window_of(ui) else { return Vec::new() };
        let of_window = |menus: bool| {
            let own = window.widgets.iter().filter(move |&&uid| (self.kind(uid) == Kind::Menu) == menus);
            own.map(|&uid| Ui::Widget(uid))
        };
        let members =
            |uid| self.world.widgets[&uid].children.iter().map(|&child| Ui::Widget(child)).collect();
        let mut all: Vec<_> = match ui {
            // As on Windows, a window's dialogs are among its children.
            Ui::Window(id) => (self.world.dialog_of(id).map(Ui::Window).into_iter())
                .chain([Ui::TitleBar(id)])
                .chain(of_window(true).next().map(|_| Ui::MenuBar(id)))
                .chain(of_window(false))
                .collect(),
            Ui::MenuBar(_) => of_window(true).collect(),
            Ui::Popup(uid) => members(uid),
            Ui::Widget(uid) => match self.kind(uid) {
                Kind::Menu | Kind::Combo => vec![Ui::Popup(uid)],
                Kind::List => (0..self.world.widgets[&uid].spec.rows).map(|row| Ui::Row(uid, row)).collect(),
                _ => members(uid),
            },
            Ui::TitleBar(_) | Ui::Row(..) => Vec::new(),
        };
        all.retain(|&child| self.exists(child));
        all
    }
}
