//! The tables, lists and sheets of a window, as rows of text.

mod columns;
mod shapes;

use serde::Serialize;

use crate::cell_names::column_name;
use crate::prose::Writer;
use crate::{Element, Point, Rect, Ref, Role, Snapshot, States};

/// How far before a table its heading is looked for, in elements.
const HEADING_WITHIN: usize = 6;
const BULLETS: [char; 4] = ['•', '◦', '▪', '■'];

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Table<'a> {
    element: &'a Element,
    /// The heading before it, and the names of what it is in.
    labels: Vec<&'a str>,
    /// For each column, its headers from the top down. In a sheet, its letters.
    headers: Vec<Vec<String>>,
    rows: Vec<Row>,
    is_sheet: bool,
    in_page: bool,
    /// It scrolls by itself, and not only with the page.
    scrolls: bool,
    /// How much of the screen it takes.
    area: i64,
    /// Where the wheel would move its rows.
    wheel_point: Option<Point>,
    /// The snapshot lacks some of its rows.
    lacks_rows: bool,
    /// The snapshot lacks some cells of the rows that it has.
    lacks_cells: bool,
}

#[derive(Debug, Serialize)]
struct Row {
    id: Ref,
    cells: Vec<String>,
    shown: bool,
    bounds: Option<Rect>,
}

impl Snapshot {
    /// Those that no modal dialog stands before, in reading order.
    pub fn tables(&self) -> Vec<Table<'_>> {
        let (reachable, writer) = (self.reachable(), Writer::new(self, None));
        let holders = (0..self.elements.len()).filter(|&at| reachable(at) && self.is_table(at));
        holders.map(|index| self.table(index, &writer)).collect()
    }

    fn table(&self, index: usize, writer: &Writer) -> Table<'_> {
        let (element, sheet) = (&self.elements[index], self.sheet_rows(index));
        let lacks_more = |at: usize| self.elements[at].inner.has_more || self.elements[at].inner.unlisted > 0;
        let (headers, places, cells) = match &sheet {
            Some(rows) => {
                let columns = rows.iter().take(1).flatten().filter_map(|&cell| self.sheet_position(cell));
                let letters = columns.map(|(_, column)| vec![column_name(column)]).collect();
                let cells = rows.iter().map(|row| row.iter().copied().map(Some).collect()).collect();
                (letters, rows.iter().map(|row| row[0]).collect(), cells)
            }
            None => {
                let (headers, rows) = self.headers_and_rows(index);
                let (headers, cells) = columns::arrange(self, &headers, &rows);
                let names = |above: Vec<usize>| above.into_iter().map(|at| writer.item(at)).collect();
                (headers.into_iter().map(names).collect(), rows, cells)
            }
        };
        let row = |(&at, cells): (&usize, Vec<Option<usize>>)| Row {
            id: self.elements[at].id,
            shown: self.elements[at].is_shown()
                || cells.iter().flatten().any(|&c| self.elements[c].is_shown()),
            cells: cells
                .iter()
                .map(|cell| cell.map(|at| self.cell(at, writer)).unwrap_or_default())
                .collect(),
            bounds: self.elements[at].bounds,
        };
        let in_view = places.iter().filter_map(|&at| self.elements[at].inner.exposed);
        let in_view = in_view.reduce(Rect::union).and_then(|rows| rows.intersection(element.inner.exposed?));
        let in_page = self.is_in_page(index) && sheet.is_none();
        let is_cut = |&at: &usize| self.elements[at].inner.exposed != self.elements[at].bounds;
        Table {
            element,
            labels: self.labels_of(index),
            headers,
            rows: places.iter().zip(cells).map(row).collect(),
            is_sheet: sheet.is_some(),
            in_page,
            scrolls: element.inner.scrolls,
            area: element.inner.exposed.map_or(0, Rect::area),
            wheel_point: in_view.map(Rect::center),
            lacks_rows: self.subtree(index).any(|at| !self.elements[at].role.is_item() && lacks_more(at))
                || self.scope == crate::Scope::Visible && in_page && is_cut(&index),
            lacks_cells: places.iter().any(|&at| lacks_more(at))
                || self.subtree(index).any(|at| self.elements[at].inner.full_length.is_some()),
        }
    }

    fn cell(&self, index: usize, writer: &Writer) -> String {
        let text = writer.item(index);
        let is_ticked = |at: usize| self.elements[at].states.contains(States::CHECKED);
        match self.elements[index].role {
            Role::ListItem if self.is_in_page(index) => {
                text.trim_start_matches(BULLETS).trim_start().to_owned()
            }
            _ if text.is_empty() && self.subtree(index).any(is_ticked) => "checked".to_owned(),
            _ => text,
        }
    }

    fn labels_of(&self, index: usize) -> Vec<&str> {
        let before = (index.saturating_sub(HEADING_WITHIN)..index).rev().map(|at| &self.elements[at]);
        let mut before = before.take_while(|element| !element.role.is_item());
        let heading = before.clone().find(|element| element.role == Role::Heading);
        let heading = heading.or_else(|| before.find(|element| element.role == Role::Text));
        let around = self.lineage(index).skip(1).map(|at| &self.elements[at]);
        let around =
            around.filter(|element| element.inner.parent.is_some() && element.role != Role::Document);
        heading.into_iter().chain(around).map(|e| e.name.as_str()).filter(|name| !name.is_empty()).collect()
    }
}
