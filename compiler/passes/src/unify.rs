//! Anti-unification: writes several pieces of code as one, with a choice wherever they differ.
//!
//! ```text
//! variant 0:  hand[3] += 1; promote(to); tally()
//! variant 1:  hand[7] += 1; tally()
//! as one:     hand[table[variant]] += 1; if variant == 0 { promote(to) }; tally()
//! ```
//!
//! With any one variant put in, the choices fold away and leave that variant's own code. So a poor match only costs size.

use ludc_ir::{Class, Expr, Op, Table, Type, Var, Vars};
use rustc_hash::FxHashMap;

use crate::rename::replace;

/// Lining up sequences takes time that grows as the square of their length.
const MOST_STEPS_ALIGNED: usize = 256;

/// A variant's number, and its code.
type Member<'e> = (usize, &'e Expr);
/// A variant's number, and some steps of its code.
type Steps<'e> = (usize, &'e [Expr]);

pub(crate) struct Unifier<'a> {
    vars: &'a mut Vars,
    /// Which variant runs, from zero.
    variant: Expr,
    /// For each variant, the shared names of its own variables.
    names: Vec<FxHashMap<Var, Var>>,
}

impl<'a> Unifier<'a> {
    pub fn new(vars: &'a mut Vars, variant: Expr, count: usize) -> Self {
        Self { vars, variant, names: vec![FxHashMap::default(); count] }
    }

    /// Parameters that serve every variant, by position.
    pub fn parameters(&mut self, each: &[&[Var]]) -> Vec<Var> {
        let most = each.iter().map(|own| own.len()).max().unwrap_or(0);
        let shared_at = |at: usize| {
            let own: Vec<_> = (0..).zip(each).filter_map(|(variant, own)| Some((variant, *own.get(at)?))).collect();
            let shared = self.shared_name(&own);
            for (variant, var) in own {
                self.names[variant].insert(var, shared);
            }
            shared
        };
        (0..most).map(shared_at).collect()
    }

