//! Conditions on a site as the sets of the sites that pass them, for the ludemes that can hand a set to an intrinsic.
//!
//! Each such ludeme also has a plain form, which goes site by site. A game that is lowered in [`Style::Plain`] gets
//! only those, and a test plays it beside the usual lowering.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Binary, Expr, Op, Var};

use crate::position::Pieces;

/// Which form a ludeme takes, if it has two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Whole sets and tables, wherever its conditions allow.
    #[default]
    Tables,
    /// Whole sets alone. Version 1 of the snapshot holds this as text, so it must not change.
    Sets,
    /// Site by site, always.
    Plain,
}

impl Pieces<'_> {
    /// The sites for which a condition on `site` holds, if that can be said in set algebra.
    pub fn as_set(&self, site: Unknown, condition: &Bool, kind: Option<SiteType>) -> Option<Sites> {
        if self.features.style == Style::Plain {
            return None;
        }
        lifted(site.0, self.tests_as_sets(condition).ir(), &self.equipment.whole_board(kind).into()).map(Sites::from_ir)
    }

    /// [`as_set`](Self::as_set) for a condition that has not been lowered yet.
    pub fn passing(&self, kind: Option<SiteType>, condition: impl FnOnce(&Int) -> Bool) -> Option<Sites> {
        let (site, condition) = self.code.with_unknown("site", condition);
        self.as_set(site, &condition, kind)
    }

    /// The condition as the pass of this name will leave it.
    pub fn tests_as_sets(&self, condition: &Bool) -> Bool {
        Bool::from_ir(ludc_passes::tests_as_sets(self.indexes(), condition.ir()))
    }
}

/// The `lift` pass does far more, but too late for a ludeme that must hand a set to an intrinsic, such as a flood.
fn lifted(site: Var, condition: &Expr, all: &Expr) -> Option<Expr> {
    let is_site = |expr: &Expr| expr.as_var() == Some(site);
    let lift = |condition| lifted(site, condition, all);
    match condition.parts() {
        _ if !condition.is_pure() => None,
        _ if !condition.uses(site) => Some(condition.choose(all, Expr::no_sites())),
        (Op::Contains, [sites, asked]) if is_site(asked) && !sites.uses(site) => Some(sites.intersect(all)),
        (Op::Binary(Binary::Eq), [a, b] | [b, a]) if is_site(a) && !b.uses(site) => Some(b.single()),
        (Op::Binary(Binary::Ne), [a, b] | [b, a]) if is_site(a) && !b.uses(site) => Some(all.without(b.single())),
        (Op::Binary(test @ (Binary::Eq | Binary::Ne)), [read, value]) if !value.uses(site) => {
            let (Op::Load(array), [index]) = read.parts() else { return None };
            let matching = is_site(index).then(|| array.sites_with(value))?;
            Some(if *test == Binary::Eq { matching.intersect(all) } else { all.without(matching) })
        }
        (Op::Not, [inner]) => Some(all.without(lift(inner)?)),
        (Op::And, [a, b]) => Some(lift(a)?.intersect(lift(b)?)),
        (Op::Or, [a, b]) => Some(lift(a)?.union(lift(b)?)),
        _ => None,
    }
}
