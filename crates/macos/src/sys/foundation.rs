//! Core Foundation objects to and from [`Value`].

use std::fmt;
use std::hash::{Hash, Hasher};

use accessibility_sys::{self as ax, AXUIElementRef, AXValueRef, AXValueType};
use computer_use_core::Handle;
use core_foundation::array::CFArray;
use core_foundation::attributed_string::{CFAttributedString, CFAttributedStringGetString};
use core_foundation::base::{CFHash, CFIndex, CFRange, CFType, CFTypeRef, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::number::CFNumber;
use core_foundation::string::{CFString, CFStringGetCharacters};
use core_foundation::url::CFURL;
use core_graphics::geometry::{CGPoint, CGSize};

use crate::system::{AxError, Element, Value};

/// Compares by `CFEqual`, since each answer holds a new object for the same element.
#[derive(PartialEq)]
struct Retained(CFType);

// SAFETY: an AXUIElement is a pid and a token, tied to no thread, and retain counts are atomic.
unsafe impl Send for Retained {}
// SAFETY: as above. All that ever changes in it is its timeout, a plain number.
unsafe impl Sync for Retained {}

impl Eq for Retained {}

impl Hash for Retained {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the object is retained.
        unsafe { CFHash(self.0.as_CFTypeRef()) }.hash(state);
    }
}

impl fmt::Debug for Retained {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "AXUIElement({:p})", self.0.as_CFTypeRef())
    }
}

/// # Safety
/// `object` is null, or the result of a Create or Copy function.
pub unsafe fn owned(object: CFTypeRef) -> Option<CFType> {
    (!object.is_null()).then(|| unsafe { CFType::wrap_under_create_rule(object) })
}

/// # Safety
/// `object` is null or alive.
pub unsafe fn borrowed(object: CFTypeRef) -> Option<CFType> {
    (!object.is_null()).then(|| unsafe { CFType::wrap_under_get_rule(object) })
}

pub fn members(array: &CFArray) -> impl Iterator<Item = Option<CFType>> {
    // SAFETY: the system's arrays hold objects, and keep them alive while they are retained here.
    array.iter().map(|member| unsafe { borrowed(*member) })
}

pub fn element(object: CFType) -> Element {
    Handle::new(Retained(object))
}

/// Valid for as long as `element` is.
pub fn raw(element: &Element) -> AXUIElementRef {
    element.native::<Retained>().0.as_CFTypeRef() as AXUIElementRef
}

/// The crate's own conversion panics on half a surrogate pair, which a cut title can end with.
pub fn string(string: &CFString) -> String {
    let length = string.char_len();
    let mut units = vec![0; length as usize];
    // SAFETY: the buffer has room for the range, which is the whole string.
    unsafe {
        CFStringGetCharacters(string.as_concrete_TypeRef(), CFRange::init(0, length), units.as_mut_ptr())
    };
    String::from_utf16_lossy(&units)
}

pub fn to_value(object: Option<CFType>) -> Value {
    let Some(object) = object else { return Value::Null };
    // SAFETY: these take no arguments.
    let (element_type, value_type) = unsafe { (ax::AXUIElementGetTypeID(), ax::AXValueGetTypeID()) };
    if object.type_of() == element_type {
        Value::Element(element(object))
    } else if object.type_of() == value_type {
        // SAFETY: it is an AXValue, and `object` keeps it alive.
        unsafe { unpack(object.as_CFTypeRef() as AXValueRef) }.unwrap_or_default()
    } else if let Some(text) = object.downcast::<CFString>() {
        Value::Text(string(&text))
    } else if let Some(styled) = object.downcast::<CFAttributedString>() {
        // SAFETY: the plain string belongs to the styled one, which is retained.
        to_value(unsafe { borrowed(CFAttributedStringGetString(styled.as_concrete_TypeRef()).cast()) })
    } else if let Some(url) = object.downcast::<CFURL>() {
        Value::Text(string(&url.absolute().get_string()))
    } else if let Some(flag) = object.downcast::<CFBoolean>() {
        Value::Bool(flag.into())
    } else if let Some(number) = object.downcast::<CFNumber>() {
        number.to_f64().map_or(Value::Null, Value::Number)
    } else if let Some(array) = object.downcast::<CFArray>() {
        Value::List(members(&array).map(to_value).collect())
    } else {
        Value::Null
    }
}

/// # Safety
/// `value` is a live AXValue.
unsafe fn unpack(value: AXValueRef) -> Option<Value> {
    unsafe fn get<T>(value: AXValueRef, kind: AXValueType, mut out: T) -> Option<T> {
        unsafe { ax::AXValueGetValue(value, kind, (&raw mut out).cast()) }.then_some(out)
    }
    // SAFETY: each kind is read into the structure that it names.
    unsafe {
        match ax::AXValueGetType(value) {
            kind @ ax::kAXValueTypeCGPoint => {
                get(value, kind, CGPoint::default()).map(|at| Value::Point(at.x, at.y))
            }
            kind @ ax::kAXValueTypeCGSize => {
                get(value, kind, CGSize::default()).map(|size| Value::Size(size.width, size.height))
            }
            kind @ ax::kAXValueTypeCFRange => {
                let range = get(value, kind, CFRange::init(0, 0))?;
                let start = usize::try_from(range.location).ok()?;
                Some(Value::Range(start..start + usize::try_from(range.length).ok()?))
            }
            kind @ ax::kAXValueTypeAXError => get(value, kind, 0i32).map(|code| Value::Error(AxError(code))),
            _ => None,
        }
    }
}

/// # Safety
/// `structure` is the one that `kind` names. It is copied.
unsafe fn pack<T>(kind: AXValueType, structure: T) -> Option<CFType> {
    unsafe { owned(ax::AXValueCreate(kind, (&raw const structure).cast()).cast()) }
}

/// `None` for the kinds that are never written.
pub fn from_value(value: &Value) -> Option<CFType> {
    match value {
        Value::Bool(flag) => Some(CFBoolean::from(*flag).into_CFType()),
        Value::Text(text) => Some(CFString::new(text).into_CFType()),
        // SAFETY: in these three, each kind goes with the structure that it names.
        Value::Range(range) => unsafe {
            pack(ax::kAXValueTypeCFRange, CFRange::init(range.start as CFIndex, range.len() as CFIndex))
        },
        &Value::Point(x, y) => unsafe { pack(ax::kAXValueTypeCGPoint, CGPoint::new(x, y)) },
        &Value::Size(width, height) => unsafe { pack(ax::kAXValueTypeCGSize, CGSize::new(width, height)) },
        _ => None,
    }
}
