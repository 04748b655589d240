//! Facts about familiar boards, numbered as Ludii 1.3.12 numbers them.

use ludc_board::Direction::{self, *};
use ludc_board::SiteType::{self, Cell, Edge, Vertex};
use ludc_board::generate::*;
use ludc_board::{Addition, Board, BoardError, Graph, Line, Outline, Polygon, Region, Relation};
use ludc_board::{RelativeDirection, Removal, VertexRef};

type Built = Result<Graph, BoardError>;

fn board(graph: Built, kind: SiteType) -> Board {
    Board::new(graph.unwrap(), kind).unwrap()
}

fn cells(size: i32) -> Graph {
    rectangle(size, size, None, Cell).unwrap()
}

/// The numbers of vertices, edges and cells.
#[track_caller]
fn counts(graph: Built) -> [usize; 3] {
    let graph = graph.unwrap();
    [Vertex, Edge, Cell].map(|kind| graph.count(kind))
}

fn box_around(low: f32, high: f32) -> Polygon {
    Polygon::new(&[[low, low], [low, high], [high, high], [high, low]], 0).unwrap()
}

#[test]
fn a_chessboard() {
    let board = board(Ok(cells(8)), Cell);
    let cells = board.sites(Cell);
    assert_eq!((cells.label(0), cells.label(63), cells.find("E2")), ("A1", "H8", Some(12)));
    assert_eq!(cells.position(12), [4.5, 1.5, 0.0]);
    assert_eq!(cells.neighbours(9, Relation::Adjacent), [17, 18, 10, 2, 1, 0, 8, 16]);
    assert_eq!(cells.radials(0, Diagonal), [[0, 9, 18, 27, 36, 45, 54, 63]]);
    assert_eq!(cells.region(Region::Corners), [0, 7, 56, 63]);
    assert_eq!(cells.region(Region::Centre), [27, 28, 35, 36]);
    assert_eq!(cells.side(N), cells.rows()[7]);
    assert!((0..64).all(|cell| cells.phase(cell) == (cell + cell / 8) % 2));
    assert_eq!(cells.distances(0, Relation::Orthogonal)[63], 14);
    assert_eq!(board.incident(Cell, 0, Vertex), [0, 9, 10, 1]);
    assert_eq!(board.num_edges(), Some(4));
    assert!(cells.steps(64, All).is_empty());
}

#[test]
fn lines_pair_opposite_radials() {
    let board = board(Ok(cells(3)), Cell);
    let line = |radial: &[usize], opposite: Option<&[usize]>| Line {
        radial: radial.to_vec(),
        opposite: opposite.map(<[usize]>::to_vec),
    };
    assert_eq!(board.sites(Cell).lines(1, Orthogonal), [line(&[1, 4, 7], None), line(&[1, 2], Some(&[1, 0]))]);
    assert_eq!(board.sites(Cell).lines(4, NE), [line(&[4, 8], Some(&[4, 0]))]);
}

#[test]
fn a_hexagon_has_six_sides_and_distant_diagonals() {
    let board = board(hex(LatticeShape::Hexagon, 3, None), Cell);
    let cells = board.sites(Cell);
    assert_eq!(cells.supported_directions(Relation::Adjacent), [NNE, E, SSE, SSW, W, NNW]);
    assert_eq!(cells.neighbours(9, Relation::Diagonal), [17, 15, 6, 1, 3, 12]);
    assert_eq!(cells.region(Region::Corners), [0, 2, 7, 11, 16, 18]);
    assert_eq!((cells.side(S), cells.side(NE)), (&[0, 1, 2][..], &[11, 15, 18][..]));
    assert_eq!(cells.label(9), "C3");
}

#[test]
fn rotation_keeps_numbers_and_turns_directions() {
    let board = board(cells(3).rotate(90.0), Cell);
    assert_eq!(board.sites(Cell).steps(0, N), [1]);
    assert_eq!(board.sites(Cell).label(0), "C1");
}

#[test]
fn alquerque_has_diagonal_edges_at_every_other_point() {
    let board = board(rectangle(5, 5, Some(Diagonals::Alternating), Vertex), Vertex);
    assert_eq!(board.sites(Vertex).neighbours(6, Relation::Adjacent).len(), 8);
    assert_eq!(board.sites(Vertex).neighbours(7, Relation::Adjacent), [12, 8, 2, 6]);
    assert_eq!(board.sites(Edge).region(Region::Slash).len(), 8);
}

