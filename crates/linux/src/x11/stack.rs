//! All that is drawn on the screen, in order.

use computer_use_core::{Layer, Rect, Region, Stack, Window};
use x11rb::protocol::shape::{ConnectionExt as _, SK};
use x11rb::protocol::xproto::{self, ConnectionExt, Rectangle};

use super::{Display, XResult};

pub(crate) fn region_of(rectangles: &[Rectangle]) -> Region {
    Region(
        rectangles
            .iter()
            .map(|r| Rect::new(r.x.into(), r.y.into(), r.width.into(), r.height.into()))
            .collect(),
    )
}

impl Display {
    pub fn stack(&self) -> XResult<Stack> {
        let screen = self.connection.get_geometry(self.root)?.reply()?;
        let screen = Rect::new(0, 0, screen.width.into(), screen.height.into());
        let (tops, is_composited) = (self.viewable(None)?, self.is_composited()?);
        let mut framed = Vec::new();
        for client in self.managed()?.into_iter().rev() {
            framed.extend(self.ancestor_among(client, &tops)?.map(|top| (top, client)));
        }
        let mut asked = Vec::new();
        for &top in tops.iter().rev() {
            let clients: Vec<_> = framed.iter().filter(|(frame, _)| *frame == top).collect();
            // A frame with tabs holds several windows. Each has all of it, and none hides another.
            for &&(_, client) in &clients {
                asked.push((self.layer(top, client, is_composited)?, false, clients.len() > 1));
            }
            if clients.is_empty() {
                asked.push((self.layer(top, top, is_composited)?, true, false));
            }
        }
        let layers = asked.into_iter().filter_map(|(answer, popup, is_shared)| {
            let layer = answer()?;
            // Toolkits keep tiny windows off screen to hold grabs and selections.
            let is_seen = !popup || layer.bounds.intersection(screen).is_some_and(|part| part.area() > 1);
            let solid = if is_shared { Region::default() } else { layer.solid.clone() };
            is_seen.then_some(Layer { popup, solid, ..layer })
        });
        Ok(Stack { screen, layers: layers.collect() })
    }

    /// Whether a compositing manager draws the screen, so that windows can be translucent.
    pub fn is_composited(&self) -> XResult<bool> {
        Ok(self.connection.get_selection_owner(self.atoms._NET_WM_CM_S0)?.reply()?.owner != x11rb::NONE)
    }

    fn layer(
        &self,
        top: xproto::Window,
        client: xproto::Window,
        is_composited: bool,
    ) -> XResult<impl FnOnce() -> Option<Layer>> {
        let (window, size) = (self.describe(client)?, self.connection.get_geometry(top)?);
        let shape = self.connection.shape_get_rectangles(top, SK::BOUNDING)?;
        let opaque = self.property(client, self.atoms._NET_WM_OPAQUE_REGION)?;
        let opacity = self.property(client, self.atoms._NET_WM_WINDOW_OPACITY)?;
        Ok(move || {
            let (size, shape) = (size.reply().ok()?, shape.reply().ok()?);
            let (x, y, border) = (i32::from(size.x), i32::from(size.y), i32::from(size.border_width));
            let bounds =
                Rect::new(x, y, i32::from(size.width) + 2 * border, i32::from(size.height) + 2 * border);
            // One that cannot be described is nobody's, so policy blanks it.
            let window = window().unwrap_or(Window { id: client.into(), bounds, ..Window::default() });
            let solid = if is_composited && opacity.words().first().is_some_and(|&level| level != u32::MAX) {
                Region::default()
            } else if is_composited && size.depth == 32 {
                let words = opaque.words();
                let parts =
                    words.chunks_exact(4).map(|n| [n[0], n[1], n[2], n[3]].map(|n| i32::from(n as i16)));
                let parts = parts.map(|[x, y, width, height]| Rect { x, y, width, height });
                Region(parts.collect()).moved(window.bounds.x, window.bounds.y).within(window.bounds)
            } else {
                region_of(&shape.rectangles).moved(x + border, y + border).within(bounds)
            };
            Some(Layer { surface: top.into(), window, popup: false, bounds, solid })
        })
    }
}
