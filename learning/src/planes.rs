//! What a player sees of a position, as planes of numbers over a grid.
//!
//! The program [surveys](crate::survey) the position into one array of integers, and this spreads that out: each layer
//! of pieces becomes a plane for each kind of piece, and each single number a whole plane.

use ludc_board::{SiteType, Sites};
use ludc_compiler::Rules;
use ludc_compiler::observe::kinds_in_use;
use ludc_ir::{Fault, Program, Var};
use ludc_runtime::Machine;

use crate::survey::Survey;
use crate::{Error, within_limit};

/// A grid that would be emptier than this is given up for a single row.
const MOST_CELLS_A_SITE: usize = 4;

/// Where each site lies in a plane. The board comes first, and then rows for the hands and for other kinds of site.
#[derive(Debug)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// Each site with its cell, which counts along the rows.
    pub sites: Vec<(SiteType, usize, usize)>,
}

/// The columns, and the cell of each site.
fn board_cells(sites: &Sites) -> (usize, Vec<usize>) {
    let all = || 0..sites.len();
    let extent = |along: fn(&Sites, usize) -> usize| all().map(|site| along(sites, site) + 1).max().unwrap_or(1);
    let (rows, columns) = (extent(Sites::row), extent(Sites::column));
    let cells: Vec<_> = all().map(|site| sites.row(site) * columns + sites.column(site)).collect();
    let are_apart = std::collections::BTreeSet::from_iter(&cells).len() == cells.len();
    match are_apart && rows * columns <= MOST_CELLS_A_SITE * sites.len() {
        true => (columns, cells),
        false => (sites.len().max(1), all().collect()),
    }
}

impl Grid {
    fn of(rules: &Rules) -> Self {
        let (equipment, usual) = (&rules.equipment, rules.equipment.board.default_type());
        let (columns, cells) = board_cells(equipment.board.sites(usual));
        let below_board = cells.iter().max().map_or(0, |last| (last + 1).next_multiple_of(columns));
        let hands = equipment.containers[1..].iter().filter(|container| container.dice.is_empty());
        let others = kinds_in_use(usual, rules.features.kinds).filter(|&kind| kind != usual);
        let off_board = (hands.flat_map(|hand| hand.range()).map(|site| (usual, site)))
            .chain(others.flat_map(|kind| (0..equipment.board.sites(kind).len()).map(move |site| (kind, site))));
        let on_board = cells.into_iter().enumerate().map(|(site, cell)| (usual, site, cell));
        let sites: Vec<_> =
            on_board.chain(off_board.zip(below_board..).map(|((kind, site), cell)| (kind, site, cell))).collect();
        Self { rows: sites.iter().map(|site| site.2 / columns + 1).max().unwrap_or(1), columns, sites }
    }

    pub fn cells(&self) -> usize {
        self.rows * self.columns
    }
}

#[derive(Debug)]
pub struct Planes {
    pub grid: Grid,
    pub names: Vec<String>,
    port: Var,
    /// What stands for each kind of piece in the survey.
    pieces: Vec<i32>,
    /// The lengths of the survey's parts: the layers of pieces, the planes of numbers, and the single numbers.
    parts: [usize; 3],
}

impl Planes {
    /// Adds the entry that surveys a position to `program`.
    pub(crate) fn new(rules: &Rules, levels: usize, program: &mut Program) -> Result<Self, Error> {
        let grid = Grid::of(rules);
        let survey = Survey::new(rules, &grid, levels, program);
        within_limit(survey.planes().saturating_mul(grid.cells()), "numbers in an observation")?;
        let (names, pieces, parts) = (survey.names(), survey.pieces(), survey.parts());
        Ok(Self { port: survey.add_entry(), grid, names, pieces, parts })
    }

    /// Planes, rows and columns.
    pub fn shape(&self) -> [usize; 3] {
        [self.names.len(), self.grid.rows, self.grid.columns]
    }

    pub fn size(&self) -> usize {
        self.names.len() * self.grid.cells()
    }

    pub(crate) fn draw(&self, machine: &mut Machine, viewer: usize, out: &mut [f32]) -> Result<(), Fault> {
        let (layers, rest) = machine.survey(viewer, self.port)?.split_at(self.parts[0]);
        let (numbers, singles) = rest.split_at(self.parts[1]);
        let (of_pieces, out) = out.split_at_mut(self.pieces.len() * layers.len());
        for (planes, &piece) in of_pieces.chunks_exact_mut(layers.len()).zip(&self.pieces) {
            planes.iter_mut().zip(layers).for_each(|(cell, &found)| *cell = if found == piece { 1.0 } else { 0.0 });
        }
        let (of_numbers, of_singles) = out.split_at_mut(numbers.len());
        of_numbers.iter_mut().zip(numbers).for_each(|(cell, &number)| *cell = number as f32);
        of_singles
            .chunks_exact_mut(self.grid.cells())
            .zip(singles)
            .for_each(|(plane, &number)| plane.fill(number as f32));
        Ok(())
    }
}
