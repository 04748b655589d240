//! Lists of numbers. Most are made only to be summed or searched, so the code that reads one looks at how it was made
//! and runs in its place.

use ludc_ir::typed::*;
use ludc_ir::{Expr, Intrinsic, Op, Type, Var};

use super::Builder;
use crate::signature::kind;

/// A list that was written with no more items than this is never made.
const FEW_ITEMS: usize = 12;

/// `list += item`, the only use that the body of [`Builder::collect`] may make of its list.
pub fn append(list: Variable<Ints>, item: impl Into<Int>) -> Statement {
    list.set(list.get().push(item))
}

/// The items of a list that was written out.
pub fn written_items(list: &Ints) -> Option<Vec<Int>> {
    let (mut rest, mut pushed) = (list.ir(), Vec::new());
    while let (Op::Intrinsic(Intrinsic::Push), [before, item]) = rest.parts() {
        pushed.push(Int::from_ir(item.clone()));
        rest = before;
    }
    Some(rest.as_ints()?.iter().map(|&item| item.into()).chain(pushed.into_iter().rev()).collect())
}

/// The variable and the steps of a list that [`Builder::collect`] made.
fn collected(list: &Ints) -> Option<(Var, &[Expr])> {
    let (&Op::Let(var), [initial, body]) = list.ir().parts() else { return None };
    let (Op::Seq, [steps @ .., last]) = body.parts() else { return None };
    let (mut reads, mut appends) = (0, 0);
    body.visit(&mut |node| {
        reads += usize::from(node.as_var() == Some(var));
        appends += usize::from(appended(var, node).is_some());
    });
    (initial.as_ints()?.is_empty() && last.as_var() == Some(var) && reads == appends + 1).then_some((var, steps))
}

fn appended(list: Var, step: &Expr) -> Option<&Expr> {
    let (&Op::Set(var), [longer]) = step.parts() else { return None };
    let (Op::Intrinsic(Intrinsic::Push), [before, item]) = longer.parts() else { return None };
    (var == list && before.as_var() == Some(list)).then_some(item)
}

/// The set whose sites the list holds, if it is just that.
pub fn listed_set(list: &Ints) -> Option<Sites> {
    let (var, [step]) = collected(list)? else { return None };
    let (&Op::For(site), [sites, body]) = step.parts() else { return None };
    (sites.ty() == Type::Sites && appended(var, body)?.as_var() == Some(site)).then(|| Sites::from_ir(sites.clone()))
}

impl Builder<'_> {
    /// The list of the items that `fill` [`append`]s.
    pub fn collect(&self, fill: impl FnOnce(Variable<Ints>) -> Statement) -> Ints {
        self.accumulate("list", Ints::empty(), fill)
    }

    /// Runs `body` for each item of a list, without making the list if that can be helped. `body` must not change
    /// the position.
    pub fn each_item(&self, list: &Ints, body: impl FnOnce(&Int) -> Statement) -> Statement {
        if let (Op::Intrinsic(Intrinsic::Push), _) = list.ir().parts()
            && let Some(items) = written_items(list).filter(|items| items.len() <= FEW_ITEMS)
        {
            let (item, body) = self.with_unknown("item", body);
            return seq(items.iter().map(|value| item.bind(value, &body)));
        }
        let Some((var, steps)) = collected(list) else { return self.each("item", list, body) };
        let (item, body) = self.with_unknown("item", body);
        let mut in_place =
            |step: Expr| appended(var, &step).map_or_else(|| step.clone(), |value| item.0.bind(value, body.ir()));
        seq(steps.iter().map(|step| Statement::from_ir(step.rewrite(&mut in_place))))
    }

    /// Combines the items of a list, one at a time, with what has been found so far.
    pub fn fold<A: Operand>(&self, list: &Ints, initial: A, combine: impl Fn(&A::Value, &Int) -> A::Value) -> A::Value {
        match list.as_ints() {
            Some(items) => items.iter().fold(initial.into_value(), |total, &item| combine(&total, &item.into())),
            None => self.accumulate("total", initial, |total| {
                self.each_item(list, |item| total.set(combine(&total.get(), item)))
            }),
        }
    }

    /// Whether any item of a list passes a test.
    pub fn any_item(&self, list: &Ints, test: impl FnOnce(&Int) -> Bool) -> Bool {
        if let Some(sites) = listed_set(list) {
            return self.exists("item", sites, test);
        }
        self.block(|found| self.each_item(list, |item| test(item).then(found.break_with(true))).giving(false))
    }

    /// Whether a list holds a number.
    pub fn list_holds(&self, list: &Ints, number: &Int) -> Bool {
        if let Some(sites) = listed_set(list) {
            return sites.contains(number);
        }
        match written_items(list).filter(|items| items.len() <= FEW_ITEMS) {
            Some(items) => {
                self.share("wanted", number, |number| Bool::any_of(items.iter().map(|item| number.equals(item))))
            }
            None => list.find(number).at_least(0),
        }
    }

    pub fn list_length(&self, list: &Ints) -> Int {
        match listed_set(list) {
            Some(sites) => sites.count(),
            None if collected(list).is_some() => self.fold(list, 0, |length, _| length.plus(1)),
            None => list.length(),
        }
    }
}

/// From `min` to `max`, both included.
#[derive(Clone, Debug)]
pub struct Range {
    pub min: Int,
    pub max: Int,
}

kind!(Range, "a range");
