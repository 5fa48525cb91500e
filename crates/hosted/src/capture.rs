use std::io::Cursor;

use computer_use_core::{Image, Rect};
use png::{Decoder, DecodingError, Transformations};

/// `part` of a PNG that shows `whole`, at whatever scale.
pub(crate) fn cut(png: &[u8], whole: Rect, part: Rect) -> Result<Image, DecodingError> {
    let mut decoder = Decoder::new(Cursor::new(png));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or(DecodingError::LimitsExceeded)?];
    let frame = reader.next_frame(&mut samples)?;
    let span = |start: i32, length: i32, pixels: u32, units: i32| {
        let (pixels, units) = (pixels as usize, units as usize);
        start as usize * pixels / units..((start + length) as usize * pixels).div_ceil(units)
    };
    let columns = span(part.x - whole.x, part.width, frame.width, whole.width);
    let rows = span(part.y - whole.y, part.height, frame.height, whole.height);
    let size = frame.color_type.samples();
    let lines = samples.chunks(frame.line_size).take(rows.end).skip(rows.start);
    let pixels = lines.flat_map(|line| line[columns.start * size..columns.end * size].chunks(size));
    let rgb = pixels.flat_map(|p| if size < 3 { [p[0]; 3] } else { [p[0], p[1], p[2]] }).collect();
    Ok(Image { width: columns.len() as u32, height: rows.len() as u32, rgb, area: part })
}
