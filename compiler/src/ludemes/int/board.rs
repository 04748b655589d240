//! Numbers that the board and the other equipment give.

use ludc_board::Region;
use ludc_ir::Table;

use crate::equipment::{ContainerKind, Map, MapEntry};
use crate::lower::maps;
use crate::ludemes::locus::at_or_in;
use crate::ludemes::players::Someone;
use crate::ludemes::prelude::*;
use crate::position::SiteNumber;

/// A map whose keys are spread wider than this is searched, not laid out as a table.
const WIDEST_MAP: i64 = 1 << 14;

/// The row of a site, from 0 at the bottom; -1 off the board.
#[ludeme("row")]
pub fn row(cx: &Lowering, kind: Option<SiteType>, #[named] of: Int) -> Int {
    cx.tables.site_table("row", kind, ludc_board::Sites::row).at(of)
}

/// The column of a site, from 0 at the left; -1 off the board.
#[ludeme("column")]
pub fn column(cx: &Lowering, kind: Option<SiteType>, #[named] of: Int) -> Int {
    cx.tables.site_table("column", kind, ludc_board::Sites::column).at(of)
}

/// The layer of a site, from 0 on the ground; -1 off the board.
#[ludeme("layer", uses(layers))]
fn layer(tables: &Tables, #[named] of: Int, kind: Option<SiteType>) -> Int {
    tables.site_table("layer", kind, ludc_board::Sites::layer).at(of)
}

/// The colour of a site, in a colouring of the board where neighbours differ.
#[ludeme("phase")]
fn phase(cx: &Lowering, kind: Option<SiteType>, #[named] of: Int) -> Int {
    let natural = cx.tables.site_table("phase", kind, ludc_board::Sites::phase);
    if !cx.features.sets_phases {
        return natural.at(of);
    }
    let given = cx.names.site_numbers(SiteNumber::Phase, cx.equipment, kind);
    cx.code
        .bind("site", of, |site| site.less(0).or(given.load(site).less(0)).choose(natural.at(site), given.load(site)))
}

/// What `(set Cost …)` gave a site, or the sum of that over a region.
#[ludeme("cost")]
fn cost(
    cx: &Lowering,
    /// `Cell` if left out, whatever the board is played on.
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named("in")] region: Option<Sites>,
) -> Int {
    let (costs, sites) = (
        cx.names.site_numbers(SiteNumber::Cost, cx.equipment, kind.or(Some(SiteType::Cell))),
        at_or_in(cx, at, region, "`at:` or `in:`"),
    );
    cx.code.sum_over("site", sites, |site| costs.load(site))
}

/// The site with a label, or -1.
///
/// ```lud
/// (is Empty (coord "B2"))
/// ```
#[ludeme("coord")]
pub fn labelled(cx: &Lowering, kind: Option<SiteType>, label: String) -> Int {
    let site = cx.equipment.sites(kind).find(&label).filter(|_| cx.equipment.kind(kind) != SiteType::Edge);
    site.map_or((-1).into(), Int::from)
}

/// The site in a row and a column, or -1.
#[ludeme("coord")]
fn at_crossing(
    code: &Builder,
    equipment: &Equipment,
    tables: &Tables,
    kind: Option<SiteType>,
    #[named] row: Int,
    #[named] column: Int,
) -> Int {
    let kind = equipment.kind(kind);
    let (table, rows, columns) = tables.sites_by_place(kind);
    code.bind_all("place", [row, column], |[row, column]| {
        let is_inside = Bool::all_of([row.at_least(0), row.less(rows), column.at_least(0), column.less(columns)]);
        is_inside.choose(table.at(row.times(columns).plus(column)), -1)
    })
}

/// The site in the middle of the board; of several, the first.
#[ludeme("centrePoint")]
fn centre_point(equipment: &Equipment, kind: Option<SiteType>) -> Int {
    equipment.sites(kind).region(Region::Centre).first().map_or((-1).into(), |&site| site.into())
}

