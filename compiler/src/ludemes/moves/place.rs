//! Puts pieces down, takes them away, and changes them where they stand.

use super::prelude::*;

/// Puts a new piece on a site.
///
/// ```lud
/// (move Add (to (sites Empty)))
/// ```
#[ludeme("move Add", "add", "move Claim", "claim", uses(
    stacks if call.is_true("stack") || (is_add(call) && call.clause_has("to", "level")),
    counts if is_add(call) && call.has("count") && call.number("count") != Some(1),
))]
fn add(
    cx: &Lowering,
    /// The piece whose number is the mover's, if left out.
    piece: Option<PieceClause>,
    to: ToClause,
    /// How many to put down.
    #[named]
    count: Option<Int>,
    /// Makes this a game in which pieces pile up.
    #[named("stack")]
    _stack: Option<bool>,
    then: Option<Then>,
) -> Moves {
    let pieces = piece
        .as_ref()
        .map_or(vec![cx.scope.mover()], |clause| clause.pieces.iter().map(|piece| piece_number(cx, piece)).collect());
    let adding = Adding { to: &to, state: piece.and_then(|piece| piece.state) };
    let is_region = matches!(to.location, Some(Either::Left(_)));
    let moves = cx.code.bind("count", count.unwrap_or(1.into()), |count| {
        let each_piece = pieces.iter().rev().fold(Moves::none(), |others, piece| {
            cx.code.bind("piece", piece, |piece| {
                let moves = by_size(cx, piece, || adding.small(cx, piece, count), || adding.large(cx, piece));
                // On a single site, Ludii offers only the first piece of a list.
                if is_region {
                    seq([piece.at_least(0).then(moves), others])
                } else {
                    piece.less(0).choose(others, moves)
                }
            })
        });
        count.greater(0).then(each_piece)
    });
    let is_doubled = is_region && to.apply.effect.is_some() && to.apply.condition.is_none();
    if is_doubled && cx.features.copies_slips() && !cx.scope.purpose.all_at_once {
        cx.code.doubled.borrow_mut().push(cx.code.source());
    }
    // Its own `then` is added before the move is listed.
    let then = then.map(|then| Then { doubled: Default::default(), ..then });
    match then {
        Some(_) if cx.features.large_pieces => amend(&moves, &mut |offer| {
            // Ludii leaves out the `then` of a large piece.
            let is_large = is_large(cx, &offer.label.what);
            is_large.choose(offer.clone().done(), followed_by(offer.done(), then.clone()))
        }),
        _ => followed_by(moves, then),
    }
}

/// In Ludii, `claim` makes a game neither one of stacks nor one of counts.
fn is_add(call: &Call) -> bool {
    call.is("add") || call.is("move Add")
}

struct Adding<'a> {
    to: &'a ToClause,
    state: Option<Lazy<Int>>,
}

impl Adding<'_> {
    fn small(&self, cx: &Lowering, piece: &Int, count: &Int) -> Moves {
        let (to, sites) = (self.to, located(cx, &self.to.location, Register::To));
        cx.code.each("to", sites, |site| {
            cx.with(&[(Register::To, site)], |cx| {
                let place = Place::new(to.kind, site).at_level(to.level.as_ref().map(|level| cx.lower(level)));
                let marks = Marks::state(self.state.as_ref().map(|state| cx.lower(state)));
                let added = Added { piece: piece.clone(), count: count.clone(), marks };
                let added = if cx.features.stacks {
                    let height = cx.pieces.height(to.kind, site);
                    let one = cx.actions().add(&place, &Added { count: 1.into(), ..added });
                    seq([note_levels(cx, Some(&height), Some(&height)), cx.code.range("added", 0, count, |_| one)])
                } else {
                    cx.actions().add(&place, &added)
                };
                let side_effects = cx.with(&[(Register::From, site)], |cx| applying(cx, &to.apply));
                // Over a region, Ludii lists a move with side effects twice, which shows when all the moves are played.
                let is_doubled = cx.scope.purpose.all_at_once
                    && to.apply.effect.is_some()
                    && matches!(to.location, Some(Either::Left(_)));
                let kind = if to.level.is_some() { MoveKind::Sites } else { MoveKind::Piece };
                let offer = cx.offer_at(to.kind, site, added).after(&side_effects).reading(kind, piece).done();
                let again = maybe(is_doubled.then(|| cx.holds(&[], &to.apply.condition).then(offer.clone())));
                cx.holds(&[], &to.condition).then(seq([offer, again]))
            })
        })
    }

    /// A large piece goes down in each way that covers only empty cells.
    fn large(&self, cx: &Lowering, piece: &Int) -> Moves {
        let (kind, sites, wanted) =
            (self.to.kind, located(cx, &self.to.location, Register::To), cx.lower_or(&self.state, -1));
        cx.code.each("to", sites, |site| {
            each_fit(cx, piece, site, &cx.pieces.empty(kind), |state| {
                let added = cx.actions().add(
                    &Place::new(kind, site),
                    &Added { marks: Marks::state(Some(state.clone())), ..Added::one(piece) },
                );
                wanted
                    .less(0)
                    .or(wanted.equals(state))
                    .then(cx.offer_at(kind, site, added).reading(MoveKind::Piece, piece).done())
            })
        })
    }
}

