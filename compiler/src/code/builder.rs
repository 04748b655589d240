//! Builds the IR's scopes and loops. Each helper makes a fresh variable and hands it to a closure.

use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Op, Type, Var};

use super::Builder;

/// How often a loop in the rules may go round within one move. It is Ludii's limit too.
pub const MAX_ITERATIONS: i32 = 10_000;

/// A pure value with no more nodes than this is cheaper to repeat than to name.
const WORTH_REPEATING: usize = 12;

/// Values that have been given names, but whose scope has not been written yet.
///
/// This part of [`Builder::bind`] is not generic, so rustc compiles it once and not for each closure.
struct Bindings(Vec<(Var, Expr)>);

impl Bindings {
    /// What stands for `value` in the scope. A constant or a name needs no other.
    fn name(&mut self, builder: &Builder, name: &str, value: Expr) -> Expr {
        if value.is_atom() {
            return value;
        }
        let var = builder.fresh(name, value.ty(), Class::Bound);
        self.0.push((var, value));
        var.get()
    }

    fn around(self, scope: Expr) -> Expr {
        self.0.into_iter().rev().fold(scope, |scope, (var, value)| var.bind(value, scope))
    }
}

impl Builder<'_> {
    /// Evaluates `value` once, and gives `body` a name for it.
    pub fn bind<A: Operand, T: Typed>(&self, name: &str, value: A, body: impl FnOnce(&A::Value) -> T) -> T {
        let mut bindings = Bindings(Vec::new());
        let named = Typed::from_ir(bindings.name(self, name, value.into_value().into_ir()));
        T::from_ir(bindings.around(body(&named).into_ir()))
    }

    /// [`bind`](Self::bind) for several values of one type.
    pub fn bind_all<const N: usize, V: Typed, T: Typed>(
        &self,
        name: &str,
        values: [V; N],
        body: impl FnOnce(&[V; N]) -> T,
    ) -> T {
        let (bindings, named) = self.name_all(name, values);
        T::from_ir(bindings.around(body(&named).into_ir()))
    }

    fn name_all<const N: usize, V: Typed>(&self, name: &str, values: [V; N]) -> (Bindings, [V; N]) {
        let mut bindings = Bindings(Vec::new());
        let named = values.map(|value| V::from_ir(bindings.name(self, name, value.into_ir())));
        (bindings, named)
    }

    /// Like [`bind`](Self::bind), but a small value stays in the open, where the passes can recognise it. `body` must
    /// not change what it reads.
    pub fn share<V: Typed, T: Typed>(&self, name: &str, value: &V, body: impl FnOnce(&V) -> T) -> T {
        let is_small = value.ir().is_speculable() && value.ir().size() <= WORTH_REPEATING;
        if is_small { body(value) } else { self.bind(name, value.clone(), body) }
    }

    /// The value of `then` or of `otherwise`. One that is known not to be needed is not lowered.
    pub fn branch<T: Typed>(&self, condition: &Bool, then: impl FnOnce() -> T, otherwise: impl FnOnce() -> T) -> T {
        match condition.as_bool() {
            Some(true) => then(),
            Some(false) => otherwise(),
            None => condition.choose(then(), otherwise()),
        }
    }

    /// [`union_over`](Self::union_over), without a loop if there is only one site. That may be -1.
    pub fn union_of_parts(&self, sites: &Sites, part: impl FnOnce(&Int) -> Sites) -> Sites {
        match sites.as_single() {
            Some(site) => self.bind("site", site, part),
            None => self.union_over("site", sites, part),
        }
    }

    /// A number that the caller will give a meaning.
    pub fn unknown(&self, name: &str) -> Unknown {
        Unknown(self.fresh(name, Type::Int, Class::Bound))
    }

    /// Lowers `body` for an [`unknown`](Self::unknown) number.
    pub fn with_unknown<T>(&self, name: &str, body: impl FnOnce(&Int) -> T) -> (Unknown, T) {
        let unknown = self.unknown(name);
        (unknown, body(&unknown.get()))
    }

    /// A variable that `body` may assign.
    pub fn local<A: Operand, T: Typed>(&self, name: &str, initial: A, body: impl FnOnce(Variable<A::Value>) -> T) -> T {
        let var = self.fresh(name, A::Value::TYPE, Class::Local);
        T::from_ir(var.bind(initial.into_value().into_ir(), body(Variable::new(var)).into_ir()))
    }

    /// The value of a [`local`](Self::local) once `update` has run.
    pub fn accumulate<A: Operand>(
        &self,
        name: &str,
        initial: A,
        update: impl FnOnce(Variable<A::Value>) -> Statement,
    ) -> A::Value {
        self.local(name, initial, |total| update(total).giving(total.get()))
    }

    /// Code that `body` may leave early, through the label.
    pub fn block<T: Typed>(&self, body: impl FnOnce(Exit<T>) -> T) -> T {
        let label = self.fresh("exit", Type::Unit, Class::Marker);
        T::from_ir(label.block(body(Exit::new(label)).into_ir()))
    }

    /// Runs `body` for each site of a set, or each item of a list.
    pub fn each<S: Runnable>(
        &self,
        name: &str,
        items: impl Operand<Value: Collection>,
        body: impl FnOnce(&Int) -> S,
    ) -> S {
        let items = items.into_value();
        if let (Op::Single, [site]) = items.ir().parts() {
            return self.bind(name, Int::from_ir(site.clone()), |site| site.at_least(0).then(body(site)));
        }
        let (item, body) = self.with_unknown(name, body);
        item.for_each(items, body)
    }

    /// Runs `body` for each number in `start..end`.
    pub fn range<S: Runnable>(
        &self,
        name: &str,
        start: impl Into<Int>,
        end: impl Into<Int>,
        body: impl FnOnce(&Int) -> S,
    ) -> S {
        let (Unknown(number), body) = self.with_unknown(name, body);
        S::from_ir(number.for_range(start.into().into_ir(), end.into().into_ir(), body.into_ir()))
    }

    /// Repeats `body` until it leaves through the label. The caller makes sure that it will.
    pub fn repeat(&self, body: impl FnOnce(Exit<Statement>) -> Statement) -> Statement {
        self.block(|exit| Statement::from_ir(body(exit).ir().unary(Op::Loop(None))))
    }

    /// [`repeat`](Self::repeat) for a loop whose end is up to the game's author.
    pub fn repeat_within_limit(&self, body: impl FnOnce(Exit<Statement>) -> Statement) -> Statement {
        let fault = self.fault(format!("this rule went round more than {MAX_ITERATIONS} times in one move"));
        self.block(|exit| seq([self.range("round", 0, MAX_ITERATIONS + 1, |_| body(exit)), fault]))
    }

    /// The sites that pass a test.
    pub fn filter(&self, name: &str, sites: impl Into<Sites>, test: impl FnOnce(&Int) -> Bool) -> Sites {
        let (site, test) = self.with_unknown(name, test);
        site.filter(sites, test)
    }

    /// Whether any site passes a test.
    pub fn exists(&self, name: &str, sites: impl Into<Sites>, test: impl FnOnce(&Int) -> Bool) -> Bool {
        let (sites, (site, test)) = (sites.into(), self.with_unknown(name, test));
        // A filter tests every site, so it would fault at one after the first that passes.
        if !test.ir().may_fault() {
            return site.filter(sites, test).any();
        }
        self.block(|found| site.for_each(sites, test.then(found.break_with(true))).giving(false))
    }

    /// Whether any number in `0..count` passes a test.
    pub fn exists_below(&self, name: &str, count: usize, test: impl FnOnce(&Int) -> Bool) -> Bool {
        self.block(|found| {
            self.each(name, Ints::of(0..count as i32), |number| test(number).then(found.break_with(true))).giving(false)
        })
    }

    /// The sum of a term over the sites or items.
    pub fn sum_over(&self, name: &str, items: impl Operand<Value: Collection>, term: impl FnOnce(&Int) -> Int) -> Int {
        self.accumulate("sum", 0, |sum| self.each(name, items, |item| sum.increase(term(item))))
    }

    /// The union of a set over the sites or items.
    pub fn union_over(
        &self,
        name: &str,
        items: impl Operand<Value: Collection>,
        part: impl FnOnce(&Int) -> Sites,
    ) -> Sites {
        self.accumulate("all", Sites::none(), |all| self.each(name, items, |item| all.set(all.get().union(part(item)))))
    }

    /// Lowers `case` for each value in `0..count` that `index` may have, and gives `otherwise` for any other.
    pub fn cases<A: Operand>(
        &self,
        index: &Int,
        count: usize,
        otherwise: A,
        mut case: impl FnMut(usize) -> A::Value,
    ) -> A::Value {
        self.cases_or(index, count, otherwise.into_value(), &mut case)
    }

    fn cases_or<T: Typed>(&self, index: &Int, count: usize, otherwise: T, case: &mut dyn FnMut(usize) -> T) -> T {
        match index.as_int() {
            Some(known) if (0..count as i64).contains(&known) => case(known as usize),
            Some(_) => otherwise,
            None => index.switch((0..count).map(case).chain([otherwise])),
        }
    }

    /// The seeds and all that `onward` leads to. It is given the sites that it last found, and all those so far.
    pub fn closure(&self, seeds: &Sites, onward: impl FnOnce(&Sites, &Sites) -> Sites) -> Sites {
        self.accumulate("reached", seeds, |reached| {
            self.local("newest", reached, |newest| {
                self.repeat(|done| {
                    seq([
                        newest.set(onward(&newest.get(), &reached.get()).without(reached)),
                        newest.get().any().negated().then(done.leave()),
                        reached.set(reached.get().union(newest)),
                    ])
                })
            })
        })
    }

    /// Runs `body` on the group that `grow` gives for each seed that is in no earlier group, unless it is empty.
    pub fn each_group_from(
        &self,
        seeds: &Sites,
        grow: impl FnOnce(&Int) -> Sites,
        body: impl FnOnce(&Sites) -> Statement,
    ) -> Statement {
        self.local("unvisited", seeds, |left| {
            self.repeat(|done| {
                let visit = self.bind("seed", left.get().nth(0), |seed| {
                    self.bind("group", grow(seed), |group| {
                        seq([left.set(left.get().without(group).without(seed.single())), group.any().then(body(group))])
                    })
                });
                seq([left.get().any().negated().then(done.leave()), visit])
            })
        })
    }

    /// Runs `body` for each number from `min` to `max`, of which there may not be too many.
    pub fn counting<S: Runnable>(&self, min: Int, max: Int, body: impl FnOnce(&Int) -> S) -> S {
        const MOST: i32 = 100_000;
        let too_many = S::from(self.fault(format!("this rule goes through more than {MOST} numbers")));
        self.bind_all("limit", [min, max], |[min, max]| {
            let is_too_many = max.greater(min).and(max.minus(min).at_least(MOST).or(max.minus(min).less(0)));
            is_too_many.choose(too_many, self.range("value", min, max.plus(1), body))
        })
    }
}

/// `sites += site`
pub fn insert(sites: Variable<Sites>, site: &Int) -> Statement {
    sites.set(sites.get().union(site.single()))
}

/// `sites -= site`
pub fn delete(sites: Variable<Sites>, site: &Int) -> Statement {
    sites.set(sites.get().without(site.single()))
}

/// `sets[index] += site`
pub fn insert_at(sets: Array<Sites>, index: &Int, site: &Int) -> Statement {
    sets.store(index, sets.load(index).union(site.single()))
}

/// `sets[index] -= site`
pub fn delete_at(sets: Array<Sites>, index: &Int, site: &Int) -> Statement {
    sets.store(index, sets.load(index).without(site.single()))
}

/// The code, if there is any.
pub fn maybe<S: Runnable>(code: Option<S>) -> S {
    code.unwrap_or_else(|| Statement::nothing().into())
}
