//! Pictures of the screen and of single windows.

mod backing;
mod transfer;

use computer_use_core::{Image, Layer, Rect, Region, Result};
use parking_lot::Mutex;
use x11rb::protocol::xproto::ConnectionExt;

pub(crate) use backing::Backings;
pub(crate) use transfer::Transfer;

use crate::x11::{Display, XResult, attempt};

/// Runs `job` while the server attends to no other client, so nothing moves or is drawn.
pub(crate) fn holding_still<T>(display: &Display, job: impl FnOnce() -> XResult<T>) -> XResult<T> {
    // Grabs do not nest, so one thread's release would end another's.
    static GRABBING: Mutex<()> = Mutex::new(());
    struct Grab<'a>(&'a Display);
    impl Drop for Grab<'_> {
        fn drop(&mut self) {
            _ = self.0.connection.ungrab_server();
            _ = self.0.sync();
        }
    }
    let _alone = GRABBING.lock();
    display.connection.grab_server()?;
    let _grab = Grab(display);
    job()
}

pub(crate) fn screen(display: &Display, area: Rect) -> Result<Image> {
    attempt(|| display.transfer.read(display, display.root, area, area))
}

pub(crate) fn layer(
    display: &Display,
    layer: &Layer,
    part: Rect,
    hidden: &Region,
) -> Result<(Image, Region)> {
    attempt(|| {
        let mut unknown = Region::from(part).without(&layer.solid.0);
        // What is translucent is still its own.
        if !unknown.is_empty() && display.is_composited()? {
            unknown = Region::default();
        }
        if let Some((pixmap, stale)) = display.backings.pixmap(display, layer, hidden)? {
            let from = Rect { x: part.x - layer.bounds.x, y: part.y - layer.bounds.y, ..part };
            let image = display.transfer.read(display, pixmap, from, part);
            display.connection.free_pixmap(pixmap)?;
            unknown.0.extend(stale.0);
            return Ok((image?, unknown));
        }
        let screen = display.connection.get_geometry(display.root)?.reply()?;
        unknown.0.extend(&hidden.0);
        Ok(match part.intersection(Rect::new(0, 0, screen.width.into(), screen.height.into())) {
            Some(part) => (display.transfer.read(display, display.root, part, part)?, unknown),
            None => (Image::plain(part, 1, 0), unknown),
        })
    })
}
