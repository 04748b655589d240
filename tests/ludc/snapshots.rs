//! A snapshot changes when the rules do, and only then.

use ludc_library::parts::Selection;
use ludc_library::snapshot::{self, Version};
use ludc_library::{Lowered, Source};

use crate::support::{Folder, assert_has, example, library, read};

fn rules(text: &str) -> Option<String> {
    let lowered = Lowered::new(Source::new("Game.lud", text), &Selection::default()).ok()?;
    Some(snapshot::rules(&lowered, &Selection::default()).unwrap())
}

#[test]
fn one_change_to_catchup_is_one_line_that_names_its_define() {
    let of =
        |text: &str| snapshot::of(Source::new("Catchup.lud", text), &Selection::default(), Version::LATEST).unwrap();
    let (before, after) = (of(&example("Catchup")), of(&example("Catchup").replace(" 3 2))", " 4 2))")));
    assert!(before.lines().count() < 80 && before.lines().count() == after.lines().count());
    let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(before, after)| before != after).collect();
    assert!(
        matches!(changed[..], [(_, line)] if line.starts_with("EndTurn: ") && line.contains("{ 4 }")),
        "{changed:?}"
    );
    assert_has(&before, "rank by cascade(group_sizes(Player))");
}

#[test]
fn comments_layout_metadata_and_unused_defines_change_nothing() {
    let plain = example("Catchup");
    let dressed =
        plain.replace("    ", "\t").replace("(players 2)", "(players // Two\n2 )").replace("Take turns", "Go");
    assert_eq!(rules(&format!("(define \"Spare\" 1)\n{dressed}").replace('\n', "\r\n")), rules(&plain));
}

#[test]
fn different_rules_are_never_written_alike() {
    let tests = [
        "(and (is Full) (or (is Line 3) (is Line 4)))",
        "(or (and (is Full) (is Line 3)) (is Line 4))",
        "(not (and (is Full) (is Line 3)))",
        "(and (not (is Full)) (is Line 3))",
        "(= 1 (- 5 (- 3 1)))",
        "(= 1 (- (- 5 3) 1))",
        "(= 1 (var \"Mover\"))",
        "(= 1 Mover)",
        "(= 1 (mover))",
        "(= 1 (var \"mover\"))",
        "(if (is Full) (if (is Line 3) True) False)",
        "(if (is Full) (if (is Line 3) True False))",
    ];
    let written = tests.map(|test| rules(&example("TicTacToe").replace("(is Line 3)", test)).expect(test));
    assert_eq!(std::collections::HashSet::<&String>::from_iter(&written).len(), tests.len());
}

#[test]
fn a_define_whose_name_is_pasted_together_is_shown() {
    let defines = "(define \"Length1\" 3) (define \"Length2\" 4) (define \"LengthOf\" \"Length#1\")\n";
    let text = defines.to_owned() + &example("TicTacToe").replace("(is Line 3)", "(is Line (\"LengthOf\" 1))");
    let written = rules(&text).unwrap();
    assert!(written.contains("Length1: 3") && !written.contains("Length2:"), "{written}");
}

#[test]
fn snapshots_of_version_1_still_pass_and_say_how_to_upgrade() {
    let stored = std::fs::read_dir("tests/ludc/saved/snapshots-1").unwrap().map(|entry| entry.unwrap().path());
    let games: Vec<_> = stored.filter(|path| path.extension().is_some_and(|it| it == "lud")).collect();
    assert!(games.len() > 10);
    for game in games {
        let folder = Folder::with(read(game.to_str().unwrap()));
        folder.write("Demo.snap", read(game.with_extension("snap").to_str().unwrap()));
        let run = folder.run("test Demo.lud");
        assert_eq!(run.status, 0, "{game:?}: {}", run.out);
        assert_has(&run.out, "--update rewrites it");
        folder.run("test --update Demo.lud");
        assert!(folder.read("Demo.snap").starts_with("ludc snapshot 2\n"));
    }
}

#[test]
fn a_snapshot_of_version_2_still_passes() {
    let folder = Folder::with(read("tests/ludc/saved/snapshots-1/Tricks.lud"));
    folder.write("Demo.snap", read("tests/ludc/saved/Tricks-2.snap"));
    assert_eq!(folder.run("test Demo.lud").out, "ok      Demo.snap\n");
}

#[test]
#[ignore = "needs ../shared"]
fn the_library_can_be_shown() {
    let texts =
        library().into_iter().step_by(5).map(|file| ludc_grammar::decode(&std::fs::read(file).unwrap()).unwrap());
    let shown: Vec<String> = texts.filter_map(|text| rules(&text)).collect();
    assert!(shown.len() > 200 && shown.iter().all(|rules| rules.lines().count() > 3));
}
