//! Chooses who plays the games of an analysis.
//!
//! Two lessons of one game can differ more than two variants do: Catchup has had 17% of comebacks with one, and 47% with
//! another. So variants that are compared are played by players who have learnt nothing, unless the user asks otherwise.

use std::time::Duration;

use ludc_search::Method;

use super::Effort;
use super::groundwork::Groundwork;
use crate::agent::Entrant;
use crate::manner::Manner;
use crate::player::nature_of;
use crate::study::{Course, USUAL_TIME};
use crate::{Game, Strategy};

/// The player with a [`Manner`] that varies its games, and with its time to learn settled.
pub(super) fn varied(player: &Entrant, effort: Effort, variants: usize) -> Entrant {
    let Entrant::Own(strategy, course, _) = *player else { return player.clone() };
    let time = match effort.games {
        _ if variants > 1 || !strategy.learns() => Duration::ZERO,
        Some(_) => USUAL_TIME,
        None => (effort.time / 3).min(USUAL_TIME),
    };
    let course = course.unwrap_or(Course { time, ..Course::default() });
    Entrant::Own(strategy, Some(course), Manner { is_varied: true, search: None })
}

/// Playouts where they tell who is ahead, and else the evaluation that the rules suggest.
pub(super) fn search_with_no_lesson(game: &Game, groundwork: &Groundwork) -> Method {
    match (groundwork.are_playouts_telling, nature_of(game).is_certain()) {
        (true, true) => Method::Grave,
        (true, false) => Method::Plain,
        (false, _) => Method::AlphaBeta,
    }
}

/// The earlier wins a tie.
pub(super) fn commonest(searches: Vec<Method>) -> Option<Method> {
    searches.iter().rev().copied().max_by_key(|&search| searches.iter().filter(|&&other| other == search).count())
}

/// In the short time of a ladder's move, a learnt evaluation serves alpha-beta about as well as it does `grave`, and the
/// two go wrong in different ways. So where `auto` has chosen `grave`, they take turns, and the quirks of each count half.
pub(super) fn takes_turns(player: &Entrant) -> bool {
    player.has_lesson() && matches!(player, Entrant::Own(Strategy::Auto, _, Manner { search: Some(Method::Grave), .. }))
}

/// Who plays the game with this number. Each search gets two in a row, so that it plays from both seats.
pub(super) fn player_of_game(player: &Entrant, number: u64) -> Entrant {
    if takes_turns(player) && number / 2 % 2 == 1 {
        player.clone().with_search(Some(Method::AlphaBeta))
    } else {
        player.clone()
    }
}
