//! What a window shows, as plain text.

use rustc_hash::FxHashSet;

use crate::names::fold;
use crate::{Element, Role, Snapshot, States};

/// So many siblings are content, which is in order, and sorting costs the square of their number.
const MAX_REORDERED: usize = 200;

/// Writes elements out in reading order, each text once.
pub(crate) struct Writer<'a> {
    snapshot: &'a Snapshot,
    /// A read with no limit on values.
    whole: Option<&'a Snapshot>,
    /// Texts that are drawn by themselves, and that a field or a group may also be named after.
    labels: FxHashSet<String>,
}

#[derive(Default)]
struct Page<'a> {
    text: String,
    /// The element that ends the last line, while more may join it.
    last: Option<&'a Element>,
}

impl Snapshot {
    /// The text of one element, or of all. `whole` supplies the values that this snapshot has cut.
    pub fn text(&self, of: Option<usize>, whole: Option<&Snapshot>) -> String {
        let (writer, mut page) = (Writer::new(self, whole), Page::default());
        match of {
            Some(index) if self.elements[index].role.has_value() || self.sheet_position(index).is_some() => {
                return writer.texts(index).1.to_owned();
            }
            Some(index) => writer.write(index, "", &mut page),
            None => self.siblings(0..self.elements.len()).for_each(|root| writer.write(root, "", &mut page)),
        }
        page.text
    }

    pub(crate) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.siblings(index + 1..self.elements[index].inner.end)
    }

    /// Toolkits list the parts of a window in the order in which they were added, which may be bottom first.
    fn children_as_drawn(&self, index: usize) -> Vec<usize> {
        let children: Vec<_> = self.children(index).collect();
        if children.len() > MAX_REORDERED || self.is_in_page(index) {
            return children;
        }
        let mut ordered: Vec<usize> = Vec::with_capacity(children.len());
        for child in children {
            let is_below = |&other: &usize| {
                self.elements[child].bounds.zip(self.elements[other].bounds).is_some_and(|(own, other)| {
                    own.bottom() <= other.y && own.x < other.right() && other.x < own.right()
                })
            };
            ordered.insert(ordered.iter().position(is_below).unwrap_or(ordered.len()), child);
        }
        ordered
    }

    fn siblings(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        let within = move |at: usize| (at < range.end).then_some(at);
        std::iter::successors(within(range.start), move |&at| within(self.elements[at].inner.end))
    }
}

impl<'a> Writer<'a> {
    pub fn new(snapshot: &'a Snapshot, whole: Option<&'a Snapshot>) -> Self {
        let labels = snapshot.elements.iter().filter(|e| matches!(e.role, Role::Text | Role::Heading));
        Self { snapshot, whole, labels: labels.map(|label| fold(&label.name)).collect() }
    }

