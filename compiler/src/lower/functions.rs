//! Rules that become functions, because they are used from many places or lead back to themselves.

use ludc_ir::{Callee, Class, Expr, Function, FunctionId, Op, Type};

use super::Lowering;
use crate::scope::Purpose;

/// What a function does. Two calls with equal routines share one function.
#[derive(PartialEq, Eq, Hash)]
pub enum Routine {
    /// Whether a player has a move.
    CanMove { player: usize, purpose: Purpose },
    /// Whether a player has a move to a site.
    Threatens { player: usize, purpose: Purpose },
    /// How many legal moves a player has.
    LegalMoves { player: usize },
    /// How long a player can make the rest of a turn.
    RestOfTurn { player: usize, purpose: Purpose, by_value: bool },
    /// Whether a puzzle's constraints hold.
    Constraints,
    /// A question about moves that has been lowered already.
    Outlined(Expr),
    /// A question about moves that is asked in its caller's scope.
    InScope { ludeme: String, player: usize, next: Option<i64>, purpose: Purpose, is_bound: Vec<bool> },
}

impl Routine {
    fn name(&self) -> &'static str {
        match self {
            Self::CanMove { .. } => "can_move",
            Self::Threatens { .. } => "threatens",
            Self::LegalMoves { .. } => "legal_moves",
            Self::RestOfTurn { .. } => "rest_of_turn",
            Self::Constraints => "constraints",
            Self::Outlined(_) | Self::InScope { .. } => "look_ahead",
        }
    }
}

/// Calls a routine, and lowers `body` if this is its first call.
///
/// `body` must set up a scope of its own, and leave the position as it was.
pub fn call(
    cx: &Lowering,
    routine: Routine,
    args: &[Expr],
    result: Type,
    body: impl FnOnce(&mut Lowering, &[Expr]) -> Expr,
) -> Expr {
    let (name, unused) = (routine.name().to_owned(), FunctionId(cx.code.functions().len()));
    let id = cx.routines.get(routine, || unused);
    if id == unused {
        let params: Vec<_> = args.iter().map(|arg| cx.code.fresh("argument", arg.ty(), Class::Bound)).collect();
        let names: Vec<_> = params.iter().map(|param| param.get()).collect();
        let source = cx.code.source();
        cx.code.functions().push(Function { name, entry: None, params, body: Expr::zero(result), source });
        let body = cx.scoped(|cx| body(cx, &names));
        cx.code.functions()[id.0].body = body;
    }
    Expr::new(Op::Call(Callee::new(id, &cx.code.functions()[id.0].body)), args.iter().cloned())
}

/// Large code that may be copied into many moves, as a call of one function.
pub(super) fn outlined(cx: &Lowering, code: Expr) -> Expr {
    const LARGEST_COPIED: usize = 600;
    let free: Vec<_> = code.reads().iter().filter(|var| matches!(var.class, Class::Bound | Class::Local)).collect();
    if code.size() <= LARGEST_COPIED || !code.is_read_only() {
        return code;
    }
    let args: Vec<_> = free.iter().map(|var| var.get()).collect();
    call(cx, Routine::Outlined(code.clone()), &args, code.ty(), |_, params| {
        free.iter().zip(params).fold(code.clone(), |code, (&var, param)| code.substitute(var, param))
    })
}

/// [`call`] for code that keeps the scope of its caller, whose registers are passed as arguments.
pub(super) fn call_in_scope(cx: &Lowering, result: Type, body: impl FnOnce(&Lowering) -> Expr) -> Expr {
    let registers = cx.scope.registers.iter().flatten().cloned();
    let args: Vec<_> = [cx.scope.next(), cx.scope.prev()].into_iter().chain(registers).collect();
    // Who is next decides so much that the function is made anew for each.
    let next = cx.scope.next().as_int();
    let routine = Routine::InScope {
        // The uses of one define have different origins, but print alike.
        ludeme: format!("{:?}", cx.calls.running().as_deref()),
        player: cx.scope.mover,
        next,
        purpose: cx.scope.purpose,
        is_bound: cx.scope.registers.iter().map(Option::is_some).collect(),
    };
    call(cx, routine, &args, result, |cx, names| {
        let scope = &mut cx.scope;
        (scope.next, scope.prev) = (Some(next.map_or(names[0].clone(), Expr::from)), Some(names[1].clone()));
        (scope.occupant, scope.chance) = (None, None);
        scope.registers.iter_mut().flatten().zip(&names[2..]).for_each(|(register, name)| *register = name.clone());
        scope.play_from_here();
        body(cx)
    })
}
