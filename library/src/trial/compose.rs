//! Writes a game as a trial.
//!
//! Each move is the action that the player chose, and then whatever else it takes to reach the next position. So Ludii
//! ends in the same position, though its own list for that move might be another.

use std::collections::BTreeSet;

use ludc_compiler::ledger::{self, Secrets};
use ludc_ir::MoveKind;

use super::action::{Action, FROM, Site, TO, plain};
use super::file::{Line, Trial};
use super::follow::sites_of;
use super::model::{END_OF_ROLL, Model, TURN_DIE};
use super::pieces::{Pieces, Pile};
use super::{check_alike, with_ledger};
use crate::internals::StateInternals;
use crate::record::Sitting;
use crate::variant::chosen_items;
use crate::{Error, Game, Move, Refusal, State};

/// The first positions of so many seeds are compared, to tell whether the set-up is left to chance.
const TRIED_SEEDS: u64 = 32;

pub struct Written {
    pub text: String,
    /// What Ludii will not restore. The user must be told.
    pub warning: Option<String>,
}

/// `path` is where Ludii will look for the rules.
pub fn write(state: &State, sitting: &Sitting, path: &str) -> Result<Written, Refusal> {
    let (game, ledger) = with_ledger(&state.game)?;
    let (rules, mut copy) = (&game.lowered.rules, state.start_again_in(&game)?);
    check_set_up(&game, &mut copy)?;
    let forfeiter = sitting.resigned.filter(|_| game.players() == 2);
    let after_forfeit = forfeiter.map(|loser| if loser == 1 { vec![2.0, 1.0] } else { vec![1.0, 2.0] });
    let mut trial = Trial {
        game: path.to_owned(),
        options: chosen_items(&game.lowered.options),
        seed: state.seed,
        set_up: set_up(&Model::before_move(rules, &ledger, &mut copy)?),
        forfeiter,
        ranks: state.ranks().map(Vec::from).or(after_forfeit),
        players: game.players(),
        ..Trial::default()
    };
    let (mut warning, mut stuck) = (None, BTreeSet::new());
    for (number, written) in (1..).zip(state.moves_played()) {
        let (chosen, mover) = (copy.find_move(&written)?, copy.mover().unwrap_or_default());
        let (before, secrets_before) = (Model::before_move(rules, &ledger, &mut copy)?, secrets(&mut copy)?);
        copy.play(chosen)?;
        let after = Model::after_move(rules, &ledger, &mut copy)?;
        let mut actions = actions(&before, chosen, mover, &after);
        actions.extend(after.secret_changes(&actions, &secrets_before, &secrets(&mut copy)?));
        let sites = sites_of(rules, chosen).map(|site| site.map(|(_, index)| index));
        trial.moves.push(Line { mover, sites, actions });
        let lost =
            loss(&before, &after).map(|what| format!("Ludii will not restore {what}, which move {number} changes"));
        // Ludii notices that a player can move again only when it lists their moves, which it does not do as it loads.
        let is_overlooked =
            rules.features.stalemates && ledger.dice.is_empty() && !chosen.is_forced_pass() && stuck.contains(&mover);
        let overlooked = is_overlooked
            .then(|| format!("at move {number} Ludii will take P{mover} to be stuck still, and may end the game"));
        warning = warning.or(lost).or(overlooked);
        stuck.extend(chosen.is_forced_pass().then_some(mover));
    }
    if rules.features.stacks && !Model::before_move(rules, &ledger, &mut copy)?.books.to_clear.is_empty() {
        warning = warning
            .or(Some(format!("Ludii will not restore the captures that are pending after move {}", trial.moves.len())));
    }
    check_alike(&mut copy, &mut state.clone())?;
    Ok(Written { text: trial.to_string(), warning })
}

fn secrets(state: &mut State) -> Result<Secrets, Error> {
    ledger::secrets(&state.game.lowered.rules, &mut state.machine).map_err(|fault| state.game.lowered.fault(fault))
}

