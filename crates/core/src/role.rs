use serde::{Deserialize, Serialize, Serializer};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{Code, Error};

/// One vocabulary for every system: the ARIA name where there is one.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray, Deserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(try_from = "String")]
pub enum Role {
    Alert,
    AlertDialog,
    Article,
    Button,
    Canvas,
    Cell,
    Checkbox,
    ColumnHeader,
    Combobox,
    Dialog,
    Document,
    Form,
    #[default]
    Generic,
    /// A spreadsheet. Its cells are known by their names, not by the text of their rows.
    Grid,
    Group,
    Heading,
    #[strum(to_string = "img", serialize = "image")]
    Img,
    Link,
    List,
    Listbox,
    ListItem,
    Log,
    Menu,
    MenuBar,
    MenuItem,
    MenuItemCheckbox,
    MenuItemRadio,
    Meter,
    Option,
    Paragraph,
    ProgressBar,
    Radio,
    Region,
    Row,
    RowHeader,
    ScrollBar,
    Separator,
    Slider,
    SpinButton,
    Status,
    Switch,
    Tab,
    Table,
    TabList,
    TabPanel,
    Terminal,
    #[strum(to_string = "text", serialize = "label")]
    Text,
    #[strum(to_string = "textbox", serialize = "searchbox")]
    Textbox,
    Toolbar,
    Tooltip,
    Tree,
    TreeItem,
    Window,
}

impl Role {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_menu_item(self) -> bool {
        matches!(self, Self::MenuItem | Self::MenuItemCheckbox | Self::MenuItemRadio)
    }

    /// A click runs a command or flips a state.
    pub fn is_pressable(self) -> bool {
        use Role::*;
        self.is_menu_item() || matches!(self, Button | Checkbox | Radio | Switch | Link | Tab | Combobox)
    }

    /// Something that a person operates, and that is listed even when it has no name.
    pub fn is_control(self) -> bool {
        use Role::*;
        self.is_pressable() || matches!(self, Textbox | SpinButton | Slider | ScrollBar)
    }

    pub fn has_value(self) -> bool {
        use Role::*;
        matches!(self, Textbox | Combobox | SpinButton | Slider | ScrollBar | ProgressBar | Meter | Terminal)
    }

    /// A member of a list, tree or table. A click selects it.
    pub fn is_item(self) -> bool {
        use Role::*;
        self.is_row() || matches!(self, Cell | ColumnHeader | RowHeader)
    }

    /// The unit that apps recycle as a list scrolls.
    pub fn is_row(self) -> bool {
        matches!(self, Self::Row | Self::ListItem | Self::TreeItem | Self::Option)
    }

    pub fn is_collection(self) -> bool {
        matches!(self, Self::List | Self::Listbox | Self::Tree | Self::Table | Self::Grid)
    }

    /// A block of a document's text.
    pub fn is_paragraph(self) -> bool {
        matches!(self, Self::Paragraph | Self::Heading)
    }

    pub fn is_window(self) -> bool {
        matches!(self, Self::Window | Self::Dialog | Self::AlertDialog)
    }
}

impl TryFrom<String> for Role {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.replace([' ', '-', '_'], "").parse().map_err(|_| {
            let known: Vec<_> = Self::VARIANTS.iter().map(|role| role.name()).collect();
            Error::new(Code::InvalidActionInput, format!("No role {name:?}. Roles: {}.", known.join(", ")))
        })
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
