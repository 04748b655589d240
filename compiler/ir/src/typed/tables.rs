//! What can be asked of the board's tables.

use super::{Bool, Int, Ints, Sites};
use crate::{Connection, Expr, IntTable, Intrinsic, LineRule, Lines, Rays, Relation, Table};

impl Table<IntTable> {
    pub fn at(&self, index: impl Into<Int>) -> Int {
        Int(self.lookup(index.into().0))
    }
}

impl Table<Relation> {
    /// One row. Outside the table it has no sites.
    pub fn at(&self, index: impl Into<Int>) -> Sites {
        Sites(self.lookup(index.into().0))
    }

    /// The union of the rows of `sites`.
    pub fn around(&self, sites: impl Into<Sites>) -> Sites {
        Sites(self.lookup_all(sites.into().0))
    }

    /// The seeds, and all that can be reached from them within a set.
    pub fn flood(&self, seeds: impl Into<Sites>, within: impl Into<Sites>) -> Sites {
        Sites(Expr::intrinsic(Intrinsic::Flood(self.clone()), [seeds.into().0, within.into().0]))
    }

    /// The size of each connected group, in the order of their lowest sites.
    pub fn group_sizes(&self, sites: &Sites) -> Ints {
        Ints(Expr::intrinsic(Intrinsic::GroupSizes(self.clone()), [sites.0.clone()]))
    }

    /// The size of the largest connected group, or zero.
    pub fn largest_group(&self, sites: &Sites) -> Int {
        Int(Expr::intrinsic(Intrinsic::LargestGroup(self.clone()), [sites.0.clone()]))
    }
}

impl Table<Rays> {
    /// Along each ray, the open sites up to the first that is not open, and that one too.
    pub fn slide(&self, from: &Int, open: &Sites) -> Sites {
        Sites(Expr::intrinsic(Intrinsic::Slide(self.clone()), [from.0.clone(), open.0.clone()]))
    }

    /// Along each ray, the unbroken run of `between`, if a site of `ends` follows it.
    pub fn flank(&self, from: &Int, between: &Sites, ends: &Sites) -> Sites {
        Sites(Expr::intrinsic(Intrinsic::Flank(self.clone()), [from.0.clone(), between.0.clone(), ends.0.clone()]))
    }
}

impl Table<Lines> {
    /// Whether the site and some of the sites make a line of that length.
    pub fn has_line(&self, rule: LineRule, site: &Int, sites: &Sites, length: &Int) -> Bool {
        Bool(Expr::intrinsic(Intrinsic::Line(self.clone(), rule), [site.0.clone(), sites.0.clone(), length.0.clone()]))
    }
}

impl Table<Connection> {
    /// Whether the site's group within the sites meets the goal.
    pub fn is_met(&self, site: &Int, sites: &Sites) -> Bool {
        Bool(Expr::intrinsic(Intrinsic::Connects(self.clone()), [site.0.clone(), sites.0.clone()]))
    }
}
