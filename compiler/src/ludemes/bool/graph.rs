//! Conditions on the figure that the drawn edges make.

use ludc_ir::{Intrinsic, SiteSet, Table};

use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;
use crate::ludemes::range::Range;

const EDGES: Option<SiteType> = Some(SiteType::Edge);

/// Some of the board's edges.
struct Figure {
    edges: Expr,
    ends: Table<ludc_ir::Relation>,
    edges_at: Table<ludc_ir::Relation>,
    touching: Table<ludc_ir::Relation>,
}

impl Figure {
    fn of(cx: &mut Lowering, edges: Expr) -> Self {
        use SiteType::{Edge, Vertex};
        Self {
            edges,
            ends: cx.incidence(Edge, Vertex),
            edges_at: cx.incidence(Vertex, Edge),
            touching: cx.incidence(Edge, Edge),
        }
    }

    /// The edges of a player; for `All`, all that are drawn.
    fn owned_by(cx: &mut Lowering, player: &Expr) -> Self {
        let edges = player.equals(cx.shared()).choose(cx.filled(EDGES), cx.owned_on_top(EDGES, player));
        Self::of(cx, edges.intersect(cx.board(EDGES)))
    }

    /// Several of Ludii's tests take a player's number for that of a piece, and `Neutral` for the piece last drawn.
    fn drawn_with(cx: &mut Lowering, player: &Expr) -> Self {
        let piece = player.equals(0).choose(cx.what(EDGES, &cx.state.last_to.get()).max(1), player);
        Self::of(cx, cx.sites_of_on_top(EDGES, &piece).intersect(cx.board(EDGES)))
    }

    fn with(&self, edges: Expr) -> Self {
        Self { edges, ends: self.ends.clone(), edges_at: self.edges_at.clone(), touching: self.touching.clone() }
    }

    fn at(&self, vertex: &Expr) -> Expr {
        self.edges_at.at(vertex).intersect(&self.edges)
    }

    fn vertices(&self) -> Expr {
        self.ends.around(&self.edges)
    }

    /// The vertices of the edges that meet any of these.
    fn step(&self, vertices: &Expr) -> Expr {
        self.ends.around(self.edges_at.around(vertices).intersect(&self.edges))
    }

    /// The part that is joined to a vertex.
    fn part_at(&self, vertex: &Expr) -> Self {
        self.with(self.touching.flood(self.at(vertex), &self.edges))
    }

    fn has_no_cycle(&self) -> Expr {
        let parts = Expr::intrinsic(Intrinsic::GroupSizes(self.touching.clone()), [self.edges.clone()]).length();
        self.edges.count().plus(parts).equals(self.vertices().count())
    }

    fn vertices_with_more_than(&self, cx: &mut Lowering, edges: i32) -> Expr {
        cx.filter("vertex", self.vertices(), |_, vertex| self.at(vertex).count().greater(edges))
    }
}

/// True when a player's edges close no cycle. A `SpanningTree` also joins every vertex, and a `CaterpillarTree` is one
/// whose every edge touches a single path.
#[ludeme("is Tree", "is SpanningTree", "is CaterpillarTree")]
fn is_tree(cx: &mut Lowering, player: PlayerRef) -> Bool {
    let figure = Figure::drawn_with(cx, &player.index);
    let is_tree = cx.state.last_to.get().differs(-1).and(figure.has_no_cycle());
    let spans = is_tree.and(figure.edges.count().plus(1).equals(cx.board(Some(SiteType::Vertex)).len()));
    match cx.spelling() {
        "is Tree" => is_tree,
        "is SpanningTree" => spans,
        _ => {
            let leaves = figure.vertices().without(figure.vertices_with_more_than(cx, 1));
            let spine = figure.edges.without(figure.edges_at.around(leaves));
            spans.and(cx.bind("spine", spine, |cx, spine| {
                figure.with(spine.clone()).vertices_with_more_than(cx, 2).any().negated()
            }))
        }
    }
}

