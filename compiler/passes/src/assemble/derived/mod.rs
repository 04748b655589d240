//! Incremental view maintenance: keeps facts about a set of the position up to date as a playout edits it.
//!
//! ```text
//! before:  stones = stones | {to};                       if largest_group(stones) > record { … }
//! after:   stones = stones | {to}; join `to` to its groups;   if largest > record { … }
//! ```
//!
//! A [`Fact`] says how it follows one site being added or removed, and which questions it answers. This file finds the
//! questions and the edits, wherever the rules have put them. A set that changes in a way that a fact cannot follow does
//! without it. Each game starts by adding the sites that the set has, so a playout may start from any position.

mod groups;
mod lines;
mod rings;
mod shore;

use ludc_ir::{Class, Expr, Intrinsic, Op, Type, Var};
use rustc_hash::FxHashMap;

use super::playouts::Upkeep;
use crate::context::Context;

/// Something that can be worked out from one set.
trait Fact {
    /// Makes it true of the empty set.
    fn reset(&self) -> Expr;
    /// Follows a site of the board that has just been added. The site may have been there already.
    fn add(&self, cx: &mut Context, site: &Expr) -> Expr;
    /// Follows a site that has just been removed. Only a fact that was made for a set that shrinks is asked to.
    fn remove(&self, _site: &Expr) -> Expr {
        Expr::unit()
    }
    /// Quicker code for a question about the set, if it knows any.
    fn answer(&self, cx: &mut Context, question: &Expr) -> Option<Expr>;
}

/// One step of a change to a set.
enum Edit {
    /// A number that is no site stands for no change.
    Add(Expr),
    Remove(Expr),
    /// Any number of sites go.
    Shrink,
}

/// The steps by which a set gets this new value, if they can be told.
fn edits(value: &Expr, set: Var) -> Option<Vec<Edit>> {
    let is_unaffected = |part: &Expr| part.is_quick() && !part.reads().depends_on(set);
    let site =
        |sites: &Expr| sites.args().first().filter(|site| *sites.op() == Op::Single && is_unaffected(site)).cloned();
    let (old, edit) = match value.parts() {
        _ if value.as_var() == Some(set) => return Some(Vec::new()),
        (Op::Union, [old, added] | [added, old]) if site(added).is_some() => (old, Edit::Add(site(added)?)),
        (Op::Without, [old, removed]) => (old, site(removed).map_or(Edit::Shrink, Edit::Remove)),
        (Op::Select | Op::If, [test, new, old]) if old.as_var() == Some(set) && is_unaffected(test) => {
            let [Edit::Add(site)] = &edits(new, set)?[..] else { return None };
            (old, Edit::Add(test.choose(site, -1)))
        }
        _ => return None,
    };
    let mut all = edits(old, set)?;
    all.push(edit);
    Some(all)
}

/// The set of the position that an operation on the board asks about.
fn subject(question: &Expr) -> Option<Var> {
    use Intrinsic::{Connects, Flood, GroupSizes, LargestGroup, Line, Reaches};
    let sites = match question.parts() {
        (Op::Intrinsic(Line(..) | Connects(_) | Flood(_)), [_, sites, ..]) => sites,
        (Op::Intrinsic(LargestGroup(_) | GroupSizes(_)), [sites]) => sites,
        (Op::Intrinsic(Reaches(_)), [_, open, _]) if *open.op() == Op::Without => &open.args()[1],
        _ => return None,
    };
    sites.as_var().filter(|set| set.class == Class::State && question.is_inert())
}

