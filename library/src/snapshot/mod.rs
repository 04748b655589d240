//! A game's rules and its first moves, as text that is stored beside it to notice a change.

mod block;
mod notation;
mod rules;

use ludc_grammar::Selection;
use ludc_passes::Level;
use ludc_runtime::Machine;
pub use rules::rules;

use crate::internals::GameInternals;
use crate::{Error, Game, Lowered, Settings, Source};

const MAX_PERFT_DEPTH: usize = 6;
/// Counting stops at the first depth with more sequences than this.
const ENOUGH_SEQUENCES: u64 = 2_000;

/// The formats that this release can compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// The IR before the passes, for each player.
    One = 1,
    /// The author's rules, once.
    Two = 2,
}

impl Version {
    pub const LATEST: Self = Self::Two;

    pub fn of(snapshot: &str) -> Option<Self> {
        [Self::One, Self::Two].into_iter().find(|version| snapshot.starts_with(&version.header()))
    }

    fn header(self) -> String {
        format!("ludc snapshot {}\n", self as u8)
    }
}

/// The counts of move sequences, and then the rules.
pub fn of(source: Source, selection: &Selection, version: Version) -> Result<String, Error> {
    let game = Game::from_source(source, &Settings { selection: selection.clone(), ..Settings::default() })?;
    let rules = match version {
        Version::One => Lowered::for_snapshot(Source::clone(&game.lowered.source), selection)?.ir(Level::None),
        Version::Two => rules(&game.lowered, selection)?,
    };
    Ok(format!("{}\n{}\n{rules}", version.header(), counts(&game)?))
}

fn counts(game: &Game) -> Result<String, Error> {
    let (mut machine, mut text) = (Machine::new(&game.executable), String::new());
    for depth in 1..=MAX_PERFT_DEPTH {
        machine.seed(0);
        let count = machine.start().and_then(|()| machine.perft(depth)).map_err(|fault| game.lowered.fault(fault))?;
        text += &format!("perft {depth}: {count}\n");
        if count > ENOUGH_SEQUENCES {
            break;
        }
    }
    Ok(text)
}
