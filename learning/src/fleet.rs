//! Many games of one kind, stepped together. A game that ends gives way to a new one in the same step.
//!
//! Each game's seed depends only on the fleet's, on its slot and on how many came before it there. So the number of
//! threads changes nothing.

use std::sync::Arc;

use ludc_compiler::equipment::MAX_PLAYERS;
use ludc_runtime::{Move, Position, scrambled};
use ludc_threads::Pool;

use crate::{Chance, Encoding, Error, Observer, Snapshot, reward};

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
    /// Its seed also decides the next game's. It has no mover until it is first reset or set, or after a failure.
    game: Snapshot,
    /// The move about to be played. With none, a game is begun.
    chosen: Option<Move>,
}

pub struct Fleet {
    encoding: Arc<Encoding>,
    slots: Vec<Slot>,
    /// One for each thread.
    observers: Vec<Observer>,
    pool: Pool,
    /// The first position, if it is always the same.
    start: Option<Position>,
    luck: u64,
}

impl Fleet {
    pub fn new(encoding: Arc<Encoding>, games: usize, threads: usize) -> Result<Self, Error> {
        let mut observers: Vec<_> = (0..threads.min(games).max(1)).map(|_| encoding.observer()).collect();
        let machine = &mut observers[0].machine;
        let is_fixed = encoding.start_chance == Chance::None;
        let start = is_fixed.then(|| machine.start().map(|()| machine.position())).transpose()?;
        let pool = Pool::new(observers.len()).unwrap_or_default();
        Ok(Self { encoding, slots: vec![Slot::default(); games], observers, pool, start, luck: 0 })
    }

    /// Begins every game afresh.
    pub fn reset(&mut self, seed: u64, outputs: Outputs) -> Result<(), Error> {
        for (slot, index) in self.slots.iter_mut().zip(0..) {
            (slot.chosen, slot.game.seed) = (None, scrambled(seed, index));
        }
        self.luck = scrambled(!seed, 0);
        self.advance(outputs)
    }

    /// Plays an action in each game. If one is not legal, none is played.
    pub fn step(&mut self, actions: &[i64], outputs: Outputs) -> Result<(), Error> {
        if actions.len() != self.slots.len() {
            return Err(Error::Refused(format!("there are {} games, and {} actions", self.slots.len(), actions.len())));
        }
        for (game, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            slot.chosen = slot.game.legal.move_of(&self.encoding.actions, mover_of(&slot.game)?, action);
            if slot.chosen.is_none() {
                return Err(Error::Illegal { game, action });
            }
        }
        self.advance(outputs)
    }

    /// A random legal action for each game.
    pub fn sample(&mut self) -> Result<Vec<i64>, Error> {
        self.luck = scrambled(self.luck, 0);
        let of_slot = |(Slot { game, .. }, index): (&Slot, u64)| {
            Ok(game.legal.sample(&self.encoding.actions, mover_of(game)?, scrambled(self.luck, index)))
        };
        self.slots.iter().zip(1..).map(of_slot).collect()
    }

