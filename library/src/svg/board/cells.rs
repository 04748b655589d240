//! Boards of filled cells.

use ludc_board::{Region, SiteType};
use maud::Markup;

use super::{decorations, lines};
use crate::svg::art::Figure;
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, Point, UNIT, xy};
use crate::svg::setting::Setting;
use crate::svg::shapes::{block, dots, filled, layers, line, moved, outlined, polygon, scaled, stroked};

const CELL: SiteType = SiteType::Cell;
/// A cell that is larger than this holds others.
const LARGEST_ROOM: f64 = 1.2 * UNIT;

pub(super) fn draw(setting: &Setting) -> Markup {
    let extras = match setting.design {
        Design::Shogi => promotion_dots(setting),
        Design::Tafl => throne(setting),
        Design::Connection => goal_sides(setting),
        _ => Markup::default(),
    };
    layers([fills(setting), lines::edges(setting, 2.5), extras])
}

/// Cells of one colour are one path.
fn fills(setting: &Setting) -> Markup {
    let Setting { layout, style, design, palette, .. } = *setting;
    let cells = setting.equipment.board.sites(CELL);
    let is_checkered = style.says("board checkered") || matches!(design, Design::Chess | Design::Snakes);
    let shades = shades(setting);
    let (given, shows_homes) =
        (decorations::site_colours(setting, CELL), setting.kind() == CELL && setting.shows_homes());
    let mut paths: Vec<(Colour, String)> = Vec::new();
    for (cell, _) in layout.all(CELL) {
        let plain = if is_checkered { shades[cells.phase(cell) % shades.len()] } else { palette.ground };
        let home = setting.home_of(cell).filter(|_| shows_homes).map(|owner| style.of_player(owner).faded(0.3));
        let fill = given.get(&cell).copied().or(home).map_or(plain, |colour| colour.over(plain));
        match paths.iter_mut().find(|path| path.0 == fill) {
            Some(path) => path.1 += &polygon(&layout.cells[cell]),
            None => paths.push((fill, polygon(&layout.cells[cell]))),
        }
    }
    // The thin stroke closes the seams between cells.
    layers(paths.iter().map(|(fill, path)| outlined(path, *fill, *fill, 1.0)))
}

/// The colour of each phase of a chequered board.
fn shades(setting: &Setting) -> [Colour; 6] {
    let ground = setting.palette.ground;
    let other = match setting.design {
        Design::Snakes => Colour::hex(0xf7d9a0),
        Design::Chess if setting.style.of_board("Phase0").is_none() => Colour::hex(0xf1ddb9),
        _ if ground.lightness() > 0.75 => ground.darker(0.2),
        _ => ground.lighter(0.55),
    };
    std::array::from_fn(|phase| {
        let usual = ground.mixed(other, [0.0, 1.0, 0.5, 0.75, 0.25, 0.6][phase]);
        setting.style.of_board(&format!("Phase{phase}")).map_or(usual, |given| given.over(usual))
    })
}

/// The cells round the pieces of a game that has no board.
pub(super) fn table(setting: &Setting, window: Frame) -> Markup {
    let Setting { layout, palette, .. } = *setting;
    let whole = layout.cells.iter().filter(|outline| outline.iter().all(|&at| window.contains(at)));
    let grid: String = whole.map(|outline| polygon(outline)).collect();
    layers([block(window, 24.0, palette.ground), stroked(&grid, palette.ground.mixed(palette.ground.ink(), 0.12), 2.5)])
}

/// They lie a third of the way in, where that is a corner.
fn promotion_dots(setting: &Setting) -> Markup {
    let (frame, vertices) = (setting.layout.frame, setting.layout.places(SiteType::Vertex));
    let thirds = Frame::about(frame.centre(), frame.size() * (1.0 / 3.0)).corners().into_iter();
    dots(thirds.filter(|third| vertices.iter().any(|at| at.distance(*third) < 2.0)), 7.0, setting.palette.lines)
}

fn throne(setting: &Setting) -> Markup {
    let Setting { layout, palette, .. } = *setting;
    let centres = setting.equipment.board.sites(CELL).region(Region::Centre).iter();
    layers(centres.filter(|&&cell| layout.room(CELL, cell) < LARGEST_ROOM).filter_map(|&cell| {
        let knot = Figure::named(if layout.cells[cell].len().is_multiple_of(3) { "knottriangle" } else { "knot" })?;
        let knot = scaled(0.9, knot.draw(Colour::CLEAR, palette.symbols, palette.symbols, 3.0));
        Some(layers([
            filled(&polygon(&layout.cells[cell]), palette.ground.darker(0.14)),
            moved(layout.at(CELL, cell), knot),
        ]))
    }))
}

/// Each outer edge takes the colour of the player whose side it is. At a corner, that is whoever's side is nearer.
fn goal_sides(setting: &Setting) -> Markup {
    let (layout, board) = (setting.layout, &setting.equipment.board);
    let owned: Vec<(Point, usize)> =
        layout.all(CELL).filter_map(|(cell, at)| Some((at, setting.home_of(cell)?))).collect();
    let mut paths = vec![String::new(); setting.equipment.players + 1];
    for (edge, middle) in layout.all(SiteType::Edge).filter(|&(edge, _)| layout.is_outer[edge]) {
        let Some(&cell) = board.incident(SiteType::Edge, edge, CELL).first() else { continue };
        let holds_cell =
            |owner: usize| setting.rules.homes.iter().any(|it| it.0 == owner && it.1.contains(cell as i64));
        let by_distance =
            |a: &&(Point, usize), b: &&(Point, usize)| a.0.distance(middle).total_cmp(&b.0.distance(middle));
        let owner =
            setting.home_of(cell).or_else(|| Some(owned.iter().filter(|it| holds_cell(it.1)).min_by(by_distance)?.1));
        let outwards = (middle - layout.at(CELL, cell)).unit() * 4.0;
        if let Some(owner) = owner {
            paths[owner] += &line(&layout.edges[edge].iter().map(|&at| at + outwards).collect::<Vec<_>>());
        }
    }
    let side = |(owner, path): (usize, &String)| stroked(path, setting.style.of_player(owner), 20.0);
    layers([stroked(&paths.concat(), Colour::BLACK.faded(0.45), 24.0), layers(paths.iter().enumerate().map(side))])
}

/// Lines that part a square grid into boxes, as many as it has rows.
pub(super) fn boxes(setting: &Setting) -> String {
    let (frame, side) = (setting.layout.frame, (setting.layout.frame.size().x / UNIT).round().min(100.0) as usize);
    let rows_in_box = (1..=side.isqrt()).rfind(|&rows| side.is_multiple_of(rows)).unwrap_or(1);
    let shares = |parts: usize| (0..=parts).map(move |part| frame.min.towards(frame.max, part as f64 / parts as f64));
    let uprights = shares(rows_in_box).map(|at| line(&[xy(at.x, frame.min.y), xy(at.x, frame.max.y)]));
    let levels = shares((side / rows_in_box).max(1)).map(|at| line(&[xy(frame.min.x, at.y), xy(frame.max.x, at.y)]));
    if rows_in_box > 1 { uprights.chain(levels).collect() } else { polygon(&frame.corners()) }
}
