//! Which kind of board to draw. The game's `(board Style …)` decides, where its sites can be drawn that way; otherwise
//! its equipment does.

use std::collections::BTreeSet;

use ludc_board::{Board, SiteType};
use ludc_compiler::Rules;

use super::style::Style;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Design {
    Cells,
    Chess,
    Shogi,
    Tafl,
    /// Each player's sides have their colour.
    Connection,
    Snakes,
    /// Cells in square boxes, as in Sudoku.
    Boxes,
    Kakuro,
    Isometric,
    /// No board: only the cells near the pieces are shown.
    Table,

    Lines,
    /// Dots to be joined.
    Paper,
    Go,
    Xiangqi,
    Janggi,
    Futoshiki,
    Holes,
    Pyramid,
    Spiral,

    Mancala,
    /// Two rows of points, which face each other.
    Points,
    /// One row of slots, which fill upwards.
    Rack,
    /// One row of pegs, for discs of many sizes.
    Pegs,
    /// One row of heaps, and no board.
    Heaps,
    /// No board, but a mat for the pieces to lie on.
    Mat,
}

impl Design {
    pub fn of(rules: &Rules, style: &Style) -> Self {
        let (equipment, name) = (&rules.equipment, style.board());
        let sites = equipment.board.sites(equipment.board.default_type());
        let heights = (0..sites.len()).map(|site| (sites.position(site)[1] * 100.0).round() as i64);
        let rows = heights.collect::<BTreeSet<_>>().len();
        let (on_cells, on_vertices) = (sites.kind() == SiteType::Cell, sites.kind() == SiteType::Vertex);
        let has_cells = !equipment.board.sites(SiteType::Cell).is_empty();
        let has_sized_counters = style.all("piece scale").len() > 1
            && equipment.pieces[1..].iter().all(|piece| ["Counter", "Disc"].contains(&piece.base_name.as_str()));
        match name.as_str() {
            _ if equipment.boardless => Self::Table,
            _ if style.says("no board") && rows == 1 && rules.features.counts => Self::Heaps,
            _ if style.says("no board") => Self::Mat,
            "backgammon" | "table" if rows == 2 => Self::Points,
            "connect4" if rows == 1 => Self::Rack,
            "mancala" if on_cells || on_vertices => Self::Mancala,
            "" if on_vertices && rules.features.sows => Self::Mancala,
            "" if rows == 1 && rules.features.stacks && has_sized_counters => Self::Pegs,

            "chess" if has_cells => Self::Chess,
            "shogi" if has_cells => Self::Shogi,
            "tafl" if has_cells => Self::Tafl,
            "connectivegoal" if on_cells => Self::Connection,
            "snakesandladders" if on_cells => Self::Snakes,
            "sudoku" | "ultimatetictactoe" if on_cells => Self::Boxes,
            "kakuro" if on_cells => Self::Kakuro,
            "isometric" if has_cells => Self::Isometric,
            "board" if has_cells => Self::Cells,

            "graph" | "surakarta" => Self::Lines,
            "penandpaper" | "hashi" => Self::Paper,
            "go" if on_vertices => Self::Go,
            "xiangqi" if on_vertices => Self::Xiangqi,
            "janggi" if on_vertices => Self::Janggi,
            "futoshiki" => Self::Futoshiki,
            "lasca" | "houndsandjackals" | "backgammon" | "table" if on_vertices => Self::Holes,
            "shibumi" if on_vertices => Self::Pyramid,
            "spiral" if on_vertices => Self::Spiral,
            "" if on_vertices && has_slopes(&equipment.board) => Self::Pyramid,
            _ if on_cells => Self::Cells,
            _ if rules.features.puzzle => Self::Paper,
            _ => Self::Lines,
        }
    }

    /// Whether the board is made of filled cells, and not of marks on a plate.
    pub fn fills_cells(self) -> bool {
        use Design::{Boxes, Cells, Chess, Connection, Isometric, Kakuro, Shogi, Snakes, Tafl};
        matches!(self, Cells | Chess | Shogi | Tafl | Connection | Snakes | Boxes | Kakuro | Isometric)
    }

    /// Whether a site's pieces stand one beyond another.
    pub fn has_columns(self) -> bool {
        matches!(self, Self::Points | Self::Rack | Self::Pegs | Self::Heaps)
    }
}

/// Whether an edge climbs at a slant, as from a ball to one that rests on it.
fn has_slopes(board: &Board) -> bool {
    let vertices = board.sites(SiteType::Vertex);
    (0..board.sites(SiteType::Edge).len()).any(|edge| {
        let [from, to] = board.edge_ends(edge).map(|end| vertices.position(end));
        let differs = |axis: usize| (from[axis] - to[axis]).abs() > 1e-3;
        differs(2) && (differs(0) || differs(1))
    })
}
