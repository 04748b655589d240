//! The second front end: Gamemaster's rulesheets, which are written in Epilog.
//!
//! ```text
//! sentences ─ check ─▶ sheet ─ plan ─▶ clauses ─ ground ─▶ all that play could reach ─┬─ sets ──┬─ lower ─▶ IR
//!                                                                                     └─ joins ─┘
//! ```
//!
//! [`sets`] writes out every instance of the rules, as operations on sets, which is fast. [`joins`] keeps each rule as
//! loops over tables, and runs the sheets that [`sets`] cannot.

mod board;
mod builtins;
mod check;
mod clauses;
mod game;
mod ground;
mod hexagons;
mod joins;
mod lower;
mod plan;
mod sets;
mod sheet;
mod storage;
mod strata;
mod terms;

use std::collections::BTreeSet;

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Code, Diagnostic, Parsed, Selection};

use self::game::Game;
use self::ground::{Grounded, Halt};
use self::sheet::Sheet;
use crate::lower::Rules;
use crate::position::Style;

type Fallible<T> = Result<T, Box<Diagnostic>>;

/// How many facts are kept of a relation that arithmetic makes endless. A sheet that is too large gets the next.
const KEPT_FACTS: [usize; 3] = [1_024, 256, 64];
/// How many views may prove too large to list. Each costs another try.
const MOST_UNFOLDED: usize = 4;

fn too_large(what: &str, limit: usize) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::LimitExceeded, format!("the rulesheet is past the limit of {limit} {what}")))
}

/// Gives rules unless a diagnostic is an error. Also gives `parsed` its map of the text, and the colours of the pieces.
pub(crate) fn compile(
    text: &str,
    selection: &Selection,
    style: Style,
    parsed: &mut Parsed,
) -> (Option<Rules>, Vec<Diagnostic>) {
    let mut found = Vec::new();
    let rules = stages(text, selection, style, parsed, &mut found).unwrap_or_else(|error| {
        found.push(*error);
        None
    });
    // A warning could crowd out the error, or be only its echo.
    found.retain(|diagnostic| rules.is_some() || diagnostic.is_error());
    found.sort_by_key(|diagnostic| diagnostic.primary.as_ref().map(|(span, _)| span.start));
    found.dedup_by(|a, b| a.code == b.code && a.primary == b.primary);
    found.truncate(MAX_DIAGNOSTICS);
    (rules, found)
}

fn stages(
    text: &str,
    selection: &Selection,
    style: Style,
    parsed: &mut Parsed,
    found: &mut Vec<Diagnostic>,
) -> Fallible<Option<Rules>> {
    if !selection.options.is_empty() || selection.ruleset.is_some() {
        return Err(Box::new(Diagnostic::error(Code::UnknownOption, "a rulesheet has no options and no rulesets")));
    }
    let sentences = ludc_grammar::rulesheet::parse(text, &mut parsed.map)?;
    let sheet = Sheet::new(&sentences);
    found.extend(check::review(text, &sheet));
    if found.iter().any(Diagnostic::is_error) {
        return Ok(None);
    }
    let grounded = ground_within_limits(&sheet, found)?;
    let game = Game::new(&sheet, &grounded, found)?;
    let rules = lower::rules(&sheet, &game, style, selection.turn_limit)?;
    parsed.metadata = board::colours(&rules.equipment);
    Ok(Some(rules))
}

/// Plans and grounds the sheet, and does so again with less to list for as long as that may help.
fn ground_within_limits(sheet: &Sheet, warnings: &mut Vec<Diagnostic>) -> Fallible<Grounded> {
    let (mut unfolded, mut tries) = (BTreeSet::new(), 0);
    loop {
        let mut found = Vec::new();
        let plan = plan::plan(sheet, &unfolded, &mut found)?;
        let strata = strata::stratify(sheet, &plan)?;
        let may_unfold = |view: &_| unfolded.len() < MOST_UNFOLDED && !unfolded.contains(view);
        match ground::ground(sheet, plan, strata, KEPT_FACTS[tries], &may_unfold) {
            Ok(grounded) => {
                warnings.extend(found);
                return Ok(grounded);
            }
            Err(Halt::Unfold(view)) => _ = unfolded.insert(view),
            Err(Halt::Endless(_)) if tries + 1 < KEPT_FACTS.len() => tries += 1,
            Err(Halt::Endless(error) | Halt::Error(error)) => return Err(error),
        }
    }
}
