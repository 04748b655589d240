//! What lints must leave alone. `docs/errors.md` has an example of what each finds.

use crate::support::{Folder, assert_has, found, game};

const NOTHING: [&str; 0] = [];

#[test]
fn a_comment_allows_a_lint_for_its_form_or_its_line() {
    let never = "(end (if (> (var \"Taken\") 3) (result Mover Win)))";
    assert_eq!(found(never), ["W0205 \"Taken\""]);
    assert_eq!(found(&format!("{never} // allow(W0205)")), NOTHING);
    assert_eq!(found(&format!("// allow(W0105, W0205)\n{never}")), NOTHING);
    assert_eq!(found(&format!("{never} // allow(W0206)")), ["W0205 \"Taken\""]);
    assert_eq!(found("// allow(W0105)\n(define \"One\" 1)\n(define \"Two\" 2)"), ["W0105 \"Two\""]);
}

#[test]
fn a_comment_cannot_allow_a_game_that_does_not_compile() {
    assert_eq!(found("(play (move Add (to (sites Emtpy)))) // allow(E0203)"), ["E0203 Emtpy"]);
}

#[test]
fn what_another_option_uses_is_not_unused() {
    let parts = "(define \"Ends\" (sites Corners))\n(play (move Add (to <Where>)))\n\
                 (option \"Where\" <Where> args:{<sites>} {(item \"Any\" <(sites Empty)> \"\") (item \"Ends\" <\"Ends\"> \"\")})";
    assert_eq!(found(parts), NOTHING);
}

#[test]
fn a_condition_that_a_player_or_an_argument_decides_is_not_constant() {
    assert_eq!(found("(play (if (is Mover P1) (move Add (to 0)) (move Pass)))"), NOTHING);
    assert_eq!(found("(define \"Put\" (if (= #1 1) (move Add (to 0))))\n(play (\"Put\" 1))"), NOTHING);
}

#[test]
fn a_site_is_bound_in_its_own_move_and_not_in_its_then() {
    assert_eq!(found("(play (move Add (to (sites Board) if:(is Empty (to)))))"), NOTHING);
    assert_eq!(found("(play (move Add (to (sites Empty)) (then (remove (to)))))"), ["W0206 (to)"]);
}

#[test]
fn a_phase_is_reached_by_name_by_order_or_by_starting_in_it() {
    let phases = |first: &str, second: &str| {
        let play = "(play (move Add (to (sites Empty))))";
        let end = "(end (if (is Full) (result Mover Win)))";
        found(&format!("(rules phases:{{(phase \"A\" P1 {play} {first}) (phase \"B\" {second} {play})}} {end})")).len()
    };
    assert_eq!(
        [phases("(nextPhase \"B\")", "P1"), phases("(nextPhase)", "P1"), phases("", "P2"), phases("", "P1")],
        [0, 0, 0, 1]
    );
}

#[test]
fn a_region_misspelt_for_one_player_is_found_where_it_is_declared() {
    let items = r#"(board (square 3)) (piece "Disc") (regions "Home" P1 (sites Top)) (regions "Hoem" P2 {0})"#;
    let parts = format!("(equipment {{{items}}})\n(play (move Add (to (sites Mover \"Home\"))))");
    assert_eq!(found(&parts), [r#"W0202 (regions "Hoem" P2 {0})"#]);
}

#[test]
fn an_end_rule_needs_a_result() {
    assert_eq!(found("(end (if (is Full)))"), ["W0209 (if (is Full))"]);
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::with(game("(define \"Spare\" 1)"));
    assert_eq!([folder.run("check Demo.lud").status, folder.run("check --deny-warnings Demo.lud").status], [0, 1]);
}

#[test]
fn all_options_finds_a_mistake_in_an_item_that_is_not_the_default() {
    let option = "(option \"Where\" <Where> args:{<sites>} {(item \"Any\" <Empty> \"\") (item \"Edge\" <Outre> \"\")})";
    let folder = Folder::with(game(&format!("(play (move Add (to (sites <Where>))))\n{option}")));
    assert_eq!(folder.run("check Demo.lud").status, 0);
    let run = folder.run("check --all-options Demo.lud");
    assert_eq!(run.status, 1);
    assert_has(&run.out, "with the option `Where/Edge`");
}
