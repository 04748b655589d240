//! Common subexpression elimination: works out each value once.
//!
//! ```text
//! before:  a = count(x | y);             b = count(x | y) + 1
//! after:   a = known := count(x | y);    b = known + 1
//! ```
//!
//! A value is used again only if it has no effect, was worked out on every path to here, and reads nothing that has been
//! written since. This runs last, because the names that it gives tie expressions to their places.

use ludc_ir::{Class, Expr, Op, Type, Var};
use rustc_hash::FxHashMap;

use crate::context::Context;

/// Older values are forgotten, which bounds both the search and the number of live registers.
const MOST_AVAILABLE: usize = 96;

pub(crate) fn share(cx: &mut Context, expr: &Expr) -> Expr {
    let mut finder = Finder { available: Vec::new(), next: 0, repeats: FxHashMap::default() };
    finder.expr(expr);
    let mut names = FxHashMap::default();
    finder.repeats.values().for_each(|&first| _ = names.insert(first, None));
    Sharer { cx, next: 0, repeats: finder.repeats, names }.expr(expr)
}

/// Nodes are known by their number in the order in which they are entered.
struct Finder {
    available: Vec<(Expr, usize)>,
    next: usize,
    /// For each node whose value is there already, the node that worked it out.
    repeats: FxHashMap<usize, usize>,
}

impl Finder {
    fn expr(&mut self, expr: &Expr) {
        let (node, is_candidate) = (self.next, is_worth_sharing(expr));
        self.next += 1;
        if let Some(first) = is_candidate.then(|| self.available.iter().rfind(|known| known.0 == *expr)).flatten() {
            self.repeats.insert(node, first.1);
            return;
        }
        let (op, args) = expr.parts();
        for (at, arg) in args.iter().enumerate() {
            let is_body = at + 1 == args.len() && (op.is_loop() || matches!(op, Op::Block(_)));
            if is_body && op.is_loop() {
                self.available.retain(|known| !known.0.reads().depends_on_any(arg.writes()));
            }
            let first_inside = self.next;
            self.expr(arg);
            if is_body || (at > 0 && matches!(op, Op::If | Op::Switch | Op::And | Op::Or)) {
                self.available.retain(|known| known.1 < first_inside);
            }
        }
        match *op {
            Op::Set(var) | Op::Store(var) | Op::Let(var) => self.forget(var),
            Op::Draw => self.forget(Var::MOVES),
            _ if is_candidate => {
                if self.available.len() == MOST_AVAILABLE {
                    self.available.remove(0);
                }
                self.available.push((expr.clone(), node));
            }
            _ => {}
        }
    }

    fn forget(&mut self, var: Var) {
        self.available.retain(|known| !known.0.reads().depends_on(var));
    }
}

fn is_worth_sharing(expr: &Expr) -> bool {
    // The back ends fuse these with what uses them.
    let is_fused = match expr.parts() {
        (_, []) | (Op::Single | Op::Within(_) | Op::Not | Op::Seq | Op::Let(_), _) => true,
        (Op::Load(var), [index]) => index.is_constant() || var.ty == Type::SitesArray,
        (Op::Binary(op), _) => op.is_comparison(),
        (Op::Contains | Op::Any | Op::And | Op::Or, _) => expr.is_quick(),
        (op, _) => matches!(op, Op::Filter(_)),
    };
    !is_fused && expr.is_inert() && matches!(expr.ty(), Type::Bool | Type::Int | Type::Sites)
}

struct Sharer<'a, 'b> {
    cx: &'a mut Context<'b>,
    next: usize,
    repeats: FxHashMap<usize, usize>,
    /// The nodes that are used again, each with its name once it has been reached.
    names: FxHashMap<usize, Option<Var>>,
}

impl Sharer<'_, '_> {
    fn expr(&mut self, expr: &Expr) -> Expr {
        let node = self.next;
        self.next += 1;
        if let Some(first) = self.repeats.get(&node) {
            return self.names[first].expect("a value is worked out before it is used again").get();
        }
        let bounds = self.names.contains_key(&node).then(|| self.cx.bounds(expr));
        let shared = expr.map(|arg| self.expr(arg));
        let Some(bounds) = bounds else { return shared };
        let name = self.cx.vars.add("known", expr.ty(), Class::Bound);
        self.cx.vars[name].bounds = bounds;
        self.names.insert(node, Some(name));
        shared.unary(Op::Keep(name))
    }
}
