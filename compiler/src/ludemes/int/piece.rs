//! Numbers that describe the pieces on a site, and the search for a piece.

use crate::equipment::Piece;
use crate::ludemes::clauses::{StackDirection, piece_number};
use crate::ludemes::locus::at_or_in;
use crate::ludemes::players::Someone;
use crate::ludemes::prelude::*;
use crate::position::Mark;

/// Reads the top piece if the level is -1, or else the piece at that level.
fn at_level(
    cx: &Lowering,
    site: &Int,
    level: &Int,
    top: impl FnOnce(&Int) -> Int,
    within: impl FnOnce(&Int, &Int) -> Int,
) -> Int {
    if !cx.features.stacks || level.as_int() == Some(-1) {
        return top(site);
    }
    cx.code.share("site", site, |site| {
        cx.code.share("level", level, |level| level.equals(-1).choose(top(site), within(site, level)))
    })
}

/// The owner of the piece on a site; zero if it is empty or the piece is neutral.
///
/// ```lud
/// (is Enemy (who at:(to)))
/// ```
#[ludeme("who")]
fn who(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    /// The top of the stack if left out.
    #[named]
    level: Option<Int>,
) -> Int {
    at_level(
        cx,
        &at,
        &level.unwrap_or((-1).into()),
        |site| cx.pieces.who(kind, site),
        |site, level| cx.pieces.who_at(kind, site, level),
    )
}

/// The number of the piece on a site, as `(id …)` gives it; zero if there is none.
///
/// ```lud
/// (= (what at:(to)) (id "Disc" Next))
/// ```
#[ludeme("what")]
fn what(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    /// The bottom of the stack if left out, unlike that of `(who …)`; -1 for the top.
    #[named]
    level: Option<Int>,
) -> Int {
    at_level(
        cx,
        &at,
        &level.unwrap_or(0.into()),
        |site| cx.pieces.what(kind, site),
        |site, level| cx.pieces.what_at(kind, site, level),
    )
}

/// The state, or the rotation, of the piece on a site.
#[ludeme("state", "rotation")]
fn state(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    /// The top of the stack if left out, and always in a hand.
    #[named]
    level: Option<Int>,
) -> Int {
    let mark = if cx.calls.spelling() == "state" { Mark::State } else { Mark::Rotation };
    match level.filter(|_| cx.features.stacks) {
        None => cx.pieces.mark(mark, kind, &at),
        Some(level) => cx.code.bind("site", at, |site| {
            Sites::from(cx.equipment.hand_sites())
                .contains(site)
                .choose(cx.pieces.mark(mark, kind, site), cx.pieces.mark_at(mark, kind, site, &level))
        }),
    }
}

/// The value of the piece on a site.
#[ludeme("value Piece")]
fn piece_value(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    /// The top of the stack if left out.
    #[named]
    level: Option<Int>,
) -> Int {
    let level = level.unwrap_or((-1).into());
    at_level(
        cx,
        &at,
        &level,
        |site| cx.pieces.mark(Mark::Value, kind, site),
        |site, level| cx.pieces.mark_at(Mark::Value, kind, site, level),
    )
}

/// The level of the top piece of a stack, from 0. It is zero on an empty site too.
#[ludeme("topLevel", uses(stacks))]
fn top_level(pieces: &Pieces, kind: Option<SiteType>, #[named] at: Int) -> Int {
    pieces.height(kind, &at).minus(1).max(0)
}

/// How many pieces are on a site, or on all the sites of a region. The site is `(last To)` if left out.
///
/// ```lud
/// (> (count at:(from)) 1)
/// ```
#[ludeme("count", "size Stack", uses(counts if call.is("count"), stacks if call.is("size Stack")))]
fn count(
    pieces: &Pieces,
    state: &State,
    kind: Option<SiteType>,
    #[named("in")] region: Option<Sites>,
    #[named] at: Option<Int>,
) -> Int {
    match region {
        Some(region) => pieces.count_in(kind, &region),
        None => pieces.count(kind, &at.unwrap_or(state.last_to.get())),
    }
}

/// How many pieces of a stack, or of several, pass a test. Both conditions see `(to)` and `(level)`.
#[ludeme("count Stack")]
fn count_stack(
    cx: &Lowering,
    /// Which end to start from; the bottom if left out.
    direction: Option<StackDirection>,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named] to: Option<Sites>,
    #[named("if")] condition: Option<Lazy<Bool>>,
    /// The count of a stack ends at the first piece for which this holds.
    #[named]
    stop: Option<Lazy<Bool>>,
) -> Int {
    let sites = at_or_in(cx, at, to, "`at:` or `to:`");
    cx.code.accumulate("count", 0, |count| {
        cx.code.each("to", sites, |to| {
            cx.code.block(|stopped| {
                direction.unwrap_or(StackDirection::FromBottom).each_level(cx, kind, to, |level| {
                    cx.with(&[(Register::To, to), (Register::Level, level)], |cx| {
                        seq([
                            cx.lower_or(&stop, false).then(stopped.leave()),
                            cx.lower_or(&condition, true).then(count.increase(1)),
                        ])
                    })
                })
            })
        })
    })
}

