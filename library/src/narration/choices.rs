//! Tells apart the moves that a click does not: those with the same sites, and the ways in which a large piece can lie.

use ludc_board::SiteType;
use ludc_compiler::observe::{Level, View};

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{Wording, pile};
use super::names::listed;
use super::prompt::is_foreseeable;
use crate::internals::{MoveInternals, StateInternals};
use crate::notation::{packed, unpacked};
use crate::{Error, Move, ShownDie, State, dice_on_table};

/// One of several moves that a person must choose between.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Its place among the legal moves.
    pub index: usize,
    pub words: String,
    /// The cells that a large piece will cover, [packed](crate::notation::packed).
    pub cells: Vec<i64>,
    /// The same for all the moves in which a large piece lies the same way round.
    pub turn: i32,
}

/// What a move leads to, as far as a person could tell it from another.
#[derive(Clone, Default, PartialEq, Eq)]
struct Outcome {
    /// The top piece on the site that it goes to.
    landed: Level,
    spent_pips: Vec<i32>,
    moves_again: bool,
}

/// The legal moves with these indexes. Of two that lead to the same position, only the first is given.
pub fn choices(state: &mut State, indexes: &[usize], rename: &dyn Fn(&str) -> String) -> Result<Vec<Choice>, Error> {
    let (lowered, before, mover) = (state.game.lowered.clone(), state.view()?, state.mover().unwrap_or_default());
    let rules = lowered.rules.of_subgame(state.subgame());
    let wording = Wording::new(rules, &before, mover, 1 << mover, rename);
    let (dice, may_tell) = (dice_on_table(state)?, is_foreseeable(state));
    let (mut reached, mut views) = (FxHashSet::default(), Vec::new());
    let mut found: Vec<(Choice, Outcome)> = Vec::new();
    for &index in indexes {
        let Some(&legal) = state.legal_moves().get(index) else { continue };
        let look = |after: &mut State| {
            let view = after.view()?;
            let position = after.game.executable.without(after.position(), after.game.leftovers());
            Ok((outcome(after, legal, &view, &dice)?, view, position))
        };
        let Some((outcome, view, position)) = state.trying(legal, look)? else {
            found.push((Choice { index, words: wording.legal(legal), cells: Vec::new(), turn: 0 }, Outcome::default()));
            continue;
        };
        // Of two dice that show the same, it is all one which is spent.
        let is_twin = |(other, its): &(Choice, Outcome)| {
            state.legal_moves()[other.index].label() == legal.label() && *its == outcome
        };
        if !outcome.spent_pips.is_empty() && found.iter().any(is_twin) && views.contains(&view) {
            continue;
        }
        if reached.insert((legal.label(), position)) {
            views.extend((!outcome.spent_pips.is_empty()).then(|| view.clone()));
            let words = if may_tell { wording.played(legal, &view).words } else { wording.legal(legal) };
            let Level { piece, state: turn, .. } = outcome.landed;
            let is_large = rules.equipment.pieces.get(piece).is_some_and(|piece| !piece.walks.is_empty());
            let cells = legal
                .destination(rules)
                .filter(|_| is_large)
                .map(|cell| rules.equipment.cells_covered(piece, turn.max(0) as usize, cell));
            let cells = cells.into_iter().flatten().map(|cell| packed(SiteType::Cell, cell)).collect();
            found.push((Choice { index, words, cells, turn }, if may_tell { outcome } else { Outcome::default() }));
        }
    }
    Ok(told_apart(found))
}

fn outcome(after: &mut State, played: Move, view: &View, dice: &[ShownDie]) -> Result<Outcome, Error> {
    let goal = played.sites().and_then(|[_, to]| unpacked(to));
    let mut spent_pips = Vec::new();
    for (number, die) in (1..).zip(dice) {
        let is_spent = !die.is_used && die.pips != 0 && after.gauge(&format!("die {number} left"))? == Some(0);
        spent_pips.extend(is_spent.then_some(die.pips));
    }
    Ok(Outcome {
        landed: goal.and_then(|goal| pile(view, goal).last().copied()).unwrap_or_default(),
        spent_pips,
        moves_again: after.is_mid_turn(),
    })
}

/// Adds to the words of each move what sets it apart from those that have the same words.
fn told_apart(found: Vec<(Choice, Outcome)>) -> Vec<Choice> {
    let mut by_words: FxHashMap<&str, Vec<&Outcome>> = Default::default();
    found.iter().for_each(|(choice, outcome)| by_words.entry(&choice.words).or_default().push(outcome));
    let mut uses: FxHashMap<String, usize> = Default::default();
    let tell = |(choice, outcome): &(Choice, Outcome)| {
        let words = choice.words.clone() + &differences(outcome, &by_words[choice.words.as_str()]);
        let earlier = *uses.entry(words.clone()).and_modify(|count| *count += 1).or_insert(1);
        Choice { words: if earlier > 1 { format!("{words} (way {earlier})") } else { words }, ..choice.clone() }
    };
    found.iter().map(tell).collect()
}

fn differences(outcome: &Outcome, rivals: &[&Outcome]) -> String {
    let traits = |outcome: &Outcome| {
        let (landed, pips) = (outcome.landed, Vec::from_iter(outcome.spent_pips.iter().map(i32::to_string)));
        [
            if pips.is_empty() { String::new() } else { format!(", with the {}", listed(&pips, "and")) },
            format!(", value {}", landed.value),
            format!(", state {}", landed.state),
            format!(", rotation {}", landed.rotation),
            if outcome.moves_again { ", and go on" } else { ", and end the turn" }.to_owned(),
        ]
    };
    let (own, others) = (traits(outcome), Vec::from_iter(rivals.iter().map(|rival| traits(rival))));
    let telling = own.into_iter().enumerate().filter(|(at, said)| others.iter().any(|other| other[*at] != *said));
    telling.map(|(_, said)| said).collect()
}
