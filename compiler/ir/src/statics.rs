//! What can be told of an expression before play, for a given site or for any.

use crate::{Bounds, Expr, Intrinsic, Op, SiteSet, Var};

/// A loop's variable, and the site that it stands for.
pub type At = Option<(Var, usize)>;

/// The value of an integer or a flag (as one or zero), if it depends on nothing else.
pub fn value(expr: &Expr, at: At) -> Option<i64> {
    Some(match expr.parts() {
        (&Op::Int(value), _) => value,
        (&Op::Bool(value), _) => value.into(),
        (&Op::Get(var), _) => at.filter(|at| at.0 == var)?.1 as i64,
        (Op::Binary(op), [a, b]) => op.apply(value(a, at)?, value(b, at)?),
        (Op::Lookup(table), [index]) => table.get(value(index, at)?).into(),
        (Op::Not, [a]) => 1 - value(a, at)?,
        (Op::And, [a, b]) => value(a, at)? & value(b, at)?,
        (Op::Or, [a, b]) => value(a, at)? | value(b, at)?,
        (Op::If, [test, then, otherwise]) => value(if value(test, at)? != 0 { then } else { otherwise }, at)?,
        (Op::Contains, [sites, site]) => match sites.as_sites() {
            Some(sites) => sites.contains(value(site, at)?).into(),
            None => set(sites, at)?.contains(value(site, at)?).into(),
        },
        (Op::Any, [sites]) => (!set(sites, at)?.is_empty()).into(),
        (Op::Count, [sites]) => set(sites, at)?.len() as i64,
        (Op::Nth, [sites, n]) => {
            let (sites, n) = (set(sites, at)?, usize::try_from(value(n, at)?).ok());
            n.and_then(|n| sites.iter().nth(n)).map_or(-1, |site| site as i64)
        }
        _ => return None,
    })
}

/// The value of a set, if it depends on nothing else.
pub fn set(expr: &Expr, at: At) -> Option<SiteSet> {
    Some(match expr.parts() {
        (Op::Sites(sites), _) => sites.clone(),
        (Op::Row(table), [index]) => table.row(value(index, at)?),
        (Op::Union, [a, b]) => set(a, at)?.union(&set(b, at)?),
        (Op::Intersect, [a, b]) => set(a, at)?.intersect(&set(b, at)?),
        (Op::Without, [a, b]) => set(a, at)?.without(&set(b, at)?),
        (Op::If, [test, then, otherwise]) => set(if value(test, at)? != 0 { then } else { otherwise }, at)?,
        (Op::Intrinsic(Intrinsic::Neighbours(table)), [sites]) => table.image(&set(sites, at)?),
        _ => return None,
    })
}

/// Whether the expression reads no variable but this one.
pub fn depends_only_on(expr: &Expr, var: Var) -> bool {
    expr.is_inert() && expr.reads().iter().all(|read| read == var)
}

/// A set that holds every site that the expression can.
pub fn extent(expr: &Expr, at: At, all: &SiteSet, bounds: &dyn Fn(&Expr) -> Bounds) -> SiteSet {
    let of = |expr: &Expr| extent(expr, at, all, bounds);
    let range = |index: &Expr| value(index, at).map_or_else(|| bounds(index), |value| Bounds::new(value, value));
    match expr.parts() {
        (Op::Sites(sites), _) => sites.clone(),
        (Op::Single, [site]) => {
            let sites = range(site).indexes(all.end());
            SiteSet::first(sites.end).without(&SiteSet::first(sites.start))
        }
        (Op::Row(table), [index]) => SiteSet::union_of(&table.0[range(index).indexes(table.0.len())]),
        (Op::Union, [a, b]) | (Op::If, [_, a, b]) => of(a).union(&of(b)),
        (Op::Intersect, [a, b]) => of(a).intersect(&of(b)),
        (Op::Without, [a, b]) => b.as_sites().map_or_else(|| of(a), |b| of(a).without(b)),
        (Op::Filter(_), [sites, _]) | (Op::Let(_) | Op::Seq | Op::Keep(_), [.., sites]) => of(sites),
        (&Op::Shift(by), [sites]) => of(sites).shifted(by),
        (Op::Intrinsic(Intrinsic::Neighbours(table)), [sites]) => table.image(&of(sites)),
        _ => all.clone(),
    }
}

/// The bounds of the members of a set.
pub fn span(sites: &SiteSet) -> Bounds {
    Bounds::new(sites.iter().next().unwrap_or(0) as i64, sites.end().max(1) as i64 - 1)
}
