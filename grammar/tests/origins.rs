//! Every node leads back to what the author typed.

use ludc_grammar::{Code, Diagnostic, FileId, Selection, Span, nearest, parse};

const PRELUDE: &str = r#"(define "Line" (is Line #1))"#;
const GAME: &str = r#"// é
    (define "Wins" (if ("Line" #1) then:Win #2))
    (game "G" ("Wins" Diagonl) <Size>)
    (option "Size" <Size> args:{<n>} {(item "Small" <3> "")})"#;

fn written(span: Span) -> &'static str {
    &(if span.file == FileId::Game { GAME } else { PRELUDE })[span.range()]
}

#[test]
fn nodes_know_their_text_and_their_calls() {
    let parsed = parse(GAME, PRELUDE, &Selection::default());
    let (game, map) = (parsed.game.unwrap(), parsed.map);
    let [_, rule, size] = game.children() else { panic!("three arguments") };
    let [line, win] = rule.children() else { panic!("two arguments") };

    assert_eq!(written(map.span(rule.origin)), r#"(if ("Line" #1) then:Win #2)"#);
    assert_eq!(written(map.span(size.origin)), "3");
    assert_eq!(written(map.span(win.label.as_ref().unwrap().origin)), "then");
    assert_eq!(written(map.span(line.origin)), "(is Line #1)");
    assert_eq!(written(map.in_game(line.origin)), r#"("Line" #1)"#);
    let calls: Vec<_> = map.calls(line.origin).into_iter().map(|call| (call.name, written(call.span))).collect();
    assert_eq!(calls, [("Line".into(), r#"("Line" #1)"#), ("Wins".into(), r#"("Wins" Diagonl)"#)]);
}

#[test]
fn a_diagnostic_points_at_the_argument_and_shows_where_it_went() {
    let parsed = parse(GAME, PRELUDE, &Selection::default());
    let rule = &parsed.game.as_ref().unwrap().children()[1];
    let error = |origin| Diagnostic::error(Code::UnknownName, "").at(&parsed.map, origin, "");

    let at_argument = error(rule.children()[0].children()[1].origin);
    assert_eq!(written(at_argument.primary.unwrap().0), "Diagonl");
    assert_eq!(at_argument.secondary.iter().map(|(span, _)| written(*span)).collect::<Vec<_>>(), ["#1"]);
    assert_eq!(error(rule.origin).help.unwrap(), "`\"Wins\"` uses `#2`, which this call does not give");
}

#[test]
fn the_nearest_name_is_close_and_a_slip_of_case_is_closest() {
    assert_eq!(nearest("Diagonl", ["Orthogonal", "Diagonal"]), Some("Diagonal"));
    assert_eq!(nearest("foreach", ["foreac", "forEach"]), Some("forEach"));
    assert_eq!(nearest("Up", ["Orthogonal", "N"]), None);
}
