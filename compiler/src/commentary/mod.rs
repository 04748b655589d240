//! Makes a game tell what a person would want to know of it, though no rule needs it said: how the players stand, who is
//! in check, what the notes say and what an end rule means.
//!
//! The [`Commentary`] watches a lowering of its own, so the computer players never pay for any of this.

mod arrivals;
mod endings;
mod figures;
mod notes;

use ludc_grammar::{Diagnostic, Origin, Parsed, SourceMap};
use ludc_ir::Expr;
use ludc_ir::typed::*;
use rustc_hash::FxHashMap;

use crate::check::{Arg, Call};
use crate::code::maybe;
use crate::lower::{Lowering, Watcher};
use arrivals::Arrival;
use notes::Notes;

/// What one [reading](crate::Rules::reading) tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A variable that counts something, or the pot. It is -1 until it is set.
    Count { name: String },
    /// A number of one player's.
    Tally { player: usize, name: &'static str },
    /// The list by which a player is ranked. Item 0 is its length, and its numbers follow.
    List { player: usize, name: &'static str },
    /// The site of the mover's piece that is in check, or -1.
    Check,
    /// The piece that the last move showed to everyone and then took away, or 0.
    Glimpse,
    /// Whether the last move gave this note. It is for everyone unless it is `to` one player.
    Note { text: String, about: Option<usize>, to: Option<usize> },
}

#[derive(Default)]
pub struct Commentary {
    /// One for each reading.
    pub subjects: Vec<Subject>,
    /// For the calls that make up an end rule, its condition in words.
    endings: FxHashMap<Origin, String>,
    notes: Notes,
    arrival: Arrival,
    map: SourceMap,
    text: String,
}

impl Commentary {
    /// Why the end rule at `origin` ends a game, if that can be put in plain words.
    pub fn ending(&self, origin: Origin) -> Option<&str> {
        self.endings.get(&origin).map(String::as_str)
    }
}

impl Watcher for Commentary {
    fn questions(&mut self, parsed: &Parsed, text: &str) -> Result<Vec<Arg>, Vec<Diagnostic>> {
        (self.map, self.text) = (parsed.map.clone(), text.to_owned());
        Ok(Vec::new())
    }

    fn lowered(&mut self, cx: &Lowering, call: &Call, value: &mut Expr) {
        if call.spelling == "note" {
            let moves = Moves::from_ir(value.clone());
            *value = self.notes.watch(cx, call, moves, &self.map, &self.text).into_ir();
        }
        let is_consequence =
            call.returns() == "Moves" && cx.calls.enclosing().nth(1).is_some_and(|it| it.spelling == "then");
        if is_consequence && deals_cards(cx) {
            *value = self.arrival.watch(cx, Moves::from_ir(value.clone())).into_ir();
        }
    }

    fn after_move(&mut self, cx: &Lowering) -> Statement {
        seq([self.notes.tick(cx), maybe(deals_cards(cx).then(|| self.arrival.settle(cx)))])
    }

    fn readings(&mut self, cx: &Lowering, item: &Int) -> Vec<Int> {
        self.endings = endings::in_words(cx.tree);
        let glimpse = self.arrival.reading().map(|piece| (Subject::Glimpse, piece));
        let readings;
        (self.subjects, readings) =
            figures::of(cx, item).into_iter().chain(glimpse).chain(self.notes.readings()).unzip();
        readings
    }
}

/// Whether the game's secrets are in hands, so that a piece which is played from one is laid open on purpose.
fn deals_cards(cx: &Lowering) -> bool {
    cx.features.hidden && !cx.equipment.hand_sites().is_empty()
}

/// Every call within `arg`, each with the call that it is an argument of.
fn calls_in(arg: &Arg) -> Vec<(&Arg, &Call)> {
    let mut found = Vec::new();
    arg.visit(&mut |parent| {
        let items = parent.args.iter().flat_map(Arg::items);
        found.extend(items.filter(|item| item.as_call().is_some()).map(|item| (item.bare(), parent)));
    });
    found
}

/// The number in a role such as `P2`.
fn player_named(role: &str) -> Option<usize> {
    role.strip_prefix('P')?.parse().ok()
}
