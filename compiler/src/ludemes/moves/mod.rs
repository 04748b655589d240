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
mod lingering;
mod place;
mod relocate;
mod requirement;
pub mod set;
mod slide;
mod sow;
mod step;
mod talk;

use ludc_ir::SiteSet;
use place::removal;

use crate::code::{Offer, Range, amend, insert, maybe};
use crate::lower::{Headings, effects, rays};
use crate::ludemes::clauses::{Apply, BetweenClause, FromClause, Location, Then};
use crate::ludemes::prelude::*;
use crate::position::{Place, Style, Transfer};

/// The names that every file of moves needs.
mod prelude {
    pub use ludc_ir::MoveKind;

    pub(super) use super::{
        Journey, apply_or_remove, applying, drop_then, each_pair, followed_by, keeps_order, located, note_between,
        note_levels, range_or, starting_at, starting_at_last,
    };
    pub use crate::code::{Offer, Range, amend, consume, insert, maybe};
    pub use crate::ludemes::clauses::*;
    pub use crate::ludemes::prelude::*;
    pub use crate::position::{Added, Mark, Marks, Place, Transfer};
    pub use crate::scope::Purpose;
    pub use crate::tables::Compass;
}

/// How far a piece goes when its rule sets no limit.
const FAR: i32 = 1_000;

/// Adds a consequence to each move.
pub(super) fn followed_by(moves: Moves, then: Option<Then>) -> Moves {
    match then {
        Some(Then { code, doubled }) if !code.is_empty() => amend(&moves, &mut |offer| {
            let again = maybe(doubled.borrow().contains(&offer.source).then(|| code.clone()));
            Offer { then: seq([offer.then, code.clone(), again]), ..offer }.done()
        }),
        _ => moves,
    }
}

/// Whether moves must come in Ludii's order, because one can bear on the next. Of slides that are all played, the
/// nearest takes the piece and the others find nothing to move.
fn keeps_order(cx: &Lowering) -> bool {
    (cx.scope.purpose.all_at_once || cx.scope.lingering_level.is_some()) && cx.features.style != Style::Sets
}

/// A piece's way from one site of the board to another.
#[derive(Clone)]
struct Journey {
    kind: Option<SiteType>,
    from: Int,
    level: Option<Int>,
    whole_stack: bool,
}

impl Journey {
    /// The move that ends on `to`, with its side effects first.
    fn to(&self, cx: &Lowering, to: &Int, side_effects: &Statement) -> Offer {
        let start = Place::new(self.kind, &self.from).at_level(self.level.clone());
        let moved =
            cx.actions().transfer(&start, &Place::new(self.kind, to), &Transfer::piece_or_stack(self.whole_stack));
        let noted = note_levels(cx, self.level.as_ref(), None);
        cx.offer_between((self.kind, &self.from), (self.kind, to), seq([side_effects.clone(), moved, noted]))
    }
}

/// Says that Ludii never runs the `then` of this ludeme, and so neither does ludc.
fn drop_then(cx: &Lowering, then: &Option<Lazy<Then>>) {
    if let Some(then) = then {
        let warning =
            Diagnostic::warning(Code::IgnoredText, format!("the `then` of `({} …)` never runs", cx.calls.spelling()));
        cx.diagnostics.report_at(
            then.origin(),
            warning.help("Ludii leaves it out here; put both effects in `(and …)` or `(do … next:…)`"),
        );
    }
}

/// The sites of a clause. Without any, it means the site that a register holds.
fn located(cx: &Lowering, location: &Option<Location>, register: Register) -> Sites {
    match location {
        Some(Either::Left(region)) => cx.lower(region),
        Some(Either::Right(site)) => cx.lower(site).single(),
        None => cx.scope.get(register).single(),
    }
}

