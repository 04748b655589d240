//! The warnings that need play: a few random games are tried as part of checking.
//!
//! Checking runs at each keystroke, so all of this is bounded by work, which also makes it the same in every run. A
//! large game is not played at all, and a costly move ends the rehearsal in silence.

use ludc_compiler::lint::Sightings;
use ludc_compiler::{Compilation, guarded};
use ludc_grammar::{Code, Diagnostic, Origin, Selection};
use ludc_passes::Level;
use ludc_runtime::{Executable, scrambled};

use crate::internals::{GameInternals, StateInternals};
use crate::{Error, Game, Lowered, Settings, Source, State};

/// In nodes of the IR. Making a larger game runnable would take longer than all the rest of checking.
const MAX_SIZE: usize = 12_000;
const GAMES: u64 = 6;
/// In steps of the VM.
const WORK_PER_MOVE: u64 = 400_000;
const WORK_IN_ALL: u64 = 1_000_000;
/// What is charged for the work that the VM leaves uncounted: for a move, and for each that could have been played.
const OVERHEAD_OF_MOVE: u64 = 2_000;
const OVERHEAD_OF_CHOICE: u64 = 50;
/// A longer line of play is no help in a message.
const MAX_MOVES_SHOWN: usize = 40;

/// `compilation` is that of `source`, and has no error.
pub(crate) fn warnings(source: &Source, selection: &Selection, compilation: Compilation) -> Vec<Diagnostic> {
    guarded(|| rehearse(source, selection, compilation)).ok().flatten().unwrap_or_default()
}

fn rehearse(source: &Source, selection: &Selection, compilation: Compilation) -> Option<Vec<Diagnostic>> {
    let tree = compilation.checked.as_ref()?;
    compilation.rules.as_ref().filter(|rules| rules.program.size() <= MAX_SIZE)?;
    let mut plays = Vec::new();
    tree.visit(&mut |call| plays.extend(call.is("play").then_some(call.origin)));
    let (lowered, sightings) = match Sightings::of(tree) {
        Some(watcher) => {
            Lowered::watched(source.clone(), selection, watcher).map(|(rules, watcher)| (rules, Some(watcher)))
        }
        None => Lowered::of(source.clone(), compilation).map(|rules| (rules, None)),
    }
    .ok()?;
    let settings = Settings { level: Level::None, ..Settings::default() };
    let game =
        Game::build(lowered, &settings, |program, on| Executable::with_budget(program, on, WORK_PER_MOVE)).ok()?;
    let play = if let [only] = plays[..] { only } else { game.lowered.rules.whole };

    let mut found: Vec<Diagnostic> = Vec::new();
    let mut work_left = WORK_IN_ALL;
    for seed in 0..GAMES {
        let mut state = match game.start(seed) {
            Ok(state) => state,
            Err(error) => return Some(Vec::from_iter(failure(error, "as the game starts", None))),
        };
        found.extend((seed == 0).then(|| stuck_at_start(&state, play)).flatten());
        // Each game may take half of what is left, so the first goes far and the others try more openings.
        let mut work_done = state.machine.work_done();
        let failed = play_out(&mut state, &mut work_done, work_left / 2).err();
        work_left = work_left.saturating_sub(work_done);
        for seen in sightings.iter().flat_map(|watcher| watcher.warnings(&state.machine, &game.lowered.map)) {
            found.extend(found.iter().all(|known| known.primary != seen.primary).then_some(seen));
        }
        if let Some((error, moves)) = failed {
            let when = format!("at move {} of a random game", moves.len());
            found.extend(failure(error, &when, (moves.len() <= MAX_MOVES_SHOWN).then(|| replay(seed, &moves))));
            break;
        }
        if work_left == 0 {
            break;
        }
    }
    Some(found)
}

/// A failure comes with the moves that led to it.
fn play_out(state: &mut State, work_done: &mut u64, allowance: u64) -> Result<(), (Error, Vec<String>)> {
    for ply in 0.. {
        let choices = state.legal_moves().len() as u64;
        if choices == 0 || *work_done >= allowance {
            break;
        }
        let chosen = state.legal_moves()[(scrambled(!state.seed, ply) % choices) as usize];
        if let Err(error) = state.play(chosen) {
            return Err((error, [state.moves_played(), vec![state.spell(chosen)]].concat()));
        }
        *work_done += state.machine.work_done() + OVERHEAD_OF_MOVE + OVERHEAD_OF_CHOICE * choices;
    }
    Ok(())
}

/// An unlucky throw or deal may leave no move in a sound game.
fn stuck_at_start(state: &State, play: Origin) -> Option<Diagnostic> {
    let (game, mover) = (&state.game, state.mover()?);
    let is_stuck = matches!(state.legal_moves(), [only] if only.is_forced_pass());
    if !is_stuck || game.lowered.rules.equipment.dice().next().is_some() || game.has_chance_besides_dice() {
        return None;
    }
    let warning =
        Diagnostic::warning(Code::NoFirstMove, format!("P{mover} has no legal move at the start, and must pass"))
            .help("`ludc trace FILE MOVE` tells what stops a move that you expected");
    Some(warning.at(&game.lowered.map, play, "no move is found here"))
}

fn replay(seed: u64, moves: &[String]) -> String {
    let quoted = |text: &String| if text.contains([' ', '#']) { format!("\"{text}\"") } else { text.clone() };
    format!(
        "`ludc trace --last --seed {seed} FILE {}` plays that game",
        Vec::from_iter(moves.iter().map(quoted)).join(" ")
    )
}

/// Running out of the rehearsal's own small budget is no fault of the rules.
fn failure(error: Error, when: &str, help: Option<String>) -> Option<Diagnostic> {
    let Error::Game(problems) = error else { return None };
    let fault = problems.into_iter().next()?.diagnostic;
    let is_real = fault.code == Code::RuleFailed && !fault.message.contains(&format!("{WORK_PER_MOVE} steps"));
    let warning = Diagnostic::warning(Code::FailsInPlay, format!("play fails {when}: {}", fault.message));
    is_real.then_some(Diagnostic { primary: fault.primary, secondary: fault.secondary, help, ..warning })
}
