//! Reads the graphics of the variant that is being played, and has the compiler work out the regions that they name.

use std::collections::HashMap;

use ludc_compiler::lower::fixed;
use ludc_compiler::{PRELUDE, Rules, title};
use ludc_grammar::{Selection, SourceMap, parse};
use ludc_ir::{SiteSet, with_stack};

use super::item::{Item, Owner, listed_sites};
use super::style::Style;
use crate::Game;
use crate::variant::{in_force, is_chosen};

/// Each is a small compilation, so their number has a bound.
const MOST_REGIONS: usize = 200;

/// `rules` are the game's own, or in a match those of one of its games.
pub(super) fn read(game: &Game, rules: &Rules) -> Style {
    let lowered = &game.lowered;
    let is_subgame = !lowered.rules.subgames.is_empty();
    let mut texts = game.selection.subgames.iter().chain(&lowered.source.subgames).filter(|_| is_subgame);
    if let Some(text) = texts.find(|text| title(text) == Some(&rules.program.name)) {
        let parsed = with_stack(|| parse(text, PRELUDE, &Selection::default()));
        let style = Style::of_variant(&parsed.metadata, &mut |item| is_chosen(&parsed.options, item));
        return completed(style, rules, &parsed.map);
    }
    completed(Style::of_variant(&lowered.metadata, &mut in_force(game)), rules, &lowered.map)
}

/// Adds what only the compiled game can tell.
fn completed(mut style: Style, rules: &Rules, map: &SourceMap) -> Style {
    for player in 1..=rules.equipment.players {
        let mut own = rules.equipment.pieces.iter().filter(|piece| piece.owner == player);
        if let (Some(only), None) = (own.next(), own.next()) {
            style.only_pieces.insert(player, [only.name.clone(), only.base_name.clone()]);
        }
    }
    let mut regions = Regions { rules, map, allowance: MOST_REGIONS, declared: HashMap::new() };
    for (kind, items) in &mut style.items {
        for item in items {
            // A symbol's first string is the name of its image.
            let skipped = match kind.as_str() {
                "show symbol" => usize::from(item.labelled("text").is_none()),
                "region colour" | "show asholes" => 0,
                _ => break,
            };
            let name = item.strings().nth(skipped);
            item.regions = regions.of(item, name);
        }
    }
    style
}

struct Regions<'a> {
    rules: &'a Rules,
    map: &'a SourceMap,
    allowance: usize,
    /// By their index in the equipment.
    declared: HashMap<usize, Option<SiteSet>>,
}

impl Regions<'_> {
    fn of(&mut self, item: &Item, name: Option<&str>) -> Vec<(usize, SiteSet)> {
        if let Some(listed) = item.unlabelled().map(listed_sites).find(|sites| !sites.is_empty()) {
            return vec![(0, listed.into_iter().collect())];
        }
        if let Some(name) = name {
            return self.named(name, item.owner());
        }
        let expression = item.unlabelled().find(|arg| arg.head().is_some_and(|head| head != "colour"));
        let sites = expression.filter(|_| self.spend()).and_then(|node| fixed::sites(self.rules, self.map, node));
        sites.map(|sites| (0, sites)).into_iter().collect()
    }

    fn named(&mut self, name: &str, owner: Option<Owner>) -> Vec<(usize, SiteSet)> {
        let (rules, mut found) = (self.rules, Vec::new());
        for (index, region) in rules.equipment.regions.iter().enumerate() {
            let is_theirs = owner.is_none_or(|owner| owner == Owner::numbered(region.owner, rules.equipment.players));
            if region.name != name || !is_theirs {
                continue;
            }
            if !self.declared.contains_key(&index) && self.spend() {
                self.declared.insert(index, fixed::region(rules, self.map, region));
            }
            found.extend(self.declared.get(&index).cloned().flatten().map(|sites| (region.owner, sites)));
        }
        found
    }

    /// Whether one more may be worked out.
    fn spend(&mut self) -> bool {
        let is_left = self.allowance > 0;
        self.allowance -= usize::from(is_left);
        is_left
    }
}
