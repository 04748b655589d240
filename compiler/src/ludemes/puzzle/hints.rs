//! A puzzle's clues.

use ludc_ir::{SiteSet, Table};

use crate::equipment::Hint;
use crate::ludemes::prelude::*;

choice! {
    pub enum Clues: "`Hint`" { Hint }
}

/// The value of the hint that starts on a site, or -1; without a site, that of the hint under consideration.
#[ludeme("hint")]
fn hint(scope: &Scope, equipment: &Equipment, kind: Option<SiteType>, #[named] at: Option<Int>) -> Int {
    let Some(site) = at else { return scope.get(Register::Hint) };
    let mut values = vec![-1; equipment.whole_board(kind).len()];
    for hint in equipment.hints.iter().rev().filter(|hint| hint.kind == equipment.kind(kind)) {
        if let Some(value) = hint.sites.first().and_then(|&site| values.get_mut(site as usize)) {
            *value = hint.value;
        }
    }
    Table::of_ints("hint_at", values, -1).at(site)
}

/// The sites of the hint that `(forAll Hint …)` has reached.
#[ludeme("sites Hint")]
fn hint_sites(scope: &Scope, _kind: Option<SiteType>) -> Sites {
    scope.region.clone().unwrap_or_else(Sites::none)
}

/// True when a condition holds for every site of one kind, as `(from)`, or for every hint.
///
/// A hint gives its value as `(hint)`, its first two sites as `(from)` and `(to)`, and all of them as `(sites Hint)`.
#[ludeme("forAll")]
fn for_all(cx: &Lowering, over: Either<SiteType, Clues>, condition: Lazy<Bool>) -> Bool {
    if let Either::Left(kind) = over {
        return cx
            .code
            .exists("from", cx.equipment.whole_board(Some(kind)), |from| {
                cx.given(&[(Register::From, from)], &condition).negated()
            })
            .negated();
    }
    let (equipment, board) = (cx.equipment, cx.equipment.whole_board(None));
    let hints: Vec<&Hint> = equipment.hints.iter().filter(|hint| hint.kind == cx.equipment.kind(None)).collect();
    let column = |name: &str, value: fn(&Hint) -> Option<i32>| {
        Table::of_ints(name, hints.iter().map(|hint| value(hint).unwrap_or(-1)), -1)
    };
    let on_board = |hint: &&Hint| {
        hint.sites.iter().filter(|&&site| board.contains(site.into())).map(|&site| site as usize).collect::<SiteSet>()
    };
    let any_fails = cx.code.exists_below("index", hints.len(), |index| {
        let facts = [
            column("hint_from", |hint| hint.sites.first().copied()).at(index),
            column("hint_to", |hint| hint.sites.get(1).copied()).at(index),
            column("hint_value", |hint| Some(hint.value)).at(index),
        ];
        let sites = Table::of_sets("hint_sites", hints.iter().map(on_board)).at(index);
        cx.code.bind_all("hint", facts, |[from, to, value]| {
            cx.code.bind("hint", sites, |sites| {
                let edges = if condition.mentions("edge") { drawn_edges(cx, sites, value) } else { (-1).into() };
                cx.code.bind("edges", edges, |edges| {
                    let registers =
                        [(Register::From, from), (Register::To, to), (Register::Hint, value), (Register::Edge, edges)];
                    cx.in_region(sites).given(&registers, &condition).negated()
                })
            })
        })
    });
    any_fails.negated()
}

/// The edges drawn at a hint's vertices; or the hint's own value, while that can still be reached.
fn drawn_edges(cx: &Lowering, vertices: &Sites, wanted: &Int) -> Int {
    let edges = cx.tables.incidence(SiteType::Vertex, SiteType::Edge).around(vertices);
    let drawn = edges.intersect(cx.pieces.filled(Some(SiteType::Edge))).count();
    edges.without(cx.state.resolved).any().choose(drawn.max(wanted), &drawn)
}
