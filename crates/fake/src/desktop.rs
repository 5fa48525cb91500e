//! Arranging windows, and the clipboard.

use computer_use_core::{Arrangement, ClipboardLoan, Result, WindowId};
use parking_lot::Mutex;

use crate::World;

impl World {
    pub fn arrange(&mut self, id: WindowId, wanted: Arrangement) {
        let Some(window) = self.window_mut(id) else { return };
        match wanted {
            Arrangement::Move { x, y } => (window.bounds.x, window.bounds.y) = (x, y),
            Arrangement::Resize { width, height } => {
                (window.bounds.width, window.bounds.height) = (width, height)
            }
            Arrangement::Focus => self.raise(id),
            Arrangement::Minimize => {
                window.minimized = true;
                self.windows.sort_by_key(|window| window.minimized);
            }
            Arrangement::Close => {
                let pid = window.pid;
                if self.require_awake(pid).is_ok() {
                    self.close(id);
                }
            }
        }
    }
}

pub(crate) struct Loan<'a> {
    pub world: &'a Mutex<World>,
    pub earlier: Option<String>,
}

impl ClipboardLoan for Loan<'_> {
    fn was_fetched(&mut self) -> Option<bool> {
        None
    }

    fn give_back(self: Box<Self>) -> Result<()> {
        self.world.lock().clipboard = self.earlier;
        Ok(())
    }
}
