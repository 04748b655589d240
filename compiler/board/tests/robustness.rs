//! However senseless a description, it gives an error or a board whose every fact can be asked for.

use ludc_board::generate::*;
use ludc_board::{Board, BoardError, Direction, Graph, Outline, Polygon, Region, Relation, Removal, SiteType};

const SIZES: [i32; 8] = [i32::MIN, -2, 0, 1, 2, 3, 1001, i32::MAX];

fn ask_everything(graph: Result<Graph, BoardError>) {
    let Ok(board) = graph.and_then(|graph| Board::new(graph, SiteType::Vertex)) else { return };
    for &kind in SiteType::VALUES {
        let sites = board.sites(kind);
        assert!(Region::VALUES.iter().flat_map(|&region| sites.region(region)).all(|&site| site < sites.len()));
        for site in 0..sites.len() {
            assert!(sites.find(sites.label(site)).is_some() && sites.phase(site) <= 4);
            for direction in [Direction::All, Direction::Rotational, Direction::N] {
                assert!(sites.lines(site, direction).iter().all(|line| line.radial[0] == site));
            }
            assert!(board.incident(kind, site, SiteType::Edge).iter().all(|&e| e < board.sites(SiteType::Edge).len()));
        }
        assert!(sites.supported_directions(Relation::All).iter().all(|heading| heading.is_facing()));
    }
    _ = surakarta_tracks(&board, None, 1);
}

#[test]
fn any_sizes() {
    for (a, b) in SIZES.into_iter().flat_map(|a| SIZES.map(|b| (a, b))) {
        let outline = Outline::Sides(vec![a, b]);
        for &shape in LatticeShape::VALUES {
            ask_everything(hex(shape, a, Some(b)));
            ask_everything(tri(shape, a, Some(b), SiteType::Vertex));
        }
        for &kind in Tiling::VALUES {
            ask_everything(tiling(kind, a, Some(b)));
            ask_everything(tiling_custom(kind, &outline));
        }
        BrickShape::VALUES.iter().for_each(|&shape| ask_everything(brick(shape, a, Some(b), true)));
        for &kind in SiteType::VALUES {
            ask_everything(concentric_circles(&[a, b], true, kind));
            ask_everything(concentric_polygons(a, b, Joins::default(), kind));
            ask_everything(rectangle(a, b, Some(Diagonals::Radiating), kind));
            ask_everything(regular(a, b > 0, kind));
        }
        let others = [wedge(a, b), spiral(a, b, true), celtic(a, b), quadhex(a, b > 0), mancala(a, b, Store::Outer, 2)];
        let custom =
            [hex_custom(&outline), tri_custom(&outline), celtic_custom(&outline), square_custom(&outline, None)];
        others.into_iter().chain(custom).for_each(ask_everything);
    }
}

#[test]
fn the_largest_sizes_are_refused() {
    let huge = Outline::Sides(vec![400; 4]);
    let graphs = [
        hex(LatticeShape::Star, 1000, None),
        square(SquareShape::Diamond, 1000, None, false, SiteType::Cell),
        square_custom(&huge, None),
        brick(BrickShape::Prism, 1000, None, false),
        quadhex(1000, true),
        rectangle(50, 50, None, SiteType::Cell).and_then(|graph| graph.layers(1000)),
        rectangle(50, 50, None, SiteType::Cell).and_then(|graph| graph.complete(false)),
    ];
    for graph in graphs {
        assert!(matches!(graph, Err(BoardError::TooLarge { .. })));
    }
}

/// Small graphs with loops, crossings and vertices in the same place, put through chains of operators.
#[test]
fn any_tangle() {
    let mut seed = 1_u64;
    let mut below = move |bound: i32| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as i32 % bound
    };
    let area = Polygon::new(&[[0.0, 0.0], [0.0, 2.0], [2.0, 1.0]], 0).unwrap();
    for _ in 0..1000 {
        let vertices: Vec<_> =
            (0..below(9)).map(|_| [below(4) as f32, below(4) as f32, (below(9) / 8) as f32]).collect();
        let edges: Vec<_> = (0..below(16)).map(|_| [below(8), below(8)]).collect();
        let mut result = graph(&vertices, &edges);
        for _ in 0..3 {
            result = result.and_then(|graph| match below(12) {
                0 => graph.dual(),
                1 => graph.split_crossings(),
                2 => graph.subdivide(below(5), SiteType::Cell),
                3 => graph.complete(true),
                4 => graph.trim(),
                5 => graph.scale([below(3) as f32 - 1.0, 1.0, 1.0]),
                6 => graph.hole(&area),
                7 => graph.clip(&area),
                8 => graph.layers(2),
                9 => Graph::merge(vec![graph.clone(), graph.rotate(90.0)?], true),
                10 => Graph::union(vec![concentric_circles(&[1, 3], false, SiteType::Vertex)?, graph], false),
                _ => graph.remove(&Removal { cells: vec![below(3)], vertices: vec![below(4)], ..Removal::default() }),
            });
        }
        ask_everything(result);
    }
}
