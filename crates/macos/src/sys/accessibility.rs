//! AXUIElement.h
//!
//! In every call the element and the strings are retained by the caller, and what is copied out is owned.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;
use std::{mem, ptr};

use accessibility_sys::{self as ax, AXUIElementRef};
use computer_use_core::{Pid, Point, WindowId};
use core_foundation::array::CFArray;
use core_foundation::base::{CFIndex, CFTypeRef, TCFType};
use core_foundation::string::CFString;

use super::foundation::{element, from_value, owned, raw, to_value};
use super::private_symbol;
use crate::system::{AxError, AxResult, Element, Value};

pub fn status(code: ax::AXError) -> AxResult<()> {
    if code == ax::kAXErrorSuccess { Ok(()) } else { Err(AxError(code)) }
}

/// A timeout belongs to one object, so it is set before each call. That also overrides the default
/// for the process, which setting one on the system-wide element changes.
pub fn within(element: &Element, timeout: Duration) -> AXUIElementRef {
    unsafe { ax::AXUIElementSetMessagingTimeout(raw(element), timeout.as_secs_f32()) };
    raw(element)
}

/// Runs a Copy function, and takes over what it leaves in its last argument.
fn copied(copy: impl FnOnce(*mut CFTypeRef) -> ax::AXError) -> AxResult<Value> {
    let mut object = ptr::null();
    status(copy(&raw mut object))?;
    Ok(to_value(unsafe { owned(object) }))
}

pub fn is_trusted() -> bool {
    unsafe { ax::AXIsProcessTrusted() }
}

pub fn application(pid: Pid) -> Element {
    element(
        unsafe { owned(ax::AXUIElementCreateApplication(pid as i32).cast()) }
            .expect("any pid has an element"),
    )
}

pub fn system_wide() -> Element {
    element(unsafe { owned(ax::AXUIElementCreateSystemWide().cast()) }.expect("the system has an element"))
}

pub fn pid_of(element: &Element) -> AxResult<Pid> {
    let mut pid = 0;
    status(unsafe { ax::AXUIElementGetPid(raw(element), &raw mut pid) }).map(|()| pid as Pid)
}

pub fn attribute(element: &Element, name: &str, timeout: Duration) -> AxResult<Value> {
    let (element, name) = (within(element, timeout), CFString::new(name));
    copied(|out| unsafe { ax::AXUIElementCopyAttributeValue(element, name.as_concrete_TypeRef(), out) })
}

pub fn attributes(element: &Element, names: &[&str], timeout: Duration) -> AxResult<Vec<Value>> {
    let names = CFArray::from_CFTypes(&names.iter().map(|name| CFString::new(name)).collect::<Vec<_>>());
    let (element, names) = (within(element, timeout), &names);
    let slots = copied(|out| unsafe {
        ax::AXUIElementCopyMultipleAttributeValues(element, names.as_concrete_TypeRef(), 0, out.cast())
    })?;
    if let Value::List(slots) = slots { Ok(slots) } else { Err(AxError::FAILURE) }
}

pub fn count(element: &Element, name: &str, timeout: Duration) -> AxResult<usize> {
    let (element, name, mut count) = (within(element, timeout), CFString::new(name), 0);
    status(unsafe {
        ax::AXUIElementGetAttributeValueCount(element, name.as_concrete_TypeRef(), &raw mut count)
    })?;
    Ok(count.try_into().unwrap_or(0))
}

pub fn slice(element: &Element, name: &str, range: Range<usize>, timeout: Duration) -> AxResult<Value> {
    let (element, name) = (within(element, timeout), CFString::new(name));
    let (start, length) = (range.start as CFIndex, range.len() as CFIndex);
    copied(|out| unsafe {
        ax::AXUIElementCopyAttributeValues(element, name.as_concrete_TypeRef(), start, length, out.cast())
    })
}

pub fn is_settable(element: &Element, name: &str, timeout: Duration) -> AxResult<bool> {
    let (element, name, mut answer) = (within(element, timeout), CFString::new(name), 0);
    status(unsafe {
        ax::AXUIElementIsAttributeSettable(element, name.as_concrete_TypeRef(), &raw mut answer)
    })?;
    Ok(answer != 0)
}

pub fn set(element: &Element, name: &str, value: &Value, timeout: Duration) -> AxResult<()> {
    let (element, name) = (within(element, timeout), CFString::new(name));
    let value = from_value(value).ok_or(AxError::ILLEGAL_ARGUMENT)?;
    status(unsafe {
        ax::AXUIElementSetAttributeValue(element, name.as_concrete_TypeRef(), value.as_CFTypeRef())
    })
}

pub fn action_names(element: &Element, timeout: Duration) -> AxResult<Value> {
    copied(|out| unsafe { ax::AXUIElementCopyActionNames(within(element, timeout), out.cast()) })
}

pub fn perform(element: &Element, action: &str, timeout: Duration) -> AxResult<()> {
    let (element, action) = (within(element, timeout), CFString::new(action));
    status(unsafe { ax::AXUIElementPerformAction(element, action.as_concrete_TypeRef()) })
}

pub fn element_at(root: &Element, point: Point, timeout: Duration) -> AxResult<Element> {
    let (root, x, y) = (within(root, timeout), point.x as f32, point.y as f32);
    let found = copied(|out| unsafe { ax::AXUIElementCopyElementAtPosition(root, x, y, out.cast()) })?;
    found.element().cloned().ok_or(AxError::NO_VALUE)
}

pub fn window_id(window: &Element, timeout: Duration) -> AxResult<WindowId> {
    type GetWindow = unsafe extern "C" fn(AXUIElementRef, *mut u32) -> ax::AXError;
    static GET_WINDOW: LazyLock<Option<GetWindow>> = LazyLock::new(|| {
        private_symbol(c"_AXUIElementGetWindow").map(|code| unsafe { mem::transmute(code) })
    });
    let (get_window, mut id) = (GET_WINDOW.ok_or(AxError::NOT_IMPLEMENTED)?, 0);
    status(unsafe { get_window(within(window, timeout), &raw mut id) }).map(|()| id.into())
}
