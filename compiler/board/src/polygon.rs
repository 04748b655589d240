//! Polygons, which give boards their outlines and pick out parts of them.

use std::f64::consts::TAU;

use crate::error::{Result, at_most, dimension};
use crate::geometry::{Point, turns_right, xy};
use crate::{BoardError, MAX_DIMENSION};

/// A closed path through some corners.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    pub(crate) corners: Vec<Point>,
}

/// The border of a board of any shape.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    Polygon(Polygon),
    /// The lengths of the sides, clockwise.
    Sides(Vec<i32>),
}

impl Polygon {
    /// The polygon through `corners`, then through `rotations - 1` copies of them spread evenly about the origin.
    /// A negative number of rotations runs clockwise.
    pub fn new(corners: &[[f32; 2]], rotations: i32) -> Result<Polygon> {
        let copies = dimension("the number of rotations", -MAX_DIMENSION, rotations)?.unsigned_abs().max(1) as usize;
        at_most(MAX_DIMENSION as usize, "corners in a polygon", corners.len() * copies)?;
        let mut first: Vec<Point> = corners.iter().map(|&[x, y]| xy(x.into(), y.into())).collect();
        if rotations < 0 {
            first.reverse();
        }
        let mut all = first.clone();
        let mut angle = 0.0;
        for _ in 1..copies {
            angle += TAU / f64::from(rotations);
            all.extend(first.iter().map(|corner| corner.rotated(angle)));
        }
        Polygon::through(all)
    }

    pub(crate) fn through(corners: Vec<Point>) -> Result<Polygon> {
        at_most(MAX_DIMENSION as usize, "corners in a polygon", corners.len())?;
        Ok(Polygon { corners: corners.into_iter().map(Point::checked).collect::<Result<_>>()? })
    }

    pub(crate) fn contains(&self, point: Point) -> bool {
        point.is_inside(&self.corners)
    }

    /// The polygon pushed out a little, so that points on its border are inside.
    /// As in Ludii, one that runs anticlockwise shrinks instead.
    pub(crate) fn inflated(&self) -> Polygon {
        let count = self.corners.len();
        let pushed = |index: usize| {
            let [before, corner, after] = [count - 1, 0, 1].map(|offset| self.corners[(index + offset) % count]);
            let amount = if turns_right(before, corner, after) { 0.1 } else { -0.1 };
            corner + ((corner - before).unit_3d() * amount + (corner - after).unit_3d() * amount) * 0.5
        };
        Polygon { corners: (0..count).map(pushed).collect() }
    }
}

impl Outline {
    /// The inflated border. `walk` turns lengths of sides into corners.
    pub(crate) fn polygon(&self, walk: impl FnOnce(&[i32]) -> Vec<Point>) -> Result<Polygon> {
        match self {
            Outline::Polygon(polygon) => Ok(polygon.inflated()),
            Outline::Sides(sides) if sides.is_empty() => Err(BoardError::Invalid("the list of sides is empty")),
            Outline::Sides(sides) => {
                at_most(MAX_DIMENSION as usize, "sides", sides.len())?;
                for &length in sides {
                    dimension("the length of a side", -MAX_DIMENSION, length)?;
                }
                Ok(Polygon::through(walk(sides))?.inflated())
            }
        }
    }
}

/// The corners of a walk with right angles. A negative side turns the other way, and is walked backwards.
pub(crate) fn square_walk(sides: &[i32], headings: [Point; 4]) -> Vec<Point> {
    let mut corners = vec![Point::default()];
    let mut heading = 3;
    for &length in sides {
        heading = (heading + if length < 0 { 3 } else { 1 }) % 4;
        corners.push(corners[corners.len() - 1] + headings[heading] * length.into());
    }
    corners
}

/// The corners of a walk over a lattice with six headings, whose tiles `place` positions by row and column.
///
/// Sides count tiles, and repeat until there are five. As in Ludii, a negative side only turns back.
pub(crate) fn hexagonal_walk(sides: &[i32], place: fn(f64, f64) -> Point) -> Vec<Point> {
    const HEADINGS: [(i32, i32); 6] = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
    let mut corners = vec![place(0.0, 0.0)];
    let (mut row, mut column, mut heading) = (0, 0, 1);
    for &tiles in sides.iter().cycle().take(sides.len().max(5)) {
        let length = if tiles < 0 { tiles + 1 } else { tiles - 1 };
        heading = (heading + if length < 0 { 5 } else { 1 }) % 6;
        if length > 0 {
            row += length * HEADINGS[heading].0;
            column += length * HEADINGS[heading].1;
            corners.push(place(row.into(), column.into()));
        }
    }
    corners
}
