//! What a computer player needs from the rules besides the moves: hints for an evaluation, and a way to guess at what is
//! hidden.

use ludc_ir::typed::*;
use ludc_ir::{Entry, Function, SiteSet, Var};

use super::{Lowering, legal};
use crate::check::{Call, Lazy};
use crate::scope::Purpose;

/// What the text of the rules says more plainly than their IR.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// A player, and a fixed region that a rule by which they win asks about.
    pub goals: Vec<(usize, SiteSet)>,
    /// Whether the lowest score wins.
    pub is_misere: bool,
    /// The counts of moves and turns that only the limit on a game's length reads.
    pub clocks: Vec<Var>,
    /// The player who made the last move.
    pub previous_mover: Option<Var>,
}

pub(crate) fn advice(cx: &Lowering) -> Advice {
    let goal_of = |player| Some((player, goal(&cx.in_turn(player, Purpose::default()))?));
    let is_misere = |call: &Call| call.arg("misere").and_then(|misere| misere.as_bool()) == Some(true);
    let clocks = [("count Moves", cx.state.moves), ("count Turns", cx.state.turns)];
    let is_unread = |name: &str| !cx.tree.any(|call| call.is(name));
    Advice {
        goals: (1..=cx.equipment.players).filter_map(goal_of).collect(),
        is_misere: cx.tree.any(|call| call.is("byScore") && is_misere(call)),
        clocks: clocks.into_iter().filter(|(name, _)| is_unread(name)).map(|(_, clock)| clock.var()).collect(),
        previous_mover: Some(cx.state.prev.var()),
    }
}

pub(crate) fn entries(cx: &Lowering) -> [Function; 3] {
    let player = cx.code.unknown("player");
    let entry = |entry: Entry, body| Function::entry(entry, vec![player.0], body);
    let armies = (1..=cx.equipment.players).map(|owner| cx.pieces.owned_on_top(None, &owner.into()));
    let army = player.get().switch([cx.pieces.occupied(None)].into_iter().chain(armies));
    let agent = if cx.features.swaps { cx.state.seats.load(player.get()) } else { player.get() };
    let guess = seq([cx.pieces.shuffle_secrets(&player.get()), guess_choices(cx, &player.get())]);
    [entry(Entry::Army, army.into_ir()), entry(Entry::Agent, agent.into_ir()), entry(Entry::Guess, guess.into_ir())]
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
