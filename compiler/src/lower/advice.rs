//! What a computer player needs from the rules besides the moves: a rough worth of a position, and a way to guess at
//! what is hidden.

use ludc_board::Relation;
use ludc_ir::typed::*;
use ludc_ir::{Entry, Function, SiteSet, Table};

use super::{Lowering, legal};
use crate::check::{Call, Lazy};
use crate::scope::Purpose;

/// What a piece, and a point of score, is worth against one step of a piece towards its goal.
const PIECE: i32 = 400;
const POINT: i32 = 400;
const STEP: i32 = 16;

pub(crate) fn entries(cx: &Lowering) -> [Function; 3] {
    let player = cx.code.unknown("player");
    let entry = |entry: Entry, body| Function::entry(entry, vec![player.0], body);
    let worth = cx.code.cases(&player.get().minus(1), cx.equipment.players, 0, |index| worth(cx, index + 1));
    let agent = if cx.features.swaps { cx.state.seats.load(player.get()) } else { player.get() };
    let guess = seq([cx.pieces.shuffle_secrets(&player.get()), guess_choices(cx, &player.get())]);
    [entry(Entry::Worth, worth.into_ir()), entry(Entry::Agent, agent.into_ir()), entry(Entry::Guess, guess.into_ir())]
}

fn worth(cx: &Lowering, player: usize) -> Int {
    let cx = &cx.in_turn(player, Purpose::default());
    let own = cx.pieces.owned(None, &player.into());
    let material = cx.pieces.count_in(None, &own).times(PIECE);
    let is_misere =
        cx.tree.any(|call| call.is("byScore") && call.arg("misere").and_then(|misere| misere.as_bool()) == Some(true));
    let score = if cx.features.scores {
        cx.state.scores.load(player).times(if is_misere { -POINT } else { POINT })
    } else {
        0.into()
    };
    let remoteness = goal(cx).map_or(0.into(), |goal| {
        let costs = Table::of_ints("remoteness", remoteness(cx, &goal), 0);
        cx.code.sum_over("site", own, |site| costs.at(site))
    });
    material.plus(score).minus(remoteness)
}

/// The fixed region that a rule by which the mover wins asks about, if there is one.
fn goal(cx: &Lowering) -> Option<SiteSet> {
    let is_win = |rule: &Call| {
        rule.arg("outcome")
            .and_then(|outcome| outcome.as_call())
            .is_some_and(|outcome| outcome.args.iter().filter_map(|arg| arg.as_name()).eq(["Mover", "Win"]))
    };
    let mut regions = Vec::new();
    cx.tree.visit(&mut |rule| {
        let Some(condition) = rule.arg("condition").filter(|_| rule.returns() == "Condition" && is_win(rule)) else {
            return;
        };
        condition.visit(&mut |test| {
            let is_region = |arg: &&crate::check::Arg| arg.as_call().is_some_and(|call| call.returns() == "Sites");
            let asks = ["is In", "all Sites", "=", "no Pieces", "count Pieces", "intersection", "difference"]
                .iter()
                .any(|test_name| test.is(test_name));
            regions
                .extend(test.args.iter().filter(|_| asks).filter(is_region).map(|arg| Lazy::<Sites>::new(arg.bare())));
        });
    });
    let half = cx.equipment.whole_board(None).len() / 2;
    regions.iter().find_map(|region| {
        Some(cx.lower(region).as_sites()?.intersect(&cx.equipment.whole_board(None)))
            .filter(|goal| (1..half).contains(&goal.len()))
    })
}

/// By site, the cost of being there. It grows faster than the distance, so that no piece is left behind.
fn remoteness(cx: &Lowering, goal: &SiteSet) -> Vec<i32> {
    let sites = cx.equipment.sites(None);
    let mut totals = vec![0; sites.len()];
    for target in goal.iter().take(32) {
        totals
            .iter_mut()
            .zip(sites.distances(target, Relation::Adjacent))
            .for_each(|(total, steps)| *total += steps as i32);
    }
    let cost = |(site, total): (usize, i32)| {
        let mean = total * STEP / goal.len().min(32) as i32;
        mean + mean * mean / (16 * STEP) + if goal.contains(site as i64) { 0 } else { 2 * STEP }
    };
    totals.into_iter().enumerate().map(cost).collect()
}

/// With simultaneous moves, replaces what the others have chosen with a choice at random.
fn guess_choices(cx: &Lowering, player: &Int) -> Statement {
    let choices = cx.state.choices;
    seq((1..=cx.equipment.players).filter(|_| cx.features.simultaneous).collect::<Vec<_>>().into_iter().map(|other| {
        let cx = &cx.in_turn(other, Purpose::default());
        let moves = legal::legal_moves(cx);
        let guessed = cx.code.count_moves(&moves).random_below().plus(1);
        player.differs(other).and(choices.load(other).greater(0)).then(choices.store(other, guessed))
    }))
}
