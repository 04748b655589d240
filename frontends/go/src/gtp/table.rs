//! The board that a controller plays on, and the player who sits at it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ludc_library::examples::GO;
use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::parts::{Instant, Selection};
use ludc_library::{Budget, Error, Game, Refusal, Settings, Source, State, Strategy};

use super::Outcome;
use super::clock::Clock;
use crate::adviser::Adviser;
use crate::goban::{self, BLACK, HANDICAP, Point, SIZE};
use crate::setup::{self, SetUp};
use crate::transcript::{Step, Transcript};

/// So many variants stay compiled, because each `undo` plays the game again.
const KEPT_VARIANTS: usize = 4;
const SHORTEST_SEARCH: Duration = Duration::from_millis(5);

pub struct Table {
    /// As it was asked for, without the passes that let one colour move twice.
    pub(super) game: Transcript,
    pub(super) state: State,
    /// Black's and White's.
    pub(super) clocks: [Clock; 2],
    variants: RefCell<VecDeque<Game>>,
    adviser: Option<Adviser>,
    budget: Budget,
    seed: u64,
    may_resign: bool,
}

impl Table {
    pub fn new(budget: Budget, seed: u64, may_resign: bool) -> Result<Self, Error> {
        let mut state = Game::compile(GO.text)?.start(0)?;
        let game = Transcript::of(&mut state, &Default::default())?;
        let (clocks, variants) = Default::default();
        Ok(Self { game, state, clocks, variants, adviser: None, budget, seed, may_resign })
    }

    fn compile(&self, selection: Selection) -> Result<Game, Error> {
        let mut variants = self.variants.borrow_mut();
        if let Some(known) = variants.iter().find(|game| *game.selection() == selection) {
            return Ok(known.clone());
        }
        let game = Game::from_source(Source::new("game", GO.text), &Settings { selection, ..Settings::default() })?;
        variants.push_front(game.clone());
        variants.truncate(KEPT_VARIANTS);
        Ok(game)
    }

    /// Goes over to another game. If that cannot be played, nothing changes.
    pub(super) fn take_up(&mut self, game: Transcript) -> Outcome {
        let state = game.replay(&|selection| self.compile(selection))?;
        if state.game().selection() != self.state.game().selection() {
            self.adviser = None;
        }
        (self.game, self.state) = (game, state);
        Ok(())
    }

    pub(super) fn clear(&mut self, size: usize) -> Outcome {
        self.clocks.iter_mut().for_each(Clock::reset);
        self.take_up(Transcript { size, komi: self.game.komi, ..Transcript::default() })
    }

    pub(super) fn offers(&self, option: &str, item: usize) -> bool {
        let mut groups = self.state.game().lowered().options.iter();
        groups.any(|group| group.category == option && group.items.contains(&item.to_string()))
    }

    /// Where the rules put so many handicap stones.
    pub(super) fn star_points(&self, count: usize) -> Outcome<Vec<usize>> {
        let options = vec![format!("{SIZE}/{}", self.game.size), format!("{HANDICAP}/{count}")];
        let stones = goban::stones(&mut self.compile(goban::selection(options))?.start(0)?)?;
        Ok(stones.iter().map(|stone| stone.site).collect())
    }

    /// The star points, and then whichever point is furthest from the edge and the other stones. It stops short rather
    /// than put a stone on the edge or beside another, which GTP allows.
    pub(super) fn choose_handicap(&self, count: usize) -> Outcome<Vec<usize>> {
        let (size, mut sites) = (self.game.size, self.star_points(count.min(setup::GREATEST_FIXED_HANDICAP))?);
        while sites.len() < count {
            let room = |site: usize| {
                let (row, column) = (site / size, site % size);
                let to_edge = [row, column, size - 1 - row, size - 1 - column].map(|lines| (lines + 1).pow(2));
                let to_stone = |other: &usize| row.abs_diff(other / size).pow(2) + column.abs_diff(other % size).pow(2);
                sites.iter().map(to_stone).chain(to_edge).min().unwrap_or_default()
            };
            let Some(best) = (0..size * size).filter(|&site| room(site) > 1).max_by_key(|&site| room(site)) else {
                break;
            };
            sites.push(best);
        }
        Ok(sites)
    }

    pub(super) fn give_handicap(&mut self, sites: &[usize]) -> Outcome {
        let mut game = Transcript { steps: vec![Step::SetUp(SetUp::of_handicap(sites))], ..self.game.clone() };
        game.reopen();
        self.take_up(game)
    }

