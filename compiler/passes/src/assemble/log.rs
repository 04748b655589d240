//! Lets a playout write down its moves.
//!
//! A playout lists its moves in another order than the oracle does, so one seed does not play the same game on both.
//! A test instead plays the logged moves on the oracle, where each must be legal and the result must be the same.

use ludc_ir::{Class, Expr, MAX_ARGUMENTS, Type, Var, Vars};
use ludc_runtime::{Machine, Move};

/// An effect, and then its arguments.
const NUMBERS_PER_MOVE: usize = 1 + MAX_ARGUMENTS;

/// The ports that hold the moves of the last playout.
#[derive(Clone, Debug)]
pub struct MoveLog {
    numbers: Var,
    /// How many moves have been chosen.
    length: Var,
    /// For the turn of each mover, and each of its effects, the equal one that a playout plays in its place.
    pub(super) stand_ins: Vec<(Option<usize>, Vec<u32>)>,
}

impl MoveLog {
    pub(super) fn new(vars: &mut Vars, most_moves: usize) -> Self {
        let numbers = vars.add("log", Type::Array, Class::Port);
        vars[numbers].len = most_moves * NUMBERS_PER_MOVE;
        Self { numbers, length: vars.add("logged", Type::Int, Class::Port), stand_ins: Vec::new() }
    }

    pub(super) fn ports(&self) -> [Var; 2] {
        [self.numbers, self.length]
    }

    pub(super) fn clear(&self) -> Expr {
        self.length.set(0)
    }

    /// Notes the move with this number, from 1. A move that is drawn in place of a refused one overwrites it.
    pub(super) fn write(&self, number: Expr, effect: Expr, arguments: &[Var]) -> Expr {
        let first = number.minus(1).times(NUMBERS_PER_MOVE);
        let arguments = arguments.iter().map(|argument| argument.get()).chain(std::iter::repeat(0.into()));
        let numbers = std::iter::once(effect).chain(arguments).take(NUMBERS_PER_MOVE);
        let stores = numbers.enumerate().map(|(at, value)| self.numbers.store(first.plus(at), value));
        Expr::seq(stores.chain([self.length.set(&number)]))
    }

    /// A player's legal move, as it would be logged.
    pub fn as_logged(&self, mover: usize, legal: Move) -> Move {
        let turn = self.stand_ins.iter().find(|(own, _)| own.is_none_or(|own| own == mover));
        Move { effect: turn.map_or(legal.effect, |(_, stand_ins)| stand_ins[legal.effect as usize]), ..legal }
    }

    /// The moves of the machine's last playout, or as many of the first as there was room for.
    pub fn moves(&self, machine: &Machine) -> Vec<Move> {
        let read = |port: Var| -> Vec<i32> {
            machine.read(port).iter().filter_map(Expr::as_int).map(|number| number as i32).collect()
        };
        let length = read(self.length).first().map_or(0, |&length| length as usize);
        let as_move =
            |numbers: &[i32]| Move { effect: numbers[0] as u32, arguments: std::array::from_fn(|at| numbers[1 + at]) };
        read(self.numbers).chunks_exact(NUMBERS_PER_MOVE).take(length).map(as_move).collect()
    }
}
