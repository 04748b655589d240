//! Constant tables: all that is known about the board before play.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;

use crate::{Bounds, SiteSet};

/// Shared constant data with a name for the IR's text. Tables are equal when their contents are.
#[derive(Debug)]
pub struct Table<T>(Arc<Named<T>>);

#[derive(Debug)]
struct Named<T> {
    name: String,
    fingerprint: u64,
    contents: T,
    /// Of a table of integers, once they have been asked for.
    bounds: OnceLock<Bounds>,
}

impl<T: Hash> Table<T> {
    pub fn new(name: impl Into<String>, contents: T) -> Self {
        let fingerprint = FxBuildHasher.hash_one(&contents);
        Self(Arc::new(Named { name: name.into(), fingerprint, contents, bounds: OnceLock::new() }))
    }
}

impl<T> Table<T> {
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A hash of the contents.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> std::ops::Deref for Table<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.contents
    }
}

impl<T: PartialEq> PartialEq for Table<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.fingerprint() == other.fingerprint() && **self == **other)
    }
}

impl<T: Eq> Eq for Table<T> {}

impl<T> Hash for Table<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint());
    }
}

/// Integers by index, and the value of every other index.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct IntTable {
    pub values: Vec<i32>,
    pub default: i32,
}

impl IntTable {
    pub fn get(&self, index: i64) -> i32 {
        usize::try_from(index).ok().and_then(|index| self.values.get(index)).copied().unwrap_or(self.default)
    }
}

impl Table<IntTable> {
    /// Bounds that hold the value of every index within these.
    pub fn bounds_at(&self, index: Bounds) -> Bounds {
        /// Of more entries than this, it is not worth finding the very least and greatest each time.
        const MANY: usize = 128;
        let around = |values: &[i32]| Some(Bounds::new((*values.iter().min()?).into(), (*values.iter().max()?).into()));
        let default = Bounds::around([self.default.into()]);
        let inside = match &self.values[index.indexes(self.values.len())] {
            few if few.len() <= MANY && few.len() < self.values.len() => around(few).unwrap_or(default),
            _ => *self.0.bounds.get_or_init(|| around(&self.values).unwrap_or(default)),
        };
        if index.is_within(Bounds::below(self.values.len())) { inside } else { inside.join(default) }
    }
}

/// A set of sites for each index; most often the neighbours of each site.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Relation(pub Vec<SiteSet>);

/// The part of a [`Relation`] that leads from each site of `from` to the site whose number is `by` higher.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shift {
    pub from: SiteSet,
    pub by: i32,
}

impl Relation {
    pub fn row(&self, index: i64) -> SiteSet {
        usize::try_from(index).ok().and_then(|index| self.0.get(index)).cloned().unwrap_or_default()
    }

    /// The union of the rows of `sites`.
    pub fn image(&self, sites: &SiteSet) -> SiteSet {
        SiteSet::union_of(sites.iter().filter_map(|site| self.0.get(site)))
    }

    /// The relation with every step turned round.
    pub fn inverse(&self) -> Self {
        let mut rows = vec![SiteSet::default(); self.0.iter().map(SiteSet::end).fold(self.0.len(), usize::max)];
        for (from, row) in self.0.iter().enumerate() {
            row.iter().for_each(|to| rows[to].insert(from));
        }
        Self(rows)
    }

    /// The same relation as masks and shifts. A square board needs one for each direction.
    pub fn shifts(&self) -> Vec<Shift> {
        let mut by_distance: BTreeMap<i32, SiteSet> = BTreeMap::new();
        for (from, row) in self.0.iter().enumerate() {
            row.iter().for_each(|to| by_distance.entry(to as i32 - from as i32).or_default().insert(from));
        }
        by_distance.into_iter().map(|(by, from)| Shift { from, by }).collect()
    }
}

/// The sites met when walking straight away from a site, which is not one of them.
pub type Ray = Vec<u16>;

/// The rays that leave each site.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Rays(pub Vec<Vec<Ray>>);

impl Rays {
    /// For each site, all the sites on its rays.
    pub fn reach(&self) -> Relation {
        Relation(self.0.iter().map(|rays| rays.iter().flatten().map(|&site| usize::from(site)).collect()).collect())
    }

    /// The rays as straight lanes of one shift each, if the board is regular enough: every ray then goes on for as
    /// long as its lane does.
    pub fn lanes(&self) -> Option<Vec<Shift>> {
        let first_steps = |rays: &Vec<Ray>| rays.iter().filter_map(|ray| ray.first()).map(|&to| to.into()).collect();
        let lanes = Relation(self.0.iter().map(first_steps).collect()).shifts();
        let follows_lane = |from: usize, ray: &Ray| {
            let by = ray.first().map(|&to| i32::from(to) - from as i32);
            lanes.iter().find(|lane| Some(lane.by) == by && lane.by != 0).is_some_and(|lane| {
                let next = |&site: &i64| lane.from.contains(site).then_some(site + i64::from(lane.by));
                std::iter::successors(Some(from as i64), next).skip(1).eq(ray.iter().map(|&site| site.into()))
            })
        };
        let regular = self.0.iter().enumerate().all(|(from, rays)| rays.iter().all(|ray| follows_lane(from, ray)));
        regular.then_some(lanes)
    }
}

/// A straight line through a site, as the two rays that leave it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub ahead: Ray,
    pub behind: Ray,
}

/// The lines through each site.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Lines(pub Vec<Vec<Line>>);

/// A goal of the connection games: one group touches `needed` of the regions.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Connection {
    pub neighbours: Table<Relation>,
    pub regions: Vec<SiteSet>,
    pub needed: usize,
}
