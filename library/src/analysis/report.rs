//! All that an analysis found. Its JSON is a stored format: fields may be added, but none may change.

use serde::Serialize;

use super::comparison::Difference;
use super::coverage::{Count, Coverage};
use super::feel::Feel;
use super::flaws::Flaw;
use super::ladder::Level;
use super::openings::Opening;
use super::statistics::Sample;
use super::verdict::{Doubt, Kind, Verdict};
use super::{Estimate, Figures};
use crate::Game;
use crate::player::nature_of;
use crate::record::Record;

pub(super) const VERSION: u32 = 1;

/// A rule that no game made use of.
#[derive(Clone, Debug, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnusedRule {
    pub line: usize,
    /// `move` or `end`.
    pub kind: &'static str,
    pub text: String,
}

/// A game that is worth looking at.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    pub name: &'static str,
    pub record: Record,
}

#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    pub format: &'static str,
    pub version: u32,
    pub game: String,
    pub options: Vec<String>,
    pub players: usize,
    pub seed: String,
    /// Who played all but the random games.
    pub player: &'static str,
    /// How that player searched, if it is one of ludc's own.
    pub search: Option<&'static str>,
    /// Whether that player had learnt an evaluation of the game.
    pub has_learnt: bool,
    /// Those of the top level: playouts for each move, or as much work as they would be.
    pub iterations: u64,
    pub verdict: Verdict,
    pub random: Figures,
    /// The games between equals at the top level.
    pub skilled: Figures,
    /// Random play, from more games than `random` has.
    pub baseline: Level,
    /// From the weakest level up.
    pub ladder: Vec<Level>,
    /// The Elo that twice the thinking gains, over the strong levels.
    pub depth: Option<Estimate>,
    /// The score of a player who thinks eight times as long as the others, taking each seat in turn.
    pub thinking: Option<Estimate>,
    pub feel: Feel,
    pub counts: Vec<Count>,
    pub openings: Vec<Opening>,
    /// `random playouts` or `the players`.
    pub openings_judged_by: &'static str,
    pub flaws: Vec<Flaw>,
    pub unused_rules: Vec<UnusedRule>,
    pub coverage: Coverage,
    /// The first is the verdict, in words.
    pub findings: Vec<String>,
    pub examples: Vec<Example>,
    /// In the example called `typical`: a number of moves, and the first seat's chance after them.
    pub typical_chances: Vec<(usize, f64)>,
    /// How it differs from the variants that it was compared with, by more than noise.
    pub differences: Vec<Difference>,
    #[serde(skip)]
    pub strong: Strong,
}

/// What the strong levels showed together, beyond the feel.
#[derive(Clone, Debug)]
pub struct Strong {
    /// By seat.
    pub scores: Vec<Sample>,
    pub draws: Sample,
    /// What twice the thinking scores.
    pub doubling: Sample,
    /// The share of the games that are unlike all before them.
    pub variety: f64,
    /// What each seat would score in a fair game.
    pub fair_score: f64,
}

impl Analysis {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a report is plain data")
    }

    /// Whether the game has a swap rule, or the lead for the first of two players that calls for one.
    pub(super) fn could_use_swap(&self, game: &Game) -> bool {
        let first_leads = matches!(self.verdict.kind, Kind::Win | Kind::Advantage) && self.verdict.seat == Some(1);
        let leans = self.verdict.doubt == Some(Doubt::Leaning) && self.verdict.seat == Some(1);
        self.players == 2
            && (game.lowered.rules.features.swaps || ((first_leads || leans) && nature_of(game).is_certain()))
    }

    /// What a level counts.
    pub fn unit(&self) -> &'static str {
        match self.player {
            "alpha-beta" => "positions",
            "program" => "iterations",
            _ => "playouts",
        }
    }

    /// `auto (alpha-beta)`
    pub fn player_in_full(&self) -> String {
        match self.search.filter(|&search| search != self.player) {
            Some(search) => format!("{} ({search})", self.player),
            None => self.player.to_owned(),
        }
    }
}
