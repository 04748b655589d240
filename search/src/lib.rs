//! Computer players for any compiled game. It knows no ludeme and does no I/O.
//!
//! **Internal to ludc.** This API is not stable.
//!
//! A [`Player`] sees a position only through [`Machine::guess`](ludc_runtime::Machine::guess), and rolls its own dice, so it
//! learns nothing that the rules hide from it. With a budget that is not a time, a seed and one thread, it always plays
//! the same move.
//!
//! `plain/` searches by random playouts alone. `alpha_beta/` and `tree/` use the [`Knowledge`] that `study/` gains by
//! self-play.

mod alpha_beta;
mod bench;
mod budget;
mod explorer;
mod knowledge;
mod outcome;
mod plain;
mod player;
pub mod solve;
pub mod study;
mod tree;
mod verdict;

pub use bench::Nature;
pub use budget::Budget;
pub use knowledge::{Costs, Knowledge, Model, Parameter, Ports, Profile, Slot, WEIGHT_UNIT};
pub use player::{Choice, Method, Player};
pub use verdict::{Appraisal, Root};
