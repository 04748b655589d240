//! Finds the set of the sites for which a test holds.
//!
//! Each answer need only be right on an `extent`, a set known to hold every site that will be asked about. It may hold
//! numbers that are no site.

use std::collections::BTreeMap;

use ludc_ir::{Binary, Expr, Intrinsic, Op, Rays, Relation, SiteSet, Table, Type};

use super::{Lifter, MOST_SHIFTS};
use crate::truth::Truth;
use ludc_ir::statics::{self, depends_only_on};

fn conjuncts<'a>(test: &'a Expr, found: &mut Vec<&'a Expr>) {
    match test.parts() {
        (Op::And, args) => args.iter().for_each(|arg| conjuncts(arg, found)),
        _ => found.push(test),
    }
}

impl Lifter<'_, '_> {
    /// The sites that pass as many parts of the test as can be lifted, their extent, and the rest of the test.
    pub(super) fn narrow(&mut self, sites: &Expr, extent: &SiteSet, test: &Expr) -> (Expr, SiteSet, Expr) {
        let (mut parts, mut rest, mut extent) = (Vec::new(), Vec::new(), extent.clone());
        let mut lifted = Truth::inside(Expr::no_sites()).negated();
        conjuncts(test, &mut parts);
        let mut may_have_faulted = false;
        for part in parts {
            // A later part must not spare an earlier one the sites at which it would fault.
            may_have_faulted |= part.may_fault();
            match (!may_have_faulted).then(|| self.truth(part, &extent)).flatten() {
                Some(truth) => {
                    extent = self.extent_where(&truth, &extent);
                    lifted = lifted.and(truth);
                }
                None => rest.push(part.clone()),
            }
        }
        (lifted.among(sites), extent, Expr::all_of(rest))
    }

    pub(super) fn extent_where(&self, truth: &Truth, extent: &SiteSet) -> SiteSet {
        self.cx.extent(&truth.among(&extent.clone().into()))
    }

    pub(super) fn filter(&mut self, sites: &Expr, extent: &SiteSet, test: &Expr) -> Expr {
        let (sites, _, rest) = self.narrow(sites, extent, test);
        self.site.filter(sites, rest)
    }

    pub(super) fn truth(&mut self, test: &Expr, extent: &SiteSet) -> Option<Truth> {
        let site = self.site;
        if !test.is_inert() {
            return None;
        }
        if !test.uses(site) {
            // A call may rely on the tests before it to end its recursion.
            return (!test.uses(ludc_ir::Var::ANY_STATE))
                .then(|| Truth::inside(test.choose(extent.clone(), Expr::no_sites())));
        }
        if depends_only_on(test, site)
            && let Some(sites) = self.tabulate(test, extent)
        {
            return Some(if sites == *extent {
                Truth::inside(Expr::no_sites()).negated()
            } else {
                Truth::inside(sites)
            });
        }
        match test.parts() {
            (Op::Not, [inner]) => Some(self.truth(inner, extent)?.negated()),
            (Op::And, [a, b]) => {
                let first = self.truth(a, extent)?;
                let second = self.truth(b, &self.extent_where(&first, extent))?;
                Some(first.and(second))
            }
            (Op::Or, [a, b]) => Some(self.truth(a, extent)?.or(self.truth(b, extent)?)),
            (Op::If, [test, then, otherwise]) => self.truth(&test.and(then).or(test.negated().and(otherwise)), extent),
            (&Op::Let(var), [value, body]) if !body.writes().contains(var) && value.size() * body.size() < 4000 => {
                self.truth(&body.substitute(var, value), extent)
            }
            (Op::Contains, [sites, member]) => self.membership(sites, member, extent),
            (Op::Any, [sites]) => self.existence(sites, extent),
            (&Op::Binary(op), [a, b]) => self.comparison(op, a, b, extent),
            _ => None,
        }
    }

