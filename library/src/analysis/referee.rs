//! Plays one game between agents, and notes what happened.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ludc_ir::Source;
use ludc_runtime::scrambled;
use ludc_threads::with_alarm;

use crate::internals::StateInternals;
use crate::{Agent, Error, Forfeit, Game, Move, State, agent};

/// What happened in one game.
#[derive(Clone, Debug, Default)]
pub struct Played {
    pub number: u64,
    pub seed: u64,
    /// The index of each move among the legal ones.
    pub moves: Vec<u32>,
    /// The sum of the numbers of legal moves.
    pub choices: usize,
    /// How many of the moves were chosen from more than one.
    pub free_moves: usize,
    /// The seat of the first player of the [`Seating`](super::Seating), from 1.
    pub first_seat: usize,
    /// A bit for each winner, from bit 1: by the seat that they started in, and by the colour that they ended with.
    pub winning_seats: u32,
    pub winning_colours: u32,
    pub reached_limit: bool,
    pub forfeit: Option<Forfeit>,
    pub rules_used: BTreeSet<Source>,
    /// The end rules that gave a result.
    pub endings: Vec<Source>,
    /// Each move that went to a site of the board: its index among the moves, and that site.
    pub arrivals: Vec<(u16, u16)>,
    /// Each move that its player put a value on.
    pub opinions: Vec<Opinion>,
    /// A bit for each seat, from bit 1, that could only pass in its first turn.
    pub stuck_at_first: u32,
    /// The iterations of the first player, and the time that they took.
    pub effort: (u64, Duration),
}

/// What a player expected of the game, in making one move.
#[derive(Clone, Copy, Debug)]
pub struct Opinion {
    /// The move's index.
    pub ply: u16,
    /// The seat that the player started in, from 1.
    pub seat: u8,
    /// From 0 for a loss to 1 for a win.
    pub worth: f32,
}

impl Played {
    pub fn replay(&self, game: &Game) -> Result<State, Error> {
        let mut state = game.start(self.seed)?;
        self.moves.iter().try_for_each(|&index| state.play(state.legal_moves()[index as usize]))?;
        Ok(state)
    }

    /// A lone player who has not won has lost.
    pub fn is_drawn(&self, players: usize) -> bool {
        self.winning_seats == 0 && players > 1
    }

    /// What the first player earned: 1 for a win, and an equal share of that for a draw.
    pub fn score(&self, players: usize) -> f64 {
        self.score_of(self.first_seat, players)
    }

    pub fn score_of(&self, seat: usize, players: usize) -> f64 {
        if self.is_drawn(players) { 1.0 / players as f64 } else { f64::from(self.is_won_by(seat)) }
    }

    pub fn is_won_by(&self, seat: usize) -> bool {
        self.winning_seats >> seat & 1 == 1
    }
}

pub(crate) struct Referee<'a> {
    /// That of the whole series.
    pub seed: u64,
    /// Whether the first agent moves on by one seat with each game.
    pub rotates: bool,
    pub most_moves: Option<usize>,
    /// How long an agent may take over a move.
    pub patience: Option<Duration>,
    /// It is asked before each move.
    pub is_called_off: &'a dyn Fn() -> bool,
    pub cancelled: &'a AtomicBool,
}

impl Referee<'_> {
    /// The game with this number, unless it is called off. The first agent has one seat, and the second all the rest.
    pub fn play(&self, state: &mut State, number: u64, agents: [&mut dyn Agent; 2]) -> Result<Option<Played>, Error> {
        let game = state.game.clone();
        let rules = &game.lowered.rules;
        let first_seat = if self.rotates { number as usize % game.players() + 1 } else { 1 };
        let mut played = Played { number, seed: scrambled(self.seed, number), first_seat, ..Played::default() };
        state.seed = played.seed;
        state.restart()?;
        let mut seats_heard = 0;
        while let Some(mover) = state.mover() {
            if self.most_moves == Some(played.moves.len()) {
                return Ok(Some(Played { reached_limit: true, ..played }));
            }
            let (seat, ply) = (state.seat_of(mover)?, played.moves.len() as u16);
            let (is_first, began) = (seat == first_seat, Instant::now());
            let agent = &mut *agents[usize::from(!is_first)];
            let chosen = match self.ask(agent, state) {
                Err(Error::Cancelled) => return Ok(None),
                Err(Error::Forfeit(reason)) => return Ok(Some(forfeited(played, game.players(), is_first, reason))),
                chosen => chosen?,
            };
            if is_first && agent.iterations() > 0 {
                played.effort = (played.effort.0 + agent.iterations(), played.effort.1 + began.elapsed());
            }
            played.opinions.extend(agent.worth().map(|worth| Opinion { ply, seat: seat as u8, worth }));
            played.stuck_at_first |= u32::from(chosen.is_forced_pass()) << seat & !seats_heard;
            seats_heard |= 1 << seat;
            played.choices += state.legal_moves().len();
            played.free_moves += usize::from(state.legal_moves().len() > 1);
            played
                .moves
                .extend(state.legal_moves().iter().position(|&legal| legal == chosen).map(|index| index as u32));
            played.rules_used.extend(rules.move_rule(mover, chosen.raw.effect));
            played.arrivals.extend(chosen.destination(rules).map(|site| (ply, site as u16)));
            state.play(chosen)?;
        }
        for (player, rank) in (1..).zip(state.ranks().unwrap_or_default().to_vec()) {
            played.winning_colours |= u32::from(rank == 1.0) << player;
            played.winning_seats |= u32::from(rank == 1.0) << state.seat_of(player)?;
        }
        let (endings, reached_limit) = rules.endings(&mut state.machine).map_err(|fault| game.lowered.fault(fault))?;
        played.rules_used.extend(&endings);
        Ok(Some(Played { reached_limit, endings, ..played }))
    }

    fn ask(&self, agent: &mut dyn Agent, state: &State) -> Result<Move, Error> {
        if (self.is_called_off)() || self.cancelled.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        let Some(patience) = self.patience else { return agent::ask(agent, state, self.cancelled) };
        match with_alarm(Some(patience), |is_late| agent::ask(agent, state, is_late)) {
            _ if self.cancelled.load(Relaxed) => Err(Error::Cancelled),
            Err(Error::Cancelled) => Err(Error::Forfeit(format!("it took over {} s to move", patience.as_secs_f64()))),
            answer => answer,
        }
    }
}

/// The other agent wins in all of its seats. Seat zero stands for it if it has none.
fn forfeited(played: Played, players: usize, by_first: bool, reason: String) -> Played {
    let (all, first) = (((1 << players) - 1) << 1, 1 << played.first_seat);
    let winning_seats = if by_first { (all & !first).max(1) } else { first };
    Played { winning_seats, forfeit: Some(Forfeit { game: played.number + 1, by_first, reason }), ..played }
}
