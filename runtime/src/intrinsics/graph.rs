//! Steps and floods along a relation.

use ludc_ir::Relation;

use super::{CallSite, MaskTable, Recipe, Routine};
use crate::memory::Bits;

pub(super) struct Graph<const W: usize> {
    /// A row for every number that a set can hold.
    rows: Vec<Bits<W>>,
    shifts: Vec<(Bits<W>, i32)>,
    /// On an irregular board of one word: for each byte of a set and each value of it, the union of those sites' rows.
    by_bytes: Option<MaskTable>,
    /// Whether every step can be taken back, so that a group is the same from each of its sites.
    pub is_symmetric: bool,
}

impl<const W: usize> Graph<W> {
    pub fn of(relation: &Relation) -> Self {
        let rows: Vec<_> = (0..64 * W).map(|site| relation.0.get(site).map_or(Bits::EMPTY, Bits::of)).collect();
        let is_symmetric = rows.iter().enumerate().all(|(from, row)| row.sites().all(|to| rows[to].contains(from)));
        let shifts: Vec<_> = relation.shifts().iter().map(|shift| (Bits::of(&shift.from), shift.by)).collect();
        let bytes = relation.0.len().div_ceil(8).min(8);
        let by_bytes = (W == 1 && shifts.len() > bytes).then(|| {
            let unions = |byte: &[Bits<W>]| {
                byte.iter().fold(vec![0], |without: Vec<u64>, row| {
                    without.iter().copied().chain(without.iter().map(|union| union | row.0[0])).collect()
                })
            };
            MaskTable::new(&rows.chunks(8).take(bytes).map(unions).collect::<Vec<_>>(), 256, 0)
        });
        Self { rows, shifts, by_bytes, is_symmetric }
    }

    #[inline(always)]
    pub fn row(&self, site: usize) -> Bits<W> {
        self.rows[site]
    }

    /// The union of the rows of `sites`: row by row if they are few, else all at once.
    #[inline(always)]
    pub fn around(&self, sites: Bits<W>) -> Bits<W> {
        let mut reached = Bits::EMPTY;
        if let Some(table) = self.by_bytes.as_ref().filter(|_| W == 1) {
            let unions = table.masks.as_chunks::<256>().0[..table.sites].iter().zip(sites.0[0].to_le_bytes());
            reached.0[0] = unions.fold(0, |reached, (unions, byte)| reached | unions[usize::from(byte)]);
        } else if W == 1 || sites.count() > 2 * self.shifts.len() {
            for &(from, by) in &self.shifts {
                reached = reached | (sites & from).shifted(by);
            }
        } else {
            for site in sites.sites() {
                reached = reached | self.rows[site];
            }
        }
        reached
    }

    #[inline(always)]
    pub fn flood(&self, seeds: Bits<W>, within: Bits<W>) -> Bits<W> {
        let (mut reached, mut frontier) = (seeds, seeds);
        while frontier.any() {
            frontier = self.around(frontier) & (within - reached);
            reached = reached | frontier;
        }
        reached
    }

    #[inline(always)]
    fn reaches(&self, seeds: Bits<W>, within: Bits<W>, mut targets: Bits<W>) -> Bits<W> {
        let mut found = Bits::EMPTY;
        for some in [seeds & within, seeds - within] {
            for seed in some.sites() {
                if let Some(met) = self.search(seed, within, targets) {
                    found = found | Bits::single(seed);
                    // Whatever touches the seed's group gets as far as the seed does.
                    targets = targets | met.only_if(self.is_symmetric && within.contains(seed));
                }
            }
        }
        found
    }

    /// The sites met on the way to a target. It follows the lowest first, which heads for an edge rather than spreading.
    #[inline(always)]
    fn search(&self, seed: usize, within: Bits<W>, targets: Bits<W>) -> Option<Bits<W>> {
        let (mut site, mut waiting, mut open) = (seed, Bits::EMPTY, within - Bits::single(seed));
        while !(self.rows[site] & targets).any() {
            (waiting, open) = (waiting | (self.rows[site] & open), open - self.rows[site]);
            site = waiting.lowest()?;
            waiting = waiting - Bits::single(site);
        }
        Some(within - open)
    }

    #[inline(always)]
    fn touches(&self, seeds: Bits<W>, within: Bits<W>, targets: Bits<W>, most: i64) -> i64 {
        let (mut waiting, mut open, mut met) = (seeds, within - seeds, Bits::EMPTY);
        while let Some(site) = waiting.lowest().filter(|_| (met.count() as i64) < most) {
            let row = self.rows[site];
            (waiting, open) = ((waiting - Bits::single(site)) | (row & open), open - row);
            met = met | (row & targets);
        }
        most.min(met.count() as i64)
    }

    /// Shows the size of each group to `see`, in the order of their lowest sites.
    #[inline(always)]
    pub fn measure_groups(&self, mut sites: Bits<W>, mut see: impl FnMut(usize)) {
        while let Some(site) = sites.lowest() {
            let group = self.flood(Bits::single(site), sites);
            see(group.count());
            sites = sites - group;
        }
    }
}

pub(super) fn neighbours<const W: usize>(call: &mut CallSite, relation: &Relation) -> Routine {
    let (graph, [sites], dst) = (call.prepared(|| Graph::<W>::of(relation)), call.operands(), call.dst);
    let recipe = match &graph.by_bytes {
        Some(table) => Some(Recipe::StepsByBytes(table.clone())),
        None => (graph.shifts.len() * W <= 18).then(|| Recipe::Steps(relation.shifts())),
    };
    let routine = Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            *memory.set_mut(dst) = graph.around(memory.operand(sites));
            0
        },
    );
    routine.writing(dst).or_inline(recipe)
}

pub(super) fn flood<const W: usize>(call: &mut CallSite, relation: &Relation) -> Routine {
    let (graph, [seeds, within], dst) = (call.prepared(|| Graph::<W>::of(relation)), call.operands(), call.dst);
    let routine = Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            *memory.set_mut(dst) = graph.flood(memory.operand(seeds), memory.operand(within));
            0
        },
    );
    routine.writing(dst)
}

pub(super) fn reaches<const W: usize>(call: &mut CallSite, relation: &Relation) -> Routine {
    let (graph, [seeds, within, targets], dst) =
        (call.prepared(|| Graph::<W>::of(relation)), call.operands(), call.dst);
    let routine = Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            *memory.set_mut(dst) =
                graph.reaches(memory.operand(seeds), memory.operand(within), memory.operand(targets));
            0
        },
    );
    routine.writing(dst)
}

pub(super) fn touches<const W: usize>(call: &mut CallSite, relation: &Relation) -> Routine {
    let (graph, [seeds, within, targets, most]) = (call.prepared(|| Graph::<W>::of(relation)), call.operands());
    Routine::new(
        call.operands,
        #[inline(always)]
        move |memory, _, _| {
            graph.touches(memory.operand(seeds), memory.operand(within), memory.operand(targets), memory.int(most))
        },
    )
}
