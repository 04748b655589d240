//! Directions.

use crate::ludemes::prelude::*;

#[ludeme(coercion)]
fn absolute(direction: Direction) -> Dirs {
    direction.into()
}

#[ludeme(coercion)]
fn relative(turn: RelativeDirection) -> Dirs {
    Dirs::Relative { turns: vec![turn], among: Relation::Adjacent, by_site: false }
}

/// Directions on the board, whichever way a piece faces.
///
/// ```lud
/// (move Step (directions {N E W}) (to if:(is Empty (to))))
/// ```
#[ludeme("directions")]
fn absolute_directions(directions: OneOrMany<Direction>) -> Dirs {
    Dirs::Absolute(directions.into())
}

/// Directions as the piece sees them.
///
/// ```lud
/// (move Step (directions {FL FR}) (to if:(is Empty (to))))
/// ```
#[ludeme("directions")]
fn relative_directions(
    /// `Forward` if left out.
    turns: Option<OneOrMany<RelativeDirection>>,
    /// The kind of neighbour to choose among; `Adjacent` if left out.
    #[named]
    of: Option<Relation>,
    /// Chooses among the directions that the piece's site has, not those of the whole board.
    #[named]
    by_site: Option<bool>,
) -> Dirs {
    let turns = turns.map_or(vec![RelativeDirection::Forward], Vec::from);
    Dirs::Relative { turns, among: of.unwrap_or(Relation::Adjacent), by_site: by_site.unwrap_or(false) }
}

/// The direction of the straight line from one site to another, if there is one.
#[ludeme("directions")]
fn towards(kind: SiteType, #[named] from: Int, #[named] to: Int) -> Dirs {
    Dirs::Towards { kind, from, to }
}

/// Some of these directions, chosen by chance.
#[ludeme("directions Random", uses(luck))]
fn random_directions(among: Dirs, #[named] num: Int) -> Dirs {
    Dirs::Random(Box::new(among), num)
}

/// The first directions if a condition holds, and else the second.
#[ludeme("if")]
fn conditional_directions(condition: Bool, yes: Dirs, no: Dirs) -> Dirs {
    match condition.as_bool() {
        Some(true) => yes,
        Some(false) => no,
        None => Dirs::If(condition, Box::new([yes, no])),
    }
}

/// The directions that are in either.
#[ludeme("union")]
fn joined_directions(first: Dirs, second: Dirs) -> Dirs {
    Dirs::Union(Box::new([first, second]))
}

/// The directions of the first that are not in the second.
#[ludeme("difference")]
fn other_directions(all: Dirs, left_out: Dirs) -> Dirs {
    Dirs::Difference(Box::new([all, left_out]))
}
