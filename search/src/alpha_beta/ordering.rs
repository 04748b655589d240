//! Guesses which moves are best, from those that have cut other searches short.

use ludc_runtime::Handle;

const KEY_BITS: u32 = 14;
/// A move's history stays within this, either way.
const MOST_HISTORY: i32 = 1 << 14;

/// Each class of move comes before all those of a lower one.
pub(super) const FROM_TABLE: i32 = 1 << 30;
pub(super) const CAPTURE: i32 = 1 << 26;
pub(super) const KILLER: i32 = 1 << 22;

/// A move that has yet to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub handle: Handle,
    /// The higher, the sooner.
    pub promise: i32,
    pub is_capture: bool,
}

pub(super) struct Ordering {
    history: Vec<i32>,
    /// By a move, the key of the reply that last refuted it.
    refutations: Vec<u32>,
    /// By ply, the keys of the last two moves that cut a search short.
    killers: Vec<[u32; 2]>,
}

#[inline]
fn index(is_own: bool, key: u32) -> usize {
    (key >> (32 - KEY_BITS) << 1 | u32::from(is_own)) as usize
}

impl Ordering {
    pub fn new(plies: usize) -> Self {
        Self { history: vec![0; 2 << KEY_BITS], refutations: vec![0; 2 << KEY_BITS], killers: vec![[0; 2]; plies] }
    }

    /// Gives the promise of each quiet move at one node. `last` is the key of the move that led there.
    #[inline]
    pub fn at(&self, is_own: bool, ply: usize, last: u32) -> impl Fn(u32) -> i32 {
        let ([first, second], refutation) = (self.killers[ply], self.refutations[index(is_own, last)]);
        move |key| {
            let killings = 3 * i32::from(key == first) + i32::from(key == second) + i32::from(key == refutation);
            killings * KILLER + self.history[index(is_own, key)]
        }
    }

    /// Learns that the last of the moves that were tried cut a search short, and that the others did not.
    pub fn reward(&mut self, is_own: bool, ply: usize, last: u32, depth: i32, tried: &[Candidate]) {
        let Some((best, others)) = tried.split_last().filter(|(best, _)| !best.is_capture) else { return };
        let (key, bonus) = (best.handle.key, (32 * depth * depth).min(MOST_HISTORY / 8));
        if self.killers[ply][0] != key {
            self.killers[ply] = [key, self.killers[ply][0]];
        }
        self.refutations[index(is_own, last)] = key;
        let changes = others.iter().map(|other| (other.handle.key, -bonus / 2)).chain([(key, bonus)]);
        for (key, change) in changes {
            let history = &mut self.history[index(is_own, key)];
            *history += change - *history * change.abs() / MOST_HISTORY;
        }
    }
}

/// Brings the most promising candidate to the front. Most searches end within a few moves, so only later are all sorted.
#[inline]
pub(super) fn bring_forward(left: &mut [Candidate], taken: usize) {
    const PICKED_SINGLY: usize = 4;
    if taken < PICKED_SINGLY {
        let best = (0..left.len()).max_by_key(|&at| left[at].promise).unwrap_or(0);
        left.swap(0, best);
    } else if taken == PICKED_SINGLY {
        left.sort_unstable_by_key(|candidate| -candidate.promise);
    }
}
