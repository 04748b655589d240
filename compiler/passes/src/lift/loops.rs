//! Runs the body of a loop on all of its sites at once.

use std::collections::BTreeMap;

use ludc_ir::{Binary, Class, Expr, Op, SiteSet, Type, Var};

use super::conditions::table;
use super::independence::{Update, is_independent};
use super::{Lifter, MOST_SHIFTS};
use crate::rename::{freshen, replace};
use ludc_ir::statics;

impl Lifter<'_, '_> {
    pub(super) fn for_each(&mut self, sites: &Expr, extent: &SiteSet, body: &Expr) -> Option<Expr> {
        if is_independent(body, self.site) {
            return Some(self.statement(sites, extent, body));
        }
        // The order matters, but a test that the loop cannot change may still pick the sites.
        let (Op::If, [test, then, otherwise]) = body.parts() else { return None };
        if !otherwise.is_unit() || !test.is_read_only() || test.reads().depends_on_any(body.writes()) {
            return None;
        }
        let (sites, _, rest) = self.narrow(sites, extent, test);
        Some(self.site.for_each(sites, rest.then(then)))
    }

    /// Names the sites, because the statements may change what they were worked out from.
    fn with_sites(&mut self, sites: &Expr, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        if sites.is_atom() {
            return body(self, sites);
        }
        let name = self.cx.vars.add("sites", Type::Sites, Class::Bound);
        self.cx.populations.insert(name, self.cx.population(sites));
        name.bind(sites, body(self, &name.get()))
    }

    fn statement(&mut self, sites: &Expr, extent: &SiteSet, body: &Expr) -> Expr {
        if extent.is_empty() || body.is_unit() {
            return Expr::unit();
        }
        self.at_once(sites, extent, body).unwrap_or_else(|| self.site.for_each(sites, body))
    }

    fn at_once(&mut self, sites: &Expr, extent: &SiteSet, body: &Expr) -> Option<Expr> {
        let site = self.site;
        Some(match body.parts() {
            (Op::Seq, steps) => self.with_sites(sites, |this, sites| {
                let mut lifted: Vec<Expr> = Vec::new();
                for step in steps {
                    let step = this.statement(sites, extent, step);
                    // Neighbours that both stayed loops over the same sites share one again.
                    match lifted
                        .last_mut()
                        .filter(|last| is_loop_over(last, site, sites) && is_loop_over(&step, site, sites))
                    {
                        Some(last) => {
                            *last = site.for_each(sites, Expr::seq([&*last, &step].map(|each| each.args()[1].clone())))
                        }
                        None => lifted.push(step),
                    }
                }
                Expr::seq(lifted)
            }),
            (Op::If, [test, then, otherwise]) if test.is_pure() => self.branch(sites, extent, test, then, otherwise)?,
            (&Op::Let(var), [value, inner]) if value.is_inert() && !inner.writes().contains(var) => {
                self.binding(sites, extent, var, value, inner)?
            }
            (&Op::For(var), [items, inner]) if items.ty() == Type::Sites && items.uses(site) && items.is_inert() => {
                if items.reads().depends_on_any(inner.writes()) {
                    return None;
                }
                self.each_offset(sites, extent, items, |member| inner.substitute(var, member))?
            }
            (&Op::EmitAll { effect, moving }, [items, bases @ ..]) if items.uses(site) && items.is_inert() => self
                .each_offset(sites, extent, items, |member| {
                    let argument = |(at, base): (usize, &Expr)| {
                        if moving >> at & 1 == 1 { member.plus(base) } else { base.clone() }
                    };
                    Expr::new(Op::Emit(effect), bases.iter().enumerate().map(argument))
                })?,
            (&Op::Emit(effect), arguments) if arguments.iter().all(Expr::is_inert) => {
                self.emit(sites, extent, effect, arguments)?
            }
            (Op::Set(_), [value]) if value.is_constant() => sites.any().then(body),
            _ => self.update(sites, extent, body)?,
        })
    }

    fn branch(&mut self, sites: &Expr, extent: &SiteSet, test: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
        let is_changed = [then, otherwise].iter().any(|arm| test.reads().depends_on_any(arm.writes()));
        if !test.uses(self.site) && !is_changed && test.is_speculable() {
            return Some(test.choose(self.statement(sites, extent, then), self.statement(sites, extent, otherwise)));
        }
        if otherwise.is_unit() {
            let (sites, extent, rest) = self.narrow(sites, extent, test);
            let looped = self.site.for_each(&sites, rest.then(then));
            if rest.as_bool() == Some(true) {
                return Some(self.statement(&sites, &extent, then));
            }
            // Moves are cheaper added together than one by one.
            let is_one_move = matches!(then.op(), Op::Emit(_));
            let batch = is_one_move.then(|| self.at_once(&self.site.filter(&sites, &rest), &extent, then)).flatten();
            return Some(batch.filter(|batch| matches!(batch.op(), Op::EmitAll { .. })).unwrap_or(looped));
        }
        let truth = self.truth(test, extent)?;
        let extents = [truth.clone(), truth.clone().negated()].map(|truth| self.extent_where(&truth, extent));
        Some(self.with_sites(sites, |this, sites| {
            this.with_sites(&truth.among(sites), |this, passed| {
                Expr::seq([
                    this.statement(passed, &extents[0], then),
                    this.statement(&sites.without(passed), &extents[1], otherwise),
                ])
            })
        }))
    }

