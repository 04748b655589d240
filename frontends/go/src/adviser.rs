//! Judges a position by play-outs, in which the game's own rules keep the players from filling their eyes.

use std::sync::atomic::AtomicBool;

use ludc_library::internals::{GameInternals, MoveInternals, StateInternals};
use ludc_library::{Budget, Error, Game, Move, Player, Settings, State, Strategy, fastest_backend, playouts};

use crate::goban::{ACCEPT, BLACK, Point, WHITE, move_to, point_of, record, size, stones, stones_of};

const PLAY_OUT: &str = "propose a play-out";
const PLAY_OUTS: usize = 200;
/// A point is settled if one colour holds it at the end of fewer play-outs than this.
const FEW: usize = PLAY_OUTS / 10;

pub struct Adviser {
    game: Game,
    player: Player,
    seed: u64,
}

impl Adviser {
    pub fn new(game: &Game, strategy: Strategy, budget: Budget, seed: u64) -> Result<Self, Error> {
        let mut settings =
            Settings { selection: game.selection().clone(), backend: fastest_backend(), ..Settings::default() };
        settings.selection.options.push("Play-outs/On".to_owned());
        let game = Game::from_source((*game.lowered().source).clone(), &settings)?;
        Ok(Self { player: Player::new(&game, strategy, budget, seed), game, seed })
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.player.set_budget(budget);
    }

    /// The same position, at the start of a play-out.
    fn rehearse(&self, state: &State) -> Result<State, Error> {
        let mut rehearsal = self.game.start(self.seed)?;
        for (_, played) in state.history() {
            let alike = rehearsal.legal_moves().iter().copied().find(|legal| legal.label() == played.label());
            rehearsal.play(alike.map_or_else(|| rehearsal.find_move(&state.describe(played)), Ok)?)?;
        }
        rehearsal.play(rehearsal.find_move(PLAY_OUT)?)?;
        Ok(rehearsal)
    }

    /// For each point, how many play-outs end with a stone of each colour on it.
    fn holdings(&self, rehearsal: &State, cancelled: &AtomicBool) -> Result<Vec<[usize; 3]>, Error> {
        let mut holdings = vec![[0; 3]; size(&self.game).pow(2)];
        for view in playouts::endings(rehearsal, self.seed, cancelled).take(PLAY_OUTS) {
            for stone in stones_of(&self.game, &view?) {
                holdings.get_mut(stone.site).into_iter().for_each(|point| point[stone.colour.min(WHITE)] += 1);
            }
        }
        Ok(holdings)
    }

    /// The stones that most play-outs take.
    pub fn dead(&self, state: &mut State, cancelled: &AtomicBool) -> Result<Vec<usize>, Error> {
        let holdings = self.holdings(&self.rehearse(state)?, cancelled)?;
        let is_lost = |site, colour: usize| {
            holdings.get(site).is_some_and(|point: &[usize; 3]| 2 * point[colour.min(WHITE)] < PLAY_OUTS)
        };
        Ok(stones(state)?
            .into_iter()
            .filter(|stone| is_lost(stone.site, stone.colour))
            .map(|stone| stone.site)
            .collect())
    }

    /// While dead groups are being marked, it accepts them as they stand.
    pub fn choose(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Move, Error> {
        state.find_move(ACCEPT).or_else(|_| {
            move_to(state, self.point(state, cancelled)?).ok_or_else(|| Error::Move("the game is over".to_owned()))
        })
    }

    /// A stone on a settled point only costs a point of territory, so it passes when no other is left, and when that
    /// is the best that it can find after a pass.
    fn point(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Point, Error> {
        let rehearsal = self.rehearse(state)?;
        let holdings = self.holdings(&rehearsal, cancelled)?;
        let is_open = |point: Point| {
            point.and_then(|site| holdings.get(site)).is_some_and(|held| held[BLACK].min(held[WHITE]) >= FEW)
        };
        if !rehearsal.legal_moves().iter().any(|&legal| is_open(point_of(legal).flatten())) {
            return Ok(None);
        }
        let best = point_of(self.player.choose_unless(&rehearsal, cancelled)?).flatten();
        let follows_pass = matches!(record(state).last(), Some((_, None)));
        Ok(best.filter(|_| !follows_pass || is_open(best)))
    }
}
