use std::ops::Range;

use computer_use_core::Point;

use super::Element;

pub type AxResult<T> = Result<T, AxError>;

/// An `AXError` other than success.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AxError(pub i32);

impl AxError {
    pub const FAILURE: Self = Self(-25200);
    pub const ILLEGAL_ARGUMENT: Self = Self(-25201);
    pub const INVALID_ELEMENT: Self = Self(-25202);
    pub const CANNOT_COMPLETE: Self = Self(-25204);
    pub const ATTRIBUTE_UNSUPPORTED: Self = Self(-25205);
    pub const ACTION_UNSUPPORTED: Self = Self(-25206);
    pub const NOT_IMPLEMENTED: Self = Self(-25208);
    pub const API_DISABLED: Self = Self(-25211);
    pub const NO_VALUE: Self = Self(-25212);
}

/// What an attribute can hold. Apps put any type in any attribute, so each accessor checks.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    /// `CFNull`, or a type that the backend has no use for.
    #[default]
    Null,
    Error(AxError),
    Bool(bool),
    Number(f64),
    Text(String),
    Point(f64, f64),
    Size(f64, f64),
    /// In UTF-16 units.
    Range(Range<usize>),
    Element(Element),
    List(Vec<Value>),
}

impl Value {
    pub(crate) fn flag(&self) -> Option<bool> {
        match *self {
            Self::Bool(flag) => Some(flag),
            Self::Number(number) => Some(number != 0.0),
            _ => None,
        }
    }

    pub(crate) fn is_true(&self) -> bool {
        self.flag() == Some(true)
    }

    pub(crate) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub(crate) fn point(&self) -> Option<Point> {
        let (Self::Point(x, y) | Self::Size(x, y)) = *self else { return None };
        Some(Point { x: x.round() as i32, y: y.round() as i32 })
    }

    pub(crate) fn element(&self) -> Option<&Element> {
        if let Self::Element(element) = self { Some(element) } else { None }
    }

    pub(crate) fn list(&self) -> Option<&[Self]> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub(crate) fn elements(&self) -> Vec<Element> {
        self.list().unwrap_or_default().iter().filter_map(Self::element).cloned().collect()
    }
}
