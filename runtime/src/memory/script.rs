//! Chance that the host decides, one draw at a time, so that it can go through every outcome.

use super::{Memory, random};

/// A choice among more outcomes than this is made as four draws of a byte each.
pub const MAX_OUTCOMES: u32 = 4_096;
/// No more draws than this are noted.
pub const MAX_DRAWS: usize = 1 << 16;

const BYTE: u32 = 256;

/// One choice by chance, among outcomes that are equally likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    /// At least two.
    pub count: u32,
    pub outcome: u32,
}

pub(crate) struct Script {
    pub given: Vec<u32>,
    pub drawn: Vec<Draw>,
}

impl Script {
    /// Uniform in `0..count`. Past [`MAX_OUTCOMES`], that is to within one part in 2³² of the whole.
    #[cold]
    pub fn below(&mut self, mut memory: Memory, count: u64) -> u64 {
        let memory = &mut memory;
        match u32::try_from(count) {
            Ok(0 | 1) => 0,
            Ok(count @ ..=MAX_OUTCOMES) => self.draw(memory, count),
            _ => {
                let bits = (0..4).fold(0, |bits, _| bits << 8 | self.draw(memory, BYTE));
                ((u128::from(bits) * u128::from(count)) >> 32) as u64
            }
        }
    }

    fn draw(&mut self, memory: &mut Memory, count: u32) -> u64 {
        let given = self.given.get(self.drawn.len()).copied().filter(|&outcome| outcome < count);
        let outcome = given.unwrap_or_else(|| random::below(memory, count.into()) as u32);
        if self.drawn.len() < MAX_DRAWS {
            self.drawn.push(Draw { count, outcome });
        }
        outcome.into()
    }
}
