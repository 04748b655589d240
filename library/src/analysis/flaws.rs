//! Looks for ways to break a game. Each that is found comes with a game that shows it.

use std::hash::BuildHasher;

use ludc_runtime::scrambled;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::clock::Stint;
use super::mirror::Mirror;
use super::tricks::{Trick, Trickster};
use super::{Played, Referee};
use crate::agent::Entrant;
use crate::internals::StateInternals;
use crate::record::Record;
use crate::text::counted;
use crate::{Budget, Error, Game, Move, State, Strategy};

/// A trick must lose none of so many games against a random player, and then none of as many against a strong one.
const TRIAL_GAMES: u64 = 12;
/// So many games are searched for a cycle, and so many repetitions are tried.
const GAMES_SEARCHED: usize = 30;
const MOST_REPETITIONS_TRIED: usize = 40;
const LONGEST_CYCLE: usize = 16;
/// A win in so many moves is worth a look, even if the loser helped.
const SHORT_GAME: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Flaw {
    /// `copying`, `passing`, `no-move`, `short-win` or `cycle`. Its example has the same name.
    pub name: &'static str,
    pub text: String,
    #[serde(skip)]
    pub record: Record,
}

pub(super) struct Hunt<'a> {
    pub game: &'a Game,
    pub player: &'a Entrant,
    pub level: u64,
    pub seed: u64,
    pub random: &'a [Played],
    pub strong: &'a [&'a Played],
    /// The end of a game whose very short win is proved to be forced.
    pub forced_win: Option<&'a State>,
    pub stint: &'a Stint<'a>,
}

