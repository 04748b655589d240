//! The local identities that [`Expr::new`] applies to every node.
//!
//! Each looks only at one operation and its operands, which are simplified already. An operand is dropped or
//! repeated only if it is pure. Whatever needs to know its surroundings is a pass in the compiler.

use crate::expr::Operands;
use crate::{Binary, Bounds, Class, Expr, Intrinsic, Op, SiteSet, Type};

/// No board has more sites, so a larger constant is never put in a set.
const SITE_CEILING: i64 = 1 << 16;

pub(crate) fn simplify(op: &Op, args: &[Expr]) -> Option<Expr> {
    match (op, args) {
        (Op::Seq, _) => sequence(args),
        (Op::If, [condition, then, otherwise]) => branch(condition, then, otherwise),
        (Op::Switch, [index, cases @ ..]) => switch(index, cases),
        (Op::Select, [test, a, b]) if a.is_pure() && b.is_pure() && (test.is_constant() || a == b) => {
            Some(test.choose(a, b))
        }
        (Op::Within(bounds), [value]) => (value.is_constant() || !bounds.is_within(Bounds::INT)).then(|| value.clone()),
        (Op::Not, [operand]) => negation(operand),
        (Op::And | Op::Or, [a, b]) => logic(*op == Op::Or, a, b),
        (Op::Binary(binary), [a, b]) => arithmetic(*binary, a, b),
        (Op::Lookup(table), [index]) => match index.as_int() {
            Some(index) => Some(table.get(index).into()),
            None => (index.is_pure() && table.values.iter().all(|&value| value == table.default))
                .then(|| table.default.into()),
        },
        (Op::Intrinsic(intrinsic), _) => library(intrinsic, args),
        _ => scope(op, args).or_else(|| sets(op, args)),
    }
}

fn sequence(steps: &[Expr]) -> Option<Expr> {
    // Most are as simple as they can be already.
    let stays = |step: &Expr| !step.is_inert() && !matches!(step.op(), Op::Seq | Op::Break(_));
    if steps.len() > 1 && steps.iter().all(stays) {
        return None;
    }
    let flat =
        steps.iter().flat_map(|step| if *step.op() == Op::Seq { step.args() } else { std::slice::from_ref(step) });
    let value = flat.clone().next_back().filter(|last| last.ty() != Type::Unit);
    let statements = flat.clone().take(flat.count() - usize::from(value.is_some()));
    let mut kept = Operands::new();
    for statement in statements.filter(|statement| !statement.is_inert()) {
        kept.push(statement.clone());
        if matches!(statement.op(), Op::Break(_)) {
            break;
        }
    }
    kept.extend(value.cloned());
    Some(match kept.len() {
        0 => Expr::unit(),
        1 => kept[0].clone(),
        _ => Expr::verbatim(Op::Seq, kept),
    })
}

fn branch(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    if let Some(known) = condition.as_bool() {
        return Some(if known { then } else { otherwise }.clone());
    }
    if then == otherwise && condition.is_pure() {
        return Some(then.clone());
    }
    match (then.as_bool(), otherwise.as_bool()) {
        (Some(true), _) => return Some(condition.or(otherwise)),
        (Some(false), _) => return Some(condition.negated().and(otherwise)),
        (_, Some(true)) => return Some(condition.negated().or(then)),
        (_, Some(false)) => return Some(condition.and(then)),
        _ => {}
    }
    match then.parts() {
        (Op::Unit, _) if !otherwise.is_unit() => Some(condition.negated().then(otherwise)),
        (Op::If, [inner, body, rest]) if otherwise.is_unit() && rest.is_unit() => Some(condition.and(inner).then(body)),
        _ => None,
    }
}

