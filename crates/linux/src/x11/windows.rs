//! The window list, which needs no answer from any app.

use computer_use_core::{Pid, Point, Rect, Result, Surface, Window};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt, GetGeometryReply, MapState, WindowClass};
use x11rb::rust_connection::RustConnection;

use super::{Display, XResult, attempt};

/// A menu, a lock screen or anything else that bypasses the window manager.
pub(crate) struct Popup {
    pub pid: Pid,
    pub bounds: Rect,
}

/// The process that made a window, or 0 if the server cannot say.
pub(crate) fn client_pid(connection: &RustConnection, window: xproto::Window) -> XResult<Pid> {
    // To the server, 0 means every client.
    let asked = ClientIdSpec { client: window.max(1), mask: ClientIdMask::LOCAL_CLIENT_PID };
    let reply = connection.res_query_client_ids(&[asked])?.reply().ok();
    Ok(reply.and_then(|reply| reply.ids.first()?.value.first().copied()).unwrap_or(0))
}

impl Display {
    pub fn windows(&self) -> Result<Vec<Window>> {
        attempt(|| {
            let active = self.property(self.root, self.atoms._NET_ACTIVE_WINDOW)?;
            let ids = self.managed()?;
            let active = match active.words().first() {
                Some(&active) => active,
                None => self.focused_among(&ids)?.unwrap_or(0),
            };
            let asked: XResult<Vec<_>> = ids.iter().rev().map(|&id| self.describe(id)).collect();
            let windows = asked?.into_iter().filter_map(|answer| answer());
            Ok(windows.map(|window| Window { active: window.id == u64::from(active), ..window }).collect())
        })
    }

    /// Back to front.
    pub(super) fn managed(&self) -> XResult<Vec<xproto::Window>> {
        let (list, managed) =
            (self.property(self.root, self.atoms._NET_CLIENT_LIST_STACKING)?, self.has_window_manager()?);
        if managed { Ok(list.words()) } else { self.viewable(Some(false)) }
    }

    pub fn has_window_manager(&self) -> XResult<bool> {
        Ok(!self.property(self.root, self.atoms._NET_SUPPORTING_WM_CHECK)?.words().is_empty())
    }

    pub(super) fn viewable(&self, override_redirect: Option<bool>) -> XResult<Vec<xproto::Window>> {
        let children = self.connection.query_tree(self.root)?.reply()?.children;
        let asked: std::result::Result<Vec<_>, _> =
            children.iter().map(|&id| self.connection.get_window_attributes(id)).collect();
        let wanted = children.iter().zip(asked?).filter_map(|(&id, cookie)| {
            let attributes = cookie.reply().ok()?;
            let is_drawn =
                attributes.map_state == MapState::VIEWABLE && attributes.class == WindowClass::INPUT_OUTPUT;
            (is_drawn && override_redirect.is_none_or(|wanted| wanted == attributes.override_redirect))
                .then_some(id)
        });
        Ok(wanted.collect())
    }

    /// Sends the requests now and returns what reads the replies, so that all windows take one round trip.
    pub(super) fn describe(&self, id: xproto::Window) -> XResult<impl FnOnce() -> Option<Window>> {
        let atoms = self.atoms;
        let (title, old_title) =
            (self.property(id, atoms._NET_WM_NAME)?, self.property(id, AtomEnum::WM_NAME)?);
        let (class, state) =
            (self.property(id, AtomEnum::WM_CLASS)?, self.property(id, atoms._NET_WM_STATE)?);
        let owner = self.property(id, AtomEnum::WM_TRANSIENT_FOR)?;
        let kind = self.property(id, atoms._NET_WM_WINDOW_TYPE)?;
        let (size, origin) =
            (self.connection.get_geometry(id)?, self.connection.translate_coordinates(id, self.root, 0, 0)?);
        // The server knows who is connected. `_NET_WM_PID` is only what the app says of itself.
        let client = self
            .connection
            .res_query_client_ids(&[ClientIdSpec { client: id, mask: ClientIdMask::LOCAL_CLIENT_PID }])?;
        Ok(move || {
            if kind.words().contains(&atoms._NET_WM_WINDOW_TYPE_SPLASH) {
                return None;
            }
            let (size, origin, state) = (size.reply().ok()?, origin.reply().ok()?, state.words());
            let mut classes: Vec<_> =
                class.text().split('\0').filter(|name| !name.is_empty()).map(str::to_owned).collect();
            classes.dedup();
            Some(Window {
                id: id.into(),
                pid: client
                    .reply()
                    .ok()
                    .and_then(|reply| reply.ids.first()?.value.first().copied())
                    .unwrap_or(0),
                title: Some(title.text())
                    .filter(|title| !title.is_empty())
                    .unwrap_or_else(|| old_title.text()),
                classes,
                bounds: Rect::new(
                    origin.dst_x.into(),
                    origin.dst_y.into(),
                    size.width.into(),
                    size.height.into(),
                ),
                active: false,
                minimized: state.contains(&atoms._NET_WM_STATE_HIDDEN),
                modal: state.contains(&atoms._NET_WM_STATE_MODAL),
                owner: owner.words().first().filter(|&&owner| owner != 0).map(|&owner| owner.into()),
            })
        })
    }

