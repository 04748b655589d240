//! Where the seeds fall, for each site and each number of seeds, if that is known before play.

use ludc_ir::{IntTable, Relation, SiteSet, Table};

use super::SowingTracks;

/// The most entries of the largest table, and the most seeds that it is made for.
const MOST_ENTRIES: usize = 16_000;
const MOST_SEEDS: usize = 48;

/// How the seeds go round.
pub struct Route {
    pub track: usize,
    /// The first seed stays where it was.
    pub keeps_first: bool,
    /// No seed falls on the first site when they come round to it.
    pub skips_start: bool,
    pub skipped: SiteSet,
}

/// The state of the sowing after one of its seeds.
#[derive(Clone, Default)]
struct Fall {
    site: usize,
    /// What `(to)` then means, and the step of the track.
    seen: i32,
    step: i32,
    /// All the sites that were asked whether to skip them.
    passed: SiteSet,
}

/// A sowing is numbered `first[start] + seeds`, and the other tables go by that number.
pub struct Sowings {
    /// By site: the number of sowing no seeds from there, and the most seeds that the tables cover.
    pub first: Table<IntTable>,
    pub most: Table<IntTable>,
    /// Of the last seed: where it falls, and the `(to)` and the step that it leaves.
    pub site: Table<IntTable>,
    pub seen: Table<IntTable>,
    pub step: Table<IntTable>,
    pub passed: Table<Relation>,
    /// The sites that get a seed.
    pub sown: Table<Relation>,
    /// By `number * sites + site`, what the site gains, less what is taken from it.
    pub gains: Table<IntTable>,
    pub sites: usize,
    pub count: usize,
}

impl Route {
    /// The falls from a site, for as long as each is on a site.
    fn falls(&self, tracks: &SowingTracks, sites: usize, start: usize) -> impl Iterator<Item = Fall> {
        let [next_step, next_site] = &tracks.onward;
        let first = tracks.first.get((self.track * sites + start) as i64);
        let mut fall = Fall { site: start, seen: start as i32, step: first, passed: SiteSet::default() };
        let kept = (self.keeps_first && first >= 0).then(|| fall.clone());
        kept.into_iter().chain(std::iter::from_fn(move || {
            (0..=tracks.longest).find(|_| {
                (fall.seen, fall.step) = (next_site.get(fall.step.into()), next_step.get(fall.step.into()));
                usize::try_from(fall.seen).into_iter().for_each(|seen| fall.passed.insert(seen));
                !self.skipped.contains(fall.seen.into())
            })?;
            let mut site = fall.seen;
            if self.skips_start && site == start as i32 {
                (site, fall.step) = (next_site.get(fall.step.into()), next_step.get(fall.step.into()));
            }
            fall.site = usize::try_from(site).ok().filter(|&site| site < sites)?;
            Some(fall.clone())
        }))
    }
}

impl Sowings {
    pub fn of(tracks: &SowingTracks, sites: usize, route: &Route) -> Self {
        let starts = (0..sites).filter(|&start| route.falls(tracks, sites, start).next().is_some()).count();
        let most_seeds = MOST_SEEDS.min(MOST_ENTRIES / (starts * sites).max(1));
        // Number zero is no sowing.
        let (mut falls, mut sown, mut gains) = (vec![Fall::default()], vec![SiteSet::default()], vec![0; sites]);
        let (mut first, mut most) = (Vec::new(), Vec::new());
        for start in 0..sites {
            let (before, mut reached, mut gained) = (falls.len(), SiteSet::default(), vec![0; sites]);
            for fall in route.falls(tracks, sites, start).take(most_seeds) {
                gained[start] -= 1;
                gained[fall.site] += 1;
                reached.insert(fall.site);
                gains.extend(&gained);
                sown.push(reached.clone());
                falls.push(fall);
            }
            first.push(before as i32 - 1);
            most.push((falls.len() - before) as i32);
        }
        let of_last = |name: &str, part: fn(&Fall) -> i32| Table::of_ints(name, falls.iter().map(part), 0);
        Self {
            first: Table::of_ints("first_sowing", first, 0),
            most: Table::of_ints("most_seeds", most, 0),
            site: of_last("last_site", |fall| fall.site as i32),
            seen: of_last("last_seen", |fall| fall.seen),
            step: of_last("last_step", |fall| fall.step),
            passed: Table::of_sets("passed", falls.iter().map(|fall| fall.passed.clone())),
            sown: Table::of_sets("sown", sown),
            gains: Table::of_ints("gains", gains, 0),
            sites,
            count: falls.len(),
        }
    }
}
