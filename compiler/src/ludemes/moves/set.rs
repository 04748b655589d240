//! Effects that change a number or a flag.

use ludc_ir::Intrinsic;

use super::prelude::*;
use crate::lower::HiddenData;

/// Gives the mover another move.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (if (is In (last To) (sites Corners)) (moveAgain))))
/// ```
#[ludeme("moveAgain", uses(changes_next))]
fn move_again(cx: &mut Lowering, then: Option<Then>) -> Moves {
    followed_by(cx.simple_effect([cx.mover()], |cx, [mover]| cx.choose_next(mover)), then)
}

/// Says who moves next; with a list, a choice of players.
#[ludeme("set NextPlayer", "move Set NextPlayer", uses(changes_next))]
fn set_next_player(cx: &mut Lowering, players: Either<PlayerClause, Ints>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    let choice = |cx: &mut Lowering, player: &Expr| {
        let chosen = cx.act([player.clone()], |cx, [player]| cx.choose_next(player));
        player
            .at_least(1)
            .and(player.at_most(cx.players()))
            .then(cx.offer(chosen).reading(MoveKind::NextPlayer, player).done())
    };
    match players {
        Either::Left(PlayerClause(player)) => cx.bind("player", player, choice),
        Either::Right(players) => cx.each("player", players, choice),
    }
}

/// Sets a variable of the game's own, which is -1 until then.
///
/// ```lud
/// (move Pass (then (set Var "Passer" (mover))))
/// ```
#[ludeme("set Var")]
fn set_var(cx: &mut Lowering, name: Option<String>, value: Option<Int>, then: Option<Then>) -> Moves {
    let var = cx.variable(name.as_deref());
    followed_by(cx.simple_effect([value.unwrap_or((-1).into())], |_, [value]| var.set(value)), then)
}

/// Sets `(counter)`, which then goes up by one after every move.
#[ludeme("set Counter")]
fn set_counter(cx: &mut Lowering, value: Option<Int>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    cx.simple_effect([value.unwrap_or((-1).into())], |cx, [value]| cx.state.counter.set(value))
}

/// Sets `(pot)`.
#[ludeme("set Pot")]
fn set_pot(cx: &mut Lowering, value: Option<Int>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    cx.simple_effect([value.unwrap_or((-1).into())], |cx, [value]| cx.state.pot.set(value))
}

/// Marks a number, or the sites of a region, as pending until the next move.
#[ludeme("set Pending", uses(pends_numbers if call.arg("pending").is_some_and(may_be_no_site)))]
fn set_pending(cx: &mut Lowering, pending: Option<Either<Int, Sites>>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    let state = cx.state;
    let mark = |cx: &mut Lowering, value: &Expr| {
        cx.act([value.equals(-1).choose(1, value)], |cx, [value]| {
            let is_number = Expr::from(cx.features.pends_numbers).and(value.at_least(cx.equipment.total_sites));
            let listed = is_number.then(state.pending_numbers.set(state.pending_numbers.get().push(value)));
            let is_new = state.pending_count.get().equals(0).or(state.pending_value.get().differs(value));
            let counted = is_new.then(state.pending_count.set(state.pending_count.get().plus(1).min(2)));
            Expr::seq([counted, state.pending_value.set(value), insert(state.pending, value), listed])
        })
    };
    let (is_any, marked) = match pending.unwrap_or(Either::Left(1.into())) {
        Either::Left(value) => (true.into(), cx.bind("value", value, mark)),
        Either::Right(sites) => (sites.any(), cx.each("site", sites, mark)),
    };
    is_any.then(cx.offer(marked).done())
}

/// Whether a pending value looks like a number that need not be a site.
fn may_be_no_site(pending: &Arg) -> bool {
    let is_arithmetic = |call: &Call| ["+", "*", "count", "var", "score", "value"].contains(&call.head());
    pending.as_int().is_some() || pending.any(is_arithmetic)
}

/// One move for each of the players that a role takes in, or for the one that is given by number.
fn for_players(
    cx: &mut Lowering,
    players: &Either<PlayerClause, Role>,
    each: impl Fn(&mut Lowering, &Expr) -> Moves,
) -> Moves {
    match *players {
        Either::Right(Role::Each | Role::Shared | Role::Neutral) => Expr::unit(),
        Either::Right(role)
            if cx.player(role).as_int().is_some_and(|player| player < 0)
                || matches!(role, Role::All | Role::Team(_) | Role::TeamMover) =>
        {
            Expr::seq((1..=cx.players()).map(|player| cx.includes(role, player).then(each(cx, &player.into()))))
        }
        _ => each(cx, &cx.player_number(players)),
    }
}

