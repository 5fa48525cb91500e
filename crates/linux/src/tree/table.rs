//! Tables that make their cells on demand. Hit tests find the part that is in view.

use std::collections::BTreeSet;

use computer_use_core::limits::MAX_NODES;
use computer_use_core::{Node, Point, Rect, Role, Scope, cell_position};
use futures_lite::future::zip;

use super::Pass;
use super::node::Reading;
use super::object::{Context, Object, Part};
use crate::atspi::Toolkit;
use crate::dbus::join_all;

/// A table of up to this many cells is read whole without asking what is in view.
const SMALL: i64 = 32;
/// The most cells that are read when everything is asked for.
const MAX_CELLS: i64 = 100_000;
/// No row or column that can be read is thinner.
const THINNEST: i32 = 8;
/// Distances from the top at which to look for the first row, past any header.
const PAST_HEADER: [i32; 5] = [2, 16, 30, 44, 60];
/// Rows that may lie between two of those distances.
const SLACK: i32 = 2;
/// No screen is wider or taller, whatever size a table claims.
const LONGEST_SIDE: i32 = 16_384;

impl Pass {
    pub(super) async fn table(
        &self,
        table: &Reading<'_>,
        size: (i32, i32),
        extents: Option<Rect>,
        context: Context,
        node: &mut Node,
    ) {
        // With no cells, the other count says nothing of how much there is to read.
        let size =
            if size.0 > 0 && size.1 > 0 { size } else { (0, size.1.clamp(0, LONGEST_SIDE / THINNEST)) };
        let cells = i64::from(size.0) * i64::from(size.1);
        let everything = self.scope == Scope::Everything && cells <= MAX_CELLS;
        let could_match =
            |role: Role| role.is_item() || matches!(role, Role::Text | Role::Img | Role::Checkbox);
        let named = self.sieve.as_ref().filter(|_| context.in_sheet).and_then(|sieve| {
            sieve.cell.filter(|cell| cell.0 < size.0 && cell.1 < size.1).map(|cell| (cell, sieve.contains))
        });
        let cell =
            |(row, column)| table.object.child(table.address.clone(), Part::Cell(row, column), context);
        if let Some((position, false)) = named {
            return node.children.push(cell(position));
        }
        if context.in_sheet
            && self.scope == Scope::Everything
            && self.sieve.is_none()
            && let Some(used) = self.used_range(table, size).await
        {
            // What is in view can be acted on, filled or not.
            let (rows, columns) = match extents {
                Some(area) => self.in_view(table, size, area).await,
                None => Default::default(),
            };
            let rows: BTreeSet<_> = (0..used.0).chain(rows).collect();
            let columns: BTreeSet<_> = (0..used.1).chain(columns).collect();
            let cells = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
            return node.children.extend(cells.map(cell));
        }
        let (rows, columns) = match (&self.sieve, extents) {
            _ if cells <= SMALL => ((0..size.0).collect(), (0..size.1).collect()),
            (Some(sieve), _) if !sieve.role.is_none_or(could_match) => {
                (Vec::new(), (0..size.1.min(SMALL as i32)).collect())
            }
            (Some(sieve), _) if everything => {
                (self.narrow_table(&table.address, size, sieve).await, (0..size.1).collect())
            }
            _ if everything => ((0..size.0).collect(), (0..size.1).collect()),
            (_, Some(area)) if node.bounds.is_some() => self.in_view(table, size, area).await,
            _ => (Vec::new(), Vec::new()),
        };
        if !self.sieve.as_ref().is_some_and(|sieve| everything || !sieve.role.is_none_or(could_match)) {
            node.unlisted = (size.0.max(0) as usize - rows.len()) as u64;
            node.has_more = columns.len() < size.1.max(0) as usize && !rows.is_empty();
        }
        if context.in_sheet {
            self.survey(table, &rows, &columns).await;
        }
        let child = |address, part| table.object.child(address, part, context);
        let has_headers = !context.in_sheet && table.role != Role::List;
        if has_headers && matches!(self.peer.toolkit, Toolkit::Qt | Toolkit::Java) {
            node.children
                .extend(columns.iter().map(|&column| child(table.address.clone(), Part::Header(column))));
        } else if has_headers {
            let header =
                |&column: &i32| self.pipeline.object(&table.address, "Table.GetColumnHeader", column);
            let headers = join_all(columns.iter().map(header)).await;
            node.children.extend(headers.into_iter().flatten().map(|header| child(header, Part::Whole)));
        }
        if context.in_sheet || size.1 == 1 {
            let cells =
                rows.iter().flat_map(|&row| columns.iter().map(move |&column| Part::Cell(row, column)));
            node.children.extend(cells.take(MAX_NODES).map(|cell| child(table.address.clone(), cell)));
            node.children.extend(named.map(|(position, _)| cell(position)));
        } else {
            node.children.extend(rows.iter().map(|&row| child(table.address.clone(), Part::Row(row))));
            self.columns.borrow_mut().insert(table.address.clone(), columns);
        }
    }

