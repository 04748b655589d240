//! Turns formulas into code, many at once where they are one formula moved about the board.
//!
//! ```text
//! before:  red(0) & ~taken(9)     red(1) & ~taken(10)     red(2) & ~taken(11)
//! after:   {0, 1, 2} & red - shift(taken, -9)
//! ```
//!
//! A formula's *shape* has each fact's distance from an *anchor* in the place of its site. The set of a shape holds an
//! anchor just when that anchor's formula is true.

use indexmap::IndexMap;
use ludc_ir::{Callee, Expr, Function, FunctionId, Op, SiteSet, Source};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::formulas::{Formula, Formulas, Node};
use super::layout::{Bit, Layout};

/// A part with more facts is about the whole board, and is the same wherever the anchor is.
const LARGEST_MOVED: usize = 40;
/// Fewer formulas of one shape are quicker one by one.
const FEWEST_TOGETHER: usize = 2;
/// A larger formula becomes a function, because it may be used many times.
const LARGEST_COPIED: usize = 200;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Moved {
        plane: usize,
        distance: i32,
    },
    /// The same for every anchor.
    Fixed(Formula),
    Not(Box<Shape>),
    All(Vec<Shape>),
    Any(Vec<Shape>),
}

pub(super) struct Shaper<'a> {
    layout: &'a Layout,
    pub functions: Vec<Function>,
    known: FxHashMap<Formula, Expr>,
}

