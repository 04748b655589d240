//! The line that says what to do now, such as `Black may place two more stones, or pass`.

use super::moves::{Offer, Wording};
use super::names::{listed, number, plural, several};
use crate::internals::{GameInternals, MoveInternals, StateInternals};
use crate::{Error, Move, State};

/// A turn is followed no further than this.
const MOST_PLACEMENTS: usize = 6;

/// `name` is the mover's.
pub fn prompt(state: &mut State, name: &str) -> Result<String, Error> {
    let offers = offers(state)?;
    let may_pass = offers.iter().any(|(_, offer)| *offer == Offer::Pass);
    let goes_on = state.is_mid_turn() && state.game.players() > 1;
    let earlier_in_turn = state.last_move().filter(|_| goes_on);
    let mut deeds: Vec<String> = Vec::new();
    for (index, (example, offer)) in offers.iter().enumerate() {
        let is_alike = |other: &Offer| std::mem::discriminant(other) == std::mem::discriminant(offer);
        if offers[..index].iter().any(|(_, earlier)| is_alike(earlier)) {
            continue;
        }
        let is_one_kind = offers.iter().all(|(_, other)| !is_alike(other) || other == offer);
        let kind = |noun: &str| if is_one_kind { noun.to_owned() } else { "piece".to_owned() };
        deeds.push(match offer {
            Offer::Place { .. } if state.rules().features.puzzle => "fill a site".to_owned(),
            Offer::Place { noun } => {
                let is_another = earlier_in_turn.is_some_and(|earlier| has_same_source(earlier, *example));
                format!("place {}", placements(state, &kind(noun), is_another)?)
            }
            Offer::Draw => "draw into the hand".to_owned(),
            Offer::Move { noun } => format!("move {}", several(1, &kind(noun))),
            Offer::Promote => "choose a promotion".to_owned(),
            Offer::Sow => "sow the seeds of a pit".to_owned(),
            Offer::Turn => "turn a piece".to_owned(),
            Offer::Choose => choosing(state, *example)?.to_owned(),
            Offer::Other if offers.len() == 1 || state.rules().facts.is_empty() => "choose below the board".to_owned(),
            Offer::Other => "choose a move".to_owned(),
            Offer::Pass => continue,
        });
    }
    let deeds = listed(&deeds, "or");
    Ok(match (deeds.is_empty(), may_pass) {
        (true, _) if offers.iter().all(|(only, _)| only.is_forced_pass()) => {
            format!("{name} cannot move, and must pass")
        }
        (true, _) => format!("{name} must pass"),
        (false, true) => format!("{name} may {deeds}, or pass"),
        (false, false) if goes_on => format!("{name} goes on, and must {deeds}"),
        (false, false) => format!("{name} to {deeds}"),
    })
}

/// Whether two moves add the same piece, or take from the same site.
fn has_same_source(a: Move, b: Move) -> bool {
    a.piece() == b.piece() && (a.piece().is_some() || a.label.from == b.label.from)
}

fn offers(state: &mut State) -> Result<Vec<(Move, Offer)>, Error> {
    let (view, mover) = (state.view()?, state.mover().unwrap_or_default());
    let wording = Wording::new(state.rules(), &view, mover, 1 << mover, &str::to_owned);
    Ok(state.legal_moves().iter().map(|&legal| (legal, wording.offer(legal))).collect())
}

/// Whether a move may be tried out without learning what the mover should not know.
pub(super) fn is_foreseeable(state: &State) -> bool {
    !state.game.has_secrets() && !state.rules().features.luck
}

fn choosing(state: &mut State, example: Move) -> Result<&'static str, Error> {
    let on_board = |state: &mut State| {
        let (view, equipment) = (state.view()?, &state.rules().equipment);
        let piles = view.sites.iter().filter(|(kind, site, _)| *site < equipment.board.sites(*kind).len());
        Ok(piles.flat_map(|held| &held.2).map(|level| i64::from(level.count)).sum::<i64>())
    };
    let before = on_board(state)?;
    let after = if is_foreseeable(state) { state.trying(example, on_board)? } else { None };
    Ok(if after == Some(before - 1) { "take a piece off the board" } else { "choose a marked site" })
}

/// `a stone`, `up to three stones`, `two more stones`. The number is given only if two ways to play the turn agree on it.
fn placements(state: &mut State, noun: &str, is_another: bool) -> Result<String, Error> {
    if !is_foreseeable(state) || !state.game.dice().is_empty() {
        return Ok(several(1, noun));
    }
    let [first, last] = [rest_of_turn(state, false)?, rest_of_turn(state, true)?];
    Ok(match first {
        _ if first.count != last.count || first.count > MOST_PLACEMENTS => several(1, noun),
        Turn { count: 1, .. } if is_another => format!("one more {noun}"),
        Turn { count, .. } if is_another => format!("{} more {}", number(count), plural(noun)),
        Turn { count: 2.., may_stop: true } => format!("up to {}", several(first.count, noun)),
        Turn { count, .. } => several(count.max(1), noun),
    })
}

#[derive(Clone, Copy)]
struct Turn {
    count: usize,
    /// Whether a pass can cut it short.
    may_stop: bool,
}

/// Places pieces for as long as the mover can, each time by the first such move or else by the last.
fn rest_of_turn(state: &mut State, takes_last: bool) -> Result<Turn, Error> {
    let (mover, mut turn) = (state.mover(), Turn { count: 0, may_stop: false });
    let mut play_on = || -> Result<(), Error> {
        while state.mover() == mover && turn.count <= MOST_PLACEMENTS {
            let offers = offers(state)?;
            let mut placements = offers.iter().filter(|(_, offer)| matches!(offer, Offer::Place { .. }));
            let next = if takes_last { placements.next_back() } else { placements.next() };
            if next.is_none_or(|&(next, _)| state.play(next).is_err()) {
                break;
            }
            turn.may_stop |= turn.count > 0 && offers.iter().any(|(_, offer)| *offer == Offer::Pass);
            turn.count += 1;
        }
        Ok(())
    };
    let outcome = play_on();
    (0..turn.count).for_each(|_| _ = state.undo());
    outcome.map(|()| turn)
}
