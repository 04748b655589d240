//! The graphs behind the boards that have ludemes of their own: mancala, boardless and Surakarta.

use super::{LatticeShape, graph, hex, rectangle, tri};
use crate::error::{Result, dimension};
use crate::geometry::cyclic_pairs;
use crate::{Basis, Board, BoardError, Graph, SiteType};

named_enum! {
    /// Where a mancala board keeps captured seeds.
    pub enum Store { None, Outer, Inner }
}

named_enum! {
    /// The tiles of a game that has no fixed board.
    pub enum BoardlessTiling { Square, Triangular, Hexagonal }
}

/// Rows of holes, to be played on as vertices. Outer stores are the first vertex and the last.
///
/// With `Inner` stores, or any number of stores but two, Ludii gives a plain square of `rows` by `rows`.
pub fn mancala(rows: i32, columns: i32, store: Store, stores: i32) -> Result<Graph> {
    // How far each store is from the nearest column: close enough to be joined to the middle rows.
    let gap: f32 = match rows {
        2 => 0.85,
        3 | 5 => 1.0,
        4 | 6 => 0.9,
        _ => return Err(BoardError::Invalid("a mancala board has from 2 to 6 rows")),
    };
    if store == Store::Inner || stores != 2 {
        return rectangle(rows, rows, None, SiteType::Vertex);
    }
    let row = rectangle(1, columns, None, SiteType::Vertex)?;
    let mut parts = (0..rows).map(|y| row.clone().shift([0.0, y as f32, 0.0])).collect::<Result<Vec<_>>>()?;
    if store == Store::Outer {
        let y = (rows - 1) as f32 / 2.0;
        parts.insert(0, graph(&[[-gap, y, 0.0]], &[])?);
        parts.push(graph(&[[columns as f32, y, 0.0]], &[])?.shift([gap - 1.0, 0.0, 0.0])?);
    }
    Graph::union(parts, true)
}

/// The field of cells that stands in for an endless table.
pub fn boardless(tiling: BoardlessTiling, size: Option<i32>) -> Result<Graph> {
    match tiling {
        BoardlessTiling::Square => rectangle(size.unwrap_or(41), size.unwrap_or(41), None, SiteType::Cell),
        BoardlessTiling::Triangular => tri(LatticeShape::Triangle, size.unwrap_or(41), None, SiteType::Cell),
        BoardlessTiling::Hexagonal => hex(LatticeShape::Hexagon, size.unwrap_or(21), None),
    }
}

/// The circuits of a Surakarta board, each forwards and then backwards, with their names.
///
/// The first runs along row `from`. A vertex appears twice running where the circuit leaves it by a loop.
pub fn surakarta_tracks(board: &Board, loops: Option<i32>, from: i32) -> Result<Vec<(String, Vec<usize>)>> {
    let vertices = board.sites(SiteType::Vertex);
    let (rows, columns) = (vertices.rows().len(), vertices.columns().len());
    let (is_square, room) = match board.basis() {
        Some(Basis::Square) if rows * columns == vertices.len() => (true, rows.min(columns).saturating_sub(2) / 2),
        Some(Basis::Triangular) if rows * (rows + 1) / 2 == vertices.len() => (false, rows.saturating_sub(1) / 2),
        _ => {
            return Err(BoardError::Invalid(
                "a Surakarta board must be a rectangle of squares or a triangle of triangles",
            ));
        }
    };
    let from = dimension("the first row with a loop", 0, from)? as usize;
    let loops = dimension("the number of loops", 0, loops.unwrap_or(room as i32))? as usize;
    if from + loops > rows.min(columns) {
        return Err(BoardError::Invalid("the board has too few rows for that many loops"));
    }
    let mut tracks = Vec::new();
    for depth in from..from + loops {
        let straights = if is_square { square_circuit(rows, columns, depth) } else { triangular_circuit(rows, depth) };
        // Ludii marks the ends of straights by negating their numbers, which leaves vertex 0 unmarked.
        let mark_ends = |run: &Vec<usize>| {
            let marked = run.iter().enumerate().map(|(n, &site)| (site, site != 0 && (n == 0 || n + 1 == run.len())));
            marked.collect::<Vec<_>>()
        };
        let mut circuit: Vec<(usize, bool)> = straights.iter().flat_map(mark_ends).collect();
        for sense in ["F", "B"] {
            let with_loops = cyclic_pairs(&circuit).flat_map(|((site, is_end), (_, next_is_end))| {
                std::iter::repeat_n(site, 1 + usize::from(is_end && next_is_end))
            });
            tracks.push((format!("Track{depth}{sense}"), with_loops.collect()));
            circuit.reverse();
        }
    }
    Ok(tracks)
}

fn square_circuit(rows: usize, columns: usize, depth: usize) -> Vec<Vec<usize>> {
    let row = |row: usize| (0..columns).map(move |column| row * columns + column);
    let column = |column: usize| (0..rows).map(move |row| row * columns + column);
    vec![
        row(depth).collect(),
        column(columns - 1 - depth).collect(),
        row(rows - 1 - depth).rev().collect(),
        column(depth).rev().collect(),
    ]
}

fn triangular_circuit(rows: usize, depth: usize) -> Vec<Vec<usize>> {
    let site = |row: usize, place: usize| row * (2 * rows + 1 - row) / 2 + place;
    let length = rows - depth;
    vec![
        (0..length).map(|place| site(depth, place)).collect(),
        (0..length).map(|row| site(row, length - 1 - row)).collect(),
        (0..length).rev().map(|row| site(row, depth)).collect(),
    ]
}
