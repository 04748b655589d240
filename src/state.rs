//! A game in progress.

use std::fmt;
use std::sync::Arc;

use ludc_compiler::Rules;
use ludc_compiler::observe::View;
use ludc_ir::{Fault, Label, MoveKind};
use ludc_runtime::{Machine, Position};

use crate::history::{History, Luck, Step};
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
    /// Where it comes from and goes to, packed, if it is a move on sites.
    pub(crate) fn sites(self) -> Option<[i64; 2]> {
        matches!(self.label.move_kind(), MoveKind::Sites | MoveKind::Piece | MoveKind::Rotation)
            .then_some([self.label.from, self.label.to])
    }

    /// The piece that it adds or promotes to.
    #[cfg(feature = "cli")]
    pub(crate) fn piece(self) -> Option<i64> {
        (self.label.move_kind() == MoveKind::Piece).then_some(self.label.what)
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

/// A position with all that was worked out on reaching it. Listing moves again could roll the dice again.
#[derive(Default)]
pub(crate) struct Ply {
    position: Position,
    legal: Vec<Move>,
    pub mover: Option<usize>,
    ranks: Vec<f64>,
    /// In a match, which of its games is under way.
    subgame: Option<usize>,
}

impl Ply {
    /// Works out the position that `machine` has just reached.
    fn reached(game: &Game, machine: &mut Machine) -> Result<Arc<Self>, Fault> {
        let mut moves = Vec::new();
        machine.legal_moves(&mut moves)?;
        let legal =
            moves.into_iter().map(|raw| Ok(Move { raw, label: machine.label(raw)? })).collect::<Result<_, Fault>>()?;
        let mover = machine.mover()?;
        let players = (1..=game.players()).filter(|_| mover.is_none());
        let ranks =
            players.map(|player| Ok(machine.doubled_rank(player)? as f64 / 2.0)).collect::<Result<_, Fault>>()?;
        let subgame = game.lowered.rules.subgame(machine)?;
        Ok(Arc::new(Self { position: machine.position(), legal, mover, ranks, subgame }))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.position.bytes() + self.legal.capacity() * size_of::<Move>()
    }

    /// A legal move in words that mean just that one: `C3#2` is the second of those that are written `C3`.
    pub fn spell(&self, game: &Game, chosen: Move) -> String {
        let rules = game.lowered.rules.of_subgame(self.subgame);
        let write = |of: Move| Notation::Coordinates.of_move(rules, of.label);
        let sites = rules.equipment.board.sites(rules.equipment.board.default_type());
        let goal_of = |of: Move| of.destination(rules).map(|site| sites.label(site));
        let (written, goal) = (write(chosen), goal_of(chosen));
        // Writing a move is slow, and most are told apart by where they go.
        let may_be_alike = |other: Move| goal.zip(goal_of(other)).is_none_or(|(goal, other)| goal == other);
        let is_earlier_twin =
            |&&other: &&Move| other.raw < chosen.raw && may_be_alike(other) && write(other) == written;
        match self.legal.iter().filter(is_earlier_twin).count() {
            0 => written,
            earlier => format!("{written}#{}", earlier + 1),
        }
    }
}

/// A position of a game, and the positions that led to it.
pub struct State {
    pub(crate) game: Game,
    pub(crate) machine: Machine,
    pub(crate) seed: u64,
    forced_dice: Option<Arc<[u32]>>,
    now: Arc<Ply>,
    history: History,
}

/// The copy has the same seed, so it will roll the same dice.
impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy =
            Self { now: self.now.clone(), history: self.history.clone(), ..Self::new(&self.game, self.seed) };
        copy.machine.load(&self.now.position);
        copy
    }
}

impl State {
    /// It has no position until [`restart`](Self::restart).
    pub(crate) fn new(game: &Game, seed: u64) -> Self {
        game.prepare_for_play();
        Self {
            game: game.clone(),
            machine: Machine::new(&game.executable),
            seed,
            forced_dice: None,
            now: Arc::default(),
            history: History::default(),
        }
    }

    pub(crate) fn restart(&mut self) -> Result<(), Error> {
        (self.now, self.history) = (Arc::default(), History::default());
        self.machine.seed_move(self.seed, 0);
        self.now = self.machine.start().and_then(|()| self.arrive()).map_err(|fault| self.game.lowered.fault(fault))?;
        Ok(())
    }

