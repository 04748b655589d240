//! Rearranges the planes as they were drawn: for the viewer's point of view, and to lay stacks out as rows.

use crate::planes::Grid;
use crate::viewpoint::Viewpoint;

/// What the planes as they were drawn hold.
pub(crate) struct Drawn<'a> {
    pub grid: &'a Grid,
    pub names: &'a [String],
    /// What stands for each kind of piece. They come first, each with a plane for the top and one for each level.
    pub pieces: &'a [i32],
    pub levels: usize,
    /// So many planes at the end each hold one number.
    pub singles: usize,
}

/// Where one viewer's planes come from.
#[derive(Debug)]
pub(crate) struct Arrangement {
    /// For each stretch of the size of a drawn plane, that plane.
    planes: Vec<usize>,
    /// For each cell, the drawn cell. It is empty if they are the same.
    cells: Vec<u32>,
    first_single: usize,
    /// A drawn plane, and two numbers that change places in it.
    flipped: Option<(usize, [f32; 2])>,
}

impl Drawn<'_> {
    /// With stacks as rows: each plane's name, and the drawn plane that fills it at each level.
    pub fn stacked(&self) -> Vec<(String, Vec<usize>)> {
        let (each, same) = (1 + self.levels, |plane| vec![plane; self.levels]);
        let tops = (0..self.pieces.len()).map(|piece| piece * each);
        let by_level = tops.clone().map(|top| (self.names[top].clone(), (top + 1..top + each).collect()));
        let on_top = tops.map(|top| (format!("{} on top", self.names[top]), same(top)));
        let others = (self.pieces.len() * each..self.names.len()).map(|plane| (self.names[plane].clone(), same(plane)));
        by_level.chain(on_top).chain(others).collect()
    }

    /// `order` has the drawn plane of each stretch, for a viewer who sees the game as it is.
    pub fn arrangement(&self, viewpoint: &Viewpoint, order: &[usize]) -> Arrangement {
        let mut sources: Vec<usize> = (0..self.names.len()).collect();
        (0..self.names.len()).for_each(|plane| sources[self.shown_as(viewpoint, plane).unwrap_or(plane)] = plane);
        let mut cells = vec![0; if viewpoint.moves_sites() { self.grid.cells() } else { 0 }];
        if viewpoint.moves_sites() {
            (0..).zip(self.grid.images(&viewpoint.sites)).for_each(|(cell, image)| cells[image] = cell);
        }
        let state = self.names.iter().rposition(|name| name == "state");
        Arrangement {
            planes: order.iter().map(|&plane| sources[plane]).collect(),
            cells,
            first_single: self.names.len() - self.singles,
            flipped: state.zip(viewpoint.flipped.map(|(first, second)| [first as f32, second as f32])),
        }
    }

    /// The plane in which a viewer is shown another, if that belongs to a player.
    fn shown_as(&self, viewpoint: &Viewpoint, plane: usize) -> Option<usize> {
        let each = 1 + self.levels;
        let Some(&piece) = self.pieces.get(plane / each) else {
            let (what, player) = self.names[plane].rsplit_once(" of P")?;
            let name = format!("{what} of P{}", viewpoint.player(player.parse().ok()?));
            return self.names.iter().rposition(|other| *other == name);
        };
        // After the kinds of piece come the hidden pieces of each owner.
        let (piece, kinds) = (piece as usize, viewpoint.pieces.len());
        let shown = viewpoint.pieces.get(piece).copied().unwrap_or_else(|| kinds + viewpoint.player(piece - kinds));
        Some(self.pieces.iter().position(|&other| other as usize == shown)? * each + plane % each)
    }
}

impl Arrangement {
    /// Whether the planes, of which there are so many, stay as they were drawn.
    pub fn changes_nothing(&self, planes: usize) -> bool {
        self.cells.is_empty() && self.flipped.is_none() && self.planes.iter().copied().eq(0..planes)
    }

    pub fn apply(&self, drawn: &mut [f32], cells: usize, out: &mut [f32]) {
        if let Some((plane, [first, second])) = self.flipped {
            let exchanged = |state: f32| {
                if state == first {
                    second
                } else if state == second {
                    first
                } else {
                    state
                }
            };
            drawn[plane * cells..][..cells].iter_mut().for_each(|state| *state = exchanged(*state));
        }
        for (stretch, &plane) in out.chunks_exact_mut(cells).zip(&self.planes) {
            let source = &drawn[plane * cells..][..cells];
            if self.cells.is_empty() || plane >= self.first_single {
                stretch.copy_from_slice(source);
            } else {
                stretch.iter_mut().zip(&self.cells).for_each(|(cell, &from)| *cell = source[from as usize]);
            }
        }
    }
}
