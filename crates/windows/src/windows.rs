//! Whose each window really is. Policy is judged on that, and the process that made a window can mislead.

use computer_use_core::{Pid, Result, Window, WindowId};

use crate::system::{NativeWindow, style};
use crate::{WindowsBackend, apps};

pub(crate) const CORE_WINDOW: &str = "Windows.UI.Core.CoreWindow";
/// The frame that ApplicationFrameHost.exe draws around every UWP app.
const HOST_FRAME: &str = "ApplicationFrameWindow";
/// The likeness that Windows puts in place of a hung app's window.
const GHOST: &str = "Ghost";
const CONSOLE: &str = "ConsoleWindowClass";
const DIALOG: &str = "#32770";
/// The id of the Run box's combo box.
const RUN_COMMAND: i32 = 12298;

impl WindowsBackend {
    pub(crate) fn all_windows(&self) -> Result<Vec<Window>> {
        self.whole_screen()?;
        Ok(self.screen().drawn.into_iter().filter(|drawn| !drawn.popup).map(|drawn| drawn.window).collect())
    }

    pub(crate) fn describe_window(
        &self,
        native: &NativeWindow,
        shown: &[NativeWindow],
        foreground: Option<WindowId>,
    ) -> Window {
        // Many main windows are owned by a hidden one, which keeps them off the taskbar.
        let owner = shown.iter().find(|other| Some(other.id) == native.owner);
        let minimized = native.style & style::MINIMIZED != 0;
        Window {
            id: native.id,
            pid: self.app_of(native),
            title: native.title.clone(),
            classes: self.classes_of(native),
            bounds: if minimized { native.normal } else { native.bounds },
            active: foreground == Some(native.id) && !minimized,
            minimized,
            modal: owner.is_some_and(|owner| owner.style & style::DISABLED != 0),
            owner: owner.map(|owner| owner.id),
        }
    }

    /// 0 where that cannot be told.
    fn app_of(&self, native: &NativeWindow) -> Pid {
        match native.class.as_str() {
            HOST_FRAME => self.hosted_in(native).unwrap_or(0),
            GHOST => 0,
            _ => native.pid,
        }
    }

    fn hosted_in(&self, frame: &NativeWindow) -> Option<Pid> {
        let system = &*self.system;
        let started = |pid| system.process(pid).map(|process| process.started);
        let contents = system.find_windows(Some(frame.id), CORE_WINDOW).into_iter();
        let found = contents.filter_map(|id| system.window(id)).find(|content| content.pid != frame.pid);
        let mut hosted = self.hosted.lock();
        if let Some(content) = found {
            hosted.retain(|&id, _| system.style(id) != 0);
            hosted.insert(frame.id, (content.pid, started(content.pid)?));
            return Some(content.pid);
        }
        // The content leaves its frame while that is minimized.
        let &(pid, since) = hosted.get(&frame.id).filter(|_| frame.style & style::MINIMIZED != 0)?;
        (started(pid) == Some(since)).then_some(pid)
    }

    /// Only where the process does not say what the window is. Other classes name a toolkit, and not an app.
    fn classes_of(&self, native: &NativeWindow) -> Vec<String> {
        let system = &*self.system;
        let is_shell = || {
            let process = system.process(native.pid).unwrap_or_default();
            apps::file_name(&process).is_some_and(|file| file.eq_ignore_ascii_case("explorer.exe"))
        };
        let class = |id: Option<WindowId>| id.and_then(|id| system.window(id)).map(|window| window.class);
        // Task Manager has the same box. Explorer's is owned by a hidden label.
        let is_run_box = || {
            class(system.dialog_item(native.id, RUN_COMMAND)).as_deref() == Some("ComboBox")
                || class(native.owner).as_deref() == Some("Static") && is_shell()
        };
        match native.class.as_str() {
            // Windows gives the program that is running in it as its process.
            CONSOLE => vec![CONSOLE.to_owned(), "conhost.exe".to_owned()],
            DIALOG if is_run_box() => vec!["RunDialog".to_owned()],
            DIALOG => Vec::new(),
            class if is_shell() => vec![class.to_owned()],
            _ => Vec::new(),
        }
    }
}
