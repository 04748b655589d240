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

#[test]
fn all_options_checks_rulesets_too() {
    let folder = Folder::with(game(r#"(rulesets {(ruleset "Ruleset/Odd" {"Colour/Red"})})"#));
    assert_eq!(folder.run("check Demo.lud").status, 0);
    let run = folder.run("check --all-options Demo.lud");
    assert_eq!(run.status, 1);
    assert_has(&run.out, "with the ruleset `Odd`");
}

/// What `ludc check` finds, with the warnings that need play. A warning does not make it fail.
fn codes(parts: &str) -> Vec<String> {
    let run = Folder::with(game(parts)).run("check --format json Demo.lud");
    assert_eq!(run.status, 0, "{run:?}");
    let code = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["code"].as_str().unwrap().to_owned();
    run.out.lines().map(code).collect()
}

fn after_adding(effect: &str) -> String {
    format!("(play (move Add (to (sites Empty)) (then {effect})))")
}

const DICE: &str = "(equipment {(board (square 3)) (piece \"Disc\" Each) (dice num:1)})\n";

#[test]
fn a_test_is_stale_in_and_unless_the_old_value_is_of_use() {
    let with_dice = |effect| codes(&(DICE.to_owned() + &after_adding(effect)));
    assert_eq!(with_dice("(and (roll) (if (= (count Pips) 6) (moveAgain)))"), ["W0211"]);
    assert_eq!(with_dice("(and (if (= (count Pips) 6) (moveAgain)) (roll))"), NOTHING);
    assert_eq!(with_dice("(seq {(roll) (if (= (count Pips) 6) (moveAgain))})"), NOTHING);
    assert_eq!(codes(&after_adding("(and (set Var (last To)) (if (= (var) 4) (moveAgain)))")), ["W0211"]);
    assert_eq!(codes(&after_adding("(and (set Var (last To)) (if (< (var) (last To)) (moveAgain)))")), NOTHING);
    assert_eq!(codes(&after_adding("(and (set Var 1) (if (!= (var) 1) (moveAgain)))")), NOTHING);
}

#[test]
fn a_sum_is_reported_only_if_its_variable_is_unset_in_play_and_its_author_unaware() {
    let sum = "(set Var (+ (var) (last To)))";
    assert_eq!(codes(&after_adding(sum)), ["W0212"]);
    assert_eq!(codes(&after_adding(&format!("(if (= (count Moves) 1) (set Var 0) {sum})"))), NOTHING);
    assert_eq!(codes(&after_adding(&format!("(if (> (var) 9) (set Var -1) {sum})"))), NOTHING);
    assert_eq!(codes(&after_adding("(set Var (+ (max 0 (var)) (last To)))")), NOTHING);
    assert_eq!(codes(&(after_adding(sum) + " // allow(W0212)")), NOTHING);
}

#[test]
fn an_inner_site_is_reported_where_the_outer_is_meant() {
    let ending = |test: &str| codes(&format!("(end (if (all Sites (sites Empty) if:{test}) (result Mover Win)))"));
    assert_eq!(ending("(all Sites (sites Around (site)) if:(= (who at:(site)) (who at:(site))))"), ["W0213"]);
    assert_eq!(ending("(all Sites (sites Around (site)) if:(is Occupied (site)))"), NOTHING);
    let near = "(define \"Near\" (sites Around #1 if:#2))\n";
    let play = "(play (move Add (to (sites Empty) if:(< 0 (count Sites in:(\"Near\" (to) (is Empty (to))))))))";
    assert_eq!(codes(&format!("{near}{play}")), NOTHING);
}

#[test]
fn the_last_move_may_be_read_in_a_reply_to_it() {
    let adding = |sites: &str| codes(&format!("(play (move Add (to {sites} (apply (set Score Mover (last To))))))"));
    assert_eq!(adding("(sites Empty)"), ["W0214"]);
    assert_eq!(adding("(difference (sites Empty) (sites Around (last To)))"), NOTHING);
    assert_eq!(codes(&after_adding("(set Score Mover (last To))")), NOTHING);
}

#[test]
fn a_stack_is_hidden_level_by_level() {
    let deck = |hiding: &str| codes(&format!("(start {{(place Stack \"Disc1\" 0 count:3) {hiding}}})"));
    assert_eq!(deck("(set Hidden at:0 to:All)"), ["W0215"]);
    assert_eq!(deck("(forEach Value min:0 max:2 (set Hidden at:0 level:(value) to:All))"), NOTHING);
    assert_eq!(deck("(set Hidden at:1 to:All)"), NOTHING);
}

#[test]
fn operands_may_be_alike_in_one_use_of_a_define() {
    let both = "(define \"Both\" (move Add (to (intersection (sites Empty) (union #1 #2)))))\n";
    let (alike, unlike) = ("(\"Both\" (sites Top) (sites Top))", "(\"Both\" (sites Top) (sites Left))");
    assert_eq!(codes(&format!("{both}(play {alike})")), ["W0216"]);
    assert_eq!(codes(&format!("{both}(play (or {alike} {unlike}))")), NOTHING);
}

#[test]
fn a_site_a_branch_or_a_move_may_be_repeated_by_mistake() {
    assert_eq!(found(r#"(start (place "Disc1" {"A1" "B1" "A1"}))"#), [r#"W0216 "A1""#]);
    assert_eq!(found(r#"(start (place "Disc1" {0 1} counts:{2 2}))"#), NOTHING);
    assert_eq!(found("(play (move Add (to (sites {0 1 1}))))"), ["W0216 1"]);
    assert_eq!(found("(play (if (is Mover P1) (move Add (to 0)) (move Add (to 0))))"), ["W0216 (move Add (to 0))"]);
    assert_eq!(found("(play (or {(move Pass) (move Add (to 0)) (move Pass)}))"), ["W0216 (move Pass)"]);
}

#[test]
fn bad_luck_may_leave_no_first_move() {
    let play = "(play (do (roll) next:(if (> (count Pips) 6) (move Add (to (sites Empty))))))";
    assert_eq!(codes(&format!("{DICE}{play}")), NOTHING);
    assert_eq!(codes("(play (if (> (count Moves) 0) (move Add (to (sites Empty)))))"), ["W0217"]);
}

#[test]
fn a_fault_comes_with_a_game_that_shows_it_and_a_costly_move_is_no_fault() {
    let folder = Folder::with(game(&after_adding("(set Score Mover (/ 6 (- 2 (count Moves))))")));
    let warning = folder.run("check Demo.lud").out;
    let command = warning.split('`').find_map(|part| part.strip_prefix("ludc ")).unwrap();
    assert_has(&folder.run(&command.replace("FILE", "Demo.lud")).err, "E0301");
    let costly = "(forEach Value min:0 max:9000 (forEach Value min:0 max:9000 (if (= (value) (var)) (set Var 0))))";
    assert_eq!(codes(&after_adding(costly)), NOTHING);
}

#[test]
fn a_loop_s_value_in_a_then_is_explained() {
    let play = "(play (forEach Value min:1 max:2 (move Pass (then (set Score Mover (value))))))";
    assert_has(&Folder::with(game(play)).run("check Demo.lud").out, "when the loop has ended");
}
