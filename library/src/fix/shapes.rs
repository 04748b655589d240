//! A form of the wrong shape: it lacks a label, braces or quotes, or its arguments are out of order.
//!
//! A bracket in the wrong place or a word left out looks just the same, so those are the rivals. The repair must also
//! leave every form fitting, because a rival cannot be told from a failure while other errors remain.

use std::collections::BTreeSet;
use std::ops::Range;

use ludc_compiler::PRELUDE;
use ludc_compiler::signature::table;
use ludc_grammar::lexer::{Lexeme, lex};
use ludc_grammar::written::{Written, defines, written};

use super::trial::Trials;
use super::words::{near_words, words_in};
use super::{Edit, Verdict};

/// A longer form is not shuffled or regrouped, only wrapped whole.
const MAX_REGROUPED: usize = 12;

/// How many brackets further in or out a misplaced bracket is looked for.
const MAX_LEVELS: usize = 2;

pub(super) fn verdict(trials: &mut Trials, text: &str, suggested: Edit) -> Verdict {
    let top = written(text);
    let around = groups_around(&top, &suggested.range);
    let Some(form) = around.last().filter(|_| !trials.fitting(text, [suggested.clone()]).is_empty()) else {
        return Verdict::Guesses(Vec::new());
    };
    if may_stem_from_elsewhere(text, &top, form) {
        return Verdict::Guesses(Vec::new());
    }
    let outer = around[around.len().saturating_sub(2)];
    let mut rivals = vec![suggested.clone()];
    if let [(at, word)] = words_in(&text[suggested.range.clone()]).collect::<Vec<_>>()[..] {
        let start = suggested.range.start + at;
        rivals.extend(near_words(text, start..start + word.len(), word, 0));
    }
    let arguments = arguments(form);
    rivals.extend(dropped_words(form, &arguments));
    rivals.extend(doubled_items(text, form));
    rivals.extend(regroupings(text, &arguments));
    let suspect = neighbourhood(&arguments, &suggested.range);
    let groups = form.items().filter(|item| suspect.contains(&item.range.start)).chain([*form]);
    let first_items = groups.filter_map(|group| group.items().next());
    rivals.extend(first_items.flat_map(|first| dropped_heads(text, first.range.start)));
    let moved = moved_brackets(text, outer, form, suspect);
    Verdict::among(trials.fitting(text, rivals.into_iter().chain(moved)))
}

/// Whether the slip may be far from the form that it spoils, where no rival is looked for.
fn may_stem_from_elsewhere(text: &str, top: &[Written], form: &Written) -> bool {
    // `(and (a) (b))` without its head still parses, as two arguments.
    let mut lacks_head = false;
    for item in top {
        item.visit(&mut |group| {
            let is_head = |first: &Written| match first.kind {
                Lexeme::Word => !first.text.ends_with(':'),
                kind => matches!(kind, Lexeme::Str | Lexeme::Less | Lexeme::Greater),
            };
            lacks_head |= group.kind == Lexeme::Open && !group.items().next().is_some_and(is_head);
        });
    }
    let is_one_form = |define: &Written| {
        let body: Vec<_> = define.items().skip(2).collect();
        matches!(body[..], [only] if only.head().is_some())
    };
    let own_defines = defines(top);
    // An option, a parameter or a define may stand for any number of arguments.
    let is_pasted = |item: &Written| {
        let name = item.string().or_else(|| called_define(item));
        let is_option = item.kind == Lexeme::Less && text[item.range.end..].starts_with(char::is_alphabetic);
        let is_loose_define = own_defines.iter().any(|(own, define)| name == Some(own) && !is_one_form(define));
        item.kind == Lexeme::Parameter || is_option || is_loose_define
    };
    // The body of a define or an option is read where it is used, and so is an argument of a define.
    let is_read_elsewhere = called_define(form).is_some() || matches!(form.head(), Some("define" | "item"));
    lacks_head || is_read_elsewhere || form.items().any(is_pasted)
}

/// The name in `("Name" …)`.
pub(super) fn called_define<'t>(group: &Written<'t>) -> Option<&'t str> {
    group.items().next().filter(|_| group.kind == Lexeme::Open)?.string()
}

/// If what is at `start` follows `(` but could be an argument, the edits that put a ludeme or a define before it.
pub(super) fn dropped_heads(text: &str, start: usize) -> Vec<Edit> {
    let could_be_argument = text[start..].starts_with(|first: char| first == '"' || first.is_uppercase());
    let before = text[..start].trim_end();
    if !could_be_argument || !before.ends_with('(') {
        return Vec::new();
    }
    let mut heads: Vec<String> = table().heads().iter().map(|head| format!("{head} ")).collect();
    for source in [text, PRELUDE] {
        let top = written(source);
        let with_parameters =
            defines(&top).into_iter().filter(|(_, define)| source[define.range.clone()].contains('#'));
        heads.extend(with_parameters.map(|(name, _)| format!("\"{name}\" ")));
    }
    // A define is called only by a name that touches its bracket.
    heads.into_iter().map(|head| Edit::new(before.len()..start, head)).collect()
}

/// The brackets that hold a range, from the outermost in.
fn groups_around<'w, 't>(top: &'w [Written<'t>], range: &Range<usize>) -> Vec<&'w Written<'t>> {
    let holder = |items: &'w [Written<'t>]| {
        items.iter().find(|item| item.kind.opens() && item.range.start < range.start && range.end < item.range.end)
    };
    std::iter::successors(holder(top), |group| holder(&group.inside)).collect()
}

