//! Pits and stores, sunk into a plank.

use ludc_compiler::equipment::MapEntry;
use maud::Markup;

use crate::svg::colour::Colour;
use crate::svg::geometry::{Frame, ORIGIN, Point, xy};
use crate::svg::setting::Setting;
use crate::svg::shapes::{filled, layers, line, moved, polygon, stroked};

const RADIUS: f64 = 43.0;

/// Hollows of this radius round the lines of a path.
pub(in crate::svg) fn hole(path: &str, radius: f64, ground: Colour) -> Markup {
    layers([
        moved(xy(0.0, 2.5), stroked(path, ground.lighter(0.3), 2.0 * radius)),
        stroked(path, ground.darker(0.48), 2.0 * radius),
        moved(xy(0.0, 3.0), stroked(path, ground.darker(0.3), 2.0 * radius - 7.0)),
    ])
}

/// The outline of a site's hole, about its centre.
pub(in crate::svg) fn hole_rim(setting: &Setting, site: usize) -> Frame {
    let (spine, radius) = shape(setting, site);
    Frame::round(spine).padded(radius)
}

/// A hole is all that lies within a radius of its spine, which is about its centre.
fn shape(setting: &Setting, site: usize) -> (Vec<Point>, f64) {
    let layout = setting.layout;
    let special = setting.style.all("show asholes").find(|item| item.sites().any(|listed| listed == site));
    let radius = (0.9 * layout.room(setting.kind(), site)).clamp(20.0, RADIUS);
    match special {
        _ if layout.stores.contains(&site) => {
            let half = xy(0.0, layout.frame.size().y / 2.0);
            (vec![half * -1.0, half], RADIUS + 4.0)
        }
        Some(item) if item.has("Square") => (Frame::round([ORIGIN]).padded(radius - 12.0).corners().to_vec(), 12.0),
        Some(item) if item.has("Oval") && !layout.has_spaced_rows => (vec![xy(-110.0, 0.0), xy(110.0, 0.0)], radius),
        _ => (vec![ORIGIN, xy(0.1, 0.0)], radius),
    }
}

/// The ends of the stores, which lie outside the board's graph.
pub(super) fn extent(setting: &Setting) -> Vec<Point> {
    let ends = |&store: &usize| {
        shape(setting, store).0.into_iter().map(move |end| end + setting.layout.at(setting.kind(), store))
    };
    setting.layout.stores.iter().flat_map(ends).collect()
}

pub(super) fn draw(setting: &Setting) -> Markup {
    layers(setting.layout.all(setting.kind()).map(|(site, at)| {
        let ((spine, radius), ground) = (shape(setting, site), setting.palette.ground);
        let path = if spine.len() > 2 { polygon(&spine) } else { line(&spine) };
        let floor = (spine.len() > 2).then(|| filled(&path, ground.darker(0.3)));
        let rim = owner_of(setting, site).map(|colour| stroked(&path, colour, 2.0 * radius + 9.0));
        moved(at, layers([rim.unwrap_or_default(), hole(&path, radius, ground), floor.unwrap_or_default()]))
    }))
}

/// A store is the player's whom a map leads to it. Other holes show their owners only if the game asks.
fn owner_of(setting: &Setting, site: usize) -> Option<Colour> {
    let pairs = setting.equipment.maps.first().map_or(&[][..], |map| &map.pairs);
    let keeper = pairs.iter().find_map(|pair| match *pair {
        (MapEntry::Known(player), MapEntry::Known(store)) if store == site as i32 => Some(player),
        _ => None,
    });
    let keeper = keeper.filter(|_| setting.layout.stores.contains(&site) || setting.style.says("show pits"));
    let dweller = setting.home_of(site).filter(|_| setting.style.says("show playerholes"));
    setting.player_colour(keeper.or(dweller.map(|player| player as i32))?)
}
