//! The games that were played at each level of strength. Each level thinks twice as long as the one below.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;

use super::Played;
use super::statistics::{Belief, Estimate, Sample, Unit};
use crate::Game;
use crate::player::nature_of;
use crate::playouts::Totals;

/// So many levels from the top are the *strong* ones, on which the verdict and the measures rest.
pub(super) const STRONG_LEVELS: usize = 3;
pub(super) const SHOWN_LEVELS: usize = 6;

/// Who meets a level's player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pairing {
    Equal = 1,
    /// The others think half as long, and the level's player takes each seat in turn.
    Double = 2,
    Eightfold = 8,
}

/// How games between equal players ended.
#[derive(Clone)]
pub(super) struct Results {
    /// By seat, from 0.
    pub scores: Vec<Sample>,
    pub draws: Sample,
}

impl Results {
    pub fn of<'a>(players: usize, games: impl IntoIterator<Item = &'a Played>) -> Self {
        let none = Sample::empty(Unit::Outcome);
        let mut results = Self { scores: vec![none; players], draws: none };
        games.into_iter().for_each(|played| results.add(played));
        results
    }

    pub fn of_playouts(totals: &Totals) -> Self {
        let (players, games) = (totals.wins.len(), totals.playouts);
        let draws = if players > 1 { totals.draws } else { 0 };
        let tallied = |number: f64, times: u64| Sample::empty(Unit::Outcome).with(number).scaled(times as f64);
        let score = |&wins: &u64| {
            tallied(1.0, wins)
                .and(tallied(1.0 / players as f64, draws))
                .and(tallied(0.0, games.saturating_sub(wins + draws)))
        };
        Self {
            scores: totals.wins.iter().map(score).collect(),
            draws: tallied(1.0, draws).and(tallied(0.0, games - draws)),
        }
    }

    /// `iterations` is zero for random play.
    pub fn level(&self, iterations: u64, elo: Option<Estimate>) -> Level {
        Level { iterations, games: self.games() as usize, scores: self.scores.clone(), draws: self.draws, elo }
    }

    fn add(&mut self, played: &Played) {
        let players = self.scores.len();
        (1..).zip(&mut self.scores).for_each(|(seat, score)| *score = score.with(played.score_of(seat, players)));
        self.draws = self.draws.with(played.is_drawn(players).into());
    }

    fn map(&self, change: impl Fn(Sample) -> Sample) -> Self {
        Self { scores: self.scores.iter().copied().map(&change).collect(), draws: change(self.draws) }
    }

    pub fn and(&self, other: &Self) -> Self {
        let scores = self.scores.iter().zip(&other.scores).map(|(own, other)| own.and(*other)).collect();
        Self { scores, draws: self.draws.and(other.draws) }
    }

    pub fn games(&self) -> f64 {
        self.draws.count()
    }

    /// What each seat would score in a fair game. Partners all score a win, so it is not always one over the seats.
    pub fn fair_score(&self) -> f64 {
        let players = self.scores.len() as f64;
        (self.scores.iter().map(Sample::mean).sum::<f64>() / players).max(1.0 / players)
    }

    /// By how much a seat's score is above the fair one.
    pub fn lead(&self, seat: usize) -> Belief {
        // The wins and losses that a belief adds would pull a score towards a half, and so away from the fair one.
        let (score, fair) = (self.scores[seat], self.fair_score());
        let added_wins = 4.0 * (0.5 - fair) / (score.count() + 4.0);
        score.belief().over(fair + added_wins)
    }

    pub fn leader(&self) -> usize {
        let by_score = |a: &usize, b: &usize| self.scores[*a].mean().total_cmp(&self.scores[*b].mean());
        (0..self.scores.len()).rev().max_by(by_score).unwrap_or(0)
    }
}

pub(super) struct Rung {
    games: BTreeMap<Pairing, Vec<Played>>,
    results: Results,
    /// The lines of play between equals. In a game of chance no two count as the same.
    lines: FxHashSet<u64>,
    /// The sums of the iterations, of the first seat's searches and of the legal moves per ply, between equals.
    effort: [f64; 3],
}

impl Rung {
    pub fn games(&self, pairing: Pairing) -> &[Played] {
        self.games.get(&pairing).map_or(&[], Vec::as_slice)
    }

    /// A line that was played again says nothing new, so it adds no certainty.
    pub fn trusted_results(&self) -> Results {
        self.results.map(|sample| sample.scaled(self.lines.len() as f64 / self.results.games().max(1.0)))
    }

    /// What the level's player scored against weaker ones.
    pub fn score(&self, pairing: Pairing) -> Sample {
        Sample::of(Unit::Outcome, self.games(pairing).iter().map(|played| played.score(self.results.scores.len())))
    }
}

/// One level, as a report gives it.
#[derive(Clone, Debug, Serialize)]
pub struct Level {
    pub iterations: u64,
    /// Those between equal players.
    pub games: usize,
    /// By the seat that a player started in. A draw is shared.
    pub scores: Vec<Sample>,
    pub draws: Sample,
    /// What its player gains on that of the level below.
    pub elo: Option<Estimate>,
}

impl Level {
    pub fn name(&self) -> String {
        if self.iterations == 0 { "random".to_owned() } else { self.iterations.to_string() }
    }
}

pub(super) struct Ladder {
    players: usize,
    pub is_certain: bool,
    /// By level.
    rungs: BTreeMap<u64, Rung>,
}

impl Ladder {
    pub fn new(game: &Game) -> Self {
        Self { players: game.players(), is_certain: nature_of(game).is_certain(), rungs: BTreeMap::new() }
    }

