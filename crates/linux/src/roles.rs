//! From `AtspiRole` to our vocabulary.

use computer_use_core::Role;

use crate::tree::Context;

/// The native roles that need more than a new name.
pub(crate) mod native {
    pub const COMBO_BOX: u32 = 11;
    pub const DIALOG: u32 = 16;
    pub const FILLER: u32 = 20;
    pub const FRAME: u32 = 23;
    pub const ICON: u32 = 26;
    pub const INTERNAL_FRAME: u32 = 28;
    pub const LABEL: u32 = 29;
    pub const LAYERED_PANE: u32 = 30;
    pub const LIST: u32 = 31;
    pub const LIST_ITEM: u32 = 32;
    pub const MENU: u32 = 33;
    pub const PAGE_TAB: u32 = 37;
    pub const PANEL: u32 = 39;
    pub const PASSWORD_TEXT: u32 = 40;
    pub const POPUP_MENU: u32 = 41;
    pub const PUSH_BUTTON: u32 = 43;
    pub const ROOT_PANE: u32 = 46;
    pub const SCROLL_BAR: u32 = 48;
    pub const SCROLL_PANE: u32 = 49;
    pub const SPIN_BUTTON: u32 = 52;
    pub const TABLE: u32 = 55;
    pub const TABLE_CELL: u32 = 56;
    pub const COLUMN_HEADER: u32 = 57;
    pub const TEXT: u32 = 61;
    pub const TOGGLE_BUTTON: u32 = 62;
    pub const TOOL_TIP: u32 = 64;
    pub const TREE: u32 = 65;
    pub const VIEWPORT: u32 = 68;
    pub const WINDOW: u32 = 69;
    pub const TREE_ITEM: u32 = 91;
    pub const DOCUMENT_SPREADSHEET: u32 = 92;
    pub const DOCUMENT_WEB: u32 = 95;
}

/// Some roles depend on what is above the node.
pub(crate) fn role(native: u32, context: &Context) -> Role {
    use Role::*;
    let parent = context.parent_role;
    match (native, parent) {
        // GTK has no item that opens a menu, only a menu that sits in another.
        (native::MENU, 33 | 34 | native::POPUP_MENU) if !context.in_web => MenuItem,
        // The renderers that make up one cell of a GTK tree view.
        (native::TABLE_CELL, native::TABLE_CELL) => Text,
        (55, native::DOCUMENT_SPREADSHEET) => Grid,
        (32, 98) => Option,
        // The items of a GTK icon view.
        (native::ICON, native::LAYERED_PANE) => ListItem,
        // Qt and LibreOffice call any bordered panel a frame.
        (native::FRAME | native::WINDOW, 1..) if parent != native::WINDOW => Group,
        // GTK's choosers are widgets inside the real dialog.
        (9 | 19 | 22, 1..) => Group,
        _ => match native {
            1 | 29 | 81 | 116 | 119 | 120 => Text,
            2 | 101 | 102 => Alert,
            3 | 26 | 27 | 80 | 100 | 107 => Img,
            6 | 18 => Canvas,
            7 => Checkbox,
            8 => MenuItemCheckbox,
            9 | 16 | 19 | 22 => Dialog,
            10 | 57 => ColumnHeader,
            11 => Combobox,
            13 | 32 => ListItem,
            15 | 51 | 114 => Slider,
            23 | 69 => Window,
            31 | 121 => List,
            33 | 41 => Menu,
            34 => MenuBar,
            35 | 59 => MenuItem,
            37 => Tab,
            38 => TabList,
            5 | 28 | 30 | 39 | 49 | 99 => Group,
            12 | 40 | 61 | 77 | 79 => Textbox,
            42 => ProgressBar,
            43 | 62 | 129 => Button,
            44 => Radio,
            45 => MenuItemRadio,
            47 | 58 => RowHeader,
            48 => ScrollBar,
            50 => Separator,
            52 => SpinButton,
            54 | 115 => Status,
            55 | 66 => Table,
            56 => Cell,
            60 => Terminal,
            63 => Toolbar,
            64 => Tooltip,
            65 => Tree,
            71 | 72 | 110 => Region,
            73 | 105 => Paragraph,
            25 | 82 | 92..=96 => Document,
            83 => Heading,
            87 => Form,
            88 => Link,
            90 => Row,
            91 => TreeItem,
            97 | 109 => Article,
            98 => Listbox,
            103 => Meter,
            111 => Log,
            130 => Switch,
            _ => Generic,
        },
    }
}
