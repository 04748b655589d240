//! Which sites are a step or a walk apart.

use ludc_board::{Direction, SiteType};
use ludc_ir::typed::*;
use ludc_ir::{Rays, Relation, SiteSet, Table};

use super::Tables;
use crate::equipment::StepType;

/// The directions to take from each site.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Compass {
    Everywhere(Vec<Direction>),
    BySite(Table<Vec<Vec<Direction>>>),
}

impl Compass {
    pub fn of(directions: impl IntoIterator<Item = Direction>) -> Self {
        Self::Everywhere(directions.into_iter().collect())
    }

    pub fn by_site(rows: impl IntoIterator<Item = Vec<Direction>>) -> Self {
        Self::BySite(Table::new("by_site", rows.into_iter().collect()))
    }

    pub fn at(&self, site: usize) -> &[Direction] {
        match self {
            Self::Everywhere(directions) => directions,
            Self::BySite(table) => table.get(site).map_or(&[], Vec::as_slice),
        }
    }

    /// A name for tables that are made from it.
    pub fn name(&self) -> String {
        match self {
            Self::Everywhere(directions) => {
                directions.iter().map(|direction| direction.name()).collect::<Vec<_>>().join("_")
            }
            Self::BySite(table) => table.name().to_owned(),
        }
    }
}

impl Tables<'_> {
    /// A compass at a site, with each class of directions spelled out.
    pub fn single_headings(&self, compass: &Compass, kind: Option<SiteType>, site: usize) -> Vec<Direction> {
        let (sites, mut headings) = (self.equipment.sites(kind), Vec::new());
        for direction in compass.at(site) {
            let members = direction
                .relation()
                .map_or(std::slice::from_ref(direction), |relation| sites.supported_directions_at(site, relation));
            members
                .iter()
                .for_each(|&heading| headings.extend(Some(heading).filter(|heading| !headings.contains(heading))));
        }
        headings
    }

    /// The headings of `compass` that `others` lacks. They follow those of `others` if that is to be `kept`.
    pub fn further_headings(&self, compass: &Compass, others: &Compass, kept: bool, kind: Option<SiteType>) -> Compass {
        self.memos.further_headings.get((compass.clone(), others.clone(), kept, self.equipment.kind(kind)), || {
            Compass::by_site((0..self.equipment.sites(kind).len()).map(|site| {
                let [mut further, others] = [compass, others].map(|each| self.single_headings(each, kind, site));
                further.retain(|heading| !others.contains(heading));
                if kept { [others, further].concat() } else { further }
            }))
        })
    }

    /// For each site, those one step away.
    pub fn neighbours(&self, compass: &Compass, kind: Option<SiteType>) -> Table<Relation> {
        let kind = self.equipment.kind(kind);
        self.memos.neighbours.get((compass.clone(), kind), || {
            let sites = self.equipment.board.sites(kind);
            let row =
                |site| compass.at(site).iter().flat_map(|&direction| sites.steps(site, direction)).copied().collect();
            Table::of_sets(compass.name(), (0..sites.len()).map(row))
        })
    }

    /// Where walks from a site end, if they stay on the board.
    pub fn walk_ends(&self, kind: Option<SiteType>, walks: &[Vec<StepType>], rotates: &Bool, site: &Int) -> Sites {
        let kind = self.equipment.kind(kind);
        let ends = |rotates: bool| {
            let table = self.memos.walk_ends.get((kind, walks.to_vec(), rotates), || {
                let sites = self.equipment.board.sites(kind);
                let headings = sites.supported_directions(ludc_board::Relation::Orthogonal).iter().take(if rotates {
                    usize::MAX
                } else {
                    1
                });
                let ends_from = |from| -> SiteSet {
                    let starts = headings.clone().flat_map(|&heading| walks.iter().map(move |walk| (heading, walk)));
                    starts.filter_map(|(heading, walk)| self.equipment.walk(kind, from, heading, walk)?.pop()).collect()
                };
                Table::of_sets("leaps", (0..sites.len()).map(ends_from))
            });
            table.at(site)
        };
        match rotates.as_bool() {
            Some(rotates) => ends(rotates),
            None => rotates.choose(ends(true), ends(false)),
        }
    }

    /// For each site, its neighbours in one direction.
    pub fn neighbours_in(&self, direction: Direction, kind: Option<SiteType>) -> Table<Relation> {
        self.neighbours(&Compass::of([direction]), kind)
    }

    /// For each site of one kind, those of another that touch it.
    pub fn incidence(&self, of: SiteType, result: SiteType) -> Table<Relation> {
        self.memos.incidence.get((of, result), || {
            let board = &self.equipment.board;
            Table::of_sets(
                "touching",
                (0..board.sites(of).len()).map(|site| board.incident(of, site, result).into_iter().collect()),
            )
        })
    }

    /// For each site, those one step away in Ludii's order, each as a ray of its own.
    pub fn ordered_steps(&self, compass: &Compass, kind: Option<SiteType>) -> Table<Rays> {
        self.memos.ordered_steps.get((compass.clone(), self.equipment.kind(kind)), || {
            let sites = self.equipment.sites(kind);
            let fan = |site| {
                compass
                    .at(site)
                    .iter()
                    .flat_map(|&heading| sites.steps(site, heading))
                    .map(|&to| vec![to as u16])
                    .collect()
            };
            Table::new(compass.name(), Rays((0..sites.len()).map(fan).collect()))
        })
    }

    /// For each site, those that many steps along its rays.
    pub fn ring(&self, kind: Option<SiteType>, direction: Direction, distance: usize) -> Table<Relation> {
        if distance == 1 {
            return self.neighbours_in(direction, kind);
        }
        self.memos.ring.get((self.equipment.kind(kind), direction, distance), || {
            let sites = self.equipment.sites(kind);
            let row = |site| {
                sites
                    .radials(site, direction)
                    .iter()
                    .filter_map(|radial| radial.get(distance))
                    .copied()
                    .collect::<SiteSet>()
            };
            Table::of_sets(format!("{}_{distance}", direction.name()), (0..sites.len()).map(row))
        })
    }
}
