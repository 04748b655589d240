//! Proves the symmetries that also map all that a learner is shown: the labels of moves, and the answers about a position.
//!
//! The solver needs to know what a symmetry does to each variable of the running program. A learner does not, so this
//! proof may use any form of the rules. It tries two: that from before loops over sites become shifts, and the last.

use ludc_ir::{Entry, Expr, Label, MoveKind, Op, Program, Type, Var};

use super::MOST_NODES;
use super::images::Permutation;
use super::shapes::{Interner, Shaper};
use super::sorts::{Extension, Sorted};
use crate::play_rules::PlayRules;
use crate::{Level, assemble, evaluate, irrelevant_to_play, optimise_watched};

/// The first pass that brings in shifts.
const LIFTING: &str = "lift";

/// What a learner is shown of a position, as code.
#[derive(Default)]
pub struct Shown {
    /// The site that some of the code asks about.
    pub site: Option<Var>,
    pub numbers: Vec<Expr>,
    pub sites: Vec<Expr>,
}

/// How a program is to be read.
pub struct Reader<'a> {
    /// A label's site has a multiple of this added, for the kind of site.
    pub kind_unit: i64,
    /// Whether an array that is some times as long as there are sites holds one layer of sites after another.
    pub has_layers: bool,
    pub show: &'a dyn Fn(&mut Program) -> Shown,
}

#[derive(Clone, Debug)]
pub struct ShownSymmetry {
    /// The image of every site of the program.
    pub images: Vec<usize>,
    /// Whether the first position is always its own image.
    pub keeps_start: bool,
    /// Whether the image of a move has the move's own effect.
    pub keeps_effects: bool,
}

/// Those of the candidates that are proved. `lowered` has been through no pass.
pub fn shown_symmetries(lowered: &Program, candidates: &[Vec<usize>], reader: &Reader) -> Vec<ShownSymmetry> {
    if candidates.is_empty() || lowered.size() > 10 * MOST_NODES {
        return Vec::new();
    }
    let (mut last, mut unlifted, mut is_lifted) = (lowered.clone(), None, false);
    optimise_watched(&mut last, |pass, program| {
        is_lifted |= pass == LIFTING;
        if !is_lifted {
            unlifted = Some(program.clone());
        }
    });
    let mut best = Vec::new();
    for mut program in unlifted.into_iter().chain([last]) {
        let shown = ludc_ir::with_stack_for_levels(program.depth(), || (reader.show)(&mut program));
        for sites_in_cases in [None, Some(candidates[0].len())] {
            if best.len() < candidates.len() {
                let extension = Extension { shown: &shown, reader, sites_in_cases };
                let proved = program.with_stack_for(|| prove(&program, candidates, &extension)).unwrap_or_default();
                best = std::cmp::max_by_key(proved, best, Vec::len);
            }
        }
    }
    best
}

fn prove(program: &Program, candidates: &[Vec<usize>], extension: &Extension) -> Option<Vec<ShownSymmetry>> {
    let rules = PlayRules::of(program, &program.turns);
    let labels = program.turns.iter().flat_map(|turn| &turn.effects).flat_map(|effect| effect.label.parts());
    let shown: Vec<&Expr> = labels.chain(&extension.shown.numbers).chain(&extension.shown.sites).collect();
    let is_small = rules.bodies().map(Expr::size).sum::<usize>() <= MOST_NODES;
    // The functions that only these call would not be looked at.
    let has_calls = shown.iter().any(|code| code.mentions(&|part| matches!(part.op(), Op::Call(_))));
    let sorted = (is_small && !has_calls).then(|| Sorted::of(&rules, Some(extension)))??;
    let mut interner = Interner::default();
    let mut shape = |permutation: &Permutation, keeps_effects| {
        Shaper::new(&sorted, permutation, &mut interner).numbering_effects(keeps_effects).rules()
    };
    let identity = Permutation::new(Vec::new(), program.sites);
    let originals = [true, false].map(|keeps_effects| (keeps_effects, shape(&identity, keeps_effects)));
    let permutations = candidates.iter().map(|images| Permutation::new(images.clone(), program.sites));
    let proved: Vec<_> = permutations
        .filter(|permutation| sorted.has_room_for(permutation, &program.vars))
        .filter_map(|permutation| {
            let found =
                originals.iter().find(|(keeps_effects, original)| shape(&permutation, *keeps_effects) == *original);
            Some((found?.0, permutation))
        })
        .collect();
    let start = if proved.is_empty() { None } else { first_values(program, &sorted.moving(), &shown) };
    let report = |(keeps_effects, permutation): (bool, Permutation)| ShownSymmetry {
        keeps_start: start
            .as_ref()
            .is_some_and(|start| start.iter().all(|it| is_kept(it, &permutation, program.sites))),
        keeps_effects,
        images: permutation.into_images(),
    };
    Some(proved.into_iter().map(report).collect())
}

/// What each variable that matters holds in the first position, unless chance has a part in that.
fn first_values(program: &Program, moving: &[Var], shown: &[&Expr]) -> Option<Vec<(Var, Vec<Expr>)>> {
    let start = &program.functions[program.entry(Entry::Start)?.0].body;
    let callees = program.callees([start]).into_iter().map(|id| &program.functions[id.0].body);
    if callees.chain([start]).any(|body| body.writes().contains(Var::CHANCE)) {
        return None;
    }
    let assembled = assemble(program.clone(), Level::None);
    let (machine, irrelevant) = (evaluate::started(&assembled)?, irrelevant_to_play(&assembled));
    let matters = |var: &&Var| !irrelevant.contains(var) || shown.iter().any(|code| code.reads().contains(**var));
    Some(moving.iter().filter(matters).map(|&var| (var, machine.read(var))).collect())
}

fn is_kept((var, values): &(Var, Vec<Expr>), permutation: &Permutation, sites: usize) -> bool {
    let is_own_image = |value: &Expr| match value.op() {
        Op::Int(site) => permutation.number(*site) == *site,
        Op::Sites(set) => permutation.set(set) == *set,
        _ => false,
    };
    let is_symmetric = |layer: &[Expr]| {
        (0..).zip(layer).all(|(site, value)| layer.get(permutation.number(site) as usize) == Some(value))
    };
    if var.ty == Type::Array { values.chunks(sites).all(is_symmetric) } else { values.iter().all(is_own_image) }
}

/// The sites that a label names, without their kind.
pub(super) fn sites_of(label: &Label<Expr>, kind_unit: i64) -> Vec<Expr> {
    let has_sites = label.kind.as_int().map(MoveKind::from_index).is_none_or(MoveKind::has_sites);
    let bare = |packed: &Expr| match packed.parts() {
        (&Op::Int(site), _) if site > 0 => (site % kind_unit).into(),
        (Op::Binary(ludc_ir::Binary::Add), [site, kind]) if kind.as_int().is_some_and(|it| it % kind_unit == 0) => {
            site.clone()
        }
        _ => packed.clone(),
    };
    [&label.from, &label.to].into_iter().filter(|_| has_sites).map(bare).collect()
}
