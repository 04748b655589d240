//! How a game ends.

use crate::code::maybe;
use crate::lower::{End, StandIn, turn};
use crate::ludemes::prelude::*;

choice! {
    pub enum ResultType: "a result" { Win, Loss, Draw, Tie, Abandon, Crash }

    pub enum TrackWord: "`Track`" { Track }
}

/// An end rule that holds or not.
pub struct Condition {
    holds: Bool,
    body: Statement,
}

pub struct EndRule(Statement);

#[derive(Clone)]
pub enum Outcome {
    /// One player's or one team's result.
    Of(Role, ResultType),
    /// Code that ranks everybody.
    Ranking(Statement),
}

pub struct Score(Int, Int);

/// A player, and what the game is worth to them in thousandths.
pub struct Payoff(Int, Int);

/// A decimal number that may depend on the position, in thousandths.
pub struct Worth(Int);

kind!(Condition, "an `(if …)` end rule");
kind!(EndRule, "an end rule");
kind!(Outcome, "a result");
kind!(Score, "a `(score …)` of a player");
kind!(Worth, "a decimal number");
kind!(Payoff, "a `(payoff …)`");

/// The rules that end the game, tested in order after every move. A round of passes that none of them ends is a draw.
#[ludeme("end")]
fn end(cx: &Lowering, rules: OneOrMany<EndRule>) -> End {
    let passed = maybe(
        (!cx.features.passes_go_on).then(|| turn::all_passed(cx).and(cx.standings.goes_on()).then(cx.standings.draw())),
    );
    End(seq(rules.into_iter().map(|rule| rule.0).chain([passed, cx.state.fresh_losses.set(0)])))
}

/// Gives a result when a condition holds.
#[ludeme("if")]
fn when(
    cx: &Lowering,
    condition: Bool,
    /// Further conditions, of which the first that holds gives the result.
    cases: Option<OneOrMany<Condition>>,
    outcome: Option<Outcome>,
) -> Condition {
    let otherwise = match outcome {
        Some(Outcome::Ranking(ranking)) if cases.is_none() => seq([cx.standings.note_ending(), ranking]),
        Some(Outcome::Of(role, result)) => {
            let player = cx.scope.player(role);
            player
                .equals(cx.equipment.shared())
                .or(player.greater(0).and(cx.standings.is_active(&player)))
                .then(apply(cx, role, result))
        }
        _ => Statement::nothing(),
    };
    let body =
        cases.unwrap_or_default().into_iter().rev().fold(otherwise, |later, case| case.holds.choose(case.body, later));
    Condition { holds: condition, body }
}

#[ludeme(coercion)]
fn tested(rule: Condition) -> EndRule {
    EndRule(rule.holds.then(rule.body))
}

/// Tests a condition for each player who is still in the game, as `(player)`, or for each track, as `(track)`.
#[ludeme("forEach")]
fn for_each(
    cx: &Lowering,
    /// With `NonMover`, the mover is left out.
    among: Option<Either<TrackWord, Role>>,
    #[named("if")] condition: Lazy<Bool>,
    outcome: Lazy<Outcome>,
) -> EndRule {
    let rule = |register: Register, index: &Int| {
        cx.with(&[(register, index)], |cx| match cx.lower(&outcome) {
            Outcome::Of(role, result) => cx.lower(&condition).then(apply(cx, role, result)),
            Outcome::Ranking(_) => {
                cx.diagnostics.refuse("a ranking");
                Statement::nothing()
            }
        })
    };
    if among == Some(Either::Left(TrackWord::Track)) {
        return EndRule(cx.code.range("track", 0, cx.equipment.tracks.len(), |track| {
            cx.standings.goes_on().then(rule(Register::Track, track))
        }));
    }
    let left_out = if among == Some(Either::Right(Role::NonMover)) { cx.scope.mover } else { 0 };
    let players = (1..=cx.equipment.players).filter(|&player| player != left_out).map(Int::from);
    EndRule(seq(players.map(|player| cx.standings.is_active(&player).then(rule(Register::Player, &player)))))
}

