//! One player's turn: the legal actions in batches, and one effect for all the actions that differ only in their sites.
//!
//! ```text
//! before:  move(a,b): red = red - {0} | {1}          move(b,c): red = red - {1} | {2}
//! after:   #1(action): red = red - @sites[action] | @sites'[action]
//! ```

use std::collections::BTreeMap;

use indexmap::IndexMap;
use ludc_ir::{Class, Expr, Op, SiteSet, Table, Turn, Type};
use rustc_hash::FxBuildHasher;

use super::Sets;
use super::formulas::{FALSE, Formula};
use super::layout::Bit;
use super::shapes::Shape;
use crate::rulesheet::clauses::Relation;
use crate::rulesheet::storage::{action_effect, fault, stuck};

/// So many actions may be legal under one condition, and still each be one of a batch across the board.
const FEW_SHARERS: usize = 8;

struct Action {
    index: usize,
    is_legal: Formula,
    body: Expr,
}

/// Code with its constants left out.
type Skeleton = Vec<(Op, usize)>;

fn skeleton(code: &Expr) -> Skeleton {
    let mut nodes = Vec::new();
    code.visit(&mut |node| {
        let op = match node.op() {
            Op::Int(_) => Op::Int(0),
            Op::Sites(_) => Op::Sites(SiteSet::default()),
            other => other.clone(),
        };
        nodes.push((op, node.args().len()));
    });
    nodes
}

/// Code that does what the one of `cases` with this index does. They have one skeleton.
fn generalised(cases: &[&Expr], index: &Expr) -> Expr {
    let first = cases[0];
    match first.op() {
        _ if cases.iter().all(|&case| case == first) => first.clone(),
        &Op::Int(default) => {
            Table::of_ints("number", cases.iter().filter_map(|case| Some(case.as_int()? as i32)), default as i32)
                .lookup(index)
        }
        Op::Sites(_) => Table::of_sets("sites", cases.iter().filter_map(|case| case.as_sites().cloned())).lookup(index),
        _ => {
            let operand = |at| generalised(&Vec::from_iter(cases.iter().map(|case| &case.args()[at])), index);
            first.with_stack_for(|| first.with_args((0..first.args().len()).map(operand)))
        }
    }
}

