//! A position as plain data, on which Ludii's actions can be carried out.

use ludc_compiler::Rules;
use ludc_compiler::ledger::{Books, Ledger};

use super::action::Action;
use super::pieces::Pieces;
use crate::internals::StateInternals;
use crate::{Error, State};

pub const TURN_DIE: &str = "SetStateAndUpdateDice";
/// It follows the turning of the dice in a roll, and in nothing else.
pub const END_OF_ROLL: &str = "SetDiceAllEqual";

#[derive(Clone)]
pub struct Model<'a> {
    pub rules: &'a Rules,
    pub ledger: &'a Ledger,
    pub pieces: Pieces,
    pub books: Books,
}

impl<'a> Model<'a> {
    /// The position as the actions of the next move will find it.
    pub fn before_move(rules: &'a Rules, ledger: &'a Ledger, state: &mut State) -> Result<Self, Error> {
        let mut model = Self::of(rules, ledger, state)?;
        model.books.pending.clear();
        Ok(model)
    }

    /// The position as the actions of the last move left it, before the end rules ran and the turn was passed on.
    pub fn after_move(rules: &'a Rules, ledger: &'a Ledger, state: &mut State) -> Result<Self, Error> {
        let mut model = Self::of(rules, ledger, state)?;
        model.books.scores.clone_from(&model.books.played_scores);
        if let Some(mover) = state.mover() {
            (model.books.next, model.books.counter) = (mover as i32, model.books.counter.wrapping_sub(1));
        }
        Ok(model)
    }

    fn of(rules: &'a Rules, ledger: &'a Ledger, state: &mut State) -> Result<Self, Error> {
        let books = ledger.books(rules, &mut state.machine).map_err(|fault| state.game.lowered.fault(fault))?;
        Ok(Self { rules, ledger, pieces: Pieces::of(rules, &state.view()?), books })
    }

    pub fn after<'b>(&self, actions: impl IntoIterator<Item = &'b Action>) -> Self {
        let mut model = self.clone();
        for action in actions {
            model.pieces.apply(self.rules, action);
            model.enter(action);
        }
        model
    }

    /// Carries out an action on the books. One that lacks a field, or is about pieces, does nothing.
    fn enter(&mut self, action: &Action) -> Option<()> {
        let (books, player) = (&mut self.books, action.index("player"));
        let die = || self.ledger.dice.iter().find(|die| Some(die.site) == action.index("site"));
        // Ludii writes the lack of a name as `null`.
        let name = || action.text("name").filter(|&name| name != "null").map(str::to_owned);
        match action.name.as_str() {
            TURN_DIE => {
                let (die, face) = (die()?, action.index("state")?);
                *books.pips_left.get_mut(die.index)? = *die.faces.get(face)?;
                books.faces[die.index] = face as i32;
            }
            "UseDie" => *books.pips_left.get_mut(die()?.index)? = 0,
            "SetNextPlayer" => books.next = action.number("player")?,
            "SetCounter" => books.counter = action.number("counter")?,
            "SetPot" => books.pot = action.number("pot")?,
            "Trigger" => books.triggered |= 1_i32.checked_shl(player?.checked_sub(1)? as u32)?,
            "SetScore" => {
                let score = books.scores.get_mut(player?)?;
                *score = action.number("score")?.wrapping_add(if action.is("add") { *score } else { 0 });
            }
            "SetValueOfPlayer" => *books.player_values.get_mut(player?)? = action.number("value")?,
            "SetAmount" => *books.amounts.get_mut(player?)? = action.number("amount")?,
            "Bet" => *books.amounts.get_mut(player?)? = action.number("bet")?,
            "AddPlayerToTeam" => *books.teams.get_mut(player?)? = action.number("team")?,
            "Swap" => {
                let seat = |field| action.index(field).filter(|&player| player < books.seats.len());
                let (first, second) = (seat("player1")?, seat("player2")?);
                books.seats.swap(first, second);
            }
            "SetPending" => _ = books.pending.insert(action.number("value").unwrap_or(1)),
            "Remove" if action.text("applied") == Some("false") => _ = books.to_clear.insert(action.number("to")?),
            "SetTemp" => *books.variables.get_mut(&None)? = action.number("temp")?,
            "SetVar" => *books.variables.get_mut(&name())? = action.number("value")?,
            "RememberValue" => books.memories.get_mut(&name())?.push(action.number("value")?),
            "ForgetValue" => {
                let list = books.memories.get_mut(&name())?;
                list.remove(list.iter().position(|&value| Some(value) == action.number("value"))?);
            }
            _ => {}
        }
        Some(())
    }
}
