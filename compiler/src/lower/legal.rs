//! The legal moves: those of the `play` rules, as the meta rules amend them.

use ludc_board::{Direction, SiteType};
use ludc_ir::{Expr, MoveKind, Op};

use super::build::{insert, maybe};
use super::offer::{amend, consume};
use super::{Compass, Lowering, MetaRule, Offer, Place, Purpose, Transfer};

impl Lowering {
    /// The generator of the mover's legal moves. If it has none, the mover must pass.
    pub(crate) fn legal_moves(&mut self) -> Expr {
        let moves = Expr::seq([self.phase_moves(), self.swap_offer()]);
        let moves = if self.rules.meta.contains(&MetaRule::Pin) { self.unpinned(&moves) } else { moves };
        let moves = if self.meta_rules_look_ahead() { self.unnested(&moves) } else { moves };
        amend(&moves, &mut |offer| self.is_allowed(&offer).unary(Op::Deferred).then(offer.done()))
    }

    /// Whether a meta rule has to play a move to tell if it is legal.
    pub(crate) fn meta_rules_look_ahead(&self) -> bool {
        self.rules.meta.iter().any(|rule| matches!(rule, MetaRule::NoRepeat(_) | MetaRule::NoSuicide))
    }

    /// Whether the meta rules allow a move.
    pub(crate) fn is_allowed(&mut self, offer: &Offer) -> Expr {
        let rules = self.rules.clone();
        Expr::all_of(rules.meta.iter().filter_map(|rule| match *rule {
            MetaRule::NoRepeat(repetition) => {
                Some(offer.is(MoveKind::Pass).or(self.afterwards(offer, |cx| cx.is_repeat(repetition).negated())))
            }
            MetaRule::NoSuicide => {
                let survives = self.state.losers.get().has_bit(self.scope.mover - 1).negated();
                Some(self.after_whole_move(offer, |_| survives))
            }
            _ => None,
        }))
    }

    /// Puts what the scope knows of the turn into the position, for code that is about to change it.
    pub(crate) fn store_turn(&self) -> Expr {
        maybe(self.features.changes_next.then(|| self.state.next.set(self.next())))
    }

    /// The value of `question` once a move has been applied. The position is then put back.
    pub(crate) fn afterwards(&mut self, offer: &Offer, question: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let applied = Expr::seq([self.store_turn(), self.applied(offer)]);
        Expr::seq([applied, self.once_played(question)]).tried()
    }

    /// Lowers a question about the position that a move has left.
    pub(crate) fn once_played(&mut self, question: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.scoped(|cx| {
            cx.play_from_here();
            cx.scope = cx.ambient.clone();
            question(cx)
        })
    }

    /// Like [`afterwards`](Self::afterwards), but the end rules have been tested too, and the turn has passed.
    pub(crate) fn after_whole_move(&mut self, offer: &Offer, question: impl FnOnce(&mut Self) -> Expr) -> Expr {
        Expr::seq([self.store_turn(), self.played(offer, false), self.finish(), question(self)]).tried()
    }

    /// Whether the swap rule is in force now.
    pub(crate) fn may_swap(&self) -> Expr {
        Expr::from(self.rules.meta.contains(&MetaRule::Swap)).and(self.state.moves.get().equals(self.players() - 1))
    }

    fn swap_offer(&mut self) -> Expr {
        let other = self.mover_last_turn();
        let swap = self.swap_players(self.mover(), other.clone());
        self.may_swap().and(other.at_least(0)).then(swap.done())
    }

