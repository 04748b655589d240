//! All that compiling needs, copied out of the session so that the session is free meanwhile.

use std::sync::Arc;

use ludc_grammar::Selection;

use crate::internals::GameInternals;
use crate::narration::Commentator;
use crate::{Error, Fate, Game, Problem, Settings, Source, State};

pub struct Recipe {
    pub source: Source,
    /// The texts of the games that a match names.
    pub subgames: Vec<String>,
    pub settings: Settings,
    pub seed: u64,
    pub fates: Vec<Fate>,
    /// The game that is being played.
    pub current: Option<Game>,
}

impl Recipe {
    /// Another variant of the game that is being played. Its text is the latest that had no errors.
    pub fn variant(&self, selection: Selection) -> Result<Game, Error> {
        self.compile(self.current.as_ref().map_or(&self.source, |game| &game.lowered.source), selection)
    }

    fn compile(&self, source: &Source, selection: Selection) -> Result<Game, Error> {
        let selection = Selection { subgames: self.subgames.clone(), ..selection };
        let game = match &self.current {
            Some(game) if game.selection == selection && game.lowered.source.text == source.text => game.clone(),
            _ => Game::from_source(source.clone(), &Settings { selection, ..self.settings.clone() })?,
        };
        Commentator::prepare(&game);
        Ok(game)
    }

    /// The first position of the edited game, with the same dice as before.
    pub fn reload(&self) -> Result<State, Error> {
        let chosen = &self.settings.selection;
        let mut compiled = self.compile(&self.source, chosen.clone());
        if compiled.is_err() && self.current.is_some() && (!chosen.options.is_empty() || chosen.ruleset.is_some()) {
            // The edit may have taken away the option that was chosen.
            compiled = self.compile(&self.source, Selection::default()).or(compiled);
        }
        compiled?.start_with_fates(self.seed, &self.fates)
    }

    /// What [`reload`](Self::reload) would give for a bug in ludc, if that had not ended the program.
    pub fn bug(&self, reason: &str) -> Error {
        Error::Game(Problem::all(vec![ludc_compiler::bug(reason)], &Arc::new(self.source.clone())))
    }

    /// The first position of a new game, with other dice.
    pub fn restart(&self, options: Option<Vec<String>>) -> Result<State, Error> {
        let chosen = self.settings.selection.clone();
        let selection = Selection { options: options.unwrap_or(chosen.options), ..chosen };
        self.variant(selection)?.start(self.seed.wrapping_add(1))
    }
}
