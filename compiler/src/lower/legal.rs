//! The legal moves: those of the `play` rules, as the meta rules amend them.

use ludc_board::{Direction, SiteType};
use ludc_grammar::Release;
use ludc_ir::MoveKind;
use ludc_ir::typed::*;

use super::{Lowering, MetaRule, history, phases, rays, turn};
use crate::code::{Offer, amend, consume, insert, maybe};
use crate::position::{Place, Transfer};
use crate::scope::Purpose;
use crate::tables::Compass;

/// The generator of the mover's legal moves. If it has none, the mover must pass.
pub fn legal_moves(cx: &Lowering) -> Moves {
    let moves = seq([phases::phase_moves(cx), swap_offer(cx)]);
    let moves = if cx.rules.meta.contains(&MetaRule::Pin) { unpinned(cx, &moves) } else { moves };
    let moves = if cx.rules.meta.contains(&MetaRule::NoStackOnFallen) { off_slopes(cx, &moves) } else { moves };
    let moves = if meta_rules_look_ahead(cx) { cx.code.unnested(&moves) } else { moves };
    amend(&moves, &mut |offer| is_allowed(cx, &offer).deferred().then(offer.done()))
}

/// Whether a meta rule has to play a move to tell if it is legal.
pub fn meta_rules_look_ahead(cx: &Lowering) -> bool {
    cx.rules.meta.iter().any(|rule| matches!(rule, MetaRule::NoRepeat(_) | MetaRule::NoSuicide))
}

/// Whether the meta rules allow a move.
pub fn is_allowed(cx: &Lowering, offer: &Offer) -> Bool {
    let rules = cx.rules;
    Bool::all_of(rules.meta.iter().filter_map(|rule| match *rule {
        MetaRule::NoRepeat(repetition) => {
            Some(offer.is(MoveKind::Pass).or(afterwards(cx, offer, |cx| history::is_repeat(cx, repetition).negated())))
        }
        MetaRule::NoSuicide => {
            let survives = cx.state.losers.get().has_bit(cx.scope.mover - 1).negated();
            Some(after_whole_move(cx, offer, |_| survives))
        }
        _ => None,
    }))
}

/// Puts what the scope knows of the turn into the position, for code that is about to change it.
pub fn store_turn(cx: &Lowering) -> Statement {
    maybe(cx.features.changes_next.then(|| cx.state.next.set(cx.scope.next())))
}

/// The value of `question` once a move has been applied. The position is then put back.
pub fn afterwards(cx: &Lowering, offer: &Offer, question: impl FnOnce(&Lowering) -> Bool) -> Bool {
    let applied = seq([store_turn(cx), turn::applied(cx, offer)]);
    applied.giving(once_played(cx, |cx| question(cx))).tried()
}

/// Lowers a question about the position that a move has left.
pub fn once_played<T: Typed>(cx: &Lowering, question: impl FnOnce(&mut Lowering) -> T) -> T {
    cx.scoped(|cx| {
        cx.scope.play_from_here();
        cx.scope.enter_played();
        question(cx)
    })
}

/// Like [`afterwards`], but the end rules have been tested too, and the turn has passed.
pub fn after_whole_move(cx: &Lowering, offer: &Offer, question: impl FnOnce(&Lowering) -> Bool) -> Bool {
    seq([store_turn(cx), turn::played(cx, offer, false), turn::finish(cx)]).giving(question(cx)).tried()
}

/// Whether the swap rule is in force now.
pub fn may_swap(cx: &Lowering) -> Bool {
    Bool::from(cx.rules.meta.contains(&MetaRule::Swap)).and(cx.state.moves.get().equals(cx.equipment.players - 1))
}

fn swap_offer(cx: &Lowering) -> Moves {
    let other = cx.scope.mover_last_turn();
    let swap = swap_players(cx, cx.scope.mover(), other.clone());
    may_swap(cx).and(other.at_least(0)).then(swap.done())
}

/// The move by which two players change seats. The mover's colour then moves again.
pub fn swap_players(cx: &Lowering, first: Int, second: Int) -> Offer {
    let (seats, mover) = (cx.state.seats, cx.scope.mover());
    let swapped = cx.actions().act([first, second], |[first, second]| {
        let exchange = cx.code.bind("agent", seats.load(first), |agent| {
            seq([seats.store(first, seats.load(second)), seats.store(second, agent)])
        });
        // A pass that leads to a swap is no pass.
        let unpassed = [cx.state.last_was_pass, cx.state.turn_opened_with_pass].map(|flag| flag.set(false));
        seq([exchange, choose_next(cx, &mover), maybe(cx.scope.purpose.all_at_once.then(|| seq(unpassed)))])
    });
    Offer { decision: true, ..cx.offer(swapped).reading(MoveKind::Swap, 0) }
}

