//! Lazy evaluation: puts off a costly test of a batch's sites until a move is drawn or tried.
//!
//! ```text
//! before:  emit #1(each) for each of filter to in empty { flood(…to…) … }       #1(to): …
//! after:   emit #1(each) for each of empty                                      #1(to) if flood(…to…) …: …
//! ```
//!
//! A playout then tests one site and not all of them. This is sound because a guard is tested in the position that its
//! move was listed in. So the test must have no effect, and read only its site and a part of the position that the
//! generator leaves alone. No other place may emit the effect, or its moves would get the guard too.

use ludc_ir::{Class, Effect, Expr, Intrinsic, Op, Turn, Var};

use crate::optimiser::Optimiser;

pub(crate) fn run(optimiser: &mut Optimiser) {
    optimiser.program.turns.iter_mut().for_each(defer_in);
}

fn defer_in(turn: &mut Turn) {
    if !is_costly(&turn.moves) {
        return;
    }
    let mut emitters = vec![0; turn.effects.len()];
    turn.moves.visit(&mut |expr| {
        if let Op::Emit(effect) | Op::EmitAll { effect, .. } = *expr.op() {
            emitters[effect as usize] += 1;
        }
    });
    let written = turn.moves.writes().clone();
    turn.moves = turn.moves.rewrite(&mut |expr| {
        let (&Op::EmitAll { effect, moving }, [sites, arguments @ ..]) = expr.parts() else { return expr };
        let (&Op::Filter(site), [all, test]) = sites.parts() else { return expr };
        let is_kept = |var: Var| var == site || (var.class == Class::State && !written.contains(var));
        let can_wait = emitters[effect as usize] == 1 && test.is_inert() && test.reads().iter().all(is_kept);
        let holder = (0..arguments.len()).find(|&at| moving >> at & 1 == 1 && arguments[at].as_int() == Some(0));
        let Some(holder) = holder.filter(|_| can_wait && is_costly(test)) else { return expr };
        let Effect { arguments: names, guard, .. } = &mut turn.effects[effect as usize];
        // The guard that it had may rely on the test.
        *guard = test.substitute(site, &names[holder].get()).and(&*guard);
        expr.with_args([all].into_iter().chain(arguments).cloned())
    });
}

/// Whether it searches the board.
fn is_costly(code: &Expr) -> bool {
    code.mentions(&|part| {
        use Intrinsic::{Connects, Flank, Flood, GroupSizes, LargestGroup, Reaches, Slide, Touches};
        matches!(
            part.op(),
            Op::Intrinsic(
                Flood(_)
                    | Flank(_)
                    | Slide(_)
                    | Reaches(_)
                    | Touches(_)
                    | Connects(_)
                    | GroupSizes(_)
                    | LargestGroup(_)
            )
        )
    })
}
