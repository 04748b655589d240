//! The commands, as a user or a script meets them.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_snapshot, example, game};

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn check_prints_json_with_columns_in_characters() {
    let run = Folder::with(game("(start (place \"Würfel✓\" (sites Emtpy)))")).run("check --format json Demo.lud");
    let start = game("(start (place \"Würfel✓\" (sites Emtpy)))").find("Emtpy").unwrap();
    let span = json!({"start": start, "end": start + 5, "from": [5, 40], "to": [5, 45]});
    let expected = json!({
        "file": "Demo.lud", "severity": "error", "code": "E0203", "line": 5, "column": 40,
        "span": span, "edit": {"span": span, "replacement": "Empty", "plausible": true},
        "message": "`Emtpy` is not a form of `(sites …)`", "help": "did you mean `Empty`?",
    });
    assert_eq!((run.status, json_lines(&run.out)), (1, vec![expected]));
}

#[test]
fn the_status_tells_a_bad_game_from_bad_usage() {
    let folder = Folder::with(example("Bridges"));
    folder.write("Empty.lud", "");
    folder.write("Cut.lud", example("Bridges").split("(rules").next().unwrap());
    for command in ["check", "expand", "ir", "play", "board", "bench", "test"] {
        for (arguments, status, words) in [
            ("Absent.lud", 2, "cannot read Absent.lud"),
            ("Demo.lud --option \"Board Size/4\"", 2, "no option"),
            ("Empty.lud", 1, "no `(game …)`"),
            ("Cut.lud", 1, "cut short"),
        ] {
            let run = folder.run(&format!("{command} {arguments}"));
            assert_eq!(run.status, status, "{command} {arguments}");
            assert_has(&(run.out + &run.err), words);
        }
    }
}

#[test]
fn expand_and_perft_follow_the_option() {
    let folder = Folder::with(example("Bridges"));
    assert_has(&folder.run("expand Demo.lud --option \"Board Size/3\"").out, "(hex Diamond 3)");
    assert_eq!(folder.run("perft Demo.lud 2 --option \"Board Size/3\"").out, "72\n");
}

#[test]
fn the_engine_plays_undoes_and_outlives_bad_requests() {
    let requests = [
        r#"{"op":"reset"}"#,
        "not json",
        r#"{"op":"load", "file":"Demo.lud"}"#,
        r#"{"op":"reset", "dice":[1]}"#,
        r#"{"op":"undo"}"#,
        r#"{"op":"play", "move":9}"#,
        r#"{"op":"play", "move":0, "dice":[3]}"#,
        r#"{"op":"undo"}"#,
        r#"{"op":"board"}"#,
    ];
    let replies = json_lines(&Folder::with(example("Caravan")).feed("engine", &requests.join("\n")).out);
    let failed: Vec<bool> = replies.iter().map(|reply| reply.get("error").is_some()).collect();
    assert_eq!(failed, [true, true, false, false, true, true, false, false, false]);
    let position = json!({ "0": "Camel1", "1": "Camel2", "2": "Camel2", "3": "Camel1" });
    assert_eq!(
        replies[3],
        json!({ "mover": 1, "legal": ["3-5"], "position": position, "scores": [0, 0], "ranks": null })
    );
    assert_eq!((&replies[6]["legal"], &replies[7]), (&json!(["2-11"]), &replies[3]));
    assert_eq!(replies[8]["sites"][0], json!({ "orthogonal": [6, 1], "diagonal": [7] }));
}

#[test]
fn the_engine_refuses_faces_that_the_dice_lack_and_keeps_its_position() {
    let requests = [
        r#"{"op":"load", "file":"Demo.lud"}"#,
        r#"{"op":"reset", "dice":[1]}"#,
        r#"{"op":"reset", "dice":[4]}"#,
        r#"{"op":"play", "move":0, "dice":[4294967295]}"#,
        r#"{"op":"play", "move":0, "dice":[0, 0]}"#,
        r#"{"op":"play", "move":0, "dice":[3]}"#,
    ];
    let replies = json_lines(&Folder::with(example("Caravan")).feed("engine", &requests.join("\n")).out);
    assert_eq!(replies[2]["error"], "die 1 has no face 4: its 4 faces are counted from 0");
    assert_eq!(replies[3]["error"], "die 1 has no face 4294967295: its 4 faces are counted from 0");
    assert_eq!(replies[4]["error"], "2 faces are given, but the game has no die 2");
    assert_eq!(replies[5]["legal"], json!(["2-11"]));
}

