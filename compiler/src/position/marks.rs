//! The three numbers that a piece can carry: its state, its rotation and its value.

use ludc_ir::Expr;

/// A number that a piece carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    State,
    Rotation,
    Value,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::State, Self::Rotation, Self::Value];
}

/// One `T` for each [`Mark`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ByMark<T> {
    pub state: T,
    pub rotation: T,
    pub value: T,
}

impl<T> std::ops::Index<Mark> for ByMark<T> {
    type Output = T;

    fn index(&self, mark: Mark) -> &T {
        match mark {
            Mark::State => &self.state,
            Mark::Rotation => &self.rotation,
            Mark::Value => &self.value,
        }
    }
}

/// A state, a rotation and a value. One that is missing or negative is not given.
#[derive(Clone, Debug, Default)]
pub struct Marks(pub [Option<Expr>; 3]);

impl Marks {
    pub fn state(state: Option<Expr>) -> Self {
        Self([state, None, None])
    }

    pub(super) fn or_zero(&self) -> Self {
        Self(self.0.clone().map(|mark| Some(mark.map_or(0.into(), |mark| mark.max(0)))))
    }

    pub(super) fn operands(&self) -> [Expr; 3] {
        self.0.clone().map(|mark| mark.unwrap_or((-1).into()))
    }

    pub(super) fn of_operands(marks: &[Expr]) -> Self {
        Self(std::array::from_fn(|at| Some(marks[at].clone()).filter(|mark| mark.as_int() != Some(-1))))
    }
}
