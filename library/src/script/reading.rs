//! Reads a script's text.

use ludc_compiler::check::COMPARISONS;
use ludc_compiler::inquiry::Use;
use ludc_grammar::nearest;

use super::{Case, Property, Step};
use crate::{Refusal, Source};

const HEADER: &str = "ludc test 1";
const MOST_GAMES: usize = 1_000_000;
const COMMANDS: [&str; 26] = [
    "test", "option", "ruleset", "seed", "|", "put", "set", "do", "turn", "dice", "play", "legal", "illegal", "moves",
    "mover", "winner", "draw", "scores", "at", "sees", "assert", "always", "never", "finally", "keep", "games",
];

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
    let (command, rest) = line.strip_prefix('|').map_or_else(|| first_word(line), |row| ("|", row));
    if command == "test" {
        cases.push(Case { name: rest, ..Case::default() });
        return Ok(());
    }
    if !COMMANDS.contains(&command) {
        let help = nearest(command, COMMANDS)
            .map_or(format!("they are {}", COMMANDS.join(", ")), |guess| format!("did you mean `{guess}`?"));
        return Err(format!("`{command}` is not a command: {help}"));
    }
    let case = cases.last_mut().ok_or("a line `test NAME` must come first")?;
    if read_property(case, number, command, rest)? {
        return Ok(());
    }
    // Quotes hold a move that has a space in it, such as "vote End".
    let parts = rest.split('"').enumerate();
    let words: Vec<&str> = parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect();
    if ["option", "ruleset", "seed", "|", "put", "set", "do", "turn"].contains(&command) && !case.steps.is_empty() {
        return Err(format!("`{command}` must come at the start of its test"));
    }
    if case.setup.read(number, command, rest, &words)? {
        return Ok(());
    }
    if !case.properties.is_empty() {
        return Err(format!(
            "`{command}` must come before `always`, `never` and `finally`, whose games go on from there"
        ));
    }
    let step = match (command, &words[..]) {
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
        ("at", [site, pieces @ ..]) if !pieces.is_empty() => Step::At(None, site, pieces.to_vec()),
        ("sees", [player, site, pieces @ ..]) if !pieces.is_empty() => {
            Step::At(Some(numbers(&[player])?[0]), site, pieces.to_vec())
        }
        ("assert", [_, ..]) => {
            let test = add(case, number, Use::Read, rest);
            Step::Assert(
                test,
                compared(rest).into_iter().map(|part| (part, add(case, number, Use::Read, part))).collect(),
            )
        }
        _ => return Err(format!("`{command}` has too many or too few words after it")),
    };
    case.steps.push((number, step));
    Ok(())
}

/// False if the line is not about random games.
fn read_property(case: &mut Case, number: usize, command: &str, rest: &str) -> Result<bool, String> {
    let property = match (command, rest) {
        ("always" | "never" | "finally" | "keep", "") => {
            return Err(format!("`{command}` needs an expression after it"));
        }
        ("never", "draw") => Property::NeverDraw,
        ("always", _) => Property::Always(add(case, number, Use::Watch, rest)),
        ("never", _) => Property::Always(add(case, number, Use::Watch, &format!("(not {rest})"))),
        ("finally", _) => Property::Finally(add(case, number, Use::Watch, rest)),
        ("keep", _) => {
            let (name, value) = first_word(rest);
            add(case, number, Use::Keep(name.trim_matches('"').to_owned()), value);
            return Ok(true);
        }
        ("games", _) => {
            let games = rest.parse().ok().filter(|games| (1..=MOST_GAMES).contains(games));
            case.games = Some(games.ok_or(format!("`games` takes a number from 1 to {MOST_GAMES}"))?);
            return Ok(true);
        }
        _ => return Ok(false),
    };
    case.properties.push((number, property));
    Ok(true)
}

/// Gives the expression's index.
fn add(case: &mut Case, line: usize, used: Use, expression: &str) -> usize {
    case.expressions.push((line, used, expression.to_owned()));
    case.expressions.len() - 1
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

/// A player may be written `1` or `P1`.
pub(super) fn numbers<T: std::str::FromStr>(words: &[&str]) -> Result<Vec<T>, String> {
    words
        .iter()
        .map(|word| word.trim_start_matches('P').parse().map_err(|_| format!("`{word}` is not a number")))
        .collect()
}

/// The forms that a test compares, if it is a comparison.
fn compared(test: &str) -> Vec<&str> {
    let top = ludc_grammar::written::written(test);
    let [form] = &top[..] else { return Vec::new() };
    let head = test[form.range.clone()].trim_start_matches('(').split_whitespace().next();
    let is_comparison = head.is_some_and(|head| COMPARISONS.contains(&head));
    form.items().filter(|item| is_comparison && item.head().is_some()).map(|item| &test[item.range.clone()]).collect()
}
