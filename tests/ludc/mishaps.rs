//! What an unlucky designer meets: each of these could lose their work, or tell them something false.

use crate::support::{Folder, assert_has, game};

const SIZES: &str = r#"(game "Sized" (players 2) (equipment {(board (square <Size>)) (piece "Disc" Each)})
(rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))
(option "Board Size" <Size> args:{<size>} {(item "3" <3> "") (item "4" <4> "")*})"#;

#[test]
fn an_analysis_that_finishes_no_game_claims_nothing() {
    let slow = "(equipment {(board (square 19)) (piece \"Disc\" Each)})\n(end (if (is Full) (byScore)))\n\
        (play (move Add (to (sites Empty)) (then (forEach Value min:1 max:3000 (forEach Value min:1 max:3000 (addScore Mover (% (value) 2)))))))";
    let report = Folder::with(game(slow)).run("analyze Demo.lud --seconds 0.05").out;
    assert_has(&report, "no time to finish any game");
    assert!(!report.contains("never") && !report.contains("None of") && !report.contains("0%"), "{report}");
}

#[test]
fn a_game_can_be_saved_after_a_rule_has_failed() {
    let folder =
        Folder::with(game("(play (move Add (to (sites Empty)) (then (set Score Mover (/ 6 (- 3 (count Moves)))))))"));
    for (humans, saved) in [("1,2", "B1=Disc2"), ("1", "A1=Disc1")] {
        let run =
            folder.feed(&format!("play Demo.lud --iterations 50 --human {humans}"), "A1\nB1\nC1\nsave \"kept.json\"\n");
        assert_eq!(run.status, 1);
        assert_has(&run.err, "divides by zero");
        assert_has(&folder.read("kept.json"), saved);
    }
}

#[test]
fn a_saved_game_keeps_its_board_when_the_default_changes() {
    let folder = Folder::with(SIZES);
    folder.feed("play Demo.lud --human 1,2", "B2\nsave kept.json\n");
    folder.write("Demo.lud", SIZES.replace("\"\")*", "\"\")").replace("<3> \"\")", "<3> \"\")*"));
    assert_has(&folder.feed("play Demo.lud --human 1,2 --load kept.json", "moves\n").out, "D4");
    folder.write("Demo.lud", SIZES.replace("\"4\" <4>", "\"5\" <5>"));
    assert_has(&folder.run("render Demo.lud --load kept.json").err, "saved with \"Board Size/4\"");
}

#[test]
fn a_snapshot_or_a_saved_game_is_replaced_only_by_its_like() {
    let folder = Folder::with(game(""));
    folder.run("test --update Demo.lud");
    let played = folder.feed("play Demo.lud --human 1,2", "save kept.json\nsave Demo.snap\n");
    assert_has(&played.out, "would overwrite a snapshot");
    assert_has(&folder.run("render Demo.lud -o kept.json").err, "would overwrite a saved game");
    folder.write("Demo.snap", format!("\u{feff}{}", folder.read("Demo.snap")));
    assert_eq!(folder.run("test Demo.lud").status, 0);
}

#[test]
fn a_step_that_can_never_fail_gets_a_warning() {
    let folder = Folder::with(game(""));
    folder.write("Demo.test", "ludc test 1\ntest Typos\nplay A1\nillegal A1 pass A1-B2 Z99 psas\n");
    let run = folder.run("test --update Demo.lud");
    assert_eq!((run.status, run.err.lines().count()), (0, 2));
    assert_has(&run.err, "Demo.test:4: `Z99` names no site");
}

#[test]
fn a_file_that_mixes_encodings_is_not_rewritten() {
    let mixed = [b"\xef\xbb\xbf// caf\xe9\n", game("").as_bytes()].concat();
    let folder = Folder::with(&mixed);
    assert_has(&folder.run("fmt Demo.lud").err, "mixes encodings");
    assert_eq!(std::fs::read(folder.path("Demo.lud")).unwrap(), mixed);
}

#[test]
fn moves_that_an_edit_cuts_off_come_back_when_it_is_undone() {
    use ludc_library::session::Session;
    use ludc_library::{Budget, Settings, Source};

    let source = |size: &str| Source::new("Demo.lud", SIZES.replace("(square <Size>)", size));
    let mut session = Session::open(
        source("(square 4)"),
        Settings::default(),
        (Default::default(), Budget::Iterations(1)),
        0,
        |_| None,
    )
    .ok()
    .unwrap();
    let mut state = session.state().unwrap().clone();
    ["A1", "D4", "B1"].iter().for_each(|written| state.play(state.find_move(written).unwrap()).unwrap());
    session.move_to(state);
    for (board, moves) in [("(square 2)", 1), ("(square 3)", 1), ("(square 4)", 3)] {
        session.edit(source(board));
        let recipe = session.recipe();
        session.reload(&recipe, recipe.reload());
        assert_eq!(session.state().unwrap().moves_played().len(), moves);
    }
}
