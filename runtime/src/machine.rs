//! One thread's view of a game: a position, and the means to play on from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ludc_ir::{Entry, Expr, Fault, Label, Tally, Var};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::memory::{Draw, Script};
use crate::vm::Core;
use crate::{Batch, Batches, Executable, Move, Port, Position};

/// A seed of its own for each index. Saved games depend on this function staying as it is.
#[inline]
pub fn scrambled(seed: u64, index: u64) -> u64 {
    SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64() ^ index).next_u64()
}

/// The outcome of a run of playouts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub playouts: u64,
    pub plies: u64,
    /// The games that nobody won.
    pub draws: u64,
    /// The games that each player won; the first player's are at index zero.
    pub wins: Vec<u64>,
}

impl Totals {
    pub fn add(&mut self, more: &Self) {
        self.playouts += more.playouts;
        self.plies += more.plies;
        self.draws += more.draws;
        self.wins.resize(self.wins.len().max(more.wins.len()), 0);
        self.wins.iter_mut().zip(&more.wins).for_each(|(total, wins)| *total += wins);
    }
}

/// Plays one game at a time. After a [`Fault`] the position means nothing until the next `start` or `load`.
pub struct Machine {
    pub(crate) core: Core,
}

/// What `perft` keeps for one level of the tree.
#[derive(Clone, Default)]
struct Level {
    position: Position,
    moves: Vec<Move>,
}

impl Machine {
    /// A machine with seed zero and no position: call [`start`](Self::start) or [`load`](Self::load) next.
    pub fn new(executable: &Arc<Executable>) -> Self {
        Self { core: Core::new(Arc::clone(executable)) }
    }

    pub fn executable(&self) -> &Arc<Executable> {
        self.core.executable()
    }

    pub fn seed(&mut self, seed: u64) {
        self.core.seed(seed);
    }

    /// Gives each move of a game chance of its own, which depends only on the seed and on how many moves came before.
    pub fn seed_move(&mut self, seed: u64, moves: usize) {
        self.seed(scrambled(seed, moves as u64));
    }

    /// Fixes the index of the face that each die shows, until the next call. A die beyond the slice is random.
    pub fn force_dice(&mut self, faces: Option<&[u32]>) {
        self.core.force_dice(faces.unwrap_or_default());
    }

    /// Runs `act` with these outcomes for its first draws by chance, and gives all the draws that it made. The seed
    /// decides a draw whose outcome is missing or too large.
    ///
    /// # Panics
    ///
    /// Unless the machine is on the VM.
    pub fn with_outcomes<T>(&mut self, outcomes: &[u32], act: impl FnOnce(&mut Self) -> T) -> (Vec<Draw>, T) {
        assert_eq!(self.executable().backend(), crate::Backend::Vm, "machine code draws its own chance");
        self.core.replace_script(Some(Box::new(Script { given: outcomes.to_vec(), drawn: Vec::new() })));
        let result = act(self);
        (self.core.replace_script(None).map_or_else(Vec::new, |script| script.drawn), result)
    }

    /// Sets up the first position.
    pub fn start(&mut self) -> Result<(), Fault> {
        self.core.reset();
        self.core.call(Entry::Start, []).map(drop)
    }

    pub fn position(&self) -> Position {
        let mut position = Position::default();
        self.save_into(&mut position);
        position
    }

    /// Like [`position`](Self::position), but reuses the buffers.
    pub fn save_into(&self, position: &mut Position) {
        self.core.save_into(position);
    }

    /// A position that another executable saved is first checked against all that this one's code relies on.
    ///
    /// # Panics
    ///
    /// If it fails that check, as one of another game will.
    pub fn load(&mut self, position: &Position) {
        self.core.load(position);
    }

    /// Replaces the contents of `moves` with the legal moves. There are none only when the game is over.
    pub fn legal_moves(&mut self, moves: &mut Vec<Move>) -> Result<(), Fault> {
        moves.clear();
        if self.mover()?.is_none() {
            return Ok(());
        }
        self.core.generate()?;
        let layout = &self.executable().layout;
        for words in self.core.batches().chunks_exact(layout.batch_words()) {
            let batch = Batch::new(words, layout.arguments);
            batch.for_each_site(|site| moves.push(batch.at(site)));
        }
        if self.executable().has_guards {
            let mut kept = 0;
            for at in 0..moves.len() {
                if self.core.call(Entry::Allowed, moves[at].as_call())? != 0 {
                    moves[kept] = moves[at];
                    kept += 1;
                }
            }
            moves.truncate(kept);
        }
        if moves.is_empty() {
            moves.push(Move::FORCED_PASS);
        }
        Ok(())
    }

    /// Like [`legal_moves`](Self::legal_moves), with the moves left in their batches. The game must not be over.
    pub fn legal_batches(&mut self, batches: &mut Batches) -> Result<(), Fault> {
        let mut has_any = self.core.generate()? > 0;
        batches.clear_for(&self.executable().layout);
        batches.words.extend_from_slice(self.core.batches());
        if self.executable().has_guards {
            has_any = batches.retain(|found| Ok::<_, Fault>(self.core.call(Entry::Allowed, found.as_call())? != 0))?;
        }
        if !has_any {
            batches.add_forced_pass();
        }
        Ok(())
    }

    /// Plays one of the legal moves.
    pub fn apply(&mut self, chosen: Move) -> Result<(), Fault> {
        self.core.call(Entry::Apply, chosen.as_call()).map(drop)
    }

