//! Peephole rules that answer a question about a set without working the whole set out.
//!
//! ```text
//! before:  any({to} & empty)      any(neighbours(flood(seed, stones)) & empty)
//! after:   empty has to           any(reaches(seed, stones, empty)), which stops at the first liberty
//!
//! before:  count(neighbours(flood(seed, stones)) & empty) == 1
//! after:   touches(seed, stones, empty, 2) == 1, which stops at the second
//! ```
//!
//! Each rule is an identity of sets, and applies only to code that has no effect.

use ludc_ir::{Expr, Intrinsic, Op, Relation, SiteSet, Table};

use crate::context::Context;

/// A search from each of so few sites beats one fill of the whole board.
const FEW_SITES: usize = 8;
/// A count that must go on to more than this is no quicker site by site.
const FEW_TOUCHES: i64 = 4;

/// Looks at one operation, whose operands have had their turn.
pub(crate) fn shortcut(cx: &mut Context, expr: &Expr) -> Option<Expr> {
    match expr.parts() {
        (Op::EmitAll { .. }, [sites, arguments @ ..]) if arguments.iter().all(Expr::is_inert) => {
            let (test, sites) = conditional(sites)?;
            Some(test.then(expr.with_args(std::iter::once(sites).chain(arguments).cloned())))
        }
        _ if !expr.is_inert() => None,
        (Op::Union | Op::Intersect | Op::Without, [a, b]) if matches!(a.op(), Op::Shift(_)) && a.op() == b.op() => {
            Some(a.with_args([expr.with_args([a.args()[0].clone(), b.args()[0].clone()])]))
        }
        (Op::Intersect | Op::Without | Op::Shift(_) | Op::Intrinsic(Intrinsic::Neighbours(_)), _)
            if let Some(guarded) = test_first(expr) =>
        {
            Some(guarded)
        }
        (Op::Intrinsic(Intrinsic::Neighbours(steps)), [sites]) => {
            let (site, rest) = lone_site(sites, &cx.all.clone().into())?;
            site.is_atom().then(|| rest.contains(&site).choose(steps.lookup(site), Expr::no_sites()))
        }
        (Op::Any, [sites]) => lone_site(sites, &cx.all.clone().into())
            .map(|(site, rest)| rest.contains(site))
            .or_else(|| first_steps(sites))
            .or_else(|| {
                sites
                    .mentions(&|part| filled_and_around(part).is_some())
                    .then(|| search(sites, &cx.all.clone().into()))?
            }),
        (Op::Binary(test), [groups, one])
            if test.is_comparison()
                && one.as_int() == Some(1)
                && let Some(few) = groups_up_to_two(cx, groups) =>
        {
            Some(expr.with_args([few, one.clone()]))
        }
        (Op::Binary(test), [a, b]) if test.is_comparison() => {
            let most = a.as_int().or(b.as_int()).filter(|limit| (0..FEW_TOUCHES).contains(limit))? + 1;
            let (Op::Count, [sites]) = (if a.is_constant() { b } else { a }).parts() else { return None };
            let count = count_up_to(most, sites, &cx.all.clone().into())?;
            Some(expr.map(|operand| if operand.is_constant() { operand } else { &count }.clone()))
        }
        (Op::Without, [near, around]) if cx.population(near) <= FEW_SITES => {
            let (steps, seeds, within) = filled_and_around(around)?;
            let back = Intrinsic::Reaches(Table::new(steps.name(), steps.inverse()));
            Some(cx.named("near", near, |_, near| {
                near.without(Expr::intrinsic(back, [near.clone(), within.clone(), seeds.clone()]))
            }))
        }
        (Op::Lookup(outer), [index]) => {
            let (Op::Lookup(inner), [index]) = index.parts() else { return None };
            let through = |value: i32| outer.get(value.into());
            Some(
                Table::of_ints(outer.name(), inner.values.iter().copied().map(through), through(inner.default))
                    .lookup(index),
            )
        }
        (Op::Row(outer), [index]) => {
            let (Op::Lookup(inner), [index]) = index.parts() else { return None };
            let rows = inner.values.iter().map(|&value| outer.row(value.into()));
            outer.row(inner.default.into()).is_empty().then(|| Table::of_sets(outer.name(), rows).lookup(index))
        }
        _ => None,
    }
}

/// The test and the sites of a set that is empty unless a test holds.
fn conditional(sites: &Expr) -> Option<(&Expr, &Expr)> {
    let (Op::If, [test, sites, otherwise]) = sites.parts() else { return None };
    otherwise.as_sites()?.is_empty().then_some((test, sites))
}

