//! Pictures of the screen, and of a window that is covered.

use computer_use_core::{Code, Deadline, Error, Image, Layer, Rect, Region, Result};

use crate::{WindowsBackend, permissions};

/// The `part` of `pixels`, which show `whole`.
fn crop(pixels: &[u8], whole: Rect, part: Rect) -> Option<Image> {
    if pixels.len() as i64 != 4 * whole.area() || whole.intersection(part) != Some(part) {
        return None;
    }
    let (left, top) = (4 * (part.x - whole.x) as usize, (part.y - whole.y) as usize);
    let mut image = Image::plain(part, 1, 0);
    let rows = pixels.chunks_exact(4 * whole.width as usize).skip(top);
    for (into, row) in image.rgb.chunks_exact_mut(3 * part.width as usize).zip(rows) {
        for (rgb, bgr) in into.chunks_exact_mut(3).zip(row[left..].chunks_exact(4)) {
            rgb.copy_from_slice(&[bgr[2], bgr[1], bgr[0]]);
        }
    }
    Some(image)
}

impl WindowsBackend {
    pub(crate) fn picture_of_screen(&self, area: Rect) -> Result<Image> {
        permissions::require_desktop(&*self.system)?;
        let message = "Windows would not copy the screen. If this is a remote session, restore its window.";
        let image = self.system.copy_screen(area).and_then(|pixels| crop(&pixels, area, area));
        image.ok_or_else(|| Error::new(Code::DesktopUnavailable, message))
    }

    /// From the screen if nothing else can be showing there, since that needs no help from the app.
    pub(crate) fn picture(&self, layer: &Layer, part: Rect, hidden: &Region) -> Result<(Image, Region)> {
        permissions::require_desktop(&*self.system)?;
        let above = self.layers()?.layers.into_iter().take_while(|other| other.surface != layer.surface);
        let mut foreign = Region(hidden.0.iter().copied().chain(above.map(|other| other.bounds)).collect());
        foreign.0.extend(Region::from(part).without(&layer.solid.0).0);
        let foreign = foreign.within(part);
        if !foreign.is_empty()
            && let Some(image) = self.print(layer, part)
        {
            return Ok((image, Region::default()));
        }
        Ok((self.picture_of_screen(part)?, foreign))
    }

    fn print(&self, layer: &Layer, part: Rect) -> Option<Image> {
        let (system, id) = (self.system.clone(), layer.surface);
        // A stretched window prints at its own size, and blanking would miss its mark.
        let outer = system.window(id).filter(|_| !system.is_stretched(id))?.outer;
        let print = move || system.print_window(id, outer);
        let pixels = self.workers.run(layer.window.pid, Deadline::default().patience(), print).ok()???;
        // A window that cannot print itself comes out black, with no error.
        crop(&pixels, outer, part).filter(|image| image.rgb.iter().any(|&byte| byte != 0))
    }
}
