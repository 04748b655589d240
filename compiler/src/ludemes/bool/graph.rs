//! Conditions on the figure that the drawn edges make.

use std::cmp::Ordering;

use ludc_ir::Table;

use crate::code::Range;
use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;

const EDGES: Option<SiteType> = Some(SiteType::Edge);

/// Some of the board's edges.
struct Figure {
    edges: Sites,
    ends: Table<ludc_ir::Relation>,
    edges_at: Table<ludc_ir::Relation>,
    touching: Table<ludc_ir::Relation>,
}

impl Figure {
    fn of(cx: &Lowering, edges: Sites) -> Self {
        use SiteType::{Edge, Vertex};
        Self {
            edges,
            ends: cx.tables.incidence(Edge, Vertex),
            edges_at: cx.tables.incidence(Vertex, Edge),
            touching: cx.tables.incidence(Edge, Edge),
        }
    }

    /// The edges of a player; for `All`, all that are drawn.
    fn owned_by(cx: &Lowering, player: &Int) -> Self {
        let edges =
            player.equals(cx.equipment.shared()).choose(cx.pieces.filled(EDGES), cx.pieces.owned_on_top(EDGES, player));
        Self::of(cx, edges.intersect(cx.equipment.whole_board(EDGES)))
    }

    /// Several of Ludii's tests take a player's number for that of a piece, and `Neutral` for the piece last drawn.
    fn drawn_with(cx: &Lowering, player: &Int) -> Self {
        let piece = player.equals(0).choose(cx.pieces.what(EDGES, &cx.state.last_to.get()).max(1), player);
        Self::of(cx, cx.pieces.sites_of_on_top(EDGES, &piece).intersect(cx.equipment.whole_board(EDGES)))
    }

    fn with(&self, edges: Sites) -> Self {
        Self { edges, ends: self.ends.clone(), edges_at: self.edges_at.clone(), touching: self.touching.clone() }
    }

    fn at(&self, vertex: &Int) -> Sites {
        self.edges_at.at(vertex).intersect(&self.edges)
    }

    fn vertices(&self) -> Sites {
        self.ends.around(&self.edges)
    }

    /// The vertices of the edges that meet any of these.
    fn step(&self, vertices: &Sites) -> Sites {
        self.ends.around(self.edges_at.around(vertices).intersect(&self.edges))
    }

    /// The part that is joined to a vertex.
    fn part_at(&self, vertex: &Int) -> Self {
        self.with(self.touching.flood(self.at(vertex), &self.edges))
    }

    fn has_no_cycle(&self) -> Bool {
        let parts = self.touching.group_sizes(&self.edges).length();
        self.edges.count().plus(parts).equals(self.vertices().count())
    }

    fn vertices_with_more_than(&self, cx: &Lowering, edges: i32) -> Sites {
        cx.code.filter("vertex", self.vertices(), |vertex| self.at(vertex).count().greater(edges))
    }
}

/// True when a player's edges close no cycle. A `SpanningTree` also joins every vertex, and a `CaterpillarTree` is one
/// whose every edge touches a single path.
#[ludeme("is Tree", "is SpanningTree", "is CaterpillarTree")]
fn is_tree(cx: &Lowering, player: PlayerRef) -> Bool {
    let figure = Figure::drawn_with(cx, &player.index);
    let is_tree = cx.state.last_to.get().differs(-1).and(figure.has_no_cycle());
    let spans =
        is_tree.and(figure.edges.count().plus(1).equals(cx.equipment.whole_board(Some(SiteType::Vertex)).len()));
    match cx.calls.spelling() {
        "is Tree" => is_tree,
        "is SpanningTree" => spans,
        _ => {
            let leaves = figure.vertices().without(figure.vertices_with_more_than(cx, 1));
            let spine = figure.edges.without(figure.edges_at.around(leaves));
            spans.and(cx.code.bind("spine", spine, |spine| {
                figure.with(spine.clone()).vertices_with_more_than(cx, 2).any().negated()
            }))
        }
    }
}

