//! One game and the place in it that is being looked at.

use std::collections::BTreeMap;

use super::host::Host;
use super::tree::{NodeId, START, Tree};
use crate::internals::StateInternals;
use crate::record::Sitting;
use crate::{Error, Refusal, State};

/// A game's tree of moves, and the position at one of its nodes.
pub struct Play {
    pub tree: Tree,
    pub at: NodeId,
    pub state: State,
    /// Where the game stood before an edit of the rules cut it short, for as long as nobody has moved since.
    cut_from: Option<NodeId>,
    /// The node at which a player resigned, and that player.
    resignation: Option<(NodeId, usize)>,
    /// The node at which a loaded record ended, and the result that it gave.
    result: Option<(NodeId, String)>,
    /// As in a [`Sitting`].
    pub details: BTreeMap<String, String>,
}

impl Play {
    pub fn new(state: State, sitting: &Sitting, host: &dyn Host) -> Result<Self, Refusal> {
        let mut tree = Tree::default();
        let at = tree.reach(&state, host);
        if !sitting.variations.is_empty() {
            tree.graft(at, sitting.variations.clone()).map_err(Refusal::Request)?;
            tree.retell(&state.start_again_in(&state.game)?, host);
        }
        let resigned = sitting.resigned.filter(|player| (1..=state.game.players()).contains(player));
        Ok(Self {
            tree,
            at,
            state,
            cut_from: None,
            resignation: resigned.map(|player| (at, player)),
            result: sitting.result.clone().map(|result| (at, result)),
            details: sitting.details.clone(),
        })
    }

    /// Goes over to the first position of edited rules, and then as far towards the old place as they allow.
    pub fn replay(&mut self, start: State, host: &dyn Host) {
        self.tree.retell(&start, host);
        let wanted = self.cut_from.unwrap_or(self.at);
        let reachable = self.tree.path(wanted).into_iter().take_while(|&step| self.tree.fits(step)).last();
        (self.state, self.at) = (start, START);
        // These moves have just been played, so they cannot fail now.
        _ = self.go(reachable.unwrap_or(START));
        self.cut_from = (self.at != wanted).then_some(wanted);
    }

    pub fn is_cut_short(&self) -> bool {
        self.cut_from.is_some()
    }

    pub fn move_to(&mut self, state: State, host: &dyn Host) {
        (self.at, self.cut_from) = (self.tree.reach(&state, host), None);
        self.state = state;
    }

    pub fn go(&mut self, goal: NodeId) -> Result<(), Error> {
        if !self.tree.fits(goal) {
            return Err(Error::Move("that move does not fit the rules as they are now".to_owned()));
        }
        let (here, there) = (self.tree.path(self.at), self.tree.path(goal));
        let shared = here.iter().zip(&there).take_while(|(a, b)| a == b).count();
        let mut state = self.state.clone();
        here[shared..].iter().for_each(|_| _ = state.undo());
        state.play_written(there[shared..].iter().map(|&step| &self.tree[step].written))?;
        self.tree.visit(goal);
        (self.state, self.at, self.cut_from) = (state, goal, None);
        Ok(())
    }

    /// The player who resigned in this position.
    pub fn resigned(&self) -> Option<usize> {
        self.resignation.filter(|&(node, _)| node == self.at).map(|(_, player)| player)
    }

    /// The result that a loaded record gave in this position.
    pub fn recorded_result(&self) -> Option<&str> {
        self.result.as_ref().filter(|(node, _)| *node == self.at).map(|(_, result)| result.as_str())
    }

    /// With no player, a resignation is taken back.
    pub fn resign(&mut self, player: Option<usize>) {
        self.resignation = player.map(|player| (self.at, player));
        self.result = None;
    }

    /// By player, once the game is over in one way or the other.
    pub fn ranks(&self) -> Option<Vec<f64>> {
        let after_resignation =
            |loser| (1..=self.state.game.players()).map(move |player| if player == loser { 2.0 } else { 1.0 });
        self.resigned().map(|loser| after_resignation(loser).collect()).or_else(|| Some(self.state.ranks()?.to_vec()))
    }

    /// The player to move, unless the game is over in one way or the other.
    pub fn mover(&self) -> Option<usize> {
        self.state.mover().filter(|_| self.resigned().is_none())
    }
}