/// An operation that gives no sites if an operand has none need not run unless that operand's test holds.
fn test_first(expr: &Expr) -> Option<Expr> {
    let needed = if *expr.op() == Op::Intersect { 2 } else { 1 };
    let (at, (test, sites)) = (0..needed).find_map(|at| Some((at, conditional(&expr.args()[at])?)))?;
    let mut args = expr.args().to_vec();
    args[at] = sites.clone();
    let inner = expr.with_args(args);
    let inner = if inner.op() == expr.op() { test_first(&inner).unwrap_or(inner) } else { inner };
    Some(match conditional(&inner) {
        Some((second, sites)) => test.and(second).choose(sites, Expr::no_sites()),
        None => test.choose(inner, Expr::no_sites()),
    })
}

/// The only site that a set can hold, and a set that holds it just if this one does.
fn lone_site(sites: &Expr, all: &Expr) -> Option<(Expr, Expr)> {
    match sites.parts() {
        (Op::Single, [site]) => Some((site.clone(), all.clone())),
        (Op::Intersect, [a, b]) => [(a, b), (b, a)]
            .into_iter()
            .find_map(|(a, b)| lone_site(a, all).map(|(site, rest)| (site, b.intersect(rest)))),
        (Op::Without, [a, b]) => lone_site(a, all).map(|(site, rest)| (site, rest.without(b))),
        _ => None,
    }
}

/// A slide that may stop wherever it may pass can go somewhere just if it can take one step.
fn first_steps(sites: &Expr) -> Option<Expr> {
    let (op @ (Op::Intersect | Op::Without), [slide, other]) = sites.parts() else { return None };
    let (Op::Intrinsic(Intrinsic::Slide(rays)), [from, open]) = slide.parts() else { return None };
    let reach = || SiteSet::union_of(&rays.reach().0);
    let stops_where_it_passes = match (op, open.parts()) {
        (Op::Without, (Op::Without, [board, blocked])) => {
            blocked == other && board.as_sites().is_some_and(|board| reach().is_subset(board))
        }
        _ => *op == Op::Intersect && other == open,
    };
    let steps =
        rays.0.iter().map(|rays| rays.iter().filter_map(|ray| ray.first()).map(|&to| usize::from(to)).collect());
    stops_where_it_passes.then(|| Table::of_sets(rays.name(), steps).lookup(from).intersect(open).any())
}

/// The number of groups in a set, or two if that is less. It takes only one fill.
fn groups_up_to_two(cx: &mut Context, count: &Expr) -> Option<Expr> {
    let (Op::Intrinsic(Intrinsic::Length), [sizes]) = count.parts() else { return None };
    let (Op::Intrinsic(Intrinsic::GroupSizes(steps)), [sites]) = sizes.parts() else { return None };
    Some(cx.named("sites", sites, |_, sites| {
        let first = Expr::intrinsic(Intrinsic::Flood(steps.clone()), [sites.nth(0).single(), sites.clone()]);
        sites.any().to_int().plus(sites.without(first).any().to_int())
    }))
}

/// Whether a group touches something is known at the first touch.
fn search(sites: &Expr, all: &Expr) -> Option<Expr> {
    let (steps, operands) = touched(sites, all)?;
    Some(Expr::intrinsic(Intrinsic::Reaches(steps.clone()), operands).any())
}

/// A number that is the count of the sites if that is under `most`, and otherwise is at least `most`.
fn count_up_to(most: i64, sites: &Expr, all: &Expr) -> Option<Expr> {
    if let (Op::If, [test, a, b]) = sites.parts() {
        let (first, second) = (count_up_to(most, a, all), count_up_to(most, b, all));
        first.as_ref().or(second.as_ref())?;
        return Some(test.choose(first.unwrap_or_else(|| a.count()), second.unwrap_or_else(|| b.count())));
    }
    sites.mentions(&|part| filled_and_around(part).is_some()).then_some(())?;
    let (steps, operands) = touched(sites, all)?;
    Some(Expr::intrinsic(Intrinsic::Touches(steps.clone()), operands.into_iter().chain([most.into()])))
}

/// The steps, and then the seeds, the bounds and the targets, if the set is the targets that a fill touches.
fn touched<'a>(sites: &'a Expr, targets: &Expr) -> Option<(&'a Table<Relation>, [Expr; 3])> {
    match sites.parts() {
        (Op::Intersect, [a, b]) => touched(a, &targets.intersect(b)).or_else(|| touched(b, &targets.intersect(a))),
        (Op::Without, [a, b]) => touched(a, &targets.without(b)),
        _ => filled_and_around(sites).map(|(steps, seeds, within)| (steps, [seeds, within, targets].map(Expr::clone))),
    }
}

/// The steps, the seeds and the bounds of a fill, if the set is what lies one step from that fill.
fn filled_and_around(sites: &Expr) -> Option<(&Table<Relation>, &Expr, &Expr)> {
    let (Op::Intrinsic(Intrinsic::Neighbours(steps)), [group]) = sites.parts() else { return None };
    let (Op::Intrinsic(Intrinsic::Flood(same)), [seeds, within]) = group.parts() else { return None };
    (steps == same).then_some((steps, seeds, within))
}
