//! What the screen looks like: each part of a window is a block of its own shade.

use computer_use_core::{Image, Layer, Point, Rect, Stack, Window, WindowId};

use crate::{Part, World};

const SCREEN: Rect = Rect::new(0, 0, 1280, 800);
const WALLPAPER: u8 = 20;

impl World {
    pub(crate) fn stack(&self) -> Stack {
        let layer = |window: Window| {
            let bounds = window.bounds;
            Layer { surface: window.id, window, popup: false, bounds, solid: bounds.into() }
        };
        let layers: Vec<_> = self.window_list().into_iter().filter(|w| !w.minimized).map(layer).collect();
        Stack { screen: layers.iter().map(|layer| layer.bounds).fold(SCREEN, Rect::union), layers }
    }

    /// An area of the screen, with every window or `only` one.
    pub(crate) fn paint(&self, area: Rect, only: Option<WindowId>) -> Image {
        let mut image = Image::plain(area, 1, WALLPAPER);
        let shown = self.stack().layers.into_iter().rev().map(|layer| layer.window.id);
        for window in shown.filter(|&id| only.is_none_or(|only| only == id)).filter_map(|id| self.window(id))
        {
            // Along a line the shade changes only at a widget's edge.
            let part = window.bounds.intersection(area).unwrap_or_default();
            let widgets = self.widgets.iter().filter(|(_, widget)| widget.window == window.id);
            let mut edges: Vec<_> = (widgets.filter_map(|(&uid, _)| self.bounds(Part::Widget(uid))))
                .flat_map(|bounds| [bounds.x, bounds.right()])
                .chain([part.x, part.right()])
                .map(|x| x.clamp(part.x, part.right()))
                .collect();
            edges.sort_unstable();
            edges.dedup();
            for (y, span) in (part.y..part.bottom()).flat_map(|y| edges.windows(2).map(move |span| (y, span)))
            {
                let at = |x: i32| 3 * ((y - area.y) * area.width + x - area.x) as usize;
                image.rgb[at(span[0])..at(span[1])].fill(
                    match self.part_at(window, Point { x: span[0], y }) {
                        Part::Window(_) => 255,
                        Part::Widget(uid) => 180 + (uid % 4) as u8 * 15,
                        Part::Row(_, row) => 235 + (row % 2) as u8 * 10,
                    },
                );
            }
        }
        image
    }
}
