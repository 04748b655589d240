//! Texts built to be expensive are refused by the name of a limit, and damaged ones never panic.

use ludc_grammar::limits::{MAX_DEPTH, MAX_FILE_BYTES};
use ludc_grammar::{Code, Selection, decode, parse};

#[track_caller]
fn refused(text: &str, unit: &str) {
    let parsed = parse(text, "", &Selection::default());
    let [error] = &parsed.diagnostics[..] else { panic!("{} diagnostics", parsed.diagnostics.len()) };
    assert_eq!(error.code, Code::LimitExceeded, "{}", error.message);
    assert!(error.message.ends_with(unit) && parsed.game.is_none(), "{}", error.message);
}

/// Defines "D0" to "D`count`", where each has `body` with `NEXT` standing for the one after it.
fn chain(count: usize, body: &str, last: &str) -> String {
    let define = |index| format!("(define \"D{index}\" {})", body.replace("NEXT", &format!("\"D{}\"", index + 1)));
    (0..count).map(define).collect::<String>() + &format!("(define \"D{count}\" {last})")
}

#[test]
fn nesting_is_accepted_up_to_the_limit() {
    let nested = |depth: usize| format!("(game {}{})", "(a ".repeat(depth - 1), ")".repeat(depth - 1));
    assert!(parse(&nested(MAX_DEPTH), "", &Selection::default()).expanded().starts_with("(game"));
    refused(&nested(MAX_DEPTH + 1), "brackets");
    refused(&nested(100_000), "brackets");
    refused(&(chain(MAX_DEPTH, "(a NEXT)", "1") + "(game 1 \"D0\")"), "brackets");
}

#[test]
fn defines_that_multiply_are_refused() {
    refused(&(chain(40, "(NEXT {#1 #1})", "#1") + "(game 1 (\"D0\" 1))"), "tokens");
    refused(&(chain(40, "NEXT NEXT", "1") + "(game 1 \"D0\")"), "steps");
    refused(&(chain(40, "(NEXT \"#1#1\")", "#1") + "(game 1 (\"D0\" a))"), "bytes");
    refused(&(chain(12, "NEXT NEXT", &"a".repeat(100_000)) + "(game 1 \"D0\")"), "bytes");
}

#[test]
fn a_define_applied_to_itself_is_refused() {
    refused("(define \"Twice\" (#1 #1)) (game 1 (\"Twice\" \"Twice\"))", "steps");
}

#[test]
fn defines_declared_deep_inside_defines_are_refused() {
    refused(r#"(define "A" (define "B" (define "C" (define "D" 1) "D") "C") "B") (game 1 "A")"#, "levels");
}

#[test]
fn huge_ranges_are_refused() {
    refused("(game 0..2000000000)", "items");
    refused("(game 0..99999999999999)", "items");
    refused("(game \"A1\"..\"Z9999\")", "items");
    refused(&format!("(game {})", "0..9000 ".repeat(1000)), "tokens");
}

#[test]
fn options_that_multiply_are_refused() {
    let option = format!("(option \"O\" <O> args:{{<a>}} {{(item \"I\" <{}> \"\")}})", "1 ".repeat(10_000));
    refused(&format!("{option} (game {})", "<O> ".repeat(10_000)), "tokens");
    refused(&format!("{option} (game \"{}\")", "<O>".repeat(10_000)), "bytes");
}

#[test]
fn a_huge_file_is_refused() {
    let text = " ".repeat(MAX_FILE_BYTES + 1);
    refused(&text, "bytes");
    assert_eq!(decode(text.as_bytes()).unwrap_err().code, Code::LimitExceeded);
}

#[test]
fn any_small_damage_gives_a_game_or_an_error() {
    let game = r#"(define "F" (f P#1 "a#1")) (game "G" ("F" <O>) if:{0..2}) (option "O" <O> args:{<a>} {(item "I" <1> "")*})
        (rulesets {(ruleset "R" {"O/I"})}) (metadata (ai "G_ai"))"#;
    let selection = Selection { ruleset: Some("R".into()), ..Selection::default() };
    for position in 0..game.len() {
        for damage in ["", "(", ")", "{", "}", "<", ">", "\"", "\\", "#", "#2", "~", ":", "..", "//", "“", "é", "\n"]
        {
            for removed in [0, 1] {
                let text = format!("{}{damage}{}", &game[..position], &game[position + removed..]);
                let parsed = parse(&text, "", &selection);
                assert_eq!(parsed.game.is_none(), parsed.diagnostics.iter().any(|found| found.is_error()), "{text}");
                for found in &parsed.diagnostics {
                    let mut spans = found.primary.iter().chain(&found.secondary);
                    assert!(
                        found.code != Code::Internal && spans.all(|(span, _)| text.get(span.range()).is_some()),
                        "{text}"
                    );
                }
            }
        }
    }
}
