//! Tables about the board and the rest of the equipment. These never change, so each table is made once, when a rule
//! first needs it.
//!
//! A costly table is counted towards the [`Limits`] before it is made. Past a limit it is left empty.

mod distances;
mod families;
mod geometry;
mod lines;
mod pieces;
mod rays;
mod sowings;
mod steps;
mod tracks;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use ludc_board::{Direction, SiteType};
use ludc_ir::{IntTable, Lines, Rays, Relation, Table};

use crate::diagnostics::Limits;
use crate::equipment::{Equipment, StepType};
use crate::memo::Memo;

pub use rays::FlatRays;
pub use sowings::{Route, Sowings};
pub use steps::Compass;
pub use tracks::SowingTracks;

pub struct Tables<'a> {
    equipment: &'a Equipment,
    limits: &'a Limits<'a>,
    /// The neighbours that distances are measured by.
    measure: ludc_board::Relation,
    memos: Memos,
    /// By the name of a `(map …)`, its keys and values. `mapEntry` fills these two, because a map may hold ludemes.
    pub map_entries: Memo<Option<String>, Arc<BTreeMap<i32, i32>>>,
    /// Likewise, what the map adds to each key.
    pub map_changes: Memo<Option<String>, Table<IntTable>>,
}

type Walk = Vec<StepType>;

/// One for each method that makes a table, keyed by that method's arguments.
#[derive(Default)]
struct Memos {
    neighbours: Memo<(Compass, SiteType), Table<Relation>>,
    further_headings: Memo<(Compass, Compass, bool, SiteType), Compass>,
    rays_overlap: Memo<(SiteType, ludc_board::Relation), bool>,
    piece_of: Memo<String, Table<IntTable>>,
    walk_ends: Memo<(SiteType, Vec<Walk>, bool), Table<Relation>>,
    incidence: Memo<(SiteType, SiteType), Table<Relation>>,
    ordered_steps: Memo<(Compass, SiteType), Table<Rays>>,
    ring: Memo<(SiteType, Direction, usize), Table<Relation>>,
    rays: Memo<(Compass, SiteType, usize), Table<Rays>>,
    reach: Memo<(Compass, SiteType, usize), Table<Relation>>,
    footprints: Memo<(), Table<Relation>>,
    first_steps: Memo<usize, Table<IntTable>>,
    sites_along: Memo<usize, Table<IntTable>>,
    steps_by_site: Memo<usize, (Table<IntTable>, i32)>,
    crossings: Memo<&'static str, Table<Relation>>,
    site_table: Memo<(&'static str, SiteType), Table<IntTable>>,
    lines: Memo<(SiteType, Direction), Table<Lines>>,
    distances_from: Memo<(SiteType, usize), Arc<[u32]>>,
    joined_rays: Memo<(Vec<Compass>, SiteType), Table<Rays>>,
    flat_rays: Memo<Table<Rays>, FlatRays>,
    later_steps: Memo<usize, Table<IntTable>>,
    at_height: Memo<(Option<Ordering>, SiteType), Table<Relation>>,
    straight_below: Memo<SiteType, Table<Relation>>,
    both_halves: Memo<(SiteType, Direction), [Table<Rays>; 2]>,
    domino_cells: Memo<(), Table<IntTable>>,
    in_line: Memo<(SiteType, Direction), Table<Relation>>,
    offsets_in_line: Memo<(SiteType, Direction), Table<IntTable>>,
    line_halves: Memo<(SiteType, Direction), [Table<Rays>; 2]>,
    sites_by_place: Memo<SiteType, (Table<IntTable>, usize, usize)>,
    within_steps: Memo<Table<Rays>, Table<Relation>>,
    sowing: Memo<(), SowingTracks>,
    sites_ahead: Memo<(Direction, SiteType), Table<Relation>>,
    site_ahead: Memo<(Compass, SiteType, i64), Table<IntTable>>,
    measured_steps: Memo<SiteType, Table<Relation>>,
    distance_table: Memo<SiteType, Table<IntTable>>,
    greatest_distances: Memo<SiteType, Table<IntTable>>,
    bands: Memo<(SiteType, i64, i64), Table<Relation>>,
    balls: Memo<SiteType, (Table<Relation>, usize)>,
}

impl<'a> Tables<'a> {
    /// Distances are measured by `Orthogonal` steps unless `measure` says otherwise.
    pub fn new(equipment: &'a Equipment, measure: Option<ludc_board::Relation>, limits: &'a Limits<'a>) -> Self {
        let (memos, map_entries, map_changes) = Default::default();
        let measure = measure.unwrap_or(ludc_board::Relation::Orthogonal);
        Self { equipment, limits, measure, memos, map_entries, map_changes }
    }
}