fn switch(index: &Expr, cases: &[Expr]) -> Option<Expr> {
    let Some(last) = cases.last() else { return Some(Expr::unit()) };
    if let Some(index) = index.as_int() {
        return Some(usize::try_from(index).ok().and_then(|index| cases.get(index)).unwrap_or(last).clone());
    }
    match cases {
        _ if index.is_pure() && cases.iter().all(|case| case == last) => Some(last.clone()),
        [first, second] => Some(index.equals(0).choose(first, second)),
        _ => None,
    }
}

fn negation(operand: &Expr) -> Option<Expr> {
    match operand.parts() {
        (Op::Bool(value), _) => Some((!value).into()),
        (Op::Not, [inner]) => Some(inner.clone()),
        (Op::Binary(Binary::Eq), [a, b]) => Some(a.differs(b)),
        (Op::Binary(Binary::Ne), [a, b]) => Some(a.equals(b)),
        (Op::Binary(Binary::Lt), [a, b]) if can_swap(a, b) => Some(b.at_most(a)),
        (Op::Binary(Binary::Le), [a, b]) if can_swap(a, b) => Some(b.less(a)),
        _ => None,
    }
}

/// Whether the order in which two operands are evaluated makes no difference, not even to which fault comes first.
fn can_swap(a: &Expr, b: &Expr) -> bool {
    (a.is_pure() && b.is_read_only()) || (a.is_read_only() && b.is_pure())
}

/// `decisive` is the value that settles the matter: true for `or`, false for `and`.
fn logic(decisive: bool, a: &Expr, b: &Expr) -> Option<Expr> {
    match (a.as_bool(), b.as_bool()) {
        (Some(known), _) => Some(if known == decisive { a } else { b }.clone()),
        (_, Some(known)) if known != decisive => Some(a.clone()),
        (_, Some(_)) if a.is_pure() => Some(b.clone()),
        _ => (a == b && a.is_pure()).then(|| a.clone()),
    }
}

fn arithmetic(op: Binary, a: &Expr, b: &Expr) -> Option<Expr> {
    use Binary::{Add, BitAnd, BitOr, Div, Eq, Le, Lt, Max, Min, Mul, Ne, Shl, Shr, Sub};
    let number = |operand: &Expr| operand.as_int().or(operand.as_bool().map(i64::from));
    let rebuild = |a: &Expr, b: &Expr| Expr::new(Op::Binary(op), [a.clone(), b.clone()]);
    let (left, right) = (number(a), number(b));
    if let (Some(a), Some(b)) = (left, right) {
        let value = op.apply(a, b);
        return Some(if op.is_comparison() { (value != 0).into() } else { value.into() });
    }
    if left.is_some() && matches!(op, Add | Mul | Min | Max | BitAnd | BitOr | Eq | Ne) {
        return Some(rebuild(b, a));
    }
    if a == b && a.is_pure() && op.is_comparison() {
        return Some(matches!(op, Eq | Le).into());
    }
    let picks_constants = |arms: &[Expr]| arms.iter().all(Expr::is_constant);
    match (op, a.parts(), right, left, b.parts()) {
        (Add | Sub | BitOr | Shl | Shr, _, Some(0), ..) | (Mul | Div, _, Some(1), ..) => Some(a.clone()),
        (Mul | BitAnd, _, Some(0), ..) if a.is_pure() => Some(0.into()),
        (Sub, _, Some(amount), ..) => Some(a.plus(Sub.apply(0, amount))),
        (Add, (Op::Binary(Add), [inner, amount]), Some(_), ..) if amount.is_constant() => {
            Some(inner.plus(amount.plus(b)))
        }
        (Eq | Ne, _, Some(value), ..) if a.ty() == Type::Bool => {
            Some(if (value != 0) == (op == Eq) { a.clone() } else { a.negated() })
        }
        (_, (Op::If, [test, arms @ ..]), Some(_), ..) if picks_constants(arms) => {
            Some(test.choose(rebuild(&arms[0], b), rebuild(&arms[1], b)))
        }
        (.., Some(_), (Op::If, [test, arms @ ..])) if picks_constants(arms) => {
            Some(test.choose(rebuild(a, &arms[0]), rebuild(a, &arms[1])))
        }
        (Eq | Le, (Op::Count, [sites]), Some(0), ..) | (Lt, (Op::Count, [sites]), Some(1), ..) => {
            Some(sites.any().negated())
        }
        (Ne, (Op::Count, [sites]), Some(0), ..) => Some(sites.any()),
        (Lt, .., Some(0), (Op::Count, [sites])) | (Le, .., Some(1), (Op::Count, [sites])) => Some(sites.any()),
        _ => None,
    }
}