/// Takes away the piece on a site, or on each site of a region.
///
/// ```lud
/// (move Remove (sites Occupied by:Next))
/// ```
#[ludeme("move Remove", "remove", uses(late_removals if call.has("at")))]
fn remove(
    cx: &Lowering,
    kind: Option<SiteType>,
    location: Either<Int, Sites>,
    /// The level in a stack: the top, if left out.
    #[named]
    level: Option<Int>,
    /// With `EndOfTurn`, the piece stays until the turn is over.
    #[named]
    at: Option<WhenType>,
    /// How many to take from a stack.
    #[named]
    count: Option<Int>,
    then: Option<Then>,
) -> Moves {
    let (count, is_late) = (count.unwrap_or(1.into()), at == Some(WhenType::EndOfTurn));
    let removal = |site: &Int| removal(cx, &Place::new(kind, site).at_level(level), &count, is_late);
    let moves = match location {
        Either::Left(site) => cx.code.bind("site", site, removal),
        Either::Right(sites) => cx.code.each("site", sites, removal),
    };
    followed_by(moves, then)
}

/// Replaces the piece on a site with another.
///
/// ```lud
/// (move Promote (last To) (piece {"Disc"}) Mover)
/// ```
#[ludeme("move Promote", "promote", uses(promotes))]
fn promote(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// `(to)` if left out.
    site: Option<Int>,
    piece: PieceClause,
    /// Whose piece of that name is meant. Without it, the name must be a full one.
    owner: Option<Either<PlayerClause, Role>>,
    then: Option<Then>,
) -> Moves {
    let (equipment, owner) = (cx.equipment, owner.map(|owner| player_number(cx, &owner)));
    let owned = |name: &str, owner: usize| {
        (1..equipment.pieces.len())
            .find(|&piece| equipment.pieces[piece].name.contains(name) && equipment.pieces[piece].owner == owner)
    };
    let is_list = cx
        .calls
        .running()
        .and_then(|call| call.arg("piece")?.arg("pieces").cloned())
        .is_some_and(|pieces| pieces.as_call().is_none() && pieces.as_literal().is_none());
    let mut choice = |piece: &PieceRef| match (piece, &owner) {
        (Either::Left(name), None) => named_piece(cx, name, "piece").into(),
        (Either::Left(name), Some(owner)) => {
            cx.code.cases(owner, cx.equipment.shared() + 1, 0, |owner| owned(name, owner).unwrap_or(0).into())
        }
        (Either::Right(number), Some(owner)) if !is_list => {
            let number = cx.lower(number);
            cx.code.cases(owner, cx.equipment.shared() + 1, 0, |owner| {
                cx.tables.piece_table("promoted", -1, |piece| owned(&piece.name, owner).unwrap_or(0) as i32).at(&number)
            })
        }
        (Either::Right(number), _) => {
            let number = cx.lower(number);
            number.less(1).choose(-1, &number)
        }
    };
    let choices: Vec<Int> = piece.pieces.iter().map(&mut choice).collect();
    let moves = cx.code.bind("site", site.unwrap_or(cx.scope.get(Register::To)), |site| {
        site.at_least(0).then(seq(choices.into_iter().map(|piece| {
            cx.code.bind("piece", piece, |piece| {
                let promoted = cx.actions().promote(&Place::new(kind, site), piece);
                piece.at_least(0).then(cx.offer_at(kind, site, promoted).reading(MoveKind::Piece, piece).done())
            })
        })))
    });
    followed_by(moves, then)
}

/// Turns over a piece, which exchanges the two states of its `(flips …)`, or turns a stack upside down.
#[ludeme("flip", uses(marks.state))]
fn flip(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// `(to)` if left out.
    site: Option<Int>,
    then: Option<Then>,
) -> Moves {
    let [one, other] = [|flips: (i32, i32)| flips.0, |flips: (i32, i32)| flips.1]
        .map(|side| cx.tables.piece_table("flips", -1, |piece| piece.flips.map_or(-1, side)));
    let flippable: Vec<_> =
        (1..cx.equipment.pieces.len()).filter(|&piece| cx.equipment.pieces[piece].flips.is_some()).collect();
    let flipped = |piece: &Int, state: &Int| {
        let piece = if let ([only], 2) = (&flippable[..], one.values.len()) { &Int::from(*only) } else { piece };
        state.equals(one.at(piece)).choose(other.at(piece), state.equals(other.at(piece)).choose(one.at(piece), state))
    };
    let moves = cx.code.bind("site", site.unwrap_or(cx.scope.get(Register::To)), |site| {
        let (place, piece, height) = (Place::new(kind, site), cx.pieces.what(kind, site), cx.pieces.height(kind, site));
        // Reading the state as late as this lets a whole line of pieces be turned without notes.
        let turned = cx.actions().act([], |[]| {
            let state = cx.pieces.mark(Mark::State, kind, site);
            let turned = cx.actions().set_mark(Mark::State, &place, &flipped(&piece, &state));
            cx.code.settle(&turned)
        });
        let single = Bool::any_of(flippable.iter().map(|&flippable| piece.equals(flippable)))
            .then(cx.offer_at(kind, site, turned).done());
        if !cx.features.stacks {
            return single;
        }
        let emptied = cx.code.range("level", 0, &height, |_| cx.actions().remove(&place));
        let refilled = cx.code.range("depth", 0, &height, |depth| {
            let level = height.minus(depth).minus(1);
            let (piece, [state, rotation, value]) = (
                cx.pieces.what_at(kind, site, &level),
                Mark::ALL.map(|mark| cx.pieces.mark_at(mark, kind, site, &level)),
            );
            cx.actions().add(
                &place,
                &Added { marks: Marks::all([flipped(&piece, &state), rotation, value]), ..Added::one(&piece) },
            )
        });
        height.greater(1).choose(cx.offer(seq([emptied, refilled])).done(), single)
    });
    followed_by(moves, then)
}

