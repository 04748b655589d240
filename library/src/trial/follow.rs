//! Finds the legal moves, and the chance, that go the way of a trial.
//!
//! Several legal moves may read alike, and may differ only in what shows later. So this is a depth-first search, which
//! tries first the move that comes nearest to all that the trial's actions do.

use std::sync::Arc;

use ludc_compiler::Rules;
use ludc_compiler::ledger::Ledger;
use ludc_ir::MoveKind;

use super::action::{AT, Action, FROM, Site, TO, plain};
use super::file::{Line, Trial};
use super::model::{END_OF_ROLL, Model, TURN_DIE};
use super::pieces::Pieces;
use crate::internals::{GameInternals, StateInternals};
use crate::notation::{Notation, as_viewed, piece_name, unpacked};
use crate::{Error, Fate, Game, Move, State};

/// The search gives up after so many tries that bring it no further.
const PATIENCE: usize = 20_000;
/// Chance other than dice cannot be told what to do, so seeds are tried: this many for the set-up, and for a move.
const SEEDS: [u32; 2] = [10_000, 500];

/// The end of the trial, and the first sign that the rules play it otherwise although the pieces agree.
pub fn follow(trial: &Trial, game: &Game, ledger: &Ledger) -> Result<(State, Option<String>), Error> {
    let state = game.start_with_fates(trial.seed, &[])?;
    let rules = &game.lowered.rules;
    let mut search = Search { trial, rules, ledger, state, furthest: 0, misfit: String::new(), patience: PATIENCE };
    let mut forks = vec![Fork::default()];
    while forks.len() <= trial.moves.len() + 1 {
        let number = forks.len() - 1;
        if search.take_next_way(number, &mut forks[number])? {
            forks.push(Fork::default());
        } else if number == 0 || search.patience == 0 {
            return Err(Error::Move(search.refusal()));
        } else {
            forks.pop();
            search.state.undo();
        }
    }
    let fates = Arc::make_mut(&mut search.state.fates);
    fates.truncate(fates.iter().rposition(|fate| *fate != Fate::default()).map_or(0, |last| last + 1));
    Ok((search.state, forks.into_iter().find_map(|fork| fork.doubt)))
}

/// A way to make one move of the trial, or its set-up.
struct Way {
    chosen: Option<Move>,
    fate: Fate,
    /// How many actions would still be needed to agree with the trial in everything.
    distance: usize,
    doubt: Option<String>,
}

#[derive(Default)]
struct Fork {
    /// The best comes last.
    untried: Vec<Way>,
    seeds_tried: u32,
    /// That of the way that was taken.
    doubt: Option<String>,
}

struct Search<'a> {
    trial: &'a Trial,
    rules: &'a Rules,
    ledger: &'a Ledger,
    state: State,
    /// The number of the latest move that was reached, and why that does not fit. The set-up is move 0.
    furthest: usize,
    misfit: String,
    patience: usize,
}

