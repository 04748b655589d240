//! Draws all of Ludii's games.
//!
//! `LUDC_GAMES='chess go'` takes only those, and `LUDC_DRAWINGS=folder` keeps the drawings there, to be looked at.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use ludc::Game;
use ludc_library::internals::GameInternals;
use ludc_library::parts::Level;
use ludc_library::svg::{Sight, position_from};
use ludc_library::{Settings, loading};

use super::pointer::unreachable_moves;
use crate::support::library;

/// How many random moves are made before the last drawing.
const MOVES: i64 = 16;

/// What is wrong with a game's drawings, or none if it cannot be played.
fn faults(file: &Path) -> Option<Vec<String>> {
    let name = file.file_stem()?.to_string_lossy();
    let source = loading::decoded(file, &loading::read(file).ok()?).ok()?;
    let game = Game::from_source(source, &Settings { level: Level::None, ..Settings::default() }).ok()?;
    let (mut state, mut faults) = (game.start(0).ok()?, Vec::new());
    for (stage, moves, is_flipped) in [("start", 0, false), ("flipped", 0, true), ("later", MOVES, false)] {
        for ply in 0..moves {
            let random = ludc_ir::Binary::Mix.apply(ply, 1) as usize;
            let Some(index) = random.checked_rem(state.legal_moves().len()) else { break };
            if state.play(state.legal_moves()[index]).is_err() {
                break;
            }
        }
        let viewers = state.mover().map_or(0, |mover| 1 << mover);
        let svg = position_from(&mut state, Sight { viewers, is_flipped, rename: None }).unwrap();
        let lost = unreachable_moves(&state, &svg);
        faults.extend(lost.first().map(|first| format!("{name}, {stage}: {} moves, such as {first}", lost.len())));
        if let Some(folder) = std::env::var_os("LUDC_DRAWINGS") {
            std::fs::write(Path::new(&folder).join(format!("{name}.{stage}.svg")), svg).unwrap();
        }
    }
    Some(faults)
}

#[test]
#[ignore = "needs ../shared"]
fn every_move_of_the_library_can_be_reached_by_pointer() {
    let names = std::env::var("LUDC_GAMES").unwrap_or_default();
    let mut files = library();
    files.retain(|file| names.is_empty() || names.split_whitespace().any(|name| file.ends_with(format!("{name}.lud"))));
    let next = AtomicUsize::new(0);
    let work = || {
        let mine = std::iter::from_fn(|| files.get(next.fetch_add(1, Ordering::Relaxed)));
        mine.filter_map(|file| faults(file)).collect()
    };
    let games: Vec<Vec<String>> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..ludc_library::cores()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| -> Vec<_> { worker.join().unwrap() }).collect()
    });
    println!("{} of {} games were drawn", games.len(), files.len());
    assert_eq!(games.concat(), [""; 0]);
    // A few games use what ludc cannot run, or are matches whose games the library lacks.
    assert!(games.len() + 5 >= files.len());
}
