use fast_image_resize::images::{Image as Resized, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use crate::Rect;

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Red, green and blue bytes, row by row.
    pub rgb: Vec<u8>,
    /// The part of the screen shown. `width / area.width` is the scale.
    pub area: Rect,
}

impl Image {
    pub fn plain(area: Rect, scale: u32, shade: u8) -> Self {
        let (width, height) = (area.width as u32 * scale, area.height as u32 * scale);
        Self { width, height, rgb: vec![shade; 3 * width as usize * height as usize], area }
    }

    /// Pixels for each screen unit, before any resizing.
    pub(super) fn scale(&self) -> u32 {
        (f64::from(self.width) / f64::from(self.area.width)).round().max(1.0) as u32
    }

    pub(super) fn frame(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }

    /// Every pixel that shows some of this part of the screen.
    pub(super) fn pixels_of(&self, part: Rect) -> Rect {
        let Some(part) = part.intersection(self.area) else { return Rect::default() };
        let span = |start: i32, length: i32, pixels: u32, units: i32| {
            let (start, pixels, units) = (start as u64, u64::from(pixels), units as u64);
            let (first, end) = (start * pixels / units, ((start + length as u64) * pixels).div_ceil(units));
            (first as i32, (end - first) as i32)
        };
        let (x, width) = span(part.x - self.area.x, part.width, self.width, self.area.width);
        let (y, height) = span(part.y - self.area.y, part.height, self.height, self.area.height);
        Rect { x, y, width, height }
    }

    fn row(&self, pixels: Rect, row: i32) -> std::ops::Range<usize> {
        let start = 3 * ((pixels.y + row) as usize * self.width as usize + pixels.x as usize);
        start..start + 3 * pixels.width as usize
    }

    pub(super) fn fill(&mut self, pixels: Rect, color: [u8; 3]) {
        let Some(pixels) = pixels.intersection(self.frame()) else { return };
        for row in 0..pixels.height {
            let row = self.row(pixels, row);
            self.rgb[row].chunks_exact_mut(3).for_each(|pixel| pixel.copy_from_slice(&color));
        }
    }

    /// Copies a part of the screen from another image, which has the same scale.
    pub(super) fn paste(&mut self, from: &Self, part: Rect) {
        let Some(part) = part.intersection(from.area).and_then(|part| part.intersection(self.area)) else {
            return;
        };
        let (source, target) = (from.pixels_of(part), self.pixels_of(part));
        let (width, height) = (source.width.min(target.width), source.height.min(target.height));
        for row in 0..height {
            let into = self.row(Rect { width, ..target }, row);
            self.rgb[into].copy_from_slice(&from.rgb[from.row(Rect { width, ..source }, row)]);
        }
    }

    pub(super) fn resize(&mut self, width: u32, height: u32) {
        if (width, height) == (self.width, self.height) {
            return;
        }
        let source = ImageRef::new(self.width, self.height, &self.rgb, PixelType::U8x3);
        let mut resized = Resized::new(width, height, PixelType::U8x3);
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Hamming));
        Resizer::new()
            .resize(&source.expect("there are three bytes for each pixel"), &mut resized, &options)
            .expect("both have the same type of pixel");
        (self.width, self.height, self.rgb) = (width, height, resized.into_vec());
    }

    /// Shrinks it, if need be, until neither side is longer than `longest`.
    pub fn fit(&mut self, longest: u32) {
        let ratio = (f64::from(longest) / f64::from(self.width.max(self.height))).min(1.0);
        let scaled = |side: u32| (f64::from(side) * ratio).round().max(1.0) as u32;
        self.resize(scaled(self.width), scaled(self.height));
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&self.rgb)?;
            writer.finish()
        });
        written.expect("an image is never empty, and memory can be written to");
        file
    }
}
