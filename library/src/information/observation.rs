//! What one witness sees of a position, and of a move.

use std::collections::BTreeMap;

use ludc_compiler::Rules;
use ludc_ir::{Fault, Label};
use ludc_runtime::Machine;

use crate::notation::{Notation, packed, unpacked};
use crate::secrets::{Known, alone, ends_in_view, everyone, hides_die};
use crate::state::Ply;
use crate::{Game, Move};

/// Who is looking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Witness {
    /// Whoever started in this seat, from 1. After a swap they are another player.
    Seat(usize),
    /// Sees only what every player can.
    Public,
}

#[derive(Clone, PartialEq)]
pub(super) struct Observation {
    /// The player who the witness now is.
    player: Option<usize>,
    mover: Option<usize>,
    subgame: Option<usize>,
    known: Known,
    /// The pips of the dice, and the numbers that the rules read, such as the pot. A hidden die has none.
    numbers: Vec<Option<i32>>,
    /// The legal moves, if they are the witness's own.
    offered: Vec<Label>,
    ranks: Vec<f64>,
}

impl Observation {
    /// `machine` holds the position of `ply`.
    pub fn read(game: &Game, machine: &mut Machine, ply: &Ply, witness: Witness) -> Result<Self, Fault> {
        let rules = game.lowered.rules.of_subgame(ply.subgame);
        let mut player = None;
        for candidate in 1..=game.players() {
            player = player.or((witness == Witness::Seat(machine.agent(candidate)?)).then_some(candidate));
        }
        let viewers = if player.is_some() { alone(player) } else { everyone(game.players()) };
        let own_moves = ply.legal.iter().filter(|_| ply.mover == player);
        let mut offered: Vec<Label> = own_moves.map(|legal| legal.label).collect();
        offered.sort_by_key(|label| label.parts().map(|&part| part));
        Ok(Self {
            player,
            mover: ply.mover,
            subgame: ply.subgame,
            known: Known::read(rules, machine, viewers)?,
            numbers: numbers(rules, machine, viewers)?,
            offered,
            ranks: ply.ranks.clone(),
        })
    }

    /// All of it as text, by topic. Sites go by their numbers, because two may have one coordinate.
    pub fn facts(&self, game: &Game) -> BTreeMap<String, String> {
        let rules = game.lowered.rules.of_subgame(self.subgame);
        let (equipment, mut facts) = (&*rules.equipment, BTreeMap::new());
        for (&site, pile) in &self.known.pieces {
            let written = pile.iter().map(|level| {
                let owner = level.owner.filter(|_| level.is_face_down).map(|owner| owner.to_string());
                let count = match level.count {
                    Some(1) => String::new(),
                    Some(count) => format!("*{count}"),
                    None => "*?".to_owned(),
                };
                let marks = [('s', level.state), ('v', level.value), ('r', level.rotation)];
                let marks = marks.iter().filter(|mark| mark.1 != 0).map(|(mark, value)| format!(":{mark}{value}"));
                format!("{}{}{}{count}", level.name(equipment), owner.unwrap_or_default(), String::from_iter(marks))
            });
            facts.insert(site_name(rules, site), joined(written));
        }
        facts.extend(self.known.marks.iter().map(|(&site, mark)| (site_name(rules, site), format!(":s{mark}"))));
        let dice = (1..=equipment.dice().count()).map(|die| format!("die {die}"));
        let names = dice.chain(rules.gauges.iter().map(|gauge| gauge.name.clone()));
        facts.extend(names.zip(&self.numbers).filter_map(|(name, number)| Some((name, number.as_ref()?.to_string()))));
        let scores = self.known.scores.iter().filter(|_| rules.keeps_scores);
        let others = [
            ("as", joined(self.player.map(|player| format!("P{player}")))),
            ("game", joined(self.subgame)),
            ("legal", joined(self.offered.iter().map(|&label| Notation::Numbers.of_move(rules, label)))),
            ("mover", joined(self.mover.map(|player| format!("P{player}")))),
            ("ranks", joined(&self.ranks)),
            ("scores", joined(scores)),
        ];
        facts.extend(others.into_iter().filter(|fact| !fact.1.is_empty()).map(|(name, text)| (name.to_owned(), text)));
        facts
    }
}

