//! Slides and custodial arguments.
//!
//! On most boards the numbers along a ray only rise or only fall. The first obstacle is then the lowest or the highest
//! bit under the ray's mask, and nothing has to be walked.

use ludc_ir::{Ray, Rays};

use super::lanes::Lanes;
use super::stars::Stars;
use super::{CallSite, MaskTable, Recipe, Routine};
use crate::memory::Bits;

/// Wider sets cost more to mask than a ray costs to walk.
const WIDEST_MASKED: usize = 6;

/// Masks for each site, padded with empty ones to the same number, so that the loop over them is predictable.
struct Masks<const W: usize> {
    masks: Vec<Bits<W>>,
    per_site: usize,
}

impl<const W: usize> Masks<W> {
    fn of(rays: &Rays, wanted: fn(&Ray) -> bool) -> Self {
        let per_site = rays.0.iter().map(|rays| rays.iter().filter(|ray| wanted(ray)).count()).max().unwrap_or(0);
        let mut masks = vec![Bits::EMPTY; per_site * rays.0.len()];
        for (site, rays) in rays.0.iter().enumerate() {
            for (mask, ray) in masks[site * per_site..].iter_mut().zip(rays.iter().filter(|ray| wanted(ray))) {
                ray.iter().for_each(|&site| mask.insert(site.into()));
            }
        }
        Self { masks, per_site }
    }

    fn table(&self) -> MaskTable {
        let rows = self.masks.chunks(self.per_site.max(1)).map(|row| row.iter().flat_map(|mask| mask.0).collect());
        MaskTable::new(&rows.collect::<Vec<_>>(), W * self.per_site, 0)
    }

    #[inline(always)]
    fn from(&self, site: usize) -> &[Bits<W>] {
        &self.masks[site * self.per_site..][..self.per_site]
    }
}

struct Fan<const W: usize> {
    rising: Masks<W>,
    falling: Masks<W>,
    /// For each site, the rays that have no mask.
    winding: Vec<Vec<Ray>>,
    /// The same masks as vectors, on a board of several words where every ray has one.
    stars: Option<Stars<W>>,
}

impl<const W: usize> Fan<W> {
    fn rises(ray: &Ray) -> bool {
        W <= WIDEST_MASKED && ray.len() > 1 && ray.is_sorted_by(|a, b| a < b)
    }

    fn falls(ray: &Ray) -> bool {
        W <= WIDEST_MASKED && ray.len() > 1 && ray.is_sorted_by(|a, b| a > b)
    }

    fn of(rays: &Rays) -> Self {
        // A ray of one site both rises and falls. It goes with those that lead the same way, which keeps both kinds
        // few: the site is put before it while sorting.
        let from_site = |(site, rays): (usize, &Vec<Ray>)| -> Vec<Ray> {
            rays.iter().map(|ray| std::iter::once(site as u16).chain(ray.iter().copied()).collect()).collect()
        };
        let whole = Rays(rays.0.iter().enumerate().map(from_site).collect());
        let is_winding = |ray: &&Ray| ray.len() > 1 && !Self::rises(ray) && !Self::falls(ray);
        let winding = |rays: &Vec<Ray>| rays.iter().filter(is_winding).map(|ray| ray[1..].to_vec()).collect();
        let without_origins = |mut masks: Masks<W>| {
            for (at, mask) in masks.masks.iter_mut().enumerate() {
                *mask = *mask - Bits::single(at / masks.per_site);
            }
            masks
        };
        let [rising, falling] = [Self::rises, Self::falls].map(|wanted| without_origins(Masks::of(&whole, wanted)));
        let winding: Vec<Vec<Ray>> = whole.0.iter().map(winding).collect();
        let masks = (0..winding.len()).map(|site| [rising.from(site), falling.from(site)]);
        let stars = (W > 1 && winding.iter().all(Vec::is_empty)).then(|| Stars::of(masks)).flatten();
        Self { rising, falling, winding, stars }
    }

