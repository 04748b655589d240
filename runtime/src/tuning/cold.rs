//! Leaves the coldest code of a very large game to the VM, so that the time that Cranelift takes has a bound.
//!
//! The arms and the bodies of loops that ran least often are left out, until the rest is small enough. Machine code calls
//! the VM for such a region. A break out of one becomes a number, which the machine code then acts on:
//!
//! ```text
//! before:  { …; if won { break 'game } }
//! after:   if interpreted { 'left { …; if won { break 'left 1 }; 0 } } == 1 { break 'game }
//! ```

use ludc_ir::{Class, Expr, FunctionId, Op, Program, Type, Var, Vars};

use super::profile::{Place, Profile};

/// Cranelift takes about half a second for so many operations on one word. With more, what never ran is left out.
const COMFORTABLE: usize = 24_000;
/// It takes about as long for so many if it hurries. With more, what seldom ran is left out too.
const MOST_NATIVE: usize = 110_000;
/// The call of the VM is as long as code of this weight.
const LEAST_REGION: usize = 12;

/// Whether the functions could be too large to compile whole.
pub(super) fn may_have_regions(program: &Program, members: &[FunctionId]) -> bool {
    let mut weight = 0;
    members.iter().for_each(|id| {
        program.functions[id.0].body.visit(&mut |part| weight += own_weight(part, program.sites.div_ceil(64)))
    });
    weight > COMFORTABLE
}

/// About how many instructions a node is, without its operands.
fn own_weight(expr: &Expr, set_words: usize) -> usize {
    let works_on_sets = expr.args().first().is_some_and(|first| first.ty() == Type::Sites) || expr.ty() == Type::Sites;
    match expr.parts() {
        (Op::Seq | Op::Let(_) | Op::Block(_), _) | (_, []) => 0,
        _ if works_on_sets => set_words,
        _ => 1,
    }
}

/// Decides which code is too cold to compile.
#[derive(Clone, Copy)]
pub(super) struct Cutoff {
    /// Code that ran fewer times than this is.
    least_runs: u64,
    set_words: usize,
}

impl Cutoff {
    /// The lowest that leaves little enough.
    pub fn of(program: &Program, members: &[FunctionId], profile: &Profile) -> Self {
        let set_words = program.sites.div_ceil(64);
        let fits = |cutoff: &Self| {
            let (mut reached, mut weight) = (vec![members[0]], 0);
            for at in 0.. {
                let Some(&id) = reached.get(at) else { break };
                weight += cutoff.weight(&program.functions[id.0].body, (profile, id), Place::default(), &mut reached);
            }
            weight <= if cutoff.least_runs == 0 { COMFORTABLE } else { MOST_NATIVE }
        };
        let mut cutoffs = std::iter::successors(Some(0), |runs| Some(2 * runs + 1))
            .take(16)
            .map(|least_runs| Self { least_runs, set_words });
        cutoffs.find(fits).unwrap_or(Self { least_runs: u64::MAX, set_words })
    }

    /// The weight of the code that is left to compile. It adds the functions which that calls to `reached`.
    fn weight(
        self,
        expr: &Expr,
        (profile, function): (&Profile, FunctionId),
        place: Place,
        reached: &mut Vec<FunctionId>,
    ) -> usize {
        if let Op::Call(callee) = expr.op()
            && !reached.contains(&callee.id)
        {
            reached.push(callee.id);
        }
        let part = |(at, (part, inner))| match profile.runs_of_part(function, expr, place, at) {
            Some(runs) if self.leaves_out(part, runs) => LEAST_REGION,
            _ => self.weight(part, (profile, function), inner, reached),
        };
        own_weight(expr, self.set_words)
            + expr.with_stack_for(|| place.operands(expr).enumerate().map(part).sum::<usize>())
    }

    pub fn leaves_out(self, code: &Expr, runs: u64) -> bool {
        let is_large =
            code.size() * self.set_words > 4 * LEAST_REGION || (code.uses(Var::ANY_STATE) && code.size() > 1);
        let has_result = matches!(code.ty(), Type::Bool | Type::Int | Type::Sites) && exits(code).next().is_none();
        runs < self.least_runs && is_large && (has_result || (code.ty() == Type::Unit && !breaks_with_number(code)))
    }
}

/// The labels that the code may break to.
fn exits(code: &Expr) -> impl Iterator<Item = Var> {
    code.writes()
        .iter()
        .filter(|var| var.class == Class::Marker && ![Var::MOVES, Var::CHANCE, Var::FAULT].contains(var))
}

/// A constant can be given again outside the region, but a value that it works out cannot.
fn breaks_with_number(code: &Expr) -> bool {
    let is_such = |part: &Expr| matches!(part.parts(), (Op::Break(label), [value]) if !value.is_constant() && code.writes().contains(*label));
    exits(code).next().is_some() && code.mentions(&is_such)
}

/// The code as a region.
pub(super) fn interpreted(vars: &mut Vars, code: &Expr) -> Expr {
    if exits(code).next().is_none() {
        return code.unary(Op::Interpreted).seldom();
    }
    let (left, mut breaks) = (vars.add("left", Type::Unit, Class::Marker), Vec::new());
    let inside = code.rewrite(&mut |part| match *part.op() {
        Op::Break(label) if code.writes().contains(label) => {
            breaks.extend((!breaks.contains(&part)).then(|| part.clone()));
            left.break_with(breaks.iter().take_while(|&known| *known != part).count())
        }
        _ => part,
    });
    let exit = left.block(Expr::seq([inside, breaks.len().into()])).unary(Op::Interpreted);
    exit.switch(breaks.into_iter().chain([Expr::unit()])).seldom()
}
