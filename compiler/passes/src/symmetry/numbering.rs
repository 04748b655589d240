//! Code that seems to depend on how the sites are numbered, and does not.

use ludc_ir::{Binary, Class, Expr, Intrinsic, Op, Type, Var, Vars};

use crate::lift::{is_independent, stays_on_site};

/// Whether a loop over `sites` has the same outcome in any order.
pub(super) fn is_unordered(sites: &Expr, site: Var, body: &Expr) -> bool {
    is_independent(body, site) || is_search(body) || is_independent_but_for_origin(sites, site, body)
}

/// Whether a loop's body does nothing but leave it, always with the same constant.
fn is_search(body: &Expr) -> bool {
    let mut exits = Vec::new();
    body.visit(&mut |part| {
        if matches!(*part.op(), Op::Break(label) if body.writes().contains(label)) {
            exits.push(part.clone());
        }
    });
    let is_alike = |exit: &Expr| *exit == exits[0] && exit.args()[0].is_constant();
    body.writes().iter().count() == 1 && !exits.is_empty() && exits.iter().all(is_alike)
}

/// Whether each round along some rays does one and the same thing, besides something independent at its own site. The
/// two may share an array, if the first keeps to where the rays start.
fn is_independent_but_for_origin(sites: &Expr, site: Var, body: &Expr) -> bool {
    let (Some(origin), Op::Seq) = (origin_outside(sites), body.op()) else { return false };
    let (own, same): (Vec<_>, Vec<_>) = body.args().iter().cloned().partition(|statement| statement.uses(site));
    let (own, same) = (Expr::seq(own), Expr::seq(same));
    let touches = |code: &Expr, var| code.reads().depends_on(var) || code.writes().contains(var);
    let is_unshared = |var: Var| {
        let keeps_apart = var.ty == Type::Array && stays_on_site(&own, var, site) && stays_on_site(&same, var, origin);
        var.class != Class::Marker && (!touches(&own, var) || !touches(&same, var) || keeps_apart)
    };
    is_independent(&own, site) && body.writes().iter().all(is_unshared)
}

/// The site that a set was found from, if it cannot be in the set.
fn origin_outside(sites: &Expr) -> Option<Var> {
    match sites.parts() {
        (Op::Intersect, both) => both.iter().find_map(origin_outside),
        (Op::Without | Op::Filter(_), [all, _]) => origin_outside(all),
        (Op::Intrinsic(Intrinsic::Flank(rays) | Intrinsic::Slide(rays)), [origin, ..]) => {
            let comes_back = (0..).zip(&rays.0).any(|(site, rays)| rays.iter().any(|ray| ray.contains(&site)));
            origin.as_var().filter(|origin| origin.class == Class::Bound && !comes_back)
        }
        _ => None,
    }
}

/// The layer and the site of an index such as `level * sites + to`.
///
/// The site is taken to be in range wherever the element matters, for otherwise the rules would read another stack.
pub(super) fn layer_and_site(index: &Expr, sites: usize) -> Option<[Expr; 2]> {
    let sites = sites as i64;
    let (mut terms, mut layers, mut site, mut constant) = (vec![index], Vec::new(), None, 0);
    while let Some(term) = terms.pop() {
        match term.parts() {
            (Op::Int(value), _) => constant += value,
            (Op::Binary(Binary::Add), both) => terms.extend(both),
            (Op::Binary(Binary::Mul), [layer, size]) if size.as_int() == Some(sites) => layers.push(layer.clone()),
            _ if site.is_none() => site = Some(term.clone()),
            _ => return None,
        }
    }
    let layer = Expr::sum_of(layers).plus(constant.div_euclid(sites));
    match site {
        Some(site) => (constant % sites == 0).then_some([layer, site]),
        None => Some([layer, constant.rem_euclid(sites).into()]),
    }
}

/// Code that looks a variable up in tables by site, written out for each value that the variable can have.
///
/// Two tables may share out a site's neighbours in any way, as `ahead` and `behind` do at the ends of a line. Neither is
/// then the image of the other, and only the cases can be compared.
pub(super) fn cases_by_site(code: &Expr, sites: usize, vars: &Vars) -> Option<(Var, Vec<(i64, Expr)>)> {
    const MOST_NODES: usize = 100_000;
    if !code.is_pure() || !matches!(code.ty(), Type::Int | Type::Bool) || code.size() * sites > MOST_NODES {
        return None;
    }
    let is_looked_up = |var: &Var| {
        code.mentions(&|part| match part.parts() {
            (Op::Lookup(table), [index]) => table.values.len() == sites && index.as_var() == Some(*var),
            _ => false,
        })
    };
    let is_narrow =
        |var: &Var| var.ty == Type::Int && vars[*var].bounds.is_within(ludc_ir::Bounds::new(-2, 2 * sites as i64));
    let var = code.reads().iter().filter(is_narrow).find(is_looked_up)?;
    let values = vars[var].bounds.low.min(0)..=vars[var].bounds.high.max(sites as i64 - 1);
    Some((var, values.map(|value| (value, code.substitute(var, &value.into()))).collect()))
}