/// True when a player's edges close no cycle, and the last move was to the vertex that best balances its tree.
#[ludeme("is TreeCentre")]
fn is_tree_centre(cx: &Lowering, player: PlayerRef) -> Bool {
    let (all, chosen) = (Figure::owned_by(cx, &player.index), cx.state.last_to.get());
    let is_centre = cx.code.bind("tree", all.part_at(&chosen).edges, |edges| {
        let tree = all.with(edges.clone());
        let is_balanced = |vertex: &Int| {
            let branches = tree.touching.largest_group(&edges.without(tree.at(vertex)));
            branches.plus(1).at_most(edges.count().plus(1).divided_by(2))
        };
        // Of two such vertices Ludii takes the one nearer the lowest, and the other only if two walks come out as long.
        let balanced = cx.code.filter("vertex", tree.vertices(), is_balanced);
        let centre = cx.code.bind("balanced", balanced, |balanced| {
            let near =
                cx.code.closure(&tree.vertices().nth(0).single(), |newest, _| tree.step(&newest.without(balanced)));
            near.intersect(balanced).nth(0).max(0)
        });
        cx.code.bind("centre", centre, |centre| {
            let [from_chosen, from_centre] = [&chosen, centre].map(|start| {
                cx.code
                    .closure(&start.single(), |newest, reached| tree.step(newest).without(reached).nth(0).single())
                    .count()
            });
            let are_leaves = all.at(centre).count().equals(1).and(all.at(&chosen).count().equals(1));
            chosen.equals(centre).or(are_leaves).or(tree
                .at(centre)
                .intersect(tree.at(&chosen))
                .any()
                .and(from_chosen.equals(from_centre)))
        })
    });
    all.has_no_cycle().and(is_centre)
}

/// True when the same number of a player's edges meet at every vertex.
#[ludeme("is RegularGraph")]
fn is_regular(
    cx: &Lowering,
    player: PlayerRef,
    /// That number, unless it is zero.
    #[named]
    k: Option<Int>,
    /// Whether it must be odd.
    #[named]
    odd: Option<Bool>,
    /// Whether it must be even.
    #[named]
    even: Option<Bool>,
) -> Bool {
    let (figure, k) = (Figure::drawn_with(cx, &player.index), k.unwrap_or(0.into()));
    let is_regular = cx.code.bind("degree", k.equals(0).choose(figure.at(&0.into()).count(), &k), |degree| {
        let is_odd = degree.bit_and(1).equals(1);
        let has_parity =
            odd.unwrap_or(false.into()).choose(&is_odd, even.unwrap_or(false.into()).and(&is_odd).negated());
        has_parity.and(
            cx.code
                .exists("vertex", cx.equipment.whole_board(Some(SiteType::Vertex)), |vertex| {
                    figure.at(vertex).count().differs(degree)
                })
                .negated(),
        )
    });
    cx.state.last_to.get().differs(-1).and(is_regular)
}

/// The fewest steps from some sites to a goal, or zero if it is out of reach.
fn steps_to(cx: &Lowering, start: Sites, goal: &Sites, step: impl FnOnce(&Sites) -> Sites, most: usize) -> Int {
    cx.code.block(|arrived| {
        let search = cx.code.local("reached", start, |reached| {
            cx.code.range("steps", 1, most + 1, |steps| {
                seq([
                    reached.set(reached.get().union(step(&reached.get()))),
                    reached.get().intersect(goal).any().then(arrived.break_with(steps)),
                ])
            })
        });
        search.giving(0)
    })
}

/// True when a site lies on a path of a player's, or on a cycle, of some length.
///
/// As in Ludii, a range that is not exact asks only that the length be no greater than its end.
#[ludeme("is Path")]
fn is_path(
    cx: &Lowering,
    kind: SiteType,
    /// `(last To)` if left out.
    #[named]
    from: Option<Int>,
    player: PlayerRef,
    #[named] length: Range,
    /// Whether to look for a cycle.
    #[named]
    closed: Option<Bool>,
) -> Bool {
    let own = cx.pieces.owned_on_top(Some(kind), &player.index).intersect(cx.equipment.whole_board(Some(kind)));
    cx.code.bind("path", from.unwrap_or(cx.state.last_to.get()), |site| {
        cx.code.bind("path", own, |own| {
            cx.code.bind_all("path", [length.min, length.max], |[min, max]| {
                has_path(cx, kind, site, own, [min, max], &closed.unwrap_or(false.into()))
            })
        })
    })
}

