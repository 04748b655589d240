//! A game in progress.

mod dice;
mod draws;
mod fate;
mod history;
mod internals;
mod ply;

use std::fmt;
use std::sync::Arc;

pub use dice::{ShownDie, dice_on_table, throw_behind};
pub(crate) use draws::{Dealer, lists_by_chance, seed_listing};
pub use draws::{Dealt, most_outcomes, play_with_outcomes, start_with_outcomes};
pub use fate::Fate;
pub use history::Luck;
use history::{History, Step};
pub use internals::{MoveInternals, Speller, StateInternals};
use ludc_ir::{Fault, Label};
use ludc_runtime::{Machine, Position};
pub(crate) use ply::Ply;

use crate::notation::{Notation, could_mean, piece_name, unpacked};
use crate::{Error, Game};

/// A move that is legal in one position. [`State::describe`] writes it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) raw: ludc_runtime::Move,
    /// Read when the move is listed, because it depends on the position.
    pub(crate) label: Label,
}

impl Move {
    /// Whether it is the pass of a player who has no move.
    pub(crate) fn is_forced_pass(self) -> bool {
        self.raw == ludc_runtime::Move::FORCED_PASS
    }

    /// The site of the board that it goes to, if any.
    pub(crate) fn destination(self, rules: &ludc_compiler::Rules) -> Option<usize> {
        let (board, (kind, site)) = (&rules.equipment.board, unpacked(self.sites()?[1])?);
        (kind == board.default_type() && site < board.sites(kind).len()).then_some(site)
    }
}

/// One piece, or a pile of like pieces, on the board or in a hand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// Where it stands, written as in moves.
    pub site: String,
    /// Its name with its owner's number, such as `Pawn1`.
    pub name: String,
    /// The player who owns it, unless it is neutral or shared.
    pub owner: Option<usize>,
    /// How many there are.
    pub count: usize,
}

/// A position of a game, and the positions that led to it.
pub struct State {
    pub(crate) game: Game,
    pub(crate) machine: Machine,
    pub(crate) seed: u64,
    forced_dice: Option<Arc<[u32]>>,
    /// For the set-up, and then for each move as far as they go.
    pub(crate) fates: Arc<Vec<Fate>>,
    now: Arc<Ply>,
    history: History,
}

/// The copy has the same seed, so it will roll the same dice.
impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self {
            fates: self.fates.clone(),
            now: self.now.clone(),
            history: self.history.clone(),
            ..Self::new(&self.game, self.seed)
        };
        copy.machine.load(&self.now.position);
        copy
    }
}

impl State {
    /// It has no position until [`restart`](StateInternals::restart).
    pub(crate) fn new(game: &Game, seed: u64) -> Self {
        game.prepare_for_play();
        Self {
            game: game.clone(),
            machine: Machine::new(&game.executable),
            seed,
            forced_dice: None,
            fates: Arc::default(),
            now: Arc::default(),
            history: History::default(),
        }
    }

    /// Of the move with this number, or of the set-up for 0.
    fn luck(&self, number: usize) -> Luck {
        let fate = self.fates.get(number).filter(|fate| fate.suits(&self.game));
        Luck {
            seed: fate.and_then(|fate| fate.seed).map_or(self.seed, u64::from),
            dice: self.forced_dice.clone().or_else(|| fate?.dice.as_deref().map(Arc::from)),
            outcomes: None,
        }
    }

    /// Gets the machine ready for the chance in the move with this number.
    fn draw_luck(&mut self, number: usize) -> Luck {
        let luck = self.luck(number);
        self.machine.seed_move(luck.seed, number);
        if !self.fates.is_empty() {
            self.machine.force_dice(luck.dice.as_deref());
        }
        luck
    }

    fn advance(&mut self, played: Move, next: Arc<Ply>, luck: Luck) {
        self.history.push(&self.game, std::mem::replace(&mut self.now, next), played, luck);
    }

    fn arrive(&mut self) -> Result<Arc<Ply>, Fault> {
        Ply::reached(&self.game, &mut self.machine)
    }

