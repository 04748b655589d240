//! The ludemes that give a region, and the few numbers and conditions that are worked out in the same way as one.

mod algebra;
mod around;
mod board;
mod distance;
mod equipment;
mod families;
mod groups;
mod hops;
mod position;
mod rays;
mod walk;

pub use around::require_board;
pub use board::set_of;
pub use equipment::parts_of;
pub use families::family;
pub use position::container_sites;

use crate::ludemes::clauses::StackDirection;
use crate::ludemes::prelude::*;

/// One site or several, as a set.
pub struct Locus(pub Expr);

kind!(Locus, "a site or a region");

#[ludeme(coercion)]
fn site_or_region(_: &mut Lowering, place: Either<Int, Sites>) -> Locus {
    place.into()
}

impl From<Either<Expr, Expr>> for Locus {
    fn from(site_or_region: Either<Expr, Expr>) -> Self {
        match site_or_region {
            Either::Left(site) => Self(site.single()),
            Either::Right(region) => Self(region),
        }
    }
}

/// The set that one of two labelled arguments gives. `labels` names them.
pub fn at_or_in(cx: &mut Lowering, site: Option<Expr>, region: Option<Expr>, labels: &str) -> Expr {
    if site.is_some() == region.is_some() {
        let code = if site.is_some() { Code::UnexpectedArgument } else { Code::MissingArgument };
        cx.report(Diagnostic::error(code, format!("`({} …)` needs either {labels}", cx.spelling())));
    }
    region.or(site.map(|site| site.single())).unwrap_or_else(Expr::no_sites)
}

impl StackDirection {
    /// Runs `body` for each level of the stack on a site, from this end.
    pub fn each_level(
        self,
        cx: &mut Lowering,
        kind: Option<SiteType>,
        site: &Expr,
        body: impl FnOnce(&mut Lowering, &Expr) -> Expr,
    ) -> Expr {
        let height = cx.height(kind, site);
        cx.bind("height", height, |cx, height| {
            cx.range("passed", 0, height, |cx, passed| {
                cx.bind(
                    "level",
                    if self == Self::FromTop { height.minus(passed).minus(1) } else { passed.clone() },
                    body,
                )
            })
        })
    }
}
