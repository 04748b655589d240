//! Writes a game as SGF.

use super::{APPLICATION, DETAILS, PEOPLE};
use crate::goban::{BLACK, WHITE};
use crate::setup::SetUp;
use crate::transcript::{Step, Transcript};

pub fn write(game: &Transcript) -> String {
    let mut nodes = vec![root(game)];
    for (index, step) in game.steps.iter().enumerate() {
        match step {
            Step::SetUp(first) if index == 0 => nodes[0] += &opening(first, game.size),
            Step::SetUp(later) => nodes.push(stones(later, game.size, true) + &turn(later)),
            Step::Move(colour, point) => {
                nodes.push(format!("{}{}", letter(*colour), points(point.iter().copied(), game.size)));
            }
        }
    }
    if let (Some([blacks, whites]), Some(last)) = (&game.territory, nodes.last_mut()) {
        *last += &format!("TB{}TW{}", points(blacks.clone(), game.size), points(whites.clone(), game.size));
    }
    format!("(;{})\n", nodes.join("\n;"))
}

fn root(Transcript { size, komi, sitting, .. }: &Transcript) -> String {
    let mut root = format!("FF[4]GM[1]CA[UTF-8]AP[{APPLICATION}:{}]SZ[{size}]KM[{komi}]", env!("CARGO_PKG_VERSION"));
    if !sitting.details.contains_key("RU") {
        root += "RU[Japanese]";
    }
    for (person, [name, rank]) in sitting.people.iter().zip(PEOPLE) {
        let is_marked = person.rank_is_certain && !person.rank.is_empty() && !person.rank.ends_with(['*', '?']);
        root += &text(name, &person.name);
        root += &text(rank, &format!("{}{}", person.rank, if is_marked { "*" } else { "" }));
    }
    root.extend(DETAILS.into_iter().filter_map(|name| Some(text(name, sitting.details.get(name)?))));
    root + &text("RE", sitting.result.as_ref().or(sitting.details.get("RE")).map_or("", String::as_str))
}

/// Nothing, if the value is empty. It is kept to one line, because an empty line would end an answer in GTP.
fn text(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ");
    if value.is_empty() { String::new() } else { format!("{name}[{value}]") }
}

fn opening(first: &SetUp, size: usize) -> String {
    let stones = stones(first, size, false);
    match first.handicap() {
        Some(count) => format!("HA[{count}]{stones}"),
        None if stones.is_empty() && first.mover == BLACK => stones,
        None => stones + &turn(first),
    }
}

fn stones(set_up: &SetUp, size: usize, may_clear: bool) -> String {
    let list = |(name, wanted): (&str, Option<usize>)| {
        let sites =
            Vec::from_iter(set_up.stones.iter().filter(|(_, colour)| **colour == wanted).map(|(&site, _)| site));
        (!sites.is_empty()).then(|| format!("{name}{}", points(sites, size)))
    };
    let lists = [("AB", Some(BLACK)), ("AW", Some(WHITE))].into_iter().chain(may_clear.then_some(("AE", None)));
    lists.filter_map(list).collect()
}

fn turn(set_up: &SetUp) -> String {
    format!("PL[{}]", letter(set_up.mover))
}

fn letter(colour: usize) -> char {
    if colour == BLACK { 'B' } else { 'W' }
}

/// SGF counts rows from the top. With no site, it is a pass or an empty list.
fn points(sites: impl IntoIterator<Item = usize>, size: usize) -> String {
    let letter = |index: usize| ('a'..='z').chain('A'..='Z').nth(index).unwrap_or('?');
    let point = |site: usize| format!("{}{}", letter(site % size), letter((size - 1).saturating_sub(site / size)));
    let mut points = Vec::from_iter(sites.into_iter().map(point));
    points.sort();
    format!("[{}]", points.join("]["))
}
