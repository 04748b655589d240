//! Numbers the permuted rules by hash-consing, so that equal rules get equal numbers.
//!
//! Code counts as equal whatever its local variables are called, in whatever order it lists moves, and whichever way round
//! it writes `a | b` and the like.

use ludc_ir::{Binary, Op, Type, Var};
use rustc_hash::FxHashMap;

use super::images::Permutation;
use super::sorts::{Sorted, SortedTurn, Term};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Shape(usize);

/// An operation, the place in scope of the variable that it names, and its operands.
type Node = (Op, Option<usize>, Vec<Shape>);

#[derive(Default)]
pub(super) struct Interner(FxHashMap<Node, Shape>);

impl Interner {
    fn shape(&mut self, node: Node) -> Shape {
        let next = Shape(self.0.len());
        *self.0.entry(node).or_insert(next)
    }
}

pub(super) struct Shaper<'a> {
    sorted: &'a Sorted,
    permutation: &'a Permutation,
    interner: &'a mut Interner,
    /// Those of the turn in hand. A move is known by what its effect does, so two effects may change places.
    effects: Vec<Shape>,
    /// Whether a move is known by the number of its effect too.
    numbers_effects: bool,
    scope: Vec<Var>,
    /// Tables are costly to permute, and many nodes share one.
    images: FxHashMap<(Op, [bool; 2]), Op>,
}

impl<'a> Shaper<'a> {
    pub fn new(sorted: &'a Sorted, permutation: &'a Permutation, interner: &'a mut Interner) -> Self {
        Self {
            sorted,
            permutation,
            interner,
            effects: Vec::new(),
            numbers_effects: false,
            scope: Vec::new(),
            images: FxHashMap::default(),
        }
    }

    pub fn numbering_effects(self, numbers_effects: bool) -> Self {
        Self { numbers_effects, ..self }
    }

    pub fn rules(&mut self) -> Vec<Shape> {
        let sorted = self.sorted;
        let mut shapes: Vec<Shape> = sorted.turns.iter().flat_map(|turn| self.turn(turn)).collect();
        shapes.extend(sorted.others.iter().map(|term| self.term(term)));
        shapes
    }

    fn turn(&mut self, turn: &SortedTurn) -> [Shape; 3] {
        self.effects.clear();
        for (number, effect) in (0..).zip(&turn.effects) {
            self.scope.clone_from(&effect.arguments);
            let parts = effect.parts.iter().map(|part| self.term(part)).collect();
            let shape = self.node(Op::Emit(if self.numbers_effects { number } else { 0 }), parts);
            self.effects.push(shape);
        }
        self.scope.clear();
        [self.effects[0], self.term(&turn.moves), self.term(&turn.finish)]
    }

    fn node(&mut self, op: Op, operands: Vec<Shape>) -> Shape {
        self.interner.shape((op, None, operands))
    }

    fn term(&mut self, term: &Term) -> Shape {
        match (term.expr.op(), &term.args[..]) {
            (_, [site]) if !term.cases.is_empty() => self.cases(site, &term.cases),
            (Op::Within(_), [value]) => self.term(value),
            (Op::Assume(..) | Op::Seldom, _) => self.node(Op::Unit, Vec::new()),
            (Op::Seq, statements) => self.sequence(statements),
            (&Op::Emit(effect), arguments) => self.moves(Op::Emit(0), effect, arguments.iter()),
            (&Op::EmitAll { effect, moving }, [sites, arguments @ ..]) => {
                let fixed = arguments.iter().enumerate().filter(|(at, _)| moving >> at & 1 == 0).map(|it| it.1);
                self.moves(Op::EmitAll { effect: 0, moving }, effect, [sites].into_iter().chain(fixed))
            }
            (&Op::Binary(order @ (Binary::Lt | Binary::Le)), [a, b]) if [a, b].iter().any(|it| self.is_site(it)) => {
                let constant = a.expr.as_int().or(b.expr.as_int()).expect("two sites have no order");
                let is_counted_below = (order == Binary::Le) != a.expr.is_constant();
                let below = self.permutation.sites_below(constant + i64::from(is_counted_below));
                let operands = vec![self.term(a), self.term(b), self.node(Op::Sites(below), Vec::new())];
                self.node(Op::Binary(order), operands)
            }
            (op, _) if commutes(op) && term.expr.is_pure() => {
                let mut operands = Vec::new();
                self.gather(term, &mut operands);
                operands.sort();
                self.node(op.clone(), operands)
            }
            _ => self.plain(term),
        }
    }

