//! The moves that the page lists: those that led to the position, and then those that were last played on from it.

use ludc_library::internals::StateInternals;
use ludc_library::narration::Account;
use ludc_library::session::{NodeId, Play};
use serde_json::{Value, json};

pub(super) struct Line {
    pub moves: Vec<Value>,
    /// The sites of the turn that is under way, and of the one before it.
    pub last_turn: Vec<i64>,
    /// The sites of the last move.
    pub motion: Vec<i64>,
    /// Who made the last move, and its words.
    pub last_move: Option<(usize, String)>,
}

impl Line {
    pub fn of(play: &Play, viewers: u32) -> Self {
        let (tree, played) = (&play.tree, play.tree.path(play.at));
        let player = |id: NodeId| tree[id].telling.as_ref().map(|telling| telling.player);
        let open_round = open_round(play, &played);
        let is_secret =
            |id: NodeId| open_round.contains(&id) && player(id).is_some_and(|player| viewers & !(1 << player) != 0);
        let account = |id: NodeId| match &tree[id].telling {
            _ if is_secret(id) => Account { words: "A secret choice".to_owned(), sites: Vec::new() },
            Some(telling) => telling.account(viewers).clone(),
            None if viewers == 0 => Account { words: tree[id].written.clone(), sites: Vec::new() },
            None => Account { words: "A move".to_owned(), sites: Vec::new() },
        };
        let shown = |(index, id): (usize, NodeId)| {
            let others = tree[tree[id].parent].children.iter().filter(|&&other| other != id && tree.fits(other));
            json!({
                "node": id,
                "words": account(id).words,
                "player": player(id),
                "dice": tree[id].telling.as_ref().map(|telling| &telling.dice),
                "isAhead": index >= played.len(),
                "others": Vec::from_iter(others.map(|&other| json!({"node": other, "words": account(other).words}))),
            })
        };
        let turns = played.chunk_by(|&a, &b| player(a) == player(b)).rev();
        let is_mid_turn = played.last().is_some_and(|&last| player(last) == play.mover());
        let recent = match play.state.game().players() {
            1 => played.last().into_iter().copied().collect(),
            _ => turns.take(1 + usize::from(is_mid_turn)).flatten().copied().collect::<Vec<_>>(),
        };
        Self {
            moves: played.iter().copied().chain(tree.sequel(play.at)).enumerate().map(shown).collect(),
            last_turn: recent.into_iter().flat_map(|id| account(id).sites).collect(),
            motion: played.last().map_or(Vec::new(), |&last| account(last).sites),
            last_move: played.last().and_then(|&last| Some((player(last)?, account(last).words))),
        }
    }
}

/// Where all move at once, the choices that have been made so far in this round, and any that were tried in their place.
fn open_round(play: &Play, played: &[NodeId]) -> Vec<NodeId> {
    let Some(mover) = play.mover().filter(|_| play.state.rules().features.simultaneous) else { return Vec::new() };
    let round = played.iter().rev().take(mover - 1);
    round.flat_map(|&id| play.tree[play.tree[id].parent].children.iter().copied()).collect()
}
