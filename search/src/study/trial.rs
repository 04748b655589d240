//! Picks the search for a game, by short matches between them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ludc_runtime::{Fault, Move};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Allowance;
use crate::explorer::{Explorer, Status};
use crate::{Budget, Knowledge, Method, Player, Root};

/// The games that a match is planned to have.
const GAMES: f32 = 16.0;
/// With fewer playouts than this for each move, a trial says nothing of a search that depends on them.
const LEAST_PLAYOUTS: u64 = 10;

/// `plies` is the length of a typical game.
pub(super) fn best_method(
    knowledge: &Arc<Knowledge>,
    plies: f32,
    random: &mut Xoshiro256PlusPlus,
    allowance: &mut Allowance,
) -> Method {
    let profile = &knowledge.profile;
    let is_duel = profile.nature.is_certain() && profile.side_count() == 2;
    // Playouts gain more from a longer time than alpha-beta does, except in a puzzle. With dice, a short match
    // is mostly luck.
    let (favourite, challenger, score_needed) = match (is_duel, profile.sides.len()) {
        (true, 1) => (Method::AlphaBeta, Method::Grave, 0.58),
        (true, _) => (Method::AlphaBeta, Method::Grave, 0.42),
        // Self-play sees the secrets, so an evaluation may rely on them, and has to win by far.
        _ if profile.nature.has_secrets => (Method::BestFirst, Method::Plain, 0.25),
        (false, _) => (Method::BestFirst, Method::Plain, 0.58),
    };
    let work = (allowance.left as f32 / (GAMES * plies.max(4.0))) as u64;
    if work < LEAST_PLAYOUTS * profile.playout_cost() {
        return favourite;
    }
    let mut trial = Match::new(knowledge, [challenger, favourite], work, (3.0 * plies) as usize + 20, random);
    if trial.score(allowance) > score_needed { challenger } else { favourite }
}

/// One player on one side, against another on all the rest.
struct Match {
    referee: Explorer,
    players: [Player; 2],
    /// For each move.
    work: u64,
    /// A game of this length is a draw.
    longest: usize,
}

impl Match {
    fn new(
        knowledge: &Arc<Knowledge>,
        methods: [Method; 2],
        work: u64,
        longest: usize,
        random: &mut Xoshiro256PlusPlus,
    ) -> Self {
        let players = methods.map(|method| Player::informed(knowledge, method, 1, random.random()));
        Self { referee: Explorer::new(knowledge, random), players, work, longest }
    }

    /// The first player's score, where a half is an even match. Each opening is played from every side.
    fn score(&mut self, allowance: &mut Allowance) -> f32 {
        const MOST_OPENINGS: usize = 100;
        let sides = self.referee.sides;
        let (mut total, mut openings) = (0.0, 0.0);
        for _ in 0..MOST_OPENINGS {
            let seed = self.referee.bench.random.random();
            let shares = (0..sides).map(|side| self.game(side, seed, allowance).ok().flatten());
            if let Some(won) = shares.sum::<Option<f32>>() {
                (total, openings) = (total + won, openings + 1.0);
            }
            if !allowance.spend(0) {
                break;
            }
        }
        // Equal players win one game of each opening. One drawn opening is added, so that a few say little.
        (total + 1.0) / (openings + 1.0) / 2.0
    }

    /// The first player's share, unless the allowance runs out.
    fn game(&mut self, first_side: usize, seed: u64, allowance: &mut Allowance) -> Result<Option<f32>, Fault> {
        const RANDOM_PLIES: usize = 4;
        static NEVER: AtomicBool = AtomicBool::new(false);
        let (mut random, mut legal) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::<Move>::new());
        let Self { referee, players, .. } = self;
        referee.bench.machine.seed(seed);
        referee.bench.machine.start()?;
        for ply in 0..self.longest {
            let (mover, side) = match referee.status()? {
                Status::Over(ending) => return Ok(Some(ending.share(first_side, referee.sides))),
                Status::Open(mover, side) => (mover, side),
            };
            referee.bench.machine.legal_moves(&mut legal)?;
            let mut chosen = random.random_range(0..legal.len());
            if ply >= RANDOM_PLIES && legal.len() > 1 {
                let root = Root { position: &referee.bench.machine.position(), mover, legal: &legal, ply, whim: 0.0 };
                let choice = players[usize::from(side != first_side)].choose(&root, Budget::Work(self.work), &NEVER)?;
                referee.spend(choice.work as usize + 2_000);
                chosen = choice.best;
            }
            referee.play(legal[chosen])?;
            if !allowance.take(referee) {
                return Ok(None);
            }
        }
        Ok(Some(1.0 / referee.sides as f32))
    }
}
