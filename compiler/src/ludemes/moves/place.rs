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
    cx: &mut Lowering,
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
        .map_or(vec![cx.mover()], |clause| clause.pieces.iter().map(|piece| cx.piece_number(piece)).collect());
    let adding = Adding { to: &to, state: piece.and_then(|piece| piece.state) };
    let is_region = matches!(to.location, Some(Either::Left(_)));
    let moves = cx.bind("count", count.unwrap_or(1.into()), |cx, count| {
        let each_piece = pieces.iter().rev().fold(Expr::unit(), |others, piece| {
            cx.bind("piece", piece, |cx, piece| {
                let moves = cx.by_size(piece, |cx| adding.small(cx, piece, count), |cx| adding.large(cx, piece));
                // On a single site, Ludii offers only the first piece of a list.
                if is_region {
                    Expr::seq([piece.at_least(0).then(moves), others])
                } else {
                    piece.less(0).choose(others, moves)
                }
            })
        });
        count.greater(0).then(each_piece)
    });
    match then {
        Some(_) if cx.features.large_pieces => amend(&moves, &mut |offer| {
            // Ludii leaves out the `then` of a large piece.
            let is_large = cx.is_large(&offer.label[3]);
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
    fn small(&self, cx: &mut Lowering, piece: &Expr, count: &Expr) -> Moves {
        let (to, sites) = (self.to, cx.located(&self.to.location, Register::To));
        cx.each("to", sites, |cx, site| {
            cx.with(&[(Register::To, site)], |cx| {
                let place = Place::new(to.kind, site).at_level(to.level.as_ref().map(|level| cx.lower(level)));
                let marks = Marks::state(self.state.as_ref().map(|state| cx.lower(state)));
                let added = Added { piece: piece.clone(), count: count.clone(), marks };
                let added = if cx.features.stacks {
                    let height = cx.height(to.kind, site);
                    let one = cx.add(&place, &Added { count: 1.into(), ..added });
                    Expr::seq([cx.note_levels(Some(&height), Some(&height)), cx.range("added", 0, count, |_, _| one)])
                } else {
                    cx.add(&place, &added)
                };
                let side_effects = cx.with(&[(Register::From, site)], |cx| cx.applying(&to.apply));
                // Over a region, Ludii lists a move with side effects twice, which shows when all the moves are played.
                let is_doubled = cx.scope.purpose.all_at_once
                    && to.apply.effect.is_some()
                    && matches!(to.location, Some(Either::Left(_)));
                let kind = if to.level.is_some() { MoveKind::Sites } else { MoveKind::Piece };
                let offer = cx.offer_at(to.kind, site, added).after(&side_effects).reading(kind, piece).done();
                let again = maybe(is_doubled.then(|| cx.holds(&[], &to.apply.condition).then(&offer)));
                cx.holds(&[], &to.condition).then(Expr::seq([offer, again]))
            })
        })
    }

    /// A large piece goes down in each way that covers only empty cells.
    fn large(&self, cx: &mut Lowering, piece: &Expr) -> Moves {
        let (kind, sites, wanted) =
            (self.to.kind, cx.located(&self.to.location, Register::To), cx.lower_or(&self.state, -1));
        cx.each("to", sites, |cx, site| {
            cx.each_fit(piece, site, &cx.empty(kind), |cx, state| {
                let added = cx.add(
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
    cx: &mut Lowering,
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
    let removal = |cx: &mut Lowering, site: &Expr| cx.removal(&Place::new(kind, site).at_level(level), &count, is_late);
    let moves = match location {
        Either::Left(site) => cx.bind("site", site, removal),
        Either::Right(sites) => cx.each("site", sites, removal),
    };
    followed_by(moves, then)
}

/// Replaces the piece on a site with another.
///
/// ```lud
/// (move Promote (last To) (piece {"Disc"}) Mover)
/// ```
#[ludeme("move Promote", "promote")]
fn promote(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    /// `(to)` if left out.
    site: Option<Int>,
    piece: PieceClause,
    /// Whose piece of that name is meant. Without it, the name must be a full one.
    owner: Option<Either<PlayerClause, Role>>,
    then: Option<Then>,
) -> Moves {
    let (equipment, owner) = (cx.equipment.clone(), owner.map(|owner| cx.player_number(&owner)));
    let owned = |name: &str, owner: usize| {
        (1..equipment.pieces.len())
            .find(|&piece| equipment.pieces[piece].name.contains(name) && equipment.pieces[piece].owner == owner)
    };
    let is_list = cx
        .call()
        .and_then(|call| call.arg("piece")?.arg("pieces"))
        .is_some_and(|pieces| pieces.as_call().is_none() && pieces.as_literal().is_none());
    let mut choice = |piece: &PieceRef| match (piece, &owner) {
        (Either::Left(name), None) => cx.named_piece(name, "piece").into(),
        (Either::Left(name), Some(owner)) => {
            cx.cases(owner, cx.shared() + 1, 0, |_, owner| owned(name, owner).unwrap_or(0).into())
        }
        (Either::Right(number), Some(owner)) if !is_list => {
            let number = cx.lower(number);
            cx.cases(owner, cx.shared() + 1, 0, |cx, owner| {
                cx.piece_table("promoted", -1, |piece| owned(&piece.name, owner).unwrap_or(0) as i32).at(&number)
            })
        }
        (Either::Right(number), _) => {
            let number = cx.lower(number);
            number.less(1).choose(-1, &number)
        }
    };
    let choices: Vec<Expr> = piece.pieces.iter().map(&mut choice).collect();
    let moves = cx.bind("site", site.unwrap_or(cx.get(Register::To)), |cx, site| {
        site.at_least(0).then(Expr::seq(choices.into_iter().map(|piece| {
            cx.bind("piece", piece, |cx, piece| {
                let promoted = cx.promote(&Place::new(kind, site), piece);
                piece.at_least(0).then(cx.offer_at(kind, site, promoted).reading(MoveKind::Piece, piece).done())
            })
        })))
    });
    followed_by(moves, then)
}

/// Turns over a piece, which exchanges the two states of its `(flips …)`, or turns a stack upside down.
#[ludeme("flip", uses(marks.state))]
fn flip(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    /// `(to)` if left out.
    site: Option<Int>,
    then: Option<Then>,
) -> Moves {
    let [one, other] = [|flips: (i32, i32)| flips.0, |flips: (i32, i32)| flips.1]
        .map(|side| cx.piece_table("flips", -1, |piece| piece.flips.map_or(-1, side)));
    let flippable: Vec<_> =
        (1..cx.equipment.pieces.len()).filter(|&piece| cx.equipment.pieces[piece].flips.is_some()).collect();
    let flipped = |piece: &Expr, state: &Expr| {
        let piece = if let ([only], 2) = (&flippable[..], one.values.len()) { &Expr::from(*only) } else { piece };
        state.equals(one.at(piece)).choose(other.at(piece), state.equals(other.at(piece)).choose(one.at(piece), state))
    };
    let moves = cx.bind("site", site.unwrap_or(cx.get(Register::To)), |cx, site| {
        let (place, piece, height) = (Place::new(kind, site), cx.what(kind, site), cx.height(kind, site));
        // Reading the state as late as this lets a whole line of pieces be turned without notes.
        let turned = cx.act([], |cx, []| {
            let state = cx.mark(Mark::State, kind, site);
            let turned = cx.set_mark(Mark::State, &place, &flipped(&piece, &state));
            cx.settle(&turned)
        });
        let single = Expr::any_of(flippable.iter().map(|&flippable| piece.equals(flippable)))
            .then(cx.offer_at(kind, site, turned).done());
        if !cx.features.stacks {
            return single;
        }
        let emptied = cx.range("level", 0, &height, |cx, _| cx.remove(&place));
        let refilled = cx.range("depth", 0, &height, |cx, depth| {
            let level = height.minus(depth).minus(1);
            let (piece, [state, rotation, value]) =
                (cx.what_at(kind, site, &level), Mark::ALL.map(|mark| cx.mark_at(mark, kind, site, &level)));
            cx.add(
                &place,
                &Added { marks: Marks([flipped(&piece, &state), rotation, value].map(Some)), ..Added::one(&piece) },
            )
        });
        height.greater(1).choose(cx.offer(Expr::seq([emptied, refilled])).done(), single)
    });
    followed_by(moves, then)
}

/// Gives one player's pieces to another, who must own pieces of the same names.
#[ludeme("take Control")]
fn take_control(
    cx: &mut Lowering,
    #[named] of: Either<Role, Int>,
    #[named] by: Either<Role, Int>,
    #[named] at: Option<Int>,
    #[named] to: Option<Sites>,
    kind: Option<SiteType>,
    then: Option<Then>,
) -> Moves {
    let number = |player: &Either<Role, Int>| match player {
        Either::Left(role) => cx.player(*role),
        Either::Right(number) => number.clone(),
    };
    let (equipment, taker) = (cx.equipment.clone(), number(&by));
    let held = if matches!(of, Either::Left(Role::All)) { cx.filled(kind) } else { cx.owned(kind, &number(&of)) };
    let sites = at.map(|site| site.single()).or(to).map_or(held.clone(), |sites| held.intersect(sites));
    let moves = cx.each("site", sites, |cx, site| {
        let (place, old) = (Place::new(kind, site), cx.what(kind, site));
        let new = cx.cases(&taker, cx.shared() + 1, 0, |cx, taker| {
            let twin = |name: &str| {
                (1..equipment.pieces.len())
                    .find(|&piece| equipment.pieces[piece].base_name == name && equipment.pieces[piece].owner == taker)
            };
            cx.piece_table("taken", 0, |piece| twin(&piece.base_name).unwrap_or(0) as i32).at(&old)
        });
        let added = Added {
            piece: new.clone(),
            count: cx.count(kind, site),
            marks: Marks(Mark::ALL.map(|mark| Some(cx.mark(mark, kind, site)))),
        };
        let actions = Expr::seq([cx.remove(&place), cx.add(&place, &added)]);
        new.greater(0).then(cx.offer_at(kind, site, actions).done())
    });
    followed_by(moves, then)
}

impl Lowering {
    /// The move that takes pieces from a site, if it has any.
    pub(super) fn removal(&mut self, place: &Place, count: &Expr, is_late: bool) -> Moves {
        let (kind, site) = (place.kind, &place.site);
        let top = self.height(kind, site).minus(1);
        let level = place
            .level
            .as_ref()
            .filter(|_| self.features.stacks)
            .map(|level| level.max(0).equals(top).choose(-1, level.max(0)));
        let place = place.clone().at_level(level.clone());
        let one = if is_late { self.remove_at_end_of_turn(&place) } else { self.remove(&place) };
        let removed = Expr::seq([
            self.note_levels(level.as_ref(), level.as_ref()),
            self.range("taken", 0, count.max(1), |_, _| one),
        ]);
        self.what(kind, site).differs(0).then(self.offer_at(kind, site, removed).done())
    }

    /// The piece with this full name. If there is none, that is an error at a parameter.
    pub(crate) fn named_piece(&mut self, name: &str, parameter: &str) -> usize {
        self.equipment.piece_named(name).unwrap_or_else(|| {
            let names = self.equipment.pieces[1..].iter().map(|piece| piece.name.as_str());
            let mut error = Diagnostic::error(Code::InvalidValue, format!("there is no piece \"{name}\""));
            if let Some(nearest) = ludc_grammar::nearest(name, names) {
                error = error.help(format!("did you mean \"{nearest}\"?"));
            }
            self.report_at(self.origin_of(parameter), error);
            0
        })
    }

    fn is_large(&self, piece: &Expr) -> Bool {
        self.piece_table("is_large", 0, |piece| i32::from(!piece.walks.is_empty())).at(piece).differs(0)
    }

    /// Lowers the code for a piece that covers one site, for one that covers several, or for both.
    pub(super) fn by_size(
        &mut self,
        piece: &Expr,
        small: impl FnOnce(&mut Self) -> Moves,
        large: impl FnOnce(&mut Self) -> Moves,
    ) -> Moves {
        let is_large = self.is_large(piece);
        match is_large.as_bool() {
            Some(true) => large(self),
            Some(false) => small(self),
            None => is_large.choose(large(self), small(self)),
        }
    }

    /// Runs `body` with each state in which a large piece on `site` would lie within `room`.
    pub(super) fn each_fit(
        &mut self,
        piece: &Expr,
        site: &Expr,
        room: &Sites,
        body: impl FnOnce(&mut Self, &Expr) -> Moves,
    ) -> Moves {
        let states = self.piece_table("orientations", 0, |piece| 4 * piece.walks.len() as i32).at(piece);
        self.range("state", 0, states, |cx, state| {
            let cells = cx.footprint(piece, state, site);
            cx.bind("cells", cells, |_, cells| cells.any().and(cells.without(room).any().negated()))
                .then(body(cx, state))
        })
    }
}
