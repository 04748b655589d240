//! Keeps the stones that are joined to a goal's first region, so that most moves need no search for a connection.
//!
//! Only a stone that touches them starts a fill. They may include stones that have since gone, so when they reach the
//! other regions the group is checked in full.

use ludc_ir::{Class, Connection, Expr, Intrinsic, Op, Type};

use super::playouts::Upkeep;
use super::pool::only_grows;
use crate::context::Context;

pub(super) fn track_connections(cx: &mut Context, game: &Expr, upkeep: &mut Upkeep) -> Expr {
    let mut tracked: Vec<(Op, Expr, [ludc_ir::Var; 3])> = Vec::new();
    game.rewrite(&mut |expr| {
        let (op @ Op::Intrinsic(Intrinsic::Connects(goal)), [site, stones]) = expr.parts() else { return expr };
        let grows = stones.as_var().is_some_and(|set| set.class == Class::State && only_grows(game, set));
        if !grows
            || !site.is_pure()
            || goal.needed != goal.regions.len()
            || goal.needed < 2
            || goal.neighbours.inverse() != *goal.neighbours
        {
            return expr;
        }
        let known = tracked.iter().find(|known| known.0 == *op && known.1 == *stones).map(|known| known.2);
        let [joined, shore, is_close] = known.unwrap_or_else(|| {
            let kept = [("joined", Type::Sites), ("shore", Type::Sites), ("is_close", Type::Bool)];
            let kept = kept.map(|(name, ty)| cx.vars.add(name, ty, Class::Port));
            upkeep.each_game.extend([
                kept[0].set(Expr::no_sites()),
                kept[1].set(goal.regions[0].clone()),
                kept[2].set(false),
            ]);
            tracked.push((op.clone(), stones.clone(), kept));
            kept
        });
        let (done, stone) =
            (cx.vars.add("filled", Type::Unit, Class::Marker), cx.vars.add("stone", Type::Int, Class::Bound));
        let fill = Expr::seq([
            joined.set(joined.get().union(stone.get().single())),
            shore.set(shore.get().union(goal.neighbours.at(stone)).without(joined)),
            stones.intersect(shore).any().negated().then(done.leave()),
        ]);
        let fill = stone.bind(Expr::new(Op::Pick, [stones.intersect(shore), 0.into()]), fill);
        let fill = done.block(fill.unary(Op::Loop(Some(cx.sites as u32))));
        let update = Expr::seq([fill, touches(&joined.get(), &goal.regions[1..]).then(is_close.set(true))]);
        Expr::seq([
            stones.intersect(shore).any().then(update),
            is_close.get().and(in_full(cx, goal, site, stones).seldom()),
        ])
    })
}

fn touches(group: &Expr, regions: &[ludc_ir::SiteSet]) -> Expr {
    Expr::all_of(regions.iter().map(|region| group.intersect(region.clone()).any()))
}

fn in_full(cx: &mut Context, goal: &Connection, site: &Expr, stones: &Expr) -> Expr {
    let group = goal.neighbours.flood(stones.intersect(site.single()), stones);
    cx.named("group", &group, |_, group| touches(group, &goal.regions))
}
