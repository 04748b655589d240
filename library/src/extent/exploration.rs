//! The exact extent of a game that is small enough to visit every position, with all its chance.

use ludc_compiler::observe::Question;
use ludc_runtime::{Draw, MAX_DRAWS, Position, scrambled};
use rustc_hash::FxHashSet;

use super::Extent;
use crate::state::{Dealer, lists_by_chance};
use crate::{Game, Move};

/// It gives up after so many moves, or once the positions that they reached have taken so much memory in all.
const MOST_MOVES: usize = 1_000_000;
const MOST_BYTES: usize = 256 << 20;
/// It does not start if one random game suggests more games than this (Knuth's estimate).
const MOST_GAMES: f64 = 1e7;

pub(super) fn explore(game: &Game) -> Option<Extent> {
    if lists_by_chance(game).ok()? {
        return None;
    }
    let mut explorer = Explorer { dealer: Dealer::new(game).ok()?, moves: 0, bytes: 0 };
    explorer.try_one_game()?;
    let (mut layer, mut length, mut final_scores) = (FxHashSet::default(), 0, FxHashSet::default());
    explorer.add_outcomes(None, &mut layer)?;
    loop {
        let mut next = FxHashSet::default();
        for position in &layer {
            let legal = explorer.legal_moves(position)?;
            if legal.is_empty() {
                final_scores.insert(explorer.scores(game.players())?);
            }
            for chosen in legal {
                explorer.add_outcomes(Some((position, chosen)), &mut next)?;
            }
        }
        if next.is_empty() {
            return summed_up(length, &final_scores);
        }
        (layer, length) = (next, length + 1);
    }
}

fn summed_up(most_moves: usize, final_scores: &FxHashSet<Vec<i32>>) -> Option<Extent> {
    let all = || final_scores.iter().flatten().copied();
    let mut sums = final_scores.iter().map(|scores| scores.iter().copied().map(i64::from).sum::<i64>());
    let sum_of_scores = sums.next().filter(|&first| sums.all(|sum| sum == first));
    Some(Extent { most_moves, scores: [all().min()?, all().max()?], sum_of_scores })
}

/// Each method gives nothing if the game is too large, or if its rules fail.
struct Explorer {
    dealer: Dealer,
    moves: usize,
    bytes: usize,
}

impl Explorer {
    fn try_one_game(&mut self) -> Option<()> {
        let ways = |draws: Vec<Draw>| draws.iter().map(|draw| f64::from(draw.count)).product::<f64>();
        let (draws, mut position) = self.run(None, &[])?;
        let mut games = ways(draws);
        while games <= MOST_GAMES {
            let legal = self.legal_moves(&position)?;
            let Some(index) = (scrambled(0, self.moves as u64) as usize).checked_rem(legal.len()) else {
                return Some(());
            };
            let (draws, next) = self.run(Some((&position, legal[index])), &[])?;
            (games, position) = (games * legal.len() as f64 * ways(draws), next);
        }
        None
    }

    fn legal_moves(&mut self, position: &Position) -> Option<Vec<Move>> {
        let mut legal = Vec::new();
        self.dealer.machine.load(position);
        self.dealer.machine.legal_moves(&mut legal).ok()?;
        Some(legal.into_iter().map(|raw| Move { raw, label: Default::default() }).collect())
    }

    /// In the position whose moves were last listed.
    fn scores(&mut self, players: usize) -> Option<Vec<i32>> {
        let score = |player| Some(self.dealer.machine.observe(Question::Score as i64, player, 0, 0).ok()? as i32);
        (1..=players as i64).map(score).collect()
    }

    /// Adds every position that the set-up or a move can lead to. The outcomes are counted up as an odometer does.
    fn add_outcomes(&mut self, step: Option<(&Position, Move)>, reached: &mut FxHashSet<Position>) -> Option<()> {
        let mut outcomes = Vec::new();
        loop {
            let (draws, position) = self.run(step, &outcomes)?;
            if draws.len() > outcomes.len() {
                outcomes.resize(draws.len(), 0);
                continue;
            }
            reached.insert(position);
            let Some(wheel) = draws.iter().rposition(|draw| draw.outcome + 1 < draw.count) else { return Some(()) };
            outcomes = draws[..=wheel].iter().map(|draw| draw.outcome).collect();
            outcomes[wheel] += 1;
        }
    }

    fn run(&mut self, step: Option<(&Position, Move)>, outcomes: &[u32]) -> Option<(Vec<Draw>, Position)> {
        let (draws, ending) = self.dealer.run(step, outcomes);
        let position = self.dealer.machine.position();
        (self.moves, self.bytes) = (self.moves + 1, self.bytes + position.bytes());
        let is_within_limits = self.moves <= MOST_MOVES && self.bytes <= MOST_BYTES && draws.len() < MAX_DRAWS;
        (ending.is_ok() && is_within_limits).then_some((draws, position))
    }
}
