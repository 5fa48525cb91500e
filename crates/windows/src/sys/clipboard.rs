//! The clipboard, as blocks of bytes.

use windows::Win32::Foundation::{GlobalFree, HANDLE, HGLOBAL};
use windows::Win32::Graphics::Gdi::{
    DeleteEnhMetaFile, GetEnhMetaFileBits, HENHMETAFILE, SetEnhMetaFileBits,
};
use windows::Win32::System::DataExchange::*;
use windows::Win32::System::Memory::{GHND, GlobalAlloc, GlobalLock, GlobalSize, GlobalUnlock};
use windows::Win32::UI::WindowsAndMessaging::{CreateWindowExW, DestroyWindow, HWND_MESSAGE};
use windows::core::{HSTRING, w};

use crate::system::{Clipboard, format};

/// It exists only while this thread has the clipboard open.
struct Open;

impl Clipboard for Open {
    fn formats(&self) -> Vec<u32> {
        // SAFETY: it takes no pointer.
        let after = |last| Some(unsafe { EnumClipboardFormats(last) }).filter(|&id| id != 0);
        std::iter::successors(after(0), |&last| after(last)).collect()
    }

    fn get(&self, id: u32) -> Option<Vec<u8>> {
        // SAFETY: the handle is good while the clipboard is open, and is read as the kind that its format has.
        unsafe {
            let data = GetClipboardData(id).ok()?;
            if id == format::METAFILE {
                let mut bytes = vec![0; GetEnhMetaFileBits(HENHMETAFILE(data.0), None) as usize];
                return (GetEnhMetaFileBits(HENHMETAFILE(data.0), Some(&mut bytes)) != 0).then_some(bytes);
            }
            let block = HGLOBAL(data.0);
            let start = std::ptr::NonNull::new(GlobalLock(block).cast::<u8>())?;
            let bytes = std::slice::from_raw_parts(start.as_ptr(), GlobalSize(block)).to_vec();
            _ = GlobalUnlock(block);
            Some(bytes)
        }
    }

    fn clear(&mut self) -> bool {
        // SAFETY: it takes no pointer.
        unsafe { EmptyClipboard() }.is_ok()
    }

    fn set(&mut self, id: u32, data: &[u8]) -> bool {
        // SAFETY: the block is at least as long as `data`. Windows owns a handle that it accepts; others are freed.
        unsafe {
            let give = |handle| SetClipboardData(id, Some(HANDLE(handle))).is_ok();
            if id == format::METAFILE {
                let picture = SetEnhMetaFileBits(data);
                let is_given = !picture.is_invalid() && give(picture.0);
                if !is_given {
                    _ = DeleteEnhMetaFile(Some(picture));
                }
                return is_given;
            }
            let Ok(block) = GlobalAlloc(GHND, data.len().max(1)) else { return false };
            let start = GlobalLock(block).cast::<u8>();
            if !start.is_null() {
                start.copy_from_nonoverlapping(data.as_ptr(), data.len());
                _ = GlobalUnlock(block);
            }
            let is_given = !start.is_null() && give(block.0);
            if !is_given {
                _ = GlobalFree(Some(block));
            }
            is_given
        }
    }
}

pub fn with_clipboard(job: &mut dyn FnMut(&mut dyn Clipboard)) -> bool {
    let (extended, style) = Default::default();
    // SAFETY: the window and the clipboard are let go of by the thread that took them.
    unsafe {
        // Nothing can be put on a clipboard that no window has opened. What is put there outlasts the window.
        let owner = CreateWindowExW(
            extended,
            w!("STATIC"),
            None,
            style,
            0,
            0,
            0,
            0,
            Some(HWND_MESSAGE),
            None,
            None,
            None,
        );
        let Ok(owner) = owner else { return false };
        let is_open = OpenClipboard(Some(owner)).is_ok();
        if is_open {
            job(&mut Open);
            _ = CloseClipboard();
        }
        _ = DestroyWindow(owner);
        is_open
    }
}

pub fn clipboard_format(name: &str) -> u32 {
    // SAFETY: the string outlives the call.
    unsafe { RegisterClipboardFormatW(&HSTRING::from(name)) }
}

pub fn clipboard_changes() -> u32 {
    // SAFETY: it takes no pointer.
    unsafe { GetClipboardSequenceNumber() }
}
