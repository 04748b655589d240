//! Shortens set algebra by its truth table: `(all - occupied) | (occupied - own)` is `all - own`.

use ludc_ir::{Expr, Law, Op, SiteSet};

use crate::truth::Truth;

/// For each operand, the rows of the table in which a site is in it.
const COLUMNS: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

pub(super) fn shorten(sites: &Expr, all: &SiteSet, laws: &[Law]) -> Option<Expr> {
    let mut table = Table { operands: Vec::new(), all, operations: 0 };
    let holds = table.rows(sites).filter(|_| sites.is_inert())?;
    let possible = table.possible(laws);
    let shorter = table.express(holds & possible, !holds & possible)?.alone(all);
    (shorter.size() < sites.size()).then_some(shorter)
}

struct Table<'a> {
    operands: Vec<&'a Expr>,
    all: &'a SiteSet,
    operations: usize,
}

impl<'a> Table<'a> {
    /// The rows in which a site is in the set.
    fn rows(&mut self, sites: &'a Expr) -> Option<u64> {
        self.operations += 1;
        Some(match sites.parts() {
            _ if self.operations > 32 => return None,
            (Op::Union, [a, b]) => self.rows(a)? | self.rows(b)?,
            (Op::Intersect, [a, b]) => self.rows(a)? & self.rows(b)?,
            (Op::Without, [a, b]) => self.rows(a)? & !self.rows(b)?,
            (Op::Sites(sites), _) if sites == self.all => u64::MAX,
            // It may hold numbers that are no site, and is only masked by the way that it is used.
            (Op::Shift(_) | Op::If | Op::Select | Op::Let(_), _)
                if sites.mentions(&|part| matches!(part.op(), Op::Shift(_))) =>
            {
                return None;
            }
            _ => {
                if !self.operands.contains(&sites) {
                    self.operands.push(sites);
                }
                *COLUMNS.get(self.operands.iter().position(|&known| known == sites)?)?
            }
        })
    }

    fn possible(&self, laws: &[Law]) -> u64 {
        let column = |set: &Expr, is_member: bool| {
            let at = self.operands.iter().position(|&known| known == set)?;
            Some(if is_member { COLUMNS[at] } else { !COLUMNS[at] })
        };
        let mut possible = u64::MAX;
        for (law, premise) in laws.iter().filter_map(|law| Some((law, column(&law.sites, law.is_member)?))) {
            law.sets
                .iter()
                .filter_map(|(set, is_member)| column(set, *is_member))
                .for_each(|holds| possible &= !premise | holds);
        }
        possible
    }

    /// A set that holds the rows `inside` and none of the rows `outside`, if one names each operand at most once.
    fn express(&self, inside: u64, outside: u64) -> Option<Truth> {
        if inside == 0 || outside == 0 {
            let nothing = Truth::inside(Expr::no_sites());
            return Some(if inside == 0 { nothing } else { nothing.negated() });
        }
        // Each step settles as many rows as one operand can. Those that change least come last, to be hoisted.
        let operands = self.operands.iter().zip(COLUMNS).map(|(&operand, column)| (Truth::inside(operand), column));
        let steps = operands
            .flat_map(|(truth, column)| [(truth.clone().negated(), !column), (truth, column)])
            .filter_map(|(truth, column)| match (inside & !column == 0, outside & column == 0) {
                (true, _) => Some((truth, true, outside & !column)),
                (_, true) => Some((truth, false, inside & column)),
                _ => None,
            });
        let share = |&(_, is_needed, settled): &(Truth, bool, u64)| {
            64 * settled.count_ones() / if is_needed { outside } else { inside }.count_ones()
        };
        let (truth, is_needed, settled) = steps.filter(|step| step.2 != 0).rev().max_by_key(share)?;
        Some(if is_needed {
            truth.and(self.express(inside, outside & !settled)?)
        } else {
            truth.or(self.express(inside & !settled, outside)?)
        })
    }
}
