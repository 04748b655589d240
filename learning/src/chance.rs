//! Tells whether a game's chance can be written out as throws of its dice.

use ludc_compiler::Rules;
use ludc_ir::{Entry, Expr, Op, Program, Var};

/// The chance in one entry of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chance {
    None,
    /// Each die is rolled at most once, and nothing else is random. So a forced throw decides all of it.
    Dice,
    Other,
}

/// How often a die may be rolled, where two stands for more and for any other chance.
fn rolls(code: &Expr, die: u32) -> usize {
    let each = |parts: &'_ [Expr]| parts.iter().map(|part| rolls(part, die)).collect::<Vec<_>>().into_iter();
    match code.parts() {
        _ if !code.writes().contains(Var::CHANCE) => 0,
        // A draw whose result nobody reads is kept only because it moves the generator on.
        (&Op::Let(var), [value, body]) if matches!(value.op(), Op::Roll(_) | Op::Random) && !body.uses(var) => {
            rolls(body, die)
        }
        (&Op::Roll(rolled), _) => usize::from(rolled == die),
        (Op::Random, _) => 2,
        (Op::If | Op::Switch, [test, cases @ ..]) => rolls(test, die) + each(cases).max().unwrap_or(0),
        (op, parts) => each(parts).sum::<usize>() * if op.is_loop() { 2 } else { 1 },
    }
    .min(2)
}

impl Chance {
    /// `program` has been assembled from the rules.
    pub fn of(rules: &Rules, program: &Program, entry: Entry) -> Self {
        let dice = rules.equipment.dice().count();
        let Some(body) = program.entry(entry).map(|id| &program.functions[id.0].body) else { return Self::None };
        let most = |code: &Expr| (0..dice.max(1) as u32).map(|die| rolls(code, die)).max().unwrap_or(0);
        match most(body) {
            _ if program.callees([body]).iter().any(|id| most(&program.functions[id.0].body) > 0) => Self::Other,
            0 => Self::None,
            1 => Self::Dice,
            _ => Self::Other,
        }
    }
}
