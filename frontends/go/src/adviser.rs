//! Judges a position by play-outs, in which the game's own rules keep the players from filling their eyes.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ludc_library::internals::{GameInternals, MoveInternals, PlayerInternals, StateInternals};
use ludc_library::parts::Instant;
use ludc_library::{
    Appraisal, Budget, Error, Game, Move, Player, Settings, State, Strategy, fastest_backend, playouts,
};

use crate::goban::{self, ACCEPT, BLACK, Point, WHITE, move_to, point_of, record, size, stones, stones_of};
use crate::setup;

const PLAY_OUT: &str = "propose a play-out";
const HURRY: &str = "propose to hurry";
const PLAY_OUTS: usize = 200;
/// A point is settled if one colour holds it at the end of fewer play-outs than this.
const FEW: usize = PLAY_OUTS / 8;
/// A stone on a settled point is played only if that wins so much more often than one that closes a border.
const CLEARLY_BETTER: f64 = 0.05;
/// The share of the budget for making sure of that.
const FOR_SECOND_LOOK: f64 = 0.12;
/// With less chance than this, and the count against it too, the player gives up.
const HOPELESS: f64 = 0.03;

/// For each point, how many play-outs end with a stone of each colour on it.
type Holdings = Vec<[usize; 3]>;

pub struct Advice {
    pub point: Point,
    pub is_hopeless: bool,
}

pub struct Adviser {
    game: Game,
    player: Player,
    budget: Budget,
    seed: u64,
}

