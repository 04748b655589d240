//! Boolean formulas over the facts of a position. Each is stored once, so equal formulas have equal numbers.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Formula(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// By its index among the game's facts.
    Fact(usize),
    Not(Formula),
    /// The parts keep the order of the rule, so that its instances have one shape.
    All(Vec<Formula>),
    Any(Vec<Formula>),
    /// Just so many of the parts hold.
    Exactly(usize, Vec<Formula>),
}

pub(super) const TRUE: Formula = Formula(0);
pub(super) const FALSE: Formula = Formula(1);

pub(super) struct Formulas {
    nodes: IndexSet<Node, FxBuildHasher>,
    /// How many facts each would have if it were written out.
    sizes: Vec<usize>,
    /// How many parts have been put together, as a measure of the work done.
    pub work: usize,
}

impl Formulas {
    pub fn new() -> Self {
        let nodes = [Node::All(Vec::new()), Node::Any(Vec::new())].into_iter().collect();
        Self { nodes, sizes: vec![0, 0], work: 0 }
    }

    pub fn node(&self, formula: Formula) -> &Node {
        &self.nodes[formula.0]
    }

    pub fn size(&self, formula: Formula) -> usize {
        self.sizes[formula.0]
    }

    fn add(&mut self, node: Node) -> Formula {
        let size = match &node {
            Node::Fact(_) => 1,
            Node::Not(inner) => self.size(*inner),
            Node::All(parts) | Node::Any(parts) | Node::Exactly(_, parts) => {
                parts.iter().fold(0, |sum, &part| self.size(part).saturating_add(sum))
            }
        };
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.sizes.push(size);
        }
        Formula(index)
    }

    pub fn fact(&mut self, index: usize) -> Formula {
        self.add(Node::Fact(index))
    }

    pub fn not(&mut self, formula: Formula) -> Formula {
        match (formula, self.node(formula)) {
            (TRUE, _) => FALSE,
            (FALSE, _) => TRUE,
            (_, &Node::Not(inner)) => inner,
            _ => self.add(Node::Not(formula)),
        }
    }

    pub fn both(&mut self, a: Formula, b: Formula) -> Formula {
        match (a, b) {
            (TRUE, other) | (other, TRUE) => other,
            _ => self.joined(&[a, b], FALSE),
        }
    }

    pub fn any(&mut self, parts: &[Formula]) -> Formula {
        if let &[only] = parts { only } else { self.joined(parts, TRUE) }
    }

    pub fn exactly(&mut self, count: usize, parts: Vec<Formula>) -> Formula {
        self.work += parts.len();
        self.add(Node::Exactly(count, parts))
    }

    /// `decisive` is the part that settles the matter: true for `or`, and false for `and`.
    fn joined(&mut self, parts: &[Formula], decisive: Formula) -> Formula {
        let mut flat: IndexSet<Formula, FxBuildHasher> = IndexSet::default();
        for &part in parts {
            match (self.node(part), decisive) {
                _ if part == decisive => return decisive,
                (Node::All(inner), FALSE) | (Node::Any(inner), TRUE) => flat.extend(inner),
                _ => _ = flat.insert(part),
            }
        }
        self.work += flat.len();
        match Vec::from_iter(flat) {
            only if only.len() == 1 => only[0],
            parts => self.add(if decisive == TRUE { Node::Any(parts) } else { Node::All(parts) }),
        }
    }
}
