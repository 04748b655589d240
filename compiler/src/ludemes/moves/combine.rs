//! Ways to put moves together.

use ludc_ir::Expr;
use ludc_ir::{Class, Op};

use super::prelude::*;
use crate::code::{self_contained, yields};
use crate::lower::{chance, legal, turn};

/// All these moves: a choice among them for a player, and each in turn as a consequence.
///
/// ```lud
/// (or (move Add (to (sites Empty))) (move Pass))
/// ```
#[ludeme("or", "and")]
fn both(first: Moves, second: Moves, then: Option<Then>) -> Moves {
    followed_by(seq([first, second]), then)
}

/// All the moves of a list.
#[ludeme("or", "and")]
fn all(moves: Vec<Moves>, then: Option<Then>) -> Moves {
    followed_by(seq(moves), then)
}

/// The first moves if a condition holds, and else the second.
///
/// ```lud
/// (if (= (count Moves) 0) (move Add (to (sites Centre))) (move Add (to (sites Empty))))
/// ```
#[ludeme("if")]
fn conditional(cx: &Lowering, condition: Bool, yes: Lazy<Moves>, no: Option<Lazy<Moves>>, then: Option<Then>) -> Moves {
    let moves = match condition.as_bool() {
        Some(true) => cx.lower(&yes),
        Some(false) => cx.lower_or(&no, Moves::none()),
        None => condition.choose(cx.lower(&yes), cx.lower_or(&no, Moves::none())),
    };
    followed_by(moves, then)
}

/// The moves of an effect, if a condition holds.
#[ludeme(coercion)]
fn applied(cx: &Lowering, apply: Apply) -> Moves {
    cx.holds(&[], &apply.condition).then(cx.lower_or(&apply.effect, Moves::none()))
}

/// The first moves if there are any, and else the second.
///
/// ```lud
/// (priority (move Add (to (intersection (sites Centre) (sites Empty)))) (move Add (to (sites Empty))))
/// ```
#[ludeme("priority")]
fn preferred(cx: &Lowering, first: Moves, second: Moves, then: Option<Then>) -> Moves {
    first_with_moves(cx, vec![first, second], then)
}

/// The first of a list that has any moves.
#[ludeme("priority")]
fn first_with_moves(cx: &Lowering, choices: Vec<Moves>, then: Option<Then>) -> Moves {
    let moves = choices.into_iter().rev().reduce(|later, moves| cx.code.has_move(&moves).choose(moves, later));
    followed_by(maybe(moves), then)
}

/// One move that does all these moves, if there are any.
#[ludeme("append")]
fn append(cx: &Lowering, moves: Lazy<Moves>, then: Option<Then>) -> Moves {
    let all = cx.for_purpose(Purpose { all_at_once: true, ..cx.scope.purpose }, |cx| cx.lower(&moves));
    let all = cx.code.unnested(&all);
    let mut parts = Vec::new();
    let actions = consume(&all, &mut |offer| {
        parts.push(offer.clone());
        offer.staged()
    });
    let Some(first) = parts.first() else { return Moves::none() };
    let whole = Offer { decision: true, actions, then: Statement::nothing(), ..first.clone() };

    let is_outer = |field: &Int| field.ir().reads().iter().all(|var| var.class == Class::State || all.uses(var));
    let moves = if parts.iter().all(|part| part.numbers() == first.numbers()) && first.numbers().iter().all(is_outer) {
        cx.code.has_move(&all).then(whole.done())
    } else {
        // It reads as the first of its parts does.
        let read: [Int; 6] = std::array::from_fn(|at| {
            cx.code.block(|found| consume(&all, &mut |offer| found.break_with(&offer.numbers()[at])).giving(-1))
        });
        let offer = cx.code.bind_all("first", read, |numbers| whole.with_numbers(numbers.clone()).done());
        cx.code.has_move(&all).then(offer)
    };
    followed_by(moves, then)
}

