//! `ludc eval`, and the parts of test scripts that use expressions.

use ludc_library::diagram::picture;
use ludc_library::internals::StateInternals;
use ludc_library::narration::Wording;
use ludc_library::secrets::visible;
use ludc_library::{Game, workbench};

use crate::support::{Folder, assert_has, blocks, example, examples, game, read};

fn value(name: &str, moves: &[&str], expression: &str) -> String {
    let mut state = Game::compile(&example(name)).unwrap().start(0).unwrap();
    moves.iter().for_each(|written| state.play(state.find_move(written).unwrap()).unwrap());
    workbench::evaluate(&mut state, expression).unwrap_or_else(|refusal| refusal.to_string())
}

/// What `ludc test` says of one test.
fn tested(game: &str, lines: &str) -> String {
    let folder = Folder::with(game);
    folder.write("Demo.test", format!("ludc test 1\ntest It\n{lines}\n"));
    let run = folder.run("test --update Demo.lud");
    run.out.replace("wrote   Demo.snap\n", "") + &run.err
}

fn assert_passes(name: &str, lines: &str) {
    assert_eq!(tested(&example(name), lines), "ok      Demo.test: It\n");
}

#[test]
fn every_kind_of_expression_has_a_value() {
    let in_catchup = |expression| value("Catchup", &["E5", "A1", "B1"], expression);
    assert_eq!(in_catchup("\"Largest\""), "2");
    assert_eq!(in_catchup("(var \"Allowance\")"), "3");
    assert_eq!(in_catchup("(is Mover P1)"), "True");
    assert_eq!(in_catchup("(sizes Group Next)"), "{2}");
    assert_eq!(in_catchup("(move Select (from (sites Occupied by:Next)))"), "2 moves: A1 B1");
    let region = value("TicTacToe", &["B2", "A1"], "(intersection (sites Around (last To)) (sites Empty))");
    assert_has(&read("docs/commands.md"), &region);
}

#[test]
fn a_bad_expression_says_why() {
    assert_has(&value("Catchup", &[], "(sites Emtpy)"), "did you mean `Empty`");
    assert_has(&value("Catchup", &[], "1) (2"), "cannot work out");
    assert_has(&value("Catchup", &[], "(/ 1 (count Moves))"), "zero");
    assert_has(&value("Catchup", &[], "(size Stack at:0)"), "several pieces on one site");
}

#[test]
fn play_works_out_an_expression() {
    let played = Folder::with(example("TicTacToe")).feed("play Demo.lud --human 1,2", "B2\neval (* 111 (last To))\n");
    assert_has(&played.out, "444");
}

#[test]
fn a_position_is_set_up() {
    assert_passes("TicTacToe", "| X X .\n| O O ·\n| . . Disc2\nturn 2\nmoves 4\nplay C2\nwinner 2");
    assert_passes("Towers", "put A1 Disc2*2 Disc1\nput B1 empty\nat A1 Disc2 Disc2 Disc1\nat B1 empty\nat A2 Disc2");
    assert_passes("Harvest", "put B1 Seed*7\nput C1 0\nat B1 Seed*7\nat C1 empty\nassert (= 3 (count at:3))");
    assert_passes("Catchup", "set Allowance 3\nplay A1 B1\nmover 1");
    assert_passes("Tricks", "do (set Score P2 10)\nput Hand1.1 Ace\nscores 0 10\nat Hand1.1 Ace");
}

#[test]
fn a_player_sees_only_what_is_not_hidden() {
    let drawn = "put Hand1.1 Ace\ndo (set Hidden What at:(handSite P1 0) to:P2)";
    assert_passes("Tricks", &format!("{drawn}\nsees 1 Hand1.1 Ace\nsees 2 Hand1.1 ?"));
    assert_has(&tested(&example("Tricks"), &format!("{drawn}\nsees 2 Hand1.1 Ace")), "expected Ace but found ?");
}

#[test]
fn a_detail_that_alone_is_hidden_shows_nowhere() {
    let cases = [
        ("Who", "\"Disc1\" 0", "\"Disc2\" 0", "Disc"),
        ("Count", "\"Disc2\" 0 count:2", "\"Disc2\" 0 count:5", "Disc2"),
        ("State", "\"Disc2\" 0 state:1", "\"Disc2\" 0 state:2", "Disc2"),
    ];
    for (secret, one, other, seen) in cases {
        let [one, other] = [one, other].map(|placed| {
            let text = game(&format!(
                "(start {{(place {placed}) (set Hidden {secret} at:0 to:P1)}})\n(play (move (from 0) (to 1)))"
            ));
            let (mut state, rename) = (Game::compile(&text).unwrap().start(0).unwrap(), str::to_owned);
            let view = state.view().unwrap();
            let words = Wording::new(state.rules(), &view, 1, 1 << 1, &rename).legal(state.legal_moves()[0]);
            assert_has(&tested(&text, "sees 1 A1 empty"), &format!("but found {seen}\n"));
            let engine = &visible(&state.rules().equipment, &view.sites[0].2, 1 << 1)[0];
            (words, engine.written(&state.rules().equipment), picture(&mut state, Some(1)).unwrap())
        });
        assert_eq!(one, other, "{secret}");
    }
}

#[test]
fn mistakes_in_a_script_are_named_at_their_lines() {
    let cases = [
        ("| X X\n| . . .\n| . . .", ":3: this row of the board has 3 sites, not 2"),
        ("| . . .", ":3: the board has 3 rows"),
        ("put A1 Queen", ":3: `Queen` is no piece"),
        ("set Score 3", ":3: the game has no variable"),
        ("turn 3", ":3: there is no P3"),
        ("play A1\nturn 2", ":4: `turn` must come at the start"),
        ("assert (is Full)", ":3: that does not hold"),
        ("assert (count Moves)", ":3: `assert` takes a test"),
        ("assert True\nalways (is Ful)", ":4: `Ful` is not a form"),
        ("never draw\nplay A1", ":4: `play` must come before"),
        ("keep Cross 1\nnever draw", ":3: the game has something called"),
    ];
    cases.iter().for_each(|(lines, message)| assert_has(&tested(&example("TicTacToe"), lines), message));
}

#[test]
fn a_broken_property_is_shrunk_to_a_short_game() {
    let script = read("examples/Catchup.test");
    let property =
        script.split("\n\n").find(|test| test.contains("Three stones follow")).unwrap().split_once('\n').unwrap().1;
    let said = tested(&example("Catchup").replace(" 3 2))", " 2 2))"), property);
    let line = said.lines().find_map(|line| line.trim().strip_prefix("play ")).unwrap();
    assert!(line.split(' ').count() <= 7, "{said}");
    assert_has(&tested(&example("TicTacToe"), "never draw"), "Draw");
    assert_has(&tested(&example("TicTacToe"), "finally (is Full)"), "wins");
    assert_passes("TicTacToe", "finally (or (is Full) (is Line 3))\nalways (<= (count Pieces P2) (count Pieces P1))");
}

/// Each example's script runs among the examples' own tests.
#[test]
fn every_recipe_of_the_cookbook_is_part_of_an_example() {
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let (cookbook, games) = (read("docs/cookbook.md"), examples());
    let recipes: Vec<_> = blocks(&cookbook).filter(|(language, _)| *language == "lud").collect();
    assert!(recipes.len() >= 7);
    for (_, recipe) in recipes {
        assert!(games.iter().any(|(_, game)| unspaced(game).contains(&unspaced(recipe))), "{recipe}");
    }
}
