//! An app's own account of its windows: titles, sheets, and which one takes keys.

use computer_use_core::{Rect, Result, Window, WindowId};

use crate::ax::{Attributes, Ax};
use crate::surfaces::Screen;
use crate::system::{AxError, Element};

const DETAILS: &[&str] =
    &["AXRole", "AXTitle", "AXDescription", "AXPosition", "AXSize", "AXMinimized", "AXModal"];
/// A sheet is added after the window's own children.
const SHEET_CANDIDATES: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct AppWindows {
    /// Each sheet comes after the window that it is on.
    pub list: Vec<(Element, Window)>,
    /// The one that has the keyboard whenever the app does.
    pub key: Option<WindowId>,
}

impl AppWindows {
    pub fn element(&self, id: WindowId) -> Option<&Element> {
        self.list.iter().find(|(_, window)| window.id == id).map(|(element, _)| element)
    }

    fn id(&self, element: &Element) -> Option<WindowId> {
        self.list.iter().find(|(other, _)| other == element).map(|(_, window)| window.id)
    }

    /// The sheet that covers a window, or the window itself.
    fn top_of(&self, id: WindowId) -> WindowId {
        self.list.iter().fold(id, |top, (_, window)| if window.owner == Some(top) { window.id } else { top })
    }
}

struct Survey<'a> {
    ax: Ax<'a>,
    screen: &'a Screen,
    earlier: &'a AppWindows,
    found: AppWindows,
}

pub(crate) fn survey(ax: Ax, screen: &Screen, earlier: &AppWindows) -> Result<AppWindows> {
    // Firefox starts its accessibility engine when it is asked for the app's role.
    let names = ["AXRole", "AXWindows", "AXFocusedWindow", "AXMainWindow"];
    let Some(app) = ax.read(&ax.application(), &names)? else { return Ok(AppWindows::default()) };
    let mut survey = Survey { ax, screen, earlier, found: AppWindows::default() };
    for element in app["AXWindows"].elements() {
        // Finder lists the desktop too, as a scroll area.
        if let Some(details) = ax.read(&element, DETAILS)?.filter(|details| details.role() == "AXWindow") {
            survey.add(element, &details, None)?;
        }
    }
    survey.add_sheets()?;
    let mut found = survey.found;
    if let Some(focused) = app["AXFocusedWindow"].element() {
        let mut key = found.id(focused);
        if key.is_none() && matches!(ax.get(focused, "AXRole")?.text(), "AXPopover" | "AXSheet") {
            key = app["AXMainWindow"].element().and_then(|main| found.id(main));
        }
        found.key = key.map(|key| found.top_of(key));
    }
    Ok(found)
}

impl Survey<'_> {
    fn add(&mut self, element: Element, details: &Attributes, owner: Option<WindowId>) -> Result<()> {
        let bounds = details.bounds().unwrap_or_default();
        let Some(id) = self.identify(&element, bounds)?.filter(|&id| self.found.element(id).is_none()) else {
            return Ok(());
        };
        let title = [&details["AXTitle"], &details["AXDescription"]].map(|value| value.text());
        let window = Window {
            id,
            pid: self.ax.pid,
            title: title.into_iter().find(|title| !title.is_empty()).unwrap_or_default().to_owned(),
            bounds,
            minimized: details["AXMinimized"].is_true(),
            modal: owner.is_some() || details["AXModal"].is_true(),
            owner,
            ..Window::default()
        };
        self.found.list.push((element, window));
        Ok(())
    }

    fn identify(&self, element: &Element, bounds: Rect) -> Result<Option<WindowId>> {
        if let Some(id) = self.earlier.id(element) {
            return Ok(Some(id));
        }
        let answer = self.ax.system.window_id(element, self.ax.timeout());
        let id =
            self.ax.answer(answer.and_then(|id| if id == 0 { Err(AxError::NO_VALUE) } else { Ok(id) }))?;
        // Both lists are front first, so windows of the same size and place pair up in order.
        Ok(id.or_else(|| self.unclaimed().find(|&(_, area)| area == bounds).map(|(id, _)| id)))
    }

    /// What the app has on screen and has not accounted for.
    fn unclaimed(&self) -> impl Iterator<Item = (WindowId, Rect)> {
        let drawn = self.screen.windows_of(self.ax.pid);
        drawn
            .filter(|window| self.found.element(window.id).is_none())
            .map(|window| (window.id, window.bounds))
    }

    /// Sheets are children of their windows, and are looked for only where the screen suggests one.
    fn add_sheets(&mut self) -> Result<()> {
        let mut next = 0;
        while let Some((element, window)) = self.found.list.get(next).cloned() {
            next += 1;
            if !self.unclaimed().any(|(_, area)| area.intersection(window.bounds).is_some()) {
                continue;
            }
            let children = self.ax.get(&element, "AXChildren")?.elements();
            for child in children.into_iter().rev().take(SHEET_CANDIDATES) {
                if let Some(details) = self.ax.read(&child, DETAILS)?.filter(|read| read.role() == "AXSheet")
                {
                    self.add(child, &details, Some(window.id))?;
                    break;
                }
            }
        }
        Ok(())
    }
}
