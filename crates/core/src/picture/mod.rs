//! Pictures of windows and of the screen, with a record of whose each pixel is.

mod image;
mod marks;
mod region;
mod take;

use serde::Serialize;

pub use image::Image;
pub use region::Region;
pub use take::Framing;

use crate::{Element, Rect, Role, Snapshot, States, Window};

const WITHHELD: [u8; 3] = [64; 3];
/// A terminal in a web page is known only by its input field, which is the size of the caret.
const SMALLEST_PANE: i32 = 40;
/// Given in place of a rule for an element that shows a secret.
const SECRET: &str = "secret";

/// A window with its frame, or a pop-up, as the system is drawing it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Layer {
    /// The system's id for the whole of it.
    #[serde(skip)]
    pub surface: u64,
    pub window: Window,
    /// It is not in the window list.
    pub popup: bool,
    /// With its frame.
    #[serde(skip)]
    pub bounds: Rect,
    /// Where nothing shows through it.
    #[serde(skip)]
    pub solid: Region,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stack {
    /// It holds all the displays.
    pub screen: Rect,
    /// Front first.
    pub layers: Vec<Layer>,
}

pub struct Picture {
    pub image: Image,
    /// Those that show in it, front first.
    pub layers: Vec<Layer>,
    /// Parts of a window that are covered, and that its app has not drawn for us.
    pub missing: Region,
}

impl Picture {
    /// Paints over what shows of one layer: all of it, or only `parts`. Returns what was painted over.
    pub fn blank(&mut self, layer: usize, parts: Option<&[Rect]>) -> Vec<Rect> {
        let shown = self.shown(layer);
        let blanked: Vec<_> = match parts {
            Some(parts) => parts.iter().flat_map(|&part| shown.within(part).0).collect(),
            None => shown.0,
        };
        blanked.iter().for_each(|&part| self.image.fill(self.image.pixels_of(part), WITHHELD));
        blanked
    }

    fn shown(&self, layer: usize) -> Region {
        let above = self.layers[..layer].iter().flat_map(|above| &above.solid.0);
        Region::from(self.layers[layer].bounds).within(self.image.area).without(above)
    }

    /// Outlines and labels those of the snapshot's controls that show, and returns their indexes.
    pub fn mark(&mut self, snapshot: &Snapshot) -> Vec<usize> {
        let shows = |element: &Element, part: Rect| {
            let front = self.layers.iter().find(|layer| layer.solid.contains(part.center()));
            front.is_none_or(|front| match front.popup {
                true => element.inner.floating && front.window.pid == snapshot.target.pid,
                false => element.inner.window.is_none_or(|own| own == front.window.id),
            })
        };
        let marked: Vec<_> = (snapshot.elements.iter().enumerate())
            .filter(|&(index, element)| element.is_shown() && snapshot.deserves_mark(index))
            .filter_map(|(index, element)| {
                let part = element.inner.exposed?.intersection(self.image.area)?;
                shows(element, part).then(|| (index, self.image.pixels_of(part)))
            })
            .collect();
        let labels = marked.iter().map(|&(index, part)| (snapshot.elements[index].id.to_string(), part));
        marks::draw(&mut self.image, &labels.collect::<Vec<_>>());
        marked.into_iter().map(|(index, _)| index).collect()
    }
}

impl Snapshot {
    /// A sheet's cells are left out: their labels would hide them, and they have names such as `A4`.
    fn deserves_mark(&self, index: usize) -> bool {
        let element = &self.elements[index];
        let is_in =
            |test: fn(Role) -> bool| self.lineage(index).skip(1).any(|at| test(self.elements[at].role));
        element.inner.shield.is_none()
            && ((element.role.is_control() && element.role != Role::ScrollBar)
                || element.states.contains(States::DRAWN)
                || (element.role.is_item() && !is_in(|role| role.is_row() || role == Role::Grid)))
    }

    /// The parts that policy withholds, each with the rule and the window that it is in.
    pub fn withheld_panes(&self) -> Vec<(&str, &Window, Rect)> {
        let pane = |(index, element): (usize, &'_ Element)| {
            let secret = element.inner.shows_secret.then_some(SECRET);
            let rule = self.elements[index].shielded_by().or(secret).filter(|_| element.is_shown())?;
            let window = self.window_of(index)?;
            let is_whole =
                |part: &Rect| element.role != Role::Textbox || rule == SECRET || part.width >= SMALLEST_PANE;
            let part = self.lineage(index).filter_map(|at| self.elements[at].inner.exposed).find(is_whole);
            Some((rule, window, part.unwrap_or(window.bounds)))
        };
        self.elements.iter().enumerate().filter_map(pane).collect()
    }
}
