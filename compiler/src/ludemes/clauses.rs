//! The parts that moves are described with. Each only gathers its arguments; the move decides when to work them out.

use crate::code::Doubled;
use crate::code::Range;
use crate::lower::effects;
use crate::ludemes::prelude::*;

choice! {
    pub enum WhenType: "a time in the turn" { StartOfTurn, EndOfTurn }

    pub enum StackDirection: "an end of a stack" { FromBottom, FromTop }
}

/// One site or several.
pub type Location = Either<Lazy<Sites>, Lazy<Int>>;

#[derive(Clone, Debug, Default)]
pub struct FromClause {
    pub kind: Option<SiteType>,
    /// A region on the left, a site on the right.
    pub location: Option<Location>,
    pub level: Option<Lazy<Int>>,
    pub condition: Option<Lazy<Bool>>,
}

#[derive(Clone, Debug, Default)]
pub struct ToClause {
    pub kind: Option<SiteType>,
    pub location: Option<Location>,
    pub level: Option<Lazy<Int>>,
    pub rotations: Option<Lazy<Ints>>,
    pub condition: Option<Lazy<Bool>>,
    pub apply: Apply,
}

#[derive(Clone, Debug, Default)]
pub struct BetweenClause {
    pub before: Option<Lazy<Int>>,
    pub range: Option<Lazy<Range>>,
    pub after: Option<Lazy<Int>>,
    pub condition: Option<Lazy<Bool>>,
    pub trail: Option<Lazy<Int>>,
    pub apply: Apply,
}

#[derive(Clone, Debug, Default)]
pub struct Apply {
    pub condition: Option<Lazy<Bool>>,
    pub effect: Option<Lazy<Moves>>,
}

/// A piece, by its name or its number.
pub type PieceRef = Either<String, Lazy<Int>>;

#[derive(Clone, Debug)]
pub struct PieceClause {
    pub pieces: Vec<PieceRef>,
    pub state: Option<Lazy<Int>>,
}

#[derive(Clone, Debug)]
pub struct PlayerClause(pub Int);

/// Plain code that runs after a move.
#[derive(Clone, Debug)]
pub struct Then {
    pub code: Statement,
    /// The moves that it follows twice.
    pub doubled: Doubled,
}

kind!(FromClause, "a `(from …)` clause");
kind!(ToClause, "a `(to …)` clause");
kind!(BetweenClause, "a `(between …)` clause");
kind!(Apply, "an `(apply …)` clause");
kind!(PieceClause, "a `(piece …)` clause");
kind!(PlayerClause, "a `(player …)` clause");
kind!(Then, "a `(then …)` clause");

/// Where a move starts.
///
/// ```lud
/// (move (from (sites Occupied by:Mover)) (to (sites Empty)))
/// ```
#[ludeme("from")]
fn from(
    kind: Option<SiteType>,
    /// The piece that is moving, if left out.
    location: Option<Either<Lazy<Sites>, Lazy<Int>>>,
    /// The level in a stack.
    #[named]
    level: Option<Lazy<Int>>,
    /// What must hold of `(from)`.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
) -> FromClause {
    FromClause { kind, location, level, condition }
}

/// Where a move ends, and what happens there.
///
/// ```lud
/// (move Step (to if:(is Enemy (who at:(to))) (apply (remove (to)))))
/// ```
#[ludeme("to", uses(places_pieces(call)))]
fn to(
    kind: Option<SiteType>,
    location: Option<Either<Lazy<Sites>, Lazy<Int>>>,
    /// The level in a stack.
    #[named]
    level: Option<Lazy<Int>>,
    /// The rotations that the piece may be given.
    rotations: Option<Lazy<Ints>>,
    /// What must hold of `(to)`.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    apply: Option<Apply>,
) -> ToClause {
    ToClause { kind, location, level, rotations, condition, apply: apply.unwrap_or_default() }
}

/// The sites that a move passes over, and what happens to them.
///
/// ```lud
/// (move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))
/// ```
#[ludeme("between")]
fn between(
    /// How many sites a hop may cross before its hurdle.
    #[named]
    before: Option<Lazy<Int>>,
    /// How many sites there may be.
    range: Option<Lazy<Range>>,
    /// How many more sites a hop may cross after its hurdle.
    #[named]
    after: Option<Lazy<Int>>,
    /// What must hold of each `(between)`.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// A piece that a slide leaves on each site.
    #[named]
    trail: Option<Lazy<Int>>,
    apply: Option<Apply>,
) -> BetweenClause {
    BetweenClause { before, range, after, condition, trail, apply: apply.unwrap_or_default() }
}

