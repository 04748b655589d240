//! Predication: does the work of every arm of a branch, and keeps only that of the arm which was chosen.
//!
//! ```text
//! before:  if a and b { score = score + 1; emit #1(to) }
//! after:   let chosen = a & b; score = select(chosen, score + 1, score); emit #1(to) for each of select(chosen, {0}, {})
//! ```
//!
//! This is sound because every operation that it accepts is total, and the bounds of a number hold on every path. A
//! promise rests on the tests before it, so the number is clamped to the promised bounds instead.

use ludc_ir::{Binary, Bounds, Class, Expr, Intrinsic, Op, SiteSet, Type, Var, Vars};

/// The instructions that one operation takes without a branch, besides its operands', if it can do without.
pub(super) fn own_cost(expr: &Expr, set_words: u64) -> Option<u64> {
    let words = |ty: Type| match ty {
        Type::Bool | Type::Int => Some(1),
        Type::Sites => Some(set_words),
        _ => None,
    };
    Some(match expr.parts() {
        (Op::Unit | Op::Bool(_) | Op::Int(_) | Op::Sites(_) | Op::Ints(_) | Op::Get(_) | Op::Drawn(_), _) => 0,
        (Op::Seq | Op::Seldom | Op::Keep(_) | Op::Assume(..) | Op::Intrinsic(Intrinsic::Length), _) => 0,
        (Op::Let(var), _) => words(var.ty).map(|_| 0)?,
        (Op::Binary(Binary::Pow), _) => return None,
        (Op::Binary(Binary::Div | Binary::Rem), _) => 10,
        (Op::Binary(op), _) if op.is_comparison() => 2,
        (Op::Binary(_) | Op::Not | Op::And | Op::Or, _) => 1,
        (Op::Within(_) | Op::Intrinsic(Intrinsic::Item), _) => 4,
        (Op::Intrinsic(Intrinsic::Field | Intrinsic::Word(_)), _) => 2,
        (Op::Lookup(_) | Op::Load(_) | Op::Row(_) | Op::Single, _) => 1 + words(expr.ty())?,
        (Op::Union | Op::Intersect | Op::Without, _) => set_words,
        (Op::Shift(_) | Op::Count, _) => 2 * set_words - 1,
        (Op::Contains | Op::Any, _) => 2 + set_words,
        (Op::If | Op::Switch, args) if expr.ty() == Type::Unit => args.len() as u64 - 1,
        (Op::If | Op::Select | Op::Switch, args) => (1 + words(expr.ty())?) * (args.len() as u64 - 2),
        (Op::Set(var), _) => 1 + words(var.ty)?,
        (Op::Store(_), [_, value]) => 1 + 3 * words(value.ty())?,
        (Op::Emit(_) | Op::EmitAll { .. }, args) => 12 + args.len() as u64 + 3 * set_words,
        _ => return None,
    })
}

/// Rewrites code of which every operation has an [`own_cost`].
pub(super) struct Predicator<'a> {
    pub vars: &'a mut Vars,
    pub sites: usize,
}

impl Predicator<'_> {
    /// The same code with no branch.
    pub fn straight(&mut self, expr: &Expr) -> Expr {
        self.only_if(&true.into(), expr)
    }

    /// Code with no branch, which has the effects and the value of `expr` if the flag `chosen` holds, and else no effect.
    fn only_if(&mut self, chosen: &Expr, expr: &Expr) -> Expr {
        let is_always = chosen.as_bool() == Some(true);
        match expr.parts() {
            (Op::Seldom, _) => Expr::unit(),
            (Op::And | Op::Or, [a, b]) => self.named(chosen, a, |this, a| {
                let goes_on = if *expr.op() == Op::And { a.clone() } else { a.negated() };
                let b = this.arm(chosen, &goes_on, b);
                this.name(&b, |_, b| expr.with_args([a.clone(), b.clone()]))
            }),
            (Op::If, [test, a, b]) => self.named(chosen, test, |this, test| {
                let (a, b) = (this.arm(chosen, test, a), this.arm(chosen, &test.negated(), b));
                either(test, a, b)
            }),
            (Op::Switch, [index, cases @ .., last]) => self.named(chosen, index, |this, index| {
                let is_last = index.less(0).or(index.at_least(cases.len()));
                let last = this.arm(chosen, &is_last, last);
                cases.iter().enumerate().fold(last, |others, (at, case)| {
                    either(&index.equals(at), this.arm(chosen, &index.equals(at), case), others)
                })
            }),
            _ if is_always => expr.map(|arg| self.only_if(chosen, arg)),
            (&Op::Within(promised), [value]) => self.only_if(chosen, value).max(promised.low).min(promised.high),
            (&Op::Set(var), [value]) => var.set(chosen.select(self.only_if(chosen, value), var)),
            (&Op::Store(array), [index, value]) => self.named(chosen, index, |this, index| {
                array.store(index, chosen.select(this.only_if(chosen, value), array.load(index)))
            }),
            (&Op::Emit(effect), arguments) => {
                let once = Expr::from(SiteSet::first(1));
                let batch = Expr::new(Op::EmitAll { effect, moving: 0 }, [once].into_iter().chain(arguments.to_vec()));
                self.only_if(chosen, &batch)
            }
            (Op::EmitAll { .. }, args) => {
                let mut args: Vec<Expr> = args.iter().map(|arg| self.only_if(chosen, arg)).collect();
                args[0] = chosen.select(&args[0], Expr::zero(args[0].ty()));
                expr.with_args(args)
            }
            _ => expr.map(|arg| self.only_if(chosen, arg)),
        }
    }

    /// An arm that is taken if both flags hold.
    fn arm(&mut self, chosen: &Expr, test: &Expr, arm: &Expr) -> Expr {
        self.name(&chosen.and(test), |this, chosen| this.only_if(chosen, arm))
    }

    fn named(&mut self, chosen: &Expr, value: &Expr, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        let value = self.only_if(chosen, value);
        self.name(&value, body)
    }

    fn name(&mut self, value: &Expr, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        if value.is_atom() {
            return body(self, value);
        }
        let var: Var = self.vars.add("chosen", value.ty(), Class::Bound);
        self.vars[var].bounds = Bounds::of(value, self.vars, self.sites);
        var.bind(value, body(self, &var.get()))
    }
}

fn either(test: &Expr, a: Expr, b: Expr) -> Expr {
    if a.ty() == Type::Unit { Expr::seq([a, b]) } else { test.select(a, b) }
}
