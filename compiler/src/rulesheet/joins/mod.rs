//! Runs any sheet, with code whose size follows its text and not the number of its instances.
//!
//! The position is an array with an element for each fact. To list the actions, to play one or to judge a position, the
//! clauses that this needs are run from the lowest stratum up, as a database joins tables. Each marks its conclusions in
//! a scratch array. A recursive stratum is repeated until it marks nothing new.

mod clauses;
mod keys;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ludc_ir::{Class, Expr, Op, Turn, Type, Var, Vars};

use self::keys::Tables;
use super::Fallible;
use super::clauses::{Relation, RelationId};
use super::game::Game;
use super::ground::Atom;
use super::storage::{Prepared, Storage, action_effect, fault, stuck};
use super::strata::Stratum;

/// The element of the scratch array that all certain atoms share.
const CERTAIN: i32 = 0;

struct Joins<'a> {
    game: &'a Game<'a>,
    vars: Vars,
    tables: Tables,
    facts: Var,
    /// The scratch array.
    derived: Var,
    /// By atom, its element of one of those two.
    slots: Vec<i32>,
    /// The elements of the scratch array that each relation has.
    ranges: BTreeMap<RelationId, Range<i32>>,
    /// By role, whether a clause has given it a score yet, and which.
    is_scored: Var,
    scores: Var,
}

pub(super) fn storage(game: &Game) -> Fallible<Storage> {
    let mut joins = Joins::new(game);
    let (grounded, facts) = (game.grounded, joins.facts);
    let first = Vec::from_iter(game.first.iter().map(|fact| game.places[fact] as i32));
    let start = joins.for_each_pair(first.into_iter().map(|place| (place, 0)), |place, _| facts.store(place, 1))?;
    let [terminal, control] = [Relation::view("terminal", 0), Relation::view("control", 1)];
    let is_terminal = Expr::any_of(grounded.atoms_of(&terminal).iter().map(|&atom| joins.holds(atom)));
    let standing = Prepared {
        values: std::iter::once(is_terminal)
            .chain(game.controls.iter().map(|control| joins.holds(control.0)))
            .collect(),
        preparation: joins
            .work_out(&grounded.plan.clauses_of(|own| [&terminal, &control].contains(&own)), Expr::unit())?,
    };
    let (scores, turns) = (joins.scores()?, vec![joins.turn()?]);
    let holds = Box::new(move |index: Expr| facts.load(index).differs(0));
    Ok(Storage { vars: joins.vars, functions: Vec::new(), sites: 1, start, holds, standing, scores, turns })
}

impl<'a> Joins<'a> {
    fn new(game: &'a Game<'a>) -> Self {
        let atoms = &game.grounded.atoms;
        let (mut slots, mut ranges, mut end) = (vec![CERTAIN; atoms.count()], BTreeMap::new(), CERTAIN + 1);
        for (id, _) in game.grounded.plan.relations() {
            let start = end;
            for &atom in atoms.of(id).iter().filter(|&&atom| !atoms.is_certain(atom)) {
                slots[atom.0] = game.places.get(&atom).map_or(end, |&place| place as i32);
                end += i32::from(!game.places.contains_key(&atom));
            }
            ranges.insert(id, start..end);
        }
        let mut vars = Vars::default();
        let mut array = |name, class, len: usize, width| {
            let array = vars.add(name, Type::Array, class);
            (vars[array].len, vars[array].width) = (len.max(1), width);
            array
        };
        let facts = array("facts", Class::State, game.facts.len(), 1);
        let derived = array("derived", Class::Port, end as usize, 1);
        let is_scored = array("is_scored", Class::Port, game.roles.len(), 1);
        let scores = array("scores", Class::Port, game.roles.len(), 4);
        Self { game, vars, tables: Tables::default(), facts, derived, slots, ranges, is_scored, scores }
    }

    fn array(&self, atom: Atom) -> Var {
        if self.game.places.contains_key(&atom) { self.facts } else { self.derived }
    }

    fn holds(&self, atom: Atom) -> Expr {
        Expr::from(self.game.grounded.atoms.is_certain(atom)).or(self.array(atom).load(self.slots[atom.0]).differs(0))
    }

    /// A loop over pairs of constants.
    fn for_each_pair(
        &mut self,
        pairs: impl Iterator<Item = (i32, i32)>,
        body: impl FnOnce(Expr, Expr) -> Expr,
    ) -> Fallible<Expr> {
        let ((firsts, seconds), at): ((Vec<i32>, Vec<i32>), _) =
            (pairs.unzip(), self.vars.add("at", Type::Int, Class::Bound));
        let count = firsts.len();
        let [first, second] = [firsts, seconds].map(|items| self.tables.item("pair", items, 0, &at.get()));
        Ok(at.for_range(0, count, body(first?, second?)))
    }

