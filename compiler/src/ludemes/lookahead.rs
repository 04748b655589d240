//! Questions about moves that have not been played, and about those that have.

use super::clauses::player_number;
use crate::code::{consume, insert, maybe};
use crate::lower::{Routine, effects, functions, history, legal, lookahead, phases, turn};
use crate::ludemes::clauses::PlayerClause;
use crate::ludemes::prelude::*;
use crate::position::Repetition;
use crate::scope::Purpose;

/// True when there is at least one such move.
///
/// ```lud
/// (can Move (step (from (last To)) (to if:(is Empty (to)))))
/// ```
#[ludeme("can Move")]
fn can_move(cx: &Lowering, moves: Lazy<Moves>) -> Bool {
    let state = cx.state;
    let answer = lookahead::look(cx, |cx| lookahead::has_allowed_move(cx, |cx| cx.lower(&moves)));
    if !(cx.features.visits && answer.ir().reads().depends_on(state.visited.var())) {
        return answer;
    }
    // The last move's sites count as visited already, though its turn may not go on.
    seq([insert(state.visited, &state.last_from.get()), insert(state.visited, &state.last_to.get())])
        .giving(answer)
        .tried()
}

/// For `Next`, true when that player would have no move. For anybody else, true when their last move was a forced pass.
/// After `(moveAgain)`, `Next` is the mover.
///
/// ```lud
/// (no Moves Next)
/// ```
#[ludeme("no Moves", uses(stalemates if call.word("role") != Some("Next")))]
fn no_moves(cx: &Lowering, role: Role) -> Bool {
    let (stalemated, mover, outer) = (cx.state.stalemated, cx.scope.mover, cx.scope.purpose);
    if role != Role::Next {
        return stalemated.get().has_bit(cx.scope.player(role).minus(1));
    }
    if outer.testing_stalemate {
        return false.into();
    }
    let is_stuck = cx.code.cases(&cx.scope.next().minus(1), cx.equipment.players, false, |index| {
        lookahead::could_move(cx, index + 1, mover.into(), outer.in_play).negated()
    });
    let is_stuck = cx.standings.goes_on().and(is_stuck);
    let is_end_rule =
        cx.calls.enclosing().any(|call| call.is("end")) && !cx.calls.enclosing().any(|call| call.returns() == "Moves");
    if !(cx.features.stalemates && (is_end_rule || (outer.in_play && outer.all_at_once))) {
        return is_stuck;
    }
    // Ludii keeps the answer, and gives it to a later rule that asks about that player by name.
    let bit = Int::from(1).shift_left(cx.scope.next().minus(1));
    cx.code.bind("stuck", is_stuck, |is_stuck| {
        stalemated.set(stalemated.get().bit_or(&bit).minus(is_stuck.choose(0, &bit))).giving(is_stuck)
    })
}

/// True when an enemy has a move that ends on a piece's site.
///
/// ```lud
/// (is Threatened (id "Disc" Mover))
/// ```
#[ludeme("is Threatened", uses(threats))]
fn is_threatened(
    cx: &Lowering,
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
        let sites = sites.unwrap_or(cx.pieces.filled(kind)).intersect(cx.pieces.filled(kind));
        return cx.code.exists("site", sites, |site| {
            let owner = cx.pieces.who(kind, site);
            cx.code.bind("owner", owner, |owner| attacked(cx, owner, owner, site, &moves))
        });
    };
    cx.code.bind("piece", piece, |piece| {
        let (owner, next) = (cx.pieces.owner_of(piece), cx.scope.next());
        let is_imagined = sites.is_some();
        let sites = sites.unwrap_or_else(|| {
            cx.pieces.sites_of(kind, piece).intersect(cx.equipment.whole_board(kind)).nth(0).single()
        });
        piece.greater(0).and(cx.code.block(|found| {
            let search = cx.code.each("site", sites, |site| {
                let imagined = maybe(is_imagined.then(|| cx.pieces.pretend(kind, site, piece)));
                imagined.giving(attacked(cx, &owner, &next, site, &moves)).tried().then(found.break_with(true))
            });
            search.giving(false)
        }))
    })
}

