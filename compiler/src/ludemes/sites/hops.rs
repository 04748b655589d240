//! Chains of jumps.

use ludc_ir::{Relation, Table};

use crate::ludemes::prelude::*;

/// For each compass direction that the board has among these, the step that way from each site.
fn steps_by_direction(cx: &Lowering, kind: Option<SiteType>, among: Direction) -> Vec<Table<Relation>> {
    let sites = cx.equipment.sites(kind);
    let table = |&direction: &Direction| {
        let is_among = |site, to: &usize| sites.steps(site, among).contains(to);
        let row = |site| sites.steps(site, direction).iter().copied().filter(move |to| is_among(site, to));
        let is_used = (0..sites.len()).any(|site| row(site).next().is_some());
        is_used.then(|| Table::of_sets(format!("{direction:?}"), (0..sites.len()).map(|site| row(site).collect())))
    };
    Direction::VALUES.iter().filter(|direction| direction.compass_index().is_some()).filter_map(table).collect()
}

/// The sites where a chain of jumps can end, so that a whole chain can be one move. A jump is two steps in one compass
/// direction, and the chain may turn after each. The site that it starts from is left out.
///
/// ```lud
/// (sites Hops from:(last To) over:(sites Occupied by:All) onto:(sites Empty))
/// ```
#[ludeme("sites Hops", extension)]
fn hops(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] from: Int,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    /// The sites that may be jumped over.
    #[named]
    over: Sites,
    /// The sites that may be landed on.
    #[named]
    onto: Sites,
) -> Sites {
    let (steps, board) =
        (steps_by_direction(cx, kind, direction.unwrap_or(Direction::Adjacent)), cx.equipment.whole_board(kind));
    cx.code.bind_all("chain", [from.single().intersect(board), over, onto], |[start, over, onto]| {
        let reached = cx.code.accumulate("reached", start, |reached| {
            cx.code.local("latest", start, |latest| {
                cx.code.repeat(|done| {
                    let landings = steps.iter().map(|step| step.around(step.around(latest.get()).intersect(over)));
                    seq([
                        latest.set(Sites::union_of(landings).intersect(onto).without(reached)),
                        latest.get().any().negated().then(done.leave()),
                        reached.set(reached.get().union(latest)),
                    ])
                })
            })
        });
        reached.without(start)
    })
}
