//! Effects that change a number or a flag.

use super::prelude::*;
use crate::lower::legal;
use crate::position::HiddenData;

/// Gives the mover another move.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (if (is In (last To) (sites Corners)) (moveAgain))))
/// ```
#[ludeme("moveAgain", uses(changes_next))]
fn move_again(cx: &Lowering, then: Option<Then>) -> Moves {
    followed_by(cx.simple_effect([cx.scope.mover()], |[mover]| legal::choose_next(cx, mover)), then)
}

/// Says who moves next; with a list, a choice of players.
#[ludeme("set NextPlayer", "move Set NextPlayer", uses(changes_next))]
fn set_next_player(cx: &Lowering, players: Either<PlayerClause, Ints>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    let choice = |player: &Int| {
        let chosen = cx.actions().act([player.clone()], |[player]| legal::choose_next(cx, player));
        player
            .at_least(1)
            .and(player.at_most(cx.equipment.players))
            .then(cx.offer(chosen).reading(MoveKind::NextPlayer, player).done())
    };
    match players {
        Either::Left(PlayerClause(player)) => cx.code.bind("player", player, choice),
        Either::Right(players) => cx.code.each("player", players, choice),
    }
}

/// Sets a variable of the game's own, which is -1 until then.
///
/// ```lud
/// (move Pass (then (set Var "Passer" (mover))))
/// ```
#[ludeme("set Var")]
fn set_var(cx: &Lowering, name: Option<String>, value: Option<Int>, then: Option<Then>) -> Moves {
    let var = cx.names.variable(name.as_deref());
    followed_by(cx.simple_effect([value.unwrap_or((-1).into())], |[value]| var.set(value)), then)
}

/// Sets `(counter)`, which then goes up by one after every move.
#[ludeme("set Counter")]
fn set_counter(cx: &Lowering, value: Option<Int>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    cx.simple_effect([value.unwrap_or((-1).into())], |[value]| cx.state.counter.set(value))
}

/// Sets `(pot)`.
#[ludeme("set Pot")]
fn set_pot(cx: &Lowering, value: Option<Int>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    cx.simple_effect([value.unwrap_or((-1).into())], |[value]| cx.state.pot.set(value))
}

/// Marks a number, or the sites of a region, as pending until the next move.
#[ludeme("set Pending", uses(pends_numbers if call.arg("pending").is_some_and(may_be_no_site)))]
fn set_pending(cx: &Lowering, pending: Option<Either<Int, Sites>>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    let state = cx.state;
    let mark = |value: &Int| {
        cx.actions().act([value.equals(-1).choose(1, value)], |[value]| {
            let is_number = Bool::from(cx.features.pends_numbers).and(value.at_least(cx.equipment.total_sites));
            let listed = is_number.then(state.pending_numbers.set(state.pending_numbers.get().push(value)));
            let is_new = state.pending_count.get().equals(0).or(state.pending_value.get().differs(value));
            let counted = is_new.then(state.pending_count.set(state.pending_count.get().plus(1).min(2)));
            seq([counted, state.pending_value.set(value), insert(state.pending, value), listed])
        })
    };
    let (is_any, marked) = match pending.unwrap_or(Either::Left(1.into())) {
        Either::Left(value) => (true.into(), cx.code.bind("value", value, mark)),
        Either::Right(sites) => (sites.any(), cx.code.each("site", sites, mark)),
    };
    is_any.then(cx.offer(marked).done())
}

/// Whether a pending value looks like a number that need not be a site.
fn may_be_no_site(pending: &Arg) -> bool {
    let is_arithmetic = |call: &Call| ["+", "*", "count", "var", "score", "value"].contains(&call.head());
    pending.as_int().is_some() || pending.any(is_arithmetic)
}

/// One move for each of the players that a role takes in, or for the one that is given by number.
fn for_players(cx: &Lowering, players: &Either<PlayerClause, Role>, each: impl Fn(&Int) -> Moves) -> Moves {
    match *players {
        Either::Right(Role::Each | Role::Shared | Role::Neutral) => Moves::none(),
        Either::Right(role)
            if cx.scope.player(role).as_int().is_some_and(|player| player < 0)
                || matches!(role, Role::All | Role::Team(_) | Role::TeamMover) =>
        {
            seq((1..=cx.equipment.players).map(|player| cx.scope.includes(role, player).then(each(&player.into()))))
        }
        _ => each(&player_number(cx, players)),
    }
}

