//! A name stays text in a terminal, whichever command prints it.

use serde_json::Value;

use crate::support::{Folder, assert_has};

/// An escape sequence, a bell, a one-character escape, a delete, and a mark that turns the line round.
const NAME: &str = "a\u{1b}[31m\u{7}\u{9b}\u{7f}\u{202e}z";

const GAME: &str = r#"(game "NAME" (players 2)
    (equipment {(board (square 3) (track "NAMEt" {0 1 2})) (piece "NAMEp" Each) (regions "NAMEr" P1 (sites Top))})
    (rules
        (start (place "NAMEp1" 0))
        (play (or
            (forEach Site (sites Empty) (move Add (to (site)) (then (set Var "NAME" (+ 1 (var "NAME"))))))
            (move Propose "NAME")))
        (end {(if (is Line 3) (result Mover Win)) (if (> (count Moves) 5) (result All Draw))})))
(option "NAME" <O> args:{<a>} {(item "NAME" <1> "") (item "b" <2> "")})
"#;

/// A file that is mostly control characters is refused as binary, so this one is padded.
fn named(text: &str) -> String {
    text.replace("NAME", NAME) + &"\n".repeat(5_000)
}

fn folder() -> Folder {
    let folder = Folder::with(named(GAME));
    folder.write("Other.lud", named(&GAME.replace("1\" 0", "1\" 1")));
    folder.write("Bad.lud", named(&GAME.replace("place \"NAMEp1", "place \"NAMEqqqqqqqq")));
    folder.write("Demo.snap", named("ludc snapshot 1\nNAME"));
    folder.write("Demo.test", named("ludc test 1\ntest NAME\nmoves 1"));
    folder
}

#[test]
fn no_command_prints_a_control_character() {
    let requests = "{\"op\":\"load\",\"file\":\"Demo.lud\"}\n{\"op\":\"reset\"}\n";
    let runs = [
        ("check Bad.lud", ""),
        ("check --fix Bad.lud", ""),
        ("check --format json Bad.lud", ""),
        ("new a\u{202e}z", ""),
        ("fmt --check NAME.lud", ""),
        ("test Demo.lud", ""),
        ("doc NAME", ""),
        ("play Demo.lud --player random --learn 0", "moves\nhint\nB2\nNAME\n"),
        ("render Demo.lud", ""),
        ("analyze Demo.lud --games 2 --iterations 2 --learn 0", ""),
        ("analyze Demo.lud Bad.lud --games 2 --iterations 2 --learn 0 --sweep NAME", ""),
        ("analyze Demo.lud Bad.lud --games 2 --iterations 2 --learn 0 --json", ""),
        ("analyze Demo.lud Bad.lud --games 2 --iterations 2 --learn 0 --csv", ""),
        ("diff Demo.lud Other.lud --seconds 0.05", ""),
        ("diff Demo.lud Other.lud --seconds 0.05 --json", ""),
        ("match Bad.lud random random", ""),
        ("trace Demo.lud B2 A1", ""),
        ("info Demo.lud Bad.lud", ""),
        ("info Demo.lud Bad.lud --json", ""),
        ("solve Demo.lud B2", ""),
        ("learn Demo.lud --seconds 0.05", ""),
        ("board Demo.lud", ""),
        ("expand Demo.lud", ""),
        ("ir Demo.lud", ""),
        ("ir Demo.lud --rules", ""),
        ("expand Demo.lud --portable", ""),
        ("eval Demo.lud NAME B2", ""),
        ("perft Bad.lud 1", ""),
        ("bench Demo.lud --explain", ""),
        ("engine", requests),
        ("gtp", "NAME\nplay black NAME\n"),
        ("halma", ""),
    ];
    let folder = folder();
    folder.write("input.txt", NAME);
    for (line, input) in runs {
        let run = folder.feed(&line.replace("NAME", NAME), &input.replace("NAME", NAME));
        let printed = run.out + &run.err;
        let is_command = |letter: char| letter == '\u{202e}' || (letter.is_control() && letter != '\n');
        assert!(
            !printed.is_empty() && !printed.contains("Usage:") && !printed.contains(is_command),
            "{line}: {printed:?}"
        );
    }

    // These print no name, or speak only to a program.
    let exempt = ["export", "lsp", "serve", "completions", "help"];
    let help = folder.run("--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for command in listed.map_while(|line| line.split_whitespace().next()) {
        let is_run = runs.iter().any(|(line, _)| line.split(' ').next() == Some(command));
        assert!(is_run || exempt.contains(&command), "`{command}` is not tried");
    }
}

#[test]
fn a_program_still_gets_each_name_exactly() {
    let folder = folder();
    let problem: Value =
        serde_json::from_str(folder.run("check --format json Bad.lud").out.lines().next().unwrap()).unwrap();
    assert_has(problem["message"].as_str().unwrap(), NAME);
    assert_has(&folder.feed("fmt -", &named(GAME)).out, NAME);
    folder.feed("play Demo.lud --human 1,2", "B2\nsave saved.json\n");
    assert!(!folder.read("saved.json").contains('\u{9b}'));
    assert_eq!(folder.run("render Demo.lud --load saved.json").err, "");
}
