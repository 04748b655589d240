//! How a game feels to strong players. The manual defines each measure.

use std::collections::BTreeMap;

use ludc_runtime::scrambled;
use serde::Serialize;

use super::Played;
use super::clock::Stint;
use super::statistics::{Sample, Unit};
use super::story::{Sides, Story};
use crate::agent::Entrant;
use crate::{Appraisal, Budget, Error, Game};

/// A move whose worth is within so much of the best is as good.
const AS_GOOD: f64 = 0.05;
/// So many positions of a game are appraised, and of at most so many games.
const POSITIONS_OF_A_GAME: u64 = 3;
const MOST_APPRAISED: usize = 600;

#[derive(Clone, Debug, Serialize)]
pub struct Feel {
    /// How many games were played at the strong levels.
    pub games: usize,
    pub length: Sample,
    pub lead_changes: Sample,
    pub comebacks: Sample,
    pub decided_at: Sample,
    pub margin: Sample,
    pub real_choices: Sample,
    /// The commonest first.
    pub endings: Vec<Ending>,
}

/// One way in which games ended.
#[derive(Clone, Debug, Serialize)]
pub struct Ending {
    /// There is none if no rule of the game ended it.
    pub line: Option<usize>,
    pub text: String,
    pub share: Sample,
}

impl Feel {
    pub(super) fn of(game: &Game, games: &[&Played], margin: Sample, real_choices: Sample) -> Self {
        let sides = Sides::seen_in(game.players(), games);
        let stories: Vec<_> = games.iter().filter_map(|played| Story::of(played, &sides)).collect();
        let contests = || stories.iter().filter(|_| game.players() > 1);
        Self {
            games: games.len(),
            length: Sample::of(Unit::Number, games.iter().map(|played| played.moves.len() as f64)),
            lead_changes: Sample::of(Unit::Number, contests().map(|story| story.lead_changes() as f64)),
            comebacks: Sample::of(Unit::Outcome, contests().filter_map(Story::is_comeback).map(f64::from)),
            decided_at: Sample::of(Unit::Share, stories.iter().filter_map(Story::decided_at)),
            margin,
            real_choices,
            endings: endings(game, games),
        }
    }

    /// Each measure under its name in a report.
    pub fn measures(&self) -> [(&'static str, Sample); 6] {
        [
            ("moves in a game", self.length),
            ("changes of lead", self.lead_changes),
            ("comebacks", self.comebacks),
            ("decided after", self.decided_at),
            ("winning margin", self.margin),
            ("real choices", self.real_choices),
        ]
    }
}

fn endings(game: &Game, games: &[&Played]) -> Vec<Ending> {
    let lowered = &game.lowered;
    let ending_of = |played: &Played| {
        // Where players go out one by one, several rules have a part. The one that is written last stands for them.
        let origin = played.endings.iter().filter_map(|&rule| lowered.origin(rule)).next_back();
        match origin.map(|origin| lowered.map.in_game(origin)) {
            _ if played.reached_limit => (None, "the limit on a game's length".to_owned()),
            Some(span) => (Some(lowered.source.place(span).0), lowered.source.excerpt(span, 60)),
            None if lowered.rules.end_rules.is_empty() => (None, "the rules".to_owned()),
            None => (None, "passing, with no end rule".to_owned()),
        }
    };
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    games.iter().for_each(|played| *counts.entry(ending_of(played)).or_default() += 1);
    let share = |count: usize| Sample::of(Unit::Outcome, (0..games.len()).map(|index| f64::from(index < count)));
    let mut endings: Vec<_> =
        counts.into_iter().map(|((line, text), count)| Ending { line, text, share: share(count) }).collect();
    endings.sort_by(|a, b| b.share.mean().total_cmp(&a.share.mean()));
    endings
}

/// The share of a game's turns that offer a real choice, judged on a few positions of each game.
pub(super) fn real_choices(
    game: &Game,
    (player, level): (&Entrant, u64),
    games: &[&Played],
    stint: &Stint,
) -> Result<Sample, Error> {
    let mut shares = Sample::empty(Unit::Share);
    for played in games.iter().filter(|played| !played.opinions.is_empty()).take(MOST_APPRAISED) {
        let Some(mut judge) = player.player(game, Budget::Iterations(level), 1, played.seed) else { break };
        let ply_of = |nth: u64| scrambled(played.seed, nth) as usize % played.moves.len();
        let (plies, mut state): (Vec<usize>, _) =
            ((0..POSITIONS_OF_A_GAME).map(ply_of).collect(), game.start(played.seed)?);
        let mut real = 0;
        for (ply, &index) in played.moves.iter().enumerate().take_while(|(ply, _)| plies.iter().any(|due| due >= ply)) {
            if plies.contains(&ply) && state.legal_moves().len() > 2 {
                let appraisals = match judge.appraise_unless(&state, stint.is_late) {
                    Err(Error::Cancelled) => return Ok(shares),
                    appraisals => appraisals?,
                };
                real += usize::from(is_real_choice(&appraisals)) * plies.iter().filter(|&&due| due == ply).count();
            }
            state.play(state.legal_moves()[index as usize])?;
        }
        shares = shares.with(real as f64 / POSITIONS_OF_A_GAME as f64);
        if stint.is_over() {
            break;
        }
    }
    Ok(shares)
}

/// There must be several good moves, and also a way to go wrong.
fn is_real_choice(appraisals: &[Appraisal]) -> bool {
    let worths = || appraisals.iter().filter_map(|appraisal| appraisal.worth);
    let best = worths().fold(0.0, f64::max);
    worths().filter(|&worth| worth >= best - AS_GOOD).count() >= 2 && worths().any(|worth| worth < best - AS_GOOD)
}
