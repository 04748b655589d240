//! The regions that every board has.

use super::border::{Border, Standing};
use super::rough_heading;
use crate::geometry::{Bounds, Point};
use crate::{Direction, Graph, SiteType};

named_enum! {
    /// A part of a board that is known from its shape alone.
    ///
    /// `Major` cells have the most sides, and `Minor` cells are the rest. The last six hold only edges, by their slope.
    pub enum Region {
        Top, Bottom, Left, Right, Centre, Corners, ConvexCorners, ConcaveCorners, Outer, Inner, Perimeter,
        Major, Minor, Axial, Horizontal, Vertical, Angled, Slash, Slosh,
    }
}

/// The sites of a region, in order. Only some regions need the `border`.
pub(crate) fn region<'a>(graph: &Graph, kind: SiteType, region: Region, border: impl Fn() -> &'a Border) -> Vec<usize> {
    use Direction::*;
    let places = graph.positions(kind);
    let Bounds { min, max } = Bounds::of(places.iter().copied());
    let select = |test: &dyn Fn(usize) -> bool| (0..places.len()).filter(|&site| test(site)).collect();
    let extreme = |gap: &dyn Fn(Point) -> f64| select(&|site| gap(places[site]) < 0.01);
    let standing = |test: fn(Standing) -> bool| select(&|site| test(border().standings(kind)[site]));
    let sloping = |headings: &[Direction]| {
        let heading = |[a, b]: [Point; 2]| rough_heading(a, b);
        select(&|site| kind == SiteType::Edge && headings.contains(&heading(graph.segment(site))))
    };
    match region {
        Region::Top => extreme(&|at| max.y - at.y),
        Region::Bottom => extreme(&|at| at.y - min.y),
        Region::Left => extreme(&|at| at.x - min.x),
        Region::Right => extreme(&|at| max.x - at.x),
        Region::Centre => centre(&places, border().standings(kind)),
        Region::Corners => standing(Standing::is_corner),
        Region::ConvexCorners => standing(|site| site.convex),
        Region::ConcaveCorners => standing(|site| site.concave),
        Region::Outer | Region::Perimeter => standing(|site| site.on_perimeter),
        Region::Inner => standing(|site| !site.on_perimeter),
        Region::Major | Region::Minor => {
            let most = graph.faces.iter().map(|face| face.sides.len()).max();
            let is_major = |site: usize| Some(graph.faces[site].sides.len()) == most;
            select(&|site| kind == SiteType::Cell && is_major(site) == (region == Region::Major))
        }
        Region::Axial => sloping(&[N, E, S, W]),
        Region::Horizontal => sloping(&[E, W]),
        Region::Vertical => sloping(&[N, S]),
        Region::Angled => sloping(&[NE, SE, SW, NW]),
        Region::Slash => sloping(&[NE, SW]),
        Region::Slosh => sloping(&[NW, SE]),
    }
}

/// The sites nearest to all the corners and, on a board of under a hundred, to all of the perimeter.
/// As in Ludii, that is every site if there are no such landmarks, and none if they are very far apart.
fn centre(places: &[Point], standings: &[Standing]) -> Vec<usize> {
    let sites = || places.iter().zip(standings);
    let perimeter = sites().filter(|(_, standing)| places.len() < 100 && standing.on_perimeter);
    let corners = sites().filter(|(_, standing)| standing.is_corner());
    let landmarks: Vec<Point> = perimeter.chain(corners).map(|(&at, _)| at).collect();
    let remoteness: Vec<f64> =
        places.iter().map(|&at| landmarks.iter().map(|&mark| (mark - at).dot(mark - at)).sum()).collect();
    let least = remoteness.iter().copied().fold(1e6, f64::min);
    (0..places.len()).filter(|&site| remoteness[site] - least < 0.0001).collect()
}
