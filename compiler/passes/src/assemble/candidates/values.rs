//! Works out numbers, sets and tests while the loops' variables are known and the position is not.

use ludc_ir::{Binary, Bounds, Expr, Intrinsic, Op, Rays, SiteSet, Type, Var, statics};
use rustc_hash::FxHashMap;

use super::formula::{Formula, Inputs};
use crate::context::Context;

/// Why a value cannot be given.
pub(super) enum Obstacle {
    /// It can be, for each value of this small number of the position.
    Needs(Expr, Bounds),
    Unknown,
}

pub(super) type Outcome<T> = Result<T, Obstacle>;

#[derive(Clone)]
pub(super) enum Binding {
    Number(i64),
    /// It is worked out wherever it is used.
    Code(Expr),
}

pub(super) struct Evaluator<'a, 'b> {
    pub cx: &'a Context<'b>,
    pub inputs: Inputs,
    /// The variables of the code being enumerated.
    pub bindings: FxHashMap<Var, Binding>,
    /// The numbers of the position whose values are being taken one at a time.
    pub supposed: Vec<(Expr, i64)>,
    /// How many more operations may be looked at.
    pub steps_left: usize,
}

impl Evaluator<'_, '_> {
    pub fn step(&mut self) -> Outcome<()> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Obstacle::Unknown)?;
        Ok(())
    }

    pub fn binding(&mut self, value: &Expr) -> Binding {
        let number = (value.ty() == Type::Int).then(|| self.number(value).ok()).flatten();
        number.map_or_else(|| Binding::Code(value.clone()), Binding::Number)
    }

    fn with<T>(&mut self, var: Var, binding: Binding, body: impl FnOnce(&mut Self) -> T) -> T {
        self.bindings.insert(var, binding);
        let value = body(self);
        self.bindings.remove(&var);
        value
    }

    /// The code that a variable stands for, if it is one that does.
    fn spelt_out(&self, expr: &Expr) -> Expr {
        match expr.as_var().and_then(|var| self.bindings.get(&var)) {
            Some(Binding::Code(code)) => self.spelt_out(code),
            _ => expr.clone(),
        }
    }

    /// The same value in terms of the position alone, to be worked out before all the candidates.
    fn residual(&mut self, expr: &Expr) -> Outcome<Expr> {
        let mut residual = expr.clone();
        for var in expr.reads().iter() {
            let value = match self.bindings.get(&var).cloned() {
                Some(Binding::Number(number)) => number.into(),
                Some(Binding::Code(code)) => self.residual(&code)?,
                None => continue,
            };
            self.steps_left = self.steps_left.checked_sub(expr.size()).ok_or(Obstacle::Unknown)?;
            residual = residual.substitute(var, &value);
        }
        if residual.is_speculable() { Ok(residual) } else { Err(Obstacle::Unknown) }
    }

    pub fn number(&mut self, expr: &Expr) -> Outcome<i64> {
        self.step()?;
        match expr.parts() {
            (&Op::Int(value), _) => Ok(value),
            (Op::Get(var), _) if let Some(binding) = self.bindings.get(var) => match binding.clone() {
                Binding::Number(number) => Ok(number),
                Binding::Code(code) => self.number(&code),
            },
            (Op::Binary(op), [a, b]) => Ok(op.apply(self.number(a)?, self.number(b)?)),
            (Op::Lookup(table), [index]) => Ok(table.get(self.number(index)?).into()),
            (Op::If | Op::Select, [test, a, b]) if let Formula::Known(holds) = self.formula(test)? => {
                self.number(if holds { a } else { b })
            }
            (&Op::Let(var), [value, body]) if !body.writes().contains(var) => {
                let binding = self.binding(value);
                self.with(var, binding, |this| this.number(body))
            }
            (Op::Nth | Op::Count, _) => self.residual(expr)?.as_int().ok_or(Obstacle::Unknown),
            (Op::Get(_) | Op::Load(_), args) if args.iter().all(Expr::is_constant) => self.supposition(expr),
            _ => Err(Obstacle::Unknown),
        }
    }

    fn supposition(&self, number: &Expr) -> Outcome<i64> {
        let supposed = self.supposed.iter().find(|(known, _)| known == number).map(|&(_, value)| value);
        supposed.ok_or_else(|| match self.cx.bounds(number) {
            bounds if bounds.high.checked_sub(bounds.low).is_some_and(|span| span < 64) => {
                Obstacle::Needs(number.clone(), bounds)
            }
            _ => Obstacle::Unknown,
        })
    }

    pub fn formula(&mut self, test: &Expr) -> Outcome<Formula> {
        self.step()?;
        match test.parts() {
            (&Op::Bool(value), _) => Ok(Formula::Known(value)),
            (Op::Get(var), _) if self.bindings.contains_key(var) => self.formula(&self.spelt_out(test)),
            (Op::Not, [inner]) => Ok(self.formula(inner)?.negated()),
            (Op::And, [a, b]) => match self.formula(a)? {
                first @ Formula::Known(false) => Ok(first),
                first => Ok(first.and(self.formula(b)?)),
            },
            (Op::Or, [a, b]) => match self.formula(a)? {
                first @ Formula::Known(true) => Ok(first),
                first => Ok(first.or(self.formula(b)?)),
            },
            (Op::If | Op::Select, [test, a, b]) => {
                self.either(test, |this, holds| this.formula(if holds { a } else { b }))
            }
            (&Op::Let(var), [value, body]) if !body.writes().contains(var) => {
                let binding = self.binding(value);
                self.with(var, binding, |this| this.formula(body))
            }
            (Op::Contains, [sites, site]) => match self.number(site) {
                Ok(site) => self.member(sites, site),
                Err(Obstacle::Unknown) => self.flag(test),
                Err(needs) => Err(needs),
            },
            (Op::Any, [sites])
                if test.reads().iter().any(|var| self.bindings.contains_key(&var)) || !test.is_quick() =>
            {
                let extent = self.extent(sites)?;
                extent.iter().try_fold(Formula::Known(false), |any, site| Ok(any.or(self.member(sites, site as i64)?)))
            }
            (&Op::Binary(op), [a, b]) if a.ty() == Type::Int => {
                self.comparison(op, a, b)?.map_or_else(|| self.flag(test), Ok)
            }
            _ => self.flag(test),
        }
    }

    fn flag(&mut self, test: &Expr) -> Outcome<Formula> {
        let test = self.residual(test)?;
        Ok(test.as_bool().map_or_else(|| self.inputs.flag(&test), Formula::Known))
    }

    fn either(&mut self, test: &Expr, mut arm: impl FnMut(&mut Self, bool) -> Outcome<Formula>) -> Outcome<Formula> {
        match self.formula(test)? {
            Formula::Known(holds) => arm(self, holds),
            test => Ok(test.clone().and(arm(self, true)?).or(test.negated().and(arm(self, false)?))),
        }
    }

    fn comparison(&mut self, op: Binary, a: &Expr, b: &Expr) -> Outcome<Option<Formula>> {
        let (varying, fixed, is_swapped) = match (self.number(a), self.number(b)) {
            (Ok(a), Ok(b)) => return Ok(Some(Formula::Known(op.apply(a, b) != 0))),
            (Err(_), Ok(b)) => (self.spelt_out(a), b, false),
            (Ok(a), Err(_)) => (self.spelt_out(b), a, true),
            (Err(needs @ Obstacle::Needs(..)), _) | (_, Err(needs @ Obstacle::Needs(..))) => return Err(needs),
            _ => return Ok(None),
        };
        let passes = |value: i64| if is_swapped { op.apply(fixed, value) } else { op.apply(value, fixed) } != 0;
        match (varying.parts(), self.number(&varying)) {
            ((&Op::Load(array), [index]), _) if self.cx.vars[array].len <= self.cx.sites => {
                let site = match self.number(index) {
                    Ok(site) if Bounds::below(self.cx.vars[array].len).holds(site) => site as usize,
                    Ok(_) => return Ok(Some(Formula::Known(passes(0)))),
                    Err(Obstacle::Unknown) => return Ok(None),
                    Err(needs) => return Err(needs),
                };
                let [below, at, above] = [-1, 0, 1].map(|by| passes(fixed.saturating_add(by)));
                let set = match (below == above, at == above) {
                    (true, _) => array.sites_with(fixed),
                    (false, includes_limit) => array.sites_above(fixed.saturating_sub(includes_limit.into())),
                };
                let member = self.inputs.member(&set, site);
                Ok(Some(if if below == above { at } else { above } { member } else { member.negated() }))
            }
            ((Op::If | Op::Select, [test, then, otherwise]), _) => {
                let compared = |arm: &Expr| {
                    let operands = if is_swapped { [fixed.into(), arm.clone()] } else { [arm.clone(), fixed.into()] };
                    Expr::new(Op::Binary(op), operands)
                };
                self.either(test, |this, holds| this.formula(&compared(if holds { then } else { otherwise }))).map(Some)
            }
            (_, Err(Obstacle::Needs(number, bounds))) if number == varying => {
                Ok(Some(self.inputs.number(&number, bounds, passes)))
            }
            (_, Err(needs @ Obstacle::Needs(..))) => Err(needs),
            _ => Ok(None),
        }
    }

    /// The sites that the set can hold.
    pub fn extent(&mut self, sites: &Expr) -> Outcome<SiteSet> {
        self.step()?;
        let sites = self.spelt_out(sites);
        let extent = match sites.parts() {
            (Op::Row(table), [index]) => table.row(self.number(index)?),
            (Op::Single, [site]) => statics::set(&Expr::from(self.number(site)?).single(), None).unwrap_or_default(),
            (Op::Union, [a, b]) | (Op::If | Op::Select, [_, a, b]) => self.extent(a)?.union(&self.extent(b)?),
            (Op::Intersect, [a, b]) => self.extent(a)?.intersect(&self.extent(b)?),
            (Op::Without | Op::Filter(_), [sites, _]) => self.extent(sites)?,
            (&Op::Shift(by), [sites]) => self.extent(sites)?.shifted(by),
            (&Op::Let(var), [value, body]) if !body.writes().contains(var) => {
                let binding = self.binding(value);
                self.with(var, binding, |this| this.extent(body))?
            }
            (Op::Intrinsic(Intrinsic::Slide(rays)), [from, _]) => {
                rays_from(rays, self.number(from)?).iter().flatten().map(|&site| site.into()).collect()
            }
            _ => self.cx.extent(&sites),
        };
        Ok(extent.intersect(&self.cx.all))
    }

    pub fn member(&mut self, sites: &Expr, site: i64) -> Outcome<Formula> {
        self.step()?;
        if !self.cx.all.contains(site) {
            return Ok(Formula::Known(false));
        }
        let sites = self.spelt_out(sites);
        Ok(match sites.parts() {
            (Op::Sites(known), _) => Formula::Known(known.contains(site)),
            (Op::Row(table), [index]) => Formula::Known(table.row(self.number(index)?).contains(site)),
            (Op::Single, [only]) => self.formula(&only.equals(site))?,
            (Op::Union, [a, b]) => self.member(a, site)?.or(self.member(b, site)?),
            (Op::Intersect, [a, b]) => self.member(a, site)?.and(self.member(b, site)?),
            (Op::Without, [a, b]) => self.member(a, site)?.and(self.member(b, site)?.negated()),
            (&Op::Shift(by), [sites]) => self.member(sites, site - i64::from(by))?,
            (Op::If | Op::Select, [test, a, b]) => {
                self.either(test, |this, holds| this.member(if holds { a } else { b }, site))?
            }
            (&Op::Let(var), [value, body]) if !body.writes().contains(var) => {
                let binding = self.binding(value);
                self.with(var, binding, |this| this.member(body, site))?
            }
            (&Op::Filter(var), [sites, test]) => match self.member(sites, site)? {
                absent @ Formula::Known(false) => absent,
                member => member.and(self.with(var, Binding::Number(site), |this| this.formula(test))?),
            },
            (Op::Intrinsic(Intrinsic::Slide(rays)), [from, open]) => {
                let mut reached = Formula::Known(false);
                for ray in rays_from(rays, self.number(from)?) {
                    let Some(distance) = ray.iter().position(|&on_ray| i64::from(on_ray) == site) else { continue };
                    let pass = |clear: Formula, &between: &u16| Ok(clear.and(self.member(open, between.into())?));
                    reached = reached.or(ray[..distance].iter().try_fold(Formula::Known(true), pass)?);
                }
                reached
            }
            _ => match self.residual(&sites)? {
                known if known.is_constant() => self.member(&known, site)?,
                set => self.inputs.member(&set, site as usize),
            },
        })
    }
}

fn rays_from(rays: &Rays, site: i64) -> &[ludc_ir::Ray] {
    usize::try_from(site).ok().and_then(|site| rays.0.get(site)).map_or(&[], Vec::as_slice)
}
