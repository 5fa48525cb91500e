//! Pictures of the screen and of single windows.

mod backing;

use computer_use_core::{Code, Error, Image, Layer, Rect, Region, Result};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, Drawable, ImageFormat, ImageOrder};

pub(crate) use backing::Backings;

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
    attempt(|| read(display, display.root, area.x, area.y, area))
}

pub(crate) fn layer(
    display: &Display,
    layer: &Layer,
    part: Rect,
    hidden: &Region,
) -> Result<(Image, Region)> {
    attempt(|| {
        let mut unknown = match display.is_composited()? {
            true => Region::default(),
            false => Region::from(part).without(&layer.solid.0),
        };
        if let Some((pixmap, stale)) = display.backings.pixmap(display, layer, hidden)? {
            let image = read(display, pixmap, part.x - layer.bounds.x, part.y - layer.bounds.y, part);
            display.connection.free_pixmap(pixmap)?;
            unknown.0.extend(stale.0);
            return Ok((image?, unknown));
        }
        let screen = display.connection.get_geometry(display.root)?.reply()?;
        unknown.0.extend(&hidden.0);
        Ok(match part.intersection(Rect::new(0, 0, screen.width.into(), screen.height.into())) {
            Some(part) => (read(display, display.root, part.x, part.y, part)?, unknown),
            None => (Image::plain(part, 1, 0), unknown),
        })
    })
}

/// `x` and `y` are where `area` starts in the drawable.
fn read(display: &Display, from: Drawable, x: i32, y: i32, area: Rect) -> XResult<Image> {
    let (connection, width, height) = (&display.connection, area.width as u16, area.height as u16);
    let image =
        connection.get_image(ImageFormat::Z_PIXMAP, from, x as i16, y as i16, width, height, !0)?.reply()?;
    let is_bgrx =
        matches!(image.depth, 24 | 32) && connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
    if !is_bgrx || image.data.len() != area.area() as usize * 4 {
        return Err(Error::new(Code::Unsupported, "Capture needs a display with 24-bit colour.").into());
    }
    let mut rgb = vec![0; image.data.len() / 4 * 3];
    for (pixel, bgrx) in rgb.chunks_exact_mut(3).zip(image.data.chunks_exact(4)) {
        pixel.copy_from_slice(&[bgrx[2], bgrx[1], bgrx[0]]);
    }
    Ok(Image { width: width.into(), height: height.into(), rgb, area })
}
