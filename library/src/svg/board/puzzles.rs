//! A puzzle's boxes and clues.

use std::collections::BTreeSet;

use ludc_board::SiteType;
use ludc_compiler::equipment::{Contents, Region, StaticRegion};
use maud::Markup;

use super::cells::boxes;
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, Point, UNIT, xy};
use crate::svg::setting::Setting;
use crate::svg::shapes::{circle, dashed, layers, line, moved, rimmed, rimmed_block, stroked, text};

const CELL: SiteType = SiteType::Cell;
const MOST_CLUES: usize = 4_096;
const SLATE: Colour = Colour::hex(0x39404d);

/// A hint whose sites are all on the board.
struct Clue {
    kind: SiteType,
    sites: Vec<usize>,
    places: Vec<Point>,
    value: String,
}

fn all(setting: &Setting) -> Vec<Clue> {
    let clues = setting.equipment.hints.iter().take(MOST_CLUES).filter_map(|hint| {
        let sites: Vec<usize> = hint.sites.iter().map(|&site| site as usize).collect();
        let places = sites.iter().map(|&site| setting.layout.places(hint.kind).get(site).copied());
        let places = places.collect::<Option<Vec<_>>>().filter(|places| !places.is_empty())?;
        Some(Clue { kind: hint.kind, sites, places, value: hint.value.to_string() })
    });
    clues.collect()
}

/// What lies under the numbers that are filled in.
pub(super) fn draw(setting: &Setting) -> Markup {
    let is_boxes =
        |region: &Region| matches!(&region.contents, Contents::Static(all) if all.contains(&StaticRegion::SubGrids));
    let has_boxes = setting.design == Design::Boxes || setting.equipment.regions.iter().any(is_boxes);
    let clues = all(setting);
    let groups = clues.iter().filter(|clue| clue.sites.len() > 1);
    let groups = match setting.design {
        Design::Kakuro => sums(setting, &clues),
        Design::Futoshiki => layers(groups.map(inequality)),
        _ if setting.design == Design::Boxes => {
            layers(clues.iter().filter(|it| it.kind == CELL).map(|it| cage(setting, it)))
        }
        _ => layers(groups.filter(|clue| clue.kind == CELL).map(|clue| cage(setting, clue))),
    };
    let boxes = has_boxes.then(|| stroked(&boxes(setting), setting.palette.symbols, 7.0));
    layers([boxes.unwrap_or_default(), groups])
}

/// The clues of single sites, which no piece may cover.
pub(super) fn clues(setting: &Setting) -> Markup {
    let ground = setting.palette.ground;
    let has_own = matches!(setting.design, Design::Kakuro | Design::Boxes);
    layers(all(setting).into_iter().filter(|clue| clue.sites.len() == 1 && !has_own).map(|clue| {
        let island =
            (clue.kind == SiteType::Vertex).then(|| moved(clue.places[0], circle(32.0, ground, ground.ink(), 3.5)));
        layers([island.unwrap_or_default(), rimmed(text(clue.places[0], &clue.value, 44.0, ground.ink()), ground)])
    }))
}

/// A dashed line just inside some cells, with their sum in the first corner.
fn cage(setting: &Setting, clue: &Clue) -> Markup {
    const INSET: f64 = 8.0;
    let (layout, board) = (setting.layout, &setting.equipment.board);
    let members: BTreeSet<usize> = clue.sites.iter().copied().collect();
    let mut path = String::new();
    for &cell in &members {
        for edge in board.incident(CELL, cell, SiteType::Edge) {
            let is_wall =
                board.incident(SiteType::Edge, edge, CELL).iter().filter(|it| members.contains(it)).count() == 1;
            let centre = layout.at(CELL, cell);
            let inset = layout.edges[edge].iter().map(|&end| end + (centre - end).unit() * (INSET * 1.4));
            path.extend(is_wall.then(|| line(&inset.collect::<Vec<_>>())));
        }
    }
    let first = clue.places.iter().min_by(|a, b| (a.y + a.x / 1e3).total_cmp(&(b.y + b.x / 1e3)));
    let sum =
        first.map(|&at| rimmed(text(at + xy(-26.0, -32.0), &clue.value, 24.0, Colour::INK), setting.palette.ground));
    layers([dashed(&path, SLATE, 2.0, Some(xy(6.0, 6.0))), sum.unwrap_or_default()])
}

/// A sign whose point is towards the lesser of two sites.
fn inequality(clue: &Clue) -> Markup {
    let (middle, way) = (clue.places[0].towards(clue.places[1], 0.5), (clue.places[1] - clue.places[0]).unit());
    let arm = |side: f64| middle + way * 7.0 + way.across() * side;
    stroked(&line(&[arm(-11.0), middle - way * 7.0, arm(11.0)]), Colour::INK, 4.5)
}

/// The block before a run of cells, and the corner of it where the run's sum goes.
fn heading(clue: &Clue) -> (Point, Point) {
    let run = Frame::round(clue.places.iter().copied());
    if run.size().y > run.size().x {
        (run.min - xy(0.0, UNIT), xy(-20.0, 24.0))
    } else {
        (run.min - xy(UNIT, 0.0), xy(21.0, -21.0))
    }
}

/// The corners of the blocks for sums, some of which lie outside the board.
pub(super) fn extent(setting: &Setting) -> Vec<Point> {
    let clues = if setting.design == Design::Kakuro { all(setting) } else { Vec::new() };
    clues.iter().flat_map(|clue| Frame::about(heading(clue).0, xy(UNIT, UNIT)).corners()).collect()
}

fn sums(setting: &Setting, clues: &[Clue]) -> Markup {
    let used: BTreeSet<usize> = clues.iter().flat_map(|clue| clue.sites.iter().copied()).collect();
    let unused = setting.layout.all(CELL).filter(|(cell, _)| !used.contains(cell)).map(|(_, at)| at);
    let blocks = unused.chain(clues.iter().map(|clue| heading(clue).0));
    let blocks =
        blocks.map(|at| rimmed_block(Frame::about(at, xy(UNIT, UNIT)), 0.0, SLATE, setting.palette.lines, 2.5));
    let sums = clues.iter().map(|clue| {
        let (at, corner) = heading(clue);
        let diagonal = stroked(&line(&[at - xy(49.0, 49.0), at + xy(49.0, 49.0)]), setting.palette.lines, 2.5);
        layers([diagonal, text(at + corner, &clue.value, 31.0, Colour::PAPER)])
    });
    layers(blocks.chain(sums))
}
