//! Plays the oracle beside other forms of the same game, which number their moves differently. So moves are matched by
//! their labels.

use ludc_compiler::{Rules, compile, compile_plainly};
use ludc_grammar::Selection;
use ludc_ir::{Binary, Program};
use ludc_passes::{Level, assemble, optimise, run_passes};
use ludc_runtime::{Backend, MAX_WORK};

use super::{Questions, is_limit, machine, seen, step};

/// Beside the game with no shortcut at all. The oracle has had `tests_as_sets`, and in it a slide, a capture or a flood works
/// on whole sets where its conditions allow.
///
/// Gives how many positions were compared, which is none if the game is lowered alike both ways.
pub fn compare_styles(text: &str, selection: &Selection, plies: u64) -> Result<usize, String> {
    let Some(mut usual) = compile(text, selection).rules else { return Ok(0) };
    let plain = compile_plainly(text, selection).rules.ok_or("it cannot be lowered site by site")?;
    optimise(&mut usual.program, Level::None);
    // Chance among the legal moves is seeded with the number of its rule, which the two need not share.
    if usual.features.luck || usual.program.text(&|_| None) == plain.program.text(&|_| None) {
        return Ok(0);
    }
    compare(plain.program, &usual, plies)
}

/// Beside the game with all its similar code merged, as only that of a large game is.
pub fn compare_merged(text: &str, selection: &Selection, plies: u64) -> Result<usize, String> {
    let Some(mut usual) = compile(text, selection).rules else { return Ok(0) };
    optimise(&mut usual.program, Level::None);
    let mut merged = usual.program.clone();
    usual.program.with_stack_for(|| run_passes(&mut merged, ["outline", "merge_all_similar"]))?;
    ludc_ir::verify(&merged)?;
    compare(merged, &usual, plies)
}

fn compare(other: Program, usual: &Rules, plies: u64) -> Result<usize, String> {
    let questions = Questions::about(usual);
    let pieces = usual.subgames.iter().chain([usual]).map(|rules| rules.equipment.pieces.len()).min().unwrap();
    let mut machines =
        [other, usual.program.clone()].map(|program| machine(&assemble(program, Level::None), Backend::Vm, MAX_WORK));
    let mut next = [None; 2];
    for ply in 0..plies {
        let mut seen = [0, 1].map(|side| step(&mut machines[side], ply, next[side], &questions));
        // Ludii stops with an exception at a piece that the game does not have. No set holds such a piece.
        let is_undefined = seen[0].as_ref().is_ok_and(|seen| seen.highest_piece() >= pieces as i64);
        if is_undefined || seen.iter().any(|seen| seen.as_ref().is_err_and(is_limit)) {
            return Ok(ply as usize);
        }
        let moves = seen.each_mut().map(|seen| seen.as_mut().map(|seen| seen.take_moves()).unwrap_or_default());
        if let Some(difference) = seen::difference(&seen[0], &seen[1]) {
            return Err(format!("the two forms differ at ply {ply}: {difference}"));
        }
        let labels = || moves[0].iter().map(|(_, label)| label);
        let unique: Vec<usize> =
            (0..moves[0].len()).filter(|&at| labels().filter(|&label| *label == moves[0][at].1).count() == 1).collect();
        let chosen = (Binary::Mix.apply(ply as i64, 1) as usize).checked_rem(unique.len()).map(|at| unique[at]);
        next = moves.each_ref().map(|moves| chosen.map(|at| moves[at].0));
    }
    Ok(plies as usize)
}
