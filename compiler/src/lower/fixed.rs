//! Works out sets of sites that stand beside a game's rules, such as those in its `graphics`.
//!
//! Each is lowered by itself against the finished equipment, with limits of its own. So this costs far less than
//! lowering the rules again, cannot change them, and a mistake in one set loses only that set.

use ludc_grammar::{Node, SourceMap};
use ludc_ir::typed::*;
use ludc_ir::{SiteSet, with_stack};

use super::meaning::features_with;
use super::program::Text;
use super::{Rulebook, Rules};
use crate::check::{Arg, Checked, Lazy, fitted};
use crate::code::{Builder, Draft};
use crate::diagnostics::{Calls, Diagnostics, Limits};
use crate::equipment::{Contents, Region};
use crate::guarded;
use crate::scope::Purpose;
use crate::signature::Param;

/// The sites that a node stands for, unless it is no region, has a mistake or depends on the position.
pub fn sites(rules: &Rules, map: &SourceMap, node: &Node) -> Option<SiteSet> {
    evaluate(rules, map, &with_stack(|| fitted(node, &Sites::SHAPE))?)
}

/// Likewise for a region of the equipment. A family, such as `Rows`, gives none.
pub fn region(rules: &Rules, map: &SourceMap, region: &Region) -> Option<SiteSet> {
    match &region.contents {
        Contents::Sites(sites) => {
            let known = sites.iter().filter_map(|&site| u16::try_from(site).ok());
            Some(known.map(usize::from).collect())
        }
        Contents::Computed(parts) => {
            parts.iter().try_fold(SiteSet::default(), |all, part| Some(all.union(&evaluate(rules, map, part)?)))
        }
        Contents::Static(_) => None,
    }
}

fn evaluate(rules: &Rules, map: &SourceMap, region: &Arg) -> Option<SiteSet> {
    let lower = || {
        let (calls, draft, tree) = (Calls::default(), Draft::default(), Checked::alone(region.clone()));
        let (diagnostics, limits) = (Diagnostics::new(&calls, map), Limits::new(&calls, map));
        let code = Builder::new(&draft, &calls, &diagnostics);
        let features = features_with(rules.features, &tree).with(&rules.equipment);
        let text = Text::new(&tree, &code, &limits, features.style, None, None);
        let sites = text.lowering(&rules.equipment, features, &Rulebook::default(), |cx| {
            let cx = cx.in_turn(rules.equipment.players.min(1), Purpose::default());
            cx.constant(&cx.lower(&Lazy::<Sites>::new(region)))
        })?;
        sites.as_sites().filter(|_| limits.check().is_ok() && !diagnostics.has_errors()).cloned()
    };
    with_stack(|| guarded(lower).ok().flatten())
}
