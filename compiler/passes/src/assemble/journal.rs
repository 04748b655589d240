//! Undoes a look-ahead's few changes to a long array one by one, in place of copying the whole of it.
//!
//! ```text
//! before:  let saved = what; what[to] = 5; …; what = saved
//! after:   var at = 0; var old = what[0]; at = to; old = what[to]; what[to] = 5; …; what[at] = old
//! ```
//!
//! The changes are undone newest first. One that was never made puts back the first element as it was at the start, which
//! does no harm. A look-ahead that works on a copy is first made to work on the array itself. This comes after the other
//! passes, for which a copy is simpler.

use ludc_ir::{Class, Expr, Op, Type, Var};

use crate::context::{Context, is_array};
use crate::rename::replace;
use crate::tries::with_restore;

/// The bytes that can be copied and restored in the time that one change is noted and undone.
const BYTES_PER_CHANGE: usize = 16;
const MOST_UNDOINGS: usize = 32;

pub(super) fn with_journals(cx: &mut Context, code: &Expr) -> Expr {
    if code.is_quick() {
        return code.clone();
    }
    let code = code.map(|part| with_journals(cx, part));
    let (&Op::Let(copy), [original, body]) = code.parts() else { return code };
    let Some(array) = original.as_var().filter(|&array| is_array(array) && array.class != Class::Bound) else {
        return code;
    };
    let is_apart = !body.reads().depends_on(array) && !body.writes().contains(array);
    let journalled = if !body.writes().contains(copy) {
        journalled(cx, array, copy, body)
    } else if is_apart {
        let in_place = replace(body, &[(copy, array)].into_iter().collect());
        let restored = with_restore(cx.vars, &in_place, &array.set(copy));
        journalled(cx, array, copy, &restored)
    } else {
        None
    };
    journalled.unwrap_or(code)
}

/// `saved` is the array as it was before `body`.
fn journalled(cx: &mut Context, array: Var, saved: Var, body: &Expr) -> Option<Expr> {
    let restore = array.set(saved);
    let (changes, restores) = census(body, array, saved)?;
    let element_bytes = if array.ty == Type::Array { cx.vars[array].width } else { 8 * cx.sites.div_ceil(64) };
    if changes * BYTES_PER_CHANGE > cx.vars[array].len * element_bytes || changes * restores > MOST_UNDOINGS {
        return None;
    }
    let mut entries: Vec<[Var; 2]> = Vec::new();
    let noted = body.rewrite(&mut |expr| {
        let (op, [index, value]) = expr.parts() else { return expr };
        if *op != Op::Store(array) {
            return expr;
        }
        let [at, old] =
            [("changed", Type::Int), ("old", value.ty())].map(|(name, ty)| cx.vars.add(name, ty, Class::Local));
        entries.push([at, old]);
        cx.named("index", index, |cx, index| {
            cx.named("value", value, |_, value| {
                Expr::seq([at.set(index), old.set(array.load(index)), array.store(index, value)])
            })
        })
    });
    let undo = Expr::seq(entries.iter().rev().map(|&[at, old]| array.store(at, old)));
    let undone = noted.rewrite(&mut |expr| if expr == restore { undo.clone() } else { expr });
    Some(entries.iter().fold(undone, |code, &[at, old]| at.bind(0, old.bind(array.load(0), code))))
}

/// How many changes and restorings there are, unless a loop repeats a change or the array is used in some other way.
fn census(code: &Expr, array: Var, saved: Var) -> Option<(usize, usize)> {
    let own = match code.parts() {
        _ if !code.writes().contains(array) && !code.uses(saved) => return Some((0, 0)),
        (op, [value]) if *op == Op::Set(array) => return (value.as_var() == Some(saved)).then_some((0, 1)),
        (op, _) if op.is_loop() || op.var() == Some(saved) => return None,
        (op, _) => usize::from(*op == Op::Store(array)),
    };
    code.args().iter().try_fold((own, 0), |(changes, restores), part| {
        census(part, array, saved)
            .map(|(more_changes, more_restores)| (changes + more_changes, restores + more_restores))
    })
}
