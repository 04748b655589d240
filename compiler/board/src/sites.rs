//! All that is known about a board's sites of one kind, each table filled in when it is first read.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use crate::board::Shape;
use crate::measure::{self, Coordinates};
use crate::radials::Tracer;
use crate::steps::{Step, find_steps};
use crate::{Direction, Line, Region, Relation, SiteType};

/// The cells, the vertices or the edges of a board, numbered from 0.
///
/// A number past the last, such as that of a place in a hand, has no steps, radials or neighbours. Asking for its
/// label, coordinates, phase or position panics, like any index out of range.
#[derive(Debug)]
pub struct Sites {
    shape: Arc<Shape>,
    kind: SiteType,
    upright: bool,
    coordinates: OnceLock<Coordinates>,
    phases: OnceLock<Vec<usize>>,
    all_steps: OnceLock<Vec<Vec<Step>>>,
    regions: Memo<usize>,
    sides: Memo<usize>,
    steps: Memo<Vec<usize>>,
    radials: Memo<Vec<Vec<usize>>>,
    lines: Memo<Vec<Line>>,
    headings: Memo<Direction>,
    headings_at: Memo<Vec<Direction>>,
}

/// A list for each variant of an enum, made on demand.
#[derive(Debug)]
struct Memo<T>(Box<[OnceLock<Vec<T>>]>);

impl<T> Memo<T> {
    fn over<Key>(keys: &[Key]) -> Self {
        Memo(keys.iter().map(|_| OnceLock::new()).collect())
    }

    fn get(&self, key: usize, make: impl FnOnce() -> Vec<T>) -> &[T] {
        self.0[key].get_or_init(make)
    }
}

fn entry<T>(table: &[Vec<T>], site: usize) -> &[T] {
    table.get(site).map_or(&[], Vec::as_slice)
}

impl Sites {
    pub(crate) fn new(shape: Arc<Shape>, kind: SiteType, upright: bool) -> Sites {
        Sites {
            shape,
            kind,
            upright,
            coordinates: OnceLock::new(),
            phases: OnceLock::new(),
            all_steps: OnceLock::new(),
            regions: Memo::over(Region::VALUES),
            sides: Memo::over(Direction::VALUES),
            steps: Memo::over(Direction::VALUES),
            radials: Memo::over(Direction::VALUES),
            lines: Memo::over(Direction::VALUES),
            headings: Memo::over(Relation::VALUES),
            headings_at: Memo::over(Relation::VALUES),
        }
    }

    pub fn kind(&self) -> SiteType {
        self.kind
    }