/// Gives one player's pieces to another, who must own pieces of the same names.
#[ludeme("take Control")]
fn take_control(
    cx: &Lowering,
    #[named] of: Either<Role, Int>,
    #[named] by: Either<Role, Int>,
    #[named] at: Option<Int>,
    #[named] to: Option<Sites>,
    kind: Option<SiteType>,
    then: Option<Then>,
) -> Moves {
    let number = |player: &Either<Role, Int>| match player {
        Either::Left(role) => cx.scope.player(*role),
        Either::Right(number) => number.clone(),
    };
    let (equipment, taker) = (cx.equipment, number(&by));
    let held = if matches!(of, Either::Left(Role::All)) {
        cx.pieces.filled(kind)
    } else {
        cx.pieces.owned(kind, &number(&of))
    };
    let sites = at.map(|site| site.single()).or(to).map_or(held.clone(), |sites| held.intersect(sites));
    let moves = cx.code.each("site", sites, |site| {
        let (place, old) = (Place::new(kind, site), cx.pieces.what(kind, site));
        let new = cx.code.cases(&taker, cx.equipment.shared() + 1, 0, |taker| {
            let twin = |name: &str| {
                (1..equipment.pieces.len())
                    .find(|&piece| equipment.pieces[piece].base_name == name && equipment.pieces[piece].owner == taker)
            };
            cx.tables.piece_table("taken", 0, |piece| twin(&piece.base_name).unwrap_or(0) as i32).at(&old)
        });
        let added = Added {
            piece: new.clone(),
            count: cx.pieces.count(kind, site),
            marks: Marks::from_fn(|mark| Some(cx.pieces.mark(mark, kind, site))),
        };
        let actions = seq([cx.actions().remove(&place), cx.actions().add(&place, &added)]);
        new.greater(0).then(cx.offer_at(kind, site, actions).done())
    });
    followed_by(moves, then)
}

/// The move that takes pieces from a site, if it has any.
pub(super) fn removal(cx: &Lowering, place: &Place, count: &Int, is_late: bool) -> Moves {
    let (kind, site) = (place.kind, &place.site);
    let top = cx.pieces.height(kind, site).minus(1);
    let level = place
        .level
        .as_ref()
        .filter(|_| cx.features.stacks)
        .map(|level| level.max(0).equals(top).choose(-1, level.max(0)));
    let place = place.clone().at_level(level.clone());
    let one = if is_late { cx.actions().remove_at_end_of_turn(&place) } else { cx.actions().remove(&place) };
    let removed =
        seq([note_levels(cx, level.as_ref(), level.as_ref()), cx.code.range("taken", 0, count.max(1), |_| one)]);
    cx.pieces.what(kind, site).differs(0).then(cx.offer_at(kind, site, removed).done())
}

fn is_large(cx: &Lowering, piece: &Int) -> Bool {
    cx.tables.piece_table("is_large", 0, |piece| i32::from(!piece.walks.is_empty())).at(piece).differs(0)
}

/// Lowers the code for a piece that covers one site, for one that covers several, or for both.
pub(super) fn by_size(
    cx: &Lowering,
    piece: &Int,
    small: impl FnOnce() -> Moves,
    large: impl FnOnce() -> Moves,
) -> Moves {
    let is_large = is_large(cx, piece);
    match is_large.as_bool() {
        Some(true) => large(),
        Some(false) => small(),
        None => is_large.choose(large(), small()),
    }
}

/// Runs `body` with each state in which a large piece on `site` would lie within `room`.
pub(super) fn each_fit(
    cx: &Lowering,
    piece: &Int,
    site: &Int,
    room: &Sites,
    body: impl FnOnce(&Int) -> Moves,
) -> Moves {
    let states = cx.tables.piece_table("orientations", 0, |piece| 4 * piece.walks.len() as i32).at(piece);
    cx.code.range("state", 0, states, |state| {
        let cells = cx.tables.footprint(piece, state, site);
        cx.code.bind("cells", cells, |cells| cells.any().and(cells.without(room).any().negated())).then(body(state))
    })
}
