//! Builds the IR's scopes and loops. Each helper makes a fresh variable and hands it to a closure.

use std::sync::Arc;

use ludc_ir::{Class, Expr, Fault, Op, Source, Type, Var};

use super::Lowering;

/// How often a loop in the rules may go round within one move. It is Ludii's limit too.
pub const MAX_ITERATIONS: i32 = 10_000;

/// A pure value with no more nodes than this is cheaper to repeat than to name.
const WORTH_REPEATING: usize = 12;

impl Lowering {
    /// The running ludeme's place, as the IR records it.
    pub(crate) fn source(&mut self) -> Source {
        let (origin, fresh) = (self.origin(), Source(self.origins.len() as u32));
        let source = *self.sources.entry(origin).or_insert(fresh);
        if source == fresh {
            self.origins.push(origin);
        }
        source
    }

    pub(crate) fn fresh(&mut self, name: &str, ty: Type, class: Class) -> Var {
        let (var, source) = (self.vars.add(name, ty, class), self.source());
        self.vars[var].source = source;
        var
    }

    /// Evaluates `value` once, and gives `body` a name for it.
    pub(crate) fn bind(
        &mut self,
        name: &str,
        value: impl Into<Expr>,
        body: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let value = value.into();
        if value.is_atom() {
            return body(self, &value);
        }
        let var = self.fresh(name, value.ty(), Class::Bound);
        var.bind(value, body(self, &var.get()))
    }

    /// [`bind`](Self::bind) for several values.
    pub(crate) fn bind_all<const N: usize>(
        &mut self,
        name: &str,
        values: [Expr; N],
        body: impl FnOnce(&mut Self, &[Expr; N]) -> Expr,
    ) -> Expr {
        let vars =
            values.each_ref().map(|value| (!value.is_atom()).then(|| self.fresh(name, value.ty(), Class::Bound)));
        let names = std::array::from_fn(|at| vars[at].map_or_else(|| values[at].clone(), Var::get));
        let named = vars.into_iter().zip(values).rev().filter_map(|(var, value)| Some((var?, value)));
        named.fold(body(self, &names), |body, (var, value)| var.bind(value, body))
    }

    /// Like [`bind`](Self::bind), but a small value stays in the open, where the passes can recognise it. `body` must
    /// not change what it reads.
    pub(crate) fn share(&mut self, name: &str, value: &Expr, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        if value.is_speculable() && value.size() <= WORTH_REPEATING {
            body(self, value)
        } else {
            self.bind(name, value, body)
        }
    }

    /// The value of `then` or of `otherwise`. One that is known not to be needed is not lowered.
    pub(crate) fn branch(
        &mut self,
        condition: &Expr,
        then: impl FnOnce(&mut Self) -> Expr,
        otherwise: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        match condition.as_bool() {
            Some(true) => then(self),
            Some(false) => otherwise(self),
            None => condition.choose(then(self), otherwise(self)),
        }
    }

    /// [`union_over`](Self::union_over), without a loop if there is only one site. That may be -1.
    pub(crate) fn union_of_parts(&mut self, sites: &Expr, part: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        match sites.parts() {
            (Op::Single, [site]) => self.bind("site", site, part),
            _ => self.union_over("site", sites, part),
        }
    }

