//! What a node holds.

use computer_use_core::{Node, Role, States};

use super::Pass;
use super::node::Reading;
use crate::atspi::{NativeStates, Toolkit};
use crate::dbus::Address;
use crate::roles::native;
use crate::text::{self, EMBEDDED_OBJECT};

impl Pass {
    pub(super) async fn value(&self, reading: &Reading<'_>) -> Option<(String, Option<usize>)> {
        use Role::*;
        let (pipeline, address, context) = (&self.pipeline, &reading.address, &reading.object.context);
        // Chromium gives running text as child nodes. Others keep it in the element that holds it.
        let holds_prose = self.is_gecko()
            || self.peer.toolkit == Toolkit::Atk && (context.in_web || reading.role.is_paragraph());
        match reading.role {
            _ if reading.native_role == native::PASSWORD_TEXT => None,
            Slider | ScrollBar | ProgressBar | Meter => Some((self.number(address).await?, None)),
            SpinButton if context.in_web && !reading.native.contains(NativeStates::EDITABLE) => {
                Some((self.date_part(address).await?, None))
            }
            Cell if context.in_sheet => Some((self.cell_text(address).await?, None)),
            Textbox | SpinButton | Terminal => {
                text::value(&self.peer, pipeline, address, reading.native, self.scope.value_limit()).await
            }
            Combobox if self.is_gecko() && !reading.native.contains(NativeStates::EDITABLE) => {
                match self.chosen_option(address).await {
                    Some(option) => Some((option, None)),
                    None => {
                        text::value(&self.peer, pipeline, address, reading.native, self.scope.value_limit())
                            .await
                    }
                }
            }
            Combobox if context.in_web || self.is_gecko() => {
                let limit = self.scope.value_limit();
                match text::value(&self.peer, pipeline, address, reading.native, limit).await? {
                    (text, _) if text.chars().eq([EMBEDDED_OBJECT]) => {
                        Some((self.chosen_option(address).await?, None))
                    }
                    value => Some(value),
                }
            }
            Combobox if self.peer.toolkit == Toolkit::Gtk4 => Some((self.text_inside(reading).await?, None)),
            Paragraph | Generic | Heading | Cell | ListItem | Text | Group | Article | Region
                if holds_prose =>
            {
                text::value(&self.peer, pipeline, address, reading.native, self.scope.value_limit()).await
            }
            role if role.is_item() && self.is_gecko() => {
                text::value(&self.peer, pipeline, address, reading.native, self.scope.value_limit()).await
            }
            _ => None,
        }
    }

    pub(super) async fn url(&self, reading: &Reading<'_>) -> Option<String> {
        let (pipeline, address) = (&self.pipeline, &reading.address);
        if reading.role == Role::Link && reading.object.context.in_web {
            return pipeline.ask(address, "Hyperlink.GetURI", &0_i32).await;
        }
        // Chromium's word for it, then Firefox's.
        for name in ["URI", "DocURL"].into_iter().filter(|_| reading.native_role == native::DOCUMENT_WEB) {
            let url: Option<String> = pipeline.ask(address, "Document.GetAttributeValue", &name).await;
            if url.as_ref().is_some_and(|url| !url.is_empty()) {
                return url;
            }
        }
        None
    }

    async fn number(&self, of: &Address) -> Option<String> {
        let number: f64 = self.pipeline.get(of, "Value.CurrentValue").await?;
        Some(((number * 1000.0).round() / 1000.0).to_string())
    }

    /// A part of a date has no text. Until it is filled in, it shows its placeholder and says "0".
    async fn date_part(&self, part: &Address) -> Option<String> {
        let mut attributes = self.pipeline.attributes(part).await;
        match attributes.remove("valuetext") {
            Some(text) if text == "0" && attributes.contains_key("placeholder") => None,
            Some(text) if !text.is_empty() => Some(text),
            _ => self.number(part).await,
        }
    }

    /// A `<select>` holds only its menu, which knows the choice.
    async fn chosen_option(&self, select: &Address) -> Option<String> {
        let menu = self.pipeline.object(select, "Accessible.GetChildAtIndex", 0).await?;
        // Gecko crashes if it is asked for the selected child when there is none.
        let option = if self.is_gecko() {
            self.pipeline.matches(&menu, NativeStates::SELECTED, &[], true).await?.pop()?
        } else {
            self.pipeline.object(&menu, "Selection.GetSelectedChild", 0).await?
        };
        self.pipeline.get(&option, "Accessible.Name").await
    }

    pub(super) fn tidy_text(&self, reading: &Reading, node: &mut Node) {
        if node.value.contains(EMBEDDED_OBJECT) {
            node.value = node.value.replace(EMBEDDED_OBJECT, "").trim().to_owned();
        }
        if self.peer.toolkit == Toolkit::Gtk4 && reading.role == Role::Textbox && text::is_masked(&node.value)
        {
            node.states |= States::PROTECTED;
        }
        // Prose is a name, so that it can be a keyword and can tell one row from another.
        let is_prose = !reading.role.is_control()
            && !node.states.contains(States::EDITABLE)
            && !reading.object.context.in_sheet;
        if is_prose
            && !matches!(reading.role, Role::ProgressBar | Role::Meter | Role::Terminal)
            && (node.name.is_empty() || node.name == node.value)
            && !node.value.is_empty()
        {
            node.name = std::mem::take(&mut node.value);
        }
    }
}
