//! What a player sees of a position, as planes of numbers over a grid.
//!
//! The program [surveys](crate::survey) the position into one array of integers, and this spreads that out: each layer
//! of pieces becomes a plane for each kind of piece, and each single number a whole plane.

use std::sync::Arc;

use ludc_board::{SiteType, Sites};
use ludc_compiler::Rules;
use ludc_compiler::observe::kinds_in_use;
use ludc_ir::{Fault, Program};
use ludc_runtime::{Backend, Executable, Machine, Port};

use crate::arrangement::{Arrangement, Drawn};
use crate::bits::NIBBLES;
use crate::survey::Survey;
use crate::viewpoint::Viewpoint;
use crate::{Choices, Error, within_limit};

/// A grid that would be emptier than this is given up for a single row.
const MOST_CELLS_A_SITE: usize = 4;

/// Where each site lies in a plane. The board comes first, and then rows for the hands and for other kinds of site.
#[derive(Debug)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// Each site with its cell, which counts along the rows.
    pub sites: Vec<(SiteType, usize, usize)>,
    /// Whether each site's number is its cell.
    is_in_order: bool,
    /// By site of the board's own kind.
    cell_of: Vec<u32>,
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
        let is_in_order = sites.iter().all(|&(_, site, cell)| site == cell);
        let mut cell_of = vec![0; equipment.total_sites];
        sites.iter().filter(|site| site.0 == usual).for_each(|&(_, site, cell)| cell_of[site] = cell as u32);
        Self {
            is_in_order,
            cell_of,
            rows: sites.iter().map(|site| site.2 / columns + 1).max().unwrap_or(1),
            columns,
            sites,
        }
    }

    pub fn cells(&self) -> usize {
        self.rows * self.columns
    }

    /// The image of each cell, given that of each site of the board's own kind.
    pub(crate) fn images(&self, of_sites: &[usize]) -> Vec<usize> {
        let mut images: Vec<usize> = (0..self.cells()).collect();
        for (site, &image) in of_sites.iter().enumerate().filter(|(site, image)| site != *image) {
            images[self.cell_of[site] as usize] = self.cell_of[image] as usize;
        }
        images
    }

    /// Writes one at each of a set of sites, and zero elsewhere.
    fn spread(&self, set: &[u64], plane: &mut [f32]) {
        let has = |site: usize| set.get(site / 64).map_or(0, |word| word >> (site % 64));
        if self.is_in_order {
            let (fours, rest) = plane.as_chunks_mut::<4>();
            let done = 4 * fours.len();
            for (fours, mut word) in fours.chunks_mut(16).zip(set.iter().copied().chain(std::iter::repeat(0))) {
                for four in fours {
                    (*four, word) = (NIBBLES[word as usize & 15], word >> 4);
                }
            }
            rest.iter_mut().zip(done..).for_each(|(cell, site)| *cell = (has(site) & 1) as f32);
        } else {
            plane.fill(0.0);
            for (cells, mut word) in self.cell_of.chunks(64).zip(set.iter().copied()) {
                while word != 0 {
                    plane[cells[word.trailing_zeros() as usize] as usize] = 1.0;
                    word &= word - 1;
                }
            }
        }
    }
}

#[derive(Debug)]
pub struct Planes {
    pub grid: Grid,
    pub names: Vec<String>,
    /// Where the survey is found in the memory of a machine.
    ports: [Port; 2],
    /// What stands for each kind of piece in the survey.
    pieces: Vec<i32>,
    /// The lengths of the survey's parts: the layers of pieces, the planes of numbers, and the single numbers.
    parts: [usize; 3],
    /// How many planes are drawn, before any are rearranged.
    drawn: usize,
    /// How many times the grid's rows come: once, or once for each level of the stacks.
    tiers: usize,
    /// By viewer, from 0. There is none if they are shown what was drawn.
    arrangements: Vec<Option<Arrangement>>,
}