impl Search<'_> {
    fn refusal(&self) -> String {
        let step = if self.furthest == 0 { "the set-up".to_owned() } else { format!("move {}", self.furthest) };
        let excuse =
            if self.rules.features.luck { ". Of Ludii's chance, ludc is sure to follow only the dice" } else { "" };
        format!("{step} of the trial does not fit: {}{excuse}", self.misfit)
    }

    fn note_misfit(&mut self, number: usize, reason: impl FnOnce(&Self) -> String) {
        if number > self.furthest || self.misfit.is_empty() {
            (self.furthest, self.misfit) = (number, reason(self));
            self.patience = PATIENCE;
        }
    }

    /// False if no way is left.
    fn take_next_way(&mut self, number: usize, fork: &mut Fork) -> Result<bool, Error> {
        let seeds = if self.rules.features.luck { SEEDS[number.min(1)] } else { 1 };
        while fork.untried.is_empty() && fork.seeds_tried < seeds && self.patience > 0 {
            fork.untried = self.ways(number, fork.seeds_tried.checked_sub(1))?;
            fork.seeds_tried += 1;
            // Patience counts only once something has failed to fit.
            self.patience -= usize::from(number <= self.furthest);
        }
        let Some(way) = fork.untried.pop() else { return Ok(false) };
        self.take(number, way.chosen, &way.fate)?;
        fork.doubt = way.doubt;
        Ok(true)
    }

    fn take(&mut self, number: usize, chosen: Option<Move>, fate: &Fate) -> Result<(), Error> {
        let fates = Arc::make_mut(&mut self.state.fates);
        fates.resize(number, Fate::default());
        fates.push(fate.clone());
        match chosen {
            Some(chosen) => self.state.play(chosen),
            None => self.state.restart(),
        }
    }

    fn ways(&mut self, number: usize, seed: Option<u32>) -> Result<Vec<Way>, Error> {
        let (rules, trial) = (self.rules, self.trial);
        let line = number.checked_sub(1).map(|index| &trial.moves[index]);
        let before = Model::before_move(rules, self.ledger, &mut self.state)?;
        let (expected, moves) = match line {
            Some(line) => (
                before.after(in_order_played(&before, line)),
                self.moves_like(number, line).into_iter().map(Some).collect(),
            ),
            None => {
                let bare = Model { pieces: Pieces::default(), ..before };
                (bare.after(trial.set_up.iter().flat_map(|line| &line.actions)), vec![None])
            }
        };
        let mut ways = Vec::new();
        for dice in self.throws(line, trial.moves.get(number)) {
            let fate = Fate { dice, seed };
            for &chosen in &moves {
                self.take(number, chosen, &fate)?;
                let reached = Model::after_move(rules, self.ledger, &mut self.state)?;
                let doubt = self.doubt(number, &expected, &reached);
                if let Some(site) = expected.pieces.first_misfit(&reached.pieces) {
                    let [theirs, ours] = [&expected, &reached].map(|model| contents(model, site));
                    self.note_misfit(number, |_| {
                        format!("it leaves {theirs} on {}, but these rules leave {ours}", site_name(rules, site))
                    });
                } else if let Some(doubt) = doubt.as_ref().filter(|_| rules.features.luck) {
                    self.note_misfit(number, |_| doubt.clone());
                } else {
                    let distance = expected.changes_to(&reached).len() + reached.changes_to(&expected).len();
                    ways.push(Way { chosen, fate: fate.clone(), distance, doubt });
                }
                if chosen.is_some() {
                    self.state.undo();
                }
            }
        }
        ways.sort_by_key(|way| way.distance);
        ways.reverse();
        Ok(ways)
    }

    /// A difference in something other than which pieces stand where.
    fn doubt(&self, number: usize, expected: &Model, reached: &Model) -> Option<String> {
        let (theirs, ours) = (&expected.books, &reached.books);
        let mark = expected.pieces.first_other_mark(&reached.pieces);
        let mark =
            mark.map(|site| format!("the state, value or rotation of the piece on {}", site_name(self.rules, site)));
        // The books of the set-up are not followed.
        let are_comparable = number > 0;
        let figures = [
            (theirs.faces != ours.faces, "the dice"),
            (theirs.scores != ours.scores, "the scores"),
            (theirs.variables != ours.variables || theirs.player_values != ours.player_values, "a variable"),
        ];
        let figure =
            figures.into_iter().find(|(differs, _)| *differs && are_comparable).map(|(_, what)| what.to_owned());
        mark.or(figure).map(|what| format!("after move {number}, the trial and these rules differ in {what}"))
    }

    /// The legal moves that read as a line's decision does.
    fn moves_like(&mut self, number: usize, line: &Line) -> Vec<Move> {
        let (rules, mover) = (self.rules, self.state.mover());
        let is_alike = |legal: &Move| reads_as(rules, *legal, line.decision());
        let is_movers = line.mover == 0 || mover == Some(line.mover);
        let moves = Vec::from_iter(self.state.legal_moves().iter().copied().filter(is_alike).filter(|_| is_movers));
        if moves.is_empty() {
            self.note_misfit(number, |_| match mover {
                None => "the game is over".to_owned(),
                Some(mover) if !is_movers => format!("it is by P{}, but P{mover} is to move", line.mover),
                Some(_) => format!(
                    "{} is not legal",
                    line.decision().map_or("it".to_owned(), |decision| format!("`{decision}`"))
                ),
            });
        }
        moves
    }

    /// What the dice may have to show while a move is played: its own last roll, or the first of the next move.
    ///
    /// Ludii rolls while it lists the legal moves, and ludc on reaching their position.
    fn throws(&self, line: Option<&Line>, next: Option<&Line>) -> Vec<Option<Vec<u32>>> {
        let own =
            line.and_then(|line| self.rolls(line.actions.iter().skip_while(|action| !action.is("decision"))).pop());
        let ahead = next.and_then(|line| {
            self.rolls(line.actions.iter().take_while(|action| !action.is("decision"))).into_iter().next()
        });
        let undecided =
            line.filter(|line| line.decision().is_none()).and_then(|line| self.rolls(line.actions.iter()).pop());
        let mut throws = Vec::from_iter([ahead, own, undecided].into_iter().filter(Option::is_some));
        throws.dedup();
        throws.extend(throws.is_empty().then_some(None));
        throws
    }

    fn rolls<'a>(&self, actions: impl Iterator<Item = &'a Action>) -> Vec<Vec<u32>> {
        let (mut rolls, mut faces) = (Vec::new(), vec![0; self.ledger.dice.len()]);
        for action in actions {
            let die = self.ledger.dice.iter().find(|die| Some(die.site) == action.index("site"));
            match (action.name.as_str(), die.zip(action.index("state"))) {
                (TURN_DIE, Some((die, face))) if face < die.faces.len() => faces[die.index] = face as u32,
                (END_OF_ROLL, _) => rolls.push(faces.clone()),
                _ => {}
            }
        }
        rolls
    }
}