    /// Marks the conclusions of these clauses, and of all that they read. `seed` marks what is given.
    fn work_out(&mut self, clauses: &[usize], seed: Expr) -> Fallible<Expr> {
        let grounded = self.game.grounded;
        let strata = grounded.strata.needed_for(clauses);
        let clauses =
            || strata.iter().flat_map(|stratum| &stratum.clauses).map(|&clause| &grounded.plan.clauses[clause]);
        let written = clauses().flat_map(|clause| &clause.heads).map(|head| head.0);
        let read = clauses().flat_map(|clause| &clause.steps).filter_map(|step| step.relation());
        let mut code = vec![self.derived.store(CERTAIN, 1)];
        for relation in written.chain(read).collect::<BTreeSet<_>>() {
            let (at, range) = (self.vars.add("at", Type::Int, Class::Bound), &self.ranges[&relation]);
            code.push(at.for_range(range.start, range.end, self.derived.store(at, 0)));
        }
        code.push(seed);
        for stratum in strata.iter().filter(|stratum| !self.gives_scores(stratum.clauses[0])).collect::<Vec<_>>() {
            code.push(self.stratum(stratum)?);
        }
        Ok(Expr::seq(code))
    }

    fn gives_scores(&self, clause: usize) -> bool {
        let plan = &self.game.grounded.plan;
        *plan.relation(plan.clauses[clause].heads[0].0) == Relation::Score
    }

    fn stratum(&mut self, stratum: &Stratum) -> Fallible<Expr> {
        let has_grown = stratum.is_recursive.then(|| self.vars.add("has_grown", Type::Bool, Class::Local));
        let clauses = stratum.clauses.iter().map(|&clause| self.clause(clause, has_grown));
        let round = Expr::seq(clauses.collect::<Fallible<Vec<_>>>()?);
        let Some(has_grown) = has_grown else { return Ok(round) };
        let done = self.vars.add("done", Type::Unit, Class::Marker);
        let round = has_grown.bind(false, Expr::seq([round, has_grown.get().negated().then(done.leave())]));
        Ok(done.block(round.unary(Op::Loop(None))))
    }

    /// The clauses of the scores run in the sheet's order, which their strata do not keep.
    fn scores(&mut self) -> Fallible<Prepared> {
        let (clauses, roles) =
            (self.game.grounded.plan.clauses_of(|own| *own == Relation::Score), 0..self.game.roles.len());
        let clear = roles.clone().flat_map(|role| [self.is_scored.store(role, 0), self.scores.store(role, 0)]);
        let mut code = vec![self.work_out(&clauses, Expr::seq(clear))?];
        for clause in clauses {
            code.push(self.clause(clause, None)?);
        }
        Ok(Prepared { preparation: Expr::seq(code), values: roles.map(|role| self.scores.load(role)).collect() })
    }

    /// An effect only notes its action, so that the operations are written once, in `finish`.
    fn turn(&mut self) -> Fallible<Turn> {
        let (game, derived) = (self.game, self.derived);
        let mut by_rule: BTreeMap<usize, Vec<(i32, i32)>> = BTreeMap::new();
        for (index, &legal) in (0..).zip(game.legals) {
            by_rule.entry(game.grounded.sentence(legal)).or_default().push((index, self.slots[legal.0]));
        }
        let played = self.vars.add("played", Type::Int, Class::State);
        let legals = game.grounded.plan.clauses_of(|own| *own == Relation::view("legal", 1));
        let (mut moves, mut effects) = (vec![self.work_out(&legals, Expr::unit())?], vec![stuck(game)]);
        for (sentence, actions) in by_rule {
            let emit = Op::Emit(effects.len() as u32);
            let offer = |action: Expr, slot| derived.load(slot).differs(0).then(action.unary(emit));
            moves.push(self.for_each_pair(actions.into_iter(), offer)?);
            let action = self.vars.add("action", Type::Int, Class::Bound);
            effects.push(action_effect(sentence, action, action.get(), played.set(action)));
        }
        let finish = Expr::seq([self.play(&played.get())?, played.set(0)]);
        Ok(Turn { mover: None, moves: Expr::seq(moves), effects, finish })
    }

    /// Works out all the changes on the position as it is. Then it makes the removals, and at last the additions.
    fn play(&mut self, action: &Expr) -> Fallible<Expr> {
        let (game, grounded, facts, derived) = (self.game, self.game.grounded, self.facts, self.derived);
        let slot_of = |index| grounded.operation(game.action(index)).map_or(-1, |atom| self.slots[atom.0]);
        let slots = (0..game.legals.len()).map(slot_of).collect();
        let seed = derived.store(self.tables.item("operation", slots, -1, action)?, 1);
        let mut code = vec![self.work_out(&grounded.plan.operations(), seed)?];
        let mut lost: BTreeMap<&str, Vec<Atom>> = BTreeMap::new();
        for (relation, holds) in [(Relation::Removed, 0), (Relation::Added, 1)] {
            let mut pairs = Vec::new();
            for &change in grounded.atoms_of(&relation) {
                let term = grounded.atoms.value(change);
                match grounded.fact(term) {
                    Some(fact) => pairs.push((self.slots[change.0], self.slots[fact.0])),
                    None if holds == 1 => lost.entry(grounded.terms.name(term)).or_default().push(change),
                    None => {}
                }
            }
            let make = |change, fact| derived.load(change).differs(0).then(facts.store(fact, holds));
            code.push(self.for_each_pair(pairs.into_iter(), make)?);
        }
        for additions in lost.into_values() {
            let pairs = Vec::from_iter(additions.iter().map(|addition| (self.slots[addition.0], 0)));
            let stop = fault(game, [additions[0]], &game.overflow_message(additions[0]));
            code.push(self.for_each_pair(pairs.into_iter(), |slot, _| derived.load(slot).differs(0).then(stop))?);
        }
        Ok(Expr::seq(code))
    }
}
