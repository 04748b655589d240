//! Letters and numbers on the rim of a board whose sites lie in regular rows and columns.

use std::collections::BTreeMap;

use ludc_board::SiteType;
use maud::Markup;

use super::Rename;
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Point, xy};
use crate::svg::setting::Setting;
use crate::svg::shapes::{fitted_text, layers};

pub(super) struct Coordinates {
    labels: Vec<(Point, String)>,
    /// That of the letters. A larger board is shown smaller, so it has larger ones.
    size: f64,
    /// How far beyond the board's lines its pieces or its coloured sides reach.
    overhang: f64,
    /// Whether they lie along a rectangle, and not each beside its own row.
    pub are_on_frame: bool,
}

/// The rows or the columns.
struct Bands {
    /// The sites of each, by its number.
    members: BTreeMap<usize, Vec<usize>>,
    /// From one site of a band to the next, towards the end where its label is best put.
    step: Point,
    part_of_name: fn(&str) -> &str,
}

pub(super) fn letters_of(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit())
}

fn digits_of(name: &str) -> &str {
    &name[letters_of(name).len()..]
}

impl Coordinates {
    pub fn of(setting: &Setting, rename: Rename) -> Option<Self> {
        use Design::{Futoshiki, Kakuro, Mancala, Mat, Pyramid, Snakes, Spiral};
        let (kind, layout) = (setting.kind(), setting.layout);
        // The sites of a track are known by their order, and loops leave no room.
        let has_none = matches!(setting.design, Futoshiki | Kakuro | Mancala | Mat | Pyramid | Snakes | Spiral)
            || !setting.equipment.tracks.is_empty();
        if has_none || kind == SiteType::Edge {
            return None;
        }
        let [columns, rows] = bands(setting)?;
        let is_upright = columns.step.x.abs() < 1.0 && rows.step.y.abs() < 1.0;
        let is_within_cells = kind == SiteType::Cell;
        let mut coordinates = Self {
            labels: Vec::new(),
            size: (layout.frame.longer_side() / 34.0).clamp(18.0, 42.0),
            overhang: match setting.design {
                Design::Connection => 18.0,
                design if is_within_cells && design.fills_cells() => 0.0,
                _ => 42.0,
            },
            are_on_frame: is_upright && !(is_within_cells && setting.design.fills_cells()),
        };
        let mut choices = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].into_iter().map(|[down, left]| {
            [
                coordinates.labels_of(setting, &columns, down, rename),
                coordinates.labels_of(setting, &rows, left, rename),
            ]
            .concat()
        });
        coordinates.labels = choices.find(|labels| coordinates.have_room(setting, labels))?;
        Some(coordinates)
    }

    /// `end` is 1 for the usual end of each band, and -1 for the other.
    fn labels_of(&self, setting: &Setting, bands: &Bands, end: f64, rename: Rename) -> Vec<(Point, String)> {
        let (kind, layout, way) = (setting.kind(), setting.layout, bands.step.unit() * end);
        let farthest = |points: &mut dyn Iterator<Item = Point>| points.map(|at| at.dot(way)).fold(f64::MIN, f64::max);
        let label = |sites: &Vec<usize>| {
            let first = layout.at(kind, sites[0]);
            let border = if self.are_on_frame {
                farthest(&mut layout.frame.corners().into_iter())
            } else {
                let half_cell = if kind == SiteType::Cell { bands.step.length() / 2.0 } else { 0.0 };
                farthest(&mut sites.iter().map(|&site| layout.at(kind, site))) + half_cell
            };
            let usual = setting.equipment.board.sites(kind).label(sites[0]);
            let name = rename.map_or_else(|| usual.to_owned(), |rename| rename(usual));
            let distance = border - first.dot(way) + self.overhang + self.size * 0.78;
            (first + way * distance, (bands.part_of_name)(&name).to_owned())
        };
        bands.members.values().map(label).collect()
    }

    fn have_room(&self, setting: &Setting, labels: &[(Point, String)]) -> bool {
        labels.iter().enumerate().all(|(index, &(at, _))| {
            labels[..index].iter().all(|other| other.0.distance(at) > self.size)
                && setting.layout.all(setting.kind()).all(|(_, site)| site.distance(at) > 50.0)
        })
    }

    /// How far the rim must reach beyond the board's lines.
    pub fn margin(&self) -> f64 {
        self.overhang + self.size * 1.55
    }

    pub fn draw(&self, rim: Colour) -> Markup {
        let ink = rim.mixed(rim.ink(), 0.72);
        layers(self.labels.iter().map(|(at, name)| fitted_text(*at, name, self.size, self.size * 1.4, ink)))
    }
}

/// The columns and the rows, if each site is just where its column and its row put it.
fn bands(setting: &Setting) -> Option<[Bands; 2]> {
    let (kind, layout) = (setting.kind(), setting.layout);
    let sites = setting.equipment.board.sites(kind);
    let (mut columns, mut rows) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (site, _) in layout.all(kind) {
        columns.entry(sites.column(site)).or_default().push(site);
        rows.entry(sites.row(site)).or_default().push(site);
    }
    let index = |site: usize| xy(sites.column(site) as f64, sites.row(site) as f64);
    let step_within = |bands: &BTreeMap<usize, Vec<usize>>| {
        let longest = bands.values().max_by_key(|band| band.len())?;
        let (first, last) = (*longest.first()?, *longest.last()?);
        let apart = index(last) - index(first);
        (apart.x + apart.y != 0.0)
            .then(|| (layout.at(kind, last) - layout.at(kind, first)) * (1.0 / (apart.x + apart.y)))
    };
    let (up, along) = (step_within(&columns)?, step_within(&rows)?);
    let origin_for = |(site, at): (usize, Point)| at - along * index(site).x - up * index(site).y;
    let origin = origin_for(layout.all(kind).next()?);
    let is_regular = layout.all(kind).all(|site| origin_for(site).distance(origin) < 4.0)
        && layout.all(kind).count() * 3 >= rows.len() * columns.len();
    let towards = |step: Point, end: Point| if step.dot(end) < 0.0 { step * -1.0 } else { step };
    is_regular.then(|| {
        [
            Bands { members: columns, step: towards(up, xy(0.01, 1.0)), part_of_name: letters_of },
            Bands { members: rows, step: towards(along, xy(-1.0, 0.01)), part_of_name: digits_of },
        ]
    })
}
