//! The lines of a test that play a move, or say something of the position.

use ludc_compiler::inquiry::Kind;

use crate::diagram::{offered, picture, standing};
use crate::internals::StateInternals;
use crate::notation::Notation;
use crate::secrets::{Seen, alone, visible};
use crate::workbench::Bench;
use crate::{Error, State};

pub(super) enum Step<'s> {
    Dice(Vec<u32>),
    Play(Vec<&'s str>),
    Legal(bool, Vec<&'s str>),
    MoveCount(usize),
    Mover(usize),
    /// None for a draw.
    Winners(Vec<usize>),
    Scores(Vec<i32>),
    /// As one player sees it, or with nothing hidden.
    At(Option<usize>, &'s str, Vec<&'s str>),
    /// The index of a test among the expressions, and the text and the index of each thing that it compares.
    Assert(usize, Vec<(&'s str, usize)>),
}

impl Step<'_> {
    /// Why the step does not hold, if it does not.
    pub fn run(&self, state: &mut State, bench: Option<&Bench>) -> Result<Option<String>, Error> {
        let unless = |holds: bool, reason: String| (!holds).then_some(reason);
        Ok(match self {
            Self::Dice(faces) => {
                state.force_dice(Some(faces));
                None
            }
            Self::Play(moves) => {
                for text in moves {
                    match state.find_move(text) {
                        Ok(chosen) => state.play(chosen)?,
                        Err(refusal) => return Ok(Some(format!("{refusal}\n{}", offered(state)))),
                    }
                }
                None
            }
            Self::Legal(wanted, moves) => {
                let wrong = moves.iter().find(|text| state.fitting_moves(text).is_empty() == *wanted);
                wrong.map(|text| format!("`{text}` is {}legal\n{}", if *wanted { "not " } else { "" }, offered(state)))
            }
            Self::MoveCount(count) => unless(
                state.legal_moves().len() == *count,
                format!("{} moves are legal, not {count}\n{}", state.legal_moves().len(), offered(state)),
            ),
            Self::Mover(player) => unless(
                state.mover() == Some(*player),
                format!("expected P{player} to move, but found: {}", standing(state)),
            ),
            Self::Winners(wanted) => {
                let wins = |(player, rank): (usize, &f64)| (*rank == 1.0) == wanted.contains(&player);
                let holds = state.ranks().is_some_and(|ranks| {
                    (1..).zip(ranks).all(wins) && wanted.iter().all(|player| (1..=ranks.len()).contains(player))
                });
                unless(holds, format!("expected another result, but found: {}", standing(state)))
            }
            Self::Scores(wanted) => {
                let scores = state.scores()?;
                unless(scores == *wanted, format!("the scores are {scores:?}, not {wanted:?}"))
            }
            Self::At(_, site, _) if !state.has_site(site) => Some(format!("there is no site `{site}`")),
            Self::At(Some(viewer), ..) if !(1..=state.game.players()).contains(viewer) => {
                Some(format!("there is no P{viewer}"))
            }
            Self::At(viewer, site, wanted) => {
                let (found, wanted) = (pieces_at(state, site, *viewer)?, wanted.join(" "));
                unless(found == wanted, format!("at {site}, expected {wanted} but found {found}"))
            }
            Self::Assert(expression, operands) => {
                let bench = bench.expect("a test with an expression has a bench");
                match bench.kind(*expression) {
                    Kind::Test if bench.read(state, *expression, 0)? != 0 => None,
                    Kind::Test => {
                        let mut reason = "that does not hold".to_owned();
                        for (text, operand) in operands {
                            let value = bench.shown(state, *operand)?;
                            reason += &format!("; {text} is {}", value.lines().next().unwrap_or_default());
                        }
                        Some(format!("{reason}\n{}", picture(state, None)?))
                    }
                    _ => Some("`assert` takes a test, such as `(= 3 (count Moves))`".to_owned()),
                }
            }
        })
    }
}

/// From the bottom up. A piece that the viewer cannot make out is `?`.
fn pieces_at(state: &mut State, site: &str, viewer: Option<usize>) -> Result<String, Error> {
    let (view, equipment) = (state.view()?, &state.rules().equipment);
    let is_here =
        |kind, index: usize| Notation::Coordinates.site(equipment, kind, index as i64).eq_ignore_ascii_case(site);
    let here = view.sites.iter().filter(|held| is_here(held.0, held.1));
    let written = |level: Seen| match level.seeming_count() {
        1 => level.name(equipment).to_owned(),
        count => format!("{}*{count}", level.name(equipment)),
    };
    let found: Vec<String> = here.flat_map(|held| visible(equipment, &held.2, alone(viewer))).map(written).collect();
    Ok(if found.is_empty() { "empty".to_owned() } else { found.join(" ") })
}

/// Whether some position of the game might have a move that is written so. A rulesheet's moves may be any word.
pub(super) fn could_be_a_move(state: &State, text: &str) -> bool {
    const WORDS: [&str; 7] = ["pass", "swap", "other", "vote", "propose", "bet", "next"];
    let is_site =
        |name: &str| state.has_site(name) || name.trim_start_matches(['c', 'v', 'e']).parse::<usize>().is_ok();
    let sites = text.split(['=', '@', '#']).next().unwrap_or_default();
    let is_word = WORDS.iter().any(|word| sites.to_lowercase().split(' ').next() == Some(word));
    is_word || !state.game.lowered.rules.facts.is_empty() || sites.split('-').all(is_site)
}
