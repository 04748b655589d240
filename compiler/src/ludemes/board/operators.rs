//! The ludemes that make one graph out of others.

use ludc_board::{Addition, Graph, Polygon, Removal, VertexRef};

use super::{Drawing, Outcome, Poly, ends, played_on, positions};
use crate::ludemes::prelude::*;

/// Lists of vertices, each given by its coordinates or by its number.
type VertexLists = Either<Vec<Vec<Vec<Float>>>, Vec<Vec<Dim>>>;

fn vertex_lists(lists: Option<VertexLists>) -> Outcome<Vec<Vec<VertexRef>>> {
    match lists {
        None => Ok(Vec::new()),
        Some(Either::Left(lists)) => {
            lists.iter().map(|points| Ok(positions(points)?.into_iter().map(VertexRef::At).collect())).collect()
        }
        Some(Either::Right(lists)) => {
            Ok(lists.into_iter().map(|numbers| numbers.into_iter().map(VertexRef::Number).collect()).collect())
        }
    }
}

/// As in Ludii, an edge given by more or fewer than two vertices is passed over.
fn edge_list(lists: Option<VertexLists>) -> Outcome<Vec<[VertexRef; 2]>> {
    Ok(vertex_lists(lists)?.into_iter().filter_map(|edge| edge.try_into().ok()).collect())
}

/// Adds vertices, edges and cells to a graph. They are numbered after those that it has.
///
/// ```lud
/// (add (square 3) edges:{{0 5}})
/// ```
#[ludeme("add")]
fn add(
    cx: &Lowering,
    graph: Option<Drawing>,
    #[named] vertices: Option<Vec<Vec<Float>>>,
    #[named] edges: Option<VertexLists>,
    #[named] edges_curved: Option<Vec<Vec<Vec<Float>>>>,
    #[named] cells: Option<VertexLists>,
    /// Whether to join each new vertex to those near it.
    #[named]
    connect: Option<bool>,
) -> Drawing {
    graph.unwrap_or(Drawing(Some(Graph::default()))).change(cx, |graph| {
        graph.extend(&Addition {
            vertices: positions(&vertices.unwrap_or_default())?,
            edges: edge_list(edges)?,
            curved_edges: edges_curved.iter().flatten().map(|edge| ends(&positions(edge)?)).collect::<Outcome<_>>()?,
            cells: vertex_lists(cells)?,
            connect: connect.unwrap_or(false),
        })
    })
}

/// Removes cells, edges and vertices from a graph, by number or by place. The rest keep their order.
///
/// ```lud
/// (remove (square 5) cells:{0 4 20 24})
/// ```
#[ludeme("remove")]
fn remove(
    cx: &Lowering,
    graph: Drawing,
    #[named] cells: Option<Either<Vec<Dim>, Vec<Vec<Vec<Float>>>>>,
    #[named] edges: Option<VertexLists>,
    #[named] vertices: Option<Either<Vec<Dim>, Vec<Vec<Float>>>>,
    /// Whether the sides of a removed cell go too, where no cell is left beside them.
    #[named]
    trim_edges: Option<bool>,
) -> Drawing {
    graph.change(cx, |graph| {
        let mut removal =
            Removal { edges: edge_list(edges)?, keep_edges: trim_edges == Some(false), ..Removal::default() };
        match cells {
            Some(Either::Left(numbers)) => removal.cells = numbers,
            Some(Either::Right(cells)) => {
                removal.cells_at = cells.iter().map(|cell| positions(cell)).collect::<Outcome<_>>()?
            }
            None => {}
        }
        match vertices {
            Some(Either::Left(numbers)) => removal.vertices = numbers,
            Some(Either::Right(points)) => removal.vertices_at = positions(&points)?,
            None => {}
        }
        graph.remove(&removal)
    })
}

fn cut(cx: &Lowering, graph: Drawing, area: Poly, how: fn(Graph, &Polygon) -> Outcome<Graph>) -> Drawing {
    area.0.map_or(Drawing(None), |area| graph.change(cx, |graph| how(graph, &area)))
}

/// Removes the vertices inside a polygon, and what touches them.
#[ludeme("remove")]
fn remove_inside(cx: &Lowering, graph: Drawing, area: Poly, #[named] _trim_edges: Option<bool>) -> Drawing {
    cut(cx, graph, area, Graph::remove_inside)
}

/// Keeps only what is inside a polygon.
#[ludeme("keep")]
fn keep(cx: &Lowering, graph: Drawing, area: Poly) -> Drawing {
    cut(cx, graph, area, Graph::keep)
}

/// Cuts away the vertices inside a polygon, and finds the cells afresh.
#[ludeme("clip")]
fn clip(cx: &Lowering, graph: Drawing, area: Poly) -> Drawing {
    cut(cx, graph, area, Graph::clip)
}

/// Removes the cells whose middles are inside a polygon.
#[ludeme("hole")]
fn hole(cx: &Lowering, graph: Drawing, area: Poly) -> Drawing {
    cut(cx, graph, area, Graph::hole)
}

fn combine(cx: &Lowering, parts: Vec<Drawing>, connect: Option<bool>) -> Drawing {
    let Some(parts) = parts.into_iter().map(|part| part.0).collect() else { return Drawing(None) };
    let graph = match cx.calls.spelling() {
        "merge" => Graph::merge(parts, connect.unwrap_or(false)),
        "union" => Graph::union(parts, connect.unwrap_or(false)),
        _ => Graph::intersect(parts),
    };
    Drawing::new(cx, graph)
}