#[test]
fn a_wheel_has_ways_in_and_around() {
    let board = board(concentric_circles(&[1, 4, 4], false, Vertex), Vertex);
    let points = board.sites(Vertex);
    assert_eq!(points.radials(8, In), [[8, 4, 0]]);
    assert_eq!(points.radials(4, CW), [[4, 3, 2, 1]]);
    assert_eq!(points.steps(0, Out), [4, 3, 2, 1]);
}

#[test]
fn a_pyramid_rests_each_point_on_four() {
    let board = board(square(SquareShape::Square, 2, None, true, Vertex), Vertex);
    let points = board.sites(Vertex);
    assert_eq!(points.layers(), [vec![0, 1, 3, 4], vec![2]]);
    assert_eq!(points.steps(2, Downward), [4, 1, 0, 3]);
    assert_eq!(points.steps(0, UNE), [2]);
}

#[test]
fn mancala_stores_come_first_and_last() {
    let board = board(mancala(2, 6, Store::Outer, 2), Vertex);
    assert_eq!(board.sites(Vertex).neighbours(0, Relation::Adjacent), [7, 1]);
    assert_eq!(board.sites(Vertex).region(Region::Right), [13]);
}

#[test]
fn surakarta_circuits_repeat_a_point_at_each_loop() {
    let tracks = surakarta_tracks(&board(rectangle(4, 4, None, Vertex), Vertex), None, 1).unwrap();
    assert_eq!([&tracks[0].0, &tracks[1].0], ["Track1F", "Track1B"]);
    assert_eq!(tracks[0].1, [4, 5, 6, 7, 7, 2, 6, 10, 14, 14, 11, 10, 9, 8, 8, 13, 9, 5, 1, 1]);
    let tracks = surakarta_tracks(&board(tri(LatticeShape::Triangle, 4, None, Vertex), Vertex), None, 1).unwrap();
    assert_eq!(tracks[0].1, [4, 5, 6, 6, 2, 5, 7, 7, 8, 5, 1, 1]);
}

#[test]
fn generators_make_the_sites_that_geometry_says() {
    assert_eq!(counts(hex(LatticeShape::Diamond, 11, None))[2], 121);
    assert_eq!(counts(hex(LatticeShape::Star, 4, None))[2], 121);
    assert_eq!(counts(hex(LatticeShape::Limping, 2, None))[2], 12);
    assert_eq!(counts(tri(LatticeShape::Hexagon, 2, None, Cell)), [19, 42, 24]);
    assert_eq!(counts(square(SquareShape::Diamond, 2, None, false, Cell)), [12, 16, 5]);
    assert_eq!(counts(square_custom(&Outline::Sides(vec![2, 3, 2]), None)), [12, 17, 6]);
    assert_eq!(counts(tiling(Tiling::T488, 2, None)), [24, 28, 5]);
    assert_eq!(counts(tiling(Tiling::T3464, 1, None)), [18, 30, 13]);
    assert_eq!(counts(tiling(Tiling::T33336, 1, None)), [18, 36, 19]);
    assert_eq!(counts(brick(BrickShape::Spiral, 2, None, false)), [16, 20, 5]);
    assert_eq!(counts(quadhex(4, false))[2], 96);
    assert_eq!(counts(quadhex(4, true))[2], 96 + 3 + 1);
    assert_eq!(counts(celtic(2, 2)), [16, 28, 13]);
    assert_eq!(counts(concentric_polygons(4, 3, Joins::default(), Vertex)), [24, 32, 0]);
    assert_eq!(counts(target(3, Cell)), [24, 24, 3]);
    assert_eq!(counts(wedge(3, 3)), [7, 10, 0]);
    assert_eq!(counts(spiral(5, 88, true)), [88, 87, 0]);
    assert_eq!(counts(repeat(2, 2, [[1.0, 0.0], [0.0, 1.0]], &[box_around(0.0, 1.0)])), [9, 12, 4]);
}

