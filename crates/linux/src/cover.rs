//! Whether a backdrop, such as a cookie banner's, lies over an element of a web page.
//!
//! Chromium's hit test may only guess, by document order, and a guess puts a drop-down menu under the
//! content that follows it. So nothing counts as a cover unless it is the size of the view.

use computer_use_core::Rect;
use computer_use_core::limits::MAX_DEPTH;

use crate::atspi::Coordinates;
use crate::dbus::{Address, Pipeline, join_all};
use crate::roles::native;

/// A backdrop's edges are the page's, but for the scroll bars.
const SCROLL_BAR: u32 = 20;
/// While a bar slides in above the page, Chromium updates the view before what is in it.
const INFO_BAR: u32 = 80;

/// `None` if it cannot be told.
pub(crate) async fn is_covered(pipeline: &Pipeline, element: &Address) -> Option<bool> {
    let own = lineage(pipeline, element, &[]).await;
    let roles = join_all(own.iter().map(|at| pipeline.ask::<u32, _>(at, "Accessible.GetRole", &()))).await;
    let page = &own[roles.iter().rposition(|role| *role == Some(native::DOCUMENT_WEB))?];
    let (bounds, view) =
        (pipeline.extents(element, Coordinates::Screen), pipeline.extents(page, Coordinates::Screen));
    let view = view.await?;
    let bounds = bounds.await?.intersection(view)?;
    let mut hit = page.clone();
    for _ in 0..MAX_DEPTH {
        match pipeline.child_at_point(&hit, bounds.center(), Coordinates::Screen).await {
            Some(inner) if inner != hit => hit = inner,
            _ => break,
        }
    }
    let apart = lineage(pipeline, &hit, &own).await;
    let (shared, apart) = apart.split_last()?;
    let sizes = join_all(apart.iter().map(|at| pipeline.extents(at, Coordinates::Screen))).await;
    let covers = |cover: &Rect| {
        cover.x.abs_diff(view.x).max(cover.width.abs_diff(view.width)) <= SCROLL_BAR
            && cover.y.abs_diff(view.y).max(cover.height.abs_diff(view.height)) <= INFO_BAR
            && cover.contains(bounds.center())
    };
    Some(shared != element && sizes.iter().flatten().any(covers))
}

/// `start` and its ancestors, up to the first that is one of `ends`.
async fn lineage(pipeline: &Pipeline, start: &Address, ends: &[Address]) -> Vec<Address> {
    let (mut lineage, mut next) = (Vec::new(), Some(start.clone()));
    while let Some(at) = next.take().filter(|_| lineage.len() < MAX_DEPTH) {
        if !ends.contains(&at) && at.bus == start.bus {
            next = pipeline.parent(&at).await;
        }
        lineage.push(at);
    }
    lineage
}
