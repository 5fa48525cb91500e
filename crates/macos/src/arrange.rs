//! Moving, resizing, minimizing and closing a window. Only its app can, so a hung one's stay as they are.

use computer_use_core::{Arrangement, Code, Deadline, Delivered, Error, Result, Window};

use crate::MacBackend;
use crate::permissions::Permission;
use crate::system::{AxError, Value};

impl MacBackend {
    pub(crate) fn arrange_window(&self, window: &Window, wanted: Arrangement) -> Result<&'static str> {
        let (name, value) = match wanted {
            Arrangement::Focus => return self.bring_forward(window.pid, window.id).map(|()| "AXRaise"),
            Arrangement::Move { x, y } => ("AXPosition", Some(Value::Point(x.into(), y.into()))),
            Arrangement::Resize { width, height } => {
                ("AXSize", Some(Value::Size(width.into(), height.into())))
            }
            Arrangement::Minimize => ("AXMinimized", Some(Value::Bool(true))),
            Arrangement::Close => ("AXCloseButton", None),
        };
        Permission::Accessibility.require(&*self.system)?;
        let ax = self.ax(window.pid, Deadline::default());
        let unsupported =
            || Error::new(Code::Unsupported, format!("The app offers no {name} for this window."));
        let own = self.survey(ax, &self.on_screen()?)?;
        let element = own.element(window.id).ok_or_else(unsupported)?;
        if let Some(value) = value {
            let accepted =
                ax.set(element, name, &value).map_err(|error| error.delivered(Delivered::Unknown))?;
            return accepted.then_some(name).ok_or_else(unsupported);
        }
        let button = ax.get(element, name)?;
        match self.system.perform(button.element().ok_or_else(unsupported)?, "AXPress", ax.timeout()) {
            // An app that is asking about unsaved work, or has quit, does not answer.
            Ok(()) | Err(AxError::CANNOT_COMPLETE) => Ok(name),
            Err(_) => Err(unsupported()),
        }
    }
}
