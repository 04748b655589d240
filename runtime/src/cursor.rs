//! A position for somebody else's search: it goes down a line of play and back, and checks each move that it is given.
//!
//! It keeps a frame for each position of the line, and reuses the frames. So it allocates only when a line is longer,
//! or a position larger, than any before it.

use std::sync::Arc;

use ludc_ir::{Entry, Fault, Label};

use crate::{Batches, Executable, Fingerprinter, Handle, Machine, Mark, Move, Position};

#[derive(Clone, Default)]
struct Frame {
    mark: Mark,
    mover: Option<usize>,
    /// They are listed once, on arrival, because listing them again could roll the dice again.
    moves: Batches,
    /// Whether the moves that fail their guards have been dropped.
    are_all_legal: bool,
}

impl Frame {
    /// Notes the position that the machine has just reached.
    #[inline]
    fn fill(&mut self, machine: &mut Machine) -> Result<(), Fault> {
        self.mover = machine.mover()?;
        self.are_all_legal = true;
        if self.mover.is_none() {
            self.moves.clear_for(&machine.executable().layout);
        } else if machine.candidates(&mut self.moves)? == 0 {
            self.moves.add_forced_pass();
        } else {
            self.are_all_legal = !machine.executable().has_guards;
        }
        machine.mark(&mut self.mark);
        Ok(())
    }

    fn drop_illegal_moves(&mut self, machine: &mut Machine) -> Result<(), Fault> {
        if !self.are_all_legal && !self.moves.retain(|candidate| machine.allows(candidate))? {
            self.moves.add_forced_pass();
        }
        self.are_all_legal = true;
        Ok(())
    }

    /// This frame's own handle for a move, if that is legal. `wanted` may come from any position.
    #[inline(always)]
    fn find(&mut self, machine: &mut Machine, wanted: Handle) -> Result<Option<Handle>, Fault> {
        if self.moves.has_in_same_place(wanted) {
            return Ok((self.are_all_legal || machine.allows(self.moves.get(wanted))?).then_some(wanted));
        }
        self.drop_illegal_moves(machine)?;
        Ok(self.moves.with_key(wanted))
    }
}

/// After a [`Fault`] it is where it was.
pub struct Cursor {
    machine: Machine,
    /// Whether the machine has left the position of the current frame. It goes back only when it is next needed.
    has_strayed: bool,
    frames: Vec<Frame>,
    /// The index of the current frame. Those after it are spare.
    depth: usize,
    /// Carries a position over from another machine.
    carried: Position,
}

impl Cursor {
    /// `legal` are the position's moves.
    pub fn new(executable: &Arc<Executable>, position: &Position, legal: &[Move], seed: u64) -> Result<Self, Fault> {
        let (mut machine, mut frame) = (Machine::new(executable), Frame::default());
        machine.seed(seed);
        machine.load(position);
        frame.fill(&mut machine)?;
        frame.drop_illegal_moves(&mut machine)?;
        let mut listed = Vec::new();
        frame.moves.for_each(|batch, handle| listed.push(batch.at(handle.site as usize)));
        // A rule that draws its moves at random has drawn others this time.
        if listed != legal {
            frame.moves.clear_for(&executable.layout);
            legal.iter().for_each(|&single| frame.moves.add(single));
        }
        Ok(Self { machine, has_strayed: false, frames: vec![frame], depth: 0, carried: Position::default() })
    }

    pub fn is_of_same_game(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.machine.executable(), other.machine.executable())
    }

    /// Goes to the position of another cursor of the same game, and forgets its own line.
    pub fn copy_from(&mut self, other: &Self) {
        // This brings the history over. The other machine may have strayed, but that only adds to a history.
        other.machine.save_into(&mut self.carried);
        self.machine.load(&self.carried);
        (self.depth, self.has_strayed) = (0, true);
        let (own, theirs) = (&mut self.frames[0], other.frame());
        own.mark.0.clone_from(&theirs.mark.0);
        own.moves.clone_from(&theirs.moves);
        (own.mover, own.are_all_legal) = (theirs.mover, theirs.are_all_legal);
    }

    #[inline]
    fn frame(&self) -> &Frame {
        &self.frames[self.depth]
    }

    #[inline]
    pub fn mover(&self) -> Option<usize> {
        self.frame().mover
    }

    #[inline]
    pub fn key(&self, fingerprinter: &Fingerprinter) -> u64 {
        fingerprinter.key(&self.frame().mark)
    }

    pub fn legal_moves(&mut self) -> Result<&Batches, Fault> {
        self.on_frame(|frame, machine| frame.drop_illegal_moves(machine))?;
        Ok(&self.frame().moves)
    }

    /// The move that a handle stands for and how it reads, if it is legal.
    pub fn labelled(&mut self, wanted: Handle) -> Result<Option<(Move, Label)>, Fault> {
        self.on_frame(|frame, machine| {
            let found = frame.find(machine, wanted)?.map(|found| frame.moves.get(found));
            found.map(|found| Ok((found, machine.label(found)?))).transpose()
        })
    }

    /// Tells whether the move was legal. If not, nothing has changed.
    pub fn play(&mut self, chosen: Handle) -> Result<bool, Fault> {
        let Some(found) = self.on_frame(|frame, machine| frame.find(machine, chosen))? else { return Ok(false) };
        self.has_strayed = true;
        self.machine
            .core
            .call(Entry::Apply, self.frames[self.depth].moves.batch_of(found).call_at(found.site as usize))?;
        if self.frames.len() == self.depth + 1 {
            self.frames.push(Frame::default());
        }
        self.frames[self.depth + 1].fill(&mut self.machine)?;
        (self.depth, self.has_strayed) = (self.depth + 1, false);
        Ok(true)
    }

    /// Tells whether there was a move to take back.
    #[inline]
    pub fn undo(&mut self) -> bool {
        let Some(depth) = self.depth.checked_sub(1) else { return false };
        (self.depth, self.has_strayed) = (depth, true);
        true
    }

    /// Plays one random game, and comes back. Gives a bit for each winner, the first player's lowest.
    pub fn playout(&mut self) -> Result<u32, Fault> {
        let winners = self.ask(Machine::playout);
        self.has_strayed = true;
        winners
    }

    /// Asks the machine something that leaves its position as it is.
    #[inline]
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Machine) -> Result<T, Fault>) -> Result<T, Fault> {
        self.on_frame(|_, machine| question(machine))
    }

    /// Runs `work` with the machine in the position of the current frame.
    #[inline(always)]
    fn on_frame<T>(&mut self, work: impl FnOnce(&mut Frame, &mut Machine) -> Result<T, Fault>) -> Result<T, Fault> {
        let frame = &mut self.frames[self.depth];
        if self.has_strayed {
            self.machine.return_to(&frame.mark);
        }
        let outcome = work(frame, &mut self.machine);
        self.has_strayed = outcome.is_err();
        outcome
    }
}
