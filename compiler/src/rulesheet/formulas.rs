//! Whether an atom holds, as an expression over the position.

use ludc_ir::{Callee, Class, Expr, Function, FunctionId, Op, Source, Type, Var, Vars};
use rustc_hash::FxHashMap;

use super::check::{Nature, Relations};
use super::ground::{Grounded, Signed};
use super::terms::Value;

/// A larger formula becomes a function, because it may be used many times.
const LARGEST_COPIED: usize = 200;

pub(super) struct Formulas<'a, 't> {
    pub grounded: &'a Grounded<'t>,
    pub relations: &'a Relations<'t>,
    pub vars: Vars,
    pub functions: Vec<Function>,
    /// The most atoms in one group of recursive relations.
    pub largest_closure: usize,
    /// An array with an element for each stored fact.
    position: Var,
    places: FxHashMap<Value, usize>,
    known: FxHashMap<Value, Expr>,
}

impl<'a, 't> Formulas<'a, 't> {
    pub fn new(grounded: &'a Grounded<'t>, relations: &'a Relations<'t>, stored: &[Value]) -> Self {
        let mut vars = Vars::default();
        let position = vars.add("facts", Type::Array, Class::State);
        (vars[position].len, vars[position].width) = (stored.len().max(1), 1);
        let places = stored.iter().copied().zip(0..).collect();
        Self {
            grounded,
            relations,
            vars,
            functions: Vec::new(),
            largest_closure: 0,
            position,
            places,
            known: FxHashMap::default(),
        }
    }

    /// From now on formulas may count on these atoms being as given, and on no earlier ones.
    pub fn suppose(&mut self, given: impl IntoIterator<Item = Signed>) {
        self.known = given.into_iter().map(|(atom, holds)| (atom, holds.into())).collect();
    }

    pub fn stored_at(&self, place: impl Into<Expr>) -> Expr {
        self.position.load(place)
    }

    pub fn make(&self, (fact, holds): Signed) -> Expr {
        self.places.get(&fact).map_or(Expr::unit(), |&place| self.position.store(place, i32::from(holds)))
    }

    pub fn all(&mut self, conditions: &[Signed]) -> Expr {
        let signed =
            |&(atom, is_wanted): &Signed| if is_wanted { self.holds(atom) } else { self.holds(atom).negated() };
        Expr::all_of(conditions.iter().map(signed).collect::<Vec<_>>())
    }

    pub fn holds(&mut self, atom: Value) -> Expr {
        if let Some(known) = self.known.get(&atom) {
            return known.clone();
        }
        let relation = self.relations[self.grounded.terms.name(atom)];
        let formula = match relation.nature {
            _ if !self.grounded.is_possible(atom) => false.into(),
            Nature::Stored => self.stored_at(self.places[&atom]).differs(0),
            Nature::Derived if relation.is_recursive => {
                self.close(relation.stratum);
                return self.holds(atom);
            }
            Nature::Derived => match self.derivations(atom) {
                large if large.size() > LARGEST_COPIED => self.outlined(self.grounded.terms.name(atom), large),
                small => small,
            },
            Nature::Fixed | Nature::Operation => true.into(),
        };
        self.known.insert(atom, formula.clone());
        formula
    }

    fn derivations(&mut self, atom: Value) -> Expr {
        let instances = self.grounded.instances(atom);
        let mut ways: Vec<Expr> = instances.iter().map(|instance| self.all(&instance.conditions)).collect();
        // In pairs, so that thousands of ways make a shallow tree.
        while ways.len() > 1 {
            ways = ways.chunks(2).map(|pair| Expr::any_of(pair.iter().cloned())).collect();
        }
        Expr::any_of(ways)
    }

    fn outlined(&mut self, name: &str, body: Expr) -> Expr {
        let call = Expr::new(Op::Call(Callee::new(FunctionId(self.functions.len()), &body)), []);
        self.functions.push(Function {
            name: name.to_owned(),
            entry: None,
            params: Vec::new(),
            body,
            source: Source::default(),
        });
        call
    }

    /// Relations that depend on each other are one set, which grows until no rule adds to it.
    fn close(&mut self, stratum: usize) {
        let names = self.relations.iter().filter(|(_, relation)| relation.stratum == stratum);
        let atoms: Vec<Value> = names.flat_map(|(name, _)| self.grounded.atoms(name)).copied().collect();
        self.largest_closure = self.largest_closure.max(atoms.len());
        let (found, before) =
            (self.vars.add("found", Type::Sites, Class::Local), self.vars.add("before", Type::Sites, Class::Bound));
        let done = self.vars.add("done", Type::Unit, Class::Marker);
        let members = |set: Expr| atoms.iter().enumerate().map(move |(index, &atom)| (atom, set.contains(index)));
        self.known.extend(members(found.get()));
        let add =
            |(index, &atom)| self.derivations(atom).then(found.set(found.get().union(Expr::from(index).single())));
        let round = Expr::seq(atoms.iter().enumerate().map(add).collect::<Vec<_>>());
        let round =
            before.bind(found, Expr::seq([round, found.get().without(before).any().negated().then(done.leave())]));
        let closure =
            found.bind(Expr::no_sites(), Expr::seq([done.block(Expr::new(Op::Loop(None), [round])), found.get()]));
        let closure = self.outlined("closure", closure);
        self.known.extend(members(closure));
    }
}