    fn is_tooltip(&self, id: xproto::Window) -> XResult<bool> {
        Ok(self
            .property(id, self.atoms._NET_WM_WINDOW_TYPE)?
            .words()
            .contains(&self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP))
    }

    pub fn popups(&self) -> Result<Vec<Popup>> {
        attempt(|| {
            let mut popups = Vec::new();
            for id in self.viewable(Some(true))? {
                // Toolkits keep tiny windows off screen to hold grabs and selections.
                if let Some(Window { pid, bounds, .. }) = self.describe(id)?()
                    && bounds.right() > 1
                    && bounds.bottom() > 1
                    && !self.is_tooltip(id)?
                {
                    popups.push(Popup { pid, bounds });
                }
            }
            Ok(popups)
        })
    }

    /// The server reports no drawing in a part of a window that is covered or off the screen.
    pub fn is_wholly_in_view(&self, family: &[Window]) -> XResult<bool> {
        let screen = self.connection.get_geometry(self.root)?;
        let stack = self.viewable(None)?;
        let sizes: Vec<_> = stack
            .iter()
            .map(|&id| self.connection.get_geometry(id))
            .collect::<std::result::Result<_, _>>()?;
        let area = |size: GetGeometryReply| {
            Rect::new(size.x.into(), size.y.into(), size.width.into(), size.height.into())
        };
        let (screen, areas) =
            (area(screen.reply()?), sizes.into_iter().map(|size| size.reply().map(area).unwrap_or_default()));
        let areas: Vec<_> = areas.collect();
        for window in family {
            let Some(level) = self
                .ancestor_among(window.id as u32, &stack)?
                .and_then(|top| stack.iter().position(|&id| id == top))
            else {
                return Ok(false);
            };
            let is_covered =
                areas[level + 1..].iter().any(|above| above.intersection(window.bounds).is_some());
            if is_covered || screen.intersection(window.bounds) != Some(window.bounds) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn surface_at(&self, point: Point) -> Result<Option<Surface>> {
        attempt(|| {
            let (Ok(x), Ok(y)) = (i16::try_from(point.x), i16::try_from(point.y)) else { return Ok(None) };
            let screen = self.connection.get_geometry(self.root)?.reply()?;
            if !Rect::new(0, 0, screen.width.into(), screen.height.into()).contains(point) {
                return Ok(None);
            }
            let child_of = |parent: &xproto::Window| {
                let child =
                    self.connection.translate_coordinates(self.root, *parent, x, y).ok()?.reply().ok()?.child;
                (child != x11rb::NONE).then_some(child)
            };
            let under: Vec<_> = std::iter::successors(child_of(&self.root), child_of).collect();
            let (Some(&top), managed) = (under.first(), self.managed()?) else { return Ok(None) };
            if self.is_tooltip(top)? {
                // It goes away as the pointer moves there.
                let below = self.window_at(point)?;
                return Ok(below.map(|window| Surface { pid: window.pid, window: Some(window.id) }));
            }
            let client = under.into_iter().find(|id| managed.contains(id));
            let window = self.describe(client.unwrap_or(top))?();
            Ok(window.map(|window| Surface { pid: window.pid, window: client.map(Into::into) }))
        })
    }

    /// `None` if it has closed.
    pub fn bounds_now(&self, window: &Window) -> XResult<Option<Rect>> {
        Ok(self.describe(window.id as u32)?().map(|now| now.bounds))
    }

    /// The listed window that is in front at a point, whatever menu or dragged icon lies over it.
    pub fn window_at(&self, point: Point) -> Result<Option<Window>> {
        Ok(self.windows()?.into_iter().find(|window| !window.minimized && window.bounds.contains(point)))
    }

    /// Where on the screen a GTK 4 window's own coordinates start, inside its shadow or border.
    pub fn content_origin(&self, window: &Window, content: Rect, scale: i32) -> Result<Point> {
        let bounds = window.bounds;
        attempt(|| {
            let (left, top) = match self.property(window.id as u32, self.atoms._GTK_FRAME_EXTENTS)?.words()[..]
            {
                [left, _, top, _] => (left as i32, top as i32),
                _ => {
                    ((bounds.width - content.width * scale) / 2, (bounds.height - content.height * scale) / 2)
                }
            };
            Ok(Point { x: bounds.x + left, y: bounds.y + top })
        })
    }
}
