//! Facts read off a finished graph: its border, its regions, its colouring and its coordinates.
//!
//! Ludii finds these by rules of thumb that work on any graph. Games are written against what those rules give, odd
//! cases included, so the thresholds here are Ludii's.

mod border;
mod coordinates;
mod phases;
mod regions;

pub(crate) use border::{Border, perimeters};
pub(crate) use coordinates::Coordinates;
pub(crate) use phases::phases;
pub use regions::Region;
pub(crate) use regions::region;

use std::f64::consts::TAU;

use crate::Direction;
use crate::geometry::Point;

/// The nearest of the eight main headings, where the four slanting ones take all but a sixteenth of each quarter.
fn rough_heading(from: Point, to: Point) -> Direction {
    use Direction::*;
    let angle = from.angle_to(to);
    let angle = if angle < 0.0 { angle + TAU } else { angle };
    let sixteenth = ((angle + TAU / 32.0) / (TAU / 16.0)) as usize % 16;
    if sixteenth.is_multiple_of(4) { [E, N, W, S][sixteenth / 4] } else { [NE, NW, SW, SE][sixteenth / 4] }
}
