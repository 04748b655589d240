//! Finds the board in a sheet: gives each fact a site in one of the position's sets.
//!
//! A fact's first arguments are the digits of its site, for as many as fit in a set, and the others choose the set. So
//! `cell(X,Y,red)` on 8×8 is site `8 * X + Y` of the set of red, and one step in any direction is one shift. A counter
//! such as `step(N)` is a set with one member, and to count is to shift it.

use ludc_ir::{Class, SiteSet, Type, Var, Vars};
use rustc_hash::FxHashMap;

use crate::rulesheet::game::{Game, stored_relations};
use crate::rulesheet::ground::{Atom, Grounded};
use crate::rulesheet::terms::Value;

/// A set has at least one word, and is no larger than a board of 19×19 needs.
const FEWEST_SITES: usize = 64;
const MOST_SITES: usize = 384;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bit {
    /// The index of its set.
    pub plane: usize,
    pub site: usize,
    /// Relations whose first arguments take the same values share one. Their facts lie on the same board.
    pub grid: usize,
    /// How many facts its relation has.
    pub weight: usize,
}

pub(super) struct Layout {
    pub sites: usize,
    pub planes: Vec<Var>,
    /// By the index of a fact.
    pub bits: Vec<Bit>,
}

/// For each argument of a relation, the values that it takes, in their natural order.
fn domains(grounded: &Grounded, facts: &[Atom]) -> Vec<Vec<Value>> {
    let domain = |place: usize| {
        let mut values: Vec<Value> = facts.iter().map(|&fact| grounded.args(fact)[place]).collect();
        values.sort_unstable();
        values.dedup();
        values.sort_by(|&a, &b| grounded.terms.compare(a, b));
        values
    };
    (0..grounded.args(facts[0]).len()).map(domain).collect()
}

/// How many sites the first argument would need, then the first two, and so on.
fn extents(domains: &[Vec<Value>]) -> impl Iterator<Item = usize> {
    domains.iter().scan(1_usize, |extent, domain| {
        *extent = extent.saturating_mul(domain.len());
        Some(*extent)
    })
}

impl Layout {
    pub fn new(game: &Game, vars: &mut Vars) -> Self {
        let grounded = game.grounded;
        let relations =
            Vec::from_iter(stored_relations(grounded).into_iter().map(|facts| (facts, domains(grounded, facts))));
        let largest = relations.iter().max_by_key(|(facts, _)| facts.len());
        let board = largest.and_then(|(_, domains)| extents(domains).take(2).filter(|&size| size <= MOST_SITES).last());
        let mut layout = Self { sites: board.unwrap_or(0).max(FEWEST_SITES), planes: Vec::new(), bits: Vec::new() };
        let mut grids: Vec<&[Vec<Value>]> = Vec::new();
        for (facts, domains) in &relations {
            let digits = extents(domains).take_while(|&size| size <= layout.sites).count().max(1).min(domains.len());
            let own = &domains[..digits.min(2)];
            let grid = grids.iter().position(|&known| known == own).unwrap_or(grids.len());
            grids.push(own);
            let ranks: Vec<FxHashMap<Value, usize>> =
                domains[..digits].iter().map(|domain| domain.iter().copied().zip(0..).collect()).collect();
            let mut planes = FxHashMap::default();
            for &fact in *facts {
                let (place, rest) = grounded.args(fact).split_at(digits);
                let mut digits = Vec::from_iter(place.iter().zip(&ranks));
                // The second counts fastest, so that sites, and with them actions, come in the order of their terms.
                digits[..place.len().min(2)].reverse();
                let number = digits.into_iter().rfold(0, |number, (value, ranks)| number * ranks.len() + ranks[value]);
                let plane = *planes.entry((rest, number / layout.sites)).or_insert_with(|| {
                    let name = grounded.terms.name(grounded.atoms.value(fact));
                    let words = std::iter::once(name).chain(rest.iter().map(|&value| grounded.terms.name(value)));
                    let name =
                        Vec::from_iter(words).join("_").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
                    layout.planes.push(vars.add(format!("facts_{name}"), Type::Sites, Class::State));
                    layout.planes.len() - 1
                });
                layout.bits.push(Bit { plane, site: number % layout.sites, grid, weight: facts.len() });
            }
        }
        layout
    }

    /// By plane, the sites of some facts.
    pub fn sets_of(&self, facts: impl Iterator<Item = usize>) -> Vec<SiteSet> {
        let mut sets = vec![SiteSet::default(); self.planes.len()];
        facts.for_each(|fact| sets[self.bits[fact].plane].insert(self.bits[fact].site));
        sets
    }
}
