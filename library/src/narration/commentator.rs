//! Follows a game on a copy of the rules that has a [`Commentary`], and reads that out.

use ludc_compiler::commentary::{Commentary, Subject};
use ludc_passes::Level;

use super::names::{capitalised, noun, several, spaced};
use crate::internals::{MoveInternals, StateInternals};
use crate::notation::{packed, unpacked};
use crate::{Error, Game, Lowered, Settings, Source, State};

/// The copy runs unoptimised, which for a larger game would hold up every move.
const MOST_NODES: usize = 400_000;

/// A game's commentary, and the copy of its rules that answers it.
pub(crate) struct Script {
    pub commentary: Commentary,
    /// There is none if there is nothing to ask.
    copy: Option<Game>,
}

impl Script {
    /// It is made when it is first needed. A match has none.
    pub fn of(game: &Game) -> Option<&Self> {
        game.script.get_or_init(|| Self::write(game)).as_ref()
    }

    fn write(game: &Game) -> Option<Self> {
        let rules = &game.lowered.rules;
        if !rules.subgames.is_empty() || rules.program.size() > MOST_NODES {
            return None;
        }
        let source = Source::clone(&game.lowered.source);
        let (lowered, commentary) = Lowered::watched(source, &game.selection, Commentary::default()).ok()?;
        let settings = Settings { level: Level::None, ..Settings::default() };
        let copy = (!commentary.subjects.is_empty()).then(|| Game::from_lowered(lowered, &settings).ok());
        Some(Self { commentary, copy: copy.flatten() })
    }
}

/// A number that is worth showing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// Whose it is, unless it is the game's.
    pub player: Option<usize>,
    pub name: String,
    pub value: String,
}

/// What there is to say of a position.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub figures: Vec<Figure>,
    /// The site of the mover's piece that is in check, [packed](crate::notation::packed).
    pub check: Option<i64>,
    /// The notes of the last move that the viewers may read, each with the player whom it is about.
    pub notes: Vec<(Option<usize>, String)>,
}

/// It keeps its place, so that following a game by one move costs one move.
#[derive(Default)]
pub struct Commentator {
    copy: Option<State>,
    followed: Vec<String>,
}

impl Commentator {
    /// Does now the compiling that the first remark would wait for.
    pub fn prepare(game: &Game) {
        Script::of(game);
    }

    /// There are none if the copy cannot follow. `viewers` is as in a [`Sight`](crate::svg::Sight).
    pub fn remarks(&mut self, state: &mut State, viewers: u32) -> Remarks {
        let game = state.game.clone();
        let Some(Script { commentary, copy: Some(copy) }) = Script::of(&game) else { return Remarks::default() };
        let remarks = self.follow(copy, state).and_then(|copy| read(copy, &commentary.subjects, viewers));
        remarks.unwrap_or_else(|_| {
            *self = Self::default();
            Remarks::default()
        })
    }

    fn follow(&mut self, game: &Game, state: &mut State) -> Result<&mut State, Error> {
        let is_of_game = |copy: &State| std::sync::Arc::ptr_eq(&copy.game.lowered, &game.lowered);
        let copy = match self
            .copy
            .take()
            .filter(|copy| is_of_game(copy) && copy.seed == state.seed && copy.fates == state.fates)
        {
            Some(copy) => self.copy.insert(copy),
            None => {
                self.followed.clear();
                self.copy.insert(state.start_again_in(game)?)
            }
        };
        let moves = state.moves_played();
        let shared = self.followed.iter().zip(&moves).take_while(|(followed, played)| followed == played).count();
        self.followed[shared..].iter().for_each(|_| _ = copy.undo());
        copy.play_written(&moves[shared..])?;
        self.followed = moves;
        // To say nothing is better than to speak of another position.
        if copy.view()? != state.view()? {
            return Err(Error::Move("the copy has gone its own way".to_owned()));
        }
        Ok(copy)
    }
}

fn read(copy: &mut State, subjects: &[Subject], viewers: u32) -> Result<Remarks, Error> {
    const LONGEST_LIST: usize = 200;
    let (lowered, is_over) = (copy.game.lowered.clone(), copy.mover().is_none());
    let last = copy.history().last();
    let (last_mover, board) = (last.map(|(mover, _)| mover), &lowered.rules.equipment.board);
    let left = last.and_then(|(_, played)| unpacked(played.sites()?[0]));
    let was_from_hand = left.is_some_and(|(kind, site)| site >= board.sites(kind).len());
    let mut remarks = Remarks::default();
    for (index, subject) in subjects.iter().enumerate() {
        let mut item =
            |item| lowered.rules.reading(&mut copy.machine, index, item).map_err(|fault| lowered.fault(fault));
        let value = item(0)?;
        let mut show = |player, name: &str, value| {
            remarks.figures.push(Figure { player, name: capitalised(&spaced(name)), value });
        };
        match subject {
            Subject::Count { name } if value != -1 => show(None, name, value.to_string()),
            Subject::Tally { player, name } => show(Some(*player), name, value.to_string()),
            Subject::List { player, name } if value > 0 => {
                let mut list = (1..=LONGEST_LIST.min(value as usize)).map(item).collect::<Result<Vec<_>, _>>()?;
                list.sort_unstable_by(|a, b| b.cmp(a));
                show(Some(*player), name, Vec::from_iter(list.iter().map(i32::to_string)).join(", "));
            }
            Subject::Check if value >= 0 && !is_over => {
                remarks.check = Some(packed(lowered.rules.equipment.board.default_type(), value as usize));
            }
            Subject::Note { text, about, to } if value != 0 && to.is_none_or(|to| viewers & !(1 << to) == 0) => {
                remarks.notes.push((*about, text.clone()));
            }
            Subject::Glimpse
                if was_from_hand
                    && let Some(piece) = lowered.rules.equipment.pieces.get(value as usize).filter(|_| value > 0) =>
            {
                remarks.notes.push((last_mover, format!("played {}.", several(1, &noun(&piece.base_name)))));
            }
            _ => {}
        }
    }
    Ok(remarks)
}
