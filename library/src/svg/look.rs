//! What is worked out once for a compiled game, when it is first drawn.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ludc_compiler::Rules;

use super::design::Design;
use super::layout::Layout;
use super::metadata;
use super::palette::Palette;
use super::pieces::{Captions, Givens};
use super::setting::Setting;
use super::style::Style;
use crate::Game;

/// A game's look, or one for each game of a match.
#[derive(Default)]
pub(crate) struct Looks(Mutex<HashMap<usize, Arc<Look>>>);

pub(super) struct Look {
    style: Arc<Style>,
    design: Design,
    /// From the near side and from the far side.
    layouts: [OnceLock<Layout>; 2],
    pub captions: OnceLock<Captions>,
    pub givens: OnceLock<Givens>,
}

/// The graphics of the variant that a game was compiled as. Those of a match are its first game's.
pub fn style_of(game: &Game) -> Arc<Style> {
    Look::of(game, None).style.clone()
}

impl Look {
    /// `subgame` is the game of a match that is under way.
    pub fn of(game: &Game, subgame: Option<usize>) -> Arc<Self> {
        let index = subgame.unwrap_or(0);
        let mut looks = game.looks.0.lock().unwrap_or_else(PoisonError::into_inner);
        let work_out = || {
            let rules = game.lowered.rules.of_subgame(Some(index));
            let style = Arc::new(metadata::read(game, rules));
            let (layouts, captions, givens) = Default::default();
            Arc::new(Self { design: Design::of(rules, &style), style, layouts, captions, givens })
        };
        looks.entry(index).or_insert_with(work_out).clone()
    }

    pub fn setting<'a>(&'a self, rules: &'a Rules, is_flipped: bool) -> Setting<'a> {
        let (equipment, style, design) = (&*rules.equipment, &*self.style, self.design);
        let layout = self.layouts[usize::from(is_flipped)].get_or_init(|| Layout::of(equipment, design, is_flipped));
        Setting { rules, equipment, style, layout, design, palette: Palette::of(rules, style, design) }
    }
}
