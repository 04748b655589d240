//! What each site is like from one player's point of view: how central, how far forward, how near to a goal.

use ludc_board::Relation;
use ludc_ir::SiteSet;

use crate::reader::Reader;

/// A goal's distance is measured to at most so many of its sites.
const MOST_TARGETS: usize = 32;

/// Each list has a number for each site of the board.
pub(crate) struct Landscape {
    /// From 0 at the rim to 1 in the middle.
    pub centrality: Vec<f32>,
    /// From -1 at the player's own end to 1 at the far end. All are zero if the player starts at no end.
    pub advance: Vec<f32>,
    /// The same for the sites that look alike to the player, as mirror images do, and for their like for other players.
    pub classes: Vec<usize>,
    /// For each region that is the player's or that they must reach, the steps to it.
    pub distances: Vec<Vec<f32>>,
    /// The cost of being away from a region that must be reached. It grows faster than the distance, so that no piece is
    /// left behind.
    pub remoteness: Option<Vec<f32>>,
    /// By site, those of hands included, the share of the player's track that is still to go.
    pub to_go: Option<Vec<f32>>,
}

fn mean_of(points: impl Iterator<Item = [f64; 2]>) -> Option<[f64; 2]> {
    let (sum, count) = points.fold(([0.0; 2], 0.0), |(sum, count), [x, y]| ([sum[0] + x, sum[1] + y], count + 1.0));
    (count > 0.0).then(|| sum.map(|total| total / count))
}

fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

/// Where each site lies, with the board's centre at zero and its furthest site one away.
pub(crate) fn places(reader: &Reader) -> Vec<[f64; 2]> {
    let flat = |site: usize| [0, 1].map(|axis| reader.geometry.position(site)[axis]);
    let centre = mean_of(reader.board.iter().map(flat)).unwrap_or_default();
    let centred: Vec<_> = reader.board.iter().map(flat).map(|[x, y]| [x - centre[0], y - centre[1]]).collect();
    let radius = centred.iter().copied().map(length).fold(1e-9, f64::max);
    centred.into_iter().map(|place| place.map(|part| part / radius)).collect()
}

impl Landscape {
    pub fn of(reader: &Reader, player: usize) -> Self {
        let places = places(reader);
        let forward = forward(reader, &places, player);
        let along = |[x, y]: [f64; 2], [east, north]: [f64; 2]| x * east + y * north;
        let advance: Vec<f64> = places.iter().map(|&place| forward.map_or(0.0, |it| along(place, it))).collect();
        let furthest = advance.iter().copied().fold(1e-9, f64::max);
        let class = |&place: &[f64; 2]| {
            let [a, b] = match forward {
                Some([east, north]) => [along(place, [east, north]), along(place, [north, -east]).abs()],
                None => [length(place), 0.0],
            };
            let step = |part: f64| ((part + 1.0) * 100.0 + 0.3) as usize;
            step(a) * 1_000 + step(b)
        };
        let regions = |all: &[(usize, SiteSet)]| -> Vec<SiteSet> {
            let own =
                all.iter().filter(|(owner, _)| *owner == player).map(|(_, region)| region.intersect(&reader.board));
            own.filter(|region| !region.is_empty()).take(3).collect()
        };
        let (goals, homes) = (regions(&reader.rules.advice.goals), regions(&reader.rules.homes));
        Self {
            centrality: places.iter().map(|&place| 1.0 - length(place) as f32).collect(),
            advance: advance.iter().map(|advance| (advance / furthest) as f32).collect(),
            classes: places.iter().map(class).collect(),
            distances: goals.iter().chain(&homes).map(|region| steps_to(reader, region, f32::min)).collect(),
            remoteness: goals.first().map(|goal| remoteness(reader, goal)),
            to_go: to_go(reader, player),
        }
    }
}

/// The direction from where a player's pieces start to the centre.
fn forward(reader: &Reader, places: &[[f64; 2]], player: usize) -> Option<[f64; 2]> {
    let start = &reader.census.samples.first()?.view.sites;
    let is_own = |pile: &[_]| pile.last().is_some_and(|top| reader.kind_of(top).owner == player);
    let own = start.iter().filter(|(kind, _, pile)| *kind == reader.geometry.kind() && is_own(pile));
    let home = mean_of(own.filter_map(|(_, site, _)| places.get(*site).copied()))?;
    (length(home) > 0.15).then(|| home.map(|part| -part / length(home)))
}

/// By site, the steps to each site of a region, folded into one number.
fn steps_to(reader: &Reader, region: &SiteSet, fold: fn(f32, f32) -> f32) -> Vec<f32> {
    let from =
        |target| reader.geometry.distances(target, Relation::Adjacent).into_iter().map(|steps| steps.min(60) as f32);
    let all = region.iter().take(MOST_TARGETS).map(|target| from(target).collect::<Vec<_>>());
    all.reduce(|so_far, more| so_far.into_iter().zip(more).map(|(a, b)| fold(a, b)).collect()).unwrap_or_default()
}

fn remoteness(reader: &Reader, goal: &SiteSet) -> Vec<f32> {
    let cost = |(site, total): (usize, f32)| {
        let mean = total / goal.len().min(MOST_TARGETS) as f32;
        mean + mean * mean / 16.0 + if goal.contains(site as i64) { 0.0 } else { 2.0 }
    };
    steps_to(reader, goal, |a, b| a + b).into_iter().enumerate().map(cost).collect()
}

fn to_go(reader: &Reader, player: usize) -> Option<Vec<f32>> {
    let tracks = &reader.rules.equipment.tracks;
    let owned_by =
        |owner: usize| tracks.iter().filter(|track| track.owner == owner).max_by_key(|track| track.steps.len());
    let steps = &owned_by(player).or(owned_by(0))?.steps;
    let mut to_go = vec![1.0; reader.sites.end()];
    for (at, step) in steps.iter().enumerate().rev() {
        if let Some(share) = usize::try_from(step.site).ok().and_then(|site| to_go.get_mut(site)) {
            *share = 1.0 - at as f32 / steps.len() as f32;
        }
    }
    Some(to_go)
}