    fn tabulate(&self, test: &Expr, extent: &SiteSet) -> Option<SiteSet> {
        let holds = |site| statics::value(test, self.at(site)).map(|value| (value != 0).then_some(site));
        let by_running = || crate::evaluate(self.cx.vars, self.cx.sites, &self.site.filter(extent.clone(), test));
        let quick: Option<Vec<_>> = extent.iter().map(holds).collect();
        quick.map(|sites| sites.into_iter().flatten().collect()).or_else(|| by_running()?.as_sites().cloned())
    }

    fn comparison(&mut self, op: Binary, a: &Expr, b: &Expr, extent: &SiteSet) -> Option<Truth> {
        let compare = |a: &Expr, b: &Expr| Expr::new(Op::Binary(op), [a.clone(), b.clone()]);
        let test = match (op, a.parts(), b.parts()) {
            (_, (Op::If, [test, then, otherwise]), _) => test.choose(compare(then, b), compare(otherwise, b)),
            (_, _, (Op::If, [test, then, otherwise])) => test.choose(compare(a, then), compare(a, otherwise)),
            (Binary::Ne, ..) => return Some(self.comparison(Binary::Eq, a, b, extent)?.negated()),
            (Binary::Eq, ..) if a.ty() == Type::Bool => a.choose(b, b.negated()),
            (Binary::Eq, ..) if !a.uses(self.site) => return self.equality(b, a, extent),
            (Binary::Eq, ..) if !b.uses(self.site) => return self.equality(a, b, extent),
            (_, (Op::Load(_), _), (Op::Int(_), _))
                if let Some(test) = self.as_equalities(a, |value| compare(&value.into(), b)) =>
            {
                test
            }
            (_, (Op::Int(_), _), (Op::Load(_), _))
                if let Some(test) = self.as_equalities(b, |value| compare(a, &value.into())) =>
            {
                test
            }
            (Binary::Lt | Binary::Le, _, (Op::Load(_), _)) if !a.uses(self.site) => {
                self.exceeds(b, a, op == Binary::Le)?
            }
            (Binary::Lt | Binary::Le, (Op::Load(_), _), _) if !b.uses(self.site) => {
                self.exceeds(a, b, op == Binary::Lt)?.negated()
            }
            _ => return None,
        };
        self.budget = self.budget.checked_sub(1)?;
        self.truth(&test, extent)
    }

    /// Whether an element of an array by site is above a limit, or perhaps equal to it.
    fn exceeds(&self, element: &Expr, limit: &Expr, or_equals: bool) -> Option<Expr> {
        let (&Op::Load(array), [index]) = element.parts() else { return None };
        let (len, cannot_wrap) = (self.cx.vars[array].len, self.cx.bounds(limit).low > i32::MIN.into());
        if len > self.cx.sites || (or_equals && !cannot_wrap) {
            return None;
        }
        let limit = limit.minus(i32::from(or_equals));
        let is_outside = Expr::from(SiteSet::first(len)).contains(index).negated();
        Some(array.sites_above(&limit).contains(index).or(is_outside.and(limit.less(0))))
    }

    /// An ordering of an element that has few values on one side of it.
    fn as_equalities(&self, element: &Expr, test: impl Fn(i64) -> Expr) -> Option<Expr> {
        const FEW: i64 = 2;
        let bounds = self.cx.bounds(element);
        let holds = |value: i64| test(value).as_bool() == Some(true);
        [(bounds.low, 1), (bounds.high, -1)].into_iter().find_map(|(end, step)| {
            let run = (1..=FEW).find(|run| holds(end + step * run) != holds(end))?;
            let near_end = Expr::any_of((0..run).map(|at| element.equals(end + step * at)));
            Some(if holds(end) { near_end } else { near_end.negated() })
        })
    }