    /// Fixes the index of the face that each die shows, until the next call.
    pub(crate) fn force_dice(&mut self, faces: Option<&[u32]>) {
        self.forced_dice = faces.map(Arc::from);
        self.machine.force_dice(faces);
    }

    fn advance(&mut self, played: Move, next: Arc<Ply>) {
        let luck = Luck { seed: self.seed, dice: self.forced_dice.clone() };
        self.history.push(&self.game, std::mem::replace(&mut self.now, next), played, luck);
    }

    fn arrive(&mut self) -> Result<Arc<Ply>, Fault> {
        Ply::reached(&self.game, &mut self.machine)
    }

    /// The rules that name the sites and pieces of this position.
    pub(crate) fn rules(&self) -> &Rules {
        self.game.lowered.rules.of_subgame(self.now.subgame)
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
        if !self.now.legal.contains(&chosen) {
            return Err(Error::Move(format!("{} is not legal in this position", self.describe(chosen))));
        }
        self.machine.seed_move(self.seed, self.history.steps().len() + 1);
        let next = self.machine.apply(chosen.raw).and_then(|()| self.arrive()).map_err(|fault| self.recover(fault))?;
        self.advance(chosen, next);
        Ok(())
    }

    /// Plays a move on a machine whose ports are fresh, and lets `read` look at them before anything else runs.
    #[cfg(feature = "cli")]
    pub(crate) fn play_logged<T>(&mut self, chosen: Move, read: impl FnOnce(&Machine) -> T) -> Result<T, Error> {
        self.machine.clear_ports();
        self.machine.seed_move(self.seed, self.history.steps().len() + 1);
        self.machine.apply(chosen.raw).map_err(|fault| self.recover(fault))?;
        let log = read(&self.machine);
        let next = self.arrive().map_err(|fault| self.recover(fault))?;
        self.advance(chosen, next);
        Ok(log)
    }

    /// Takes back the last move. False if there is none.
    pub fn undo(&mut self) -> bool {
        if self.history.steps().is_empty() {
            return false;
        }
        let Self { game, machine, .. } = self;
        // These moves were played before with the same luck, so they cannot fail now.
        let replay = |from: &Ply, moves: usize, step: &Step| {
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

    /// A legal move in words that [`find_move`](Self::find_move) takes to mean just that one.
    #[cfg(feature = "cli")]
    pub(crate) fn spell(&self, chosen: Move) -> String {
        self.now.spell(&self.game, chosen)
    }

    /// The same for later, when this state has moved on.
    #[cfg(feature = "cli")]
    pub(crate) fn speller(&self) -> impl Fn(Move) -> String + use<> {
        let (game, ply) = (self.game.clone(), self.now.clone());
        move |chosen| ply.spell(&game, chosen)
    }

    /// The moves so far, each written so that [`find_move`](Self::find_move) finds it again.
    pub fn moves_played(&self) -> Vec<String> {
        self.history.spellings(&self.game)
    }

    /// The moves so far, each with its mover.
    #[cfg(feature = "cli")]
    pub(crate) fn history(&self) -> impl Iterator<Item = (usize, Move)> {
        self.history.steps().iter().filter_map(|step| Some((step.mover?, step.chosen)))
    }

    #[cfg(feature = "serve")]
    pub(crate) fn last_move(&self) -> Option<Move> {
        Some(self.history.steps().last()?.chosen)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn subgame(&self) -> Option<usize> {
        self.now.subgame
    }

    pub(crate) fn position(&self) -> &Position {
        &self.now.position
    }

    /// The seat that whoever now plays as this player started in.
    pub(crate) fn seat_of(&mut self, player: usize) -> Result<usize, Error> {
        self.machine.agent(player).map_err(|fault| self.recover(fault))
    }

    pub(crate) fn write(&self, chosen: Move, notation: Notation) -> String {
        notation.of_move(self.rules(), chosen.label)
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

    #[cfg(feature = "cli")]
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

    pub(crate) fn view(&mut self) -> Result<View, Error> {
        self.game
            .lowered
            .rules
            .of_subgame(self.now.subgame)
            .view(&mut self.machine)
            .map_err(|fault| self.recover(fault))
    }

    fn recover(&mut self, fault: Fault) -> Error {
        self.machine.load(&self.now.position);
        self.game.lowered.fault(fault)
    }
}

impl fmt::Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("State")
            .field("game", &self.game)
            .field("plies", &self.history.steps().len())
            .finish_non_exhaustive()
    }
}
