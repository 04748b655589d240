//! Tables from places among the blocks to actions, for each mover.

use ludc_runtime::Move;
use rustc_hash::FxHashMap;

use super::Blocks;
use super::catalogue::{Catalogue, Repertoire, Variant, variant_of};
use crate::viewpoint::Viewpoint;

const NONE: u32 = u32::MAX;

/// One mover's actions.
#[derive(Debug, Default)]
struct Table {
    /// By place among the blocks. There is none where twins are told apart.
    actions: Vec<u32>,
    /// By place and variant.
    twins: FxHashMap<(usize, Variant), usize>,
    /// [`Repertoire::telling`]
    telling: Vec<u32>,
    /// By action, its place among the blocks.
    indexes: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Numbering {
    /// By mover, from 0.
    tables: Vec<Table>,
}

#[inline]
fn entry(table: &[u32], at: usize) -> Option<usize> {
    table.get(at).filter(|&&entry| entry != NONE).map(|&entry| entry as usize)
}

impl Table {
    fn new(blocks: &Blocks, actions: usize) -> Self {
        Self { actions: vec![NONE; blocks.count()], indexes: vec![NONE; actions], ..Self::default() }
    }

    fn add(&mut self, action: usize, index: usize, twin: Option<Variant>) {
        self.indexes[action] = index as u32;
        match twin {
            Some(variant) => drop(self.twins.insert((index, variant), action)),
            None => self.actions[index] = action as u32,
        }
    }
}

/// One of a mover's moves, before it has an action.
struct Entry {
    /// Its place among the blocks as the mover sees it, and which twin it is. Actions are in this order.
    key: (usize, u32),
    index: usize,
    twin: Option<Variant>,
}

fn entries(repertoire: &Repertoire, blocks: &Blocks, viewpoint: &Viewpoint, parts_twins: bool) -> Vec<Entry> {
    let mut entries = Vec::new();
    for alike in repertoire.by_place() {
        let are_parted = parts_twins && alike.iter().any(|listed| listed.nth > 0);
        entries.extend(alike.iter().take(if are_parted { alike.len() } else { 1 }).map(|listed| Entry {
            key: (blocks.turned(listed.place as usize, &viewpoint.sites), listed.nth),
            index: listed.place as usize,
            twin: are_parted.then(|| repertoire.variants[listed.variant as usize]),
        }));
    }
    entries
}

impl Numbering {
    /// All of the blocks, as each mover sees them. There is none if all see them as they are.
    pub(super) fn turned(blocks: &Blocks, viewpoints: &[Viewpoint]) -> Option<Self> {
        let table = |viewpoint: &Viewpoint| {
            let mut table = Table::new(blocks, blocks.count());
            (0..blocks.count()).for_each(|index| table.add(blocks.turned(index, &viewpoint.sites), index, None));
            table
        };
        viewpoints.iter().any(Viewpoint::moves_sites).then(|| Self { tables: viewpoints.iter().map(table).collect() })
    }

    /// Only the moves of the catalogue, as each mover sees them.
    pub(super) fn of(catalogue: Catalogue, blocks: &Blocks, viewpoints: &[Viewpoint], parts_twins: bool) -> Self {
        let by_mover = catalogue.repertoires.iter().zip(viewpoints);
        let by_mover: Vec<_> = by_mover.map(|(own, viewpoint)| entries(own, blocks, viewpoint, parts_twins)).collect();
        let mut keys: Vec<_> = by_mover.iter().flatten().map(|entry| entry.key).collect();
        keys.sort_unstable();
        keys.dedup();
        let table = |(entries, repertoire): (Vec<Entry>, Repertoire)| {
            let mut table = Table { telling: repertoire.telling, ..Table::new(blocks, keys.len()) };
            for Entry { key, index, twin } in entries {
                table.add(keys.partition_point(|&other| other < key), index, twin);
            }
            table
        };
        Self { tables: by_mover.into_iter().zip(catalogue.repertoires).map(table).collect() }
    }

    pub fn count(&self) -> usize {
        self.tables[0].indexes.len()
    }

    #[inline]
    pub fn index_of(&self, mover: usize, action: usize) -> Option<usize> {
        entry(&self.tables[mover - 1].indexes, action)
    }

    /// The action of every move at this place among the blocks, if they have one and the same.
    #[inline]
    pub fn action_at(&self, mover: usize, index: usize) -> Option<usize> {
        entry(&self.tables[mover - 1].actions, index)
    }

    pub fn action_of_move(&self, mover: usize, index: usize, raw: Move) -> Option<usize> {
        let Table { twins, telling, .. } = &self.tables[mover - 1];
        let of_twin = || twins.get(&(index, variant_of(raw, telling))).copied();
        self.action_at(mover, index).or_else(of_twin)
    }

    /// The image of each action, if it has one and that is the same for all who can take it. A twin keeps its effect.
    pub fn images(&self, turned: impl Fn(usize) -> usize) -> Option<Vec<usize>> {
        let mut images = vec![None; self.count()];
        let mut agree = |action: usize, image: usize| (*images[action].get_or_insert(image) == image).then_some(());
        for table in &self.tables {
            for (index, &action) in table.actions.iter().enumerate().filter(|(_, action)| **action != NONE) {
                agree(action as usize, entry(&table.actions, turned(index))?)?;
            }
            let by_effect: FxHashMap<_, _> =
                table.twins.iter().map(|(&(index, variant), &action)| ((index, variant.effect), action)).collect();
            for (&(index, effect), &action) in &by_effect {
                agree(action, *by_effect.get(&(turned(index), effect))?)?;
            }
        }
        images.into_iter().collect()
    }
}