/// Ludii makes the removals that were put off at the end of a move, but lists them first and backwards.
fn in_order_played<'a>(before: &Model, line: &'a Line) -> impl Iterator<Item = &'a Action> + use<'a> {
    let put_off = line.actions.iter().filter(|action| action.text("applied") == Some("false"));
    let doomed =
        Vec::from_iter(put_off.filter_map(|action| action.number("to")).chain(before.books.to_clear.iter().copied()));
    let is_late = |action: &&Action| {
        let is_removal = action.name == "Remove" && !action.is("decision") && action.text("applied").is_none();
        is_removal && action.number("to").is_some_and(|site| doomed.contains(&site))
    };
    let (late, rest) = line.actions.split_at(line.actions.iter().take_while(is_late).count());
    rest.iter().chain(late.iter().rev())
}

/// Where a move comes from and goes to.
pub fn sites_of(rules: &Rules, chosen: Move) -> [Option<Site>; 2] {
    [chosen.label.from, chosen.label.to].map(|site| unpacked(site).map(|site| as_viewed(&rules.equipment, site)))
}

fn reads_as(rules: &Rules, legal: Move, decision: Option<&Action>) -> bool {
    let (kind, what, sites) = (legal.label.move_kind(), legal.label.what, sites_of(rules, legal));
    let Some(decision) = decision else { return kind == MoveKind::Other };
    let site = |fields| decision.site(fields, &rules.equipment);
    let names = |field| decision.number(field).map(i64::from) == Some(what);
    let says = |field| decision.text(field).map(plain) == rules.texts.get(what as usize).map(|text| plain(text));
    match (decision.name.as_str(), kind) {
        ("Move" | "StackMove" | "Copy", MoveKind::Sites) => sites == [site(FROM), site(TO)],
        ("Select", MoveKind::Sites) => sites == [site(FROM), site(TO).or(site(FROM))],
        ("Add" | "Insert" | "Promote", MoveKind::Piece) => sites[1] == site(AT) && names("what"),
        ("SetRotation", MoveKind::Rotation) => sites[1] == site(AT) && names("rotation"),
        ("Pass", MoveKind::Pass) | ("Swap", MoveKind::Swap) => true,
        ("Vote", MoveKind::Vote) => says("vote"),
        ("Propose", MoveKind::Propose) => says("proposition"),
        ("Bet", MoveKind::Bet) => names("bet"),
        ("SetNextPlayer", MoveKind::NextPlayer) => names("player"),
        (
            "Move" | "StackMove" | "Copy" | "Select" | "Add" | "Promote" | "Pass" | "Swap" | "Vote" | "Propose" | "Bet",
            _,
        ) => false,
        (_, MoveKind::Sites) => sites == [site(AT); 2],
        (_, other) => other == MoveKind::Other,
    }
}

fn site_name(rules: &Rules, (kind, index): Site) -> String {
    Notation::Coordinates.site(&rules.equipment, kind, index as i64)
}

fn contents(model: &Model, site: Site) -> String {
    let piles =
        model.pieces.at(site).iter().map(|pile| match (piece_name(&model.rules.equipment, pile.piece), pile.count) {
            (name, 1) => name.to_owned(),
            (name, count) => format!("{name}*{count}"),
        });
    Some(Vec::from_iter(piles).join(",")).filter(|text| !text.is_empty()).unwrap_or_else(|| "nothing".to_owned())
}
