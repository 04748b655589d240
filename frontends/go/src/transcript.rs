//! A game of Go as a record or a controller tells it, and the way between that and a position of the rules.

use std::collections::BTreeMap;

use ludc_library::internals::{MoveInternals, StateInternals};
use ludc_library::record::{Compile, Resumed, Sitting, explain_missing_option};
use ludc_library::{Error, Game, State};

use crate::goban::{self, ACCEPT, BLACK, HANDICAP, KOMI, Point, WHITE};
use crate::setup::{self, SetUp};
use crate::verdict::Verdict;

#[derive(Clone)]
pub enum Step {
    Move(usize, Point),
    SetUp(SetUp),
}

#[derive(Clone, Default)]
pub struct Transcript {
    pub size: usize,
    pub komi: f64,
    pub steps: Vec<Step>,
    /// Black's points and White's, once the game has been counted. They include the other's dead stones.
    pub territory: Option<[Vec<usize>; 2]>,
    /// The players, the result and the rest of what a record says of its game.
    pub sitting: Sitting,
}

impl Transcript {
    pub fn of(state: &mut State, sitting: &Sitting) -> Result<Self, Error> {
        let (size, played_komi) = (goban::size(state.game()), setup::komi(state));
        // A record's komi may be finer than the half points that the game was played with.
        let komi = sitting.details.get("KM").and_then(|komi| komi.parse().ok());
        let komi = komi.filter(|&komi| setup::playable_komi(komi) == played_komi).unwrap_or(played_komi);
        let mut sitting = sitting.clone();
        if sitting.result.is_none() {
            sitting.result = sitting.resigned.map(|loser| if loser == BLACK { "W+R" } else { "B+R" }.to_owned());
        }
        if sitting.result.is_none() && state.mover().is_none() {
            sitting.result = Some(goban::result(goban::lead(state)? + played_komi - komi));
            // Whatever rules the game began under, it was counted by ours.
            sitting.details.remove("RU");
        }
        let is_counted = state.mover().is_none() || goban::is_marking(state);
        let territory = is_counted.then(|| territory(state)).transpose()?;
        Ok(Self { size, komi, steps: steps(state)?, territory, sitting })
    }

    /// Adds a step. Set-ups with no move between them are one.
    pub fn push(&mut self, step: Step) {
        push(&mut self.steps, step);
    }

    /// Keeps so many moves, and what was set up before the next.
    pub fn truncate(&mut self, moves: usize) {
        let mut places = self.steps.iter().enumerate().filter(|(_, step)| matches!(step, Step::Move(..)));
        if let Some((place, _)) = places.nth(moves) {
            self.steps.truncate(place);
            self.reopen();
        }
    }

