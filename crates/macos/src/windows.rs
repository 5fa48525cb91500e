//! The window list: the window server's, filled in by each app that answers.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use computer_use_core::{Code, Deadline, Error, Pid, Result, Window};

use crate::MacBackend;
use crate::ax::Ax;
use crate::ax_windows::{AppWindows, survey};
use crate::permissions::Permission;
use crate::surfaces::{Screen, layer};

/// All the time that a hung app can cost a caller who did not ask for its tree.
pub(crate) const GLANCE: Duration = Duration::from_millis(300);

impl MacBackend {
    pub(crate) fn all_windows(&self) -> Result<Vec<Window>> {
        let screen = &self.on_screen()?;
        let is_furniture =
            |at| matches!(at, layer::DOCK | layer::MENU_BAR | layer::STATUS | layer::POP_UP_MENU);
        let shown =
            screen.windows.iter().filter(|window| !is_furniture(window.layer)).map(|window| window.pid);
        // Helpers keep many windows off screen. Only an ordinary app's can be minimized or hidden ones.
        let others = self.server_windows(false)?.into_iter().filter(|window| window.layer == layer::NORMAL);
        let mut others = distinct(others.map(|window| window.pid));
        others.retain(|&pid| self.system.bundle(pid).is_some_and(|bundle| bundle.regular));
        let (pids, focused) = (distinct(shown.chain(others)), self.focused_app(screen));
        let mut windows: Vec<_> = thread::scope(|scope| {
            let glance = |&pid| scope.spawn(move || self.glance_at(pid, screen, focused));
            let glances: Vec<_> = pids.iter().map(glance).collect();
            glances.into_iter().flat_map(|glance| glance.join().expect("a glance does not panic")).collect()
        });
        sort_front_first(&mut windows, screen);
        Ok(windows)
    }

    /// One app's windows as it gives them just now. It must answer, or a sheet could be missed.
    pub(crate) fn current_windows(&self, pid: Pid, deadline: Deadline) -> Result<Vec<Window>> {
        Permission::Accessibility.require(&*self.system)?;
        let mut windows = None;
        // An app that is still starting refuses at once, with the code that a hung one times out with.
        self.activity.until(pid, deadline.patience(), || {
            let screen = self.on_screen()?;
            match self.survey(self.ax(pid, deadline), &screen) {
                Ok(own) => windows = Some(merge(pid, &own, &screen, self.focused_app(&screen))),
                Err(error) if error.code == Code::AppExited => windows = Some(Vec::new()),
                Err(error) if error.code == Code::AppUnresponsive => {}
                Err(error) => return Err(error),
            }
            Ok(windows.is_some())
        })?;
        windows.ok_or_else(Error::unresponsive)
    }

    /// One app's windows, from its last answer if it gives none in time.
    pub(crate) fn glance_at(&self, pid: Pid, screen: &Screen, focused: Option<Pid>) -> Vec<Window> {
        let Ok(app) = self.apps.get(&*self.system, pid) else { return Vec::new() };
        let own = self.survey(self.ax(pid, Deadline::after(GLANCE)), screen).unwrap_or_else(|_| {
            let mut last = app.windows.lock().clone();
            last.list.retain(|(_, window)| window.minimized || screen.of(pid).any(|now| now.id == window.id));
            // The one in front may be a dialog that is not in that answer, and then none of those has the keys.
            last.key = screen.windows_of(pid).next().map(|window| window.id);
            last
        });
        merge(pid, &own, screen, focused)
    }

    pub(crate) fn survey(&self, ax: Ax, screen: &Screen) -> Result<AppWindows> {
        let app = self.apps.get(ax.system, ax.pid)?;
        let earlier = app.windows.lock().clone();
        let own = survey(ax, screen, &earlier)?;
        *app.windows.lock() = own.clone();
        Ok(own)
    }
}

fn merge(pid: Pid, own: &AppWindows, screen: &Screen, focused: Option<Pid>) -> Vec<Window> {
    let mut windows: Vec<_> = own.list.iter().map(|(_, window)| window.clone()).collect();
    let mut key = own.key;
    // What an app leaves out of its own list is a pop-up, unless it has no list.
    if windows.is_empty() {
        let drawn = screen.windows_of(pid);
        windows.extend(drawn.map(|drawn| Window {
            id: drawn.id,
            pid,
            title: drawn.title.clone(),
            ..Window::default()
        }));
        key = windows.first().map(|window| window.id);
    }
    for window in &mut windows {
        window.active = focused == Some(pid) && key == Some(window.id);
        match screen.of(pid).find(|drawn| drawn.id == window.id) {
            Some(drawn) => window.bounds = drawn.bounds,
            // The app is hidden, which to a caller is the same.
            None => window.minimized = true,
        }
    }
    sort_front_first(&mut windows, screen);
    windows
}

fn sort_front_first(windows: &mut [Window], screen: &Screen) {
    windows.sort_by_key(|window| {
        screen.windows.iter().position(|drawn| drawn.id == window.id).unwrap_or(usize::MAX)
    });
}

fn distinct(pids: impl Iterator<Item = Pid>) -> Vec<Pid> {
    pids.collect::<BTreeSet<_>>().into_iter().collect()
}
