//! Compiles games written in Ludii's description language, and plays them.
//!
//! [`Game::compile`] turns text into a [`Game`], which any number of threads may share. Each plays on a [`State`] of
//! its own. A search is quicker on a [`Position`].
//!
//! ```
//! let game = ludc::Game::compile(
//!     r#"(game "Three in a Row"
//!         (players 2)
//!         (equipment {(board (square 3)) (piece "Disc" Each)})
//!         (rules
//!             (play (move Add (to (sites Empty))))
//!             (end (if (is Line 3) (result Mover Win)))))"#,
//! )?;
//! let mut state = game.start(0)?;
//! assert_eq!(state.legal_moves().len(), 9);
//!
//! for site in ["A1", "A2", "B1", "B2", "C1"] {
//!     state.play(state.find_move(site)?)?;
//! }
//! assert_eq!(state.ranks(), Some(&[1.0, 2.0][..]));
//!
//! state.undo();
//! assert_eq!(state.mover(), Some(1));
//! # Ok::<(), ludc::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

// Whatever is listed here is promised for ever, with its inherent methods.
pub use ludc_library::{
    Action, Agent, Appraisal, Backend, Budget, Error, Forfeit, Game, Match, Move, Options, Outcome, Piece, Player,
    Position, Problem, State, Strategy, Tally, Winners,
};