impl Planes {
    /// Also gives what runs `program`, with an entry added that surveys a position.
    pub(crate) fn new(
        rules: &Rules,
        choices: &Choices,
        viewpoints: &[Viewpoint],
        mut program: Program,
    ) -> Result<(Self, Arc<Executable>), Error> {
        let grid = Grid::of(rules);
        let survey = Survey::new(rules, &grid, choices.levels, &mut program);
        within_limit(survey.planes().saturating_mul(grid.cells()), "numbers in an observation")?;
        let (names, pieces, parts, ports) = (survey.names(), survey.pieces(), survey.parts(), survey.add_entry());
        let executable =
            Executable::new(&program, Backend::fastest()).map_err(|why| Error::Refused(why.to_string()))?;
        let levels = if rules.features.stacks { choices.levels } else { 0 };
        let drawn = Drawn { grid: &grid, names: &names, pieces: &pieces, levels, singles: parts[2] };
        let (names, order, tiers): (Vec<_>, Vec<_>, _) = if choices.stacks_as_rows && levels > 0 {
            let planes = names.len() - pieces.len() * (levels - 1);
            within_limit(planes.saturating_mul(levels * grid.cells()), "numbers in an observation")?;
            let (names, sources): (_, Vec<_>) = drawn.stacked().into_iter().unzip();
            (names, sources.concat(), levels)
        } else {
            (names.clone(), (0..names.len()).collect(), 1)
        };
        let arrangement =
            |viewpoint| Some(drawn.arrangement(viewpoint, &order)).filter(|it| !it.changes_nothing(drawn.names.len()));
        let (arrangements, drawn) = (viewpoints.iter().map(arrangement).collect(), drawn.names.len());
        let ports = ports.map(|port| executable.port(port));
        Ok((Self { ports, grid, names, pieces, parts, drawn, tiers, arrangements }, executable))
    }

    /// Planes, rows and columns.
    pub fn shape(&self) -> [usize; 3] {
        [self.names.len(), self.tiers * self.grid.rows, self.grid.columns]
    }

    pub fn size(&self) -> usize {
        self.names.len() * self.cells()
    }

    /// Of one plane.
    pub(crate) fn cells(&self) -> usize {
        self.tiers * self.grid.cells()
    }

    /// [`Grid::images`], for every tier.
    pub(crate) fn images(&self, of_sites: &[usize]) -> Vec<usize> {
        let (images, each) = (self.grid.images(of_sites), self.grid.cells());
        (0..self.cells()).map(|cell| cell - cell % each + images[cell % each]).collect()
    }

    /// `drawn` is room to work in.
    #[inline]
    pub(crate) fn draw(
        &self,
        machine: &mut Machine,
        drawn: &mut Vec<f32>,
        viewer: usize,
        out: &mut [f32],
    ) -> Result<(), Fault> {
        let Some(arrangement) = &self.arrangements[viewer - 1] else { return self.draw_plainly(machine, viewer, out) };
        drawn.resize(self.drawn * self.grid.cells(), 0.0);
        self.draw_plainly(machine, viewer, drawn)?;
        arrangement.apply(drawn, self.grid.cells(), out);
        Ok(())
    }

    fn draw_plainly(&self, machine: &mut Machine, viewer: usize, out: &mut [f32]) -> Result<(), Fault> {
        let (numbers, sets) = machine.survey(viewer, &self.ports)?;
        let (layers, rest) = numbers.split_at(self.parts[0]);
        let (numbers, singles) = rest.split_at(self.parts[1]);
        let (each, mut out) = (layers.len().max(self.grid.cells()), out);
        // An array of sets ends with a spare one.
        let set_words = if sets.is_empty() { 0 } else { sets.len() / (self.pieces.len() + 1) };
        for (at, &piece) in self.pieces.iter().enumerate() {
            let planes = out.split_off_mut(..each).expect("there is room for each plane");
            match set_words {
                0 => planes.iter_mut().zip(layers).for_each(|(cell, &found)| *cell = u8::from(found == piece).into()),
                _ => self.grid.spread(&sets[at * set_words..][..set_words], planes),
            }
        }
        let (of_numbers, mut of_singles) = out.split_at_mut(numbers.len());
        of_numbers.iter_mut().zip(numbers).for_each(|(cell, &number)| *cell = number as f32);
        for &number in &singles[..self.parts[2]] {
            of_singles.split_off_mut(..self.grid.cells()).expect("there is room for each plane").fill(number as f32);
        }
        Ok(())
    }
}