/// How many cells the pieces on some sites cover.
#[ludeme("size LargePiece")]
fn size_large_piece(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named("in")] region: Option<Sites>,
    #[named] at: Option<Int>,
) -> Int {
    let sites = at_or_in(cx, at, region, "`at:` or `in:`");
    let centre = cx.equipment.sites(kind).region(ludc_board::Region::Centre).first().copied().unwrap_or(0);
    let size = |(piece, declared): (usize, &Piece)| match declared.walks.is_empty() {
        true => i32::from(piece > 0),
        false => cx.equipment.cells_covered(piece, 0, centre).len() as i32,
    };
    let sizes = ludc_ir::Table::of_ints("sizes", cx.equipment.pieces.iter().enumerate().map(size), 0);
    cx.code.sum_over("site", sites, |site| sizes.at(cx.pieces.what(kind, site)))
}

/// The number of a piece or of a container, by its full name; -1 if there is none.
#[ludeme("id")]
fn id_of_name(cx: &Lowering, name: String) -> Int {
    piece_number(cx, &Either::Left(name))
}

/// The number of a player, or of that player's first piece whose name contains some text; -1 if there is none.
///
/// ```lud
/// (= (what at:(last To)) (id "Disc" Mover))
/// ```
#[ludeme("id")]
fn id(scope: &Scope, tables: &Tables, name: Option<String>, role: Role) -> Int {
    match (name, role) {
        // With `Player`, Ludii takes no notice of the name.
        (None, _) | (_, Role::Player) => scope.player(role),
        (Some(name), Role::Neutral | Role::P(_) | Role::Shared | Role::Mover | Role::Next | Role::Prev) => {
            tables.piece_of(&name, &scope.player(role))
        }
        _ => (-1).into(),
    }
}

/// The lowest site of the board that holds a piece with this number, or -1.
#[ludeme("where")]
fn where_is(cx: &Lowering, piece: Int, kind: Option<SiteType>) -> Int {
    cx.pieces.sites_of(kind, &piece).intersect(cx.equipment.whole_board(kind)).nth(0)
}

/// A site of the board that holds an owner's piece of this name, or -1.
///
/// ```lud
/// (= (where "Disc" Next) Off)
/// ```
#[ludeme("where")]
fn where_is_named(
    cx: &Lowering,
    name: String,
    owner: Someone,
    #[named] state: Option<Int>,
    kind: Option<SiteType>,
) -> Int {
    let piece = cx.tables.piece_of(&name, &owner.index);
    let Some(state) = state else { return where_is(cx, piece, kind) };
    cx.code.bind_all("wanted", [piece, state], |[piece, state]| {
        let sites = cx.pieces.sites_of(kind, piece).intersect(cx.equipment.whole_board(kind));
        cx.code
            .filter("site", sites, |site| {
                level_of(cx, kind, site, piece, state, StackDirection::FromBottom).at_least(0)
            })
            .nth(0)
    })
}

/// The first level with a piece, in some state unless that is -1.
fn level_of(cx: &Lowering, kind: Option<SiteType>, site: &Int, piece: &Int, state: &Int, order: StackDirection) -> Int {
    cx.code.block(|found| {
        let search = order.each_level(cx, kind, site, |level| {
            let in_state = state.equals(-1).or(cx.pieces.mark_at(Mark::State, kind, site, level).equals(state));
            cx.pieces.what_at(kind, site, level).equals(piece).and(in_state).then(found.break_with(level))
        });
        search.giving(-1)
    })
}

/// The level at which a stack on the board holds a piece with this number, or -1.
#[ludeme("where Level", uses(stacks))]
fn where_level(
    cx: &Lowering,
    piece: Int,
    kind: Option<SiteType>,
    #[named] at: Int,
    /// Whether to find the highest such piece, as it does if left out, or the lowest.
    #[named]
    from_top: Option<Bool>,
) -> Int {
    search_stack(cx, kind, [at, piece, (-1).into()], from_top)
}

/// The level at which a stack on the board holds an owner's piece of this name, or -1.
#[ludeme("where Level", uses(stacks))]
fn where_level_named(
    cx: &Lowering,
    name: String,
    owner: Someone,
    #[named] state: Option<Int>,
    kind: Option<SiteType>,
    #[named] at: Int,
    #[named] from_top: Option<Bool>,
) -> Int {
    search_stack(cx, kind, [at, cx.tables.piece_of(&name, &owner.index), state.unwrap_or((-1).into())], from_top)
}

fn search_stack(cx: &Lowering, kind: Option<SiteType>, site_piece_state: [Int; 3], from_top: Option<Bool>) -> Int {
    cx.code.bind_all("wanted", site_piece_state, |[site, piece, state]| {
        let [down, up] = [StackDirection::FromTop, StackDirection::FromBottom]
            .map(|order| level_of(cx, kind, site, piece, state, order));
        Sites::from(cx.equipment.whole_board(None))
            .contains(site)
            .choose(from_top.unwrap_or(true.into()).choose(down, up), -1)
    })
}
