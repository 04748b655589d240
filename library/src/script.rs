//! Test scripts: these moves, then this is legal, that is not, this player has won. `docs/testing.md` has the format.

use ludc_grammar::{Selection, nearest};

use crate::diagram::{offered, standing};
use crate::internals::{GameInternals, StateInternals};
use crate::{Error, Game, Refusal, Settings, Source, State};

const HEADER: &str = "ludc test 1";
const COMMANDS: [&str; 14] = [
    "test", "option", "ruleset", "seed", "dice", "play", "legal", "illegal", "moves", "mover", "winner", "draw",
    "scores", "at",
];

pub struct Case<'s> {
    pub name: &'s str,
    selection: Selection,
    seed: u64,
    /// Each with its line.
    steps: Vec<(usize, Step<'s>)>,
}

enum Step<'s> {
    Dice(Vec<u32>),
    Play(Vec<&'s str>),
    Legal(bool, Vec<&'s str>),
    MoveCount(usize),
    Mover(usize),
    /// None for a draw.
    Winners(Vec<usize>),
    Scores(Vec<i32>),
    At(&'s str, Vec<&'s str>),
}

pub fn read(script: &Source) -> Result<Vec<Case<'_>>, Refusal> {
    let uncommented = script.text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    let mut lines = (1..).zip(uncommented).filter(|(_, line)| !line.is_empty());
    let malformed = |number: usize, reason: String| Refusal::new(format!("{}:{number}: {reason}", script.name));
    if let Some((number, _)) = lines.next().filter(|(_, first)| *first != HEADER) {
        return Err(malformed(number, format!("a script starts with the line `{HEADER}`")));
    }
    let mut cases = Vec::new();
    for (number, line) in lines {
        read_line(&mut cases, number, line).map_err(|reason| malformed(number, reason))?;
    }
    Ok(cases)
}

fn read_line<'s>(cases: &mut Vec<Case<'s>>, number: usize, line: &'s str) -> Result<(), String> {
    let (command, rest) =
        line.split_once(char::is_whitespace).map_or((line, ""), |(command, rest)| (command, rest.trim()));
    if command == "test" {
        cases.push(Case { name: rest, selection: Selection::default(), seed: 0, steps: Vec::new() });
        return Ok(());
    }
    if !COMMANDS.contains(&command) {
        let help = nearest(command, COMMANDS)
            .map_or(format!("they are {}", COMMANDS.join(", ")), |guess| format!("did you mean `{guess}`?"));
        return Err(format!("`{command}` is not a command: {help}"));
    }
    let case = cases.last_mut().ok_or("a line `test NAME` must come first")?;
    // Quotes hold a move that has a space in it, such as "vote End".
    let parts = rest.split('"').enumerate();
    let words: Vec<&str> = parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect();
    let step = match (command, &words[..]) {
        ("option" | "ruleset" | "seed", _) if !case.steps.is_empty() => {
            return Err(format!("`{command}` must come at the start of its test"));
        }
        ("option", [_, ..]) => {
            case.selection.options.push(rest.trim_matches('"').to_owned());
            return Ok(());
        }
        ("ruleset", [_, ..]) => {
            case.selection.ruleset = Some(rest.trim_matches('"').to_owned());
            return Ok(());
        }
        ("seed", [_]) => return numbers(&words).map(|seed| case.seed = seed[0]),
        ("dice", _) => Step::Dice(numbers(&words)?),
        ("play", [_, ..]) => Step::Play(words),
        ("legal" | "illegal", [_, ..]) => Step::Legal(command == "legal", words),
        ("moves", [_]) => Step::MoveCount(numbers(&words)?[0]),
        ("mover", [_]) => Step::Mover(numbers(&words)?[0]),
        ("winner", [_, ..]) | ("draw", []) => Step::Winners(numbers(&words)?),
        ("scores", [_, ..]) => Step::Scores(numbers(&words)?),
        ("at", [site, pieces @ ..]) if !pieces.is_empty() => Step::At(site, pieces.to_vec()),
        _ => return Err(format!("`{command}` has too many or too few words after it")),
    };
    case.steps.push((number, step));
    Ok(())
}

/// A player may be written `1` or `P1`.
fn numbers<T: std::str::FromStr>(words: &[&str]) -> Result<Vec<T>, String> {
    words
        .iter()
        .map(|word| word.trim_start_matches('P').parse().map_err(|_| format!("`{word}` is not a number")))
        .collect()
}

impl Case<'_> {
    /// The line of the first step that does not hold, and why. `doubts` gets the steps that could never fail.
    pub fn run(
        &self,
        source: &Source,
        outer: &Selection,
        doubts: &mut Vec<(usize, String)>,
    ) -> Result<Option<(usize, String)>, Error> {
        let selection = Selection {
            options: [&outer.options[..], &self.selection.options].concat(),
            ruleset: self.selection.ruleset.clone().or(outer.ruleset.clone()),
            ..Selection::default()
        };
        let game = Game::from_source(source.clone(), &Settings { selection, ..Settings::default() })?;
        for (line, step) in &self.steps {
            if let Step::Dice(faces) = step
                && let Err(reason) = game.lowered.rules.check_faces(faces)
            {
                return Ok(Some((*line, reason)));
            }
        }
        let faces = if let Some((_, Step::Dice(faces))) = self.steps.first() { Some(&faces[..]) } else { None };
        let mut state = game.start_with_faces(self.seed, faces)?;
        for (line, step) in &self.steps {
            if let Step::Legal(false, moves) = step {
                let nonsense = moves.iter().filter(|text| !could_be_a_move(&state, text));
                doubts.extend(
                    nonsense
                        .map(|text| (*line, format!("`{text}` names no site of this game, so it can never be legal"))),
                );
            }
            if let Some(reason) = step.run(&mut state)? {
                return Ok(Some((*line, reason)));
            }
        }
        Ok(None)
    }
}

impl Step<'_> {
    /// Why the step does not hold, if it does not.
    fn run(&self, state: &mut State) -> Result<Option<String>, Error> {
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
            Self::At(site, _) if !state.has_site(site) => Some(format!("there is no site `{site}`")),
            Self::At(site, wanted) => {
                let here = state.pieces()?.into_iter().filter(|piece| piece.site.eq_ignore_ascii_case(site));
                let found: Vec<String> = here
                    .map(|piece| if piece.count > 1 { format!("{}*{}", piece.name, piece.count) } else { piece.name })
                    .collect();
                let found = if found.is_empty() { "empty".to_owned() } else { found.join(" ") };
                unless(found == wanted.join(" "), format!("at {site}, expected {} but found {found}", wanted.join(" ")))
            }
        })
    }
}

/// Whether some position of the game might have a move that is written so. A rulesheet's moves may be any word.
fn could_be_a_move(state: &State, text: &str) -> bool {
    const WORDS: [&str; 7] = ["pass", "swap", "other", "vote", "propose", "bet", "next"];
    let is_site =
        |name: &str| state.has_site(name) || name.trim_start_matches(['c', 'v', 'e']).parse::<usize>().is_ok();
    let sites = text.split(['=', '@', '#']).next().unwrap_or_default();
    let is_word = WORDS.iter().any(|word| sites.to_lowercase().split(' ').next() == Some(word));
    is_word || !state.game.lowered.rules.facts.is_empty() || sites.split('-').all(is_site)
}
