//! Deduction puzzles: one player gives each site a value, so that some constraints hold.
//!
//! The value `n` is the piece numbered `n`, so all the ludemes about pieces work on values too. Zero is no piece, and
//! the position also keeps the sites that have been given a value.
//!
//! Ludii also offers pencil marks and corrections as moves. They are left out, so that every game ends and a search
//! meets each position once; a move can be taken back instead.

mod constraints;
mod hints;

use ludc_ir::{MoveKind, SiteSet};

use crate::code::{Offer, insert};
use crate::equipment::{Equipment, MAX_PIECES, Piece};
use crate::lower::{Routine, StartRule, functions, legal, regions};
use crate::ludemes::prelude::*;
use crate::position::{Added, Place};
use crate::scope::Purpose;

/// The least and the greatest value of the board's own kind of site.
fn values(cx: &Lowering, equipment: &Equipment) -> (i32, i32) {
    let Some(values) = equipment.values.iter().find(|values| values.kind == equipment.board.default_type()) else {
        return (0, 0);
    };
    let range = cx.lower(&values.range);
    match range.min.as_int().zip(range.max.as_int()) {
        Some((min, max)) if 0 <= min && max < MAX_PIECES as i64 => (min as i32, max as i32),
        _ => {
            let message = format!("a puzzle's values must be known before play, and lie from 0 to {}", MAX_PIECES - 1);
            cx.diagnostics.report_at(values.range.origin(), Diagnostic::error(Code::InvalidValue, message));
            (0, 0)
        }
    }
}

/// The pieces that stand for a puzzle's values, in place of any that it declares.
pub fn pieces_for_values(cx: &Lowering, equipment: &Equipment) -> Vec<Piece> {
    (0..=values(cx, equipment).1.max(1))
        .map(|value| Piece { owner: usize::from(value > 0), ..Piece::named(&value.to_string(), Origin::default()) })
        .collect()
}

fn assign(cx: &Lowering, kind: Option<SiteType>, site: &Int, value: &Int) -> Statement {
    let place = Place::new(kind, site);
    let resolved = cx.actions().act([site.clone()], |[site]| insert(cx.state.resolved, site));
    seq([cx.actions().remove(&place), cx.actions().add(&place, &Added::one(value)), resolved])
}

/// The values that a puzzle starts with, each as a site and its value.
#[ludeme("set")]
fn givens(cx: &Lowering, kind: Option<SiteType>, pairs: Vec<Vec<i32>>) -> StartRule {
    let (board, most) = (cx.equipment.whole_board(kind), cx.equipment.pieces.len() as i32);
    let steps = pairs.iter().map(|pair| match pair[..] {
        [site, value] if board.contains(site.into()) && (0..most).contains(&value) => {
            let assigned = assign(cx, kind, &site.into(), &value.into());
            cx.code.settle(&assigned)
        }
        _ => {
            cx.diagnostics.invalid(format!(
                "each pair must be a site of the board and one of the puzzle's values, and {pair:?} is not"
            ));
            Statement::nothing()
        }
    });
    StartRule(seq(steps))
}

/// The constraints of the game's `(satisfy …)`.
fn constraints(cx: &Lowering) -> Vec<Lazy<Bool>> {
    let mut found = None;
    cx.tree.visit(&mut |call| found = found.or(call.arg("constraints").filter(|_| call.is("satisfy"))));
    let items = found.map_or(&[][..], |list| list.items()).iter();
    items.map(|item| Lazy::<Bool>::new(item.bare())).collect()
}

fn all_hold(cx: &Lowering) -> Bool {
    functions::call(cx, Routine::Constraints, [], |cx, []| {
        cx.scope.enter_turn(1, Purpose::default());
        Bool::all_of(constraints(cx).iter().map(|constraint| cx.lower(constraint)))
    })
}

/// The sites that are to be given values: those that the constraints speak of.
fn unknowns(cx: &Lowering) -> Sites {
    let (equipment, board) = (cx.equipment, cx.equipment.whole_board(None));
    let is_about_regions = |call: &&Call| ["all Different", "is Sum", "is Unique", "is Count"].contains(&call.spelling);
    let mut sites = SiteSet::default();
    for constraint in constraints(cx) {
        let parts = match constraint.as_call().filter(is_about_regions).map(|call| call.arg("region")) {
            Some(Some(region)) => vec![cx.lower(&Lazy::<Sites>::new(region))],
            Some(None) => equipment.regions.iter().flat_map(|region| regions::parts_of(cx, region)).collect(),
            None if constraint.spelling() == Some("forAll") => return board.into(),
            None => continue,
        };
        let Some(known) = cx.constant(&Sites::union_of(parts)) else { return board.into() };
        sites = known.as_sites().map_or(sites.clone(), |known| sites.union(known));
    }
    if sites.is_empty() { board } else { sites.intersect(&board) }.into()
}

/// The moves of a puzzle: each gives a blank site a value that breaks none of the constraints.
#[ludeme("satisfy", uses(puzzle))]
fn satisfy(cx: &Lowering, _constraints: OneOrMany<Lazy<Bool>>) -> Moves {
    if cx.equipment.players != 1 || cx.equipment.values.is_empty() {
        let error = Diagnostic::error(Code::InvalidValue, "a puzzle needs one player, and a board with `(values …)`");
        cx.diagnostics.report(error.help("for example `(board (square 4) (values Cell (range 1 4)))`"));
    }
    let (min, max) = values(cx, cx.equipment);
    let open = unknowns(cx).without(cx.state.resolved);
    cx.code.each("site", open, |site| {
        cx.code.range("value", min, max + 1, |value| {
            let actions =
                cx.for_purpose(Purpose { effects: true, ..cx.scope.purpose }, |cx| assign(cx, None, site, value));
            let offer = Offer { decision: true, ..cx.offer_at(None, site, actions).reading(MoveKind::Piece, value) };
            legal::afterwards(cx, &offer, all_hold).deferred().then(offer.done())
        })
    })
}

/// True when a puzzle's constraints would all hold if its remaining sites were zero.
#[ludeme("is Solved")]
fn is_solved(cx: &Lowering) -> Bool {
    if !cx.features.puzzle {
        cx.diagnostics.invalid("`(is Solved)` needs a game that is played with `(satisfy …)`");
        return false.into();
    }
    if cx.calls.enclosing().any(|call| call.is("satisfy"))
        || cx.calls.enclosing().filter(|call| call.is("is Solved")).count() > 1
    {
        cx.diagnostics.invalid("a puzzle's constraints cannot ask whether it is solved");
        return false.into();
    }
    let resolved = cx.state.resolved;
    resolved.set(resolved.get().union(unknowns(cx))).giving(all_hold(cx)).tried()
}

/// In a puzzle, `<` and its like compare the values on two sites, and hold while either has none.
pub fn compare_values(cx: &Lowering, sites: [Int; 2], compare: impl Fn(&Int, &Int) -> Bool) -> Bool {
    cx.code.bind_all("site", sites, |[left, right]| {
        let resolved = cx.state.resolved.get();
        resolved
            .contains(left)
            .and(resolved.contains(right))
            .negated()
            .or(compare(&cx.pieces.what(None, left), &cx.pieces.what(None, right)))
    })
}
