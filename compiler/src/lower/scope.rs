//! What a ludeme can tell from where it stands: `(to)` and its like, who is moving, and what its moves are for.
//!
//! Ludii keeps these in one mutable context, which each ludeme sets and restores. Here they are known while lowering,
//! so they cost nothing in play.

use ludc_board::Direction;
use ludc_ir::{Binary, Expr, Op};

use super::Lowering;
use crate::signature::Lazy;

/// A value that a ludeme gives to those inside it.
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
    /// `(sites)`: a set.
    Region,
    /// `(team)`: a list.
    Team,
}

const REGISTERS: usize = Register::Team as usize + 1;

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
}

/// What is known of the piece whose moves are being lowered.
#[derive(Clone, Debug)]
pub struct Occupant {
    pub site: Expr,
    pub facing: Direction,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub(super) registers: [Option<Expr>; REGISTERS],
    /// Rules are lowered once for each mover.
    pub mover: usize,
    /// If there is none, the position says.
    pub next: Option<Expr>,
    pub prev: Option<Expr>,
    pub occupant: Option<Occupant>,
    pub purpose: Purpose,
}

impl Scope {
    pub fn set(&mut self, register: Register, value: &Expr) {
        self.registers[register as usize] = Some(value.clone());
    }
}

impl Lowering {
    /// The value of a register, if some ludeme round this one has set it.
    pub fn bound(&self, register: Register) -> Option<&Expr> {
        self.scope.registers[register as usize].as_ref()
    }

    pub fn get(&self, register: Register) -> Expr {
        self.bound(register).cloned().unwrap_or_else(|| match register {
            Register::Region => Expr::no_sites(),
            Register::Team => Expr::ints([]),
            _ => (-1).into(),
        })
    }

    /// Runs `body` and then undoes its changes to the scope.
    pub fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, ambient) = (self.scope.clone(), self.ambient.clone());
        let value = body(self);
        (self.scope, self.ambient) = (scope, ambient);
        value
    }

    /// Runs `body` with registers set. Each value must be a constant or a bound name.
    pub fn with<T>(&mut self, values: &[(Register, &Expr)], body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.registers.clone();
        values.iter().for_each(|&(register, value)| self.scope.set(register, value));
        let value = body(self);
        self.scope.registers = outer;
        value
    }

    /// Lowers an argument with registers set.
    pub fn given<T>(&mut self, values: &[(Register, &Expr)], lazy: &Lazy<T>) -> T {
        self.with(values, |cx| cx.lower(lazy))
    }

    /// Lowers a condition with registers set. One that was left out holds.
    pub fn holds(&mut self, values: &[(Register, &Expr)], condition: &Option<Lazy<Expr>>) -> Expr {
        condition.as_ref().map_or(true.into(), |condition| self.given(values, condition))
    }

    /// Lowers an argument that may have been left out.
    pub fn lower_or(&mut self, lazy: &Option<Lazy<Expr>>, default: impl Into<Expr>) -> Expr {
        lazy.as_ref().map_or_else(|| default.into(), |lazy| self.lower(lazy))
    }

    /// Starts afresh, at the beginning of a player's move.
    pub(super) fn enter_turn(&mut self, mover: usize, purpose: Purpose) {
        let next = (self.players() <= 2).then(|| (mover % self.players() + 1).into());
        self.scope = Scope { mover, next, purpose, ..Scope::default() };
        self.play_from_here();
    }

    /// Notes that the moves about to be lowered are played in this scope, which is what their `then` will see.
    pub fn play_from_here(&mut self) {
        self.ambient = Scope { occupant: None, ..self.scope.clone() };
        if self.features.changes_next {
            self.ambient.next = None;
        }
    }

    /// Enters the scope that holds once a move's actions have been applied.
    pub fn enter_consequence(&mut self) {
        self.scope = Scope { purpose: Purpose { in_play: true, ..self.scope.purpose }, ..self.ambient.clone() };
    }

    /// A random number in `0..count`. Two draws by one ludeme in one scope differ in `draw`.
    ///
    /// Among the legal moves it comes from luck that the position already holds, so that listing them twice gives the
    /// same list.
    pub fn random(&mut self, count: &Expr, draw: impl Into<Expr>) -> Expr {
        if self.scope.purpose.in_play {
            return count.unary(Op::Random);
        }
        let seed = self.state.luck.get().mix(i64::from(self.source().0)).mix(draw);
        let numbers = self.scope.registers[..Register::Region as usize].iter().flatten();
        let hash = numbers.fold(seed, |hash, value| hash.mix(value));
        Expr::new(Op::Binary(Binary::BitAnd), [hash, i32::MAX.into()]).modulo(count)
    }
}