    fn cases(&mut self, site: &Term, cases: &[(i64, Term)]) -> Shape {
        let mut cases: Vec<_> =
            cases.iter().map(|(value, case)| (self.permutation.number(*value), self.term(case))).collect();
        cases.sort();
        let mut operands = vec![self.term(site)];
        operands.extend(cases.into_iter().map(|(value, case)| self.node(Op::Int(value), vec![case])));
        self.node(Op::Switch, operands)
    }

    fn is_site(&self, term: &Term) -> bool {
        self.sorted.is_site(term.sort)
    }

    fn moves<'t>(&mut self, op: Op, effect: u32, operands: impl Iterator<Item = &'t Term>) -> Shape {
        let mut operands: Vec<Shape> = operands.map(|operand| self.term(operand)).collect();
        operands.push(self.effects[effect as usize]);
        self.node(op, operands)
    }

    fn sequence(&mut self, statements: &[Term]) -> Shape {
        let lists_moves = |it: &Term| it.expr.writes().iter().eq([Var::MOVES]);
        let mut shapes = Vec::new();
        for run in statements.chunk_by(|a, b| lists_moves(a) && lists_moves(b)) {
            let start = shapes.len();
            shapes.extend(run.iter().map(|statement| self.term(statement)));
            shapes[start..].sort();
        }
        self.node(Op::Seq, shapes)
    }

    /// The operands of a chain such as `a | (b | c)`.
    fn gather(&mut self, term: &Term, operands: &mut Vec<Shape>) {
        let op = term.expr.op();
        for operand in &term.args {
            if operand.expr.op() == op
                && operand.cases.is_empty()
                && !matches!(op, Op::Binary(binary) if binary.is_comparison())
            {
                self.gather(operand, operands);
            } else {
                operands.push(self.term(operand));
            }
        }
    }

    fn plain(&mut self, term: &Term) -> Shape {
        let (op, depth) = (self.image(term), self.scope.len());
        let mut operands = Vec::new();
        for (at, operand) in term.args.iter().enumerate() {
            self.scope.extend(op.binder().filter(|_| at + 1 == term.args.len()));
            operands.push(self.term(operand));
        }
        // Arrays of two lengths differ, so an array keeps its name.
        let is_renamed = |var: &Var| !matches!(var.ty, Type::Array | Type::SitesArray);
        let place = op.var().filter(is_renamed).and_then(|var| self.scope.iter().rposition(|&bound| bound == var));
        self.scope.truncate(depth);
        self.interner.shape((if place.is_some() { op.with_var(|_| Var::ANY_STATE) } else { op }, place, operands))
    }

    /// The operation, with the permutation applied to its constant or its table.
    fn image(&mut self, term: &Term) -> Op {
        let (op, permutation) = (term.expr.op(), self.permutation);
        let sorts @ [takes_site, gives_site] =
            [term.args.first().is_some_and(|it| self.is_site(it)), self.is_site(term)];
        let image = || match op {
            Op::Int(site) if gives_site => Op::Int(permutation.number(*site)),
            Op::Sites(sites) => Op::Sites(permutation.set(sites)),
            Op::Row(relation) => Op::Row(permutation.relation(relation, takes_site)),
            Op::Lookup(table) => Op::Lookup(permutation.numbers(table, takes_site, gives_site)),
            Op::Intrinsic(intrinsic) => Op::Intrinsic(permutation.intrinsic(intrinsic)),
            _ => op.clone(),
        };
        self.images.entry((op.clone(), sorts)).or_insert_with(image).clone()
    }
}

fn commutes(op: &Op) -> bool {
    use Binary::{Add, BitAnd, BitOr, Eq, Max, Min, Mul, Ne};
    matches!(
        op,
        Op::And | Op::Or | Op::Union | Op::Intersect | Op::Binary(Add | Mul | Min | Max | BitAnd | BitOr | Eq | Ne)
    )
}
