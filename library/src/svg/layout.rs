//! Where each part of a board is drawn.

use std::collections::HashMap;

use ludc_board::{Basis, Board, Direction, SiteType};
use ludc_compiler::equipment::Equipment;

use super::design::Design;
use super::geometry::{Frame, ORIGIN, Point, UNIT, arc, gaps, sides, xy};

/// From the foot of a backgammon point to the foot of the one that faces it.
pub(super) const POINTS_APART: f64 = 10.2 * UNIT;

#[derive(Debug, Default)]
pub(super) struct Layout {
    /// The centre of each site, by its kind.
    places: [Vec<Point>; 3],
    /// How far a piece can reach from there before it meets a border or another piece.
    rooms: [Vec<f64>; 3],
    /// The median room of the sites that the game is played on.
    pub usual_room: f64,
    /// The outline of each cell. That of a cell which is not shown is empty.
    pub cells: Vec<Vec<Point>>,
    /// The line of each edge, from its first end.
    pub edges: Vec<Vec<Point>>,
    /// By edge, whether it has a cell on one side only.
    pub is_outer: Vec<bool>,
    pub frame: Frame,
    /// On a mancala board, the large holes at the ends.
    pub stores: Vec<usize>,
    /// Whether its rows have been moved apart, to make room for numbers.
    pub has_spaced_rows: bool,
    pub is_flipped: bool,
}

impl Layout {
    pub fn of(equipment: &Equipment, design: Design, is_flipped: bool) -> Self {
        let turn = if is_flipped { -1.0 } else { 1.0 };
        let mut layout = Self { is_flipped, ..Self::default() };
        if equipment.hexagons.is_empty() {
            layout.place(&equipment.board, design, turn);
            layout.trace(&equipment.board);
        } else {
            layout.tile(equipment, turn);
        }
        layout.frame = Frame::round(layout.extent());
        layout.rooms = layout.measure_rooms();
        let kind = equipment.board.default_type();
        let mut rooms: Vec<f64> = layout.all(kind).map(|(site, _)| layout.room(kind, site)).collect();
        rooms.sort_by(f64::total_cmp);
        layout.usual_room = rooms.get(rooms.len() / 2).copied().unwrap_or_default();
        layout
    }

    pub fn at(&self, kind: SiteType, site: usize) -> Point {
        self.places(kind)[site]
    }

    pub fn places(&self, kind: SiteType) -> &[Point] {
        &self.places[kind as usize]
    }

    pub fn room(&self, kind: SiteType, site: usize) -> f64 {
        self.rooms[kind as usize][site]
    }

    /// The sites that are shown, each with its centre.
    pub fn all(&self, kind: SiteType) -> impl Iterator<Item = (usize, Point)> {
        let places = self.places(kind).iter().copied().enumerate();
        places.filter(move |&(site, _)| kind != SiteType::Cell || !self.cells[site].is_empty())
    }

    /// Points that span all of the board.
    pub fn extent(&self) -> Vec<Point> {
        self.edges.iter().flatten().chain(self.places(SiteType::Vertex)).copied().collect()
    }

    /// An offset that turns with the board.
    pub fn oriented(&self, offset: Point) -> Point {
        if self.is_flipped { offset * -1.0 } else { offset }
    }

    pub fn half_turn(&self) -> f64 {
        if self.is_flipped { 180.0 } else { 0.0 }
    }

    fn place(&mut self, board: &Board, design: Design, turn: f64) {
        let (kind, apart) = (board.default_type(), distance_between_layers(board, design));
        self.places = std::array::from_fn(|index| {
            let sites = board.sites(SiteType::VALUES[index]);
            (0..sites.len()).map(|site| sites.position(site)).map(|[x, y, z]| xy(x + z * apart, -y) * turn).collect()
        });
        let measured = if kind == SiteType::Edge { SiteType::Vertex } else { kind };
        let sites = board.sites(measured);
        let is_on_ground = |&site: &usize| design != Design::Pyramid || sites.position(site)[2] < 1e-3;
        let ground: Vec<Point> = (0..sites.len()).filter(is_on_ground).map(|site| self.at(measured, site)).collect();
        let scale = UNIT / usual_gap(&ground);
        self.transform(|at| at * scale);

        let height = Frame::round(self.places(kind).iter().copied()).size().y;
        match design {
            Design::Points => self.transform(|at| xy(at.x, at.y * POINTS_APART / height)),
            Design::Pegs => self.transform(|at| xy(at.x * 2.6, at.y)),
            Design::Isometric => self.transform(|at| xy(at.x - at.y, (at.x + at.y) * 0.6)),
            Design::Mancala => self.space_holes(kind),
            _ => {}
        }
    }

    fn transform(&mut self, change: impl Fn(Point) -> Point) {
        self.places.iter_mut().flatten().for_each(|at| *at = change(*at));
    }

