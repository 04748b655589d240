//! What a game's graphics add to its board: backgrounds, coloured regions, lines and symbols.

use std::collections::{BTreeMap, BTreeSet};

use ludc_board::SiteType;
use ludc_ir::SiteSet;
use maud::Markup;

use crate::svg::colour::Colour;
use crate::svg::geometry::{Frame, Point, UNIT, xy};
use crate::svg::item::{Item, listed_sites, number, one_or_many, word};
use crate::svg::setting::Setting;
use crate::svg::shapes::{dashed, layers, line, moved};
use crate::svg::stamp::Stamp;

/// Bounds on the symbols and on the edges of regions, so that many items on a large board cannot make a drawing huge.
const MOST_BYTES: usize = 1 << 20;
const MOST_EDGES: usize = 5_000;

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashes: Option<Point>,
}

impl Pen {
    /// By an item's colour and its style of line, such as `ThinDotted`.
    pub fn of(item: &Item, usual: Colour, width: f64) -> Self {
        let mentions = |part: &str| item.words().any(|word| word.contains(part));
        let width = width * if mentions("Thick") { 1.8 } else { 1.0 };
        let dashes = [("Dotted", xy(0.1, 2.4)), ("Dashed", xy(3.0, 2.6))].into_iter().find(|style| mentions(style.0));
        let colour = if item.has("Hidden") { Colour::CLEAR } else { item.plain_colour().unwrap_or(usual) };
        Self { colour, width, dashes: dashes.map(|style| style.1 * width) }
    }

    pub fn draw(self, path: &str) -> Markup {
        dashed(path, self.colour, self.width, self.dashes)
    }
}

pub(super) fn draw(setting: &Setting) -> Markup {
    let lines = setting.style.all("show line").map(|item| shown_line(setting, item));
    layers([region_edges(setting), layers(lines), symbols(setting)])
}

/// The images under the board, other than those that only colour its plate. They may widen its frame a little.
pub(super) fn backgrounds(setting: &Setting, plate: Frame) -> (Markup, Frame) {
    let layout = setting.layout;
    let (size, mut frame, mut images) = (layout.frame.longer_side(), plate, Vec::new());
    for stamp in setting.style.all("board background").map(Stamp::of_image).filter(|it| it.backing().is_none()) {
        let centre = layout.frame.centre() + layout.oriented(stamp.place() * size);
        let extent = Frame::about(centre, stamp.scale * size);
        let is_near = [extent.min, extent.max].iter().all(|&corner| plate.padded(0.3 * size).contains(corner));
        if is_near && !plate.contains(centre) {
            frame = frame.with(extent.padded(4.0));
        }
        if is_near || layout.frame.contains(centre) {
            images.push(moved(centre, stamp.draw(size, setting.palette.symbols, layout.half_turn())));
        }
    }
    (layers(images), frame)
}

/// The kind of site that a `(region Colour …)` paints, and the kind that it lists.
fn kinds_in(setting: &Setting, item: &Item) -> [SiteType; 2] {
    let listed = item.labelled("regionSiteType").and_then(word).and_then(SiteType::from_name);
    let painted = setting.kind_in(item).unwrap_or(setting.kind());
    [painted, listed.unwrap_or(if painted == SiteType::Edge { setting.kind() } else { painted })]
}

fn region_colour(setting: &Setting, item: &Item, owner: usize) -> Colour {
    item.plain_colour().or(setting.player_colour(owner as i32)).unwrap_or(setting.palette.symbols)
}

/// The colours that regions give to cells or to vertices.
pub(super) fn site_colours(setting: &Setting, kind: SiteType) -> BTreeMap<usize, Colour> {
    let (count, mut colours) = (setting.layout.places(kind).len(), BTreeMap::new());
    for item in setting.style.all("region colour").filter(|item| kinds_in(setting, item)[0] == kind) {
        for (owner, sites) in &item.regions {
            let colour = region_colour(setting, item, *owner);
            colours.extend(sites.iter().take_while(|&site| site < count).map(|site| (site, colour)));
        }
    }
    colours
}

