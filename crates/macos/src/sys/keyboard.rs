//! Carbon: TextInputSources.h and UnicodeUtilities.h.
//!
//! The input source calls crash off the main thread, so the layouts are copied once, there.

use std::ffi::{c_ulong, c_void};
use std::ptr;
use std::sync::OnceLock;

use computer_use_core::Modifiers;
use core_foundation::array::{CFArray, CFArrayRef};
use core_foundation::base::{CFType, CFTypeRef, TCFType};
use core_foundation::data::CFData;
use core_foundation::dictionary::CFDictionaryRef;
use core_foundation::string::{CFString, CFStringRef};
use core_foundation_sys::preferences::CFPreferencesCopyAppValue;

use super::foundation::{borrowed, members, owned, string};
use crate::system::KeyCode;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyInputSourceID: CFStringRef;
    static kTISPropertyUnicodeKeyLayoutData: CFStringRef;
    fn TISCopyCurrentKeyboardLayoutInputSource() -> CFTypeRef;
    fn TISCreateInputSourceList(properties: CFDictionaryRef, include_all_installed: u8) -> CFArrayRef;
    fn TISGetInputSourceProperty(source: CFTypeRef, key: CFStringRef) -> *const c_void;
    fn LMGetKbdType() -> u8;
}

#[link(name = "CoreServices", kind = "framework")]
unsafe extern "C" {
    fn UCKeyTranslate(
        layout: *const c_void,
        code: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: *mut u32,
        capacity: c_ulong,
        length: *mut c_ulong,
        units: *mut u16,
    ) -> i32;
}

const KEY_ACTION_DOWN: u16 = 0;
/// `cmdKey` and `shiftKey`, shifted right by 8 as `UCKeyTranslate` wants them.
const COMMAND: u32 = 1;
const SHIFT: u32 = 2;

struct Layout {
    id: String,
    keyboard_type: u8,
    /// A `UCKeyboardLayout`, in words to keep it aligned.
    data: Vec<u32>,
}

/// The layout that was current, then all that the user can switch to.
static LAYOUTS: OnceLock<Vec<Layout>> = OnceLock::new();

pub fn load_layouts() {
    // SAFETY: these run on the main thread only, and the Copy and Create results are owned.
    unsafe {
        if libc::pthread_main_np() == 1 {
            LAYOUTS.get_or_init(|| {
                let current = owned(TISCopyCurrentKeyboardLayoutInputSource());
                let enabled = owned(TISCreateInputSourceList(ptr::null(), 0).cast());
                let enabled = enabled.and_then(CFType::downcast_into::<CFArray>);
                let sources = current.into_iter().chain(enabled.iter().flat_map(members).flatten());
                sources.filter_map(|source| copy_layout(&source)).collect()
            });
        }
    }
}

/// # Safety
/// `source` is an input source, and this is the main thread.
unsafe fn copy_layout(source: &CFType) -> Option<Layout> {
    unsafe {
        let property = |key| borrowed(TISGetInputSourceProperty(source.as_CFTypeRef(), key));
        let bytes = property(kTISPropertyUnicodeKeyLayoutData)?.downcast_into::<CFData>()?;
        let word = |chunk: &[u8]| u32::from_ne_bytes([0, 1, 2, 3].map(|at| *chunk.get(at).unwrap_or(&0)));
        Some(Layout {
            id: string(&property(kTISPropertyInputSourceID)?.downcast_into()?),
            keyboard_type: LMGetKbdType(),
            data: bytes.chunks(4).map(word).collect(),
        })
    }
}

/// Unlike the input source calls, this works on any thread and needs no run loop to stay current.
fn current_layout_id() -> Option<String> {
    let [key, domain] = ["AppleCurrentKeyboardLayoutInputSourceID", "com.apple.HIToolbox"].map(CFString::new);
    // SAFETY: both strings are retained, and what is copied is owned.
    let id =
        unsafe { owned(CFPreferencesCopyAppValue(key.as_concrete_TypeRef(), domain.as_concrete_TypeRef())) };
    Some(string(&id?.downcast_into()?))
}

pub fn key_characters(held: Modifiers) -> Option<Vec<(KeyCode, char)>> {
    load_layouts();
    let (layouts, id) = (LAYOUTS.get()?, current_layout_id());
    let layout = layouts.iter().find(|layout| Some(&layout.id) == id.as_ref()).or(layouts.first())?;
    let state = COMMAND * u32::from(held.contains(Modifiers::META))
        + SHIFT * u32::from(held.contains(Modifiers::SHIFT));
    let translate = |code| {
        let (mut dead_key_state, mut length, mut units) = (0, 0, [0; 4]);
        // SAFETY: the data is a whole layout, and `units` has the capacity that is given.
        let status = unsafe {
            UCKeyTranslate(
                layout.data.as_ptr().cast(),
                code,
                KEY_ACTION_DOWN,
                state,
                layout.keyboard_type.into(),
                0,
                &raw mut dead_key_state,
                units.len() as c_ulong,
                &raw mut length,
                units.as_mut_ptr(),
            )
        };
        char::from_u32(units[0].into()).filter(|_| status == 0 && length == 1).map(|typed| (code, typed))
    };
    Some((0..128).filter_map(translate).collect())
}
