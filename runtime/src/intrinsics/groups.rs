//! Groups and connections, kept up to date while a call site sees its set only grow.
//!
//! Code is specialised for each mover, so in a playout a call site sees one player's stones, one more each time. When
//! a stone has gone, the cache starts again.

use ludc_ir::{Connection, Relation, Table};

use super::graph::Graph;
use super::{CallSite, Routine};
use crate::memory::{Bits, Memory, Slot};

pub(super) fn sizes<const W: usize>(call: &mut CallSite, relation: &Relation) -> Routine {
    let (graph, [sites], dst) = (call.prepared(|| Graph::<W>::of(relation)), call.operands(), call.dst);
    let capacity = call.layout.list_capacity;
    Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            let (sites, mut groups) = (memory.operand(sites), 0);
            let room = memory.list_room(dst, capacity);
            graph.measure_groups(sites, |size| {
                room[groups] = size as i32;
                groups += 1;
            });
            memory.put(dst, groups as i64);
            0
        },
    )
}

pub(super) fn largest<const W: usize>(call: &mut CallSite, relation: &Table<Relation>) -> Routine {
    let (graph, [sites]) = (call.prepared(|| Graph::<W>::of(relation)), call.operands());
    if !graph.is_symmetric {
        return Routine::plain(call.operands, move |memory, _, _| {
            let mut largest = 0;
            graph.measure_groups(memory.operand(sites), |size| largest = size.max(largest));
            largest as i64
        });
    }
    let forest = Forest::<W>::reserve(call, relation);
    Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            let sites = memory.operand(sites);
            forest.update(&mut memory, &graph, sites);
            memory.int(forest.largest)
        },
    )
}

struct Goal<const W: usize> {
    graph: Graph<W>,
    regions: Vec<Bits<W>>,
    needed: usize,
}

impl<const W: usize> Goal<W> {
    #[inline(always)]
    fn is_met_by(&self, group: Bits<W>) -> bool {
        self.regions.iter().filter(|&&region| (region & group).any()).count() >= self.needed
    }

    #[inline(always)]
    fn is_met_from(&self, site: usize, sites: Bits<W>) -> bool {
        sites.contains(site) && self.is_met_by(self.graph.flood(Bits::single(site), sites))
    }
}

pub(super) fn connects<const W: usize>(call: &mut CallSite, connection: &Connection) -> Routine {
    let goal = call.prepared(|| Goal::<W> {
        graph: Graph::of(&connection.neighbours),
        regions: connection.regions.iter().map(Bits::of).collect(),
        needed: connection.needed,
    });
    let [site, sites] = call.operands();
    if !goal.graph.is_symmetric {
        return Routine::plain(call.operands, move |memory, _, _| {
            goal.is_met_from(memory.int(site) as usize, memory.operand(sites)).into()
        });
    }
    let forest = Forest::<W>::reserve(call, &connection.neighbours);
    Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            let (site, sites) = (memory.int(site) as usize, memory.operand::<W>(sites));
            if !sites.contains(site) {
                return 0;
            }
            if forest.has_jumped(&mut memory, sites) {
                return (goal.is_met_by(sites) && goal.is_met_from(site, sites)).into();
            }
            forest.update(&mut memory, &goal.graph, sites);
            let root = forest.root(&mut memory, site);
            goal.is_met_by(memory.set(forest.members(root))).into()
        },
    )
}

/// Union-find over the sites seen so far. Each root has its whole group as a set, so a new stone looks up each
/// neighbouring group once, however many of its neighbours are in it.
#[derive(Clone, Copy)]
struct Forest<const W: usize> {
    seen: Slot,
    /// The set of the last call, which the forest need not have been updated for.
    asked: Slot,
    largest: Slot,
    parents: Slot,
    groups: Slot,
}

impl<const W: usize> Forest<W> {
    /// The call's last operand is the set.
    fn reserve(call: &mut CallSite, steps: &Table<Relation>) -> Self {
        let sites = call.layout.sites;
        let asked = call.cache(steps, &call.args[call.args.len() - 1], 2 * W + 1 + sites * (W + 1));
        let seen = asked.plus(W);
        Self { asked, seen, largest: seen.plus(W), parents: seen.plus(W + 1), groups: seen.plus(W + 1 + sites) }
    }

    /// Whether the last call was in another line of play. A search, or a machine that serves many games, would
    /// otherwise build a forest for each call.
    #[inline(always)]
    fn has_jumped(self, memory: &mut Memory, sites: Bits<W>) -> bool {
        let before = std::mem::replace(memory.set_mut::<W>(self.asked), sites);
        (before - sites).any() || (sites - before).count() > 2
    }

    #[inline(always)]
    fn members(self, root: usize) -> Slot {
        self.groups.plus(root * W)
    }

    #[inline(always)]
    fn parent(self, memory: &Memory, site: usize) -> usize {
        memory.int(self.parents.plus(site)) as usize
    }

    #[inline(always)]
    fn root(self, memory: &mut Memory, site: usize) -> usize {
        // Trees are shallow, and a root is its own parent: two steps taken blindly save a mispredicted branch.
        let mut root = self.parent(memory, self.parent(memory, site));
        while self.parent(memory, root) != root {
            root = self.parent(memory, root);
        }
        memory.put(self.parents.plus(site), root as i64);
        root
    }

    #[inline(always)]
    fn update(self, memory: &mut Memory, graph: &Graph<W>, sites: Bits<W>) {
        let mut seen = memory.set::<W>(self.seen);
        if (seen - sites).any() {
            seen = Bits::EMPTY;
            memory.put(self.largest, 0);
        }
        for site in (sites - seen).sites() {
            let (mut root, mut group, mut size) = (site, Bits::single(site), 0);
            memory.put(self.parents.plus(site), site as i64);
            let mut touching = graph.row(site) & seen;
            seen = seen | group;
            while let Some(neighbour) = touching.lowest() {
                let other = self.root(memory, neighbour);
                let members = memory.set::<W>(self.members(other));
                let (child, parent) =
                    std::hint::select_unpredictable(members.count() > size, (root, other), (other, root));
                memory.put(self.parents.plus(child), parent as i64);
                (root, size) = (parent, size + members.count());
                (group, touching) = (group | members, touching - members);
            }
            *memory.set_mut(self.members(root)) = group;
            memory.put(self.largest, memory.int(self.largest).max(size as i64 + 1));
        }
        *memory.set_mut(self.seen) = sites;
    }
}
