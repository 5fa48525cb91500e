//! Running text that Gecko keeps in an element, with a mark where each child goes.
//!
//! The runs between the marks become nodes, so that a sentence with a link in it reads in order.

use computer_use_core::{Node, Presence, Rect, Role, Scope, States};

use super::Pass;
use super::children::Listing;
use super::node::Reading;
use super::object::{Object, Part};
use crate::dbus::Address;
use crate::roles::native;
use crate::text::{EMBEDDED_OBJECT, without_padding};

/// Whether its text is said by its name or its value, if it has no children.
fn says_its_text(role: Role) -> bool {
    use Role::*;
    matches!(role, Paragraph | Generic | Heading | Text | Group | Article | Region | Textbox)
        || role.is_item()
}

fn is_blank(text: &str) -> bool {
    text.chars().all(|character| character.is_whitespace() || character == '\u{200b}')
}

/// Each run that is not blank as a part, and `None` where a child goes. Gecko counts in UTF-16 units.
fn split(text: &str) -> Vec<Option<Part>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for run in text.split(EMBEDDED_OBJECT) {
        let end = start + run.encode_utf16().count() as i32;
        if !is_blank(run) {
            parts.push(Some(Part::Run(start, end)));
        }
        parts.push(None);
        start = end + 1;
    }
    parts.pop();
    parts
}

impl Pass {
    /// Moves the text out of `node` and in among its children, unless it is all that the node holds.
    pub(super) async fn spread_text(&self, reading: &Reading<'_>, node: &mut Node, listing: &mut Listing) {
        let (pipeline, address, role) = (&self.pipeline, &reading.address, reading.role);
        let is_editor = node.states.contains(States::EDITABLE);
        if !is_editor && is_blank(&node.value) {
            node.value.clear();
        }
        if is_blank(&node.name) {
            node.name.clear();
        }
        let is_mixed = node.value.contains(EMBEDDED_OBJECT);
        if is_mixed {
            (node.value, node.full_length) = (String::new(), None);
            // A label's name also holds the value of the field inside it.
            if reading.native_role == native::LABEL {
                node.name.clear();
            }
        }
        let may_be_mixed = is_mixed || node.full_length.is_some();
        if self.scope == Scope::Known
            || role.is_control() && role != Role::Textbox
            || says_its_text(role) && !may_be_mixed
        {
            return;
        }
        let Listing::Listed { children, left_out } = listing else { return };
        let text: Option<String> = pipeline.ask(address, "Text.GetText", &(0, -1)).await;
        let parts = split(&without_padding(text.unwrap_or_default()));
        if parts.iter().all(Option::is_none) || says_its_text(role) && !parts.contains(&None) {
            return;
        }
        // Marks are matched to children by counting, so none can be left out.
        let all = if *left_out > 0 { pipeline.children(address).await } else { std::mem::take(children) };
        let mut all = all.into_iter().map(|child| (child, Part::Whole));
        let place = |part: Option<Part>| part.map(|run| (address.clone(), run)).or_else(|| all.next());
        let mut mixed: Vec<(Address, Part)> = parts.into_iter().filter_map(place).collect();
        mixed.extend(all);
        *listing = Listing::Mixed(mixed);
    }

    pub(super) async fn run(&self, object: &Object, start: i32, end: i32) -> Option<Node> {
        let (pipeline, address, space) = (&self.pipeline, &object.address, object.context.space);
        // A range that ends at a child takes in the whole child, so its last character is asked for apart.
        let coordinates = space.coordinates as u32;
        let most = pipeline.ask(address, "Text.GetRangeExtents", &(start, end - 1, coordinates));
        let last = pipeline.ask(address, "Text.GetCharacterExtents", &(end - 1, coordinates));
        let name = without_padding(pipeline.ask(address, "Text.GetText", &(start, end)).await?);
        let bounds = [most.await.filter(|_| end - start > 1), last.await]
            .into_iter()
            .flatten()
            .filter_map(|(x, y, width, height)| space.to_screen(Rect::new(x, y, width, height)))
            .filter(|bounds| !bounds.is_empty())
            .reduce(Rect::union);
        Some(Node { role: Role::Text, name, bounds, presence: Presence::Shown, ..Node::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::{Part, split};

    #[test]
    fn runs_and_children_keep_their_order_and_offsets() {
        let run = |start, end| Some(Part::Run(start, end));
        assert_eq!(split("🦆 \u{fffc} \u{fffc}end"), [run(0, 3), None, None, run(6, 9)]);
    }
}