/// Identities of variables, loops and blocks.
fn scope(op: &Op, args: &[Expr]) -> Option<Expr> {
    let is_nothing = |items: &Expr| *items == Expr::zero(items.ty());
    match (op, args) {
        (&Op::Let(var), [value, body]) => {
            let assigned = body.writes().contains(var);
            if !assigned && !body.uses(var) && value.is_pure() {
                Some(body.clone())
            } else if !assigned && value.is_atom() && !matches!(var.ty, Type::Array | Type::SitesArray) {
                Some(body.substitute(var, value))
            } else {
                (body.as_var() == Some(var)).then(|| value.clone())
            }
        }
        (&Op::Load(array), [index]) => index.as_int().filter(|&index| index < 0).map(|_| match array.ty {
            Type::SitesArray => Expr::no_sites(),
            _ => 0.into(),
        }),
        (&Op::Set(var), [value]) => (value.as_var() == Some(var)).then(Expr::unit),
        (&Op::For(var), [items, body]) => match items.as_sites() {
            _ if is_nothing(items) || (body.is_inert() && items.is_pure()) => Some(Expr::unit()),
            Some(sites) if sites.len() == 1 => Some(body.substitute(var, &(sites.end() - 1).into())),
            _ => None,
        },
        (&Op::Range(var), [start, end, body]) => match start.as_int().zip(end.as_int()) {
            Some((start, end)) if end <= start => Some(Expr::unit()),
            Some((first, end)) if end == first + 1 => Some(body.substitute(var, start)),
            _ => args.iter().all(Expr::is_inert).then(Expr::unit),
        },
        (Op::Filter(_), [sites, _]) if is_nothing(sites) => Some(Expr::no_sites()),
        (&Op::Filter(var), [sites, condition]) => {
            let is_same_for_all = !condition.uses(var) && condition.is_pure() && sites.is_pure();
            is_same_for_all.then(|| condition.choose(sites, Expr::no_sites()))
        }
        (&Op::Block(label), [body]) => {
            let first = if *body.op() == Op::Seq { &body.args()[0] } else { body };
            if *first.op() == Op::Break(label) && !first.args()[0].writes().contains(label) {
                return Some(first.args()[0].clone());
            }
            (!body.writes().contains(label)).then(|| body.clone())
        }
        (Op::Try, [body]) => body.writes().iter().all(|var| var.class != Class::State).then(|| body.clone()),
        (Op::Act, [body]) => body.is_inert().then(Expr::unit),
        (Op::Deferred, [condition]) => condition.is_constant().then(|| condition.clone()),
        (Op::EmitAll { .. }, [sites, arguments @ ..]) => {
            (is_nothing(sites) && arguments.iter().all(Expr::is_pure)).then(Expr::unit)
        }
        _ => None,
    }
}