/// The edge between two vertices, or -1.
#[ludeme("edge")]
fn edge_between(code: &Builder, equipment: &Equipment, tables: &Tables, one: Int, other: Int) -> Int {
    if let Some((one, other)) = one.as_int().zip(other.as_int()) {
        let vertices = equipment.whole_board(Some(SiteType::Vertex));
        let exist = vertices.contains(one) && vertices.contains(other);
        return exist
            .then(|| equipment.board.edge_between(one as usize, other as usize))
            .flatten()
            .map_or((-1).into(), Int::from);
    }
    let edges = tables.incidence(SiteType::Vertex, SiteType::Edge);
    code.bind_all("end", [one, other], |[one, other]| {
        one.equals(other).choose(-1, edges.at(one).intersect(edges.at(other)).nth(0))
    })
}

/// How many rows, or columns, the board has.
#[ludeme("count Rows", "count Columns")]
fn count_rows(equipment: &Equipment, calls: &Calls, kind: Option<SiteType>) -> Int {
    let sites = equipment.sites(kind);
    if calls.spelling() == "count Rows" { sites.rows() } else { sites.columns() }.len().into()
}

/// How many cells, vertices or edges the board has.
#[ludeme("count Cells", "count Vertices", "count Edges")]
fn count_elements(equipment: &Equipment, calls: &Calls, _kind: Option<SiteType>) -> Int {
    let kind = match calls.spelling() {
        "count Cells" => SiteType::Cell,
        "count Vertices" => SiteType::Vertex,
        _ => SiteType::Edge,
    };
    equipment.board.sites(kind).len().into()
}

/// How many sites a region or a container has.
///
/// ```lud
/// (= (count Sites in:(sites Empty)) 1)
/// ```
#[ludeme("count Sites")]
fn count_sites(
    cx: &Lowering,
    _kind: Option<SiteType>,
    #[named("in")] region: Option<Sites>,
    /// The number of a container.
    #[named]
    at: Option<Int>,
    /// The name of a container.
    name: Option<String>,
) -> Int {
    let Some(container) = at.or_else(|| name.map(|name| container_named(cx, &name).into())) else {
        return region.unwrap_or_else(|| cx.state.last_to.get().single()).count();
    };
    let hands = cx.equipment.containers[1..].iter().map(|hand| hand.sites);
    Table::of_ints(
        "sizes",
        std::iter::once(cx.equipment.whole_board(None).len()).chain(hands).map(|sites| sites as i32),
        0,
    )
    .at(container)
}

/// The number of the container with this name, which must exist.
pub fn container_named(cx: &Lowering, name: &str) -> usize {
    cx.equipment.containers.iter().rposition(|container| container.name == name).unwrap_or_else(|| {
        let names: Vec<&str> = cx.equipment.containers.iter().map(|container| container.name.as_str()).collect();
        let error = Diagnostic::error(Code::UnknownName, format!("no board or hand is called \"{name}\""));
        cx.diagnostics.report(error.help(format!("the equipment has {}", names.join(", "))));
        0
    })
}

/// How many neighbours of one kind a site has, or the first site of a region. The site is `(last To)` if left out.
#[ludeme("count Adjacent", "count Orthogonal", "count Diagonal", "count Off", "count Neighbours")]
fn count_neighbours(
    state: &State,
    equipment: &Equipment,
    calls: &Calls,
    kind: Option<SiteType>,
    #[named("in")] region: Option<Sites>,
    #[named] at: Option<Int>,
) -> Int {
    let relation = match calls.spelling() {
        "count Adjacent" => Relation::Adjacent,
        "count Orthogonal" => Relation::Orthogonal,
        "count Diagonal" => Relation::Diagonal,
        "count Off" => Relation::OffDiagonal,
        _ => Relation::All,
    };
    let (board, kind) = (&equipment.board, equipment.kind(kind));
    let count = |site| match (kind, relation) {
        (SiteType::Edge, Relation::Diagonal) | (SiteType::Edge | SiteType::Vertex, Relation::OffDiagonal) => 0,
        // Ludii counts the edge itself, at both its ends.
        (SiteType::Edge, _) => board.incident(kind, site, kind).len() + 2,
        _ => board.sites(kind).neighbours(site, relation).len(),
    };
    let site = region.map(|region| region.nth(0)).or(at).unwrap_or(state.last_to.get());
    Table::of_ints("neighbours", (0..board.sites(kind).len()).map(|site| count(site) as i32), -1).at(site)
}

