//! Which options and rulesets are in force.

use std::collections::HashMap;

use ludc_compiler::PRELUDE;
use ludc_grammar::{OptionGroup, Selection, parse};
use ludc_ir::with_stack;

use crate::Game;

/// Each that is asked about is a reading of the whole text, so their number has a bound.
const MOST_RULESETS: usize = 24;

/// Answers for what a `(useFor …)` names: `Board Size/5` or `Ruleset/Finkel (Scholarly)`.
pub(crate) fn in_force(game: &Game) -> impl FnMut(&str) -> bool {
    let mut rulesets = HashMap::new();
    move |name| {
        if !name.starts_with("Ruleset/") {
            return is_chosen(&game.lowered.options, name);
        }
        let is_affordable = rulesets.len() < MOST_RULESETS;
        *rulesets.entry(name.to_owned()).or_insert_with(|| is_affordable && is_played(game, name))
    }
}

/// The chosen item of each option, such as `Board Size/5`.
pub fn chosen_items(options: &[OptionGroup]) -> Vec<String> {
    options.iter().filter_map(|group| Some(format!("{}/{}", group.category, group.items.get(group.chosen)?))).collect()
}

pub(crate) fn is_chosen(options: &[OptionGroup], item: &str) -> bool {
    chosen_items(options).iter().any(|chosen| chosen == item)
}

/// A ruleset is played if it was asked for, or if it chooses just the options that are in force.
fn is_played(game: &Game, ruleset: &str) -> bool {
    let asked = game.selection.ruleset.as_deref().map(|asked| asked.trim_start_matches("Ruleset/"));
    if asked == ruleset.strip_prefix("Ruleset/") {
        return true;
    }
    let selection = Selection { ruleset: Some(ruleset.to_owned()), ..Selection::default() };
    let parsed = with_stack(|| parse(&game.lowered.source.text, PRELUDE, &selection));
    parsed.game.is_some() && parsed.options == game.lowered.options
}
