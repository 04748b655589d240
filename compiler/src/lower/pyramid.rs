//! Balls that are piled in a pyramid: which hold others up, and which can be seen from above.

use ludc_board::{Direction, SiteType};
use ludc_ir::typed::*;

use super::{Adjacency, Lowering};

/// The sites that rest on a site.
pub fn above(cx: &Lowering, kind: Option<SiteType>, site: &Int) -> Sites {
    cx.tables.neighbours_in(Direction::Upward, kind).at(site)
}

/// The sites that have a ball straight above them.
pub fn covered(cx: &Lowering, kind: Option<SiteType>) -> Sites {
    cx.tables.straight_below(kind).around(cx.pieces.filled(kind).intersect(cx.equipment.whole_board(kind)))
}

/// The sites that rest on both of two neighbours. Balls there cross over the point where those two touch.
pub fn bridge(cx: &Lowering, kind: Option<SiteType>, one: &Int, other: &Int) -> Sites {
    above(cx, kind, one).intersect(above(cx, kind, other))
}

/// The seeds, and all of `within` that can be seen to join them. Two balls side by side cut the link beneath them.
pub fn visible_flood(cx: &Lowering, steps: &Adjacency, seeds: &Sites, within: &Sites) -> Sites {
    let (kind, filled) = (steps.kind, cx.pieces.filled(steps.kind));
    cx.code.bind("visible", within.without(covered(cx, kind)), |visible| {
        cx.code.closure(seeds, |newest, reached| {
            cx.code.union_over("site", newest, |site| {
                let next = steps.around(cx, &site.single()).intersect(visible).without(reached);
                cx.code.filter("to", next, |to| bridge(cx, kind, site, to).intersect(&filled).count().less(2))
            })
        })
    })
}
