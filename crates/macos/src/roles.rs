//! AX roles and subroles in the core's vocabulary, after the W3C's Core-AAM tables.

use computer_use_core::Role;

use crate::ax::Attributes;
use crate::place::{Parent, Place};

pub(crate) fn is_secure(read: &Attributes) -> bool {
    // Documented as a subrole, and given as the role by some toolkits.
    [read["AXSubrole"].text(), read.role()].contains(&"AXSecureTextField")
}

pub(crate) fn role_of(read: &Attributes, place: Place) -> Role {
    let role = by_subrole(read["AXSubrole"].text()).unwrap_or_else(|| by_role(read.role()));
    match (role, place.parent) {
        (Role::Group | Role::Generic, Parent::List) => Role::ListItem,
        (Role::Group | Role::Generic | Role::Text, Parent::Listbox) => Role::Option,
        (Role::List, _) if place.in_page && read["AXSubrole"].text().is_empty() => Role::Listbox,
        _ => role,
    }
}

fn by_subrole(subrole: &str) -> Option<Role> {
    use Role::*;
    Some(match subrole {
        "AXDialog" | "AXSystemDialog" | "AXApplicationDialog" => Dialog,
        "AXApplicationAlertDialog" => AlertDialog,
        "AXApplicationAlert" => Alert,
        "AXApplicationLog" => Log,
        "AXApplicationStatus" => Status,
        "AXDocument" => Document,
        "AXDocumentArticle" => Article,
        "AXLandmarkForm" => Form,
        "AXMeter" => Meter,
        "AXOutlineRow" => TreeItem,
        "AXSecureTextField" | "AXSearchField" => Textbox,
        "AXSortButton" => ColumnHeader,
        "AXSwitch" => Switch,
        "AXTabButton" => Tab,
        "AXTabPanel" => TabPanel,
        "AXUserInterfaceTooltip" => Tooltip,
        landmark if landmark.starts_with("AXLandmark") => Region,
        _ => return None,
    })
}

fn by_role(role: &str) -> Role {
    use Role::*;
    match role {
        "AXButton" | "AXMenuButton" | "AXDisclosureTriangle" | "AXColorWell" | "AXDockItem" => Button,
        "AXCell" => Cell,
        "AXCheckBox" => Checkbox,
        "AXComboBox" | "AXPopUpButton" => Combobox,
        "AXSheet" | "AXPopover" => Dialog,
        "AXWebArea" => Document,
        "AXGroup" | "AXRadioGroup" | "AXSplitGroup" | "AXScrollArea" | "AXBrowser" | "AXDrawer" => Group,
        "AXHeading" => Heading,
        "AXHelpTag" => Tooltip,
        "AXImage" => Img,
        "AXLayoutArea" => Canvas,
        "AXLevelIndicator" | "AXRelevanceIndicator" => Meter,
        "AXLink" => Link,
        // A grid here is a collection of icons, not a spreadsheet.
        "AXList" | "AXGrid" => List,
        "AXMenu" => Menu,
        "AXMenuBar" => MenuBar,
        "AXMenuItem" | "AXMenuBarItem" => MenuItem,
        "AXOutline" => Tree,
        "AXProgressIndicator" | "AXBusyIndicator" => ProgressBar,
        "AXRadioButton" => Radio,
        "AXRow" => Row,
        "AXScrollBar" => ScrollBar,
        "AXSlider" => Slider,
        "AXIncrementor" => SpinButton,
        "AXSplitter" => Separator,
        "AXStaticText" => Text,
        "AXTabGroup" => TabList,
        "AXTable" => Table,
        "AXTextField" | "AXTextArea" | "AXSecureTextField" | "AXDateField" | "AXTimeField" => Textbox,
        "AXToolbar" => Toolbar,
        "AXWindow" => Window,
        _ => Generic,
    }
}

/// Parts of the tree that are not the app's own content.
pub(crate) fn is_left_out(read: &Attributes) -> bool {
    // With these, a window that exposes nothing would not look like one.
    const TITLE_BAR: [&str; 4] = ["AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton"];
    match read.role() {
        // It repeats the rows' cells.
        "AXColumn" => true,
        // It is the system's, and starts apps and shuts down.
        "AXMenuBarItem" => read["AXTitle"].text() == "Apple",
        _ => TITLE_BAR.contains(&read["AXSubrole"].text()),
    }
}
