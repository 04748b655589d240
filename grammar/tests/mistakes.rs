//! One mistake gives one diagnostic, on the line of the mistake.

use ludc_grammar::{Code, Selection, decode, parse};

const GAME: &str = r#"(define "Step" (move #1))
(game "Demo"
    (equipment {
        (board (square <Board:size>))
        (piece "Disc" Each)
    })
    (rules
        (play
            ("Step" Forward)
        )
        (end (result Mover Win))
    )
)
(option "Board" <Board> args:{<size>} {
    (item "Small" <3> "Small.")
})
(metadata
    (info {(author "Nobody")})
)
"#;

/// The code and line of each diagnostic, and whether there is a game.
fn check(text: &str) -> (Vec<(Code, usize)>, bool) {
    let parsed = parse(text, "", &Selection::default());
    let line = |start: u32| text[..start as usize].matches('\n').count() + 1;
    let found =
        parsed.diagnostics.iter().map(|found| (found.code, found.primary.as_ref().map_or(0, |at| line(at.0.start))));
    (found.collect(), parsed.game.is_some())
}

/// Asserts what is found once `right` is mistyped as `wrong`.
#[track_caller]
fn finds(right: &str, wrong: &str, code: Code, line: usize) {
    let is_warning = code.as_str().starts_with('W');
    assert_eq!(check(&GAME.replacen(right, wrong, 1)), (vec![(code, line)], is_warning));
}

#[test]
fn a_correct_game_gets_nothing_however_it_is_saved() {
    let fenced = format!("Here it is:\n```lud\n{GAME}```\n");
    for text in [GAME, &fenced, &GAME.replace('\n', "\r"), &GAME.replace(' ', "\u{A0}"), &GAME.replace("    ", "")] {
        assert_eq!(check(text), (vec![], true), "{text}");
    }
}

#[test]
fn brackets_are_located_by_indentation() {
    finds("Each)", "Each", Code::UnclosedBracket, 5);
    finds("Forward)\n        )", "Forward)", Code::UnclosedBracket, 8);
    finds("(move #1))", "(move #1)", Code::UnclosedBracket, 1);
    finds("Forward)", "Forward))", Code::ExtraBracket, 9);
    finds("Each)", "Each))", Code::ExtraBracket, 5);
    finds("Each)", "Each}", Code::MismatchedBracket, 5);
}

#[test]
fn a_bracket_in_a_comment_is_noticed() {
    finds("Forward)\n        )", "Forward) // only ahead )", Code::UnclosedBracket, 9);
}

#[test]
fn quotes_are_named() {
    finds("\"Disc\"", "\"Disc", Code::UnclosedString, 5);
    finds("\"Disc\"", "“Disc”", Code::CurlyQuote, 5);
}

#[test]
fn stray_text_is_named() {
    finds("Each", "[P1 P2]", Code::UnexpectedText, 5);
    finds("Each", "P1, P2", Code::UnexpectedText, 5);
    finds("Each", "(1 2)", Code::MissingHead, 5);
    finds("Each", "99999999999", Code::InvalidValue, 5);
    finds("Each", "\"1\"..\"C3\"", Code::InvalidRange, 5);
    finds("Each", "Each if:", Code::IgnoredText, 5);
    finds("(game", "(Game", Code::NoGame, 2);
    finds("(option", "(end)\n(option", Code::IgnoredText, 14);
}

#[test]
fn separate_mistakes_are_all_reported_and_one_in_a_define_only_once() {
    let text = "(define \"A\" (a 1,))\n(game \"G\" \"A\" \"A\"\n(\"B\"))";
    assert_eq!(check(text), (vec![(Code::UnexpectedText, 1), (Code::UnknownDefine, 3)], false));
}

#[test]
fn options_are_checked() {
    finds("<Board:size>", "<Baord:size>", Code::UnknownOption, 4);
    finds("<3>", "", Code::MalformedOption, 15);
    finds("args:{<size>}", "", Code::MalformedOption, 14);
}

#[test]
fn defines_are_checked() {
    finds("(define \"Step\"", "(define Step", Code::MalformedDefine, 1);
    finds("(move #1)", "(move (\"Step\" #1))", Code::RecursiveDefine, 1);
    finds("(move #1)", "(move #1 #2)", Code::UnsuppliedParameter, 1);
    assert_eq!(check(&GAME.replace("#1", "#1 #2").replace("Forward", "Forward ~")), (vec![], true));
}

#[test]
fn a_suggestion_mends_the_file() {
    for (right, wrong) in
        [("(\"Step\" F", "(\"Stpe\" F"), ("\"Disc\"", "“Disc”"), ("Each)", "Each"), (":size", ":sise")]
    {
        let mut text = GAME.replacen(right, wrong, 1);
        let suggestion = parse(&text, "", &Selection::default()).diagnostics.remove(0).suggestion.unwrap();
        text.replace_range(suggestion.span.range(), &suggestion.replacement);
        assert_eq!(text, GAME);
    }
}

#[test]
fn metadata_never_stops_a_game() {
    finds("\"Nobody\")", "\"Nobody\"", Code::BrokenMetadata, 18);
    finds("\"Nobody\"", "\"Nobody", Code::BrokenMetadata, 18);
    finds("\"Nobody\"", "a, b", Code::BrokenMetadata, 18);
    finds("(metadata", "(metadata)\n(metadata", Code::DuplicateMetadata, 18);
}

#[test]
fn a_file_cut_short_anywhere_in_its_game_is_one_error() {
    for length in 0..GAME.find("\n(option").unwrap() {
        let (found, has_game) = check(&GAME[..length]);
        assert!(found.len() == 1 && !has_game, "{found:?} in {}", &GAME[..length]);
    }
}

#[test]
fn files_are_decoded_however_they_were_saved() {
    let text = "(game \"Café\")\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{FEFF}{text}");
    let files = [
        marked.clone().into_bytes(),
        utf16(u16::to_le_bytes, &marked),
        utf16(u16::to_be_bytes, &marked),
        utf16(u16::to_le_bytes, text),
        b"(game \"Caf\xE9\")\r\n".to_vec(),
        b"(game \"Caf\xE9\")\r".to_vec(),
    ];
    for bytes in files {
        assert_eq!(decode(&bytes).as_deref(), Ok(text));
    }
    assert_eq!(decode(b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR").unwrap_err().code, Code::NotText);
}
