//! A set or its complement. `lift` builds `not` and `or` from these, and makes the complement only if it is still there at
//! the end: `not a and not b`, among `sites`, becomes `sites - (a | b)`.

use ludc_ir::{Expr, SiteSet};

/// A set, or all that is not in it.
#[derive(Clone)]
pub(crate) struct Truth {
    sites: Expr,
    is_outside: bool,
}

impl Truth {
    pub fn inside(sites: impl Into<Expr>) -> Self {
        Self { sites: sites.into(), is_outside: false }
    }

    pub fn negated(self) -> Self {
        Self { is_outside: !self.is_outside, ..self }
    }

    /// The set, and whether it stands for all that is not in it.
    pub fn into_parts(self) -> (Expr, bool) {
        (self.sites, self.is_outside)
    }

    /// Those of the sites for which it holds.
    pub fn among(&self, sites: &Expr) -> Expr {
        if self.is_outside { sites.without(&self.sites) } else { sites.intersect(&self.sites) }
    }

    /// The sites for which it holds, if the set has no other numbers than `all`.
    pub fn alone(self, all: &SiteSet) -> Expr {
        if self.is_outside { self.among(&all.clone().into()) } else { self.sites }
    }

    pub fn and(self, other: Self) -> Self {
        match (self.is_outside, other.is_outside) {
            (true, true) => Self::inside(self.sites.union(other.sites)).negated(),
            (false, _) => Self::inside(other.among(&self.sites)),
            (true, false) => other.and(self),
        }
    }

    pub fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }
}
