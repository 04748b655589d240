//! Groups: the sites that can be reached from one another by steps.

use ludc_board::{Direction, SiteType};
use ludc_ir::{Expr, Intrinsic, Relation, Table, Var};

use super::lists::append;
use super::{Compass, Dirs, Lowering};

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
    pub fn new(cx: &mut Lowering, kind: Option<SiteType>, dirs: Option<Dirs>) -> Self {
        let (dirs, (_, anywhere)) = (dirs.unwrap_or_default(), cx.with_unknown("site", |_, site| site.clone()));
        let table = cx.headings(&dirs, kind, &anywhere).fixed().map(|compass| cx.neighbours(compass, kind));
        Self { kind, dirs, table }
    }

    /// The sites a step from any of these.
    pub fn around(&self, cx: &mut Lowering, sites: &Expr) -> Expr {
        match &self.table {
            Some(table) => table.around(sites),
            None => cx.union_over("site", sites, |cx, site| cx.steps(&self.dirs, self.kind, site)),
        }
    }

    /// The seeds, and all that can be reached from them within a set.
    pub fn flood(&self, cx: &mut Lowering, seeds: &Expr, within: &Expr) -> Expr {
        match &self.table {
            Some(table) => table.flood(seeds, within),
            None => cx.bind("within", within, |cx, within| {
                cx.closure(seeds, |cx, newest, _| self.around(cx, newest).intersect(within))
            }),
        }
    }

    /// The seeds, and all that can be reached from them through sites, as `site`, that pass a test.
    pub fn spread(&self, cx: &mut Lowering, seeds: &Expr, site: Var, test: &Expr) -> Expr {
        match cx.as_set(site, test, self.kind) {
            Some(within) => self.flood(cx, seeds, &within),
            None => {
                cx.closure(seeds, |cx, newest, reached| site.filter(self.around(cx, newest).without(reached), test))
            }
        }
    }

    /// The size of each group that the sites make.
    pub fn group_sizes(&self, cx: &mut Lowering, sites: &Expr) -> Expr {
        if let Some(table) = &self.table {
            return Expr::intrinsic(Intrinsic::GroupSizes(table.clone()), [sites.clone()]);
        }
        cx.bind("members", sites, |cx, sites| {
            cx.collect(|cx, sizes| {
                cx.each_group_from(
                    sites,
                    |cx, seed| self.flood(cx, &seed.single(), sites),
                    |_, group| append(sizes, group.count()),
                )
            })
        })
    }
}

impl Lowering {
    /// For each site, its neighbours in one direction.
    pub(crate) fn neighbours_in(&mut self, direction: Direction, kind: Option<SiteType>) -> Table<Relation> {
        self.neighbours(&Compass::of([direction]), kind)
    }

    /// For each site of one kind, those of another that touch it.
    pub(crate) fn incidence(&mut self, of: SiteType, result: SiteType) -> Table<Relation> {
        self.cached(("incidence", of, result), |cx| {
            let board = &cx.equipment.board;
            Table::of_sets(
                "touching",
                (0..board.sites(of).len()).map(|site| board.incident(of, site, result).into_iter().collect()),
            )
        })
    }

    /// The seeds and all that `onward` leads to. It is given the sites that it last found, and all those so far.
    pub(crate) fn closure(&mut self, seeds: &Expr, onward: impl FnOnce(&mut Self, &Expr, &Expr) -> Expr) -> Expr {
        self.accumulate("reached", seeds, |cx, reached| {
            cx.local("newest", reached, |cx, newest| {
                cx.repeat(|cx, done| {
                    Expr::seq([
                        newest.set(onward(cx, &newest.get(), &reached.get()).without(reached)),
                        newest.get().any().negated().then(done.leave()),
                        reached.set(reached.get().union(newest)),
                    ])
                })
            })
        })
    }

    /// Runs `body` on the group that `grow` gives for each seed that is in no earlier group, unless it is empty.
    pub(crate) fn each_group_from(
        &mut self,
        seeds: &Expr,
        grow: impl FnOnce(&mut Self, &Expr) -> Expr,
        body: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        self.local("unvisited", seeds, |cx, left| {
            cx.repeat(|cx, done| {
                let visit = cx.bind("seed", left.get().nth(0), |cx, seed| {
                    let group = grow(cx, seed);
                    cx.bind("group", group, |cx, group| {
                        Expr::seq([
                            left.set(left.get().without(group).without(seed.single())),
                            group.any().then(body(cx, group)),
                        ])
                    })
                });
                Expr::seq([left.get().any().negated().then(done.leave()), visit])
            })
        })
    }
}
