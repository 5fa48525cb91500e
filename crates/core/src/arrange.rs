//! Focusing, moving, resizing, minimizing and closing a window, judged by the window list alone.

use std::time::Duration;

use serde::Deserialize;

use crate::{Code, Delivered, Desktop, Error, Look, Rect, Result, Route, Window};

/// A window manager may wait for the app, or play an animation.
const USUAL_WAIT: Duration = Duration::from_millis(1500);
/// No frame or shadow is wider than this.
const WIDEST_FRAME: u32 = 100;

/// Places and sizes are those of [`Window::bounds`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(tag = "operation", rename_all = "lowercase")]
pub enum Arrangement {
    Focus,
    Move {
        x: i32,
        y: i32,
    },
    Resize {
        width: i32,
        height: i32,
    },
    Minimize,
    /// What the close button does. The app may refuse, or ask a question.
    Close,
}

impl Desktop {
    /// Returns the method used once the window is as asked. Closing is only asked for.
    pub fn arrange(&self, look: &Look, wanted: Arrangement) -> Result<&'static str> {
        let _turn = self.take_turn(look.timeout_ms.filter(|&limit| limit > 0))?;
        self.cache.forget(look.target);
        let family = self.family_now(look)?;
        let window = &family[0];
        if wanted == Arrangement::Close
            && let Some(dialog) = family[1..].iter().find(|dialog| dialog.modal)
        {
            let message = format!("The window has a dialog open (window {}). Answer that first.", dialog.id);
            return Err(Error::new(Code::ElementObscured, message));
        }
        let method = self.backend.arrange(window, wanted)?;
        if wanted != Arrangement::Close {
            self.require_arranged(look, window, wanted).map_err(|error| error.delivered(Delivered::Yes))?;
        }
        Ok(method)
    }

    fn family_now(&self, look: &Look) -> Result<Vec<Window>> {
        let mut windows = self.backend.windows()?;
        windows.retain(|window| window.pid == look.target.pid);
        Some(look.target.family(&windows)).filter(|family| !family.is_empty()).ok_or_else(|| {
            Error::new(Code::TargetNotFound, "The window has closed. `windows` lists those that are open.")
        })
    }

    fn require_arranged(&self, look: &Look, before: &Window, wanted: Arrangement) -> Result<()> {
        let wait = look.timeout_ms.map_or(USUAL_WAIT, Duration::from_millis).max(USUAL_WAIT / 3);
        let (mut now, mut corrected) = (before.clone(), false);
        let arranged = self.backend.activity().until(before.pid, wait, || {
            let family = self.family_now(look)?;
            now = family[0].clone();
            let at = now.bounds;
            Ok(match wanted {
                Arrangement::Move { x, y } if (at.x, at.y) != (x, y) => {
                    // Some window managers place the frame or the border where the content was asked for.
                    let is_near = at.x.abs_diff(x).max(at.y.abs_diff(y)) <= WIDEST_FRAME;
                    let has_only_moved = at != before.bounds && at.area() == before.bounds.area();
                    if is_near && has_only_moved && !std::mem::replace(&mut corrected, true) {
                        self.backend.arrange(&now, Arrangement::Move { x: 2 * x - at.x, y: 2 * y - at.y })?;
                    }
                    false
                }
                Arrangement::Resize { width, height } => (at.width, at.height) == (width, height),
                Arrangement::Minimize => now.minimized,
                // A window with a modal dialog passes the keyboard on to it.
                Arrangement::Focus => match family.iter().find(|window| window.active) {
                    Some(active) => !now.minimized && self.backend.has_keyboard(active, Route::GlobalHid)?,
                    None => false,
                },
                Arrangement::Move { .. } | Arrangement::Close => true,
            })
        })?;
        if arranged {
            return Ok(());
        }
        let Rect { x, y, width, height } = now.bounds;
        let message = match wanted {
            Arrangement::Focus => {
                "The window did not get the keyboard. Another app may have a menu open.".into()
            }
            Arrangement::Minimize => "The window was not minimized. A dialog often cannot be.".into(),
            _ => format!(
                "The window is {width}x{height} at {x},{y}. The app or the window manager allows no nearer."
            ),
        };
        Err(Error::new(Code::VerificationFailed, message).detail("bounds", now.bounds))
    }
}
