//! The legal actions of one position, found a batch at a time where that gives what [`Actions::number`] would.

use ludc_ir::Label;
use ludc_runtime::{Batch, Batches, Machine, Move};

use crate::actions::Run;
use crate::{Actions, Error, bits};

#[derive(Clone, Default)]
pub(crate) struct Legal {
    batches: Batches,
    /// One for each batch, unless the moves had to be listed.
    runs: Vec<Run>,
    /// In the order of the actions.
    listed: Vec<(usize, Move, ())>,
}

/// The lowest and the highest site.
fn ends(batch: Batch) -> Option<[usize; 2]> {
    let mut words = batch.sites.iter().enumerate().filter(|(_, word)| **word != 0);
    let first = words.next()?;
    let last = words.next_back().unwrap_or(first);
    Some([64 * first.0 + first.1.trailing_zeros() as usize, 64 * last.0 + last.1.ilog2() as usize])
}

/// Tells whether one of the actions was marked already.
#[inline]
fn mark(run: Run, batch: Batch, [low, high]: [usize; 2], mask: &mut [u8]) -> bool {
    let (action, mut clashes) = (|site: usize| (run.first + run.step * site as i64) as usize, 0);
    if run.step > 1 {
        batch.for_each_site(|site| clashes |= u64::from(std::mem::replace(&mut mask[action(site)], 1)));
        return clashes != 0;
    }
    let eight_from = |site: usize| {
        let word = |at: usize| u128::from(batch.sites.get(at).copied().unwrap_or(0));
        bits::bytes_of(((word(site / 64 + 1) << 64 | word(site / 64)) >> (site % 64)) as u8)
    };
    let (eights, rest) = mask[action(low)..=action(high)].as_chunks_mut::<8>();
    for (at, eight) in eights.iter_mut().enumerate() {
        let (old, new) = (u64::from_le_bytes(*eight), eight_from(low + 8 * at));
        (*eight, clashes) = ((old | new).to_le_bytes(), clashes | old & new);
    }
    for (old, new) in rest.iter_mut().zip(eight_from(low + 8 * eights.len()).to_le_bytes()) {
        (*old, clashes) = (*old | new, clashes | u64::from(*old & new));
    }
    clashes != 0
}

/// Like [`mark`], through any numbering. It gives up at a move that has no action of its own.
#[inline]
fn mark_run(
    actions: &Actions,
    mover: usize,
    run: Run,
    batch: Batch,
    ends: [usize; 2],
    mask: &mut [u8],
) -> Option<bool> {
    let Some(numbering) = &actions.numbering else { return Some(mark(run, batch, ends, mask)) };
    let (mut clashes, mut are_all_numbered) = (0, true);
    batch.for_each_site(|site| match numbering.action_at(mover, (run.first + run.step * site as i64) as usize) {
        Some(action) => clashes |= std::mem::replace(&mut mask[action], 1),
        None => are_all_numbered = false,
    });
    are_all_numbered.then_some(clashes != 0)
}

impl Legal {
    /// Finds the actions of the machine's position, and marks them in `mask`.
    pub fn find(
        &mut self,
        machine: &mut Machine,
        actions: &Actions,
        mover: usize,
        mask: &mut [u8],
    ) -> Result<(), Error> {
        machine.legal_batches(&mut self.batches)?;
        self.runs.clear();
        self.listed.clear();
        mask.fill(0);
        if self.mark_runs(actions, mover, mask).is_some() {
            return Ok(());
        }
        let mut moves = Vec::new();
        self.batches
            .iter()
            .for_each(|batch| batch.for_each_site(|site| moves.push((batch.at(site), Label::default()))));
        for (raw, label) in &mut moves {
            *label = actions.blocks.plain_label(mover, *raw).map_or_else(|| machine.label(*raw), Ok)?;
        }
        // What was marked so far is among these.
        self.number(moves, actions, mover, mask)
    }

    /// Like [`find`](Self::find), for moves that are known.
    pub fn list(
        &mut self,
        moves: Vec<(Move, Label)>,
        actions: &Actions,
        mover: usize,
        mask: &mut [u8],
    ) -> Result<(), Error> {
        mask.fill(0);
        self.number(moves, actions, mover, mask)
    }

    fn number(
        &mut self,
        moves: Vec<(Move, Label)>,
        actions: &Actions,
        mover: usize,
        mask: &mut [u8],
    ) -> Result<(), Error> {
        self.runs.clear();
        self.listed = actions.number(mover, moves.into_iter().map(|(raw, label)| (raw, label, ())))?;
        self.mark(actions, mover, mask);
        Ok(())
    }

    /// Marks the actions that were found.
    pub fn mark(&self, actions: &Actions, mover: usize, mask: &mut [u8]) {
        self.listed.iter().for_each(|&(action, ..)| mask[action] = 1);
        for (&run, batch) in self.runs.iter().zip(self.batches.iter()) {
            ends(batch).and_then(|ends| mark_run(actions, mover, run, batch, ends, mask));
        }
    }

    /// Reuses the buffers.
    pub fn copy_from(&mut self, other: &Self) {
        self.batches.clone_from(&other.batches);
        self.runs.clone_from(&other.runs);
        self.listed.clone_from(&other.listed);
    }

    /// Gives up at a batch that is no run, or that has an action which is taken.
    fn mark_runs(&mut self, actions: &Actions, mover: usize, mask: &mut [u8]) -> Option<()> {
        let mut is_clashing = false;
        for batch in self.batches.iter() {
            let Some(ends) = ends(batch) else {
                self.runs.push(Run { first: 0, step: 1 });
                continue;
            };
            let run = actions.blocks.run(mover, batch, ends)?;
            is_clashing |= mark_run(actions, mover, run, batch, ends, mask)?;
            self.runs.push(run);
        }
        (!is_clashing).then_some(())
    }

    pub fn move_of(&self, actions: &Actions, mover: usize, action: i64) -> Option<Move> {
        let action = u32::try_from(action).ok()? as usize;
        if self.runs.is_empty() {
            return self.listed.binary_search_by_key(&action, |entry| entry.0).ok().map(|at| self.listed[at].1);
        }
        let index = actions.index_of(mover, action)?;
        self.runs.iter().zip(self.batches.iter()).find_map(|(run, batch)| {
            let offset = usize::try_from(index as i64 - run.first).ok()?;
            let site = if run.step == 1 { offset } else { offset / run.step as usize };
            (site * run.step as usize == offset && batch.contains(site)).then(|| batch.at(site))
        })
    }

    /// One of the actions. Each is as likely as any other if the bits of `luck` are random.
    pub fn sample(&self, actions: &Actions, mover: usize, luck: u64) -> i64 {
        let below = |count: usize| ((u128::from(luck) * count as u128) >> 64) as usize;
        if self.runs.is_empty() {
            return self.listed[below(self.listed.len())].0 as i64;
        }
        let mut skipped = below(self.batches.iter().map(Batch::count).sum());
        for (run, batch) in self.runs.iter().zip(self.batches.iter()) {
            for (index, &word) in batch.sites.iter().enumerate() {
                match skipped.checked_sub(word.count_ones() as usize) {
                    Some(rest) => skipped = rest,
                    None => {
                        let index = run.first + run.step * (64 * index + bits::nth(word, skipped)) as i64;
                        let numbered = actions.numbering.as_ref().and_then(|it| it.action_at(mover, index as usize));
                        return numbered.map_or(index, |action| action as i64);
                    }
                }
            }
        }
        unreachable!("fewer moves are skipped than there are")
    }
}
