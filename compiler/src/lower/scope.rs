//! What a ludeme can tell from where it stands: `(to)` and its like, who is moving, and what its moves are for.
//!
//! Ludii keeps these in one mutable context, which each ludeme sets and restores. Here they are known while lowering,
//! so they cost nothing in play.

use ludc_board::Direction;
use ludc_ir::{Class, Expr, Op, Type};

use super::{Lowering, State};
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
    /// Of simultaneous moves, only the `then`s that wait for all of them are wanted; otherwise only the rest are.
    pub late_consequences: bool,
}

/// What is known of the piece whose moves are being lowered.
#[derive(Clone, Debug)]
pub struct Occupant {
    pub site: Expr,
    pub facing: Direction,
}

/// Chance that has been drawn already, for rules that are worked out more than once and must agree.
#[derive(Clone, Debug)]
pub struct Chance {
    pub luck: Expr,
    /// By die.
    pub faces: Vec<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub(super) chance: Option<Chance>,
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
    pub(crate) fn bound(&self, register: Register) -> Option<&Expr> {
        self.scope.registers[register as usize].as_ref()
    }

    pub(crate) fn get(&self, register: Register) -> Expr {
        self.bound(register).cloned().unwrap_or_else(|| match register {
            Register::Region => Expr::no_sites(),
            Register::Team => Expr::ints([]),
            _ => (-1).into(),
        })
    }

    /// Runs `body` and then undoes its changes to the scope.
    pub(crate) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, ambient) = (self.scope.clone(), self.ambient.clone());
        let value = body(self);
        (self.scope, self.ambient) = (scope, ambient);
        value
    }

    /// Runs `body` with registers set. Each value must be a constant or a bound name.
    pub(crate) fn with<T>(&mut self, values: &[(Register, &Expr)], body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.registers.clone();
        values.iter().for_each(|&(register, value)| self.scope.set(register, value));
        let value = body(self);
        self.scope.registers = outer;
        value
    }

    /// Lowers an argument with registers set.
    pub(crate) fn given<T>(&mut self, values: &[(Register, &Expr)], lazy: &Lazy<T>) -> T {
        self.with(values, |cx| cx.lower(lazy))
    }

    /// Lowers a condition with registers set. One that was left out holds.
    pub(crate) fn holds(&mut self, values: &[(Register, &Expr)], condition: &Option<Lazy<Expr>>) -> Expr {
        condition.as_ref().map_or(true.into(), |condition| self.given(values, condition))
    }

    /// Lowers an argument that may have been left out.
    pub(crate) fn lower_or(&mut self, lazy: &Option<Lazy<Expr>>, default: impl Into<Expr>) -> Expr {
        lazy.as_ref().map_or_else(|| default.into(), |lazy| self.lower(lazy))
    }

    /// Starts afresh, at the beginning of a player's move.
    pub(crate) fn enter_turn(&mut self, mover: usize, purpose: Purpose) {
        let next = (self.players() <= 2).then(|| (mover % self.players() + 1).into());
        self.scope = Scope { mover, next, purpose, ..Scope::default() };
        self.play_from_here();
    }

    /// Notes that the moves about to be lowered are played in this scope, which is what their `then` will see.
    pub(crate) fn play_from_here(&mut self) {
        self.ambient = Scope { occupant: None, ..self.scope.clone() };
        if self.features.changes_next {
            self.ambient.next = None;
        }
    }

    /// Enters the scope that holds once a move's actions have been applied.
    pub(crate) fn enter_consequence(&mut self) {
        self.scope = Scope {
            purpose: Purpose { in_play: true, late_consequences: false, ..self.scope.purpose },
            ..self.ambient.clone()
        };
    }

    /// The chance that holds here, unless it is drawn on the spot. The legal moves use what the position holds, so that
    /// listing them twice gives the same list.
    pub(super) fn chance(&self) -> Option<Chance> {
        let State { luck, rolled, .. } = self.state;
        let held =
            || Chance { luck: luck.get(), faces: (0..self.vars[rolled].len).map(|die| rolled.load(die)).collect() };
        self.scope.chance.clone().or_else(|| (!self.scope.purpose.in_play).then(held))
    }

    /// Lowers `body`, in which `rule` gives the same result each time that it is worked out.
    pub(crate) fn with_chance_drawn(&mut self, rule: &Lazy<Expr>, body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let (mut chance, mut draws) = (self.chance(), Vec::new());
        if chance.is_none() && (self.features.luck || rule.mentions("roll")) {
            let rolls = self.dice().into_iter().map(|die| die.roll());
            let values = std::iter::once(Expr::from(i32::MAX).unary(Op::Random)).chain(rolls);
            draws = values.map(|value| (self.fresh("drawn", Type::Int, Class::Bound), value)).collect();
            chance =
                Some(Chance { luck: draws[0].0.get(), faces: draws[1..].iter().map(|draw| draw.0.get()).collect() });
        }
        let body = self.scoped(|cx| {
            cx.scope.chance = chance;
            body(cx)
        });
        draws.into_iter().fold(body, |body, (name, value)| if body.uses(name) { name.bind(value, body) } else { body })
    }

    /// A random number in `0..count`. Two draws by one ludeme in one scope differ in `draw`.
    pub(crate) fn random(&mut self, count: &Expr, draw: impl Into<Expr>) -> Expr {
        let Some(Chance { luck, .. }) = self.chance() else { return count.unary(Op::Random) };
        let seed = luck.mix(i64::from(self.source().0)).mix(draw);
        let numbers = self.scope.registers[..Register::Region as usize].iter().flatten();
        let hash = numbers.fold(seed, |hash, value| hash.mix(value));
        hash.bit_and(i32::MAX).modulo(count)
    }
}