/// Sets a player's score.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (set Score Mover (count Pieces Mover))))
/// ```
#[ludeme("set Score", uses(scores))]
fn set_score(cx: &mut Lowering, player: Either<PlayerClause, Role>, score: Int, then: Option<Then>) -> Moves {
    let set = |cx: &mut Lowering, player: &Expr| {
        cx.simple_effect([player.clone(), score.clone()], |cx, [player, score]| cx.state.scores.store(player, score))
    };
    followed_by(for_players(cx, &player, set), then)
}

/// Adds to a player's score.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (addScore Mover 1)))
/// ```
#[ludeme("addScore", uses(scores))]
fn add_score(cx: &mut Lowering, player: Either<PlayerClause, Role>, points: Int, then: Option<Then>) -> Moves {
    let scores = cx.state.scores;
    let add = |cx: &mut Lowering, player: &Expr| {
        cx.simple_effect([player.clone(), points.clone()], |_, [player, points]| {
            scores.store(player, scores.load(player).plus(points))
        })
    };
    followed_by(for_players(cx, &player, add), then)
}

/// Adds to the scores of several players.
#[ludeme("addScore", uses(scores))]
fn add_scores(cx: &mut Lowering, players: Vec<Either<Int, Role>>, points: Vec<Int>, then: Option<Then>) -> Moves {
    let added = players.into_iter().zip(points).map(|(player, points)| match player {
        Either::Left(number) => add_score(cx, Either::Left(PlayerClause(number)), points, None),
        Either::Right(role) => add_score(cx, Either::Right(role), points, None),
    });
    followed_by(Expr::seq(added), then)
}

/// Sets `(value Player …)`.
#[ludeme("set Value")]
fn set_player_value(cx: &mut Lowering, player: Either<PlayerClause, Role>, value: Int, then: Option<Then>) -> Moves {
    let moves = cx.bind("player", cx.player_number(&player), |cx, player| {
        let set = cx
            .simple_effect([player.clone(), value], |cx, [player, value]| cx.state.player_values.store(player, value));
        player.at_least(0).and(player.at_most(cx.players())).then(set)
    });
    followed_by(moves, then)
}

/// Sets the state or the value of a piece. A negative number does nothing.
#[ludeme("set State", "set Value", uses(marks.state if call.is("set State"), marks.value if call.is("set Value")))]
fn set_mark(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    #[named] level: Option<Int>,
    value: Int,
    then: Option<Then>,
) -> Moves {
    let mark = if cx.spelling() == "set State" { Mark::State } else { Mark::Value };
    let moves = cx.bind_all("operand", [at, level.unwrap_or((-1).into()), value], |cx, [site, level, value]| {
        let exists =
            Expr::from(mark == Mark::Value).or(Expr::from(cx.board(kind).union(&cx.hand_sites())).contains(site));
        let set = cx.set_mark(mark, &Place::new(kind, site).at_level(Some(level.clone())), value);
        value.at_least(0).and(level.at_least(-1)).and(exists).then(cx.offer_at(kind, site, set).done())
    });
    followed_by(moves, then)
}

/// Sets how many pieces a site holds.
#[ludeme("set Count", uses(sets_counts))]
fn set_count(cx: &mut Lowering, kind: Option<SiteType>, #[named] at: Int, count: Int, then: Option<Then>) -> Moves {
    let moves = cx.bind("site", at, |cx, site| {
        let piece = cx.what(kind, site);
        let set = cx.set_count(&Place::new(kind, site), &piece, &count);
        cx.offer_at(kind, site, set).done()
    });
    followed_by(moves, then)
}

/// Turns a piece: to each given rotation, and by one step either way.
#[ludeme("set Rotation", "move Set Rotation", uses(marks.rotation))]
fn set_rotation(
    cx: &mut Lowering,
    /// The piece at `(from)`, if left out.
    to: Option<ToClause>,
    rotations: Option<OneOrMany<Int>>,
    /// Whether it may turn one step anticlockwise, as it may if left out.
    #[named]
    previous: Option<Bool>,
    /// Whether it may turn one step clockwise, as it may if left out.
    #[named]
    next: Option<Bool>,
    then: Option<Then>,
) -> Moves {
    let kind = to.as_ref().and_then(|to| to.kind);
    let site = match to.map(|to| to.location) {
        Some(Some(Either::Right(site))) => cx.lower(&site),
        Some(None) => cx.get(Register::To),
        _ => cx.get(Register::From),
    };
    let steps = [SiteType::Cell, SiteType::Vertex]
        .map(|kind| cx.equipment.board.sites(kind).supported_directions(Relation::All).len());
    let last = steps[0].max(steps[1]) as i32 - 1;
    let moves = cx.bind("site", site, |cx, site| {
        let now = cx.mark(Mark::Rotation, kind, site);
        let turns =
            [(previous, now.greater(0).choose(now.minus(1), last)), (next, now.less(last).choose(now.plus(1), 0))];
        let choices = rotations.unwrap_or_default().into_iter().map(|rotation| (None, rotation)).chain(turns);
        site.differs(-1).then(Expr::seq(choices.map(|(is_allowed, rotation)| {
            is_allowed.unwrap_or(true.into()).then(cx.bind("rotation", rotation, |cx, rotation| {
                let set = cx.set_mark(Mark::Rotation, &Place::new(kind, site), rotation);
                cx.offer_at(kind, site, set).reading(MoveKind::Rotation, rotation).done()
            }))
        })))
    });
    followed_by(moves, then)
}

