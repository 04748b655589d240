//! Numbers that describe the pieces on a site, and the search for a piece.

use crate::equipment::Piece;
use crate::lower::Mark;
use crate::ludemes::clauses::StackDirection;
use crate::ludemes::players::Someone;
use crate::ludemes::prelude::*;
use crate::ludemes::sites::at_or_in;

/// Reads the top piece if the level is -1, or else the piece at that level.
fn at_level(
    cx: &mut Lowering,
    site: &Expr,
    level: &Expr,
    top: impl FnOnce(&mut Lowering, &Expr) -> Expr,
    within: impl FnOnce(&mut Lowering, &Expr, &Expr) -> Expr,
) -> Expr {
    if !cx.features.stacks || level.as_int() == Some(-1) {
        return top(cx, site);
    }
    cx.share("site", site, |cx, site| {
        cx.share("level", level, |cx, level| level.equals(-1).choose(top(cx, site), within(cx, site, level)))
    })
}

/// The owner of the piece on a site; zero if it is empty or the piece is neutral.
///
/// ```lud
/// (is Enemy (who at:(to)))
/// ```
#[ludeme("who")]
fn who(
    cx: &mut Lowering,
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
        |cx, site| cx.who(kind, site),
        |cx, site, level| cx.who_at(kind, site, level),
    )
}

/// The number of the piece on a site, as `(id …)` gives it; zero if there is none.
///
/// ```lud
/// (= (what at:(to)) (id "Disc" Next))
/// ```
#[ludeme("what")]
fn what(
    cx: &mut Lowering,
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
        |cx, site| cx.what(kind, site),
        |cx, site, level| cx.what_at(kind, site, level),
    )
}

/// The state, or the rotation, of the piece on a site.
#[ludeme("state", "rotation")]
fn state(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    /// The top of the stack if left out, and always in a hand.
    #[named]
    level: Option<Int>,
) -> Int {
    let mark = if cx.spelling() == "state" { Mark::State } else { Mark::Rotation };
    match level.filter(|_| cx.features.stacks) {
        None => cx.mark(mark, kind, &at),
        Some(level) => cx.bind("site", at, |cx, site| {
            Expr::from(cx.hand_sites())
                .contains(site)
                .choose(cx.mark(mark, kind, site), cx.mark_at(mark, kind, site, &level))
        }),
    }
}

/// The value of the piece on a site.
#[ludeme("value Piece")]
fn piece_value(
    cx: &mut Lowering,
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
        |cx, site| cx.mark(Mark::Value, kind, site),
        |cx, site, level| cx.mark_at(Mark::Value, kind, site, level),
    )
}

/// The level of the top piece of a stack, from 0. It is zero on an empty site too.
#[ludeme("topLevel", uses(stacks))]
fn top_level(cx: &mut Lowering, kind: Option<SiteType>, #[named] at: Int) -> Int {
    cx.height(kind, &at).minus(1).max(0)
}

/// How many pieces are on a site, or on all the sites of a region. The site is `(last To)` if left out.
///
/// ```lud
/// (> (count at:(from)) 1)
/// ```
#[ludeme("count", "size Stack", uses(counts if call.is("count"), stacks if call.is("size Stack")))]
fn count(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    #[named("in")] region: Option<Sites>,
    #[named] at: Option<Int>,
) -> Int {
    match region {
        Some(region) => cx.count_in(kind, &region),
        None => cx.count(kind, &at.unwrap_or(cx.state.last_to.get())),
    }
}

