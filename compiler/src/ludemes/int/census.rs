//! Counts pieces by their owners and names.

use crate::lower::Whom;
use crate::ludemes::prelude::*;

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

    /// Ludii goes through a stack once for each owner in it, so it counts a mixed stack of allies more than once.
    fn count_stacked(&self, cx: &mut Lowering, condition: &Option<Lazy<Expr>>) -> Expr {
        let owners = cx.owners_meant(&self.whom);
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
            let is_here = |(owner, meant): &(Expr, Expr)| meant.and(cx.owned(self.kind, owner).contains(site)).to_int();
            if owners.len() == 1 { in_stack } else { in_stack.times(Expr::sum_of(owners.iter().map(is_here))) }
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
    cx.count_in(kind, &sites)
}