/// What follows a form's head, or the items of a list. Each has its label, and whatever is glued to it, as in `P#1`.
fn arguments(group: &Written) -> Vec<Range<usize>> {
    let mut arguments: Vec<Range<usize>> = Vec::new();
    let mut previous: Option<&Written> = None;
    for item in group.items().skip(usize::from(group.kind == Lexeme::Open)) {
        let continues = previous.is_some_and(|previous| {
            let is_glued = previous.range.end == item.range.start && !previous.kind.opens() && !item.kind.opens();
            is_glued || previous.text.ends_with(':')
        });
        match arguments.last_mut().filter(|_| continues) {
            Some(last) => last.end = item.range.end,
            None => arguments.push(item.range.clone()),
        }
        previous = Some(item);
    }
    arguments
}

/// The edits that give a form one of its keywords, or give an argument one of its labels.
fn dropped_words(form: &Written, arguments: &[Range<usize>]) -> Vec<Edit> {
    let forms = table().forms(form.head().unwrap_or_default());
    let keywords: BTreeSet<&str> = forms.iter().flat_map(|form| form.keywords.iter().copied()).collect();
    let parameters = forms.iter().flat_map(|form| form.ludeme.parameters);
    let labels: BTreeSet<&str> = parameters.filter_map(|parameter| parameter.label).collect();
    let mut edits = Vec::new();
    for (index, argument) in arguments.iter().enumerate().take(MAX_REGROUPED) {
        edits.extend(labels.iter().map(|label| Edit::insertion(argument.start, format!("{label}:"))));
        // A form has at most two keywords, and they come first.
        if index < 2 {
            edits.extend(keywords.iter().map(|keyword| Edit::insertion(argument.start, format!("{keyword} "))));
        }
    }
    edits
}

/// The edits that remove the second of two items that are alike.
fn doubled_items(text: &str, form: &Written) -> Vec<Edit> {
    let pairs = form.items().zip(form.items().skip(1));
    let doubled = pairs.filter(|(first, second)| text[first.range.clone()] == text[second.range.clone()]);
    doubled.map(|(first, second)| Edit::new(first.range.end..second.range.end, "")).collect()
}

/// The edits that put a run of arguments in braces, or move one argument.
fn regroupings(text: &str, arguments: &[Range<usize>]) -> Vec<Edit> {
    let of = |range: &Range<usize>| &text[range.clone()];
    let mut edits = Vec::new();
    if arguments.len() > MAX_REGROUPED {
        return edits;
    }
    for (index, first) in arguments.iter().enumerate() {
        for last in &arguments[index + 1..] {
            let run = first.start..last.end;
            let (all_but_last, all_but_first) = (&text[first.start..last.start], &text[first.end..last.end]);
            edits.push(Edit::new(run.clone(), format!("{{{}}}", of(&run))));
            edits.push(Edit::new(run.clone(), format!("{} {all_but_last}", of(last))));
            edits.push(Edit::new(run, format!("{} {}", all_but_first.trim_start(), of(first))));
        }
    }
    edits
}

/// From the argument before a range to the argument after it.
fn neighbourhood(arguments: &[Range<usize>], range: &Range<usize>) -> Range<usize> {
    let before = arguments.iter().rfind(|argument| argument.end <= range.start).unwrap_or(range);
    let after = arguments.iter().find(|argument| argument.start >= range.end).unwrap_or(range);
    before.start..after.end
}

/// The edits that move one bracket elsewhere in `outer`: either one of `form`'s own, or one that is in `suspect`.
fn moved_brackets<'t>(
    text: &'t str,
    outer: &Written,
    form: &Written,
    suspect: Range<usize>,
) -> impl Iterator<Item = Edit> + use<'t> {
    // Each lexeme, with how many brackets are open around it.
    let mut lexemes: Vec<(Lexeme, Range<usize>, usize)> = Vec::new();
    let mut depth = 0_usize;
    for (kind, range) in lex(&text[outer.range.clone()]).filter(|(kind, _)| *kind != Lexeme::Comment) {
        depth = depth.saturating_sub(usize::from(kind.closes()));
        lexemes.push((kind, outer.range.start + range.start..outer.range.start + range.end, depth));
        depth += usize::from(kind.opens());
    }
    let form_depth = usize::from(outer.range != form.range);
    lexemes.retain(|(_, _, depth)| *depth <= form_depth + MAX_LEVELS);

    let is_suspect = |range: &Range<usize>| {
        suspect.contains(&range.start) || range.start == form.range.start || range.end == form.range.end
    };
    let brackets: Vec<_> = lexemes
        .iter()
        .filter(|(kind, range, _)| (kind.opens() || kind.closes()) && is_suspect(range))
        .cloned()
        .collect();
    brackets.into_iter().flat_map(move |(kind, bracket, _)| {
        // A form's opening bracket stays with its head, and in a run such as `)))` every place is the same.
        let places = lexemes.iter().filter(|(other, ..)| *other != kind && kind != Lexeme::Open);
        let places: Vec<usize> =
            places.map(|(_, range, _)| if kind.opens() { range.start } else { range.end }).collect();
        places.into_iter().map(move |place| moved(text, bracket.clone(), place))
    })
}

fn moved(text: &str, bracket: Range<usize>, place: usize) -> Edit {
    let symbol = &text[bracket.clone()];
    if place <= bracket.start {
        Edit::new(place..bracket.end, format!("{symbol}{}", &text[place..bracket.start]))
    } else {
        Edit::new(bracket.start..place, format!("{}{symbol}", &text[bracket.end..place]))
    }
}
