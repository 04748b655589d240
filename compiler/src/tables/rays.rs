//! The straight paths that lead from each site.

use ludc_board::SiteType;
use ludc_ir::{IntTable, Rays, Relation, SiteSet, Table};

use super::{Compass, Tables};

/// Rays, numbered through the whole of their table.
#[derive(Clone)]
pub struct FlatRays {
    /// By site, the number of its first ray, and one more than that of its last.
    pub first: Table<IntTable>,
    pub end: Table<IntTable>,
    /// By ray, where it starts in `sites`.
    pub starts: Table<IntTable>,
    /// Each ray as its length, its sites and -1.
    pub sites: Table<IntTable>,
}

impl Tables<'_> {
    /// For each site its rays, none longer than `longest`.
    pub fn rays(&self, compass: &Compass, kind: Option<SiteType>, longest: usize) -> Table<Rays> {
        let kind = self.equipment.kind(kind);
        self.memos.rays.get((compass.clone(), kind, longest), || {
            let sites = self.equipment.board.sites(kind);
            let from = |site| {
                let radials = compass.at(site).iter().flat_map(|&direction| sites.radials(site, direction));
                radials.map(|radial| radial.iter().skip(1).take(longest).map(|&site| site as u16).collect()).collect()
            };
            Table::new(compass.name(), Rays((0..sites.len()).map(from).collect()))
        })
    }

    /// For each site, all those on its rays that are no further than `longest`.
    pub fn reach(&self, compass: &Compass, kind: Option<SiteType>, longest: usize) -> Table<Relation> {
        self.memos.reach.get((compass.clone(), self.equipment.kind(kind), longest), || {
            Table::new(format!("along_{}", compass.name()), self.rays(compass, kind, longest).reach())
        })
    }

    /// Whether two headings of a relation ever lead from one site to the same other.
    pub fn rays_overlap(&self, kind: SiteType, among: ludc_board::Relation) -> bool {
        self.memos.rays_overlap.get((kind, among), || {
            let sites = self.equipment.board.sites(kind);
            let reach = |&heading| self.reach(&Compass::of([heading]), Some(kind), usize::MAX);
            let reaches: Vec<_> = sites.supported_directions(among).iter().map(reach).collect();
            (0..sites.len()).any(|site| {
                let rows = reaches.iter().map(|reach| &reach.0[site]);
                rows.clone().map(SiteSet::len).sum::<usize>()
                    > rows.fold(SiteSet::default(), |all, row| all.union(row)).len()
            })
        })
    }

    /// The rays of several compasses, one table after the other.
    pub fn joined_rays(&self, compasses: &[Compass], kind: Option<SiteType>) -> Table<Rays> {
        self.memos.joined_rays.get((compasses.to_vec(), self.equipment.kind(kind)), || {
            let tables: Vec<_> = compasses.iter().map(|compass| self.rays(compass, kind, usize::MAX)).collect();
            Table::new(tables[0].name(), Rays(tables.iter().flat_map(|rays| rays.0.iter().cloned()).collect()))
        })
    }

    /// The same rays, in tables of numbers that a loop can read.
    pub fn flat_rays(&self, rays: &Table<Rays>) -> FlatRays {
        self.memos.flat_rays.get(rays.clone(), || {
            let (mut bounds, mut starts, mut sites) = (vec![0], Vec::new(), Vec::new());
            for fan in &rays.0 {
                for ray in fan {
                    starts.push(sites.len() as i32);
                    sites.extend(
                        std::iter::once(ray.len() as i32).chain(ray.iter().map(|&site| site.into())).chain([-1]),
                    );
                }
                bounds.push(starts.len() as i32);
            }
            let table = |name: &str, values: &[i32], default| {
                Table::of_ints(format!("{}_{name}", rays.name()), values.iter().copied(), default)
            };
            FlatRays {
                first: table("first", &bounds[..rays.0.len()], 0),
                end: table("end", &bounds[1..], 0),
                starts: table("starts", &starts, 0),
                sites: table("sites", &sites, -1),
            }
        })
    }

    /// By `steps * sites + site`, the sites on its rays that are no further than that, up to `longest`.
    pub fn within_steps(&self, compass: &Compass, kind: Option<SiteType>, longest: usize) -> Table<Relation> {
        self.memos.within_steps.get(self.rays(compass, kind, usize::MAX), || {
            Table::of_sets("within", (0..=longest).flat_map(|steps| self.rays(compass, kind, steps).reach().0))
        })
    }

    /// For each site, the one so many steps along its first ray that is long enough, or else itself.
    pub fn site_ahead(&self, compass: &Compass, kind: Option<SiteType>, steps: i64) -> Table<IntTable> {
        self.memos.site_ahead.get((compass.clone(), self.equipment.kind(kind), steps), || {
            let rays = self.rays(compass, kind, steps.max(0) as usize);
            let reached =
                |site: usize| rays.0.get(site)?.iter().find_map(|ray| ray.get(usize::try_from(steps - 1).ok()?));
            Table::of_ints(
                "ahead",
                (0..rays.0.len().max(self.equipment.total_sites))
                    .map(|site| reached(site).map_or(site as i32, |&to| to.into())),
                -1,
            )
        })
    }
}
