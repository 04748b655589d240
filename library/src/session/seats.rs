//! Who sits at the game, and what the screen may show them.

use serde::{Deserialize, Serialize};

use super::{Computer, Session};
use crate::internals::{GameInternals, StateInternals};
use crate::narration::player_names;
use crate::record::Person;
use crate::secrets::everyone;
use crate::{Refusal, STRATEGY_NAMES};

/// Who takes one seat.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Seat {
    /// The name of a strategy, or `program`; anything else means a person.
    pub kind: String,
    #[serde(flatten)]
    pub person: Person,
}

impl Seat {
    pub fn computer(&self) -> Option<Computer> {
        let own = STRATEGY_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.kind));
        own.map(|&(_, strategy)| Computer::Own(strategy)).or((self.kind == "program").then_some(Computer::Guest))
    }
}

/// Whose eyes are on the screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Audience {
    /// As in a [`Sight`](crate::svg::Sight).
    pub viewers: u32,
    /// Whether the mover has yet to say that nobody else is looking.
    pub awaits_hand_over: bool,
}

impl Session {
    /// By player, the index of their seat. A swap of sides changes it.
    pub fn seating(&mut self) -> Result<Vec<usize>, Refusal> {
        let state = self.state()?;
        (1..=state.game.players()).map(|player| Ok(state.seat_of(player)? - 1)).collect()
    }

    /// By player, the name of whoever sits there, or else their colour.
    pub fn names(&mut self) -> Result<Vec<String>, Refusal> {
        let (seating, colours) = (self.seating()?, player_names(&self.state()?.game));
        let named = |(seat, colour): (usize, String)| match self.seats[seat].person.name.trim() {
            "" => colour,
            name => name.to_owned(),
        };
        Ok(seating.into_iter().zip(colours).map(named).collect())
    }

    /// The players whose seats people have.
    pub fn people(&mut self) -> Result<Vec<usize>, Refusal> {
        let seated = (1..).zip(self.seating()?);
        Ok(seated.filter(|&(_, seat)| self.seats[seat].computer().is_none()).map(|(player, _)| player).collect())
    }

    /// The seat of whoever is to move, from 1.
    pub fn seat_to_move(&mut self) -> Result<Option<usize>, Refusal> {
        let play = self.play_mut()?;
        Ok(play.mover().map(|mover| play.state.seat_of(mover)).transpose()?)
    }

    pub fn computer_to_move(&mut self) -> Result<Option<Computer>, Refusal> {
        Ok(self.seat_to_move()?.and_then(|seat| self.seats.get(seat - 1)?.computer()))
    }

    /// Nothing is hidden once the game is over, or if no person plays.
    pub fn audience(&mut self) -> Result<Audience, Refusal> {
        let (people, play) = (self.people()?, self.play_mut()?);
        let (game, mover) = (play.state.game.clone(), play.mover());
        let only = |player: usize| Audience { viewers: 1 << player, awaits_hand_over: false };
        Ok(match (mover.filter(|_| game.has_secrets()), &people[..]) {
            (None, _) | (_, []) => Audience::default(),
            (_, &[person]) => only(person),
            (Some(mover), _) if self.at_screen == Some(mover) && people.contains(&mover) => only(mover),
            (Some(mover), _) => {
                Audience { viewers: everyone(game.players()), awaits_hand_over: people.contains(&mover) }
            }
        })
    }

    /// The mover has the screen to themselves.
    pub fn hand_over(&mut self) -> Result<(), Refusal> {
        self.at_screen = self.play_mut()?.mover();
        self.revision += 1;
        Ok(())
    }
}
