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
        self.runs.clear();
        let mut moves = Vec::new();
        self.batches
            .iter()
            .for_each(|batch| batch.for_each_site(|site| moves.push((batch.at(site), Label::default(), ()))));
        for (raw, label, ()) in &mut moves {
            *label = actions.plain_label(mover, *raw).map_or_else(|| machine.label(*raw), Ok)?;
        }
        // What was marked so far is among these.
        self.listed = actions.number(mover, moves.into_iter())?;
        self.listed.iter().for_each(|&(action, ..)| mask[action] = 1);
        Ok(())
    }

    /// Gives up at a batch that is no run, or that has an action which is taken.
    fn mark_runs(&mut self, actions: &Actions, mover: usize, mask: &mut [u8]) -> Option<()> {
        let mut is_clashing = false;
        for batch in self.batches.iter() {
            let Some(ends) = ends(batch) else {
                self.runs.push(Run { first: 0, step: 1 });
                continue;
            };
            let run = actions.run(mover, batch, ends)?;
            is_clashing |= mark(run, batch, ends, mask);
            self.runs.push(run);
        }
        (!is_clashing).then_some(())
    }

    pub fn move_of(&self, action: i64) -> Option<Move> {
        let action = u32::try_from(action).ok()?;
        if self.runs.is_empty() {
            return self
                .listed
                .binary_search_by_key(&(action as usize), |entry| entry.0)
                .ok()
                .map(|at| self.listed[at].1);
        }
        self.runs.iter().zip(self.batches.iter()).find_map(|(run, batch)| {
            let offset = usize::try_from(i64::from(action) - run.first).ok()?;
            let site = if run.step == 1 { offset } else { offset / run.step as usize };
            (site * run.step as usize == offset && batch.contains(site)).then(|| batch.at(site))
        })
    }

    /// One of the actions. Each is as likely as any other if the bits of `luck` are random.
    pub fn sample(&self, luck: u64) -> i64 {
        let below = |count: usize| ((u128::from(luck) * count as u128) >> 64) as usize;
        if self.runs.is_empty() {
            return self.listed[below(self.listed.len())].0 as i64;
        }
        let mut skipped = below(self.batches.iter().map(Batch::count).sum());
        for (run, batch) in self.runs.iter().zip(self.batches.iter()) {
            for (index, &word) in batch.sites.iter().enumerate() {
                match skipped.checked_sub(word.count_ones() as usize) {
                    Some(rest) => skipped = rest,
                    None => return run.first + run.step * (64 * index + bits::nth(word, skipped)) as i64,
                }
            }
        }
        unreachable!("fewer moves are skipped than there are")
    }
}
