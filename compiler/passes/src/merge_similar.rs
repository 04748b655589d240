//! Function merging by alignment: in a large program, makes one copy of code that is nearly alike.
//!
//! Lowering writes a `then` out again for each kind of move, and all the rules again for each player.
//!
//! ```text
//! before:  emit #1(a); emit #2(b)         #1(to): add(to); long_then       #2(to): remove(to); long_then
//! after:   emit #1(a, 0); emit #1(b, 1)   #1(to, variant): if variant == 0 { add(to) } else { remove(to) }; long_then
//! ```
//!
//! Functions are merged in the same way, and last the players' turns, whose variant is the mover. Shared code knows fewer
//! constants, so each step is taken only while the program is still too large. No move changes, nor their order.

use ludc_ir::{Callee, Effect, Expr, FunctionId, Label, MAX_ARGUMENTS, Op, Program, Turn, Var, Vars};
use rustc_hash::FxHashMap;

use crate::optimiser::Optimiser;
use crate::unify::{Unifier, variant_parameter};

/// Over this many nodes, merging more than halves the time to compile, and most games play as fast.
const TOO_LARGE: usize = 40_000;
/// A smaller effect or function gains more from its constants than it costs to keep.
const WORTH_MERGING: usize = 200;

pub(crate) fn run(optimiser: &mut Optimiser) {
    for step in STEPS {
        if optimiser.program.size() > TOO_LARGE {
            step(optimiser.program);
        }
    }
}

/// Takes every step whatever the size, so that a test can use a small program.
pub(crate) fn run_regardless(optimiser: &mut Optimiser) {
    STEPS.iter().for_each(|step| step(optimiser.program));
}

const STEPS: [fn(&mut Program); 3] = [effects_of_each_turn, functions, turns];

/// Whether code of one size is worth having in place of code of another.
fn pays(merged: usize, apart: usize) -> bool {
    4 * merged < 3 * apart
}

fn size_of(effect: &Effect) -> usize {
    effect.bodies().map(Expr::size).sum()
}

fn effects_of_each_turn(program: &mut Program) {
    program.turns.iter_mut().for_each(|turn| effects(&mut program.vars, turn));
}

fn effects(vars: &mut Vars, turn: &mut Turn) {
    let is_large = |effect: &Effect| size_of(effect) >= WORTH_MERGING && effect.arguments.len() < MAX_ARGUMENTS;
    // The forced pass stands alone.
    let (large, kept): (Vec<usize>, Vec<usize>) =
        (0..turn.effects.len()).partition(|&at| at > 0 && is_large(&turn.effects[at]));
    if large.len() < 2 {
        return;
    }
    let members: Vec<&Effect> = large.iter().map(|&at| &turn.effects[at]).collect();
    let variant = variant_parameter(vars);
    let mut merged = as_one(Unifier::new(vars, variant.get(), members.len()), &members);
    if !pays(size_of(&merged), members.iter().copied().map(size_of).sum()) {
        return;
    }
    turn.moves = with_emits(&turn.moves, &|effect, arguments| match large.binary_search(&effect) {
        Ok(variant) => (kept.len(), padded(arguments, merged.arguments.len()).chain([variant.into()]).collect()),
        Err(skipped) => (effect - skipped, arguments.to_vec()),
    });
    merged.arguments.push(variant);
    turn.effects = kept.iter().map(|&at| turn.effects[at].clone()).chain([merged]).collect();
}

fn as_one(mut unifier: Unifier, members: &[&Effect]) -> Effect {
    let arguments = unifier.parameters(&members.iter().map(|effect| &effect.arguments[..]).collect::<Vec<_>>());
    let label = std::array::from_fn(|part| unifier.unify(members.iter().map(|effect| effect.label.parts()[part])));
    Effect {
        source: members[0].source,
        arguments,
        guard: unifier.unify(members.iter().map(|effect| &effect.guard)),
        label: Label::from_parts(label),
        body: unifier.unify(members.iter().map(|effect| &effect.body)),
    }
}

fn padded(arguments: &[Expr], count: usize) -> impl Iterator<Item = Expr> {
    arguments.iter().cloned().chain(std::iter::repeat_with(|| 0.into())).take(count)
}

/// From a move's effect and arguments, gives those that take their place.
type Redirection<'a> = &'a dyn Fn(usize, &[Expr]) -> (usize, Vec<Expr>);

/// The generator with each move redirected.
fn with_emits(moves: &Expr, change: Redirection) -> Expr {
    match moves.parts() {
        _ if !moves.writes().contains(Var::MOVES) => moves.clone(),
        (&Op::Emit(effect), arguments) => {
            let (effect, arguments) = change(effect as usize, arguments);
            moves.with_parts(Op::Emit(effect as u32), arguments)
        }
        _ => moves.map(|part| with_emits(part, change)),
    }
}

/// Callees come first, so that the calls in their callers are alike by the time that those are merged.
fn functions(program: &mut Program) {
    let heights = heights(program);
    for height in 0..=heights.iter().flatten().copied().max().unwrap_or(0) {
        let ids = (0..heights.len()).filter(|&id| heights[id] == Some(height));
        let mut moved: FxHashMap<FunctionId, (Callee, usize)> = FxHashMap::default();
        for group in like_functions(program, ids) {
            let callee = merge_functions(program, &group);
            moved.extend(
                callee.into_iter().flat_map(|callee| {
                    (0..).zip(&group).map(move |(variant, &id)| (FunctionId(id), (callee, variant)))
                }),
            );
        }
        if !moved.is_empty() {
            program.rewrite(|_, body| with_calls_moved(body, &moved));
        }
    }
    program.update_faults_of_calls();
}

