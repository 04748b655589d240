//! Stores an array by site that holds only 0, 1 and 2 as two sets (bit planes), so that tests of it are set algebra.
//!
//! ```text
//! before:  state[to] = 2                                  where(state = 1)
//! after:   state_1 = state_1 - {to}; state_2 = state_2 | {to}     state_1
//! ```
//!
//! `ranges` has proved that no other value is stored. An array and all of its copies change together.

use ludc_ir::{Binary, Bounds, Class, Expr, Intrinsic, Op, Program, SiteSet, Type, Var, VarSet};
use rustc_hash::FxHashMap;

use crate::context::{Context, Snapshot};
use crate::lift::lift_and_tidy;
use crate::optimiser::Optimiser;
use crate::tidy::tidy;

const VALUES: Bounds = Bounds::new(0, 2);

pub(crate) fn run(optimiser: &mut Optimiser) {
    let variables_before = optimiser.program.vars.count();
    keep_as_sets(optimiser.program, &mut optimiser.start);
    // The loops that read such an array can now be lifted.
    if optimiser.program.vars.count() > variables_before {
        optimiser.each_body(|cx, body, known| {
            let body = tidy(cx, body, known);
            lift_and_tidy(cx, &body, known)
        });
    }
}

fn keep_as_sets(program: &mut Program, start: &mut Snapshot) {
    let mut asked = VarSet::default();
    let mut copies: Vec<(Var, Var)> = Vec::new();
    for body in program.bodies().filter(|body| body.reads().iter().any(|var| var.ty == Type::Array)) {
        body.visit(&mut |expr| match (expr.op(), expr.args().first().and_then(Expr::as_var)) {
            (&(Op::SitesWith(array) | Op::SitesAbove(array)), _) if array.class == Class::State => asked.insert(array),
            (&(Op::Let(copy) | Op::Set(copy)), Some(source)) if copy.ty == Type::Array => copies.push((copy, source)),
            _ => {}
        });
    }
    let mut planes = FxHashMap::default();
    for array in asked.iter() {
        let mut family = vec![array];
        while let Some(&(a, b)) = copies.iter().find(|(a, b)| family.contains(a) != family.contains(b)) {
            family.push(if family.contains(&a) { b } else { a });
        }
        let fits = |&var: &Var| {
            let info = &program.vars[var];
            info.bounds.is_within(VALUES) && info.initial == 0 && info.len <= program.sites
        };
        if family.iter().all(fits) {
            let highest = family.iter().map(|&var| program.vars[var].bounds.high).max().unwrap_or(0);
            for var in family {
                let plane = |value| {
                    program.vars.add(format!("{}_{value}", program.vars[var].name.clone()), Type::Sites, var.class)
                };
                planes.insert(var, (1..=highest).map(plane).collect::<Vec<_>>());
            }
        }
    }
    for (array, sets) in &planes {
        let held = start.get(array).cloned().unwrap_or_default();
        let with = |value: i64| (0..held.len()).filter(|&at| held[at].as_int() == Some(value)).collect::<SiteSet>();
        start.extend((1..).zip(sets).map(|(value, &set)| (set, vec![with(value).into()])));
    }
    let sites = program.sites;
    program.rewrite(|vars, body| Planes { cx: &mut Context::new(vars, sites, start), planes: &planes }.expr(body));
}

struct Planes<'a, 'b> {
    cx: &'a mut Context<'b>,
    /// For each array, the sites that hold 1, and those that hold 2.
    planes: &'a FxHashMap<Var, Vec<Var>>,
}

impl<'a> Planes<'a, '_> {
    fn of(&self, expr: &Expr) -> Option<&'a [Var]> {
        self.planes.get(&expr.op().var()?).map(Vec::as_slice)
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        if !expr.reads().iter().chain(expr.writes().iter()).any(|var| self.planes.contains_key(&var)) {
            return expr.clone();
        }
        match (expr.parts(), self.of(expr)) {
            ((Op::Binary(op @ (Binary::Eq | Binary::Ne)), [element, value]), _)
                if matches!(element.op(), Op::Load(_))
                    && value.is_constant()
                    && let Some(planes) = self.of(element) =>
            {
                let index = self.expr(&element.args()[0]);
                let is_zero = value.as_int() == Some(0);
                let sites = if is_zero {
                    Expr::union_of(planes.iter().map(|plane| plane.get()))
                } else {
                    holding(planes, value)
                };
                if is_zero == (*op == Binary::Eq) { sites.contains(index).negated() } else { sites.contains(index) }
            }
            ((Op::Intrinsic(Intrinsic::Hash), [hash, array]), _) if let Some(planes) = self.of(array) => {
                planes.iter().fold(self.expr(hash), |hash, plane| Expr::intrinsic(Intrinsic::Hash, [hash, plane.get()]))
            }
            ((Op::Let(_) | Op::Set(_), [source, body @ ..]), Some(planes)) => {
                let pairs = planes.iter().zip(self.of(source).expect("a copy is kept like its source"));
                match body {
                    [body] => pairs.fold(self.expr(body), |body, (copy, &source)| copy.bind(source, body)),
                    _ => Expr::seq(pairs.map(|(copy, &source)| copy.set(source))),
                }
            }
            ((op, args), Some(planes)) => {
                let args: Vec<_> = args.iter().map(|arg| self.expr(arg)).collect();
                let indexes = Expr::from(SiteSet::first(self.cx.vars[op.var().expect("it names the array")].len));
                self.cx.named("index", &args[0], |cx, first| match op {
                    Op::Load(_) => (1..)
                        .zip(planes)
                        .fold(0.into(), |other: Expr, (value, plane)| plane.get().contains(first).choose(value, other)),
                    Op::SitesWith(_) => {
                        let blank = indexes.without(Expr::union_of(planes.iter().map(|plane| plane.get())));
                        first.equals(0).choose(blank, holding(planes, first))
                    }
                    Op::SitesAbove(_) => {
                        let above = |(held, &plane): (i32, &Var)| first.less(held).choose(plane, Expr::no_sites());
                        first.less(0).choose(&indexes, Expr::union_of((1..).zip(planes).map(above)))
                    }
                    _ => cx.named("value", &args[1], |_, value| {
                        let site = first.single().intersect(&indexes);
                        let store = |(held, plane): (i32, &Var)| {
                            let (with, without) = (plane.get().union(&site), plane.get().without(first.single()));
                            plane.set(value.equals(held).select(with, without))
                        };
                        Expr::seq((1..).zip(planes).map(store))
                    }),
                })
            }
            _ => expr.map(|arg| self.expr(arg)),
        }
    }
}

/// The sites that hold a value other than zero.
fn holding(planes: &[Var], value: &Expr) -> Expr {
    (1..).zip(planes).fold(Expr::no_sites(), |other, (held, &plane)| value.equals(held).choose(plane, other))
}
