//! Where each site is drawn. Neighbouring sites are about [`UNIT`] apart, and y grows downwards.

use ludc_board::SiteType;
use ludc_compiler::equipment::{ContainerKind, Equipment};

pub(super) const UNIT: f64 = 100.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

impl std::fmt::Display for Point {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.1} {:.1}", self.x, self.y)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub min: Point,
    pub max: Point,
}

impl Frame {
    pub fn round(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, |Self { min, max }, at| Self {
            min: Point { x: min.x.min(at.x), y: min.y.min(at.y) },
            max: Point { x: max.x.max(at.x), y: max.y.max(at.y) },
        })
    }

    pub fn padded(self, by: f64) -> Self {
        Self {
            min: Point { x: self.min.x - by, y: self.min.y - by },
            max: Point { x: self.max.x + by, y: self.max.y + by },
        }
    }

    pub fn contains(self, at: Point) -> bool {
        (self.min.x..=self.max.x).contains(&at.x) && (self.min.y..=self.max.y).contains(&at.y)
    }

    pub fn size(self) -> [f64; 2] {
        [self.max.x - self.min.x, self.max.y - self.min.y]
    }

    pub fn view_box(self) -> String {
        format!("{} {:.1} {:.1}", self.min, self.size()[0], self.size()[1])
    }
}

pub(super) struct Layout<'a> {
    pub equipment: &'a Equipment,
    scale: f64,
    /// How much more the height is scaled than the width.
    pub stretch: f64,
    /// The part of the board that is shown.
    pub frame: Frame,
}

impl<'a> Layout<'a> {
    pub fn of(equipment: &'a Equipment) -> Self {
        const MOST_MEASURED: usize = 200;
        let sites = equipment.board.sites(equipment.board.default_type());
        let gap = |site: usize| {
            let here = sites.position(site);
            let others = (0..sites.len()).map(|other| sites.position(other));
            let distances = others.map(|at| (0..3).map(|axis| (at[axis] - here[axis]).powi(2)).sum::<f64>().sqrt());
            distances.filter(|&distance| distance > 1e-6).fold(f64::INFINITY, f64::min)
        };
        let mut gaps: Vec<f64> = (0..sites.len()).step_by(sites.len() / MOST_MEASURED + 1).map(gap).collect();
        gaps.sort_by(f64::total_cmp);
        // A few crowded sites may overlap, or they would make all the others tiny.
        let gap = gaps.get(gaps.len() / 8).copied().filter(|gap| gap.is_finite()).unwrap_or(1.0);
        let mut layout = Self { equipment, scale: UNIT / gap, stretch: 1.0, frame: Frame::round([]) };
        let margin = if sites.kind() == SiteType::Cell { 0.15 } else { 0.65 };
        layout.frame = Frame::round(layout.all(SiteType::Vertex).map(|(_, at)| at)).padded(margin * UNIT);
        layout
    }

    pub fn kind(&self) -> SiteType {
        self.equipment.board.default_type()
    }

    pub fn on_board(&self, kind: SiteType, site: usize) -> Point {
        let [x, y, _] = self.equipment.board.sites(kind).position(site);
        Point { x: x * self.scale, y: -y * self.scale * self.stretch }
    }

    pub fn all(&self, kind: SiteType) -> impl Iterator<Item = (usize, Point)> {
        (0..self.equipment.board.sites(kind).len()).map(move |site| (site, self.on_board(kind, site)))
    }

    /// The outline of a cell, or the line of an edge, as path data.
    pub fn outline(&self, kind: SiteType, site: usize) -> String {
        let board = &self.equipment.board;
        let (corners, end) =
            if kind == SiteType::Cell { (board.cell_corners(site), "Z") } else { (&board.edge_ends(site)[..], "") };
        let corners: Vec<_> =
            corners.iter().map(|&corner| self.on_board(SiteType::Vertex, corner).to_string()).collect();
        format!("M{}{end}", corners.join("L"))
    }

    /// The sites of the hands and then of the dice, in rows below the board, each with its container.
    pub fn tray(&self) -> Vec<(usize, usize, Point)> {
        let width = self.frame.size()[0].max(6.0 * UNIT);
        let (mut x, mut y, mut places) = (0.0, self.frame.max.y + 0.8 * UNIT, Vec::new());
        for (index, container) in self.equipment.containers.iter().enumerate().skip(1) {
            let sites = if container.kind == ContainerKind::Dice { container.dice.len() } else { container.sites };
            for offset in 0..sites {
                let needed = if offset == 0 { sites as f64 } else { 1.0 } * UNIT;
                if x > 0.0 && x + needed > width {
                    (x, y) = (0.0, y + 1.25 * UNIT);
                }
                places.push((index, container.first_site + offset, Point { x: self.frame.min.x + x + UNIT / 2.0, y }));
                x += UNIT;
            }
            x += 0.4 * UNIT;
        }
        places
    }
}
