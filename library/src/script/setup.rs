//! The lines that set a position up. Each becomes effects in the game's own language, which follow its start rules.

use ludc_compiler::Rules;
use ludc_compiler::inquiry::Use;

use super::Failure;
use super::reading::numbers;
use crate::Game;
use crate::diagram::{marks, rows};
use crate::notation::Notation;
use crate::text::counted;

/// Each part is with its line.
#[derive(Default)]
pub(super) struct Setup<'s> {
    /// The rows of a diagram, with a word for each site.
    rows: Vec<(usize, Vec<&'s str>)>,
    changes: Vec<(usize, Change<'s>)>,
    pub turn: Option<(usize, usize)>,
}

enum Change<'s> {
    Put { site: &'s str, pieces: Vec<&'s str> },
    Set { variable: &'s str, value: i32 },
    Do(&'s str),
}

impl<'s> Setup<'s> {
    /// False if the line is none of these.
    pub fn read(&mut self, line: usize, command: &str, rest: &'s str, words: &[&'s str]) -> Result<bool, String> {
        match (command, words) {
            ("|", _) => self.rows.push((line, words.to_vec())),
            ("put", [site, pieces @ ..]) if !pieces.is_empty() => {
                self.changes.push((line, Change::Put { site, pieces: pieces.to_vec() }))
            }
            ("set", [variable, value]) => {
                self.changes.push((line, Change::Set { variable, value: numbers(&[value])?[0] }))
            }
            ("do", [_, ..]) => self.changes.push((line, Change::Do(rest))),
            ("turn", [_]) => self.turn = Some((line, numbers(words)?[0])),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn effects(&self, game: &Game) -> Result<Vec<(usize, Use, String)>, Failure> {
        if let Some((line, player)) = self.turn.filter(|turn| !(1..=game.players()).contains(&turn.1)) {
            return Err((line, format!("there is no P{player}")));
        }
        let mut effects = self.diagram(&game.lowered.rules)?;
        for (line, change) in &self.changes {
            effects.extend(
                change.effects(game).map_err(|reason| (*line, reason))?.into_iter().map(|effect| (*line, effect)),
            );
        }
        Ok(effects.into_iter().map(|(line, effect)| (line, Use::Arrange, effect)).collect())
    }

    fn diagram(&self, rules: &Rules) -> Result<Vec<(usize, String)>, Failure> {
        let equipment = &*rules.equipment;
        let Some(&(first_line, _)) = self.rows.first() else { return Ok(Vec::new()) };
        let board = rows(equipment.board.sites(equipment.board.default_type()));
        if board.len() != self.rows.len() {
            return Err((
                first_line,
                format!("the board has {}, and the diagram has {}", counted(board.len(), "row"), self.rows.len()),
            ));
        }
        let mut effects = vec![(first_line, emptied("(sites Board)"))];
        for (sites, (line, words)) in board.iter().zip(&self.rows) {
            if sites.len() != words.len() {
                return Err((
                    *line,
                    format!("this row of the board has {}, not {}", counted(sites.len(), "site"), words.len()),
                ));
            }
            for (&site, word) in sites.iter().zip(words) {
                let added = word.split('+').map(|pile| added(rules, site, pile)).collect::<Result<Vec<_>, _>>();
                effects.extend(
                    added.map_err(|reason| (*line, reason))?.concat().into_iter().map(|effect| (*line, effect)),
                );
            }
        }
        Ok(effects)
    }
}

impl Change<'_> {
    fn effects(&self, game: &Game) -> Result<Vec<String>, String> {
        let (rules, equipment) = (&game.lowered.rules, &*game.lowered.rules.equipment);
        match self {
            Self::Put { site, pieces } => {
                let (_, site) =
                    Notation::Coordinates.find_site(equipment, site).ok_or(format!("there is no site `{site}`"))?;
                let added = pieces.iter().map(|pile| added(rules, site, pile)).collect::<Result<Vec<_>, _>>()?;
                Ok([vec![emptied(&format!("(sites {{{site}}})"))], added.concat()].concat())
            }
            Self::Set { variable, .. } if !game.lowered.source.text.contains(&format!("\"{variable}\"")) => {
                Err(format!("the game has no variable \"{variable}\""))
            }
            Self::Set { variable, value } => Ok(vec![format!("(set Var \"{variable}\" {value})")]),
            Self::Do(effect) => Ok(vec![(*effect).to_owned()]),
        }
    }
}

/// A removal takes only the top of a stack, so it is repeated.
fn emptied(region: &str) -> String {
    let held = format!("(forEach {region} if:(is Occupied (site)))");
    format!("(while (< 0 (count Sites in:{held})) (remove {held}))")
}

/// The effects that add like pieces: `Disc1`, `Seed*4`, a mark such as `X` or `X×2`, or a number of the game's only piece.
fn added(rules: &Rules, site: usize, pile: &str) -> Result<Vec<String>, String> {
    const TALLEST: usize = 1_000;
    let (name, count) = match pile.split_once(['*', '×']) {
        _ if [".", "·", "0", "empty"].contains(&pile) => return Ok(Vec::new()),
        None if pile.parse::<usize>().is_ok() => ("", pile),
        None => (pile, "1"),
        Some(counted) => counted,
    };
    let count = count.parse().ok().filter(|count| (1..=TALLEST).contains(count));
    let count: usize = count.ok_or(format!("the count in `{pile}` must be from 1 to {TALLEST}"))?;
    let (equipment, marks) = (&*rules.equipment, marks(&rules.equipment));
    let is_meant = |&piece: &usize| equipment.pieces[piece].name == name || marks[piece] == name;
    let known = || Vec::from_iter(equipment.pieces[1..].iter().map(|piece| piece.name.as_str())).join(", ");
    let piece = (1..equipment.pieces.len())
        .find(is_meant)
        .ok_or_else(|| format!("`{pile}` is no piece: the game has {}", known()))?;
    // A stack takes one piece at a time.
    let (times, count) = if rules.features.stacks { (count, 1) } else { (1, count) };
    Ok(vec![format!("(add (piece {piece}) (to {site}) count:{count})"); times])
}
