//! Text in, expanded game out: what options, rulesets, defines and ranges turn into.

use ludc_grammar::{Code, NodeKind, Parsed, Selection, parse};

const PRELUDE: &str = r#"(define "Enemy" (is Enemy #1)) (define "Take" (if ("Enemy" #1) (remove "Depth")))"#;

fn parsed(text: &str, options: &[&str], ruleset: Option<&str>) -> Parsed {
    let options = options.iter().map(|&option| option.to_owned()).collect();
    parse(text, PRELUDE, &Selection { options, ruleset: ruleset.map(str::to_owned), ..Selection::default() })
}

fn one_line(parsed: &Parsed) -> String {
    parsed.game.as_ref().unwrap_or_else(|| panic!("{:#?}", parsed.diagnostics)).to_string()
}

#[track_caller]
fn expands(text: &str, expected: &str) {
    assert_eq!(one_line(&parsed(text, &[], None)), expected);
}

#[test]
fn values_have_their_kinds() {
    let game = parsed(r#"(game "a \"b\" // c" -3 .5 Off at: {}) // note"#, &[], None).game.unwrap();
    let kinds: Vec<_> = game.children().iter().map(|node| node.kind.clone()).collect();
    let text = NodeKind::Str("a 'b' // c".into());
    let name = NodeKind::Name("Off".into());
    assert_eq!(kinds, [text, NodeKind::Int(-3), NodeKind::Float(0.5), name, NodeKind::List(Vec::new())]);
    assert_eq!(game.children()[4].label.as_ref().unwrap().name, "at");
}

#[test]
fn a_define_is_called_bare_or_in_brackets() {
    expands(r#"(define "N" 4) (game "G" "N" ("N") size:"N")"#, r#"(game "G" 4 4 size:4)"#);
}

#[test]
fn an_argument_left_out_vanishes() {
    expands(r#"(define "F" (f #1 #2 at:#3)) (game ("F" ~ if:(g 1)) "F")"#, "(game (f if:(g 1)) (f))");
}

#[test]
fn an_argument_is_pasted_as_text() {
    expands(r#"(define "F" (#2 P#1 "Pawn#1" -#1 0..#1)) (game ("F" 2 <=))"#, r#"(game (<= P2 "Pawn2" -2 0 1 2))"#);
}

#[test]
fn a_pasted_string_may_name_a_define() {
    expands(r#"(define "Go" ("Move#1" 7)) (define "MoveUp" (up #1)) (game ("Go" Up))"#, "(game (up 7))");
}

#[test]
fn a_define_may_be_its_own_argument() {
    expands(r#"(define "Not" (not #1)) (game ("Not" ("Not" True)))"#, "(game (not (not True)))");
}

#[test]
fn defines_expand_in_the_order_written() {
    let (pair, first) = (r#"(define "Pair" 1 2)"#, r#"(define "First" (f #1))"#);
    expands(&format!(r#"{pair} {first} (game ("First" "Pair"))"#), "(game (f 1))");
    expands(&format!(r#"{first} {pair} (game ("First" "Pair"))"#), "(game (f 1 2))");
}

#[test]
fn a_define_inside_a_define_sees_the_outer_arguments() {
    expands(r#"(define "Outer" (define "Inner" (in #1)) (out ("Inner" 2))) (game ("Outer" 1))"#, "(game (out (in 1)))");
}

#[test]
fn a_game_may_share_its_name_with_a_define() {
    expands(r#"(define "Go" 1) (game "Go" "Go")"#, r#"(game "Go" 1)"#);
}

#[test]
fn the_prelude_prefers_its_own_defines_and_falls_back_on_the_games() {
    let text = r#"(define "Enemy" mine) (define "Depth" 3) (game "Enemy2" "Enemy" ("Take" 5))"#;
    expands(text, r#"(game "Enemy2" mine (if (is Enemy 5) (remove 3)))"#);
}

#[test]
fn doubled_brackets_are_dropped() {
    expands("(game ((a)) (and ((b) (c))) ())", "(game (a) (and (b) (c)))");
}

#[test]
fn ranges_are_spelled_out() {
    expands(r#"(game {2..4 3..1 5..5} {"A1".."B2"})"#, r#"(game {2 3 4 3 2 1 5 5} {"A1" "A2" "B1" "B2"})"#);
}

const VARIANTS: &str = r#"
    (game "Race <Size>" (<Size:shape> <Size>) P<Goal:who> <Goal:test>)
    (option "Board Size" <Size> args:{<side> <shape>} {
        (item "Small" <3> <square> "Three <a> side.")
        (item "Large" <9> <hex> "Nine.")*
    })
    (option "Goal" <Goal> args:{<who> <test>} {
        (item "None" <1> <> "Nothing.")
        (item "Most" <2> <(> (a) (<= 1 2))> "Most.")
    })
    (rulesets {(ruleset "Ruleset/Old (Described)" {"Board Size/Small" "Goal/Most"} variations:{"Goal/None"})*})"#;

#[test]
fn the_default_item_has_the_most_stars_or_comes_first() {
    let parsed = parsed(VARIANTS, &[], None);
    assert_eq!(one_line(&parsed), r#"(game "Race 9" (hex 9) P1)"#);
    assert_eq!(parsed.options.iter().map(|group| group.chosen).collect::<Vec<_>>(), [1, 0]);
    assert_eq!(parsed.options[0].items, ["Small", "Large"]);
    assert_eq!(parsed.rulesets, ["Ruleset/Old (Described)"]);
}

#[test]
fn an_option_argument_may_compare() {
    assert_eq!(one_line(&parsed(VARIANTS, &["Goal/Most"], None)), r#"(game "Race 9" (hex 9) P2 (> (a) (<= 1 2)))"#);
}

#[test]
fn options_win_over_a_ruleset() {
    for name in ["Old", "Old (Described)", "Ruleset/Old (Described)"] {
        assert_eq!(one_line(&parsed(VARIANTS, &["Goal/None"], Some(name))), r#"(game "Race 3" (square 3) P1)"#);
    }
}

#[test]
fn an_unknown_choice_lists_the_known_ones() {
    let [error] = &parsed(VARIANTS, &["Board Size/Lrage"], None).diagnostics[..] else { panic!("one error") };
    let help = "did you mean `Board Size/Large`? the choices are `Board Size/Small`, `Board Size/Large`";
    assert_eq!((error.code, error.help.as_deref()), (Code::UnknownOption, Some(help)));

    let [error] = &parsed(VARIANTS, &[], Some("old")).diagnostics[..] else { panic!("one error") };
    let help = "did you mean `Old`? the choices are `Old (Described)`";
    assert_eq!((error.code, error.help.as_deref()), (Code::UnknownRuleset, Some(help)));
}

#[test]
fn metadata_is_kept_without_the_prelude() {
    let parsed = parsed(r#"(define "N" 2) (game) (metadata (info "Take" "N") (ai "Demo_ai"))"#, &[], None);
    assert_eq!(parsed.metadata[0].to_string(), r#"(metadata (info "Take" 2) (ai "Demo_ai"))"#);
    assert_eq!(parsed.diagnostics, []);
}

#[test]
fn the_expanded_text_is_indented_and_parses_to_the_same_game() {
    let first = parsed(r#"(game "G" (start {(place 1.0 {0..60})}) (play if:(a)))"#, &[], None);
    let text = first.expanded();
    assert!(text.lines().count() > 5 && text.lines().all(|line| line.len() <= 100), "{text}");
    expands(&text, &one_line(&first));
}
