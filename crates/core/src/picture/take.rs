//! Taking a picture while nothing moves.

use serde::Deserialize;

use super::{Image, Layer, Picture, Region, Stack};
use crate::{Code, Desktop, Error, Rect, Result, Target, Window};

const ATTEMPTS: usize = 5;
const MAX_AREA: i64 = 100_000_000;
/// Where a picture of windows shows none of them.
const BACKDROP: u8 = 128;

/// What a picture is of.
#[derive(Debug, Clone, Deserialize)]
pub struct Framing {
    /// The screen, if there is none.
    pub target: Option<Target>,
    pub dialogs: bool,
    pub popups: bool,
    /// Only this part.
    pub region: Option<Rect>,
}

impl Desktop {
    /// Nothing in it is blanked yet.
    pub fn picture(&self, framing: &Framing) -> Result<Picture> {
        let backend = &*self.backend;
        for attempt in 0..ATTEMPTS {
            let (mut taken, mut unready) = (None, Vec::new());
            backend.holding_still(&mut |is_still| {
                let stack = backend.stack()?;
                let own = framing.own_layers(&stack)?;
                for (at, layer) in stack.layers.iter().enumerate().filter(|(_, layer)| !layer.popup) {
                    let is_wanted = framing.target.is_none() || own.contains(&at);
                    if attempt == 0 && is_wanted && !backend.is_ready_for_capture(layer) {
                        unready.push((layer.clone(), stack.hidden(at)));
                    }
                }
                if unready.is_empty() {
                    let picture = match framing.target {
                        Some(_) => self.compose(framing, &stack, &own),
                        None => self.photograph(framing, &stack),
                    };
                    taken = (is_still || backend.stack()? == stack).then_some(picture);
                }
                Ok(())
            })?;
            for (layer, hidden) in &unready {
                backend.prepare_capture(layer, hidden, framing.target.is_some());
            }
            if let Some(picture) = taken {
                return picture;
            }
        }
        Err(Error::new(Code::Timeout, "Windows kept moving while the picture was taken. Try again."))
    }

    fn photograph(&self, framing: &Framing, stack: &Stack) -> Result<Picture> {
        let area = framing.part_of(stack.screen, "screen")?;
        let layers = stack.layers.iter().filter(|layer| layer.bounds.intersection(area).is_some());
        let image = self.backend.capture_screen(area)?;
        Ok(Picture { image, layers: layers.cloned().collect(), missing: Region::default() })
    }

    /// Each of the target's layers from its own pixels, so that nothing of another window is in it.
    fn compose(&self, framing: &Framing, stack: &Stack, own: &[usize]) -> Result<Picture> {
        let whole = own.iter().map(|&at| stack.layers[at].window.bounds).reduce(Rect::union);
        let area = framing.part_of(whole.unwrap_or_default(), "window")?;
        let (mut canvas, mut layers, mut missing) = (None, Vec::new(), Region::default());
        for &at in own.iter().rev() {
            let layer = &stack.layers[at];
            let Some(part) = layer.bounds.intersection(area) else { continue };
            let (mut image, unknown) = self.backend.capture_layer(layer, part, &stack.hidden(at))?;
            let drawn = Region::from(part).without(&unknown.0);
            missing = missing.without(&drawn.0);
            missing.0.extend(unknown.within(part).within(layer.window.bounds).0);
            layers.insert(0, Layer { solid: drawn.clone(), ..layer.clone() });
            if canvas.is_none() && image.area == area && unknown.is_empty() {
                canvas = Some(image);
                continue;
            }
            let canvas = canvas.get_or_insert_with(|| Image::plain(area, image.scale(), BACKDROP));
            image.resize(image.area.width as u32 * canvas.scale(), image.area.height as u32 * canvas.scale());
            drawn.0.iter().for_each(|&part| canvas.paste(&image, part));
        }
        Ok(Picture { image: canvas.unwrap_or_else(|| Image::plain(area, 1, BACKDROP)), layers, missing })
    }
}

impl Stack {
    /// The parts of a layer that are under another or off the screen.
    pub fn hidden(&self, at: usize) -> Region {
        let bounds = self.layers[at].bounds;
        let above = self.layers[..at].iter().flat_map(|above| above.solid.within(bounds).0);
        Region(above.chain(Region::from(bounds).without([&self.screen]).0).collect())
    }
}

impl Framing {
    /// The indexes of the target's window, dialogs and menus.
    fn own_layers(&self, stack: &Stack) -> Result<Vec<usize>> {
        let Some(target) = self.target else { return Ok(Vec::new()) };
        let of_app = || stack.layers.iter().enumerate().filter(|(_, layer)| layer.window.pid == target.pid);
        let windows: Vec<_> =
            of_app().filter(|(_, layer)| !layer.popup).map(|(_, layer)| layer.window.clone()).collect();
        let mut family = target.family(&windows);
        if family.is_empty() {
            let message =
                "The window is minimized, closed or on another desktop. `window focus` brings it back.";
            return Err(Error::new(Code::TargetNotFound, message));
        }
        family.truncate(if self.dialogs { usize::MAX } else { 1 });
        let is_member = |window: &Window| family.iter().any(|member| member.id == window.id);
        // A pop-up that names no window is taken for that of the app's front one.
        let opener = |popup: &Window| windows.iter().find(|w| Some(w.id) == popup.owner).or(windows.first());
        let is_own = |layer: &Layer| match layer.popup {
            true => self.popups && opener(&layer.window).is_some_and(is_member),
            false => is_member(&layer.window),
        };
        Ok(of_app().filter(|(_, layer)| is_own(layer)).map(|(at, _)| at).collect())
    }

    fn part_of(&self, whole: Rect, what: &str) -> Result<Rect> {
        let Rect { x, y, width, height } = whole;
        let refuse = |message: String| Error::new(Code::InvalidActionInput, message).detail("bounds", whole);
        match self.region.unwrap_or(whole).intersection(whole) {
            None => Err(refuse(format!(
                "The region is outside the {what}, which is at {x},{y},{width},{height}."
            ))),
            Some(part) if part.area() > MAX_AREA => {
                Err(refuse(format!("The {what} is too big. Use --region.")))
            }
            Some(part) => Ok(part),
        }
    }
}
