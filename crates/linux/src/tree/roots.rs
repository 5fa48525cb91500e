//! Pairs an app's top-level objects with the windows that the window system knows.

use std::sync::atomic::Ordering;
use std::time::Duration;

use computer_use_core::{Backend, Handle, Point, Rect, Result, Root, Window};
use futures_lite::future::zip;

use super::Pass;
use super::object::{Context, Object, Part, Space};
use crate::LinuxBackend;
use crate::atspi::{Coordinates, NativeStates, Peer, Toolkit};
use crate::dbus::{Address, Pipeline, join_all};
use crate::roles::native;

/// Decorations make a frame's edges differ from its window's by up to this much in all.
const NEAR: u32 = 160;
const CHROMIUM_WAKES_WITHIN: Duration = Duration::from_secs(2);

pub(crate) struct TopLevel {
    pub address: Address,
    pub name: String,
    pub role: u32,
    pub states: NativeStates,
    pub extents: Rect,
}

fn coordinates(peer: &Peer) -> Coordinates {
    // GTK 4 does not know where its windows are.
    if peer.toolkit == Toolkit::Gtk4 { Coordinates::Window } else { Coordinates::Screen }
}

pub(crate) async fn top_levels(peer: &Peer, pipeline: &Pipeline) -> Vec<TopLevel> {
    let read = async |address: Address| {
        let (name, role) =
            (pipeline.get(&address, "Accessible.Name"), pipeline.ask(&address, "Accessible.GetRole", &()));
        let (states, extents) = (pipeline.states(&address), pipeline.extents(&address, coordinates(peer)));
        Some(TopLevel {
            name: name.await?,
            role: role.await?,
            states: states.await?,
            extents: super::java::window_extents(peer, pipeline, &address).await.or(extents.await)?,
            address,
        })
    };
    let all = join_all(pipeline.children(&peer.root).await.into_iter().map(&read)).await;
    let is_open = |top: &TopLevel| {
        top.states.intersects(NativeStates::SHOWING | NativeStates::VISIBLE) && top.role != native::TOOL_TIP
    };
    all.into_iter().flatten().filter(is_open).collect()
}

impl Pass {
    pub(super) fn roots(&self, backend: &LinuxBackend, family: &[Window]) -> Result<Vec<Root>> {
        let (mut tops, _) =
            self.pipeline.run(zip(top_levels(&self.peer, &self.pipeline), self.prefetch_app()))?;
        let display = backend.display_unless_wayland()?;
        let mut roots = Vec::new();
        let mut space = Space { coordinates: coordinates(&self.peer), scale: 1, offset: Point::default() };
        for window in family {
            let found = match display {
                Some(_) => self.best_match(window, &tops),
                None => tops.iter().position(|top| crate::wayland::window_id(&top.address) == window.id),
            };
            let Some(top) = found.map(|index| tops.remove(index)) else { continue };
            if let Some(display) = &display {
                space.scale = scale(window.bounds, top.extents);
                if self.peer.toolkit == Toolkit::Gtk4 {
                    space.offset = display.content_origin(window, top.extents, space.scale)?;
                }
            }
            self.wake(backend, &top.address)?;
            roots.push(self.root(top, space, Some(window)));
        }
        if self.peer.toolkit == Toolkit::Gtk4 || self.peer.is_gtk2 {
            self.note_popups(backend)?;
        }
        if !roots.is_empty() && !tops.is_empty() {
            // Chromium says that pop-ups are showing when they are not, so X has the last word.
            let popups = display.map(|display| display.popups()).transpose()?;
            let is_up = |top: &TopLevel| match &popups {
                Some(popups) => popups
                    .iter()
                    .any(|p| p.pid == self.peer.pid && distance(p.bounds, top.extents, true) <= NEAR),
                None => crate::wayland::is_popup(top) && top.states.contains(NativeStates::SHOWING),
            };
            roots.extend(tops.into_iter().filter(is_up).map(|top| self.root(top, space, None)));
        }
        Ok(roots)
    }

    pub(super) fn note_popups(&self, backend: &LinuxBackend) -> Result<()> {
        if let Some(display) = backend.display_unless_wayland()? {
            let own = display.popups()?.into_iter().filter(|popup| popup.pid == self.peer.pid);
            self.popups.replace(own.map(|popup| popup.bounds).collect());
        }
        Ok(())
    }

    fn root(&self, top: TopLevel, space: Space, window: Option<&Window>) -> Root {
        let object = Object {
            peer: self.peer.clone(),
            address: top.address,
            part: Part::Whole,
            context: Context::root(space),
        };
        Root { handle: Handle::new(object), window: window.map(|window| window.id) }
    }

    /// `None` if two fit equally well: no tree is better than another window's.
    fn best_match(&self, window: &Window, tops: &[TopLevel]) -> Option<usize> {
        let mut ranked: Vec<_> = (tops.iter().enumerate())
            .map(|(index, top)| {
                let apart = distance(window.bounds, top.extents, self.peer.toolkit != Toolkit::Gtk4);
                let activity_differs = top.states.contains(NativeStates::ACTIVE) != window.active;
                ((top.name != window.title, apart, activity_differs), index)
            })
            .filter(|((title_differs, apart, _), _)| !title_differs || *apart <= NEAR)
            .collect();
        ranked.sort_unstable();
        ranked.first().filter(|best| ranked.get(1).is_none_or(|next| next.0 != best.0)).map(|best| best.1)
    }

    /// Chromium builds no tree for a page until it sees a call that only a screen reader would make.
    fn wake(&self, backend: &LinuxBackend, frame: &Address) -> Result<()> {
        if self.peer.toolkit != Toolkit::Chromium || self.peer.woken.load(Ordering::Relaxed) {
            return Ok(());
        }
        let pipeline = &self.pipeline;
        pipeline.run(pipeline.call(frame, "org.a11y.atspi.Accessible", "GetAttributes", &()))?;
        let has_page = async || {
            let pages = pipeline.matches(frame, NativeStates::SHOWING, &[native::DOCUMENT_WEB], true).await?;
            pipeline.get::<i32>(pages.first()?, "Accessible.ChildCount").await.filter(|&count| count > 0)
        };
        let patience = CHROMIUM_WAKES_WITHIN.min(pipeline.deadline.remaining() / 2);
        backend.activity().until(self.peer.pid, patience, || Ok(pipeline.run(has_page())?.is_some()))?;
        self.peer.woken.store(true, Ordering::Relaxed);
        Ok(())
    }
}

/// GTK reports logical pixels on a scaled display.
fn scale(window: Rect, frame: Rect) -> i32 {
    let ratio = |real: i32, logical: i32| (real + logical / 4) / logical.max(1);
    ratio(window.width, frame.width).min(ratio(window.height, frame.height)).clamp(1, 4)
}

fn distance(window: Rect, frame: Rect, with_position: bool) -> u32 {
    let scale = scale(window, frame);
    let apart = |real: i32, logical: i32| (real / scale).abs_diff(logical).min(1 << 20);
    let position = if with_position { apart(window.x, frame.x) + apart(window.y, frame.y) } else { 0 };
    position + apart(window.width, frame.width) + apart(window.height, frame.height)
}
