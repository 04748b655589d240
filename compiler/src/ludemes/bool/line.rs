//! Lines of pieces.

use ludc_ir::{LineRule, Lines, Table};

use super::line_walk::Walk;
use crate::lower::owners;
use crate::ludemes::prelude::*;
use crate::position::Style;

/// A walk is written out step by step, so it is only for short lines in few directions.
const LONGEST_WALK: i64 = 5;
const MOST_WALKED_LINES: usize = 4;

/// What makes a line, whichever pieces it is made of.
struct Goal {
    kind: Option<SiteType>,
    direction: Direction,
    lines: Table<Lines>,
    length: Int,
    exact: Bool,
    contiguous: Bool,
    condition: Option<Lazy<Bool>>,
}

/// Which pieces count.
enum Members {
    /// Those like the one that the line must pass through.
    Alike,
    OwnedBy(Int),
    Listed(Vec<Int>),
}

/// True when enough pieces stand in a straight line through a site.
///
/// ```lud
/// (end (if (is Line 3) (result Mover Win)))
/// ```
#[ludeme("is Line", uses(newer if call.has("throughHowMuch") || call.has("isVisible") || call.has("useOpposites")))]
fn is_line(
    cx: &Lowering,
    kind: Option<SiteType>,
    length: Int,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    /// `(last To)` if left out.
    #[named]
    through: Option<Int>,
    /// The line may pass through any of these sites instead. In a game with stacks Ludii takes no notice of it.
    #[named]
    through_any: Option<Sites>,
    /// Any pieces of this owner count. If no pieces are named, those count that are like the one on the site.
    owner: Option<Role>,
    /// The piece that counts.
    #[named]
    what: Option<Int>,
    /// The pieces that count.
    #[named]
    whats: Option<Vec<Int>>,
    /// Whether a longer line fails.
    #[named]
    exact: Option<Bool>,
    /// With `False`, the line may have gaps.
    #[named]
    contiguous: Option<Bool>,
    /// A test of each site of the line, as `(to)`.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// Whether the line runs through the levels of stacks: flat, sloping or upright.
    #[named]
    by_level: Option<Bool>,
    /// Whether only the top piece of a stack counts.
    #[named]
    top: Option<Bool>,
    /// How many different pieces the line must hold. Like the next two, it is not heeded among stacks or in a puzzle.
    #[named]
    through_how_much: Option<Int>,
    /// In a pyramid, only the balls and the links that can be seen from above count.
    #[named]
    is_visible: Option<Bool>,
    /// With `False`, the line goes only one way from the site.
    #[named]
    use_opposites: Option<Bool>,
) -> Bool {
    let members = match (whats.or(what.map(|piece| vec![piece])), owner) {
        (Some(pieces), _) => Members::Listed(pieces),
        (None, Some(role)) => Members::OwnedBy(cx.scope.player(role)),
        (None, None) => Members::Alike,
    };
    let direction = direction.unwrap_or(Direction::Adjacent);
    let lines = cx.tables.lines(cx.equipment.kind(kind), direction);
    let contiguous = contiguous.filter(|_| !cx.features.stacks).unwrap_or(true.into());
    cx.code.bind_all("line", [through.unwrap_or(cx.state.last_to.get()), length], |[site, length]| {
        cx.code.bind_all("line", [exact.unwrap_or(false.into()), contiguous], |[exact, contiguous]| {
            let goal = Goal {
                kind,
                direction,
                lines,
                length: length.clone(),
                exact: exact.clone(),
                contiguous: contiguous.clone(),
                condition,
            };
            if cx.features.stacks {
                let among_stacks = cx.code.branch(
                    &by_level.unwrap_or(false.into()),
                    || goal.by_level(cx, site, &members),
                    || goal.among_stacks(cx, site, &members, &top.unwrap_or(false.into())),
                );
                return site.at_least(0).and(length.equals(1).or(among_stacks));
            }
            let is_walked = through_how_much.is_some() || is_visible.is_some() || use_opposites.is_some();
            let through = |site: &Int| match is_walked && !cx.features.puzzle {
                true => goal.walked(cx, site, &members, &through_how_much, [&is_visible, &use_opposites]),
                false => goal.on_top(cx, site, &members),
            };
            match through_any {
                Some(sites) => goal.through_any(cx, sites, &members, &through),
                None => cx.holds(&[(Register::To, site)], &goal.condition).and(through(site)),
            }
        })
    })
}