fn sets(op: &Op, args: &[Expr]) -> Option<Expr> {
    match (op, args) {
        (Op::Row(table), [index]) => match index.as_int() {
            Some(index) => Some(table.row(index).into()),
            None => (index.is_pure() && table.0.iter().all(SiteSet::is_empty)).then(Expr::no_sites),
        },
        (Op::Single, [site]) => {
            let site = site.as_int()?;
            Some((0..SITE_CEILING).contains(&site).then_some(site as usize).into_iter().collect::<SiteSet>().into())
        }
        (Op::Union | Op::Intersect | Op::Without, [a, b]) => algebra(op, a, b),
        (Op::Shift(0), [sites]) => Some(sites.clone()),
        (Op::Shift(by), [sites]) => Some(sites.as_sites()?.shifted(*by).into()),
        (Op::Contains, [sites, site]) => match (sites.as_sites(), site.as_int()) {
            (Some(sites), Some(site)) => Some(sites.contains(site).into()),
            (Some(known), _) if known.is_empty() && site.is_pure() => Some(false.into()),
            (Some(known), _) if known.len() == 1 => Some(site.equals(known.end() - 1)),
            (_, Some(..0)) if sites.is_pure() => Some(false.into()),
            _ => match sites.parts() {
                (&Op::Filter(var), [all, condition]) if sites.is_pure() && site.is_pure() => {
                    Some(var.bind(site, all.contains(var).and(condition)))
                }
                _ => None,
            },
        },
        (Op::Any, [sites]) => match sites.parts() {
            (Op::Sites(known), _) => Some((!known.is_empty()).into()),
            (Op::If, [test, then, otherwise]) => Some(test.choose(then.any(), otherwise.any())),
            _ => None,
        },
        (Op::Count, [sites]) => Some(sites.as_sites()?.len().into()),
        (Op::Nth, [sites, n]) => {
            let (sites, n) = (sites.as_sites()?, n.as_int()?);
            Some(usize::try_from(n).ok().and_then(|n| sites.iter().nth(n)).map_or((-1).into(), Expr::from))
        }
        _ => None,
    }
}

fn algebra(op: &Op, a: &Expr, b: &Expr) -> Option<Expr> {
    let rebuild = |a: &Expr, b: &Expr| Expr::new(op.clone(), [a.clone(), b.clone()]);
    match (op, a.as_sites(), b.as_sites()) {
        (Op::Union, Some(a), Some(b)) => Some(a.union(b).into()),
        (Op::Intersect, Some(a), Some(b)) => Some(a.intersect(b).into()),
        (Op::Without, Some(a), Some(b)) => Some(a.without(b).into()),
        (Op::Union | Op::Intersect, Some(_), None) => Some(rebuild(b, a)),
        (Op::Union | Op::Without, _, Some(none)) if none.is_empty() => Some(a.clone()),
        _ if !a.is_pure() || !b.is_pure() => None,
        (Op::Intersect, _, Some(none)) | (Op::Without, Some(none), _) if none.is_empty() => Some(Expr::no_sites()),
        (Op::Without, ..) if a == b => Some(Expr::no_sites()),
        _ if a == b => Some(a.clone()),
        // Masks gather at one end of a chain, where they merge.
        (Op::Intersect, _, Some(_)) => match a.parts() {
            (Op::Intersect, [inner, mask]) if mask.is_constant() => Some(inner.intersect(mask.intersect(b))),
            (Op::Without, [mask, inner]) if mask.is_constant() => Some(mask.intersect(b).without(inner)),
            _ => None,
        },
        _ => None,
    }
}

fn library(intrinsic: &Intrinsic, args: &[Expr]) -> Option<Expr> {
    match (intrinsic, args) {
        (Intrinsic::Neighbours(table), [sites]) => match sites.parts() {
            (Op::Sites(known), _) => Some(table.image(known).into()),
            (Op::Single, [site]) => Some(table.lookup(site)),
            _ => None,
        },
        (Intrinsic::Length, [list]) => Some(list.as_ints()?.len().into()),
        (Intrinsic::Item, [list, index]) => {
            let (list, index) = (list.as_ints()?, index.as_int()?);
            Some(usize::try_from(index).ok().and_then(|index| list.get(index)).copied().unwrap_or(-1).into())
        }
        (Intrinsic::Push, [list, item]) => {
            let (list, item) = (list.as_ints()?, item.as_int()?);
            Some(Expr::ints(list.iter().copied().chain([item as i32])))
        }
        _ => None,
    }
}
