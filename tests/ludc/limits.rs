//! Past a limit, the refusal names it. `docs/limits.md` states them.

use crate::support::{Folder, assert_has, game};

#[test]
fn each_refusal_names_its_limit() {
    let doubling: String =
        (1..40).map(|level| format!("(define \"D{level}\" (+ \"D{0}\" \"D{0}\"))\n", level - 1)).collect();
    let equipment = |items: &str| format!("(equipment {{{items}}})");
    let cases = [
        (" ".repeat(3 << 20), "2097152 bytes"),
        (format!("(play {}(move Pass){})", "(or {".repeat(150), "})".repeat(150)), "200 brackets"),
        (format!("(define \"D0\" 1)\n{doubling}(play (move Add (to \"D39\")))"), "500000 tokens"),
        ("(play (move Add (to (sites {0..99999}))))".to_owned(), "10000 items"),
        (equipment("(board (square 500))"), "10000 vertices"),
        (equipment(&format!("(board (union {{{}}}))", "(square 30)".repeat(110))), "100000 vertices"),
        (equipment("(board (square 70))"), "4096"),
        (equipment("(board (square 3)) (hand Each size:3000)"), "4096"),
        (equipment(&format!("(board (square 3)) {}", "(piece \"Disc\")".repeat(2_100))), "4000 kinds"),
        (
            equipment("(board (square 3)) (regions \"Loop\" (sites \"Loop\"))")
                + "\n(play (move Add (to (sites \"Loop\"))))",
            "1000 levels",
        ),
    ];
    for (parts, limit) in cases {
        let run = Folder::with(game(&parts)).run("check Demo.lud");
        assert_eq!(run.status, 1, "{limit}");
        assert_has(&run.out, "[E0003]");
        assert_has(&run.out, limit);
    }
}

#[test]
fn a_rule_that_never_ends_is_an_error_at_its_line_and_the_position_survives() {
    let text = game("(play (or (move Add (to 0)) (move Pass (then (while (< (count Moves) 5) (set Counter 1))))))");
    let mut state = ludc::Game::compile(&text).unwrap().start(0).unwrap();
    let Err(ludc::Error::Game(problems)) = state.play(state.find_move("pass").unwrap()) else {
        panic!("the loop ended")
    };
    assert_eq!((problems[0].code(), problems[0].place()), ("E0301", Some((5, 54))));
    state.play(state.find_move("A1").unwrap()).unwrap();
    assert_eq!(state.mover(), Some(2));
}
