//! Scalar replacement: splits a short array into one variable for each element, which can live in a register and be
//! dropped on its own.
//!
//! ```text
//! before:  scores[1] = scores[1] + 2
//! after:   scores_1 = scores_1 + 2
//! ```
//!
//! An index that is not a constant becomes a test for each element that it can reach, so the array stays whole if hot code
//! has such an index with many values. It also stays whole if it is hashed or searched.

use ludc_ir::{Bounds, Expr, Op, Type, Var, VarSet, Vars};
use rustc_hash::FxHashMap;

use crate::context::{Context, is_array};
use crate::optimiser::Optimiser;

const LONGEST: usize = 40;
const FEW: usize = 3;

/// Leaves whole the arrays whose elements the laws give, until those laws have done their work.
pub(crate) fn run_sparing_laws(optimiser: &mut Optimiser) {
    let spared: Vec<Var> = optimiser.program.laws.iter().filter_map(|law| Some(law.element?.0)).collect();
    split_all_but(optimiser, &spared);
}

pub(crate) fn run(optimiser: &mut Optimiser) {
    split_all_but(optimiser, &[]);
}

fn split_all_but(optimiser: &mut Optimiser, spared: &[Var]) {
    let program = &mut *optimiser.program;
    let entries = || program.functions.iter().filter(|function| function.entry.is_some()).map(|entry| &entry.body);
    let hot = program.bodies().filter(|&body| !entries().any(|entry| std::ptr::eq(entry, body)));
    let cold = entries().chain(&program.ranks).chain([&program.over]);
    let mut splitter = Splitter::new(&program.vars, hot, cold);
    spared.iter().for_each(|&array| splitter.keep_whole(array));

    let turns = program.turns.iter_mut().flat_map(|turn| turn.bodies_mut());
    let functions = program.functions.iter_mut().map(|function| &mut function.body);
    let laws =
        program.laws.iter_mut().flat_map(|law| law.sets.iter_mut().map(|set| &mut set.0).chain([&mut law.sites]));
    let mut cx = Context::new(&mut program.vars, program.sites, &optimiser.start);
    for body in turns.chain(functions).chain(laws).chain(&mut program.ranks).chain([&mut program.over]) {
        *body = splitter.split(&mut cx, body);
    }
    for (array, elements) in splitter.elements {
        let values = optimiser.start.get(&array).cloned().unwrap_or_default();
        optimiser.start.extend(elements.into_iter().zip(values.into_iter().map(|value| vec![value])));
    }
}

struct Splitter {
    /// The arrays that must stay whole.
    whole: VarSet,
    copies: Vec<(Var, Var)>,
    elements: FxHashMap<Var, Vec<Var>>,
}

impl Splitter {
    /// An index that is not a constant becomes a test for each element, so `hot` code may only choose among a few.
    fn new<'a>(vars: &Vars, hot: impl Iterator<Item = &'a Expr>, cold: impl Iterator<Item = &'a Expr>) -> Self {
        let mut splitter = Self { whole: VarSet::default(), copies: Vec::new(), elements: FxHashMap::default() };
        hot.for_each(|body| splitter.survey(body, Some(vars)));
        cold.for_each(|body| splitter.survey(body, None));
        splitter.keep_whole(Var::MOVES);
        splitter
    }

    /// Its copies stay whole too.
    fn keep_whole(&mut self, array: Var) {
        self.whole.insert(array);
        while let Some(&(a, b)) = self.copies.iter().find(|&&(a, b)| self.whole.contains(a) != self.whole.contains(b)) {
            self.whole.insert(a);
            self.whole.insert(b);
        }
    }

    /// Hot code comes with the variables.
    fn survey(&mut self, expr: &Expr, hot: Option<&Vars>) {
        let mut args = expr.args();
        match expr.parts() {
            (&(Op::Let(copy) | Op::Set(copy)), [source, rest @ ..]) if is_array(copy) => {
                self.copies.extend(source.as_var().map(|source| (copy, source)));
                args = rest;
            }
            (&(Op::Load(array) | Op::Store(array)), [index, ..])
                if hot.is_some_and(|vars| {
                    Bounds::of(index, vars, u16::MAX.into()).indexes(vars[array].len).len() > FEW
                }) =>
            {
                self.whole.insert(array);
            }
            (&(Op::Get(array) | Op::SitesWith(array) | Op::SitesAbove(array)), _) if is_array(array) => {
                self.whole.insert(array)
            }
            _ => {}
        }
        args.iter().for_each(|arg| self.survey(arg, hot));
    }

    fn splits(&self, cx: &Context, var: Var) -> bool {
        is_array(var) && !self.whole.contains(var) && cx.vars[var].len <= LONGEST
    }

    fn elements(&mut self, cx: &mut Context, array: Var) -> Vec<Var> {
        let len = 0..cx.vars[array].len;
        let element = |index: usize| {
            let info = cx.vars[array].clone();
            let ty = if array.ty == Type::Array { Type::Int } else { Type::Sites };
            let var = cx.vars.add(format!("{}_{index}", info.name), ty, array.class);
            (cx.vars[var].initial, cx.vars[var].bounds) = (info.initial, info.bounds);
            var
        };
        self.elements.entry(array).or_insert_with(|| len.map(element).collect()).clone()
    }

    fn split(&mut self, cx: &mut Context, expr: &Expr) -> Expr {
        let mentioned = expr.reads().iter().chain(expr.writes().iter()).any(|var| self.splits(cx, var));
        if !mentioned {
            return expr.clone();
        }
        let (op, args) = expr.parts();
        let Some(array) = op.var().filter(|&var| self.splits(cx, var)) else {
            return expr.map(|arg| self.split(cx, arg));
        };
        let elements = self.elements(cx, array);
        if let Some(source) = args.first().and_then(Expr::as_var).filter(|&source| is_array(source)) {
            let pairs = elements.into_iter().zip(self.elements(cx, source));
            return match args.get(1) {
                Some(body) => pairs.fold(self.split(cx, body), |body, (copy, source)| copy.bind(source, body)),
                None => Expr::seq(pairs.map(|(copy, source)| copy.set(source))),
            };
        }
        let args: Vec<_> = args.iter().map(|arg| self.split(cx, arg)).collect();
        let width = cx.vars[array].width;
        let reached = cx.bounds(&args[0]).indexes(elements.len());
        cx.named("index", &args[0], |cx, index| match args.get(1) {
            None => reached.fold(Expr::zero(expr.ty()), |other, at| index.equals(at).choose(elements[at], other)),
            Some(value) => cx.named("value", &narrowed(cx, value, width), |_, value| {
                Expr::seq(reached.map(|at| elements[at].set(index.equals(at).choose(value, elements[at]))))
            }),
        })
    }
}

/// The value as an element of this width keeps it.
fn narrowed(cx: &Context, value: &Expr, width: usize) -> Expr {
    match value.ty() {
        // An element of full width would only cut a hash, which may as well keep all of its bits.
        Type::Int if width < 4 && !cx.bounds(value).is_within(Bounds::of_width(width)) => {
            value.shift_left(32 - 8 * width).shift_right(32 - 8 * width)
        }
        _ => value.clone(),
    }
}
