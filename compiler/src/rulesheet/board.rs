//! A rulesheet has no board, so one is guessed for drawing. It never changes how the game plays.

use std::collections::{BTreeMap, BTreeSet};

use ludc_grammar::{Node, Selection};

use super::clauses::Relation;
use super::game::{Game, stored_relations};
use super::ground::{Atom, Grounded};
use super::hexagons::{self, Place};
use super::terms::Value;
use crate::equipment::{Equipment, MAX_PIECES};

const BLANKS: [&str; 4] = ["b", "blank", "empty", "none"];
const LONGEST_SIDE: usize = 26;

/// A fact that says what stands on a site. Piece 0 is nothing.
pub(super) struct Placing {
    pub fact: Atom,
    pub site: usize,
    pub piece: usize,
}

/// `cell(3,2,x)`, `cell(c,2,x)` and `cell(c2,x)` are all in column 2 and row 1.
fn column_and_row(grounded: &Grounded, fact: Atom) -> Option<(usize, usize)> {
    place_named(grounded, grounded.args(fact).split_last()?.1)
}

/// The column and the row that one or two terms name.
fn place_named(grounded: &Grounded, place: &[Value]) -> Option<(usize, usize)> {
    let (column, row) = match *place {
        [both] => grounded
            .terms
            .name(both)
            .split_at_checked(1)
            .filter(|_| grounded.terms.name(both).starts_with(char::is_lowercase))?,
        [column, row] => (grounded.terms.name(column), grounded.terms.name(row)),
        _ => return None,
    };
    let index = |text: &str| match text.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => text.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < LONGEST_SIDE),
    };
    index(column).zip(index(row))
}

/// The board is the largest stored relation whose facts all name a column and a row, and then what stands there.
pub(super) fn guess(game: &Game) -> (Equipment, Vec<Placing>) {
    let (grounded, roles) = (game.grounded, &game.roles);
    let is_piece = |last: &Value| roles.contains(last) || !BLANKS.contains(&grounded.terms.name(*last));
    let contents = |fact: Atom| grounded.args(fact).last().copied().filter(is_piece);
    let grids = stored_relations(grounded).into_iter().filter_map(|facts| {
        facts.iter().map(|&fact| Some((fact, column_and_row(grounded, fact)?))).collect::<Option<Vec<_>>>()
    });
    let pieces_of = |grid: &[(Atom, _)]| {
        Vec::from_iter(grid.iter().filter_map(|&(fact, _)| contents(fact)).collect::<BTreeSet<_>>())
    };
    let grid = grids.filter(|grid| pieces_of(grid).len() < MAX_PIECES).max_by_key(Vec::len).unwrap_or_default();
    let (columns, rows) = grid.iter().fold((1, 1), |most, (_, at)| (most.0.max(at.0 + 1), most.1.max(at.1 + 1)));
    let pieces = pieces_of(&grid);
    let named = pieces.iter().map(|piece| {
        (grounded.terms.text(*piece), roles.iter().position(|role| role == piece).map_or(0, |index| index + 1))
    });
    let placings = grid.iter().map(|&(fact, (column, row))| Placing {
        fact,
        site: row * columns + column,
        piece: pieces.iter().position(|&piece| Some(piece) == contents(fact)).map_or(0, |index| index + 1),
    });
    let mut equipment = Equipment::grid(rows, columns, roles.len(), named);
    let places = grid.iter().map(|&(_, place)| place).collect();
    let drawn = hexagons::find(&places, &links(grounded, &places)).unwrap_or_default();
    equipment.hexagons = drawn.into_iter().map(|((column, row), at)| (row * columns + column, at)).collect();
    (equipment, placings.collect())
}

/// Each fixed relation that only joins one place of the board to another, as its pairs of places.
fn links(grounded: &Grounded, places: &BTreeSet<Place>) -> Vec<Vec<[Place; 2]>> {
    let on_board = |terms: &[Value]| place_named(grounded, terms).filter(|place| places.contains(place));
    let link = |&fact: &Atom| {
        let args = grounded.args(fact);
        let (from, to) = args.split_at(args.len() / 2);
        Some([on_board(from)?, on_board(to)?])
    };
    let views = grounded.plan.relations().filter_map(|(id, relation)| match relation {
        Relation::View(signature) => Some((signature, grounded.atoms.of(id))),
        _ => None,
    });
    let fixed = views.filter(|(_, atoms)| atoms.iter().all(|&atom| grounded.atoms.is_certain(atom)));
    let all =
        BTreeMap::from_iter(fixed).into_values().filter_map(|atoms| atoms.iter().map(link).collect::<Option<Vec<_>>>());
    all.filter(|links| !links.is_empty()).collect()
}

/// Metadata that draws a role called `red` in red. A name that is no colour is ignored there.
pub(super) fn colours(equipment: &Equipment) -> Vec<Node> {
    let roles = equipment
        .pieces
        .iter()
        .filter(|piece| piece.owner > 0 && piece.name.bytes().all(|letter| letter.is_ascii_lowercase()));
    let items = roles.map(|role| {
        format!("(player Colour P{} (colour {}{}))", role.owner, role.name[..1].to_uppercase(), &role.name[1..])
    });
    let text = format!("(game \"\") (metadata (graphics {{{}}}))", items.collect::<String>());
    ludc_grammar::parse(&text, "", &Selection::default()).metadata
}
