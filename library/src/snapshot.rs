//! What a game compiles to, as text that is stored beside it to notice a change.

use ludc_grammar::Selection;
use ludc_passes::Level;
use ludc_runtime::Machine;

use crate::internals::GameInternals;
use crate::{Error, Game, Lowered, Settings, Source};

/// The first line of the snapshots that this release can compare.
pub const HEADER: &str = "ludc snapshot 1\n";
const MAX_PERFT_DEPTH: usize = 6;
/// Counting stops at the first depth with more sequences than this.
const ENOUGH_SEQUENCES: u64 = 2_000;

/// The counts of move sequences, and then the IR.
pub fn of(source: Source, selection: &Selection) -> Result<String, Error> {
    let game = Game::from_source(source, &Settings { selection: selection.clone(), ..Settings::default() })?;
    let mut machine = Machine::new(&game.executable);
    let mut text = HEADER.to_owned() + "\n";
    for depth in 1..=MAX_PERFT_DEPTH {
        machine.seed(0);
        let count = machine.start().and_then(|()| machine.perft(depth)).map_err(|fault| game.lowered.fault(fault))?;
        text += &format!("perft {depth}: {count}\n");
        if count > ENOUGH_SEQUENCES {
            break;
        }
    }
    // The IR before the passes follows the author's text, and does not change when only the optimiser does.
    Ok(text + "\n" + &Lowered::for_snapshot(Source::clone(&game.lowered.source), selection)?.ir(Level::None))
}
