//! Moves that touch no site.

use super::prelude::*;
use crate::lower::{legal, simultaneous};

/// Does nothing. A player who has no move passes without being offered this.
///
/// ```lud
/// (or (move Add (to (sites Empty))) (move Pass))
/// ```
#[ludeme("move Pass", "pass", uses(passes))]
fn pass(cx: &Lowering, then: Option<Then>) -> Moves {
    followed_by(cx.offer(Statement::nothing()).reading(MoveKind::Pass, 0).done(), then)
}

/// Two players change seats, and the mover's colour moves again.
#[ludeme("move Swap Players", "swap Players", uses(swaps))]
fn swap_players(cx: &Lowering, first: Either<Int, Role>, second: Either<Int, Role>, then: Option<Then>) -> Moves {
    followed_by(legal::swap_players(cx, number_or_role(cx, &first), number_or_role(cx, &second)).done(), then)
}

/// Stakes any amount in a range, which becomes the player's `(amount …)`.
#[ludeme("move Bet", "bet")]
fn bet(cx: &Lowering, player: Either<PlayerClause, Role>, range: Range, then: Option<Then>) -> Moves {
    let player = player_number(cx, &player);
    let is_theirs = simultaneous::is_chooser(cx, Some(player.clone()));
    let moves = cx.code.counting(range.min, range.max, |amount| {
        let staked =
            cx.actions().act([player, amount.clone()], |[player, amount]| cx.state.amounts.store(player, amount));
        Offer { decision: true, ..cx.offer(staked).reading(MoveKind::Bet, amount) }.done()
    });
    is_theirs.then(followed_by(moves, then))
}

/// Puts something to the other players, for `(is Proposed …)`.
#[ludeme("move Propose", "propose")]
fn propose(cx: &Lowering, texts: OneOrMany<String>, then: Option<Then>) -> Moves {
    let propositions = cx.state.propositions;
    let moves = seq(texts.iter().map(|text| {
        let text = cx.names.text(text);
        // A proposition stands until there is a vote, so one that is made again need not be listed again.
        let listed = cx
            .actions()
            .act([], |[]| propositions.get().find(text).less(0).then(propositions.set(propositions.get().push(text))));
        cx.offer(listed).reading(MoveKind::Propose, text).done()
    }));
    followed_by(moves, then)
}

/// Casts a vote. Once every player has, a text with more than half of the votes `(is Decided …)`.
#[ludeme("move Vote", "vote")]
fn vote(cx: &Lowering, texts: OneOrMany<String>, then: Option<Then>) -> Moves {
    let (state, players) = (cx.state, cx.equipment.players);
    let counted = cx.code.each("choice", state.votes, |choice| {
        cx.code
            .sum_over("vote", state.votes, |vote| vote.equals(choice).to_int())
            .greater(players / 2)
            .then(state.decided.set(choice))
    });
    let closed = seq([counted, state.votes.set(Ints::empty()), state.propositions.set(Ints::empty())]);
    let moves = seq(texts.iter().map(|text| {
        let (text, votes) = (cx.names.text(text), state.votes.get());
        let cast = cx.actions().act([], |[]| {
            seq([state.votes.set(votes.push(text)), votes.length().equals(players).then(closed.clone())])
        });
        cx.offer(cast).reading(MoveKind::Vote, text).done()
    }));
    followed_by(moves, then)
}

/// A message to the players. It has no bearing on the game. The page shows it if it is a text.
#[ludeme("note")]
fn note(
    cx: &Lowering,
    #[named("player")] _about: Option<Ignored>,
    _message: Ignored,
    #[named] to: Option<Either<PlayerClause, Role>>,
) -> Moves {
    let one = cx.offer(Statement::nothing()).done();
    match to {
        None | Some(Either::Right(Role::All)) => cx.code.range("player", 0, cx.equipment.players, |_| one),
        Some(to) => cx.code.bind("player", player_number(cx, &to), |to| {
            to.at_least(1).and(to.at_most(cx.equipment.players)).then(one)
        }),
    }
}
