//! What every search is asked, and what it answers.

use ludc_runtime::{Move, Position};

/// The longest line that a search reports.
pub(crate) const LONGEST_LINE: usize = 12;

/// The position that a move is wanted in.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub position: &'a Position,
    pub mover: usize,
    /// The mover's legal moves. There is at least one.
    pub legal: &'a [Move],
    /// How many moves led here. It tells a player which of the positions that it has seen belong to this game.
    pub ply: usize,
    /// A search with an evaluation may choose a move that looks worse than the best by up to so many logits. With none it
    /// would play the same game every time.
    pub whim: f32,
}

/// What one thread thinks of each legal move, the higher the better, and how deep it looked.
pub(crate) struct Verdict {
    pub support: Vec<f64>,
    pub depth: usize,
}

/// What a search makes of one move.
#[derive(Clone, Debug, Default)]
pub struct Appraisal {
    /// What the mover can expect after it, from 0 for a loss to 1 for a win, unless the search never came to it.
    pub worth: Option<f32>,
    /// The moves that are expected to follow. With chance or secrets there are none.
    pub line: Vec<Move>,
}
