//! Rewrites a game so that Ludii loads it: expanded, and with each of ludc's extensions replaced by its equivalent.

use ludc_grammar::written::{Written, written};
use ludc_grammar::{Code, Selection};

use crate::checking::expanded;
use crate::fix::Edit;
use crate::{Error, Lowered, Problem, Source};

/// It is an error if the game uses an extension that has no equivalent.
pub fn portable(source: &Source, selection: &Selection) -> Result<String, Error> {
    let players = Lowered::new(source.clone(), selection)?.rules.program.players;
    let text = expanded(source, selection)?;
    let (top, mut edits) = (written(&text), Vec::new());
    for form in &top {
        form.visit(&mut |form| {
            edits.extend(equivalent(form, &text, players).map(|new| Edit::new(form.range.clone(), new)))
        });
    }
    let rewritten = edits.iter().rev().fold(text.clone(), |text, edit| edit.applied_to(&text));
    let has_extension = |text: &str, selection: &Selection| {
        let found = ludc_compiler::lint::review(text, selection, true).diagnostics;
        Vec::from_iter(found.into_iter().filter(|found| found.code == Code::Extension))
    };
    let left = has_extension(&rewritten, &source.with_subgames(&Selection::default()));
    if left.is_empty() {
        return Ok(ludc_grammar::format(&rewritten).unwrap_or(rewritten));
    }
    // The author knows only the places in their own text.
    let mut original = has_extension(&source.text, &source.with_subgames(selection));
    original.retain(|found| left.iter().any(|other| other.message == found.message));
    let original = if original.is_empty() { left } else { original };
    let refusals = original.into_iter().map(|found| {
        let error = ludc_grammar::Diagnostic { severity: ludc_grammar::Severity::Error, ..found };
        error.help("Ludii's language has nothing that it can be rewritten as")
    });
    Err(Error::Game(Problem::all(refusals.collect(), &std::sync::Arc::new(source.clone()))))
}

fn equivalent(form: &Written, text: &str, players: usize) -> Option<String> {
    match form.head()? {
        "goban" => Some(String::new()),
        "byCascade" => cascade_as_scores(form.items().nth(1)?, text, players),
        _ => None,
    }
}

/// One list beats another if, of the numbers that they hold different counts of, it has more of the largest. So each
/// player scores the rivals whom they beat.
///
/// Ludii can loop only over sites, so it tries each number up to the size of the board. Only the sizes of groups are
/// known to stay within that.
fn cascade_as_scores(list: &Written, text: &str, players: usize) -> Option<String> {
    let is_of_groups = list.head() == Some("sizes") && !text[list.range.clone()].contains("(from");
    let lists: Vec<String> = (1..=players).map(|player| of_player(list, text, player)).collect();
    let largest_surplus = |own: &str, other: &str| {
        let has_more = format!("(> (count Value (+ 1 (from)) in:{own}) (count Value (+ 1 (from)) in:{other}))");
        format!("(max (results from:(sites Board) to:0 (if {has_more} (+ 1 (from)) 0)))")
    };
    let score = |(player, own): (usize, &String)| {
        let rivals = (1..).zip(&lists).filter(|&(rival, _)| rival != player);
        let beats = |(_, other): (usize, &String)| {
            format!("(if (> {} {}) 1 0)", largest_surplus(own, other), largest_surplus(other, own))
        };
        format!("(score P{player} (+ {{0 {}}}))", Vec::from_iter(rivals.map(beats)).join(" "))
    };
    is_of_groups.then(|| format!("(byScore {{{}}})", Vec::from_iter((1..).zip(&lists).map(score)).join(" ")))
}

/// The list's text, with one player in place of `Player` and `(player)`.
fn of_player(list: &Written, text: &str, player: usize) -> String {
    let mut own = text[list.range.clone()].to_owned();
    let mut places = Vec::new();
    list.visit(&mut |part| match part.head() {
        Some("player") if part.items().count() == 1 => places.push((part.range.clone(), player.to_string())),
        None if part.text == "Player" => places.push((part.range.clone(), format!("P{player}"))),
        _ => {}
    });
    for (range, new) in places.into_iter().rev() {
        own.replace_range(range.start - list.range.start..range.end - list.range.start, &new);
    }
    own
}
