//! Counts pieces by their owners and names.

use crate::lower::Whom;
use crate::ludemes::prelude::*;
use crate::observe::kinds_in_use;

/// Which pieces `(count Pieces …)` and `(no Pieces …)` look at.
pub struct Census {
    pub kind: Option<SiteType>,
    pub whom: Whom,
    pub pieces: Option<Vec<usize>>,
    pub region: Option<Expr>,
}

impl Census {
    pub fn new(
        cx: &Lowering,
        kind: Option<SiteType>,
        role: Option<Role>,
        of: Option<Expr>,
        name: Option<String>,
        region: Option<Expr>,
    ) -> Self {
        let whom = of.map_or_else(|| cx.whom(role.unwrap_or(Role::All)), |index| Whom { role: None, index });
        Self { kind, whom, pieces: name.map(|name| cx.pieces_containing(&name)), region }
    }

    /// Those of the sites that it covers. Naming a kind of site leaves out the hands.
    fn within(&self, cx: &Lowering, sites: Expr) -> Expr {
        let sites = if self.kind.is_some() { sites.intersect(cx.board(self.kind)) } else { sites };
        self.region.iter().fold(sites, |sites, region| sites.intersect(region))
    }

    pub fn sites(&self, cx: &Lowering) -> Expr {
        self.within(cx, cx.held_by(self.kind, &self.whom, self.pieces.as_deref()))
    }

    /// The kinds of site in which Ludii looks for an owner's pieces.
    fn kinds_searched(&self, cx: &Lowering) -> Vec<SiteType> {
        self.kind.map_or_else(|| kinds_in_use(cx.kind(None), cx.features.kinds).collect(), |kind| vec![kind])
    }

    /// Ludii counts an occupied site once for each owner who has a piece at its index, be that in the same stack or on
    /// another kind of site.
    fn visits(&self, cx: &Lowering, site: &Expr) -> Expr {
        let (owners, kinds) = (cx.owners_meant(&self.whom), self.kinds_searched(cx));
        let is_here = |(owner, meant): &(Expr, Expr)| {
            meant.and(Expr::any_of(kinds.iter().map(|&kind| cx.owned(Some(kind), owner).contains(site)))).to_int()
        };
        if owners.len() == 1 { 1.into() } else { Expr::sum_of(owners.iter().map(is_here)) }
    }

    fn count_stacked(&self, cx: &mut Lowering, condition: &Option<Lazy<Expr>>) -> Expr {
        let named = self.pieces.as_ref().map(|pieces| {
            ludc_ir::Table::of_ints(
                "named",
                (0..cx.equipment.pieces.len()).map(|piece| pieces.contains(&piece).into()),
                0,
            )
        });
        cx.sum_over("site", self.sites(cx), |cx, site| {
            let height = cx.height(self.kind, site);
            let in_stack = cx.accumulate("count", 0, |cx, count| {
                cx.range("level", 0, height, |cx, level| {
                    let piece = cx.what_at(self.kind, site, level);
                    let is_named = named.as_ref().map_or(true.into(), |named| named.at(&piece).differs(0));
                    let passes = cx.holds(&[(Register::Site, site), (Register::Level, level)], condition);
                    cx.is_meant(&self.whom, &cx.owner_of(&piece)).and(is_named).and(passes).then(count.increase(1))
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
    cx: &mut Lowering,
    /// Naming one leaves out the hands.
    kind: Option<SiteType>,
    /// Whose pieces; everybody's if left out.
    role: Option<Role>,
    /// The owner, by number.
    #[named]
    of: Option<Int>,
    /// Only pieces whose name contains this.
    name: Option<String>,
    #[named("in")] region: Option<Sites>,
    /// Only pieces whose `(site)` and `(level)` pass.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
) -> Int {
    if name.as_deref() == Some("Bag") {
        cx.refuse("the bag of dominoes");
    }
    let census = Census::new(cx, kind, role, of, name, region);
    if cx.features.stacks {
        return census.count_stacked(cx, &condition);
    }
    let sites = cx.filter("site", census.sites(cx), |cx, site| cx.holds(&[(Register::Site, site)], &condition));
    if census.kinds_searched(cx).len() > 1 && cx.owners_meant(&census.whom).len() > 1 {
        return cx.sum_over("site", sites, |cx, site| cx.count(kind, site).times(census.visits(cx, site)));
    }
    cx.count_in(kind, &sites)
}
