//! The pieces that are nobody's, such as seeds: how many lie on each site, and whose move it is.
//!
//! Each small heap has a weight of its own, so the evaluation can learn which heaps reach a store or a capture.

use ludc_ir::Expr;

use crate::design::{Design, belief};
use crate::reader::Reader;

/// On a larger board, only a heap's size in proportion counts.
const MOST_PITS: usize = 80;
const LARGEST_HEAP: usize = 16;

pub(super) fn neutral(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let neutral = || reader.levels().filter(|(_, level)| reader.kind_of(level).owner == 0);
    // Between two players, what is good for one is bad for the other.
    let is_told = reader.players() == 2 && player == 2;
    if is_told || reader.sites.is_empty() || (neutral().next().is_none() && !reader.rules.features.sows) {
        return Expr::unit();
    }
    let sites = reader.sites.end();
    let largest = neutral().map(|(_, level)| level.count.max(1) as usize).max().unwrap_or(1);
    let has_heaps = largest > 1 || reader.rules.features.sows;
    let sizes = if has_heaps && sites <= MOST_PITS { (largest + 2).min(LARGEST_HEAP) } else { 0 };
    let home_of = |site: usize| {
        let home = reader.rules.homes.iter().find(|(_, home)| home.contains(site as i64));
        home.map_or(0.0, |&(owner, _)| if owner == player { 1.0 } else { -1.0 })
    };

    let in_proportion = design.next_slot();
    for tempo in [-1.0, 1.0] {
        for site in 0..sites {
            let ties = [
                design.tie(("seeds at home", [0; 3]), belief(0.0, 0.3), home_of(site)),
                design.tie(("seeds", [player, site, 0]), belief(0.0, 0.3), 1.0),
                design.tie(("seeds", [player, site, 1]), belief(0.0, 0.05), tempo),
            ];
            design.slot(ties);
        }
    }
    let by_size = design.next_slot();
    for tempo in 0..2 {
        for (site, size) in (0..sites).flat_map(|site| (0..sizes).map(move |size| (site, size))) {
            let is_movers = home_of(site) == [-1.0, 1.0][tempo];
            let ties = [
                design.tie(("heap at home", [size, usize::from(is_movers), 0]), belief(0.0, 0.3), home_of(site)),
                design.tie(("heap", [player, site, size]), belief(0.0, 0.15), 1.0),
                design.tie(("heap by tempo", [2 * player + tempo, site, size]), belief(0.0, 0.15), 1.0),
            ];
            design.slot(ties);
        }
    }

    let armies = Expr::union_of((1..=reader.players()).map(|player| reader.army(player)));
    design.with("row", design.tempo(player).times(sites), |design, row| {
        design.for_each(reader.occupied.without(armies), |design, site| {
            design.with("amount", reader.amount(&site).min(1_000), |design, amount| {
                let place = row.plus(site);
                let size = amount.max(1).min(sizes).minus(1);
                let heap = (sizes > 0).then(|| design.term(place.times(sizes).plus(size).plus(by_size), 1));
                Expr::seq(heap.into_iter().chain([design.term(place.plus(in_proportion), amount)]))
            })
        })
    })
}
