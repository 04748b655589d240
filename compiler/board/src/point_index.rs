//! A spatial hash, so that finding the points near a place does not mean visiting them all.

use rustc_hash::FxHashMap;

use crate::geometry::Point;

/// Numbers points in the order of their arrival, and files them by the square of the plane that they lie in.
#[derive(Clone, Debug)]
pub(crate) struct PointIndex {
    square_size: f64,
    /// The last point filed in each square. The others are chained through `earlier`.
    latest: FxHashMap<(i64, i64), usize>,
    earlier: Vec<Option<usize>>,
}

impl PointIndex {
    /// An index for searches that reach no further than `reach`.
    pub fn new(reach: f64, points: impl IntoIterator<Item = Point>) -> PointIndex {
        let mut index =
            PointIndex { square_size: (2.0 * reach).max(0.25), latest: Default::default(), earlier: vec![] };
        points.into_iter().for_each(|point| index.push(point));
        index
    }

    pub fn push(&mut self, point: Point) {
        let square = (self.square(point.x), self.square(point.y));
        self.earlier.push(self.latest.insert(square, self.earlier.len()));
    }

    /// Every point within `reach` of `centre`, and some beyond, in no set order.
    pub fn candidates(&self, centre: Point, reach: f64) -> impl Iterator<Item = usize> {
        let span = move |middle: f64| self.square(middle - reach)..=self.square(middle + reach);
        span(centre.x)
            .flat_map(move |x| span(centre.y).map(move |y| (x, y)))
            .flat_map(|square| std::iter::successors(self.latest.get(&square).copied(), |&point| self.earlier[point]))
    }

    fn square(&self, coordinate: f64) -> i64 {
        // The offset keeps round coordinates off the borders, where a search would have to look on both sides.
        (coordinate / self.square_size + 0.43).floor() as i64
    }
}
