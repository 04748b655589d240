//! Board geometry: graphs, the sites on them, and the ways from one site to another.
//!
//! This crate is internal to ludc, and its interface may change in any release.
//!
//! A function of [`generate`] makes a [`Graph`], the graph's methods reshape it, and [`Board::new`] freezes it.
//! [`Sites`] then answers questions about its cells, its vertices or its edges.
//!
//! Callers may count on three things:
//! - Sites are numbered, labelled and listed as in Ludii, because games name them by number. Ludii settles ties by
//!   floating-point noise, so the order of arithmetic here matters, and all trigonometry is of a kind that gives
//!   the same bits on every platform.
//! - A board that is malformed or too large (see [`MAX_VERTICES`]) is a [`BoardError`], never a panic or a hang.
//! - Each fact is worked out when it is first asked for, so a game pays only for what it uses.
//!
//! ```
//! use ludc_board::{Board, Direction, SiteType, generate};
//!
//! let board = Board::new(generate::rectangle(8, 8, None, SiteType::Cell)?, SiteType::Cell)?;
//! let cells = board.sites(SiteType::Cell);
//! let f6 = cells.find("F6").unwrap();
//! assert_eq!(cells.radials(f6, Direction::NE), [[45, 54, 63]]);
//! # Ok::<(), ludc_board::BoardError>(())
//! ```

#[macro_use]
mod names;

mod board;
mod direction;
mod error;
pub mod generate;
mod geometry;
mod graph;
mod measure;
mod operators;
mod point_index;
mod polygon;
mod radials;
mod sites;
mod steps;
mod symmetry;
mod trig;

pub use board::Board;
pub use direction::{Direction, Relation, RelativeDirection};
pub use error::{BoardError, MAX_COORDINATE, MAX_DEGREE, MAX_DIMENSION, MAX_EDGE_PAIRS, MAX_EDGES, MAX_VERTICES};
pub use generate::{BoardlessTiling, BrickShape, Diagonals, LatticeShape, SquareShape, Store, Tiling};
pub use graph::{Basis, Graph, SiteType};
pub use measure::Region;
pub use operators::{Addition, Removal, VertexRef};
pub use polygon::{Outline, Polygon};
pub use radials::Line;
pub use sites::Sites;

/// A place as a game description gives it: x, y and z, in single precision.
pub type Position = [f32; 3];
