//! Every ludeme and built-in define has an example in `compiler/examples/`, which uses it and plays as it says.

use ludc_compiler::PRELUDE;
use ludc_compiler::assist::{
    EXAMPLES_GUIDE, Example, Heading, built_in_defines, example_of_define, example_of_form, examples,
};
use ludc_compiler::check::check;
use ludc_compiler::signature::table;
use ludc_grammar::written::written;
use ludc_grammar::{FileId, Node, Selection, SourceMap, parse};

use crate::support::{Folder, assert_has, blocks};

/// The lines of a script that state what is expected. `play` and `dice` only lead up to them.
const EXPECTATIONS: [&str; 8] = ["legal", "illegal", "moves", "mover", "winner", "draw", "scores", "at"];

/// The forms that have a place of their own in a game's file.
const SECTIONS: [&str; 11] =
    ["define", "match", "game", "players", "mode", "equipment", "rules", "meta", "start", "play", "end"];

/// An example, made whole as `compiler/examples/README.md` says.
pub struct WholeExample {
    /// Its first heading.
    pub name: &'static str,
    /// The game, or the match.
    pub text: String,
    /// The game that a match plays.
    pub subgame: Option<String>,
    script: Vec<&'static str>,
}

impl WholeExample {
    fn new(example: &'static Example) -> Self {
        let (script, lud): (Vec<&str>, Vec<&str>) =
            example.text.lines().partition(|line| line.starts_with(|first: char| first.is_ascii_lowercase()));
        let (text, subgame) = assemble(&lud.join("\n"));
        Self { name: example.headings[0].0, text, subgame, script }
    }

    /// What to compile [`Self::text`] with.
    pub fn selection(&self) -> Selection {
        Selection { subgames: self.subgame.iter().cloned().collect(), ..Selection::default() }
    }
}

pub fn playable_examples() -> Vec<WholeExample> {
    examples().iter().map(WholeExample::new).collect()
}

/// The head of a form, or of the form that a call of a built-in define stands for.
fn head_of(form: &str) -> Option<String> {
    if !form.trim_start_matches('(').starts_with('"') {
        return written(form).first()?.head().map(str::to_owned);
    }
    let game = parse(&format!("(game \"Example\" {form})"), PRELUDE, &Selection::default()).game?;
    game.children().last()?.head().map(str::to_owned)
}

/// The place in a game where a form belongs.
fn place_of(form: &str) -> String {
    let head = head_of(form).unwrap_or_else(|| panic!("`{form}` is not a part of a game"));
    match head.as_str() {
        "board" | "boardless" | "mancalaBoard" | "surakartaBoard" => "board".to_owned(),
        "piece" | "tile" => "pieces".to_owned(),
        section if SECTIONS.contains(&section) => head,
        _ => "other equipment".to_owned(),
    }
}

/// The text to play, and the game beside it if that text is a match.
fn assemble(parts: &str) -> (String, Option<String>) {
    let forms = written(parts);
    let forms = forms.iter().map(|form| &parts[form.range.clone()]).filter(|form| !form.starts_with("//"));
    let placed: Vec<(String, &str)> = forms.map(|form| (place_of(form), form)).collect();
    let part = |place: &str, usual: &str| {
        let given: Vec<&str> = placed.iter().filter(|(found, _)| found == place).map(|&(_, form)| form).collect();
        if given.is_empty() { usual.to_owned() } else { given.join("\n") }
    };
    let items =
        [part("board", "(board (square 3))"), part("pieces", "(piece \"Disc\" Each)"), part("other equipment", "")];
    let rules = [
        part("meta", ""),
        part("start", ""),
        part("play", "(play (move Add (to (sites Empty))))"),
        part("end", "(end (if (all Passed) (result Mover Draw)))"),
    ];
    let sections = [
        part("players", "(players 2)"),
        part("mode", ""),
        part("equipment", &format!("(equipment {{\n{}\n}})", items.join("\n"))),
        part("rules", &format!("(rules\n{}\n)", rules.join("\n"))),
    ];
    let game = part("define", "") + "\n" + &part("game", &format!("(game \"Example\"\n{}\n)\n", sections.join("\n")));
    match part("match", "") {
        series if series.is_empty() => (game, None),
        series => (series, Some(game)),
    }
}

/// Whether the example's own lines use what the heading names. A use in the usual game or in a built-in define does
/// not count.
fn uses(example: &'static Example, heading: Heading) -> bool {
    let text = WholeExample::new(example).text;
    let parsed = parse(&text, PRELUDE, &Selection::default());
    let Some(game) = &parsed.game else { return false };
    if let Some(name) = heading.define() {
        return expands(game, &parsed.map, name);
    }
    let Ok(checked) = check(game, &parsed, &text) else { return false };
    checked.any(|call| {
        let span = parsed.map.span(call.origin);
        span.file == FileId::Game
            && example.text.contains(&text[span.range()])
            && heading.forms().any(|form| std::ptr::eq(form.ludeme, call.ludeme) && form.spelling == call.spelling)
    })
}

