//! The manual is run: each explanation, each ludeme's example, and each step of the tutorial.

use ludc_compiler::signature::{Shape, table};
use ludc_compiler::{PRELUDE, assist, check};
use ludc_grammar::{Code, Selection, parse};

use crate::support::{Folder, assert_has, assert_snapshot, blocks, game, read};

#[test]
fn every_code_has_an_example_that_gives_it() {
    for code in Code::ALL {
        let explanation = Folder::new().run(&format!("doc {code}")).out;
        assert!(explanation.starts_with(&format!("{code}: ")), "{code} has no section");
        let (language, example) = blocks(&explanation).next().unwrap_or_else(|| panic!("{code} has no example"));
        let (text, command) = match (code, language) {
            (Code::Internal, _) => continue,
            (Code::NotText, _) => (example.replace("\\0", "\0"), "check Demo.lud"),
            (Code::RuleFailed, _) => (game(example), "perft Demo.lud 2"),
            (_, "hrf") => (example.to_owned(), "check Demo.lud"),
            (_, "lud") => (game(example), "check --portable Demo.lud"),
            _ => (game(""), example.trim_start_matches("ludc ")),
        };
        let run = Folder::with(&text).run(command);
        let drawn = if run.out.is_empty() { run.err } else { run.out };
        assert!(drawn.starts_with(&format!("[{code}]")) && !drawn.contains("\n["), "{code}:\n{drawn}");
        assert_snapshot("diagnostics", code.as_str(), &drawn);
    }
}

#[test]
fn every_ludeme_has_a_comment_whose_examples_fit_the_grammar() {
    let mut faults = Vec::new();
    for form in table().all() {
        faults.extend(form.ludeme.doc.is_empty().then(|| format!("{form} has no comment")));
        for (_, example) in blocks(form.ludeme.doc).filter(|(language, _)| *language == "lud") {
            let parsed = parse(&format!("(game {example})"), PRELUDE, &Selection::default());
            let fits = |node: &ludc_grammar::Node| {
                table()
                    .forms(node.head().unwrap_or_default())
                    .iter()
                    .any(|form| check::fits(node, &Shape::Kind(form.ludeme.returns)))
            };
            faults.extend(
                (!parsed.game.is_some_and(|game| game.children().iter().all(fits))).then(|| example.to_owned()),
            );
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_idea_finds_its_ludemes_and_their_examples() {
    let ideas = [
        ("line of sight", "sites LineOfSight"),
        ("LineOfSight", "sites LineOfSight"),
        ("shuffling", "place Random"),
        ("group", "sizes Group"),
        ("pie", "swap"),
    ];
    for (idea, ludeme) in ideas {
        let found = Folder::new().run(&format!("doc {idea}")).out;
        assert_has(&found, &format!("\n  {ludeme} "));
        assert_has(&found, "Example:");
    }
    assert_has(&Folder::new().run("doc push your luck").out, "cookbook: Pushing your luck");
    assert_has(&Folder::new().run("doc sqare").err, "did you mean `square`?");
}

#[test]
fn the_reference_is_current() {
    assert!(read("docs/reference.md") == assist::reference(), "run `ludc doc --reference > docs/reference.md`");
}

/// A block that names a file is saved as that file, a `diff` changes the game, and a `console` block is run. Each line
/// of a command's output that the tutorial shows must be there.
#[test]
fn the_tutorial_works_step_by_step() {
    let (folder, tutorial) = (Folder::new(), read("docs/tutorial.md"));
    let mut commands = 0;
    for (info, block) in blocks(&tutorial) {
        match info.split_once(' ') {
            Some(("diff", file)) => {
                let side = |mark: char| -> String {
                    block
                        .lines()
                        .filter(|line| line.starts_with([mark, ' ']))
                        .map(|line| format!("{}\n", &line[1..]))
                        .collect()
                };
                assert_has(&folder.read(file), &side('-'));
                folder.write(file, folder.read(file).replacen(&side('-'), &side('+'), 1));
            }
            Some((_, file)) => folder.write(file, block),
            None => {
                assert_eq!(info, "console", "the test would skip this block");
                for (line, shown) in block.split("$ ludc ").skip(1).filter_map(|step| step.split_once('\n')) {
                    let typed: String = shown
                        .lines()
                        .filter_map(|line| line.split_once("to move> "))
                        .map(|(_, typed)| format!("{typed}\n"))
                        .collect();
                    let run = folder.feed(line, &typed);
                    let output = run.out + &run.err;
                    let shown =
                        shown.lines().map(|line| line.split_inclusive("to move>").next().unwrap_or_default().trim());
                    shown.filter(|line| *line != "…").for_each(|line| assert_has(&output, line));
                    commands += 1;
                }
            }
        }
    }
    assert!(commands >= 10);
}

#[test]
fn the_architecture_shows_the_ir_as_it_is() {
    let (folder, page) = (Folder::new(), read("docs/architecture.md"));
    folder.write("TicTacToe.lud", read("examples/TicTacToe.lud"));
    let sessions: Vec<_> = blocks(&page).filter_map(|(_, block)| block.strip_prefix("$ ludc ")).collect();
    assert_eq!(sessions.len(), 2);
    for session in sessions {
        let (command, shown) = session.split_once('\n').unwrap();
        let output = folder.run(command).out;
        shown.lines().filter(|line| line.trim() != "…").for_each(|line| assert_has(&output, line));
    }
}
