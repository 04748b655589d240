//! Tells an author which rules became set algebra, and why the others stayed loops.

use std::collections::BTreeMap;

use ludc_ir::{Class, Expr, Intrinsic, Op, Program, Source, Type, Var};

use crate::lift::is_independent;

/// What became of a rule that visits sites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub source: Source,
    /// Why it still visits them one at a time, unless it works on whole sets.
    pub obstacle: Option<String>,
}

/// One verdict for each rule that has a loop. The program is as the front end wrote it.
pub fn explain(mut program: Program) -> Vec<Verdict> {
    let (mut verdicts, mut is_first_tidy) = (BTreeMap::new(), true);
    crate::optimise_watched(&mut program, |pass, program| {
        // The loops that are gone by now were never needed.
        if pass == "tidy" && std::mem::take(&mut is_first_tidy) {
            each_loop(program, |source, _| _ = verdicts.insert(source, None));
        }
    });
    each_loop(&program, |source, code| {
        _ = verdicts.entry(source).or_default().get_or_insert_with(|| obstacle(&program, code))
    });
    verdicts.into_iter().map(|(source, obstacle)| Verdict { source, obstacle }).collect()
}

fn each_loop(program: &Program, mut see: impl FnMut(Source, &Expr)) {
    let is_entry =
        |body: &Expr| program.functions.iter().any(|function| function.entry.is_some() && function.body == *body);
    for body in program.bodies().filter(|body| !is_entry(body)) {
        body.visit(&mut |expr| {
            if let Some(var) = expr.op().binder().filter(|_| expr.op().is_loop()) {
                see(program.vars[var].source, expr);
            }
        });
    }
}

fn obstacle(program: &Program, code: &Expr) -> String {
    let (&(Op::For(site) | Op::Filter(site)), [items, body]) = code.parts() else {
        return "it counts its way along a ray, a track or a stack".into();
    };
    let has = |test: &dyn Fn(&Op) -> bool| body.mentions(&|part| test(part.op()) && part.uses(site));
    let is_array = |var: &Var| var.ty == Type::Array && has(&|op| *op == Op::Load(*var));
    let stops = body.writes().iter().any(|var| var.class == Class::Marker && var != Var::MOVES);
    let reason = if items.ty() == Type::Ints {
        "it goes through a list of numbers"
    } else if has(&|op| matches!(op, Op::Call(..))) {
        "it looks ahead from each site"
    } else if stops {
        "it stops at the first site that fits"
    } else if !is_independent(body, site) {
        "what it does at one site depends on what it did at the last"
    } else if has(&|op| matches!(op, Op::Intrinsic(Intrinsic::Slide(_) | Intrinsic::Flank(_)))) {
        "each piece has its own rays, though all the sites along them are found at once"
    } else if has(&|op| matches!(op, Op::Intrinsic(intrinsic) if intrinsic.table().is_some())) {
        "it follows a line or a group from each site"
    } else if let Some(array) = body.reads().iter().find(is_array) {
        return format!("it reads each site's `{}`", program.vars[array].name);
    } else if has(&Op::is_loop) {
        "it holds another loop"
    } else if matches!(body.op(), Op::EmitAll { .. }) {
        "one table look-up for each piece is cheaper than a shift for each direction"
    } else {
        "its test is not one that a set can answer"
    };
    reason.into()
}