/// Whether any part of a tree came out of the game's own call of a define.
fn expands(node: &Node, map: &SourceMap, define: &str) -> bool {
    map.calls(node.origin).iter().any(|call| call.name == define && call.span.file == FileId::Game)
        || node.children().iter().any(|child| expands(child, map, define))
}

#[test]
fn every_ludeme_and_built_in_define_has_an_example() {
    let forms = table().all().filter(|form| example_of_form(form).is_none());
    let defines = built_in_defines().keys().filter(|name| example_of_define(name).is_none());
    let missing: Vec<String> = forms
        .map(|form| format!("{form} -> {}", form.ludeme.returns))
        .chain(defines.map(|name| format!("\"{name}\"")))
        .collect();
    assert!(missing.is_empty(), "these need an example in compiler/examples/:\n{}", missing.join("\n"));
}

/// What is wrong with filing an example under a heading.
fn misfiling(example: &'static Example, heading: Heading) -> Option<&'static str> {
    let forms: Vec<_> = heading.forms().collect();
    let (first_example, has_several_spellings) = match (heading.define(), &forms[..]) {
        (Some(name), _) if built_in_defines().contains_key(name) => (example_of_define(name), false),
        (None, [form]) => (example_of_form(form), form.ludeme.spellings.len() > 1),
        (_, []) => return Some("names nothing"),
        _ => return Some("names several forms: add a colon and a part of the signature"),
    };
    if !first_example.is_some_and(|first| std::ptr::eq(first, example)) {
        Some("has another example already")
    } else if !example.description.is_empty() && !has_several_spellings {
        Some("has one spelling, so its description belongs in its own comment")
    } else if !uses(example, heading) {
        Some("is not used by its example, or the example has a mistake")
    } else {
        None
    }
}

#[test]
fn every_example_uses_what_it_is_filed_under_and_expects_something() {
    let mut faults = Vec::new();
    for example in examples() {
        assert!(!example.headings.is_empty(), "this has no heading:\n{}", example.text);
        for &heading in &example.headings {
            faults.extend(misfiling(example, heading).map(|fault| format!("`{}` {fault}", heading.0)));
        }
        let whole = WholeExample::new(example);
        let mut commands = whole.script.iter().filter_map(|line| line.split(' ').next());
        if !commands.any(|command| EXPECTATIONS.contains(&command)) {
            faults.push(format!("`{}` expects nothing", whole.name));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// What `ludc test` prints, unless the example passes.
fn failure(example: &WholeExample) -> Option<String> {
    let folder = Folder::with(&example.text);
    folder.write("Demo.test", format!("ludc test 1\ntest Example\n{}\n", example.script.join("\n")));
    if let Some(subgame) = &example.subgame {
        folder.write("Subgame.lud", subgame);
    }
    let run = folder.run("test --update Demo.lud");
    let passed = run.status == 0 && run.out.contains("Demo.test: Example");
    (!passed).then(|| format!("== {}\n{}{}", example.name, run.out, run.err))
}

#[test]
fn every_example_plays_as_it_says() {
    let examples = playable_examples();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let failures: String = std::thread::scope(|scope| {
        let batches = examples.chunks(examples.len().div_ceil(threads));
        let runs: Vec<_> =
            batches.map(|batch| scope.spawn(|| batch.iter().filter_map(failure).collect::<String>())).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn the_guide_shows_the_game_that_examples_start_from() {
    let (_, shown) = blocks(EXAMPLES_GUIDE).next().unwrap();
    let (usual, _) = assemble("");
    assert!(shown.split_whitespace().eq(usual.split_whitespace()), "{usual}");
}

#[test]
fn doc_shows_the_example_and_the_description_of_the_spelling_that_was_asked_for() {
    let doc = |topic: &str| Folder::new().run(&format!("doc {topic}")).out;
    assert_has(&doc("*"), "The product of two decimal numbers.");
    assert!(!doc("*").contains("sum"), "{}", doc("*"));
    assert_has(&doc("sites Top"), "legal A3 B3 C3\nmoves 3\n");
    assert_has(&doc("KnightWalk"), "moves 8\n");
    assert_has(&doc("KnightWalk"), "`ludc doc examples`");
    assert_eq!(doc("examples"), EXAMPLES_GUIDE);
}