/// Runs `body` with the one site that a move starts from, which is `default` if the move has no `(from …)`.
fn starting_at(
    cx: &Lowering,
    from: &Option<FromClause>,
    default: Int,
    body: impl FnOnce(&FromClause, &Int) -> Moves,
) -> Moves {
    let site = match from.as_ref().map(|from| &from.location) {
        None => default,
        Some(None) => cx.scope.get(Register::From),
        Some(Some(Either::Right(site))) => cx.lower(site),
        Some(Some(Either::Left(region))) => {
            let message = format!("`({} …)` starts from one site, not from a region", cx.calls.spelling());
            let error =
                Diagnostic::error(Code::InvalidValue, message).help("go through the region with `(forEach Site …)`");
            cx.diagnostics.report_at(region.origin(), error);
            default
        }
    };
    cx.code.bind("from", site, |site| body(&from.clone().unwrap_or_default(), site))
}

/// [`starting_at`] where the last move ended.
fn starting_at_last(
    cx: &Lowering,
    from: &Option<FromClause>,
    body: impl FnOnce(Option<SiteType>, &Int) -> Moves,
) -> Moves {
    starting_at(cx, from, cx.state.last_to.get(), |from, site| body(from.kind, site))
}

/// The side effects of an `(apply …)` clause, as marked code.
fn applying(cx: &Lowering, apply: &Apply) -> Statement {
    let effects = effects::side_effects(cx, apply.effect.as_ref());
    maybe((!effects.is_empty()).then(|| cx.holds(&[], &apply.condition).then(effects)))
}

/// The moves of an `(apply …)` clause. Without one, the piece on `site` is removed.
fn apply_or_remove(cx: &Lowering, apply: &Apply, kind: Option<SiteType>, site: &Int) -> Moves {
    match &apply.effect {
        Some(effect) => cx.holds(&[], &apply.condition).then(cx.lower(effect)),
        None => removal(cx, &Place::new(kind, site), &1.into(), false),
    }
}

fn range_or(cx: &Lowering, between: &BetweenClause, min: i32, max: i32) -> Range {
    between.range.as_ref().map_or(Range { min: min.into(), max: max.into() }, |range| cx.lower(range))
}

/// Runs `body` with the first two sites of each ray from a site that has two.
fn each_pair(
    cx: &Lowering,
    headings: &Headings,
    kind: Option<SiteType>,
    from: &Int,
    body: impl FnOnce(&Int, &Int) -> Moves,
) -> Moves {
    const MOST_LANES: usize = 8;
    let mut lanes = std::collections::BTreeMap::<[i32; 2], SiteSet>::new();
    if let Some(compass) = headings.fixed() {
        for (site, fan) in cx.tables.rays(compass, kind, 2).0.iter().enumerate() {
            let pairs = fan.iter().filter_map(|ray| <[u16; 2]>::try_from(&ray[..]).ok());
            pairs.for_each(|pair| {
                lanes.entry(pair.map(|reached| i32::from(reached) - site as i32)).or_default().insert(site)
            });
        }
    }
    if headings.fixed().is_none() || lanes.len() > MOST_LANES || keeps_order(cx) {
        return rays::each_ray(cx, headings, kind, from, |ray| {
            ray.length()
                .at_least(2)
                .then(cx.code.bind_all("site", [ray.site(1), ray.site(2)], |[near, far]| body(near, far)))
        });
    }
    let [near, far] = ["between", "to"].map(|name| cx.code.unknown(name));
    let body = body(&near.get(), &far.get());
    seq(lanes.into_iter().map(|([first, second], starts)| {
        Sites::from(starts).contains(from).then(near.bind(from.plus(first), far.bind(from.plus(second), &body)))
    }))
}

/// The action that records the levels of a player's move.
pub(super) fn note_levels(cx: &Lowering, from: Option<&Int>, to: Option<&Int>) -> Statement {
    let levels = [from, to].map(|level| level.map_or(0.into(), |level| level.max(0)));
    maybe((cx.features.last_levels && !cx.scope.purpose.all_at_once).then(|| {
        cx.actions().act(levels, |[from, to]| seq([cx.state.last_level_from.set(from), cx.state.last_level_to.set(to)]))
    }))
}

/// The action that records a site which a player's move passes over.
fn note_between(cx: &Lowering, site: &Int) -> Statement {
    maybe(
        (cx.features.between && !cx.scope.purpose.all_at_once)
            .then(|| cx.actions().act([site.clone()], |[site]| insert(cx.state.last_between, site))),
    )
}
