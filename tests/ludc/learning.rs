//! What the computer players learn of a game, and the cache that keeps it.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Folder, assert_has, example, game};

/// Pawns step ahead and capture slantwise, and the first to cross wins.
const RACE: &str = r#"(players {(player N) (player S)})
(equipment {(board (square 6)) (piece "Pawn" Each (or (move Step Forward (to if:(is Empty (to)))) (move Step (directions {FR FL}) (to if:(not (is Friend (who at:(to)))) (apply (remove (to))))))) (regions P1 (sites Top)) (regions P2 (sites Bottom))})
(start {(place "Pawn1" (expand (sites Bottom))) (place "Pawn2" (expand (sites Top)))})
(play (forEach Piece))
(end (if (or (is In (last To) (sites Mover)) (no Pieces Next)) (result Mover Win)))"#;

/// Runs a command that keeps its cache in the folder.
fn run(folder: &Folder, line: &str) -> String {
    let output = folder.command(line).env("LUDC_CACHE", folder.path("cache")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn lessons(folder: &Folder) -> Vec<PathBuf> {
    std::fs::read_dir(folder.path("cache")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// With a budget of iterations, neither the learning nor the play depends on the clock.
const REPEATABLE: &str = "play Demo.lud --human 0 --iterations 30 --learn 0.5";

#[test]
fn auto_beats_plain_monte_carlo_search_with_as_much_work() {
    let line = "match Demo.lud auto mcts --games 20 --iterations 300 --learn 1 --json";
    let result: Value = serde_json::from_str(&run(&Folder::with(game(RACE)), line)).unwrap();
    assert!(result["wins"].as_u64() >= Some(16), "{result}");
}

#[test]
fn a_lesson_is_the_same_in_every_run_and_on_both_back_ends() {
    let lesson = |backend: &str| {
        let folder = Folder::with(game(RACE));
        let played = run(&folder, &format!("{REPEATABLE} --backend {backend}"));
        (played, std::fs::read(&lessons(&folder)[0]).unwrap())
    };
    assert!(lesson("jit") == lesson("vm"));
}

#[test]
fn the_cache_may_be_damaged_or_deleted_and_play_stays_the_same() {
    let folder = Folder::with(game(RACE));
    let played = run(&folder, REPEATABLE);
    assert_eq!(run(&folder, REPEATABLE), played);
    let [lesson] = &lessons(&folder)[..] else { panic!("one game gives one lesson") };
    std::fs::write(lesson, &std::fs::read(lesson).unwrap()[..40]).unwrap();
    assert_eq!(run(&folder, REPEATABLE), played);
    std::fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.write("cache", "a file where the folder should be");
    assert_eq!(run(&folder, REPEATABLE), played);
}

#[test]
fn a_lesson_belongs_to_the_rules_and_not_to_their_text() {
    let folder = Folder::with(game(""));
    let count_after = |text: String| {
        folder.write("Demo.lud", text);
        run(&folder, "learn Demo.lud --seconds 0.1");
        lessons(&folder).len()
    };
    assert_eq!(count_after(game("")), 1);
    assert_eq!(count_after(format!("// A comment.\n{}", game(""))), 1);
    assert_eq!(count_after(game("").replace("Mover Win", "Mover Loss")), 2);
}

#[test]
fn learn_says_what_the_evaluation_weighs() {
    assert_has(&run(&Folder::with(example("Catchup")), "learn Demo.lud --seconds 0.3"), "The evaluation weighs: ");
}
