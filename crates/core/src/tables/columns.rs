//! Puts each cell under its header: by where it is drawn if that is known, and otherwise by its order.

use crate::{Rect, Snapshot, States};

/// For each column, its headers from the top down.
type Headers = Vec<Vec<usize>>;
/// For each row, the cell in each column.
type Cells = Vec<Vec<Option<usize>>>;

fn share_a_column(a: Rect, b: Rect) -> bool {
    a.right().min(b.right()).saturating_sub(a.x.max(b.x)) > a.width.min(b.width) / 2
}

pub(super) fn arrange(snapshot: &Snapshot, header_rows: &[Vec<usize>], rows: &[usize]) -> (Headers, Cells) {
    let place = |at: usize| snapshot.elements[at].bounds.filter(|bounds| !bounds.is_empty());
    let aligned = |a: usize, b: usize| place(a).zip(place(b)).is_some_and(|(a, b)| share_a_column(a, b));
    let all_placed = |cells: &[usize]| cells.iter().all(|&at| place(at).is_some());
    let cells_of = |&row: &usize| Some(snapshot.cells_of(row)).filter(|c| !c.is_empty()).unwrap_or(vec![row]);
    let rows: Vec<_> = rows.iter().map(cells_of).collect();

    // One element stands for each column: the lowest header, or a cell if some header spans several.
    let mut columns = header_rows.last().cloned().unwrap_or_default();
    if header_rows.len() > 1 && all_placed(&columns) {
        for &header in header_rows.iter().rev().flatten() {
            if place(header).is_some() && !columns.iter().any(|&lower| aligned(header, lower)) {
                columns.push(header);
            }
        }
        columns.sort_by_key(|&at| place(at).map(|bounds| bounds.x));
    }
    let lowest = columns.clone();
    if let Some(widest) = rows.iter().rev().max_by_key(|cells| (cells.len(), all_placed(cells)))
        && widest.len() > columns.len()
    {
        columns.clone_from(widest);
    }
    let headers_of = |(position, &column): (usize, &usize)| {
        if !all_placed(&columns) || !all_placed(&lowest) {
            return lowest.get(position).copied().into_iter().collect();
        }
        let above = |row: &Vec<usize>| {
            row.iter()
                .find(|&&at| at == column)
                .or_else(|| row.iter().find(|&&at| aligned(at, column)))
                .copied()
        };
        header_rows.iter().filter_map(above).collect()
    };
    let mut headers: Headers = columns.iter().enumerate().map(headers_of).collect();

    let by_place = |cells: &[usize]| {
        let mut line = vec![None; columns.len()];
        for &cell in cells {
            let is_free = |&at: &usize| line[at].is_none() && aligned(cell, columns[at]);
            let at = (0..columns.len()).find(is_free)?;
            line[at] = Some(cell);
        }
        Some(line)
    };
    let mut lines: Cells = Vec::with_capacity(rows.len());
    for cells in &rows {
        let in_order = || (0..columns.len()).map(|at| cells.get(at).copied()).collect();
        let mut line = by_place(cells).unwrap_or_else(in_order);
        // A cell that spans rows belongs to each of them.
        let middle = cells.iter().filter_map(|&at| place(at)).map(|bounds| bounds.center().y).min();
        let reaches = |&at: &usize| place(at).zip(middle).is_some_and(|(above, y)| above.bottom() > y);
        for (cell, above) in line.iter_mut().zip(lines.last().into_iter().flatten()) {
            *cell = cell.or(above.filter(reaches));
        }
        lines.push(line);
    }

    // A hidden header among others that show is a column that has been switched off.
    let is_hidden = |&at: &usize| snapshot.elements[at].states.contains(States::HIDDEN);
    if !columns.iter().all(is_hidden) {
        for at in (0..columns.len()).rev().filter(|&at| is_hidden(&columns[at])) {
            headers.remove(at);
            lines.iter_mut().for_each(|line| _ = line.remove(at));
        }
    }
    (headers, lines)
}
