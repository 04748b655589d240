//! Finds out which `(note …)`s a move gave.
//!
//! Each note has a variable of the position, so that a look-ahead takes it back. It holds the number of the move that last
//! gave the note.

use ludc_grammar::{FileId, SourceMap};
use ludc_ir::typed::*;
use ludc_ir::{Class, Type};

use super::{Subject, player_named};
use crate::check::Call;
use crate::code::{amend, maybe};
use crate::lower::Lowering;

/// Each is a variable, and a game with more would take long to compile.
const MOST_NOTES: usize = 500;

#[derive(Default)]
pub(super) struct Notes {
    /// Counts the moves, in a game that has notes.
    clock: Option<Variable<Int>>,
    given_at: Vec<(Subject, Variable<Int>)>,
}

impl Notes {
    /// The moves of a note, which now also record it.
    pub fn watch(&mut self, cx: &Lowering, call: &Call, moves: Moves, map: &SourceMap, text: &str) -> Moves {
        let Some(note) = read(cx, call, map, text) else { return moves };
        if self.given_at.len() < MOST_NOTES && !self.given_at.iter().any(|(known, _)| *known == note) {
            self.given_at.push((note.clone(), variable(cx)));
        }
        let Some(&(_, given_at)) = self.given_at.iter().find(|(known, _)| *known == note) else { return moves };
        let record = given_at.set(self.clock(cx).get().plus(1));
        amend(&moves, &mut |offer| offer.before(&record.clone().marked()).done())
    }

    pub fn tick(&mut self, cx: &Lowering) -> Statement {
        maybe(cx.tree.mentions("note").then(|| self.clock(cx).increase(1)))
    }

    pub fn readings(&self) -> impl Iterator<Item = (Subject, Int)> {
        self.given_at.iter().filter_map(|(note, given_at)| {
            let is_new = given_at.get().greater(0).and(given_at.get().equals(self.clock?.get()));
            Some((note.clone(), is_new.to_int()))
        })
    }

    fn clock(&mut self, cx: &Lowering) -> Variable<Int> {
        *self.clock.get_or_insert_with(|| variable(cx))
    }
}

fn variable(cx: &Lowering) -> Variable<Int> {
    Variable::new(cx.code.vars_mut().add("note", Type::Int, Class::State))
}

/// There is nothing if the message is not a text, or if it is not plain whom the note is about or for.
fn read(cx: &Lowering, call: &Call, map: &SourceMap, text: &str) -> Option<Subject> {
    // The checker does not look at a note's message, so its words come from the file.
    let written = |name: &str| {
        let span = map.span(call.arg(name)?.origin());
        let words = text.get(span.range()).filter(|_| span.file == FileId::Game)?;
        Some(words.trim_start_matches(&format!("{name}:")))
    };
    let (mover, players) = (cx.scope.mover, cx.equipment.players);
    let player = |role: &str| match role {
        "Mover" => Some(mover),
        "Next" if players == 2 => Some(mover % 2 + 1),
        _ => player_named(role).filter(|player| (1..=players).contains(player)),
    };
    let message = written("message")?;
    let about = if call.has("player") { Some(player(written("player")?)?) } else { None };
    let to = match call.has("to").then(|| call.word("to")) {
        None | Some(Some("All")) => None,
        Some(role) => Some(player(role?)?),
    };
    Some(Subject::Note { text: message.strip_prefix('"')?.strip_suffix('"')?.to_owned(), about, to })
}