#[test]
fn a_script_refuses_faces_that_the_dice_lack() {
    for (rules, steps, refusal) in [
        (example("Caravan"), "dice 4", "Demo.test:3: die 1 has no face 4"),
        (example("Caravan"), "dice 3\ndice 0 0", "Demo.test:4: 2 faces are given, but the game has no die 2"),
        (game(""), "dice 0", "Demo.test:3: the game has no dice"),
    ] {
        let folder = Folder::with(rules);
        folder.write("Demo.test", format!("ludc test 1\ntest Throw\n{steps}\n"));
        let run = folder.run("test --update Demo.lud");
        assert_eq!(run.status, 1, "{steps}");
        assert_has(&run.out, refusal);
    }
}

#[test]
fn play_takes_coordinates_and_undo() {
    let run = Folder::with(game("")).feed("play Demo.lud --human 1,2", "a1\na1\nb2\nundo\na2\nb1\nb2\nmoves\nc1\n");
    assert_snapshot("commands", "play", &run.out);
}

#[test]
fn play_answers_at_random_from_its_seed() {
    let folder = Folder::with(game(""));
    let played = |seed: u32| folder.run(&format!("play Demo.lud --human 0 --player random --seed {seed}")).out;
    assert_has(&played(1), "P2 plays ");
    assert_eq!(played(1), played(1));
    assert_ne!(played(1), played(2));
}

#[test]
fn board_draws_numbers_regions_and_tracks() {
    assert_snapshot("commands", "board", &Folder::with(example("Harvest")).run("board Demo.lud").out);
}

#[test]
fn test_shows_what_changed_and_update_accepts_it() {
    let folder = Folder::with(game(""));
    assert_eq!(
        ["test", "test --update", "test"].map(|command| folder.run(&format!("{command} Demo.lud")).status),
        [1, 0, 0]
    );
    folder.write("Demo.lud", game("(play (move Add (to (difference (sites Empty) 4))))"));
    let run = folder.run("test Demo.lud");
    assert_eq!(run.status, 1);
    assert_has(&run.out, "-perft 1: 9");
    assert_has(&run.out, "+perft 1: 8");
    assert_eq!(["test --update", "test"].map(|command| folder.run(&format!("{command} Demo.lud")).status), [0, 0]);
}

#[test]
fn each_step_of_a_script_can_fail() {
    let folder = Folder::with(game(""));
    let steps = [
        "play B2",
        "legal B2",
        "illegal A1",
        "moves 9",
        "mover 1",
        "winner 1",
        "draw",
        "scores 1 0",
        "at B2 empty",
        "at Z9 empty",
    ];
    for step in steps {
        folder.write("Demo.test", format!("ludc test 1\ntest Centre\nplay B2\n{step}\n"));
        let run = folder.run("test --update Demo.lud");
        assert_eq!(run.status, 1, "{step}");
        assert_has(&run.out, "Demo.test:4: ");
    }
    folder.write("Demo.test", "ludc test 1\ntest Centre\nlegl B2\n");
    assert_has(&folder.run("test Demo.lud").err, "Demo.test:3: `legl` is not a command: did you mean `legal`?");
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::with("mine");
    assert_eq!((folder.run("new Demo").status, folder.read("Demo.lud")), (2, "mine".to_owned()));
}

#[test]
fn watch_checks_again_on_save() {
    let folder = Folder::with(game(""));
    let mut child = folder.command("check --watch Demo.lud").spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next();
    folder.write("Demo.lud", game("(players two)"));
    let later = lines.find(|line| line.contains("error"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(first.as_deref(), Some("No problems found."));
    assert_has(&later.unwrap(), "1 error");
}

#[test]
fn doc_explains_ludemes_kinds_and_defines() {
    let doc = |topic: &str| Folder::new().run(&format!("doc {topic}"));
    assert_has(&doc("is Line").out, "exact:");
    assert_has(&doc("role").out, "`Mover`");
    assert_has(&doc("StepToEmpty").out, "(define \"StepToEmpty\"");
    assert_has(&doc("custodian").err, "did you mean `custodial`?");
}

#[test]
fn each_command_has_an_example_and_a_completion() {
    let folder = Folder::new();
    let (help, script) = (folder.run("--help").out, folder.run("completions fish").out);
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|&command| command != "help").collect();
    assert!(commands.contains(&"check"));
    for command in commands {
        assert_has(folder.run(&format!("{command} --help")).out.split("Example: ").nth(1).unwrap(), command);
        assert_has(&script, &format!("\"{command}\""));
    }
}
