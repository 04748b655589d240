//! Keeps the stones that are joined to a goal's first region, so that most moves of a playout need no search.
//!
//! ```text
//! before:  if connects(to, stones) { win }
//! after:   if stones touch `shore` { grow `joined` and `shore` }; if `joined` touches every region and connects(…) { win }
//! ```
//!
//! `shore` is the first region and the neighbours of `joined`. Stones are only ever added, so `joined` holds every stone
//! that is connected to the first region. The full test is still made, so a win is never claimed wrongly.

use ludc_ir::{Class, Connection, Expr, Intrinsic, Op, Table, Type, Var};

use super::playouts::Upkeep;
use super::pool::only_grows;
use crate::context::Context;

pub(super) fn track_connections(cx: &mut Context, game: &Expr, upkeep: &mut Upkeep) -> Expr {
    let mut trackers: Vec<Tracker> = Vec::new();
    game.rewrite(&mut |expr| {
        let (Op::Intrinsic(Intrinsic::Connects(goal)), [site, stones]) = expr.parts() else { return expr };
        let grows = stones.as_var().is_some_and(|set| set.class == Class::State && only_grows(game, set));
        if !grows || !site.is_pure() || !can_be_tracked(goal) {
            return expr;
        }
        let known = trackers.iter().position(|tracker| tracker.goal == *goal && tracker.stones == *stones);
        let at = known.unwrap_or_else(|| {
            trackers.push(Tracker::new(cx, goal, stones, upkeep));
            trackers.len() - 1
        });
        let update = trackers[at].update(cx);
        Expr::seq([update, trackers[at].is_close.get().and(in_full(cx, goal, site, stones).seldom())])
    })
}

/// A winning group must touch the first region, and a step must lead both ways.
fn can_be_tracked(goal: &Connection) -> bool {
    goal.needed == goal.regions.len() && goal.needed >= 2 && goal.neighbours.inverse() == *goal.neighbours
}

/// What is kept for one goal and one player's stones.
struct Tracker {
    goal: Table<Connection>,
    stones: Expr,
    joined: Var,
    shore: Var,
    /// Whether `joined` touches every other region.
    is_close: Var,
}

impl Tracker {
    fn new(cx: &mut Context, goal: &Table<Connection>, stones: &Expr, upkeep: &mut Upkeep) -> Self {
        let [joined, shore] = ["joined", "shore"].map(|name| cx.vars.add(name, Type::Sites, Class::Port));
        let is_close = cx.vars.add("is_close", Type::Bool, Class::Port);
        upkeep.each_game.extend([
            joined.set(Expr::no_sites()),
            shore.set(goal.regions[0].clone()),
            is_close.set(false),
        ]);
        Self { goal: goal.clone(), stones: stones.clone(), joined, shore, is_close }
    }

    /// Joins the stones on the shore, one at a time, until there is none.
    fn update(&self, cx: &mut Context) -> Expr {
        let Self { goal, joined, shore, .. } = self;
        let on_shore = self.stones.intersect(*shore);
        let done = cx.vars.add("filled", Type::Unit, Class::Marker);
        let stone = cx.vars.add("stone", Type::Int, Class::Bound);
        let join = Expr::seq([
            joined.set(joined.get().union(stone.get().single())),
            shore.set(shore.get().union(goal.neighbours.lookup(stone)).without(*joined)),
            on_shore.any().negated().then(done.leave()),
        ]);
        let join_first = stone.bind(Expr::new(Op::Pick, [on_shore.clone(), 0.into()]), join);
        let fill = done.block(join_first.unary(Op::Loop(Some(cx.sites as u32))));
        let note_if_close = touches(&joined.get(), &goal.regions[1..]).then(self.is_close.set(true));
        on_shore.any().then(Expr::seq([fill, note_if_close]))
    }
}

fn touches(group: &Expr, regions: &[ludc_ir::SiteSet]) -> Expr {
    Expr::all_of(regions.iter().map(|region| group.intersect(region.clone()).any()))
}

fn in_full(cx: &mut Context, goal: &Connection, site: &Expr, stones: &Expr) -> Expr {
    let group =
        Expr::intrinsic(Intrinsic::Flood(goal.neighbours.clone()), [stones.intersect(site.single()), stones.clone()]);
    cx.named("group", &group, |_, group| touches(group, &goal.regions))
}
