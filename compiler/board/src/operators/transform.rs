//! Operators that move a graph or renumber it, and leave its connections alone.

use crate::error::Result;
use crate::geometry::{Bounds, Point, polar};
use crate::{Graph, Position, SiteType};

impl Graph {
    /// Moves the graph by `offset`.
    pub fn shift(self, offset: Position) -> Result<Graph> {
        self.moved(|at| at + offset.into())
    }

    /// Stretches the graph from the origin, by a factor for each axis.
    pub fn scale(self, factors: [f32; 3]) -> Result<Graph> {
        let by = Point::from(factors);
        self.moved(|at| Point { x: at.x * by.x, y: at.y * by.y, z: at.z * by.z })
    }

    /// Turns the graph anticlockwise about the middle of its bounding box. Sites keep their numbers.
    pub fn rotate(self, degrees: f32) -> Result<Graph> {
        let centre = self.bounds().centre();
        let Point { x: cos, y: sin, .. } = polar(1.0, f64::from(degrees).to_radians());
        self.moved(|at| {
            let arm = at - centre;
            Point { x: centre.x + arm.x * cos - arm.y * sin, y: centre.y + arm.y * cos + arm.x * sin, z: at.z }
        })
    }

    /// Slants the graph to the right, by `amount` for each unit above its lowest point.
    pub fn skew(self, amount: f32) -> Result<Graph> {
        let bottom = self.bounds().min.y;
        self.moved(|at| Point { x: at.x + (at.y - bottom) * f64::from(amount), ..at })
    }

    /// Numbers sites from the bottom row up and from left to right: those of `kinds`, or all if it is empty.
    pub fn renumber(mut self, kinds: &[SiteType]) -> Result<Graph> {
        let kinds = if kinds.is_empty() { SiteType::VALUES } else { kinds };
        kinds.iter().for_each(|&kind| self.sort(kind));
        Ok(self)
    }

    fn bounds(&self) -> Bounds {
        Bounds::of(self.vertices.iter().map(|vertex| vertex.at))
    }
}
