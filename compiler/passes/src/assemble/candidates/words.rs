//! Turns conditions into code that tests 64 of them at once.
//!
//! For each few sites of each input there is a table, which gives the conditions that those sites do not rule out. A
//! word is the intersection of its tables' entries.

use std::collections::BTreeMap;
use std::ops::Range;

use ludc_ir::{Class, Expr, Intrinsic, SiteSet, Table, Var};

use super::formula::{ABSENT, Condition, Input, PRESENT};
use crate::context::Context;

pub(super) const WORD: usize = 64;
/// How many sites index one table. Every word cuts a set at the same places, so the indexes are shared.
const WINDOW: usize = 8;

/// The tables of one word: by the input and the window, the sites that matter.
type Windows = BTreeMap<(usize, usize), Range<usize>>;

fn windows(conditions: &[&Condition]) -> Windows {
    let mut windows = Windows::new();
    for literal in conditions.iter().copied().flatten() {
        let first = literal.site / WINDOW * WINDOW;
        let sites = windows.entry((literal.input, first)).or_insert(first..first);
        sites.end = sites.end.max(literal.site + 1);
    }
    windows
}

/// Builds words over one list of inputs.
pub(super) struct Words<'a> {
    inputs: &'a [Input],
    /// The inputs that have been used, each with its variable.
    names: BTreeMap<usize, Var>,
}

impl<'a> Words<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        Self { inputs, names: BTreeMap::new() }
    }

    fn value(&self, input: usize) -> &'a Expr {
        let (Input::Set(value) | Input::Number(value, _)) = &self.inputs[input];
        value
    }

    /// The instructions that the inputs take, and those that each word takes.
    pub fn cost(&self, cx: &Context, conditions: &[&Condition]) -> (usize, Vec<usize>) {
        let mut used: Vec<usize> = conditions.iter().copied().flatten().map(|literal| literal.input).collect();
        used.sort_unstable();
        used.dedup();
        let inputs = used.into_iter().map(|input| 2 * cx.cost(self.value(input))).sum();
        (inputs, conditions.chunks(WORD).map(|word| 5 * windows(word).len() / 2).collect())
    }

    /// A word with a bit for each of the conditions that holds.
    pub fn word(&mut self, cx: &mut Context, conditions: &[&Condition]) -> Expr {
        let every = u64::MAX >> (WORD - conditions.len());
        // Those that allow this value of one site, or of a number.
        let allowing = |input: usize, site: usize, value: u64| {
            let forbids = |condition: &Condition| {
                condition
                    .iter()
                    .any(|literal| (literal.input, literal.site) == (input, site) && literal.allowed & value == 0)
            };
            conditions.iter().rev().fold(0, |word, condition| word << 1 | u64::from(!forbids(condition)))
        };
        let lookups = windows(conditions).into_iter().map(|((input, _), sites)| {
            let value = self.value(input);
            let name = self.names.entry(input).or_insert_with(|| cx.vars.add("input", value.ty(), Class::Bound)).get();
            let (entries, index): (Vec<u64>, _) = match self.inputs[input] {
                Input::Number(_, bounds) => (
                    (0..=bounds.high - bounds.low).map(|at| allowing(input, 0, 1 << at)).collect(),
                    name.minus(bounds.low),
                ),
                Input::Set(_) => {
                    let with_site = |lower: Vec<u64>, site: usize| {
                        let either = [ABSENT, PRESENT].map(|value| allowing(input, site, value));
                        either.iter().flat_map(|allowed| lower.iter().map(move |entry| entry & allowed)).collect()
                    };
                    (sites.clone().fold(vec![every], with_site), name.field(sites))
                }
            };
            Expr::intrinsic(
                Intrinsic::Word(Table::of_sets("allowed", entries.into_iter().map(SiteSet::of_word))),
                [index],
            )
        });
        lookups.reduce(|a, b| a.bit_and(b)).unwrap_or((every as i64).into())
    }

    /// The code, after the inputs that its words need.
    pub fn with_inputs(self, code: Expr) -> Expr {
        self.names.iter().rev().fold(code, |code, (&input, name)| name.bind(self.value(input), code))
    }
}
