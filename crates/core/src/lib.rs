//! Everything that is per node or per event and does not depend on the operating system.
//!
//! A [`Backend`] only reads, acts and reports. [`Desktop`] builds the product on top of one.

mod activity;
mod arrange;
mod backend;
mod cache;
mod cell_names;
mod clipboard;
mod deadline;
mod deliver;
mod desktop;
mod diff;
mod drawn;
mod element;
mod error;
mod filter;
mod find;
mod gaps;
mod geometry;
mod handle;
mod input;
mod keys;
mod names;
mod node;
mod outline;
mod picture;
mod portrait;
mod prose;
mod purpose;
mod reach;
mod ref_numbers;
mod refs;
mod resolve;
mod role;
mod secrets;
mod shield;
mod sieve;
mod snapshot;
mod state;
mod subject;
mod tables;
mod turn;
mod walk;
mod window;

pub use activity::Activity;
pub use arrange::Arrangement;
pub use backend::{
    Backend, Check, CheckStatus, Performed, Reader, Root, Scope, Semantic, Shortcuts, Stamp, TextState,
};
pub use cell_names::{cell_name, cell_position};
pub use clipboard::ClipboardLoan;
pub use deadline::Deadline;
pub use deliver::{Action, Delivery, Evidence, ReadBack};
pub use desktop::{Desktop, Look};
pub use diff::Changes;
pub use drawn::DrawnText;
pub use element::{Element, Ref};
pub use error::{Code, Delivered, Error, Result};
pub use find::Query;
pub use gaps::{Gap, GapCode};
pub use geometry::{Point, Rect};
pub use handle::Handle;
pub use input::{Button, Held, Input, Route};
pub use keys::{Chord, Key, Modifiers, NamedKey};
pub use node::{Node, Presence};
pub use picture::{Framing, Image, Layer, Picture, Region, Stack};
pub use purpose::Purpose;
pub use reach::Likelihood;
pub use role::Role;
pub use shield::Shield;
pub use sieve::Sieve;
pub use snapshot::Snapshot;
pub use state::States;
pub use subject::Subject;
pub use tables::Table;
pub use window::{App, Pid, Surface, Target, Window, WindowId};
