//! Points and the plane geometry done with them. Only functions that say so look at `z`.

use std::ops::{Add, Div, Mul, Sub};

use crate::error::Result;
use crate::trig::sin_cos;
use crate::{BoardError, MAX_COORDINATE, Position};

pub(crate) const SQRT_3: f64 = 1.732_050_807_568_877_2;
/// Below this, an area or a length counts as nothing.
pub(crate) const EPSILON: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

pub(crate) const fn xy(x: f64, y: f64) -> Point {
    Point { x, y, z: 0.0 }
}

pub(crate) fn polar(radius: f64, angle: f64) -> Point {
    let (sin, cos) = sin_cos(angle);
    xy(radius * cos, radius * sin)
}

impl Point {
    pub fn checked(self) -> Result<Point> {
        let in_range = [self.x, self.y, self.z].iter().all(|value| value.abs() <= MAX_COORDINATE);
        if in_range { Ok(self) } else { Err(BoardError::Coordinate) }
    }

    pub fn flat(self) -> Point {
        xy(self.x, self.y)
    }

    pub fn single_precision(self) -> Point {
        [self.x as f32, self.y as f32, self.z as f32].into()
    }

    pub fn dot(self, other: Point) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Point) -> f64 {
        self.x * other.y - other.x * self.y
    }

    pub fn dot_3d(self, other: Point) -> f64 {
        self.dot(other) + self.z * other.z
    }

    pub fn length_3d(self) -> f64 {
        self.dot_3d(self).sqrt()
    }

    pub fn unit_3d(self) -> Point {
        let length = self.length_3d();
        if length < EPSILON { self } else { self / length }
    }

    pub fn distance(self, other: Point) -> f64 {
        (other - self).flat().length_3d()
    }

    /// Whether the differences along the three axes add up to less than `tolerance`.
    pub fn coincides(self, other: Point, tolerance: f64) -> bool {
        let gap = other - self;
        gap.x.abs() + gap.y.abs() + gap.z.abs() < tolerance
    }

    /// The angle of the way to `other`, anticlockwise from east, within half a turn of zero.
    pub fn angle_to(self, other: Point) -> f64 {
        libm::atan2(other.y - self.y, other.x - self.x)
    }

    pub fn towards(self, other: Point, fraction: f64) -> Point {
        self + (other - self) * fraction
    }

    /// This point turned anticlockwise about the origin.
    pub fn rotated(self, angle: f64) -> Point {
        let turn = polar(1.0, angle);
        xy(self.x * turn.x - self.y * turn.y, self.y * turn.x + self.x * turn.y)
    }

    pub fn distance_to_line(self, a: Point, b: Point) -> f64 {
        let along = b - a;
        if along.x.abs() + along.y.abs() < EPSILON {
            return self.distance(a);
        }
        let area = along.cross(self - a);
        (area * area / along.dot(along)).sqrt()
    }

    /// Whether this point is in a polygon, by the even-odd rule.
    pub fn is_inside(self, corners: &[Point]) -> bool {
        let passes_on_left = |&(from, to): &(Point, Point)| {
            (from.y < self.y) != (to.y < self.y)
                && (from.x <= self.x || to.x <= self.x)
                && to.x + (self.y - to.y) / (from.y - to.y) * (from.x - to.x) < self.x
        };
        cyclic_pairs(corners).filter(passes_on_left).count() % 2 == 1
    }
}

/// Each item with the next, and the last with the first.
pub(crate) fn cyclic_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().copied().zip(items.iter().skip(1).chain(items.first()).copied())
}

pub(crate) fn mean(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len().max(1);
    points.fold(Point::default(), Add::add) / count as f64
}

/// Whether a path turns right at `b`, or goes straight on.
pub(crate) fn turns_right(a: Point, b: Point, c: Point) -> bool {
    (b - a).cross(c - a) < EPSILON
}

/// The tangent of the angle by which a path bends at `b`; infinite from a right angle on.
pub(crate) fn bend(a: Point, b: Point, c: Point) -> f64 {
    let (before, after) = (b - a, c - b);
    let ahead = after.dot(before);
    if ahead <= 0.0 { f64::INFINITY } else { (before.cross(after) / ahead).abs() }
}

/// How far along each of two segments their lines meet, as fractions; `None` if they are parallel.
pub(crate) fn meeting([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<[f64; 2]> {
    let (first, second, gap) = (b - a, d - c, c - a);
    let area = second.cross(first);
    (area.abs() >= EPSILON).then(|| [second.cross(gap) * (1.0 / area), first.cross(gap) * (1.0 / area)])
}

/// Whether two segments touch or cross, other than at an end that they share.
pub(crate) fn segments_cross(first: [Point; 2], second: [Point; 2]) -> bool {
    meeting(first, second).is_some_and(|along| along.iter().all(|t| (-EPSILON..=1.0 + EPSILON).contains(t)))
        && first.iter().all(|a| second.iter().all(|&b| a.distance(b) >= 0.001))
}

/// The smallest upright rectangle around some points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Point>) -> Bounds {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default().flat();
        points.fold(Bounds { min: first, max: first }, |Bounds { min, max }, p| Bounds {
            min: xy(min.x.min(p.x), min.y.min(p.y)),
            max: xy(max.x.max(p.x), max.y.max(p.y)),
        })
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn centre(self) -> Point {
        self.min + self.size() / 2.0
    }

    /// Whether two rectangles overlap or all but touch.
    pub fn meets(&self, other: &Bounds) -> bool {
        let reaches = |a: &Bounds, b: &Bounds| a.min.y <= b.max.y + 0.001 && a.min.x <= b.max.x + 0.001;
        reaches(self, other) && reaches(other, self)
    }
}

impl From<Position> for Point {
    fn from([x, y, z]: Position) -> Point {
        Point { x: x.into(), y: y.into(), z: z.into() }
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, by: f64) -> Point {
        Point { x: self.x * by, y: self.y * by, z: self.z * by }
    }
}

impl Div<f64> for Point {
    type Output = Point;
    fn div(self, by: f64) -> Point {
        Point { x: self.x / by, y: self.y / by, z: self.z / by }
    }
}

/// The numbers `0..scores.len()`, by rising score. Ties keep their order, and the two zeros tie.
pub(crate) fn ranking(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| (scores[a] + 0.0).total_cmp(&(scores[b] + 0.0)));
    order
}

/// Sorts as [`ranking`] does, scoring each item once.
pub(crate) fn sort_by_score<T: Copy>(items: &mut Vec<T>, score: impl Fn(T) -> f64) {
    let scores: Vec<f64> = items.iter().map(|&item| score(item)).collect();
    *items = ranking(&scores).into_iter().map(|index| items[index]).collect();
}

/// The first of the items with the lowest score.
pub(crate) fn least(items: impl IntoIterator<Item = usize>, score: impl Fn(usize) -> f64) -> Option<usize> {
    let scored = items.into_iter().map(|item| (item, score(item)));
    scored.reduce(|best, next| if next.1 < best.1 { next } else { best }).map(|(item, _)| item)
}