/// The game with the facts kept up and used, if there are any to keep.
pub(super) fn with_facts(cx: &mut Context, game: &Expr, upkeep: &mut Upkeep) -> Option<Expr> {
    let mut facts: Vec<(Var, Box<dyn Fact>)> = Vec::new();
    for set in game.writes().iter().filter(|set| set.class == Class::State && set.ty == Type::Sites) {
        facts.extend(facts_about(cx, game, set).into_iter().map(|fact| (set, fact)));
    }
    facts.first()?;
    for (set, fact) in &facts {
        let site = cx.vars.add("site", Type::Int, Class::Bound);
        let rebuilt = site.for_each(*set, fact.add(cx, &site.get()));
        upkeep.each_game.extend([fact.reset(), rebuilt]);
    }
    // In a profile, the upkeep of a fact is the cost of the first rule that asks for it.
    let mut askers = FxHashMap::default();
    game.visit(&mut |expr| {
        if let Some(set) = subject(expr) {
            askers.entry(set).or_insert_with(|| expr.clone());
        }
    });
    let game = game.rewrite(&mut |expr| groups::cascade_by_largest(cx, &expr).unwrap_or(expr));
    Some(game.rewrite(&mut |expr| match *expr.op() {
        Op::Set(set) => {
            let own = facts.iter().filter(|(about, _)| *about == set);
            let followed = own.map(|(_, fact)| follow(cx, &**fact, &expr.args()[0], set).in_place_of(&askers[&set]));
            let followed: Vec<Expr> = followed.collect();
            Expr::seq([expr].into_iter().chain(followed))
        }
        _ => {
            let mut own = facts.iter().filter(|(about, _)| Some(*about) == subject(&expr));
            own.find_map(|(_, fact)| fact.answer(cx, &expr)).unwrap_or(expr)
        }
    }))
}

fn facts_about(cx: &mut Context, game: &Expr, set: Var) -> Vec<Box<dyn Fact>> {
    let (mut questions, mut is_followed, mut shrinks) = (Vec::new(), true, false);
    game.visit(&mut |expr| {
        questions.extend((subject(expr) == Some(set)).then(|| expr.clone()));
        if *expr.op() == Op::Set(set) {
            let edits = edits(&expr.args()[0], set);
            is_followed &= edits.is_some();
            shrinks |= edits.iter().flatten().any(|edit| !matches!(edit, Edit::Add(_)));
        }
    });
    let mut facts = Vec::new();
    if is_followed {
        facts.extend(lines::for_questions(cx, &questions));
    }
    if is_followed && !shrinks {
        facts.extend(shore::for_questions(cx, set, &mut questions));
        facts.extend(groups::for_questions(cx, set, &questions));
    }
    facts
}

fn follow(cx: &mut Context, fact: &dyn Fact, value: &Expr, set: Var) -> Expr {
    let step = |edit: Edit| match edit {
        Edit::Add(site) => cx.named("site", &site, |cx, site| {
            let on_board = site.unary(Op::Within(ludc_ir::Bounds::below(cx.sites)));
            let added = cx.named("site", &on_board, |cx, site| fact.add(cx, site));
            Expr::from(cx.all.clone()).contains(site).then(added)
        }),
        Edit::Remove(site) => fact.remove(&site),
        Edit::Shrink => Expr::unit(),
    };
    Expr::seq(edits(value, set).into_iter().flatten().map(step).collect::<Vec<_>>())
}

/// An array of a fact, with what it holds for the empty set.
#[derive(Clone, Copy)]
struct Scratch {
    array: Var,
    /// It is never written.
    blank: Var,
}

impl Scratch {
    fn new(cx: &mut Context, name: &str, len: usize, width: usize) -> Self {
        let array = cx.vars.add(name, Type::Array, Class::Port);
        (cx.vars[array].len, cx.vars[array].width) = (len, width);
        Self { array, blank: cx.vars.add_like(array, Class::Port) }
    }

    fn clear(self) -> Expr {
        self.array.set(self.blank)
    }
}

/// Gives each value a name, in order.
fn all_named(
    cx: &mut Context,
    name: &str,
    values: Vec<Expr>,
    body: impl FnOnce(&mut Context, &[Expr]) -> Expr,
) -> Expr {
    let names: Vec<Var> = values.iter().map(|value| cx.vars.add(name, value.ty(), Class::Bound)).collect();
    let body = body(cx, &names.iter().map(|name| name.get()).collect::<Vec<_>>());
    names.iter().zip(values).rev().fold(body, |body, (name, value)| name.bind(value, body))
}
