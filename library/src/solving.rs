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
    if let Some(reason) = obstacle(state) {
        return Err(Refusal::new(format!("cannot solve this position: {reason}")));
    }
    let (game, likeness) = (&state.game, likeness(state));
    let symmetries = likeness.permutations.len();
    let problem = Problem {
        executable: &game.executable,
        nature: nature_of(game),
        fingerprinter: game
            .executable
            .fingerprinter_up_to(&ludc_passes::irrelevant_to_play(game.executable.program()), likeness),
        position: state.position(),
        table_bytes: limits.megabytes.saturating_mul(1 << 20),
    };
    let (began, mut reported, mut ran_out_of_time) = (Instant::now(), Duration::ZERO, false);
    let found = solve::solve(problem, &mut || {
        let spent = began.elapsed();
        if spent > reported + REPORT_EVERY {
            reported = spent;
            progress(spent.div_duration_f64(limits.time).min(1.0));
        }
        ran_out_of_time = spent > limits.time;
        if ran_out_of_time { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let found = found.map_err(|failure| match failure {
        Failure::NoMemory => Refusal::new(format!("the system has no room for a table of {} MB", limits.megabytes)),
        Failure::Fault(fault) => Refusal::from(game.lowered.fault(fault)),
    })?;
    let among = |moves: &[ludc_runtime::Move]| {
        state.legal_moves().iter().copied().filter(|legal| moves.contains(&legal.raw)).collect()
    };
    Ok(Solution {
        value: found.value,
        best: among(&found.best),
        undecided: among(&found.undecided),
        positions: found.positions,
        symmetries,
        ran_out_of_time,
    })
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
