//! Many games of one kind, stepped together. A game that ends gives way to a new one in the same step.
//!
//! Each game's seed depends only on the fleet's, on its slot and on how many came before it there. So the number of
//! threads changes nothing.

use std::sync::Arc;

use ludc_compiler::equipment::MAX_PLAYERS;
use ludc_runtime::{Machine, Move, Position, scrambled};
use ludc_threads::Pool;

use crate::legal::Legal;
use crate::{Chance, Encoding, Error, reward};

/// Where a step's results go, with an equal part of each for every game.
pub struct Outputs<'a> {
    pub observations: &'a mut [f32],
    /// One for each legal action, and else zero.
    pub masks: &'a mut [u8],
    /// Who is to move, as the seat that they started in, from 0.
    pub agents: &'a mut [i64],
    /// By agent. They are zero unless the step ended a game.
    pub rewards: &'a mut [f32],
    pub ended: &'a mut [bool],
}

impl<'a> Outputs<'a> {
    fn split_off(&mut self, games: usize, encoding: &Encoding) -> Outputs<'a> {
        fn front<'a, T>(all: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            all.split_off_mut(..count).expect("there is room for each game")
        }
        Outputs {
            observations: front(&mut self.observations, games * encoding.planes.size()),
            masks: front(&mut self.masks, games * encoding.actions.count()),
            agents: front(&mut self.agents, games),
            rewards: front(&mut self.rewards, games * encoding.players()),
            ended: front(&mut self.ended, games),
        }
    }
}

#[derive(Clone, Default)]
struct Slot {
    position: Position,
    legal: Legal,
    /// The move about to be played. With none, a game is begun.
    chosen: Option<Move>,
    /// Of the game under way. It also decides the next game's.
    seed: u64,
    moves: usize,
}

pub struct Fleet {
    encoding: Arc<Encoding>,
    slots: Vec<Slot>,
    /// One for each thread.
    machines: Vec<Machine>,
    pool: Pool,
    /// The first position, if it is always the same.
    start: Option<Position>,
    luck: u64,
    /// False until the first reset, and after a failure.
    is_ready: bool,
}

impl Fleet {
    pub fn new(encoding: Arc<Encoding>, games: usize, threads: usize) -> Result<Self, Error> {
        let mut machines: Vec<_> = (0..threads.min(games).max(1)).map(|_| encoding.machine()).collect();
        let is_fixed = encoding.start_chance == Chance::None;
        let start = is_fixed.then(|| machines[0].start().map(|()| machines[0].position())).transpose()?;
        let pool = Pool::new(machines.len()).unwrap_or_default();
        Ok(Self { encoding, slots: vec![Slot::default(); games], machines, pool, start, luck: 0, is_ready: false })
    }

    /// Begins every game afresh.
    pub fn reset(&mut self, seed: u64, outputs: Outputs) -> Result<(), Error> {
        for (slot, index) in self.slots.iter_mut().zip(0..) {
            (slot.chosen, slot.seed) = (None, scrambled(seed, index));
        }
        self.luck = scrambled(!seed, 0);
        self.advance(outputs)
    }

    /// Plays an action in each game. If one is not legal, none is played.
    pub fn step(&mut self, actions: &[i64], outputs: Outputs) -> Result<(), Error> {
        self.check_ready()?;
        if actions.len() != self.slots.len() {
            return Err(Error::Refused(format!("there are {} games, and {} actions", self.slots.len(), actions.len())));
        }
        for (game, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            slot.chosen = slot.legal.move_of(action);
            if slot.chosen.is_none() {
                return Err(Error::Illegal { game, action });
            }
        }
        self.advance(outputs)
    }

    /// A random legal action for each game.
    pub fn sample(&mut self) -> Result<Vec<i64>, Error> {
        self.check_ready()?;
        self.luck = scrambled(self.luck, 0);
        Ok(self.slots.iter().zip(1..).map(|(slot, index)| slot.legal.sample(scrambled(self.luck, index))).collect())
    }

    /// The seed of each game under way.
    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        self.slots.iter().map(|slot| slot.seed)
    }

    fn check_ready(&self) -> Result<(), Error> {
        self.is_ready.then_some(()).ok_or_else(|| Error::Refused("the games must be reset first".to_owned()))
    }

    fn advance(&mut self, mut outputs: Outputs) -> Result<(), Error> {
        let (encoding, start) = (&*self.encoding, self.start.as_ref());
        let each = self.slots.len().div_ceil(self.machines.len()).max(1);
        let shares = self.slots.chunks_mut(each).zip(&mut self.machines);
        let shares = shares.map(|(slots, machine)| (outputs.split_off(slots.len(), encoding), slots, machine));
        let outcomes = self.pool.run(shares, |(mut outputs, slots, machine)| {
            let mut worker = Worker { encoding, machine, start };
            slots.iter_mut().try_for_each(|slot| worker.advance(slot, outputs.split_off(1, encoding)))
        });
        let outcome: Result<(), Error> = outcomes.into_iter().collect();
        self.is_ready = outcome.is_ok();
        outcome
    }
}

struct Worker<'a> {
    encoding: &'a Encoding,
    machine: &'a mut Machine,
    start: Option<&'a Position>,
}

impl Worker<'_> {
    fn advance(&mut self, slot: &mut Slot, out: Outputs) -> Result<(), Error> {
        out.rewards.fill(0.0);
        out.ended[0] = false;
        let mut mover = None;
        if let Some(chosen) = slot.chosen {
            slot.moves += 1;
            self.machine.load(&slot.position);
            self.machine.seed_move(slot.seed, slot.moves);
            self.machine.apply(chosen)?;
            mover = self.machine.mover()?;
            if mover.is_none() {
                out.ended[0] = true;
                self.reward(out.rewards)?;
            }
        }
        let mover = mover.map_or_else(|| self.begin(slot), Ok)?;
        slot.legal.find(self.machine, &self.encoding.actions, mover, out.masks)?;
        self.machine.save_into(&mut slot.position);
        out.agents[0] = self.agent(mover)? as i64;
        Ok(self.encoding.planes.draw(self.machine, mover, out.observations)?)
    }

    /// Gives the first mover.
    fn begin(&mut self, slot: &mut Slot) -> Result<usize, Error> {
        (slot.seed, slot.moves) = (scrambled(!slot.seed, 0), 0);
        self.machine.seed_move(slot.seed, 0);
        match self.start {
            Some(position) => self.machine.load(position),
            None => self.machine.start()?,
        }
        self.machine.mover()?.ok_or_else(|| Error::Refused("the game is over before its first move".to_owned()))
    }

    fn agent(&mut self, player: usize) -> Result<usize, Error> {
        let seat = if self.encoding.has_swaps { self.machine.agent(player)? } else { player };
        Ok(seat.clamp(1, self.encoding.players()) - 1)
    }

    fn reward(&mut self, rewards: &mut [f32]) -> Result<(), Error> {
        let ranks = &mut [0.0; MAX_PLAYERS][..rewards.len()];
        for (rank, player) in ranks.iter_mut().zip(1..) {
            *rank = self.machine.doubled_rank(player)? as f64 / 2.0;
        }
        for player in 0..ranks.len() {
            rewards[self.agent(player + 1)?] = reward(ranks, player) as f32;
        }
        Ok(())
    }
}
