//! How far a player's pieces are from where they need to be, by breadth-first search on whole sets.

use ludc_board::Relation;
use ludc_ir::{Class, Expr, Intrinsic, Type};

use crate::design::{Design, belief};
use crate::reader::Reader;

/// A player who needs more pieces than this to connect counts as needing so many.
const FURTHEST: usize = 12;
const TERRITORY_STEPS: usize = 4;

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

/// The empty sites that the player's pieces are nearer to than the enemy's.
pub(super) fn territory(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let neighbours = reader.neighbours(Relation::Adjacent);
    let [own, other, free] = ["own", "other", "free"].map(|name| design.local(name, Type::Sites));
    let (won, step) = (design.local("won", Type::Int), design.bound("step", Type::Int));
    let spread = Expr::seq([
        own.set(neighbours.lookup_all(own).intersect(free)),
        other.set(neighbours.lookup_all(other).intersect(free)),
        won.increase(own.get().without(other).count()),
        free.set(free.get().without(own).without(other)),
    ]);
    let term = design.number(player, ("territory", 0), belief(0.0, 0.1), won.get());
    let code = Expr::seq([step.for_range(0, TERRITORY_STEPS, spread), term]);
    let starts =
        [(own, reader.on_board(player)), (other, reader.enemies(player)), (free, reader.empty()), (won, 0.into())];
    starts.into_iter().fold(code, |code, (var, start)| var.bind(start, code))
}
