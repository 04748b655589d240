//! An index for each way in which a move could read.
//!
//! There is a block for each kind of move that the rules can give, laid out as `[value][from][to]`. The blocks come from
//! the rules as they were lowered, so a better optimiser does not renumber them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ludc_compiler::Rules;
use ludc_compiler::lower::offer::KIND_SHIFT;
use ludc_compiler::observe::kinds_in_use;
use ludc_ir::{Binary, Bounds, Effect, Expr, Label, MoveKind, Op, Program, Turn};
use ludc_runtime::{Batch, Move};

const ORDER: [MoveKind; 11] = {
    use MoveKind::{Bet, NextPlayer, Other, Pass, Piece, Propose, Rotation, Sites, Swap, Term, Vote};
    [Piece, Sites, Rotation, Term, Vote, Propose, Bet, NextPlayer, Swap, Other, Pass]
};

const FEWEST_SPARE: usize = 64;

#[derive(Clone, Debug, Default)]
struct Block {
    first: usize,
    /// How many sites its moves name: none, `to`, or `from` and `to`.
    sites: u32,
    /// By mover, from 0, and in order. Each has their own, so that "my pawn" is one index for both players.
    values: Vec<Vec<i64>>,
    /// The most values of any mover.
    width: usize,
}

/// A part of a label that can be had without running any code.
#[derive(Clone, Copy, Debug)]
struct Part {
    argument: Option<usize>,
    plus: i64,
}

/// The moves of one batch have the indexes `first + site * step`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub first: i64,
    pub step: i64,
}

#[derive(Debug)]
pub(crate) struct Blocks {
    /// By [`MoveKind`].
    blocks: [Block; ORDER.len()],
    /// By kind of site, the numbers that its sites have here.
    places: [Range<usize>; 3],
    place_count: usize,
    /// Every site that has a place, as a label has it, in order.
    pub sites: Vec<i64>,
    count: usize,
    /// How many spare actions to keep, if any are needed.
    pub usual_spare: usize,
    /// Whether the rules plainly give no two moves that read alike.
    pub reads_apart: bool,
    /// By mover and effect, of the optimised rules.
    plain_labels: Vec<Vec<Option<Label<Part>>>>,
}

pub(super) fn turn_of(turns: &[Turn], mover: usize) -> &Turn {
    Turn::of(turns, mover).expect("every player has a turn")
}

fn has_value(kind: MoveKind) -> bool {
    !matches!(kind, MoveKind::Sites | MoveKind::Pass | MoveKind::Swap | MoveKind::Other)
}

/// The values that a kind of move is expected to name, where the rules set no bounds of their own.
fn usual_values(rules: &Rules, kind: MoveKind) -> Bounds {
    match kind {
        MoveKind::Piece if !rules.features.puzzle => Bounds::new(1, rules.equipment.pieces.len() as i64 - 1),
        MoveKind::Vote | MoveKind::Propose | MoveKind::Term => Bounds::below(rules.texts.len()),
        MoveKind::NextPlayer => Bounds::new(1, rules.program.players as i64),
        MoveKind::Rotation => Bounds::below(16),
        _ => Bounds::below(1_024),
    }
}

fn plain_part(effect: &Effect, expr: &Expr) -> Option<Part> {
    match expr.parts() {
        (&Op::Int(plus), _) => Some(Part { argument: None, plus }),
        (Op::Get(var), _) => {
            Some(Part { argument: Some(effect.arguments.iter().position(|own| own == var)?), plus: 0 })
        }
        (Op::Binary(Binary::Add), [sum, more]) => {
            plain_part(effect, sum).zip(more.as_int()).map(|(sum, more)| Part { plus: sum.plus + more, ..sum })
        }
        _ => None,
    }
}

fn plain_label(effect: &Effect) -> Option<Label<Part>> {
    let Label { kind, from, to, what } = effect.label.map(|expr| plain_part(effect, expr));
    Some(Label { kind: kind.filter(|kind| kind.argument.is_none())?, from: from?, to: to?, what: what? })
}

