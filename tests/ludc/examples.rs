//! The games in `examples/`.

use crate::support::{Folder, ROOT, assert_snapshot, examples};

#[test]
fn each_is_clean_formatted_and_passes_its_own_tests() {
    for (name, _) in examples() {
        for command in ["check --deny-warnings --all-options", "fmt --check", "test"] {
            let run = Folder::new().run(&format!("{command} \"{ROOT}/examples/{name}.lud\""));
            assert_eq!(run.status, 0, "{command} {name}:\n{}{}", run.out, run.err);
        }
    }
}

#[test]
fn ir() {
    for (name, text) in examples() {
        assert_snapshot("ir", &name, &Folder::with(text).run("ir Demo.lud").out);
    }
}

#[test]
fn each_can_start_a_new_game_whose_tests_pass() {
    for (name, _) in examples() {
        let folder = Folder::new();
        assert_eq!(folder.run(&format!("new \"My Game\" --from {name}")).status, 0, "{name}");
        assert!(folder.read("My Game.lud").contains("(game \"My Game\""));
        assert_eq!(folder.run("test \"My Game.lud\"").status, 0, "{name}");
    }
}

/// Of the 255,168 games of noughts and crosses, 81,792 are won and 46,080 drawn on the ninth move.
#[test]
fn tic_tac_toe_has_the_known_number_of_long_games() {
    assert_eq!(Folder::new().run(&format!("perft \"{ROOT}/examples/TicTacToe.lud\" 9")).out, "127872\n");
}
