//! Keeps the groups of a set that only grows, with their sizes and the regions that they touch.
//!
//! Each stone holds the name of its group. A new stone looks up its neighbours' groups, and gives all of their stones its
//! own name. Machine code renames sixteen sites at a time, so there is neither a search nor a branch. On a board of several
//! words that is costly, so a stone that joins no two groups just takes the name of the one that it touches.

use ludc_ir::{Class, Connection, Expr, IntTable, Intrinsic, Op, Relation, Table, Type, Var};

use super::rings::{self, Rings};
use super::{Fact, Scratch, all_named};
use crate::context::Context;

/// A name is a byte, and zero is none.
const MOST_SITES: usize = 255;
const MOST_NEIGHBOURS: usize = 8;
/// Each has a bit of an integer.
const MOST_REGIONS: usize = 31;

/// The steps by which a question joins stones into groups, if groups can answer it.
fn steps_of(question: &Expr) -> Option<&Table<Relation>> {
    match question.parts() {
        (Op::Intrinsic(Intrinsic::Connects(goal)), _) => Some(&goal.neighbours),
        (Op::Intrinsic(Intrinsic::LargestGroup(steps)), _) => Some(steps),
        (Op::Intrinsic(Intrinsic::Flood(steps)), [seeds, _]) if *seeds.op() == Op::Single => Some(steps),
        _ => rings::enclosure(question).map(|enclosure| enclosure.steps),
    }
}

pub(super) fn for_questions(cx: &mut Context, set: Var, questions: &[Expr]) -> Vec<Box<dyn Fact>> {
    let mut relations: Vec<&Table<Relation>> = Vec::new();
    for steps in questions.iter().filter_map(steps_of) {
        relations.extend((!relations.contains(&steps)).then_some(steps));
    }
    let keep = |steps: &Table<Relation>| {
        let own: Vec<&Expr> = questions.iter().filter(|question| steps_of(question) == Some(steps)).collect();
        Some(Box::new(Groups::new(cx, set, steps, &own)?) as Box<dyn Fact>)
    };
    relations.into_iter().filter_map(keep).collect()
}

/// The players' largest groups nearly always decide a cascade of their groups' sizes.
pub(super) fn cascade_by_largest(cx: &mut Context, expr: &Expr) -> Option<Expr> {
    let largest = |sizes: &Expr| match sizes.parts() {
        (Op::Intrinsic(Intrinsic::GroupSizes(steps)), sites) => {
            Some(Expr::intrinsic(Intrinsic::LargestGroup(steps.clone()), sites.to_vec()))
        }
        _ => None,
    };
    let (Op::Intrinsic(Intrinsic::Cascade), [a, b]) = expr.parts() else { return None };
    let lead = largest(a)?.minus(largest(b)?);
    expr.is_inert().then(|| cx.named("lead", &lead, |_, lead| lead.equals(0).choose(expr, lead.max(-1).min(1))))
}

struct Groups {
    set: Var,
    steps: Table<Relation>,
    sites: usize,
    /// Each site's first neighbour, its second, and so on. One that it lacks is the number after the last site.
    around: Vec<Table<IntTable>>,
    /// By site. A group is named after one of its stones, as that site plus one.
    names: Scratch,
    /// By name, the group, and a bit for each region of the goals that it touches.
    members: Var,
    touched: Var,
    goals: Vec<Table<Connection>>,
    largest: Option<Var>,
    rings: Option<Rings>,
}

impl Groups {
    fn new(cx: &mut Context, set: Var, steps: &Table<Relation>, questions: &[&Expr]) -> Option<Self> {
        let sites = cx.sites;
        let degree = steps.0.iter().map(|row| row.len()).max()?;
        if sites > MOST_SITES || steps.0.len() > sites || degree > MOST_NEIGHBOURS || steps.inverse() != **steps {
            return None;
        }
        let enclosure = questions.iter().find_map(|question| rings::enclosure(question));
        let ring_order = enclosure.as_ref().and_then(|enclosure| enclosure.neighbours_in_order(degree, sites));
        if ring_order.is_none() && questions.iter().all(|question| rings::enclosure(question).is_some()) {
            return None;
        }
        let rings = enclosure.filter(|_| ring_order.is_some()).map(|enclosure| Rings::new(cx, set, &enclosure));
        let neighbours = ring_order.unwrap_or_else(|| steps.0.iter().map(|row| row.iter().collect()).collect());
        let nth_neighbours = |nth: usize| {
            let of_site =
                |site: usize| *neighbours.get(site).and_then(|around| around.get(nth)).unwrap_or(&sites) as i32;
            Table::of_ints("neighbour", (0..sites).map(of_site), sites as i32)
        };

        let mut goals: Vec<Table<Connection>> = Vec::new();
        for question in questions {
            if let Op::Intrinsic(Intrinsic::Connects(goal)) = question.op()
                && !goals.contains(goal)
                && goals.iter().chain([goal]).map(|goal| goal.regions.len()).sum::<usize>() <= MOST_REGIONS
            {
                goals.push(goal.clone());
            }
        }
        let [members, touched] =
            [("members", Type::SitesArray), ("touched", Type::Array)].map(|(name, ty)| by_name(cx, name, ty));
        let names = Scratch::new(cx, "names", sites + 1, 1);
        let is_size = |question: &&Expr| matches!(question.op(), Op::Intrinsic(Intrinsic::LargestGroup(_)));
        let largest = questions.iter().any(is_size).then(|| cx.vars.add("largest", Type::Int, Class::Port));
        let around = (0..degree).map(nth_neighbours).collect();
        Some(Self { set, steps: steps.clone(), sites, around, names, members, touched, goals, largest, rings })
    }

