//! Which of an element's children the walk goes on to.

use computer_use_core::{Node, Rect, Result, Role, Scope, States};

use crate::ax::{Attributes, Ax};
use crate::place::{Parent, Place, Placed};
use crate::rows::{Rows, rows_of};
use crate::system::{AxError, Value};

/// What to ask for beside a node's own attributes.
pub(crate) fn attributes(place: Place, scope: Scope) -> &'static [&'static str] {
    match scope {
        Scope::Known => &[],
        // Asking a table for its children makes it build every row.
        _ if place.scrolled => &["AXVisibleRows", "AXVisibleChildren", "AXHeader"],
        _ => &["AXChildren"],
    }
}

/// `view` is the part of the screen that the family covers.
pub(crate) fn fill(
    ax: Ax,
    node: &mut Node,
    placed: &Placed,
    read: &Attributes,
    scope: Scope,
    view: Rect,
) -> Result<()> {
    let Placed { element, place } = placed;
    // The parts of a scroll bar are noise, and an app fills a closed menu when it is asked for the items.
    let is_shut = node.role == Role::MenuItem && !node.states.intersects(States::EXPANDED | States::SELECTED);
    let is_skipped = is_shut && (scope == Scope::Visible || read.role() != "AXMenuBarItem");
    if scope == Scope::Known || node.role == Role::ScrollBar || is_skipped {
        return Ok(());
    }
    let is_long = node.role.is_collection()
        && (place.scrolled || read["AXChildren"].list().is_some_and(Rows::are_many));
    let children = if is_long {
        let Rows { listed, unlisted } = rows_of(ax, element, read, scope, view)?;
        node.unlisted = unlisted as u64;
        listed
    } else if place.scrolled {
        ax.get(element, "AXChildren")?.elements()
    } else {
        read["AXChildren"].elements()
    };
    // Leaves fail this way too, and have nothing to hide.
    let is_container = node.role.is_window() || node.role.is_collection() || node.role == Role::Group;
    node.pending |= is_container && read["AXChildren"] == Value::Error(AxError::FAILURE);
    let is_page = read.role() == "AXWebArea";
    if is_page && children.is_empty() {
        node.pending = ax.get(element, "AXLoaded")?.flag() == Some(false);
    }
    // Chromium puts no scroll area around a page.
    node.scrolls |= is_page && !place.scrolled;
    node.clips |= node.scrolls;
    let inside = Place {
        in_page: place.in_page || is_page,
        in_row: node.role.is_row() || place.in_row && !node.role.is_collection(),
        scrolled: read.role() == "AXScrollArea",
        parent: match node.role {
            Role::List => Parent::List,
            Role::Listbox => Parent::Listbox,
            _ => Parent::Other,
        },
        ..*place
    };
    node.children = children.into_iter().map(|child| inside.handle(child)).collect();
    Ok(())
}
