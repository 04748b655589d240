//! Questions about moves that have not been played, and about those that have.

use ludc_ir::Type;

use crate::lower::build::{insert, maybe};
use crate::lower::offer::consume;
use crate::lower::{Purpose, Repetition};
use crate::ludemes::clauses::PlayerClause;
use crate::ludemes::prelude::*;

impl Lowering {
    /// Lowers a question about moves. It becomes a function if those moves ask it again, or if it tries out the moves of
    /// every piece, which is too much code to repeat.
    fn look(&mut self, result: Type, question: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let origin = self.origin();
        let tries_all =
            |call: &crate::check::Call| call.arg("if_afterwards").is_some() && call.args[0].mentions("forEach Piece");
        let is_large = self.call().is_some_and(|call| call.args.iter().any(|arg| arg.any(tries_all)));
        if is_large || self.calls.enclosing().filter(|call| call.origin == origin).count() > 1 {
            self.call_in_scope("look_ahead", result, question)
        } else {
            let answer = question(self);
            if self.scope.purpose.all_at_once { self.outlined("look_ahead", answer) } else { answer }
        }
    }

    /// Whether a player would have a move if it were their turn, after that of `previous`.
    pub(crate) fn could_move(&mut self, player: usize, previous: Int, in_play: bool) -> Bool {
        let purpose = Purpose {
            testing_stalemate: true,
            testing_threats: self.scope.purpose.testing_threats,
            in_play,
            ..Purpose::default()
        };
        self.call_function("can_move", (player, purpose), &[previous], Type::Bool, |cx, previous| {
            cx.enter_turn(player, purpose);
            let next = cx.successor(&cx.mover());
            cx.bind("next", next, |cx, next| {
                (cx.scope.prev, cx.scope.next) = (Some(previous[0].clone()), Some(next.clone()));
                cx.may_swap().or(cx.has_allowed_move(Lowering::phase_moves))
            })
        })
    }

    /// Whether the meta rules allow any of these moves.
    fn has_allowed_move(&mut self, moves: impl FnOnce(&mut Self) -> Moves) -> Bool {
        let effects = self.meta_rules_look_ahead();
        self.scoped(|cx| {
            cx.scope.purpose = Purpose { effects, all_at_once: false, ..cx.scope.purpose };
            cx.play_from_here();
            let moves = moves(cx);
            let moves = if effects { cx.unnested(&moves) } else { moves };
            cx.any_move(&moves, Self::is_allowed)
        })
    }
}

/// True when there is at least one such move.
///
/// ```lud
/// (can Move (step (from (last To)) (to if:(is Empty (to)))))
/// ```
#[ludeme("can Move")]
fn can_move(cx: &mut Lowering, moves: Lazy<Moves>) -> Bool {
    let state = cx.state;
    let answer = cx.look(Type::Bool, |cx| cx.has_allowed_move(|cx| cx.lower(&moves)));
    if !(cx.features.visits && answer.reads().depends_on(state.visited)) {
        return answer;
    }
    // The last move's sites count as visited already, though its turn may not go on.
    Expr::seq([insert(state.visited, &state.last_from.get()), insert(state.visited, &state.last_to.get()), answer])
        .tried()
}

/// For `Next`, true when that player would have no move. For anybody else, true when their last move was a forced pass.
///
/// ```lud
/// (no Moves Next)
/// ```
#[ludeme("no Moves", uses(stalemates if call.word("role") != Some("Next")))]
fn no_moves(cx: &mut Lowering, role: Role) -> Bool {
    let (stalemated, mover, outer) = (cx.state.stalemated, cx.scope.mover, cx.scope.purpose);
    if role != Role::Next {
        return stalemated.get().has_bit(cx.player(role).minus(1));
    }
    if outer.testing_stalemate {
        return false.into();
    }
    let is_stuck = cx.cases(&cx.next().minus(1), cx.players(), false, |cx, index| {
        cx.could_move(index + 1, mover.into(), outer.in_play).negated()
    });
    let is_stuck = cx.goes_on().and(is_stuck);
    let is_end_rule =
        cx.calls.enclosing().any(|call| call.is("end")) && !cx.calls.enclosing().any(|call| call.returns() == "Moves");
    if !(cx.features.stalemates && (is_end_rule || (outer.in_play && outer.all_at_once))) {
        return is_stuck;
    }
    // Ludii keeps the answer, and gives it to a later rule that asks about that player by name.
    let bit = Expr::from(1).shift_left(cx.next().minus(1));
    cx.bind("stuck", is_stuck, |_, is_stuck| {
        Expr::seq([stalemated.set(stalemated.get().bit_or(&bit).minus(is_stuck.choose(0, &bit))), is_stuck.clone()])
    })
}

