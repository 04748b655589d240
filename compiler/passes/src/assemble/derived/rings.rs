//! Notices when a set first encloses something, so that until then nothing has to search for a way out.
//!
//! ```text
//! before:  reaches(near, board - stones, rim - stones)
//! after:   if has_ring { reaches(…) } else { near }
//! ```
//!
//! This holds on a board that is a disc cut into triangles, as the sites of any hexagonal board are. There a site is cut
//! off from the rim only by a cycle of stones. A new stone closes one only if it touches the same group in two separate
//! places. And a stone has no way out only if all its neighbours are stones too.

use ludc_ir::{Class, Expr, Intrinsic, Op, Relation, SiteSet, Table, Type, Var};

use super::groups::by_name;
use crate::context::Context;

/// A question whether some sites have a way to the rim, round the stones.
pub(super) struct Enclosure<'a> {
    pub steps: &'a Table<Relation>,
    board: &'a SiteSet,
    rim: &'a SiteSet,
}

pub(super) fn enclosure(question: &Expr) -> Option<Enclosure<'_>> {
    let (Op::Intrinsic(Intrinsic::Reaches(steps)), [_, open, targets]) = question.parts() else { return None };
    let ((Op::Without, [board, stones]), (Op::Without, [rim, same])) = (open.parts(), targets.parts()) else {
        return None;
    };
    (stones == same).then_some(Enclosure { steps, board: board.as_sites()?, rim: rim.as_sites()? })
}

impl Enclosure<'_> {
    /// Each site's neighbours in their order round it, if the board is such a disc and its edge lies in the rim.
    ///
    /// Each list has `degree` items. A gap is filled with `nowhere`, and a full circle repeats its last site.
    pub fn neighbours_in_order(&self, degree: usize, nowhere: usize) -> Option<Vec<Vec<usize>>> {
        let (mut all, mut edges, mut triangles) = (Vec::new(), 0, 0);
        for (site, around) in self.steps.0.iter().enumerate() {
            let is_on_board = self.board.contains(site as i64);
            (is_on_board != around.is_empty() && around.is_subset(self.board) && !around.contains(site as i64))
                .then_some(())?;
            let (mut order, is_circle) = self.walk(around)?;
            (!is_on_board || is_circle || (order.len() < degree && self.rim.contains(site as i64))).then_some(())?;
            edges += around.len();
            triangles += around.len().saturating_sub(usize::from(!is_circle));
            order.resize(degree, if is_circle { *order.last()? } else { nowhere });
            all.push(order);
        }
        // By Euler's formula, a connected surface with an edge is a disc just if this sum is one.
        let is_disc =
            self.board.len() + triangles / 3 == 1 + edges / 2 && all.iter().flatten().any(|&site| site == nowhere);
        (is_disc && self.is_connected()).then_some(all)
    }

    /// The sites in order, if each touches only the one before and the one after, and whether they close a circle.
    fn walk(&self, sites: &SiteSet) -> Option<(Vec<usize>, bool)> {
        let touching = |site: usize| self.steps.row(site as i64).intersect(sites);
        let end = sites.iter().find(|&site| touching(site).len() < 2);
        let mut order = Vec::from_iter(end.or(sites.iter().next()));
        while let Some(next) = order.last().and_then(|&last| touching(last).iter().find(|site| !order.contains(site))) {
            order.push(next);
        }
        let is_chain = order.len() == sites.len() && sites.iter().all(|site| touching(site).len() <= 2);
        is_chain.then_some((order, end.is_none() && !sites.is_empty()))
    }

    fn is_connected(&self) -> bool {
        let first: SiteSet = self.board.iter().take(1).collect();
        let grow = |reached: &SiteSet| Some(self.steps.image(reached).union(reached)).filter(|more| more != reached);
        std::iter::successors(Some(first), grow).last().as_ref() == Some(self.board)
    }
}