    /// The moves that the mover may make. There are none only when the game is over: a player who is stuck must pass.
    pub fn legal_moves(&self) -> &[Move] {
        &self.now.legal
    }

    /// The player to move, unless the game is over.
    pub fn mover(&self) -> Option<usize> {
        self.now.mover
    }

    /// Each player's rank once the game is over. The winner's is 1, and a draw between two is `[1.5, 1.5]`.
    pub fn ranks(&self) -> Option<&[f64]> {
        self.now.mover.is_none().then_some(&self.now.ranks)
    }

    /// Plays one of the legal moves.
    ///
    /// # Errors
    /// If it is not one of them, or the rules fail. The position is then as it was.
    pub fn play(&mut self, chosen: Move) -> Result<(), Error> {
        self.check_legal(chosen)?;
        let luck = self.draw_luck(self.history.steps().len() + 1);
        let next = self.machine.apply(chosen.raw).and_then(|()| self.arrive()).map_err(|fault| self.recover(fault))?;
        self.advance(chosen, next, luck);
        Ok(())
    }

    fn check_legal(&self, chosen: Move) -> Result<(), Error> {
        match self.now.legal.contains(&chosen) {
            true => Ok(()),
            false => Err(Error::Move(format!("{} is not legal in this position", self.describe(chosen)))),
        }
    }

    /// Plays a move on a machine whose ports are fresh, and lets `read` look at them before anything else runs.
    pub(crate) fn play_logged<T>(&mut self, chosen: Move, read: impl FnOnce(&Machine) -> T) -> Result<T, Error> {
        self.machine.clear_ports();
        let luck = self.draw_luck(self.history.steps().len() + 1);
        self.machine.apply(chosen.raw).map_err(|fault| self.recover(fault))?;
        let log = read(&self.machine);
        let next = self.arrive().map_err(|fault| self.recover(fault))?;
        self.advance(chosen, next, luck);
        Ok(log)
    }

    /// What `look` finds after a move, which is then taken back. There is nothing if the rules fail on that move.
    pub(crate) fn trying<T>(
        &mut self,
        tried: Move,
        look: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        if self.play(tried).is_err() {
            return Ok(None);
        }
        let found = look(self);
        self.undo();
        found.map(Some)
    }

    /// Takes back the last move. False if there is none.
    pub fn undo(&mut self) -> bool {
        if self.history.steps().is_empty() {
            return false;
        }
        let Self { game, machine, .. } = self;
        // These moves were played before with the same luck, so they cannot fail now.
        let replay = |from: &Ply, moves: usize, step: &Step| {
            if let Some(outcomes) = &step.luck.outcomes {
                let Ok(Dealt::Done(reached)) = draws::deal(game, Some((&from.position, step.chosen)), outcomes) else {
                    return None;
                };
                machine.load(&reached);
                seed_listing(machine, outcomes);
                return Ply::reached(game, machine).ok();
            }
            machine.load(&from.position);
            machine.seed_move(step.luck.seed, moves + 1);
            machine.force_dice(step.luck.dice.as_deref());
            machine.apply(step.chosen.raw).and_then(|()| Ply::reached(game, machine)).ok()
        };
        let undone = self.history.pop(game, replay).map(|before| self.now = before);
        self.machine.force_dice(self.forced_dice.as_deref());
        self.machine.load(&self.now.position);
        undone.is_some()
    }

    /// A move as people write it: `A1-B2`, `C3`, `C3=Disc1`, `pass`.
    pub fn describe(&self, chosen: Move) -> String {
        self.write(chosen, Notation::Coordinates)
    }

    /// The moves so far, each written so that [`find_move`](Self::find_move) finds it again.
    pub fn moves_played(&self) -> Vec<String> {
        self.history.spellings(&self.game)
    }

    /// How many moves have been played.
    pub(crate) fn plies(&self) -> usize {
        self.history.steps().len()
    }

    pub(crate) fn subgame(&self) -> Option<usize> {
        self.now.subgame
    }

    pub(crate) fn ply(&self) -> Arc<Ply> {
        self.now.clone()
    }

    pub(crate) fn position(&self) -> &Position {
        &self.now.position
    }

