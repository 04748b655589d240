//! Chooses the next game of the ladder, so that the time goes where it will settle a question.
//!
//! It climbs for as long as the time that is left would pay for enough games at the next level. A clear lead needs few
//! games, so a lopsided game is tried by far stronger players than a close one. Variants that are compared climb together.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Played;
use super::ladder::{Ladder, Pairing, Results, SHOWN_LEVELS, STRONG_LEVELS};
use super::verdict::{CERTAIN, Verdict};
use crate::solving::Value;

const FIRST_LEVEL: u64 = 4;
const HIGHEST_LEVEL: u64 = 1 << 20;
/// Once a verdict is final, stronger players than this would add little to the other measures.
const HIGHEST_NEEDED: u64 = 1 << 12;
/// A level's cost is judged from so many games.
const PILOT_GAMES: usize = 5;
/// The games between equals at each strong level: at least, once the verdict is final, and at most.
const FEWEST_GAMES: f64 = 16.0;
const ENOUGH_GAMES: f64 = 100.0;
const MOST_GAMES: f64 = 2_000.0;

/// A level's games of one kind.
type Series = (u64, Pairing);

#[derive(Clone, Copy)]
pub(super) struct Job {
    pub variant: usize,
    pub level: u64,
    pub pairing: Pairing,
    pub number: u64,
}

/// What is known of one variant.
pub(super) struct Climber {
    pub ladder: Ladder,
    pub random: Results,
    pub proof: Option<Value>,
    /// If so, it plays no more.
    pub has_failed: bool,
    /// By level, the seconds that its games between equals took, and how many they were.
    costs: BTreeMap<u64, (f64, usize)>,
}

impl Climber {
    pub fn new(ladder: Ladder, random: Results, proof: Option<Value>) -> Self {
        Self { ladder, random, proof, has_failed: false, costs: BTreeMap::new() }
    }

    /// The games that each strong level needs, to tell its lead from luck.
    fn games_needed(&self) -> f64 {
        let strong = self.ladder.trusted_results(0..STRONG_LEVELS);
        let lead = strong.lead(strong.leader());
        let safe_lead = (lead.mean - 1.5 * lead.error()).max(1e-3);
        match self.ladder.has_skill() && self.proof.is_none() && strong.draws.belief().estimate().low < 0.7 {
            true => (CERTAIN * 0.5 / safe_lead).powi(2) / 2.0,
            false if self.proof.is_some() => ENOUGH_GAMES,
            false => FEWEST_GAMES,
        }
    }

    fn is_final(&self) -> bool {
        Verdict::of(&self.ladder, &self.random, self.proof).is_final(&self.ladder)
    }
}

/// How much is to be played.
#[derive(Clone, Copy)]
pub(super) enum Size {
    /// So many games between equals at each level.
    Games(u64),
    /// As many as there is time for. This is the time for each variant.
    Time(Duration),
}

pub(super) struct Planner {
    pub climbers: Vec<Climber>,
    size: Size,
    has_opponents: bool,
    top: u64,
    may_climb: bool,
    /// How many games of each series every variant has been given.
    begun: BTreeMap<Series, u64>,
    /// The same game for the other variants.
    waiting: Vec<Job>,
}

impl Planner {
    /// With a `top` level, it does not climb.
    pub fn new(climbers: Vec<Climber>, size: Size, top: Option<u64>) -> Self {
        let has_opponents = climbers.iter().any(|climber| climber.random.scores.len() > 1);
        let (may_climb, top) = (top.is_none(), top.unwrap_or(FIRST_LEVEL));
        Self { climbers, size, has_opponents, top, may_climb, begun: BTreeMap::new(), waiting: Vec::new() }
    }

    /// `seconds` are those that are left, on all the threads together.
    pub fn next(&mut self, seconds: f64) -> Option<Job> {
        if self.waiting.is_empty() && seconds > 0.0 {
            let (level, pairing) = self.next_series(seconds)?;
            let begun = self.begun.entry((level, pairing)).or_default();
            let number = std::mem::replace(begun, *begun + 1);
            let variants = self.climbers.iter().enumerate().filter(|(_, climber)| !climber.has_failed);
            self.waiting.extend(variants.map(|(variant, _)| Job { variant, level, pairing, number }));
        }
        self.waiting.pop()
    }

    pub fn finish(&mut self, job: Job, played: Played, time: Duration) {
        let climber = &mut self.climbers[job.variant];
        climber.ladder.add(job.level, job.pairing, played);
        if job.pairing == Pairing::Equal {
            let (seconds, games) = climber.costs.entry(job.level).or_default();
            (*seconds, *games) = (*seconds + time.as_secs_f64(), *games + 1);
        }
    }

    /// The share of a fixed number of games that has been begun.
    pub fn share_done(&self) -> f64 {
        let Size::Games(games) = self.size else { return 0.0 };
        let planned: f64 = self.plan(self.top).map(|(_, share)| (share * games as f64).ceil()).sum();
        self.begun.values().sum::<u64>() as f64 / planned
    }

