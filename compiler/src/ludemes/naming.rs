//! Names for values, which Ludii lacks. Without them, an inner loop's `(site)` hides the outer one's for good.

use ludc_grammar::{Code, Diagnostic};
use ludc_ir::Expr;

use crate::lower::StandIn;
use crate::lower::meaning::Argument;
use crate::ludemes::prelude::*;

type Value = Either<Int, Sites>;

/// Gives a number or a region a name within some moves, and within their `then`. It is worked out once, beforehand.
/// `(named …)` reads a number, and `(sites Named …)` a region.
///
/// ```lud
/// (forEach Site (sites Occupied by:Mover)
///     (let "Here" (site)
///         (forEach Site (sites Around (site) Empty) (move (from (named "Here")) (to (site))))))
/// ```
#[ludeme("let", extension)]
fn let_in_moves(cx: &Lowering, name: String, value: Value, moves: Lazy<Moves>) -> Moves {
    with_name(cx, &name, value, &moves)
}

/// Gives a number or a region a name within a test.
#[ludeme("let", extension)]
fn let_in_test(cx: &Lowering, name: String, value: Value, test: Lazy<Bool>) -> Bool {
    with_name(cx, &name, value, &test)
}

/// Gives a number or a region a name within a number.
#[ludeme("let", extension)]
fn let_in_number(cx: &Lowering, name: String, value: Value, number: Lazy<Int>) -> Int {
    with_name(cx, &name, value, &number)
}

/// Gives a number or a region a name within a region.
#[ludeme("let", extension)]
fn let_in_region(cx: &Lowering, name: String, value: Value, region: Lazy<Sites>) -> Sites {
    with_name(cx, &name, value, &region)
}

/// The number that a `(let …)` has given this name.
#[ludeme("named", extension)]
fn named_number(cx: &Lowering, name: String) -> Int {
    look_up(cx, &name, &format!("it is a region, so write `(sites Named \"{name}\")`"))
}

/// The region that a `(let …)` has given this name.
#[ludeme("sites Named", extension)]
fn named_region(cx: &Lowering, name: String) -> Sites {
    look_up(cx, &name, &format!("it is a number, so write `(named \"{name}\")`"))
}

fn with_name<T: Argument + Typed>(cx: &Lowering, name: &str, value: Value, body: &Lazy<T>) -> T {
    let within = |value: &Expr| {
        cx.scoped(|cx| {
            cx.scope.named.push((name.into(), value.clone()));
            cx.lower(body)
        })
    };
    match value {
        Either::Left(number) => cx.code.bind("named", number, |number| within(number.ir())),
        Either::Right(region) => cx.code.bind("named", region, |region| within(region.ir())),
    }
}

fn look_up<T: Typed>(cx: &Lowering, name: &str, if_other_kind: &str) -> T {
    let error = match cx.scope.named.iter().rfind(|(known, _)| **known == *name) {
        Some((_, value)) if value.ty() == T::TYPE => return T::from_ir(value.clone()),
        Some(_) => {
            Diagnostic::error(Code::WrongType, format!("\"{name}\" names another kind of value")).help(if_other_kind)
        }
        None => Diagnostic::error(Code::UnknownName, format!("no `(let …)` round this names \"{name}\""))
            .help("a name holds only within the last argument of its `(let …)`; a variable is read by `(var …)`"),
    };
    cx.diagnostics.report(error);
    T::stand_in()
}
