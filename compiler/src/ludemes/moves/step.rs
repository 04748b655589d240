//! Moves to sites that the board's shape alone picks out.

use super::prelude::*;
use crate::equipment::StepType;
use crate::lower::{Headings, directions, rays};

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
        let headings = directions::headings(cx, &directions.unwrap_or_default(), kind, site);
        let level = from.level.as_ref().map(|level| cx.lower(level));
        super::lingering::read_once(cx, level, |level| {
            let is_level = level.as_ref().map_or(true.into(), |level| level.at_least(-1));
            let journey = Journey { kind, from: site.clone(), level: level_or_top(cx, level, kind, site), whole_stack };
            cx.with(&[(Register::From, site)], |cx| {
                let is_chosen = is_level.and(cx.holds(&[], &from.condition));
                is_chosen.then(each_step(cx, &headings, kind, site, |target| arrival(cx, &journey, target, &to)))
            })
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

/// Runs `body` for each site that is a step from another.
fn each_step(
    cx: &Lowering,
    headings: &Headings,
    kind: Option<SiteType>,
    from: &Int,
    body: impl FnOnce(&Int) -> Moves,
) -> Moves {
    match headings.fixed().filter(|_| keeps_order(cx)) {
        Some(compass) => rays::each_ray_of(cx, &cx.tables.ordered_steps(compass, kind), from, |step| {
            cx.code.bind("to", step.site(1), body)
        }),
        None => cx.code.each("to", headings.by_compass(|compass| cx.tables.neighbours(compass, kind).at(from)), body),
    }
}

/// A move to each of `targets` that the clause allows.
fn arrivals(cx: &Lowering, journey: &Journey, targets: Sites, to: &ToClause) -> Moves {
    cx.code.each("to", targets, |site| arrival(cx, journey, site, to))
}

fn arrival(cx: &Lowering, journey: &Journey, site: &Int, to: &ToClause) -> Moves {
    cx.with(&[(Register::To, site)], |cx| {
        let side_effects = applying(cx, &to.apply);
        cx.holds(&[], &to.condition).then(journey.to(cx, site, &side_effects).done())
    })
}
