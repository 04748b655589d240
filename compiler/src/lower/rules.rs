//! What lowering gives: a program, and what is needed to show and explain it.

use std::sync::Arc;

use ludc_grammar::Origin;
use ludc_ir::{Program, SiteSet, Source};

use super::{Advice, Gauge};
use crate::equipment::Equipment;
use crate::position::Features;

/// A game in the IR, with what is needed to show it.
#[derive(Clone, Debug)]
pub struct Rules {
    pub program: Program,
    pub equipment: Arc<Equipment>,
    /// The texts of votes and propositions, or of a rulesheet's actions.
    pub texts: Vec<String>,
    /// What can hold in a position of a rulesheet.
    pub facts: Vec<Fact>,
    /// By the IR's `Source`.
    pub origins: Vec<Origin>,
    /// The rules as a whole, which is where a fault points if no one rule is to blame.
    pub whole: Origin,
    /// The rules that give a result.
    pub end_rules: Vec<Source>,
    /// The regions that a player owns and that never change.
    pub homes: Vec<(usize, SiteSet)>,
    pub gauges: Vec<Gauge>,
    pub advice: Advice,
    pub keeps_scores: bool,
    pub features: Features,
    /// In a match, the rules of each of its games. The equipment above is then the first one's.
    pub subgames: Vec<Rules>,
}

/// One fact that can hold in a position.
#[derive(Clone, Debug)]
pub struct Fact {
    pub text: String,
    /// The site of the drawn board that shows it, if any does.
    pub site: Option<usize>,
}

impl Rules {
    /// Says why not, unless the dice can be made to land on these faces, each counted from 0. Dice beyond the list are
    /// left free. In a match, it is enough that one of the games has the face.
    pub fn check_faces(&self, faces: &[u32]) -> Result<(), String> {
        let faces_of = |rules: &Self, die: usize| Some(rules.equipment.dice().nth(die)?.faces.len());
        faces.iter().enumerate().try_for_each(|(die, &face)| {
            match std::iter::once(self).chain(&self.subgames).filter_map(|rules| faces_of(rules, die)).max() {
                Some(count) if (face as usize) < count => Ok(()),
                Some(count) => Err(format!("die {} has no face {face}: its {count} faces are counted from 0", die + 1)),
                None if die == 0 => Err("the game has no dice".to_owned()),
                None => Err(format!("{} faces are given, but the game has no die {}", faces.len(), die + 1)),
            }
        })
    }
}
