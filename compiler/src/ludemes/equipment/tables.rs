//! Named regions, maps and hints.

use crate::equipment::{Contents, Hint, Item, Landmark, MapEntry, StaticRegion};
use crate::ludemes::prelude::*;

struct Pair(MapEntry, MapEntry);

kind!(Pair, "a `(pair …)`");
kind!(MapEntry, "a number, a player or a string");

/// A set of sites with a name or an owner, for `(sites "Name")` and `(sites Mover)`.
///
/// ```lud
/// (regions "Home" P1 (sites Bottom))
/// ```
#[ludeme("regions")]
fn regions(
    calls: &Calls,
    name: Option<String>,
    owner: Option<Role>,
    sites: Either<Vec<i32>, Either<OneOrMany<Lazy<Sites>>, OneOrMany<StaticRegion>>>,
    _hint_name: Option<String>,
) -> Item {
    let contents = match sites {
        Either::Left(sites) => Contents::Sites(sites),
        Either::Right(Either::Left(parts)) => Contents::Computed(parts.into()),
        Either::Right(Either::Right(families)) => Contents::Static(families.into()),
    };
    let name = name.unwrap_or_else(|| format!("Region{}", owner.unwrap_or(Role::P(1))));
    Item::Region { name, role: owner.unwrap_or(Role::Neutral), contents, origin: calls.origin() }
}

/// A table that `(mapEntry …)` looks things up in.
///
/// ```lud
/// (map "Goal" {(pair P1 LastSite) (pair P2 FirstSite)})
/// ```
#[ludeme("map")]
fn map(cx: &Lowering, name: Option<String>, pairs: Vec<Pair>) -> Item {
    let pairs = pairs.into_iter().map(|Pair(key, value)| (key, value)).collect();
    Item::Map { name: name.unwrap_or_else(|| "Map".to_owned()), pairs, origin: cx.calls.origin() }
}

/// A table given as a list of keys and a list of as many values.
#[ludeme("map")]
fn map_of_lists(cx: &Lowering, name: Option<String>, keys: Vec<Lazy<Int>>, values: Vec<Lazy<Int>>) -> Item {
    if keys.len() != values.len() {
        cx.diagnostics.invalid(format!("this map has {} keys but {} values", keys.len(), values.len()));
    }
    let pair = |(key, value)| Pair(MapEntry::Computed(key), MapEntry::Computed(value));
    map(cx, name, keys.into_iter().zip(values).map(pair).collect())
}

/// A key and its value. A string is a coordinate, or as a value, also the name of a piece.
#[ludeme("pair")]
fn pair(key: MapEntry, value: Either<MapEntry, Landmark>) -> Pair {
    match value {
        Either::Left(value) => Pair(key, value),
        Either::Right(landmark) => Pair(key, MapEntry::Landmark(landmark)),
    }
}

#[ludeme(coercion)]
fn map_entry(entry: Either<Role, Either<Lazy<Int>, String>>) -> MapEntry {
    match entry {
        Either::Left(role) => MapEntry::Role(role),
        Either::Right(Either::Left(number)) => MapEntry::Computed(number),
        Either::Right(Either::Right(name)) => MapEntry::Name(name),
    }
}

/// A puzzle's clues.
#[ludeme("hints")]
fn hints(_name: Option<String>, hints: Vec<Hint>, kind: Option<SiteType>) -> Item {
    Item::Hints(hints.into_iter().map(|hint| Hint { kind: kind.unwrap_or(hint.kind), ..hint }).collect())
}

/// A clue about one site or several.
#[ludeme("hint")]
fn hint(sites: OneOrMany<i32>, value: Option<i32>) -> Hint {
    Hint { kind: SiteType::Cell, sites: sites.into(), value: value.unwrap_or(0) }
}