    /// The ladders, each cut off at the highest level that all of them have reached.
    pub fn into_ladders(self) -> Vec<Ladder> {
        let tops = self.playing().filter_map(|climber| Some(climber.ladder.top()?.0));
        let top = tops.min().unwrap_or(0);
        let mut ladders: Vec<_> = self.climbers.into_iter().map(|climber| climber.ladder).collect();
        ladders.iter_mut().for_each(|ladder| ladder.close(top));
        ladders
    }

    fn playing(&self) -> impl Iterator<Item = &Climber> {
        self.climbers.iter().filter(|climber| !climber.has_failed)
    }

    /// Each series of a ladder with this top, with its games for each one between equals at the top.
    fn plan(&self, top: u64) -> impl Iterator<Item = (Series, f64)> {
        let (double, eightfold) = if matches!(self.size, Size::Games(_)) { (0.5, 1.0) } else { (0.3, 0.2) };
        let levels = (0..SHOWN_LEVELS).map(move |below| (below, top >> below)).filter(|&(_, level)| level > 0);
        let series = levels.flat_map(move |(below, level)| {
            let equal = self.share_of_games(below, self.cost(top) / self.cost(level).max(1e-9));
            let double = if level > 1 { double * equal.min(1.0) } else { 0.0 };
            [((level, Pairing::Equal), equal), ((level, Pairing::Double), double)]
        });
        let all = series.chain([((top, Pairing::Eightfold), eightfold)]);
        all.filter(|&((_, pairing), share)| share > 0.0 && (self.has_opponents || pairing == Pairing::Equal))
    }

    /// The games of a level for each at the top, which costs so many times as much.
    fn share_of_games(&self, below: usize, times_cheaper: f64) -> f64 {
        match (self.size, below < STRONG_LEVELS) {
            (Size::Games(_), true) => 1.0,
            (Size::Games(_), false) => 0.5,
            (Size::Time(_), true) => (times_cheaper / 2.0).clamp(1.0, 1.5),
            // Where every move has a large fixed cost, a weak level is hardly cheaper, and is not worth many games.
            (Size::Time(_), false) => (times_cheaper / 8.0).clamp(0.2, 1.5),
        }
    }

    fn next_series(&mut self, seconds: f64) -> Option<Series> {
        let most = match self.size {
            Size::Games(games) => games as f64,
            Size::Time(time) => {
                // A comparison gains from every game, whatever the verdicts.
                let is_final = self.playing().all(Climber::is_final);
                let highest = match is_final {
                    _ if self.playing().all(|climber| climber.ladder.has_no_choices()) => {
                        FIRST_LEVEL << (STRONG_LEVELS - 1)
                    }
                    true => HIGHEST_NEEDED,
                    false => HIGHEST_LEVEL,
                };
                if self.may_climb && self.top < highest {
                    self.top *= if self.can_afford_next_level(seconds, time) { 2 } else { 1 };
                }
                if !self.is_piloted() {
                    return Some((self.top, Pairing::Equal));
                }
                if is_final && self.climbers.len() == 1 && self.playing().all(|it| it.ladder.is_certain) {
                    ENOUGH_GAMES
                } else {
                    MOST_GAMES
                }
            }
        };
        let begun = |(series, share): &(Series, f64)| self.begun.get(series).copied().unwrap_or(0) as f64 / share;
        let neediest = self.plan(self.top).min_by(|a, b| begun(a).total_cmp(&begun(b)))?;
        (begun(&neediest) < most).then_some(neediest.0)
    }

    fn is_piloted(&self) -> bool {
        self.playing().all(|climber| climber.costs.get(&self.top).is_some_and(|cost| cost.1 >= PILOT_GAMES))
    }

    fn can_afford_next_level(&self, seconds: f64, time: Duration) -> bool {
        // More time buys both stronger players and more games.
        let usual = (ENOUGH_GAMES * (time.as_secs_f64() / 8.0).sqrt()).clamp(2.0 * FEWEST_GAMES, MOST_GAMES / 2.0);
        let wanted = match &self.climbers[..] {
            // Only a game of chance can be found even, and that takes a narrow interval.
            [only] => only.games_needed().clamp(FEWEST_GAMES, if only.ladder.is_certain { usual } else { 4.0 * usual }),
            _ if self.playing().all(|climber| climber.ladder.has_skill()) => usual,
            _ => 2.0 * FEWEST_GAMES,
        };
        let cost = |(series, share): (Series, f64)| {
            let missing = (wanted * share - self.begun.get(&series).copied().unwrap_or(0) as f64).max(0.0);
            missing * self.cost(series.0) * (1.0 + 1.0 / series.1 as u64 as f64) / 2.0
        };
        self.is_piloted() && self.plan(2 * self.top).map(cost).sum::<f64>() <= seconds
    }

    /// The seconds for one game between equals of each variant.
    fn cost(&self, level: u64) -> f64 {
        let of = |climber: &Climber| {
            let nearest = climber.costs.range(level..).next().or(climber.costs.last_key_value());
            nearest.map_or(0.0, |(&known, &(seconds, games))| seconds / games as f64 * level as f64 / known as f64)
        };
        self.playing().map(of).sum()
    }
}
