//! The graphs that boards start from.
//!
//! Sizes count the sites that the game is played on. So some generators take that kind of site, `played_on`:
//! eight rows of cells need nine rows of vertices.

mod brick;
mod celtic;
mod concentric;
mod figures;
mod hex;
mod lattice;
mod quadhex;
mod special;
mod square;
mod tiling;
mod tri;

pub use brick::{BrickShape, brick};
pub use celtic::{celtic, celtic_custom};
pub use concentric::{Joins, concentric_circles, concentric_polygons, target};
pub use figures::{graph, regular, repeat, spiral, wedge};
pub use hex::{hex, hex_custom};
pub use lattice::LatticeShape;
pub use quadhex::quadhex;
pub use special::{BoardlessTiling, Store, boardless, mancala, surakarta_tracks};
pub use square::{Diagonals, SquareShape, rectangle, square, square_custom};
pub use tiling::{Tiling, tiling, tiling_custom};
pub use tri::{tri, tri_custom};

use crate::SiteType;

/// How many more rows of vertices there are than rows of sites.
fn fencepost(played_on: SiteType) -> i32 {
    i32::from(played_on == SiteType::Cell)
}