    /// Only `varying` depends on the site.
    fn equality(&mut self, varying: &Expr, fixed: &Expr, extent: &SiteSet) -> Option<Truth> {
        match varying.parts() {
            (Op::Get(_), _) => Some(Truth::inside(fixed.single())),
            (&Op::Load(array), [index]) if self.cx.vars[array].len <= self.cx.sites => {
                let is_outside = Expr::from(SiteSet::first(self.cx.vars[array].len)).contains(index).negated();
                self.truth(&array.sites_with(fixed).contains(index).or(is_outside.and(fixed.equals(0))), extent)
            }
            _ => {
                let values = self.values(varying, extent)?;
                let least = values.iter().map(|pair| pair.1).min()?;
                let rows = values.iter().map(|&(site, value)| (usize::try_from(value - least).ok(), site));
                let rows: Vec<_> =
                    rows.map(|(row, site)| Some((row.filter(|&row| row <= 4096)?, site))).collect::<Option<_>>()?;
                Some(Truth::inside(table("where", rows).lookup(fixed.minus(least))))
            }
        }
    }

    /// The value at each site of an integer that depends on nothing else.
    pub(super) fn values(&self, expr: &Expr, extent: &SiteSet) -> Option<Vec<(usize, i64)>> {
        extent.iter().map(|site| Some((site, statics::value(expr, self.at(site))?))).collect()
    }

    fn membership(&mut self, sites: &Expr, member: &Expr, extent: &SiteSet) -> Option<Truth> {
        if !sites.uses(self.site) {
            let on_board = |&(_, to): &(usize, i64)| (0..self.cx.sites as i64).contains(&to);
            let steps = self.values(member, extent)?.into_iter().filter(on_board).map(|(from, to)| (from, to as usize));
            return self.leading_into(sites, &steps.collect::<Vec<_>>(), extent);
        }
        let test = match sites.parts() {
            (Op::Union, [a, b]) => a.contains(member).or(b.contains(member)),
            (Op::Intersect, [a, b]) => a.contains(member).and(b.contains(member)),
            (Op::Without, [a, b]) => a.contains(member).and(b.contains(member).negated()),
            (Op::If, [test, a, b]) => test.choose(a.contains(member), b.contains(member)),
            (Op::Single, [only]) => only.equals(member).and(Expr::from(self.cx.all.clone()).contains(only)),
            (&Op::Let(var), [value, body]) if !body.writes().contains(var) => {
                body.substitute(var, value).contains(member)
            }
            (Op::Intrinsic(Intrinsic::Neighbours(steps)), [from]) => {
                Table::new(format!("back_{}", steps.name()), steps.inverse()).lookup(member).intersect(from).any()
            }
            (Op::Intrinsic(Intrinsic::Slide(rays)), [from, open])
                if !member.uses(self.site) && !open.uses(self.site) =>
            {
                Expr::intrinsic(Intrinsic::Slide(reversed(rays)?), [member.clone(), open.clone()]).contains(from)
            }
            _ if !member.uses(self.site) => {
                let steps = self.steps(sites, extent)?.into_iter().map(|(from, to)| (to, from));
                return Some(Truth::inside(table("towards", steps).lookup(member)));
            }
            _ => return None,
        };
        self.truth(&test, extent)
    }

    /// Each site with each member that the set has for it, if that depends on nothing else.
    pub(super) fn steps(&self, sites: &Expr, extent: &SiteSet) -> Option<Vec<(usize, usize)>> {
        let mut steps = Vec::new();
        for from in extent.iter() {
            steps.extend(statics::set(sites, self.at(from))?.iter().map(|to| (from, to)));
        }
        Some(steps)
    }

    /// The sites from which one of the steps leads into `targets`.
    fn leading_into(&mut self, targets: &Expr, steps: &[(usize, usize)], extent: &SiteSet) -> Option<Truth> {
        let mut by_distance = BTreeMap::<i32, SiteSet>::new();
        steps.iter().for_each(|&(from, to)| by_distance.entry(to as i32 - from as i32).or_default().insert(from));
        Some(Truth::inside(match by_distance.first_key_value() {
            None => Expr::no_sites(),
            Some((&by, from)) if by_distance.len() == 1 => {
                let needs_mask = extent.without(from).shifted(by).iter().any(|to| to < self.cx.sites);
                let moved = targets.shifted(-by);
                if needs_mask { targets.intersect(from.shifted(by)).shifted(-by) } else { moved }
            }
            _ if by_distance.len() > MOST_SHIFTS => return None,
            _ => table("back", steps.iter().map(|&(from, to)| (to, from))).lookup_all(targets),
        }))
    }

