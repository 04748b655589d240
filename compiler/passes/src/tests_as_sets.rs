//! Turns a question about one site, such as "is its owner the first player?", into a test of a set.
//!
//! Rules are written site by site, and only a test of a set can be answered for all the sites at once. Once nothing
//! reads the array, `dead_state` drops it too.
//!
//! ```text
//! before:  owner[what[to]] == 1        what[to] == 0
//! after:   owned[1] has to             not (occupied has to)
//! ```
//!
//! An array of very few values is read from its sets wherever it is read.
//!
//! This is sound because of the program's [`Index`]es, by which the front end promises that those sets and the array
//! agree. Later passes may stop keeping the sets up, so this one comes first and then takes the promises away.

use ludc_ir::{Binary, Expr, Index, Op};
use rustc_hash::FxHashMap;

use crate::optimiser::Optimiser;

/// With so few values besides zero, asking each one's set is cheaper than keeping an array by site.
const FEW_VALUES: usize = 2;
/// The most nodes of a site that is worked out again for each of those sets.
const LARGEST_REPEATED: usize = 3;

pub(crate) fn run(optimiser: &mut Optimiser) {
    let indexes = std::mem::take(&mut optimiser.program.indexes);
    let mut rewriter = Rewriter { indexes: &indexes, done: FxHashMap::default() };
    optimiser.program.rewrite(|_, body| rewriter.rewrite(body));
    optimiser.program.update_faults_of_calls();
}

/// The pass, on one expression.
pub fn tests_as_sets(indexes: &[Index], expr: &Expr) -> Expr {
    Rewriter { indexes, done: FxHashMap::default() }.rewrite(expr)
}

struct Rewriter<'a> {
    indexes: &'a [Index],
    /// One consequence may stand in hundreds of moves, so large code is rewritten once and stays shared.
    done: FxHashMap<Expr, Expr>,
}

impl<'a> Rewriter<'a> {
    fn rewrite(&mut self, expr: &Expr) -> Expr {
        if !self.indexes.iter().any(|index| expr.uses(index.array)) {
            return expr.clone();
        }
        if let Some(known) = self.done.get(expr) {
            return known.clone();
        }
        let rewritten = self.comparison(expr).unwrap_or_else(|| {
            let expr = expr.map(|operand| self.rewrite(operand));
            self.read_from_sets(&expr).unwrap_or(expr)
        });
        self.done.insert(expr.clone(), rewritten.clone());
        rewritten
    }

    /// The index and the site, if this reads the value of a site.
    fn reading<'e>(&self, expr: &'e Expr) -> Option<(&'a Index, &'e Expr)> {
        let (table, element) = match expr.parts() {
            (Op::Lookup(table), [element]) => (Some(table), element),
            _ => (None, expr),
        };
        let (&Op::Load(array), [site]) = element.parts() else { return None };
        Some((self.indexes.iter().find(|index| index.array == array && index.table.as_ref() == table)?, site))
    }

    /// `value == constant` and `value != constant`, either way round.
    fn comparison(&mut self, expr: &Expr) -> Option<Expr> {
        let (Op::Binary(test @ (Binary::Eq | Binary::Ne)), [left, right]) = expr.parts() else { return None };
        let is_equal = self.has_value(left, right).or_else(|| self.has_value(right, left))?;
        Some(if *test == Binary::Eq { is_equal } else { is_equal.negated() })
    }

    fn has_value(&mut self, read: &Expr, value: &Expr) -> Option<Expr> {
        let (value, (index, site)) = (value.as_int()?, self.reading(read)?);
        let site = self.rewrite(site);
        if value == 0 {
            return Some(index.nonzero.contains(site).negated());
        }
        let sites = usize::try_from(value - 1).ok().and_then(|at| index.sets.get(at));
        Some(sites.cloned().unwrap_or_else(Expr::no_sites).contains(site))
    }

    /// `what[to]` as `if first has to { 1 } else if second has to { 2 } else { 0 }`.
    fn read_from_sets(&self, expr: &Expr) -> Option<Expr> {
        let (index, site) = self.reading(expr).filter(|(index, _)| index.table.is_none())?;
        if index.sets.len() > FEW_VALUES || site.size() > LARGEST_REPEATED || !site.is_pure() {
            return None;
        }
        let sets = index.sets.iter().enumerate().rev();
        Some(sets.fold(0.into(), |other: Expr, (at, sites)| sites.contains(site).choose(at + 1, other)))
    }
}