/// A site of a player's hand, or -1 if the player has none.
///
/// ```lud
/// (move (from (handSite Mover)) (to (sites Empty)))
/// ```
#[ludeme("handSite", uses(counts))]
fn hand_site(
    code: &Builder,
    equipment: &Equipment,
    owner: Someone,
    /// Which of the hand's sites, from 0.
    index: Option<Int>,
) -> Int {
    let hand =
        |owner| equipment.containers.iter().find(|hand| hand.kind != ContainerKind::Board && hand.owner == owner);
    let firsts = (0..=equipment.shared()).map(|owner| hand(owner).map_or(-1, |hand| hand.first_site as i32));
    let first = Table::of_ints("hand_of", firsts, -1).at(&owner.index);
    match index {
        None => first,
        Some(index) => code.share("hand", &first, |first| first.less(0).choose(-1, first.plus(index))),
    }
}

/// What a `(map …)` gives for a key. A key that it lacks gives itself.
///
/// ```lud
/// (= (last To) (mapEntry Mover))
/// ```
#[ludeme("mapEntry")]
fn map_entry(
    cx: &Lowering,
    /// Which map; if left out, the first that has the key.
    name: Option<String>,
    key: Someone,
) -> Int {
    let named = cx.equipment.maps.iter().filter(|map| name.as_ref().is_none_or(|name| map.name == *name));
    let drawn: Vec<_> = named.rev().flat_map(|map| maps::drawn_values(cx, map)).collect();
    if drawn.is_empty() {
        return fixed_entry(cx, name, &key.index);
    }
    cx.code.bind("key", &key.index, |key| {
        let fixed = fixed_entry(cx, name, key);
        drawn.iter().fold(fixed, |others, entry| key.equals(entry.key).choose(entry.kept_in.get(), others))
    })
}

fn fixed_entry(cx: &Lowering, name: Option<String>, key: &Int) -> Int {
    let entries = cx.tables.map_entries.get(name.clone(), || {
        let equipment = cx.equipment;
        let maps = equipment.maps.iter().filter(|map| name.as_ref().is_none_or(|name| map.name == *name));
        std::sync::Arc::new(
            maps.rev().flat_map(|map| entries_of(cx, map)).collect::<std::collections::BTreeMap<i32, i32>>(),
        )
    });
    let value = |key: i32| entries.get(&key).copied().unwrap_or(key);
    if let Some(key) = key.as_int() {
        return value(key as i32).into();
    }
    let Some((&least, &most)) = entries.keys().next().zip(entries.keys().next_back()) else { return key.clone() };
    cx.code.bind("key", key, |key| {
        if i64::from(most) - i64::from(least) > WIDEST_MAP {
            let index = Ints::of(entries.keys().copied()).find(key);
            return cx.code.bind("index", index, |index| {
                index.less(0).choose(key, Ints::of(entries.values().copied()).item(index))
            });
        }
        let changes = cx
            .tables
            .map_changes
            .get(name, || Table::of_ints("map", (least..=most).map(|key| value(key).wrapping_sub(key)), 0));
        key.plus(changes.at(key.minus(least)))
    })
}

/// The site of a region that has `index` lower sites before it, or -1.
#[ludeme("regionSite")]
fn region_site(region: Sites, #[named] index: Int) -> Int {
    region.nth(index)
}

/// The keys and their values, sorted by key. As in Ludii, a pair with `Off` on either side is left out, and the
/// last pair for a key wins.
fn entries_of(cx: &Lowering, map: &Map) -> Vec<(i32, i32)> {
    if cx.limits.count_work(map.pairs.len()).is_err() {
        return Vec::new();
    }
    let fixed = map.pairs.iter().filter(|pair| !maps::is_drawn(pair));
    let pairs = fixed.map(|(key, value)| (number_of(cx, key), number_of(cx, value)));
    let entries: std::collections::BTreeMap<_, _> = pairs.filter(|&(key, value)| key != -1 && value != -1).collect();
    entries.into_iter().collect()
}

fn number_of(cx: &Lowering, entry: &MapEntry) -> i32 {
    match entry {
        MapEntry::Known(number) => *number,
        MapEntry::Computed(lazy) => cx.lower(lazy).as_int().map(|number| number as i32).unwrap_or_else(|| {
            let error = Diagnostic::error(Code::NotConstant, "a map needs this number before play starts");
            cx.diagnostics.report_at(lazy.origin(), error);
            -1
        }),
        _ => -1,
    }
}