    /// The seed of each game under way.
    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        self.slots.iter().map(|slot| slot.game.seed)
    }

    /// The position of one game.
    pub fn get(&self, game: usize) -> Result<Snapshot, Error> {
        let game = &self.slots.get(game).ok_or_else(|| self.lacks(game))?.game;
        mover_of(game).map(|_| game.clone())
    }

    /// Puts games in positions of this encoding. If one cannot be, none is. With a seed, each gets chance of its own.
    pub fn set(&mut self, positions: &[(usize, &Snapshot)], seed: Option<u64>) -> Result<(), Error> {
        if let Some(&(game, _)) = positions.iter().find(|(game, _)| *game >= self.slots.len()) {
            return Err(self.lacks(game));
        }
        if let Some((game, _)) = positions.iter().find(|(_, position)| position.mover.is_none()) {
            return Err(Error::Refused(format!("the position for game {game} is one of a game that is over")));
        }
        for &(game, position) in positions {
            self.slots[game].game.copy_from(position);
            seed.into_iter().for_each(|seed| self.slots[game].game.reseed(seed, game));
        }
        Ok(())
    }

    /// Takes over the games and the luck of a fleet of the same encoding and size.
    pub fn copy_from(&mut self, other: &Self) {
        self.slots.clone_from(&other.slots);
        self.luck = other.luck;
    }

    /// Writes where each game stands, and plays nothing.
    pub fn observe(&mut self, outputs: Outputs) -> Result<(), Error> {
        self.share_out(outputs, |worker, slot, out| worker.show(&slot.game, out))
    }

    fn lacks(&self, game: usize) -> Error {
        Error::Refused(format!("the games are 0 to {}, and not {game}", self.slots.len() - 1))
    }

    fn advance(&mut self, outputs: Outputs) -> Result<(), Error> {
        let outcome = self.share_out(outputs, |worker, slot, out| worker.advance(slot, out));
        outcome.inspect_err(|_| self.slots.iter_mut().for_each(|slot| slot.game.mover = None))
    }

    fn share_out(
        &mut self,
        mut outputs: Outputs,
        work: impl Fn(&mut Worker, &mut Slot, Outputs) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let (encoding, start) = (&*self.encoding, self.start.as_ref());
        let each = self.slots.len().div_ceil(self.observers.len()).max(1);
        let shares = self.slots.chunks_mut(each).zip(&mut self.observers);
        let shares = shares.map(|(slots, observer)| (outputs.split_off(slots.len(), encoding), slots, observer));
        let outcomes = self.pool.run(shares, |(mut outputs, slots, observer)| {
            let mut worker = Worker { encoding, observer, start };
            slots.iter_mut().try_for_each(|slot| work(&mut worker, slot, outputs.split_off(1, encoding)))
        });
        outcomes.into_iter().collect()
    }
}

#[inline]
fn mover_of(game: &Snapshot) -> Result<usize, Error> {
    game.mover.ok_or_else(|| Error::Refused("the games must be reset first".to_owned()))
}

struct Worker<'a> {
    encoding: &'a Encoding,
    observer: &'a mut Observer,
    start: Option<&'a Position>,
}

impl Worker<'_> {
    fn advance(&mut self, Slot { game, chosen }: &mut Slot, out: Outputs) -> Result<(), Error> {
        out.rewards.fill(0.0);
        out.ended[0] = false;
        let mut mover = None;
        if let Some(chosen) = *chosen {
            let machine = &mut self.observer.machine;
            game.moves += 1;
            machine.load(&game.position);
            machine.seed_move(game.seed, game.moves);
            machine.apply(chosen)?;
            mover = machine.mover()?;
            if mover.is_none() {
                out.ended[0] = true;
                self.reward(out.rewards)?;
            }
        }
        let mover = mover.map_or_else(|| self.begin(game), Ok)?;
        game.mover = Some(mover);
        game.legal.find(&mut self.observer.machine, &self.encoding.actions, mover, out.masks)?;
        self.observer.machine.save_into(&mut game.position);
        out.agents[0] = self.agent(mover)? as i64;
        Ok(self.encoding.planes.draw(&mut self.observer.machine, &mut self.observer.drawn, mover, out.observations)?)
    }

    fn show(&mut self, game: &Snapshot, out: Outputs) -> Result<(), Error> {
        let mover = mover_of(game)?;
        self.encoding.show(self.observer, game, out.observations, out.masks)?;
        out.agents[0] = self.agent(mover)? as i64;
        out.rewards.fill(0.0);
        out.ended[0] = false;
        Ok(())
    }

    /// Gives the first mover.
    fn begin(&mut self, game: &mut Snapshot) -> Result<usize, Error> {
        (game.seed, game.moves) = (scrambled(!game.seed, 0), 0);
        self.observer.machine.seed_move(game.seed, 0);
        match self.start {
            Some(position) => self.observer.machine.load(position),
            None => self.observer.machine.start()?,
        }
        self.observer
            .machine
            .mover()?
            .ok_or_else(|| Error::Refused("the game is over before its first move".to_owned()))
    }

    fn agent(&mut self, player: usize) -> Result<usize, Error> {
        let seat = if self.encoding.has_swaps { self.observer.machine.agent(player)? } else { player };
        Ok(seat.clamp(1, self.encoding.players()) - 1)
    }

    fn reward(&mut self, rewards: &mut [f32]) -> Result<(), Error> {
        let ranks = &mut [0.0; MAX_PLAYERS][..rewards.len()];
        for (rank, player) in ranks.iter_mut().zip(1..) {
            *rank = self.observer.machine.doubled_rank(player)? as f64 / 2.0;
        }
        for player in 0..ranks.len() {
            rewards[self.agent(player + 1)?] = reward(ranks, player) as f32;
        }
        Ok(())
    }
}
