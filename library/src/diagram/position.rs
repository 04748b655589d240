//! A position as the terminal shows it.

use std::collections::HashMap;

use ludc_compiler::equipment::Equipment;

use super::grid::{beside, draw};
use crate::internals::StateInternals;
use crate::notation::{Notation, piece_name};
use crate::secrets::{Seen, alone, total, visible};
use crate::text::printable;
use crate::{Error, ShownDie, State, dice_on_table};

const MAX_LISTED_MOVES: usize = 40;

/// The board beside its coordinates, then whatever is off it. A viewer is shown only what the rules let them see.
pub fn picture(state: &mut State, viewer: Option<usize>) -> Result<String, Error> {
    picture_for(state, alone(viewer))
}

/// The same, for [several viewers](crate::secrets).
pub fn picture_for(state: &mut State, viewers: u32) -> Result<String, Error> {
    let (view, dice) = (state.view()?, dice_on_table(state)?);
    let rules = state.rules();
    let equipment = &*rules.equipment;
    let (usual, marks) = (equipment.board.default_type(), marks(equipment));
    let sites = equipment.board.sites(usual);
    let (mut on_board, mut notes, mut seen) = (HashMap::new(), Vec::new(), Vec::new());
    for (kind, site, levels) in &view.sites {
        let levels = visible(equipment, levels, viewers);
        let Some(top) =
            levels.last().filter(|top| equipment.pieces.get(top.piece).is_some_and(|piece| piece.die.is_none()))
        else {
            continue;
        };
        let is_drawn = *kind == usual && *site < sites.len();
        if is_drawn {
            // A mark tells whose piece it is.
            let (count, shown) = (total(&levels), if top.owner.is_some() { top.piece } else { 0 });
            on_board.insert(
                *site,
                match marks[shown].as_str() {
                    "" if top.count.is_none() => "?".to_owned(),
                    "" => count.to_string(),
                    mark if count > 1 => format!("{mark}×{count}"),
                    mark => mark.to_owned(),
                },
            );
            seen.push(shown);
        }
        if !is_drawn
            || levels.iter().any(|level| level.piece != top.piece || (level.owner.is_none() && !level.is_face_down))
        {
            let pile: Vec<String> = levels.iter().map(|level| counted(equipment, level)).collect();
            notes.push(format!("{}: {}", Notation::Coordinates.site(equipment, *kind, *site as i64), pile.join(", ")));
        }
    }
    seen.sort_unstable();
    seen.dedup();
    let legend = seen.iter().filter(|&&what| what != 0 && !marks[what].is_empty());
    let legend: Vec<String> = legend.map(|&what| format!("{} {}", marks[what], piece_name(equipment, what))).collect();
    notes.splice(0..0, (!legend.is_empty()).then(|| legend.join("   ")));
    let listed = |numbers: &[i32]| numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" ");
    let die = |die: &ShownDie| if die.is_used { format!("({})", die.pips) } else { die.pips.to_string() };
    notes.extend((!dice.is_empty()).then(|| format!("Dice: {}", Vec::from_iter(dice.iter().map(die)).join(" "))));
    notes.extend(Some(rules.notes(&view).join(" ")).filter(|facts| !facts.is_empty()));
    notes.extend(rules.keeps_scores.then(|| format!("Scores: {}", listed(&view.scores))));

    let pieces = draw(sites, |site| on_board.get(&site).map_or("·", String::as_str).to_owned());
    let drawing = beside(&pieces, &draw(sites, |site| sites.label(site).to_owned()));
    Ok(printable(&notes.iter().fold(drawing, |text, note| text + note + "\n")))
}

fn counted(equipment: &Equipment, level: &Seen) -> String {
    let card = equipment.pieces.get(level.piece).and_then(|piece| piece.card).filter(|_| !level.is_face_down);
    let name = card.map_or_else(|| level.name(equipment).to_owned(), |card| card.mark());
    let count = level.seeming_count();
    if count > 1 { format!("{name}×{count}") } else { name }
}

/// A short mark for each piece. A game's only piece has none, so that a mancala board shows just its numbers.
pub(crate) fn marks(equipment: &Equipment) -> Vec<String> {
    let drawn = || equipment.pieces[1..].iter().filter(|piece| piece.die.is_none());
    let mark = |piece: &ludc_compiler::equipment::Piece| {
        let is_alone = drawn().filter(|other| other.owner == piece.owner).count() == 1;
        let symbol = piece
            .owner
            .checked_sub(1)
            .filter(|&index| index < equipment.players)
            .and_then(|index| "XO#@".chars().nth(index));
        match symbol {
            _ if let Some(card) = piece.card => card.mark(),
            _ if drawn().count() == 1 => String::new(),
            Some(symbol) if is_alone => symbol.to_string(),
            _ => {
                let prefix = |length| piece.base_name.chars().take(length).collect::<String>();
                let is_clear = |prefix: &String| {
                    drawn().all(|other| other.base_name == piece.base_name || !other.base_name.starts_with(prefix))
                };
                let letters = (1..=3).map(prefix).find(is_clear);
                letters.map_or_else(
                    || piece.name.clone(),
                    |letters| letters + piece.name.strip_prefix(&piece.base_name).unwrap_or_default(),
                )
            }
        }
    };
    std::iter::once("?".to_owned()).chain(equipment.pieces[1..].iter().map(mark)).collect()
}

/// Who has won, or who is to move.
pub fn standing(state: &State) -> String {
    let Some(ranks) = state.ranks() else { return format!("P{} to move", state.mover().unwrap_or_default()) };
    let winners: Vec<String> =
        (1..).zip(ranks).filter(|(_, rank)| **rank == 1.0).map(|(player, _)| format!("P{player}")).collect();
    match &winners[..] {
        [] if ranks.len() == 1 => "P1 loses".to_owned(),
        [] if ranks.iter().all(|&rank| rank == ranks[0]) => "Draw".to_owned(),
        [] => format!("No outright winner: the ranks are {ranks:?}"),
        [winner] => format!("{winner} wins"),
        _ => format!("{} win", winners.join(" and ")),
    }
}

/// The legal moves, sorted. The second of two that are written alike ends in `#2`.
pub fn legal_moves(state: &State) -> Vec<String> {
    let mut moves: Vec<String> = state.legal_moves().iter().map(|&legal| printable(&state.describe(legal))).collect();
    moves.sort();
    let numbered =
        |(index, text): (usize, &String)| if index == 0 { text.clone() } else { format!("{text}#{}", index + 1) };
    moves.chunk_by(|a, b| a == b).flat_map(|alike| alike.iter().enumerate().map(numbered)).collect()
}

/// Who is to move, and the first few of their legal moves.
pub(crate) fn offered(state: &State) -> String {
    let mut moves = legal_moves(state);
    if moves.len() > MAX_LISTED_MOVES {
        moves.splice(MAX_LISTED_MOVES.., ["…".to_owned()]);
    }
    format!("{}{}{}", standing(state), if moves.is_empty() { "" } else { ": " }, moves.join(" "))
}