impl Sets<'_> {
    pub(super) fn turn(&mut self, mover: usize) -> Option<Turn> {
        let game = self.game;
        let controls = game.controls.iter().filter(|_| game.roles.len() > 1);
        self.circuit.suppose(controls.map(|&(control, player)| (control, player == mover)));
        let mut groups: IndexMap<(usize, Skeleton), Vec<Action>, FxBuildHasher> = IndexMap::default();
        for (index, &legal) in game.legals.iter().enumerate() {
            let is_legal = self.circuit.holds(legal)?;
            if is_legal != FALSE {
                let body = self.body(index)?;
                let key = (self.circuit.sentence(legal), skeleton(&body));
                groups.entry(key).or_default().push(Action { index, is_legal, body });
            }
        }
        groups.sort_by_cached_key(|key, _| key.0);
        let (mut moves, mut effects) = (Vec::new(), vec![stuck(game)]);
        for ((sentence, _), actions) in groups {
            let numbered = self.offer(&actions, effects.len() as u32, &mut moves);
            let argument = self.vars.add("action", Type::Int, Class::Bound);
            let index =
                Table::of_ints("text", numbered.iter().map(|action| action.index as i32), actions[0].index as i32);
            let body = generalised(&Vec::from_iter(numbered.iter().map(|action| &action.body)), &argument.get());
            effects.push(action_effect(sentence, argument, index.lookup(argument), body));
            self.is_affordable()?;
        }
        Some(Turn { mover: Some(mover), moves: Expr::seq(moves), effects, finish: Expr::unit() })
    }

    /// Adds the code that offers some actions to `moves`. Gives the action that each argument of their effect stands for.
    fn offer<'a>(&mut self, actions: &'a [Action], effect: u32, moves: &mut Vec<Expr>) -> Vec<&'a Action> {
        let formulas = &self.circuit.formulas;
        let mut batches: IndexMap<(Shape, usize), BTreeMap<usize, &Action>, FxBuildHasher> = IndexMap::default();
        let mut sharers: BTreeMap<Formula, usize> = BTreeMap::new();
        actions.iter().for_each(|action| *sharers.entry(action.is_legal).or_default() += 1);
        let mut taken: BTreeMap<Formula, usize> = BTreeMap::new();
        for action in actions {
            let earlier = taken.entry(action.is_legal).or_default();
            let anchor =
                self.shaper.anchor(formulas, action.is_legal).filter(|_| sharers[&action.is_legal] <= FEW_SHARERS);
            // Without an anchor, the actions of one condition are a batch by themselves.
            let (key, site) = match anchor {
                Some(anchor) => ((self.shaper.shape(formulas, action.is_legal, anchor), *earlier), anchor.site),
                None => ((Shape::Fixed(action.is_legal), *earlier / self.layout.sites), *earlier % self.layout.sites),
            };
            *earlier += 1;
            batches.entry(key).or_default().insert(site, action);
        }
        let mut numbered: Vec<&Action> = Vec::new();
        for ((shape, _), batch) in batches {
            let (&lowest, &first) = batch.first_key_value().expect("a batch has an action");
            if batch.len() == 1 {
                moves.push(
                    self.shaper.test(formulas, first.is_legal).then(Expr::from(numbered.len()).unary(Op::Emit(effect))),
                );
                numbered.push(first);
                continue;
            }
            let base = numbered.len().saturating_sub(lowest);
            let sites = self.shaper.anchors_where(formulas, &shape, SiteSet::from_iter(batch.keys().copied()).into());
            let site = self.vars.add("site", Type::Int, Class::Bound);
            moves.push(site.for_each(sites, site.get().plus(base).unary(Op::Emit(effect))));
            for (site, action) in batch {
                // The arguments between are never played.
                numbered.resize(base + site + 1, action);
            }
        }
        numbered
    }

    /// Works out each set that an action changes from the position as it is, and only then writes them.
    fn body(&mut self, action: usize) -> Option<Expr> {
        let (game, grounded) = (self.game, self.game.grounded);
        let Some(operation) = grounded.operation(game.action(action)) else { return Some(Expr::unit()) };
        let mut by_plane: BTreeMap<usize, [Vec<(Bit, Formula)>; 2]> = BTreeMap::new();
        let mut steps = Vec::new();
        for &(change, condition) in self.circuit.changes_of(operation)?.iter().filter(|change| change.1 != FALSE) {
            let is_added = *grounded.relation(change) == Relation::Added;
            match self.changed_facts.get(&change) {
                Some(&bit) => by_plane.entry(bit.plane).or_default()[usize::from(is_added)].push((bit, condition)),
                None if is_added => {
                    let stop = fault(game, [change], &game.overflow_message(change));
                    steps.push(self.shaper.test(&self.circuit.formulas, condition).then(stop));
                }
                None => {}
            }
        }
        steps.extend(by_plane.keys().map(|&plane| self.layout.planes[plane].set(self.next[plane])));
        let mut body = Expr::seq(steps);
        for (plane, changes) in by_plane.into_iter().rev() {
            let [removed, added] = changes.map(|facts| self.sites_where(facts));
            body = self.next[plane].bind(self.layout.planes[plane].get().without(removed).union(added), body);
        }
        self.is_affordable().map(|()| body)
    }

    /// Most actions change a counter in the same way, so the code for that is made once.
    fn sites_where(&mut self, facts: Vec<(Bit, Formula)>) -> Expr {
        let made = self.made.entry(facts);
        made.or_insert_with_key(|facts| self.shaper.sites_where(&self.circuit.formulas, facts)).clone()
    }
}
