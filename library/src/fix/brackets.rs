//! Brackets that do not pair up. Every way to add, remove or change one bracket is a rival.
//!
//! Indentation is what the diagnostic goes by, but it does not count here: many games are indented loosely.

use std::ops::Range;

use ludc_grammar::lexer::{Lexeme, lex};

use super::trial::Trials;
use super::{Edit, Verdict};

const BRACKETS: [&str; 4] = ["(", ")", "{", "}"];

/// The heads of the forms that a file is made of.
const SECTIONS: [&str; 6] = ["define", "game", "match", "metadata", "option", "rulesets"];

pub(super) fn verdict(trials: &mut Trials, text: &str, suggested: Edit) -> Verdict {
    let broken: Vec<_> = sections(text).into_iter().filter(|section| !pair_up(&text[section.clone()])).collect();
    let [section] = &broken[..] else { return Verdict::Guesses(Vec::new()) };
    let mut rivals = single_edits(text, section.clone());
    rivals.sort_by_key(|rival| rival.range.start.abs_diff(suggested.range.start));
    Verdict::among(trials.fitting(text, std::iter::once(suggested).chain(rivals)))
}

pub(super) fn pair_up(text: &str) -> bool {
    let mut open = Vec::new();
    let is_in_order = lex(text).all(|(kind, _)| match kind {
        Lexeme::Open | Lexeme::OpenList => {
            open.push(kind);
            true
        }
        Lexeme::Close => open.pop() == Some(Lexeme::Open),
        Lexeme::CloseList => open.pop() == Some(Lexeme::OpenList),
        _ => true,
    });
    is_in_order && open.is_empty()
}

/// The text without the metadata at its end, which is often most of it and never decides whether a repair works.
pub(super) fn without_metadata(text: &str) -> &str {
    let last = sections(text).pop().filter(|last| text[last.clone()].starts_with("(metadata"));
    last.map_or(text, |metadata| &text[..metadata.start])
}

/// The text, cut before each `(define`, `(game` and so on that stands at the left margin.
fn sections(text: &str) -> Vec<Range<usize>> {
    let lexemes: Vec<Range<usize>> = lex(text).map(|(_, range)| range).collect();
    let starts_section = |pair: &&[Range<usize>]| {
        let [bracket, head] = [&pair[0], &pair[1]].map(|range| &text[range.clone()]);
        bracket == "(" && SECTIONS.contains(&head) && text[..pair[0].start].ends_with('\n')
    };
    let starts = lexemes.windows(2).filter(starts_section).map(|pair| pair[0].start);
    let cuts: Vec<usize> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// How many more round brackets and braces a text opens than it closes.
fn surplus(text: &str) -> [i64; 2] {
    lex(text).fold([0, 0], |[round, curly], (kind, _)| match kind {
        Lexeme::Open => [round + 1, curly],
        Lexeme::Close => [round - 1, curly],
        Lexeme::OpenList => [round, curly + 1],
        Lexeme::CloseList => [round, curly - 1],
        _ => [round, curly],
    })
}

/// Each change of one bracket after which a section closes as many of each kind as it opens.
fn single_edits(text: &str, section: Range<usize>) -> Vec<Edit> {
    let [round, curly] = surplus(&text[section.clone()]);
    let evens_out = |old: &str, new: &str| {
        let (old, new) = (surplus(old), surplus(new));
        [round - old[0] + new[0], curly - old[1] + new[1]] == [0, 0]
    };
    let lacking = BRACKETS.into_iter().filter(|bracket| evens_out("", bracket));
    let mut edits = Vec::new();
    let mut previous = "";
    for (_, range) in lex(&text[section.clone()]).filter(|(kind, _)| *kind != Lexeme::Comment) {
        let range = section.start + range.start..section.start + range.end;
        let lexeme = &text[range.clone()];
        // In a run such as `)))`, it makes no difference which one is added or removed.
        for bracket in lacking.clone() {
            match bracket {
                "(" | "{" if previous != bracket => edits.push(Edit::insertion(range.start, bracket)),
                ")" | "}" if lexeme != bracket => edits.push(Edit::insertion(range.end, bracket)),
                _ => {}
            }
        }
        if BRACKETS.contains(&lexeme) {
            let removal = (previous != lexeme).then_some("");
            let replacements = BRACKETS.into_iter().chain(removal).filter(|new| evens_out(lexeme, new));
            edits.extend(replacements.map(|new| Edit::new(range.clone(), new)));
        }
        previous = lexeme;
    }
    edits
}
