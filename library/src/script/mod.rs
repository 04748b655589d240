//! Test scripts: from this position and after these moves, this is legal, that holds, and this player has won.
//! `docs/testing.md` has the format.

mod properties;
mod reading;
mod setup;
mod steps;

use ludc_compiler::inquiry::Use;
use ludc_grammar::Selection;
use ludc_passes::Level;
use properties::Property;
pub use reading::read;
use setup::Setup;
use steps::{Step, could_be_a_move};

use crate::internals::GameInternals;
use crate::workbench::Bench;
use crate::{Error, Game, Settings, Source};

/// A line of the script, and what is wrong there.
type Failure = (usize, String);

#[derive(Default)]
pub struct Case<'s> {
    pub name: &'s str,
    selection: Selection,
    seed: u64,
    setup: Setup<'s>,
    /// Each with its line, as are the next two.
    steps: Vec<(usize, Step<'s>)>,
    properties: Vec<(usize, Property)>,
    /// What the steps and the properties refer to by index.
    expressions: Vec<(usize, Use, String)>,
    /// How many random games the properties are tried on, if not the usual number.
    games: Option<usize>,
}

impl Case<'_> {
    /// The line of the first step that does not hold, and why. `doubts` gets the steps that could never fail.
    pub fn run(&self, source: &Source, outer: &Selection, doubts: &mut Vec<Failure>) -> Result<Option<Failure>, Error> {
        let selection = Selection {
            options: [&outer.options[..], &self.selection.options].concat(),
            ruleset: self.selection.ruleset.clone().or(outer.ruleset.clone()),
            ..Selection::default()
        };
        let game = Game::from_source(source.clone(), &Settings { selection, ..Settings::default() })?;
        for (line, step) in &self.steps {
            if let Step::Dice(faces) = step
                && let Err(reason) = game.lowered.rules.check_faces(faces)
            {
                return Ok(Some((*line, reason)));
            }
        }
        let bench = match self.bench(&game) {
            Ok(bench) => bench,
            Err(failure) => return Ok(Some(failure)),
        };
        let game = bench.as_ref().map_or(&game, |bench| &bench.game);
        let faces = if let Some((_, Step::Dice(faces))) = self.steps.first() { Some(&faces[..]) } else { None };
        let mut state = game.start_with_faces(self.seed, faces)?;
        for (line, step) in &self.steps {
            if let Step::Legal(false, moves) = step {
                let nonsense = moves.iter().filter(|text| !could_be_a_move(&state, text));
                doubts.extend(
                    nonsense
                        .map(|text| (*line, format!("`{text}` names no site of this game, so it can never be legal"))),
                );
            }
            if let Some(reason) = step.run(&mut state, bench.as_ref())? {
                return Ok(Some((*line, reason + self.note_on_dice(*line, game.lowered.rules.features.rolls_ahead))));
            }
        }
        properties::first_broken(&self.properties, bench.as_ref(), state, self.games)
    }

    /// What may explain a failure at a line: a `dice` line that came too late for the roll that it was meant for.
    fn note_on_dice(&self, line: usize, rolls_ahead: bool) -> &'static str {
        let mut earlier = self.steps.iter().take_while(|(at, _)| *at < line).skip(1);
        let sets_dice_in_play = earlier.any(|(_, step)| matches!(step, Step::Dice(_)));
        if sets_dice_in_play && rolls_ahead {
            "\nThese rules roll while they list the moves, so a `dice` line decides the roll after the next move."
        } else {
            ""
        }
    }

    /// The game with this test's set-up and expressions, if it has any.
    fn bench(&self, game: &Game) -> Result<Option<Bench>, Failure> {
        let all = [self.expressions.clone(), self.setup.effects(game)?].concat();
        let Some(first_line) = all.first().map(|first| first.0).or(self.setup.turn.map(|turn| turn.0)) else {
            return Ok(None);
        };
        for (line, used, _) in &all {
            if let Use::Keep(name) = used
                && game.lowered.source.text.contains(&format!("\"{name}\""))
            {
                return Err((*line, format!("the game has something called \"{name}\" too, so choose another name")));
            }
        }
        let compile = |some: &[(usize, Use, String)]| {
            let expressions: Vec<_> = some.iter().map(|(_, used, text)| (used.clone(), text.clone())).collect();
            let level = if self.properties.is_empty() { Level::None } else { Level::Full };
            Bench::new(game, &expressions, self.setup.turn.map(|turn| turn.1), level)
        };
        compile(&all).map(Some).map_err(|reason| {
            let alone = |one: &(usize, Use, String)| Some((one.0, compile(std::slice::from_ref(one)).err()?));
            all.iter().find_map(alone).unwrap_or((first_line, reason))
        })
    }
}