/// Ludii sets a game up by itself, whatever the trial says.
fn check_set_up(game: &Game, start: &mut State) -> Result<(), Refusal> {
    let refusal = |reason| {
        Err(Refusal::new(format!(
            "no trial was written: Ludii would be in another position before move 1, because {reason}"
        )))
    };
    if start.mover() != Some(1) {
        return refusal("it always lets P1 begin");
    }
    let own = start.view()?;
    for seed in (0..TRIED_SEEDS).filter(|_| game.lowered.rules.features.luck) {
        if game.start(seed)?.view()? != own {
            return refusal("the set-up is left to chance");
        }
    }
    Ok(())
}

/// What a move changes that no action can name.
fn loss(before: &Model, after: &Model) -> Option<String> {
    let lists = before.books.memories.iter().filter(|&(name, list)| after.books.memories[name] != *list);
    let variables = before.books.variables.iter().filter(|&(name, value)| after.books.variables[name] != *value);
    let mut names = lists.map(|(name, _)| name).chain(variables.map(|(name, _)| name).filter(|name| name.is_some()));
    names.find_map(|name| match name {
        None => Some("the remembered list that has no name".to_owned()),
        Some(name) => (plain(name) != *name).then(|| format!("\"{name}\"")),
    })
}

/// Only the number of these lines matters to Ludii, which must be that of its own steps.
fn set_up(start: &Model) -> Vec<Line> {
    let dice = start
        .ledger
        .dice
        .iter()
        .map(|die| Action::new("Add").with("type", "Cell").with("to", die.site).with("what", die.piece));
    let bare = Model { pieces: Pieces::default(), ..start.clone() };
    let mut actions = dice.chain(bare.piece_changes(start));
    let idle = || Action::new("SetCounter").with("counter", start.books.counter);
    let step = |_| Line { actions: vec![actions.next().unwrap_or_else(idle)], ..Line::default() };
    let mut lines = Vec::from_iter((0..start.books.set_up_steps).map(step));
    if let Some(last) = lines.last_mut() {
        last.actions.extend(actions);
    }
    lines
}

fn actions(before: &Model, chosen: Move, mover: usize, after: &Model) -> Vec<Action> {
    let (old, new) = (&before.books, &after.books);
    let mut actions = if new.early_rolls > old.early_rolls { roll(before, &old.rolled) } else { Vec::new() };
    let leftover = |decision: &Action| before.after([decision]).piece_changes(after).len();
    let decision = decisions(before, chosen, mover, after).into_iter().min_by_key(leftover);
    actions.extend(decision.map(|decision| decision.with("decision", true)));
    if new.late_rolls > old.late_rolls {
        actions.extend(roll(before, &new.faces));
    }
    actions.extend(before.after(&actions).changes_to(after));
    // Unless a move names the next player, Ludii makes the removals that were put off.
    if !new.to_clear.is_empty() && actions.iter().all(|action| action.name != "SetNextPlayer") {
        actions.push(Action::new("SetNextPlayer").with("player", new.next));
    }
    actions.extend((old.stored_hash != new.stored_hash).then(|| Action::new("StoreStateInContext")));
    actions.extend(last_action(after).filter(|_| after.rules.features.last_actions));
    actions
}

/// An action that changes nothing, for rules that ask where the last one took place.
fn last_action(after: &Model) -> Option<Action> {
    let (equipment, [from, to]) = (&after.rules.equipment, after.books.last_action);
    let site = |index: i32| Some((equipment.board.default_type(), usize::try_from(index).ok()?));
    Some(Action::new("Select").with_site(FROM, site(from)?, equipment).with_site(TO, site(to)?, equipment))
}

fn roll(model: &Model, faces: &[i32]) -> Vec<Action> {
    let dice = model.ledger.dice.iter().zip(faces);
    let turned = dice.map(|(die, face)| Action::new(TURN_DIE).with("site", die.site).with("state", face));
    turned.chain([Action::new(END_OF_ROLL).with("value", faces.windows(2).all(|pair| pair[0] == pair[1]))]).collect()
}