    #[inline(always)]
    fn slide(&self, site: usize, open: Bits<W>) -> Bits<W> {
        let mut reached = Bits::EMPTY;
        let Some(winding) = self.winding.get(site) else { return reached };
        for ray in winding {
            for &site in ray {
                reached.insert(site.into());
                if !open.contains(site.into()) {
                    break;
                }
            }
        }
        for &ray in self.rising.from(site) {
            reached = reached | (ray & (ray - open).up_to_lowest());
        }
        for &ray in self.falling.from(site) {
            reached = reached | (ray & (ray - open).down_to_highest());
        }
        reached
    }

    #[inline(always)]
    fn flank(&self, site: usize, between: Bits<W>, ends: Bits<W>) -> Bits<W> {
        let mut runs = Bits::EMPTY;
        let Some(winding) = self.winding.get(site) else { return runs };
        for ray in winding {
            let length = ray.iter().take_while(|&&site| between.contains(site.into())).count();
            if ray.get(length).is_some_and(|&end| ends.contains(end.into())) {
                ray[..length].iter().for_each(|&site| runs.insert(site.into()));
            }
        }
        let ends = ends - between;
        for &ray in self.rising.from(site) {
            let reached = ray & (ray - between).up_to_lowest();
            runs = runs | reached.only_if((reached & ends).any());
        }
        for &ray in self.falling.from(site) {
            let reached = ray & (ray - between).down_to_highest();
            runs = runs | reached.only_if((reached & ends).any());
        }
        runs & between
    }
}

pub(super) fn slide<const W: usize>(call: &mut CallSite, rays: &Rays) -> Routine {
    let (fan, [site, open], dst) = (call.prepared(|| Fan::<W>::of(rays)), call.operands(), call.dst);
    if let Some(stars) = fan.stars.clone() {
        return stars.slide(call);
    }
    let is_short = W == 1 && fan.winding.iter().all(Vec::is_empty) && fan.rising.per_site + fan.falling.per_site <= 8;
    let recipe = is_short.then(|| Recipe::Slide { rising: fan.rising.table(), falling: fan.falling.table() });
    let routine = Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            *memory.set_mut(dst) = fan.slide(memory.int(site) as usize, memory.operand(open));
            0
        },
    );
    routine.writing(dst).or_inline(recipe)
}

pub(super) fn flank<const W: usize>(call: &mut CallSite, rays: &Rays) -> Routine {
    if let Some(lanes) = (W == 1).then(|| Lanes::of(rays)).flatten() {
        return lanes.flank(call);
    }
    let (fan, [site, between, ends], dst) = (call.prepared(|| Fan::<W>::of(rays)), call.operands(), call.dst);
    let routine = Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            *memory.set_mut(dst) = fan.flank(memory.int(site) as usize, memory.operand(between), memory.operand(ends));
            0
        },
    );
    routine.writing(dst)
}

/// How to find every site that flanks something.
enum Search<const W: usize> {
    /// The sites that can step along each lane, and by how much.
    Lanes(Vec<(Bits<W>, i32)>),
    EachSite(Fan<W>),
}

pub(super) fn flankers<const W: usize>(call: &mut CallSite, rays: &Rays) -> Routine {
    if let Some(lanes) = (W == 1).then(|| Lanes::of(rays)).flatten() {
        return lanes.flankers(call);
    }
    let search = call.prepared(|| match rays.lanes() {
        Some(lanes) => Search::<W>::Lanes(lanes.iter().map(|lane| (Bits::of(&lane.from), lane.by)).collect()),
        None => Search::EachSite(Fan::of(rays)),
    });
    let ([between, ends], dst) = (call.operands(), call.dst);
    let routine = Routine::new(
        call.operands,
        #[inline(always)]
        move |mut memory, _, _| {
            let (between, ends, mut found) = (memory.operand::<W>(between), memory.operand::<W>(ends), Bits::EMPTY);
            match &*search {
                Search::Lanes(lanes) => {
                    for &(from, by) in lanes {
                        let mut run = (ends - between).shifted(-by) & from & between;
                        while run.any() {
                            let before = run.shifted(-by) & from;
                            (found, run) = (found | before, before & between);
                        }
                    }
                }
                Search::EachSite(fan) => {
                    for site in 0..fan.winding.len() {
                        if fan.flank(site, between, ends).any() {
                            found.insert(site);
                        }
                    }
                }
            }
            *memory.set_mut(dst) = found;
            0
        },
    );
    routine.writing(dst)
}
