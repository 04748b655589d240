//! The operations that are Rust functions, shared by both back ends.
//!
//! Each is made for one call site, as a [`Routine`] that knows its operands. Those on the board first turn their table
//! into the form that suits the board, and some keep a cache in the machine. A cache is never part of the position: it
//! checks itself against its operands on every call, so it can change the speed but not the answer.

pub(crate) mod arrays;

mod graph;
mod groups;
pub(crate) mod history;
mod lanes;
mod lines;
pub(crate) mod lists;
mod rays;
#[allow(unsafe_code)]
mod routine;
pub(crate) mod stack;
mod stars;

use std::any::Any;
use std::sync::Arc;

use ludc_ir::{Expr, Intrinsic, Relation, Shift, Table};
use rustc_hash::FxHashMap;

pub(crate) use routine::Routine;

use crate::memory::{Layout, Slot, for_width};

/// The prepared form of each intrinsic's table, shared by all of its call sites.
#[derive(Default)]
pub(crate) struct Tables {
    prepared: FxHashMap<Intrinsic, Arc<dyn Any + Send + Sync>>,
    /// The caches of the unit being made. Calls that ask about the same set share one.
    caches: FxHashMap<(Table<Relation>, Expr), Slot>,
}

impl Tables {
    pub fn end_unit(&mut self) {
        self.caches.clear();
    }
}

/// The same number of words of masks for each site, and then for every number that is no site.
#[derive(Clone)]
pub(crate) struct MaskTable {
    pub masks: Arc<[u64]>,
    pub per_site: usize,
    pub sites: usize,
}

impl MaskTable {
    /// Short rows are filled up with `spare`.
    fn new(rows: &[Vec<u64>], per_site: usize, spare: u64) -> Self {
        let row =
            |site: usize| rows.get(site).into_iter().flatten().copied().chain(std::iter::repeat(spare)).take(per_site);
        Self { masks: (0..=rows.len()).flat_map(row).collect(), per_site, sites: rows.len() }
    }

    #[inline(always)]
    fn row(&self, site: usize) -> &[u64] {
        &self.masks[site.min(self.sites) * self.per_site..][..self.per_site]
    }
}

/// An intrinsic that is simple enough on this board to be written out in machine code. Its operands are those that its
/// routine reads.
pub(crate) enum Recipe {
    /// `Neighbours`, as masks and shifts.
    Steps(Vec<Shift>),
    /// `Slide`, along rays whose numbers only rise or only fall.
    Slide {
        rising: MaskTable,
        falling: MaskTable,
    },
    /// `Line`: whether the set covers one of the masks. The site's own bit does not matter.
    Windows(MaskTable),
    /// `Neighbours` on a board of one word, by a table for each byte of the set.
    StepsByBytes(MaskTable),
    /// `Push`, to the list itself.
    Push {
        list: Slot,
        capacity: usize,
    },
    /// The functions of these names in [`arrays`].
    Scan(arrays::Elements, arrays::Comparison),
    Fill(arrays::Elements),
    AddRow(arrays::Elements, Slot),
}

/// One use of an intrinsic on the board.
pub(crate) struct CallSite<'a> {
    pub intrinsic: &'a Intrinsic,
    pub args: &'a [Expr],
    pub operands: &'a [Slot],
    /// Where a set or a list goes. An integer or a flag is returned.
    pub dst: Slot,
    pub layout: &'a Layout,
    pub tables: &'a mut Tables,
    /// Gives this call site some words of its own in every machine, zero at first.
    pub reserve: &'a mut dyn FnMut(usize) -> Slot,
}

impl CallSite<'_> {
    fn prepared<T: Any + Send + Sync>(&mut self, prepare: impl FnOnce() -> T) -> Arc<T> {
        let table = self.tables.prepared.entry(self.intrinsic.clone()).or_insert_with(|| Arc::new(prepare()));
        Arc::clone(table).downcast().expect("an intrinsic always prepares the same type")
    }

    /// Some words for all the calls that ask about the groups of these sites.
    fn cache(&mut self, steps: &Table<Relation>, sites: &Expr, words: usize) -> Slot {
        *self.tables.caches.entry((steps.clone(), sites.clone())).or_insert_with(|| (self.reserve)(words))
    }

    fn operands<const N: usize>(&self) -> [Slot; N] {
        self.operands.try_into().expect("an intrinsic has the operands of its signature")
    }
}

pub(crate) fn on_board(call: &mut CallSite) -> Routine {
    let make: fn(&mut CallSite) -> Routine = for_width!(call.layout.set_words, on_board_of_width);
    make(call)
}

fn on_board_of_width<const W: usize>(call: &mut CallSite) -> Routine {
    match call.intrinsic {
        Intrinsic::Neighbours(relation) => graph::neighbours::<W>(call, relation),
        Intrinsic::Flood(relation) => graph::flood::<W>(call, relation),
        Intrinsic::Touches(relation) => graph::touches::<W>(call, relation),
        Intrinsic::Reaches(relation) => graph::reaches::<W>(call, relation),
        Intrinsic::GroupSizes(relation) => groups::sizes::<W>(call, relation),
        Intrinsic::LargestGroup(relation) => groups::largest::<W>(call, relation),
        Intrinsic::Connects(goal) => groups::connects::<W>(call, goal),
        Intrinsic::Slide(rays) => rays::slide::<W>(call, rays),
        Intrinsic::Flank(rays) => rays::flank::<W>(call, rays),
        Intrinsic::Flankers(rays) => rays::flankers::<W>(call, rays),
        Intrinsic::Line(lines, rule) => lines::line::<W>(call, lines, *rule),
        other => unreachable!("{other:?} has no table"),
    }
}