    /// How a legal move reads.
    pub fn label(&mut self, chosen: Move) -> Result<Label, Fault> {
        let mut label = Label::default();
        for (index, part) in (0..).zip(label.parts_mut()) {
            *part = self.core.call(Entry::Label, std::iter::once(index).chain(chosen.as_call()))?;
        }
        Ok(label)
    }

    /// The player to move, from 1, unless the game is over.
    pub fn mover(&mut self) -> Result<Option<usize>, Fault> {
        Ok(usize::try_from(self.core.call(Entry::Standing, [0])?).ok())
    }

    /// Twice the final rank of a player (from 1), so that a shared rank is whole; zero while there is none.
    pub fn doubled_rank(&mut self, player: usize) -> Result<i64, Fault> {
        self.core.call(Entry::Standing, [player as i64])
    }

    /// Asks about the position. The front end gives the questions their meaning.
    pub fn observe(&mut self, question: i64, a: i64, b: i64, c: i64) -> Result<i64, Fault> {
        self.core.call(Entry::Observe, [question, a, b, c])
    }

    /// What a variable of the position or a port holds, as constants: one for each element of an array, else one.
    /// There are none if the program never mentions the variable.
    pub fn read(&self, var: Var) -> Vec<Expr> {
        let executable = self.executable();
        executable.layout.read(&executable.program().vars[var], self.core.words())
    }

    /// Has [`Entry::Survey`] write what a player sees to two ports, and gives those: an array of 32-bit integers, which
    /// is cleared first, and an array of sets.
    pub fn survey(&mut self, viewer: usize, [numbers, sets]: &[Port; 2]) -> Result<(&[i32], &[u64]), Fault> {
        self.core.reset_port(numbers);
        self.core.call(Entry::Survey, [viewer as i64])?;
        let words = |port: &Port| &self.core.words()[port.words.clone()];
        Ok((bytemuck::cast_slice(words(numbers)), words(sets)))
    }

    /// How much of its [budget](crate::MAX_WORK) the last start, listing of moves or move was charged.
    pub fn work_done(&self) -> u64 {
        self.core.work_done()
    }

    /// Gives every port its initial value again.
    pub fn clear_ports(&mut self) {
        let position = self.position();
        self.core.reset();
        self.load(&position);
    }

    /// Plays uniformly random games, each from the position, which is lost.
    pub fn playouts(&mut self, count: u64) -> Result<Totals, Fault> {
        // The program counts in 32 bits, so a long run is played in parts.
        const PART: u64 = 1 << 14;
        let players = self.executable().program().players;
        let mut totals = Totals { wins: vec![0; players], ..Totals::default() };
        let origin = (count > PART).then(|| self.position());
        while totals.playouts < count {
            if let Some(origin) = &origin {
                self.load(origin);
            }
            let part = PART.min(count - totals.playouts);
            self.core.call(Entry::Playouts, [part as i64])?;
            totals.playouts += part;
            totals.plies += self.tally(Tally::PLIES)?;
            totals.draws += self.tally(Tally::DRAWS)?;
            for (player, wins) in (1..).zip(&mut totals.wins) {
                *wins += self.tally(Tally::wins(player))?;
            }
        }
        Ok(totals)
    }

    /// Plays one random game from the position, which is lost. Gives a bit for each winner, the first player's lowest.
    pub fn playout(&mut self) -> Result<u32, Fault> {
        self.playout_unless(&AtomicBool::new(false))
    }

    /// Like [`playout`](Self::playout), but once `cancelled` is set it may stop early and give no winner.
    pub fn playout_unless(&mut self, cancelled: &AtomicBool) -> Result<u32, Fault> {
        match self.core.call_unless(cancelled, Entry::Playouts, [1]) {
            Err(_) if cancelled.load(Relaxed) => return Ok(0),
            played => played?,
        };
        (0..self.executable().program().players)
            .try_fold(0, |winners, index| Ok(winners | (self.tally(Tally::wins(index + 1))? as u32) << index))
    }

    /// The seat that whoever now plays as this player started in.
    pub fn agent(&mut self, player: usize) -> Result<usize, Fault> {
        Ok(self.core.call(Entry::Agent, [player as i64])? as usize)
    }

    /// Changes at random whatever a player cannot see.
    pub fn guess(&mut self, player: usize) -> Result<(), Fault> {
        self.core.call(Entry::Guess, [player as i64]).map(drop)
    }

    fn tally(&mut self, index: usize) -> Result<u64, Fault> {
        Ok(u64::from(self.core.call(Entry::Tally, [index as i64])? as u32))
    }

    /// Counts the sequences of exactly `depth` moves. The position is kept.
    pub fn perft(&mut self, depth: usize) -> Result<u64, Fault> {
        self.count_sequences(&mut vec![Level::default(); depth])
    }

    fn count_sequences(&mut self, levels: &mut [Level]) -> Result<u64, Fault> {
        let Some((level, deeper)) = levels.split_first_mut() else { return Ok(1) };
        if deeper.is_empty() && !self.executable().has_guards {
            return Ok(if self.mover()?.is_some() { self.core.generate()?.max(1) } else { 0 });
        }
        self.legal_moves(&mut level.moves)?;
        if deeper.is_empty() {
            return Ok(level.moves.len() as u64);
        }
        self.save_into(&mut level.position);
        let mut count = 0;
        for &chosen in &level.moves {
            self.apply(chosen)?;
            count += self.count_sequences(deeper)?;
            self.load(&level.position);
        }
        Ok(count)
    }
}