    /// The legal move that is written `text`, with coordinates or the sites' numbers, in any case.
    ///
    /// `C3` will do for `C3=Disc1` if nothing else can be played there. Of several moves that are written the same,
    /// this is the first, and `C3#2` is the second.
    ///
    /// # Errors
    /// If no legal move fits, or several that are written differently do.
    pub fn find_move(&self, text: &str) -> Result<Move, Error> {
        let numbered = text.rsplit_once('#').and_then(|(text, nth)| Some((text, nth.parse::<usize>().ok()?)));
        let (typed, nth) = numbered.unwrap_or((text, 1));
        let found = self.fitting_moves(typed);
        let mut readings: Vec<String> = found.iter().map(|&found| self.describe(found)).collect();
        readings.sort();
        readings.dedup();
        if readings.len() > 1 {
            return Err(Error::Move(format!("`{text}` could be {}", readings.join(" or "))));
        }
        found.get(nth.wrapping_sub(1)).copied().ok_or_else(|| Error::Move(format!("`{text}` is not a legal move")))
    }

    pub(crate) fn fitting_moves(&self, typed: &str) -> Vec<Move> {
        let fitting = |fits: &dyn Fn(&str) -> bool| -> Vec<Move> {
            let with =
                |notation| self.now.legal.iter().copied().filter(move |&legal| fits(&self.write(legal, notation)));
            let found: Vec<Move> = with(Notation::Coordinates).collect();
            if found.is_empty() { with(Notation::Numbers).collect() } else { found }
        };
        let tests: [fn(&str, &str) -> bool; 3] = [str::eq, str::eq_ignore_ascii_case, could_mean];
        let mut tried = tests.iter().map(|fits| fitting(&|written| fits(typed.trim(), written)));
        let mut found = tried.find(|found| !found.is_empty()).unwrap_or_default();
        // The order in which moves are listed may change with the passes, but this one does not.
        found.sort_by_key(|found| found.raw);
        found
    }

    pub(crate) fn has_site(&self, name: &str) -> bool {
        Notation::Coordinates.find_site(&self.rules().equipment, name).is_some()
    }

    /// Each player's score. All are zero in a game that keeps none.
    ///
    /// # Errors
    /// If the rules fail.
    pub fn scores(&mut self) -> Result<Vec<i32>, Error> {
        Ok(self.view()?.scores)
    }

    /// The pieces on the board and in the hands. Those of one site are listed from the bottom up.
    ///
    /// # Errors
    /// If the rules fail.
    pub fn pieces(&mut self) -> Result<Vec<Piece>, Error> {
        let view = self.view()?;
        let equipment = &self.rules().equipment;
        let mut pieces = Vec::new();
        for (kind, site, levels) in view.sites {
            pieces.extend(levels.iter().map(|level| {
                Piece {
                    site: Notation::Coordinates.site(equipment, kind, site as i64),
                    name: piece_name(equipment, level.piece).to_owned(),
                    owner: equipment
                        .pieces
                        .get(level.piece)
                        .map(|piece| piece.owner)
                        .filter(|owner| (1..=equipment.players).contains(owner)),
                    count: level.count.max(0) as usize,
                }
            }));
        }
        Ok(pieces)
    }

    /// The facts that hold in a position of a rulesheet, in order. A game of ludemes has none.
    ///
    /// # Errors
    /// If the rules fail.
    pub fn facts(&mut self) -> Result<Vec<String>, Error> {
        let mut facts: Vec<_> =
            self.view()?.facts.into_iter().map(|fact| self.rules().facts[fact].text.clone()).collect();
        facts.sort();
        Ok(facts)
    }

    pub(crate) fn gauge(&mut self, name: &str) -> Result<Option<i32>, Error> {
        let rules = self.game.lowered.rules.of_subgame(self.now.subgame);
        rules.gauge(&mut self.machine, name).map_err(|fault| self.recover(fault))
    }

    fn recover(&mut self, fault: Fault) -> Error {
        self.machine.load(&self.now.position);
        self.game.lowered.fault(fault)
    }
}

impl fmt::Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("State").field("game", &self.game).field("plies", &self.plies()).finish_non_exhaustive()
    }
}
