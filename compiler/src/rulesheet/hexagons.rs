//! Finds out whether a rulesheet's places lie as hexagons do, from the relations that join one place to another.
//!
//! A sheet says so in one of two ways. One relation gives each place of a grid its six neighbours, which makes the grid
//! a rhombus. Or several relations each take one step in some direction, and the names of the places tell nothing; then
//! a direction is sought for each relation, so that all their steps fit together.

use std::collections::{BTreeMap, BTreeSet};

/// A column and a row.
pub(super) type Place = (usize, usize);

/// How far a hexagon is along two axes that are 60 degrees apart.
type Axial = (i32, i32);

const STEPS: [Axial; 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];
const MOST_RELATIONS: usize = 12;
/// How many links the search may follow before it gives up.
const MOST_WORK: usize = 300_000;

/// Where to draw each place, with neighbours one apart.
pub(super) fn find(places: &BTreeSet<Place>, relations: &[Vec<[Place; 2]>]) -> Option<Vec<(Place, [f64; 2])>> {
    let laid = relations.iter().find_map(|links| rhombus(places, links)).or_else(|| by_steps(places, relations))?;
    let point = |(along, up): Axial| [f64::from(along) + f64::from(up) / 2.0, f64::from(up) * 0.75_f64.sqrt()];
    Some(laid.into_iter().map(|(place, at)| (place, point(at))).collect())
}

fn shifts(links: &[[Place; 2]]) -> BTreeSet<Axial> {
    links.iter().map(|[from, to]| (to.0 as i32 - from.0 as i32, to.1 as i32 - from.1 as i32)).collect()
}

fn rhombus(places: &BTreeSet<Place>, links: &[[Place; 2]]) -> Option<BTreeMap<Place, Axial>> {
    let shifts = shifts(links);
    let leans = |lean: &i32| shifts == STEPS.iter().map(|&(along, up)| (along + lean * up, up)).collect();
    let lean = [0, 1].into_iter().find(leans)?;
    Some(places.iter().map(|&(column, row)| ((column, row), (column as i32 - lean * row as i32, row as i32))).collect())
}

fn by_steps(places: &BTreeSet<Place>, relations: &[Vec<[Place; 2]>]) -> Option<BTreeMap<Place, Axial>> {
    let is_one_to_one = |links: &&[[Place; 2]]| {
        (0..2).all(|end| links.iter().map(|link| link[end]).collect::<BTreeSet<_>>().len() == links.len())
    };
    let relations: Vec<_> = relations.iter().map(Vec::as_slice).filter(is_one_to_one).collect();
    let fit_the_grid = relations.iter().all(|links| shifts(links).len() == 1);
    if fit_the_grid || relations.len() > MOST_RELATIONS {
        return None;
    }
    let laid = Search { places, relations, work: 0 }.extend(&[0])?;
    // Of the six ways to turn the board, this takes one that has the first place on top.
    let turn = |laid: &BTreeMap<Place, Axial>| {
        Some(laid.iter().map(|(&place, &(along, up))| (place, (-up, along + up))).collect())
    };
    let above_first = |laid: &BTreeMap<Place, Axial>| {
        let first = laid.values().next().map_or(0, |at| at.1);
        laid.values().filter(|at| at.1 >= first).count()
    };
    std::iter::successors(Some(laid), turn).take(STEPS.len()).min_by_key(above_first)
}

struct Search<'a> {
    places: &'a BTreeSet<Place>,
    relations: Vec<&'a [[Place; 2]]>,
    work: usize,
}

impl Search<'_> {
    /// Chooses a direction for each further relation, given those of the first few as indexes of [`STEPS`].
    fn extend(&mut self, directions: &[usize]) -> Option<BTreeMap<Place, Axial>> {
        let islands = self.lay(directions)?;
        if directions.len() < self.relations.len() {
            return (0..STEPS.len()).find_map(|next| self.extend(&[directions, &[next]].concat()));
        }
        let axes: BTreeSet<_> = directions.iter().map(|direction| direction % 3).collect();
        islands.into_iter().find(|island| island.len() == self.places.len() && axes.len() == 3)
    }

    /// Lays out each set of places that the first relations join, unless their steps clash.
    fn lay(&mut self, directions: &[usize]) -> Option<Vec<BTreeMap<Place, Axial>>> {
        self.work += self.relations.iter().take(directions.len()).map(|links| links.len()).sum::<usize>();
        if self.work > MOST_WORK {
            return None;
        }
        let mut exits: BTreeMap<Place, Vec<(Place, Axial)>> = BTreeMap::new();
        for (links, &direction) in self.relations.iter().zip(directions) {
            for &[from, to] in *links {
                exits.entry(from).or_default().push((to, STEPS[direction]));
                exits.entry(to).or_default().push((from, STEPS[(direction + 3) % STEPS.len()]));
            }
        }
        let mut islands = Vec::new();
        while let Some(&first) = exits.keys().next() {
            let (mut island, mut pending) = (BTreeMap::new(), vec![(first, (0, 0))]);
            while let Some((place, at)) = pending.pop() {
                if *island.entry(place).or_insert(at) != at {
                    return None;
                }
                let onward = exits.remove(&place).unwrap_or_default();
                pending.extend(onward.into_iter().map(|(next, step)| (next, (at.0 + step.0, at.1 + step.1))));
            }
            if island.values().collect::<BTreeSet<_>>().len() < island.len() {
                return None;
            }
            islands.push(island);
        }
        Some(islands)
    }
}