    fn space_holes(&mut self, kind: SiteType) {
        let places = self.places(kind).to_vec();
        let frame = Frame::round(places.iter().copied());
        for (end, outwards) in [(frame.min.x, -1.0), (frame.max.x, 1.0)] {
            let at_end: Vec<usize> = (0..places.len()).filter(|&site| (places[site].x - end).abs() < 50.0).collect();
            if let [store] = at_end[..]
                && frame.size().y > 50.0
                && (places[store].y - frame.centre().y).abs() < 10.0
                && frame.size().x > frame.size().y
            {
                self.stores.push(store);
                self.places[kind as usize][store].x += outwards * 25.0;
            }
        }
        let holes = || (0..places.len()).filter(|site| !self.stores.contains(site));
        let is_in_a_row = |site: usize| holes().filter(|&other| (places[other].y - places[site].y).abs() < 1.0).nth(2);
        self.has_spaced_rows = holes().all(|site| is_in_a_row(site).is_some());
        if self.has_spaced_rows && frame.size().y > 1.5 * UNIT {
            self.transform(|at| xy(at.x, at.y * 1.25));
        }
    }

    /// Finds the lines between the vertices.
    fn trace(&mut self, board: &Board) {
        let (vertices, bends) = (self.places(SiteType::Vertex), self.bends(board));
        let leg = |from: usize, to: usize| {
            let bend = bends.get(&[from, to]).map(|&radius| arc([vertices[from], vertices[to]], radius));
            std::iter::once(vertices[from]).chain(bend.into_iter().flatten())
        };
        let outline = |cell: usize| {
            let corners = board.cell_corners(cell);
            corners.iter().zip(corners.iter().cycle().skip(1)).flat_map(|(&from, &to)| leg(from, to)).collect()
        };
        let edges = 0..board.sites(SiteType::Edge).len();
        let line = |[from, to]: [usize; 2]| leg(from, to).chain([vertices[to]]).collect();
        (self.cells, self.edges) = (
            (0..board.sites(SiteType::Cell).len()).map(outline).collect(),
            edges.clone().map(|edge| line(board.edge_ends(edge))).collect(),
        );
        self.is_outer = edges.map(|edge| board.incident(SiteType::Edge, edge, SiteType::Cell).len() == 1).collect();
    }

    /// The radius of each curved edge, by its ends in either order. The rules call a step along one `CW` or `CCW`, and
    /// the next such step tells how much it bends.
    fn bends(&self, board: &Board) -> HashMap<[usize; 2], f64> {
        let (vertices, mut bends) = (board.sites(SiteType::Vertex), HashMap::new());
        if matches!(board.basis(), Some(Basis::Square | Basis::Triangular | Basis::Hexagonal)) {
            return bends;
        }
        for middle in 0..vertices.len() {
            let [before, after] = [Direction::CCW, Direction::CW].map(|way| vertices.steps(middle, way).first());
            let Some((&before, &after)) = before.zip(after) else { continue };
            let [a, b, c] = [before, middle, after].map(|vertex| self.at(SiteType::Vertex, vertex));
            let radius = a.distance(b) * b.distance(c) * c.distance(a) / (2.0 * (b - a).cross(c - b));
            for [from, to] in [[before, middle], [middle, after]].into_iter().filter(|_| radius.is_normal()) {
                bends.extend([([from, to], radius), ([to, from], -radius)]);
            }
        }
        bends
    }

    /// Lays out a rulesheet's hexagons, in place of the grid that names them.
    fn tile(&mut self, equipment: &Equipment, turn: f64) {
        let count = equipment.board.sites(SiteType::Cell).len();
        let mut centres = vec![ORIGIN; count];
        self.cells = vec![Vec::new(); count];
        for &(site, [x, y]) in &equipment.hexagons {
            centres[site] = xy(x, -y) * (UNIT * turn);
            let corner = |sixth: u8| centres[site] + xy(0.0, UNIT / 3_f64.sqrt()).turned(60.0 * f64::from(sixth));
            self.cells[site] = (0..6).map(corner).collect();
            self.edges.push((0..=6).map(corner).collect());
        }
        self.is_outer = vec![true; self.edges.len()];
        self.places[SiteType::Cell as usize] = centres;
    }

    fn measure_rooms(&self) -> [Vec<f64>; 3] {
        let inradius = |(outline, centre): (&Vec<Point>, &Point)| {
            sides(outline).map(|side| centre.distance_to_segment(side)).reduce(f64::min).unwrap_or(0.0)
        };
        let halved = |gaps: Vec<f64>| gaps.into_iter().map(|gap| (gap / 2.0).min(UNIT)).collect();
        [
            self.cells.iter().zip(self.places(SiteType::Cell)).map(inradius).collect(),
            halved(gaps(self.places(SiteType::Vertex), 1.0)),
            halved(gaps(self.places(SiteType::Edge), 0.0)),
        ]
    }
}

/// A few crowded sites may overlap, or they would make all the others tiny.
fn usual_gap(places: &[Point]) -> f64 {
    let mut gaps = gaps(places, 1e-4);
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 8).copied().filter(|gap| gap.is_finite()).unwrap_or(1.0)
}

/// Layers that would hide one another are drawn side by side. This is how far a unit of height moves one.
fn distance_between_layers(board: &Board, design: Design) -> f64 {
    let vertices = board.sites(SiteType::Vertex);
    let positions = || (0..vertices.len()).map(|vertex| vertices.position(vertex));
    let lowest = positions().map(|[_, _, z]| z).filter(|&z| z > 1e-3).reduce(f64::min);
    let width = Frame::round(positions().map(|[x, y, _]| xy(x, y))).size().x;
    lowest.filter(|_| design != Design::Pyramid).map_or(0.0, |lowest| (width + 1.5) / lowest)
}
