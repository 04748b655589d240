//! `ludc trace`.

use crate::support::{Folder, assert_has, assert_snapshot, example, game};

const SLIDER: &str = "(start {(place \"Disc1\" 0) (place \"Disc2\" 1)})\n(play (forEach Piece (move Slide)))";

#[test]
fn a_move_shows_its_actions_its_then_and_the_end_rules() {
    let run = Folder::with(example("Lancers")).run("trace --last Demo.lud C1-C2 C5-C4 C2-C3 A5-A4 C3-C5");
    assert_eq!(run.status, 0);
    assert_snapshot("commands", "trace", &run.out);
}

#[test]
fn a_move_that_is_not_legal_shows_what_stopped_it() {
    let guarded =
        game("(play (do (move Add (to (sites Empty))) ifAfterwards:(not (is In (last To) (sites Corners)))))");
    let cases = [
        (example("Lancers"), "C1-C2 A5-A4 B1-C2", "(is Empty (to)) is False"),
        (example("Lancers"), "C1-C3", "(is Enemy (who at:(between))) is False"),
        (example("Lancers"), "C3-C4", "There is no piece at C3"),
        (example("Lancers"), "C5-C4", "not the mover's"),
        (example("Lancers"), "C1-E4", "No rule in force leads Lancer1 from C1 to E4"),
        (example("Harvest"), "1 8 1", "(is Occupied (from)) is False"),
        (game(SLIDER), "A1-C1", "Disc2 stands at B1"),
        (game(""), "B2 B2", "so it does not give B2"),
        (game(""), "Z9", "does not name sites"),
        (game(""), "A1 A2 B1 B2 C1 C3", "The game is over: P1 wins"),
        (guarded, "A1", "(not (is In (last To) (sites Corners))) is False"),
    ];
    for (text, moves, reason) in cases {
        let run = Folder::with(text).run(&format!("trace --last Demo.lud {moves}"));
        assert_eq!(run.status, 1, "{moves}: {run:?}");
        assert_has(&run.out, reason);
    }
}

#[test]
fn a_coordinate_of_a_vertex_is_not_taken_for_a_cell() {
    let parts = "(equipment {(board (square 3) use:Vertex) (piece \"Disc\" Each)})\n(play (move Add (to (sites Top))))";
    assert_has(&Folder::with(game(parts)).run("trace Demo.lud C1").out, "so it does not give C1");
}

#[test]
fn can_move_shows_the_move_that_it_found_or_what_stood_in_the_way() {
    let step = "(move Step (from (last To)) N (to if:(is Empty (to))))";
    let folder =
        Folder::with(game(&format!("(play (do (move Add (to (sites Empty))) ifAfterwards:(can Move {step})))")));
    assert_has(&folder.run("trace --last Demo.lud A2 A1").out, "(is Empty (to)) is False");
    let folder =
        Folder::with(game(&format!("(play (move Add (to (sites Empty)) (then (if (can Move {step}) (moveAgain)))))")));
    assert_has(&folder.run("trace Demo.lud A1").out, "offers a move from A1 to A2");
}

#[test]
fn a_saved_game_is_traced_and_may_go_on() {
    let folder = Folder::with(game(""));
    folder.feed("play Demo.lud --human 1,2", "A1\nB2\nsave saved.json\nquit\n");
    assert_has(&folder.run("trace Demo.lud --load saved.json").out, "2. P2 plays B2");
    assert_has(&folder.run("trace --last Demo.lud --load saved.json B2").out, "3. B2 is not legal");
}
