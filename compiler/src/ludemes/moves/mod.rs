//! The ludemes of moves and effects, and what they share. See [`crate::lower::offer`] for what each one builds.
//!
//! Most have two spellings. `(move Step …)` is a move that a player chooses, and `(step …)` is the same thing as a
//! consequence.

mod capture;
mod chance;
mod combine;
mod enclose;
mod for_each;
mod hop;
mod place;
mod relocate;
mod requirement;
pub mod set;
mod slide;
mod sow;
mod step;
mod talk;

use ludc_ir::{Class, SiteSet, Type};

use crate::lower::build::maybe;
use crate::lower::offer::amend;
use crate::lower::{Offer, Place, Transfer};
use crate::ludemes::clauses::{Apply, BetweenClause, FromClause, Location, Then};
use crate::ludemes::prelude::*;
use crate::ludemes::range::Range;

/// The names that every file of moves needs.
mod prelude {
    pub use ludc_ir::MoveKind;

    pub(super) use super::{Journey, followed_by};
    pub use crate::lower::build::{insert, maybe};
    pub(crate) use crate::lower::offer::{amend, consume};
    pub(crate) use crate::lower::{Added, Compass, Mark, Marks, Offer, Place, Purpose, Transfer};
    pub use crate::ludemes::clauses::*;
    pub use crate::ludemes::prelude::*;
    pub use crate::ludemes::range::Range;
}

/// How far a piece goes when its rule sets no limit.
const FAR: i32 = 1_000;

/// Adds a consequence to each move.
fn followed_by(moves: Moves, then: Option<Then>) -> Moves {
    match then {
        Some(Then(then)) if !then.is_unit() => {
            amend(&moves, &mut |offer| Offer { then: Expr::seq([offer.then, then.clone()]), ..offer }.done())
        }
        _ => moves,
    }
}

/// A piece's way from one site of the board to another.
#[derive(Clone)]
struct Journey {
    kind: Option<SiteType>,
    from: Expr,
    level: Option<Expr>,
    whole_stack: bool,
}

impl Journey {
    /// The move that ends on `to`, with its side effects first.
    fn to(&self, cx: &mut Lowering, to: &Expr, side_effects: &Expr) -> Offer {
        let start = Place::new(self.kind, &self.from).at_level(self.level.clone());
        let moved = cx.transfer(&start, &Place::new(self.kind, to), &Transfer::piece_or_stack(self.whole_stack));
        let noted = cx.note_levels(self.level.as_ref(), None);
        cx.offer_between((self.kind, &self.from), (self.kind, to), Expr::seq([side_effects.clone(), moved, noted]))
    }
}

impl Lowering {
    /// Says that Ludii never runs the `then` of this ludeme, and so neither does ludc.
    fn drop_then(&mut self, then: &Option<Lazy<Then>>) {
        if let Some(then) = then {
            let warning =
                Diagnostic::warning(Code::IgnoredText, format!("the `then` of `({} …)` never runs", self.spelling()));
            self.report_at(
                then.origin(),
                warning.help("Ludii leaves it out here; put both effects in `(and …)` or `(do … next:…)`"),
            );
        }
    }

    /// The sites of a clause. Without any, it means the site that a register holds.
    fn located(&mut self, location: &Option<Location>, register: Register) -> Sites {
        match location {
            Some(Either::Left(region)) => self.lower(region),
            Some(Either::Right(site)) => self.lower(site).single(),
            None => self.get(register).single(),
        }
    }

    /// Runs `body` with the one site that a move starts from, which is `default` if the move has no `(from …)`.
    fn starting_at(
        &mut self,
        from: &Option<FromClause>,
        default: Expr,
        body: impl FnOnce(&mut Self, &FromClause, &Expr) -> Expr,
    ) -> Expr {
        let site = match from.as_ref().map(|from| &from.location) {
            None => default,
            Some(None) => self.get(Register::From),
            Some(Some(Either::Right(site))) => self.lower(site),
            Some(Some(Either::Left(region))) => {
                let message = format!("`({} …)` starts from one site, not from a region", self.spelling());
                let error = Diagnostic::error(Code::InvalidValue, message)
                    .help("go through the region with `(forEach Site …)`");
                self.report_at(region.origin(), error);
                default
            }
        };
        self.bind("from", site, |cx, site| body(cx, &from.clone().unwrap_or_default(), site))
    }

