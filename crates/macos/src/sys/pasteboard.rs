//! NSPasteboard.

use objc2::runtime::ProtocolObject;
use objc2_app_kit::{NSPasteboard, NSPasteboardItem};
use objc2_foundation::{NSArray, NSData, NSString};

use crate::system::PasteboardItem;

pub fn pasteboard() -> Vec<PasteboardItem> {
    let read = |item: &NSPasteboardItem| {
        let kinds = item.types().to_vec().into_iter();
        kinds.filter_map(|kind| Some((kind.to_string(), item.dataForType(&kind)?.to_vec()))).collect()
    };
    let items = NSPasteboard::generalPasteboard().pasteboardItems();
    items.map(|items| items.to_vec().iter().map(|item| read(item)).collect()).unwrap_or_default()
}

pub fn set_pasteboard(items: &[PasteboardItem]) -> bool {
    let make = |item: &PasteboardItem| {
        let made = NSPasteboardItem::new();
        for (kind, bytes) in item {
            made.setData_forType(&NSData::with_bytes(bytes), &NSString::from_str(kind));
        }
        ProtocolObject::from_retained(made)
    };
    let (board, made) = (NSPasteboard::generalPasteboard(), items.iter().map(make).collect::<Vec<_>>());
    board.clearContents();
    made.is_empty() || board.writeObjects(&NSArray::from_retained_slice(&made))
}

pub fn pasteboard_changes() -> isize {
    NSPasteboard::generalPasteboard().changeCount()
}
