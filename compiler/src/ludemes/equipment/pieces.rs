//! Pieces, tiles, dice and dominoes.

use super::{bounded, facing};
use crate::equipment::StepType::{F, L, R};
use crate::equipment::{Die, Item, Path, Piece, StepType, Tile};
use crate::ludemes::prelude::*;

// Ludii's own bounds.
const MAX_FACES: usize = 100;
const MAX_PIPS: usize = 16;
const MAX_TILE_SIDES: usize = 16;

const MAX_DICE: usize = 100;

struct Flips((i32, i32));

kind!(Flips, "a `(flips …)` clause");

/// A kind of piece. Each owner's is named with their number, so `"Pawn"` gives `"Pawn1"` and `"Pawn2"`.
///
/// ```lud
/// (piece "Pawn" Each (move Step Forward (to if:(is Empty (to)))))
/// ```
#[ludeme("piece")]
fn piece(
    cx: &Lowering,
    name: String,
    /// Whose it is: each player has one, unless this says otherwise.
    owner: Option<Role>,
    /// The way it faces, unless its owner has a direction.
    direction: Option<Direction>,
    flips: Option<Flips>,
    /// How it moves, for `(forEach Piece)`.
    moves: Option<Lazy<Moves>>,
    #[named] max_state: Option<i32>,
    #[named] max_count: Option<i32>,
    #[named] max_value: Option<i32>,
) -> Item {
    let (facing, flips) = (facing(cx, direction), flips.map(|flips| flips.0));
    let piece =
        Piece { facing, flips, moves, max_state, max_count, max_value, ..Piece::named(&name, cx.calls.origin()) };
    Item::Piece(owner.unwrap_or(Role::Each), Box::new(piece))
}

/// The two states that flipping a piece exchanges.
#[ludeme("flips")]
fn flips(one: i32, other: i32) -> Flips {
    Flips((one, other))
}

/// A piece that fills its cell. It may cover several cells, or carry coloured paths.
///
/// ```lud
/// (tile "Ell" Each {F F R F})
/// ```
#[ludeme("tile")]
fn tile(
    cx: &Lowering,
    name: String,
    /// Whose it is: shared, unless this says otherwise.
    owner: Option<Role>,
    /// The walk over the cells that it covers, for each of its shapes.
    walks: Option<OneOrMany<Vec<StepType>>>,
    #[named("numSides")] sides: Option<i32>,
    /// How many paths may end on each side.
    #[named]
    slots: Option<Vec<i32>>,
    #[named] slots_per_side: Option<i32>,
    paths: Option<Vec<Path>>,
    flips: Option<Flips>,
    moves: Option<Lazy<Moves>>,
    #[named] max_state: Option<i32>,
    #[named] max_count: Option<i32>,
    #[named] max_value: Option<i32>,
) -> Item {
    let tile = Some(Tile {
        sides: bounded(cx, "sides", "a tile's number of sides", sides.unwrap_or(0), 0..=MAX_TILE_SIDES),
        terminus_per_side: slots_per_side.or(slots.is_none().then_some(1)),
        terminus: slots,
        paths: paths.unwrap_or_default(),
    });
    let (walks, flips) = (walks.unwrap_or_default().into(), flips.map(|flips| flips.0));
    let piece =
        Piece { tile, walks, flips, moves, max_state, max_count, max_value, ..Piece::named(&name, cx.calls.origin()) };
    Item::Piece(owner.unwrap_or(Role::Shared), Box::new(piece))
}

/// A coloured line across a tile, between two of its sides.
#[ludeme("path")]
fn path(
    #[named] from: i32,
    #[named] slots_from: Option<i32>,
    #[named] to: i32,
    #[named] slots_to: Option<i32>,
    #[named] colour: i32,
) -> Path {
    Path { from, from_slot: slots_from.unwrap_or(0), to, to_slot: slots_to.unwrap_or(0), colour }
}

/// Dice, which `(roll)` throws.
///
/// ```lud
/// (dice d:2 from:0 num:4)
/// ```
#[ludeme("dice")]
fn dice(
    cx: &Lowering,
    /// How many faces each has: six, unless given.
    #[named("d")]
    face_count: Option<i32>,
    /// The pips on each face, for all the dice.
    #[named]
    faces: Option<Vec<i32>>,
    /// The pips on each face, die by die.
    #[named]
    faces_by_die: Option<Vec<Vec<i32>>>,
    /// The pips on the lowest face: one, unless given.
    #[named]
    from: Option<i32>,
    owner: Option<Role>,
    /// How many dice there are.
    #[named("num")]
    count: i32,
    #[named] biased: Option<Vec<i32>>,
) -> Item {
    let count = bounded(cx, "count", "the number of dice", count, 1..=MAX_DICE);
    let listed = faces_by_die.or(faces.map(|faces| vec![faces; count]));
    let face_count = face_count.or(listed.iter().flatten().next().map(|faces| faces.len() as i32)).unwrap_or(6);
    let face_count = bounded(cx, "face_count", "a die's number of faces", face_count, 1..=MAX_FACES);
    let counted = || vec![(0..face_count as i32).map(|face| face.saturating_add(from.unwrap_or(1))).collect(); count];
    let mut faces = listed.unwrap_or_else(counted);
    if faces.len() < count || faces.iter().any(|faces| !(1..=MAX_FACES).contains(&faces.len())) {
        cx.diagnostics.invalid(format!("each of the {count} dice needs a list of between 1 and {MAX_FACES} faces"));
        faces = counted();
    }
    if owner == Some(Role::Each) {
        cx.diagnostics.invalid("dice cannot be owned by `Each`: declare each player's apart");
    }
    let dice = faces.into_iter().take(count).map(|faces| Die { faces, face_count, bias: biased.clone() }).collect();
    Item::Dice {
        role: owner.filter(|&role| role != Role::Each).unwrap_or(Role::Shared),
        dice,
        origin: cx.calls.origin(),
    }
}

fn domino_piece(name: &str, pips: (i32, i32), origin: Origin) -> Piece {
    // Each half of a domino covers two cells by two.
    Piece { domino: Some(pips), walks: vec![vec![F, R, F, R, F, L, F, L, F, R, F, R, F]], ..Piece::named(name, origin) }
}

/// A full set of dominoes.
///
/// ```lud
/// (dominoes upTo:6)
/// ```
#[ludeme("dominoes")]
fn dominoes(cx: &Lowering, #[named] up_to: Option<i32>) -> Item {
    let most = bounded(cx, "up_to", "the most pips on a domino", up_to.unwrap_or(6), 0..=MAX_PIPS) as i32;
    let pairs = (0..=most).flat_map(|low| (low..=most).map(move |high| (low, high)));
    Item::Dominoes(
        pairs.map(|(low, high)| domino_piece(&format!("Domino{low}{high}"), (low, high), cx.calls.origin())).collect(),
    )
}

/// One domino.
#[ludeme("domino")]
fn domino(
    calls: &Calls,
    name: String,
    owner: Role,
    #[named] value: i32,
    #[named] value2: i32,
    moves: Option<Lazy<Moves>>,
) -> Item {
    Item::Piece(owner, Box::new(Piece { moves, ..domino_piece(&name, (value, value2), calls.origin()) }))
}
