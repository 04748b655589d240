//! The constraints of a puzzle. Each holds for as long as the sites that have no value yet could still make it true.

use ludc_ir::{SiteSet, Table};

use crate::equipment::{Contents, Region, StaticRegion};
use crate::lower::regions;
use crate::ludemes::prelude::*;
use crate::ludemes::sites::set_of;

/// Whether `test` holds for each set of the declared regions that are `wanted`. It is given the set, and its index
/// within its family.
fn for_every_region(
    cx: &Lowering,
    wanted: impl Fn(&Region) -> bool,
    mut test: impl FnMut(&Sites, &Int) -> Bool,
) -> Bool {
    let equipment = cx.equipment;
    let (mut known, mut tests) = (Vec::<(SiteSet, i32, i32)>::new(), Vec::new());
    for region in equipment.regions.iter().filter(|region| wanted(region)) {
        let Contents::Static(families) = &region.contents else {
            for part in regions::parts_of(cx, region) {
                match cx.constant(&part).as_ref().and_then(Sites::as_sites) {
                    Some(sites) => known.push((sites.clone(), 0, -1)),
                    None => tests.push(cx.code.bind("region", part, |sites| test(sites, &0.into()))),
                }
            }
            continue;
        };
        for &members in families {
            // What a site sees in all directions matters only while that site has a value above zero.
            let head = |sites: &[usize]| if members == StaticRegion::AllDirections { sites[0] as i32 } else { -1 };
            known.extend(
                cx.tables.family(members).iter().zip(0..).map(|(sites, index)| (set_of(sites), index, head(sites))),
            );
        }
    }
    let sets = Table::of_sets("regions", known.iter().map(|(sites, ..)| sites.clone()));
    let indexes = Table::of_ints("index_in_family", known.iter().map(|&(_, index, _)| index), 0);
    let heads = Table::of_ints("heads", known.iter().map(|&(.., head)| head), -1);
    let any_fails = cx.code.exists_below("region", known.len(), |region| {
        let matters = heads.at(region).less(0).or(cx.pieces.filled(None).contains(heads.at(region)));
        matters.and(cx.code.bind("sites", sets.at(region), |sites| test(sites, &indexes.at(region))).negated())
    });
    any_fails.negated().and(Bool::all_of(tests))
}

/// True when no two sites of a region have the same value, and none has zero.
#[ludeme("all Different")]
fn all_different(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// Each of the declared regions, if left out.
    region: Option<Sites>,
    /// A value that may be repeated.
    #[named]
    except: Option<Int>,
    /// Several such values.
    #[named]
    excepts: Option<Vec<Int>>,
) -> Bool {
    let free: Vec<Int> = except.into_iter().chain(excepts.into_iter().flatten()).collect();
    let are_different = |sites: &Sites, _: &Int| {
        let clashes = cx.code.exists("site", sites.intersect(cx.state.resolved), |site| {
            let value = cx.pieces.what(kind, site);
            cx.code.bind("value", value, |value| {
                let is_repeated = cx.pieces.sites_of(kind, value).intersect(sites).count().greater(1);
                Bool::all_of(free.iter().map(|free| value.differs(free))).and(value.equals(0).or(is_repeated))
            })
        });
        clashes.negated()
    };
    match region {
        Some(region) => cx.code.bind("region", region, |sites| are_different(sites, &0.into())),
        None => for_every_region(cx, |_| true, are_different),
    }
}

/// Whether a total has reached its goal, or may yet.
fn may_reach(cx: &Lowering, sites: &Sites, total: Int, goal: Int) -> Bool {
    cx.code.bind_all("total", [total, goal], |[total, goal]| {
        total.equals(goal).or(total.less(goal).and(sites.without(cx.state.resolved).any()))
    })
}

/// True when the values of a region add up to a number.
#[ludeme("is Sum")]
fn is_sum(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// Each of the declared regions, if left out.
    region: Option<Sites>,
    /// Only the declared regions whose name contains this.
    name: Option<String>,
    /// Among the `HintRegions`, it may be `(hint)`.
    sum: Lazy<Int>,
) -> Bool {
    let adds_up = |sites: &Sites, goal: Int| {
        let total = cx.code.sum_over("site", sites, |site| cx.pieces.what(kind, site));
        may_reach(cx, sites, total, goal)
    };
    if let Some(region) = region {
        let goal = cx.lower(&sum);
        return cx.code.bind("region", region, |sites| adds_up(sites, goal));
    }
    let (name, hints) =
        (name.unwrap_or_default(), Table::of_ints("hints", cx.equipment.hints.iter().map(|hint| hint.value), -1));
    for_every_region(
        cx,
        |region| region.name.contains(&name),
        |sites, index| {
            let goal = cx.code.bind("hint", hints.at(index), |hint| cx.given(&[(Register::Hint, hint)], &sum));
            adds_up(sites, goal)
        },
    )
}

/// True when so many sites of a region have some value.
#[ludeme("is Count")]
fn is_count(
    cx: &Lowering,
    kind: Option<SiteType>,
    region: Sites,
    /// The value; 1 if left out.
    #[named]
    of: Option<Int>,
    count: Int,
) -> Bool {
    cx.code.bind("region", region, |sites| {
        let having = cx.pieces.showing(kind, &of.unwrap_or(1.into())).intersect(sites).intersect(cx.state.resolved);
        may_reach(cx, sites, having.count(), count)
    })
}

/// True when, in each declared family of regions, no two that are complete have the same values in the same order.
#[ludeme("is Unique")]
fn is_unique(cx: &Lowering, kind: Option<SiteType>) -> Bool {
    let equipment = cx.equipment;
    let families = equipment
        .regions
        .iter()
        .flat_map(|region| if let Contents::Static(families) = &region.contents { &families[..] } else { &[] });
    Bool::all_of(families.map(|&members| {
        let members = cx.tables.family(members);
        let (count, longest) = (members.len(), members.iter().map(Vec::len).max().unwrap_or(0));
        let sets = Table::of_sets("members", members.iter().map(|sites| set_of(sites)));
        let padded =
            members.iter().flat_map(|sites| (0..longest).map(|at| sites.get(at).map_or(-1, |&site| site as i32)));
        let (sites, resolved) = (Table::of_ints("in_order", padded, -1), cx.state.resolved);
        let is_complete = |member: &Int| sets.at(member).without(resolved).any().negated();
        cx.code.block(|settled| {
            let search = cx.code.range("first", 0, count, |first| {
                is_complete(first).then(cx.code.range("second", first.plus(1), count, |second| {
                    let differ = cx.code.exists_below("place", longest, |place| {
                        let [one, other] = [first, second]
                            .map(|member| cx.pieces.what(kind, &sites.at(member.times(longest).plus(place))));
                        one.differs(other)
                    });
                    is_complete(second).and(differ.negated()).then(settled.break_with(false))
                }))
            });
            search.giving(true)
        })
    }))
}