/// Whether moves of an effect that differ in this argument always read differently.
pub(super) fn shows_argument(effect: &Effect, at: usize) -> bool {
    let Some(kind) = effect.label.kind.as_int().map(MoveKind::from_index) else { return false };
    let has_sites = kind.has_sites();
    let Label { from, to, what, .. } = &effect.label;
    let shows = |expr| plain_part(effect, expr).is_some_and(|part| part.argument == Some(at));
    (has_sites && (shows(from) || shows(to))) || (has_value(kind) && shows(what))
}

/// Whether a label always tells its move from the others of the turn.
fn reads_apart(turn: &Turn) -> bool {
    let mut kinds = BTreeSet::new();
    turn.effects[1..].iter().all(|effect| {
        plain_label(effect).is_some_and(|label| {
            let shows = |at| label.parts().iter().any(|part| part.argument == Some(at));
            label.kind.plus != MoveKind::Other as i64
                && kinds.insert(label.kind.plus)
                && (0..effect.arguments.len()).all(shows)
        })
    })
}

fn blocks_of(rules: &Rules, program: &Program) -> [Block; ORDER.len()] {
    let mut blocks: [Block; ORDER.len()] = Default::default();
    for mover in 1..=program.players {
        let mut values: BTreeMap<usize, BTreeSet<i64>> = BTreeMap::new();
        for Effect { label: Label { kind, from, to, what }, .. } in &turn_of(&program.turns, mover).effects {
            let [kinds, named] = [kind, what].map(|part| Bounds::of(part, &program.vars, program.sites));
            for kind in ORDER.into_iter().filter(|&kind| kinds.holds(kind as i64)) {
                let named = if has_value(kind) { usual_values(rules, kind).meet(named) } else { Bounds::below(1) };
                values.entry(kind as usize).or_default().extend(named.low..=named.high);
                let sites = match kind {
                    MoveKind::Sites => 1 + u32::from(from != to),
                    MoveKind::Piece | MoveKind::Rotation => 1,
                    _ => 0,
                };
                blocks[kind as usize].sites = blocks[kind as usize].sites.max(sites);
            }
        }
        for (kind, block) in blocks.iter_mut().enumerate() {
            let own = Vec::from_iter(values.remove(&kind).unwrap_or_default());
            block.width = block.width.max(own.len());
            block.values.push(own);
        }
    }
    blocks
}

impl Blocks {
    pub const KINDS: [MoveKind; 11] = ORDER;

