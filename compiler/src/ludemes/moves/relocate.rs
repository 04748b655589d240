//! Moves between any two sites, and moves that shift several pieces.

use super::FAR;
use super::place::{by_size, each_fit};
use super::prelude::*;
use crate::lower::{directions, effects, rays, simultaneous};
use crate::ludemes::dominoes;

/// Moves a piece from one site to another, however far apart.
///
/// ```lud
/// (move (from (sites Occupied by:Mover)) (to (sites Empty)))
/// ```
#[ludeme("move", "fromTo", uses(stacks if call.is_true("stack") || call.clause_has("from", "level")))]
fn from_to(
    cx: &Lowering,
    from: FromClause,
    to: ToClause,
    /// How many pieces go.
    #[named]
    count: Option<Lazy<Int>>,
    /// Leaves the piece where it was as well.
    #[named]
    copy: Option<Lazy<Bool>>,
    /// Moves the whole stack.
    #[named]
    stack: Option<bool>,
    /// Whose move it is, when moves are simultaneous.
    mover: Option<Role>,
    then: Option<Then>,
) -> Moves {
    let relocation = Relocation { from: &from, to: &to, count, copy, whole_stack: stack.unwrap_or(false) };
    let origins = located(cx, &from.location, Register::From);
    let moves = cx.code.each("from", origins, |site| {
        let piece = cx.pieces.what(from.kind, site);
        let (is_chosen, targets) = cx.with(&[(Register::From, site)], |cx| {
            (cx.holds(&[], &from.condition), located(cx, &to.location, Register::To))
        });
        let moves = by_size(
            cx,
            &piece,
            || relocation.small(cx, site, &targets),
            || relocation.large(cx, site, &piece, &targets),
        );
        piece.differs(0).and(is_chosen).then(moves)
    });
    simultaneous::is_chooser(cx, mover.map(|role| cx.scope.player(role))).then(followed_by(moves, then))
}

struct Relocation<'a> {
    from: &'a FromClause,
    to: &'a ToClause,
    count: Option<Lazy<Int>>,
    copy: Option<Lazy<Bool>>,
    whole_stack: bool,
}

