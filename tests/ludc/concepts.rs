//! `ludc info`: concepts are those of the game as it plays.

use serde_json::Value;

use crate::support::{Folder, assert_has, example, game, read};

fn info(text: &str) -> Value {
    serde_json::from_str(&Folder::with(text).run("info Demo.lud --json").out).unwrap()
}

/// Those that are not zero, of the concepts that start in one of these ways.
fn held(text: &str, starts: &[&str]) -> String {
    let report = info(text);
    let concepts = report["concepts"].as_object().unwrap_or_else(|| panic!("{report}"));
    let is_wanted = |name: &str| starts.iter().any(|start| name.starts_with(start));
    let mut names: Vec<&str> = concepts
        .iter()
        .filter(|(name, value)| is_wanted(name) && **value != 0.0)
        .map(|(name, _)| name.as_str())
        .collect();
    names.sort_unstable();
    names.join(" ")
}

fn moving(rule: &str) -> String {
    game(&format!(
        "(equipment {{(board (square 4)) (piece \"Disc\" Each)}})
(start {{(place \"Disc1\" (sites Bottom)) (place \"Disc2\" (sites Top))}})
(play (forEach Piece {rule}))
(end (if (= 30 (count Moves)) (result Mover Win)))"
    ))
}

#[test]
fn each_kind_of_move_and_capture_is_told_from_play() {
    let step = "(move Step (to if:(is Empty (to))))";
    let hop =
        "(move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))";
    let cases = [
        (step.to_owned(), "move_step"),
        ("(move Slide)".to_owned(), "move_slide move_step"),
        ("(move Leap \"KnightWalk\" (to if:(is Empty (to))))".to_owned(), "move_leap"),
        (
            "(move Step (to if:(not (is Friend (who at:(to)))) (apply (remove (to)))))".to_owned(),
            "capture capture_replace move_step",
        ),
        (format!("(or {step} {hop})"), "capture capture_hop move_hop move_step"),
        (
            "(move Step (to if:(is Empty (to))) (then (remove (sites Around (last To) Enemy))))".to_owned(),
            "capture capture_other move_step",
        ),
        // The words are there, but the rule never applies.
        (format!("(if (= 99 (count Moves)) {hop} {step})"), "move_step"),
    ];
    for (rule, wanted) in cases {
        assert_eq!(held(&moving(&rule), &["move", "capture"]), wanted, "{rule}");
    }
}

#[test]
fn chance_and_secrets_count_only_if_they_come_into_play() {
    let luck = |text: &str| held(text, &["chance", "dice", "secrets"]);
    assert_eq!(luck(&example("KuhnPoker")), "chance_at_start secrets");
    assert_eq!(luck(&example("Pig")), "chance_in_play dice");
    let idle = "(equipment {(board (square 3)) (piece \"Disc\" Each) (dice num:1)})
(start (place Random (sites {4}) {\"Disc1\"}))
(play (move Add (to (sites Empty)) (then (if (= 99 (count Moves)) (set Hidden at:0 to:P1)))))";
    assert_eq!(luck(&game(idle)), "");
}

#[test]
fn an_ending_is_told_from_its_rule_and_counted_in_play() {
    let concepts = &info(&example("TicTacToe"))["concepts"];
    let share = |name: &str| concepts[name].as_f64().unwrap();
    // Of all random games, 12.7% are drawn.
    assert!((0.05..0.22).contains(&share("draws")), "{concepts}");
    assert!((share("end_line") + share("draws") - 1.0).abs() < 1e-9 && share("end_fill") == share("draws"));
    let unreachable = game("(end {(if (is Line 4) (result Mover Win)) (if (no Moves Next) (result Mover Win))})");
    assert_eq!(held(&unreachable, &["goal", "end"]), "end_no_moves goal_line goal_no_moves");
}

#[test]
fn the_vector_keeps_its_order_and_the_manual_names_all_of_it() {
    let (report, manual) = (info(&example("TicTacToe")), read("docs/concepts.md"));
    let names = ludc_library::concepts::NAMES;
    let stored = read("tests/ludc/saved/concepts-1.txt");
    assert!(names.starts_with(&Vec::from_iter(stored.lines())));
    assert_eq!(report["vector"], Value::from_iter(names.iter().map(|name| report["concepts"][name].clone())));
    names.iter().for_each(|name| assert_has(&manual, &format!("`{name}`")));
}

#[test]
fn a_broken_file_costs_only_its_own_line() {
    let folder = Folder::with(game(""));
    folder.write("Bad.lud", "(game");
    let run = folder.run("info Bad.lud Missing.lud Demo.lud --json");
    let lines: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line["error"].is_string())), [true, true, false]);
    assert_eq!((run.status, &lines[2]["concepts"]["sites"]), (2, &9.0.into()));
}

#[test]
fn a_board_of_any_shape_has_its_tiling() {
    let boards = [
        ("(hex 4)", "hexagonal"),
        ("(hex Triangle 4)", "hexagonal"),
        ("(hex Star 2)", "hexagonal"),
        ("(rotate 90 (hex Diamond 4))", "hexagonal"),
        ("(tri Hexagon 3)", "triangular"),
        ("(tri 4)", "triangular"),
        ("(remove (square 4) cells:{0})", "square"),
        ("(rectangle 3 4)", "square"),
    ];
    for (board, tiling) in boards {
        let text = game(&format!("(equipment {{(board {board}) (piece \"Disc\" Each)}})"));
        assert_eq!(held(&text, &["board_squ", "board_hex", "board_tri"]), format!("board_{tiling}"), "{board}");
    }
}

#[test]
fn a_goal_may_be_reached_in_several_spellings() {
    for test in ["(is Within 1 in:(sites Top))", "(all Sites (sites Occupied by:Mover) if:(is In (site) (sites Top)))"]
    {
        assert_eq!(held(&game(&format!("(end (if {test} (result Mover Win)))")), &["goal"]), "goal_reach", "{test}");
    }
}
