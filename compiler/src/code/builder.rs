//! Builds the IR's scopes and loops. Each helper makes a fresh variable and hands it to a closure.

use ludc_ir::{Class, Expr, Op, Type, Var};

use super::Builder;

/// How often a loop in the rules may go round within one move. It is Ludii's limit too.
pub const MAX_ITERATIONS: i32 = 10_000;

/// A pure value with no more nodes than this is cheaper to repeat than to name.
const WORTH_REPEATING: usize = 12;

impl Builder<'_> {
    /// Evaluates `value` once, and gives `body` a name for it.
    pub fn bind(&self, name: &str, value: impl Into<Expr>, body: impl FnOnce(&Expr) -> Expr) -> Expr {
        let value = value.into();
        if value.is_atom() {
            return body(&value);
        }
        let var = self.fresh(name, value.ty(), Class::Bound);
        var.bind(value, body(&var.get()))
    }

    /// [`bind`](Self::bind) for several values.
    pub fn bind_all<const N: usize>(
        &self,
        name: &str,
        values: [Expr; N],
        body: impl FnOnce(&[Expr; N]) -> Expr,
    ) -> Expr {
        let vars =
            values.each_ref().map(|value| (!value.is_atom()).then(|| self.fresh(name, value.ty(), Class::Bound)));
        let names = std::array::from_fn(|at| vars[at].map_or_else(|| values[at].clone(), Var::get));
        let named = vars.into_iter().zip(values).rev().filter_map(|(var, value)| Some((var?, value)));
        named.fold(body(&names), |body, (var, value)| var.bind(value, body))
    }

    /// Like [`bind`](Self::bind), but a small value stays in the open, where the passes can recognise it. `body` must
    /// not change what it reads.
    pub fn share(&self, name: &str, value: &Expr, body: impl FnOnce(&Expr) -> Expr) -> Expr {
        if value.is_speculable() && value.size() <= WORTH_REPEATING {
            body(value)
        } else {
            self.bind(name, value, body)
        }
    }

    /// The value of `then` or of `otherwise`. One that is known not to be needed is not lowered.
    pub fn branch(&self, condition: &Expr, then: impl FnOnce() -> Expr, otherwise: impl FnOnce() -> Expr) -> Expr {
        match condition.as_bool() {
            Some(true) => then(),
            Some(false) => otherwise(),
            None => condition.choose(then(), otherwise()),
        }
    }

    /// [`union_over`](Self::union_over), without a loop if there is only one site. That may be -1.
    pub fn union_of_parts(&self, sites: &Expr, part: impl FnOnce(&Expr) -> Expr) -> Expr {
        match sites.parts() {
            (Op::Single, [site]) => self.bind("site", site, part),
            _ => self.union_over("site", sites, part),
        }
    }

    /// Lowers `body` for a number that the caller will give a meaning.
    pub fn with_unknown(&self, name: &str, body: impl FnOnce(&Expr) -> Expr) -> (Var, Expr) {
        let var = self.fresh(name, Type::Int, Class::Bound);
        (var, body(&var.get()))
    }

    /// A variable that `body` may assign.
    pub fn local(&self, name: &str, initial: impl Into<Expr>, body: impl FnOnce(Var) -> Expr) -> Expr {
        let initial = initial.into();
        let var = self.fresh(name, initial.ty(), Class::Local);
        var.bind(initial, body(var))
    }

    /// The value of a [`local`](Self::local) once `update` has run.
    pub fn accumulate(&self, name: &str, initial: impl Into<Expr>, update: impl FnOnce(Var) -> Expr) -> Expr {
        self.local(name, initial, |var| Expr::seq([update(var), var.get()]))
    }

    /// Code that `body` may leave early, through the label.
    pub fn block(&self, body: impl FnOnce(Var) -> Expr) -> Expr {
        let label = self.fresh("exit", Type::Unit, Class::Marker);
        label.block(body(label))
    }

    /// Runs `body` for each site of a set, or each item of a list.
    pub fn each(&self, name: &str, items: impl Into<Expr>, body: impl FnOnce(&Expr) -> Expr) -> Expr {
        let items = items.into();
        if let (Op::Single, [site]) = items.parts() {
            return self.bind(name, site, |site| site.at_least(0).then(body(site)));
        }
        let var = self.fresh(name, Type::Int, Class::Bound);
        var.for_each(items, body(&var.get()))
    }

    /// Runs `body` for each number in `start..end`.
    pub fn range(
        &self,
        name: &str,
        start: impl Into<Expr>,
        end: impl Into<Expr>,
        body: impl FnOnce(&Expr) -> Expr,
    ) -> Expr {
        let var = self.fresh(name, Type::Int, Class::Bound);
        var.for_range(start, end, body(&var.get()))
    }

    /// Repeats `body` until it leaves through the label. The caller makes sure that it will.
    pub fn repeat(&self, body: impl FnOnce(Var) -> Expr) -> Expr {
        self.block(|exit| body(exit).unary(Op::Loop(None)))
    }

    /// [`repeat`](Self::repeat) for a loop whose end is up to the game's author.
    pub fn repeat_within_limit(&self, body: impl FnOnce(Var) -> Expr) -> Expr {
        let fault = self.fault(format!("this rule went round more than {MAX_ITERATIONS} times in one move"));
        self.block(|exit| Expr::seq([self.range("round", 0, MAX_ITERATIONS + 1, |_| body(exit)), fault]))
    }

    /// The sites that pass a test.
    pub fn filter(&self, name: &str, sites: impl Into<Expr>, test: impl FnOnce(&Expr) -> Expr) -> Expr {
        let var = self.fresh(name, Type::Int, Class::Bound);
        var.filter(sites, test(&var.get()))
    }

    /// Whether any site or item passes a test.
    pub fn exists(&self, name: &str, items: impl Into<Expr>, test: impl FnOnce(&Expr) -> Expr) -> Expr {
        let items = items.into();
        if items.ty() == Type::Sites {
            let (site, test) = self.with_unknown(name, test);
            // A filter tests every site, so it would fault at one after the first that passes.
            if !test.may_fault() {
                return site.filter(items, test).any();
            }
            return self
                .block(|found| Expr::seq([site.for_each(items, test.then(found.break_with(true))), false.into()]));
        }
        self.block(|found| {
            Expr::seq([self.each(name, items, |item| test(item).then(found.break_with(true))), false.into()])
        })
    }

    /// The sum of a term over the sites or items.
    pub fn sum_over(&self, name: &str, items: impl Into<Expr>, term: impl FnOnce(&Expr) -> Expr) -> Expr {
        self.accumulate("sum", 0, |sum| self.each(name, items, |item| sum.increase(term(item))))
    }

    /// The union of a set over the sites or items.
    pub fn union_over(&self, name: &str, items: impl Into<Expr>, part: impl FnOnce(&Expr) -> Expr) -> Expr {
        self.accumulate("all", Expr::no_sites(), |all| {
            self.each(name, items, |item| all.set(all.get().union(part(item))))
        })
    }

    /// Lowers `case` for each value in `0..count` that `index` may have, and gives `otherwise` for any other.
    pub fn cases(
        &self,
        index: &Expr,
        count: usize,
        otherwise: impl Into<Expr>,
        mut case: impl FnMut(usize) -> Expr,
    ) -> Expr {
        match index.as_int() {
            Some(known) if (0..count as i64).contains(&known) => case(known as usize),
            Some(_) => otherwise.into(),
            None => index.switch((0..count).map(case).chain([otherwise.into()])),
        }
    }

    /// The seeds and all that `onward` leads to. It is given the sites that it last found, and all those so far.
    pub fn closure(&self, seeds: &Expr, onward: impl FnOnce(&Expr, &Expr) -> Expr) -> Expr {
        self.accumulate("reached", seeds, |reached| {
            self.local("newest", reached, |newest| {
                self.repeat(|done| {
                    Expr::seq([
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
        seeds: &Expr,
        grow: impl FnOnce(&Expr) -> Expr,
        body: impl FnOnce(&Expr) -> Expr,
    ) -> Expr {
        self.local("unvisited", seeds, |left| {
            self.repeat(|done| {
                let visit = self.bind("seed", left.get().nth(0), |seed| {
                    let group = grow(seed);
                    self.bind("group", group, |group| {
                        Expr::seq([
                            left.set(left.get().without(group).without(seed.single())),
                            group.any().then(body(group)),
                        ])
                    })
                });
                Expr::seq([left.get().any().negated().then(done.leave()), visit])
            })
        })
    }

    /// Runs `body` for each number from `min` to `max`, of which there may not be too many.
    pub fn counting(&self, min: Expr, max: Expr, body: impl FnOnce(&Expr) -> Expr) -> Expr {
        const MOST: i32 = 100_000;
        let too_many = self.fault(format!("this rule goes through more than {MOST} numbers"));
        self.bind_all("limit", [min, max], |[min, max]| {
            let is_too_many = max.greater(min).and(max.minus(min).at_least(MOST).or(max.minus(min).less(0)));
            is_too_many.choose(too_many, self.range("value", min, max.plus(1), body))
        })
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
