//! A computer player for a game that was compiled for the VM, which starts at once but would search slowly.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ludc_runtime::{Backend, Executable, Machine};
use ludc_search::{Budget, Player, Strategy};

use crate::player::nature_of;
use crate::{Error, Game, State};

/// The default player, on the fastest back end whichever the game itself runs on.
pub struct Adviser {
    /// A position that another executable saved is checked at every load, so each is first saved again by this.
    machine: Machine,
    player: Player,
    pub threads: usize,
}

impl Adviser {
    pub fn new(game: &Game, threads: usize, seed: u64) -> Self {
        let own = &game.executable;
        let fastest = (own.backend() != Backend::fastest()).then(|| Executable::new(own.program(), Backend::fastest()));
        let executable = fastest.and_then(Result::ok).unwrap_or_else(|| own.clone());
        let player = Player::new(&executable, nature_of(game), Strategy::Mcts, Budget::Iterations(1), threads, seed);
        Self { machine: Machine::new(&executable), player, threads }
    }

    /// The index among the legal moves of the one that it would play. The state must be one of its game.
    pub fn advise(&mut self, state: &State, time: Duration) -> Result<usize, Error> {
        let mover = state.mover().ok_or_else(|| Error::Move("the game is over".to_owned()))?;
        let legal: Vec<_> = state.legal_moves().iter().map(|legal| legal.raw).collect();
        self.machine.load(state.position());
        self.player.set_budget(Budget::Time(time));
        let choice = self.player.choose(&self.machine.position(), mover, &legal, &AtomicBool::new(false));
        let best = choice.map_err(|fault| state.game.lowered.fault(fault))?.best;
        Ok(legal.iter().position(|&raw| raw == best).expect("a player chooses a legal move"))
    }
}
