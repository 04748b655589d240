//! The worth of each first move.
//!
//! Whole games would be far too few to tell a hundred moves apart. So a trial plays only a few moves on, and then
//! judges the position that it has reached.

use ludc_ir::MoveKind;
use ludc_runtime::scrambled;
use serde::Serialize;

use super::Played;
use super::clock::Stint;
use super::ladder::Results;
use super::mirror::Mirror;
use super::proof::has_one_start;
use super::statistics::{Sample, Unit};
use crate::agent::Entrant;
use crate::internals::StateInternals;
use crate::playouts::{Amount, Playouts};
use crate::solving::{Solution, Value};
use crate::{Agent, Budget, Error, Game, Move, Pool, State};

/// A trial that the players judge ends once each has thought about so many moves. None goes on past the second number.
const MOVES_EACH: usize = 2;
const MOST_PLIES: usize = 40;
/// With more kinds of first move there is no map.
const MOST_OPENINGS: usize = 400;

/// First moves that are rotations or reflections of one another.
#[derive(Clone, Debug, Serialize)]
pub struct Opening {
    pub moves: Vec<String>,
    /// The sites of the board that they go to.
    pub sites: Vec<usize>,
    /// To the player who makes one, if nobody then swaps.
    pub worth: Sample,
    /// `win`, `draw`, `loss`, or `no win` if it is one of the last two.
    pub proved: Option<&'static str>,
}

pub(super) struct Survey<'a> {
    pub game: &'a Game,
    pub player: &'a Entrant,
    pub level: u64,
    /// The most trials of each opening.
    pub trials: u64,
    pub seed: u64,
    pub solution: Option<&'a Solution>,
    /// If given, so many random games judge a trial's last position, in place of the players.
    pub playouts: Option<u64>,
}