/// Whether `site` lies on a path or a cycle of `own`, whose length fits the range.
fn has_path(cx: &Lowering, kind: SiteType, site: &Int, own: &Sites, [min, max]: [&Int; 2], is_closed: &Bool) -> Bool {
    let most = cx.equipment.whole_board(Some(kind)).len();
    let fits = |length: &Int| length.greater(0).and(length.equals(max).or(min.less(max).and(length.less(max))));
    let others = own.without(site.single());
    let (cycle, is_simple, path);
    if kind == SiteType::Edge {
        let (figure, rest) = (Figure::of(cx, own.clone()), Figure::of(cx, others));
        let [one, other] = [0, 1].map(|end| figure.ends.at(site).nth(end));
        let part = figure.part_at(&one);
        cycle = steps_to(cx, one.single(), &other.single(), |reached| rest.step(reached), most).plus(1);
        is_simple = part.has_no_cycle().and(part.vertices_with_more_than(cx, 2).any().negated());
        path = part.edges.count();
    } else {
        let near = cx.tables.neighbours_in(Direction::Adjacent, Some(kind));
        let (part, ends) = (near.flood(site.single(), own), near.at(site).intersect(&others));
        let shortest = cx.code.accumulate("shortest", Int::from(most + 1), |shortest| {
            cx.code.each("end", &ends, |end| {
                let steps = steps_to(
                    cx,
                    end.single(),
                    &ends.without(end.single()),
                    |reached| near.around(reached).intersect(&others),
                    most,
                );
                cx.code.bind("steps", steps, |steps| {
                    steps.greater(0).then(shortest.set(shortest.get().min(steps.plus(2))))
                })
            })
        });
        cycle = shortest.modulo(most + 1);
        let degree = |member: &Int| near.at(member).intersect(own).count();
        is_simple = cx.code.exists("member", &part, |member| degree(member).greater(2)).negated().and(cx.code.exists(
            "member",
            &part,
            |member| degree(member).less(2),
        ));
        path = part.count();
    }
    let is_cycle = cx.code.bind("cycle", cycle, |cycle| cycle.greater(2).and(fits(cycle)));
    let is_open = is_simple.and(cx.code.bind("length", path, |length| fits(length)));
    site.at_least(0).and(is_closed.choose(is_cycle, is_open))
}

/// True when two edges cross or touch, other than at an end that they share.
#[ludeme("is Crossing")]
fn is_crossing(tables: &Tables, edge: Int, other: Int) -> Bool {
    tables.crossings("touching", ludc_board::Board::edges_cross).at(edge).contains(other)
}

/// A player's edges that cross an edge; with `All`, everybody's.
#[ludeme("sites Crossing")]
fn crossing(cx: &Lowering, #[named] at: Int, player: PlayerRef) -> Sites {
    /// How far from both ends of both edges, as a share of their lengths, the crossing must be.
    const MARGIN: f64 = 0.01;
    let table = cx.tables.crossings("crossing", |board, edge, other| {
        let [[a, b], [c, d]] =
            [edge, other].map(|edge| board.edge_ends(edge).map(|end| board.sites(SiteType::Vertex).position(end)));
        let cross = |p: [f64; 3], q: [f64; 3], r: [f64; 3], s: [f64; 3]| {
            (q[0] - p[0]) * (s[1] - r[1]) - (q[1] - p[1]) * (s[0] - r[0])
        };
        let area = cross(c, d, a, b);
        area.abs() >= 1e-7
            && [cross(c, d, a, c), cross(a, b, a, c)].iter().all(|part| (part / area - 0.5).abs() < 0.5 - MARGIN)
    });
    table.at(at).intersect(Figure::owned_by(cx, &player.index).edges)
}

/// True when two other sites pass two tests, each as `(site)`, and lie at some angle.
///
/// Ludii measures the line from the lower-numbered site to the higher against south, and leaves `at:` out of it. So
/// no angle is `Reflex`.
#[ludeme("is Acute", "is Right", "is Obtuse", "is Reflex")]
fn is_angle(cx: &Lowering, kind: Option<SiteType>, #[named] at: Int, first: Lazy<Bool>, second: Lazy<Bool>) -> Bool {
    let board = cx.equipment.whole_board(kind);
    let order = match cx.calls.spelling() {
        "is Acute" => Some(Ordering::Less),
        "is Right" => Some(Ordering::Equal),
        "is Obtuse" => Some(Ordering::Greater),
        _ => None,
    };
    let partners = cx.tables.at_height(order, kind);
    cx.code.bind("at", at, |at| {
        let [firsts, seconds] = [&first, &second].map(|test| {
            cx.code.filter("site", Sites::from(board.clone()).without(at.single()), |site| {
                cx.given(&[(Register::Site, site)], test)
            })
        });
        Sites::from(board.clone()).contains(at).and(partners.around(firsts).intersect(seconds).any())
    })
}