    /// [`starting_at`](Self::starting_at) where the last move ended.
    fn starting_at_last(
        &mut self,
        from: &Option<FromClause>,
        body: impl FnOnce(&mut Self, Option<SiteType>, &Expr) -> Expr,
    ) -> Expr {
        self.starting_at(from, self.state.last_to.get(), |cx, from, site| body(cx, from.kind, site))
    }

    /// The side effects of an `(apply …)` clause, as marked code.
    fn applying(&mut self, apply: &Apply) -> Expr {
        let effects = self.side_effects(apply.effect.as_ref());
        maybe((!effects.is_unit()).then(|| self.holds(&[], &apply.condition).then(effects)))
    }

    /// The moves of an `(apply …)` clause. Without one, the piece on `site` is removed.
    fn apply_or_remove(&mut self, apply: &Apply, kind: Option<SiteType>, site: &Expr) -> Moves {
        match &apply.effect {
            Some(effect) => self.holds(&[], &apply.condition).then(self.lower(effect)),
            None => self.removal(&Place::new(kind, site), &1.into(), false),
        }
    }

    fn range_or(&mut self, between: &BetweenClause, min: i32, max: i32) -> Range {
        between.range.as_ref().map_or(Range { min: min.into(), max: max.into() }, |range| self.lower(range))
    }

    /// A condition on one site as the set of sites that pass it, if that needs no loop.
    fn passing(&mut self, kind: Option<SiteType>, condition: impl FnOnce(&mut Self, &Expr) -> Bool) -> Option<Sites> {
        let site = self.fresh("site", Type::Int, Class::Bound);
        let condition = condition(self, &site.get());
        self.as_set(site, &condition, kind)
    }

    /// Runs `body` with the first two sites of each ray from a site that has two.
    fn each_pair(
        &mut self,
        headings: &crate::lower::Headings,
        kind: Option<SiteType>,
        from: &Expr,
        body: impl FnOnce(&mut Self, &Expr, &Expr) -> Expr,
    ) -> Expr {
        const MOST_LANES: usize = 8;
        let mut lanes = std::collections::BTreeMap::<[i32; 2], SiteSet>::new();
        if let Some(compass) = headings.fixed() {
            for (site, fan) in self.rays(compass, kind, 2).0.iter().enumerate() {
                let pairs = fan.iter().filter_map(|ray| <[u16; 2]>::try_from(&ray[..]).ok());
                pairs.for_each(|pair| {
                    lanes.entry(pair.map(|reached| i32::from(reached) - site as i32)).or_default().insert(site)
                });
            }
        }
        if headings.fixed().is_none() || lanes.len() > MOST_LANES {
            return self.each_ray(headings, kind, from, |cx, ray| {
                ray.length()
                    .at_least(2)
                    .then(cx.bind_all("site", [ray.site(1), ray.site(2)], |cx, [near, far]| body(cx, near, far)))
            });
        }
        let [near, far] = ["between", "to"].map(|name| self.fresh(name, Type::Int, Class::Bound));
        let body = body(self, &near.get(), &far.get());
        Expr::seq(lanes.into_iter().map(|([first, second], starts)| {
            Expr::from(starts).contains(from).then(near.bind(from.plus(first), far.bind(from.plus(second), &body)))
        }))
    }

    /// The action that records the levels of a player's move.
    fn note_levels(&mut self, from: Option<&Expr>, to: Option<&Expr>) -> Expr {
        let levels = [from, to].map(|level| level.map_or(0.into(), |level| level.max(0)));
        maybe((self.features.last_levels && !self.scope.purpose.all_at_once).then(|| {
            self.act(levels, |cx, [from, to]| {
                Expr::seq([cx.state.last_level_from.set(from), cx.state.last_level_to.set(to)])
            })
        }))
    }

    /// The action that records a site which a player's move passes over.
    fn note_between(&mut self, site: &Expr) -> Expr {
        maybe(
            (self.features.between && !self.scope.purpose.all_at_once).then(|| {
                self.act([site.clone()], |cx, [site]| crate::lower::build::insert(cx.state.last_between, site))
            }),
        )
    }
}
