//! The three numbers that a piece can carry: its state, its rotation and its value.

use ludc_ir::typed::*;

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

impl<T> ByMark<T> {
    pub fn from_fn(mut of: impl FnMut(Mark) -> T) -> Self {
        Self { state: of(Mark::State), rotation: of(Mark::Rotation), value: of(Mark::Value) }
    }

    /// In the order of [`Mark::ALL`].
    pub fn into_array(self) -> [T; 3] {
        [self.state, self.rotation, self.value]
    }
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
pub type Marks = ByMark<Option<Int>>;

impl Marks {
    pub fn state(state: Option<Int>) -> Self {
        Self { state, ..Self::default() }
    }

    /// All three, in the order of [`Mark::ALL`].
    pub fn all([state, rotation, value]: [Int; 3]) -> Self {
        Self { state: Some(state), rotation: Some(rotation), value: Some(value) }
    }

    pub(super) fn has_none(&self) -> bool {
        Mark::ALL.iter().all(|&mark| self[mark].is_none())
    }

    pub(super) fn or_zero(&self) -> Self {
        Self::from_fn(|mark| Some(self[mark].as_ref().map_or(0.into(), |given| given.max(0))))
    }

    /// In the order of [`Mark::ALL`], with -1 for each that is missing.
    pub(super) fn operands(&self) -> [Int; 3] {
        self.clone().into_array().map(|mark| mark.unwrap_or((-1).into()))
    }

    pub(super) fn of_operands(marks: &[Int; 3]) -> Self {
        Self::from_fn(|mark| Some(marks[mark as usize].clone()).filter(|given| given.as_int() != Some(-1)))
    }
}
