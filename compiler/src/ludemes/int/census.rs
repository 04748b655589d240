//! Counts pieces by their owners and names.

use crate::lower::owners;
use crate::ludemes::prelude::*;
use crate::position::kinds_in_use;
use crate::scope::Whom;

/// Which pieces `(count Pieces …)` and `(no Pieces …)` look at.
pub struct Census {
    pub kind: Option<SiteType>,
    pub whom: Whom,
    pub pieces: Option<Vec<usize>>,
    pub region: Option<Sites>,
}

impl Census {
    pub fn new(
        cx: &Lowering,
        kind: Option<SiteType>,
        role: Option<Role>,
        of: Option<Int>,
        name: Option<String>,
        region: Option<Sites>,
    ) -> Self {
        let whom = of.map_or_else(|| cx.scope.whom(role.unwrap_or(Role::All)), |index| Whom { role: None, index });
        Self { kind, whom, pieces: name.map(|name| cx.equipment.pieces_containing(&name)), region }
    }

    /// Those of the sites that it covers. Naming a kind of site leaves out the hands.
    fn within(&self, cx: &Lowering, sites: Sites) -> Sites {
        let sites = if self.kind.is_some() { sites.intersect(cx.equipment.whole_board(self.kind)) } else { sites };
        self.region.iter().fold(sites, |sites, region| sites.intersect(region))
    }

    pub fn sites(&self, cx: &Lowering) -> Sites {
        self.within(cx, owners::held_by(cx, self.kind, &self.whom, self.pieces.as_deref()))
    }

    /// The kinds of site in which Ludii looks for an owner's pieces.
    fn kinds_searched(&self, cx: &Lowering) -> Vec<SiteType> {
        self.kind.map_or_else(|| kinds_in_use(cx.equipment.kind(None), cx.features.kinds).collect(), |kind| vec![kind])
    }

    /// Ludii counts an occupied site once for each owner who has a piece at its index, be that in the same stack or on
    /// another kind of site.
    fn visits(&self, cx: &Lowering, site: &Int) -> Int {
        let (owners, kinds) = (cx.scope.owners_meant(&self.whom), self.kinds_searched(cx));
        let is_here = |(owner, meant): &(Int, Bool)| {
            meant
                .and(Bool::any_of(kinds.iter().map(|&kind| cx.pieces.owned(Some(kind), owner).contains(site))))
                .to_int()
        };
        if owners.len() == 1 { 1.into() } else { Int::sum_of(owners.iter().map(is_here)) }
    }

    fn count_stacked(&self, cx: &Lowering, condition: &Option<Lazy<Bool>>) -> Int {
        let named = self.pieces.as_ref().map(|pieces| {
            ludc_ir::Table::of_ints(
                "named",
                (0..cx.equipment.pieces.len()).map(|piece| pieces.contains(&piece).into()),
                0,
            )
        });
        cx.code.sum_over("site", self.sites(cx), |site| {
            let height = cx.pieces.height(self.kind, site);
            let in_stack = cx.code.accumulate("count", 0, |count| {
                cx.code.range("level", 0, height, |level| {
                    let piece = cx.pieces.what_at(self.kind, site, level);
                    let is_named = named.as_ref().map_or(true.into(), |named| named.at(&piece).differs(0));
                    let passes = cx.holds(&[(Register::Site, site), (Register::Level, level)], condition);
                    cx.scope
                        .is_meant(&self.whom, &cx.pieces.owner_of(&piece))
                        .and(is_named)
                        .and(passes)
                        .then(count.increase(1))
                })
            });
            in_stack.times(self.visits(cx, site))
        })
    }
}

/// How many pieces there are, those in hands included.
///
/// ```lud
/// (<= (count Pieces Next) 2)
/// ```
#[ludeme("count Pieces")]
fn count_pieces(
    cx: &Lowering,
    /// Naming one leaves out the hands.
    kind: Option<SiteType>,
    /// Whose pieces; everybody's if left out.
    role: Option<Role>,
    /// The owner, by number.
    #[named]
    of: Option<Int>,
    /// Only pieces whose name contains this. `"Bag"` counts the dominoes that have not been drawn.
    name: Option<String>,
    #[named("in")] region: Option<Sites>,
    /// Only pieces whose `(site)` and `(level)` pass.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
) -> Int {
    if name.as_deref() == Some("Bag") {
        return crate::ludemes::dominoes::bag(cx).length();
    }
    let census = Census::new(cx, kind, role, of, name, region);
    if cx.features.stacks {
        return census.count_stacked(cx, &condition);
    }
    let sites = cx.code.filter("site", census.sites(cx), |site| cx.holds(&[(Register::Site, site)], &condition));
    if census.kinds_searched(cx).len() > 1 && cx.scope.owners_meant(&census.whom).len() > 1 {
        return cx.code.sum_over("site", sites, |site| cx.pieces.count(kind, site).times(census.visits(cx, site)));
    }
    cx.pieces.count_in(kind, &sites)
}
