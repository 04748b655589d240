//! What kind of game is this? A vector of numbers, for selecting games and for filling an archive.
//!
//! Most of it is read off seeded random games, so a rule that never comes into play does not count. The vector is a
//! stored format: a concept may be added at its end, but none may move or change its meaning. The manual defines each.

mod endings;
mod moves;
mod sample;

use ludc_board::{Basis, Relation, SiteType};
use serde::ser::{Serialize, Serializer};

use crate::{Error, Game};

pub const VERSION: u32 = 1;

macro_rules! concepts {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Concept {
            $($variant,)*
        }

        /// In the order of the vector.
        pub const NAMES: &[&str] = &[$($name),*];
    };
}

concepts! {
    Players "players" Teams "teams" Simultaneous "simultaneous" Puzzle "puzzle" Match "match"
    ChanceAtStart "chance_at_start" ChanceInPlay "chance_in_play" Dice "dice" Secrets "secrets"
    Sites "sites" Neighbours "neighbours" OnCells "board_cells" OnVertices "board_vertices" OnEdges "board_edges"
    Square "board_square" Hexagonal "board_hexagonal" Triangular "board_triangular" Track "board_track"
    PieceKinds "piece_kinds" Hands "hands" Stacks "stacks" Piles "piles" Scores "scores"
    Place "move_place" Step "move_step" Slide "move_slide" Hop "move_hop" Leap "move_leap" Race "move_track"
    Sow "move_sow" Take "move_take" Promote "move_promote" Rotate "move_rotate" Pass "move_pass" Swap "move_swap"
    Bet "move_bet" Vote "move_vote" Again "move_again"
    Capture "capture" ByReplacing "capture_replace" ByHopping "capture_hop" Elsewhere "capture_other"
    Convert "capture_convert"
    GoalLine "goal_line" GoalConnection "goal_connection" GoalNoMoves "goal_no_moves" GoalMaterial "goal_material"
    GoalCheckmate "goal_checkmate" GoalReach "goal_reach" GoalFill "goal_fill" GoalScore "goal_score"
    EndLine "end_line" EndConnection "end_connection" EndNoMoves "end_no_moves" EndMaterial "end_material"
    EndCheckmate "end_checkmate" EndReach "end_reach" EndFill "end_fill" EndScore "end_score"
    Draws "draws" Unfinished "unfinished" Length "length" Branching "branching"
}

/// One number for each of [`NAMES`]. In JSON it is an object, in that order.
#[derive(Clone, Debug, PartialEq)]
pub struct Concepts([f64; NAMES.len()]);

impl Concepts {
    /// They are worked out once for a game.
    pub fn of(game: &Game) -> Result<&Self, Error> {
        if let Some(known) = game.concepts.get() {
            return Ok(known);
        }
        let mut concepts = Self([0.0; NAMES.len()]);
        concepts.note_equipment(game);
        sample::play(game, &mut concepts)?;
        Ok(game.concepts.get_or_init(|| concepts))
    }

    pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> {
        NAMES.iter().copied().zip(self.0)
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("concepts are plain data")
    }

    fn has(&self, concept: Concept) -> bool {
        self.0[concept as usize] != 0.0
    }

    fn set(&mut self, concept: Concept, value: f64) {
        self.0[concept as usize] = (value * 1e3).round() / 1e3;
    }

    /// A concept that has held once stays.
    fn note(&mut self, concept: Concept, holds: bool) {
        if holds {
            self.set(concept, 1.0);
        }
    }

    fn note_equipment(&mut self, game: &Game) {
        let whole = &game.lowered.rules;
        let first = whole.of_subgame(Some(0));
        let (features, board) = (&first.features, &first.equipment.board);
        let sites = board.sites(board.default_type());
        let neighbours: usize = (0..sites.len()).map(|site| sites.neighbours(site, Relation::Orthogonal).len()).sum();
        self.set(Concept::Players, game.players() as f64);
        self.set(Concept::Sites, sites.len() as f64);
        self.set(Concept::Neighbours, neighbours as f64 / sites.len().max(1) as f64);
        let flags = [
            (Concept::Teams, features.teams),
            (Concept::Simultaneous, features.simultaneous),
            (Concept::Puzzle, features.puzzle),
            (Concept::Match, !whole.subgames.is_empty()),
            (Concept::OnCells, board.default_type() == SiteType::Cell),
            (Concept::OnVertices, board.default_type() == SiteType::Vertex),
            (Concept::OnEdges, board.default_type() == SiteType::Edge),
            (Concept::Square, board.made_from() == Some(Basis::Square)),
            (Concept::Hexagonal, board.made_from() == Some(Basis::Hexagonal)),
            (Concept::Triangular, board.made_from() == Some(Basis::Triangular)),
            (Concept::Track, !first.equipment.tracks.is_empty()),
        ];
        flags.into_iter().for_each(|(concept, holds)| self.note(concept, holds));
    }
}

impl Serialize for Concepts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.named())
    }
}
