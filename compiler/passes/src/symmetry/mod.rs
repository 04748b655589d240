//! Proves that turning or mirroring the board leaves the rules as they are.
//!
//! A permutation of the sites is applied to every constant and table of the rules. If that gives the same rules again,
//! then play from a permuted position mirrors play from the original. `sorts` first finds which numbers are sites, and
//! refuses code that depends on how they are numbered, such as `site + 1`. `shapes` then compares the two programs.
//!
//! The proof is never wrong, but it misses many symmetries: all those of moves that have become shifts, for one. `shown`
//! finds more of them, for a learner.

mod images;
mod numbering;
mod shapes;
mod shown;
mod sorts;

use ludc_ir::{Program, Turn, Var};

use crate::play_rules::PlayRules;
use images::Permutation;
use shapes::{Interner, Shaper};
pub use shown::{Reader, Shown, ShownSymmetry, shown_symmetries};
use sorts::Sorted;

/// Larger rules are not looked at.
const MOST_NODES: usize = 50_000;

/// The symmetries of a game, and what they do to a position.
#[derive(Clone, Debug, Default)]
pub struct Symmetries {
    /// Each gives the image of every site of the program.
    pub permutations: Vec<Vec<usize>>,
    /// The variables of the position that they change: sets, arrays of sets, integers that are sites, and arrays by site.
    pub moving: Vec<Var>,
}

/// Those of the candidates that are proved to be symmetries. A candidate leaves the sites past its end where they are.
/// `turns` are those that `program` was assembled from.
pub fn symmetries(program: &Program, turns: &[Turn], candidates: Vec<Vec<usize>>) -> Symmetries {
    let rules = PlayRules::of(program, turns);
    let is_small = rules.bodies().map(|body| body.size()).sum::<usize>() <= MOST_NODES;
    let prove = || {
        let sorted = Sorted::of(&rules, None)?;
        let mut interner = Interner::default();
        let mut shape = |permutation: &Permutation| Shaper::new(&sorted, permutation, &mut interner).rules();
        let original = shape(&Permutation::new(Vec::new(), program.sites));
        let permutations = candidates.into_iter().map(|images| Permutation::new(images, program.sites));
        let proved = permutations.filter(|it| sorted.has_room_for(it, &program.vars) && shape(it) == original);
        Some(Symmetries { permutations: proved.map(Permutation::into_images).collect(), moving: sorted.moving() })
    };
    is_small.then(|| ludc_ir::with_stack_for_levels(rules.depth(), prove)).flatten().unwrap_or_default()
}
