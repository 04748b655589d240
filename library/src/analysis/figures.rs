//! The plain figures of a series of games. Their JSON is a stored format: fields may be added, but none may change.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::{Estimate, Played};
use crate::{Forfeit, Game, Outcome, Tally};

/// How the first player of a series did against the others.
#[derive(Clone, Debug, Serialize)]
pub struct Contest {
    pub games: usize,
    #[serde(flatten)]
    pub total: Tally,
    pub score: Estimate,
    /// By the seat that it started in.
    pub by_seat: Vec<Tally>,
    pub forfeits: Vec<Forfeit>,
    pub iterations_per_second: f64,
}

impl Contest {
    pub fn of(game: &Game, games: &[Played]) -> Self {
        let Outcome { total, by_seat, forfeits } = Outcome::of(game.players(), games);
        let iterations: u64 = games.iter().map(|played| played.effort.0).sum();
        let time: Duration = games.iter().map(|played| played.effort.1).sum();
        Self {
            games: games.len(),
            total,
            score: Estimate::of(games.iter().map(|played| played.score(game.players())).sum(), games.len()),
            by_seat,
            forfeits,
            iterations_per_second: iterations as f64 / time.as_secs_f64().max(1e-9),
        }
    }
}

/// What one kind of play showed.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub games: usize,
    /// By the seat that a player started in.
    pub wins: Vec<Estimate>,
    /// By the colour that a player ended with, in a game where that can differ.
    pub wins_by_colour: Option<Vec<Estimate>>,
    pub draws: Estimate,
    pub ended_by_limit: Estimate,
    pub mean_length: f64,
    /// How many games had each length in moves.
    pub lengths: BTreeMap<usize, usize>,
    /// The mean number of legal moves.
    pub branching: f64,
    /// The share of the moves that were chosen from more than one.
    pub agency: f64,
    /// The mean share of the board's sites that moves went to in a game.
    pub board_used: f64,
    /// By site, the share of the games in which a move went there.
    pub site_use: Vec<f64>,
    /// By site, the mean share of a game that was still to come when a move first went there, or 0 if none did.
    pub site_urgency: Vec<f64>,
}

impl Figures {
    pub fn of(game: &Game, games: &[Played]) -> Self {
        let rules = &game.lowered.rules;
        let rate = |test: &dyn Fn(&Played) -> bool| {
            Estimate::of(games.iter().filter(|played| test(played)).count() as f64, games.len())
        };
        let wins = |winners: fn(&Played) -> u32| {
            (1..=game.players()).map(|player| rate(&|played| winners(played) >> player & 1 == 1)).collect()
        };
        let (count, plies) =
            (games.len().max(1) as f64, games.iter().map(|played| played.moves.len()).sum::<usize>() as f64);
        let (mut lengths, mut site_use) = (BTreeMap::new(), vec![0.0; rules.program.site_names.len()]);
        let mut site_urgency = site_use.clone();
        for played in games {
            *lengths.entry(played.moves.len()).or_default() += 1;
            let first_arrivals: BTreeMap<u16, u16> =
                played.arrivals.iter().rev().map(|&(ply, site)| (site, ply)).collect();
            for (site, ply) in first_arrivals {
                site_use[usize::from(site)] += 1.0 / count;
                site_urgency[usize::from(site)] += (1.0 - f64::from(ply) / played.moves.len() as f64) / count;
            }
        }
        Self {
            games: games.len(),
            wins: wins(|played| played.winning_seats),
            wins_by_colour: rules.features.swaps.then(|| wins(|played| played.winning_colours)),
            draws: rate(&|played| played.winning_seats == 0),
            ended_by_limit: rate(&|played| played.reached_limit),
            mean_length: plies / count,
            lengths,
            branching: games.iter().map(|played| played.choices).sum::<usize>() as f64 / plies.max(1.0),
            agency: games.iter().map(|played| played.free_moves).sum::<usize>() as f64 / plies.max(1.0),
            // An empty `sum` is -0.
            board_used: site_use.iter().fold(0.0, |sum, used| sum + used) / site_use.len().max(1) as f64,
            site_use,
            site_urgency,
        }
    }
}
