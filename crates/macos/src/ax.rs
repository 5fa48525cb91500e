//! Questions to one app, and what its error codes mean.

use std::ops::{Index, Range};
use std::time::Duration;

use computer_use_core::{Deadline, Error, Pid, Rect, Result};

use crate::permissions::Permission;
use crate::system::{AxError, AxResult, Element, Value};
use crate::{System, apps};

#[derive(Clone, Copy)]
pub(crate) struct Ax<'a> {
    pub system: &'a dyn System,
    pub pid: Pid,
    pub deadline: Deadline,
}

/// The answers to one batch, by name. A name with no answer reads as [`Value::Null`].
pub(crate) struct Attributes {
    names: Vec<&'static str>,
    values: Vec<Value>,
}

impl Index<&str> for Attributes {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        let slot = self.names.iter().position(|&asked| asked == name);
        slot.and_then(|slot| self.values.get(slot)).unwrap_or(&Value::Null)
    }
}

impl Attributes {
    pub fn role(&self) -> &str {
        self["AXRole"].text()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let (origin, size) = (self["AXPosition"].point()?, self["AXSize"].point()?);
        Some(Rect::new(origin.x, origin.y, size.x, size.y))
    }
}

impl Ax<'_> {
    /// Never zero, which would ask for the system's default of several seconds.
    pub fn timeout(&self) -> Duration {
        self.deadline.patience().max(Duration::from_millis(1))
    }

    pub fn application(&self) -> Element {
        self.system.application(self.pid)
    }

    /// `None` where the app answered that it has no such thing. Silence and refusal are errors.
    pub fn answer<T>(&self, result: AxResult<T>) -> Result<Option<T>> {
        match result {
            Ok(answer) => Ok(Some(answer)),
            // A trusted process gets this code too, from an app that has switched the API off.
            Err(AxError::API_DISABLED) => Permission::Accessibility.require(self.system).map(|()| None),
            Err(AxError::CANNOT_COMPLETE) => self.require_running().and(Err(Error::unresponsive())),
            Err(AxError::INVALID_ELEMENT) => self.require_running().map(|()| None),
            Err(_) => Ok(None),
        }
    }

    fn require_running(&self) -> Result<()> {
        apps::running(self.system, self.pid).map(drop)
    }

    pub fn get(&self, element: &Element, name: &str) -> Result<Value> {
        Ok(self.answer(self.system.attribute(element, name, self.timeout()))?.unwrap_or_default())
    }

    /// Reads `names` in one round trip. `None` is an element that has gone.
    pub fn read(&self, element: &Element, names: &[&'static str]) -> Result<Option<Attributes>> {
        let values = match self.system.attributes(element, names, self.timeout()) {
            Ok(values) => values,
            Err(AxError::INVALID_ELEMENT) => return self.require_running().map(|()| None),
            Err(error) => {
                self.answer::<()>(Err(error))?;
                // One attribute that throws in the app fails the batch, and the others can still be had.
                let alone = |name: &&str| match self.system.attribute(element, name, self.timeout()) {
                    Err(error) => self.answer::<()>(Err(error)).map(|_| Value::Error(error)),
                    Ok(value) => Ok(value),
                };
                names.iter().map(alone).collect::<Result<_>>()?
            }
        };
        for (&name, value) in names.iter().zip(&values) {
            match *value {
                Value::Error(AxError::INVALID_ELEMENT) if name == "AXRole" => return Ok(None),
                Value::Error(error) => drop(self.answer::<()>(Err(error))?),
                _ => {}
            }
        }
        Ok(Some(Attributes { names: names.to_vec(), values }))
    }

    pub fn count(&self, element: &Element, name: &str) -> Result<Option<usize>> {
        self.answer(self.system.count(element, name, self.timeout()))
    }

    /// Part of an array, fetched in pages so that no one answer outlasts the timeout.
    pub fn slice(&self, element: &Element, name: &str, range: Range<usize>) -> Result<Vec<Element>> {
        const PAGE: usize = 500;
        let mut elements = Vec::new();
        for start in range.clone().step_by(PAGE) {
            let page = self.system.slice(element, name, start..range.end.min(start + PAGE), self.timeout());
            elements.extend(self.answer(page)?.unwrap_or_default().elements());
        }
        Ok(elements)
    }

    pub fn is_settable(&self, element: &Element, name: &str) -> Result<Option<bool>> {
        self.answer(self.system.is_settable(element, name, self.timeout()))
    }

    /// Says whether the app accepted the value. For changes that do no harm if made twice.
    pub fn set(&self, element: &Element, name: &str, value: &Value) -> Result<bool> {
        Ok(self.answer(self.system.set(element, name, value, self.timeout()))?.is_some())
    }

    pub fn offers(&self, element: &Element, action: &str) -> Result<bool> {
        let names = self.answer(self.system.action_names(element, self.timeout()))?.unwrap_or_default();
        Ok(names.list().unwrap_or_default().iter().any(|name| name.text() == action))
    }
}
