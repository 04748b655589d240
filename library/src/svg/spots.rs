//! The sites that a drawing shows, in the order of drawing, each with the area in which a pointer finds it.
//!
//! A page relies on one promise: the centre of every site that a legal move names is in its own area, and in the area
//! of no site that is drawn later.

use std::collections::BTreeSet;

use ludc_board::SiteType;
use maud::{Markup, html};

use super::board::{Columns, hole_rim};
use super::design::Design;
use super::geometry::{Frame, ORIGIN, Point, Short, UNIT, xy};
use super::setting::Setting;
use super::shapes::polygon;
use crate::notation::{packed, unpacked};
use crate::secrets::{Known, total};

/// Centres that are nearer than this cannot be told apart by a pointer.
const LEAST_GAP: f64 = 10.0;

/// About a site's centre.
pub(super) enum Area {
    Disc(f64),
    /// With the radius of its corners.
    Block(Frame, f64),
    Polygon(Vec<Point>),
}

impl Area {
    fn frame(&self) -> Frame {
        match self {
            Self::Disc(radius) => Frame::default().padded(*radius),
            Self::Block(frame, _) => *frame,
            Self::Polygon(corners) => Frame::round(corners.iter().copied()),
        }
    }

    /// Whether it holds a point, or all but does.
    fn reaches(&self, at: Point) -> bool {
        match self {
            Self::Disc(radius) => at.length() < radius + 1.0,
            Self::Block(frame, _) => frame.padded(1.0).contains(at),
            Self::Polygon(corners) => at.is_inside(corners) || (at * 0.97).is_inside(corners),
        }
    }

    pub fn draw(&self) -> Markup {
        html! {
            @match self {
                Self::Disc(radius) => { circle class="area" r=(Short(*radius)) fill="none" pointer-events="all" {} }
                Self::Block(frame, radius) => {
                    rect class="area" x=(Short(frame.min.x)) y=(Short(frame.min.y)) width=(Short(frame.size().x))
                        height=(Short(frame.size().y)) rx=(Short(*radius)) fill="none" pointer-events="all" {}
                }
                Self::Polygon(corners) => { path class="area" d=(polygon(corners)) fill="none" pointer-events="all" {} }
            }
        }
    }
}

pub(super) struct Spot {
    pub kind: SiteType,
    pub site: usize,
    /// 0 for the board.
    pub container: usize,
    pub at: Point,
    pub area: Area,
    /// How far a piece may reach from its centre.
    pub room: f64,
}

/// Those of the board. `named` are the sites that moves name, [packed], and `window` is the part that is shown.
pub(super) fn on_board(
    setting: &Setting,
    known: &Known,
    named: &BTreeSet<i64>,
    columns: Columns,
    window: Frame,
) -> Vec<Spot> {
    let (layout, board) = (setting.layout, &setting.equipment.board);
    let height = |kind: SiteType, site: usize| match setting.design {
        Design::Pyramid => board.sites(kind).position(site)[2],
        _ => 0.0,
    };
    // The upper sites of a pyramid hang in the air, so they are left out until they can be played.
    let usual =
        layout.all(setting.kind()).filter(|&(site, at)| window.contains(at) && height(setting.kind(), site) < 1e-3);
    let in_play = named.iter().chain(known.pieces.keys()).filter_map(|&site| unpacked(site));
    let mut sites: BTreeSet<_> = usual.map(|(site, _)| (setting.kind(), site)).chain(in_play).collect();
    sites.retain(|&(kind, site)| site < layout.places(kind).len());

    let mut spots: Vec<Spot> =
        sites.into_iter().map(|(kind, site)| spot(setting, known, columns, kind, site)).collect();
    // Higher layers lie on top, then small kinds of site, then the pieces of a cell that holds others, then lower rows.
    let rank = |spot: &Spot| match spot.kind {
        SiteType::Cell => u8::from(spot.room > 1.2 * UNIT),
        SiteType::Edge => 2,
        SiteType::Vertex => 3,
    };
    spots.sort_by(|a, b| {
        let by_height = height(a.kind, a.site).total_cmp(&height(b.kind, b.site));
        by_height.then(rank(a).cmp(&rank(b))).then(a.at.y.total_cmp(&b.at.y))
    });
    uncover(&mut spots, named);
    spots
}

