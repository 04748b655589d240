//! The equipment as it is declared, before anything has a number.

use ludc_board::{Board, Direction};
use ludc_grammar::Origin;

use super::{Card, Contents, Die, Hint, MapEntry, Piece, TrackPlan, Values};
use crate::signature::{Role, kind};

/// The way each player faces, in order.
pub struct Players(pub Vec<Option<Direction>>);

kind!(Players, "a `(players …)` clause");

/// All that `(equipment …)` lists.
pub struct Items {
    pub items: Vec<Item>,
    pub origin: Origin,
}

kind!(Items, "an `(equipment …)` clause");

pub enum Item {
    Board(Box<BoardItem>),
    Hand { role: Role, size: usize, origin: Origin },
    Deck { role: Role, cards: Vec<Card>, origin: Origin },
    Dice { role: Role, dice: Vec<Die>, origin: Origin },
    Dominoes(Vec<Piece>),
    Piece(Role, Box<Piece>),
    Region { name: String, role: Role, contents: Contents, origin: Origin },
    Map { name: String, pairs: Vec<(MapEntry, MapEntry)>, origin: Origin },
    Hints(Vec<Hint>),
}

kind!(Item, "a piece of equipment");

#[derive(Default)]
pub struct BoardItem {
    /// None if a mistake in it has been reported.
    pub board: Option<Board>,
    pub boardless: bool,
    pub large_stack: bool,
    pub tracks: Vec<TrackPlan>,
    pub values: Vec<Values>,
    pub origin: Origin,
}