/// True when an enemy has a move that ends on a piece's site.
///
/// ```lud
/// (is Threatened (id "Disc" Mover))
/// ```
#[ludeme("is Threatened")]
fn is_threatened(
    cx: &mut Lowering,
    /// The piece, which is imagined to stand on each of the sites. If left out, whatever stands there.
    piece: Option<Int>,
    kind: Option<SiteType>,
    /// The piece's own site, if left out.
    #[named]
    at: Option<Int>,
    #[named("in")] sites: Option<Sites>,
    /// The enemy's moves to look at: all of them, if left out.
    moves: Option<Lazy<Moves>>,
) -> Bool {
    if cx.scope.purpose.testing_threats {
        return false.into();
    }
    let sites = at.map(|site| site.single()).or(sites);
    let Some(piece) = piece else {
        let sites = sites.unwrap_or(cx.filled(kind)).intersect(cx.filled(kind));
        return cx.exists("site", sites, |cx, site| {
            let owner = cx.who(kind, site);
            cx.bind("owner", owner, |cx, owner| attacked(cx, owner, owner, site, &moves))
        });
    };
    cx.bind("piece", piece, |cx, piece| {
        let (owner, next) = (cx.owner_of(piece), cx.next());
        let is_imagined = sites.is_some();
        let sites = sites.unwrap_or_else(|| cx.sites_of(kind, piece).intersect(cx.board(kind)).nth(0).single());
        piece.greater(0).and(cx.block(|cx, found| {
            let search = cx.each("site", sites, |cx, site| {
                let imagined = maybe(is_imagined.then(|| cx.pretend(kind, site, piece)));
                Expr::seq([imagined, attacked(cx, &owner, &next, site, &moves)]).tried().then(found.break_with(true))
            });
            Expr::seq([search, false.into()])
        }))
    })
}

/// Whether any player but `owner` has a move to a site.
fn attacked(cx: &mut Lowering, owner: &Int, next: &Int, site: &Expr, moves: &Option<Lazy<Moves>>) -> Bool {
    let outer = cx.scope.purpose;
    let purpose = Purpose { testing_threats: true, testing_stalemate: outer.testing_stalemate, ..Purpose::default() };
    let reaches = |cx: &mut Lowering, [site, owner, next]: [&Expr; 3]| {
        (cx.scope.prev, cx.scope.next) = (Some(owner.clone()), Some(next.clone()));
        cx.play_from_here();
        let moves = match moves {
            Some(moves) => cx.lower(moves),
            None => cx.phase_moves(),
        };
        cx.any_move(&moves, |_, offer| offer.to.equals(site))
    };
    Expr::any_of(
        (1..=cx.players())
            .filter(|&enemy| owner.as_int() != Some(enemy as i64))
            .map(|enemy| {
                let facts = [site.clone(), owner.clone(), next.clone()];
                owner.differs(enemy).and(match moves {
                    Some(_) => cx.bind_all("threat", facts, |cx, facts| {
                        cx.scoped(|cx| {
                            (cx.scope.mover, cx.scope.purpose, cx.scope.occupant) = (enemy, purpose, None);
                            reaches(cx, facts.each_ref())
                        })
                    }),
                    None => cx.call_function("threatens", (enemy, purpose), &facts, Type::Bool, |cx, facts| {
                        cx.enter_turn(enemy, purpose);
                        reaches(cx, [&facts[0], &facts[1], &facts[2]])
                    }),
                })
            })
            .collect::<Vec<_>>(),
    )
}

