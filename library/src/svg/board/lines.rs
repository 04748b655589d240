//! Boards of lines and points.

use ludc_board::{Relation, SiteType};
use maud::Markup;

use super::decorations::{self, Pen};
use super::mancala::hole;
use crate::svg::art::Figure;
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, Point, UNIT, xy};
use crate::svg::item::Item;
use crate::svg::setting::Setting;
use crate::svg::shapes::{block, dots, filled, layers, line, moved, polygon, rimmed_block, stretched, stroked};

const VERTEX: SiteType = SiteType::Vertex;

pub(super) fn draw(setting: &Setting) -> Markup {
    let Setting { layout, palette, .. } = *setting;
    let tints = decorations::site_colours(setting, SiteType::Cell);
    let tints = layers(tints.into_iter().map(|(cell, colour)| filled(&polygon(&layout.cells[cell]), colour)));
    let marks = match setting.design {
        Design::Go => [edges(setting, 3.0), star_points(setting)],
        Design::Xiangqi | Design::Janggi => [edges(setting, 3.5), palaces_and_river(setting)],
        Design::Holes | Design::Pyramid => [Markup::default(), holes(setting)],
        Design::Spiral => [coil(setting), holes(setting)],
        Design::Paper => [edges(setting, 3.0), points(setting, 9.0)],
        Design::Futoshiki => {
            let square =
                |(_, at)| rimmed_block(Frame::about(at, xy(66.0, 66.0)), 6.0, Colour::WHITE, palette.lines, 2.5);
            [Markup::default(), layers(layout.all(setting.kind()).map(square))]
        }
        _ => [edges(setting, 4.5), points(setting, 10.0)],
    };
    layers([tints, relations(setting), layers(marks)])
}

/// The item that says how to show some edges, such as the `Outer` ones that are `Orthogonal`.
fn item_for<'a>(setting: &Setting<'a>, part: &str, relation: &str, joins_cells: bool) -> Option<&'a Item> {
    let covers = |item: &Item, wanted: &str, all: &[&str]| item.has(wanted) || !all.iter().any(|word| item.has(word));
    setting.style.all("show edges").find(|item| {
        covers(item, part, &["Inner", "Outer", "Interlayer"])
            && covers(item, relation, &["Orthogonal", "Diagonal", "OffDiagonal"])
            && item.flag("connection") == joins_cells
    })
}

/// The board's own edges, which are `width` wide unless the game says otherwise.
pub(super) fn edges(setting: &Setting, width: f64) -> Markup {
    let Setting { layout, style, design, palette, .. } = *setting;
    let redrawn = decorations::redrawn_edges(setting);
    let is_for_drawing_on = design == Design::Paper || setting.kind() == SiteType::Edge;
    layers([(false, "Inner", palette.lines), (true, "Outer", palette.outer_lines)].map(|(is_outer, part, colour)| {
        let chosen =
            (0..layout.edges.len()).filter(|&edge| layout.is_outer[edge] == is_outer && !redrawn.contains(&edge));
        let path: String = chosen.map(|edge| line(&layout.edges[edge])).collect();
        let width = width * style.thickness(&format!("{part}Edges"));
        let usual = Pen { colour: colour.faded(if is_for_drawing_on { 0.2 } else { 1.0 }), width, dashes: None };
        // Cells keep their borders, whatever is said of the lines of a graph.
        let item = item_for(setting, part, "Orthogonal", false).filter(|_| !design.fills_cells());
        item.map_or(usual, |item| Pen::of(item, colour, width)).draw(&path)
    }))
}

/// Lines that are no edges, where the game asks for them: diagonals, and those from one cell to the next.
fn relations(setting: &Setting) -> Markup {
    const ALL: [(SiteType, Relation); 3] =
        [(VERTEX, Relation::Diagonal), (SiteType::Cell, Relation::Orthogonal), (SiteType::Cell, Relation::Diagonal)];
    layers(ALL.into_iter().filter_map(|(kind, relation)| {
        let item = item_for(setting, "Inner", relation.name(), kind == SiteType::Cell);
        let item = item.filter(|item| kind == SiteType::Cell || item.has("Diagonal"))?;
        let pen = Some(Pen::of(item, setting.palette.lines, 3.5)).filter(|pen| pen.colour.shows())?;
        let (sites, places) = (setting.equipment.board.sites(kind), setting.layout.places(kind));
        let pairs = setting.layout.all(kind).flat_map(|(site, at)| {
            sites
                .neighbours(site, relation)
                .iter()
                .filter(move |&&other| other > site)
                .map(move |&other| [at, places[other]])
        });
        Some(pen.draw(&pairs.map(|ends| line(&ends)).collect::<String>()))
    }))
}

