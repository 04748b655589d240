//! What each end rule asks about. No play can show that, so it is read from the rule, with its defines expanded.

use ludc_compiler::check::{Arg, COMPARISONS, Call};
use ludc_ir::Source;

use super::Concept::{self, *};
use crate::Game;

/// A kind of ending: the concept for a rule that has it, and that for the games which such a rule ended.
pub(super) type Goal = (Concept, Concept);

pub(super) const GOALS: [Goal; 8] = [LINE, CONNECTION, NO_MOVES, MATERIAL, CHECKMATE, REACH, FILL, SCORE];

const LINE: Goal = (GoalLine, EndLine);
const CONNECTION: Goal = (GoalConnection, EndConnection);
const NO_MOVES: Goal = (GoalNoMoves, EndNoMoves);
const MATERIAL: Goal = (GoalMaterial, EndMaterial);
const CHECKMATE: Goal = (GoalCheckmate, EndCheckmate);
const REACH: Goal = (GoalReach, EndReach);
const FILL: Goal = (GoalFill, EndFill);
const SCORE: Goal = (GoalScore, EndScore);

/// Those of the rule that gives a result here, with those of the conditions round it.
pub(super) fn goals_of(game: &Game, rule: Source) -> Vec<Goal> {
    let (Some(tree), Some(origin)) = (&game.lowered.tree, game.lowered.origin(rule)) else { return Vec::new() };
    let mut goals = Vec::new();
    tree.visit(&mut |call| {
        let is_own = call.origin == origin;
        let is_rule = matches!(call.returns(), "Condition" | "EndRule");
        if is_rule && (is_own || call.args.iter().any(|arg| arg.any(|inner| inner.origin == origin))) {
            call.arg("condition").into_iter().for_each(|condition| note_goals(condition, &mut goals));
            let ranks = |outcome: &Arg| ["byScore", "byCascade", "payoffs"].iter().any(|head| outcome.mentions(head));
            goals.extend((is_own && call.arg("outcome").is_some_and(ranks)).then_some(SCORE));
        }
    });
    if goals.contains(&CHECKMATE) {
        goals.retain(|&goal| goal != NO_MOVES);
    }
    goals
}

fn note_goals(arg: &Arg, goals: &mut Vec<Goal>) {
    match arg.as_call() {
        Some(call) => match goal_of(call) {
            // What such a test holds only says how it is made.
            Some(goal) => goals.push(goal),
            None => call.args.iter().for_each(|inner| note_goals(inner, goals)),
        },
        None if arg.is_list() => arg.items().iter().for_each(|item| note_goals(item, goals)),
        None => {}
    }
}

fn goal_of(call: &Call) -> Option<Goal> {
    let is_any = |spellings: &[&str]| spellings.iter().any(|words| call.is(words));
    let mentions = |words: &str| call.args.iter().any(|arg| arg.mentions(words));
    let is_comparison = COMPARISONS.contains(&call.spelling);
    let asks_for_off = || call.args.iter().any(|arg| arg.as_name() == Some("Off") || arg.as_int() == Some(-1));
    Some(match () {
        () if call.is("is Line") => LINE,
        () if is_any(&["is Connected", "is Loop", "is Path"]) || (is_comparison && mentions("count Groups")) => {
            CONNECTION
        }
        () if is_any(&["no Moves", "can Move", "is Blocked"]) => NO_MOVES,
        () if is_any(&["no Pieces", "count Pieces"]) || (is_comparison && mentions("where") && asks_for_off()) => {
            MATERIAL
        }
        () if call.is("is Threatened") => CHECKMATE,
        () if call.is("is In") && (mentions("last To") || mentions("where") || mentions("sites Occupied")) => REACH,
        () if call.is("is Within") || (call.is("all Sites") && mentions("sites Occupied") && mentions("is In")) => {
            REACH
        }
        () if call.is("is Full") || (call.is("count Sites") && call.args.iter().any(is_empty_sites)) => FILL,
        () if call.is("score") => SCORE,
        () => return None,
    })
}

fn is_empty_sites(arg: &Arg) -> bool {
    arg.spelling() == Some("sites Empty")
}