impl Members {
    /// The sites that have one on top. None if that depends on the site.
    fn on_top(&self, cx: &Lowering, kind: Option<SiteType>) -> Option<Sites> {
        match self {
            Self::Alike => None,
            Self::OwnedBy(owner) => Some(cx.pieces.owned_on_top(kind, owner)),
            Self::Listed(pieces) => Some(Sites::union_of(pieces.iter().map(|piece| cx.pieces.showing(kind, piece)))),
        }
    }

    fn include(&self, cx: &Lowering, piece: &Int, pivot_piece: &Int) -> Bool {
        match self {
            Self::Alike => piece.equals(pivot_piece),
            Self::OwnedBy(owner) => piece.differs(0).and(cx.pieces.owner_of(piece).equals(owner)),
            Self::Listed(pieces) => Bool::any_of(pieces.iter().map(|listed| piece.equals(listed))),
        }
    }
}

impl Goal {
    fn is_met(&self, site: &Int, sites: &Sites) -> Bool {
        let test = |exact, contiguous| self.lines.has_line(LineRule { exact, contiguous }, site, sites, &self.length);
        let with = |exact| self.contiguous.choose(test(exact, true), test(exact, false));
        self.exact.choose(with(true), with(false))
    }

    /// The sites that are in line with one.
    fn reach(&self, cx: &Lowering, site: &Int) -> Sites {
        cx.tables.in_line(self.kind, self.direction).at(site)
    }

    /// Whether the site and those of `sites` that pass the condition make a line.
    fn among(&self, cx: &Lowering, site: &Int, sites: &Sites) -> Bool {
        let sites = &if cx.features.puzzle { sites.intersect(cx.state.resolved) } else { sites.clone() };
        let Some(condition) = &self.condition else { return self.is_met(site, sites) };
        let near = sites.intersect(self.reach(cx, site));
        self.is_met(site, &cx.code.filter("to", near, |to| cx.given(&[(Register::To, to)], condition)))
    }

    /// Like Ludii, it finds a line of empty sites through an empty one.
    fn on_top(&self, cx: &Lowering, site: &Int, members: &Members) -> Bool {
        match members.on_top(cx, self.kind) {
            Some(sites) => {
                cx.code.share("members", &sites, |sites| sites.contains(site).and(self.among(cx, site, sites)))
            }
            None => owners::among_like_pieces(cx, self.kind, site, |sites| self.among(cx, site, sites)),
        }
    }

    fn walked(
        &self,
        cx: &Lowering,
        site: &Int,
        members: &Members,
        variety: &Option<Int>,
        [is_visible, goes_both_ways]: [&Option<Bool>; 2],
    ) -> Bool {
        let Self { kind, direction, ref length, ref exact, ref contiguous, .. } = *self;
        let choices = [is_visible.clone().unwrap_or(false.into()), goes_both_ways.clone().unwrap_or(true.into())];
        let is_member = |to: &Int| members.include(cx, &cx.pieces.what(kind, to), &cx.pieces.what(kind, site));
        let found = cx.code.bind_all("line", choices, |[is_visible, goes_both_ways]| {
            let variety = variety.as_ref();
            let walk = Walk { kind, direction, length, exact, contiguous, variety, is_visible, goes_both_ways };
            walk.finds_line(cx, site, &|to| is_member(to).and(cx.holds(&[(Register::To, to)], &self.condition)))
        });
        Sites::from(cx.equipment.whole_board(kind)).contains(site).and(is_member(site)).and(found)
    }

