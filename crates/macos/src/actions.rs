//! Requests through the accessibility API.

use std::ops::Range;
use std::time::Duration;

use computer_use_core::{Code, Error, Performed, Result, Role, Semantic, WindowId};

use crate::ax::Ax;
use crate::place::Placed;
use crate::roles::{is_secure, role_of};
use crate::system::{AxError, AxResult, Element, Value};
use crate::toolkit::Toolkit;
use crate::{MacBackend, text};

/// A press that opens a menu or a modal dialog is not answered until that closes.
const ACKNOWLEDGEMENT: Duration = Duration::from_millis(500);

impl MacBackend {
    pub(crate) fn request(
        &self,
        ax: Ax,
        placed: &Placed,
        request: &Semantic,
        insist: bool,
    ) -> Result<Performed> {
        let element = &placed.element;
        match request {
            Semantic::Press => self.press(ax, placed, insist),
            // A pop-up button has no items until it is open, and then they are pressed.
            Semantic::Select | Semantic::ScrollDown(_) => Ok(Performed::NotOffered),
            Semantic::Focus => Ok(done_if(ax.set(element, "AXFocused", &Value::Bool(true))?, "AXFocused")),
            Semantic::Reveal => act(ax, element, "AXScrollToVisible"),
            &Semantic::PlaceCaret(at) => {
                let Some(state) = text::state(ax, element)? else { return Ok(Performed::NotOffered) };
                // Browsers move the caret later, so it is for the core to wait and read it back.
                let at = text::units_in(&state.text, at);
                Ok(done_if(
                    ax.set(element, "AXSelectedTextRange", &Value::Range(at..at))?,
                    "AXSelectedTextRange",
                ))
            }
            Semantic::Edit { old, range, text } => {
                // Elsewhere the text can read back right and never reach the app's model.
                let is_native =
                    !placed.place.in_page && self.apps.get(ax.system, ax.pid)?.toolkit == Toolkit::AppKit;
                if is_native || insist {
                    edit(ax, element, old, range, text)
                } else {
                    Ok(Performed::NotOffered)
                }
            }
        }
    }

    fn press(&self, ax: Ax, Placed { element, place }: &Placed, insist: bool) -> Result<Performed> {
        let Some(read) = ax.read(element, &["AXRole", "AXSubrole"])? else {
            return Ok(Performed::NotOffered);
        };
        let role = role_of(&read, *place);
        if let Some(window) = place.commands {
            self.require_front(ax, window)?;
        }
        // Browsers offer AXPress on anything, and it runs the handler of whichever ancestor has one.
        let is_a_click = role.is_pressable() && read.role() != "AXComboBox" || role == Role::ColumnHeader;
        if !is_a_click && !insist {
            return Ok(Performed::NotOffered);
        }
        match act(ax, element, "AXPress")? {
            Performed::NotOffered if insist && role.is_row() => outcome(
                ax,
                ax.system.set(element, "AXSelected", &Value::Bool(true), ax.timeout()),
                "AXSelected",
            ),
            Performed::NotOffered if insist && role == Role::Textbox => {
                Ok(done_if(ax.set(element, "AXFocused", &Value::Bool(true))?, "AXFocused"))
            }
            performed => Ok(performed),
        }
    }

    /// The app has one menu bar for all its windows, and a command goes to whichever is in front.
    fn require_front(&self, ax: Ax, window: WindowId) -> Result<()> {
        let is_front = || self.is_key_window(ax.pid, window);
        if !is_front()? {
            self.bring_forward(ax.pid, window)?;
        }
        if self.activity.until(ax.pid, ax.timeout(), is_front)? {
            return Ok(());
        }
        let message = "The window could not be brought to the front, and its menus act on the one that is. \
                       Close any prompt that is open and try again.";
        Err(Error::new(Code::FocusLost, message))
    }
}

fn done_if(accepted: bool, method: &'static str) -> Performed {
    if accepted { Performed::Done(method) } else { Performed::NotOffered }
}

fn act(ax: Ax, element: &Element, action: &'static str) -> Result<Performed> {
    // Some toolkits report success for an action that they do not have.
    if !ax.offers(element, action)? {
        return Ok(Performed::NotOffered);
    }
    outcome(ax, ax.system.perform(element, action, ax.timeout().min(ACKNOWLEDGEMENT)), action)
}

/// For a request that must not be made twice. Most errors can follow one that worked.
fn outcome(ax: Ax, result: AxResult<()>, method: &'static str) -> Result<Performed> {
    match result {
        Ok(()) => Ok(Performed::Done(method)),
        Err(AxError::ACTION_UNSUPPORTED | AxError::NOT_IMPLEMENTED | AxError::API_DISABLED) => {
            ax.answer(result).map(|_| Performed::NotOffered)
        }
        Err(_) => Ok(Performed::Unanswered(method)),
    }
}

/// Replaces the selection, which goes through the field's editor as typing does. Setting `AXValue` does not.
fn edit(ax: Ax, field: &Element, old: &str, range: &Range<usize>, new: &str) -> Result<Performed> {
    let ready = ax.read(field, &["AXRole", "AXSubrole"])?.is_some_and(|read| !is_secure(&read))
        // A one-line field has no editor until it has the focus.
        && ax.set(field, "AXFocused", &Value::Bool(true))?
        && ax.is_settable(field, "AXSelectedText")? == Some(true)
        && text::select(ax, field, old, range)?;
    if !ready {
        return Ok(Performed::NotOffered);
    }
    let result = ax.system.set(field, "AXSelectedText", &Value::Text(new.to_owned()), ax.timeout());
    outcome(ax, result, "AXSelectedText")
}
