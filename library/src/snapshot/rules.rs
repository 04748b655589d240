//! One variant of a game as its author wrote it: the parts of the game, and then the defines that they use.
//!
//! Every line starts with the name of its part or its define, so a line of a diff says where it is from.

use ludc_compiler::PRELUDE;
use ludc_grammar::written::written;
use ludc_grammar::{Node, Parsed, Selection, parse, with_options_chosen};
use rustc_hash::{FxHashMap, FxHashSet};

use super::notation::{Notation, Term};
use crate::text::printable;
use crate::{Error, Lowered};

type Define<'a> = (&'a str, &'a [Term]);

/// `selection` is the one that `lowered` was made with.
pub fn rules(lowered: &Lowered, selection: &Selection) -> Result<String, Error> {
    let not_ludemes = || Error::Move("only a game of ludemes can be shown so, and not a rulesheet".to_owned());
    let parsed = parse(&lowered.source.text, PRELUDE, selection);
    let text = with_options_chosen(&lowered.source.text, selection)
        .filter(|_| parsed.game.is_some())
        .ok_or_else(not_ludemes)?;
    let top = Term::all(&written(&text));
    let (defines, others): (Vec<&Term>, Vec<&Term>) = top.iter().partition(|term| as_define(term).is_some());
    let defines = used(defines.into_iter().filter_map(as_define).collect(), &others, &parsed);
    let mut words = FxHashSet::default();
    let bodies = defines.iter().flat_map(|define| define.1);
    others.iter().copied().chain(bodies).for_each(|term| term.visit(&mut |word| words.extend(word.word())));
    let notation = Notation { defines: defines.iter().map(|define| define.0).collect(), words };

    let board = &lowered.rules.equipment.board;
    let (sites, kind) = (board.sites(board.default_type()).len(), board.default_type().plural());
    let mut text = format!("game \"{}\", on {sites} {kind}\n", lowered.rules.program.name);
    for part in others.into_iter().flat_map(parts_of_game) {
        text += &section(&notation, "game", part);
    }
    for (name, body) in defines {
        text += &format!("\n{}", lines(&notation, name, body));
    }
    Ok(printable(&text))
}

fn as_define(term: &Term) -> Option<Define<'_>> {
    let ("define", [name, body @ ..]) = term.form()? else { return None };
    Some((name.string()?, body))
}

fn parts_of_game(term: &Term) -> &[Term] {
    match term.form() {
        Some(("game" | "match", [_name, parts @ ..])) => parts,
        _ => std::slice::from_ref(term),
    }
}

/// The defines that the game names, and those whose names it pastes together, in the order of the file.
fn used<'a>(all: Vec<Define<'a>>, game: &[&'a Term], parsed: &Parsed) -> Vec<Define<'a>> {
    let mut names: FxHashSet<String> = FxHashSet::default();
    let mut nodes: Vec<&Node> = parsed.game.iter().collect();
    while let Some(node) = nodes.pop() {
        names.extend(parsed.map.calls(node.origin).into_iter().map(|call| call.name));
        nodes.extend(node.children());
    }
    let mut unread: FxHashMap<&str, Vec<&Term>> = FxHashMap::default();
    all.iter().for_each(|&(name, body)| unread.entry(name).or_default().extend(body));
    let mut pending: Vec<&Term> = names.iter().filter_map(|name| unread.remove(name.as_str())).flatten().collect();
    pending.extend(game);
    while let Some(term) = pending.pop() {
        term.visit(&mut |word| {
            pending.extend(word.string().and_then(|name| unread.remove(name)).into_iter().flatten())
        });
    }
    all.into_iter().filter(|(name, _)| !unread.contains_key(name)).collect()
}

/// One part of the game, which stands within the part called `outer`.
fn section(notation: &Notation, outer: &str, part: &Term) -> String {
    const SIMPLE: [&str; 8] = ["players", "mode", "equipment", "meta", "start", "play", "end", "games"];
    let within =
        |name: &str| if matches!(outer, "game" | "rules") { name.to_owned() } else { format!("{outer} {name}") };
    let each = |name: &str, parts: &[Term]| parts.iter().map(|part| section(notation, name, part)).collect::<String>();
    match (part, part.form()) {
        (_, Some(("rules", parts))) => each("rules", parts),
        (Term::Labelled(label, value), _)
            if label == "phases:"
                && let Term::List(phases) = &**value =>
        {
            each("rules", phases)
        }
        (_, Some(("phase", [Term::Word(name), parts @ ..]))) => format!("\n{}", each(&format!("phase {name}"), parts)),
        (_, Some((head, [Term::List(items)]))) if SIMPLE.contains(&head) => lines(notation, &within(head), items),
        (_, Some((head, items))) if SIMPLE.contains(&head) => lines(notation, &within(head), items),
        _ => lines(notation, outer, std::slice::from_ref(part)),
    }
}

fn lines(notation: &Notation, name: &str, items: &[Term]) -> String {
    let lines: Vec<String> = items.iter().flat_map(|item| notation.block(item).lines).collect();
    if lines.is_empty() { format!("{name}:\n") } else { lines.iter().map(|line| format!("{name}: {line}\n")).collect() }
}
