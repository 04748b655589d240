//! The rotations and reflections that map a board's sites onto one another.

use crate::Sites;

/// A share of the board's radius. Two places that are nearer than this are one.
const TOLERANCE: f64 = 1e-3;
/// A circle of many sites has more than could repay their cost.
const MOST_SYMMETRIES: usize = 23;

impl Sites {
    /// For each symmetry of the sites' places but the identity, the image of every site. The rules need not respect it.
    pub fn symmetries(&self) -> Vec<Vec<usize>> {
        let places = self.centred_places();
        let radius = |[x, y, _]: [f64; 3]| x.hypot(y);
        let Some(&anchor) = places.iter().max_by(|&&a, &&b| radius(a).total_cmp(&radius(b))) else { return Vec::new() };
        let (reach, mut found) = (radius(anchor), Vec::new());
        let is_near = |a: [f64; 3], b: [f64; 3]| (0..3).all(|axis| (a[axis] - b[axis]).abs() <= TOLERANCE * reach);
        // A symmetry takes the anchor to a site that is as far out, with or without mirroring the board first.
        let targets = places.iter().filter(|&&place| reach - radius(place) < TOLERANCE * reach);
        for (target, mirror) in targets.flat_map(|target| [(target, 1.0), (target, -1.0)]) {
            let cosine = (anchor[0] * target[0] + mirror * anchor[1] * target[1]) / (reach * reach);
            let sine = (anchor[0] * target[1] - mirror * anchor[1] * target[0]) / (reach * reach);
            let moved = |[x, y, z]: [f64; 3]| [cosine * x - sine * mirror * y, sine * x + cosine * mirror * y, z];
            let image = |&place: &[f64; 3]| places.iter().position(|&other| is_near(moved(place), other));
            let images = places.iter().map(image).collect::<Option<Vec<usize>>>();
            found.extend(images.filter(|images| is_other_order(images) && !found.contains(images)));
            if found.len() == MOST_SYMMETRIES {
                break;
            }
        }
        found
    }

    fn centred_places(&self) -> Vec<[f64; 3]> {
        let places = || (0..self.len()).map(|site| self.position(site));
        let mean = |axis: usize| places().map(|place| place[axis]).sum::<f64>() / self.len() as f64;
        let (east, north) = (mean(0), mean(1));
        places().map(|[x, y, z]| [x - east, y - north, z]).collect()
    }
}

/// Whether the images are the sites themselves, each once, and not in their own order.
fn is_other_order(images: &[usize]) -> bool {
    let mut sorted = images.to_vec();
    sorted.sort_unstable();
    sorted != images && sorted.into_iter().eq(0..images.len())
}