impl Relocation<'_> {
    /// The action itself. Of the arguments that say what goes, Ludii heeds only one.
    fn transfer(&self, cx: &Lowering, from: &Int, to: &Int) -> Statement {
        let [level_from, level_to] =
            [&self.from.level, &self.to.level].map(|level| level.as_ref().map(|level| cx.lower(level)));
        let (start, end) = (
            Place::new(self.from.kind, from).at_level(level_from.clone()),
            Place::new(self.to.kind, to).at_level(level_to.clone()),
        );
        let mut levels = [level_from.clone(), level_to.clone()];
        let moved = match (&level_from, &level_to, &self.count) {
            (Some(_), None, _) => cx.actions().transfer(&start, &end, &Transfer::piece_or_stack(false)),
            (None, None, Some(count)) => {
                let count = cx.given(&[(Register::From, from)], count);
                levels = [Some(cx.pieces.height(start.kind, from).minus(&count)), Some(cx.pieces.height(end.kind, to))];
                cx.actions().transfer(&start, &end, &Transfer::Several(count))
            }
            (None, None, None) if self.copy.is_some() => {
                let copies = cx.holds(&[(Register::From, from)], &self.copy);
                copies.choose(
                    cx.actions().transfer(&start, &end, &Transfer::Copy),
                    cx.actions().transfer(&start, &end, &Transfer::piece_or_stack(self.whole_stack)),
                )
            }
            _ => cx.actions().transfer(&start, &end, &Transfer::piece_or_stack(self.whole_stack)),
        };
        seq([moved, note_levels(cx, levels[0].as_ref(), levels[1].as_ref())])
    }

    fn small(&self, cx: &Lowering, from: &Int, targets: &Sites) -> Moves {
        let clause = self.to;
        cx.code.each("to", targets, |to| {
            let both = [(Register::From, from), (Register::To, to)];
            let moved = self.transfer(cx, from, to);
            let offer = cx.offer_between((self.from.kind, from), (clause.kind, to), moved);
            let moves = match &clause.rotations {
                Some(rotations) => {
                    let rotations = cx.given(&both[1..], rotations);
                    cx.code.each("rotation", rotations, |rotation| {
                        offer
                            .before(&cx.actions().set_mark(Mark::Rotation, &Place::new(clause.kind, to), rotation))
                            .done()
                    })
                }
                None => {
                    // The condition of the effect does not see the move's `(from)`.
                    let effects = cx.with(&both, |cx| effects::side_effects(cx, clause.apply.effect.as_ref()));
                    offer.after(&cx.holds(&both[1..], &clause.apply.condition).then(effects)).done()
                }
            };
            cx.holds(&both, &clause.condition).then(moves)
        })
    }

    /// A large piece goes, in any of its states, where it covers only the targets and its own cells.
    fn large(&self, cx: &Lowering, from: &Int, piece: &Int, targets: &Sites) -> Moves {
        let (kinds, old_state) = ((self.from.kind, self.to.kind), cx.pieces.mark(Mark::State, self.from.kind, from));
        let own = cx.tables.footprint(piece, &old_state, from).without(from.single());
        cx.code.bind("room", targets.union(own), |room| {
            let space = room.union(from.single());
            let space = if cx.features.dominoes { dominoes::space_for(cx, piece, space) } else { space };
            cx.code.share("space", &space, |space| {
                cx.code.each("to", room, |to| {
                    each_fit(cx, piece, to, space, |state| {
                        let moved = cx.actions().transfer(
                            &Place::new(kinds.0, from),
                            &Place::new(kinds.1, to),
                            &Transfer::One(Marks::state(Some(state.clone()))),
                        );
                        let offer = cx
                            .offer_between((kinds.0, from), (kinds.1, to), moved)
                            .after(&effects::side_effects(cx, self.to.apply.effect.as_ref()));
                        from.differs(to).or(state.differs(&old_state)).then(offer.done())
                    })
                })
            })
        })
    }
}

/// Picks a site, or a pair of sites, and changes nothing by itself.
///
/// ```lud
/// (move Select (from (sites Occupied by:Mover)) (then (remove (last To))))
/// ```
#[ludeme("move Select", "select")]
fn select(
    cx: &Lowering,
    from: FromClause,
    to: Option<ToClause>,
    /// Whose move it is, when moves are simultaneous.
    mover: Option<Role>,
    then: Option<Then>,
) -> Moves {
    let sites_of = |cx: &Lowering, location: &Option<Location>, kind, register| {
        let hands =
            Some(cx.equipment.hand_sites()).filter(|_| cx.equipment.kind(kind) == SiteType::Cell).unwrap_or_default();
        located(cx, location, register).intersect(cx.equipment.whole_board(kind).union(&hands))
    };
    let level_of = |cx: &Lowering, level: &Option<Lazy<Int>>, kind, site: &Int| {
        let top = cx.pieces.height(kind, site).minus(1);
        cx.lower_or(level, top)
    };
    let origins = sites_of(cx, &from.location, from.kind, Register::From);
    let moves = cx.code.each("from", origins, |site| {
        let level = level_of(cx, &from.level, from.kind, site);
        cx.with(&[(Register::From, site), (Register::To, site)], |cx| {
            let moves = match &to {
                None => {
                    let noted = note_levels(cx, Some(&level), Some(&level));
                    let noted =
                        seq([noted, cx.actions().act([site.clone()], |[site]| cx.actions().note_action(site, site))]);
                    cx.offer_at(from.kind, site, noted).done()
                }
                Some(to) => {
                    let targets = sites_of(cx, &to.location, to.kind, Register::To);
                    cx.code.each("to", targets, |target| {
                        let level_to = level_of(cx, &to.level, to.kind, target);
                        let noted = note_levels(cx, Some(&level), Some(&level_to));
                        let noted = seq([
                            noted,
                            cx.actions()
                                .act([site.clone(), target.clone()], |[from, to]| cx.actions().note_action(from, to)),
                        ]);
                        let offer = cx.offer_between((from.kind, site), (to.kind, target), noted);
                        cx.holds(&[(Register::To, target)], &to.condition).then(offer.done())
                    })
                }
            };
            cx.holds(&[], &from.condition).then(moves)
        })
    });
    simultaneous::is_chooser(cx, mover.map(|role| cx.scope.player(role))).then(followed_by(moves, then))
}

