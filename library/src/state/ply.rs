//! One position, and all that follows from it.

use std::sync::Arc;

use ludc_ir::Fault;
use ludc_runtime::{Machine, Position};

use crate::notation::Notation;
use crate::{Game, Move};

/// A position with all that was worked out on reaching it. Listing moves again could roll the dice again.
#[derive(Default)]
pub(crate) struct Ply {
    pub position: Position,
    pub legal: Vec<Move>,
    pub mover: Option<usize>,
    pub ranks: Vec<f64>,
    /// In a match, which of its games is under way.
    pub subgame: Option<usize>,
}

impl Ply {
    /// Works out the position that `machine` has just reached.
    pub fn reached(game: &Game, machine: &mut Machine) -> Result<Arc<Self>, Fault> {
        let mut moves = Vec::new();
        machine.legal_moves(&mut moves)?;
        let legal =
            moves.into_iter().map(|raw| Ok(Move { raw, label: machine.label(raw)? })).collect::<Result<_, Fault>>()?;
        let mover = machine.mover()?;
        let players = (1..=game.players()).filter(|_| mover.is_none());
        let ranks =
            players.map(|player| Ok(machine.doubled_rank(player)? as f64 / 2.0)).collect::<Result<_, Fault>>()?;
        let subgame = game.lowered.rules.subgame(machine)?;
        Ok(Arc::new(Self { position: machine.position(), legal, mover, ranks, subgame }))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.position.bytes() + self.legal.capacity() * size_of::<Move>()
    }

    /// A legal move in words that mean just that one: `C3#2` is the second of those that are written `C3`.
    pub fn spell(&self, game: &Game, chosen: Move) -> String {
        let rules = game.lowered.rules.of_subgame(self.subgame);
        let write = |of: Move| Notation::Coordinates.of_move(rules, of.label);
        let sites = rules.equipment.board.sites(rules.equipment.board.default_type());
        let goal_of = |of: Move| of.destination(rules).map(|site| sites.label(site));
        let (written, goal) = (write(chosen), goal_of(chosen));
        // Writing a move is slow, and most are told apart by where they go.
        let may_be_alike = |other: Move| goal.zip(goal_of(other)).is_none_or(|(goal, other)| goal == other);
        let is_earlier_twin =
            |&&other: &&Move| other.raw < chosen.raw && may_be_alike(other) && write(other) == written;
        match self.legal.iter().filter(is_earlier_twin).count() {
            0 => written,
            earlier => format!("{written}#{}", earlier + 1),
        }
    }
}