    pub fn add(&mut self, level: u64, pairing: Pairing, played: Played) {
        let rung = self.rungs.entry(level).or_insert_with(|| Rung {
            games: BTreeMap::new(),
            results: Results::of(self.players, []),
            lines: FxHashSet::default(),
            effort: [0.0; 3],
        });
        if pairing == Pairing::Equal {
            rung.results.add(&played);
            rung.lines.insert(if self.is_certain { FxBuildHasher.hash_one(&played.moves) } else { played.seed });
            let searches = played.opinions.iter().filter(|opinion| opinion.seat == 1).count();
            let effort = [played.effort.0, searches as u64, (played.choices / played.moves.len().max(1)) as u64];
            rung.effort = std::array::from_fn(|part| rung.effort[part] + effort[part] as f64);
        }
        rung.games.entry(pairing).or_default().push(played);
    }

    /// Drops the levels above `top`, and puts the games in an order that does not depend on the threads.
    pub fn close(&mut self, top: u64) {
        self.rungs.retain(|&level, rung| level <= top && rung.results.games() > 0.0);
        let series = self.rungs.values_mut().flat_map(|rung| rung.games.values_mut());
        series.for_each(|games| games.sort_by_key(|played| played.number));
    }

    /// From the top down.
    pub fn rungs(&self) -> impl Iterator<Item = (u64, &Rung)> {
        let played = self.rungs.iter().rev().filter(|(_, rung)| rung.results.games() > 0.0);
        played.map(|(&level, rung)| (level, rung)).take(SHOWN_LEVELS)
    }

    pub fn top(&self) -> Option<(u64, &Rung)> {
        self.rungs().next()
    }

    /// Those of some levels together, counted from the top.
    pub fn trusted_results(&self, levels: std::ops::Range<usize>) -> Results {
        let chosen = self.rungs().take(levels.end).skip(levels.start);
        chosen.fold(Results::of(self.players, []), |all, (_, rung)| all.and(&rung.trusted_results()))
    }

    /// The games between equals at the strong levels. Any first part of them has about as many of each level.
    pub fn strong_games(&self) -> Vec<&Played> {
        let mut games: Vec<_> = self.rungs().take(STRONG_LEVELS).flat_map(|it| it.1.games(Pairing::Equal)).collect();
        games.sort_by_key(|played| played.number);
        games
    }

    /// The share of the strong games that are unlike all before them.
    pub fn variety(&self) -> f64 {
        let strong = || self.rungs().take(STRONG_LEVELS).map(|(_, rung)| rung);
        let games: f64 = strong().map(|rung| rung.results.games()).sum();
        strong().map(|rung| rung.lines.len() as f64).sum::<f64>() / games.max(1.0)
    }

    pub fn all_games(&self) -> impl Iterator<Item = &Played> {
        self.rungs.values().rev().flat_map(|rung| rung.games.values().flatten())
    }

    /// How many playouts or positions the top player looks at for a move, and how many legal moves it has.
    fn looks_and_choices(&self) -> (f64, f64) {
        self.top().map_or((0.0, 1.0), |(level, rung)| {
            let [iterations, searches, choices] = rung.effort;
            // The work of one playout may be enough for alpha-beta to look at many positions.
            ((level as f64).max(iterations / searches.max(1.0)), choices / rung.results.games())
        })
    }

    /// Whether the top player looks at each legal move a few times. One that does not is little better than chance.
    pub fn has_skill(&self) -> bool {
        const FEWEST_LOOKS: f64 = 32.0;
        let (looks, choices) = self.looks_and_choices();
        looks >= FEWEST_LOOKS.max(2.0 * choices) || self.has_no_choices()
    }

    /// Whether no player at the top level ever had two moves to choose from.
    pub fn has_no_choices(&self) -> bool {
        self.top().is_some_and(|(_, rung)| rung.games(Pairing::Equal).iter().all(|it| it.choices == it.moves.len()))
    }

    /// Whether it could look at every reply to every move.
    pub fn sees_replies(&self) -> bool {
        let (looks, choices) = self.looks_and_choices();
        looks >= choices * choices
    }

    /// What twice the thinking scores, over the strong levels.
    pub fn doubling(&self) -> Sample {
        let strong = self.rungs().take(STRONG_LEVELS);
        strong.fold(Sample::empty(Unit::Outcome), |all, (_, rung)| all.and(rung.score(Pairing::Double)))
    }

    pub fn fair_score(&self) -> f64 {
        self.trusted_results(0..STRONG_LEVELS).fair_score()
    }

    /// The difference in rating at which a player scores so much against the rest.
    pub fn elo(&self, score: Sample) -> Option<Estimate> {
        // A clean sweep would be infinitely many points, so it counts as if half a game had been dropped.
        let least = 0.5 / (score.count() + 1.0);
        let log_odds = |score: f64, least: f64| {
            let score = score.clamp(least, 1.0 - least);
            400.0 * libm::log10(score / (1.0 - score))
        };
        let (Estimate { value, low, high }, even) = (score.estimate()?, log_odds(self.fair_score(), 0.01));
        let [low, high] = [low, high].map(|bound| log_odds(bound, least / 10.0));
        Some(Estimate { value: log_odds(value, least), low, high }.map(|rating| rating - even))
    }

    /// From the weakest up.
    pub fn levels(&self) -> Vec<Level> {
        let level = |(level, rung): (u64, &Rung)| rung.results.level(level, self.elo(rung.score(Pairing::Double)));
        let mut levels: Vec<_> = self.rungs().map(level).collect();
        levels.reverse();
        levels
    }
}