/// How many pieces of a stack, or of several, pass a test. Both conditions see `(to)` and `(level)`.
#[ludeme("count Stack")]
fn count_stack(
    cx: &mut Lowering,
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
    cx.accumulate("count", 0, |cx, count| {
        cx.each("to", sites, |cx, to| {
            cx.block(|cx, stopped| {
                direction.unwrap_or(StackDirection::FromBottom).each_level(cx, kind, to, |cx, level| {
                    cx.with(&[(Register::To, to), (Register::Level, level)], |cx| {
                        Expr::seq([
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
    cx: &mut Lowering,
    kind: Option<SiteType>,
    #[named("in")] region: Option<Sites>,
    #[named] at: Option<Int>,
) -> Int {
    let sites = at_or_in(cx, at, region, "`at:` or `in:`");
    let centre =
        cx.equipment.board.sites(cx.kind(kind)).region(ludc_board::Region::Centre).first().copied().unwrap_or(0);
    let size = |(piece, declared): (usize, &Piece)| match declared.walks.is_empty() {
        true => i32::from(piece > 0),
        false => cx.equipment.cells_covered(piece, 0, centre).len() as i32,
    };
    let sizes = ludc_ir::Table::of_ints("sizes", cx.equipment.pieces.iter().enumerate().map(size), 0);
    cx.sum_over("site", sites, |cx, site| sizes.at(cx.what(kind, site)))
}

/// The number of a piece or of a container, by its full name; -1 if there is none.
#[ludeme("id")]
fn id_of_name(cx: &mut Lowering, name: String) -> Int {
    cx.piece_number(&Either::Left(name))
}

/// The number of a player, or of that player's first piece whose name contains some text; -1 if there is none.
///
/// ```lud
/// (= (what at:(last To)) (id "Disc" Mover))
/// ```
#[ludeme("id")]
fn id(cx: &mut Lowering, name: Option<String>, role: Role) -> Int {
    match (name, role) {
        // With `Player`, Ludii takes no notice of the name.
        (None, _) | (_, Role::Player) => cx.player(role),
        (Some(name), Role::Neutral | Role::P(_) | Role::Shared | Role::Mover | Role::Next | Role::Prev) => {
            cx.piece_of(&name, &cx.player(role))
        }
        _ => (-1).into(),
    }
}

/// The lowest site of the board that holds a piece with this number, or -1.
#[ludeme("where")]
fn where_is(cx: &mut Lowering, piece: Int, kind: Option<SiteType>) -> Int {
    cx.sites_of(kind, &piece).intersect(cx.board(kind)).nth(0)
}

/// A site of the board that holds an owner's piece of this name, or -1.
///
/// ```lud
/// (= (where "Disc" Next) Off)
/// ```
#[ludeme("where")]
fn where_is_named(
    cx: &mut Lowering,
    name: String,
    owner: Someone,
    #[named] state: Option<Int>,
    kind: Option<SiteType>,
) -> Int {
    let piece = cx.piece_of(&name, &owner.index);
    let Some(state) = state else { return where_is(cx, piece, kind) };
    cx.bind_all("wanted", [piece, state], |cx, [piece, state]| {
        let sites = cx.sites_of(kind, piece).intersect(cx.board(kind));
        cx.filter("site", sites, |cx, site| {
            level_of(cx, kind, site, piece, state, StackDirection::FromBottom).at_least(0)
        })
        .nth(0)
    })
}

/// The first level with a piece, in some state unless that is -1.
fn level_of(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    site: &Expr,
    piece: &Expr,
    state: &Expr,
    order: StackDirection,
) -> Expr {
    cx.block(|cx, found| {
        let search = order.each_level(cx, kind, site, |cx, level| {
            let in_state = state.equals(-1).or(cx.mark_at(Mark::State, kind, site, level).equals(state));
            cx.what_at(kind, site, level).equals(piece).and(in_state).then(found.break_with(level))
        });
        Expr::seq([search, (-1).into()])
    })
}

/// The level at which a stack on the board holds a piece with this number, or -1.
#[ludeme("where Level", uses(stacks))]
fn where_level(
    cx: &mut Lowering,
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
    cx: &mut Lowering,
    name: String,
    owner: Someone,
    #[named] state: Option<Int>,
    kind: Option<SiteType>,
    #[named] at: Int,
    #[named] from_top: Option<Bool>,
) -> Int {
    search_stack(cx, kind, [at, cx.piece_of(&name, &owner.index), state.unwrap_or((-1).into())], from_top)
}

fn search_stack(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    site_piece_state: [Expr; 3],
    from_top: Option<Expr>,
) -> Expr {
    cx.bind_all("wanted", site_piece_state, |cx, [site, piece, state]| {
        let [down, up] = [StackDirection::FromTop, StackDirection::FromBottom]
            .map(|order| level_of(cx, kind, site, piece, state, order));
        Expr::from(cx.board(None)).contains(site).choose(from_top.unwrap_or(true.into()).choose(down, up), -1)
    })
}
