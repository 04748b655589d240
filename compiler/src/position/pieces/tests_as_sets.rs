//! Turns questions about one site, such as "is its owner the first player?", into tests of a set.
//!
//! Rules are written site by site, and only a test of a set can be answered for all the sites at once.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Binary, Expr, Op, Var};
use rustc_hash::FxHashMap;

use crate::position::{Pieces, Plane};

/// With so few pieces, asking each one's set is cheaper than keeping an array by site.
pub(super) const FEW_PIECES: usize = 2;

impl Pieces<'_> {
    /// The sites for which a condition on `site` holds, if that can be said in set algebra.
    pub fn as_set(&self, site: Unknown, condition: &Bool, kind: Option<SiteType>) -> Option<Sites> {
        lifted(site.0, &self.tests_as_sets(condition.ir()), &self.equipment.whole_board(kind).into())
            .map(Sites::from_ir)
    }

    pub fn tests_as_sets(&self, expr: &Expr) -> Expr {
        self.as_sets_once(expr, &mut FxHashMap::default())
    }

    /// One consequence may stand in hundreds of moves, so large code is rewritten once and stays shared.
    pub fn as_sets_once(&self, expr: &Expr, done: &mut FxHashMap<Expr, Expr>) -> Expr {
        if !self.planes.iter().any(|plane| expr.uses(plane.what.var())) {
            return expr.clone();
        }
        if let Some(known) = done.get(expr) {
            return known.clone();
        }
        let rewritten = self.as_sets_anew(expr, done);
        done.insert(expr.clone(), rewritten.clone());
        rewritten
    }

    fn as_sets_anew(&self, expr: &Expr, done: &mut FxHashMap<Expr, Expr>) -> Expr {
        if let (Op::Binary(test @ (Binary::Eq | Binary::Ne)), [asked, answer]) = expr.parts()
            && let Some(same) = self.comparison(asked, answer).or_else(|| self.comparison(answer, asked))
        {
            return if *test == Binary::Eq { same } else { same.negated() }.into_ir();
        }
        let expr = expr.map(|arg| self.as_sets_once(arg, done));
        match self.piece_read(&expr) {
            Some((plane, site))
                if self.equipment.pieces.len() <= FEW_PIECES + 1 && site.size() <= 3 && site.is_pure() =>
            {
                let (site, pieces) = (Int::from_ir(site.clone()), (1..self.equipment.pieces.len()).rev());
                let found = pieces.map(Int::from).fold(Int::from(0), |other, piece| {
                    self.piece_set(plane.by_owner, plane.by_piece, &piece).contains(&site).choose(piece, other)
                });
                found.into_ir()
            }
            _ => expr,
        }
    }

    /// The plane and the site, if this reads the piece on a site.
    fn piece_read<'a>(&self, expr: &'a Expr) -> Option<(Plane, &'a Expr)> {
        let (&Op::Load(array), [site]) = expr.parts() else { return None };
        Some((*self.planes.iter().find(|plane| plane.what.var() == array)?, site))
    }

    fn comparison(&self, asked: &Expr, answer: &Expr) -> Option<Bool> {
        let answer = answer.as_int()?;
        let (is_owner, piece) = match asked.parts() {
            (Op::Lookup(table), [piece]) if *table == self.owners => (true, piece),
            _ => (false, asked),
        };
        let (plane, site) = self.piece_read(piece)?;
        let site = Int::from_ir(self.tests_as_sets(site));
        let owners = self.equipment.piece_owners();
        Some(match (is_owner, answer) {
            (true, 0) if owners.contains(&0) => {
                Sites::union_of(owners[1..].iter().map(|&owner| plane.by_owner.load(owner))).contains(site).negated()
            }
            (_, 0) => self.filled_on(plane).contains(site).negated(),
            (true, _) if owners.contains(&(answer as usize)) => plane.by_owner.load(answer).contains(site),
            (true, _) => false.into(),
            (false, _) => self.piece_set(plane.by_owner, plane.by_piece, &answer.into()).contains(site),
        })
    }

    /// A condition on one site as the set of sites that pass it, if that needs no loop.
    pub fn passing(&self, kind: Option<SiteType>, condition: impl FnOnce(&Int) -> Bool) -> Option<Sites> {
        let (site, condition) = self.code.with_unknown("site", condition);
        self.as_set(site, &condition, kind)
    }
}

/// The `lift` pass does far more, but too late for a ludeme that must hand a set to an intrinsic, such as a flood.
fn lifted(site: Var, condition: &Expr, all: &Expr) -> Option<Expr> {
    let is_site = |expr: &Expr| expr.as_var() == Some(site);
    let lift = |condition| lifted(site, condition, all);
    match condition.parts() {
        _ if !condition.is_pure() => None,
        _ if !condition.uses(site) => Some(condition.choose(all, Expr::no_sites())),
        (Op::Contains, [sites, asked]) if is_site(asked) && !sites.uses(site) => Some(sites.intersect(all)),
        (Op::Binary(Binary::Eq), [a, b] | [b, a]) if is_site(a) && !b.uses(site) => Some(b.single()),
        (Op::Binary(Binary::Ne), [a, b] | [b, a]) if is_site(a) && !b.uses(site) => Some(all.without(b.single())),
        (Op::Binary(test @ (Binary::Eq | Binary::Ne)), [read, value]) if !value.uses(site) => {
            let (Op::Load(array), [index]) = read.parts() else { return None };
            let matching = is_site(index).then(|| array.sites_with(value))?;
            Some(if *test == Binary::Eq { matching.intersect(all) } else { all.without(matching) })
        }
        (Op::Not, [inner]) => Some(all.without(lift(inner)?)),
        (Op::And, [a, b]) => Some(lift(a)?.intersect(lift(b)?)),
        (Op::Or, [a, b]) => Some(lift(a)?.union(lift(b)?)),
        _ => None,
    }
}