/// The actions that read as this move, the most usual first.
fn decisions(before: &Model, chosen: Move, mover: usize, after: &Model) -> Vec<Action> {
    let what = chosen.label.what;
    let text = before.rules.texts.get(what as usize).map_or("", String::as_str);
    let number_of_text = before.ledger.texts.iter().position(|known| known == text).unwrap_or(0);
    let only = match (chosen.label.move_kind(), sites_of(before.rules, chosen)) {
        (MoveKind::Sites, [Some(from), Some(to)]) if from != to => return movements(before, (from, to), after),
        (MoveKind::Sites, [Some(site), _] | [_, Some(site)]) => return selections(before, site, after),
        (MoveKind::Piece, [_, Some(site)]) => return placements(before, site, what as usize, after),
        (MoveKind::Rotation, [_, Some(site)]) => before.action_at("SetRotation", site).with("rotation", what),
        (MoveKind::Pass, _) if chosen.is_forced_pass() => Action::new("Pass").with("forced", true),
        (MoveKind::Pass, _) => Action::new("Pass"),
        (MoveKind::Swap, _) => return Vec::from_iter(before.swap_to(after)),
        (MoveKind::Vote, _) => Action::new("Vote").with("vote", text).with("voteInt", number_of_text),
        (MoveKind::Propose, _) => {
            Action::new("Propose").with("proposition", text).with("propositionInt", number_of_text)
        }
        (MoveKind::Bet, _) => Action::new("Bet").with("player", mover).with("bet", what),
        (MoveKind::NextPlayer, _) => Action::new("SetNextPlayer").with("player", what),
        _ => return Vec::new(),
    };
    vec![only]
}

fn movements(before: &Model, (from, to): (Site, Site), after: &Model) -> Vec<Action> {
    let equipment = &before.rules.equipment;
    let between = |name| Action::new(name).with_site(FROM, from, equipment).with_site(TO, to, equipment);
    let (source, gone) = (before.pieces.at(from), before.pieces.count_at(from) - after.pieces.count_at(from));
    let mut actions = Vec::new();
    if before.rules.features.stacks {
        actions.extend((0..source.len()).rev().map(|level| between("Move").with("levelFrom", level)));
        actions.extend((gone > 1).then(|| between("StackMove").with("numLevel", gone)));
    } else if !source.is_empty() {
        // A large piece covers other sites by its state, so it must have that when it arrives.
        let state =
            after.pieces.at(to).last().and_then(|pile| pile.marks[0]).filter(|_| before.rules.features.large_pieces);
        actions.push(state.into_iter().fold(between("Move"), |action, state| action.with("state", state)));
        actions.extend((gone > 1).then(|| between("Move").with("count", gone)));
    }
    actions.push(between("Select"));
    actions
}

fn selections(before: &Model, site: Site, after: &Model) -> Vec<Action> {
    let equipment = &before.rules.equipment;
    let mut actions = vec![Action::new("Select").with_site(FROM, site, equipment)];
    // Seeds that are sown leave their pit too, but they are not removed.
    if !before.rules.features.sows && !before.pieces.at(site).is_empty() {
        actions.push(before.action_at("Remove", site));
    }
    if before.rules.features.large_pieces && before.pieces.at(site).len() == after.pieces.at(site).len() {
        actions.splice(..0, movements(before, (site, site), after));
    }
    actions
}

fn placements(before: &Model, site: Site, piece: usize, after: &Model) -> Vec<Action> {
    let placed = after.pieces.at(site).last().filter(|pile| pile.piece == piece);
    let count = (after.pieces.count_at(site) - before.pieces.count_at(site)).max(1);
    let count = if before.rules.features.counts { count } else { 1 };
    let added = Pile { piece, count, marks: placed.map_or([None; 3], |pile| pile.marks) };
    let promotion = (!before.pieces.at(site).is_empty()).then(|| before.action_at("Promote", site).with("what", piece));
    [before.addition(site, &added)].into_iter().chain(promotion).collect()
}
