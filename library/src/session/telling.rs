//! What each viewer was able to learn of one move.

use super::host::Host;
use crate::internals::StateInternals;
use crate::narration::{Account, Wording};
use crate::secrets::everyone;
use crate::{Error, Move, State, dice_on_table};

pub struct Telling {
    pub player: usize,
    /// The pips of the dice that had not been used yet.
    pub dice: Vec<i32>,
    /// With nothing hidden.
    open: Account,
    /// In a game with hidden pieces: for each player alone, and for all of them together.
    partial: Vec<(u32, Account)>,
}

impl Telling {
    /// Plays a move, unless it does not fit.
    pub fn play(state: &mut State, written: &str, host: &dyn Host) -> Option<Self> {
        let chosen = state.find_move(written).ok()?;
        let moves_before = state.history().count();
        let telling = Self::of(state, chosen, host);
        if telling.is_err() && state.history().count() > moves_before {
            state.undo();
        }
        telling.ok()
    }

    fn of(state: &mut State, chosen: Move, host: &dyn Host) -> Result<Self, Error> {
        let (lowered, subgame) = (state.game.lowered.clone(), state.subgame());
        let (rules, players) = (lowered.rules.of_subgame(subgame), state.game.players());
        let (player, before, own_words) = (state.mover().unwrap_or_default(), state.view()?, host.words(state, chosen));
        let dice = dice_on_table(state)?.iter().filter(|die| !die.is_used).map(|die| die.pips).collect();
        state.play(chosen)?;
        // What follows the last move of a game or of a round is not that move's doing.
        let stands_alone = state.subgame() == subgame && !rules.features.simultaneous;
        let after = if stands_alone { state.view()? } else { before.clone() };
        let rename = |name: &str| host.site_name(name);
        let account = |viewers| {
            let account = Wording::new(rules, &before, player, viewers, &rename).played(chosen, &after);
            Account { words: own_words.clone().unwrap_or(account.words), ..account }
        };
        let viewers = (1..=players).map(|viewer| 1 << viewer).chain([everyone(players)]);
        let partial = viewers.filter(|_| rules.features.hidden).map(|viewers| (viewers, account(viewers))).collect();
        // What the dice showed before they were rolled is of no interest.
        let is_roll = Wording::new(rules, &before, player, 0, &rename).is_on_dice(chosen);
        Ok(Self { player, dice: if is_roll { Vec::new() } else { dice }, open: account(0), partial })
    }

    pub fn account(&self, viewers: u32) -> &Account {
        self.partial.iter().find(|(known, _)| *known == viewers).map_or(&self.open, |(_, account)| account)
    }
}