fn region_edges(setting: &Setting) -> Markup {
    let (board, layout, mut allowance) = (&setting.equipment.board, setting.layout, MOST_EDGES);
    let mut drawn = Vec::new();
    for item in setting.style.all("region colour") {
        let [SiteType::Edge, listed] = kinds_in(setting, item) else { continue };
        for (owner, sites) in &item.regions {
            let edges = edges_of(board, listed, sites).into_iter().filter_map(|edge| layout.edges.get(edge));
            let path: Vec<String> = edges.take(allowance).map(|edge| line(edge)).collect();
            let width = 7.0 * item.scale().x.clamp(0.5, 3.0);
            drawn.push(Pen { colour: region_colour(setting, item, *owner), width, dashes: None }.draw(&path.concat()));
            allowance -= path.len();
            if allowance == 0 {
                return layers(drawn);
            }
        }
    }
    layers(drawn)
}

/// Those round some cells, or between some vertices, or just those that are listed.
fn edges_of(board: &ludc_board::Board, kind: SiteType, sites: &SiteSet) -> Vec<usize> {
    if kind == SiteType::Edge {
        return sites.iter().collect();
    }
    let mut touches = BTreeMap::new();
    for edge in sites.iter().flat_map(|site| board.incident(kind, site, SiteType::Edge)) {
        *touches.entry(edge).or_insert(0) += 1;
    }
    let wanted = if kind == SiteType::Cell { 1 } else { 2 };
    touches.into_iter().filter(|&(_, count)| count == wanted).map(|(edge, _)| edge).collect()
}

/// The pairs of sites that a `(show Line …)` joins.
fn ends_in(setting: &Setting, item: &Item) -> (SiteType, Vec<[usize; 2]>) {
    let kind = setting.kind_in(item).unwrap_or(SiteType::Vertex);
    let pairs = item.unlabelled().flat_map(one_or_many).filter_map(|pair| listed_sites(pair).first_chunk().copied());
    let is_on_board = |ends: &[usize; 2]| ends.iter().all(|&end| end < setting.layout.places(kind).len());
    (kind, pairs.filter(is_on_board).collect())
}

/// The edges that a curve takes the place of.
pub(super) fn redrawn_edges(setting: &Setting) -> BTreeSet<usize> {
    let curves = setting.style.all("show line").filter(|item| item.labelled("curve").is_some());
    let ends = curves.map(|item| ends_in(setting, item)).filter(|ends| ends.0 == SiteType::Vertex);
    ends.flat_map(|ends| ends.1).filter_map(|[from, to]| setting.equipment.board.edge_between(from, to)).collect()
}

fn shown_line(setting: &Setting, item: &Item) -> Markup {
    let (layout, (kind, pairs)) = (setting.layout, ends_in(setting, item));
    let curve: Vec<f64> = item.labelled("curve").map_or(&[][..], one_or_many).iter().filter_map(number).collect();
    // A Bezier curve's points are shares of the board's size. A spline's are the headings at its ends.
    let control = |given: Point, end: Point, length: f64| {
        if item.has("Bezier") {
            layout.frame.centre() + layout.oriented(xy(given.x - 0.5, 0.5 - given.y)) * layout.frame.longer_side()
        } else {
            end + layout.oriented(xy(given.x, -given.y)) * (length / 3.0)
        }
    };
    let path = pairs.into_iter().map(|ends| ends.map(|end| layout.at(kind, end))).map(|[from, to]| match curve[..] {
        [ax, ay, bx, by] => {
            let length = from.distance(to);
            format!("M{from}C{} {} {to}", control(xy(ax, ay), from, length), control(xy(bx, by), to, length))
        }
        _ => line(&[from, to]),
    });
    let width = if setting.design.fills_cells() { 3.0 } else { 4.5 } * item.scale().x.min(8.0);
    Pen::of(item, setting.palette.symbols, width).draw(&path.collect::<String>())
}

fn symbols(setting: &Setting) -> Markup {
    let layout = setting.layout;
    let all = setting.style.all("show symbol").flat_map(|item| {
        let (kind, stamp) = (setting.kind_in(item).unwrap_or(setting.kind()), Stamp::of(item, item.strings().next()));
        let picture = stamp.draw(0.97 * UNIT, setting.palette.symbols, 0.0);
        let places = item.sites().filter_map(move |site| layout.places(kind).get(site));
        places.map(move |&at| moved(at + layout.oriented(stamp.offset * UNIT), picture.clone()))
    });
    let mut bytes = 0;
    layers(all.take_while(|symbol| {
        bytes += symbol.0.len() + 1;
        bytes < MOST_BYTES
    }))
}
