//! What a ludeme can tell from where it stands: `(to)` and its like, who is moving, and what its moves are for.
//!
//! Ludii keeps these in one mutable context, which each ludeme sets and restores. Here they are known while lowering,
//! so they cost nothing in play.

mod roles;

use std::rc::Rc;

use ludc_board::Direction;
use ludc_ir::Expr;
use ludc_ir::typed::*;

use crate::equipment::Equipment;
use crate::position::{Features, Standings, State};

pub use roles::Whom;

/// A number that a ludeme gives to those inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    From,
    To,
    Between,
    Site,
    Level,
    Value,
    Pips,
    Player,
    Track,
    Edge,
    Hint,
}

const REGISTERS: usize = Register::Hint as usize + 1;

/// What the moves that are being lowered are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Purpose {
    /// They may be played, so their actions are needed.
    pub effects: bool,
    /// They are all played, one after the other, as the moves of a `then` are.
    pub all_at_once: bool,
    /// A move is under way, so chance may be drawn on the spot. Legal moves must depend on the position alone.
    pub in_play: bool,
    /// Ludii answers no to a test for threats within another.
    pub testing_threats: bool,
    /// Likewise for `(no Moves Next)`.
    pub testing_stalemate: bool,
    /// Only the length of the longest chain is wanted, so the shorter ones need not be weeded out.
    pub measuring_chain: bool,
    /// Of simultaneous moves, only the `then`s that wait for all of them are wanted; otherwise only the rest are.
    pub late_consequences: bool,
}

/// What is known of the piece whose moves are being lowered.
#[derive(Clone, Debug)]
pub struct Occupant {
    pub site: Int,
    pub facing: Direction,
}

/// Chance that has been drawn already, for rules that are worked out more than once and must agree.
#[derive(Clone, Debug)]
pub struct Chance {
    pub luck: Int,
    /// By die.
    pub faces: Vec<Int>,
}

/// It is cheap to clone, and a ludeme clones it to change it for the ludemes inside it.
#[derive(Clone)]
pub struct Scope<'a> {
    pub chance: Option<Chance>,
    pub registers: [Option<Int>; REGISTERS],
    /// What `(level)` reads in place of its register, where loops inside leave their last level behind.
    pub lingering_level: Option<Variable<Int>>,
    /// `(sites)`
    pub region: Option<Sites>,
    /// `(team)`
    pub team: Option<Ints>,
    /// What each `(let …)` round here has named, the innermost last.
    pub named: Vec<(Rc<str>, Expr)>,
    /// Rules are lowered once for each mover.
    pub mover: usize,
    /// If there is none, the position says.
    pub next: Option<Int>,
    pub prev: Option<Int>,
    pub occupant: Option<Occupant>,
    pub purpose: Purpose,
    /// The scope in which the moves being lowered will be played.
    played_in: Option<Rc<Scope<'a>>>,
    equipment: &'a Equipment,
    features: &'a Features,
    state: &'a State,
    standings: &'a Standings<'a>,
}

impl<'a> Scope<'a> {
    /// The first player's, with no register set.
    pub fn new(
        equipment: &'a Equipment,
        features: &'a Features,
        state: &'a State,
        standings: &'a Standings<'a>,
    ) -> Self {
        let (chance, registers, region, team, next, prev, occupant, purpose, played_in) = Default::default();
        Self {
            chance,
            registers,
            lingering_level: None,
            region,
            team,
            named: Vec::new(),
            mover: 1,
            next,
            prev,
            occupant,
            purpose,
            played_in,
            equipment,
            features,
            state,
            standings,
        }
    }

    pub fn set(&mut self, register: Register, value: &Int) {
        self.registers[register as usize] = Some(value.clone());
        self.lingering_level.take_if(|_| register == Register::Level);
    }

    /// Starts afresh, at the beginning of a player's move.
    pub fn enter_turn(&mut self, mover: usize, purpose: Purpose) {
        let players = self.equipment.players;
        let next = (players <= 2).then(|| (mover % players + 1).into());
        *self = Self { mover, next, purpose, ..Self::new(self.equipment, self.features, self.state, self.standings) };
        self.play_from_here();
    }

    /// Notes that the moves about to be lowered are played in this scope, which is what their `then` will see.
    pub fn play_from_here(&mut self) {
        let next = self.next.clone().filter(|_| !self.features.changes_next);
        self.played_in = Some(Rc::new(Self { next, occupant: None, played_in: None, ..self.clone() }));
    }

    /// Enters the scope in which the moves being lowered are played. Names reach into it, though registers do not.
    pub fn enter_played(&mut self) {
        if let Some(played_in) = self.played_in.take() {
            let named = std::mem::take(&mut self.named);
            *self = Self { played_in: Some(played_in.clone()), named, ..Self::clone(&played_in) };
        }
    }

    /// Enters the scope that holds once a move's actions have been applied.
    pub fn enter_consequence(&mut self) {
        let purpose = Purpose { in_play: true, late_consequences: false, ..self.purpose };
        self.enter_played();
        self.purpose = purpose;
    }
}

impl Scope<'_> {
    /// The value of a register, if some ludeme round this one has set it.
    pub fn bound(&self, register: Register) -> Option<&Int> {
        self.registers[register as usize].as_ref()
    }

    pub fn get(&self, register: Register) -> Int {
        if let Some(level) = self.lingering_level.filter(|_| register == Register::Level) {
            return level.get();
        }
        self.bound(register).cloned().unwrap_or_else(|| (-1).into())
    }
}
