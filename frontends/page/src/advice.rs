//! The answers that help a person to choose a move. Only the page reads them.

use ludc_library::internals::StateInternals;
use ludc_library::narration::{self, Wording};
use ludc_library::session::{Host, Session};
use ludc_library::{Appraisal, Error, Move, Refusal, State};
use serde_json::{Value, json};

const MOST_APPRAISED: usize = 3;
const LONGEST_LINE: usize = 6;

pub(super) fn choices(session: &mut Session, indexes: &[usize], revision: u64) -> Result<Value, Refusal> {
    let (host, is_current) = (session.host, session.has_list_of(revision));
    let state = session.state()?;
    let indexes = &indexes[..indexes.len().min(if is_current { state.legal_moves().len() } else { 0 })];
    let choices = narration::choices(state, indexes, &|name| host.site_name(name))?;
    let shown =
        choices.iter().map(|it| json!({"index": it.index, "words": it.words, "cells": it.cells, "turn": it.turn}));
    Ok(json!({"choices": Vec::from_iter(shown)}))
}

/// The best few moves, each with its worth to the mover and the moves that should follow.
pub(super) fn appraisals(state: &State, host: &dyn Host, all: &[Appraisal]) -> Result<Value, Error> {
    let shown = |appraisal: &Appraisal| {
        let mut later = state.clone();
        let mut line = Vec::new();
        for &next in std::iter::once(&appraisal.played).chain(appraisal.line.iter().take(LONGEST_LINE)) {
            line.push(words(&mut later, host, next)?);
            later.play(next)?;
        }
        let index = state.legal_moves().iter().position(|&legal| legal == appraisal.played);
        Ok(json!({"index": index, "worth": appraisal.worth, "line": line}))
    };
    all.iter().take(MOST_APPRAISED).map(shown).collect()
}

fn words(state: &mut State, host: &dyn Host, legal: Move) -> Result<String, Error> {
    let (view, mover, rename) = (state.view()?, state.mover().unwrap_or_default(), |name: &str| host.site_name(name));
    Ok(host
        .words(state, legal)
        .unwrap_or_else(|| Wording::new(state.rules(), &view, mover, 1 << mover, &rename).legal(legal)))
}
