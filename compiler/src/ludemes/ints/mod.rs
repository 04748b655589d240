//! The ludemes that give a list of numbers.

mod lists;
mod players;

pub use players::team_members;
