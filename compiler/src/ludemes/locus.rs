//! The ways in which a ludeme takes one site or several.

use crate::lower::StandIn;
use crate::ludemes::prelude::*;

/// One site or several, as a set.
pub struct Locus(pub Sites);

kind!(Locus, "a site or a region");

#[ludeme(coercion)]
fn site_or_region(place: Either<Int, Sites>) -> Locus {
    place.into()
}

impl From<Either<Int, Sites>> for Locus {
    fn from(site_or_region: Either<Int, Sites>) -> Self {
        match site_or_region {
            Either::Left(site) => Self(site.single()),
            Either::Right(region) => Self(region),
        }
    }
}

/// The set that one of two labelled arguments gives. `labels` names them.
pub fn at_or_in(cx: &Lowering, site: Option<Int>, region: Option<Sites>, labels: &str) -> Sites {
    if site.is_some() == region.is_some() {
        let code = if site.is_some() { Code::UnexpectedArgument } else { Code::MissingArgument };
        cx.diagnostics.report(Diagnostic::error(code, format!("`({} …)` needs either {labels}", cx.calls.spelling())));
    }
    region.or(site.map(|site| site.single())).unwrap_or_else(Sites::none)
}

impl StandIn for Locus {
    fn stand_in() -> Self {
        Self(Sites::none())
    }
}