    fn name_at(&self, site: &Expr) -> Expr {
        let name = self.names.array.load(site);
        // An element of one byte is signed.
        if self.sites > i8::MAX as usize { name.bit_and(0xff) } else { name }
    }

    /// Makes one group with this name of the new stone and the groups in `parts`. Their stones keep their old names.
    fn merge(
        &self,
        cx: &mut Context,
        site: &Expr,
        parts: &[Expr],
        name: &Expr,
        then: impl FnOnce(&mut Context, &Expr) -> Expr,
    ) -> Expr {
        let regions = || self.goals.iter().flat_map(|goal| &goal.regions).enumerate();
        let bits = |site: usize| regions().map(|(at, region)| i32::from(region.contains(site as i64)) << at).sum();
        let own = Table::of_ints("regions", (0..self.sites).map(bits), 0).lookup(site);
        let touched = parts.iter().fold(own, |all, part| all.bit_or(self.touched.load(part)));
        let group = Expr::union_of([site.single()].into_iter().chain(parts.iter().map(|part| self.members.load(part))));
        cx.named("group", &group, |cx, group| {
            Expr::seq([
                self.members.store(name, group),
                if self.goals.is_empty() { Expr::unit() } else { self.touched.store(name, touched) },
                self.largest.map_or_else(Expr::unit, |largest| largest.set(largest.get().max(group.count()))),
                then(cx, group),
            ])
        })
    }

    /// Adds a stone whose neighbours are in these groups, whichever they are.
    fn join(&self, cx: &mut Context, site: &Expr, names: &[Expr]) -> Expr {
        let name = site.plus(1);
        self.merge(cx, site, names, &name, |cx, group| {
            let stone = cx.vars.add("stone", Type::Int, Class::Bound);
            let rings = self.rings.iter().map(|rings| rings.join(names, &name, &group.count()));
            Expr::seq([stone.for_each(group, self.names.array.store(stone, &name))].into_iter().chain(rings))
        })
    }

    /// Adds a stone that touches only the group `only`, or none if that is zero.
    fn extend(&self, cx: &mut Context, site: &Expr, only: &Expr) -> Expr {
        cx.named("name", &only.equals(0).select(site.plus(1), only), |cx, name| {
            self.merge(cx, site, std::slice::from_ref(only), name, |_, _| {
                let rings = self.rings.iter().map(|rings| rings.extend(only, name));
                Expr::seq([self.names.array.store(site, name)].into_iter().chain(rings))
            })
        })
    }
}

/// An array with an element for each name. That of no group is never written.
pub(super) fn by_name(cx: &mut Context, name: &str, ty: Type) -> Var {
    let array = cx.vars.add(name, ty, Class::Port);
    cx.vars[array].len = if cx.sites > i8::MAX as usize { MOST_SITES + 1 } else { cx.sites + 1 };
    array
}

impl Fact for Groups {
    fn reset(&self) -> Expr {
        let largest = self.largest.map(|largest| largest.set(0));
        Expr::seq([self.names.clear()].into_iter().chain(largest).chain(self.rings.as_ref().map(Rings::reset)))
    }

    fn add(&self, cx: &mut Context, site: &Expr) -> Expr {
        let around: Vec<Expr> = self.around.iter().map(|neighbours| neighbours.lookup(site)).collect();
        all_named(cx, "name", around.iter().map(|site| self.name_at(site)).collect(), |cx, names| {
            let joined = self.join(cx, site, names);
            if self.sites <= 64 && self.rings.is_none() {
                return joined;
            }
            let all = names.iter().fold(Expr::from(0), |all, name| all.bit_or(name));
            cx.named("only", &all, |cx, only| {
                let extended = self.extend(cx, site, only);
                match &self.rings {
                    Some(rings) => rings.by_neighbours(cx, &around, names, joined, extended),
                    None => {
                        let others = names.iter().map(|name| name.equals(0).select(0, name.minus(only)));
                        others.fold(Expr::from(0), |all, other| all.bit_or(other)).equals(0).choose(extended, joined)
                    }
                }
            })
        })
    }

    fn answer(&self, cx: &mut Context, question: &Expr) -> Option<Expr> {
        steps_of(question).filter(|&steps| *steps == self.steps)?;
        match question.parts() {
            (Op::Intrinsic(Intrinsic::LargestGroup(_)), _) => self.largest.map(Var::get),
            (Op::Intrinsic(Intrinsic::Connects(goal)), [site, _]) => {
                let place = self.goals.iter().position(|known| known == goal)?;
                let first: usize = self.goals[..place].iter().map(|goal| goal.regions.len()).sum();
                let own = ((1_i64 << goal.regions.len()) - 1) << first;
                Some(cx.named("site", site, |_, site| {
                    let touched = self.touched.load(self.name_at(site)).ones_in(own);
                    self.set.get().contains(site).and(touched.at_least(goal.needed))
                }))
            }
            (Op::Intrinsic(Intrinsic::Flood(_)), [seed, _]) => Some(cx.named("site", &seed.args()[0], |_, site| {
                self.set.get().contains(site).choose(self.members.load(self.name_at(site)), question)
            })),
            _ => self.rings.as_ref()?.answer(cx, question),
        }
    }
}
