//! Rules that become functions, because they are used from many places or lead back to themselves.

use std::rc::Rc;

use ludc_ir::typed::*;
use ludc_ir::{Callee, Class, Expr, Function, FunctionId, Op, Type};

use super::Lowering;
use crate::scope::{Purpose, Scope};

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
    InScope {
        ludeme: String,
        player: usize,
        next: Option<i64>,
        purpose: Purpose,
        is_bound: Vec<bool>,
        names: Vec<(Rc<str>, Type)>,
    },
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
pub fn call<const N: usize, T: Typed>(
    cx: &Lowering,
    routine: Routine,
    args: [Int; N],
    body: impl FnOnce(&mut Lowering, [Int; N]) -> T,
) -> T {
    T::from_ir(call_with(cx, routine, &args.map(Int::into_ir), T::TYPE, |cx, names| {
        cx.scope.named.clear();
        body(cx, std::array::from_fn(|at| Int::from_ir(names[at].clone()))).into_ir()
    }))
}

/// [`call`] for arguments of any types.
fn call_with(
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
        let body = cx.scoped(|cx| {
            cx.scope.lingering_level = None;
            body(cx, &names)
        });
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
    call_with(cx, Routine::Outlined(code.clone()), &args, code.ty(), |_, params| {
        free.iter().zip(params).fold(code.clone(), |code, (&var, param)| code.substitute(var, param))
    })
}

/// [`call`] for code that keeps the scope of its caller, whose registers are passed as arguments.
pub(super) fn call_in_scope<T: Typed>(cx: &Lowering, body: impl FnOnce(&Lowering) -> T) -> T {
    let Scope { registers, region, team, named, .. } = &cx.scope;
    let numbers = registers.iter().map(|register| register.as_ref().map(Int::ir));
    let given: Vec<Option<&Expr>> =
        numbers.chain([region.as_ref().map(Sites::ir), team.as_ref().map(Ints::ir)]).collect();
    let players = [cx.scope.next(), cx.scope.prev()].map(Int::into_ir);
    let values = given.iter().flatten().copied().chain(named.iter().map(|(_, value)| value));
    let args: Vec<Expr> = players.into_iter().chain(values.cloned()).collect();
    // Who is next decides so much that the function is made anew for each.
    let next = cx.scope.next().as_int();
    let routine = Routine::InScope {
        // The uses of one define have different origins, but print alike.
        ludeme: format!("{:?}", cx.calls.running().as_deref()),
        player: cx.scope.mover,
        next,
        purpose: cx.scope.purpose,
        is_bound: given.iter().map(Option::is_some).collect(),
        names: named.iter().map(|(name, value)| (name.clone(), value.ty())).collect(),
    };
    T::from_ir(call_with(cx, routine, &args, T::TYPE, |cx, names| {
        let (scope, mut names) = (&mut cx.scope, names.iter().cloned());
        let mut name = || names.next().expect("each argument has a name");
        let (next_name, prev_name) = (Int::from_ir(name()), Int::from_ir(name()));
        (scope.next, scope.prev) = (Some(next.map_or(next_name, Int::from)), Some(prev_name));
        (scope.occupant, scope.chance) = (None, None);
        scope.registers.iter_mut().flatten().for_each(|register| *register = Int::from_ir(name()));
        scope.region = scope.region.is_some().then(|| Sites::from_ir(name()));
        scope.team = scope.team.is_some().then(|| Ints::from_ir(name()));
        scope.named.iter_mut().for_each(|(_, value)| *value = name());
        scope.play_from_here();
        body(cx).into_ir()
    }))
}
