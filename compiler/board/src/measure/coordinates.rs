//! Sorts sites into rows, columns and layers, and labels them ("A1").
//!
//! Rows and columns are bands of sites, at the slant that fits best, so that they follow a hexagonal board too.
//! If that would give two sites one label, every distinct height is a row and every distinct offset a column.

use std::f64::consts::PI;

use rustc_hash::FxHashSet;

use crate::geometry::{Bounds, Point, polar, ranking, xy};
use crate::{Graph, SiteType};

#[derive(Debug)]
pub(crate) struct Coordinates {
    pub rows: Bands,
    pub columns: Bands,
    pub layers: Bands,
    pub labels: Vec<String>,
}

/// A division of the sites into rows, columns or layers.
#[derive(Debug)]
pub(crate) struct Bands {
    pub of_site: Vec<usize>,
    pub members: Vec<Vec<usize>>,
}

impl Coordinates {
    /// With `upright`, rows and columns are never slanted bands, though labels may still be.
    pub fn of(graph: &Graph, kind: SiteType, upright: bool) -> Coordinates {
        let cloud = Cloud::new(graph.positions(kind));
        let [row_slant, column_slant] = match kind {
            SiteType::Edge => Cloud::new(graph.positions(SiteType::Vertex)).best_slants(),
            _ => cloud.best_slants(),
        };
        let mut rows = cloud.rows(row_slant).0;
        let mut columns = cloud.columns(column_slant).0;
        let mut layers = cloud.bands(|at| at.z).0;

        let mut seen = FxHashSet::default();
        let sites = 0..cloud.places.len();
        let clash = !sites.clone().all(|site| seen.insert([&rows, &columns, &layers].map(|bands| bands.of_site[site])));
        let label = |site: usize, rows: &Bands, columns: &Bands| {
            letters(columns.of_site[site]) + &(rows.of_site[site] + 1).to_string()
        };
        let mut labels: Vec<String> = sites.clone().map(|site| label(site, &rows, &columns)).collect();
        if clash || upright {
            rows.align(&cloud.places, |at| at.y, |at| at.z == 0.0);
            columns.align(&cloud.places, |at| at.x, |at| at.z == 0.0);
        }
        if clash {
            layers.align(&cloud.places, |at| at.z, |_| true);
            labels = sites.map(|site| label(site, &rows, &columns)).collect();
        } else if layers.members.len() > 1 {
            labels.iter_mut().zip(&layers.of_site).for_each(|(label, layer)| *label += &format!("/{layer}"));
        }
        if kind == SiteType::Edge {
            labels = (0..labels.len()).map(|edge| edge.to_string()).collect();
        }
        Coordinates { rows, columns, layers, labels }
    }
}

/// A to Z, then AA, AB and so on.
fn letters(column: usize) -> String {
    let mut letters = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

impl Bands {
    /// Makes a band of each distinct `value` among the sites that are `founders`.
    /// A site that lines up with none of them is in no band, but keeps its old number.
    fn align(&mut self, places: &[Point], value: fn(Point) -> f64, founders: fn(Point) -> bool) {
        const SAME: f64 = 0.001;
        let mut levels: Vec<f64> = Vec::new();
        let near = |levels: &[f64], value: f64| {
            levels.partition_point(|level| value - level >= SAME)..levels.partition_point(|level| level - value < SAME)
        };
        for &at in places.iter().filter(|&&at| founders(at)) {
            let known = near(&levels, value(at));
            if known.is_empty() {
                levels.insert(known.start, value(at));
            }
        }
        self.members = vec![Vec::new(); levels.len()];
        for (site, &at) in places.iter().enumerate() {
            for band in near(&levels, value(at)) {
                self.members[band].push(site);
                self.of_site[site] = band;
            }
        }
    }
}

/// The places of all sites of one kind.
struct Cloud {
    places: Vec<Point>,
    bounds: Bounds,
}

impl Cloud {
    fn new(places: Vec<Point>) -> Cloud {
        Cloud { bounds: Bounds::of(places.iter().copied()), places }
    }

    /// The angles of the rows and of the columns, tried in steps of fifteen degrees.
    fn best_slants(&self) -> [f64; 2] {
        let best = |base: f64, degrees: &[f64], misfit: &dyn Fn(f64) -> f64| {
            let slants = degrees.iter().map(|degrees| base + degrees / 180.0 * PI).map(|slant| (slant, misfit(slant)));
            slants.fold((0.0, 1000.0), |best, next| if next.1 < best.1 { next } else { best }).0
        };
        let rows = best(0.0, &[0.0, 15.0, 30.0, 45.0, 60.0], &|slant| self.rows(slant).1);
        [rows, best(rows, &[90.0, 105.0, 120.0], &|slant| self.columns(slant).1)]
    }

    fn rows(&self, slant: f64) -> (Bands, f64) {
        self.bands_from(xy(self.bounds.centre().x, self.bounds.min.y - self.bounds.size().y), slant)
    }

    fn columns(&self, slant: f64) -> (Bands, f64) {
        self.bands_from(xy(self.bounds.min.x - self.bounds.size().x, self.bounds.centre().y), slant)
    }

    /// Bands by distance from a line. On a board without width, Ludii's line shrinks to its `anchor`.
    fn bands_from(&self, anchor: Point, slant: f64) -> (Bands, f64) {
        let along = anchor + polar(self.bounds.size().x, slant);
        self.bands(|at| at.distance_to_line(anchor, along))
    }

    /// Groups sites of about the same `value`, and rates the grouping: few and tight bands score low.
    fn bands(&self, value: impl Fn(Point) -> f64) -> (Bands, f64) {
        let size = self.bounds.size();
        let margin = 0.6 * ((size.x + size.y) / 2.0 / (self.places.len() as f64).sqrt());
        let values: Vec<f64> = self.places.iter().map(|&at| value(at)).collect();
        let mut of_site = vec![0; values.len()];
        let mut tallies: Vec<Tally> = Vec::new();
        for site in ranking(&values) {
            let value = values[site];
            match tallies.last_mut().filter(|tally| (value - tally.mean()).abs() <= margin) {
                Some(tally) => *tally = Tally { total: tally.total + value, count: tally.count + 1.0, last: value },
                None => tallies.push(Tally { total: value, count: 1.0, last: value }),
            }
            of_site[site] = tallies.len() - 1;
        }
        let mut members = vec![Vec::new(); tallies.len()];
        of_site.iter().enumerate().for_each(|(site, &band)| members[band].push(site));
        // Ludii judges how tight a band is by its last site alone.
        let looseness = |tally: &Tally| (tally.mean() - tally.last) * (tally.mean() - tally.last) / tally.count;
        let misfit = tallies.iter().map(looseness).sum::<f64>() + 0.01 * tallies.len() as f64;
        (Bands { of_site, members }, misfit)
    }
}

struct Tally {
    total: f64,
    count: f64,
    last: f64,
}

impl Tally {
    fn mean(&self) -> f64 {
        self.total / self.count
    }
}
