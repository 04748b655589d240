//! What a board's tracks and maps put on it: loops round its corners, snakes and ladders, and links between holes.

use std::collections::{BTreeSet, HashMap};

use ludc_board::SiteType;
use ludc_compiler::equipment::MapEntry;
use maud::Markup;

use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, Point, Short, xy};
use crate::svg::setting::Setting;
use crate::svg::shapes::{dots, layers, line, outlined, stroked, text};

const HUES: [u32; 4] = [0x2f74c0, 0xc8452f, 0x3f9b54, 0x8452b3];
const MOST_LINKS: usize = 200;

/// The circuits of a board like Surakarta's. A site that a track lists twice running is where it leaves by a loop.
#[derive(Default)]
pub(super) struct Loops {
    circuits: Vec<String>,
    circles: Vec<Frame>,
}

impl Loops {
    pub fn of(setting: &Setting) -> Self {
        let (mut loops, mut seen) = (Self::default(), BTreeSet::new());
        let places = setting.layout.places(SiteType::Vertex);
        let tracks = setting.equipment.tracks.iter().filter(|_| setting.design == Design::Lines);
        for track in tracks.filter(|track| track.looped && track.steps.iter().any(|step| step.bump > 0)) {
            let sites =
                track.steps.iter().map(|step| Some((*places.get(usize::try_from(step.site).ok()?)?, step.bump > 0)));
            // A circuit is listed once each way.
            let is_new = seen.insert(track.steps.iter().map(|step| step.site).collect::<BTreeSet<_>>());
            if let Some(steps) = sites.collect::<Option<Vec<_>>>().filter(|_| is_new && seen.len() <= 16) {
                loops.add(&steps);
            }
        }
        loops
    }

    /// Each step is a place, and whether a loop starts there.
    fn add(&mut self, steps: &[(Point, bool)]) {
        let mut path = format!("M{}", steps[0].0);
        for (index, &(at, is_loop)) in steps.iter().enumerate() {
            let [before, after] = [steps.len() - 1, 1].map(|ahead| steps[(index + ahead) % steps.len()].0);
            let side = (at - before).unit().across();
            let radius = (after - at).dot(after - at) / (2.0 * side.dot(after - at));
            if is_loop && radius.abs() < 10.0 * at.distance(after) {
                path += &format!("A{0} {0} 0 1 {1} {after}", Short(radius.abs()), u8::from(radius > 0.0));
                self.circles.push(Frame::round([at + side * radius]).padded(radius.abs()));
            } else {
                path += &format!("L{after}");
            }
        }
        self.circuits.push(path);
    }

    pub fn extent(&self) -> Vec<Point> {
        self.circles.iter().flat_map(|circle| circle.padded(-25.0).corners()).collect()
    }

    pub fn draw(&self) -> Markup {
        layers(self.circuits.iter().zip(HUES.iter().cycle()).map(|(path, &hue)| stroked(path, Colour::hex(hue), 9.0)))
    }
}

pub(super) fn draw(setting: &Setting) -> Markup {
    match setting.design {
        Design::Snakes => snakes_and_ladders(setting),
        Design::Holes if !setting.style.has("show line") && !setting.equipment.tracks.is_empty() => {
            let places = setting.layout.places(setting.kind());
            let ways = setting.layout.edges.iter().map(|edge| shortened([edge[0], edge[edge.len() - 1]]));
            // A map of a player's own site begins with that player's number, which is no site.
            let is_link = |&[from, _]: &[usize; 2]| from > setting.equipment.players;
            let links = links(setting).into_iter().filter(is_link).map(|ends| shortened(ends.map(|end| places[end])));
            let lines = setting.palette.lines;
            layers([
                stroked(&ways.collect::<String>(), lines.faded(0.5), 5.0),
                stroked(&links.collect::<String>(), lines, 7.0),
            ])
        }
        _ => Markup::default(),
    }
}

