//! Radials, the paths that keep going one way from a site, and lines, which pair a radial with its opposite.

use rustc_hash::FxHashMap;

use crate::geometry::{Point, bend, least};
use crate::steps::Step;
use crate::{Direction, SiteType};
use Direction::{CCW, CW, In, Out, Rotational};

/// The tangent of a quarter of a radian: the most that a radial bends at one site.
const STRAIGHT_ON: f64 = 0.255_341_921_221_036_27;
/// The tangent of a tenth of a radian: the most that a line bends where its two halves meet.
const IN_LINE: f64 = 0.100_334_672_085_450_55;

/// A line through a site. Each half starts with that site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub radial: Vec<usize>,
    /// The other half, unless the line ends at the site.
    pub opposite: Option<Vec<usize>>,
}

/// Follows steps between the sites of one kind.
pub(crate) struct Tracer<'a> {
    kind: SiteType,
    steps: &'a [Vec<Step>],
    places: Vec<Point>,
    /// All false between radials.
    on_path: Vec<bool>,
    /// Where each step seen so far leads on to. Many radials share a step, and choosing is the costly part.
    onward: FxHashMap<(u32, u32, Direction), Option<u32>>,
}

/// A radial with the direction that it was followed in and the bearing that it sets out on.
struct Ray {
    direction: Direction,
    bearing: f64,
    sites: Vec<usize>,
}

impl<'a> Tracer<'a> {
    pub fn new(kind: SiteType, steps: &'a [Vec<Step>], places: Vec<Point>) -> Self {
        Tracer { kind, steps, on_path: vec![false; places.len()], places, onward: FxHashMap::default() }
    }

    pub fn radials(&mut self, site: usize, direction: Direction) -> Vec<Vec<usize>> {
        let mut rays = self.rays(site, direction);
        rays.sort_by(|a, b| a.bearing.total_cmp(&b.bearing));
        rays.into_iter().map(|ray| ray.sites).collect()
    }

    /// The radials in a direction, less those that are the other half of an earlier one.
    pub fn lines(&mut self, site: usize, direction: Direction) -> Vec<Line> {
        let mut lines: Vec<(f64, Line)> = Vec::new();
        for ray in self.rays(site, direction) {
            if lines.iter().all(|(_, line)| line.opposite.as_ref() != Some(&ray.sites)) {
                lines.push((ray.bearing, Line { opposite: self.opposite(&ray), radial: ray.sites }));
            }
        }
        lines.sort_by(|a, b| a.0.total_cmp(&b.0));
        lines.into_iter().map(|(_, line)| line).collect()
    }

    fn steps(&self, site: usize, direction: Direction) -> impl Iterator<Item = &'a Step> + use<'a> {
        let kind = self.kind;
        self.steps[site].iter().filter(move |step| step.kind == kind && step.directions.contains(direction))
    }

    fn rays(&mut self, site: usize, direction: Direction) -> Vec<Ray> {
        let steps = self.steps(site, direction);
        let ray = |step: &Step| Ray { direction, bearing: step.bearing, sites: self.follow(site, step.to, direction) };
        let mut rays: Vec<Ray> = steps.map(ray).collect();
        if direction == Rotational {
            rays.extend([In, Out, CW, CCW].into_iter().flat_map(|turn| self.rays(site, turn)));
            for index in (0..rays.len()).rev() {
                if (0..rays.len()).any(|other| other != index && rays[other].sites.starts_with(&rays[index].sites)) {
                    rays.remove(index);
                }
            }
        }
        rays
    }

    /// The first radial that continues `ray` backwards: in its own class of directions, or in any single heading.
    fn opposite(&mut self, ray: &Ray) -> Option<Vec<usize>> {
        let (site, ahead) = (ray.sites[0], ray.sites[1]);
        let candidates =
            if ray.direction.is_facing() { &Direction::VALUES[Direction::N as usize..] } else { &[ray.direction] };
        let (direction, step) = candidates.iter().find_map(|&direction| {
            let reverses = turns(direction) && direction == ray.direction.opposite();
            let in_line = |to: usize| bend(self.places[ahead], self.places[site], self.places[to]) < IN_LINE;
            Some((direction, self.steps(site, direction).find(|step| reverses || in_line(step.to))?))
        })?;
        Some(self.follow(site, step.to, direction))
    }

    fn follow(&mut self, start: usize, first: usize, direction: Direction) -> Vec<usize> {
        let mut path = vec![start, first];
        (self.on_path[start], self.on_path[first]) = (true, true);
        let (mut behind, mut here) = (start, first);
        while let Some(next) = self.next(behind, here, direction).filter(|&next| !self.on_path[next]) {
            self.on_path[next] = true;
            path.push(next);
            (behind, here) = (here, next);
        }
        path.iter().for_each(|&site| self.on_path[site] = false);
        path
    }

    fn next(&mut self, behind: usize, here: usize, direction: Direction) -> Option<usize> {
        let step = (behind as u32, here as u32, direction);
        if let Some(known) = self.onward.get(&step) {
            return known.map(|site| site as usize);
        }
        let next = self.choose(behind, here, direction);
        self.onward.insert(step, next.map(|site| site as u32));
        next
    }

    fn choose(&self, behind: usize, here: usize, direction: Direction) -> Option<usize> {
        let mut onward = self.steps(here, direction).map(|step| step.to);
        if turns(direction) {
            return onward.next();
        }
        // Bends are measured in the plane, so a vertical radial stops after one step, as in Ludii.
        let bend_to = |to: usize| bend(self.places[behind], self.places[here], self.places[to]);
        least(onward, bend_to).filter(|&to| bend_to(to) < STRAIGHT_ON)
    }
}

/// Whether a direction is set by a centre, so that a path in it may curve freely.
fn turns(direction: Direction) -> bool {
    matches!(direction, CW | CCW | In | Out)
}