fn points(setting: &Setting, radius: f64) -> Markup {
    let Setting { layout, style, palette, .. } = *setting;
    let given = decorations::site_colours(setting, VERTEX);
    let usual = if palette.lines.shows() { palette.lines } else { palette.symbols };
    let colour = style.of_board("InnerVertices").or(style.of_board("OuterVertices")).unwrap_or(usual);
    let shows_homes = setting.kind() == VERTEX && setting.shows_homes();
    let special = layout.all(VERTEX).filter_map(|(vertex, at)| {
        let home = setting.home_of(vertex).filter(|_| shows_homes).map(|owner| style.of_player(owner));
        let colour = given.get(&vertex).copied().or(home)?;
        Some(layers([dots([at], 19.0, usual), dots([at], 16.0, colour)]))
    });
    let radius = radius * style.thickness("InnerVertices").min(3.0);
    layers([dots(layout.places(VERTEX).iter().copied(), radius, colour), layers(special)])
}

/// The handicap points of a square grid, and any point that no line reaches.
fn star_points(setting: &Setting) -> Markup {
    let (layout, vertices) = (setting.layout, setting.equipment.board.sites(VERTEX));
    let (rows, columns) = (vertices.rows().len(), vertices.columns().len());
    let inset = if rows.min(columns) >= 12 { 3 } else { 2 };
    let is_inset = |index: usize, count: usize| index == inset || index + inset + 1 == count;
    let is_middle = |index: usize, count: usize| 2 * index + 1 == count;
    let is_star = |vertex: usize| {
        let both = [(vertices.row(vertex), rows), (vertices.column(vertex), columns)];
        let insets = both.iter().filter(|&&(index, count)| is_inset(index, count)).count();
        let middles = both.iter().filter(|&&(index, count)| is_middle(index, count)).count();
        middles == 2 || insets == 2 || (insets + middles == 2 && rows.min(columns) > 15)
    };
    let is_grid = rows * columns == vertices.len() && rows.min(columns) >= 7;
    let is_lone = |vertex: usize| setting.equipment.board.incident(VERTEX, vertex, SiteType::Edge).is_empty();
    let stars = layout.all(VERTEX).filter(|&(vertex, _)| (is_grid && is_star(vertex)) || is_lone(vertex));
    dots(stars.map(|(_, at)| at), 10.0, setting.palette.lines)
}

fn palaces_and_river(setting: &Setting) -> Markup {
    let (frame, palette) = (setting.layout.frame, setting.palette);
    let centre = frame.centre();
    let diagonals = [frame.min.y + UNIT, frame.max.y - UNIT].map(|y| {
        let [a, b, c, d] = Frame::round([xy(centre.x, y)]).padded(UNIT).corners();
        line(&[a, c]) + &line(&[b, d])
    });
    let has_river =
        setting.design == Design::Xiangqi && setting.equipment.board.sites(VERTEX).rows().len().is_multiple_of(2);
    let water = palette.ground.mixed(Colour::hex(0x6fb1d6), 0.55);
    let river = Figure::named("water").filter(|_| has_river).map(|waves| {
        let waves = stretched(xy(1.6, 0.7), waves.draw(Colour::CLEAR, water.darker(0.25), Colour::CLEAR, 3.0));
        let ripples = [-0.25, 0.25].map(|share| moved(centre + xy(frame.size().x * share, 0.0), waves.clone()));
        layers([block(Frame::about(centre, xy(frame.size().x, UNIT)).padded(-1.8), 0.0, water), layers(ripples)])
    });
    let border = polygon(&frame.padded(10.0).corners());
    layers([
        stroked(&diagonals.concat(), palette.lines, 3.5),
        river.unwrap_or_default(),
        stroked(&border, palette.lines, 6.0),
    ])
}

/// A pyramid has them only in its lowest layer.
fn holes(setting: &Setting) -> Markup {
    let (vertices, is_pyramid) = (setting.equipment.board.sites(VERTEX), setting.design == Design::Pyramid);
    let lowest = setting.layout.all(VERTEX).filter(|&(vertex, _)| !is_pyramid || vertices.position(vertex)[2] < 1e-3);
    let centres: Vec<Point> = lowest.map(|(_, at)| at).collect();
    let (radius, ground) = match setting.design {
        Design::Spiral => (30.0, setting.palette.ground.lighter(0.45)),
        _ => (33.0, setting.palette.ground),
    };
    hole(&centres.iter().map(|at| format!("M{at}h.1")).collect::<String>(), radius, ground)
}

/// The band along which a spiral's sites lie, which ends in a head.
fn coil(setting: &Setting) -> Markup {
    let Setting { layout, palette, .. } = *setting;
    let path: String = layout.edges.iter().map(|edge| line(edge)).collect();
    layers([(0.0, palette.lines), (5.0, palette.ground.lighter(0.45))].map(|(inset, colour)| {
        layers([stroked(&path, colour, 2.0 * (52.0 - inset)), dots([layout.at(VERTEX, 0)], 72.0 - inset, colour)])
    }))
}
