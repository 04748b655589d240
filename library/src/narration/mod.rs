//! A game in plain words, for somebody who is learning it: what a move does, what to do now, how things stand, and why
//! the game ended. All of it follows from the rules and the position, and none from knowing the game.

mod choices;
mod commentator;
mod ending;
mod moves;
mod names;
mod prompt;
mod rules;
mod terms;

pub use choices::{Choice, choices};
pub(crate) use commentator::Script;
pub use commentator::{Commentator, Figure, Remarks};
pub use ending::{Reason, reason, verdict};
pub use moves::{Account, Offer, Wording};
pub use names::{capitalised, player_names};
pub use prompt::prompt;
pub use rules::rules_text;
pub use terms::{is_idle, legal_sites};