    /// Lowers `body` for a number that the caller will give a meaning.
    pub(crate) fn with_unknown(&mut self, name: &str, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> (Var, Expr) {
        let var = self.fresh(name, Type::Int, Class::Bound);
        (var, body(self, &var.get()))
    }

    /// A variable that `body` may assign.
    pub(crate) fn local(
        &mut self,
        name: &str,
        initial: impl Into<Expr>,
        body: impl FnOnce(&mut Self, Var) -> Expr,
    ) -> Expr {
        let initial = initial.into();
        let var = self.fresh(name, initial.ty(), Class::Local);
        var.bind(initial, body(self, var))
    }

    /// The value of a [`local`](Self::local) once `update` has run.
    pub(crate) fn accumulate(
        &mut self,
        name: &str,
        initial: impl Into<Expr>,
        update: impl FnOnce(&mut Self, Var) -> Expr,
    ) -> Expr {
        self.local(name, initial, |cx, var| Expr::seq([update(cx, var), var.get()]))
    }

    /// Code that `body` may leave early, through the label.
    pub(crate) fn block(&mut self, body: impl FnOnce(&mut Self, Var) -> Expr) -> Expr {
        let label = self.fresh("exit", Type::Unit, Class::Marker);
        label.block(body(self, label))
    }

    /// Runs `body` for each site of a set, or each item of a list.
    pub(crate) fn each(
        &mut self,
        name: &str,
        items: impl Into<Expr>,
        body: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let items = items.into();
        if let (Op::Single, [site]) = items.parts() {
            return self.bind(name, site, |cx, site| site.at_least(0).then(body(cx, site)));
        }
        let var = self.fresh(name, Type::Int, Class::Bound);
        var.for_each(items, body(self, &var.get()))
    }

    /// Runs `body` for each number in `start..end`.
    pub(crate) fn range(
        &mut self,
        name: &str,
        start: impl Into<Expr>,
        end: impl Into<Expr>,
        body: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let var = self.fresh(name, Type::Int, Class::Bound);
        var.for_range(start, end, body(self, &var.get()))
    }

    /// Repeats `body` until it leaves through the label. The caller makes sure that it will.
    pub(crate) fn repeat(&mut self, body: impl FnOnce(&mut Self, Var) -> Expr) -> Expr {
        self.block(|cx, exit| body(cx, exit).unary(Op::Loop(None)))
    }

    /// [`repeat`](Self::repeat) for a loop whose end is up to the game's author.
    pub(crate) fn repeat_within_limit(&mut self, body: impl FnOnce(&mut Self, Var) -> Expr) -> Expr {
        let fault = self.fault(format!("this rule went round more than {MAX_ITERATIONS} times in one move"));
        self.block(|cx, exit| Expr::seq([cx.range("round", 0, MAX_ITERATIONS + 1, |cx, _| body(cx, exit)), fault]))
    }

    /// The sites that pass a test.
    pub(crate) fn filter(
        &mut self,
        name: &str,
        sites: impl Into<Expr>,
        test: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let var = self.fresh(name, Type::Int, Class::Bound);
        var.filter(sites, test(self, &var.get()))
    }

    /// Whether any site or item passes a test.
    pub(crate) fn exists(
        &mut self,
        name: &str,
        items: impl Into<Expr>,
        test: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let items = items.into();
        if items.ty() == Type::Sites {
            let (site, test) = self.with_unknown(name, test);
            // A filter tests every site, so it would fault at one after the first that passes.
            if !test.may_fault() {
                return site.filter(items, test).any();
            }
            return self
                .block(|_, found| Expr::seq([site.for_each(items, test.then(found.break_with(true))), false.into()]));
        }
        self.block(|cx, found| {
            Expr::seq([cx.each(name, items, |cx, item| test(cx, item).then(found.break_with(true))), false.into()])
        })
    }

    /// The sum of a term over the sites or items.
    pub(crate) fn sum_over(
        &mut self,
        name: &str,
        items: impl Into<Expr>,
        term: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        self.accumulate("sum", 0, |cx, sum| cx.each(name, items, |cx, item| sum.increase(term(cx, item))))
    }

    /// The union of a set over the sites or items.
    pub(crate) fn union_over(
        &mut self,
        name: &str,
        items: impl Into<Expr>,
        part: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        self.accumulate("all", Expr::no_sites(), |cx, all| {
            cx.each(name, items, |cx, item| all.set(all.get().union(part(cx, item))))
        })
    }

    /// Lowers `case` for each value in `0..count` that `index` may have, and gives `otherwise` for any other.
    pub(crate) fn cases(
        &mut self,
        index: &Expr,
        count: usize,
        otherwise: impl Into<Expr>,
        mut case: impl FnMut(&mut Self, usize) -> Expr,
    ) -> Expr {
        match index.as_int() {
            Some(known) if (0..count as i64).contains(&known) => case(self, known as usize),
            Some(_) => otherwise.into(),
            None => index.switch((0..count).map(|value| case(self, value)).chain([otherwise.into()])),
        }
    }

    /// Stops play with an error at the running ludeme.
    pub(crate) fn fault(&mut self, message: impl Into<String>) -> Expr {
        Expr::new(Op::Fault(Arc::new(Fault { message: message.into(), source: self.source() })), [])
    }

    /// The value of an expression that does not depend on the position.
    pub(crate) fn constant(&self, expr: &Expr) -> Option<Expr> {
        if expr.is_constant() {
            return Some(expr.clone());
        }
        let is_closed = expr.reads().is_empty() && expr.is_read_only();
        is_closed.then(|| ludc_passes::evaluate(&self.vars, self.sites_needed([expr]), expr)).flatten()
    }
}

/// `sites += site`
pub fn insert(sites: Var, site: &Expr) -> Expr {
    sites.set(sites.get().union(site.single()))
}

/// `sites -= site`
pub fn delete(sites: Var, site: &Expr) -> Expr {
    sites.set(sites.get().without(site.single()))
}

/// `sets[index] += site`
pub fn insert_at(sets: Var, index: &Expr, site: &Expr) -> Expr {
    sets.store(index, sets.load(index).union(site.single()))
}

/// `sets[index] -= site`
pub fn delete_at(sets: Var, index: &Expr, site: &Expr) -> Expr {
    sets.store(index, sets.load(index).without(site.single()))
}

/// The statement, if there is one.
pub fn maybe(statement: Option<Expr>) -> Expr {
    statement.unwrap_or_else(Expr::unit)
}
