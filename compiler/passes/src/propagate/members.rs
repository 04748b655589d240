//! What is known of which sites are in which sets.

use ludc_ir::{Bounds, Expr, Intrinsic, Op, Type, Var};

use super::{Fact, Propagator};

impl Propagator<'_, '_> {
    pub(super) fn assume_member(&mut self, sites: &Expr, site: &Expr, outcome: bool) {
        if let Some(var) = site.as_var().filter(|_| outcome) {
            self.facts.limit(var, self.bounds_of(var).meet(ludc_ir::statics::span(&self.extent(sites))));
        }
        match (sites.parts(), outcome) {
            ((Op::Intersect, parts), true) | ((Op::Union, parts), false) => {
                parts.iter().for_each(|part| self.assume(&part.contains(site), outcome));
            }
            ((Op::Union, [a, b]), true) if sites.size() <= 24 => {
                self.assume_either(&a.contains(site), &b.contains(site), true);
                self.learn_member(sites, site, true);
            }
            ((Op::Without, [a, b]), true) => {
                self.assume(&a.contains(site), true);
                self.assume(&b.contains(site), false);
            }
            ((Op::Row(_) | Op::Intrinsic(Intrinsic::Slide(_)), [from, ..]), true) if leads_away(sites.op()) => {
                self.learn_distinct(from, site);
                self.learn_member(sites, site, outcome);
            }
            _ => self.learn_member(sites, site, outcome),
        }
    }

    fn learn_member(&mut self, sites: &Expr, site: &Expr, outcome: bool) {
        self.learn_by_laws(sites, site, outcome, &mut Vec::new());
    }

    /// Laws lead in circles, and a full table of facts forgets the way. So `path` has the sets that led here.
    fn learn_by_laws(&mut self, sites: &Expr, site: &Expr, outcome: bool, path: &mut Vec<Expr>) {
        let test = sites.contains(site);
        if self.facts.value(&test).is_some() || test.is_constant() || path.contains(sites) {
            return;
        }
        let is_opposite = |(known, value): &&Fact| {
            *known.op() == Op::Contains && known.args()[0] == *sites && value.as_bool() == Some(!outcome)
        };
        let others: Vec<Expr> =
            self.facts.values().iter().filter(is_opposite).map(|fact| fact.0.args()[1].clone()).collect();
        others.iter().for_each(|other| self.learn_distinct(site, other));
        self.facts.learn(test, outcome.into());

        let laws =
            self.cx.laws.iter().filter(|law| self.facts.is_lawful && law.is_member == outcome && law.sites == *sites);
        path.push(sites.clone());
        for law in laws.collect::<Vec<_>>() {
            law.sets.iter().for_each(|(set, is_member)| self.learn_by_laws(set, site, *is_member, path));
            law.element.iter().for_each(|&(array, value)| self.facts.learn(array.load(site), value.into()));
        }
        path.pop();
    }

    fn learn_distinct(&mut self, a: &Expr, b: &Expr) {
        if a.is_pure() && b.is_pure() && !self.are_distinct(a, b) {
            self.facts.learn(a.equals(b), false.into());
        }
    }

    pub(super) fn are_distinct(&self, a: &Expr, b: &Expr) -> bool {
        let is_known = |a: &Expr, b: &Expr| {
            let denies = |(test, value): &Fact| {
                matches!(test.parts(), (Op::Binary(ludc_ir::Binary::Eq), [x, y]) if x == a && y == b)
                    && value.as_bool() == Some(false)
            };
            self.facts.values().iter().any(denies)
        };
        a != b
            && (Bounds::compare(ludc_ir::Binary::Eq, self.bounds(a), self.bounds(b)) == Some(false)
                || is_known(a, b)
                || is_known(b, a))
    }

    /// Whether the site is in the set, if that is known. Both are pure.
    pub(super) fn is_member(&self, sites: &Expr, site: &Expr) -> Option<bool> {
        let of = |part: &Expr| self.is_member(part, site);
        let both = |a: Option<bool>, b: Option<bool>| {
            if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
        };
        let not = |a: Option<bool>| a.map(|a| !a);
        let derived = match sites.parts() {
            (Op::Intersect, [a, b]) => both(of(a), of(b)),
            (Op::Without, [a, b]) => both(of(a), not(of(b))),
            (Op::Union, [a, b]) => not(both(not(of(a)), not(of(b)))),
            (Op::Single, [only]) if only == site => {
                self.bounds(site).is_within(Bounds::below(self.cx.sites)).then_some(true)
            }
            (Op::Single, [only]) => self.are_distinct(only, site).then_some(false),
            (Op::Sites(sites), _) => {
                let bounds = self.bounds(site);
                let members = sites.iter().filter(|&member| bounds.holds(member as i64)).count() as i64;
                let is_whole = bounds.high.checked_sub(bounds.low) == Some(members - 1);
                (members == 0 || is_whole).then_some(is_whole)
            }
            _ => None,
        };
        let is_about =
            |(test, _): &&Fact| matches!(test.parts(), (Op::Contains, [set, member]) if set == sites && member == site);
        derived.or_else(|| self.facts.values().iter().rfind(is_about)?.1.as_bool())
    }

    /// The sites that are known to be in the set, or not to be. They do not depend on `target`, which it will go to.
    pub(super) fn known_members(&self, sites: &Expr, target: Var) -> Vec<(Expr, bool)> {
        const LARGEST: usize = 24;
        if sites.ty() != Type::Sites || !sites.is_pure() || sites.size() > LARGEST {
            return Vec::new();
        }
        let mut asked: Vec<&Expr> = Vec::new();
        let is_related =
            |test: &&Expr| *test.op() == Op::Contains && test.args()[0].reads().iter().any(|var| sites.uses(var));
        let tested = self.facts.values().iter().map(|fact| &fact.0).filter(is_related).map(|test| &test.args()[1]);
        let changed = sites.args().iter().filter(|part| *part.op() == Op::Single).map(|single| &single.args()[0]);
        for site in tested.chain(changed).filter(|site| !site.reads().depends_on(target)) {
            if !asked.contains(&site) {
                asked.push(site);
            }
        }
        asked.into_iter().filter_map(|site| Some((site.clone(), self.is_member(sites, site)?))).collect()
    }

    pub(super) fn learn_members(&mut self, set: &Expr, members: Vec<(Expr, bool)>) {
        members.into_iter().for_each(|(site, is_member)| self.facts.learn(set.contains(site), is_member.into()));
    }
}

/// Whether no site is among those that the table gives for it.
fn leads_away(op: &Op) -> bool {
    match op {
        Op::Row(table) => (0..).zip(&table.0).all(|(site, row)| !row.contains(site)),
        Op::Intrinsic(Intrinsic::Slide(rays)) => {
            (0..).zip(&rays.0).all(|(site, rays)| rays.iter().all(|ray| !ray.contains(&site)))
        }
        _ => false,
    }
}