impl Adviser {
    pub fn new(game: &Game, strategy: Strategy, budget: Budget, seed: u64) -> Result<Self, Error> {
        let mut settings =
            Settings { selection: game.selection().clone(), backend: fastest_backend(), ..Settings::default() };
        settings.selection.options.push(format!("{}/On", goban::PLAY_OUTS));
        let game = Game::from_source((*game.lowered().source).clone(), &settings)?;
        // Self-play would mostly be of marking dead groups, so it cannot tell what suits the play-outs.
        let strategy = if strategy == Strategy::Auto { Strategy::Grave } else { strategy };
        let mut player = Player::new(&game, strategy, budget, seed);
        if let (Strategy::Grave, Ok(cues)) = (strategy, cues(&game)) {
            player.prepare(&AtomicBool::new(false))?;
            player.cue_playouts(&cues);
        }
        Ok(Self { player, game, budget, seed })
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// The same position, at the start of a play-out.
    fn rehearse(&self, state: &State) -> Result<State, Error> {
        let mut rehearsal = self.game.start(self.seed)?;
        for (_, played) in state.history() {
            // A proposal's label holds the number of its text, which may differ between the two variants.
            let is_alike = |legal: &Move| played.sites().is_some() && legal.label() == played.label();
            let alike = rehearsal.legal_moves().iter().copied().find(is_alike);
            rehearsal.play(alike.map_or_else(|| rehearsal.find_move(&state.describe(played)), Ok)?)?;
        }
        rehearsal.play(rehearsal.find_move(PLAY_OUT)?)?;
        Ok(rehearsal)
    }

    fn holdings(&self, rehearsal: &State, cancelled: &AtomicBool) -> Result<Holdings, Error> {
        let mut holdings = vec![[0; 3]; size(&self.game).pow(2)];
        let mut hurried = rehearsal.clone();
        rehearsal.find_move(HURRY).map_or(Ok(()), |hurry| hurried.play(hurry))?;
        for view in playouts::endings(&hurried, self.seed, cancelled).take(PLAY_OUTS) {
            for stone in stones_of(&self.game, &view?) {
                holdings.get_mut(stone.site).into_iter().for_each(|point| point[stone.colour.min(WHITE)] += 1);
            }
        }
        Ok(holdings)
    }

    /// The stones that most play-outs take.
    pub fn dead(&self, state: &mut State, cancelled: &AtomicBool) -> Result<Vec<usize>, Error> {
        let holdings = self.holdings(&self.rehearse(state)?, cancelled)?;
        dead_stones(state, &holdings)
    }

    /// While dead groups are being marked, it accepts them as they stand. It does the same with a set-up.
    pub fn choose(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Move, Error> {
        let end_of_set_up = setup::end(state.mover().unwrap_or(BLACK));
        state.find_move(ACCEPT).or_else(|_| state.find_move(end_of_set_up)).or_else(|_| {
            let point = self.advise(state, cancelled)?.point;
            move_to(state, point).ok_or_else(|| Error::Move("the game is over".to_owned()))
        })
    }

    /// A stone on a settled point only costs a point of territory. So it passes once its borders are closed and nothing
    /// is in doubt, and also to end a game that it has won.
    pub fn advise(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Advice, Error> {
        let (began, rehearsal) = (Instant::now(), self.rehearse(state)?);
        let holdings = self.holdings(&rehearsal, cancelled)?;
        let count = Count::of(state, &holdings)?;
        let is_in_doubt = |site: usize| holdings.get(site).is_some_and(|held| held[BLACK].min(held[WHITE]) >= FEW);
        let is_useful = |played: Move| {
            point_of(played).flatten().is_some_and(|site| is_in_doubt(site) || !count.territory.contains(&site))
        };
        let follows_pass = matches!(record(state).last(), Some((_, None)));
        let is_won = follows_pass && count.lead > 0.0 && !count.stones.iter().any(|&site| is_in_doubt(site));
        if is_won || !rehearsal.legal_moves().iter().any(|&legal| is_useful(legal)) {
            return Ok(Advice { point: None, is_hopeless: false });
        }

        let appraisals = self.appraise(&rehearsal, began.elapsed(), 1.0 - FOR_SECOND_LOOK, cancelled)?;
        let (best, chances) = (appraisals[0].played, appraisals[0].worth.unwrap_or(0.5));
        let chosen = match appraisals.iter().map(|appraisal| appraisal.played).find(|&played| is_useful(played)) {
            Some(useful)
                if useful != best && self.chances_after(&rehearsal, useful, cancelled)? + CLEARLY_BETTER >= chances =>
            {
                useful
            }
            _ => best,
        };
        Ok(Advice { point: point_of(chosen).flatten(), is_hopeless: chances < HOPELESS && count.lead < 0.0 })
    }

    /// Searches with a share of the budget, of which some time has gone already.
    fn appraise(
        &mut self,
        state: &State,
        gone: Duration,
        share: f64,
        cancelled: &AtomicBool,
    ) -> Result<Vec<Appraisal>, Error> {
        self.player.set_budget(match self.budget {
            Budget::Time(time) => Budget::Time(time.saturating_sub(gone).max(time / 2).mul_f64(share)),
            Budget::Iterations(count) => Budget::Iterations((count as f64 * share).ceil() as u64),
            other => other,
        });
        self.player.appraise_unless(state, cancelled)
    }

    /// The first search may hardly have looked at a move, so it gets one of its own.
    fn chances_after(&mut self, rehearsal: &State, played: Move, cancelled: &AtomicBool) -> Result<f64, Error> {
        let mut after = rehearsal.clone();
        after.play(played)?;
        let replies = self.appraise(&after, Duration::ZERO, FOR_SECOND_LOOK, cancelled)?;
        Ok(1.0 - replies[0].worth.unwrap_or(0.5))
    }
}

/// Black's and White's proposals to hurry, if the rules have them.
fn cues(game: &Game) -> Result<Vec<Move>, Error> {
    let mut state = game.start(0)?;
    state.play(state.find_move(PLAY_OUT)?)?;
    let first = state.find_move(HURRY)?;
    state.play(state.legal_moves()[0])?;
    let second = state.find_move(HURRY)?;
    Ok(if state.mover() == Some(WHITE) { vec![first, second] } else { vec![second, first] })
}

fn dead_stones(state: &mut State, holdings: &Holdings) -> Result<Vec<usize>, Error> {
    let is_lost = |stone: &goban::Stone| {
        holdings.get(stone.site).is_some_and(|held| 2 * held[stone.colour.min(WHITE)] < PLAY_OUTS)
    };
    Ok(stones(state)?.into_iter().filter(is_lost).map(|stone| stone.site).collect())
}

/// How the rules would count a position if both players passed now.
struct Count {
    /// That of the mover, in points.
    lead: f64,
    /// The empty points that are either player's.
    territory: Vec<usize>,
    stones: Vec<usize>,
}

impl Count {
    fn of(state: &State, holdings: &Holdings) -> Result<Self, Error> {
        let (mut ended, sign) = (state.clone(), if state.mover() == Some(BLACK) { 1.0 } else { -1.0 });
        goban::pass_to_the_count(&mut ended)?;
        let dead = dead_stones(&mut ended, holdings)?;
        goban::mark_dead(&mut ended, &dead)?;
        Ok(Self {
            lead: sign * goban::lead(&mut ended)?,
            territory: ended.view()?.marks.into_iter().map(|(site, _)| site).collect(),
            stones: stones(&mut ended)?.into_iter().map(|stone| stone.site).collect(),
        })
    }
}
