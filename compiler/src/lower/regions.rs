//! The sets of sites that the equipment's regions stand for.

use ludc_ir::SiteSet;
use ludc_ir::typed::*;

use super::Lowering;
use crate::equipment::{Contents, Region};

/// The sets that a region was declared with.
pub fn parts_of(cx: &Lowering, region: &Region) -> Vec<Sites> {
    match &region.contents {
        Contents::Sites(sites) => vec![Sites::union_of(sites.iter().map(|&site| Int::from(site).single()))],
        Contents::Computed(parts) => parts.iter().map(|part| cx.lower(part)).collect(),
        Contents::Static(families) => families
            .iter()
            .flat_map(|&family| cx.tables.family(family))
            .map(|sites| SiteSet::from_iter(sites).into())
            .collect(),
    }
}
