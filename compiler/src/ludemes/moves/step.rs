//! Moves to sites that the board's shape alone picks out.

use super::prelude::*;
use crate::equipment::StepType;
use crate::lower::rays;

/// Moves a piece to a neighbouring site.
///
/// ```lud
/// (move Step Orthogonal (to if:(is Empty (to))))
/// ```
#[ludeme("move Step", "step", uses(stacks if call.is_true("stack")))]
fn step(
    cx: &Lowering,
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    to: ToClause,
    /// Moves the whole stack.
    #[named]
    stack: Option<bool>,
    then: Option<Then>,
) -> Moves {
    if let Some(Either::Left(region)) = from.as_ref().and_then(|from| from.location.as_ref()) {
        let warning = Diagnostic::warning(Code::IgnoredText, "a step from a region gives no moves");
        cx.diagnostics.report_at(region.origin(), warning.help("go through the region with `(forEach Site …)`"));
        return Moves::none();
    }
    let moves = starting_at(cx, &from, cx.scope.get(Register::From), |from, site| {
        let (kind, whole_stack) = (from.kind, stack.unwrap_or(false));
        let targets = rays::steps(cx, &directions.unwrap_or_default(), kind, site);
        let level = from.level.as_ref().map(|level| cx.lower(level));
        let is_level = level.as_ref().map_or(true.into(), |level| level.at_least(-1));
        let journey = Journey { kind, from: site.clone(), level: level_or_top(cx, level, kind, site), whole_stack };
        cx.with(&[(Register::From, site)], |cx| {
            is_level.and(cx.holds(&[], &from.condition)).then(arrivals(cx, &journey, targets, &to))
        })
    });
    followed_by(moves, then)
}

/// Moves a piece to the end of a walk, over whatever is in the way.
///
/// ```lud
/// (move Leap {{F F L F} {F F R F}} (to if:(is Empty (to))))
/// ```
#[ludeme("move Leap", "leap")]
fn leap(
    cx: &Lowering,
    from: Option<FromClause>,
    walks: Vec<Vec<StepType>>,
    /// Only to sites that lie ahead of the piece.
    #[named]
    forward: Option<Bool>,
    /// Starts the walks in every direction, as it does if left out, and not only in the first.
    #[named]
    rotations: Option<Bool>,
    to: ToClause,
    then: Option<Then>,
) -> Moves {
    let moves = starting_at(cx, &from, cx.scope.get(Register::From), |from, site| {
        let kind = from.kind;
        let ends = cx.tables.walk_ends(kind, &walks, &rotations.unwrap_or(true.into()), site);
        let ahead = maybe_ahead(cx, kind, site, &forward.unwrap_or(false.into()), ends);
        let journey = Journey { kind, from: site.clone(), level: None, whole_stack: false };
        cx.with(&[(Register::From, site)], |cx| cx.holds(&[], &from.condition).then(arrivals(cx, &journey, ahead, &to)))
    });
    followed_by(moves, then)
}

/// Those of `ends` that lie ahead of the piece on a site, if `is_wanted` and the piece faces some way.
fn maybe_ahead(cx: &Lowering, kind: Option<SiteType>, site: &Int, is_wanted: &Bool, ends: Sites) -> Sites {
    if is_wanted.as_bool() == Some(false) {
        return ends;
    }
    let equipment = cx.equipment;
    let piece = cx.pieces.what(kind, site);
    let ahead = cx.code.cases(&piece, equipment.pieces.len(), Sites::none(), |piece| {
        let Some(facing) = equipment.pieces[piece].facing else { return cx.equipment.whole_board(kind).into() };
        let table = cx.tables.sites_ahead(facing, kind);
        table.at(site)
    });
    is_wanted.choose(ends.intersect(ahead), &ends)
}

/// The level that a step starts from. It is given even for the top, because then the piece keeps its marks.
pub(super) fn level_or_top(cx: &Lowering, level: Option<Int>, kind: Option<SiteType>, site: &Int) -> Option<Int> {
    let top = cx.pieces.height(kind, site).minus(1);
    cx.features.stacks.then(|| level.map_or(top.clone(), |level| level.less(0).choose(top, &level)))
}

/// A move to each of `targets` that the clause allows.
fn arrivals(cx: &Lowering, journey: &Journey, targets: Sites, to: &ToClause) -> Moves {
    cx.code.each("to", targets, |site| {
        cx.with(&[(Register::To, site)], |cx| {
            let side_effects = applying(cx, &to.apply);
            cx.holds(&[], &to.condition).then(journey.to(cx, site, &side_effects).done())
        })
    })
}