pub(super) struct Rings {
    board: SiteSet,
    rim: SiteSet,
    stones: Var,
    /// By site, the stones that would hem it in. No stones do that to a site on the rim, short of a full board.
    hems: Table<Relation>,
    /// By name, the size of a group, or more.
    sizes: Var,
    /// It is above zero once there may be a ring.
    doubt: Var,
}

impl Rings {
    pub fn new(cx: &mut Context, stones: Var, enclosure: &Enclosure) -> Self {
        let inner = enclosure.board.without(enclosure.rim);
        let hem =
            |site: i64| if inner.contains(site) { enclosure.steps.row(site).clone() } else { enclosure.board.clone() };
        Self {
            board: enclosure.board.clone(),
            rim: enclosure.rim.clone(),
            stones,
            hems: Table::of_sets("hems", (0..=cx.sites as i64).map(hem)),
            sizes: by_name(cx, "sizes", Type::Array),
            doubt: cx.vars.add("doubt", Type::Int, Class::Port),
        }
    }

    pub fn reset(&self) -> Expr {
        self.doubt.set(0)
    }

    /// Runs `joined` if the stones round the new one lie in several arcs, and else `extended`.
    ///
    /// `around` is its neighbours in order, and `names` are their groups.
    pub fn by_neighbours(
        &self,
        cx: &mut Context,
        around: &[Expr],
        names: &[Expr],
        joined: Expr,
        extended: Expr,
    ) -> Expr {
        let degree = names.len();
        let by_pattern = |name: &str, test: &dyn Fn(u32, u32, u32) -> bool| {
            let turned = |pattern: u32, by: usize| (pattern << by | pattern >> (degree - by)) & ((1 << degree) - 1);
            let holds = |pattern: u32| i32::from(test(pattern, turned(pattern, 1), turned(pattern, 2)));
            Table::of_ints(name, (0..1 << degree).map(holds), 0)
        };
        let has_arcs = by_pattern("has_arcs", &|own, next, _| (own & !next).count_ones() > 1);
        // A neighbour can only be hemmed in if it and the two beside it are stones.
        let has_three = by_pattern("has_three", &|own, next, after| own & next & after != 0);
        let bits = names.iter().enumerate().map(|(at, name)| name.differs(0).to_int().times(1_i64 << at));
        cx.named("pattern", &Expr::sum_of(bits), |_, pattern| {
            let is_hemmed = |site: &Expr| self.hems.lookup(site).without(self.stones).any().negated().to_int();
            let hemmed = self.doubt.set(self.doubt.get().max(Expr::sum_of(around.iter().map(is_hemmed))));
            Expr::seq([
                has_arcs.lookup(pattern).differs(0).choose(joined, extended),
                has_three.lookup(pattern).differs(0).then(hemmed),
            ])
        })
    }

    /// Follows a stone that has made the group `name` of the groups round it, which are `names` in order.
    pub fn join(&self, names: &[Expr], name: &Expr, size: &Expr) -> Expr {
        // If two arcs of neighbours are in one group, its size is counted twice.
        let before = names.iter().cycle().skip(names.len() - 1);
        let arcs = names.iter().zip(before).map(|(name, before)| self.sizes.load(before.equals(0).select(name, 0)));
        let excess = Expr::sum_of(arcs).plus(1).minus(size);
        Expr::seq([self.doubt.set(self.doubt.get().max(excess)), self.sizes.store(name, size)])
    }

    /// Follows a stone that has made the group `name` of itself and the group `only`.
    pub fn extend(&self, only: &Expr, name: &Expr) -> Expr {
        self.sizes.store(name, self.sizes.load(only).plus(1))
    }

    pub fn answer(&self, cx: &mut Context, question: &Expr) -> Option<Expr> {
        enclosure(question).filter(|asked| (asked.board, asked.rim) == (&self.board, &self.rim))?;
        Some(cx.named("seeds", &question.args()[0], |_, seeds| {
            let is_elsewhere = seeds.without(self.board.without(&self.rim)).any();
            self.doubt.get().greater(0).or(is_elsewhere).choose(question.seldom(), seeds)
        }))
    }
}
