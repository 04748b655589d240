//! Other people's agents in a seat: programs, and Rust values.

use std::time::Duration;

use ludc::{Game, Match, State};
use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_has, game};

/// Runs a command in which `PLAYER` is this program.
fn with_program(folder: &Folder, line: &str, program: &str) -> Run {
    folder.run(&line.replace("PLAYER", &format!("\"program:{program}\"")))
}

fn engine() -> String {
    format!("'{}' engine --player mcts", env!("CARGO_BIN_EXE_ludc"))
}

fn result(run: &Run) -> Value {
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
}

/// The game with dice is played only if the program is told each throw.
#[test]
fn ludc_engine_can_take_a_seat() {
    for text in [game(""), include_str!("saved/Race.lud").to_owned()] {
        let line = "match Demo.lud PLAYER random --games 4 --seconds 0.002 --json";
        let result = result(&with_program(&Folder::with(text), line, &engine()));
        assert_eq!((&result["forfeits"], &result["games"]), (&json!([]), &json!(4)), "{result}");
    }
    let folder = Folder::with(game(""));
    assert_has(
        &with_program(&folder, "play Demo.lud --human 0 --seconds 0.002 --player PLAYER", &engine()).out,
        "P2 plays",
    );
    let report = with_program(&folder, "analyze Demo.lud --games 2 --iterations 9 --player PLAYER --json", &engine());
    assert_eq!(result(&report)["skilled"]["games"], 2);
}

#[cfg(unix)]
#[test]
fn a_program_that_misbehaves_forfeits_with_a_message() {
    let when_thinking =
        |answer: &str| format!("while read -r line; do case $line in *think*) {answer};; *) echo '{{}}';; esac; done");
    let cases = [
        ("exit 3".to_owned(), "it stopped without answering `load` (exit status: 3)"),
        (when_thinking("echo hello"), "\"hello\", which is not a JSON object"),
        (when_thinking(r#"echo '{"move":9}'"#), "it chose move 9"),
        (when_thinking(r#"echo '{"error":"out of ideas"}'"#), "out of ideas"),
        (when_thinking(r#"[ $seen ] || echo '{"move":0}'; seen=1"#), "it did not answer `think` within"),
    ];
    for (script, reason) in cases {
        let folder = Folder::with(game(""));
        folder.write("bot", script);
        let run = with_program(&folder, "match Demo.lud PLAYER random --games 1 --seconds 0.01", "sh bot");
        assert_has(&run.out, "game 1: program:sh bot forfeits: ");
        assert_has(&run.out, reason);
        assert_has(&run.out, "0 won, 0 drawn, 1 lost");
    }
}

#[cfg(unix)]
#[test]
fn a_program_is_not_told_what_the_rules_hide() {
    let folder = Folder::with(game(
        r#"(equipment {(board (square 3)) (piece "Disc" Each) (piece "Prize" P2)})
(start {(place "Prize2" 4) (set Hidden What at:4 to:P1)})"#,
    ));
    folder.write("bot", r#"while read -r line; do echo "$line" >>heard; echo '{"move":0}'; done"#);
    with_program(&folder, "match Demo.lud PLAYER random --games 1", "sh bot");
    assert_has(&folder.read("heard"), r#""4":"?""#);
    assert!(!folder.read("heard").contains("Prize"));
}

#[test]
fn a_missing_program_spoils_no_analysis() {
    let run = with_program(&Folder::with(game("")), "analyze Demo.lud --games 2 --player PLAYER", "./no-such-program");
    assert_eq!(run.status, 2);
    assert_has(&(run.out + &run.err), "cannot be started");
}

/// Whoever starts wins.
#[test]
fn a_match_gives_each_player_its_budget_and_its_results_by_seat() {
    let run = Folder::with(game("(end (if True (result Mover Win)))")).run("match Demo.lud random random --games 6");
    assert_has(&run.out, "as P1: 3 won, 0 drawn, 0 lost\n  as P2: 0 won, 0 drawn, 3 lost");
    let folder = Folder::with(game(""));
    let losses =
        |players| result(&folder.run(&format!("match Demo.lud {players} --games 20 --json")))["losses"].as_u64();
    assert_eq!(losses("mcts@5000 mcts@1"), Some(0));
    assert!(losses("mcts@1 mcts@5000") > Some(10));
}

#[test]
fn a_closure_that_panics_stalls_or_cheats_forfeits() {
    let game = Game::compile(&game("")).unwrap();
    let opening = game.start(0).unwrap().legal_moves()[0];
    let reason = |agent: &mut dyn ludc::Agent, patience| {
        let mut contest = Match::new(&game, 1);
        contest.patience = patience;
        let outcome = contest.play(agent, &mut |state: &State| state.legal_moves()[0]).unwrap();
        assert!(outcome.total.losses == 1 && outcome.forfeits[0].by_first, "{outcome:?}");
        outcome.forfeits[0].reason.clone()
    };
    assert_has(&reason(&mut |state: &State| state.legal_moves()[99], None), "it panicked: index out of bounds");
    assert_has(&reason(&mut |_: &State| opening, None), "not legal");
    let mut sleeper = |state: &State| {
        std::thread::sleep(Duration::from_millis(50));
        state.legal_moves()[0]
    };
    assert_has(&reason(&mut sleeper, Some(Duration::from_millis(1))), "it took over");
}

#[test]
fn a_puzzle_that_is_not_won_is_lost() {
    let folder = Folder::with(game("(players 1)\n(end (if True (result P1 Loss)))"));
    assert_has(&folder.run("match Demo.lud random random --games 2").out, "0 won, 0 drawn, 2 lost");
}