pub fn choose_next(cx: &Lowering, player: &Int) -> Statement {
    seq([cx.state.next.set(player), maybe(cx.features.late_removals.then(|| cx.state.chose_next.set(true)))])
}

/// Leaves out the moves that remove a ball which holds up more than one other.
fn unpinned(cx: &Lowering, moves: &Moves) -> Moves {
    let kind = Some(SiteType::Vertex);
    let above = cx.tables.neighbours(&Compass::of([Direction::Upward]), kind);
    amend(moves, &mut |offer| {
        let takes_pinned = cx.code.bind("before", cx.pieces.filled(kind), |before| {
            let after = cx.code.settle(&offer.actions).giving(cx.pieces.filled(kind)).tried();
            let is_held_back = Bool::from(cx.features.newer || cx.features.release >= Some(Release::V1_3_13))
                .or(offer.from.equals(&offer.to));
            let removed = is_held_back.choose(before.without(after), Sites::none());
            cx.code.exists("site", removed, |site| above.at(site).intersect(before).count().greater(1))
        });
        takes_pinned.negated().then(offer.done())
    })
}

/// Leaves out the moves that take a ball up or down a slope of the pyramid.
fn off_slopes(cx: &Lowering, moves: &Moves) -> Moves {
    let kind = Some(SiteType::Vertex);
    let slopes = cx.tables.in_line(kind, Direction::Upward);
    amend(&cx.code.unnested(moves), &mut |offer| {
        let leaves = cx.code.settle(&offer.actions).giving(cx.pieces.what(kind, &offer.from).equals(0)).tried();
        slopes.at(&offer.from).contains(&offer.to).and(leaves).negated().then(offer.done())
    })
}

/// What the meta rules add to a move that is played.
pub(super) fn automatic_moves(cx: &Lowering) -> Statement {
    let has = |rule| cx.rules.meta.contains(&rule) && !cx.is_automatic;
    let (plays_forced, drops) = (has(MetaRule::Automove), has(MetaRule::Gravity));
    cx.scoped(|cx| {
        cx.is_automatic = true;
        cx.scope.enter_turn(cx.scope.mover, Purpose { effects: true, in_play: true, ..Purpose::default() });
        cx.scope.enter_consequence();
        seq([maybe(plays_forced.then(|| forced_moves(cx))), maybe(drops.then(|| fall(cx)))])
    })
}

/// Plays each move that is the only one to its site, until there is none.
fn forced_moves(cx: &Lowering) -> Statement {
    let moves = phases::phase_moves(cx);
    cx.code.repeat_within_limit(|done| {
        let forced = cx.code.local("twice", Sites::none(), |twice| {
            cx.code.local("once", Sites::none(), |once| {
                let tally = consume(&moves, &mut |offer| {
                    once.get().contains(&offer.to).choose(insert(twice, &offer.to), insert(once, &offer.to))
                });
                tally.giving(once.get().without(twice))
            })
        });
        cx.code.bind("forced", forced, |forced| {
            let played = consume(&moves, &mut |offer| forced.contains(&offer.to).then(offer.staged()));
            forced.any().choose(cx.code.settle(&played), done.leave())
        })
    })
}

/// Lets each ball fall into the first gap below it, the lowest ball first.
fn fall(cx: &Lowering) -> Statement {
    let kind = Some(SiteType::Vertex);
    let below = cx.tables.rays(&Compass::of([Direction::Downward]), kind, 1);
    cx.code.repeat_within_limit(|done| {
        cx.code.block(|fallen| {
            let search = cx.code.each("ball", cx.pieces.filled(kind), |ball| {
                rays::each_ray_of(cx, &below, ball, |ray| {
                    cx.code.bind("gap", ray.site(1), |gap| {
                        let moved = cx.actions().transfer(
                            &Place::new(kind, ball),
                            &Place::new(kind, gap),
                            &Transfer::piece_or_stack(false),
                        );
                        cx.pieces.is_empty(kind, gap).then(seq([cx.code.settle(&moved), fallen.leave()]))
                    })
                })
            });
            seq([search, done.leave()])
        })
    })
}
