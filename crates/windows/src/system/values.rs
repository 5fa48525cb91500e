use computer_use_core::{Handle, Rect, WindowId};

use super::{control, legacy, property};

/// An `IUIAutomationElement`. It has no identity of its own: that is its runtime id.
pub type Element = Handle;

/// The error is an `HRESULT`.
pub type UiaResult<T> = Result<T, u32>;

/// A `VARIANT`. Providers put any type in any property, so each accessor checks.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Bool(bool),
    Number(f64),
    Text(String),
    Numbers(Vec<f64>),
}

/// An element, with the properties that were asked for. One that it does not support has a default value.
#[derive(Debug, Clone)]
pub struct Cached {
    pub element: Element,
    pub values: Vec<(i32, Value)>,
}

impl Cached {
    fn get(&self, property: i32) -> Option<&Value> {
        // The defaults of these would say something: mixed, read-only, zero.
        let pattern = match property {
            property::TOGGLE_STATE => Some(property::HAS_TOGGLE),
            property::IS_READ_ONLY => Some(property::HAS_VALUE),
            property::RANGE_VALUE => Some(property::HAS_RANGE_VALUE),
            _ => None,
        };
        if pattern.is_some_and(|pattern| !self.is(pattern)) {
            return None;
        }
        self.values.iter().find(|(id, _)| *id == property).map(|(_, value)| value)
    }

    pub(crate) fn flag(&self, property: i32) -> Option<bool> {
        if let Some(&Value::Bool(flag)) = self.get(property) { Some(flag) } else { None }
    }

    pub(crate) fn is(&self, property: i32) -> bool {
        self.flag(property) == Some(true)
    }

    pub(crate) fn number(&self, property: i32) -> Option<f64> {
        if let Some(&Value::Number(number)) = self.get(property) { Some(number) } else { None }
    }

    pub(crate) fn given_text(&self, property: i32) -> Option<&str> {
        if let Some(Value::Text(text)) = self.get(property) { Some(text) } else { None }
    }

    pub(crate) fn text(&self, property: i32) -> &str {
        self.given_text(property).unwrap_or_default()
    }

    pub(crate) fn numbers(&self, property: i32) -> &[f64] {
        if let Some(Value::Numbers(numbers)) = self.get(property) { numbers } else { &[] }
    }

    pub(crate) fn control(&self) -> i32 {
        self.number(property::CONTROL_TYPE).map_or(control::PANE, |id| id as i32)
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        let &[x, y, width, height] = self.numbers(property::BOUNDS) else { return None };
        let [x, y, width, height] = [x, y, width, height].map(|number| number.round() as i32);
        Some(Rect { x, y, width, height }).filter(|bounds| !bounds.is_empty())
    }

    pub(crate) fn window(&self) -> Option<WindowId> {
        self.number(property::WINDOW_HANDLE).map(|id| (id as i32 as u32).into()).filter(|&id| id != 0)
    }

    pub(crate) fn has_legacy(&self, state: u32) -> bool {
        self.number(property::LEGACY_STATE).is_some_and(|states| states as i64 as u32 & state != 0)
    }

    pub(crate) fn has_aria(&self, pair: &str) -> bool {
        self.text(property::ARIA_PROPERTIES).split(';').any(|own| own == pair)
    }

    pub(crate) fn is_password(&self) -> bool {
        self.is(property::IS_PASSWORD) || self.has_legacy(legacy::PROTECTED)
    }

    pub(crate) fn framework(&self) -> &str {
        self.text(property::FRAMEWORK)
    }

    pub(crate) fn is_web(&self) -> bool {
        matches!(self.framework(), "Chrome" | "Gecko")
    }
}