/// Each move of the first, joined to each move of the second.
#[ludeme("allCombinations")]
fn all_combinations(code: &Builder, first: Moves, second: Moves, then: Option<Then>) -> Moves {
    let (first, second) = (code.unnested(&first), code.unnested(&second));
    let moves = consume(&first, &mut |one| {
        consume(&second, &mut |other| {
            let actions = seq([one.staged(), other.staged()]);
            let leader = if other.decision && !one.decision { other } else { one.clone() };
            Offer { actions, then: Statement::nothing(), ..leader }.done()
        })
    });
    followed_by(moves, then)
}

/// Effects that each see what the ones before have done.
///
/// ```lud
/// (move Pass (then (seq {(set Var 1) (set Score Mover (var))})))
/// ```
#[ludeme("seq")]
fn sequence(cx: &Lowering, effects: Vec<Lazy<Moves>>) -> Moves {
    let steps: Vec<_> = effects.iter().map(|effect| stepping(cx, effect, true)).collect();
    let actions = keeping_last_move(cx, || cx.code.in_sequence(|play| seq(steps.iter().map(play))));
    as_consequence(cx, actions)
}

/// Repeats effects for as long as a condition holds.
///
/// ```lud
/// (move Pass (then (while (< (var) 3) (set Var (+ (var) 1)))))
/// ```
#[ludeme("while")]
fn repeat_while(cx: &Lowering, condition: Lazy<Bool>, effects: Lazy<Moves>, then: Option<Then>) -> Moves {
    let (condition, step) = (forgetting_occupant(cx).lower(&condition), stepping(cx, &effects, false));
    let actions =
        cx.code.in_sequence(|play| cx.code.repeat_within_limit(|done| condition.choose(play(&step), done.leave())));
    followed_by(condition.then(as_consequence(cx, actions)), then)
}

/// Does something first, finds moves in the position that leaves, or keeps the moves after which a condition holds.
///
/// ```lud
/// (do (move Add (to (sites Empty))) ifAfterwards:(not (is Line 3)))
/// ```
#[ludeme("do")]
fn in_order(
    cx: &Lowering,
    prior: Lazy<Moves>,
    /// Moves that are found, and played, after all of `prior`.
    #[named]
    next: Option<Lazy<Moves>>,
    /// What must hold once the move has been played.
    #[named]
    if_afterwards: Option<Lazy<Bool>>,
    then: Option<Then>,
) -> Moves {
    let moves = |cx: &Lowering| match &next {
        Some(next) if cx.scope.purpose.testing_threats => cx.lower(next),
        Some(next) => chance::with_chance_drawn(cx, &prior, |cx| prepared(cx, &prior, next)),
        None => cx.lower(&prior),
    };
    let Some(condition) = if_afterwards else { return maybe(next.is_some().then(|| followed_by(moves(cx), then))) };
    let holds = legal::once_played(cx, |cx| {
        cx.scope.next = cx.scope.next.as_ref().map(|next| next.equals(cx.scope.mover()).choose(cx.scope.prev(), next));
        cx.lower(&condition)
    });
    if holds.is_constant() {
        return holds.then(followed_by(moves(cx), then));
    }
    let all = cx.for_purpose(Purpose { effects: true, ..cx.scope.purpose }, moves);
    // Whatever the move says, the condition sees the turn as passing on.
    let passes_on = maybe(
        cx.features
            .changes_next
            .then(|| cx.state.next.get().equals(cx.scope.mover()).then(cx.state.next.set(cx.scope.prev()))),
    );
    let question = passes_on.giving(holds);
    let kept = amend(&cx.code.unnested(&all), &mut |offer| {
        legal::afterwards(cx, &offer, |_| question.clone()).deferred().then(offer.done())
    });
    followed_by(kept, then)
}