    pub fn len(&self) -> usize {
        self.shape.graph.count(self.kind)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The middle of a site. `y` grows northwards, and `z` upwards.
    pub fn position(&self, site: usize) -> [f64; 3] {
        let at = self.shape.graph.position(self.kind, site);
        [at.x, at.y, at.z]
    }

    /// A site's column and row, as in "A1"; on a board with layers, its layer too, as in "A1/0".
    /// An edge's label is just its number.
    pub fn label(&self, site: usize) -> &str {
        &self.coordinates().labels[site]
    }

    /// The first site with this label.
    pub fn find(&self, label: &str) -> Option<usize> {
        self.coordinates().labels.iter().position(|known| known == label)
    }

    pub fn row(&self, site: usize) -> usize {
        self.coordinates().rows.of_site[site]
    }

    pub fn column(&self, site: usize) -> usize {
        self.coordinates().columns.of_site[site]
    }

    pub fn layer(&self, site: usize) -> usize {
        self.coordinates().layers.of_site[site]
    }

    /// The sites of each row, from the bottom row up.
    pub fn rows(&self) -> &[Vec<usize>] {
        &self.coordinates().rows.members
    }

    /// The sites of each column, from the left.
    pub fn columns(&self) -> &[Vec<usize>] {
        &self.coordinates().columns.members
    }

    /// The sites of each layer, from the ground up.
    pub fn layers(&self) -> &[Vec<usize>] {
        &self.coordinates().layers.members
    }

    /// A site's colour, from 0 to 4, in a colouring where neighbours differ.
    pub fn phase(&self, site: usize) -> usize {
        self.phases.get_or_init(|| measure::phases(&self.shape.graph, self.kind))[site]
    }

    pub fn region(&self, region: Region) -> &[usize] {
        self.regions
            .get(region as usize, || measure::region(&self.shape.graph, self.kind, region, || self.shape.border()))
    }

    /// The sites along the side of the board that lies in one of the eight main headings.
    pub fn side(&self, heading: Direction) -> &[usize] {
        self.sides.get(heading as usize, || {
            let standings = self.shape.border().standings(self.kind);
            (0..self.len()).filter(|&site| standings[site].sides.contains(heading)).collect()
        })
    }

    /// The sites of this kind that are one step away in a direction, clockwise from north.
    pub fn steps(&self, site: usize, direction: Direction) -> &[usize] {
        let table = || (0..self.len()).map(|site| self.steps_to(site, self.kind, direction)).collect();
        entry(self.steps.get(direction as usize, table), site)
    }

    /// The sites of any one kind that are one step away in a direction, clockwise from north.
    pub fn steps_to(&self, site: usize, kind: SiteType, direction: Direction) -> Vec<usize> {
        self.steps_in(site, kind, direction).map(|step| step.to).collect()
    }

    /// The sites of this kind that stand in a relation to `site`, clockwise from north.
    pub fn neighbours(&self, site: usize, relation: Relation) -> &[usize] {
        self.steps(site, relation.into())
    }

    /// The paths that keep going in a direction, clockwise from north. Each has `site` first and at least one more.
    pub fn radials(&self, site: usize, direction: Direction) -> &[Vec<usize>] {
        entry(self.radials.get(direction as usize, || self.trace(direction, Tracer::radials)), site)
    }

    /// The distinct lines through a site: its radials, with each two that are opposite made into one line.
    pub fn lines(&self, site: usize, direction: Direction) -> &[Line] {
        entry(self.lines.get(direction as usize, || self.trace(direction, Tracer::lines)), site)
    }

    /// The headings in which some site has a neighbour of this relation, clockwise from north.
    pub fn supported_directions(&self, relation: Relation) -> &[Direction] {
        self.headings.get(relation as usize, || {
            let mut headings = self.headings_from(0..self.len(), relation);
            headings.sort_by_key(|heading| heading.rank());
            headings
        })
    }

    /// The headings in which `site` has a neighbour of this relation, clockwise from north.
    pub fn supported_directions_at(&self, site: usize, relation: Relation) -> &[Direction] {
        let table = || (0..self.len()).map(|site| self.headings_from(site..site + 1, relation)).collect();
        entry(self.headings_at.get(relation as usize, table), site)
    }

    /// The fewest steps from `site` to each site. As in Ludii, a site that cannot be reached is at 0.
    pub fn distances(&self, site: usize, relation: Relation) -> Vec<u32> {
        let mut distances = vec![0; self.len()];
        let mut queue = VecDeque::from([(site, 0)]);
        while let Some((from, distance)) = queue.pop_front() {
            for &to in self.neighbours(from, relation) {
                if to != site && distances[to] == 0 {
                    distances[to] = distance + 1;
                    queue.push_back((to, distance + 1));
                }
            }
        }
        distances
    }

    fn coordinates(&self) -> &Coordinates {
        self.coordinates.get_or_init(|| Coordinates::of(&self.shape.graph, self.kind, self.upright))
    }

    fn all_steps(&self) -> &[Vec<Step>] {
        self.all_steps.get_or_init(|| find_steps(&self.shape.graph, self.kind))
    }

    fn steps_in(&self, site: usize, kind: SiteType, direction: Direction) -> impl Iterator<Item = &Step> {
        entry(self.all_steps(), site)
            .iter()
            .filter(move |step| step.kind == kind && step.directions.contains(direction))
    }

    fn trace<'a, T>(&'a self, direction: Direction, each: fn(&mut Tracer<'a>, usize, Direction) -> T) -> Vec<T> {
        let mut tracer = Tracer::new(self.kind, self.all_steps(), self.shape.graph.positions(self.kind));
        (0..self.len()).map(|site| each(&mut tracer, site, direction)).collect()
    }

    /// The headings of the steps from some sites, in the order that they are first met.
    fn headings_from(&self, sites: std::ops::Range<usize>, relation: Relation) -> Vec<Direction> {
        let mut headings = Vec::new();
        let steps = sites.flat_map(|site| self.steps_in(site, self.kind, relation.into()));
        for heading in steps.flat_map(|step| step.directions.facings()) {
            if !headings.contains(&heading) {
                headings.push(heading);
            }
        }
        headings
    }
}
