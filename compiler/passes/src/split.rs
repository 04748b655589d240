//! Splits an array whose indexes are all known into one variable for each element, which can live in a register and
//! be dropped on its own.

use ludc_ir::{Class, Expr, Op, Type, Var, VarSet};
use rustc_hash::FxHashMap;

use crate::context::Context;

const LONGEST: usize = 40;

pub(crate) struct Splitter {
    /// The arrays that must stay whole.
    whole: VarSet,
    pub elements: FxHashMap<Var, Vec<Var>>,
}

impl Splitter {
    /// An index that is not a constant becomes a `switch`, so the arrays that `hot` code indexes like that stay whole.
    pub fn new<'a>(hot: impl Iterator<Item = &'a Expr>, cold: impl Iterator<Item = &'a Expr>) -> Self {
        let (mut whole, mut copies) = (VarSet::default(), Vec::new());
        hot.for_each(|body| survey(body, true, &mut whole, &mut copies));
        cold.for_each(|body| survey(body, false, &mut whole, &mut copies));
        while let Some(&(a, b)) = copies.iter().find(|&&(a, b)| whole.contains(a) != whole.contains(b)) {
            whole.insert(a);
            whole.insert(b);
        }
        Self { whole, elements: FxHashMap::default() }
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

    pub fn split(&mut self, cx: &mut Context, expr: &Expr) -> Expr {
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
        cx.named("index", &args[0], |cx, index| match args.get(1) {
            None => index.switch(elements.iter().map(|element| element.get()).chain([Expr::zero(expr.ty())])),
            Some(value) => cx.named("value", &narrowed(cx, value, width), |_, value| {
                index.switch(elements.iter().map(|element| element.set(value)).chain([Expr::unit()]))
            }),
        })
    }
}

/// The value as an element of this width keeps it.
fn narrowed(cx: &Context, value: &Expr, width: usize) -> Expr {
    match value.ty() {
        // An element of full width would only cut a hash, which may as well keep all of its bits.
        Type::Int if width < 4 && !cx.bounds(value).is_within(ludc_ir::Bounds::of_width(width)) => {
            value.shift_left(32 - 8 * width).shift_right(32 - 8 * width)
        }
        _ => value.clone(),
    }
}

fn is_array(var: Var) -> bool {
    matches!(var.ty, Type::Array | Type::SitesArray)
}

fn survey(expr: &Expr, is_hot: bool, whole: &mut VarSet, copies: &mut Vec<(Var, Var)>) {
    let mut args = expr.args();
    match expr.parts() {
        (&(Op::Let(copy) | Op::Set(copy)), [source, rest @ ..]) if is_array(copy) => {
            copies.extend(source.as_var().map(|source| (copy, source)));
            args = rest;
        }
        (&(Op::Load(array) | Op::Store(array)), [index, ..]) if is_hot && !index.is_constant() => whole.insert(array),
        (&(Op::Get(array) | Op::SitesWith(array)), _) if is_array(array) => whole.insert(array),
        _ => {}
    }
    if let Some(port) = expr.op().var().filter(|var| var.class == Class::Port) {
        whole.insert(port);
    }
    args.iter().for_each(|arg| survey(arg, is_hot, whole, copies));
}