impl<'a> Shaper<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, functions: Vec::new(), known: FxHashMap::default() }
    }

    /// The formula's first fact of the largest relation, which is most likely the board.
    pub fn anchor(&self, formulas: &Formulas, formula: Formula) -> Option<Bit> {
        match formulas.node(formula) {
            Node::Fact(fact) => Some(self.layout.bits[*fact]),
            Node::Not(inner) => self.anchor(formulas, *inner),
            Node::Exactly(..) => None,
            Node::All(parts) | Node::Any(parts) => {
                let moved = parts.iter().filter(|&&part| formulas.size(part) <= LARGEST_MOVED);
                moved.filter_map(|&part| self.anchor(formulas, part)).min_by_key(|bit| std::cmp::Reverse(bit.weight))
            }
        }
    }

    pub fn shape(&self, formulas: &Formulas, formula: Formula, anchor: Bit) -> Shape {
        let of_part = |&part: &Formula| match formulas.size(part) {
            ..=LARGEST_MOVED => self.shape(formulas, part, anchor),
            _ => Shape::Fixed(part),
        };
        let shape = match formulas.node(formula) {
            Node::Fact(fact) if self.layout.bits[*fact].grid == anchor.grid => {
                let Bit { plane, site, .. } = self.layout.bits[*fact];
                Shape::Moved { plane, distance: site as i32 - anchor.site as i32 }
            }
            Node::Fact(_) | Node::Exactly(..) => Shape::Fixed(formula),
            Node::Not(inner) => Shape::Not(Box::new(of_part(inner))),
            Node::All(parts) => Shape::All(parts.iter().map(of_part).collect()),
            Node::Any(parts) => Shape::Any(parts.iter().map(of_part).collect()),
        };
        let parts = match &shape {
            Shape::Moved { .. } | Shape::Fixed(_) => return shape,
            Shape::Not(inner) => std::slice::from_ref(&**inner),
            Shape::All(parts) | Shape::Any(parts) => parts,
        };
        if parts.iter().all(|part| matches!(part, Shape::Fixed(_))) { Shape::Fixed(formula) } else { shape }
    }

    /// Those of `anchors` for which the shape holds.
    pub fn anchors_where(&mut self, formulas: &Formulas, shape: &Shape, anchors: Expr) -> Expr {
        match shape {
            Shape::Moved { plane, distance } => anchors.intersect(self.layout.planes[*plane].get().shifted(-distance)),
            Shape::Fixed(formula) => self.test(formulas, *formula).choose(anchors, Expr::no_sites()),
            Shape::All(parts) => parts.iter().fold(anchors, |left, part| self.anchors_where(formulas, part, left)),
            Shape::Not(inner) => anchors.without(self.unmasked(formulas, inner)),
            Shape::Any(_) => anchors.intersect(self.unmasked(formulas, shape)),
        }
    }

    /// A set that is right at each anchor, and may hold anything elsewhere.
    fn unmasked(&mut self, formulas: &Formulas, shape: &Shape) -> Expr {
        match shape {
            Shape::Moved { plane, distance } => self.layout.planes[*plane].get().shifted(-distance),
            Shape::Any(parts) => Expr::union_of(Vec::from_iter(parts.iter().map(|part| self.unmasked(formulas, part)))),
            _ => self.anchors_where(formulas, shape, SiteSet::first(self.layout.sites).into()),
        }
    }

    /// The set of the sites of those facts whose formulas hold. The facts are all of one plane.
    pub fn sites_where(&mut self, formulas: &Formulas, facts: &[(Bit, Formula)]) -> Expr {
        let mut groups: IndexMap<Shape, (SiteSet, Formula), FxBuildHasher> = IndexMap::default();
        for &(bit, formula) in facts {
            // A condition that several facts share is worked out once, even if it is on their board.
            let is_shared = facts.iter().filter(|other| other.1 == formula).nth(1).is_some();
            let shape = if is_shared { Shape::Fixed(formula) } else { self.shape(formulas, formula, bit) };
            groups.entry(shape).or_insert((SiteSet::default(), formula)).0.insert(bit.site);
        }
        let sets = groups.into_iter().map(|(shape, (sites, first))| match sites.len() {
            ..FEWEST_TOGETHER => self.test(formulas, first).choose(sites, Expr::no_sites()),
            _ => self.anchors_where(formulas, &shape, sites.into()),
        });
        Expr::union_of(Vec::from_iter(sets))
    }

    /// Whether a formula holds.
    pub fn test(&mut self, formulas: &Formulas, formula: Formula) -> Expr {
        if let Some(known) = self.known.get(&formula) {
            return known.clone();
        }
        let code = ludc_ir::with_stack(|| match formulas.node(formula) {
            Node::Fact(fact) => {
                let Bit { plane, site, .. } = self.layout.bits[*fact];
                self.layout.planes[plane].get().contains(site)
            }
            Node::Not(inner) => self.test(formulas, *inner).negated(),
            Node::All(parts) => Expr::all_of(self.tests(formulas, parts, true)),
            Node::Any(parts) => Expr::any_of(self.tests(formulas, parts, false)),
            Node::Exactly(count, parts) => self.count(formulas, parts).equals(*count),
        });
        let code = if code.size() > LARGEST_COPIED { self.outlined(code) } else { code };
        self.known.insert(formula, code.clone());
        code
    }

    /// The anchors of each shape among some formulas, with the first that has it. No anchor stands for two.
    fn groups(&self, formulas: &Formulas, parts: &[Formula]) -> Vec<(Shape, (SiteSet, Formula))> {
        let mut groups: IndexMap<(Shape, usize), (SiteSet, Formula), FxBuildHasher> = IndexMap::default();
        let mut repeats: FxHashMap<Formula, usize> = FxHashMap::default();
        for &part in parts {
            let anchor = self.anchor(formulas, part);
            let shape = anchor.map_or(Shape::Fixed(part), |anchor| self.shape(formulas, part, anchor));
            let repeat = *repeats.entry(part).and_modify(|count| *count += 1).or_default();
            let anchors = &mut groups.entry((shape, repeat)).or_insert((SiteSet::default(), part)).0;
            anchors.insert(anchor.map_or(0, |anchor| anchor.site));
        }
        groups.into_iter().map(|((shape, _), group)| (shape, group)).collect()
    }

    /// How many of some formulas hold.
    fn count(&mut self, formulas: &Formulas, parts: &[Formula]) -> Expr {
        let counts = self.groups(formulas, parts).into_iter().map(|(shape, (anchors, first))| match anchors.len() {
            ..FEWEST_TOGETHER => self.test(formulas, first).to_int(),
            _ => self.anchors_where(formulas, &shape, anchors.into()).count(),
        });
        Expr::sum_of(Vec::from_iter(counts))
    }

    /// A test for each shape among the parts: whether it holds at all its anchors, or else at any.
    fn tests(&mut self, formulas: &Formulas, parts: &[Formula], needs_all: bool) -> Vec<Expr> {
        let groups = self.groups(formulas, parts);
        let tests = groups.into_iter().map(|(shape, (anchors, first))| match (anchors.len(), needs_all) {
            (..FEWEST_TOGETHER, _) => self.test(formulas, first),
            (_, true) => self.anchors_where(formulas, &Shape::Not(Box::new(shape)), anchors.into()).any().negated(),
            (_, false) => self.anchors_where(formulas, &shape, anchors.into()).any(),
        });
        tests.collect()
    }

    fn outlined(&mut self, body: Expr) -> Expr {
        let call = Expr::new(Op::Call(Callee::new(FunctionId(self.functions.len()), &body)), []);
        let name = "condition".to_owned();
        self.functions.push(Function { name, entry: None, params: Vec::new(), body, source: Source::default() });
        call
    }
}