/// A line that stops short of the holes at its ends.
fn shortened([from, to]: [Point; 2]) -> String {
    let clearance = (to - from).unit() * 42.0_f64.min(from.distance(to) / 2.0);
    line(&[from + clearance, to - clearance])
}

/// The pairs of sites in the game's maps.
fn links(setting: &Setting) -> Vec<[usize; 2]> {
    let site = |entry: &MapEntry| match *entry {
        MapEntry::Known(site) => {
            usize::try_from(site).ok().filter(|&it| it < setting.layout.places(setting.kind()).len())
        }
        _ => None,
    };
    let pairs = setting.equipment.maps.iter().flat_map(|map| &map.pairs);
    pairs
        .filter_map(|(from, to)| Some([site(from)?, site(to)?]))
        .filter(|[from, to]| from != to)
        .take(MOST_LINKS)
        .collect()
}

fn snakes_and_ladders(setting: &Setting) -> Markup {
    let places = setting.layout.places(setting.kind());
    let steps = setting.equipment.tracks.first().map_or(&[][..], |track| &track.steps);
    let order: HashMap<usize, usize> =
        steps.iter().enumerate().map(|(index, step)| (step.site as usize, index)).collect();
    let rank = |site: usize| order.get(&site).copied().unwrap_or(site);
    let numbers = places
        .iter()
        .enumerate()
        .map(|(site, &at)| text(at + xy(-24.0, -32.0), &(rank(site) + 1).to_string(), 23.0, setting.palette.symbols));
    let (ladders, snakes): (Vec<_>, Vec<_>) = links(setting).into_iter().partition(|&[from, to]| rank(from) < rank(to));
    let ends = |link: [usize; 2]| link.map(|site| places[site]);
    let snakes = snakes.into_iter().zip(HUES.iter().cycle()).map(|(link, &hue)| snake(ends(link), Colour::hex(hue)));
    layers([layers(ladders.into_iter().map(ends).map(ladder)), layers(snakes), layers(numbers)])
}

fn ladder([foot, top]: [Point; 2]) -> Markup {
    let (side, rungs) = ((top - foot).unit().across() * 14.0, (foot.distance(top) / 32.0).clamp(2.0, 100.0) as u32);
    let rung = |rung: u32| foot.towards(top, (f64::from(rung) + 0.5) / f64::from(rungs));
    let rails = line(&[foot - side, top - side]) + &line(&[foot + side, top + side]);
    let path = rails + &(0..rungs).map(rung).map(|at| line(&[at - side, at + side])).collect::<String>();
    layers([stroked(&path, Colour::hex(0x5b3a1c), 8.0), stroked(&path, Colour::hex(0xc8924c), 4.5)])
}

fn snake([head, tail]: [Point; 2], colour: Colour) -> Markup {
    const POINTS: u32 = 40;
    let (way, bends) = ((tail - head).unit(), (head.distance(tail) / 110.0).round().clamp(2.0, 6.0));
    let along = |point: u32, side: f64| {
        let share = f64::from(point) / f64::from(POINTS);
        let sway = 20.0 * libm::sin(share * bends * std::f64::consts::PI) + side * 12.0 * (1.0 - share * share);
        head.towards(tail, share) + way.across() * sway
    };
    let flanks = (0..=POINTS).map(|point| along(point, 1.0)).chain((0..POINTS).rev().map(|point| along(point, -1.0)));
    let eyes = [-7.0, 7.0].map(|side| head + way.across() * side - way * 4.0);
    layers([
        stroked(&line(&[head, head - way * 30.0]), Colour::RED, 3.5),
        outlined(&line(&flanks.collect::<Vec<_>>()), colour, colour.darker(0.5), 2.5),
        dots((1..9).map(|spot| along(spot * 4, 0.0)), 3.5, colour.lighter(0.6)),
        dots([head], 19.0, colour.darker(0.5)),
        dots([head], 16.5, colour),
        dots(eyes, 5.0, Colour::WHITE),
        dots(eyes, 2.2, Colour::INK),
    ])
}