    /// Ludii gives up at the first of the sites that fails the condition.
    fn through_any(&self, cx: &Lowering, sites: Sites, members: &Members, through: &dyn Fn(&Int) -> Bool) -> Bool {
        let is_narrowed = matches!(members, Members::Listed(_)) || self.condition.is_none();
        let sites = members
            .on_top(cx, self.kind)
            .filter(|_| is_narrowed)
            .iter()
            .fold(sites, |sites, members| sites.intersect(members));
        cx.code.block(|settled| {
            let search = cx.code.each("site", sites, |site| {
                let fails = cx.holds(&[(Register::To, site)], &self.condition).negated();
                seq([fails.then(settled.break_with(false)), through(site).then(settled.break_with(true))])
            });
            search.giving(false)
        })
    }

    fn among_stacks(&self, cx: &Lowering, site: &Int, members: &Members, top: &Bool) -> Bool {
        let anywhere = || {
            let sites = match members {
                Members::Alike => {
                    let piece = cx.pieces.what(self.kind, site);
                    cx.pieces.sites_of(self.kind, &piece)
                }
                Members::OwnedBy(owner) => cx.pieces.owned(self.kind, owner),
                Members::Listed(pieces) => {
                    Sites::union_of(pieces.iter().map(|piece| cx.pieces.sites_of(self.kind, piece)))
                }
            };
            cx.code.bind("members", sites, |sites| sites.contains(site).and(self.among(cx, site, sites)))
        };
        cx.code.branch(top, || self.on_top(cx, site, members), anywhere)
    }

    /// Whether a short line is met, by stepping each way from the site for as long as `counts` holds. That is given a
    /// site and its distance, which is negative behind.
    fn by_walking(&self, cx: &Lowering, site: &Int, counts: &dyn Fn(&Int, i32) -> Bool) -> Option<Bool> {
        let is_plain = self.exact.as_bool() == Some(false) && self.contiguous.as_bool() == Some(true);
        let length = self.length.as_int().filter(|length| (2..=LONGEST_WALK).contains(length))? as i32;
        let most_lines = self.lines.0.iter().map(Vec::len).max()?;
        if !is_plain || cx.features.style != Style::Tables || most_lines > MOST_WALKED_LINES {
            return None;
        }
        let run = |line: usize, way: i32| {
            (1..length).rev().fold(Int::from(0), |further, distance| {
                let to = cx.tables.along_line(self.kind, self.direction, line, way * distance).at(site);
                let goes_on = cx.code.bind("to", to, |to| to.at_least(0).and(counts(to, way * distance)));
                goes_on.choose(further.plus(1), 0)
            })
        };
        Some(Bool::any_of((0..most_lines).map(|line| run(line, 1).plus(run(line, -1)).at_least(i64::from(length) - 1))))
    }

    fn by_level(&self, cx: &Lowering, site: &Int, members: &Members) -> Bool {
        let (kind, count) = (self.kind, self.lines.0.len());

        let offsets = cx.tables.offsets_in_line(kind, self.direction);
        let operands = [cx.pieces.height(kind, site).minus(1), cx.pieces.what(kind, site)];
        cx.code.bind_all("top", operands, |[top, piece]| {
            let counts = |site: &Int, level: Int| {
                let found = cx.pieces.what_at(kind, site, &level);
                level
                    .at_least(0)
                    .and(cx.code.bind("piece", found, |found| found.differs(0).and(members.include(cx, found, piece))))
            };
            let upright = cx.code.block(|broken| {
                let check = cx.code.range("depth", 1, &self.length, |depth| {
                    counts(site, top.minus(depth)).negated().then(broken.break_with(false))
                });
                check.giving(true)
            });
            let across = Bool::any_of([0, -1, 1].map(|slope| {
                let at_step = |to: &Int, steps: i32| counts(to, top.plus(i64::from(steps * slope)));
                if let Some(is_met) = self.by_walking(cx, site, &at_step) {
                    return is_met;
                }
                let near = self.reach(cx, site);
                let sites = cx
                    .code
                    .filter("to", near, |to| counts(to, top.plus(offsets.at(site.times(count).plus(to)).times(slope))));
                self.is_met(site, &sites)
            }));
            upright.or(counts(site, top.clone()).and(across))
        })
    }
}
