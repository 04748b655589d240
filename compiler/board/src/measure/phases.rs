//! Colours sites so that neighbours differ, like the squares of a chessboard.

use std::collections::VecDeque;

use crate::{Graph, SiteType};

/// A site whose neighbours have taken the first four colours gets this one, whether it is free or not.
const LAST_PHASE: u32 = 4;

/// The phase of each site. The colouring is greedy, and deals first with sites that have little choice left.
pub(crate) fn phases(graph: &Graph, kind: SiteType) -> Vec<usize> {
    let neighbours: Vec<Vec<usize>> = (0..graph.count(kind)).map(|site| neighbours(graph, kind, site)).collect();
    let mut phases: Vec<Option<u32>> = vec![None; neighbours.len()];
    // For each site, the phases of its neighbours, as bits.
    let mut taken = vec![0_u8; neighbours.len()];
    let mut queue = VecDeque::new();
    for start in 0..neighbours.len() {
        queue.push_back(start);
        while let Some(site) = queue.pop_front() {
            if phases[site].is_some() {
                continue;
            }
            let phase = taken[site].trailing_ones().min(LAST_PHASE);
            phases[site] = Some(phase);
            for &next in neighbours[site].iter().filter(|&&next| phases[next].is_none()) {
                taken[next] |= 1 << phase;
                if taken[next].count_ones() > 1 { queue.push_front(next) } else { queue.push_back(next) }
            }
        }
    }
    phases.into_iter().flatten().map(|phase| phase as usize).collect()
}

fn neighbours(graph: &Graph, kind: SiteType, site: usize) -> Vec<usize> {
    match kind {
        SiteType::Cell => {
            graph.faces[site].sides.iter().filter_map(|&side| graph.edges[side].other_face(site)).collect()
        }
        SiteType::Vertex => graph.vertices[site].edges.iter().map(|&edge| graph.edges[edge].other_end(site)).collect(),
        SiteType::Edge => {
            let touching = graph.edges[site].ends.into_iter().flat_map(|end| &graph.vertices[end].edges);
            touching.copied().filter(|&other| other != site).collect()
        }
    }
}
