//! Tables of the steps of tracks.

use ludc_ir::typed::*;
use ludc_ir::{IntTable, Table};

use super::Tables;
use crate::equipment::{Track, TrackStep};

/// `End` is the lowest number that a track may hold.
const END: i32 = -2;

/// The steps of all the tracks, numbered together.
#[derive(Clone)]
pub struct SowingTracks {
    /// By `track * sites + site`, the first step there.
    pub first: Table<IntTable>,
    /// By step, the following step and its site, or -1.
    pub onward: [Table<IntTable>; 2],
    pub backward: [Table<IntTable>; 2],
    pub longest: usize,
}

impl SowingTracks {
    fn of(tracks: &[Track], sites: usize) -> Self {
        let starts = tracks.iter().scan(0, |start, track| Some(std::mem::replace(start, *start + track.steps.len())));
        let laid: Vec<_> = starts.zip(tracks).collect();
        let first = laid.iter().flat_map(|&(start, track)| {
            (0..sites).map(move |site| {
                track.steps.iter().position(|step| step.site == site as i32).map_or(-1, |at| (start + at) as i32)
            })
        });
        let neighbours = |name: &str, by: isize, site: fn(&TrackStep) -> i32| {
            let steps = laid.iter().flat_map(|&(start, track)| {
                let following =
                    move |at: usize| start + (at + track.steps.len()).wrapping_add_signed(by) % track.steps.len();
                track
                    .steps
                    .iter()
                    .enumerate()
                    .map(move |(at, step)| if site(step) == -1 { -1 } else { following(at) as i32 })
            });
            let sites = tracks.iter().flat_map(|track| &track.steps).map(site);
            [Table::of_ints(format!("{name}_step"), steps, -1), Table::of_ints(format!("{name}_site"), sites, -1)]
        };
        Self {
            first: Table::of_ints("first_step", first, -1),
            onward: neighbours("next", 1, |step| step.next),
            backward: neighbours("previous", -1, |step| step.previous),
            longest: tracks.iter().map(|track| track.steps.len()).max().unwrap_or(0),
        }
    }
}

impl Tables<'_> {
    /// By site, the first step of a track that is on it, or -1.
    pub fn first_steps(&self, track: usize) -> Table<IntTable> {
        self.memos.first_steps.get(track, || {
            let steps = &self.equipment.tracks[track].steps;
            let first = |site| steps.iter().position(|step| step.site == site as i32).map_or(-1, |step| step as i32);
            Table::of_ints("first_step", (0..self.equipment.total_sites).map(first), -1)
        })
    }

    /// By step, the site.
    pub fn sites_along(&self, track: usize) -> Table<IntTable> {
        self.memos
            .sites_along
            .get(track, || Table::of_ints("track", self.equipment.tracks[track].steps.iter().map(|step| step.site), -1))
    }

    /// The first step that is on a site, or else the track's length.
    pub fn step_on(&self, track: usize, site: &Int) -> Int {
        let (table, lowest) = self.memos.steps_by_site.get(track, || {
            let steps = &self.equipment.tracks[track].steps;
            let lowest = if steps.iter().any(|step| step.site < 0) { END } else { 0 };
            let mut firsts = vec![steps.len() as i32; self.equipment.total_sites + -lowest as usize];
            for (index, step) in steps.iter().enumerate().rev() {
                if let Some(first) = firsts.get_mut(step.site.wrapping_sub(lowest) as usize) {
                    *first = index as i32;
                }
            }
            (Table::of_ints("step_on", firsts, steps.len() as i32), lowest)
        });
        table.at(site.minus(lowest))
    }

    /// By step, the next step of a track that is on the same site, or -1.
    pub fn later_steps(&self, track: usize) -> Table<IntTable> {
        self.memos.later_steps.get(track, || {
            let steps = &self.equipment.tracks[track].steps;
            let later = |at: usize| (at + 1..steps.len()).find(|&later| steps[later].site == steps[at].site);
            Table::of_ints("later_step", (0..steps.len()).map(|at| later(at).map_or(-1, |later| later as i32)), -1)
        })
    }

    /// The steps of all the tracks, for sowing along them.
    pub fn sowing(&self) -> SowingTracks {
        self.memos.sowing.get((), || SowingTracks::of(&self.equipment.tracks, self.equipment.total_sites))
    }
}
