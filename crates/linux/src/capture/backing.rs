//! A window's own pixels, which the Composite extension keeps even where the window is covered.
//!
//! The server starts the window's pixmap as a copy of the screen, other apps and all, and asks the app to draw
//! what was covered. So each such part is stale until the Damage extension reports drawing in it.

use std::time::{Duration, Instant};

use computer_use_core::{Layer, Region};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::damage::{ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{self, ConnectionExt, Pixmap};

use super::holding_still;
use crate::x11::{Display, XResult, region_of};

const MAX_KEPT: usize = 64;
const DRAWS_WITHIN: Duration = Duration::from_secs(1);
/// An app need not draw where the server has put its background. It is done once it pauses this long.
const PAUSE: Duration = Duration::from_millis(100);
const LOOK_AGAIN: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(crate) struct Backings(Mutex<FxHashMap<xproto::Window, Backing>>);

/// Its regions are from the corner of the frame.
struct Backing {
    damage: Damage,
    /// It may still show another window.
    foreign: Region,
    /// The app has not drawn in it.
    undrawn: Region,
    asked: Instant,
    last_drawn: Option<Instant>,
}

impl Backing {
    fn is_awaited(&self) -> bool {
        let has_paused = self.last_drawn.is_some_and(|when| when.elapsed() > PAUSE);
        !(self.undrawn.is_empty() || (has_paused && self.foreign.is_empty()))
            && self.asked.elapsed() < DRAWS_WITHIN
    }
}

impl Backings {
    pub fn is_ready(&self, display: &Display, layer: &Layer) -> bool {
        let is_awaited = self.catch_up(display, layer, Backing::is_awaited);
        is_awaited.map_or_else(|| display.is_composited().unwrap_or(false), |is_awaited| !is_awaited)
    }

    /// Has the server keep the layer's pixels from now on. That also keeps others from leaving trails on it.
    pub fn keep(&self, display: &Display, layer: &Layer, hidden: &Region, wait: bool) -> XResult<()> {
        if display.is_composited()? {
            return Ok(());
        }
        if self.catch_up(display, layer, |_| ()).is_none() {
            self.start(display, layer, hidden)?;
        }
        while wait && self.catch_up(display, layer, Backing::is_awaited) == Some(true) {
            display.activity.until(layer.window.pid, LOOK_AGAIN, || Ok(false))?;
        }
        Ok(())
    }

    fn start(&self, display: &Display, layer: &Layer, hidden: &Region) -> XResult<()> {
        let (connection, top) = (&display.connection, layer.surface as u32);
        connection.composite_query_version(0, 4)?.reply()?;
        connection.damage_query_version(1, 1)?.reply()?;
        connection.xfixes_query_version(2, 0)?.reply()?;
        // If it is kept already, as for another of our processes, the app is not asked to draw again.
        let was_kept = name_pixmap(display, top)?.map(|pixmap| connection.free_pixmap(pixmap)).is_some();
        if was_kept && !hidden.is_empty() && !is_awake(display, layer)? {
            return Ok(());
        }
        holding_still(display, || {
            let (mut kept, damage) = (self.0.lock(), connection.generate_id()?);
            if kept.len() >= MAX_KEPT {
                for (top, backing) in kept.drain() {
                    connection.damage_destroy(backing.damage)?;
                    connection.composite_unredirect_window(top, Redirect::AUTOMATIC)?;
                }
            }
            // What covers it is read again, since only now is it sure not to move.
            let stack = display.stack()?;
            let at = stack.layers.iter().position(|other| other.surface == layer.surface);
            let Some(at) = at.filter(|_| !kept.contains_key(&top)) else { return Ok(()) };
            let (layer, hidden) =
                (&stack.layers[at], if was_kept { Region::default() } else { stack.hidden(at) });
            let from_corner = |region: Region| region.moved(-layer.bounds.x, -layer.bounds.y);
            connection.damage_create(damage, top, ReportLevel::NON_EMPTY)?.check()?;
            take_drawn(display, top, damage)?;
            connection.composite_redirect_window(top, Redirect::AUTOMATIC)?.check()?;
            let undrawn = from_corner(hidden.within(layer.window.bounds));
            let foreign = from_corner(hidden).without(&take_drawn(display, top, damage)?.0);
            kept.insert(top, Backing { damage, foreign, undrawn, asked: Instant::now(), last_drawn: None });
            Ok(())
        })
    }

    /// Notes what has been drawn. `None` if the layer is not being kept.
    fn catch_up<T>(&self, display: &Display, layer: &Layer, ask: impl Fn(&Backing) -> T) -> Option<T> {
        let (mut kept, top) = (self.0.lock(), layer.surface as u32);
        // The report goes with its window, whose id the server may have given to a new one.
        let Ok(drawn) = take_drawn(display, top, kept.get(&top)?.damage) else {
            kept.remove(&top);
            return None;
        };
        let backing = kept.get_mut(&top)?;
        let undrawn = backing.undrawn.clone().without(&drawn.0);
        if undrawn != backing.undrawn {
            (backing.undrawn, backing.last_drawn) = (undrawn, Some(Instant::now()));
        }
        backing.foreign = std::mem::take(&mut backing.foreign).without(&drawn.0);
        Some(ask(backing))
    }

    /// The layer's pixmap, for the caller to free, and the parts of the screen in which it is not to be believed.
    pub fn pixmap(
        &self,
        display: &Display,
        layer: &Layer,
        hidden: &Region,
    ) -> XResult<Option<(Pixmap, Region)>> {
        let stale = self.catch_up(display, layer, |backing| {
            let mut stale = backing.foreign.clone();
            stale.0.extend(backing.undrawn.0.iter().filter(|_| backing.last_drawn.is_none()));
            stale.moved(layer.bounds.x, layer.bounds.y)
        });
        let stale = match stale {
            Some(stale) => stale,
            None if display.is_composited()? => Region::default(),
            None => hidden.clone(),
        };
        Ok(name_pixmap(display, layer.surface as u32)?.map(|pixmap| (pixmap, stale)))
    }
}

fn is_awake(display: &Display, layer: &Layer) -> XResult<bool> {
    Ok(!display.answers_pings(&layer.window)? || display.events.ping(layer.window.id as u32)?(DRAWS_WITHIN))
}

fn name_pixmap(display: &Display, top: xproto::Window) -> XResult<Option<Pixmap>> {
    let pixmap = display.connection.generate_id()?;
    let named = display.connection.composite_name_window_pixmap(top, pixmap);
    Ok(named.is_ok_and(|cookie| cookie.check().is_ok()).then_some(pixmap))
}

/// What has been drawn since the last call, from the corner of the frame.
fn take_drawn(display: &Display, top: xproto::Window, damage: Damage) -> XResult<Region> {
    let (connection, region) = (&display.connection, display.connection.generate_id()?);
    connection.xfixes_create_region(region, &[])?;
    let taken = connection.damage_subtract(damage, x11rb::NONE, region)?;
    let (parts, size) = (connection.xfixes_fetch_region(region)?, connection.get_geometry(top)?);
    connection.xfixes_destroy_region(region)?;
    let (parts, border) = (parts.reply()?, i32::from(size.reply()?.border_width));
    taken.check()?;
    Ok(region_of(&parts.rectangles).moved(border, border))
}
