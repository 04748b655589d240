//! What a search needs of a machine, at the least cost: to try moves one by one, to judge the result, and to go back.

use ludc_ir::{Entry, Fault};

use crate::{Batches, Machine, Move, Port, Position};

/// A position on the line that a machine is playing. Play only adds to the game's history, so a mark leaves that out.
#[derive(Clone, Debug, Default)]
pub struct Mark(pub(crate) Position);

impl Machine {
    #[inline]
    pub fn mark(&self, mark: &mut Mark) {
        self.core.save_variables(&mut mark.0);
    }

    /// Takes back the moves made since this machine set the mark. It must not have gone back further in the meantime.
    #[inline]
    pub fn return_to(&mut self, mark: &Mark) {
        self.core.load_variables(&mark.0);
    }

    /// Lists and counts the moves whose guards have yet to be [tested](Self::allows). The game must not be over. If none
    /// is allowed, the only legal move is [`Move::FORCED_PASS`].
    #[inline]
    pub fn candidates(&mut self, batches: &mut Batches) -> Result<usize, Fault> {
        let count = self.core.generate()?;
        batches.clear_for(&self.executable().layout);
        batches.words.extend_from_slice(self.core.batches());
        Ok(count as usize)
    }

    /// Whether one of the [`candidates`](Self::candidates) is legal.
    #[inline]
    pub fn allows(&mut self, candidate: Move) -> Result<bool, Fault> {
        Ok(!self.executable().has_guards || self.core.call(Entry::Allowed, candidate.as_call())? != 0)
    }

    /// Runs [`Entry::Evaluate`], and gives the player to move unless the game is over.
    #[inline]
    pub fn evaluate(&mut self) -> Result<Option<usize>, Fault> {
        Ok(usize::try_from(self.core.call(Entry::Evaluate, [])?).ok())
    }

    /// Runs [`Entry::Features`].
    pub fn list_features(&mut self) -> Result<(), Fault> {
        self.core.call(Entry::Features, []).map(drop)
    }

    /// The words of a port that holds sets.
    #[inline]
    pub fn sets(&self, port: &Port) -> &[u64] {
        &self.core.words()[port.words.clone()]
    }

    /// The elements of a port that is an array of 32-bit integers, and perhaps a spare one or two.
    #[inline]
    pub fn numbers(&self, port: &Port) -> &[i32] {
        bytemuck::cast_slice(self.sets(port))
    }

    /// # Panics
    ///
    /// Unless the port is an array of just so many 32-bit integers, with no bounds.
    pub fn write_port(&mut self, port: &Port, numbers: &[i32]) {
        self.core.write_port(port, numbers);
    }
}
