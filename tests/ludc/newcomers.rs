//! Mistakes that were made in writing games from the manual alone, and what ludc says of each.

use crate::support::{Folder, assert_has, diagnostics, found, game, read};

fn help(parts: &str) -> String {
    diagnostics(&game(parts)).iter().filter_map(|found| found.help.clone()).collect::<Vec<_>>().join("\n")
}

fn ending_if(test: &str) -> String {
    format!("(end (if {test} (result Mover Win)))")
}

#[test]
fn a_form_that_the_language_lacks_gets_the_one_that_does_its_job() {
    for (test, advice) in [
        ("(< 5 (sum {1 2 (count Moves)}))", "`(+ {…})`"),
        ("(any Sites (sites Top) if:(is Occupied (site)))", "(not (all Sites"),
        ("(< 2 (count Sites in:(sites Top) if:(is Empty (site))))", "in:(forEach REGION"),
        ("(< 2 (+ (forEach Site (sites Top) (site))))", "(results from:"),
        (r#"(let "A" (last To) (< "A" 3))"#, r#"(named "A")"#),
    ] {
        assert_has(&help(&ending_if(test)), advice);
    }
    assert_has(&help("(play (move Roll))"), "`(roll)`");
    assert_has(&help("(end (if (is Full) (byScore Lowest)))"), "misere:True");
}

#[test]
fn a_loop_over_pieces_that_are_nobodys_names_their_owner() {
    let moving = |owner: &str| {
        let ball = r#"(piece "Ball" Neutral (move Step (to if:(is Empty (to)))))"#;
        let start = r#"(start (place "Ball0" 4))"#;
        format!("(equipment {{(board (square 3)) {ball}}})\n{start}\n(play (forEach Piece \"Ball\" {owner}))")
    };
    assert_has(&help(&moving("")), "give `Neutral` as the owner");
    assert_has(&help(&moving("Shared")), "give `Neutral` as the owner");
    assert_eq!(help(&moving("Neutral")), "");
}

#[test]
fn a_piece_that_looks_from_the_last_move_is_found() {
    let looking = |from: &str| {
        let moves = format!("(forEach Piece (move (from) (to (sites LineOfSight Farthest{from}))))");
        found(&format!("(start {{(place \"Disc1\" 0) (place \"Disc2\" 7)}})\n(play {moves})"))
    };
    assert_eq!(looking(""), ["W0214 (sites LineOfSight Farthest)"]);
    assert!(looking(" at:(from)").is_empty());
}

#[test]
fn a_second_move_that_is_always_there_and_a_slide_onto_enemies_are_left_alone() {
    let twice = "(play (move Add (to (sites Board)) (then (if (is Prev Next) (moveAgain)))))";
    assert!(found(&format!("{twice}\n{}", ending_if("(no Moves Next)"))).is_empty());
    let start = r#"(start {(place "Disc1" {0 1}) (place "Disc2" 8)})"#;
    assert!(
        found(&format!("{start}\n(play (forEach Piece (move Slide (to if:(is Enemy (who at:(to)))))))")).is_empty()
    );
}

#[test]
fn a_trace_says_that_vertices_have_no_adjacent_diagonals() {
    let trace = |direction: &str| {
        let board = r#"(equipment {(board (square 3) use:Vertex) (piece "Disc" Each)})"#;
        let end = ending_if(&format!("(is Connected {direction} {{(sites Top) (sites Bottom)}})"));
        Folder::with(game(&format!("{board}\n{end}"))).run("trace --last Demo.lud A1 C1 B2").out
    };
    assert_has(&trace(""), "`All` takes in the diagonals");
    assert!(!trace("All").contains("takes in the diagonals"));
}

#[test]
fn a_failed_test_shows_what_was_compared_and_when_the_dice_were_rolled() {
    let folder = Folder::with(game(
        "(equipment {(board (square 1)) (dice num:1)})\n(play (roll (then (addScore Mover (face 1)))))",
    ));
    let script = "dice 1\nplay other\ndice 4\nplay other\nassert (= 5 (score P2))";
    folder.write("Demo.test", format!("ludc test 1\ntest It\n{script}\n"));
    let run = folder.run("test --update Demo.lud");
    assert_has(&run.out, "that does not hold; (score P2) is 2");
    assert_has(&run.out, "decides the roll after the next move");
}

#[test]
fn two_slips_at_once_are_left_for_that_reason() {
    let play = "(play (move Add (to (sites Empty) if:(or (= (to) 0) (= (to) 1) (= (to) 2)))))";
    let end = ending_if("(and (is Occupied 0) (is Occupied 1) (is Occupied 2))");
    let run = Folder::with(game(&format!("{play}\n{end}"))).run("check --fix Demo.lud");
    assert_has(&(run.out + &run.err), "while other errors remain");
}

#[test]
fn the_cookbooks_short_answers_do_what_they_say() {
    let cookbook = read("docs/cookbook.md");
    let table = cookbook.split("## Short answers").nth(1).unwrap().split("\n## ").next().unwrap();
    let pieces = r#"(equipment {(board (square 3)) (piece "Disc" Each) (piece "Ball" Neutral)})"#;
    let folder = Folder::with(game(&format!("{pieces}\n(start {{(place \"Disc1\" 6) (place \"Ball0\" 0)}})")));
    let value = |form: &str| {
        let printed = folder.command("eval Demo.lud").arg(form).output().unwrap().stdout;
        String::from_utf8(printed).unwrap().trim().to_owned()
    };
    let values: Vec<String> = table.lines().filter_map(|row| row.split('`').nth(1)).map(value).collect();
    assert_eq!(values, ["True", "2", "6", "3 moves: A1-B1 A1-A2 A1-B2", "3 moves: A3-C1 A3-A2 A3-C3"]);
}
