//! Boards, their tracks, and hands.

use ludc_board::{Board, BoardlessTiling, Store, generate};

use super::bounded;
use crate::code::Range;
use crate::equipment::{BoardItem, Item, MAX_PLAYERS, MAX_SITES, Route, TrackPlan, Values};
use crate::ludemes::board::{Drawing, reported};
use crate::ludemes::prelude::*;

names!(Store, "a place for the stores");
names!(BoardlessTiling, "a kind of tile");

fn board_item(cx: &Lowering, drawing: Drawing, kind: SiteType, large_stack: Option<bool>) -> Box<BoardItem> {
    let board = drawing.0.and_then(|graph| reported(cx, Board::new(graph, kind)));
    Box::new(BoardItem {
        board,
        large_stack: large_stack.unwrap_or(false),
        origin: cx.calls.origin(),
        ..BoardItem::default()
    })
}

/// The board.
///
/// ```lud
/// (board (square 9) use:Vertex)
/// ```
#[ludeme("board")]
fn board(
    cx: &Lowering,
    shape: Drawing,
    tracks: Option<OneOrMany<TrackPlan>>,
    /// What the sites of a puzzle may hold.
    values: Option<OneOrMany<Values>>,
    /// What pieces stand on: cells, unless this says otherwise.
    #[named]
    r#use: Option<SiteType>,
    /// Whether stacks may be higher than 32.
    #[named]
    large_stack: Option<bool>,
) -> Item {
    let mut item = board_item(cx, shape, r#use.unwrap_or(SiteType::Cell), large_stack);
    match values {
        // Ludii drops the tracks of a puzzle.
        Some(values) => item.values = values.into(),
        None => item.tracks = tracks.unwrap_or_default().into(),
    }
    Item::Board(item)
}

/// Rows of holes for sowing, with a store at each end unless `store:None`. The stores are the first and last sites.
///
/// ```lud
/// (mancalaBoard 2 6 (track "Track" "1,E,N,W" loop:True))
/// ```
#[ludeme("mancalaBoard")]
fn mancala_board(
    cx: &Lowering,
    rows: i32,
    columns: i32,
    #[named] store: Option<Store>,
    #[named("numStores")] stores: Option<i32>,
    #[named] large_stack: Option<bool>,
    tracks: Option<OneOrMany<TrackPlan>>,
) -> Item {
    let holes = Drawing::new(cx, generate::mancala(rows, columns, store.unwrap_or(Store::Outer), stores.unwrap_or(2)));
    let mut item = board_item(cx, holes, SiteType::Vertex, large_stack);
    item.tracks = tracks.unwrap_or_default().into();
    Item::Board(item)
}

/// A board whose lines loop round its corners, as in Surakarta. Each circuit is a track, both ways.
///
/// ```lud
/// (surakartaBoard (square 6))
/// ```
#[ludeme("surakartaBoard")]
fn surakarta_board(
    cx: &Lowering,
    shape: Drawing,
    #[named] loops: Option<i32>,
    /// The row of the first loop.
    #[named]
    from: Option<i32>,
    #[named] large_stack: Option<bool>,
) -> Item {
    let mut item = board_item(cx, shape, SiteType::Vertex, large_stack);
    let circuits = item.board.as_ref().map(|board| generate::surakarta_tracks(board, loops, from.unwrap_or(1)));
    let origin = cx.calls.origin();
    for (name, sites) in circuits.and_then(|circuits| reported(cx, circuits)).unwrap_or_default() {
        let route = Route::Sites(sites.into_iter().map(|site| site as i32).collect());
        item.tracks.push(TrackPlan {
            name,
            route,
            owner: 0,
            looped: true,
            directed: true,
            origin,
            route_origin: origin,
        });
    }
    Item::Board(item)
}

/// A table with no board, where tiles are laid beside one another.
///
/// ```lud
/// (boardless Hexagonal)
/// ```
#[ludeme("boardless")]
fn boardless(cx: &Lowering, tiling: BoardlessTiling, size: Option<Dim>, #[named] large_stack: Option<bool>) -> Item {
    let table = Drawing::new(cx, generate::boardless(tiling, size));
    let mut item = board_item(cx, table, SiteType::Cell, large_stack);
    item.boardless = true;
    Item::Board(item)
}

/// A path for pieces to follow.
///
/// ```lud
/// (track "Track1" "0,E,N1,W,End" P1 directed:True)
/// ```
#[ludeme("track")]
fn track(
    cx: &Lowering,
    name: String,
    /// Its sites, or a string of sites and directions. A direction runs to the edge, or for as many steps as follow it.
    route: Either<Vec<i32>, String>,
    /// Whether the last site leads back to the first.
    #[named]
    r#loop: Option<bool>,
    owner: Option<Either<i32, Role>>,
    #[named] directed: Option<bool>,
) -> TrackPlan {
    TrackPlan {
        name,
        route: match route {
            Either::Left(sites) => Route::Sites(sites),
            Either::Right(text) => Route::Described(text),
        },
        owner: match owner {
            Some(Either::Left(number)) => bounded(cx, "owner", "a track's owner", number, 0..=MAX_PLAYERS + 1),
            Some(Either::Right(Role::P(number) | Role::Team(number))) => number.into(),
            _ => 0,
        },
        looped: r#loop.unwrap_or(false),
        directed: directed.unwrap_or(false),
        origin: cx.calls.origin(),
        route_origin: cx.calls.origin_of("route"),
    }
}

/// The values that a puzzle's sites of one kind may take.
#[ludeme("values")]
fn values(kind: SiteType, range: Lazy<Range>) -> Values {
    Values { kind, range }
}

/// Sites beside the board where a player keeps pieces. They are numbered after the board's.
///
/// ```lud
/// (hand Each size:2)
/// ```
#[ludeme("hand")]
fn hand(
    cx: &Lowering,
    owner: Role,
    /// How many sites it has: one, unless given.
    #[named]
    size: Option<i32>,
) -> Item {
    let size = bounded(cx, "size", "the size of a hand", size.unwrap_or(1), 1..=MAX_SITES);
    Item::Hand { role: owner, size, origin: cx.calls.origin() }
}