/// For each function that never leads to a recursion, the longest chain of calls below it.
fn heights(program: &Program) -> Vec<Option<usize>> {
    let callees: Vec<_> = program.functions.iter().map(|function| program.callees([&function.body])).collect();
    let mut order: Vec<usize> = (0..callees.len()).collect();
    order.sort_by_key(|&id| callees[id].len());
    let mut heights = vec![None; callees.len()];
    for id in order.into_iter().filter(|&id| program.functions[id].entry.is_none()) {
        heights[id] = callees[id]
            .iter()
            .try_fold(0, |most, callee| Some(heights[callee.0].map(|below: usize| below + 1)?.max(most)));
    }
    heights
}

/// Groups of functions with one signature and much the same size.
fn like_functions(program: &Program, ids: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let size = |id: usize| program.functions[id].body.size();
    let signature = |id: usize| {
        let function = &program.functions[id];
        (function.body.ty(), function.params.iter().map(|param| param.ty).collect::<Vec<_>>())
    };
    let mut ids: Vec<usize> = ids.filter(|&id| size(id) >= WORTH_MERGING).collect();
    ids.sort_by_cached_key(|&id| (signature(id), size(id)));
    let groups = ids
        .chunk_by(|&smaller, &larger| signature(smaller) == signature(larger) && 2 * size(larger) <= 3 * size(smaller));
    groups.filter(|group| group.len() > 1).map(<[usize]>::to_vec).collect()
}

/// Makes the first of the group serve for all, if that pays.
fn merge_functions(program: &mut Program, group: &[usize]) -> Option<Callee> {
    let members: Vec<_> = group.iter().map(|&id| &program.functions[id]).collect();
    let variant = variant_parameter(&mut program.vars);
    let mut unifier = Unifier::new(&mut program.vars, variant.get(), group.len());
    let mut params = unifier.parameters(&members.iter().map(|function| &function.params[..]).collect::<Vec<_>>());
    let body = unifier.unify(members.iter().map(|function| &function.body));
    if !pays(body.size(), members.iter().map(|function| function.body.size()).sum()) {
        return None;
    }
    params.push(variant);
    group.iter().for_each(|&id| program.functions[id].body = Expr::zero(body.ty()));
    let callee = Callee::new(FunctionId(group[0]), &body);
    (program.functions[group[0]].params, program.functions[group[0]].body) = (params, body);
    Some(callee)
}

fn with_calls_moved(code: &Expr, moved: &FxHashMap<FunctionId, (Callee, usize)>) -> Expr {
    if !code.uses(Var::ANY_STATE) {
        return code.clone();
    }
    let code = code.map(|part| with_calls_moved(part, moved));
    match code.op() {
        Op::Call(old) if let Some(&(callee, variant)) = moved.get(&old.id) => {
            code.with_parts(Op::Call(callee), code.args().iter().cloned().chain([variant.into()]))
        }
        _ => code,
    }
}

fn turns(program: &mut Program) {
    let (turns, vars, mover) = (&program.turns, &mut program.vars, program.mover);
    let is_by_player = turns.len() > 1 && (1..).zip(turns).all(|(player, turn)| turn.mover == Some(player));
    // `finish` must still be able to tell whose move it follows.
    let keeps_mover = turns.iter().flat_map(|turn| &turn.effects).all(|effect| !effect.body.writes().contains(mover));
    if !is_by_player || !keeps_mover {
        return;
    }
    let variant = variant_parameter(vars);
    let count = turns.iter().map(|turn| turn.effects.len()).max().unwrap_or(0);
    let effect_at = |at: usize| {
        // A player who lacks this effect never emits it, so any other may stand in.
        let stand_in = turns.iter().find_map(|turn| turn.effects.get(at));
        let members: Vec<_> = turns.iter().filter_map(|turn| turn.effects.get(at).or(stand_in)).collect();
        as_one(Unifier::new(vars, variant.get(), turns.len()), &members)
    };
    let effects: Vec<Effect> = (0..count).map(effect_at).collect();
    let pad =
        |effect: usize, arguments: &[Expr]| (effect, padded(arguments, effects[effect].arguments.len()).collect());
    let generators: Vec<Expr> = turns.iter().map(|turn| with_emits(&turn.moves, &pad)).collect();
    let mut unifier = Unifier::new(vars, variant.get(), turns.len());
    let (moves, finish) = (unifier.unify(&generators), unifier.unify(turns.iter().map(|turn| &turn.finish)));

    let mut merged = Turn { mover: None, moves, effects, finish };
    merged.bodies_mut().for_each(|body| *body = variant.bind(mover.get().minus(1), &*body));
    let size = |turn: &Turn| turn.moves.size() + turn.finish.size() + turn.effects.iter().map(size_of).sum::<usize>();
    if pays(size(&merged), turns.iter().map(size).sum()) {
        program.turns = vec![merged];
    }
}
