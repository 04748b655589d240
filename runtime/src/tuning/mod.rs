//! Profile-guided optimisation of the playout loop, just before it becomes machine code.
//!
//! A few playouts on the VM count which way each branch goes (`profile.rs`). Branches that are seldom taken are then
//! moved out of the way, and those that cannot be predicted are removed (`branches.rs`). In a very large game the
//! coldest code stays on the VM (`cold.rs`). The playouts are seeded and
//! limited by work, not by time, so a game always gets the same code.

mod branches;
mod cold;
mod predication;
mod profile;

use ludc_ir::{Entry, Expr, FunctionId, Op, Program};

use profile::Profile;

/// The program with the playout loop, and all that it calls, tuned for the JIT. The other entries are emptied.
pub(crate) fn tuned_for_playouts(program: &Program) -> Program {
    let (mut program, members) = playouts_alone(program);
    let Some(profile) = Profile::of(&program, &members, cold::may_have_regions(&program, &members)) else {
        return program;
    };
    let cutoff = cold::Cutoff::of(&program, &members, &profile);
    members.iter().for_each(|&id| branches::shape(&mut program, id, &profile, cutoff));
    program
}

/// The program as machine code runs it, with only what playouts need. Also gives the loop and the functions it calls.
fn playouts_alone(program: &Program) -> (Program, Vec<FunctionId>) {
    let with_callees = |entry: Entry| -> Vec<FunctionId> {
        let root = program.entry(entry);
        root.into_iter().chain(program.callees(root.map(|id| &program.functions[id.0].body))).collect()
    };
    let (members, set_up) = (with_callees(Entry::Playouts), with_callees(Entry::Start));
    let mut alone = program.clone();
    for (id, function) in (0..).map(FunctionId).zip(&mut alone.functions) {
        if members.contains(&id) {
            function.body =
                function.body.rewrite(&mut |part| if *part.op() == Op::IsNative { true.into() } else { part });
        } else if !set_up.contains(&id) {
            function.body = Expr::unit();
        }
    }
    (alone, members)
}