/// Whether any player but `owner` has a move to a site.
fn attacked(cx: &Lowering, owner: &Int, next: &Int, site: &Int, moves: &Option<Lazy<Moves>>) -> Bool {
    let outer = cx.scope.purpose;
    let purpose = Purpose { testing_threats: true, testing_stalemate: outer.testing_stalemate, ..Purpose::default() };
    let reaches = |cx: &mut Lowering, [site, owner, next]: [&Int; 3]| {
        (cx.scope.prev, cx.scope.next) = (Some(owner.clone()), Some(next.clone()));
        cx.scope.play_from_here();
        let moves = match moves {
            Some(moves) => cx.lower(moves),
            None => phases::phase_moves(cx),
        };
        cx.code.any_move(&moves, |offer| offer.to.equals(site))
    };
    Bool::any_of(
        (1..=cx.equipment.players)
            .filter(|&enemy| owner.as_int() != Some(enemy as i64))
            .map(|enemy| {
                let facts = [site.clone(), owner.clone(), next.clone()];
                owner.differs(enemy).and(match moves {
                    Some(_) => cx.code.bind_all("threat", facts, |facts| {
                        cx.scoped(|cx| {
                            (cx.scope.mover, cx.scope.purpose, cx.scope.occupant) = (enemy, purpose, None);
                            reaches(cx, facts.each_ref())
                        })
                    }),
                    None => functions::call(cx, Routine::Threatens { player: enemy, purpose }, facts, |cx, facts| {
                        cx.scope.enter_turn(enemy, purpose);
                        reaches(cx, facts.each_ref())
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
fn sites_of_moves(cx: &Lowering, moves: Lazy<Moves>) -> Sites {
    let wants_start = cx.calls.spelling() == "sites From";
    lookahead::look(cx, |cx| {
        let moves = effects::inspected(cx, &moves);
        cx.code.sites_of_moves(&moves, |offer| if wants_start { &offer.from } else { &offer.to })
    })
}

/// The sites that these moves pass over.
#[ludeme("sites Between", uses(between))]
fn sites_passed(cx: &Lowering, moves: Lazy<Moves>) -> Sites {
    let between = cx.state.last_between;
    lookahead::look(cx, |cx| {
        let moves =
            cx.for_purpose(Purpose { all_at_once: false, ..cx.scope.purpose }, |cx| effects::playable(cx, &moves));
        cx.code.accumulate("passed", Sites::none(), |passed| {
            consume(&moves, &mut |offer| {
                let own =
                    seq([between.set(Sites::none()), cx.code.settle(&offer.actions)]).giving(between.get()).tried();
                passed.set(own.union(passed))
            })
        })
    })
}

/// The sites on which one of these moves would win for a player.
#[ludeme("sites Winning")]
fn sites_winning(
    cx: &Lowering,
    _kind: Option<SiteType>,
    player: Either<PlayerClause, Role>,
    moves: Lazy<Moves>,
) -> Sites {
    let (player, ranks) = (player_number(cx, &player), cx.state.ranks);
    lookahead::look(cx, |cx| {
        cx.code.cases(&player.minus(1), cx.equipment.players, Sites::none(), |index| {
            cx.scoped(|cx| {
                if cx.scope.mover != index + 1 {
                    cx.scope.enter_turn(index + 1, cx.scope.purpose);
                }
                let moves = effects::playable(cx, &moves);
                cx.code.accumulate("winning", Sites::none(), |winning| {
                    consume(&moves, &mut |offer| {
                        legal::after_whole_move(cx, &offer, |_| ranks.load(index + 1).equals(2))
                            .then(insert(winning, &offer.to))
                    })
                })
            })
        })
    })
}

/// How many legal moves the mover has. A forced pass counts as one.
#[ludeme("count LegalMoves")]
fn count_legal_moves(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    let (mover, purpose) =
        (cx.scope.mover, Purpose { effects: legal::meta_rules_look_ahead(cx), ..Purpose::default() });
    functions::call(cx, Routine::LegalMoves { player: mover }, [], |cx, []| {
        cx.scope.enter_turn(mover, purpose);
        let moves = legal::legal_moves(cx);
        cx.code.count_moves(&moves).max(1)
    })
}

/// True when each player's latest turn was a pass. A game that uses this is not drawn by a round of passes.
///
/// ```lud
/// (all Passed)
/// ```
#[ludeme("all Passed", uses(passes_go_on))]
fn all_passed(cx: &Lowering) -> Bool {
    turn::all_passed(cx).and(cx.state.moves.get().at_least(cx.equipment.players))
}

/// True when the position has come up before.
#[ludeme("is Repeat", uses(asks_about_repetition(call)))]
fn is_repeat(
    cx: &Lowering,
    /// `Positional` if left out.
    repetition: Option<Repetition>,
) -> Bool {
    history::is_repeat(cx, repetition.unwrap_or(Repetition::Positional))
}

/// True when the same run of positions has come up three times in a row.
#[ludeme("is Cycle", uses(cycles))]
fn is_cycle(cx: &Lowering) -> Bool {
    history::is_cycle(cx)
}
