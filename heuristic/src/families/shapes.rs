//! How a player's pieces stand to one another, and to the enemy's.

use ludc_board::Relation;
use ludc_compiler::observe::Question;
use ludc_ir::{Expr, Intrinsic, SiteSet, Table, Type};

use crate::design::{Design, belief};
use crate::landscape::places;
use crate::reader::{Kind, Reader};

/// A board with more directions than this is too irregular to count pairs on.
const MOST_DIRECTIONS: usize = 4;
/// Each size of group up to this has a weight of its own.
const SMALL_GROUP: usize = 6;
/// A board's radius is divided into so many steps.
const GRID: f64 = 8.0;

/// What lies beside the pieces, and how many pairs of them stand side by side in each direction.
pub(super) fn contact(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let mut relations = vec![reader.neighbours(Relation::Adjacent), reader.neighbours(Relation::Orthogonal)];
    relations.dedup();
    design.with("own", reader.on_board(player), |design, own| {
        let mut code = Vec::new();
        for (index, neighbours) in relations.iter().enumerate() {
            code.push(design.with("beside", neighbours.lookup_all(&own), |design, beside| {
                let others =
                    [("friends", own.clone()), ("liberties", reader.empty()), ("foes", reader.enemies(player))];
                let term = |(name, sites)| {
                    design.number(player, (name, index), belief(0.0, 0.1), beside.intersect(sites).count())
                };
                Expr::seq(others.map(term))
            }));
        }
        let shifts: Vec<_> = relations[0].shifts().into_iter().filter(|shift| shift.by > 0).collect();
        for (direction, shift) in shifts.iter().enumerate().filter(|_| shifts.len() <= MOST_DIRECTIONS) {
            let pairs = own.intersect(shift.from.clone()).shifted(shift.by).intersect(&own).count();
            code.push(design.number(player, ("pairs", direction), belief(0.0, 0.07), pairs));
        }
        Expr::seq(code)
    })
}

/// What joins pieces into groups, if the rules ask about groups.
fn group_steps(reader: &Reader, player: usize) -> Option<Table<ludc_ir::Relation>> {
    reader.intrinsics(player).into_iter().find_map(|(intrinsic, _)| match intrinsic {
        Intrinsic::Flood(steps) | Intrinsic::Reaches(steps) => Some(steps),
        Intrinsic::GroupSizes(steps) | Intrinsic::LargestGroup(steps) => Some(steps),
        Intrinsic::Connects(goal) => Some(goal.neighbours.clone()),
        _ => None,
    })
}

/// How large a group could become, with the empty sites beside the pieces, and with all the empty sites.
pub(super) fn growth(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let Some(steps) = group_steps(reader, player) else { return Expr::unit() };
    let own = reader.on_board(player);
    let rooms = [steps.lookup_all(&own).intersect(reader.empty()), reader.empty()];
    let term = |(index, room): (usize, Expr)| {
        let largest = Expr::intrinsic(Intrinsic::LargestGroup(steps.clone()), [own.union(room)]);
        design.number(player, ("growth", index), belief(0.0, 0.15), largest)
    };
    Expr::seq(rooms.into_iter().enumerate().map(term))
}

/// The sizes of the groups.
pub(super) fn groups(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let Some(steps) = group_steps(reader, player) else { return Expr::unit() };
    let (largest, total) = (design.local("largest", Type::Int), design.local("total", Type::Int));
    let sizes = Expr::intrinsic(Intrinsic::GroupSizes(steps), [reader.on_board(player)]);
    let each = design.for_each(sizes, |design, size| {
        let term = design.levels(player, ("group", 0), 0.3, SMALL_GROUP, size.clone());
        Expr::seq([largest.set(size.max(largest)), total.increase(size), term])
    });
    let terms = [
        design.number(player, ("largest group", 0), belief(0.0, 0.2), largest.get()),
        design.levels(player, ("stragglers", 0), 0.5, SMALL_GROUP, total.get().minus(largest)),
    ];
    largest.bind(0, total.bind(0, Expr::seq([each].into_iter().chain(terms))))
}

/// How widely the pieces are scattered: the variance of their places.
pub(super) fn spread(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let places = places(reader);
    let axes =
        [0, 1].map(|axis| Table::of_ints("places", places.iter().map(|place| (place[axis] * GRID).round() as i32), 0));
    let [x_sum, y_sum, squares] = ["x", "y", "squares"].map(|name| design.local(name, Type::Int));
    let adding = design.for_each(reader.on_board(player), |_, site| {
        let [x, y] = axes.each_ref().map(|axis| axis.lookup(&site));
        Expr::seq([x_sum.increase(&x), y_sum.increase(&y), squares.increase(x.times(&x).plus(y.times(&y)))])
    });
    let term = design.with("pieces", reader.on_board(player).count().max(1), |design, pieces| {
        let of_centre = x_sum.get().times(x_sum).plus(y_sum.get().times(y_sum));
        let variance = squares.get().times(&pieces).minus(of_centre).times(2).divided_by(pieces.times(&pieces));
        design.number(player, ("spread", 0), belief(0.0, 0.03), variance)
    });
    [x_sum, y_sum, squares].iter().fold(Expr::seq([adding, term]), |code, sum| sum.bind(0, code))
}

/// Who stands near a piece that the player always has exactly one of, such as a king.
pub(super) fn shelter(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let Some(king) = king_of(reader, player) else { return Expr::unit() };
    let near = reader.neighbours(Relation::Adjacent);
    let ring = |site: usize| near.image(&near.0[site]).without(&near.0[site]).without(&SiteSet::from_iter([site]));
    let rings = [near.clone(), Table::of_sets("rings", reader.board.iter().map(ring))];
    let sites = reader.sites_of(design, king).unwrap_or_else(|| {
        let site = design.bound("site", Type::Int);
        site.filter(reader.army(player), reader.top(Question::Piece, &site.get()).equals(king.piece))
    });
    design.for_each(sites, |design, site| {
        let of_ring = |(distance, ring): (usize, &Table<ludc_ir::Relation>)| {
            let [guards, attackers] =
                [reader.army(player), reader.enemies(player)].map(|it| ring.lookup(&site).intersect(it).count());
            let guards = design.number(player, ("guards", distance), belief(0.02, 0.1), guards);
            Expr::seq([guards, design.number(player, ("attackers", distance), belief(-0.08, 0.15), attackers)])
        };
        Expr::seq(rings.iter().enumerate().map(of_ring))
    })
}

fn king_of(reader: &Reader, player: usize) -> Option<Kind> {
    let is_always_one = |kind: &&Kind| {
        reader.census.samples.iter().all(|sample| {
            let on_board = sample.view.sites.iter().filter(|(_, site, _)| reader.board.contains(*site as i64));
            on_board.flat_map(|(.., pile)| pile).filter(|level| level.piece == kind.piece).count() == 1
        })
    };
    reader.kinds.iter().filter(|kind| kind.owner == player).find(is_always_one).copied()
}