/// Sets a player's score.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (set Score Mover (count Pieces Mover))))
/// ```
#[ludeme("set Score", uses(scores))]
fn set_score(cx: &Lowering, player: Either<PlayerClause, Role>, score: Int, then: Option<Then>) -> Moves {
    let set = |player: &Int| {
        cx.simple_effect([player.clone(), score.clone()], |[player, score]| cx.state.scores.store(player, score))
    };
    followed_by(for_players(cx, &player, set), then)
}

/// Adds to a player's score.
///
/// ```lud
/// (move Add (to (sites Empty)) (then (addScore Mover 1)))
/// ```
#[ludeme("addScore", uses(scores))]
fn add_score(cx: &Lowering, player: Either<PlayerClause, Role>, points: Int, then: Option<Then>) -> Moves {
    let scores = cx.state.scores;
    let add = |player: &Int| {
        cx.simple_effect([player.clone(), points.clone()], |[player, points]| {
            scores.store(player, scores.load(player).plus(points))
        })
    };
    followed_by(for_players(cx, &player, add), then)
}

/// Adds to the scores of several players.
#[ludeme("addScore", uses(scores))]
fn add_scores(cx: &Lowering, players: Vec<Either<Int, Role>>, points: Vec<Int>, then: Option<Then>) -> Moves {
    let added = players.into_iter().zip(points).map(|(player, points)| match player {
        Either::Left(number) => add_score(cx, Either::Left(PlayerClause(number)), points, None),
        Either::Right(role) => add_score(cx, Either::Right(role), points, None),
    });
    followed_by(seq(added), then)
}

/// Sets `(value Player …)`.
#[ludeme("set Value")]
fn set_player_value(cx: &Lowering, player: Either<PlayerClause, Role>, value: Int, then: Option<Then>) -> Moves {
    let moves = cx.code.bind("player", player_number(cx, &player), |player| {
        let set =
            cx.simple_effect([player.clone(), value], |[player, value]| cx.state.player_values.store(player, value));
        player.at_least(0).and(player.at_most(cx.equipment.players)).then(set)
    });
    followed_by(moves, then)
}

/// Sets the state or the value of a piece. A negative number does nothing.
#[ludeme("set State", "set Value", uses(marks.state if call.is("set State"), marks.value if call.is("set Value")))]
fn set_mark(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    #[named] level: Option<Int>,
    value: Int,
    then: Option<Then>,
) -> Moves {
    let mark = if cx.calls.spelling() == "set State" { Mark::State } else { Mark::Value };
    let moves = cx.code.bind_all("operand", [at, level.unwrap_or((-1).into()), value], |[site, level, value]| {
        let exists = Bool::from(mark == Mark::Value)
            .or(Sites::from(cx.equipment.whole_board(kind).union(&cx.equipment.hand_sites())).contains(site));
        let set = cx.actions().set_mark(mark, &Place::new(kind, site).at_level(Some(level.clone())), value);
        value.at_least(0).and(level.at_least(-1)).and(exists).then(cx.offer_at(kind, site, set).done())
    });
    followed_by(moves, then)
}

/// Sets how many pieces a site holds.
#[ludeme("set Count", uses(sets_counts))]
fn set_count(cx: &Lowering, kind: Option<SiteType>, #[named] at: Int, count: Int, then: Option<Then>) -> Moves {
    let moves = cx.code.bind("site", at, |site| {
        let piece = cx.pieces.what(kind, site);
        let set = cx.actions().set_count(&Place::new(kind, site), &piece, &count);
        cx.offer_at(kind, site, set).done()
    });
    followed_by(moves, then)
}

/// Turns a piece: to each given rotation, and by one step either way.
#[ludeme("set Rotation", "move Set Rotation", uses(marks.rotation))]
fn set_rotation(
    cx: &Lowering,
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
        Some(None) => cx.scope.get(Register::To),
        _ => cx.scope.get(Register::From),
    };
    let steps = [SiteType::Cell, SiteType::Vertex]
        .map(|kind| cx.equipment.board.sites(kind).supported_directions(Relation::All).len());
    let last = steps[0].max(steps[1]) as i32 - 1;
    let moves = cx.code.bind("site", site, |site| {
        let now = cx.pieces.mark(Mark::Rotation, kind, site);
        let turns =
            [(previous, now.greater(0).choose(now.minus(1), last)), (next, now.less(last).choose(now.plus(1), 0))];
        let choices = rotations.unwrap_or_default().into_iter().map(|rotation| (None, rotation)).chain(turns);
        site.differs(-1).then(seq(choices.map(|(is_allowed, rotation)| {
            is_allowed.unwrap_or(true.into()).then(cx.code.bind("rotation", rotation, |rotation| {
                let set = cx.actions().set_mark(Mark::Rotation, &Place::new(kind, site), rotation);
                cx.offer_at(kind, site, set).reading(MoveKind::Rotation, rotation).done()
            }))
        })))
    });
    followed_by(moves, then)
}