    /// Rows are ours: the toolkit has only cells, and what tells one row from another is all of its cells.
    pub(super) fn row(&self, object: &Object, row: i32) -> Node {
        let columns = self.columns.borrow();
        let cell = |&column| object.child(object.address.clone(), Part::Cell(row, column), object.context);
        let children = columns.get(&object.address).into_iter().flatten().map(cell).collect();
        Node { role: Role::Row, children, ..Node::default() }
    }

    /// The rows and columns in view, and perhaps a few more, which their own bounds then rule out.
    async fn in_view(
        &self,
        table: &Reading<'_>,
        (rows, columns): (i32, i32),
        area: Rect,
    ) -> (Vec<i32>, Vec<i32>) {
        let area = Rect {
            width: area.width.clamp(0, LONGEST_SIDE),
            height: area.height.clamp(0, LONGEST_SIDE),
            ..area
        };
        let hit = |x: i32, y: i32| self.position_at(table, Point { x, y });
        let (left, right, bottom) = (area.x + 2, area.right() - 3, area.bottom() - 3);
        // A row may start with an indent, and may end before the table does.
        let inside = area.x + area.width.min(120) / 2;
        let tops = join_all(
            PAST_HEADER.iter().flat_map(|down| [hit(left, area.y + down), hit(inside, area.y + down)]),
        );
        let (tops, (end, corner)) = zip(tops, zip(hit(inside, bottom), hit(right, bottom))).await;
        let (most_rows, most_columns) = (area.height / THINNEST + 1, area.width / THINNEST + 1);
        let first = tops.into_iter().flatten().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or((0, 0));
        let last_row = corner.or(end).map_or((first.0 + most_rows).min(rows - 1), |cell| cell.0);
        let last_column = corner.map_or((first.1 + most_columns).min(columns - 1), |cell| cell.1);

        // Frozen panes and filters leave holes, so a range too long to fit is found line by line.
        let slack = if table.role == Role::Grid { 0 } else { SLACK };
        let mut in_rows: BTreeSet<_> = ((first.0 - slack).max(0)..=(last_row + slack).min(rows - 1))
            .take(most_rows as usize * 2)
            .collect();
        if last_row - first.0 > most_rows {
            let found = join_all(
                (area.y..=bottom).step_by(THINNEST as usize).chain([bottom]).map(|y| hit(inside, y)),
            )
            .await;
            in_rows = found.into_iter().flatten().map(|cell| cell.0).collect();
        }
        let few_columns = table.role != Role::Grid && i64::from(columns) <= SMALL;
        let mut in_columns: BTreeSet<_> = if few_columns { 0..=columns - 1 } else { first.1..=last_column }
            .take(SMALL as usize + most_columns as usize)
            .collect();
        if !few_columns && last_column - first.1 > most_columns {
            let found =
                join_all((area.x..=right).step_by(THINNEST as usize).chain([right]).map(|x| hit(x, bottom)))
                    .await;
            in_columns = found.into_iter().flatten().map(|cell| cell.1).collect();
        }
        (in_rows.into_iter().collect(), in_columns.into_iter().collect())
    }

    async fn position_at(&self, table: &Reading<'_>, point: Point) -> Option<(i32, i32)> {
        let pipeline = &self.pipeline;
        let cell =
            pipeline.child_at_point(&table.address, point, table.object.context.space.coordinates).await?;
        if table.role == Role::Grid {
            // A sheet has more cells than an index can count.
            return cell_position(&pipeline.get::<String>(&cell, "Accessible.Name").await?);
        }
        let index: i32 = pipeline.ask(&cell, "Accessible.GetIndexInParent", &()).await?;
        let row = pipeline.ask::<i32, _>(&table.address, "Table.GetRowAtIndex", &index);
        let column = pipeline.ask::<i32, _>(&table.address, "Table.GetColumnAtIndex", &index);
        Some((row.await?, column.await?)).filter(|(row, column)| *row >= 0 && *column >= 0)
    }
}