impl Hunt<'_> {
    pub fn run(&self) -> Result<Vec<Flaw>, Error> {
        let copies = Mirror::all(self.game).into_iter().filter(|_| self.game.players() == 2).map(Trick::Copy);
        let (no_move, short_win, passing) = (self.no_move()?, self.short_win()?, self.trick([Trick::Pass])?);
        Ok([no_move, short_win, self.trick(copies)?, passing, self.cycle()?].into_iter().flatten().collect())
    }

    /// It must be so in every game, because a bad first roll is no flaw.
    fn no_move(&self) -> Result<Option<Flaw>, Error> {
        let Some(first) = self.random.first().filter(|_| self.random.len() >= TRIAL_GAMES as usize) else {
            return Ok(None);
        };
        let stuck = self.random.iter().fold(u32::MAX, |stuck, played| stuck & played.stuck_at_first);
        let seats: Vec<_> =
            (1..=self.game.players()).filter(|seat| stuck >> seat & 1 == 1).map(|seat| format!("P{seat}")).collect();
        if seats.is_empty() {
            return Ok(None);
        }
        let mut state = self.game.start(first.seed)?;
        for &index in &first.moves {
            let chosen = state.legal_moves()[index as usize];
            if chosen.is_forced_pass() && state.mover().is_some_and(|mover| stuck >> mover & 1 == 1) {
                break;
            }
            state.play(chosen)?;
        }
        let text = format!("There is no legal move in the first turn of {}, who can only pass.", seats.join(" and "));
        Ok(Some(Flaw { name: "no-move", text, record: Record::of(&state) }))
    }

    fn short_win(&self) -> Result<Option<Flaw>, Error> {
        let flaw = |text, end: &State| Some(Flaw { name: "short-win", text, record: Record::of(end) });
        if let Some(end) = self.forced_win {
            let moves = counted(end.history().count(), "move");
            return Ok(flaw(format!("A win can be forced from the start in {moves}, counting both players'."), end));
        }
        // Where all games are short, one more is no flaw.
        let usual = self.strong.iter().map(|played| played.moves.len()).sum::<usize>() / self.strong.len().max(1);
        let is_short = |played: &&Played| played.winning_seats != 0 && played.moves.len() <= SHORT_GAME.min(usual / 4);
        let all = self.strong.iter().copied().chain(self.random);
        let Some(shortest) = all.filter(is_short).min_by_key(|played| played.moves.len()) else { return Ok(None) };
        let moves = counted(shortest.moves.len(), "move");
        let text =
            format!("A game can be won in {moves}, where most last about {usual}. That was not shown to be forced.");
        Ok(flaw(text, &shortest.replay(self.game)?))
    }

    /// The first of the tricks that works for some seat.
    fn trick(&self, tricks: impl IntoIterator<Item = Trick>) -> Result<Option<Flaw>, Error> {
        let players = self.game.players();
        for trick in tricks.into_iter().filter(|_| players > 1) {
            for seat in (1..=players).rev() {
                if self.unbeaten(&trick, seat, &Strategy::Random.into())?.is_none() {
                    continue;
                }
                let Some(games) = self.unbeaten(&trick, seat, self.player)? else { continue };
                let (name, way) = match trick {
                    Trick::Copy(_) => ("copying", "copying the opponent's moves on the other side of the board"),
                    Trick::Pass => ("passing", "passing whenever that is allowed"),
                };
                let won = games.iter().filter(|played| played.is_won_by(seat)).count();
                let text = format!(
                    "By {way}, P{seat} lost none of {TRIAL_GAMES} games against a player who thinks, and won {won}."
                );
                let shown = games.iter().find(|played| played.is_won_by(seat)).unwrap_or(&games[0]);
                return Ok(Some(Flaw { name, text, record: Record::of(&shown.replay(self.game)?) }));
            }
        }
        Ok(None)
    }

    /// The games of a trial, if the trickster lost none, and played its trick more often than not.
    fn unbeaten(&self, trick: &Trick, seat: usize, opponent: &Entrant) -> Result<Option<Vec<Played>>, Error> {
        let (players, is_called_off) = (self.game.players(), &|| self.stint.is_over());
        let (seed, cancelled) = (self.seed, self.stint.is_late);
        let referee = Referee { seed, rotates: true, most_moves: None, patience: None, is_called_off, cancelled };
        let (mut state, mut trickster, mut games) = (State::new(self.game, seed), Trickster::new(trick), Vec::new());
        for round in 0..TRIAL_GAMES {
            let mut opponent = opponent.agent(self.game, Budget::Iterations(self.level), 1, scrambled(seed, round));
            let number = round * players as u64 + seat as u64 - 1;
            match referee.play(&mut state, number, [&mut trickster, &mut *opponent])? {
                Some(played) if played.forfeit.is_none() && played.score(players) > 0.0 => games.push(played),
                _ => return Ok(None),
            }
            if trickster.moves[0] == 0 {
                return Ok(None);
            }
        }
        Ok((trickster.moves[0] > trickster.moves[1]).then_some(games))
    }

    /// Wherever the same moves are on offer twice, the moves between are played over and over, to see if a rule steps in.
    fn cycle(&self) -> Result<Option<Flaw>, Error> {
        let endless = self.strong.iter().copied().filter(|played| played.reached_limit);
        let mut tries = 0..MOST_REPETITIONS_TRIED;
        for played in endless.chain(self.random).take(GAMES_SEARCHED) {
            let (mut state, mut seen, mut line) = (self.game.start(played.seed)?, FxHashMap::default(), Vec::new());
            for (ply, &index) in played.moves.iter().enumerate().take_while(|_| !self.stint.is_over()) {
                let earlier = seen.insert(FxBuildHasher.hash_one((state.mover(), state.legal_moves())), ply);
                if let Some(earlier) = earlier.filter(|earlier| ply - earlier <= LONGEST_CYCLE) {
                    if tries.next().is_none() {
                        return Ok(None);
                    }
                    if self.never_ends(state.clone(), &line[earlier..])? {
                        return self.cycle_flaw(state, &line[earlier..]).map(Some);
                    }
                }
                line.push(state.legal_moves()[index as usize]);
                state.play(line[ply])?;
            }
        }
        Ok(None)
    }

    fn never_ends(&self, mut state: State, cycle: &[Move]) -> Result<bool, Error> {
        let mut moves = cycle.iter().cycle().enumerate();
        while let Some((made, &next)) = moves.next().filter(|_| state.mover().is_some()) {
            if !state.legal_moves().contains(&next) || (made % 64 == 0 && self.stint.is_over()) {
                return Ok(false);
            }
            state.play(next)?;
        }
        let lowered = &self.game.lowered;
        let (_, reached_limit) = lowered.rules.endings(&mut state.machine).map_err(|fault| lowered.fault(fault))?;
        // Near the limit, any moves would run into it.
        Ok(reached_limit && moves.next().is_some_and(|(made, _)| made > 20 * LONGEST_CYCLE))
    }

    fn cycle_flaw(&self, mut state: State, cycle: &[Move]) -> Result<Flaw, Error> {
        let mut written = Vec::new();
        for &next in cycle {
            written.push(state.describe(next));
            state.play(next)?;
        }
        let text = format!("Players who agree to can repeat {} for ever: no rule stops them.", written.join(" "));
        Ok(Flaw { name: "cycle", text, record: Record::of(&state) })
    }
}