#[test]
fn operators_make_the_sites_that_geometry_says() {
    let pair = || vec![cells(2), cells(2).shift([1.0, 0.0, 0.0]).unwrap()];
    assert_eq!(counts(Graph::merge(pair(), false)), [12, 17, 6]);
    assert_eq!(counts(Graph::union(pair(), false)), [18, 24, 8]);
    assert_eq!(counts(Graph::intersect(pair())), [6, 7, 2]);
    assert_eq!(counts(cells(3).dual()), [9, 12, 4]);
    assert_eq!(counts(cells(1).layers(2)), [8, 12, 2]);
    assert_eq!(counts(cells(1).subdivide(1, Cell)), [5, 8, 4]);
    assert_eq!(counts(cells(1).complete(true)), [4, 6, 1]);
    assert_eq!(counts(regular(5, true, Vertex).unwrap().split_crossings()), [10, 15, 6]);
    assert_eq!(counts(cells(3).keep(&box_around(0.0, 2.0))), [9, 12, 4]);
    assert_eq!(counts(cells(3).clip(&box_around(0.0, 1.0))), [12, 16, 5]);
    assert_eq!(counts(cells(4).hole(&box_around(1.0, 3.0))), [25, 36, 12]);
}

#[test]
fn removing_a_corner_cell_leaves_its_vertex_until_trimmed() {
    let removed = || cells(3).remove(&Removal { cells: vec![0, 99], ..Removal::default() });
    assert_eq!(counts(removed()), [16, 22, 8]);
    assert_eq!(counts(removed().unwrap().trim()), [15, 22, 8]);
    assert_eq!(board(removed(), Cell).sites(Cell).label(0), "B1");
}

#[test]
fn an_added_edge_can_name_a_vertex_added_with_it() {
    let edges = vec![[VertexRef::Number(1), VertexRef::Number(4)]];
    let graph = cells(1).extend(&Addition { vertices: vec![[2.0, 0.0, 0.0]], edges, ..Addition::default() });
    assert_eq!(board(graph, Vertex).sites(Vertex).radials(0, E), [[0, 1, 4]]);
}

#[test]
fn relative_directions_follow_the_facing() {
    use RelativeDirection::*;
    let eight = [N, NE, E, SE, S, SW, W, NW];
    assert_eq!(Forwards.resolve(S, &eight), [SE, S, SW]);
    assert_eq!(Leftwards.resolve(N, &eight), [NW, W, SW]);
    assert_eq!((FL.resolve(N, &eight), BL.resolve(N, &eight)), (vec![NW], vec![SE]));
    assert_eq!(Rightward.resolve(E, &eight), [S]);
    assert_eq!(FR.resolve(N, &[]), []);
    assert_eq!([UNE, CW, NNW].map(Direction::opposite), [DSW, CCW, SSE]);
    assert_eq!(Direction::from_name("OffDiagonal"), Some(OffDiagonal));
}

#[test]
fn bad_boards_are_explained() {
    let message = |graph: Built| graph.unwrap_err().to_string();
    assert_eq!(message(rectangle(0, 3, None, Cell)), "the size of a board must be between 1 and 1000, but is 0");
    assert_eq!(message(rectangle(999, 999, None, Cell)), "the board is too large: it may have at most 10000 vertices");
    assert_eq!(cells(2).scale([f32::NAN; 3]).unwrap_err(), BoardError::Coordinate);
    assert_eq!(Board::new(wedge(3, 3).unwrap(), Cell).unwrap_err(), BoardError::NoSites(Cell));
}

#[test]
fn a_quadhex_board_orders_the_corners_of_its_cells_and_the_ends_of_its_rim() {
    let first_corners = |board: &Board| -> Vec<usize> {
        (0..board.sites(Cell).len()).map(|cell| board.cell_corners(cell)[0]).collect()
    };
    let [kites, thirds] = [false, true].map(|thirds| board(quadhex(2, thirds), Cell));
    assert_eq!(
        first_corners(&kites),
        [7, 8, 10, 10, 13, 14, 18, 18, 13, 14, 17, 18, 18, 19, 22, 23, 18, 18, 22, 29, 26, 26, 28, 29]
    );
    assert_eq!([0, 1, 2, 3].map(|edge| kites.edge_ends(edge)), [[1, 0], [2, 1], [3, 2], [4, 3]]);
    assert_eq!(first_corners(&thirds)[..10], [0, 4, 1, 3, 5, 6, 7, 8, 9, 11]);
}