fn numbers(rules: &Rules, machine: &mut Machine, viewers: u32) -> Result<Vec<Option<i32>>, Fault> {
    let dice = Vec::from_iter(rules.equipment.containers.iter().flat_map(|set| set.range().take(set.dice.len())));
    let is_hidden: Vec<bool> = dice.iter().map(|&site| hides_die(&rules.equipment, machine, site, viewers)).collect();
    let pips = if dice.is_empty() { Vec::new() } else { rules.view(machine)?.dice };
    let mut numbers: Vec<_> =
        pips.into_iter().zip(&is_hidden).map(|(pips, &hidden)| (!hidden).then_some(pips)).collect();
    for gauge in &rules.gauges {
        let is_about = |die: usize| gauge.is_die && gauge.name.starts_with(&format!("die {} ", die + 1));
        let is_secret = (0..dice.len()).any(|die| is_hidden[die] && is_about(die));
        numbers.push(rules.gauge(machine, &gauge.name)?.filter(|_| !is_secret));
    }
    Ok(numbers)
}

fn joined(items: impl IntoIterator<Item: ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(",")
}

fn site_name(rules: &Rules, site: i64) -> String {
    unpacked(site).map_or_else(String::new, |(kind, site)| Notation::Numbers.site(&rules.equipment, kind, site as i64))
}

/// A move as its player knows it, which means the same whatever is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub label: Label,
    /// How many of the legal moves that read alike come before it.
    pub twin: usize,
}

impl Choice {
    pub fn of(ply: &Ply, chosen: Move) -> Self {
        let earlier = ply.legal.iter().filter(|other| other.label == chosen.label && other.raw < chosen.raw);
        Self { label: chosen.label, twin: earlier.count() }
    }

    pub fn among(self, ply: &Ply) -> Option<Move> {
        let mut alike: Vec<Move> = ply.legal.iter().copied().filter(|legal| legal.label == self.label).collect();
        alike.sort_by_key(|legal| legal.raw);
        alike.get(self.twin).copied()
    }
}

/// What a witness learns of one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Glimpse {
    Whole(Choice),
    /// Those of its two sites on which something was seen to change.
    Ends([Option<i64>; 2]),
}

impl Glimpse {
    pub fn text(self, game: &Game, before: &Observation) -> String {
        let rules = game.lowered.rules.of_subgame(before.subgame);
        match self {
            Self::Whole(Choice { label, twin: 0 }) => Notation::Numbers.of_move(rules, label),
            Self::Whole(Choice { label, twin }) => format!("{}#{}", Notation::Numbers.of_move(rules, label), twin + 1),
            Self::Ends(ends) => ends.map(|end| end.map_or("?".to_owned(), |site| site_name(rules, site))).join("-"),
        }
    }
}

/// What the last of some moves shows, each glimpse with the index of its move. Where moves are simultaneous, those of
/// the others show only once the last player has chosen.
pub(super) fn glimpses(
    game: &Game,
    moves: &[(usize, Choice)],
    [before, after]: [&Observation; 2],
) -> Vec<(usize, Glimpse)> {
    let (rules, last) = (game.lowered.rules.of_subgame(before.subgame), moves.len() - 1);
    let is_own = |index: usize| before.player == Some(moves[index].0);
    let round = match rules.features.simultaneous {
        true if after.mover.is_some_and(|next| next > moves[last].0) => 0,
        true => 1 + moves.windows(2).rev().take_while(|pair| pair[0].0 < pair[1].0).count(),
        false => 1,
    };
    let of_other = |label: Label| {
        if !label.move_kind().has_sites() || !rules.features.hidden {
            return Glimpse::Whole(Choice { label, twin: 0 });
        }
        let if_changed = |(kind, site)| {
            let [was, is] =
                [before, after].map(|seen| (seen.known.on(kind, site), seen.known.marks.get(&packed(kind, site))));
            (was != is).then(|| packed(kind, site))
        };
        Glimpse::Ends(ends_in_view(&rules.equipment, label).map_or([None; 2], |ends| ends.map(if_changed)))
    };
    let others = (moves.len() - round..=last).filter(|&index| !is_own(index));
    let own = is_own(last).then_some((last, Glimpse::Whole(moves[last].1)));
    others.map(|index| (index, of_other(moves[index].1.label))).chain(own).collect()
}
