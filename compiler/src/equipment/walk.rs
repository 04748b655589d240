//! Walks over the board, which give the leaps of a knight and the shapes of large pieces.

use ludc_board::{Direction, Relation, SiteType};
use ludc_ir::SiteSet;

use super::{Equipment, StepType};

impl Equipment {
    /// The sites met on a walk, the first included, unless it leaves the board.
    pub fn walk(&self, kind: SiteType, from: usize, mut heading: Direction, steps: &[StepType]) -> Option<Vec<usize>> {
        let sites = self.board.sites(kind);
        let headings = sites.supported_directions(Relation::Orthogonal);
        let turned = |heading: Direction, turn: fn(Direction) -> Direction| {
            let round = std::iter::successors(Some(turn(heading)), |&heading| Some(turn(heading)));
            round.take(Direction::COMPASS.len()).find(|heading| headings.contains(heading))
        };
        let mut path = vec![from];
        for step in steps {
            match step {
                StepType::F => path.push(*sites.steps(*path.last()?, heading).last()?),
                StepType::L => heading = turned(heading, Direction::left)?,
                StepType::R => heading = turned(heading, Direction::right)?,
            }
        }
        Some(path)
    }

    /// How many states a large piece has: four for each of its walks.
    pub fn orientations(&self, piece: usize) -> usize {
        self.pieces[piece].walks.len() * 4
    }

    /// The cells that a large piece covers from a cell, in order, given its state. None if it does not fit.
    pub fn cells_covered(&self, piece: usize, state: usize, cell: usize) -> Vec<usize> {
        let headings = self.board.sites(SiteType::Cell).supported_directions(Relation::Orthogonal);
        let Some(&heading) = state.checked_rem(headings.len()).and_then(|turn| headings.get(turn)) else {
            return Vec::new();
        };
        let steps = self.pieces[piece].walks.get(state / headings.len()).map_or(&[][..], Vec::as_slice);
        let mut seen = SiteSet::default();
        let is_new = |&cell: &usize| !seen.contains(cell as i64) && (seen.insert(cell), true).1;
        self.walk(SiteType::Cell, cell, heading, steps).into_iter().flatten().filter(is_new).collect()
    }
}