/// Exchanges the pieces on two sites.
#[ludeme("move Swap Pieces", "swap Pieces")]
fn swap_pieces(
    cx: &Lowering,
    /// `(last From)` if left out.
    first: Option<Int>,
    /// `(last To)` if left out.
    second: Option<Int>,
    then: Option<Then>,
) -> Moves {
    let sites = [first.unwrap_or(cx.state.last_from.get()), second.unwrap_or(cx.state.last_to.get())];
    let moves = cx.code.bind_all("site", sites, |[first, second]| {
        let ([a, b], displaced) = ([first, second].map(|site| Place::new(None, site)), cx.pieces.what(None, second));
        let actions = seq([
            cx.actions().transfer(&a, &b, &Transfer::piece_or_stack(false)),
            cx.actions().add(&a, &Added::one(&displaced)),
        ]);
        cx.offer_between((None, first), (None, second), actions).done()
    });
    followed_by(moves, then)
}

fn adding(cx: &Lowering, kind: Option<SiteType>, site: &Int, piece: &Int) -> Moves {
    let added = cx.actions().add(&Place::new(kind, site), &Added::one(piece));
    cx.offer_at(kind, site, added).done()
}

fn removing(cx: &Lowering, kind: Option<SiteType>, site: &Int) -> Moves {
    let removed = cx.actions().remove(&Place::new(kind, site));
    cx.offer_at(kind, site, removed).done()
}

/// Shoves a piece, and the line of pieces in front of it, one site on. One that is shoved off the board is lost.
#[ludeme("push")]
fn push(
    cx: &Lowering,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    directions: Dirs,
    then: Option<Then>,
) -> Moves {
    let moves = starting_at_last(cx, &from, |kind, from| {
        let headings = directions::headings(cx, &directions, kind, from).first_only();
        rays::each_ray(cx, &headings, kind, from, |ray| {
            let shoved = rays::along(cx, ray, &FAR.into(), |steps, site, stop| {
                let behind = cx.pieces.what(kind, &steps.equals(1).choose(from, ray.site(steps.minus(1))));
                let is_gap = cx.pieces.what(kind, site).equals(0);
                seq([
                    is_gap.negated().then(removing(cx, kind, site)),
                    adding(cx, kind, site, &behind),
                    is_gap.then(stop.leave()),
                ])
            });
            seq([removing(cx, kind, from), shoved])
        })
    });
    followed_by(moves, then)
}

/// Draws all the pieces in line with a site up to it.
#[ludeme("attract")]
fn attract(
    cx: &Lowering,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    then: Option<Then>,
) -> Moves {
    let moves = starting_at_last(cx, &from, |kind, from| {
        let rays = cx.tables.rays(&Compass::of([direction.unwrap_or(Direction::Adjacent)]), kind, usize::MAX);
        rays::each_ray_of(cx, &rays, from, |ray| {
            let lifted = rays::along(cx, ray, &FAR.into(), |_, site, _| {
                cx.pieces.what(kind, site).differs(0).then(removing(cx, kind, site))
            });
            let packed = cx.code.local("packed", 0, |packed| {
                rays::along(cx, ray, &FAR.into(), |_, site, _| {
                    let piece = cx.pieces.what(kind, site);
                    let put = cx.code.bind("to", ray.site(packed), |to| adding(cx, kind, to, &piece));
                    piece.differs(0).then(seq([packed.increase(1).into(), put]))
                })
            });
            seq([lifted, packed])
        })
    });
    followed_by(moves, then)
}