impl Survey<'_> {
    /// From the best down. There are none in a puzzle, if the first moves vary or are all alike, or if there was no time to try each twice.
    pub fn run(&self, random: &[Played], stint: &Stint) -> Result<Vec<Opening>, Error> {
        let start = self.game.start(self.seed)?;
        if self.game.players() < 2 || !has_one_start(self.game)? {
            return Ok(Vec::new());
        }
        let Some(classes) = self.classes(&start, random, stint)?.filter(|classes| classes.len() > 1) else {
            return Ok(Vec::new());
        };
        let mut worths = vec![Sample::empty(Unit::Share); classes.len()];
        'trials: for trial in 0..self.trials {
            for (class, worth) in classes.iter().zip(&mut worths) {
                match self.trial(class[0], scrambled(self.seed, trial), stint) {
                    Err(Error::Cancelled) => break 'trials,
                    found => *worth = found?.map_or(*worth, |found| worth.with(found)),
                }
            }
        }
        let opening = |(class, worth): (&Vec<Move>, Sample)| Opening {
            moves: class.iter().map(|&first| start.spell(first)).collect(),
            sites: class.iter().filter_map(|first| first.destination(start.rules())).collect(),
            worth,
            proved: class.iter().find_map(|&first| self.proved(first)),
        };
        let mut openings: Vec<_> = classes.iter().zip(worths).map(opening).collect();
        let rank = |opening: &Opening| match opening.proved {
            Some("win") => 2,
            Some("draw") => 1,
            None => 0,
            Some(_) => -1,
        };
        openings.sort_by(|a, b| rank(b).cmp(&rank(a)).then(b.worth.mean().total_cmp(&a.worth.mean())));
        Ok(if openings.iter().all(|opening| opening.worth.estimate().is_some()) { openings } else { Vec::new() })
    }

    /// The first moves, with those together that a symmetry maps to one another.
    fn classes(&self, start: &State, random: &[Played], stint: &Stint) -> Result<Option<Vec<Vec<Move>>>, Error> {
        let mut mirrors = Vec::new();
        for mirror in Mirror::all(self.game).into_iter().take_while(|_| !stint.is_over()) {
            mirrors.extend(mirror.fits_the_rules(self.game, random)?.then_some(mirror));
        }
        let mut legal = start.legal_moves().to_vec();
        legal.sort_by_key(|first| (first.label.from, first.label.to, first.raw));
        let mut classes: Vec<Vec<Move>> = Vec::new();
        for &first in &legal {
            // Moves that are written alike may do different things, and nothing says which is the image of which.
            let has_twin = legal.iter().any(|other| *other != first && other.label == first.label);
            let is_image =
                |other: &Move| !has_twin && mirrors.iter().any(|mirror| mirror.of_move(*other) == first.label);
            match classes.iter_mut().find(|class| class.iter().any(is_image)) {
                Some(class) => class.push(first),
                None => classes.push(vec![first]),
            }
            if classes.len() > MOST_OPENINGS {
                return Ok(None);
            }
        }
        Ok(Some(classes))
    }

    /// There is no worth if the players give no values.
    fn trial(&self, first: Move, seed: u64, stint: &Stint) -> Result<Option<f64>, Error> {
        let (players, mut state) = (self.game.players(), self.game.start(seed)?);
        let Some(mut player) = self.player.player(self.game, Budget::Iterations(self.level), 1, seed) else {
            return Ok(None);
        };
        let opener = state.mover().unwrap_or(1);
        state.play(first)?;
        let (mut worths, mut has_moved) = (vec![Vec::new(); players], 1 << opener);
        for _ in 0..MOST_PLIES {
            let goes_on = |mover: &usize| match self.playouts {
                Some(_) => *mover != opener || has_moved == 1 << opener,
                None => worths.iter().any(|own| own.len() < MOVES_EACH),
            };
            let Some(mover) = state.mover().filter(goes_on) else { break };
            has_moved |= 1 << mover;
            if stint.is_over() {
                return Err(Error::Cancelled);
            }
            let is_swap = |legal: &Move| legal.label.move_kind() == MoveKind::Swap;
            let chosen = if state.legal_moves().iter().any(is_swap) {
                let mut best_first = player.appraise_unless(&state, stint.is_late)?.into_iter().map(|it| it.played);
                best_first.find(|legal| !is_swap(legal)).unwrap_or(state.legal_moves()[0])
            } else {
                let chosen = player.choose_unless(&state, stint.is_late)?;
                worths[mover - 1].extend(player.worth());
                chosen
            };
            state.play(chosen)?;
        }
        if let Some(ranks) = state.ranks() {
            let is_drawn = players > 1 && !ranks.contains(&1.0);
            return Ok(Some(if is_drawn { 1.0 / players as f64 } else { f64::from(ranks[opener - 1] == 1.0) }));
        }
        if let Some(playouts) = self.playouts {
            let playouts =
                Playouts { game: self.game, from: Some(state.position()), amount: Amount::Games(playouts), seed };
            let totals = playouts.play(&mut Pool::default(), stint.is_late)?;
            return Ok(Results::of_playouts(&totals).scores[opener - 1].estimate().map(|worth| worth.value));
        }
        let last = |player: usize| worths[player - 1].last().map(|&worth| f64::from(worth));
        // Each side's search favours that side, and the two errors about cancel.
        Ok(match (last(opener), (players == 2).then(|| last(3 - opener)).flatten()) {
            (Some(own), Some(other)) => Some((own + 1.0 - other) / 2.0),
            (own, other) => own.or(other.map(|other| 1.0 - other)),
        })
    }

    /// With a swap rule the solver's result is for the person, and so says nothing of the move's worth to its colour.
    fn proved(&self, first: Move) -> Option<&'static str> {
        let solution = self.solution.filter(|_| !self.game.lowered.rules.features.swaps)?;
        match (solution.value?, solution.best.contains(&first)) {
            _ if solution.undecided.contains(&first) => None,
            (Value::Win, true) => Some("win"),
            (Value::Win, false) => Some("no win"),
            (Value::Draw, true) => Some("draw"),
            (Value::Draw | Value::Loss, _) => Some("loss"),
        }
    }
}

/// The few that are near to an even game, the nearest first. Under a swap rule they are the ones to play.
pub fn fairest(openings: &[Opening]) -> Vec<&Opening> {
    const LISTED: usize = 3;
    const ABOUT_EVEN: f64 = 0.1;
    let distance =
        |opening: &Opening| if opening.proved == Some("draw") { 0.0 } else { (opening.worth.mean() - 0.5).abs() };
    let mut fairest: Vec<_> = openings.iter().filter(|opening| distance(opening) < ABOUT_EVEN).collect();
    fairest.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    fairest.truncate(LISTED);
    fairest
}

/// By site of the board, the best opening that goes there.
pub fn by_site(openings: &[Opening], sites: usize) -> Vec<Option<&Opening>> {
    (0..sites).map(|site| openings.iter().find(|opening| opening.sites.contains(&site))).collect()
}
