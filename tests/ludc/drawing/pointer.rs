//! Finds what a pointer would hit in a drawing, from its text alone.

use ludc::State;
use ludc_library::internals::{MoveInternals, StateInternals};
use ludc_library::notation::unpacked;

type Point = [f64; 2];

pub struct Site<'a> {
    pub number: i64,
    pub name: &'a str,
    pub at: Point,
    area: Area,
    /// What is inside its `g.piece`.
    pub piece: &'a str,
}

/// The value of the first attribute with this name.
pub fn attribute<'a>(markup: &'a str, name: &str) -> &'a str {
    between(markup, &format!(" {name}=\""), "\"")
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no `{start}` in {text:.300}"));
    rest.split_once(end).unwrap().0
}

pub fn numbers(text: &str) -> Vec<f64> {
    let words = text.split(|letter: char| !letter.is_ascii_digit() && !"-.".contains(letter));
    words.filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
}

/// In the order of drawing.
pub fn sites(svg: &str) -> Vec<Site<'_>> {
    let groups = svg.split("<g class=\"site\"").skip(1);
    let site = |group| Site {
        number: attribute(group, "data-site").parse().unwrap(),
        name: attribute(group, "data-name"),
        at: numbers(attribute(group, "transform")).try_into().unwrap(),
        area: Area::of(between(group, "</title>", ">")),
        piece: between(group, "<g class=\"piece\" pointer-events=\"none\">", "</g><circle class=\"halo\""),
    };
    groups.map(site).collect()
}

enum Area {
    Disc(f64),
    /// The rounded corners of a rectangle count as part of it.
    Polygon(Vec<Point>),
}

impl Area {
    fn of(tag: &str) -> Self {
        let number = |name: &str| numbers(attribute(tag, name))[0];
        if tag.starts_with("<circle") {
            return Self::Disc(number("r"));
        }
        if tag.starts_with("<rect") {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(number);
            return Self::Polygon(vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]]);
        }
        Self::Polygon(numbers(attribute(tag, "d")).chunks(2).map(|pair| [pair[0], pair[1]]).collect())
    }

    /// How far it reaches from its centre, along either axis.
    fn reach(&self) -> f64 {
        match self {
            Self::Disc(radius) => *radius,
            Self::Polygon(corners) => corners.iter().flatten().fold(0.0, |most, part| part.abs().max(most)),
        }
    }
}

impl Site<'_> {
    pub fn is_hit_at(&self, point: Point) -> bool {
        let [x, y] = [point[0] - self.at[0], point[1] - self.at[1]];
        let passes_right = |&(a, b): &(&Point, &Point)| {
            (a[1] > y) != (b[1] > y) && a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]) > x
        };
        match &self.area {
            Area::Disc(radius) => x.hypot(y) < *radius,
            Area::Polygon(all) => all.iter().zip(all.iter().cycle().skip(1)).filter(passes_right).count() % 2 == 1,
        }
    }
}

/// The legal moves that name a site which is not drawn, is out of view or is covered.
pub fn unreachable_moves(state: &State, svg: &str) -> Vec<String> {
    let (sites, view) = (sites(svg), numbers(attribute(svg, "viewBox")));
    let reach = sites.iter().map(|site| site.area.reach()).fold(0.0, f64::max);
    let is_reachable = |number: i64| {
        let Some(index) = sites.iter().position(|site| site.number == number) else { return false };
        let at = sites[index].at;
        let is_in_view = (0..2).all(|axis| (0.0..view[axis + 2]).contains(&(at[axis] - view[axis])));
        let is_near = |other: &&Site| (other.at[0] - at[0]).abs() <= reach && (other.at[1] - at[1]).abs() <= reach;
        is_in_view
            && sites[index].is_hit_at(at)
            && !sites[index + 1..].iter().filter(is_near).any(|it| it.is_hit_at(at))
    };
    // A move may name `Off`, which is no site.
    let sites_of = |legal: &ludc::Move| legal.sites().into_iter().flatten().filter(|&site| unpacked(site).is_some());
    let named: std::collections::BTreeSet<i64> = state.legal_moves().iter().flat_map(sites_of).collect();
    let lost: Vec<i64> = named.into_iter().filter(|&site| !is_reachable(site)).collect();
    let moves = state.legal_moves().iter().filter(|legal| sites_of(legal).any(|site| lost.contains(&site)));
    moves.map(|&legal| state.spell(legal)).collect()
}