    pub fn moves(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Move(..))).count()
    }

    /// Forgets how the game ended.
    pub fn reopen(&mut self) {
        (self.territory, self.sitting.result, self.sitting.resigned) = (None, None, None);
    }

    /// The position after the last step.
    pub fn replay(&self, compile: Compile) -> Result<State, Error> {
        let (game, steps) = self.variant(compile)?;
        let mut state = game.start(0)?;
        let (opening, steps) = match steps {
            [Step::SetUp(first), rest @ ..] => (Some(first), rest),
            _ => (None, steps),
        };
        let later_set_ups = steps.iter().filter(|step| matches!(step, Step::SetUp(_))).count();
        setup::open(&mut state, opening, self.komi, later_set_ups)?;
        let mut number = 0;
        for step in steps {
            match step {
                Step::SetUp(set_up) => setup::interrupt(&mut state, set_up)?,
                &Step::Move(colour, point) => {
                    number += 1;
                    goban::place(&mut state, colour, point).map_err(|_| {
                        let (side, at) = (goban::side(colour), goban::name(point, self.size));
                        Error::Move(format!("move {number}, {side} at {at}, is not legal"))
                    })?;
                }
            }
        }
        Ok(state)
    }

    /// The plainest variant of the rules that can play this game, and the steps that its options leave to be made.
    fn variant(&self, compile: Compile) -> Result<(Game, &[Step]), Error> {
        let compile = |handicap: usize, steps: &[Step]| {
            let komi = setup::playable_komi(self.komi);
            let listed_komi = komi.clamp(0.0, setup::GREATEST_LISTED_KOMI);
            let mut options = vec![
                format!("{}/{}", goban::SIZE, self.size),
                format!("{HANDICAP}/{handicap}"),
                format!("{KOMI}/{listed_komi}"),
            ];
            let needs_set_up = komi != listed_komi || steps.iter().any(|step| matches!(step, Step::SetUp(_)));
            options.extend(needs_set_up.then(|| setup::OPTION.to_owned()));
            compile(goban::selection(options))
                .map_err(|error| explain_missing_option(error, "these rules cannot play this game of Go"))
        };
        if let [Step::SetUp(first), rest @ ..] = &self.steps[..]
            && let Some(count) = first.handicap().filter(|&count| count <= setup::GREATEST_FIXED_HANDICAP)
        {
            let game = compile(count, rest)?;
            if first.stones == given_stones(&game)? {
                return Ok((game, rest));
            }
        }
        Ok((compile(0, &self.steps)?, &self.steps))
    }

    /// The game as it ended, with its dead stones marked.
    ///
    /// If the rules count what the record does, both players accept that. Any other result is left as the record's own.
    pub fn resume(&self, compile: Compile) -> Result<(Resumed, Sitting), Error> {
        let (mut state, mut sitting) = (self.replay(compile)?, self.sitting.clone());
        let (verdict, played_komi) = (sitting.result.as_deref().and_then(Verdict::of), setup::komi(&state));
        let warning =
            (played_komi != self.komi).then(|| format!("the komi of {} is played as {played_komi}", self.komi));
        if warning.is_some() {
            sitting.details.insert("KM".to_owned(), self.komi.to_string());
        }
        // Servers write these for a game that is still going on, or was broken off.
        let open_result = sitting.result.take_if(|result| ["?", "Void"].contains(&result.trim()));
        sitting.details.extend(open_result.map(|result| ("RE".to_owned(), result)));
        let recorded_lead = verdict.and_then(Verdict::lead);
        if self.territory.is_some() && (recorded_lead.is_some() || goban::is_marking(&state)) {
            goban::pass_to_the_count(&mut state)?;
            let dead = self.dead_stones(&mut state)?;
            goban::mark_dead(&mut state, &dead.unwrap_or_default())?;
        }
        sitting.resigned = verdict.and_then(Verdict::loser);
        if goban::is_marking(&state) && recorded_lead == Some(goban::lead(&mut state)?) {
            state.play_written([ACCEPT, ACCEPT])?;
            sitting.resigned = None;
        }
        Ok((Resumed { state, warning }, sitting))
    }

    /// Those of a position's stones that stand in the other side's territory, if the game has been counted.
    pub fn dead_stones(&self, state: &mut State) -> Result<Option<Vec<usize>>, Error> {
        let Some([blacks, whites]) = &self.territory else { return Ok(None) };
        let is_dead = |stone: &goban::Stone| if stone.colour == BLACK { whites } else { blacks }.contains(&stone.site);
        Ok(Some(goban::stones(state)?.into_iter().filter(is_dead).map(|stone| stone.site).collect()))
    }
}

fn push(steps: &mut Vec<Step>, step: Step) {
    match (steps.last_mut(), step) {
        (Some(Step::SetUp(last)), Step::SetUp(more)) => {
            last.stones.extend(more.stones);
            last.mover = more.mover;
        }
        (_, step) => steps.push(step),
    }
}

/// The stones of the first position.
fn given_stones(game: &Game) -> Result<BTreeMap<usize, Option<usize>>, Error> {
    Ok(goban::stones(&mut game.start(0)?)?.iter().map(|stone| (stone.site, Some(stone.colour))).collect())
}

fn steps(state: &State) -> Result<Vec<Step>, Error> {
    let given = given_stones(state.game())?;
    let mut steps = Vec::from_iter((!given.is_empty()).then_some(Step::SetUp(SetUp { stones: given, mover: WHITE })));
    let mut under_way: Option<SetUp> = None;
    for (colour, played) in state.history() {
        let written = state.describe(played);
        match &mut under_way {
            None if written == setup::BEGIN => under_way = Some(SetUp { stones: BTreeMap::new(), mover: colour }),
            None => steps.extend(goban::point_of(played).map(|point| Step::Move(colour, point))),
            Some(set_up) => {
                if let Some(site) = goban::site_of(played) {
                    set_up
                        .stones
                        .insert(site, played.piece().map(|piece| goban::colour_of(state.game(), piece as usize)));
                } else if let Some(mover) = setup::mover_after(&written) {
                    set_up.mover = mover;
                    under_way.take().into_iter().for_each(|set_up| push(&mut steps, Step::SetUp(set_up)));
                }
            }
        }
    }
    under_way.into_iter().for_each(|set_up| push(&mut steps, Step::SetUp(set_up)));
    Ok(steps)
}

fn territory(state: &mut State) -> Result<[Vec<usize>; 2], Error> {
    let (marks, stones) = (state.view()?.marks, goban::stones(state)?);
    Ok([BLACK, WHITE].map(|colour| {
        let empty = marks.iter().filter(|&&(_, owner)| owner as usize == colour).map(|&(site, _)| site);
        let dead = stones.iter().filter(|stone| stone.is_dead && stone.colour != colour).map(|stone| stone.site);
        empty.chain(dead).collect()
    }))
}