/// Puts players in a team.
#[ludeme("set Team", uses(teams))]
pub fn set_team(cx: &Lowering, team: Int, members: Vec<Role>, then: Option<Then>) -> Moves {
    let joined = members.into_iter().map(|role| {
        cx.actions().act([cx.scope.player(role), team.clone()], |[player, team]| cx.state.teams.store(player, team))
    });
    let joined = seq(joined);
    followed_by(cx.offer(joined).done(), then)
}

/// Hides sites, or some things about them, from a player, or shows them again.
#[ludeme("set Hidden", uses(hidden))]
pub fn set_hidden(
    cx: &Lowering,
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
        Either::Right(role) => cx.scope.includes(*role, player),
    };
    let players = Int::sum_of((1..=cx.equipment.players).map(|player| is_included(player).choose(1 << player, 0)));
    let data = data.map_or(vec![None], |data| data.into_iter().map(Some).collect());
    let hidden = cx.code.each("site", at.map(|site| site.single()).or(sites).unwrap_or_else(Sites::none), |site| {
        let (place, hide) = (Place::new(kind, site).at_level(level), hide.unwrap_or(true.into()));
        seq(data.into_iter().map(|data| cx.actions().set_hidden(data, &place, &players, &hide)))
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
    cx: &Lowering,
    name: Option<String>,
    value: Int,
    /// Does nothing if the list has the number already.
    #[named]
    unique: Option<Bool>,
    then: Option<Then>,
) -> Moves {
    let list = cx.names.memory(name.as_deref());
    let moves = cx.code.bind("value", value, |value| {
        let is_known = unique.unwrap_or(false.into()).and(list.get().find(value).at_least(0));
        let remembered =
            cx.simple_effect([value.clone()], |[value]| list.set(list.get().push_or_fault(value, cx.code.source())));
        is_known.negated().then(remembered)
    });
    followed_by(moves, then)
}

choice! {
    pub enum Everything: "`All`" { All }
}

/// Takes a number off a list that the game keeps. `All` empties the list, or without a name every list.
#[ludeme("forget Value")]
fn forget_value(cx: &Lowering, name: Option<String>, value: Either<Everything, Int>, then: Option<Then>) -> Moves {
    let list = cx.names.memory(name.as_deref());
    let forget = |list: Variable<Ints>, value: &Int| {
        cx.actions().act([value.clone()], |[value]| list.set(list.get().remove_item(list.get().find(value))))
    };
    let moves = match value {
        Either::Right(value) => {
            let forgotten = forget(list, &value);
            cx.offer(forgotten).done()
        }
        Either::Left(Everything::All) => {
            let lists = if name.is_some() { vec![list] } else { memories(cx) };
            // Only what the list holds now is forgotten, not what an earlier action of this move adds.
            let forgotten = seq(lists.iter().map(|&list| {
                let one_by_one = cx.code.each("value", list, |value| forget(list, value));
                let at_once = list.get().length().greater(0).then(list.set(Ints::empty()));
                maybe(cx.scope.purpose.effects.then(|| at_once.marked_or(one_by_one)))
            }));
            Bool::any_of(lists.iter().map(|list| list.get().length().greater(0))).then(cx.offer(forgotten).done())
        }
    };
    followed_by(moves, then)
}

/// Marks a player, for `(is Triggered …)`. As in Ludii, the event's name makes no difference.
#[ludeme("trigger")]
fn trigger(cx: &Lowering, _event: String, player: Either<Int, Role>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    let triggered = cx.state.triggered;
    cx.simple_effect([number_or_role(cx, &player)], |[player]| {
        triggered.set(triggered.get().bit_or(Int::from(1).shift_left(player.minus(1))))
    })
}

/// Every list that the game remembers a value in.
fn memories(cx: &Lowering) -> Vec<Variable<Ints>> {
    let mut names = Vec::new();
    cx.tree.visit(&mut |call| {
        if call.is("remember Value") || call.is("set RememberValue") {
            names.push(call.arg("name").and_then(|name| name.as_str()).map(str::to_owned));
        }
    });
    names.sort_unstable();
    names.dedup();
    names.iter().map(|name| cx.names.memory(name.as_deref())).collect()
}
