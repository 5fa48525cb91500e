//! Where everything is: widgets stack downwards, and the members of a group sit side by side.

use computer_use_core::{Point, Rect};

use crate::{FakeWindow, Kind, Part, Uid, World};

pub const ROW_HEIGHT: i32 = 20;
pub const VISIBLE_ROWS: usize = 8;
const LINE: i32 = 28;
const MARGIN: i32 = 8;

impl World {
    /// `None` for a part that is gone or hidden. A row that is scrolled away still has a place.
    pub fn bounds(&self, part: Part) -> Option<Rect> {
        match part {
            Part::Window(id) => self.window(id).map(|window| window.bounds),
            Part::Widget(uid) => self.widget_bounds(uid),
            Part::Row(uid, row) => {
                let (list, area) = (self.widgets.get(&uid)?, self.widget_bounds(uid)?);
                let y = area.y + (row as i32 - list.top as i32) * ROW_HEIGHT;
                (row < list.spec.rows).then_some(Rect { y, height: ROW_HEIGHT, ..area })
            }
        }
    }

    fn widget_bounds(&self, uid: Uid) -> Option<Rect> {
        let widget = self.widgets.get(&uid).filter(|widget| widget.visible)?;
        let window = self.window(widget.window)?;
        let Some(parent) = widget.parent else {
            let above = window.widgets.iter().take_while(|&&other| other != uid);
            let y = window.bounds.y + LINE + above.map(|&other| self.height(other)).sum::<i32>();
            return Some(Rect::new(
                window.bounds.x + MARGIN,
                y,
                window.bounds.width - 2 * MARGIN,
                self.height(uid),
            ));
        };
        let (siblings, area) = (&self.widgets.get(&parent)?.children, self.widget_bounds(parent)?);
        let place = siblings.iter().position(|&other| other == uid)? as i32;
        if widget.spec.kind == Kind::MenuItem {
            return (window.open_menu == Some(parent))
                .then_some(Rect { y: area.y + (place + 1) * LINE, ..area });
        }
        let width = area.width / siblings.len() as i32;
        Some(Rect { x: area.x + place * width, width, ..area })
    }

    fn height(&self, uid: Uid) -> i32 {
        let Some(widget) = self.widgets.get(&uid).filter(|widget| widget.visible) else { return 0 };
        match widget.spec.kind {
            Kind::List => VISIBLE_ROWS as i32 * ROW_HEIGHT,
            Kind::Textarea | Kind::Terminal => 3 * LINE,
            Kind::Group => widget.children.iter().map(|&child| self.height(child)).max().unwrap_or(0),
            _ => LINE,
        }
    }

    pub fn window_at(&self, point: Point) -> Option<&FakeWindow> {
        self.windows.iter().find(|window| !window.minimized && window.bounds.contains(point))
    }

    /// The innermost part of a window at a point.
    pub fn part_at(&self, window: &FakeWindow, point: Point) -> Part {
        let under = |among: &[Uid]| {
            among
                .iter()
                .copied()
                .find(|&uid| self.widget_bounds(uid).is_some_and(|area| area.contains(point)))
        };
        let item = window.open_menu.and_then(|menu| under(&self.widgets.get(&menu)?.children));
        let outermost = item.or_else(|| under(&window.widgets));
        let Some(uid) = std::iter::successors(outermost, |uid| under(&self.widgets[uid].children)).last()
        else {
            return Part::Window(window.id);
        };
        let widget = &self.widgets[&uid];
        let row =
            self.widget_bounds(uid).map_or(0, |area| widget.top + ((point.y - area.y) / ROW_HEIGHT) as usize);
        if row < widget.spec.rows { Part::Row(uid, row) } else { Part::Widget(uid) }
    }
}