    fn binding(&mut self, sites: &Expr, extent: &SiteSet, var: Var, value: &Expr, inner: &Expr) -> Option<Expr> {
        if !value.uses(self.site) && value.is_speculable() {
            return Some(self.with_sites(sites, |this, sites| var.bind(value, this.statement(sites, extent, inner))));
        }
        // The value is worked out anew wherever it is used, so it reads copies of the sets that change meanwhile.
        let changed: Vec<Var> = inner.writes().iter().filter(|&var| value.reads().depends_on(var)).collect();
        if value.size() > 60 || !value.is_speculable() || changed.iter().any(|var| var.ty != Type::Sites) {
            return None;
        }
        let copies: Vec<_> = changed.iter().map(|&var| (var, self.cx.vars.add_like(var, Class::Bound))).collect();
        let value = replace(value, &copies.iter().copied().collect());
        let lifted = self.at_once(sites, extent, &inner.substitute(var, &value))?;
        Some(copies.iter().fold(lifted, |body, &(var, copy)| copy.bind(var, body)))
    }

    /// An inner loop over sites near the outer one's, taken one direction at a time.
    fn each_offset(
        &mut self,
        sites: &Expr,
        extent: &SiteSet,
        items: &Expr,
        body: impl Fn(&Expr) -> Expr,
    ) -> Option<Expr> {
        let offsets = self.offsets(items, extent)?;
        Some(self.with_sites(sites, |this, sites| {
            let direction = |(by, from): (i32, SiteSet)| {
                let member = this.site.get().plus(by);
                let body = freshen(this.cx.vars, &items.contains(&member).then(body(&member)));
                let sites = if from == *extent { sites.clone() } else { sites.intersect(from.clone()) };
                this.statement(&sites, &from, &body)
            };
            Expr::seq(offsets.into_iter().map(direction).collect::<Vec<_>>())
        }))
    }

    /// One batch for each way in which the arguments can lie relative to the site.
    fn emit(&mut self, sites: &Expr, extent: &SiteSet, effect: u32, arguments: &[Expr]) -> Option<Expr> {
        let (mut moving, mut bases, mut tabulated) = (0, arguments.to_vec(), Vec::new());
        for (at, argument) in arguments.iter().enumerate().filter(|(_, argument)| argument.uses(self.site)) {
            let values = self.values(argument, extent)?;
            if values.iter().all(|pair| pair.1 == values[0].1) && values.len() > 1 {
                bases[at] = values[0].1.into();
            } else {
                moving |= 1 << at;
                tabulated.push(at);
            }
        }
        let mut batches = BTreeMap::<Vec<i64>, SiteSet>::new();
        let mut offsets = Vec::new();
        for site in extent.iter() {
            offsets.clear();
            for &at in &tabulated {
                offsets.push(Binary::Sub.apply(statics::value(&arguments[at], self.at(site))?, site as i64));
            }
            match batches.get_mut(&offsets) {
                Some(batch) => batch.insert(site),
                None => batches.entry(offsets.clone()).or_default().insert(site),
            }
        }
        if batches.len() > MOST_SHIFTS {
            return None;
        }
        let mut batch = |sites: Expr, offsets: &[i64]| {
            tabulated.iter().zip(offsets).for_each(|(&at, &offset)| bases[at] = offset.into());
            Expr::new(Op::EmitAll { effect, moving }, std::iter::once(sites).chain(bases.iter().cloned()))
        };
        Some(match batches.first_key_value() {
            Some((offsets, _)) if batches.len() == 1 => batch(sites.clone(), offsets),
            _ => self.with_sites(sites, |_, sites| {
                Expr::seq(
                    batches
                        .iter()
                        .map(|(offsets, from)| batch(sites.intersect(from.clone()), offsets))
                        .collect::<Vec<_>>(),
                )
            }),
        })
    }

    fn update(&mut self, sites: &Expr, extent: &SiteSet, statement: &Expr) -> Option<Expr> {
        let update = Update::of(statement)?;
        let operand = update.operand;
        if let (Op::If, [test, then, otherwise]) = operand.parts() {
            let arm = |operand: &Expr| {
                if *operand == Expr::zero(operand.ty()) {
                    Expr::unit()
                } else {
                    update.with(statement, operand.clone())
                }
            };
            return self.at_once(sites, extent, &test.choose(arm(then), arm(otherwise)));
        }
        let total = match operand.ty() {
            Type::Int if !operand.uses(self.site) && operand.is_speculable() => sites.count().times(operand),
            Type::Sites if *operand == self.site.get().single() => sites.clone(),
            Type::Sites if operand.uses(self.site) => {
                let (near, targets) = self.factored(operand);
                match self.steps(near, extent) {
                    Some(steps) => table("steps", steps).lookup_all(sites).intersect(targets),
                    None if *operand.op() == Op::Single => self.shift_to(sites, extent, &operand.args()[0])?,
                    None => {
                        return self
                            .each_offset(sites, extent, operand, |member| update.with(statement, member.single()));
                    }
                }
            }
            _ => return None,
        };
        Some(update.with(statement, total))
    }

    /// The sites that `member` gives for the sites.
    fn shift_to(&self, sites: &Expr, extent: &SiteSet, member: &Expr) -> Option<Expr> {
        let on_board =
            |(from, to): (usize, i64)| Some((from, usize::try_from(to).ok().filter(|&to| to < self.cx.sites)?));
        let steps = table("step", self.values(member, extent)?.into_iter().filter_map(on_board));
        Some(match &steps.shifts()[..] {
            [only] => sites.intersect(only.from.clone()).shifted(only.by),
            _ => steps.lookup_all(sites),
        })
    }
}

fn is_loop_over(expr: &Expr, site: Var, sites: &Expr) -> bool {
    *expr.op() == Op::For(site) && expr.args()[0] == *sites
}