/// What happens at a site that a move reaches or passes, before the piece itself moves.
#[ludeme("apply")]
fn apply(#[named("if")] condition: Option<Lazy<Bool>>, effect: Option<Lazy<Moves>>) -> Apply {
    Apply { condition, effect }
}

/// Which piece a move puts down; with a list, a choice of pieces.
///
/// ```lud
/// (move Add (piece (id "Disc" Mover)) (to (sites Empty)))
/// ```
#[ludeme("piece", uses(marks.state if call.has("state")))]
fn piece(pieces: OneOrMany<Either<String, Lazy<Int>>>, #[named] state: Option<Lazy<Int>>) -> PieceClause {
    PieceClause { pieces: pieces.into(), state }
}

/// A player, by number.
#[ludeme("player")]
fn player(number: Int) -> PlayerClause {
    PlayerClause(number)
}

/// What happens after a move. It sees the position that the move has left.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (if (is Line 3) (moveAgain))))
/// ```
#[ludeme("then")]
fn then(
    cx: &Lowering,
    effects: Lazy<Moves>,
    /// With simultaneous moves, waits until all of them have been made.
    #[named]
    apply_after_all_moves: Option<bool>,
) -> Then {
    let purpose = cx.scope.purpose;
    let is_late = apply_after_all_moves == Some(true) && cx.features.simultaneous && !purpose.all_at_once;
    if !purpose.effects || is_late != purpose.late_consequences {
        return Then { code: Statement::nothing(), doubled: Doubled::default() };
    }
    cx.scoped(|cx| {
        cx.scope.enter_consequence();
        let marked = effects::staged(cx, &effects);
        Then { code: cx.code.settle(&marked), doubled: cx.code.doubled.clone() }
    })
}

/// The number of a piece, or -1. As in Ludii, a container of that name comes first.
pub fn piece_number(cx: &Lowering, piece: &PieceRef) -> Int {
    match piece {
        Either::Right(number) => cx.lower(number),
        Either::Left(name) => {
            let container = cx.equipment.containers.iter().position(|container| container.name == *name);
            let piece = (1..cx.equipment.pieces.len()).find(|&piece| cx.equipment.pieces[piece].name == *name);
            container.or(piece).map_or((-1).into(), Int::from)
        }
    }
}

/// The number of a player who is given by `(player …)` or by a role.
pub fn player_number(cx: &Lowering, player: &Either<PlayerClause, Role>) -> Int {
    match player {
        Either::Left(PlayerClause(number)) => number.clone(),
        Either::Right(role) => cx.scope.player(*role),
    }
}

/// The number of a player who is given by that number or by a role.
pub fn number_or_role(cx: &Lowering, player: &Either<Int, Role>) -> Int {
    match player {
        Either::Left(number) => number.clone(),
        Either::Right(role) => cx.scope.player(*role),
    }
}

impl StackDirection {
    /// Runs `body` for each level of the stack on a site, from this end.
    pub fn each_level<S: Runnable>(
        self,
        cx: &Lowering,
        kind: Option<SiteType>,
        site: &Int,
        body: impl FnOnce(&Int) -> S,
    ) -> S {
        let height = cx.pieces.height(kind, site);
        cx.code.bind("height", height, |height| {
            cx.code.range("passed", 0, height, |passed| {
                cx.code.bind(
                    "level",
                    if self == Self::FromTop { height.minus(passed).minus(1) } else { passed.clone() },
                    body,
                )
            })
        })
    }
}

/// The piece with this full name. If there is none, that is an error at a parameter.
pub fn named_piece(cx: &Lowering, name: &str, parameter: &str) -> usize {
    cx.equipment.piece_named(name).unwrap_or_else(|| {
        let names = cx.equipment.pieces[1..].iter().map(|piece| piece.name.as_str());
        let mut error = Diagnostic::error(Code::InvalidValue, format!("there is no piece \"{name}\""));
        if let Some(nearest) = ludc_grammar::nearest(name, names) {
            error = error.help(format!("did you mean \"{nearest}\"?"));
        }
        cx.diagnostics.report_argument(parameter, error);
        0
    })
}
