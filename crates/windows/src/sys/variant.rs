//! `VARIANT`s as plain values.

use windows::Win32::System::Com::SAFEARRAY;
use windows::Win32::System::Variant::{VARENUM, VARIANT, VT_ARRAY, VT_BOOL, VT_BSTR, VT_I4, VT_R8};

use crate::system::Value;

const INTEGERS: VARENUM = VARENUM(VT_ARRAY.0 | VT_I4.0);
const REALS: VARENUM = VARENUM(VT_ARRAY.0 | VT_R8.0);

/// `None` for a type that the backend has no use for.
pub fn value_of(variant: &VARIANT) -> Option<Value> {
    // SAFETY: the tag says which member of the union is set, and of what an array is.
    unsafe {
        let held = &variant.Anonymous.Anonymous.Anonymous;
        Some(match variant.vt() {
            VT_BOOL => Value::Bool(held.boolVal.as_bool()),
            VT_I4 => Value::Number(held.lVal.into()),
            VT_R8 => Value::Number(held.dblVal),
            VT_BSTR => Value::Text(String::from_utf16_lossy(&held.bstrVal)),
            INTEGERS => numbers::<i32>(held.parray.as_ref()?)?,
            REALS => numbers::<f64>(held.parray.as_ref()?)?,
            _ => return None,
        })
    }
}

/// # Safety
/// The array's members must be of type `T`.
unsafe fn numbers<T: Copy + Into<f64>>(array: &SAFEARRAY) -> Option<Value> {
    let is_plain = array.cDims == 1 && array.cbElements as usize == size_of::<T>() && !array.pvData.is_null();
    // SAFETY: nobody else has the array, and its one bound is its length.
    let members = || unsafe {
        std::slice::from_raw_parts(array.pvData.cast::<T>(), array.rgsabound[0].cElements as usize)
    };
    is_plain.then(|| Value::Numbers(members().iter().map(|&member| member.into()).collect()))
}
