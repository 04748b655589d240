//! The steps, walks and straight paths that lead from a site. The board never changes, so each is a table, made once.

use ludc_board::SiteType;
use ludc_ir::{Expr, IntTable, Rays, Relation, SiteSet, Table};

use super::{Compass, Dirs, Headings, Lowering};
use crate::equipment::StepType;

/// One ray, while it is being walked.
#[derive(Clone, Debug)]
pub struct Ray {
    sites: Table<IntTable>,
    start: Expr,
    /// Its place among all the rays of its table.
    pub index: Expr,
}

impl Ray {
    /// The site that many steps away, from 1. It is -1 just past the end, and must not be asked beyond that.
    pub fn site(&self, steps: impl Into<Expr>) -> Expr {
        self.sites.at(self.start.plus(steps))
    }

    pub fn length(&self) -> Expr {
        self.site(0)
    }
}

impl Lowering {
    /// For each site, those one step away.
    pub(crate) fn neighbours(&mut self, compass: &Compass, kind: Option<SiteType>) -> Table<Relation> {
        let kind = self.kind(kind);
        self.cached(("neighbours", compass.clone(), kind), |cx| {
            let sites = cx.equipment.board.sites(kind);
            let row =
                |site| compass.at(site).iter().flat_map(|&direction| sites.steps(site, direction)).copied().collect();
            Table::of_sets(compass.name(), (0..sites.len()).map(row))
        })
    }

    /// For each site its rays, none longer than `longest`.
    pub(crate) fn rays(&mut self, compass: &Compass, kind: Option<SiteType>, longest: usize) -> Table<Rays> {
        let kind = self.kind(kind);
        self.cached(("rays", compass.clone(), kind, longest), |cx| {
            let sites = cx.equipment.board.sites(kind);
            let from = |site| {
                let radials = compass.at(site).iter().flat_map(|&direction| sites.radials(site, direction));
                radials.map(|radial| radial.iter().skip(1).take(longest).map(|&site| site as u16).collect()).collect()
            };
            Table::new(compass.name(), Rays((0..sites.len()).map(from).collect()))
        })
    }

    /// For each site, all those on its rays.
    pub(crate) fn reach(&mut self, compass: &Compass, kind: Option<SiteType>) -> Table<Relation> {
        self.cached(("reach", compass.clone(), self.kind(kind)), |cx| {
            Table::new(format!("along_{}", compass.name()), cx.rays(compass, kind, usize::MAX).reach())
        })
    }

    /// The value of `case` for the compass that applies.
    pub(crate) fn by_compass(
        &mut self,
        headings: &Headings,
        mut case: impl FnMut(&mut Self, &Compass) -> Expr,
    ) -> Expr {
        headings.index.switch(headings.compasses.iter().map(|compass| case(self, compass)))
    }

    /// The sites one step from a site.
    pub(crate) fn steps(&mut self, dirs: &Dirs, kind: Option<SiteType>, site: &Expr) -> Expr {
        let headings = self.headings(dirs, kind, site);
        self.by_compass(&headings, |cx, compass| cx.neighbours(compass, kind).at(site))
    }

    /// Where walks from a site end, if they stay on the board.
    pub(crate) fn walk_ends(
        &mut self,
        kind: Option<SiteType>,
        walks: &[Vec<StepType>],
        rotates: &Expr,
        site: &Expr,
    ) -> Expr {
        let kind = self.kind(kind);
        let mut ends = |rotates: bool| {
            let table = self.cached(("walks", kind, walks.to_vec(), rotates), |cx| {
                let sites = cx.equipment.board.sites(kind);
                let headings = sites.supported_directions(ludc_board::Relation::Orthogonal).iter().take(if rotates {
                    usize::MAX
                } else {
                    1
                });
                let ends_from = |from| -> SiteSet {
                    let starts = headings.clone().flat_map(|&heading| walks.iter().map(move |walk| (heading, walk)));
                    starts.filter_map(|(heading, walk)| cx.equipment.walk(kind, from, heading, walk)?.pop()).collect()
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

    /// Runs `body` for each ray that leaves a site, in Ludii's order.
    pub(crate) fn each_ray(
        &mut self,
        headings: &Headings,
        kind: Option<SiteType>,
        site: &Expr,
        body: impl FnOnce(&mut Self, &Ray) -> Expr,
    ) -> Expr {
        let sites = self.board(kind);
        let all = self.cached(("all rays", headings.compasses.clone(), self.kind(kind)), |cx| {
            let tables: Vec<_> = headings.compasses.iter().map(|compass| cx.rays(compass, kind, usize::MAX)).collect();
            Table::new(tables[0].name(), Rays(tables.iter().flat_map(|rays| rays.0.iter().cloned()).collect()))
        });
        let is_on_board = Expr::from(headings.compasses.len() == 1).or(Expr::from(sites.clone()).contains(site));
        is_on_board.then(self.each_ray_of(&all, &headings.index.times(sites.len()).plus(site), body))
    }

    /// Runs `body` for each ray in one entry of a table.
    pub(crate) fn each_ray_of(
        &mut self,
        rays: &Table<Rays>,
        index: &Expr,
        body: impl FnOnce(&mut Self, &Ray) -> Expr,
    ) -> Expr {
        // Each ray is laid out as its length, its sites and -1.
        let [first, end, starts, sites] = self.cached(("flat rays", rays.clone()), |_| {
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
            [
                table("first", &bounds[..rays.0.len()], 0),
                table("end", &bounds[1..], 0),
                table("starts", &starts, 0),
                table("sites", &sites, -1),
            ]
        });
        self.bind("fan", index, |cx, index| {
            cx.range("ray", first.at(index), end.at(index), |cx, ray| {
                cx.bind("start", starts.at(ray), |cx, start| {
                    body(cx, &Ray { sites, start: start.clone(), index: ray.clone() })
                })
            })
        })
    }

    /// Runs `body` with each number of steps along a ray, up to `most`, and the site there, until it leaves.
    pub(crate) fn along(
        &mut self,
        ray: &Ray,
        most: &Expr,
        body: impl FnOnce(&mut Self, &Expr, &Expr, ludc_ir::Var) -> Expr,
    ) -> Expr {
        self.block(|cx, stop| {
            cx.range("steps", 1, ray.length().min(most).plus(1), |cx, steps| {
                cx.bind("site", ray.site(steps), |cx, site| body(cx, steps, site, stop))
            })
        })
    }
}
