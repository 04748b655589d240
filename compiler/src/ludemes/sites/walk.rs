//! Walks: steps forwards and turns, such as a knight's `{F F R F}`.

use ludc_ir::Table;

use crate::equipment::StepType;
use crate::ludemes::prelude::*;

/// The sites where some walks end.
///
/// ```lud
/// (sites (from) {{F F R F} {F F L F}})
/// ```
#[ludeme("sites")]
fn walked(
    scope: &Scope,
    tables: &Tables,
    kind: Option<SiteType>,
    /// `(from)` if left out.
    from: Option<Int>,
    walks: Vec<Vec<StepType>>,
    /// With `False`, the walks set out in the board's first direction only.
    #[named]
    rotations: Option<Bool>,
) -> Sites {
    tables.walk_ends(kind, &walks, &rotations.unwrap_or(true.into()), &from.unwrap_or(scope.get(Register::From)))
}

/// For each way of setting out from a site, whether the pieces along a walk are as listed, and its sites.
fn fittings(
    cx: &Lowering,
    kind: Option<SiteType>,
    walk: &[StepType],
    from: &Int,
    pieces: Option<Vec<Int>>,
) -> Vec<(Bool, Sites)> {
    let pieces = pieces.filter(|pieces| !pieces.is_empty()).unwrap_or_else(|| vec![cx.pieces.what(kind, from)]);
    let length = walk.iter().filter(|&&step| step == StepType::F).count() + 1;
    let headings = cx.equipment.sites(kind).supported_directions(Relation::Orthogonal).to_vec();
    let fitting = |heading| {
        if cx.limits.count_work(cx.equipment.whole_board(kind).len() * walk.len() / 4).is_err() {
            return (false.into(), Sites::none());
        }
        let paths: Vec<_> = cx
            .equipment
            .whole_board(kind)
            .iter()
            .map(|site| cx.equipment.walk(cx.equipment.kind(kind), site, heading, walk))
            .collect();
        let sites =
            Table::of_sets("pattern", paths.iter().map(|path| path.iter().flatten().copied().collect())).at(from);
        let matches = (0..length).zip(pieces.iter().cycle()).map(|(step, piece)| {
            let site = Table::of_ints(
                "pattern",
                paths.iter().map(|path| path.as_ref().map_or(-1, |path| path[step] as i32)),
                -1,
            )
            .at(from);
            cx.pieces.what(kind, &site).equals(piece)
        });
        (sites.any().and(Bool::all_of(matches)), sites)
    };
    headings.into_iter().map(fitting).collect()
}

/// True when the pieces along a walk, set out in any direction, make a pattern.
///
/// ```lud
/// (is Pattern {F R F R F})
/// ```
#[ludeme("is Pattern")]
fn is_pattern(
    cx: &Lowering,
    walk: Vec<StepType>,
    kind: Option<SiteType>,
    /// `(last To)` if left out.
    #[named]
    from: Option<Int>,
    /// The piece that each site must hold; that on the first site if left out.
    #[named]
    what: Option<Int>,
    /// The pieces that the sites must hold in turn, over and over.
    #[named]
    whats: Option<Vec<Int>>,
) -> Bool {
    let pieces = whats.or(what.map(|piece| vec![piece]));
    cx.code.bind("from", from.unwrap_or(cx.state.last_to.get()), |from| {
        let has_piece = Bool::from(pieces.is_some()).or(cx.pieces.filled(kind).contains(from));
        has_piece.and(Bool::any_of(fittings(cx, kind, &walk, from, pieces).into_iter().map(|(fits, _)| fits)))
    })
}

/// The sites of every pattern that `(is Pattern …)` would find.
#[ludeme("sites Pattern")]
fn pattern(
    cx: &Lowering,
    walk: Vec<StepType>,
    kind: Option<SiteType>,
    #[named] from: Option<Int>,
    #[named] what: Option<Int>,
    #[named] whats: Option<Vec<Int>>,
) -> Sites {
    cx.code.bind("from", from.unwrap_or(cx.state.last_to.get()), |from| {
        let fittings = fittings(cx, kind, &walk, from, whats.or(what.map(|piece| vec![piece])));
        Sites::union_of(fittings.into_iter().map(|(fits, sites)| fits.choose(sites, Sites::none())))
    })
}
