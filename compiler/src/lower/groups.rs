//! Groups: the sites that can be reached from one another by steps.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Relation, Table};

use super::{Dirs, Lowering, directions, rays};
use crate::code::append;

/// Which sites are a step apart.
#[derive(Clone, Debug)]
pub struct Adjacency {
    pub kind: Option<SiteType>,
    dirs: Dirs,
    /// The neighbours of each site, unless they depend on the position.
    pub table: Option<Table<Relation>>,
}

impl Adjacency {
    /// `Adjacent` unless directions are given.
    pub fn new(cx: &Lowering, kind: Option<SiteType>, dirs: Option<Dirs>) -> Self {
        let (dirs, anywhere) = (dirs.unwrap_or_default(), cx.code.unknown("site").get());
        let table =
            directions::headings(cx, &dirs, kind, &anywhere).fixed().map(|compass| cx.tables.neighbours(compass, kind));
        Self { kind, dirs, table }
    }

    /// The sites a step from any of these.
    pub fn around(&self, cx: &Lowering, sites: &Sites) -> Sites {
        match &self.table {
            Some(table) => table.around(sites),
            None => cx.code.union_over("site", sites, |site| rays::steps(cx, &self.dirs, self.kind, site)),
        }
    }

    /// The seeds, and all that can be reached from them within a set.
    pub fn flood(&self, cx: &Lowering, seeds: &Sites, within: &Sites) -> Sites {
        match &self.table {
            Some(table) => table.flood(seeds, within),
            None => cx.code.bind("within", within, |within| {
                cx.code.closure(seeds, |newest, _| self.around(cx, newest).intersect(within))
            }),
        }
    }

    /// The seeds, and all that can be reached from them through sites, as `site`, that pass a test.
    pub fn spread(&self, cx: &Lowering, seeds: &Sites, site: Unknown, test: &Bool) -> Sites {
        match cx.pieces.as_set(site, test, self.kind) {
            Some(within) => self.flood(cx, seeds, &within),
            None => {
                cx.code.closure(seeds, |newest, reached| site.filter(self.around(cx, newest).without(reached), test))
            }
        }
    }

    /// The size of each group that the sites make.
    pub fn group_sizes(&self, cx: &Lowering, sites: &Sites) -> Ints {
        if let Some(table) = &self.table {
            return table.group_sizes(sites);
        }
        cx.code.bind("members", sites, |sites| {
            cx.code.collect(|sizes| {
                cx.code.each_group_from(
                    sites,
                    |seed| self.flood(cx, &seed.single(), sites),
                    |group| append(sizes, group.count()),
                )
            })
        })
    }
}
