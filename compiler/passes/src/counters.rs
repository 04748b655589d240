//! Finds the counters whose exact value the rules cannot tell, such as the count of moves.
//!
//! If `moves` is read only by `1 < moves` and `10000 <= moves`, then in the next 500 plies every value from 2 up plays
//! alike. A solver can take two positions that differ only in such values for one.

use ludc_ir::{Binary, Class, Expr, Op, Program, Turn, Type, Var, VarSet};

use crate::play_rules::PlayRules;

/// A variable of the position that the rules only raise, set to constants, and compare with constants.
pub struct Counter {
    pub var: Var,
    /// The most that it rises in one ply.
    step: i64,
    highest_reset: i64,
    thresholds: Vec<i64>,
}

impl Counter {
    /// All the values from this one up play alike for so many plies after a position in which it is `now`.
    pub fn ceiling(&self, now: i64, plies: u16) -> i64 {
        let highest = now.max(self.highest_reset) + self.step * i64::from(plies);
        let within_reach = self.thresholds.iter().filter(|&&threshold| threshold <= highest);
        within_reach.max().map_or(i64::MIN, |threshold| threshold + 1)
    }

    /// Takes note of how some code uses it, and gives the most that it raises it. There is none for any other use.
    fn rise_in(&mut self, code: &Expr) -> Option<i64> {
        if !code.uses(self.var) && !code.writes().contains(self.var) {
            return Some(0);
        }
        let constant_beside = |operands: &[Expr]| match operands {
            [it, constant] | [constant, it] if it.as_var() == Some(self.var) => constant.as_int(),
            _ => None,
        };
        match code.parts() {
            (Op::Binary(test), operands) if test.is_comparison() && constant_beside(operands).is_some() => {
                self.thresholds.extend(constant_beside(operands));
                Some(0)
            }
            (&Op::Set(var), [value]) if var == self.var => match value.parts() {
                (Op::Binary(Binary::Add), operands) => {
                    constant_beside(operands).filter(|step| (0..1 << 16).contains(step))
                }
                _ => {
                    self.highest_reset = self.highest_reset.max(value.as_int()?);
                    Some(0)
                }
            },
            (Op::Assume(..), _) => Some(0),
            (op, _) if op.var() == Some(self.var) => None,
            (Op::If | Op::Switch, [test, branches @ ..]) => Some(self.rise_in(test)? + self.most_rise_in(branches)?),
            (op, operands) => {
                let rise = operands.iter().map(|operand| self.rise_in(operand)).sum::<Option<i64>>()?;
                (rise == 0 || !op.is_loop()).then_some(rise)
            }
        }
    }

    fn most_rise_in<'a>(&mut self, choices: impl IntoIterator<Item = &'a Expr>) -> Option<i64> {
        choices.into_iter().try_fold(0, |most, code| Some(most.max(self.rise_in(code)?)))
    }
}

/// `turns` are those that `program` was assembled from.
pub fn counters(program: &Program, turns: &[Turn]) -> Vec<Counter> {
    let rules = PlayRules::of(program, turns);
    let written: VarSet = rules.bodies().flat_map(|body| body.writes().iter()).collect();
    let counter = |var: Var| {
        let mut counter = Counter { var, step: 0, highest_reset: i64::MIN, thresholds: Vec::new() };
        // A function that looks ahead could raise it any number of times before it compares it.
        let mut functions = rules.functions.iter().map(|id| &program.functions[id.0].body);
        functions.all(|body| !body.mentions(&|part| *part.op() == Op::Set(var))).then_some(())?;
        counter.most_rise_in(rules.bodies())?;
        let effects = || turns.iter().flat_map(|turn| &turn.effects);
        counter.step = counter.most_rise_in(turns.iter().map(|turn| &turn.moves))?
            + counter.most_rise_in(effects().map(|effect| &effect.guard))?
            + counter.most_rise_in(effects().map(|effect| &effect.body))?
            + counter.most_rise_in(turns.iter().map(|turn| &turn.finish))?;
        Some(counter)
    };
    let candidates = written.iter().filter(|var| var.class == Class::State && var.ty == Type::Int);
    ludc_ir::with_stack_for_levels(rules.depth(), || candidates.filter_map(counter).collect())
}
