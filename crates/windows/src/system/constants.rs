//! Numbers from the Windows SDK. A build for Windows fails if one differs from the `windows` crate's.

macro_rules! constants {
    ($(#[$doc:meta])* $group:ident: $type:ty, from $($module:ident)::+ { $($name:ident = $value:literal => $sdk:expr,)* }) => {
        $(#[$doc])*
        pub mod $group {
            $(pub const $name: $type = $value;)*
            #[cfg(windows)]
            const _: () = {
                use ::windows::Win32::$($module)::+::*;
                $(assert!($name == $sdk as $type);)*
            };
        }
    };
}

constants!(property: i32, from UI::Accessibility {
    RUNTIME_ID = 30000 => UIA_RuntimeIdPropertyId.0,
    BOUNDS = 30001 => UIA_BoundingRectanglePropertyId.0,
    CONTROL_TYPE = 30003 => UIA_ControlTypePropertyId.0,
    NAME = 30005 => UIA_NamePropertyId.0,
    ACCELERATOR_KEY = 30006 => UIA_AcceleratorKeyPropertyId.0,
    ACCESS_KEY = 30007 => UIA_AccessKeyPropertyId.0,
    HAS_FOCUS = 30008 => UIA_HasKeyboardFocusPropertyId.0,
    IS_ENABLED = 30010 => UIA_IsEnabledPropertyId.0,
    CLASS_NAME = 30012 => UIA_ClassNamePropertyId.0,
    HELP_TEXT = 30013 => UIA_HelpTextPropertyId.0,
    IS_PASSWORD = 30019 => UIA_IsPasswordPropertyId.0,
    WINDOW_HANDLE = 30020 => UIA_NativeWindowHandlePropertyId.0,
    IS_OFFSCREEN = 30022 => UIA_IsOffscreenPropertyId.0,
    FRAMEWORK = 30024 => UIA_FrameworkIdPropertyId.0,
    IS_REQUIRED = 30025 => UIA_IsRequiredForFormPropertyId.0,
    HAS_EXPAND_COLLAPSE = 30028 => UIA_IsExpandCollapsePatternAvailablePropertyId.0,
    HAS_GRID_ITEM = 30029 => UIA_IsGridItemPatternAvailablePropertyId.0,
    HAS_INVOKE = 30031 => UIA_IsInvokePatternAvailablePropertyId.0,
    HAS_RANGE_VALUE = 30033 => UIA_IsRangeValuePatternAvailablePropertyId.0,
    HAS_SCROLL_ITEM = 30035 => UIA_IsScrollItemPatternAvailablePropertyId.0,
    HAS_SELECTION_ITEM = 30036 => UIA_IsSelectionItemPatternAvailablePropertyId.0,
    HAS_TEXT = 30040 => UIA_IsTextPatternAvailablePropertyId.0,
    HAS_TOGGLE = 30041 => UIA_IsTogglePatternAvailablePropertyId.0,
    HAS_VALUE = 30043 => UIA_IsValuePatternAvailablePropertyId.0,
    VALUE = 30045 => UIA_ValueValuePropertyId.0,
    IS_READ_ONLY = 30046 => UIA_ValueIsReadOnlyPropertyId.0,
    RANGE_VALUE = 30047 => UIA_RangeValueValuePropertyId.0,
    VERTICAL_VIEW_SIZE = 30056 => UIA_ScrollVerticalViewSizePropertyId.0,
    SCROLLS_ACROSS = 30057 => UIA_ScrollHorizontallyScrollablePropertyId.0,
    SCROLLS_DOWN = 30058 => UIA_ScrollVerticallyScrollablePropertyId.0,
    ROW_COUNT = 30062 => UIA_GridRowCountPropertyId.0,
    EXPAND_STATE = 30070 => UIA_ExpandCollapseExpandCollapseStatePropertyId.0,
    IS_SELECTED = 30079 => UIA_SelectionItemIsSelectedPropertyId.0,
    TOGGLE_STATE = 30086 => UIA_ToggleToggleStatePropertyId.0,
    LEGACY_STATE = 30096 => UIA_LegacyIAccessibleStatePropertyId.0,
    ARIA_ROLE = 30101 => UIA_AriaRolePropertyId.0,
    ARIA_PROPERTIES = 30102 => UIA_AriaPropertiesPropertyId.0,
    HAS_ITEM_CONTAINER = 30108 => UIA_IsItemContainerPatternAvailablePropertyId.0,
    SIZE_OF_SET = 30153 => UIA_SizeOfSetPropertyId.0,
});

constants!(control: i32, from UI::Accessibility {
    BUTTON = 50000 => UIA_ButtonControlTypeId.0,
    CALENDAR = 50001 => UIA_CalendarControlTypeId.0,
    CHECK_BOX = 50002 => UIA_CheckBoxControlTypeId.0,
    COMBO_BOX = 50003 => UIA_ComboBoxControlTypeId.0,
    EDIT = 50004 => UIA_EditControlTypeId.0,
    HYPERLINK = 50005 => UIA_HyperlinkControlTypeId.0,
    IMAGE = 50006 => UIA_ImageControlTypeId.0,
    LIST_ITEM = 50007 => UIA_ListItemControlTypeId.0,
    LIST = 50008 => UIA_ListControlTypeId.0,
    MENU = 50009 => UIA_MenuControlTypeId.0,
    MENU_BAR = 50010 => UIA_MenuBarControlTypeId.0,
    MENU_ITEM = 50011 => UIA_MenuItemControlTypeId.0,
    PROGRESS_BAR = 50012 => UIA_ProgressBarControlTypeId.0,
    RADIO_BUTTON = 50013 => UIA_RadioButtonControlTypeId.0,
    SCROLL_BAR = 50014 => UIA_ScrollBarControlTypeId.0,
    SLIDER = 50015 => UIA_SliderControlTypeId.0,
    SPINNER = 50016 => UIA_SpinnerControlTypeId.0,
    STATUS_BAR = 50017 => UIA_StatusBarControlTypeId.0,
    TAB = 50018 => UIA_TabControlTypeId.0,
    TAB_ITEM = 50019 => UIA_TabItemControlTypeId.0,
    TEXT = 50020 => UIA_TextControlTypeId.0,
    TOOL_BAR = 50021 => UIA_ToolBarControlTypeId.0,
    TOOL_TIP = 50022 => UIA_ToolTipControlTypeId.0,
    TREE = 50023 => UIA_TreeControlTypeId.0,
    TREE_ITEM = 50024 => UIA_TreeItemControlTypeId.0,
    GROUP = 50026 => UIA_GroupControlTypeId.0,
    THUMB = 50027 => UIA_ThumbControlTypeId.0,
    DATA_GRID = 50028 => UIA_DataGridControlTypeId.0,
    DATA_ITEM = 50029 => UIA_DataItemControlTypeId.0,
    DOCUMENT = 50030 => UIA_DocumentControlTypeId.0,
    SPLIT_BUTTON = 50031 => UIA_SplitButtonControlTypeId.0,
    WINDOW = 50032 => UIA_WindowControlTypeId.0,
    PANE = 50033 => UIA_PaneControlTypeId.0,
    HEADER = 50034 => UIA_HeaderControlTypeId.0,
    HEADER_ITEM = 50035 => UIA_HeaderItemControlTypeId.0,
    TABLE = 50036 => UIA_TableControlTypeId.0,
    TITLE_BAR = 50037 => UIA_TitleBarControlTypeId.0,
    SEPARATOR = 50038 => UIA_SeparatorControlTypeId.0,
    APP_BAR = 50040 => UIA_AppBarControlTypeId.0,
});

constants!(failure: u32, from UI::Accessibility {
    NOT_ENABLED = 0x8004_0200 => UIA_E_ELEMENTNOTENABLED,
    NOT_AVAILABLE = 0x8004_0201 => UIA_E_ELEMENTNOTAVAILABLE,
    NOT_SUPPORTED = 0x8004_0204 => UIA_E_NOTSUPPORTED,
    TIMEOUT = 0x8013_1505 => UIA_E_TIMEOUT,
});

constants!(style: u32, from UI::WindowsAndMessaging {
    MULTILINE = 0x4 => ES_MULTILINE,
    CAPTION = 0x00C0_0000 => WS_CAPTION.0,
    MAXIMIZED = 0x0100_0000 => WS_MAXIMIZE.0,
    DISABLED = 0x0800_0000 => WS_DISABLED.0,
    VISIBLE = 0x1000_0000 => WS_VISIBLE.0,
    MINIMIZED = 0x2000_0000 => WS_MINIMIZE.0,
    POPUP = 0x8000_0000 => WS_POPUP.0,
});

constants!(extended: u32, from UI::WindowsAndMessaging {
    TOPMOST = 0x8 => WS_EX_TOPMOST.0,
    CLICK_THROUGH = 0x20 => WS_EX_TRANSPARENT.0,
    TOOL = 0x80 => WS_EX_TOOLWINDOW.0,
    NO_ACTIVATE = 0x0800_0000 => WS_EX_NOACTIVATE.0,
});

constants!(key: u16, from UI::Input::KeyboardAndMouse {
    LEFT_BUTTON = 0x01 => VK_LBUTTON.0,
    RIGHT_BUTTON = 0x02 => VK_RBUTTON.0,
    MIDDLE_BUTTON = 0x04 => VK_MBUTTON.0,
    BACKSPACE = 0x08 => VK_BACK.0,
    TAB = 0x09 => VK_TAB.0,
    ENTER = 0x0D => VK_RETURN.0,
    SHIFT = 0x10 => VK_SHIFT.0,
    CONTROL = 0x11 => VK_CONTROL.0,
    ALT = 0x12 => VK_MENU.0,
    ESCAPE = 0x1B => VK_ESCAPE.0,
    SPACE = 0x20 => VK_SPACE.0,
    PAGE_UP = 0x21 => VK_PRIOR.0,
    PAGE_DOWN = 0x22 => VK_NEXT.0,
    END = 0x23 => VK_END.0,
    HOME = 0x24 => VK_HOME.0,
    LEFT = 0x25 => VK_LEFT.0,
    UP = 0x26 => VK_UP.0,
    RIGHT = 0x27 => VK_RIGHT.0,
    DOWN = 0x28 => VK_DOWN.0,
    INSERT = 0x2D => VK_INSERT.0,
    DELETE = 0x2E => VK_DELETE.0,
    LEFT_WINDOWS = 0x5B => VK_LWIN.0,
    RIGHT_WINDOWS = 0x5C => VK_RWIN.0,
    MENU = 0x5D => VK_APPS.0,
    F1 = 0x70 => VK_F1.0,
});

constants!(format: u32, from System::Ole {
    BITMAP = 2 => CF_BITMAP.0,
    OLD_METAFILE = 3 => CF_METAFILEPICT.0,
    DIB = 8 => CF_DIB.0,
    PALETTE = 9 => CF_PALETTE.0,
    TEXT = 13 => CF_UNICODETEXT.0,
    METAFILE = 14 => CF_ENHMETAFILE.0,
    OWNER_DISPLAY = 0x80 => CF_OWNERDISPLAY.0,
    LAST_GDI_OBJECT = 0x3FF => CF_GDIOBJLAST.0,
});

/// MSAA's `STATE_SYSTEM_` bits.
pub mod legacy {
    pub const CHECKED: u32 = 0x10;
    pub const READ_ONLY: u32 = 0x40;
    pub const DEFAULT: u32 = 0x100;
    pub const BUSY: u32 = 0x800;
    pub const PROTECTED: u32 = 0x2000_0000;
}
