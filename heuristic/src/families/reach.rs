//! How far a player's pieces are from where they need to be, by breadth-first search on whole sets.

use ludc_board::Relation;
use ludc_ir::{Class, Expr, Intrinsic, Op, Shift, Type, Var};

use crate::design::{Design, belief};
use crate::reader::Reader;

/// A player who needs more pieces than this to connect counts as needing so many.
const FURTHEST: usize = 12;
const TERRITORY_STEPS: usize = 4;
const RANGE_SLIDES: usize = 3;
const MOST_LANES: usize = 8;
/// A longer slide counts as two.
const LONGEST_SLIDE: usize = 8;

/// How many more pieces would join the regions that a rule asks the player to connect.
pub(super) fn connection(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let goal = reader.intrinsics(player).into_iter().find_map(|(intrinsic, _)| match intrinsic {
        Intrinsic::Connects(goal) if goal.needed == goal.regions.len() && goal.needed >= 2 => Some(goal),
        _ => None,
    });
    let Some(goal) = goal else { return Expr::unit() };
    let (reached, needed) = (design.local("reached", Type::Sites), design.local("needed", Type::Int));
    let (done, step) = (design.program.vars.add("joined", Type::Unit, Class::Marker), design.bound("step", Type::Int));
    let own = reader.on_board(player);
    let flood = |seeds: Expr| Expr::intrinsic(Intrinsic::Flood(goal.neighbours.clone()), [seeds, own.clone()]);
    let is_joined = Expr::all_of(goal.regions[1..].iter().map(|region| reached.get().intersect(region.clone()).any()));
    let shore = goal.neighbours.lookup_all(reached).union(goal.regions[0].clone()).intersect(reader.empty());
    let grow = Expr::seq([is_joined.then(done.leave()), reached.set(flood(shore.union(reached))), needed.increase(1)]);
    let code = [
        done.block(step.for_range(0, FURTHEST, grow)),
        design.number(player, ("to connect", 0), belief(-0.3, 0.5), needed.get()),
        design.levels(player, ("to connect", 0), 0.5, FURTHEST, needed.get()),
    ];
    reached.bind(flood(own.intersect(goal.regions[0].clone())), needed.bind(0, Expr::seq(code)))
}

/// The empty sites that the player's pieces are fewer steps from than the enemy's.
pub(super) fn territory(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let neighbours = reader.neighbours(Relation::Adjacent);
    race(reader, design, player, ("territory", TERRITORY_STEPS), &|_, from| neighbours.lookup_all(from))
}

/// The same by slides, if all the player's pieces that slide do so along the same straight lanes.
pub(super) fn range(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let mut all_rays = Vec::new();
    reader.turn(player).into_iter().for_each(|turn| {
        turn.moves.visit(&mut |part| match part.op() {
            Op::Intrinsic(Intrinsic::Slide(rays)) if !all_rays.contains(rays) => all_rays.push(rays.clone()),
            _ => {}
        });
    });
    let [rays] = &all_rays[..] else { return Expr::unit() };
    let Some(lanes) = rays.lanes().filter(|lanes| lanes.len() <= MOST_LANES) else { return Expr::unit() };
    let longest = rays.0.iter().flatten().map(Vec::len).max().unwrap_or(0).min(LONGEST_SLIDE);
    design.with("empty", reader.empty(), |design, empty| {
        let slides = |design: &mut Design, from: Var| {
            Expr::union_of(lanes.iter().map(|lane| slid(design, from.get(), &empty, lane, longest)).collect::<Vec<_>>())
        };
        race(reader, design, player, ("range", RANGE_SLIDES), &slides)
    })
}

/// The sites that some pieces can slide to along one lane. Each round doubles how far they have gone (Kogge and Stone).
fn slid(design: &mut Design, from: Expr, empty: &Expr, lane: &Shift, longest: usize) -> Expr {
    let (reached, open) = (design.local("reached", Type::Sites), design.local("open", Type::Sites));
    let further = |distance: i32| {
        let beyond = |sites: Var| sites.get().shifted(lane.by * distance).intersect(open);
        Expr::seq([reached.set(beyond(reached).union(reached)), open.set(beyond(open))])
    };
    let rounds = (0..longest.next_power_of_two().ilog2()).map(|round| further(1 << round));
    let code = Expr::seq(rounds.chain([reached.get()]));
    open.bind(empty.intersect(lane.from.shifted(lane.by)), reached.bind(from.shifted(lane.by).intersect(open), code))
}

/// Spreads the player's pieces and the enemy's over the empty sites, by so many moves. Counts the sites that the player
/// comes to first, and those that both come to at once.
fn race(
    reader: &Reader,
    design: &mut Design,
    player: usize,
    (name, moves): (&'static str, usize),
    moved: &dyn Fn(&mut Design, Var) -> Expr,
) -> Expr {
    // Between two players, one race tells how both stand.
    let is_duel = reader.players() == 2 && reader.has_army(1);
    if is_duel && player == 2 {
        return Expr::unit();
    }
    let [own, other, free] = ["own", "other", "free"].map(|name| design.local(name, Type::Sites));
    let [lead, shared] = ["lead", "shared"].map(|name| design.local(name, Type::Int));
    let lost = if is_duel { other.get().without(own).count() } else { 0.into() };
    let spread = Expr::seq([
        own.set(moved(design, own).intersect(free)),
        other.set(moved(design, other).intersect(free)),
        lead.increase(own.get().without(other).count().minus(lost)),
        shared.increase(own.get().intersect(other).count()),
        free.set(free.get().without(own).without(other)),
    ]);
    let code = Expr::seq([
        design.bound("step", Type::Int).for_range(0, moves, spread),
        design.number(player, (name, 0), belief(0.0, 0.15), lead.get()),
        design.number(player, (name, 1), belief(0.0, 0.04), shared.get()),
    ]);
    let sets = [(own, reader.on_board(player)), (other, reader.enemies(player)), (free, reader.empty())];
    sets.into_iter()
        .chain([(lead, 0.into()), (shared, 0.into())])
        .fold(code, |code, (var, start)| var.bind(start, code))
}