/// True when a player's edges close no cycle, and the last move was to the vertex that best balances its tree.
#[ludeme("is TreeCentre")]
fn is_tree_centre(cx: &mut Lowering, player: PlayerRef) -> Bool {
    let (all, chosen) = (Figure::owned_by(cx, &player.index), cx.state.last_to.get());
    let is_centre = cx.bind("tree", all.part_at(&chosen).edges, |cx, edges| {
        let tree = all.with(edges.clone());
        let is_balanced = |_: &mut Lowering, vertex: &Expr| {
            let branches =
                Expr::intrinsic(Intrinsic::LargestGroup(tree.touching.clone()), [edges.without(tree.at(vertex))]);
            branches.plus(1).at_most(edges.count().plus(1).divided_by(2))
        };
        // Of two such vertices Ludii takes the one nearer the lowest, and the other only if two walks come out as long.
        let balanced = cx.filter("vertex", tree.vertices(), is_balanced);
        let centre = cx.bind("balanced", balanced, |cx, balanced| {
            let near =
                cx.closure(&tree.vertices().nth(0).single(), |_, newest, _| tree.step(&newest.without(balanced)));
            near.intersect(balanced).nth(0).max(0)
        });
        cx.bind("centre", centre, |cx, centre| {
            let [from_chosen, from_centre] = [&chosen, centre].map(|start| {
                cx.closure(&start.single(), |_, newest, reached| tree.step(newest).without(reached).nth(0).single())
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
    cx: &mut Lowering,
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
    let is_regular = cx.bind("degree", k.equals(0).choose(figure.at(&0.into()).count(), &k), |cx, degree| {
        let is_odd = degree.bit_and(1).equals(1);
        let has_parity =
            odd.unwrap_or(false.into()).choose(&is_odd, even.unwrap_or(false.into()).and(&is_odd).negated());
        has_parity.and(
            cx.exists("vertex", cx.board(Some(SiteType::Vertex)), |_, vertex| {
                figure.at(vertex).count().differs(degree)
            })
            .negated(),
        )
    });
    cx.state.last_to.get().differs(-1).and(is_regular)
}

/// The fewest steps from some sites to a goal, or zero if it is out of reach.
fn steps_to(cx: &mut Lowering, start: Expr, goal: &Expr, step: impl FnOnce(&Expr) -> Expr, most: usize) -> Expr {
    cx.block(|cx, arrived| {
        let search = cx.local("reached", start, |cx, reached| {
            cx.range("steps", 1, most + 1, |_, steps| {
                Expr::seq([
                    reached.set(reached.get().union(step(&reached.get()))),
                    reached.get().intersect(goal).any().then(arrived.break_with(steps)),
                ])
            })
        });
        Expr::seq([search, 0.into()])
    })
}

/// True when a site lies on a path of a player's, or on a cycle, of some length.
///
/// As in Ludii, a range that is not exact asks only that the length be no greater than its end.
#[ludeme("is Path")]
fn is_path(
    cx: &mut Lowering,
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
    let own = cx.owned_on_top(Some(kind), &player.index).intersect(cx.board(Some(kind)));
    let most = cx.board(Some(kind)).len();
    cx.bind_all(
        "path",
        [from.unwrap_or(cx.state.last_to.get()), own, length.min, length.max],
        |cx, [site, own, min, max]| {
            let fits =
                |length: &Expr| length.greater(0).and(length.equals(max).or(min.less(max).and(length.less(max))));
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
                let near = cx.neighbours_in(Direction::Adjacent, Some(kind));
                let (part, ends) = (near.flood(site.single(), own), near.at(site).intersect(&others));
                let shortest = cx.accumulate("shortest", most + 1, |cx, shortest| {
                    cx.each("end", &ends, |cx, end| {
                        let steps = steps_to(
                            cx,
                            end.single(),
                            &ends.without(end.single()),
                            |reached| near.around(reached).intersect(&others),
                            most,
                        );
                        cx.bind("steps", steps, |_, steps| {
                            steps.greater(0).then(shortest.set(shortest.get().min(steps.plus(2))))
                        })
                    })
                });
                cycle = shortest.modulo(most + 1);
                let degree = |member: &Expr| near.at(member).intersect(own).count();
                is_simple = cx.exists("member", &part, |_, member| degree(member).greater(2)).negated().and(cx.exists(
                    "member",
                    &part,
                    |_, member| degree(member).less(2),
                ));
                path = part.count();
            }
            let is_cycle = cx.bind("cycle", cycle, |_, cycle| cycle.greater(2).and(fits(cycle)));
            let is_open = is_simple.and(cx.bind("length", path, |_, length| fits(length)));
            site.at_least(0).and(closed.unwrap_or(false.into()).choose(is_cycle, is_open))
        },
    )
}

/// For each edge, those that cross it.
fn crossings(
    cx: &mut Lowering,
    name: &'static str,
    cross: fn(&ludc_board::Board, usize, usize) -> bool,
) -> Table<ludc_ir::Relation> {
    cx.cached(name, |cx| {
        let edges = cx.board(EDGES);
        cx.count_work(edges.len() * edges.len() / 8);
        let crossing =
            |edge| edges.iter().filter(|&other| other != edge && cross(&cx.equipment.board, edge, other)).collect();
        Table::of_sets(name, edges.iter().map(crossing))
    })
}

/// True when two edges cross or touch, other than at an end that they share.
#[ludeme("is Crossing")]
fn is_crossing(cx: &mut Lowering, edge: Int, other: Int) -> Bool {
    crossings(cx, "touching", ludc_board::Board::edges_cross).at(edge).contains(other)
}

/// A player's edges that cross an edge; with `All`, everybody's.
#[ludeme("sites Crossing")]
fn crossing(cx: &mut Lowering, #[named] at: Int, player: PlayerRef) -> Sites {
    /// How far from both ends of both edges, as a share of their lengths, the crossing must be.
    const MARGIN: f64 = 0.01;
    let table = crossings(cx, "crossing", |board, edge, other| {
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
fn is_angle(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    first: Lazy<Bool>,
    second: Lazy<Bool>,
) -> Bool {
    let (board, spelling) = (cx.board(kind), cx.spelling());
    let partners = cx.cached((spelling, cx.kind(kind)), |cx| {
        cx.count_work(board.len() * board.len() / 8);
        let height = |site| cx.equipment.board.sites(cx.kind(kind)).position(site)[1];
        let fits = |one, other| match spelling {
            "is Acute" => height(other) < height(one),
            "is Right" => height(other) == height(one),
            "is Obtuse" => height(other) > height(one),
            _ => false,
        };
        Table::of_sets(
            "at_angle",
            board.iter().map(|one| (one + 1..board.len()).filter(|&other| fits(one, other)).collect::<SiteSet>()),
        )
    });
    cx.bind("at", at, |cx, at| {
        let [firsts, seconds] = [&first, &second].map(|test| {
            cx.filter("site", Expr::from(board.clone()).without(at.single()), |cx, site| {
                cx.given(&[(Register::Site, site)], test)
            })
        });
        Expr::from(board.clone()).contains(at).and(partners.around(firsts).intersect(seconds).any())
    })
}
