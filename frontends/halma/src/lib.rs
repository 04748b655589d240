//! An agent for `examples/Halma.lud`, which reads a position and writes a move in the formats of `docs/halma.md`.
//!
//! **Internal to ludc.** This API is not stable.

#![forbid(unsafe_code)]

mod task;

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use ludc_library::examples::HALMA;
use ludc_library::internals::{GameInternals, MoveInternals, StateInternals};
use ludc_library::parts::{Level, Relation, Selection};
use ludc_library::{
    Backend, Budget, Error, Game, Move, Player, Refusal, Settings, Source, State, Strategy, editing, fastest_backend,
};
use task::square;
pub use task::{Task, parse};

/// A game is about a hundred moves a side, and the clock must also outlast one that is several times as long.
const SHARE_OF_GAME: u32 = 300;
/// A single move gains next to nothing from more.
const LONGEST_THOUGHT: Duration = Duration::from_secs(3);
/// With less time than this, making machine code costs more than it saves.
const WORTH_THE_JIT: Duration = Duration::from_millis(200);
const WORTH_THE_PASSES: Duration = Duration::from_millis(80);

/// The contents of `output.txt`. `spent` tells how much of the processor's time the process has used so far.
pub fn answer(task: &Task, spent: impl FnOnce() -> Duration) -> Result<String, Refusal> {
    let allowed = if task.is_game { task.clock / SHARE_OF_GAME } else { (task.clock / 2).min(LONGEST_THOUGHT) };
    let state = position(task, "Moves/Whole", allowed)?;
    let mut player = Player::new(state.game(), Strategy::AlphaBeta, Budget::Iterations(1), 0);
    // Each move is a process of its own, whose clock may be far too short to learn in.
    player.learn(Duration::ZERO)?;
    // The search goes by the wall clock on one thread, so it never takes more of the processor than that.
    player.set_budget(Budget::Time(allowed.saturating_sub(spent())));
    Ok(match ends(player.choose(&state)?) {
        None => String::new(),
        Some([from, to]) if are_neighbours(&state, from, to) => format!("E {} {}\n", square(from), square(to)),
        Some([from, to]) => {
            let jumps = chain(&mut position(task, "Moves/Single Jumps", Duration::ZERO)?, from, to)?;
            let line = |[from, to]: [usize; 2]| format!("J {} {}\n", square(from), square(to));
            jumps.into_iter().filter_map(ends).map(line).collect()
        }
    })
}

/// The task's position, as the start of a game. `moves` is an item of the option that says what a move is.
fn position(task: &Task, moves: &str, to_think: Duration) -> Result<State, Error> {
    let [black, white] =
        task.pieces.each_ref().map(|sites| sites.iter().map(|site| format!("{site} ")).collect::<String>());
    let set_up = format!("(place \"Marker1\" {{{black}}}) (place \"Marker2\" {{{white}}})");
    let text = editing::with_define(HALMA.text, "SetUp", &set_up).expect("the example defines its set-up");
    let first = ["First Player/Black", "First Player/White"][task.mover];
    let settings = Settings {
        selection: Selection { options: vec![first.to_owned(), moves.to_owned()], ..Selection::default() },
        backend: if to_think < WORTH_THE_JIT { Backend::Vm } else { fastest_backend() },
        level: if to_think < WORTH_THE_PASSES { Level::None } else { Level::Full },
    };
    Game::from_source(Source::new("game", text), &settings)?.start(0)
}

fn ends(played: Move) -> Option<[usize; 2]> {
    played.sites().map(|sites| sites.map(|site| site as usize))
}

fn are_neighbours(state: &State, from: usize, to: usize) -> bool {
    let board = &state.rules().equipment.board;
    board.sites(board.default_type()).neighbours(from, Relation::Adjacent).contains(&to)
}

/// The fewest single jumps that take a piece from one site to another.
fn chain(state: &mut State, from: usize, to: usize) -> Result<Vec<Move>, Refusal> {
    let (mut open, mut seen) = (VecDeque::from([(from, Vec::new())]), HashSet::from([from]));
    while let Some((at, jumps)) = open.pop_front() {
        if at == to {
            return Ok(jumps);
        }
        while state.undo() {}
        jumps.iter().try_for_each(|&jump| state.play(jump))?;
        for &jump in state.legal_moves() {
            let landing = ends(jump).filter(|&[start, end]| start == at && seen.insert(end));
            open.extend(landing.map(|[_, end]| (end, [&jumps[..], &[jump]].concat())));
        }
    }
    Err(Refusal::new(format!("no single jumps lead from {} to {}", square(from), square(to))))
}