/// Puts two graphs together. `merge` fuses the vertices and edges that coincide, and `union` keeps them apart.
///
/// ```lud
/// (merge (rectangle 3 7) (shift 2 -2 (rectangle 7 3)))
/// ```
#[ludeme("merge", "union")]
fn join_two(
    cx: &Lowering,
    first: Drawing,
    second: Drawing,
    /// Whether to join vertices that lie close together.
    #[named]
    connect: Option<bool>,
) -> Drawing {
    combine(cx, vec![first, second], connect)
}

/// Puts a list of graphs together.
#[ludeme("merge", "union")]
fn join_all(cx: &Lowering, parts: Vec<Drawing>, #[named] connect: Option<bool>) -> Drawing {
    combine(cx, parts, connect)
}

/// The vertices and edges that two graphs share.
#[ludeme("intersect")]
fn intersect_two(cx: &Lowering, first: Drawing, second: Drawing) -> Drawing {
    combine(cx, vec![first, second], None)
}

/// The vertices and edges that all the graphs share.
#[ludeme("intersect")]
fn intersect_all(cx: &Lowering, parts: Vec<Drawing>) -> Drawing {
    combine(cx, parts, None)
}

/// Stacks copies of a graph, and joins each vertex to the one above it.
#[ludeme("layers")]
fn layers(cx: &Lowering, count: Dim, graph: Drawing) -> Drawing {
    graph.change(cx, |graph| graph.layers(count))
}

/// The graph that has a vertex for each cell, and an edge wherever two cells share one.
#[ludeme("dual")]
fn dual(cx: &Lowering, graph: Drawing) -> Drawing {
    graph.change(cx, Graph::dual)
}

/// Finds a graph's cells afresh.
#[ludeme("makeFaces")]
fn make_faces(cx: &Lowering, graph: Drawing) -> Drawing {
    graph.change(cx, Graph::make_faces)
}

/// Removes the edges that dangle, and the vertices that have no edge.
#[ludeme("trim")]
fn trim(cx: &Lowering, graph: Drawing) -> Drawing {
    graph.change(cx, Graph::trim)
}

/// Puts a vertex wherever two edges cross.
#[ludeme("splitCrossings")]
fn split_crossings(cx: &Lowering, graph: Drawing) -> Drawing {
    graph.change(cx, Graph::split_crossings)
}

/// Joins every two vertices: of the whole graph, or of each cell.
#[ludeme("complete")]
fn complete(cx: &Lowering, graph: Drawing, #[named] each_cell: Option<bool>) -> Drawing {
    graph.change(cx, |graph| graph.complete(each_cell.unwrap_or(false)))
}

/// Joins the middle of each cell to its corners.
#[ludeme("subdivide")]
fn subdivide(
    cx: &Lowering,
    graph: Drawing,
    /// Cells with fewer sides are left whole.
    #[named]
    min: Option<Dim>,
) -> Drawing {
    let kind = played_on(cx);
    graph.change(cx, |graph| graph.subdivide(min.unwrap_or(1), kind))
}

/// Moves a graph.
#[ludeme("shift")]
fn shift(cx: &Lowering, x: Float, y: Float, z: Option<Float>, graph: Drawing) -> Drawing {
    graph.change(cx, |graph| graph.shift([x, y, z.unwrap_or(0.0)].map(|offset| offset as f32)))
}

/// Stretches a graph from the origin: by `x` both ways, unless `y` is given.
#[ludeme("scale")]
fn scale(cx: &Lowering, x: Float, y: Option<Float>, z: Option<Float>, graph: Drawing) -> Drawing {
    graph.change(cx, |graph| graph.scale([x, y.unwrap_or(x), z.unwrap_or(1.0)].map(|factor| factor as f32)))
}

/// Turns a graph anticlockwise about its middle. Sites keep their numbers.
///
/// ```lud
/// (rotate 90 (hex 5))
/// ```
#[ludeme("rotate")]
fn rotate(cx: &Lowering, degrees: Float, graph: Drawing) -> Drawing {
    graph.change(cx, |graph| graph.rotate(degrees as f32))
}

/// Slants a graph to the right, by so much for each unit of height.
#[ludeme("skew")]
fn skew(cx: &Lowering, amount: Float, graph: Drawing) -> Drawing {
    graph.change(cx, |graph| graph.skew(amount as f32))
}

/// Numbers sites from the bottom row up and from left to right: those of the kinds named, or else all.
#[ludeme("renumber")]
fn renumber(
    cx: &Lowering,
    first: Option<SiteType>,
    second: Option<SiteType>,
    third: Option<SiteType>,
    graph: Drawing,
) -> Drawing {
    let kinds: Vec<SiteType> = [first, second, third].into_iter().flatten().collect();
    graph.change(cx, |graph| graph.renumber(&kinds))
}

/// The graph as it is. Coordinates are always worked out last, so Ludii does nothing here either.
#[ludeme("recoordinate")]
fn recoordinate(
    _first: Option<SiteType>,
    _second: Option<SiteType>,
    _third: Option<SiteType>,
    graph: Drawing,
) -> Drawing {
    graph
}
