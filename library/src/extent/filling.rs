//! Bounds a game in which every move but a pass fills a site, and nothing empties one.
//!
//! ```text
//! moves:   emit #1(each) for each of {A1..C3} - occupied
//! #1(to):  occupied = occupied | {to}
//! ```
//!
//! If every write to a set only adds to it, and each move adds a site that its generator found outside it, then there are
//! no more such moves than sites. A round of passes ends the game, so there are few passes between them. Only code in
//! these plain forms is understood, and any other gives no bound.

use ludc_ir::{Class, Effect, Expr, MoveKind, Op, SiteSet, Turn, Type, Var};

use crate::Game;

pub(super) fn bound(game: &Game) -> Option<usize> {
    let (program, players) = (game.executable.program(), game.players());
    let mut sets =
        program.vars.iter().map(|info| info.var).filter(|var| var.class == Class::State && var.ty == Type::Sites);
    let bound_by = |set: Var| {
        let mut proof =
            Proof { set, all: SiteSet::first(program.sites), bound: Vec::new(), fillable: SiteSet::default() };
        let holds = game.turns.iter().all(|turn| only_grows(turn, set) && proof.fills(turn, &turn.moves));
        let sites = holds.then(|| proof.fillable.len())?;
        let never_passes_early = game.turns.iter().all(|turn| offers_all(turn, set, &proof.fillable));
        Some(if never_passes_early { sites + players } else { (sites + 1) * players })
    };
    ends_when_all_pass(game).then(|| program.with_stack_for(|| sets.by_ref().filter_map(bound_by).min()))?
}

/// That is the last of the game's end rules. Long turns and automatic moves change how passes are counted.
fn ends_when_all_pass(game: &Game) -> bool {
    let features = &game.lowered.rules.features;
    let is_plain = game.lowered.tree.as_ref().is_some_and(|tree| {
        tree.arg("rules").is_some_and(|rules| rules.arg("end").is_some()) && !tree.mentions("automove")
    });
    is_plain && game.players() > 1 && !features.passes_go_on && !features.changes_next
}

fn only_grows(turn: &Turn, set: Var) -> bool {
    let may_shrink = |code: &Expr| match code.parts() {
        (&Op::Set(var), [value]) if var == set => !includes(value, &set.get()) || value.writes().contains(set),
        _ => false,
    };
    let mut bodies = turn.effects.iter().flat_map(Effect::bodies).chain([&turn.finish]);
    !turn.moves.writes().contains(set) && !bodies.any(|body| body.mentions(&may_shrink))
}

/// Whether some sites are plainly the union of `part` with others.
fn includes(sites: &Expr, part: &Expr) -> bool {
    sites == part || (*sites.op() == Op::Union && sites.args().iter().any(|side| includes(side, part)))
}

/// Whether running the code always adds this site to the set.
fn adds(code: &Expr, set: Var, site: Var) -> bool {
    match code.parts() {
        (&Op::Set(var), [value]) => var == set && includes(value, &site.get().unary(Op::Single)),
        (Op::Seq | Op::Let(_), parts) => parts.iter().any(|part| adds(part, set, site)),
        _ => false,
    }
}

/// Whether the moves are just one for each of these sites that is not yet filled.
fn offers_all(turn: &Turn, set: Var, sites: &SiteSet) -> bool {
    let (&Op::EmitAll { effect, .. }, [offered, ..]) = turn.moves.parts() else { return false };
    let is_rest = matches!(offered.parts(), (Op::Without, [all, filled]) if all.as_sites() == Some(sites) && *filled == set.get());
    let effect = &turn.effects[effect as usize];
    is_rest && effect.guard.as_bool() == Some(true) && !is_pass(effect)
}

fn is_pass(effect: &Effect) -> bool {
    effect.label.kind.as_int() == Some(MoveKind::Pass as i64)
}

struct Proof {
    set: Var,
    all: SiteSet,
    /// The sets and the sites in scope that lie outside `set`, each with the sites that it may hold or be.
    bound: Vec<(Var, SiteSet)>,
    /// The sites that some move may fill.
    fillable: SiteSet,
}

impl Proof {
    /// Whether each move that this part of a generator offers is a pass, or fills a site.
    fn fills(&mut self, turn: &Turn, code: &Expr) -> bool {
        match code.parts() {
            (&Op::Let(var) | &Op::For(var), [value, body]) => {
                let outer = self.bound.len();
                self.bound.extend(self.unfilled(value).map(|sites| (var, sites)));
                let holds = self.fills(turn, body);
                self.bound.truncate(outer);
                holds && self.fills(turn, value)
            }
            (&Op::Emit(effect), arguments) => {
                let sites = arguments.iter().map(|argument| self.unfilled(argument)).collect();
                self.fills_one_of(&turn.effects[effect as usize], sites)
            }
            (&Op::EmitAll { effect, moving }, [sites, offsets @ ..]) => {
                let is_site = |at: usize| moving >> at & 1 == 1 && offsets[at].as_int() == Some(0);
                let sites = (0..offsets.len()).map(|at| self.unfilled(sites).filter(|_| is_site(at))).collect();
                self.fills_one_of(&turn.effects[effect as usize], sites)
            }
            (_, parts) => parts.iter().all(|part| self.fills(turn, part)),
        }
    }

    /// `unfilled` has the sites that each argument may be, if it is known to be outside the set.
    fn fills_one_of(&mut self, effect: &Effect, unfilled: Vec<Option<SiteSet>>) -> bool {
        let mut arguments = effect.arguments.iter().zip(unfilled);
        let filled = arguments.find_map(|(&site, sites)| sites.filter(|_| adds(&effect.body, self.set, site)));
        filled.iter().for_each(|sites| self.fillable = self.fillable.union(sites));
        filled.is_some() || is_pass(effect)
    }

    /// The sites that some code may give, if it is sure to give none of the set's.
    fn unfilled(&self, code: &Expr) -> Option<SiteSet> {
        let at_most = |sites: &Expr| sites.as_sites().unwrap_or(&self.all).clone();
        match code.parts() {
            (&Op::Get(var), _) => self.bound.iter().rfind(|bound| bound.0 == var).map(|bound| bound.1.clone()),
            (Op::Without, [sites, left_out]) if includes(left_out, &self.set.get()) => Some(at_most(sites)),
            (Op::Without | Op::Filter(_), [sites, _]) => self.unfilled(sites),
            (Op::Intersect, [one, other]) => self.unfilled(one).or_else(|| self.unfilled(other)),
            (Op::Union, [one, other]) => Some(self.unfilled(one)?.union(&self.unfilled(other)?)),
            _ => None,
        }
    }
}
