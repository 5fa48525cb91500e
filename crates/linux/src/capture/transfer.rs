//! Gets pixels out of the server: through shared memory if it can, which is several times faster.

use std::fs::File;
use std::os::unix::fs::FileExt;

use computer_use_core::{Code, Error, Image, Rect};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{ConnectionExt, Drawable, ImageFormat, ImageOrder};

use crate::x11::{Display, XResult};

/// Small enough to stay in the processor's cache while it is converted.
const PIXELS_AT_A_TIME: usize = 16_384;

#[derive(Default)]
pub(crate) struct Transfer(Mutex<Option<Segment>>);

struct Segment {
    id: Seg,
    file: File,
    size: u32,
}

impl Transfer {
    /// `from` is where `area` is in the drawable.
    pub fn read(&self, display: &Display, drawable: Drawable, from: Rect, area: Rect) -> XResult<Image> {
        let (connection, width, height) = (&display.connection, from.width as u16, from.height as u16);
        let (x, y, pixels) = (from.x as i16, from.y as i16, from.area() as usize);
        let require_bgrx = |depth: u8, bytes: usize| {
            let is_lsb = connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
            let unsupported = || Error::new(Code::Unsupported, "Capture needs a display with 24-bit colour.");
            (is_lsb && matches!(depth, 24 | 32) && bytes == 4 * pixels).then_some(()).ok_or_else(unsupported)
        };
        let (mut rgb, mut kept) = (vec![0; 3 * pixels], self.0.lock());
        if let Ok(segment) = Segment::at_least(&mut kept, display, 4 * pixels as u32) {
            let format = ImageFormat::Z_PIXMAP.into();
            let image = connection
                .shm_get_image(drawable, x, y, width, height, !0, format, segment.id, 0)?
                .reply()?;
            require_bgrx(image.depth, image.size as usize)?;
            let mut buffer = vec![0; 4 * PIXELS_AT_A_TIME];
            for (piece, offset) in rgb.chunks_mut(3 * PIXELS_AT_A_TIME).zip((0..).step_by(buffer.len())) {
                let bgrx = &mut buffer[..piece.len() / 3 * 4];
                segment.file.read_exact_at(bgrx, offset)?;
                convert(bgrx, piece);
            }
        } else {
            let image =
                connection.get_image(ImageFormat::Z_PIXMAP, drawable, x, y, width, height, !0)?.reply()?;
            require_bgrx(image.depth, image.data.len())?;
            convert(&image.data, &mut rgb);
        }
        Ok(Image { width: width.into(), height: height.into(), rgb, area })
    }
}

impl Segment {
    /// Fails on a display that is on another machine.
    fn at_least<'a>(kept: &'a mut Option<Self>, display: &Display, size: u32) -> XResult<&'a Self> {
        let connection = &display.connection;
        if let Some(small) = kept.take_if(|segment| segment.size < size) {
            connection.shm_detach(small.id)?;
        }
        Ok(match kept {
            Some(segment) => segment,
            None => {
                let id = connection.generate_id()?;
                let file = connection.shm_create_segment(id, size, false)?.reply()?.shm_fd.into();
                kept.insert(Self { id, file, size })
            }
        })
    }
}

/// Four pixels at a time are moved as whole words, which is much quicker than byte by byte.
fn convert(bgrx: &[u8], rgb: &mut [u8]) {
    let ((fours, last), (into, into_last)) = (bgrx.as_chunks::<16>(), rgb.as_chunks_mut::<12>());
    for (four, into) in fours.iter().zip(into) {
        let pixel = |at: usize| u32::from_be_bytes(four.as_chunks().0[at]) >> 8;
        let (a, b, c, d) = (u64::from(pixel(0)), u64::from(pixel(1)), pixel(2), pixel(3));
        into[..8].copy_from_slice(&(a | b << 24 | u64::from(c) << 48).to_le_bytes());
        into[8..].copy_from_slice(&(c >> 16 | d << 8).to_le_bytes());
    }
    for (pixel, into) in last.chunks_exact(4).zip(into_last.chunks_exact_mut(3)) {
        into.copy_from_slice(&[pixel[2], pixel[1], pixel[0]]);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pixel_is_turned_round_whatever_their_number() {
        for count in 0..11 {
            let (bgrx, mut rgb): (Vec<u8>, _) =
                ((200..200 + 4 * count).collect(), vec![0; 3 * count as usize]);
            super::convert(&bgrx, &mut rgb);
            assert_eq!(rgb, bgrx.chunks(4).flat_map(|p| [p[2], p[1], p[0]]).collect::<Vec<_>>());
        }
    }
}
