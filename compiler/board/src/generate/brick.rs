//! Boards of bricks, two units by one. A brick has a vertex halfway along each long side, so it has six neighbours.

use super::lattice::{Tile, block};
use crate::error::{Result, side};
use crate::geometry::xy;
use crate::{Basis, Graph};

named_enum! {
    /// The outlines that a board of bricks can have.
    pub enum BrickShape { Square, Rectangle, Diamond, Prism, Spiral, Limping }
}

// The corners of each kind of brick, clockwise, as a row and a column.
const LYING: &[Tile] = &[(0, 0), (1, 0), (1, 1), (1, 2), (0, 2), (0, 1)];
const STANDING: &[Tile] = &[(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)];
const HALF: &[Tile] = &[(0, 0), (1, 0), (1, 1), (0, 1)];

/// A wall of bricks. `trim` halves those that stick out to the left and right.
pub fn brick(shape: BrickShape, size: i32, other_size: Option<i32>, trim: bool) -> Result<Graph> {
    let (a, b) = (side(size)?, side(other_size.unwrap_or(size))?);
    let mut wall = Graph::default();
    match shape {
        BrickShape::Spiral => wind(&mut wall, a)?,
        BrickShape::Square | BrickShape::Rectangle | BrickShape::Limping => {
            let width = 2 * if shape == BrickShape::Limping { a + 1 } else { b } + 1;
            let bricks = block(a, width).filter(|(row, column)| (row + column) % 2 == 0);
            lay_courses(&mut wall, bricks, trim.then_some(width))?;
        }
        // Ludii cuts a prism down to the diamond of its first size.
        BrickShape::Diamond | BrickShape::Prism => {
            let rows = if shape == BrickShape::Prism { 2 * a + 2 * b } else { 2 * a };
            let bricks = block(rows, 2 * a).filter(|&(row, column)| {
                (row + column) % 2 == 1
                    && (a - 1..3 * a - 1).contains(&(row + column))
                    && (-a..a).contains(&(column - row))
            });
            lay_courses(&mut wall, bricks, trim.then_some(2 * a))?;
        }
    }
    Ok(wall.drawn_on(Basis::Brick).sorted())
}

fn lay_courses(wall: &mut Graph, mut bricks: impl Iterator<Item = Tile>, trim_to: Option<i32>) -> Result<()> {
    bricks.try_for_each(|(row, column)| match trim_to {
        Some(_) if column == 0 => lay(wall, HALF, row, 1),
        Some(width) if column == width - 1 => lay(wall, HALF, row, column),
        _ => lay(wall, LYING, row, column),
    })
}

/// Rings of bricks around a half brick.
fn wind(wall: &mut Graph, rings: i32) -> Result<()> {
    let centre = rings - 1;
    lay(wall, HALF, centre, centre)?;
    for ring in 1..rings {
        let (low, high) = (centre - ring, centre + ring);
        for along in (low..high).step_by(2) {
            lay(wall, STANDING, along + 1, low)?;
            lay(wall, LYING, high, along + 1)?;
            lay(wall, STANDING, along, high)?;
            lay(wall, LYING, low, along)?;
        }
    }
    Ok(())
}

fn lay(wall: &mut Graph, brick: &[Tile], row: i32, column: i32) -> Result<()> {
    let corners = brick.iter().map(|(up, right)| wall.ensure_vertex(xy((column + right).into(), (row + up).into())));
    let corners = corners.collect::<Result<Vec<_>>>()?;
    wall.enclose(&corners)
}
