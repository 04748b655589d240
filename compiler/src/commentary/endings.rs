//! The conditions of end rules, in plain words. A condition with any part that has no such words gets none.

use ludc_grammar::Origin;
use rustc_hash::FxHashMap;

use crate::check::{Arg, Call};

/// The words of each end rule, under the origin of each call in it. A rule within another has its own words.
pub(super) fn in_words(game: &Arg) -> FxHashMap<Origin, String> {
    let mut all = FxHashMap::default();
    game.visit(&mut |rule| {
        let Some(condition) = rule.arg("condition").filter(|_| rule.returns() == "Condition") else { return };
        let mut origins = vec![rule.origin];
        rule.args.iter().for_each(|arg| arg.visit(&mut |call| origins.push(call.origin)));
        let said = words(condition);
        for origin in origins {
            match &said {
                Some(said) => all.insert(origin, said.clone()),
                None => all.remove(&origin),
            };
        }
    });
    all
}

fn words(condition: &Arg) -> Option<String> {
    let call = condition.as_call()?;
    let parts = || call.args.iter().flat_map(Arg::items);
    let joined = |word: &str| Some(parts().map(words).collect::<Option<Vec<_>>>()?.join(word));
    let said = match call.spelling {
        "and" if is_checkmate(call) => "checkmate",
        "and" => return joined(", and "),
        "or" => return joined(", or "),
        "is Line" => return Some(parts().find_map(Arg::as_int).map_or("a line".to_owned(), line_of)),
        "is Connected" => "a connection from side to side",
        "is Loop" => "a ring",
        "is Full" => "the board is full",
        "is Solved" => "the puzzle is solved",
        "is Cycle" | "is Repeat" => "play has repeated itself",
        "is Blocked" => "the way is blocked",
        "is Pattern" => "the pattern is complete",
        "is Target" => "the goal has been reached",
        "all Passed" => "everyone has passed",
        "no Moves" => return Some(format!("{} no move left", whose(call)?)),
        "no Pieces" if parts().any(|part| part.as_call().is_some() || part.as_str().is_some()) => return None,
        "no Pieces" if parts().next().is_none() => "no pieces are left",
        "no Pieces" => return Some(format!("{} no pieces left in play", whose(call)?)),
        "is In" if parts().next()?.spelling() == Some("last To") => "a piece has reached its goal",
        _ => return None,
    };
    Some(said.to_owned())
}

/// The subject of a sentence about the role that a test names, with its verb.
fn whose(test: &Call) -> Option<String> {
    let subject = match test.args.iter().find_map(Arg::as_name)? {
        "Mover" => "the player who moved last".to_owned(),
        "Next" => "the next player".to_owned(),
        "Player" => "a player".to_owned(),
        "All" => "everyone".to_owned(),
        role => format!("player {}", super::player_named(role)?),
    };
    Some(format!("{subject} has"))
}

fn line_of(length: i32) -> String {
    format!("{length} in a row")
}

fn is_checkmate(both: &Call) -> bool {
    let is_stuck = |part: &Arg| match part.as_call() {
        Some(call) if call.spelling == "not" => call.args.iter().any(|arg| arg.spelling() == Some("can Move")),
        other => other.is_some_and(|call| call.spelling == "no Moves"),
    };
    let parts = || both.args.iter().flat_map(Arg::items);
    parts().any(|part| part.spelling() == Some("is Threatened")) && parts().any(is_stuck)
}
