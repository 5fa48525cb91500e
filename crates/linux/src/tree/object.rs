//! What a handle holds.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use computer_use_core::{Handle, Point, Rect};

use crate::atspi::{Coordinates, Peer};
use crate::dbus::{Address, Pipeline};

/// Tables make a new object for a cell each time they are asked, so cells are known by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Whole,
    Row(i32),
    Cell(i32, i32),
    /// Of a column. Only Qt makes these anew.
    Header(i32),
    /// Of its text, from one offset to another.
    Run(i32, i32),
    /// Of a Swing list or tree: its place at each level, from 1, and then zeros.
    Item([u16; 8]),
}

impl Part {
    /// The item at `index` inside this one, unless that is too far down.
    pub fn item(self, index: i32) -> Option<Self> {
        let mut path = if let Self::Item(path) = self { path } else { Default::default() };
        *path.iter_mut().find(|place| **place == 0)? = u16::try_from(index + 1).ok()?;
        Some(Self::Item(path))
    }
}

/// Turns an app's coordinates into the screen's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Space {
    pub coordinates: Coordinates,
    pub scale: i32,
    pub offset: Point,
}

impl Space {
    pub fn to_screen(self, rect: Rect) -> Option<Rect> {
        // GTK 3 puts what is not drawn at the smallest possible coordinate.
        let plausible = [rect.x, rect.y, rect.width, rect.height].iter().all(|n| n.unsigned_abs() < 1 << 26);
        let Self { scale, offset, .. } = self;
        plausible.then(|| {
            Rect::new(
                rect.x * scale + offset.x,
                rect.y * scale + offset.y,
                rect.width * scale,
                rect.height * scale,
            )
        })
    }
}

/// What a node inherits from its ancestors.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context {
    pub space: Space,
    /// 0 for a top-level window.
    pub parent_role: u32,
    pub parent_bounds: Option<Rect>,
    pub in_scroller: bool,
    pub in_web: bool,
    pub in_sheet: bool,
    pub disabled: bool,
}

impl Context {
    pub fn root(space: Space) -> Self {
        Self {
            space,
            parent_role: 0,
            parent_bounds: None,
            in_scroller: false,
            in_web: false,
            in_sheet: false,
            disabled: false,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Object {
    pub peer: Arc<Peer>,
    pub address: Address,
    pub part: Part,
    pub context: Context,
}

impl Object {
    pub fn child(&self, address: Address, part: Part, context: Context) -> Handle {
        Handle::new(Self { peer: self.peer.clone(), address, part, context })
    }

    /// The object on the bus that stands for it now. For a row, that is its first cell.
    pub async fn locate(&self, pipeline: &Pipeline) -> Option<Address> {
        let position = match self.part {
            Part::Whole | Part::Run(..) => return Some(self.address.clone()),
            Part::Header(column) => {
                return pipeline.object(&self.address, "Table.GetColumnHeader", column).await;
            }
            Part::Item(path) => {
                let mut item = self.address.clone();
                for place in path.into_iter().take_while(|&place| place > 0) {
                    item = pipeline.object(&item, "Accessible.GetChildAtIndex", i32::from(place) - 1).await?;
                }
                return Some(item);
            }
            Part::Row(row) => (row, 0),
            Part::Cell(row, column) => (row, column),
        };
        pipeline.object(&self.address, "Table.GetAccessibleAt", position).await
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        (&self.address, self.part) == (&other.address, other.part)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.address, self.part).hash(state);
    }
}

impl std::fmt::Debug for Object {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}{} {:?}", self.address.bus, self.address.path, self.part)
    }
}