    /// All that an item holds, but for the lists nested in it.
    pub fn item(&self, index: usize) -> String {
        let (name, value) = self.texts(index);
        let mut parts = vec![name.to_owned(), value.to_owned()];
        for child in self.snapshot.children(index) {
            let inside = &self.snapshot.elements[child];
            if !inside.role.is_collection() && !inside.role.is_row() {
                let mut page = Page::default();
                self.write(child, name, &mut page);
                parts.push(page.text);
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    /// The name and the value, each if it is there to be read.
    fn texts(&self, index: usize) -> (&'a str, &'a str) {
        use Role::*;
        let mut element = &self.snapshot.elements[index];
        if let Some(whole) = self.whole.filter(|_| element.inner.full_length.is_some()) {
            element = whole.position_of(element.handle()).map_or(element, |at| &whole.elements[at]);
        }
        let role = element.role;
        if element.inner.shield.is_some() || role == ScrollBar {
            return ("", "");
        }
        let is_undrawn = matches!(role, Toolbar | MenuBar | TabList | Document | Grid | Img | Canvas)
            || self.snapshot.sheet_position(index).is_some();
        let borrows_name = role.has_value()
            || role.is_collection()
            || matches!(role, Checkbox | Radio | Switch | Group | Region | Form | Dialog | Alert | Status);
        let is_said =
            element.name == element.value || borrows_name && self.labels.contains(&fold(&element.name));
        (if is_undrawn || is_said { "" } else { &element.name }, &element.value)
    }

    /// `said` is the name of the item or control around it, which may have been made from its text.
    fn write(&self, index: usize, said: &str, page: &mut Page<'a>) {
        let snapshot = self.snapshot;
        let element = &snapshot.elements[index];
        if element.states.contains(States::HIDDEN) {
            return;
        }
        if let Some(rows) = snapshot.sheet_rows(index) {
            let width = |row: &[usize]| row.iter().rposition(|&at| !snapshot.elements[at].value.is_empty());
            return rows.iter().for_each(|row| self.row(&row[..width(row).map_or(0, |last| last + 1)], page));
        }
        let cells = snapshot.cells_of(index);
        let mut said = said;
        if !cells.is_empty() {
            self.row(&cells, page);
        } else if element.role.is_item() {
            self.row(&[index], page);
        } else {
            let (name, value) = self.texts(index);
            let in_page = snapshot.is_in_page(index);
            page.add(element, if said.contains(name) { "" } else { name }, in_page);
            page.add(element, if said.contains(value) { "" } else { value }, in_page);
            if element.role.is_pressable() && element.role != Role::Tab || element.role == Role::Heading {
                said = name;
            }
        }
        let headers = snapshot.loose_headers(index);
        self.row(&headers, page);
        for child in snapshot.children_as_drawn(index).into_iter().filter(|child| !headers.contains(child)) {
            let role = snapshot.elements[child].role;
            if cells.contains(&child) {
                let nested =
                    snapshot.children(child).filter(|&at| snapshot.elements[at].role.is_collection());
                nested.for_each(|at| self.write(at, "", page));
            } else if !element.role.is_item() || role.is_collection() || role.is_row() {
                self.write(child, said, page);
            }
        }
    }

    fn row(&self, cells: &[usize], page: &mut Page) {
        let texts: Vec<_> = cells.iter().map(|&cell| self.item(cell).replace(['\n', '\t'], " ")).collect();
        if texts.iter().any(|text| !text.is_empty()) {
            page.push("\n", &texts.join("\t"));
            page.last = None;
        }
    }
}

impl<'a> Page<'a> {
    fn push(&mut self, separator: &str, text: &str) {
        if !self.text.is_empty() {
            self.text += separator;
        }
        self.text += text;
    }

    fn add(&mut self, element: &'a Element, text: &str, in_page: bool) {
        if text.is_empty() {
            return;
        }
        let is_block = text.contains('\n')
            || element.states.contains(States::MULTILINE)
            || element.inner.parent.is_none()
            || !element.role.is_control() && element.role != Role::Text;
        self.push(
            self.last.filter(|_| !is_block).map_or("\n", |last| separator(last, element, in_page)),
            text,
        );
        self.last = (!is_block).then_some(element);
    }
}

fn separator(before: &Element, after: &Element, in_page: bool) -> &'static str {
    let Some((left, right)) = before.bounds.zip(after.bounds) else { return "\n" };
    let shared = left.bottom().min(right.bottom()).saturating_sub(left.y.max(right.y));
    // A page gives each change of style as a text of its own, even inside a word.
    let is_run = |element: &Element| matches!(element.role, Role::Text | Role::Link);
    let is_spaced = !in_page
        || before.inner.own.name.ends_with(char::is_whitespace)
        || after.inner.own.name.starts_with(char::is_whitespace);
    if shared <= left.height.min(right.height) / 2 {
        "\n"
    } else if is_run(before) && is_run(after) && !is_spaced && (-1..=0).contains(&(right.x - left.right())) {
        ""
    } else {
        " "
    }
}
