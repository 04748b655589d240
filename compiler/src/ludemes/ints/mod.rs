//! The ludemes that give a list of numbers.

mod lists;
mod players;