    pub fn new(rules: &Rules, optimised: &[Turn]) -> Self {
        let (equipment, mut program) = (&rules.equipment, rules.program.clone());
        ludc_ir::ranges::infer(&mut program);
        let (usual, mut places, mut place_count) = (equipment.board.default_type(), [0..0, 0..0, 0..0], 0);
        let others = kinds_in_use(usual, rules.features.kinds).filter(|&kind| kind != usual);
        for kind in [usual].into_iter().chain(others) {
            let has_hands = kind == usual && equipment.containers.len() > 1;
            let count = if has_hands { equipment.total_sites } else { equipment.board.sites(kind).len() };
            places[kind as usize] = place_count..place_count + count;
            place_count += count;
        }
        let (mut blocks, mut end) = (blocks_of(rules, &program), 0);
        for kind in ORDER {
            blocks[kind as usize].first = end;
            end += blocks[kind as usize].width * place_count.pow(blocks[kind as usize].sites);
        }
        // The ways to turn a large piece all read alike.
        let turns = equipment.pieces.iter().map(|piece| 4 * piece.walks.len()).sum::<usize>();
        let packed = |(kind, places): (i64, &Range<usize>)| {
            (0..places.len() as i64).map(move |site| (kind << KIND_SHIFT) + site)
        };
        let labels_of = |mover| turn_of(optimised, mover).effects.iter().map(plain_label).collect();
        Self {
            blocks,
            sites: (0..).zip(&places).flat_map(packed).collect(),
            places,
            place_count,
            count: end,
            usual_spare: (place_count * turns.max(1)).max(FEWEST_SPARE),
            reads_apart: program.turns.iter().all(reads_apart),
            plain_labels: (1..=program.players).map(labels_of).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The values that a mover's moves of one kind may name, in order, if that kind names one.
    pub fn values(&self, mover: usize, kind: MoveKind) -> Option<&[i64]> {
        has_value(kind).then(|| &self.blocks[kind as usize].values[mover - 1][..])
    }

    #[inline]
    fn place(&self, label: i64) -> Option<usize> {
        let places = self.places.get(usize::try_from(label >> KIND_SHIFT).ok()?)?;
        Some(places.start + (label & ((1 << KIND_SHIFT) - 1)) as usize).filter(|place| *place < places.end)
    }

    #[inline]
    pub fn index(&self, mover: usize, Label { kind, from, to, what }: Label) -> Option<usize> {
        let block = self.blocks.get(usize::try_from(kind).ok()?)?;
        let what = if has_value(MoveKind::from_index(kind)) { what } else { 0 };
        let value = block.values[mover - 1].binary_search(&what).ok()?;
        let offset = match block.sites {
            0 => value,
            1 if from == to => value * self.place_count + self.place(to)?,
            1 => return None,
            _ => self.place(from)? * self.place_count + self.place(to)?,
        };
        Some(block.first + offset)
    }

    fn block_of(&self, index: usize) -> Option<(MoveKind, &Block)> {
        ORDER.iter().map(|&kind| (kind, &self.blocks[kind as usize])).find(|(_, block)| {
            (block.first..block.first + block.width * self.place_count.pow(block.sites)).contains(&index)
        })
    }

    /// The index of the same move with its sites replaced by their images. Those of the board's own kind have some.
    pub fn turned(&self, index: usize, images: &[usize]) -> usize {
        let Some((_, block)) = self.block_of(index).filter(|(_, block)| block.sites > 0) else { return index };
        let image = |place: usize| images.get(place).copied().unwrap_or(place);
        let (row, to) = ((index - block.first) / self.place_count, (index - block.first) % self.place_count);
        block.first + if block.sites == 2 { image(row) } else { row } * self.place_count + image(to)
    }

    /// How the move at an index reads for this player, unless they have no use for it.
    pub fn label(&self, mover: usize, index: usize) -> Option<Label> {
        let (kind, block) = self.block_of(index)?;
        let (offset, size) = (index - block.first, self.place_count.pow(block.sites));
        let site = |place: usize| {
            let kind = self.places.iter().position(|places| places.contains(&place))?;
            Some(((kind as i64) << KIND_SHIFT) + (place - self.places[kind].start) as i64)
        };
        let to = site(offset % self.place_count)?;
        let from = if block.sites == 2 { site(offset / self.place_count)? } else { to };
        Some(Label { kind: kind as i64, from, to, what: *block.values[mover - 1].get(offset / size)? })
    }

    /// A move's label, if it can be had from the move alone.
    pub fn plain_label(&self, mover: usize, of: Move) -> Option<Label> {
        let parts = self.plain_labels[mover - 1][of.effect as usize]?;
        Some(parts.map(|part| part.plus + part.argument.map_or(0, |at| of.arguments[at].into())))
    }

    /// The indexes of a batch's moves, if they rise evenly with the site. `ends` are its lowest and highest sites.
    #[inline]
    pub fn run(&self, mover: usize, batch: Batch, [low, high]: [usize; 2]) -> Option<Run> {
        let parts = self.plain_labels[mover - 1][batch.effect() as usize].as_ref()?;
        let lines = parts.map(|part| {
            let (base, step) = part.argument.map_or((0, 0), |at| batch.argument(at));
            (base + part.plus, step)
        });
        let Label { kind, from, to, what } = lines;
        let index = |site: usize| self.index(mover, lines.map(|(base, step)| base + step * site as i64));
        let lowest = index(low)? as i64;
        let step = match self.blocks[kind.0 as usize].sites {
            _ if low == high => 1,
            2 => from.1 * self.place_count as i64 + to.1,
            1 if from.1 == to.1 => to.1,
            _ => 0,
        };
        let is_even =
            low == high || (step > 0 && what.1 == 0 && index(high)? as i64 == lowest + step * (high - low) as i64);
        is_even.then_some(Run { first: lowest - step * low as i64, step })
    }
}