    pub(super) fn play(&mut self, colour: usize, point: Point) -> Outcome {
        goban::place(&mut self.state, colour, point).map_err(|_| Refusal::new("illegal move"))?;
        self.game.push(Step::Move(colour, point));
        self.game.reopen();
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Outcome {
        let mut game = self.game.clone();
        game.truncate(game.moves().checked_sub(1).ok_or_else(|| Refusal::new("cannot undo"))?);
        self.take_up(game)
    }

    /// The move that the player would make for either colour, unless it would resign.
    pub(super) fn choose(&mut self, colour: usize) -> Outcome<Option<Point>> {
        let (began, empty_points) = (Instant::now(), self.game.size.pow(2) - self.stones(|_| true)?.len());
        let (usual, allowance) = (self.budget, self.clocks[colour - 1].allowance(empty_points));
        let advice = self.trying(|table| {
            // A pass that is taken back leaves this colour to move.
            goban::place(&mut table.state, colour, None)?;
            table.state.undo();
            let (adviser, state) = table.advised()?;
            adviser.set_budget(match (usual, allowance) {
                (Budget::Time(time), Some(allowance)) => {
                    Budget::Time(time.min(allowance.saturating_sub(began.elapsed()).max(SHORTEST_SEARCH)))
                }
                _ => usual,
            });
            Ok(adviser.advise(state, &AtomicBool::new(false))?)
        })?;
        Ok(Some(advice.point).filter(|_| !(advice.is_hopeless && self.may_resign)))
    }

    /// Like [`choose`](Self::choose), and plays the move on that colour's clock.
    pub(super) fn generate(&mut self, colour: usize) -> Outcome<Option<Point>> {
        let began = Instant::now();
        let chosen = self.choose(colour)?;
        chosen.map_or(Ok(()), |point| self.play(colour, point))?;
        self.clocks[colour - 1].charge_move(began.elapsed());
        Ok(chosen)
    }

    pub(super) fn captures(&mut self, colour: usize) -> Outcome<f64> {
        self.trying(|table| {
            // While dead groups are marked the score is the whole count, and before that just the captures.
            if let Some(resume) = goban::proposal(&table.state, goban::PLAY_ON) {
                table.state.play(resume)?;
            }
            Ok(f64::from(table.state.scores()?[colour - 1]) / goban::POINT)
        })
    }

    pub(super) fn final_score(&mut self) -> Outcome<String> {
        let unplayed_komi = self.game.komi - setup::komi(&self.state);
        Ok(goban::result(self.finished(|table| Ok(goban::lead(&mut table.state)?))? - unplayed_komi))
    }

    pub(super) fn stones(&mut self, is_wanted: impl Fn(&goban::Stone) -> bool) -> Outcome<Vec<usize>> {
        Ok(goban::stones(&mut self.state)?.into_iter().filter(is_wanted).map(|stone| stone.site).collect())
    }

    pub(super) fn board(&mut self) -> Outcome<String> {
        let size = self.game.size;
        let mut marks = vec![" ."; size * size];
        goban::stones(&mut self.state)?
            .iter()
            .for_each(|stone| marks[stone.site] = if stone.colour == BLACK { " X" } else { " O" });
        let rows =
            marks.chunks(size).enumerate().rev().map(|(row, marks)| format!("\n{:2}{}", row + 1, marks.concat()));
        let letters = (0..size).map(|column| format!(" {}", &goban::name(Some(column), size)[..1]));
        Ok(rows.chain(["\n  ".to_owned()]).chain(letters).collect())
    }

    fn advised(&mut self) -> Outcome<(&mut Adviser, &mut State)> {
        let adviser = self
            .adviser
            .take()
            .map_or_else(|| Adviser::new(self.state.game(), Strategy::Grave, self.budget, self.seed), Ok)?;
        Ok((self.adviser.insert(adviser), &mut self.state))
    }

    /// Takes back whatever `look` plays.
    pub(super) fn trying<T>(&mut self, look: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let before = self.state.history().count();
        let seen = look(self);
        while self.state.history().count() > before && self.state.undo() {}
        seen
    }

    /// Looks at the game as if it ended now. The dead groups are those of its record, or else those that look dead.
    pub(super) fn finished<T>(&mut self, look: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.trying(|table| {
            goban::pass_to_the_count(&mut table.state)?;
            let dead = match table.game.dead_stones(&mut table.state)? {
                Some(recorded) => recorded,
                None => {
                    table.advised().and_then(|(adviser, state)| Ok(adviser.dead(state, &AtomicBool::new(false))?))?
                }
            };
            goban::mark_dead(&mut table.state, &dead)?;
            look(table)
        })
    }
}