/// Puts players in a team.
#[ludeme("set Team", uses(teams))]
pub fn set_team(cx: &mut Lowering, team: Int, members: Vec<Role>, then: Option<Then>) -> Moves {
    let joined = members
        .into_iter()
        .map(|role| cx.act([cx.player(role), team.clone()], |cx, [player, team]| cx.state.teams.store(player, team)));
    let joined = Expr::seq(joined);
    followed_by(cx.offer(joined).done(), then)
}

/// Hides sites, or some things about them, from a player, or shows them again.
#[ludeme("set Hidden", uses(hidden))]
pub fn set_hidden(
    cx: &mut Lowering,
    /// The whole site, if left out.
    data: Option<OneOrMany<HiddenData>>,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    sites: Option<Sites>,
    #[named] level: Option<Int>,
    /// `False` shows them.
    hide: Option<Bool>,
    #[named] to: Either<PlayerClause, Role>,
    then: Option<Then>,
) -> Moves {
    let is_included = |player: usize| match &to {
        Either::Left(PlayerClause(number)) => number.equals(player),
        Either::Right(role) => cx.includes(*role, player),
    };
    let players = Expr::sum_of((1..=cx.players()).map(|player| is_included(player).choose(1 << player, 0)));
    let data = data.map_or(vec![None], |data| data.into_iter().map(Some).collect());
    let hidden = cx.each("site", at.map(|site| site.single()).or(sites).unwrap_or_else(Expr::no_sites), |cx, site| {
        let (place, hide) = (Place::new(kind, site).at_level(level), hide.unwrap_or(true.into()));
        Expr::seq(data.into_iter().map(|data| cx.set_hidden(data, &place, &players, &hide)))
    });
    followed_by(cx.offer(hidden).done(), then)
}

/// Adds a number to a list that the game keeps.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (remember Value "Played" (last To))))
/// ```
#[ludeme("remember Value")]
pub fn remember_value(
    cx: &mut Lowering,
    name: Option<String>,
    value: Int,
    /// Does nothing if the list has the number already.
    #[named]
    unique: Option<Bool>,
    then: Option<Then>,
) -> Moves {
    let list = cx.memory(name.as_deref());
    let moves = cx.bind("value", value, |cx, value| {
        let is_known = unique.unwrap_or(false.into()).and(list.get().find(value).at_least(0));
        let remembered = cx.simple_effect([value.clone()], |cx, [value]| {
            list.set(Expr::intrinsic(Intrinsic::Append(cx.source()), [list.get(), value.clone()]))
        });
        is_known.negated().then(remembered)
    });
    followed_by(moves, then)
}

choice! {
    pub enum Everything: "`All`" { All }
}

/// Takes a number off a list that the game keeps. `All` empties the list, or without a name every list.
#[ludeme("forget Value")]
fn forget_value(cx: &mut Lowering, name: Option<String>, value: Either<Everything, Int>, then: Option<Then>) -> Moves {
    let list = cx.memory(name.as_deref());
    let forget = |cx: &mut Lowering, list: ludc_ir::Var, value: &Expr| {
        cx.act([value.clone()], |_, [value]| list.set(list.get().remove_item(list.get().find(value))))
    };
    let moves = match value {
        Either::Right(value) => {
            let forgotten = forget(cx, list, &value);
            cx.offer(forgotten).done()
        }
        Either::Left(Everything::All) => {
            let lists = if name.is_some() { vec![list] } else { cx.memories() };
            // Only what the list holds now is forgotten, not what an earlier action of this move adds.
            let forgotten = Expr::seq(lists.iter().map(|&list| {
                let one_by_one = cx.each("value", list, |cx, value| forget(cx, list, value));
                let at_once = list.get().length().greater(0).then(list.set(Expr::ints([])));
                maybe(cx.scope.purpose.effects.then(|| Expr::new(ludc_ir::Op::Act, [at_once, one_by_one])))
            }));
            Expr::any_of(lists.iter().map(|list| list.get().length().greater(0))).then(cx.offer(forgotten).done())
        }
    };
    followed_by(moves, then)
}

/// Marks a player, for `(is Triggered …)`. As in Ludii, the event's name makes no difference.
#[ludeme("trigger")]
fn trigger(cx: &mut Lowering, _event: String, player: Either<Int, Role>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    let triggered = cx.state.triggered;
    cx.simple_effect([cx.number_or_role(&player)], |_, [player]| {
        triggered.set(triggered.get().bit_or(Expr::from(1).shift_left(player.minus(1))))
    })
}
