//! Why a board cannot be built, and the limits that keep building quick.

use crate::SiteType;

/// The most vertices that a graph may have: enough for a square of 99 by 99 cells.
pub const MAX_VERTICES: usize = 10_000;
/// The most edges that a graph may have.
pub const MAX_EDGES: usize = 30_000;
/// The most edges that may meet at one vertex.
pub const MAX_DEGREE: usize = 128;
/// The most pairs of edges that may share a vertex. Each pair is a step for a game that is played on edges.
pub const MAX_EDGE_PAIRS: usize = 150_000;
/// The largest number of rows, rings, sides and the like.
pub const MAX_DIMENSION: i32 = 1_000;
/// How far from the origin a point may lie, along each axis.
pub const MAX_COORDINATE: f64 = 100_000.0;

/// A fault in a board's description, worded for the game's author.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BoardError {
    #[error("{what} must be between {least} and {MAX_DIMENSION}, but is {value}")]
    Dimension { what: &'static str, least: i32, value: i32 },
    #[error("the board is too large: it may have at most {limit} {what}")]
    TooLarge { what: &'static str, limit: usize },
    #[error("every coordinate must be a number between -{MAX_COORDINATE} and {MAX_COORDINATE}")]
    Coordinate,
    #[error("{0} is not the number of a site: sites are numbered from 0")]
    NegativeSite(i32),
    #[error("the board has no {}, so there is nowhere to play", .0.plural())]
    NoSites(SiteType),
    #[error("{0}")]
    Invalid(&'static str),
}

pub(crate) type Result<T> = std::result::Result<T, BoardError>;

/// Checks a size before any loop runs over it.
pub(crate) fn dimension(what: &'static str, least: i32, value: i32) -> Result<i32> {
    if (least..=MAX_DIMENSION).contains(&value) { Ok(value) } else { Err(BoardError::Dimension { what, least, value }) }
}

/// Checks the most common size, the length of a side.
pub(crate) fn side(value: i32) -> Result<i32> {
    dimension("the size of a board", 1, value)
}

pub(crate) fn at_most(limit: usize, what: &'static str, count: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(BoardError::TooLarge { what, limit }) }
}

pub(crate) fn site_number(number: i32) -> Result<usize> {
    usize::try_from(number).map_err(|_| BoardError::NegativeSite(number))
}
