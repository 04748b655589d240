//! The steps, walks and straight paths that lead from a site. The board never changes, so each is a table, made once.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{IntTable, Rays, Table};

use super::{Dirs, Headings, Lowering, directions};
use crate::tables::FlatRays;

/// One ray, while it is being walked.
#[derive(Clone, Debug)]
pub struct Ray {
    sites: Table<IntTable>,
    start: Int,
    /// Its place among all the rays of its table.
    pub index: Int,
}

impl Ray {
    /// The site that many steps away, from 1. It is -1 just past the end, and must not be asked beyond that.
    pub fn site(&self, steps: impl Into<Int>) -> Int {
        self.sites.at(self.start.plus(steps))
    }

    pub fn length(&self) -> Int {
        self.site(0)
    }
}

/// The sites one step from a site.
pub fn steps(cx: &Lowering, dirs: &Dirs, kind: Option<SiteType>, site: &Int) -> Sites {
    let headings = directions::headings(cx, dirs, kind, site);
    headings.by_compass(|compass| cx.tables.neighbours(compass, kind).at(site))
}

/// Runs `body` for each ray that leaves a site, in Ludii's order.
pub fn each_ray<S: Runnable>(
    cx: &Lowering,
    headings: &Headings,
    kind: Option<SiteType>,
    site: &Int,
    body: impl FnOnce(&Ray) -> S,
) -> S {
    let sites = cx.equipment.whole_board(kind);
    let all = cx.tables.joined_rays(&headings.compasses, kind);
    let is_on_board = Bool::from(headings.compasses.len() == 1).or(Sites::from(sites.clone()).contains(site));
    is_on_board.then(each_ray_of(cx, &all, &headings.index.times(sites.len()).plus(site), body))
}

/// Runs `body` for each ray in one entry of a table.
pub fn each_ray_of<S: Runnable>(cx: &Lowering, rays: &Table<Rays>, index: &Int, body: impl FnOnce(&Ray) -> S) -> S {
    let FlatRays { first, end, starts, sites } = cx.tables.flat_rays(rays);
    cx.code.bind("fan", index, |index| {
        cx.code.range("ray", first.at(index), end.at(index), |ray| {
            cx.code
                .bind("start", starts.at(ray), |start| body(&Ray { sites, start: start.clone(), index: ray.clone() }))
        })
    })
}

/// Runs `body` with each number of steps along a ray, up to `most`, and the site there, until it leaves.
pub fn along<S: Runnable>(cx: &Lowering, ray: &Ray, most: &Int, body: impl FnOnce(&Int, &Int, Exit<S>) -> S) -> S {
    cx.code.block(|stop| {
        cx.code.range("steps", 1, ray.length().min(most).plus(1), |steps| {
            cx.code.bind("site", ray.site(steps), |site| body(steps, site, stop))
        })
    })
}