    fn existence(&mut self, sites: &Expr, extent: &SiteSet) -> Option<Truth> {
        let site = self.site;
        match sites.parts() {
            (Op::Union, [a, b]) => return self.truth(&a.any().or(b.any()), extent),
            (Op::Intrinsic(Intrinsic::Flank(rays)), [from, between, ends])
                if !between.uses(site) && !ends.uses(site) && rays.lanes().is_some() =>
            {
                let flankers = Expr::intrinsic(Intrinsic::Flankers(rays.clone()), [between.clone(), ends.clone()]);
                return self.truth(&flankers.contains(from), extent);
            }
            _ => {}
        }
        let (near, targets) = self.factored(sites);
        if let (Op::Intrinsic(Intrinsic::Flank(_)), [_, between, _]) = near.parts()
            && near != sites
            && let Some(flanks) = self.existence(near, extent)
        {
            // The narrower set seldom leaves out anything between. `nth` keeps that case from being lifted again.
            let narrowed = self.cx.named("flankers", &flanks.among(&extent.clone().into()), |_, flankers| {
                between.without(targets).any().choose(site.filter(flankers, sites.nth(0).at_least(0)), flankers)
            });
            return Some(Truth::inside(narrowed));
        }
        if let Some(steps) = self.steps(near, extent) {
            return self.leading_into(&targets, &steps, extent);
        }
        let mut found = Truth::inside(Expr::no_sites());
        for (by, from) in self.offsets(sites, extent)? {
            let member = self.truth(&sites.contains(site.get().plus(by)), &from)?;
            found = found.or(Truth::inside(from).and(member));
        }
        Some(found)
    }

    /// A part that depends on the site and one that does not, whose intersection is the set.
    pub(super) fn factored<'e>(&self, sites: &'e Expr) -> (&'e Expr, Expr) {
        match sites.parts() {
            (Op::Intersect, [fixed, varying] | [varying, fixed]) if !fixed.uses(self.site) => {
                let (near, targets) = self.factored(varying);
                (near, if targets.as_sites() == Some(&self.cx.all) { fixed.clone() } else { targets.intersect(fixed) })
            }
            (Op::Without, [varying, fixed]) if !fixed.uses(self.site) => {
                let (near, targets) = self.factored(varying);
                (near, targets.without(fixed))
            }
            _ => (sites, self.cx.all.clone().into()),
        }
    }
}

/// A table from pairs of an index and a member of its row.
pub(super) fn table(name: &str, pairs: impl IntoIterator<Item = (usize, usize)>) -> Table<Relation> {
    let mut rows = Vec::new();
    for (index, member) in pairs {
        rows.resize(rows.len().max(index + 1), SiteSet::default());
        rows[index].insert(member);
    }
    Table::of_sets(name, rows)
}

/// The rays along which a slide can arrive at each site, if the board is regular enough to tell.
fn reversed(rays: &Table<Rays>) -> Option<Table<Rays>> {
    let lanes = rays.lanes()?;
    let arriving = |site: usize| {
        let back = |lane: &ludc_ir::Shift| {
            let before = |&site: &i64| Some(site - i64::from(lane.by)).filter(|&before| lane.from.contains(before));
            std::iter::successors(Some(site as i64), before).skip(1).map(|site| site as u16).collect::<Vec<_>>()
        };
        lanes.iter().map(back).filter(|ray| !ray.is_empty()).collect()
    };
    let end = rays.0.iter().flatten().flatten().map(|&site| usize::from(site) + 1).fold(rays.0.len(), usize::max);
    Some(Table::new(format!("back_{}", rays.name()), Rays((0..end).map(arriving).collect())))
}
