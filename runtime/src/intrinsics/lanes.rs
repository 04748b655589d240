//! Custodial arguments on a regular board of one word, by fills in four directions at once.

use std::array::from_fn;

use ludc_ir::Rays;

use super::{CallSite, Routine};

/// A word for each direction. The compiler makes one vector of it.
pub(super) type Four = [u64; 4];

/// Up to four directions along which the numbers rise, and their opposites.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    by: Four,
    /// The sites that a step up can reach, and those that a step down can.
    above: Four,
    below: Four,
}

#[inline(always)]
fn step<const UP: bool>(sites: Four, by: Four) -> Four {
    from_fn(|at| if UP { sites[at] << (by[at] & 63) } else { sites[at] >> (by[at] & 63) })
}

#[inline(always)]
pub(super) fn both(a: Four, b: Four) -> Four {
    from_fn(|at| a[at] & b[at])
}

#[inline(always)]
pub(super) fn either(a: Four, b: Four) -> Four {
    from_fn(|at| a[at] | b[at])
}

#[inline(always)]
pub(super) fn merged(sites: Four) -> u64 {
    (sites[0] | sites[2]) | (sites[1] | sites[3])
}

impl Lanes {
    /// A run between two sites of a lane has at most this many sites.
    const LONGEST_RUN: usize = 6;

    pub fn of(rays: &Rays) -> Option<Self> {
        let (lanes, mut found) = (rays.lanes()?, Self { by: [0; 4], above: [0; 4], below: [0; 4] });
        let rising: Vec<_> = lanes.iter().filter(|lane| lane.by > 0).collect();
        let is_short = rays.0.iter().flatten().all(|ray| ray.len() <= Self::LONGEST_RUN + 1);
        if !is_short || rising.len() > 4 || lanes.len() != 2 * rising.len() {
            return None;
        }
        for (at, lane) in rising.into_iter().enumerate() {
            let reached = lane.from.shifted(lane.by);
            lanes.iter().find(|back| back.by == -lane.by && back.from == reached && lane.by < 32)?;
            (found.by[at], found.above[at], found.below[at]) =
                (lane.by as u64, reached.words()[0], lane.from.words()[0]);
        }
        Some(found)
    }

    /// The unbroken runs of `between` that start next to the seeds, and the sites one step further.
    #[inline(always)]
    fn runs<const UP: bool>(&self, seeds: u64, between: u64) -> (Four, Four) {
        let reached = if UP { self.above } else { self.below };
        let (open, twice) = (both(reached, [between; 4]), self.by.map(|by| 2 * by));
        let pairs = both(open, step::<UP>(open, self.by));
        let mut run = both(open, step::<UP>([seeds; 4], self.by));
        run = either(run, both(open, step::<UP>(run, self.by)));
        run = either(run, both(pairs, step::<UP>(run, twice)));
        run = either(run, both(pairs, step::<UP>(run, twice)));
        (run, both(reached, step::<UP>(run, self.by)))
    }

    pub fn flankers(self, call: &CallSite) -> Routine {
        let ([between, ends], dst) = (call.operands(), call.dst);
        let routine = Routine::new(
            call.operands,
            #[inline(always)]
            move |mut memory, _, _| {
                let (between, ends) = (memory.int(between) as u64, memory.int(ends) as u64);
                let seeds = ends & !between;
                *memory.word_mut(dst) =
                    merged(either(self.runs::<true>(seeds, between).1, self.runs::<false>(seeds, between).1));
                0
            },
        );
        routine.writing(dst)
    }

    pub fn flank(self, call: &CallSite) -> Routine {
        let ([site, between, ends], dst) = (call.operands(), call.dst);
        let routine = Routine::new(
            call.operands,
            #[inline(always)]
            move |mut memory, _, _| {
                let [site, between, ends] = [site, between, ends].map(|slot| memory.int(slot) as u64);
                let (seed, ends) = (u64::from(site < 64) << (site % 64), ends & !between);
                let (up, down) = (self.runs::<true>(seed, between), self.runs::<false>(seed, between));
                *memory.word_mut(dst) = merged(either(closed(up, ends), closed(down, ends)));
                0
            },
        );
        routine.writing(dst)
    }
}

/// The runs that an end follows.
#[inline(always)]
fn closed((run, beyond): (Four, Four), ends: u64) -> Four {
    from_fn(|at| run[at] & u64::from(beyond[at] & ends != 0).wrapping_neg())
}
