//! Proves who wins a position with perfect play.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ludc_passes::{Counter, Symmetries, counters, symmetries};
use ludc_runtime::{Likeness, Machine};
use ludc_search::solve::{self, Failure, Problem};
pub use ludc_search::solve::{MOST_PLIES, Value};

use crate::player::nature_of;
use crate::{Move, Refusal, State};

/// On a larger board, the tables that turn a set would not fit the processor's cache.
const MOST_SYMMETRIC_SITES: usize = 256;

pub struct Limits {
    pub time: Duration,
    /// The size of the table of positions. Once it is full, the cheapest proofs are forgotten.
    pub megabytes: usize,
}

/// What has been proved, for the player to move. Each list is in the order of the legal moves.
pub struct Solution {
    pub value: Option<Value>,
    /// The moves that are proved to achieve the value.
    pub best: Vec<Move>,
    /// The moves that may or may not.
    pub undecided: Vec<Move>,
    /// How many positions were looked at.
    pub positions: u64,
    /// How many rotations and reflections were proved to keep the rules, the identity not counted.
    pub symmetries: usize,
    /// If not, and something is undecided, it depends on lines of over [`MOST_PLIES`].
    pub ran_out_of_time: bool,
}

/// `progress` is told now and then what share of the time has gone.
pub fn solve(state: &State, limits: &Limits, progress: &mut dyn FnMut(f64)) -> Result<Solution, Refusal> {
    const REPORT_EVERY: Duration = Duration::from_millis(100);
    let solver = Solver::of(state, limits.megabytes)?;
    let (began, mut reported) = (Instant::now(), Duration::ZERO);
    solver.solve(&mut || {
        let spent = began.elapsed();
        if spent > reported + REPORT_EVERY {
            reported = spent;
            progress(spent.div_duration_f64(limits.time).min(1.0));
        }
        if spent > limits.time { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

/// It is called about once in 64 moves, and breaks to end a search.
pub(crate) type Pause<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

/// Answers questions about perfect play from one position.
pub(crate) struct Solver<'a> {
    state: &'a State,
    likeness: Likeness,
    megabytes: usize,
}

impl<'a> Solver<'a> {
    pub fn of(state: &'a State, megabytes: usize) -> Result<Self, Refusal> {
        match obstacle(state) {
            Some(reason) => Err(Refusal::new(format!("cannot solve this position: {reason}"))),
            None => Ok(Self { state, likeness: likeness(state), megabytes }),
        }
    }

    pub fn solve(&self, pause: Pause) -> Result<Solution, Refusal> {
        let mut ran_out_of_time = false;
        let found = solve::solve(self.problem(), &mut || {
            let answer = pause();
            ran_out_of_time = answer.is_break();
            answer
        });
        let found = found.map_err(|failure| self.refusal(failure))?;
        let among = |moves: &[ludc_runtime::Move]| {
            self.state.legal_moves().iter().copied().filter(|legal| moves.contains(&legal.raw)).collect()
        };
        Ok(Solution {
            value: found.value,
            best: among(&found.best),
            undecided: among(&found.undecided),
            positions: found.positions,
            symmetries: self.likeness.permutations.len(),
            ran_out_of_time,
        })
    }

    /// The mover's result and the end of a game with best play, if one side can force a win within so many moves.
    pub fn quick_win(&self, most_moves: u16, pause: Pause) -> Result<Option<(Value, State)>, Refusal> {
        let found = solve::quick_win(self.problem(), most_moves, pause).map_err(|failure| self.refusal(failure))?;
        let Some((value, line)) = found else { return Ok(None) };
        let mut end = self.state.clone();
        for raw in line {
            let Some(&legal) = end.legal_moves().iter().find(|legal| legal.raw == raw) else { return Ok(None) };
            end.play(legal)?;
        }
        Ok(Some((value, end)))
    }

    fn problem(&self) -> Problem<'_> {
        let game = &self.state.game;
        Problem {
            executable: &game.executable,
            nature: nature_of(game),
            fingerprinter: game.executable.fingerprinter_up_to(game.irrelevant_to_play(), self.likeness.clone()),
            position: self.state.position(),
            table_bytes: self.megabytes.saturating_mul(1 << 20),
        }
    }

    fn refusal(&self, failure: Failure) -> Refusal {
        match failure {
            Failure::NoMemory => Refusal::new(format!("the system has no room for a table of {} MB", self.megabytes)),
            Failure::Fault(fault) => Refusal::from(self.state.game.lowered.fault(fault)),
        }
    }
}

fn likeness(state: &State) -> Likeness {
    let (game, program) = (&state.game, state.game.executable.program());
    let mut machine = Machine::new(&game.executable);
    machine.load(state.position());
    let ceiling = |counter: Counter| {
        let now = machine.read(counter.var).first()?.as_int()?;
        Some((counter.var, counter.ceiling(now, MOST_PLIES + 2)))
    };
    let board = &game.lowered.rules.equipment.board;
    let is_small = program.sites <= MOST_SYMMETRIC_SITES;
    let candidates = if is_small { board.sites(board.default_type()).symmetries() } else { Vec::new() };
    let Symmetries { permutations, moving } = symmetries(program, &game.turns, candidates);
    Likeness {
        ceilings: counters(program, &game.turns).into_iter().filter_map(ceiling).collect(),
        permutations,
        moving,
    }
}

fn obstacle(state: &State) -> Option<&'static str> {
    let nature = nature_of(&state.game);
    let obstacles = [
        (state.mover().is_none(), "the game is over"),
        (state.game.players() != 2, "the game is not for two players"),
        (nature.has_chance, "the game has chance"),
        (nature.has_secrets, "the game has hidden information or simultaneous moves"),
    ];
    obstacles.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}
