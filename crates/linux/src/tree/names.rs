//! What a person would call a node.

use computer_use_core::{Role, cell_name};
use futures_lite::future::zip;

use super::Pass;
use super::node::Reading;
use super::object::Part;
use crate::atspi::Toolkit;
use crate::roles::native;
use crate::text::EMBEDDED_OBJECT;

impl Pass {
    pub(super) async fn name(&self, reading: &Reading<'_>) -> String {
        let (pipeline, address) = (&self.pipeline, &reading.address);
        let prefetched = self.prefetched.borrow().get(address).and_then(|item| item.name.clone());
        let name = match (prefetched, reading.object.part) {
            (Some(name), _) => name,
            (None, Part::Cell(row, column)) if reading.object.context.in_sheet => cell_name(row, column),
            (None, _) => pipeline.get(address, "Accessible.Name").await.unwrap_or_default(),
        };
        let tidy = |name: String| match self.peer.toolkit {
            Toolkit::Gtk4 => super::gtk4::without_noise(name, reading),
            Toolkit::Qt if name.starts_with("<p") || name.starts_with("<html") => without_markup(&name),
            _ if name.contains(EMBEDDED_OBJECT) => name.replace(EMBEDDED_OBJECT, ""),
            _ => name,
        };
        let mut name = tidy(name);
        if self.peer.toolkit == Toolkit::Gtk4 {
            name = self.as_drawn(reading, name).await;
        } else if name.is_empty() && self.is_named_by_text(reading) {
            return pipeline.ask(address, "Text.GetText", &(0, -1)).await.map(tidy).unwrap_or_default();
        }
        if !name.is_empty() || !reading.role.is_control() || reading.role == Role::ScrollBar {
            return name;
        }
        // The label beside it, else the hint inside it, else its tooltip.
        let placeholder = async {
            match reading.role {
                Role::Textbox => {
                    let mut attributes = pipeline.attributes(address).await;
                    attributes.remove("placeholder-text").or_else(|| attributes.remove("placeholder"))
                }
                _ => None,
            }
        };
        let description = pipeline.get::<String>(address, "Accessible.Description");
        let (label, (placeholder, description)) =
            zip(pipeline.label_of(address), zip(placeholder, description)).await;
        [label, placeholder, description]
            .into_iter()
            .flatten()
            .map(tidy)
            .find(|name| !name.is_empty())
            .unwrap_or_default()
    }

    /// The items of an icon view and LibreOffice's status bar have text, and no name.
    fn is_named_by_text(&self, Reading { native_role, role, object, .. }: &Reading) -> bool {
        self.peer.toolkit == Toolkit::Atk
            && !object.context.in_web
            && (*native_role == native::LABEL || *native_role == native::ICON && *role == Role::ListItem)
    }
}

/// Qt hands over a rich-text tooltip as it was written.
fn without_markup(html: &str) -> String {
    html.split('<').filter_map(|tag_and_text| Some(tag_and_text.split_once('>')?.1)).collect()
}
