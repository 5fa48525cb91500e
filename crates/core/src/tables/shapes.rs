//! The ways in which toolkits build a table out of elements.

use std::collections::BTreeMap;

use crate::{Role, Snapshot, States, cell_position};

impl Snapshot {
    fn role(&self, index: usize) -> Role {
        self.elements[index].role
    }

    pub(crate) fn is_in_page(&self, index: usize) -> bool {
        self.lineage(index).any(|at| self.role(at) == Role::Document)
    }

    /// The row and column of a spreadsheet's cell.
    pub(crate) fn sheet_position(&self, index: usize) -> Option<(i32, i32)> {
        let element = &self.elements[index];
        let in_sheet = element.role == Role::Cell && self.role(element.inner.parent?) == Role::Grid;
        in_sheet.then(|| cell_position(&element.name))?
    }

    /// A spreadsheet's cells, row by row.
    pub(crate) fn sheet_rows(&self, index: usize) -> Option<Vec<Vec<usize>>> {
        let mut rows: BTreeMap<i32, Vec<usize>> = BTreeMap::new();
        for cell in self.children(index) {
            if let Some((row, _)) = self.sheet_position(cell) {
                rows.entry(row).or_default().push(cell);
            }
        }
        (!rows.is_empty()).then(|| rows.into_values().collect())
    }

    /// Empty for an item that is not divided into cells.
    pub(crate) fn cells_of(&self, row: usize) -> Vec<usize> {
        let is_cell = |&at: &usize| self.role(at).is_item() && !self.role(at).is_row();
        match self.role(row) {
            Role::Row if self.is_title_row(row) => self.children(row).collect(),
            role if role.is_row() => self.children(row).filter(is_cell).collect(),
            _ => Vec::new(),
        }
    }

    /// Headers that hang from the table itself, in no row.
    pub(crate) fn loose_headers(&self, table: usize) -> Vec<usize> {
        self.children(table)
            .filter(|&at| self.role(at) == Role::ColumnHeader && !self.role(table).is_row())
            .collect()
    }

    /// GTK 4 puts a row of plain labels before the list that holds the other rows.
    fn is_title_row(&self, row: usize) -> bool {
        let inner = &self.elements[row].inner;
        let is_before_list = self
            .elements
            .get(inner.end)
            .is_some_and(|next| next.role == Role::List && next.inner.parent == inner.parent);
        is_before_list && inner.parent.is_some_and(|table| self.role(table).is_collection())
    }

    /// An icon view has items and no role of its own. A list in a list is part of the outer one.
    pub(super) fn is_table(&self, index: usize) -> bool {
        let holds_rows = |at: usize| {
            self.role(at).is_collection()
                || !self.role(at).is_item() && self.children(at).any(|child| self.role(child).is_row())
        };
        let element = &self.elements[index];
        let mut around = self.lineage(index).skip(1).take_while(|&at| self.role(at) != Role::Cell);
        holds_rows(index)
            && !element.states.intersects(States::HIDDEN | States::BLOCKED)
            && (matches!(element.role, Role::Table | Role::Grid)
                || !around.any(|at| self.role(at).is_collection()))
    }

    /// The rows of headers at the top, and the other rows.
    pub(super) fn headers_and_rows(&self, table: usize) -> (Vec<Vec<usize>>, Vec<usize>) {
        let mut headers = vec![self.loose_headers(table)];
        let (mut rows, mut at) = (Vec::new(), table + 1);
        while at < self.elements[table].inner.end {
            let (element, cells) = (&self.elements[at], self.cells_of(at));
            let is_header = |&cell: &usize| self.role(cell) == Role::ColumnHeader;
            let is_blank = |&cell: &usize| self.elements[cell].name.is_empty();
            let is_heading = element.role == Role::Row && self.is_title_row(at)
                || cells.iter().any(is_header) && cells.iter().all(|cell| is_header(cell) || is_blank(cell));
            let is_apart = element.states.contains(States::HIDDEN) || self.is_table(at);
            if is_heading && rows.is_empty() {
                headers.push(cells);
            } else if !is_apart && (element.role.is_row() || element.role == Role::Cell) {
                rows.push(at);
            }
            // Only an item of a tree or of a nested list has more rows in it.
            let is_leaf = is_apart || matches!(element.role, Role::Row | Role::Cell);
            at = if is_leaf { element.inner.end } else { at + 1 };
        }
        headers.retain(|row| !row.is_empty());
        (headers, rows)
    }
}
