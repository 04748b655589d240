//! Points and boxes of a drawing. Neighbouring sites are about [`UNIT`] apart, and y grows downwards.

use std::fmt;
use std::ops::{Add, Mul, Sub};

pub(super) const UNIT: f64 = 100.0;
pub(super) const ORIGIN: Point = xy(0.0, 0.0);

/// A number as a drawing writes it: to one decimal, and none if it is whole.
#[derive(Clone, Copy)]
pub(super) struct Short(pub f64);

impl fmt::Display for Short {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The cast also makes a number of what is infinite or undefined.
        let tenths = (self.0 * 10.0).round() as i64;
        let (sign, size) = (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
        match size % 10 {
            0 => write!(formatter, "{sign}{}", size / 10),
            last => write!(formatter, "{sign}{}.{last}", size / 10),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(super) const fn xy(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points clockwise of this.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The same direction, with a length of one.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// A quarter turn clockwise.
    pub fn across(self) -> Self {
        xy(-self.y, self.x)
    }

    /// Clockwise about the origin.
    pub fn turned(self, degrees: f64) -> Self {
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        self * cosine + self.across() * sine
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    pub fn mean(points: &[Self]) -> Self {
        points.iter().fold(ORIGIN, |sum, &at| sum + at) * (1.0 / points.len().max(1) as f64)
    }

    pub fn distance_to_segment(self, [from, to]: [Self; 2]) -> f64 {
        let way = to - from;
        let share = (self - from).dot(way) / way.dot(way).max(1e-9);
        self.distance(from.towards(to, share.clamp(0.0, 1.0)))
    }

    pub fn is_inside(self, polygon: &[Self]) -> bool {
        let passes_right = |&[from, to]: &[Self; 2]| {
            (from.y > self.y) != (to.y > self.y) && from.towards(to, (self.y - from.y) / (to.y - from.y)).x > self.x
        };
        sides(polygon).filter(passes_right).count() % 2 == 1
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        xy(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        xy(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        xy(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", Short(self.x), Short(self.y))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    pub min: Point,
    pub max: Point,
}

impl Frame {
    pub fn round(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, |Self { min, max }, at| Self {
            min: xy(min.x.min(at.x), min.y.min(at.y)),
            max: xy(max.x.max(at.x), max.y.max(at.y)),
        })
    }

    pub fn about(centre: Point, size: Point) -> Self {
        Self { min: centre - size * 0.5, max: centre + size * 0.5 }
    }

    pub fn padded(self, by: f64) -> Self {
        Self { min: self.min - xy(by, by), max: self.max + xy(by, by) }
    }

    pub fn with(self, other: Self) -> Self {
        Self::round([self.min, self.max, other.min, other.max])
    }

    pub fn contains(self, at: Point) -> bool {
        (self.min.x..=self.max.x).contains(&at.x) && (self.min.y..=self.max.y).contains(&at.y)
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn longer_side(self) -> f64 {
        self.size().x.max(self.size().y)
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn corners(self) -> [Point; 4] {
        [self.min, xy(self.max.x, self.min.y), self.max, xy(self.min.x, self.max.y)]
    }

    pub fn view_box(self) -> String {
        format!("{} {}", self.min, self.size())
    }
}

pub(super) fn sides(polygon: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

pub(super) fn area(polygon: &[Point]) -> f64 {
    sides(polygon).map(|[from, to]| from.cross(to)).sum::<f64>().abs() / 2.0
}

/// The convex hull, by Andrew's monotone chain.
pub(super) fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut whole = Vec::new();
    for _ in 0..2 {
        let mut half: Vec<Point> = Vec::new();
        for &at in &points {
            while matches!(half[..], [.., before, last] if (last - before).cross(at - last) <= 0.0) {
                half.pop();
            }
            half.push(at);
        }
        whole.extend(half);
        points.reverse();
    }
    whole
}

/// How far each point is from the nearest other that is at least `least` away. It is infinite if there is none.
pub(super) fn gaps(points: &[Point], least: f64) -> Vec<f64> {
    // Sorted along a slant that no board's rows follow, a point's neighbours are soon found on both sides of it.
    let along = |index: usize| points[index].dot(xy(0.936, 0.351));
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
    let mut gaps = vec![f64::INFINITY; points.len()];
    for (rank, &index) in order.iter().enumerate() {
        let (mut earlier, mut later) = (order[..rank].iter().rev(), order[rank + 1..].iter());
        for others in [&mut earlier as &mut dyn Iterator<Item = &usize>, &mut later] {
            for &other in others {
                if (along(other) - along(index)).abs() >= gaps[index] {
                    break;
                }
                let distance = points[index].distance(points[other]);
                if distance >= least {
                    gaps[index] = gaps[index].min(distance);
                }
            }
        }
    }
    gaps
}

/// The points between the ends of an arc of less than half a turn. A positive radius bends it clockwise.
pub(super) fn arc([from, to]: [Point; 2], radius: f64) -> impl Iterator<Item = Point> {
    const DEGREES_EACH: f64 = 6.0;
    let half_chord = from.distance(to) / 2.0;
    let depth = (radius * radius - half_chord * half_chord).max(0.0).sqrt();
    let centre = from.towards(to, 0.5) + (to - from).unit().across() * depth.copysign(radius);
    let sweep = 2.0 * libm::atan2(half_chord, depth).to_degrees();
    let parts = (sweep / DEGREES_EACH).ceil();
    (1..parts as u32).map(move |part| centre + (from - centre).turned(sweep.copysign(radius) * f64::from(part) / parts))
}
