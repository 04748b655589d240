//! Records of games in the Smart Game Format, version 4.

use std::collections::HashSet;

use ludc_library::internals::StateInternals;
use ludc_library::parts::Selection;
use ludc_library::record::{Person, Sitting};
use ludc_library::{Error, Game, State};
use sgf_parse::go::{self, Prop};
use sgf_parse::{SgfNode, SimpleText};

use crate::goban::{BLACK, HANDICAP, Point, WHITE, lead, place, record, result, selection, setting, size, stones};

/// The parser's tree is as deep as the game is long, and is freed by recursion.
const MOST_NODES: usize = 20_000;

pub fn is_sgf(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with('(')
}

/// SGF counts rows from the top.
fn point_at(site: usize, size: usize) -> go::Point {
    go::Point { x: (site % size) as u8, y: (size - 1).saturating_sub(site / size) as u8 }
}

fn handicap_stones(game: &Game) -> Result<HashSet<go::Point>, Error> {
    Ok(stones(&mut game.start(0)?)?.iter().map(|stone| point_at(stone.site, size(game))).collect())
}

pub fn write(state: &mut State, sitting: &Sitting, komi: f64) -> Result<String, Error> {
    let (game, text) = (state.game().clone(), |text: &str| SimpleText { text: text.to_owned() });
    let (size, given) = (size(&game), handicap_stones(&game)?);
    let mut root = vec![
        Prop::FF(4),
        Prop::GM(1),
        Prop::CA(text("UTF-8")),
        Prop::SZ((size as u8, size as u8)),
        Prop::RU(text("Japanese")),
        Prop::KM(komi),
    ];
    if !given.is_empty() {
        root.extend([Prop::HA(setting(&game, HANDICAP) as i64), Prop::AB(given)]);
    }
    type Field = fn(SimpleText) -> Prop;
    let fields: [[Field; 2]; 2] = [[Prop::PB, Prop::BR], [Prop::PW, Prop::WR]];
    for (person, [name, rank]) in sitting.people.iter().zip(fields) {
        root.extend((!person.name.is_empty()).then(|| name(text(&person.name))));
        let sureness = if person.rank_is_certain { '*' } else { '?' };
        root.extend((!person.rank.is_empty()).then(|| rank(text(&format!("{}{sureness}", person.rank)))));
    }
    if let Some(loser) = sitting.resigned {
        root.push(Prop::RE(text(if loser == BLACK { "W+R" } else { "B+R" })));
    } else if state.mover().is_none() {
        root.push(Prop::RE(text(&result(lead(state)?))));
    }
    let moves = record(state).into_iter().map(|(colour, point)| {
        let played = point.map_or(go::Move::Pass, |site| go::Move::Move(point_at(site, size)));
        vec![if colour == BLACK { Prop::B(played) } else { Prop::W(played) }]
    });
    let nodes = std::iter::once(root).chain(moves).map(|props| props.iter().map(Prop::to_string).collect::<String>());
    Ok(format!("(;{})\n", nodes.collect::<Vec<_>>().join("\n;")))
}

/// The main line of the first game in a file.
pub struct Reading(SgfNode<Prop>);

impl Reading {
    pub fn of(text: &str) -> Result<Self, Error> {
        let unreadable = |reason: String| Error::Move(format!("this is not an SGF game of Go: {reason}"));
        if text.matches([';', '(']).count() > MOST_NODES {
            return Err(unreadable(format!("it has more than the limit of {MOST_NODES} nodes")));
        }
        let games = go::parse(text.trim_start_matches('\u{feff}')).map_err(|error| unreadable(error.to_string()))?;
        games.into_iter().next().map(Self).ok_or_else(|| unreadable("it is empty".to_owned()))
    }

    fn props(&self) -> impl Iterator<Item = &Prop> {
        self.0.main_variation().flat_map(SgfNode::properties)
    }

    pub fn selection(&self) -> Selection {
        let (mut size, mut handicap, mut komi) = (19, 0, 0.0);
        for prop in self.props() {
            match prop {
                Prop::SZ((columns, _)) => size = usize::from(*columns),
                Prop::AB(given) => handicap += given.len(),
                Prop::KM(points) => komi = *points,
                _ => {}
            }
        }
        selection(size, handicap, komi)
    }

    pub fn people(&self) -> Vec<Person> {
        let text = |name| match self.0.get_property(name) {
            Some(Prop::PB(text) | Prop::PW(text) | Prop::BR(text) | Prop::WR(text)) => text.text.as_str(),
            _ => "",
        };
        let person = |(name, rank)| Person {
            name: text(name).to_owned(),
            rank: text(rank).trim_end_matches(['?', '*']).to_owned(),
            rank_is_certain: text(rank).ends_with('*'),
        };
        [("PB", "BR"), ("PW", "WR")].map(person).into()
    }

    /// The player who resigned.
    pub fn resigned(&self) -> Option<usize> {
        self.props().find_map(|prop| match prop {
            Prop::RE(result) if ["B+R", "B+Resign"].contains(&result.text.trim()) => Some(WHITE),
            Prop::RE(result) if ["W+R", "W+Resign"].contains(&result.text.trim()) => Some(BLACK),
            _ => None,
        })
    }

    /// `game` must have been compiled with [`Self::selection`].
    pub fn replay(&self, game: &Game) -> Result<State, Error> {
        let (size, given, mut state) = (size(game), handicap_stones(game)?, game.start(0)?);
        let mut number = 0;
        for prop in self.props() {
            let misfit = |reason: &str| Error::Move(format!("`{prop}`, after {number} moves, {reason}"));
            let (colour, played) = match prop {
                Prop::B(played) => (BLACK, played),
                Prop::W(played) => (WHITE, played),
                Prop::AB(stones) if number == 0 && stones.is_subset(&given) => continue,
                Prop::AB(_) | Prop::AW(_) | Prop::AE(_) => return Err(misfit("sets up more than a fixed handicap")),
                Prop::SZ((columns, rows)) if columns != rows => return Err(misfit("is not a square board")),
                Prop::Invalid(name, _) if ["B", "W", "AB", "AW", "AE", "SZ", "KM"].contains(&name.as_str()) => {
                    return Err(misfit("cannot be read"));
                }
                _ => continue,
            };
            let point: Point = match played {
                // Older files write a pass as `tt`.
                go::Move::Pass | go::Move::Move(go::Point { x: 19, y: 19 }) => None,
                go::Move::Move(at) => Some(
                    (0..size * size)
                        .find(|&site| point_at(site, size) == *at)
                        .ok_or_else(|| misfit("is off the board"))?,
                ),
            };
            place(&mut state, colour, point).map_err(|_| misfit("is not a legal move"))?;
            number += 1;
        }
        Ok(state)
    }
}
