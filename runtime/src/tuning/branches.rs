//! Decides, from the profile, what becomes of each branch.
//!
//! In a random game most tests of the board cannot be predicted, and a wrong guess costs as much as dozens of
//! instructions. So each piece of code is costed over the whole sample, with its branches and [without](super::predication),
//! inner pieces first, and the cheaper form is kept.

use ludc_ir::{Expr, FunctionId, Op, Program};

use super::cold::{Cutoff, interpreted};
use super::predication::{Predicator, own_cost};
use super::profile::{Outcomes, Place, Profile};

/// The instructions that could have run in the time of one mispredicted branch.
const MISS: u64 = 36;
/// An arm is cold if it is taken less than once in so many times.
const COLD: u64 = 40;
/// Longer code is never worth running in vain.
const LONGEST: u64 = 400;

pub(super) fn shape(program: &mut Program, function: FunctionId, profile: &Profile, cutoff: Cutoff) {
    let (predicator, set_words) =
        (Predicator { vars: &mut program.vars, sites: program.sites }, program.sites.div_ceil(64) as u64);
    let body = &mut program.functions[function.0].body;
    *body = Shaper { predicator, profile, function, cutoff, set_words }.code(body, Place::default(), 0).code;
}

struct Shaped {
    code: Expr,
    /// Its instructions over the whole sample, misses included. It is only exact if it could do without branches.
    cost: u64,
    /// The instructions of one run with no branch, if that can be.
    straight: Option<u64>,
}

struct Shaper<'a> {
    predicator: Predicator<'a>,
    profile: &'a Profile,
    function: FunctionId,
    cutoff: Cutoff,
    set_words: u64,
}

impl Shaper<'_> {
    /// `runs` is how often the code ran.
    fn code(&mut self, expr: &Expr, place: Place, runs: u64) -> Shaped {
        expr.with_stack_for(|| match expr.op() {
            Op::If | Op::Switch | Op::And | Op::Or => self.branch(expr, place),
            _ => {
                let part = |(at, (part, inner))| match self.profile.runs_of_part(self.function, expr, place, at) {
                    Some(runs) => self.part(part, inner, runs),
                    None => self.code(part, inner, runs),
                };
                let parts = place.operands(expr).enumerate().map(part).collect();
                self.joined(expr, parts, runs * own_cost(expr, self.set_words).unwrap_or(0))
            }
        })
    }

    /// An arm, or the body of a loop.
    fn part(&mut self, code: &Expr, place: Place, runs: u64) -> Shaped {
        if self.cutoff.leaves_out(code, runs) {
            return Shaped { code: interpreted(self.predicator.vars, code), cost: 0, straight: None };
        }
        self.code(code, place, runs)
    }

    fn branch(&mut self, expr: &Expr, place: Place) -> Shaped {
        let outcomes = self.profile.at(self.function, place);
        let (runs, mut operands) = (outcomes.runs(), place.operands(expr));
        let (first, first_place) = operands.next().expect("a branch has a test");
        let mut parts = vec![self.test(first, first_place, outcomes)];
        for (at, (arm, inner)) in (1..).zip(operands) {
            let taken = self.profile.runs_of_part(self.function, expr, place, at).unwrap_or(0);
            let mut arm = self.part(arm, inner, taken);
            arm.code = with_hint(&arm.code, taken, runs);
            parts.push(arm);
        }
        let branching = self.joined(expr, parts, 0);
        self.cheaper(expr, branching, runs, 0)
    }

    /// A test with the jumps on its outcome.
    fn test(&mut self, test: &Expr, place: Place, outcomes: &Outcomes) -> Shaped {
        let runs = outcomes.runs();
        let jump = runs + MISS * outcomes.misses();
        let alike = |counts: [u64; 2]| Outcomes { counts: counts.into(), surprise: outcomes.surprise };
        let operands: Vec<_> = place.operands(test).collect();
        match (test.op(), &operands[..], &outcomes.counts[..]) {
            (Op::Not, &[(inner, place)], &[fails, holds]) => {
                let inner = self.test(inner, place, &alike([holds, fails]));
                self.joined(test, vec![inner], 0)
            }
            (op @ (Op::And | Op::Or), &[(a, a_place), (b, b_place)], &[fails, holds]) => {
                let first = self.profile.at(self.function, place);
                let second = match op {
                    Op::And => [fails.saturating_sub(first.counts[0]), holds],
                    _ => [fails, holds.saturating_sub(first.counts[1])],
                };
                let second = match alike(second) {
                    second if self.cutoff.leaves_out(b, second.runs()) => self.part(b, b_place, second.runs()),
                    second => self.test(b, b_place, &second),
                };
                let parts = vec![self.test(a, a_place, first), second];
                let one_by_one = self.joined(test, parts, 0);
                self.cheaper(test, one_by_one, runs, jump)
            }
            _ => {
                let value = self.code(test, place, runs);
                Shaped { cost: value.cost + jump, ..value }
            }
        }
    }

    /// The operation on its shaped operands. `cost` is its own.
    fn joined(&self, expr: &Expr, parts: Vec<Shaped>, cost: u64) -> Shaped {
        let straight = own_cost(expr, self.set_words)
            .and_then(|own| parts.iter().try_fold(own, |sum, part| Some(sum + part.straight?)))
            .filter(|&straight| straight <= LONGEST);
        let cost = cost + parts.iter().map(|part| part.cost).sum::<u64>();
        Shaped { code: expr.with_args(parts.into_iter().map(|part| part.code)), cost, straight }
    }

    /// `jump` is the cost of the one branch that stays in any case.
    fn cheaper(&mut self, original: &Expr, branching: Shaped, runs: u64, jump: u64) -> Shaped {
        match branching.straight.map(|straight| runs * straight + jump) {
            Some(cost) if cost < branching.cost => {
                let code = self.predicator.straight(original);
                Shaped { code, cost, ..branching }
            }
            _ => branching,
        }
    }
}

/// The arm with a hint that it seldom runs, if so, and without one that has proved wrong.
fn with_hint(arm: &Expr, taken: u64, runs: u64) -> Expr {
    match arm.parts() {
        (Op::Seq, [hint, rest @ ..]) if *hint.op() == Op::Seldom => {
            if 3 * taken > runs {
                Expr::seq(rest.to_vec())
            } else {
                arm.clone()
            }
        }
        _ if COLD * (taken + 1) < runs && arm.size() > 1 => arm.seldom(),
        _ => arm.clone(),
    }
}
