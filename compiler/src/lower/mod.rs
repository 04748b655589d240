//! Lowers a checked game to the IR.
//!
//! The ludemes themselves are in `crate::ludemes`. This module runs them, and puts round their code what Ludii does by
//! itself: the course of a turn, the phases and the meta rules. It emits plain code that visits one site at a time, and
//! keeps up all the state that Ludii would. Making that fast is the job of the passes.
//!
//! Start at `program.rs`. [`Lowering`] lists the parts that it works with.

mod advice;
mod answers;
pub(crate) mod cards;
pub(crate) mod chance;
mod context;
pub(crate) mod dice;
pub(crate) mod directions;
pub(crate) mod effects;
pub mod fixed;
pub(crate) mod functions;
mod gauges;
mod groups;
pub(crate) mod history;
pub(crate) mod legal;
pub(crate) mod lookahead;
pub(crate) mod maps;
pub(crate) mod meaning;
pub mod offer;
pub(crate) mod owners;
pub(crate) mod phases;
mod program;
pub(crate) mod pyramid;
pub(crate) mod rays;
pub(crate) mod regions;
mod rules;
mod series;
pub(crate) mod simultaneous;
mod split;
pub(crate) mod turn;

pub use advice::Advice;
pub use answers::Question;
pub(crate) use answers::answering;
pub(crate) use context::StandIn;
pub use context::{Lowering, Watcher};
pub(crate) use directions::{Dirs, Headings, Stance};
pub(crate) use functions::Routine;
pub use gauges::Gauge;
pub(crate) use groups::Adjacency;
pub(crate) use phases::{End, MetaRule, NextPhase, Phase, Play, Rulebook, Start, StartRule};
pub(crate) use program::{Game, game};
pub(crate) use rays::Ray;
pub use rules::{Fact, Rules};
pub(crate) use series::{Match, Subgame};
pub use turn::{MOVE_LIMIT, TURN_LIMIT};

pub use crate::position::{Features, Mark};
