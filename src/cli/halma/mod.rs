//! `ludc halma`: one move of `examples/Halma.lud`, from `input.txt` to `output.txt`.

mod task;

use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::time::Duration;

use clap::Args;
use cpu_time::ProcessTime;
use ludc_passes::Level;
use ludc_runtime::Backend;
use task::{Task, square};

use super::{Failure, Outcome, files, output};
use crate::{Budget, Game, Move, Options, Player, State, Strategy};

const RULES: &str = include_str!("../../../examples/Halma.lud");
const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
/// A game is about a hundred moves a side, and the clock must also outlast one that is several times as long.
const SHARE_OF_GAME: u32 = 300;
/// A single move gains next to nothing from more.
const LONGEST_THOUGHT: Duration = Duration::from_secs(3);
/// With less time than this, making machine code costs more than it saves.
const WORTH_THE_JIT: Duration = Duration::from_millis(200);
const WORTH_THE_PASSES: Duration = Duration::from_millis(80);

#[derive(Args)]
pub(super) struct Halma {}

impl Halma {
    pub fn run(self) -> Outcome {
        // An answer to an earlier position must not pass for one to this.
        output::discard(Path::new(OUTPUT))?;
        let text = String::from_utf8_lossy(&files::read_bytes(Path::new(INPUT))?).into_owned();
        let task = task::parse(&text).map_err(|(line, reason)| Failure::Usage(format!("{INPUT}:{line}: {reason}")))?;
        let allowed = if task.is_game { task.clock / SHARE_OF_GAME } else { (task.clock / 2).min(LONGEST_THOUGHT) };
        let state = position(&task, "Moves/Whole", allowed)?;
        let mut player = Player::new(&state.game, Strategy::AlphaBeta, Budget::Iterations(1), 0);
        // The search goes by the wall clock on one thread, so it never takes more of the processor than that.
        player.set_budget(Budget::Time(allowed.saturating_sub(ProcessTime::try_now()?.as_duration())));
        let lines = match ends(player.choose(&state)?) {
            None => String::new(),
            Some([from, to]) if are_neighbours(&state, from, to) => format!("E {} {}\n", square(from), square(to)),
            Some([from, to]) => {
                let jumps = chain(&mut position(&task, "Moves/Single Jumps", Duration::ZERO)?, from, to)?;
                jumps
                    .into_iter()
                    .filter_map(ends)
                    .map(|[from, to]| format!("J {} {}\n", square(from), square(to)))
                    .collect()
            }
        };
        output::write(Path::new(OUTPUT), lines.as_bytes())
    }
}

fn position(task: &Task, moves: &str, to_think: Duration) -> Outcome<State> {
    let backend = if to_think < WORTH_THE_JIT { Backend::Vm } else { Backend::fastest() };
    let level = if to_think < WORTH_THE_PASSES { Level::None } else { Level::Full };
    let [black, white] =
        task.pieces.each_ref().map(|sites| sites.iter().map(|site| format!("{site} ")).collect::<String>());
    let set_up = format!("(define \"SetUp\" (place \"Marker1\" {{{black}}}) (place \"Marker2\" {{{white}}}))");
    let lines = RULES.lines().map(|line| if line.starts_with("(define \"SetUp\"") { &set_up } else { line });
    let options = Options { backend, level, ..Options::default() }
        .option(["First Player/Black", "First Player/White"][task.mover]);
    Ok(Game::compile_with(&lines.collect::<Vec<_>>().join("\n"), &options.option(moves))?.start(0)?)
}

fn ends(played: Move) -> Option<[usize; 2]> {
    played.sites().map(|sites| sites.map(|site| site as usize))
}

fn are_neighbours(state: &State, from: usize, to: usize) -> bool {
    let board = &state.game.lowered.rules.equipment.board;
    board.sites(board.default_type()).neighbours(from, ludc_board::Relation::Adjacent).contains(&to)
}

/// The fewest single jumps that take a piece from one site to another.
fn chain(state: &mut State, from: usize, to: usize) -> Outcome<Vec<Move>> {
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
    Err(Failure::Usage(format!("no single jumps lead from {} to {}", square(from), square(to))))
}
