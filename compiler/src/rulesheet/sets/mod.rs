//! Runs a sheet as operations on sets, if its instances are few enough to write out.
//!
//! [`layout`] makes the position a few sets, [`circuit`] makes each conclusion a formula over its facts, and [`shapes`]
//! works out at once all the formulas that differ only in where they lie. [`turns`] does the same for the actions.

mod circuit;
mod formulas;
mod layout;
mod shapes;
mod turns;

use ludc_ir::{Class, Expr, Table, Type, Var, Vars};
use rustc_hash::FxHashMap;

use self::circuit::{Circuit, Wiring};
use self::formulas::Formula;
use self::layout::{Bit, Layout};
use self::shapes::Shaper;
use super::clauses::Relation;
use super::game::Game;
use super::ground::Atom;
use super::storage::{Prepared, Storage};

/// Past any of these, the code would take many seconds to compile.
const MOST_EDGES: usize = 80_000;
const MOST_PLANES: usize = 128;
const MOST_NODES_MADE: usize = 1_000_000;
const MOST_NODES: usize = 150_000;

struct Sets<'a> {
    game: &'a Game<'a>,
    vars: Vars,
    layout: &'a Layout,
    circuit: Circuit<'a>,
    shaper: Shaper<'a>,
    /// For each atom of [`Relation::Added`] and [`Relation::Removed`], where its fact is kept.
    changed_facts: FxHashMap<Atom, Bit>,
    /// By plane, the variable for what it is about to become.
    next: Vec<Var>,
    made: FxHashMap<Vec<(Bit, Formula)>, Expr>,
    nodes_before: usize,
}

/// There is none if the sheet needs [joins](super::joins).
pub(super) fn storage(game: &Game) -> Option<Storage> {
    let (grounded, mut vars) = (game.grounded, Vars::default());
    let changing = (0..grounded.progress.len()).filter(|&clause| grounded.strata.of(clause).changes);
    let edges: usize =
        changing.flat_map(|clause| &grounded.progress[clause].layers).map(|layer| layer.edges.len()).sum();
    let layout = Layout::new(game, &mut vars);
    if edges > MOST_EDGES || layout.planes.len() > MOST_PLANES || grounded.progress.iter().any(|own| own.is_loose()) {
        return None;
    }
    let changes = [Relation::Added, Relation::Removed].map(|relation| grounded.atoms_of(&relation)).concat();
    let bit_of = |change: Atom| Some((change, layout.bits[game.places[&grounded.fact(grounded.atoms.value(change))?]]));
    let wiring = Wiring::new(game);
    let sets = Sets {
        game,
        next: layout.planes.iter().map(|_| vars.add("next", Type::Sites, Class::Bound)).collect(),
        vars,
        layout: &layout,
        circuit: Circuit::new(game, &wiring),
        shaper: Shaper::new(&layout),
        changed_facts: changes.into_iter().filter_map(bit_of).collect(),
        made: FxHashMap::default(),
        nodes_before: Expr::nodes_made(),
    };
    sets.into_storage()
}

impl Sets<'_> {
    fn is_affordable(&self) -> Option<()> {
        (Expr::nodes_made().wrapping_sub(self.nodes_before) <= MOST_NODES_MADE).then_some(())
    }

    fn into_storage(mut self) -> Option<Storage> {
        let (game, layout) = (self.game, self.layout);
        let terminal = game.grounded.atoms_of(&Relation::view("terminal", 0)).first();
        let mut standing = vec![terminal.map_or(Some(false.into()), |&atom| self.test(atom))?];
        for &(control, _) in &game.controls {
            standing.push(self.test(control)?);
        }
        let scores = self.scores()?;
        let mut turns = (1..=game.roles.len()).map(|mover| self.turn(mover)).collect::<Option<Vec<_>>>()?;
        let in_turns: usize = turns.iter_mut().flat_map(|turn| turn.bodies_mut()).map(|body| body.size()).sum();
        let in_functions: usize = self.shaper.functions.iter().map(|function| function.body.size()).sum();
        let in_ends = standing.iter().chain(&scores).map(Expr::size).sum::<usize>() * (turns.len() + 2);
        (in_turns + in_functions + in_ends <= MOST_NODES).then_some(())?;
        let first = layout.sets_of(game.first.iter().map(|fact| game.places[fact]));
        let [standing, scores] = [standing, scores].map(|values| Prepared { preparation: Expr::unit(), values });
        Some(Storage {
            vars: self.vars,
            functions: self.shaper.functions,
            sites: layout.sites,
            start: Expr::seq(layout.planes.iter().zip(first).map(|(plane, sites)| plane.set(sites))),
            holds: fact_reader(layout),
            standing,
            scores,
            turns,
        })
    }

    fn test(&mut self, atom: Atom) -> Option<Expr> {
        let formula = self.circuit.holds(atom)?;
        Some(self.shaper.test(&self.circuit.formulas, formula))
    }

    /// By role, the first of its goals that holds, or zero.
    fn scores(&mut self) -> Option<Vec<Expr>> {
        let (game, grounded) = (self.game, self.game.grounded);
        let mut scores = vec![Expr::from(0); game.roles.len()];
        for clause in grounded.plan.clauses_of(|relation| *relation == Relation::Score).into_iter().rev() {
            let progress = &grounded.progress[clause];
            for (state, atoms) in progress.conclusions.iter().enumerate().rev() {
                let &(role, points) = game.goals.get(&atoms[0])?;
                let formula = self.circuit.reaches((clause, progress.stages.len(), state))?;
                scores[role] = self.shaper.test(&self.circuit.formulas, formula).choose(points, &scores[role]);
            }
        }
        Some(scores)
    }
}

fn fact_reader(layout: &Layout) -> Box<dyn Fn(Expr) -> Expr> {
    let plane = Table::of_ints("plane", layout.bits.iter().map(|bit| bit.plane as i32), 0);
    let site = Table::of_ints("site", layout.bits.iter().map(|bit| bit.site as i32), -1);
    let planes = Vec::from_iter(layout.planes.iter().map(|plane| plane.get()).chain([Expr::no_sites()]));
    Box::new(move |index| plane.lookup(&index).switch(planes.iter().cloned()).contains(site.lookup(&index)))
}