fn spot(setting: &Setting, known: &Known, columns: Columns, kind: SiteType, site: usize) -> Spot {
    let layout = setting.layout;
    let (mut at, room) = (layout.at(kind, site), layout.room(kind, site));
    let area = match (setting.design, kind) {
        (design, _) if design.has_columns() && kind == setting.kind() => {
            let Frame { min, max } = columns.frame(setting, at);
            if design == Design::Rack {
                // Its centre is where the next piece will land.
                at.y -= UNIT * total(known.on(kind, site)).min(columns.capacity - 1) as f64;
            }
            Area::Block(Frame { min: min - at, max: max - at }, 12.0)
        }
        (Design::Mancala, _) if kind == setting.kind() => {
            let rim = hole_rim(setting, site).padded(2.0);
            Area::Block(rim, rim.size().x.min(rim.size().y) / 2.0)
        }
        (_, SiteType::Cell) => {
            let outline: Vec<Point> = layout.cells[site].iter().map(|&corner| corner - at).collect();
            if ORIGIN.is_inside(&outline) && room > 2.0 { Area::Polygon(outline) } else { Area::Disc(30.0) }
        }
        (_, SiteType::Edge) => {
            let (from, to) = (layout.edges[site][0], layout.edges[site][layout.edges[site].len() - 1]);
            // Edges that cross in their middles are met further along.
            at = from.towards(to, if room < LEAST_GAP { 0.3 } else { 0.5 });
            let (way, width) = ((to - from).unit(), (from.distance(to) / 4.0).clamp(4.0, 22.0));
            let (from, to, side) = (from - at, to - at, way.across() * width);
            let (near, far) = (from + way * width, to - way * width);
            Area::Polygon(vec![from, near + side, far + side, to, far - side, near - side])
        }
        (Design::Pyramid, _) => Area::Disc(50.0),
        _ if setting.kind() != kind => Area::Disc(room.clamp(LEAST_GAP, 30.0)),
        _ => Area::Disc(room.clamp(LEAST_GAP, 50.0)),
    };
    Spot { kind, site, container: 0, at, area, room }
}

/// Shrinks each area that would cover the centre of an earlier site that a move names.
fn uncover(spots: &mut [Spot], named: &BTreeSet<i64>) {
    const MOST_NUDGES: u32 = 12;
    // The centres so far, by x in whole units.
    let mut centres: BTreeSet<(i64, usize)> = BTreeSet::new();
    for index in 0..spots.len() {
        let is_named = named.contains(&packed(spots[index].kind, spots[index].site));
        let nearest_covered = |spots: &[Spot]| {
            let Spot { at, area, .. } = &spots[index];
            let Frame { min, max } = area.frame().padded(2.0);
            let slab = centres.range(((at.x + min.x) as i64, 0)..=((at.x + max.x) as i64, usize::MAX));
            let offsets = slab.map(|&(_, other)| spots[other].at - *at);
            offsets.filter(|&offset| area.reaches(offset)).map(Point::length).reduce(f64::min)
        };
        for nudge in 0..MOST_NUDGES {
            let Some(gap) = nearest_covered(spots) else { break };
            let spot = &mut spots[index];
            if gap >= LEAST_GAP {
                spot.area = Area::Disc((0.6 * gap).min(50.0));
            } else if is_named {
                spot.area = Area::Disc(LEAST_GAP);
                spot.at = spot.at + xy(2.0 * LEAST_GAP, 0.0).turned(f64::from(nudge) * 50.0);
            } else {
                spot.area = Area::Disc(0.0);
                break;
            }
        }
        centres.extend(is_named.then_some((spots[index].at.x as i64, index)));
    }
}