fn apply(cx: &Lowering, role: Role, result: ResultType) -> Statement {
    let applied = cx.code.bind("player", cx.scope.player(role), |player| match (role, result) {
        (_, ResultType::Tie | ResultType::Abandon | ResultType::Crash) => cx.standings.end_game(),
        (Role::Team(_) | Role::TeamMover, ResultType::Win) if cx.features.teams => cx.standings.team_win(player),
        // Ludii does nothing when a team loses or draws, or wins in a game that has none.
        (Role::Team(_) | Role::TeamMover, _) => Statement::nothing(),
        (Role::All | Role::Each | Role::Shared, ResultType::Win) => cx.standings.rank_the_rest(2.into()),
        (Role::All, ResultType::Loss) => cx.standings.rank_the_rest((2 * cx.equipment.players).into()),
        (_, ResultType::Win) => cx.standings.win(player),
        (_, ResultType::Loss) => cx.standings.is_active(player).choose(cx.standings.loss(player), cx.standings.draw()),
        (_, ResultType::Draw) => cx.standings.draw(),
    });
    seq([cx.standings.note_ending(), applied])
}

/// A win, a loss or a draw. With more than two players, the others play on after one has won or lost.
#[ludeme("result")]
fn result(role: Role, result: ResultType) -> Outcome {
    Outcome::Of(role, result)
}

/// A player's final score.
#[ludeme("score", uses(scores))]
fn final_score(scope: &Scope, role: Role, score: Int) -> Score {
    Score(scope.player(role), score)
}

/// 1, 0 or -1, as `a` is above, at or below `b`.
fn compared(a: &Int, b: &Int) -> Int {
    a.greater(b).to_int().minus(a.less(b).to_int())
}

/// Ranks the players by their scores, the highest first.
#[ludeme("byScore", uses(scores))]
fn by_score(
    code: &Builder,
    state: &State,
    standings: &Standings,
    /// Scores to set first.
    scores: Option<Vec<Score>>,
    /// Ranks the lowest first.
    #[named]
    misere: Option<Bool>,
) -> Outcome {
    let table = state.scores;
    Outcome::Ranking(code.bind("sign", misere.unwrap_or(false.into()).choose(-1, 1), |sign| {
        let set = scores.into_iter().flatten().map(|Score(player, score)| table.store(player, score));
        seq([seq(set), standings.rank_by(|a, b| compared(&table.load(a), &table.load(b)).times(sign))])
    }))
}

/// Ranks the players by lists of numbers, such as the sizes of their groups. The largest numbers are compared first; if
/// they are equal the next largest, and so on, a missing number being zero.
///
/// ```lud
/// (byCascade (sizes Group Player))
/// ```
#[ludeme("byCascade", extension)]
fn by_cascade(
    cx: &Lowering,
    /// The list of `(player)`.
    list: Lazy<Ints>,
) -> Outcome {
    let lists: Vec<_> =
        (1..=cx.equipment.players).map(|player| cx.given(&[(Register::Player, &player.into())], &list)).collect();
    Outcome::Ranking(cx.standings.rank_by(|a, b| lists[a - 1].cascade(&lists[b - 1])))
}

/// What the game is worth to a player.
#[ludeme("payoff")]
fn payoff(scope: &Scope, role: Role, worth: Worth) -> Payoff {
    Payoff(scope.player(role), worth.0)
}

/// A whole number, or a condition as 1 or 0, as a payoff.
#[ludeme("toFloat")]
fn whole_worth(value: Either<Int, Bool>) -> Worth {
    Worth(match value {
        Either::Left(number) => number.times(1_000),
        Either::Right(condition) => condition.choose(1_000, 0),
    })
}

#[ludeme(coercion)]
fn fixed_worth(worth: Float) -> Worth {
    Worth(((worth * 1_000.0).round() as i32).into())
}

/// Ranks the players by their payoffs, the highest first.
#[ludeme("payoffs")]
fn payoffs(state: &State, standings: &Standings, equipment: &Equipment, payoffs: Vec<Payoff>) -> Outcome {
    let of = |player: usize| {
        payoffs.iter().fold(0.into(), |earlier: Int, Payoff(who, worth)| who.equals(player).choose(worth, earlier))
    };
    Outcome::Ranking(match equipment.players {
        1 => seq([state.ranks.store(1, of(1).greater(0).choose(2, 0)), standings.end_game()]),
        _ => standings.rank_by(|a, b| compared(&of(a), &of(b))),
    })
}

impl StandIn for Outcome {
    fn stand_in() -> Self {
        Self::Ranking(Statement::nothing())
    }
}