/// The moves of `next`, each with the actions of `prior` before its own.
fn prepared(cx: &Lowering, prior: &Lazy<Moves>, next: &Lazy<Moves>) -> Moves {
    let staged = stepping(cx, prior, false);
    let played = cx.code.settle(&staged);
    let moves = cx.scoped(|cx| {
        if played.ir().writes().contains(cx.state.next.var()) {
            cx.scope.next = None;
        }
        self_contained(&forgetting_occupant(cx).lower(next))
    });
    let after_prior = |actions: &Statement| {
        if !cx.scope.purpose.effects {
            return Statement::nothing();
        }
        let rehearsed = seq([staged.clone(), played.clone().giving(actions.clone()).tried()]);
        seq([played.clone(), cx.code.settle(actions)]).marked_or(rehearsed)
    };
    if cx.scope.purpose.all_at_once && is_one_move(moves.ir()) {
        let actions = after_prior(&consume(&moves, &mut |offer| offer.staged()));
        return cx.offer(actions).done();
    }
    let mut found = consume(&moves, &mut |offer| {
        let actions = after_prior(&offer.actions);
        pinned(cx, Offer { actions, ..offer })
    });
    if cx.equipment.has_dice() {
        // A roll counts even if it leaves no move.
        let pass = Offer { actions: after_prior(&Statement::nothing()), ..turn::forced_pass(cx) };
        found = cx.code.local("found", false, |any| {
            seq([
                amend(&found, &mut |offer| seq([any.set(true).into(), offer.done()])),
                any.get().negated().then(pass.done()),
            ])
        });
    }
    played.giving(found).tried()
}

/// Whether a generator is sure to give exactly one move.
fn is_one_move(moves: &Expr) -> bool {
    match moves.parts() {
        (Op::Yield { .. }, _) => true,
        (Op::If | Op::Switch | Op::Let(_), [value, arms @ ..]) => !yields(value) && arms.iter().all(is_one_move),
        _ => false,
    }
}

/// The view for code that runs after pieces may have moved.
fn forgetting_occupant<'a>(cx: &Lowering<'a>) -> Lowering<'a> {
    let mut inner = cx.clone();
    inner.scope.occupant = None;
    inner
}

/// Marked code that plays all of `moves` on the spot, where their consequences see the present scope.
pub(super) fn stepping(cx: &Lowering, moves: &Lazy<Moves>, becomes_last: bool) -> Statement {
    cx.scoped(|cx| {
        cx.scope.play_from_here();
        let purpose = Purpose { effects: true, all_at_once: true, ..cx.scope.purpose };
        let moves = forgetting_occupant(cx).for_purpose(purpose, |cx| cx.lower(moves));
        let state = cx.state;
        consume(&cx.code.unnested(&moves), &mut |offer| {
            let noted = cx.code.bind_all("last", [offer.from.clone(), offer.to.clone()], |[from, to]| {
                seq([state.last_from.set(from), state.last_to.set(to)]).marked()
            });
            offer.before(&maybe(becomes_last.then_some(noted))).staged()
        })
    })
}

/// Marked code after which the last move is the one that it was before.
pub(super) fn keeping_last_move(cx: &Lowering, body: impl FnOnce() -> Statement) -> Statement {
    let last = [cx.state.last_from, cx.state.last_to];
    cx.code.bind_all("last", last.map(Int::from), |[from, to]| {
        seq([body(), seq([last[0].set(from), last[1].set(to)]).marked()])
    })
}

/// The one move that stands for a series of effects.
fn as_consequence(cx: &Lowering, actions: Statement) -> Moves {
    if !cx.scope.purpose.all_at_once && cx.scope.purpose.effects {
        cx.diagnostics.refuse("a choice of moves");
    }
    cx.offer(actions).done()
}

/// A move whose sites are worked out now, and not in the position that it is played from.
fn pinned(cx: &Lowering, offer: Offer) -> Moves {
    let is_stable = |number: &Int| number.ir().is_stable();
    let numbers = offer.numbers();
    let changing = numbers.clone().map(|number| if is_stable(&number) { 0.into() } else { number });
    cx.code.bind_all("site", changing, |names| {
        let pinned = |at: usize| if is_stable(&numbers[at]) { &numbers[at] } else { &names[at] }.clone();
        offer.with_numbers(std::array::from_fn(pinned)).done()
    })
}
