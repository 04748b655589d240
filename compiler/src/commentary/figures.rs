//! The numbers that a player would keep in mind, found from what the rules do with them.

use ludc_ir::typed::*;

use super::{Subject, calls_in, player_named};
use crate::check::{Arg, Call, Lazy};
use crate::inquiry::item_of_list;
use crate::lower::Lowering;
use crate::scope::{Purpose, Register};

type Reading = (Subject, Int);

/// More variables than this are an author's bookkeeping.
const MOST_COUNTS: usize = 6;

pub(super) fn of(cx: &Lowering, item: &Int) -> Vec<Reading> {
    let cx = &cx.in_turn(1, Purpose::default());
    let mut readings = stakes(cx);
    // The rules do not say who may know the rest, so it could give a secret away.
    if !cx.features.hidden {
        readings.extend(counts(cx));
        readings.extend(standings(cx, item));
        readings.extend(check(cx));
    }
    readings
}

fn stakes(cx: &Lowering) -> Vec<Reading> {
    let pot = cx.tree.mentions("pot").then(|| (Subject::Count { name: "Pot".to_owned() }, cx.state.pot.get()));
    let bettors = (1..=cx.equipment.players).filter(|_| cx.tree.mentions("amount"));
    let amounts = bettors.map(|player| (Subject::Tally { player, name: "Amount" }, cx.state.amounts.load(player)));
    pot.into_iter().chain(amounts).collect()
}

/// The variables that are added to or compared for size. One that ever stands for a site is no count.
fn counts(cx: &Lowering) -> Vec<Reading> {
    const ARITHMETIC: [&str; 11] = ["+", "-", "*", "max", "min", "<", ">", "<=", ">=", "addScore", "set Score"];
    let uses: Vec<_> = calls_in(cx.tree).into_iter().filter(|(arg, _)| arg.spelling() == Some("var")).collect();
    let is_site = |&(arg, parent): &(&Arg, &Call)| {
        let is_at = |name: &&str| parent.arg(name).is_some_and(|site| site.bare().origin() == arg.origin());
        matches!(parent.head(), "from" | "to" | "sites") || ["at", "site"].iter().any(is_at)
    };
    let mut counts: Vec<&Arg> = Vec::new();
    for &(variable, parent) in &uses {
        let is_count = ARITHMETIC.contains(&parent.spelling)
            && !uses.iter().any(|other| other.0.reads_like(variable) && is_site(other));
        if is_count && !counts.iter().any(|known| known.reads_like(variable)) {
            counts.push(variable);
        }
        if counts.len() > MOST_COUNTS {
            return Vec::new();
        }
    }
    let reading = |variable: &Arg| {
        let name = variable.as_call().and_then(|call| call.args.iter().find_map(Arg::as_str)).unwrap_or("Count");
        (Subject::Count { name: name.to_owned() }, cx.lower(&Lazy::<Int>::new(variable)))
    };
    counts.into_iter().map(reading).collect()
}

/// What the players will be ranked by, if every end rule that ranks them works that out in the same way.
fn standings(cx: &Lowering, item: &Int) -> Vec<Reading> {
    let is_ranking = |arg: &&Arg| matches!(arg.spelling(), Some("byScore" | "byCascade"));
    let rankings: Vec<&Arg> = calls_in(cx.tree).into_iter().map(|(arg, _)| arg).filter(is_ranking).collect();
    let Some(&ranking) = rankings.first() else { return Vec::new() };
    let keeps_score = cx.tree.mentions("addScore") || cx.tree.mentions("set Score");
    if keeps_score || depends_on_turn(ranking) || !rankings.iter().all(|other| other.reads_like(ranking)) {
        return Vec::new();
    }
    if let Some(list) = ranking.arg("list") {
        return (1..=cx.equipment.players).map(|player| ranked_list(cx, list, player, item)).collect();
    }
    let scores = calls_in(ranking).into_iter().filter(|(_, parent)| parent.spelling == "byScore");
    scores.filter_map(|(score, _)| tally(cx, score.as_call()?)).collect()
}

fn depends_on_turn(arg: &Arg) -> bool {
    let is_relative = |arg: &Arg| matches!(arg.as_name(), Some("Mover" | "Next" | "Prev" | "Enemy" | "Friend"));
    arg.any(|call| matches!(call.head(), "mover" | "next" | "prev" | "last") || call.args.iter().any(is_relative))
}

fn ranked_list(cx: &Lowering, list: &Arg, player: usize, item: &Int) -> Reading {
    let name = if list.spelling() == Some("sizes Group") { "Group sizes" } else { "Ranked by" };
    let list = cx.given(&[(Register::Player, &player.into())], &Lazy::<Ints>::new(list));
    (Subject::List { player, name }, item_of_list(cx, list, item))
}

/// In a game of sowing, the seeds that are still in play count only at the end. Until then, people look at the stores.
fn tally(cx: &Lowering, score: &Call) -> Option<Reading> {
    let [role, value] = &score.args[..] else { return None };
    let player = player_named(role.as_name()?).filter(|player| (1..=cx.equipment.players).contains(player))?;
    let is_store = |arg: &&Arg| {
        arg.as_call().is_some_and(|call| call.head() == "count")
            && arg.arg("at").is_some_and(|site| site.mentions("mapEntry") || site.mentions("handSite"))
    };
    let parts = calls_in(value).into_iter().map(|(arg, _)| arg).chain([value.bare()]);
    let stores: Vec<&Arg> = parts.filter(is_store).collect();
    let (name, value) = match stores[..] {
        [store] if cx.features.sows => ("Store", store),
        _ => ("Score", value),
    };
    Some((Subject::Tally { player, name }, cx.lower(&Lazy::<Int>::new(value))))
}

/// Asks the rules' own test of whether the mover's piece is attacked where it stands.
fn check(cx: &Lowering) -> Option<Reading> {
    let is_own_piece = |piece: &Arg| {
        piece.as_call().is_some_and(|id| id.head() == "id" && id.args.iter().any(|it| it.as_name() == Some("Mover")))
    };
    let is_check = |arg: &&Arg| {
        arg.as_call().is_some_and(|call| call.spelling == "is Threatened" && !call.has("at") && !call.has("sites"))
            && arg.arg("piece").is_some_and(is_own_piece)
    };
    let test = calls_in(cx.tree).into_iter().map(|(arg, _)| arg).find(is_check)?;
    let piece = test.arg("piece")?;
    let site_for = |mover: usize| {
        let cx = &cx.in_turn(mover, Purpose::default());
        let site = cx.pieces.sites_of(None, &cx.lower(&Lazy::<Int>::new(piece))).nth(0);
        cx.lower(&Lazy::<Bool>::new(test)).choose(site, -1)
    };
    let sites = (1..=cx.equipment.players).map(site_for);
    Some((Subject::Check, cx.state.mover.get().switch([Int::from(-1)].into_iter().chain(sites))))
}
