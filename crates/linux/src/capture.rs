//! Pictures of the screen.

use computer_use_core::{Code, Error, Image, Rect, Result};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, ImageOrder};

use crate::x11::{Display, attempt};

/// What the screen shows in the part of `area` that is on it.
pub(crate) fn capture(display: &Display, area: Rect) -> Result<Image> {
    attempt(|| {
        let connection = &display.connection;
        let screen = connection.get_geometry(display.root)?.reply()?;
        let area = area.intersection(Rect::new(0, 0, screen.width.into(), screen.height.into()));
        let area = area.ok_or_else(|| Error::new(Code::ElementObscured, "The window is off the screen."))?;
        let (width, height) = (area.width as u16, area.height as u16);
        let image = connection
            .get_image(ImageFormat::Z_PIXMAP, display.root, area.x as i16, area.y as i16, width, height, !0)?
            .reply()?;
        let is_bgrx =
            matches!(image.depth, 24 | 32) && connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
        if !is_bgrx || image.data.len() != area.area() as usize * 4 {
            return Err(Error::new(Code::Unsupported, "Capture needs a display with 24-bit colour.").into());
        }
        let rgb = image.data.chunks_exact(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        Ok(Image { width: width.into(), height: height.into(), rgb, area })
    })
}