/// The sites that these moves start from, or end on.
///
/// ```lud
/// (sites To (step (from (last To)) (to if:(is Empty (to)))))
/// ```
#[ludeme("sites From", "sites To")]
fn sites_of_moves(cx: &mut Lowering, moves: Lazy<Moves>) -> Sites {
    let wants_start = cx.spelling() == "sites From";
    cx.look(Type::Sites, |cx| {
        let moves = cx.inspected(&moves);
        cx.sites_of_moves(&moves, |offer| if wants_start { &offer.from } else { &offer.to })
    })
}

/// The sites that these moves pass over.
#[ludeme("sites Between", uses(between))]
fn sites_passed(cx: &mut Lowering, moves: Lazy<Moves>) -> Sites {
    let between = cx.state.last_between;
    cx.look(Type::Sites, |cx| {
        let moves = cx.for_purpose(Purpose { all_at_once: false, ..cx.scope.purpose }, |cx| cx.playable(&moves));
        cx.accumulate("passed", Expr::no_sites(), |cx, passed| {
            consume(&moves, &mut |offer| {
                let own = Expr::seq([between.set(Expr::no_sites()), cx.settle(&offer.actions), between.get()]).tried();
                passed.set(own.union(passed))
            })
        })
    })
}

/// The sites on which one of these moves would win for a player.
#[ludeme("sites Winning")]
fn sites_winning(
    cx: &mut Lowering,
    _kind: Option<SiteType>,
    player: Either<PlayerClause, Role>,
    moves: Lazy<Moves>,
) -> Sites {
    let (player, ranks) = (cx.player_number(&player), cx.state.ranks);
    cx.look(Type::Sites, |cx| {
        cx.cases(&player.minus(1), cx.players(), Expr::no_sites(), |cx, index| {
            cx.scoped(|cx| {
                if cx.scope.mover != index + 1 {
                    cx.enter_turn(index + 1, cx.scope.purpose);
                }
                let moves = cx.playable(&moves);
                cx.accumulate("winning", Expr::no_sites(), |cx, winning| {
                    consume(&moves, &mut |offer| {
                        cx.after_whole_move(&offer, |_| ranks.load(index + 1).equals(2))
                            .then(insert(winning, &offer.to))
                    })
                })
            })
        })
    })
}

/// How many legal moves the mover has. A forced pass counts as one.
#[ludeme("count LegalMoves")]
fn count_legal_moves(cx: &mut Lowering, _kind: Option<SiteType>) -> Int {
    let (mover, purpose) = (cx.scope.mover, Purpose { effects: cx.meta_rules_look_ahead(), ..Purpose::default() });
    cx.call_function("legal_moves", mover, &[], Type::Int, |cx, _| {
        cx.enter_turn(mover, purpose);
        let moves = cx.legal_moves();
        cx.count_moves(&moves).max(1)
    })
}

/// True when each player's latest turn was a pass. A game that uses this is not drawn by a round of passes.
///
/// ```lud
/// (all Passed)
/// ```
#[ludeme("all Passed", uses(passes_go_on))]
fn all_passed(cx: &mut Lowering) -> Bool {
    cx.all_passed().and(cx.state.moves.get().at_least(cx.players()))
}

/// True when the position has come up before.
#[ludeme("is Repeat", uses(asks_about_repetition(call)))]
fn is_repeat(
    cx: &mut Lowering,
    /// `Positional` if left out.
    repetition: Option<Repetition>,
) -> Bool {
    cx.is_repeat(repetition.unwrap_or(Repetition::Positional))
}

/// True when the same run of positions has come up three times in a row.
#[ludeme("is Cycle", uses(cycles))]
fn is_cycle(cx: &mut Lowering) -> Bool {
    cx.is_cycle()
}
