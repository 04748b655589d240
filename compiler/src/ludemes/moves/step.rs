//! Moves to sites that the board's shape alone picks out.

use ludc_ir::Table;

use super::prelude::*;
use crate::equipment::StepType;

/// Moves a piece to a neighbouring site.
///
/// ```lud
/// (move Step Orthogonal (to if:(is Empty (to))))
/// ```
#[ludeme("move Step", "step", uses(stacks if call.is_true("stack")))]
fn step(
    cx: &mut Lowering,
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
        cx.report_at(region.origin(), warning.help("go through the region with `(forEach Site …)`"));
        return Expr::unit();
    }
    let moves = cx.starting_at(&from, cx.get(Register::From), |cx, from, site| {
        let (kind, whole_stack) = (from.kind, stack.unwrap_or(false));
        let targets = cx.steps(&directions.unwrap_or_default(), kind, site);
        let level = from.level.as_ref().map(|level| cx.lower(level));
        let is_level = level.as_ref().map_or(true.into(), |level| level.at_least(-1));
        let journey = Journey { kind, from: site.clone(), level: cx.level_or_top(level, kind, site), whole_stack };
        cx.with(&[(Register::From, site)], |cx| {
            is_level.and(cx.holds(&[], &from.condition)).then(cx.arrivals(&journey, targets, &to))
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
    cx: &mut Lowering,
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
    let moves = cx.starting_at(&from, cx.get(Register::From), |cx, from, site| {
        let kind = from.kind;
        let ends = cx.walk_ends(kind, &walks, &rotations.unwrap_or(true.into()), site);
        let ahead = maybe_ahead(cx, kind, site, &forward.unwrap_or(false.into()), ends);
        let journey = Journey { kind, from: site.clone(), level: None, whole_stack: false };
        cx.with(&[(Register::From, site)], |cx| cx.holds(&[], &from.condition).then(cx.arrivals(&journey, ahead, &to)))
    });
    followed_by(moves, then)
}

/// Those of `ends` that lie ahead of the piece on a site, if `is_wanted` and the piece faces some way.
fn maybe_ahead(cx: &mut Lowering, kind: Option<SiteType>, site: &Expr, is_wanted: &Bool, ends: Sites) -> Sites {
    if is_wanted.as_bool() == Some(false) {
        return ends;
    }
    let equipment = cx.equipment.clone();
    let (sites, piece) = (equipment.board.sites(cx.kind(kind)), cx.what(kind, site));
    let ahead = cx.cases(&piece, equipment.pieces.len(), Expr::no_sites(), |cx, piece| {
        let Some(facing) = equipment.pieces[piece].facing else { return cx.board(kind).into() };
        let table = cx.cached(("ahead", facing, sites.kind()), |_| {
            let is_ahead = |from: usize, to: usize| {
                let (rows, columns) = (sites.row(to).cmp(&sites.row(from)), sites.column(to).cmp(&sites.column(from)));
                let fits = |letter| match letter {
                    'N' => rows.is_gt(),
                    'S' => rows.is_lt(),
                    'E' => columns.is_gt(),
                    _ => columns.is_lt(),
                };
                facing.compass_index().is_some_and(|point| point % 2 == 0) && facing.name().chars().all(fits)
            };
            Table::of_sets(
                "ahead",
                (0..sites.len()).map(|from| (0..sites.len()).filter(|&to| is_ahead(from, to)).collect()),
            )
        });
        table.at(site)
    });
    is_wanted.choose(ends.intersect(ahead), &ends)
}

impl Lowering {
    /// The level that a step starts from. It is given even for the top, because then the piece keeps its marks.
    pub(super) fn level_or_top(&mut self, level: Option<Int>, kind: Option<SiteType>, site: &Expr) -> Option<Int> {
        let top = self.height(kind, site).minus(1);
        self.features.stacks.then(|| level.map_or(top.clone(), |level| level.less(0).choose(top, &level)))
    }

    /// A move to each of `targets` that the clause allows.
    fn arrivals(&mut self, journey: &Journey, targets: Sites, to: &ToClause) -> Moves {
        self.each("to", targets, |cx, site| {
            cx.with(&[(Register::To, site)], |cx| {
                let side_effects = cx.applying(&to.apply);
                cx.holds(&[], &to.condition).then(journey.to(cx, site, &side_effects).done())
            })
        })
    }
}