    /// Takes the code of each variant in order. All must have one type.
    pub fn unify<'e>(&mut self, each: impl IntoIterator<Item = &'e Expr>) -> Expr {
        self.merged(&each.into_iter().enumerate().collect::<Vec<_>>())
    }

    fn shared_name(&mut self, own: &[(usize, Var)]) -> Var {
        let first = own[0].1;
        let shared = self.vars.add_like(first, first.class);
        self.vars[shared].bounds =
            own.iter().fold(self.vars[first].bounds, |all, &(_, var)| all.join(self.vars[var].bounds));
        shared
    }

    fn name(&self, variant: usize, var: Var) -> Var {
        self.names[variant].get(&var).copied().unwrap_or(var)
    }

    fn merged(&mut self, members: &[Member]) -> Expr {
        let (variant, first) = members[0];
        if members[1..].iter().all(|&other| self.is_same(members[0], other)) {
            return replace(first, &self.names[variant]);
        }
        first.with_stack_for(|| {
            if members.iter().any(|member| *member.1.op() == Op::Seq) {
                return self.sequences(members);
            }
            self.by_likeness(members)
        })
    }

    fn is_same(&self, (first, code): Member, (second, other): Member) -> bool {
        let mut free = code.reads().iter().chain(code.writes().iter());
        code == other && free.all(|var| self.name(first, var) == self.name(second, var))
    }

    /// Whether they can share their outermost operation, and are near enough in size for that to pay.
    fn is_alike(&self, (first, code): Member, (second, other): Member) -> bool {
        let (ours, theirs) = (code.op().binder(), other.op().binder());
        let kind = |binder: Option<Var>| binder.map(|var| (var.ty, var.class));
        let named = |variant, op: &Op| op.with_var(|var| ours.unwrap_or_else(|| self.name(variant, var)));
        // An array cannot be the value of a choice.
        let fits = |(a, b): (&Expr, &Expr)| match a.ty() {
            Type::Array | Type::SitesArray => {
                b.as_var().map(|var| self.name(second, var)) == a.as_var().map(|var| self.name(first, var))
            }
            ty => ty == b.ty(),
        };
        code.size().max(other.size()) <= 2 * code.size().min(other.size()) + 4
            && code.args().len() == other.args().len()
            && kind(ours) == kind(theirs)
            && named(first, code.op()) == named(second, other.op())
            && code.args().iter().zip(other.args()).all(fits)
    }

    fn by_likeness(&mut self, members: &[Member]) -> Expr {
        let mut classes: Vec<Vec<Member>> = Vec::new();
        for &member in members {
            match classes.iter_mut().find(|class| self.is_alike(class[0], member)) {
                Some(class) => class.push(member),
                None => classes.push(vec![member]),
            }
        }
        let arms: Vec<Expr> = classes.iter().map(|class| self.under_one_operation(class)).collect();
        let classes = classes.iter().map(|class| class.iter().map(|member| member.0).collect());
        self.choice(&classes.collect::<Vec<_>>(), arms)
    }

    fn under_one_operation(&mut self, class: &[Member]) -> Expr {
        let (variant, first) = class[0];
        if class.len() == 1 {
            return replace(first, &self.names[variant]);
        }
        let operand = |at: usize| class.iter().map(|&(variant, code)| (variant, &code.args()[at])).collect::<Vec<_>>();
        let bound: Vec<_> = class.iter().filter_map(|&(variant, code)| Some((variant, code.op().binder()?))).collect();
        let outside = first.args().len() - usize::from(!bound.is_empty());
        let mut args: Vec<Expr> = (0..outside).map(|at| self.merged(&operand(at))).collect();
        if bound.is_empty() {
            return first.with_parts(first.op().with_var(|var| self.name(variant, var)), args);
        }
        let shared = self.shared_name(&bound);
        let hidden: Vec<_> = bound.iter().map(|&(variant, var)| self.names[variant].insert(var, shared)).collect();
        args.push(self.merged(&operand(outside)));
        for (&(variant, var), hidden) in bound.iter().zip(hidden) {
            self.names[variant].remove(&var);
            self.names[variant].extend(hidden.map(|hidden| (var, hidden)));
        }
        first.with_parts(first.op().with_var(|_| shared), args)
    }

    /// The arm of the class that holds the running variant.
    fn choice(&self, classes: &[Vec<usize>], mut arms: Vec<Expr>) -> Expr {
        let by_variant = |values: &[i32]| {
            let mut table = vec![values[0]; self.names.len()];
            classes.iter().zip(values).for_each(|(class, &value)| class.iter().for_each(|&at| table[at] = value));
            if (0..).zip(&table).all(|(at, &value)| i64::from(value) == i64::from(table[0]) + at) {
                return self.variant.plus(table[0]);
            }
            Table::of_ints("by_variant", table, values[0]).lookup(&self.variant)
        };
        let numbers: Option<Vec<i32>> = arms.iter().map(|arm| arm.as_int()?.try_into().ok()).collect();
        match (classes, numbers) {
            ([_], _) => arms.swap_remove(0),
            (_, Some(numbers)) => by_variant(&numbers),
            ([only, _], _) if only.len() == 1 => self.variant.equals(only[0]).choose(&arms[0], &arms[1]),
            ([_, only], _) if only.len() == 1 => self.variant.equals(only[0]).choose(&arms[1], &arms[0]),
            ([_, _], _) => by_variant(&[0, 1]).equals(0).choose(&arms[0], &arms[1]),
            _ => by_variant(&(0..arms.len() as i32).collect::<Vec<_>>()).switch(arms),
        }
    }

    fn sequences(&mut self, members: &[Member]) -> Expr {
        fn steps_of(code: &Expr) -> &[Expr] {
            if *code.op() == Op::Seq { code.args() } else { std::slice::from_ref(code) }
        }
        let lists: Vec<Steps> = members.iter().map(|&(variant, code)| (variant, steps_of(code))).collect();
        if lists.iter().any(|list| list.1.len() > MOST_STEPS_ALIGNED) {
            return self.by_likeness(members);
        }
        if members[0].1.ty() == Type::Unit {
            return self.aligned(&lists);
        }
        let before: Vec<Steps> = lists.iter().map(|&(variant, steps)| (variant, &steps[..steps.len() - 1])).collect();
        let values: Vec<Member> = lists.iter().map(|&(variant, steps)| (variant, &steps[steps.len() - 1])).collect();
        Expr::seq([self.aligned(&before), self.merged(&values)])
    }

    /// Pairs the largest step with its like in each other list, and then does the same on both sides of it.
    fn aligned(&mut self, lists: &[Steps]) -> Expr {
        let steps = lists.iter().flat_map(|&(variant, steps)| {
            (0..).zip(steps.iter().rev()).map(move |(after, step)| (variant, step, after))
        });
        let Some((variant, anchor, after)) = steps.max_by_key(|&(_, step, _)| step.size()) else { return Expr::unit() };
        let nothing = Expr::unit();
        let (mut earlier, mut middle, mut later) = (Vec::new(), Vec::new(), Vec::new());
        for &(own, steps) in lists {
            let distance =
                |&at: &usize| (steps[at].size().abs_diff(anchor.size()), (steps.len() - 1 - at).abs_diff(after));
            let like =
                (0..steps.len()).filter(|&at| self.is_alike((variant, anchor), (own, &steps[at]))).min_by_key(distance);
            let start = like.unwrap_or(steps.len().saturating_sub(after));
            earlier.push((own, &steps[..start]));
            middle.push((own, like.map_or(&nothing, |at| &steps[at])));
            later.push((own, &steps[start + usize::from(like.is_some())..]));
        }
        ludc_ir::with_stack(|| Expr::seq([self.aligned(&earlier), self.merged(&middle), self.aligned(&later)]))
    }
}

/// A new parameter that says which variant runs.
pub(crate) fn variant_parameter(vars: &mut Vars) -> Var {
    vars.add("variant", Type::Int, Class::Bound)
}