    /// The move by which two players change seats. The mover's colour then moves again.
    pub(crate) fn swap_players(&mut self, first: Expr, second: Expr) -> Offer {
        let (seats, mover) = (self.state.seats, self.mover());
        let swapped = self.act([first, second], |cx, [first, second]| {
            let exchange = cx.bind("agent", seats.load(first), |_, agent| {
                Expr::seq([seats.store(first, seats.load(second)), seats.store(second, agent)])
            });
            // A pass that leads to a swap is no pass.
            let unpassed = [cx.state.last_was_pass, cx.state.turn_opened_with_pass].map(|flag| flag.set(false));
            Expr::seq([
                exchange,
                cx.choose_next(&mover),
                maybe(cx.scope.purpose.all_at_once.then(|| Expr::seq(unpassed))),
            ])
        });
        Offer { decision: true, ..self.offer(swapped).reading(MoveKind::Swap, 0) }
    }

    pub(crate) fn choose_next(&self, player: &Expr) -> Expr {
        Expr::seq([
            self.state.next.set(player),
            maybe(self.features.late_removals.then(|| self.state.chose_next.set(true))),
        ])
    }

    /// Leaves out the moves that remove a ball which holds up more than one other.
    fn unpinned(&mut self, moves: &Expr) -> Expr {
        let kind = Some(SiteType::Vertex);
        let above = self.neighbours(&Compass::of([Direction::Upward]), kind);
        amend(moves, &mut |offer| {
            let takes_pinned = self.bind("before", self.filled(kind), |cx, before| {
                let after = Expr::seq([cx.settle(&offer.actions), cx.filled(kind)]).tried();
                let removed = offer.from.equals(&offer.to).choose(before.without(after), Expr::no_sites());
                cx.exists("site", removed, |_, site| above.at(site).intersect(before).count().greater(1))
            });
            takes_pinned.negated().then(offer.done())
        })
    }

    /// What the meta rules add to a move that is played.
    pub(super) fn automatic_moves(&mut self) -> Expr {
        let has = |rule| self.rules.meta.contains(&rule) && !self.is_automatic;
        let (plays_forced, drops) = (has(MetaRule::Automove), has(MetaRule::Gravity));
        self.scoped(|cx| {
            let was_automatic = std::mem::replace(&mut cx.is_automatic, true);
            cx.enter_turn(cx.scope.mover, Purpose { effects: true, in_play: true, ..Purpose::default() });
            cx.enter_consequence();
            let moves = Expr::seq([maybe(plays_forced.then(|| cx.forced_moves())), maybe(drops.then(|| cx.fall()))]);
            cx.is_automatic = was_automatic;
            moves
        })
    }

    /// Plays each move that is the only one to its site, until there is none.
    fn forced_moves(&mut self) -> Expr {
        let moves = self.phase_moves();
        self.repeat_within_limit(|cx, done| {
            let forced = cx.local("twice", Expr::no_sites(), |cx, twice| {
                cx.local("once", Expr::no_sites(), |_, once| {
                    let tally = consume(&moves, &mut |offer| {
                        once.get().contains(&offer.to).choose(insert(twice, &offer.to), insert(once, &offer.to))
                    });
                    Expr::seq([tally, once.get().without(twice)])
                })
            });
            cx.bind("forced", forced, |cx, forced| {
                let played = consume(&moves, &mut |offer| forced.contains(&offer.to).then(offer.staged()));
                forced.any().choose(cx.settle(&played), done.leave())
            })
        })
    }

    /// Lets each ball fall into the first gap below it, the lowest ball first.
    fn fall(&mut self) -> Expr {
        let kind = Some(SiteType::Vertex);
        let below = self.rays(&Compass::of([Direction::Downward]), kind, 1);
        self.repeat_within_limit(|cx, done| {
            cx.block(|cx, fallen| {
                let search = cx.each("ball", cx.filled(kind), |cx, ball| {
                    cx.each_ray_of(&below, ball, |cx, ray| {
                        cx.bind("gap", ray.site(1), |cx, gap| {
                            let moved = cx.transfer(
                                &Place::new(kind, ball),
                                &Place::new(kind, gap),
                                &Transfer::piece_or_stack(false),
                            );
                            cx.is_empty(kind, gap).then(Expr::seq([cx.settle(&moved), fallen.leave()]))
                        })
                    })
                });
                Expr::seq([search, done.leave()])
            })
        })
    }
}
