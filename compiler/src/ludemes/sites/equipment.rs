//! The regions, hands and tracks that the equipment declares.

use ludc_ir::{SiteSet, Table};

use super::board::labelled;
use crate::code::insert;
use crate::equipment::{ContainerKind, Region, Track, is_coordinate};
use crate::lower::regions;
use crate::ludemes::int::{on_track, once_round};
use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;

fn union_of_regions(cx: &Lowering, wanted: impl Fn(&Region) -> bool) -> Sites {
    let equipment = cx.equipment;
    Sites::union_of(
        equipment.regions.iter().filter(|region| wanted(region)).flat_map(|region| regions::parts_of(cx, region)),
    )
}

/// The sites of the `(regions …)` that have this owner, this name, or both.
///
/// ```lud
/// (is In (last To) (sites Next "Home"))
/// ```
#[ludeme("sites")]
fn declared(
    cx: &Lowering,
    owner: Option<PlayerRef>,
    kind: Option<SiteType>,
    /// Given an owner, part of the name is enough. A site's label stands for that site.
    name: Option<String>,
) -> Sites {
    let name = name.unwrap_or_default();
    match owner {
        _ if is_coordinate(&name) => labelled(cx, kind, vec![name]),
        None => union_of_regions(cx, |region| region.name == name),
        Some(owner) => {
            let of = |owner| union_of_regions(cx, |region| region.owner == owner && region.name.contains(&name));
            cx.code.cases(&owner.index, cx.equipment.region_owners(), Sites::none(), of)
        }
    }
}

/// The sites of a player's hand. `Shared` gives the first hand, whoever owns it.
///
/// ```lud
/// (move (from (sites Hand Mover)) (to (sites Empty)))
/// ```
#[ludeme("sites Hand")]
fn hand(cx: &Lowering, _kind: Option<SiteType>, owner: Option<PlayerRef>) -> Sites {
    let Some(owner) = owner else { return Sites::none() };
    let of = |index: usize| {
        let mut hands = cx.equipment.containers.iter().filter(|hand| hand.kind != ContainerKind::Board && index > 0);
        let hand = hands.find(|hand| owner.role == Some(Role::Shared) || hand.owner == index);
        hand.map_or_else(SiteSet::default, |hand| hand.range().collect())
    };
    Table::of_sets("hands", (0..=cx.equipment.shared()).map(of)).at(&owner.index)
}

/// The sites of a track.
#[ludeme("sites Track")]
fn track(
    cx: &Lowering,
    owner: Option<PlayerRef>,
    /// The track's name, or part of the name of one that the player may use.
    name: Option<String>,
    /// The site to start at.
    #[named]
    from: Option<Int>,
    /// The site to stop at, going on from the track's start if need be.
    #[named]
    to: Option<Int>,
) -> Sites {
    let name = name.unwrap_or_default();
    let choose = |tracks: &[Track], player| {
        tracks
            .iter()
            .position(|track| track.name == name || (track.name.contains(&name) && [0, player].contains(&track.owner)))
    };
    cx.code.bind_all("end", [from.unwrap_or((-1).into()), to.unwrap_or((-1).into())], |[from, to]| {
        let stretch = |track: usize| {
            if from.as_int() == Some(-1) && to.as_int() == Some(-1) {
                let sites = cx.equipment.tracks[track].steps.iter().filter_map(|step| usize::try_from(step.site).ok());
                return sites.filter(|&site| site < cx.equipment.total_sites).collect::<SiteSet>().into();
            }
            cx.code.accumulate("stretch", Sites::none(), |sites| {
                cx.code.block(|done| {
                    once_round(cx, track, from, |site| seq([insert(sites, site), site.equals(to).then(done.leave())]))
                })
            })
        };
        match cx.scope.bound(Register::Track).cloned() {
            Some(track) => cx.code.cases(&track, cx.equipment.tracks.len(), Sites::none(), stretch),
            None => on_track(cx, &owner.map_or(0.into(), |owner| owner.index.clone()), &Sites::none(), choose, stretch),
        }
    })
}
